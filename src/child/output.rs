//! What a child prints.
//!
//! Its standard output and error go to one temporary file. Unlike a pipe, that never makes the child wait, and it
//! holds all that was printed by the time that a reply arrives.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Command, Stdio};

use crate::base::words;
use crate::game::OutputLine;
use crate::protocol::END_OF_TICK;

/// The file is emptied when it has grown past this.
const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_LINES_IN_A_TICK: usize = 100;
const MAX_LINE_BYTES: usize = 1_000;
const TAIL_LINES: usize = 20;
const TAIL_BYTES: u64 = 4 << 10;

pub struct OutputFile(File);

impl OutputFile {
    pub fn capture(command: &mut Command) -> io::Result<Self> {
        // Its name goes when this returns, so nothing is left behind.
        let named = tempfile::NamedTempFile::new()?;
        let writer = File::options().append(true).open(named.path())?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        named.reopen().map(Self)
    }

    pub fn limit_size(&mut self) {
        if self.0.metadata().is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
            let _ = self.0.set_len(0).and_then(|()| self.0.rewind());
        }
    }

    /// Skips all that has been printed.
    pub fn skip(&mut self) {
        self.limit_size();
        let _ = self.0.seek(SeekFrom::End(0));
    }

    /// What has been printed since the last read or skip.
    pub fn read(&mut self) -> String {
        let mut bytes = Vec::new();
        let _ = (&self.0).take(MAX_FILE_BYTES).read_to_end(&mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// As [`Self::read`], with the lines of each tick apart.
    pub fn read_by_tick(&mut self) -> Vec<Vec<OutputLine>> {
        self.read().split(END_OF_TICK).map(lines_of_tick).collect()
    }

    /// The last lines. They may end up in a bug report, so their paths have no folders.
    pub fn tail(&mut self) -> String {
        self.tail_of(|text| text.replace(END_OF_TICK, ""))
    }

    /// As [`Self::tail`], of what `tidy` makes of the output.
    pub fn tail_of(&mut self, tidy: impl FnOnce(&str) -> String) -> String {
        let length = self.0.metadata().map_or(0, |metadata| metadata.len());
        let _ = self.0.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES)));
        let text = tidy(&self.read());
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        words::without_folders(&lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n"))
    }
}

fn lines_of_tick(text: &str) -> Vec<OutputLine> {
    let shortened = |line: &str| match line.floor_char_boundary(MAX_LINE_BYTES) {
        end if end < line.len() => format!("{}…", &line[..end]),
        _ => line.to_owned(),
    };
    let mut lines = text.lines();
    let mut kept: Vec<_> = lines.by_ref().take(MAX_LINES_IN_A_TICK).map(shortened).collect();
    let left_out = lines.count();
    if left_out > 0 {
        kept.push(format!("… and {}", words::counted(left_out, "more line")));
    }
    kept.into_iter().map(|text| OutputLine { text, site: None }).collect()
}
