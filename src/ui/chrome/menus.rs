//! The menu bar. Its entries are also those of the palette.

use eframe::egui::{Button, KeyboardShortcut, Ui};

use super::recent::Recent;
use crate::model::{Command, OpenTarget};
use crate::ui::action::{Action, Message, WindowState, shortcut_text};
use crate::ui::actions::{MENUS, Section};
use crate::ui::panel::PanelKind;
use crate::ui::panels::PANELS;

pub struct MenuEntry {
    pub label: String,
    pub help: &'static str,
    pub shortcuts: &'static [KeyboardShortcut],
    pub is_available: bool,
    is_on: bool,
    pub message: Message,
}

impl MenuEntry {
    fn of_action(action: &Action, state: &WindowState<'_>) -> Self {
        Self {
            label: (action.label_suffix)(state)
                .map_or(action.label.to_owned(), |suffix| format!("{} {suffix}", action.label)),
            help: action.help,
            shortcuts: action.shortcuts,
            is_available: (action.is_available)(state),
            is_on: (action.is_on)(state),
            message: Message::Run(*action),
        }
    }

    fn of_panel(kind: &'static PanelKind, state: &WindowState<'_>) -> Self {
        Self {
            label: format!("Show {}", kind.title),
            help: kind.help,
            shortcuts: std::slice::from_ref(&kind.shortcut),
            is_available: (kind.applies)(state),
            is_on: false,
            message: Message::FocusPanel(kind.title),
        }
    }

    fn of_section(section: &Section, state: &WindowState<'_>) -> Vec<Self> {
        match section {
            Section::Actions(actions) | Section::Submenu(_, actions) => {
                actions.iter().filter(|action| action.is_offered).map(|action| Self::of_action(action, state)).collect()
            }
            Section::Panels => {
                let at_hand =
                    PANELS.iter().filter(|kind| kind.is_offered && kind.is_of_library == state.is_in_library());
                at_hand.map(|kind| Self::of_panel(kind, state)).collect()
            }
            Section::ThingsToOpen => Vec::new(),
        }
    }

    pub fn all(state: &WindowState<'_>) -> Vec<Self> {
        MENUS.iter().flat_map(|menu| menu.sections).flat_map(|section| Self::of_section(section, state)).collect()
    }

    fn show(self, ui: &mut Ui, messages: &mut Vec<Message>) {
        let first_shortcut = self.shortcuts.get(..1).unwrap_or_default();
        let button = Button::selectable(self.is_on, &self.label).shortcut_text(shortcut_text(ui, first_shortcut));
        let response = ui.add_enabled(self.is_available, button);
        match self.message {
            Message::Run(action) => action.attach_to(response, messages),
            message if response.on_hover_text(self.help).clicked() => messages.push(message),
            _ => {}
        }
    }
}

pub fn menus(ui: &mut Ui, state: &WindowState<'_>, recent: Recent<'_>, messages: &mut Vec<Message>) {
    ui.spacing_mut().button_padding.x = 4.0;
    for menu in MENUS {
        ui.menu_button(menu.title, |ui| {
            for (index, section) in menu.sections.iter().enumerate() {
                let entries = MenuEntry::of_section(section, state);
                match section {
                    Section::ThingsToOpen => things_to_open(ui, state, recent, messages),
                    _ if entries.is_empty() => {}
                    Section::Panels => drop(ui.menu_button("Panels", |ui| show_entries(ui, entries, messages))),
                    Section::Submenu(title, _) => {
                        drop(ui.menu_button(*title, |ui| show_entries(ui, entries, messages)))
                    }
                    Section::Actions(_) => {
                        if index > 0 {
                            ui.separator();
                        }
                        show_entries(ui, entries, messages);
                    }
                }
            }
        });
    }
}

fn show_entries(ui: &mut Ui, entries: Vec<MenuEntry>, messages: &mut Vec<Message>) {
    for entry in entries {
        entry.show(ui, messages);
    }
}

fn things_to_open(ui: &mut Ui, state: &WindowState<'_>, recent: Recent<'_>, messages: &mut Vec<Message>) {
    for (title, entries) in recent.lists().into_iter().filter(|_| !cfg!(browser)) {
        ui.menu_button(title, |ui| {
            if entries.is_empty() {
                ui.weak("None yet");
            }
            for entry in entries {
                entry.attach_to(ui.button(&entry.name), messages);
            }
        });
    }
    let catalog = &state.model.launch.catalog;
    if catalog.games.len() > 1 {
        ui.menu_button("Play a game", |ui| {
            for name in catalog.names() {
                if ui.button(name).clicked() {
                    messages.push(Command::Open(OpenTarget::Game(Some(name.to_owned()))).into());
                }
            }
        });
    }
}
