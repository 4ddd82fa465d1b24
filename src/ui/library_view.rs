//! What every panel of the library is handed, and the ways from a chart to a run.

use std::sync::Arc;

use eframe::egui::{Button, Ui};

use super::action::{Message, Selection, Signal};
use super::theme::Theme;
use crate::base::Tick;
use crate::library::Setting;
use crate::model::{Command, FilePurpose, Library, Moment, OpenTarget, Run, TableKind};

pub struct LibraryView<'a> {
    pub library: &'a Library,
    pub messages: &'a mut Vec<Message>,
    pub theme: &'static Theme,
}

impl LibraryView<'_> {
    pub fn send(&mut self, message: impl Into<Message>) {
        self.messages.push(message.into());
    }

    pub fn open(&mut self, moment: Moment) {
        self.send(Command::Open(OpenTarget::Moment(moment)));
    }

    /// Lists them in the Moments panel, each with a few words.
    pub fn select(&mut self, title: String, moments: impl IntoIterator<Item = (Moment, String)>) {
        self.send(Signal::Selected(Arc::new(Selection { title, moments: moments.into_iter().collect() })));
    }

    pub fn export_button(&mut self, ui: &mut Ui, kind: TableKind) {
        if !self.library.has_table(kind) {
            return;
        }
        let button = ui.add_enabled(self.library.progress().is_none(), Button::new("Export…").small());
        let button = button.on_hover_text("As CSV or JSON").on_disabled_hover_text("When all results have come");
        if button.accessible_name(format!("Export {kind:?}")).clicked() {
            self.send(Command::ChooseFile(FilePurpose::Export(kind)));
        }
    }
}

/// As it was recorded.
pub fn moment(run: &Run, tick: impl Into<Option<Tick>>) -> Moment {
    Moment { file: run.path().clone(), tick: tick.into(), setting: Setting::default() }
}
