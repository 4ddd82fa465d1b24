//! Opening a folder of runs, and exporting what was found in it.

use eframe::egui::Key;

use crate::model::{Command, FilePurpose, LibraryCommand, TableKind};
use crate::ui::action::{Action, Message, WindowState, ctrl_shift};

pub const OPEN_FOLDER: Action = Action::new(
    "Open a folder of runs…",
    "Playtests, bug reports or traces; or drop the folder on the window",
    |_| vec![Command::ChooseFile(FilePurpose::OpenFolder).into()],
)
.keys(&[ctrl_shift(Key::O)])
.when(|_| true)
.desktop_only();

pub const OPEN_SAMPLES: Action = Action::new(
    "See where players die",
    "Opens a folder of scripted playtests, with a map of their deaths.",
    |state| {
        let open = state.model.launch.sample_runs.clone().map(|folder| Command::OpenLibrary(folder).into());
        open.into_iter().chain([LibraryCommand::Search("event(died)".to_owned()).into()]).collect()
    },
)
.when(|state| state.model.launch.sample_runs.is_some())
.desktop_only();

pub const EXPORTS: [Action; 4] = [
    Action::new("Export the runs…", "The library's table, as CSV or JSON", |_| export(TableKind::Runs))
        .when(|state| can_export(state, TableKind::Runs))
        .desktop_only(),
    Action::new("Export the hits…", "Each moment of the library's condition, with its place", |_| {
        export(TableKind::Hits)
    })
    .when(|state| can_export(state, TableKind::Hits))
    .desktop_only(),
    Action::new("Export the sweep…", "A row for each run and value", |_| export(TableKind::Sweep))
        .when(|state| can_export(state, TableKind::Sweep))
        .desktop_only(),
    Action::new("Export the inbox…", "A row for each report, with its group", |_| export(TableKind::Inbox))
        .when(|state| can_export(state, TableKind::Inbox))
        .desktop_only(),
];

fn export(kind: TableKind) -> Vec<Message> {
    vec![Command::ChooseFile(FilePurpose::Export(kind)).into()]
}

fn can_export(state: &WindowState<'_>, kind: TableKind) -> bool {
    state.library().is_some_and(|library| library.has_table(kind) && library.progress().is_none())
}
