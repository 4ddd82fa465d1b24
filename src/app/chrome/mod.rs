//! What surrounds the panels: menus, the transport, banners and dialogs.

mod banners;
mod dialogs;
mod help;
mod keys;
mod toolbar;

pub use banners::{Notice, Severity, banners, recoveries};
pub use dialogs::Dialog;
pub use toolbar::toolbar;

use std::path::PathBuf;

use eframe::egui::{Response, Ui};

use super::action::Action;
use super::command::Command;
use super::filing::Filing;
use super::model::Workspace;
use super::panels::Overlays;
use crate::base::Direction;
use crate::sim::Catalog;

pub struct Shell<'a> {
    pub workspace: Option<&'a Workspace>,
    pub recent_files: &'a [PathBuf],
    pub overlays: Overlays,
    pub catalog: &'a Catalog,
    pub filing: &'a Filing,
    pub keyboard: &'a super::keyboard::Keyboard,
}

impl Shell<'_> {
    fn allows(&self, command: Command) -> bool {
        is_available(command, self.workspace, self.catalog)
    }

    fn label(&self, command: Command) -> String {
        let direction = match command {
            Command::Undo => Direction::Backwards,
            Command::Redo => Direction::Forwards,
            _ => return command.label(),
        };
        match self.workspace.and_then(|work| work.undo_label(direction)) {
            Some(change) => format!("{} {change}", command.label()),
            None => command.label(),
        }
    }

    /// `None` for a command that is not a switch.
    fn is_on(&self, command: Command) -> Option<bool> {
        match command {
            Command::ToggleLoop => Some(self.workspace.is_some_and(|work| work.transport.looped.is_some())),
            Command::ToggleBreakpoints => Some(self.workspace.is_some_and(|work| !work.questions.is_silenced)),
            Command::TakeOver => Some(self.workspace.is_some_and(Workspace::is_live)),
            _ => self.overlays.is_on(command),
        }
    }
}

pub fn is_available(command: Command, work: Option<&Workspace>, catalog: &Catalog) -> bool {
    use Command::*;
    match command {
        Open | OpenTypedPath | Quit | SwitchTheme | Palette | Help => true,
        NewGame => !catalog.0.is_empty(),
        Save | SaveAs | SaveToTypedPath | AddMark => work.is_some_and(|work| work.session().is_some()),
        ExportRange => work.is_some_and(|work| work.can_replay() && work.transport.looped.is_some()),
        AddPlayer => work
            .and_then(|work| work.source().timeline())
            .is_some_and(|timeline| timeline.history.start.players < *timeline.engine().facts().players.end()),
        Leave => work.is_some_and(|work| work.together.is_some()),
        TakeOver | CheckDeterminism | Host | NewSeed | Rebind | ReportBug | UseLevel | UseTuning | SaveTuning
        | SaveTuningAs => work.is_some_and(Workspace::can_replay),
        FollowFile => work.is_some_and(Workspace::is_following_a_file),
        Undo => work.is_some_and(|work| work.undo_label(Direction::Backwards).is_some()),
        Redo => work.is_some_and(|work| work.undo_label(Direction::Forwards).is_some()),
        _ => work.is_some(),
    }
}

fn shortcut_text(ui: &Ui, command: Command, most: usize) -> String {
    command.shortcuts().iter().take(most).map(|shortcut| ui.format_shortcut(shortcut)).collect::<Vec<_>>().join(", ")
}

/// Gives a command's button its tooltip, and its effect.
pub fn wire(response: Response, command: Command, actions: &mut Vec<Action>) {
    let response = response.on_hover_ui(|ui| {
        ui.horizontal(|ui| {
            ui.strong(command.label());
            ui.weak(shortcut_text(ui, command, 3));
        });
        ui.label(command.help());
    });
    actions.extend(response.clicked().then_some(Action::Command(command)));
}

/// Shown while nothing is open.
pub fn welcome(ui: &mut Ui, shell: &Shell<'_>, actions: &mut Vec<Action>) {
    ui.vertical_centered(|ui| {
        ui.add_space(ui.available_height() / 3.0);
        if shell.filing.progress().is_some() {
            ui.heading("Opening…");
            return;
        }
        ui.heading("Nothing is open");
        ui.weak("Drop a session, a trace or a level on this window.");
        ui.add_space(8.0);
        for command in [Command::Open, Command::NewGame].into_iter().filter(|command| shell.allows(*command)) {
            wire(ui.button(command.label()), command, actions);
        }
    });
}
