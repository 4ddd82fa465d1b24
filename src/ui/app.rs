//! One frame of the window, and the handling of its messages.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{self, Context, Theme, Ui, ViewportCommand};
use serde::{Deserialize, Serialize};

use super::action::{DialogKind, Message, Signal, WindowState};
use super::chrome::{self, Dialog, Scrubber};
use super::keyboard::{Focus, Keyboard};
use super::layout::{Layout, OpenPanels};
use super::overlays::Overlays;
use super::theme;
use super::time_axis::TimeAxis;
use super::view::View;
use crate::model::{Command, Launch, Model, ModelEvent, OpenTarget, Platform, Workspace, WorkspaceCommand};

pub const TITLE: &str = "Tickscope";
const MAX_RECENT_FILES: usize = 10;

/// What is remembered between runs. egui remembers the theme.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub layout: Layout,
    recent_files: Vec<PathBuf>,
    overlays: Overlays,
    pub report_folder: String,
}

pub struct App {
    pub model: Model,
    pub preferences: Preferences,
    pub keyboard: Keyboard,
    pub dialog: Option<Dialog>,
    panels: OpenPanels,
    scrubber: Scrubber,
    /// One zoom and one hover for every view of time.
    axis: TimeAxis,
    title: String,
}

impl App {
    pub fn new(creation: &eframe::CreationContext<'_>, launch: Launch, platform: Arc<dyn Platform>) -> Self {
        theme::install(&creation.egui_ctx);
        let saved = creation.storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY));
        let mut preferences: Preferences = saved.unwrap_or_default();
        preferences.layout.repair();
        Self {
            model: Model::new(launch, platform),
            preferences,
            keyboard: Keyboard::default(),
            dialog: None,
            panels: OpenPanels::default(),
            scrubber: Scrubber::default(),
            axis: TimeAxis::default(),
            title: String::new(),
        }
    }

    fn read_input(&mut self, ctx: &Context) {
        if let Some(path) = ctx.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned())) {
            self.handle(Command::Open(OpenTarget::File(path)).into(), ctx);
        }
        let is_playing = self.model.workspace.as_ref().is_some_and(Workspace::game_has_keyboard);
        for action in self.keyboard.read(ctx, Focus::of(ctx, self.dialog.is_some(), is_playing)) {
            self.handle(Message::Run(action), ctx);
        }
    }

    fn update_model(&mut self, ctx: &Context) {
        if let Some(work) = &self.model.workspace {
            // On a relay, whoever sits here uses the first player's keys.
            self.keyboard.update(if work.edits_go_to_relay() { 1 } else { work.source().symbols().players });
        }
        self.model.update(&mut self.keyboard);
        self.take_model_events(ctx);
    }

    fn take_model_events(&mut self, ctx: &Context) {
        for event in self.model.take_events() {
            match event {
                ModelEvent::Opened => self.begin_workspace(),
                ModelEvent::Reloaded => {
                    self.keyboard.use_game(self.model.workspace.as_ref().and_then(Workspace::backend), &self.model);
                }
                ModelEvent::UsedFile(path) => self.remember(&path),
                ModelEvent::ComparedWithFile => self.signal(&Signal::ComparedWithFile),
                ModelEvent::AskToSave(next) => self.dialog = Some(Dialog::Unsaved(next)),
                ModelEvent::AskForPath(purpose, path) => {
                    self.dialog = Some(Dialog::Path(purpose, path.display().to_string()))
                }
                ModelEvent::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            }
        }
    }

    fn begin_workspace(&mut self) {
        let Some(work) = &self.model.workspace else { return };
        self.keyboard.use_game(work.backend(), &self.model);
        self.panels = OpenPanels::default();
        self.scrubber = Scrubber::default();
        self.axis = TimeAxis::default();
        if work.relay.is_some() {
            self.signal(&Signal::JoinedRelay);
        }
    }

    fn remember(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let recent = &mut self.preferences.recent_files;
        recent.retain(|known| *known != path);
        recent.insert(0, path);
        recent.truncate(MAX_RECENT_FILES);
    }

    fn signal(&mut self, signal: &Signal) {
        self.panels.signal(signal, &mut self.preferences.layout);
    }

    pub fn handle(&mut self, message: Message, ctx: &Context) {
        match message {
            Message::Run(action) => {
                let state = WindowState { model: &self.model, overlays: self.preferences.overlays };
                if (action.is_available)(&state) {
                    for message in (action.run)(&state) {
                        self.handle(message, ctx);
                    }
                }
            }
            Message::Command(command) => {
                if let Command::Workspace(WorkspaceCommand::BeginReport(_)) = command {
                    self.signal(&Signal::ReportBegun);
                }
                self.model.apply(command);
                self.take_model_events(ctx);
            }
            Message::Signal(signal) => self.signal(&signal),
            Message::OpenDialog(kind) => {
                if let DialogKind::EditValue(_) = kind {
                    self.model.apply(WorkspaceCommand::Pause);
                }
                self.dialog = Dialog::new(kind, self.model.workspace.as_ref());
            }
            Message::ShowPanel(title) => self.preferences.layout.bring_to_front(title),
            Message::SetOverlays(overlays) => self.preferences.overlays = overlays,
            Message::SetReportFolder(folder) => self.preferences.report_folder = folder,
            Message::PointAt(point) => self.keyboard.pointer = point,
            Message::FitTimeline => self.axis.fit(),
            Message::ResetLayout => self.preferences.layout = Layout::default(),
            Message::SwitchTheme => ctx.set_theme(if ctx.theme() == Theme::Dark { Theme::Light } else { Theme::Dark }),
        }
    }

    fn show(&mut self, ui: &mut Ui, messages: &mut Vec<Message>) {
        let theme = theme::of(ui);
        let window = WindowState { model: &self.model, overlays: self.preferences.overlays };
        egui::Panel::top("toolbar").frame(theme.bar_frame()).show_separator_line(false).show(ui, |ui| {
            chrome::toolbar(ui, &window, &self.preferences.recent_files, messages);
        });
        if let Some(work) = window.work() {
            let report_folder = &self.preferences.report_folder;
            let mut view = View { work, window, messages, theme, keyboard: &self.keyboard, report_folder };
            self.axis.begin_frame(work.span(), work.playhead());
            egui::Panel::top("scrubber")
                .frame(theme.bar_frame())
                .show(ui, |ui| self.scrubber.show(ui, &mut view, &mut self.axis));
            chrome::banners(ui, &self.model, &self.keyboard, view.messages);
            egui::CentralPanel::no_frame()
                .show(ui, |ui| self.preferences.layout.show(ui, &mut self.panels, &mut view, &mut self.axis));
        } else {
            chrome::banners(ui, &self.model, &self.keyboard, messages);
            egui::CentralPanel::default().show(ui, |ui| chrome::welcome(ui, &window, messages));
        }
        self.dialog.take_if(|dialog| dialog.show(ui.ctx(), &window, &self.keyboard, messages));
    }

    fn update_title(&mut self, ctx: &Context) {
        let title = match &self.model.workspace {
            Some(work) if work.document.has_unsaved_work() => format!("{} (unsaved) - {TITLE}", work.document.name),
            Some(work) => format!("{} - {TITLE}", work.document.name),
            None => TITLE.to_owned(),
        };
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    /// All that is called while the window is minimised or covered.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().close_requested()) && self.model.has_unsaved_work() {
            for command in [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus] {
                ctx.send_viewport_cmd(command);
            }
            self.handle(Command::Quit.into(), ctx);
        }
        // Its breakpoints must still stop a game on a relay.
        if ctx.input(|input| input.viewport().visible() == Some(false)) {
            self.keyboard.pads.receive();
            self.update_model(ctx);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        self.read_input(&ctx);
        self.update_model(&ctx);
        let mut messages = Vec::new();
        self.show(ui, &mut messages);
        for message in messages {
            self.handle(message, &ctx);
            ctx.request_repaint();
        }
        self.update_title(&ctx);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.model.keep_journal_on_exit();
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, eframe::APP_KEY, &self.preferences);
    }
}
