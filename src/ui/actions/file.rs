//! The File menu: new games, opening, saving, exporting and the relay.

use eframe::egui::Key;

use crate::model::{Command, FilePurpose, Hosting, OpenTarget, Workspace, WorkspaceCommand};
use crate::ops::link::LinkContent;
use crate::sim::{Overrides, Start};
use crate::ui::action::{Action, Message, WindowState, ctrl, ctrl_shift};

pub const NEW_GAME: Action =
    Action::new("New game", "Starts a recorded game on the level and tuning that are open", |state| {
        new_game(state, |_| Overrides::default())
    })
    .keys(&[ctrl(Key::N)])
    .keys_kept_by_browsers()
    .when(|state| !state.model.launch.catalog.games.is_empty());

pub const NEW_SEED: Action =
    Action::new("New game with the next seed", "The same level and tuning, with other random numbers", |state| {
        new_game(state, |start| Overrides { seed: Some(start.seed.wrapping_add(1)), ..Overrides::default() })
    })
    .keys(&[ctrl_shift(Key::N)])
    .keys_kept_by_browsers()
    .when(|state| state.work_is(Workspace::can_replay));

pub const ADD_PLAYER: Action =
    Action::new("New game with another player", "Each player has keys of their own", |state| {
        new_game(state, |start| Overrides { players: Some(start.players + 1), ..Overrides::default() })
    })
    .when(|state| state.work_is(has_a_free_seat));

pub const OPEN: Action =
    Action::new("Open…", "A session, a trace, a level or a project; or drop one on the window", |_| {
        vec![Command::ChooseFile(FilePurpose::Open).into()]
    })
    .keys(&[ctrl(Key::O)])
    .when(|_| true);

pub const OPEN_TYPED_PATH: Action =
    Action::new("Open a typed path…", "Opens a file without the system's dialog", |_| {
        vec![Command::AskForPath(FilePurpose::Open).into()]
    })
    .when(|_| true)
    .desktop_only();

pub const OPEN_LINK: Action = Action::new("Open a link…", "Paste a link that holds a run", |_| {
    vec![Command::AskForPath(FilePurpose::OpenLink).into()]
})
.when(|_| true);

pub const COPY_LINK: Action = Action::new(
    "Copy a link",
    "It opens this run in a browser, and holds the run itself. A project names its page as `viewer`",
    |_| vec![Command::CopyLink(LinkContent::WholeRun).into()],
)
.when(|state| state.work().is_some() && state.model.launch.viewer().is_some());

pub const READ_TRACE_AS: Action =
    Action::new("Read the trace as…", "Picks its tick, ids, positions and plane, with a preview", |state| {
        let trace = state.work().and_then(|work| work.source().trace());
        trace.map(|trace| Command::PreviewTrace(trace.path.clone(), trace.options.clone()).into()).into_iter().collect()
    })
    .when(|state| state.work_is(|work| work.source().trace().is_some()));

pub const SAVE: Action =
    Action::new("Save", "Saves every branch, with the breakpoints, watches and notes", |_| vec![Command::Save.into()])
        .keys(&[ctrl(Key::S)])
        .when(|state| state.work_is(|work| work.session().is_some()));

pub const SAVE_AS: Action = Action::new("Save as…", "Saves the session under another name", |_| {
    vec![Command::ChooseFile(FilePurpose::Save).into()]
})
.keys(&[ctrl_shift(Key::S)])
.when(|state| state.work_is(|work| work.session().is_some()))
.desktop_only();

pub const SAVE_TO_TYPED_PATH: Action =
    Action::new("Save to a typed path…", "Saves without the system's dialog", |_| {
        vec![Command::AskForPath(FilePurpose::Save).into()]
    })
    .when(|state| state.work_is(|work| work.session().is_some()))
    .desktop_only();

pub const USE_LEVEL: Action = Action::new(
    "Use a level file…",
    if cfg!(browser) {
        "Plays on in that level"
    } else {
        "Plays on in that level, and reloads it whenever it is saved"
    },
    |_| vec![Command::ChooseFile(FilePurpose::UseLevel).into()],
)
.when(|state| state.work_is(Workspace::can_replay));

pub const USE_TUNING: Action = Action::new(
    "Use a tuning file…",
    if cfg!(browser) {
        "Plays on with those values"
    } else {
        "Plays on with those values, and reloads them whenever they are saved"
    },
    |_| vec![Command::ChooseFile(FilePurpose::UseTuning).into()],
)
.when(|state| state.work_is(Workspace::can_replay));

pub const SAVE_TUNING: Action = Action::new(
    "Save the tuning",
    "Writes the values that you changed to the tuning file, keeping the rest as it is",
    |_| vec![Command::SaveTuning.into()],
)
.when(|state| state.work_is(Workspace::can_replay));

pub const SAVE_TUNING_AS: Action =
    Action::new("Save the tuning as…", "Writes the values in force to another file", |_| {
        vec![Command::ChooseFile(FilePurpose::SaveTuning).into()]
    })
    .when(|state| state.work_is(Workspace::can_replay))
    .desktop_only();

pub const HOST: Action =
    Action::new("Host a game", "Starts a relay on this computer, and a new game on it for others to join", |state| {
        state
            .with_work(|work| Command::Open(OpenTarget::Relay(Box::new(work.relay_setup(Some(Hosting::ThisComputer))))))
    })
    .when(|state| state.work_is(Workspace::can_replay))
    .desktop_only();

pub const LEAVE_RELAY: Action =
    Action::new("Leave the relay", "Keeps the session as it stands", |_| vec![WorkspaceCommand::LeaveRelay.into()])
        .when(|state| state.work_is(|work| work.relay.is_some()))
        .desktop_only();

pub const COMPARE_WITH_FILE: Action =
    Action::new("Compare with a file…", "Shows another session or trace on the same playhead", |_| {
        vec![Command::ChooseFile(FilePurpose::Compare).into()]
    });

pub const EXPORT_LOOP: Action =
    Action::new("Export the loop as a session…", "Saves the looped range as a session of its own", |_| {
        vec![Command::ChooseFile(FilePurpose::ExportRange).into()]
    })
    .when(|state| state.work_is(|work| work.can_replay() && work.transport.looped.is_some()));

pub const SAVE_PICTURE: Action =
    Action::new("Save a picture…", "A .png of this tick, or a .gif of the loop or the whole run", |_| {
        vec![Command::ChooseFile(FilePurpose::Picture).into()]
    });

pub const QUIT: Action = Action::new("Quit", "Asks first if there is unsaved work", |_| vec![Command::Quit.into()])
    .keys(&[ctrl(Key::Q)])
    .when(|_| true)
    .desktop_only();

fn new_game(state: &WindowState<'_>, changes: fn(&Start) -> Overrides) -> Vec<Message> {
    let like_the_open_one = state.work().and_then(|work| Some(work.new_game(changes(&work.current_setup()?))));
    vec![Command::Open(like_the_open_one.unwrap_or(OpenTarget::Game(None))).into()]
}

fn has_a_free_seat(work: &Workspace) -> bool {
    work.source()
        .timeline()
        .is_some_and(|timeline| timeline.history.start.players < *timeline.backend().info().players.end())
}
