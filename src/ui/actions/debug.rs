//! The Debug menu: the transport, the loop, breakpoints, the way to the code, the determinism check and new builds.

use eframe::egui::Key;

use crate::base::Direction::{Backwards, Forwards};
use crate::base::TickRange;
use crate::model::{Command, ExploreFrom, ResumeFrom, Workspace, WorkspaceCommand};
use crate::ops::ExploreRequest;
use crate::ui::action::{Action, DialogKind, Message, Signal, ctrl, plain, shift};

pub const PLAY_OR_PAUSE: Action = Action::new("Play or pause", "Playing stops at breakpoints", |_| {
    vec![WorkspaceCommand::PlayOrPause(Forwards).into()]
})
.keys(&[plain(Key::U), plain(Key::Space), plain(Key::F6)]);

pub const PLAY_IN_REVERSE: Action =
    Action::new("Play in reverse", "Runs time backwards, and stops at breakpoints", |_| {
        vec![WorkspaceCommand::PlayOrPause(Backwards).into()]
    })
    .keys(&[shift(Key::U), shift(Key::F6)]);

pub const FASTER: Action = Action::new("Faster", "Doubles the speed, up to 64×", |state| {
    state.with_work(|work| WorkspaceCommand::SetSpeed(work.transport.speed.doubled(1)))
})
.keys(&[plain(Key::Plus), plain(Key::Equals), shift(Key::Plus)]);

pub const SLOWER: Action = Action::new("Slower", "Halves the speed, down to 1/8", |state| {
    state.with_work(|work| WorkspaceCommand::SetSpeed(work.transport.speed.doubled(-1)))
})
.keys(&[plain(Key::Minus)]);

pub const TAKE_OVER: Action =
    Action::new("Take over", "Play on from this tick yourself; the old future stays, on its own branch", |state| {
        state.with_work(|work| match work {
            _ if work.is_live() => WorkspaceCommand::Seek(work.span().to),
            _ if work.is_looping_clip() => WorkspaceCommand::PlayOn,
            _ => WorkspaceCommand::TakeOver,
        })
    })
    .keys(&[plain(Key::T), plain(Key::F7)])
    .when(|state| state.work_is(Workspace::can_replay))
    .checked_when(|state| state.work_is(Workspace::is_live));

pub const GO_LIVE: Action = Action::new(
    "Go live",
    "Stays on the newest tick of a game on a relay, or of a file that is still being written",
    |_| vec![WorkspaceCommand::GoLive.into()],
)
.when(|state| state.work_is(Workspace::has_live_source))
.checked_when(|state| state.work_is(|work| work.playback().is_following()))
.desktop_only();

pub const STEP: Action = Action::new("Step forwards", "One tick on", |_| vec![WorkspaceCommand::Step(Forwards).into()])
    .keys(&[plain(Key::S), plain(Key::ArrowRight), plain(Key::F10)])
    .repeating();

pub const STEP_BACK: Action =
    Action::new("Step back", "One tick back", |_| vec![WorkspaceCommand::Step(Backwards).into()])
        .keys(&[shift(Key::S), plain(Key::ArrowLeft), shift(Key::F10)])
        .repeating();

pub const NEXT_HIT: Action = Action::new("Continue to the next hit", "Jumps to where a breakpoint next fires", |_| {
    vec![WorkspaceCommand::ContinueToHit(Forwards).into()]
})
.keys(&[plain(Key::F5)]);

pub const LAST_HIT: Action =
    Action::new("Continue back to the last hit", "Jumps to where a breakpoint last fired", |_| {
        vec![WorkspaceCommand::ContinueToHit(Backwards).into()]
    })
    .keys(&[shift(Key::F5)]);

pub const TO_START: Action = Action::new("Go to the start", "The first tick", |state| {
    state.with_work(|work| WorkspaceCommand::Seek(work.span().from))
})
.keys(&[plain(Key::Home)]);

pub const TO_END: Action = Action::new("Go to the end", "The last tick", |state| {
    state.with_work(|work| WorkspaceCommand::Seek(work.span().to))
})
.keys(&[plain(Key::End)]);

pub const GO_TO_TICK: Action =
    Action::new("Go to tick…", "Type the number of a tick", |_| vec![DialogKind::GoToTick.into()])
        .keys(&[ctrl(Key::G)]);

pub const LOOP_FROM_HERE: Action =
    Action::new("Loop from here", "The loop begins at this tick", |state| state.with_work(loop_from_here))
        .keys(&[plain(Key::I)]);

pub const LOOP_TO_HERE: Action =
    Action::new("Loop to here", "The loop ends at this tick", |state| state.with_work(loop_to_here))
        .keys(&[plain(Key::O)]);

pub const LOOP: Action =
    Action::new("Loop", "Repeats a range; hold Shift and drag along the scrubber to choose it", |state| {
        state.with_work(|work| WorkspaceCommand::SetLoop(work.transport.looped.xor(Some(work.span()))))
    })
    .keys(&[plain(Key::L)])
    .checked_when(|state| state.work_is(|work| work.transport.looped.is_some()));

pub const STOP_AT_BREAKPOINTS: Action =
    Action::new("Stop at breakpoints", "When off, only the game's forced breakpoints stop it", |_| {
        vec![WorkspaceCommand::ToggleBreakpoints.into()]
    })
    .keys(&[plain(Key::B)])
    .checked_when(|state| state.work_is(|work| !work.queries.are_breakpoints_off));

pub const WHY: Action =
    Action::new("Why?", "Goes to the last change of what is selected, and shows the lines that wrote it", |state| {
        state
            .work()
            .and_then(|work| work.selection.clone())
            .map(|path| Command::AskWhy(path).into())
            .into_iter()
            .collect()
    })
    .keys(&[plain(Key::W)])
    .when(|state| state.work_is(|work| work.selection.is_some()));

pub const DEBUG_STEP: Action = Action::new(
    "Debug this tick",
    "Starts gdb, lldb, Node's inspector or pdb, stopped at the start of its step",
    |_| vec![Message::StartDebugger(None)],
)
.keys(&[plain(Key::F11)])
.when(|state| state.work_is(Workspace::can_replay))
.desktop_only();

pub const OPEN_IN_EDITOR: Action = Action::new("Open in editor", "The line that the Source panel shows", |state| {
    state.model.source.iter().map(|shown| Message::OpenInEditor(shown.place.clone())).collect()
})
.keys(&[plain(Key::F12)])
.when(|state| state.model.source.is_some())
.desktop_only();

pub const VERIFY: Action =
    Action::new("Verify the recording", "Replays it, and compares every tick with what was recorded", |_| {
        vec![WorkspaceCommand::Verify.into(), Signal::CheckBegun.into()]
    })
    .when(|state| state.work_is(Workspace::can_replay));

pub const CHECK_DETERMINISM: Action =
    Action::new("Check determinism", "Replays from snapshots, from saved states and in other processes", |_| {
        vec![WorkspaceCommand::CheckDeterminism.into(), Signal::CheckBegun.into()]
    })
    .when(|state| state.work_is(Workspace::can_replay));

pub const FINISH_LEVEL: Action = Action::new(
    "Can this level be finished?",
    "Searches for a way to the game's goal, with the tuning in force",
    |state| {
        let Some(goal) = state.work().and_then(|work| work.terms.goal.as_ref()) else { return Vec::new() };
        let search = WorkspaceCommand::Explore(ExploreRequest::for_goal(&goal.condition), ExploreFrom::Start);
        vec![search.into(), Signal::SearchBegun.into()]
    },
)
.keys(&[ctrl(Key::E)])
.when(|state| state.work_is(|work| work.can_replay() && work.terms.goal.is_some()));

pub const REBUILD: Action =
    Action::new("Rebuild", "Builds the project, and comes back to this tick with the new code", |_| {
        vec![Command::RebuildProject.into()]
    })
    .keys(&[ctrl(Key::B)])
    .when(|state| state.model.project.is_some())
    .desktop_only();

pub const RESUME_FROM_OLD_BUILD: Action = Action::new(
    "Start from the old build's state",
    "Makes a branch that begins where the old build was, shortly before the bug or at this tick",
    |_| vec![WorkspaceCommand::Resume(ResumeFrom::OldBuild).into()],
)
.when(|state| state.work_is(|work| work.resume_tick(ResumeFrom::OldBuild).is_some()))
.desktop_only();

pub const RESUME_FROM_SNAPSHOT: Action = Action::new(
    "Start from the embedded snapshot",
    "Makes a branch that begins at the last state that the session holds before the bug or this tick",
    |_| vec![WorkspaceCommand::Resume(ResumeFrom::Snapshot).into()],
)
.when(|state| state.work_is(|work| work.resume_tick(ResumeFrom::Snapshot).is_some()));

fn loop_from_here(work: &Workspace) -> WorkspaceCommand {
    let end = work.transport.looped.map(|looped| looped.to).filter(|end| *end > work.playhead());
    WorkspaceCommand::SetLoop(Some(TickRange::new(work.playhead(), end.unwrap_or(work.span().to))))
}

fn loop_to_here(work: &Workspace) -> WorkspaceCommand {
    let start = work.transport.looped.map(|looped| looped.from).filter(|start| *start < work.playhead());
    WorkspaceCommand::SetLoop(Some(TickRange::new(start.unwrap_or(work.span().from), work.playhead())))
}
