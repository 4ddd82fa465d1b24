//! The Edit menu: undo, breakpoints, marks, bug reports and the game's keys.

use eframe::egui::Key;

use crate::base::Direction::{Backwards, Forwards};
use crate::model::{Workspace, WorkspaceCommand};
use crate::session::BranchId;
use crate::ui::action::{Action, DialogKind, Signal, ctrl, ctrl_shift, plain};

pub const UNDO: Action =
    Action::new("Undo", "Takes back the last change to inputs, tuning, level, state or branches. Play is kept", |_| {
        vec![WorkspaceCommand::Undo(Backwards).into()]
    })
    .keys(&[ctrl(Key::Z)])
    .when(|state| state.undo_label(Backwards).is_some())
    .with_suffix(|state| state.undo_label(Backwards).map(str::to_owned))
    .repeating();

pub const REDO: Action =
    Action::new("Redo", "Makes the undone change again", |_| vec![WorkspaceCommand::Undo(Forwards).into()])
        .keys(&[ctrl_shift(Key::Z), ctrl(Key::Y)])
        .when(|state| state.undo_label(Forwards).is_some())
        .with_suffix(|state| state.undo_label(Forwards).map(str::to_owned))
        .repeating();

pub const ADD_BREAKPOINT: Action =
    Action::new("New breakpoint…", "Type a condition to stop on", |_| vec![Signal::NewBreakpoint.into()])
        .keys(&[plain(Key::F9)]);

pub const ADD_MARK: Action = Action::new("Mark this tick", "Leaves a note on the timeline", |_| {
    vec![WorkspaceCommand::AddMark.into(), Signal::MarkAdded.into()]
})
.keys(&[plain(Key::M)]);

pub const REPORT_BUG: Action = Action::new(
    "Report a bug",
    "Pauses and marks this tick; type a sentence, and Enter saves a replay and a GIF",
    |_| vec![WorkspaceCommand::BeginReport(None).into()],
)
.keys(&[plain(Key::F8)])
.when(|state| state.work_is(Workspace::can_replay));

pub const KEEP_VARIANT: Action =
    Action::new("Keep as a variant…", "Names this run, so that the next change makes another beside it", |state| {
        let head = state.work().and_then(Workspace::session).map(|session| session.head);
        head.map(|head| DialogKind::RenameBranch(head).into()).into_iter().collect()
    })
    .keys(&[plain(Key::F2)])
    .when(|state| state.work_is(|work| work.session().is_some_and(|session| session.head != BranchId(0))));

pub const REBIND: Action =
    Action::new("Change the game's keys…", "Binds keys to the game's controls, for each player", |_| {
        vec![WorkspaceCommand::Pause.into(), DialogKind::Keys.into()]
    })
    .when(|state| state.work_is(Workspace::can_replay));
