//! The Help menu.

use eframe::egui::Key;

use crate::model::{Command, OpenTarget, Workspace, WorkspaceCommand};
use crate::project::LayoutKind;
use crate::ui::action::{Action, DialogKind, Message, Signal, ctrl, plain};

pub const START_DEBUGGING: Action = Action::new(
    "Find a moment in a run",
    "Type a condition, and see every tick where it holds. Jump there, and step both ways.",
    |_| vec![Message::ChooseLayout(LayoutKind::Debug), WorkspaceCommand::Pause.into(), Signal::NewBreakpoint.into()],
);

pub const START_TUNING: Action = Action::new(
    "Change a value and see the outcome",
    "Drag a value. The run is played again at once, beside what it was before.",
    |_| vec![Message::ChooseLayout(LayoutKind::Tune)],
)
.when(|state| state.work_is(Workspace::can_replay));

pub const START_TESTING: Action = Action::new(
    "Play, and report a bug",
    "Press F8 when something is wrong. Type a sentence, and get a clip and a replay to attach.",
    |_| vec![Message::ChooseLayout(LayoutKind::Play), Command::Open(OpenTarget::Game(None)).into()],
)
.when(|state| !state.model.launch.catalog.games.is_empty());

pub const PALETTE: Action =
    Action::new("Find a command…", "Lists every action", |_| vec![DialogKind::Palette.into()])
        .keys(&[ctrl(Key::P)])
        .when(|_| true);

pub const KEYS_AND_CONDITIONS: Action =
    Action::new("Keys and conditions", "The shortcuts, and the condition language by example", |_| {
        vec![DialogKind::Help.into()]
    })
    .keys(&[plain(Key::F1)])
    .when(|_| true);
