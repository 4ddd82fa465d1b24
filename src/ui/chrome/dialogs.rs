//! The modal dialogs, of which one is open at a time: the palette, typed paths and values, and the question of
//! saving.

use std::path::PathBuf;

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Button, Context, Id, Key, Modal, Modifiers, TextEdit, Ui, vec2};

use super::help;
use super::menus::MenuEntry;
use super::trace_dialog::TraceDialog;
use crate::base::Tick;
use crate::inspect::{Path, Shape, Value};
use crate::model::{Command, FilePurpose, Gesture, InputEdit, Workspace, WorkspaceCommand};
use crate::session::script::{self, ScriptParser};
use crate::session::{BranchId, Inputs, Revision};
use crate::sim::Assignment;
use crate::ui::action::{DialogKind, Message, WindowState, shortcut_text};
use crate::ui::keyboard::Keyboard;
use crate::ui::{theme, widgets};

const WIDTH: f32 = 460.0;
const MAX_COMMANDS_SHOWN: usize = 12;

pub enum Dialog {
    Palette {
        query: String,
        chosen: usize,
    },
    GoToTick(String),
    Keys(super::keys::Rebinding),
    EditValue(Path, String),
    EditInput(Tick, String),
    RenameBranch(BranchId, String),
    Path(FilePurpose, String),
    /// Holds what will be done once the question is answered.
    Unsaved(Command),
    Trace(TraceDialog),
    Help,
}

impl Dialog {
    pub fn new(kind: DialogKind, work: Option<&Workspace>) -> Option<Self> {
        Some(match kind {
            DialogKind::Palette => Self::Palette { query: String::new(), chosen: 0 },
            DialogKind::Help => Self::Help,
            DialogKind::GoToTick => Self::GoToTick(String::new()),
            DialogKind::Keys => Self::Keys(super::keys::Rebinding::default()),
            DialogKind::EditInput(tick) => {
                let session = work?.session()?;
                Self::EditInput(tick, script::describe(session.history().inputs.at(tick), &session.game.controls))
            }
            DialogKind::RenameBranch(id) => Self::RenameBranch(id, work?.session()?.branches.get(id.0)?.name.clone()),
            DialogKind::EditValue(path) => {
                let text = work?.frame()?.now.state.get(&path.0)?.to_string();
                Self::EditValue(path, text)
            }
        })
    }

    /// Returns whether it is finished.
    pub fn show(
        &mut self,
        ctx: &Context,
        state: &WindowState<'_>,
        keyboard: &Keyboard,
        messages: &mut Vec<Message>,
    ) -> bool {
        let modal = Modal::new(Id::unique(("dialog", std::mem::discriminant(self)))).show(ctx, |ui| {
            ui.set_min_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 6.0;
            match self {
                Self::Palette { query, chosen } => palette(ui, state, query, chosen),
                Self::GoToTick(text) => go_to_tick(ui, state, text),
                Self::Path(purpose, text) => path(ui, *purpose, text),
                Self::EditValue(path, text) => edit_value(ui, state.work()?, path, text),
                Self::EditInput(tick, text) => edit_input(ui, state.work()?, *tick, text),
                Self::RenameBranch(id, text) => rename_branch(ui, state.work()?, *id, text),
                Self::Keys(rebinding) => {
                    rebinding.show(ui, keyboard);
                    None
                }
                Self::Trace(answers) => answers.show(ui, state.model.trace_preview.as_ref()?, messages),
                Self::Unsaved(next) => unsaved(ui, next),
                Self::Help => {
                    help::show(ui);
                    None
                }
            }
        });
        let is_finished = modal.inner.is_some() || modal.should_close();
        messages.extend(modal.inner);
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
    let buttons = |ui: &mut Ui| {
        let is_confirmed = ui.add_enabled(is_enabled, Button::new(label)).clicked();
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        is_confirmed
    };
    ui.horizontal(buttons).inner
}

fn palette(ui: &mut Ui, state: &WindowState<'_>, query: &mut String, chosen: &mut usize) -> Option<Message> {
    let pressed = |ui: &Ui, key| usize::from(ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
    *chosen = (*chosen + pressed(ui, Key::ArrowDown)).saturating_sub(pressed(ui, Key::ArrowUp));
    let is_submitted = prompt(ui, query, "Type a command");
    let mut found = MenuEntry::all(state);
    found.retain(|entry| entry.is_available && widgets::matches_query(&entry.label, query));
    *chosen = (*chosen).min(found.len().saturating_sub(1));
    let mut picked = if is_submitted { found.get(*chosen) } else { None };
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, entry) in
        found.iter().enumerate().skip((*chosen + 1).saturating_sub(MAX_COMMANDS_SHOWN)).take(MAX_COMMANDS_SHOWN)
    {
        let button =
            Button::selectable(index == *chosen, &entry.label).shortcut_text(shortcut_text(ui, entry.shortcuts));
        if ui.add(button.min_size(vec2(WIDTH, 22.0))).clicked() {
            picked = Some(entry);
        }
    }
    ui.separator();
    ui.weak(found.get(*chosen).map_or("No command has those words.", |entry| entry.help));
    picked.map(|entry| entry.message.clone())
}

fn go_to_tick(ui: &mut Ui, state: &WindowState<'_>, text: &mut String) -> Option<Message> {
    let span = state.work()?.span();
    ui.heading("Go to tick");
    let is_submitted = prompt(ui, text, "Tick number");
    let tick = text.trim().replace([',', '_'], "").parse().ok().map(Tick).filter(|tick| span.contains(*tick));
    let color = if tick.is_none() && !text.is_empty() { theme::of(ui).error } else { theme::of(ui).weak };
    ui.colored_label(color, format!("A whole number from {} to {}.", span.from, span.to));
    let is_confirmed = confirm(ui, "Go", tick.is_some());
    let tick = tick?;
    (is_submitted || is_confirmed).then(|| WorkspaceCommand::Seek(tick).into())
}

fn path(ui: &mut Ui, purpose: FilePurpose, text: &mut String) -> Option<Message> {
    ui.heading(purpose.title());
    let is_submitted = prompt(ui, text, if purpose == FilePurpose::OpenLink { "Link" } else { "Path" });
    // File managers copy a path with quotes around it.
    let mut path = PathBuf::from(text.trim().trim_matches('"'));
    let is_named = path.file_name().is_some();
    if let Some(extension) = purpose.writes()
        && path.extension().is_none()
    {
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
    is_confirmed.then(|| Command::UseFile(purpose, path).into())
}

fn edit_input(ui: &mut Ui, work: &Workspace, tick: Tick, text: &mut String) -> Option<Message> {
    let backend = work.backend()?;
    let controls = &backend.info().controls;
    ui.heading(format!("Set the input of tick {tick}"));
    let is_submitted = prompt(ui, text, "As a line of a script");
    let parser = ScriptParser { controls, backend: Some(&*backend), players: work.source().symbols().players };
    let parsed = parser.parse_tick(text);
    match &parsed {
        Ok(_) if controls.raw => ui.weak(r#"As in a script: key=Space motion=(3, -1) wheel=(0, 1) text="hi" dt=0.02"#),
        Ok(_) => ui.weak("As in a script, with | between players."),
        Err(error) => widgets::message(ui, theme::of(ui).error, error),
    };
    let is_confirmed = confirm(ui, "Set", parsed.is_ok());
    let mut inputs = Inputs::new(parser.players);
    inputs.push(&parsed.ok()?, 1);
    let edit = InputEdit::Splice { first: tick, removed: 1, inputs };
    (is_submitted || is_confirmed).then(|| WorkspaceCommand::EditInputs(edit, Gesture::Begins).into())
}

fn edit_value(ui: &mut Ui, work: &Workspace, path: &Path, text: &mut String) -> Option<Message> {
    ui.heading(format!("Set {path} at tick {}", work.now()));
    let is_submitted = prompt(ui, text, "New value");
    let schema = work.source().schema();
    if let Some(variants @ Shape::Enum(_)) = schema.expand(path).0.iter().try_fold(&schema.shape, Shape::child) {
        ui.horizontal_wrapped(|ui| {
            for name in variants.names() {
                widgets::choose(ui, text, name.to_owned(), name);
            }
        });
    }
    let values = vec![Assignment { field: path.clone(), value: Value::parse_literal(text) }];
    let checked = work.check_state_edit(&values);
    match &checked {
        Ok(()) => ui.weak("The edit is recorded, and replays with the session."),
        Err(error) => widgets::message(ui, theme::of(ui).error, error),
    };
    let is_confirmed = confirm(ui, "Set", checked.is_ok()) || (is_submitted && checked.is_ok());
    is_confirmed.then(|| WorkspaceCommand::Revise(Revision::State(values), Gesture::Begins).into())
}

fn rename_branch(ui: &mut Ui, work: &Workspace, id: BranchId, text: &mut String) -> Option<Message> {
    ui.heading("Name this variant");
    let is_submitted = prompt(ui, text, "Name");
    let is_taken = work.session()?.branch_named(text.trim()).is_some_and(|other| other != id);
    if is_taken {
        ui.colored_label(theme::of(ui).error, "Another branch has that name.");
    } else {
        ui.weak("It stays as it is. Your next change makes another variant beside it.");
    }
    let is_valid = !is_taken && !text.trim().is_empty();
    let is_confirmed = confirm(ui, "Keep", is_valid) || (is_submitted && is_valid);
    is_confirmed.then(|| WorkspaceCommand::RenameBranch(id, text.clone()).into())
}

fn unsaved(ui: &mut Ui, next: &Command) -> Option<Message> {
    ui.heading("Save your work first?");
    ui.label("The open session has play or notes that are not saved.");
    let buttons = |ui: &mut Ui| {
        let mut answer = None;
        if ui.button("Save").clicked() {
            answer = Some(Command::SaveThen(Box::new(next.clone())).into());
        }
        if ui.button("Discard").clicked() {
            answer = Some(Command::DiscardThen(Box::new(next.clone())).into());
        }
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        answer
    };
    ui.horizontal(buttons).inner
}
