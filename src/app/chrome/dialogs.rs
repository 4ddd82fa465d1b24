//! Small questions, one at a time.

use std::path::PathBuf;

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Button, Context, Id, Key, Modal, Modifiers, TextEdit, Ui, vec2};

use super::{Shell, help, shortcut_text};
use crate::app::action::{Action, Request};
use crate::app::command::Command;
use crate::app::filing::Purpose;
use crate::app::model::{Gesture, Workspace};
use crate::app::{theme, widgets};
use crate::base::Tick;
use crate::inspect::{Path, Shape, Value};
use crate::session::Revision;
use crate::sim::Assignment;

const WIDTH: f32 = 460.0;
const MOST_COMMANDS_SHOWN: usize = 12;

pub enum Dialog {
    Palette {
        query: String,
        chosen: usize,
    },
    GoToTick(String),
    Keys(super::keys::Rebinding),
    EditValue(Path, String),
    Path(Purpose, String),
    /// Holds what will be done once the question is answered.
    Unsaved(Box<Action>),
    Help,
}

impl Dialog {
    pub fn palette() -> Self {
        Self::Palette { query: String::new(), chosen: 0 }
    }

    pub fn edit_value(path: Path, work: &Workspace) -> Option<Self> {
        let text = work.shot.as_ref()?.now.state.get(&path.0)?.to_string();
        Some(Self::EditValue(path, text))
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
                Self::EditValue(path, text) => edit_value(ui, shell.workspace?, path, text),
                Self::Keys(rebinding) => {
                    rebinding.show(ui, shell, actions);
                    None
                }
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
        // What is offered is selected, so that typing replaces it.
        let mut state = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
        state.store(ui.ctx(), field.id);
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
            Button::selectable(index == *chosen, shell.label(*command)).shortcut_text(shortcut_text(ui, *command, 3));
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
    ui.heading(purpose.title());
    let is_submitted = prompt(ui, text, "Path");
    // File managers copy a path with quotes around it.
    let mut path = PathBuf::from(text.trim().trim_matches('"'));
    let is_named = path.file_name().is_some();
    if let Some(extension) = purpose.writes().filter(|_| path.extension().is_none()) {
        path.set_extension(extension);
    }
    let would_replace = purpose.writes().is_some() && path.is_file();
    if would_replace {
        ui.colored_label(theme::of(ui).changed, "This file exists. Press Replace to write over it.");
    }
    let label = match purpose.writes() {
        None => "Open",
        Some(_) if would_replace => "Replace",
        Some(_) => "Save",
    };
    let is_confirmed = confirm(ui, label, is_named) || (is_submitted && is_named && !would_replace);
    is_confirmed.then_some(Action::File(purpose, path))
}

fn edit_value(ui: &mut Ui, work: &Workspace, path: &Path, text: &mut String) -> Option<Action> {
    ui.heading(format!("Set {path} at tick {}", work.now()));
    let is_submitted = prompt(ui, text, "New value");
    let schema = work.source().schema();
    if let Some(variants @ Shape::Enum(_)) = schema.expand(path).0.iter().try_fold(&schema.shape, Shape::child) {
        ui.horizontal_wrapped(|ui| {
            variants.names().into_iter().for_each(|name| drop(ui.selectable_value(text, name.to_owned(), name)))
        });
    }
    let values = vec![Assignment { field: path.clone(), value: Value::parse_literal(text) }];
    let checked = work.check_state_edit(&values);
    match &checked {
        Ok(()) => ui.weak("The edit is recorded, and replays with the session."),
        Err(error) => ui.colored_label(theme::of(ui).error, error.to_string()),
    };
    let is_confirmed = confirm(ui, "Set", checked.is_ok()) || (is_submitted && checked.is_ok());
    is_confirmed.then(|| Request::Revise(Revision::State(values), Gesture::Begins).into())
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
