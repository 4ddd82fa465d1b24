//! gdb or lldb, attached to a Rust child and driven through its command line.

use std::io::{self, BufRead, BufReader, PipeWriter, Write};
use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::pointer_chain::POINTER_BYTES;
use crate::base::{Error, Job, SourceLine, StackFrame, files, threads};
use crate::child::Tethered;
use crate::inspect::Span;
use crate::sim::Stop;

const DEBUGGER_VARIABLE: &str = "TICKSCOPE_DEBUGGER";
/// Reading the symbols of a large engine takes a while.
const TIMEOUT: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// Printed after each command's own output.
const DONE: &str = "@done";
const MAX_FRAMES: usize = 64;

const GDB_SETTINGS: &str = "set prompt\nset confirm off\nset width 0\nset height 0\nset language c\n\
    set print address off\nset print frame-arguments presence\nset filename-display absolute";
/// Frames as gdb prints them.
const LLDB_SETTINGS: &str = r##"settings set frame-format "#${frame.index} {${function.mangled-name}} (...){ at ${line.file.fullpath}:${line.number}}\n""##;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Gdb,
    Lldb,
}

/// The user's choice, or else the system's usual one.
pub fn find_debugger() -> Result<(PathBuf, Dialect), Error> {
    let usual = if cfg!(target_os = "macos") { ["lldb", "gdb"] } else { ["gdb", "lldb"] };
    let program = match std::env::var_os(DEBUGGER_VARIABLE) {
        Some(named) => which::which(&named)
            .map_err(|_| Error::new(format!("{DEBUGGER_VARIABLE} is `{}`, which is no program", named.display()))),
        None => usual
            .iter()
            .find_map(|name| which::which(name).ok())
            .ok_or_else(|| Error::new("a Rust game's lines need gdb or lldb, and neither was found")),
    }
    .map_err(|error| error.help(format!("Install gdb or lldb, or set {DEBUGGER_VARIABLE} to one's program.")))?;
    let dialect = if files::name_of(&program).contains("lldb") { Dialect::Lldb } else { Dialect::Gdb };
    Ok((program, dialect))
}

pub struct NativeDebugger {
    _process: Tethered,
    dialect: Dialect,
    commands: PipeWriter,
    lines: Receiver<String>,
    job: Job,
}

impl NativeDebugger {
    /// The process stops where it is.
    pub fn attach(process: u32, job: &Job) -> Result<Self, Error> {
        let (program, dialect) = find_debugger()?;
        let name = files::name_of(&program);
        let mut debugger = Self::start(Command::new(program), dialect, job)
            .map_err(|error| Error::new(format!("{name} cannot be started: {error}")))?;
        debugger.either(GDB_SETTINGS, LLDB_SETTINGS)?;
        let output = debugger.either(&format!("attach {process}"), &format!("process attach -p {process}"))?;
        if !debugger.either("print $pc", "register read pc")?.contains(" = ") {
            let reason = output.lines().last().unwrap_or_default();
            return Err(Error::new(format!("{name} cannot attach to the game: {reason}")));
        }
        Ok(debugger)
    }

    fn start(mut command: Command, dialect: Dialect, job: &Job) -> io::Result<Self> {
        command.args(match dialect {
            Dialect::Gdb => ["-nx", "-q", "-iex", "set debuginfod enabled off"],
            // Only from a file does it wait for each command to end.
            Dialect::Lldb => ["--no-lldbinit", "--no-use-colors", "-o", "command source -e false -c false /dev/stdin"],
        });
        let (input, commands) = io::pipe()?;
        let (printed, output) = io::pipe()?;
        let process =
            Tethered::spawn(command.env("LC_ALL", "C.UTF-8").stdin(input).stdout(output.try_clone()?).stderr(output))?;
        let (sender, lines) = mpsc::channel();
        threads::spawn("native debugger", move || {
            let mut lines = BufReader::new(printed).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()))
        });
        Ok(Self { _process: process, dialect, commands, lines, job: job.clone() })
    }

    /// Gives whichever of the two commands it understands, and returns what it printed.
    fn either(&mut self, gdb: &str, lldb: &str) -> Result<String, Error> {
        let ended = || Error::new("the debugger ended while it watched the step");
        match self.dialect {
            Dialect::Gdb => writeln!(self.commands, "{gdb}\necho \\n{DONE}\\n"),
            Dialect::Lldb => writeln!(self.commands, "{lldb}\nplatform shell echo {DONE}"),
        }
        .map_err(|_| ended())?;
        let began = Instant::now();
        let mut output = String::new();
        while began.elapsed() < TIMEOUT {
            match self.lines.recv_timeout(POLL_INTERVAL) {
                Ok(line) if line == DONE => {
                    tracing::debug!(gdb, output, "the native debugger answered");
                    return Ok(output);
                }
                Ok(line) if line.is_empty() || line.starts_with("(lldb)") => {}
                Ok(line) => output += &(line + "\n"),
                Err(RecvTimeoutError::Timeout) if self.job.is_cancelled() => return Err(Stop::Cancelled.into()),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(ended()),
            }
        }
        Err(Error::new(format!("the debugger did not answer within {} seconds", TIMEOUT.as_secs())))
    }

    /// `None` where nothing is mapped.
    pub fn read(&mut self, Span { address, bytes }: Span) -> Result<Option<Vec<u8>>, Error> {
        let output =
            self.either(&format!("x/{bytes}xb {address}"), &format!("memory read -s 1 -f x -c {bytes} {address}"))?;
        let rows = output.lines().filter_map(|line| line.rsplit_once(':'));
        let words = rows.flat_map(|(_address, row)| row.split_whitespace());
        let read: Vec<_> = words.filter_map(|word| u8::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
        Ok((read.len() as u64 == bytes).then_some(read))
    }

    /// Each with its address.
    pub fn read_words(&mut self, span: Span) -> Result<Vec<(u64, u64)>, Error> {
        let bytes = self.read(span)?.unwrap_or_default();
        let words = bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word));
        Ok((span.address..).step_by(POINTER_BYTES as usize).zip(words).collect())
    }

    pub fn read_word(&mut self, address: u64) -> Result<Option<u64>, Error> {
        Ok(self.read_words(Span { address, bytes: POINTER_BYTES })?.pop().map(|(_, word)| word))
    }

    /// Replaces all watchpoints, and sets a breakpoint at `end`.
    pub fn arm(&mut self, spans: &[Span], end: u64) -> Result<(), Error> {
        self.either(
            &format!("delete\nbreak *{end}"),
            &format!("watchpoint delete -f\nbreakpoint delete -f\nbreakpoint set -a {end}"),
        )?;
        for span @ Span { address, bytes } in spans {
            if self.read(*span)?.is_none() {
                continue;
            }
            let output = self.either(
                &format!("watch *(unsigned char (*)[{bytes}]){address}"),
                &format!("watchpoint set expression -w write -s {bytes} -- {address}"),
            )?;
            if !output.contains("Hardware watchpoint") && !output.contains("Watchpoint created") {
                return Err(Error::new(format!("the debugger has no hardware watchpoint here: {}", output.trim())));
            }
        }
        Ok(())
    }

    /// Returns whether it stopped at a watchpoint.
    pub fn resume(&mut self) -> Result<bool, Error> {
        let output = self.either("continue", "continue")?;
        Ok(output.contains("New value = ") || output.contains("stop reason = watchpoint"))
    }

    /// A watchpoint stops after the store, which may be on the next line, so this looks one byte back.
    pub fn stack_of_write(&mut self) -> Result<Vec<StackFrame>, Error> {
        let lldb_move = |by: &str| format!("register write pc `(unsigned long long)$pc {by}`");
        let output = self.either(
            &format!("set $pc = $pc - 1\nbacktrace {MAX_FRAMES}\nset $pc = $pc + 1"),
            &format!("{}\nthread backtrace -c {MAX_FRAMES}\n{}", lldb_move("- 1"), lldb_move("+ 1")),
        )?;
        Ok(output.lines().filter_map(parse_frame).collect())
    }

    pub fn detach(mut self) {
        let _ = self.either("delete\ndetach", "watchpoint delete -f\ndetach");
    }
}

/// `#1  FUNCTION (...) at FILE:LINE`
fn parse_frame(line: &str) -> Option<StackFrame> {
    let (_number, rest) = line.trim_start_matches([' ', '*']).strip_prefix('#')?.split_once(' ')?;
    let (call, place) = rest.split_once(") at ").map_or((rest, None), |(call, place)| (call, SourceLine::parse(place)));
    let function = call.rsplit_once(" (").map_or(call, |(function, _arguments)| function);
    let function = function.rsplit("[inlined]").next().unwrap_or(function);
    let function = format!("{:#}", rustc_demangle::demangle(function.trim()));
    // gdb leaves a symbol's hash on its name.
    let is_hash = |digits: &str| digits.len() == 16 && u64::from_str_radix(digits, 16).is_ok();
    let unhashed = function.rsplit_once("::h").filter(|(_, digits)| is_hash(digits));
    Some(StackFrame { function: unhashed.map_or(&*function, |(name, _)| name).to_owned(), place })
}

#[test]
fn frames_are_read_from_both_debuggers() {
    let read = |line| parse_frame(line).unwrap().to_string();
    assert_eq!(
        read("#0  game::fall<(), u8> (...) at /my (old) game/a.rs:9"),
        "game::fall<(), u8> at /my (old) game/a.rs:9"
    );
    assert_eq!(read("  * #0 _ZN4game4fall17hfae73fad64801072E (...) at /a.rs:3"), "game::fall at /a.rs:3");
    assert_eq!(read("#2  game::step::h0123456789abcdef ()"), "game::step");
    assert_eq!(parse_frame("* thread #2, stop reason = watchpoint 1"), None);
}
