//! One process of a child: starting it, waiting for its replies, and telling how it was lost.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::process::ExitStatus;
use std::thread;
use std::time::Duration;

use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::connection::{Connection, is_timeout};
use super::wait::{READ_INTERVAL, Wait, Waiting};
use super::{Launch, OutputFile, Tethered};
use crate::game::OutputLine;
use crate::protocol::{Hello, Images, MAX_HELLO_BYTES, MAX_MESSAGE_BYTES, Reply, Request, VERSION};
use crate::sim::{CallError, Cause, Fault, Monitor, Phase};

const CONNECT_INTERVAL: Duration = Duration::from_millis(1);
/// For a process that has closed its connection to end.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);
/// Linux refuses to run a file that was just written while a fork of this process still has it open.
const ATTEMPTS_WHILE_BUSY: u32 = 100;

pub struct Process {
    // First, so that it is killed before its connection closes and its profile goes.
    child: Tethered,
    connection: Connection,
    _browser_profile: Option<TempDir>,
    launch: Launch,
    output: OutputFile,
    /// Those of the last scene that it sent.
    pub images: Images,
}

impl Process {
    pub fn start(launch: &Launch, monitor: &mut Monitor) -> Result<Self, CallError> {
        let cannot_start = |error: io::Error| CallError::Failed(launch.start_error(&error));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(cannot_start)?;
        let port = listener.local_addr().map_err(cannot_start)?.port();
        let token = new_token().map_err(cannot_start)?;
        let (mut command, profile) = launch.command(&format!("{port}:{token}")).map_err(cannot_start)?;
        let mut output = OutputFile::capture(&mut command).map_err(cannot_start)?;
        let mut child = if launch.has_terminal() { Tethered::in_foreground(&mut command) } else { spawn(&mut command) }
            .map_err(cannot_start)?;
        tracing::debug!(%launch, "started a child");
        let connection = accept(&listener, &mut child, launch, monitor).map_err(|error| match error.kind() {
            ErrorKind::Interrupted => CallError::Cancelled,
            _ => CallError::Failed(launch.connect_error(&error, &mut output)),
        })?;
        let mut process = Self {
            child,
            connection,
            _browser_profile: profile,
            launch: launch.clone(),
            output,
            images: Images::new(),
        };
        process.check_hello(&token, monitor)?;
        Ok(process)
    }

    fn check_hello(&mut self, token: &str, monitor: &mut Monitor) -> Result<(), CallError> {
        let problem = match self.receive(MAX_HELLO_BYTES, Wait::Unwatched(self.launch.connect_timeout()), monitor) {
            Ok(Hello { token: given, .. }) if given != token => {
                "it connected with a token other than the one that it was given".to_owned()
            }
            Ok(Hello { protocol: VERSION, .. }) => return Ok(()),
            Ok(Hello { protocol, .. }) => format!(
                "it speaks version {protocol} of the protocol, and this debugger version {VERSION}; update the older one"
            ),
            Err(_) if monitor.is_cancelled() => return Err(CallError::Cancelled),
            Err(error) if error.kind() == ErrorKind::InvalidData => error.to_string(),
            Err(_) => "it connected, but sent no greeting".to_owned(),
        };
        Err(self.broke_protocol(problem))
    }

    pub fn is_running(&mut self) -> bool {
        self.child.exit_status().is_none()
    }

    /// After an error the process is of no more use. Its death or silence is a fault in `phase`.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        phase: Phase,
        wait: Wait,
        monitor: &mut Monitor,
    ) -> Result<Reply<T>, CallError> {
        self.ask_during(request, phase, wait, monitor, || ())
    }

    /// As [`Self::ask`], with something to do between the request and its reply.
    pub fn ask_during<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        phase: Phase,
        wait: Wait,
        monitor: &mut Monitor,
        meanwhile: impl FnOnce(),
    ) -> Result<Reply<T>, CallError> {
        self.output.skip();
        let sent = self.connection.send(request);
        meanwhile();
        let reply = sent.and_then(|()| self.receive(MAX_MESSAGE_BYTES, wait, monitor));
        monitor.note_progress();
        reply.map_err(|error| {
            let fault = match error.kind() {
                ErrorKind::InvalidData => {
                    return self.broke_protocol(format!("asked to `{}`, {error}", request.name()));
                }
                _ if monitor.is_cancelled() => return CallError::Cancelled,
                _ if is_timeout(&error) => Fault::hang(phase),
                _ => Fault::new(Cause::Death, phase, self.manner_of_death()),
            };
            CallError::Fault(Box::new(Fault { output: self.launch.last_output(&mut self.output), ..fault }))
        })
    }

    /// Closes the connection, and gives the child a moment to exit by itself.
    pub fn hang_up(mut self) {
        let _ = self.connection.stream().shutdown(Shutdown::Both);
        self.wait_for_exit();
    }

    /// What it printed during the last request, with the lines of each tick apart.
    pub fn output_by_tick(&mut self) -> Vec<Vec<OutputLine>> {
        match self.launch {
            Launch::Program(_) => self.output.read_by_tick(),
            Launch::Page(_) => Vec::new(),
        }
    }

    pub fn broke_protocol(&mut self, problem: impl std::fmt::Display) -> CallError {
        CallError::Failed(self.launch.error(problem, &self.launch.last_output(&mut self.output)))
    }

    fn receive<T: DeserializeOwned>(&mut self, limit: usize, wait: Wait, monitor: &mut Monitor) -> io::Result<T> {
        let mut waiting = Waiting::begin(wait);
        self.connection.receive(limit, &mut || {
            self.output.limit_size();
            if waiting.is_over(monitor) {
                return Err(ErrorKind::TimedOut.into());
            }
            // A process that it started may hold the connection open.
            if self.child.exit_status().is_some() { Err(ErrorKind::UnexpectedEof.into()) } else { Ok(()) }
        })
    }

    fn manner_of_death(&mut self) -> String {
        if let Launch::Page(_) = self.launch {
            return "its page crashed, or went to another address".to_owned();
        }
        match self.wait_for_exit() {
            Some(status) => format!("its process ended with {status}"),
            None => "its process closed the connection".to_owned(),
        }
    }

    fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        for _ in 0..EXIT_TIMEOUT.div_duration_f32(CONNECT_INTERVAL) as u32 {
            if let Some(status) = self.child.exit_status() {
                return Some(status);
            }
            thread::sleep(CONNECT_INTERVAL);
        }
        None
    }
}

fn new_token() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

fn spawn(command: &mut std::process::Command) -> io::Result<Tethered> {
    for _ in 1..ATTEMPTS_WHILE_BUSY {
        match Tethered::spawn(command) {
            Err(error) if error.kind() == ErrorKind::ExecutableFileBusy => thread::sleep(CONNECT_INTERVAL),
            result => return result,
        }
    }
    Tethered::spawn(command)
}

/// The error is `BrokenPipe` if the child has ended, and `Interrupted` if the wait was cancelled.
fn accept(
    listener: &TcpListener,
    child: &mut Tethered,
    launch: &Launch,
    monitor: &mut Monitor,
) -> io::Result<Connection> {
    let timeout = launch.connect_timeout();
    listener.set_nonblocking(true)?;
    for _ in 0..timeout.div_duration_f32(CONNECT_INTERVAL) as u32 {
        // Asked first, so that a connection made just before the end is still found.
        let status = child.exit_status();
        if let Ok((stream, _)) = listener.accept() {
            return open(stream, launch);
        }
        if let Some(status) = status {
            return Err(io::Error::new(ErrorKind::BrokenPipe, format!("it ended with {status} before it connected")));
        }
        if monitor.is_cancelled() {
            return Err(ErrorKind::Interrupted.into());
        }
        monitor.note_progress();
        thread::sleep(CONNECT_INTERVAL);
    }
    Err(io::Error::other(format!("it did not connect within {} seconds", timeout.as_secs())))
}

fn open(stream: TcpStream, launch: &Launch) -> io::Result<Connection> {
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(launch.connect_timeout()))?;
    stream.set_write_timeout(Some(launch.connect_timeout()))?;
    let connection = launch.connection(stream)?;
    connection.stream().set_read_timeout(Some(READ_INTERVAL))?;
    Ok(connection)
}
