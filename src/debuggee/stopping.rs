//! Handing one step to the language's own debugger, in the user's terminal or editor.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::Duration;

use tempfile::{NamedTempFile, TempPath};

use super::Debuggee;
use super::native_debugger::{Dialect, find_debugger};
use crate::base::{Error, Job, Output, SourceLine, Tick};
use crate::child::{HeldGame, Launch, Tethered};
use crate::protocol::{DebugTarget, NativeProcess};
use crate::timeline::Timeline;

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// An editor's launch configuration names these.
const SCRIPTS: [(Dialect, &str); 2] = [(Dialect::Gdb, ".tickscope.gdb"), (Dialect::Lldb, ".tickscope.lldb")];

pub struct StopOptions {
    pub tick: Tick,
    /// In place of the start of the step.
    pub at: Option<SourceLine>,
    /// An editor will attach, and no debugger is started.
    pub attach: bool,
}

impl Debuggee {
    /// Returns when the user has left the debugger. `tell` is given what they need to know meanwhile.
    pub fn stop_in_debugger(
        mut self,
        timeline: &Timeline,
        options: &StopOptions,
        tell: &dyn Fn(&str),
        job: &Job,
    ) -> Result<(), Error> {
        let Launch::Program(line) = &mut self.launch else {
            return Err(Error::new("a page cannot be stopped in a debugger")
                .help("Use `why`, or a project that runs the game's rules in Node."));
        };
        line.has_terminal = true;
        let in_full = |at: &SourceLine| {
            self.sources.find(&at.file).map(|file| SourceLine { file: file.display().to_string(), line: at.line })
        };
        let at = options.at.as_ref().map(in_full).transpose()?;
        let mut game = self.hold_before(timeline, options.tick, job)?;
        let in_project = at.as_ref().map(|at| self.sources.shorten(at));
        let target = game.debug_target(in_project.as_ref(), options.attach)?.ok_or_else(|| {
            Error::new("this game's SDK cannot stop in a debugger")
                .help("`why` gives a value's last change with that tick's log.")
        })?;
        if !options.attach {
            // Ctrl+C is now meant for the debugger.
            #[cfg(not(browser))]
            let _ = ctrlc::set_handler(|| ());
        }
        let mut debugger = match target {
            DebugTarget::Native(process) => {
                self.attach_natively(&mut game, process, at.as_ref(), options.attach, tell)?
            }
            DebugTarget::Inspector(port) if !options.attach => {
                Some(in_terminal(Command::new("node").arg("inspect").arg(format!("127.0.0.1:{port}")))?)
            }
            DebugTarget::Inspector(port) | DebugTarget::Adapter(port) => {
                tell(&format!("Waiting for a debugger on 127.0.0.1:{port}."));
                None
            }
            DebugTarget::Terminal => None,
        };
        let stepped = game.finish(timeline.history.inputs.at(options.tick));
        while debugger.as_mut().is_some_and(|debugger| debugger.exit_status().is_none()) {
            thread::sleep(POLL_INTERVAL);
        }
        match stepped {
            Ok(()) => tell(&format!("The step into tick {} has ended.", options.tick)),
            // Quitting a debugger may end the game.
            Err(stop) => tell(&Error::from(stop).as_sentences()),
        }
        Ok(())
    }

    /// Returns once the breakpoint is set, with the debugger if it was started here.
    fn attach_natively(
        &self,
        game: &mut HeldGame,
        process: NativeProcess,
        at: Option<&SourceLine>,
        is_for_editor: bool,
        tell: &dyn Fn(&str),
    ) -> Result<Option<Tethered>, Error> {
        if !process.is_debug_build {
            tell("This does not seem to be a debug build, so it may not stop. Give the project a `debug_run`.");
        }
        let mut scripts = Vec::new();
        let mut debugger = None;
        if is_for_editor {
            let folder = self.sources.path().unwrap_or(Path::new("."));
            for (dialect, name) in SCRIPTS {
                scripts.push(write_script(folder.join(name), &commands(dialect, process, at))?);
            }
            tell(&format!("Waiting for a debugger to run .tickscope.gdb or .tickscope.lldb in {}.", folder.display()));
        } else {
            let (program, dialect) = find_debugger()?;
            let mut script = NamedTempFile::new().map_err(Error::new)?;
            script.write_all(commands(dialect, process, at).as_bytes()).map_err(Error::new)?;
            let flags: &[_] = if dialect == Dialect::Gdb { &["-q", "-x"] } else { &["-s"] };
            debugger = Some(in_terminal(Command::new(program).args(flags).arg(script.path()))?);
            scripts.push(script.into_temp_path());
        }
        loop {
            let has_ended = debugger.as_mut().is_some_and(|debugger| debugger.exit_status().is_some());
            if let Some(DebugTarget::Native(NativeProcess { is_ready: true, .. })) =
                game.debug_target(None, is_for_editor)?
            {
                return Ok(debugger);
            }
            if has_ended {
                return Err(Error::new("the debugger ended before it had attached to the game"));
            }
            thread::sleep(POLL_INTERVAL);
        }
    }
}

fn write_script(path: PathBuf, commands: &str) -> Result<TempPath, Error> {
    Output::file(&path).write(commands.as_bytes())?;
    TempPath::try_from_path(path).map_err(Error::new)
}

fn in_terminal(command: &mut Command) -> Result<Tethered, Error> {
    Tethered::in_foreground(command)
        .map_err(|error| Error::new(format!("{} cannot be started: {error}", command.get_program().display())))
}

/// The file of `at` has been found in the source folder, so it holds no quote and no line break.
fn commands(
    dialect: Dialect,
    NativeProcess { id, step, ready_flag, .. }: NativeProcess,
    at: Option<&SourceLine>,
) -> String {
    let at = at.map(|at| (at.file.replace('\\', "/"), at.line));
    match dialect {
        Dialect::Gdb => {
            let onwards = at
                .map_or("next".to_owned(), |(file, line)| format!("tbreak -source \"{file}\" -line {line}\ncontinue"));
            format!(
                "attach {id}\ntbreak *{step}\nwith language c -- set var *(char *){ready_flag} = 1\ncontinue\n{onwards}\n"
            )
        }
        Dialect::Lldb => {
            // Between backticks, lldb would evaluate an expression.
            let onwards = at.map_or("next".to_owned(), |(file, line)| {
                format!("breakpoint set -o true -f \"{}\" -l {line}\ncontinue", file.replace('`', "\\`"))
            });
            format!(
                "process attach -p {id}\nbreakpoint set -o true -a {step}\nmemory write {ready_flag} 1\ncontinue\n{onwards}\n"
            )
        }
    }
}
