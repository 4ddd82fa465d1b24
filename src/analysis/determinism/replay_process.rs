//! A second process that replays a session one tick at a time, on request.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use crate::base::{Error, Job, Tick};
use crate::inspect::{CborValue, Value};
use crate::session::{GameHeader, History, Session, file};
use crate::timeline::{Budget, Cursor, ReadOptions, Timeline};

/// The hidden command that runs [`serve_replay`].
pub const REPLAY_PROCESS_COMMAND: &str = "witness";
/// A child of the window would open a console of its own.
#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;
/// Sets replies apart from whatever the game prints.
const MARKER: &str = "\u{1}witness ";

#[derive(Serialize, Deserialize)]
enum ReplayRequest {
    ChecksumAt(Tick),
    State,
}

#[derive(Serialize, Deserialize)]
enum Reply {
    Checksum(u64),
    State(Vec<u8>),
}

/// Where other processes come from.
pub enum Launcher {
    /// This program, with the hidden command.
    Linked(PathBuf, SessionFile),
    Child(Timeline),
}

impl Launcher {
    /// `program` has this one's linked games.
    pub fn new(timeline: &Timeline, program: Option<&Path>) -> Result<Option<Self>, Error> {
        if timeline.backend().is_child() {
            return Ok(Some(Self::Child(timeline.clone())));
        }
        program.map(|program| Ok(Self::Linked(program.to_owned(), SessionFile::of(timeline)?))).transpose()
    }

    pub fn start(&self, job: &Job) -> Result<ReplayProcess, Error> {
        match self {
            Self::Linked(program, session) => OwnProcess::start(program, session).map(ReplayProcess::Linked),
            Self::Child(timeline) => {
                let backend = timeline.backend().in_fresh_processes().ok_or_else(|| failed("it has no program"))?;
                let timeline = Timeline::new(backend, Arc::clone(&timeline.history), Budget::NONE);
                Ok(ReplayProcess::Child(Cursor::new(&timeline, ReadOptions::default(), job)))
            }
        }
    }
}

pub enum ReplayProcess {
    Linked(OwnProcess),
    Child(Cursor),
}

impl ReplayProcess {
    pub fn checksum_at(&mut self, tick: Tick) -> Result<u64, Error> {
        match self {
            Self::Linked(process) => process.checksum_at(tick),
            Self::Child(cursor) => Ok(cursor.seek(tick).and_then(|()| cursor.runner().newest_checksum())?),
        }
    }

    pub fn state(&mut self) -> Result<Value, Error> {
        match self {
            Self::Linked(process) => process.state(),
            Self::Child(cursor) => Ok(cursor.runner().state()?),
        }
    }
}

pub struct OwnProcess {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    _session: SessionFile,
}

/// The run that the other processes replay. It is removed with the last of them.
#[derive(Clone)]
pub struct SessionFile(Arc<TempPath>);

impl SessionFile {
    fn of(timeline: &Timeline) -> Result<Self, Error> {
        let session = Session::new(GameHeader::of(timeline.backend().info()), History::clone(&timeline.history));
        let mut file = tempfile::NamedTempFile::new().map_err(failed)?;
        file.write_all(&file::encode(&session)?).map_err(failed)?;
        Ok(Self(Arc::new(file.into_temp_path())))
    }
}

fn failed(reason: impl std::fmt::Display) -> Error {
    Error::new(format!("the second process failed: {reason}"))
        .help("The program must pass its arguments to `Debugger::run`.")
}

impl OwnProcess {
    fn start(program: &Path, session: &SessionFile) -> Result<Self, Error> {
        let mut command = Command::new(program);
        command.arg(REPLAY_PROCESS_COMMAND).arg(session.0.as_os_str());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        let mut child = command.spawn().map_err(failed)?;
        let (requests, replies) =
            child.stdin.take().zip(child.stdout.take()).ok_or_else(|| failed("it has no pipes"))?;
        Ok(Self { child, requests, replies: BufReader::new(replies), _session: session.clone() })
    }

    fn checksum_at(&mut self, tick: Tick) -> Result<u64, Error> {
        match self.ask(&ReplayRequest::ChecksumAt(tick))? {
            Reply::Checksum(checksum) => Ok(checksum),
            Reply::State(_) => Err(failed("it answered out of turn")),
        }
    }

    fn state(&mut self) -> Result<Value, Error> {
        match self.ask(&ReplayRequest::State)? {
            Reply::State(bytes) => CborValue::from_bytes(bytes).value(),
            Reply::Checksum(_) => Err(failed("it answered out of turn")),
        }
    }

    fn ask(&mut self, request: &ReplayRequest) -> Result<Reply, Error> {
        let line = serde_json::to_string(request).map_err(failed)? + "\n";
        self.requests.write_all(line.as_bytes()).map_err(failed)?;
        for line in (&mut self.replies).split(b'\n') {
            if let Some((_, reply)) = String::from_utf8_lossy(&line.map_err(failed)?).split_once(MARKER) {
                return serde_json::from_str(reply).map_err(failed);
            }
        }
        Err(failed("it ended early"))
    }
}

impl Drop for OwnProcess {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The second process's side: answers requests on standard input until it closes.
pub fn serve_replay(timeline: &Timeline, job: &Job) -> Result<(), Error> {
    let mut cursor = Cursor::new(timeline, ReadOptions::default(), job);

    for line in io::stdin().lines() {
        let reply = match serde_json::from_str(&line.map_err(Error::new)?).map_err(Error::new)? {
            ReplayRequest::ChecksumAt(tick) => {
                cursor.seek(tick)?;
                Reply::Checksum(cursor.runner().newest_checksum()?)
            }
            ReplayRequest::State => Reply::State(cursor.runner().save()?.shown().bytes().to_vec()),
        };
        writeln!(io::stdout(), "{MARKER}{}", serde_json::to_string(&reply).map_err(Error::new)?).map_err(Error::new)?;
    }
    Ok(())
}
