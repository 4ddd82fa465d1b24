//! What every panel is handed: the state to show, and the list that its messages go to.

use std::collections::BTreeSet;

use eframe::egui::{Response, Ui};

use super::action::{DialogKind, Message, WindowState};
use super::keyboard::Keyboard;
use super::theme::Theme;
use crate::base::{SourceLine, Tick};
use crate::game::LogEntry;
use crate::inspect::{Number, Path, Value};
use crate::model::{Command, Tools, Workspace, WorkspaceCommand};
use crate::session::Breakpoint;

pub struct View<'a> {
    pub work: &'a Workspace,
    pub window: WindowState<'a>,
    pub messages: &'a mut Vec<Message>,
    pub theme: &'static Theme,
    pub keyboard: &'a Keyboard,
    pub report_folder: &'a str,
    pub tools: &'a Tools,
    /// The Import panel is in front, so the viewport shows what the map means.
    pub shows_import: bool,
    pub hidden_categories: &'a BTreeSet<String>,
}

impl<'a> View<'a> {
    /// Those of the frame's log whose category is switched on, each with its place in it.
    pub fn log_entries(&self) -> impl Iterator<Item = (usize, &'a LogEntry)> + use<'a> {
        let hidden = self.hidden_categories;
        let entries = self.work.frame().into_iter().flat_map(|frame| frame.log.iter().enumerate());
        entries.filter(|(_, entry)| !hidden.contains(entry.category))
    }

    pub fn send(&mut self, message: impl Into<Message>) {
        self.messages.push(message.into());
    }

    /// A button for each.
    pub fn offer(&mut self, ui: &mut Ui, offers: impl IntoIterator<Item = (&'static str, WorkspaceCommand)>) {
        for (label, command) in offers {
            if ui.button(label).clicked() {
                self.send(command);
            }
        }
    }

    /// What anything with a line of source offers.
    pub fn line_menu(&mut self, ui: &mut Ui, place: &SourceLine) {
        if ui.button("Open in editor").on_hover_text(place.to_string()).clicked() {
            self.send(Message::OpenInEditor(place.clone()));
        }
        let help = "Starts the language's own debugger in a terminal, stopped on this line in this tick";
        if self.work.can_replay() && ui.button("Debug here").on_hover_text(help).clicked() {
            self.send(Message::StartDebugger(Some(place.clone())));
        }
    }

    /// A click shows the line, a double click opens it, and a right-click has its menu.
    pub fn link_to_line(&mut self, response: &Response, place: &SourceLine) {
        if response.double_clicked() {
            self.send(Message::OpenInEditor(place.clone()));
        } else if response.clicked() {
            self.send(Command::ShowSource(place.clone()));
        }
        response.context_menu(|ui| self.line_menu(ui, place));
    }

    pub fn event_menu(&mut self, ui: &mut Ui, name: &str) {
        let happened = format!("event({name:?})");
        let offers = [
            ("Break on this event", WorkspaceCommand::AddBreakpoint(Breakpoint::on(&happened))),
            ("Count it in Compare", WorkspaceCommand::AddMeasure(format!("times({happened})"))),
        ];
        self.offer(ui, offers);
    }

    /// What anything with a value offers on right-click.
    pub fn value_menu(&mut self, ui: &mut Ui, expression: &str) {
        if let Some(path) = Path::parse(expression).ok().filter(|path| path.to_string() == expression)
            && ui.button("Why?").on_hover_text("Goes to its last change, and shows the lines that wrote it").clicked()
        {
            self.send(Command::AskWhy(path));
        }
        let on_change = Breakpoint::on(&format!("changed({expression})"));
        let offers = [
            ("Watch", WorkspaceCommand::AddWatch(expression.to_owned())),
            ("Plot on the timeline", WorkspaceCommand::AddTrack(expression.to_owned())),
            ("Break when it changes", WorkspaceCommand::AddBreakpoint(on_change)),
            ("Go to its last change", WorkspaceCommand::GoToLastChange(expression.to_owned())),
        ];
        self.offer(ui, offers);
        if self.work.can_replay()
            && let Ok(path) = Path::parse(expression)
        {
            self.field_menu(ui, path);
        }
        if ui.button("Copy its path").clicked() {
            ui.copy_text(expression.to_owned());
        }
    }

    fn field_menu(&mut self, ui: &mut Ui, path: Path) {
        let Some(frame) = self.work.frame() else { return };
        let Some(value) = frame.now.state.get(&path.0) else { return };
        if !value.is_container() && ui.button("This value is wrong").on_hover_text("Begins a bug report").clicked() {
            let test = match value {
                Value::Null => format!("!exists({path})"),
                _ if value.number().is_some_and(Number::is_nan) => format!("is_nan({path})"),
                _ => format!("{path} == {value}"),
            };
            self.send(WorkspaceCommand::BeginReport(Some(format!("tick == {} && {test}", frame.tick))));
        }
        if ui.button("Edit its value…").clicked() {
            self.send(DialogKind::EditValue(path));
        }
    }
}

/// The marks and edits of the head, in order.
pub fn notes(work: &Workspace) -> Vec<(Tick, String)> {
    let edits = work.session().into_iter().flat_map(|session| session.history().edits());
    let marks = work.document.marks().iter().map(|mark| (mark.tick, format!("mark {}", mark.text)));
    let mut notes: Vec<_> = marks.chain(edits.map(|edit| (edit.tick, edit.change.to_string()))).collect();
    notes.extend(work.report().map(|report| (report.tick, format!("bug {}", report.title))));
    notes.sort();
    notes
}

/// What the head is called beside other runs.
pub fn own_name(work: &Workspace) -> &str {
    let session = work.session().filter(|session| session.branches.len() > 1);
    session.map_or(&work.document.name, |session| &session.branch().name)
}
