//! Catching a game's panics.
//!
//! [`guard`] turns one into a [`Fault`]. With its tick that is a [`Crash`], which is one of the reasons for a
//! replay to [`Stop`].

use std::cell::{Cell, RefCell};
use std::fmt;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Once;

use serde::{Deserialize, Serialize};

use crate::base::{Error, SourceLine, StackFrame, Tick, is_library_file, words};

const MAX_STACK_FRAMES: usize = 20;

/// Why a game could not go on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub cause: Cause,
    pub phase: Phase,
    pub message: String,
    pub location: Option<String>,
    /// The last lines that a child printed before it died or hung, or the stack of an exception or a library's panic.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Panic,
    /// It never returned, and was abandoned.
    Hang,
    /// Stored data does not fit this build of the game.
    BadData,
    /// Its process ended: by a signal, an abort or an exit.
    Death,
    /// As a panic, in a language other than Rust.
    Exception,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Load,
    New,
    Step,
    Edit,
    Draw,
    Serde,
}

impl Phase {
    /// In the order of their numbers.
    pub(super) const ALL: [Self; 6] = [Self::Load, Self::New, Self::Step, Self::Edit, Self::Draw, Self::Serde];
}

/// The game failed on its way to `tick`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crash {
    pub tick: Tick,
    pub fault: Fault,
}

impl Crash {
    pub fn is_hang(&self) -> bool {
        self.fault.cause == Cause::Hang
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at tick {} {}", self.tick, self.fault)
    }
}

/// Why a run was not played or read as far as was asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Crashed(Box<Crash>),
    Cancelled,
    Failed(Error),
}

impl Stop {
    pub fn crash(tick: Tick, fault: Fault) -> Self {
        Self::Crashed(Box::new(Crash { tick, fault }))
    }

    /// Anything but the game's own fault is passed on.
    pub fn into_fault(self) -> Result<Fault, Self> {
        match self {
            Self::Crashed(crash) => Ok(crash.fault),
            other => Err(other),
        }
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Crashed(crash) => Self::new(crash),
            Stop::Cancelled => Self::new("it was cancelled"),
            Stop::Failed(error) => error,
        }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Crash> for Stop {
    fn from(crash: Crash) -> Self {
        Self::Crashed(Box::new(crash))
    }
}

impl Fault {
    pub fn new(cause: Cause, phase: Phase, message: impl fmt::Display) -> Self {
        Self { cause, phase, message: message.to_string(), location: None, output: String::new() }
    }

    pub fn bad_data(phase: Phase, message: impl fmt::Display) -> Self {
        Self::new(Cause::BadData, phase, message)
    }

    pub fn hang(phase: Phase) -> Self {
        Self::new(Cause::Hang, phase, "it never returned")
    }

    pub fn of_panic(phase: Phase, info: &PanicHookInfo<'_>) -> Self {
        let message = words::without_folders(info.payload_as_str().unwrap_or("(no message)"));
        let location = info.location().map(|place| SourceLine::anonymous(place.file(), place.line()).to_string());
        let fault = Self { location, ..Self::new(Cause::Panic, phase, message) };
        let is_in_library = info.location().is_some_and(|place| is_library_file(place.file()));
        if is_in_library { fault.at_calling_line() } else { fault }
    }

    /// A library's line says little, so the game's own takes its place, if the program has a line table.
    fn at_calling_line(self) -> Self {
        let anonymous = |frame: StackFrame| StackFrame {
            place: frame.place.map(|place| SourceLine::anonymous(&place.file, place.line)),
            ..frame
        };
        let in_game = StackFrame::of_rust_game(&StackFrame::capture()).into_iter();
        let frames: Vec<_> = in_game.take(MAX_STACK_FRAMES).map(anonymous).collect();
        let Some(caller) = frames.first() else { return self };
        let stack: Vec<_> = self.location.iter().cloned().chain(frames.iter().map(ToString::to_string)).collect();
        let location = caller.place.as_ref().map(ToString::to_string).or(self.location);
        Self { location, output: stack.join("\n"), ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.cause {
            Cause::Panic => "panicked",
            Cause::Hang => "hung",
            Cause::BadData => "failed",
            Cause::Death => "died",
            Cause::Exception => "threw an exception",
        };
        let phase = match self.phase {
            Phase::Load => "while loading",
            Phase::New if self.cause == Cause::Exception => "while starting",
            Phase::New => "in `new`",
            Phase::Step => "in `step`",
            Phase::Edit => "while applying an edit",
            Phase::Draw => "in `draw`",
            Phase::Serde => "while its state was read or restored",
        };
        write!(f, "the game {verb} {phase}")?;
        if let Some(location) = &self.location {
            write!(f, " at {location}")?;
        }
        write!(f, ": {}", self.message)?;
        if !self.output.is_empty() {
            let heading = if matches!(self.cause, Cause::Exception | Cause::Panic) { "stack" } else { "last output" };
            write!(f, "\nIts {heading}:\n{}", self.output)?;
        }
        Ok(())
    }
}

thread_local! {
    static GUARDED: Cell<Option<Phase>> = const { Cell::new(None) };
    static CAUGHT: RefCell<Option<Fault>> = const { RefCell::new(None) };
}

/// Runs game code, and turns its panic into a fault instead of a message on the terminal.
#[inline]
pub fn guard<R>(phase: Phase, work: impl FnOnce() -> R) -> Result<R, Fault> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);
    let outer = GUARDED.replace(Some(phase));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    GUARDED.set(outer);
    result.map_err(|_| {
        let message = "(the message was lost to another panic hook or thread)";
        CAUGHT.take().unwrap_or_else(|| Fault::new(Cause::Panic, phase, message))
    })
}

fn install_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| match GUARDED.get() {
        Some(phase) if cfg!(panic = "unwind") => CAUGHT.set(Some(Fault::of_panic(phase, info))),
        _ => previous(info),
    }));
}
