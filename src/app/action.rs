//! Everything that a panel, a menu or a key can ask for.

use std::path::PathBuf;
use std::sync::Arc;

use super::command::Command;
use super::filing::Purpose;
use super::keyboard::Binding;
use super::model::{Errand, Gesture, InputEdit, Speed};
use super::opening::Target;
use crate::base::{Tick, TickRange};
use crate::game::scene::Area;
use crate::inspect::Path;
use crate::session::{Assertion, BranchId, Breakpoint, Reach, Report, Revision};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Command(Command),
    Open(Target),
    /// Uses a file that was chosen or typed.
    File(Purpose, PathBuf),
    EditValue(Path),
    /// Keeps the tuning in force under this name, between runs.
    KeepPreset(String),
    UsePreset(String),
    DropPreset(String),
    /// Answers to "save your work first?", each with what was about to be done.
    SaveThen(Box<Action>),
    DiscardThen(Box<Action>),
    DismissNotice(usize),
    DiscardJournal(PathBuf),
    SetReportFolder(String),
    Rebind(Vec<Binding>),
    /// Makes "it has this value on this tick" the failure of the report.
    WrongValue(String),
    /// Shows a machine in the diagram.
    Diagram(Arc<Path>),
    /// Where the pointer is in the world, if it is over the game.
    PointAt(Option<[f64; 2]>),
    Work(Request),
}

/// What can be asked of the open session or trace.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Seek(Tick),
    SetSpeed(Speed),
    SetLoop(Option<TickRange>),
    /// Goes back to the tick on which the expression last changed.
    GoToLastChange(String),
    Select(Option<Path>),
    /// The condition being typed, whose hits are shown before it is added.
    Draft(String),
    AddBreakpoint(Breakpoint),
    EditBreakpoint(usize, Breakpoint),
    RemoveBreakpoint(usize),
    AddAssertion(Assertion),
    RemoveAssertion(usize),
    AddWatch(String),
    RemoveWatch(usize),
    AddTrack(String),
    RemoveTrack(usize),
    SetNote(String),
    SetMarkText(usize, String),
    RemoveMark(usize),
    SwitchBranch(BranchId),
    RemoveBranch(BranchId),
    EditInputs(InputEdit, Gesture),
    Revise(Revision, Gesture),
    SetReach(Reach),
    SetReport(Option<Report>),
    /// That of this branch.
    GoToReport(BranchId),
    /// Of the relay's warnings, this many have been read.
    DismissRelayWarnings(usize),
    /// Into this folder.
    FileReport(PathBuf),
    ResumeAll,
    Minimize,
    StopMinimizing,
    /// `None` ends the comparison.
    CompareWith(Option<BranchId>),
    Explore(Errand),
    StopExploring,
    ForgetExploration,
    /// Plays one of the game's own commands, in RON.
    Play(String),
    /// The part of the world that the next picture must cover.
    Cover(Area),
    /// Gives up on the step into this tick, which has not returned.
    Abandon,
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl From<Request> for Action {
    fn from(request: Request) -> Self {
        Self::Work(request)
    }
}
