//! Small questions, one at a time.

use std::path::PathBuf;

use eframe::egui::{Button, Context, Id, Key, Modal, Modifiers, Ui, vec2};

use super::{Shell, help, shortcut_text};
use crate::app::action::{Action, Request};
use crate::app::command::Command;
use crate::app::filing::{Purpose, Target};
use crate::app::{theme, widgets};
use crate::base::Tick;

const WIDTH: f32 = 460.0;
const MOST_COMMANDS_SHOWN: usize = 12;

pub enum Dialog {
    Palette {
        query: String,
        chosen: usize,
    },
    GoToTick(String),
    Path(Purpose, String),
    /// Holds what will be done once the question is answered.
    Unsaved(Box<Action>),
    Help,
}

impl Dialog {
    pub fn palette() -> Self {
        Self::Palette { query: String::new(), chosen: 0 }
    }

    /// Returns whether it is finished.
    pub fn show(&mut self, ctx: &Context, shell: &Shell<'_>, actions: &mut Vec<Action>) -> bool {
        let modal = Modal::new(Id::unique(("dialog", std::mem::discriminant(self)))).show(ctx, |ui| {
            ui.set_min_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 6.0;
            match self {
                Self::Palette { query, chosen } => palette(ui, shell, query, chosen),
                Self::GoToTick(text) => go_to_tick(ui, shell, text),
                Self::Path(purpose, text) => path(ui, *purpose, text),
                Self::Unsaved(next) => unsaved(ui, next),
                Self::Help => {
                    help::show(ui);
                    None
                }
            }
        });
        let is_finished = modal.inner.is_some() || modal.should_close();
        actions.extend(modal.inner);
        is_finished
    }
}

/// A field that keeps the focus. Returns whether Enter was pressed.
fn prompt(ui: &mut Ui, text: &mut String, label: &'static str) -> bool {
    let field = widgets::search_field(ui, text, label, WIDTH);
    let is_submitted = widgets::was_submitted(&field);
    if !field.has_focus() {
        field.request_focus();
    }
    is_submitted
}

/// Returns whether the first button was pressed.
fn confirm(ui: &mut Ui, label: &str, is_enabled: bool) -> bool {
    let pressed = ui
        .horizontal(|ui| (ui.add_enabled(is_enabled, Button::new(label)).clicked(), ui.button("Cancel").clicked()))
        .inner;
    if pressed.1 {
        ui.close();
    }
    pressed.0
}

fn palette(ui: &mut Ui, shell: &Shell<'_>, query: &mut String, chosen: &mut usize) -> Option<Action> {
    let pressed = |ui: &Ui, key| usize::from(ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
    *chosen = (*chosen + pressed(ui, Key::ArrowDown)).saturating_sub(pressed(ui, Key::ArrowUp));
    let is_submitted = prompt(ui, query, "Type a command");
    let found: Vec<_> = Command::all()
        .filter(|command| shell.allows(*command) && widgets::matches_query(&command.label(), query))
        .collect();
    *chosen = (*chosen).min(found.len().saturating_sub(1));
    let mut picked = found.get(*chosen).filter(|_| is_submitted);
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, command) in
        found.iter().enumerate().skip((*chosen + 1).saturating_sub(MOST_COMMANDS_SHOWN)).take(MOST_COMMANDS_SHOWN)
    {
        let button =
            Button::selectable(index == *chosen, command.label()).shortcut_text(shortcut_text(ui, *command, 3));
        if ui.add(button.min_size(vec2(WIDTH, 22.0))).clicked() {
            picked = Some(command);
        }
    }
    ui.separator();
    ui.weak(found.get(*chosen).map_or("No command has those words.", |command| command.help()));
    picked.copied().map(Action::Command)
}

fn go_to_tick(ui: &mut Ui, shell: &Shell<'_>, text: &mut String) -> Option<Action> {
    let span = shell.workspace?.span();
    ui.heading("Go to tick");
    let is_submitted = prompt(ui, text, "Tick number");
    let tick = text.trim().replace([',', '_'], "").parse().ok().map(Tick).filter(|tick| span.contains(*tick));
    let color = if tick.is_none() && !text.is_empty() { theme::of(ui).error } else { theme::of(ui).weak };
    ui.colored_label(color, format!("A whole number from {} to {}.", span.from, span.to));
    let is_confirmed = confirm(ui, "Go", tick.is_some());
    tick.filter(|_| is_submitted || is_confirmed).map(|tick| Request::Seek(tick).into())
}

fn path(ui: &mut Ui, purpose: Purpose, text: &mut String) -> Option<Action> {
    ui.heading(if purpose == Purpose::Open { "Open a session, trace or level" } else { "Save the session" });
    let is_submitted = prompt(ui, text, "Path");
    // File managers copy a path with quotes around it.
    let mut path = PathBuf::from(text.trim().trim_matches('"'));
    let is_named = path.file_name().is_some();
    if purpose == Purpose::Save && path.extension().is_none() {
        path.set_extension("ticks");
    }
    let would_replace = purpose == Purpose::Save && path.is_file();
    if would_replace {
        ui.colored_label(theme::of(ui).changed, "This file exists. Press Replace to write over it.");
    }
    let label = match purpose {
        Purpose::Open => "Open",
        Purpose::Save if would_replace => "Replace",
        Purpose::Save => "Save",
    };
    let is_confirmed = confirm(ui, label, is_named) || (is_submitted && is_named && !would_replace);
    is_confirmed.then(|| if purpose == Purpose::Open { Action::Open(Target::File(path)) } else { Action::SaveTo(path) })
}

fn unsaved(ui: &mut Ui, next: &Action) -> Option<Action> {
    ui.heading("Save your work first?");
    ui.label("The open session has play or notes that are not saved.");
    let buttons = |ui: &mut Ui| ["Save", "Discard", "Cancel"].map(|label| ui.button(label).clicked());
    match ui.horizontal(buttons).inner {
        [true, ..] => return Some(Action::SaveThen(Box::new(next.clone()))),
        [_, true, _] => return Some(Action::DiscardThen(Box::new(next.clone()))),
        [.., true] => ui.close(),
        _ => {}
    }
    None
}
