//! Everything that a front end can ask of the model. `dispatch` carries each out.

use std::path::PathBuf;

use super::builds::ResumeFrom;
use super::document::{Gesture, InputEdit};
use super::exploring::ExploreFrom;
use super::library::LibraryCommand;
use super::platform::FilePurpose;
use super::playback::Speed;
use super::random_statistics::StatisticsSource;
use super::target::OpenTarget;
use super::tools::Tools;
use crate::base::{Direction, SourceLine, Tick, TickRange};
use crate::game::scene::Area;
use crate::import::MapChoice;
use crate::inspect::Path;
use crate::ops::ExploreRequest;
use crate::ops::link::LinkContent;
use crate::project::Project;
use crate::relay::RelayAddress;
use crate::session::{Assertion, BranchId, Breakpoint, Report, Revision, RevisionScope};
use crate::source::TraceOptions;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Asks first if there is unsaved work, as `Quit` does.
    Open(OpenTarget),
    OpenProject(PathBuf),
    /// Beside whatever run is open.
    OpenLibrary(PathBuf),
    /// Pauses it and drops its hints, for the library takes the window.
    SetRunAside,
    Quit,
    /// The answers to that question, each with what was about to be done.
    SaveThen(Box<Command>),
    DiscardThen(Box<Command>),
    /// To the session's own file, if it has one.
    Save,
    /// To the linked file, if there is one.
    SaveTuning,
    /// With the system's dialog.
    ChooseFile(FilePurpose),
    /// With a typed path.
    AskForPath(FilePurpose),
    UseFile(FilePurpose, PathBuf),
    /// Tries a way to read a trace, and asks the user whether it is the right one.
    PreviewTrace(PathBuf, TraceOptions),
    /// Keeps the tuning in force under this name, between runs.
    KeepPreset(String),
    UsePreset(String),
    DropPreset(String),
    /// To just before the report's bug or, without a report, to the playhead.
    CopyLink(LinkContent),
    /// In the system's file manager.
    ShowFolder(PathBuf),
    DismissNotice(usize),
    DiscardJournal(PathBuf),
    ListRelayGames(RelayAddress),
    /// The answers to whether the project's commands may be run.
    TrustProject,
    DistrustProject,
    /// Although no watched file has changed.
    RebuildProject,
    /// Goes to the value's last change, and finds the lines that wrote it.
    AskWhy(Path),
    ShowSource(SourceLine),
    OpenInEditor(SourceLine, Tools),
    /// Stopped at the start of this tick's step, or on this line of it.
    StartDebugger(Option<SourceLine>, Tools),
    Workspace(WorkspaceCommand),
    Library(LibraryCommand),
}

/// What can be asked of the open session or trace.
#[derive(Clone, Debug, PartialEq)]
pub enum WorkspaceCommand {
    Seek(Tick),
    Pause,
    PlayOrPause(Direction),
    Step(Direction),
    ContinueToHit(Direction),
    /// Goes back to the tick on which the expression last changed.
    GoToLastChange(String),
    SetSpeed(Speed),
    SetLoop(Option<TickRange>),
    TakeOver,
    /// Plays one of the game's own commands, in RON.
    SendGameCommand(String),
    /// Stays on the newest tick of a growing file or of a game on a relay.
    GoLive,
    /// Gives up on the call into the game that has not returned.
    AbandonHang,

    Select(Option<Path>),
    /// The part of the world that the next frame must cover.
    SetVisibleArea(Area),
    /// Where the lanes on screen end, unless they show the whole run.
    SetLastTickShown(Option<Tick>),
    /// The condition being typed, whose hits are shown before it is added.
    SetDraftCondition(String),
    ToggleBreakpoints,
    /// Whether frames have their tick's visual log.
    ShowVisualLog(bool),
    TestRandomDraws(StatisticsSource),
    /// These two are worked out only while a panel shows them.
    CountOdds,
    MeasureRuns,

    AddBreakpoint(Breakpoint),
    EditBreakpoint(usize, Breakpoint),
    RemoveBreakpoint(usize),
    AddAssertion(Assertion),
    RemoveAssertion(usize),
    AddWatch(String),
    RemoveWatch(usize),
    AddTrack(String),
    RemoveTrack(usize),
    AddMeasure(String),
    RemoveMeasure(usize),
    SetNote(String),
    AddMark,
    SetMarkText(usize, String),
    RemoveMark(usize),

    /// Saves it beside the map, which then reloads.
    ChooseInMap(MapChoice),

    SwitchBranch(BranchId),
    RemoveBranch(BranchId),
    RenameBranch(BranchId, String),
    EditInputs(InputEdit, Gesture),
    Revise(Revision, Gesture),
    SetRevisionScope(RevisionScope),
    /// Forwards, it is Redo.
    Undo(Direction),

    /// Marks this tick as the bug, with the failure condition if that is known.
    BeginReport(Option<String>),
    SetReport(Option<Report>),
    /// Switches to the branch, and seeks to its report's tick.
    GoToReport(BranchId),
    /// Loops the ticks of the report's GIF.
    PlayClip,
    /// Plays live from the last tick.
    PlayOn,
    DismissReportVerdict,
    /// Into this folder.
    FileReport(PathBuf),
    Minimize,
    StopMinimizing,
    /// As the command does.
    Verify,
    CheckDeterminism,
    /// Makes a branch on which this build goes on from a state that another reached.
    Resume(ResumeFrom),
    DismissBuildVerdict,
    CompareWith(BranchId),
    /// With the run of this name, or with all.
    StopComparing(Option<String>),
    Explore(ExploreRequest, ExploreFrom),
    StopExploring,
    ForgetExploration,

    ResumeAll,
    /// Of the relay's warnings, this many have been read.
    DismissRelayWarnings(usize),
    LeaveRelay,
}

impl Command {
    /// Opens what the user has chosen or dropped.
    pub fn open(path: PathBuf) -> Self {
        if let Some(link) = OpenTarget::link_in(&path) {
            Self::Open(link)
        } else if !cfg!(browser) && Project::is_at(&path) {
            Self::OpenProject(path)
        } else if path.is_dir() {
            Self::OpenLibrary(path)
        } else {
            Self::Open(OpenTarget::File(path))
        }
    }
}

impl From<WorkspaceCommand> for Command {
    fn from(command: WorkspaceCommand) -> Self {
        Self::Workspace(command)
    }
}
