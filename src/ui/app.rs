//! One frame of the window, and the handling of its messages.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{self, Context, Theme, Ui, ViewportCommand};

use super::action::{DialogKind, Message, Signal, WindowState};
use super::chrome::{self, Dialog, LibraryBar, Recent, TraceDialog};
use super::keyboard::{Focus, Keyboard};
use super::layout::{Layouts, OpenPanels, Shown};
use super::library_view::LibraryView;
use super::panels::PANELS;
use super::preferences::Preferences;
use super::scrubber::Scrubber;
use super::theme;
use super::time_axis::TimeAxis;
use super::view::View;
use crate::base::files;
use crate::model::{Command, Launch, Model, ModelEvent, Platform, Workspace, WorkspaceCommand};
use crate::project::LayoutKind;
use crate::session::RevisionScope;

pub const TITLE: &str = "Tickscope";

pub struct App {
    pub model: Model,
    pub preferences: Preferences,
    pub keyboard: Keyboard,
    pub dialog: Option<Dialog>,
    panels: OpenPanels,
    library_bar: LibraryBar,
    /// A folder has been opened, and it is not yet known whether it holds reports or playtests.
    is_folder_new: bool,
    scrubber: Scrubber,
    /// One zoom and one hover for every view of time.
    axis: TimeAxis,
    title: String,
}

impl App {
    pub fn new(creation: &eframe::CreationContext<'_>, launch: Launch, platform: Arc<dyn Platform>) -> Self {
        theme::install(&creation.egui_ctx);
        let mut preferences = Preferences::load(creation.storage);
        if let Some(kind) = launch.layout {
            preferences.layouts.choose(kind);
        }
        Self {
            model: Model::new(launch, platform),
            preferences,
            keyboard: Keyboard::new(
                PANELS.iter().filter(|kind| kind.is_offered).map(|kind| (kind.shortcut, kind.title)).collect(),
            ),
            dialog: None,
            panels: OpenPanels::default(),
            library_bar: LibraryBar::default(),
            is_folder_new: false,
            scrubber: Scrubber::default(),
            axis: TimeAxis::default(),
            title: String::new(),
        }
    }

    fn read_input(&mut self, ctx: &Context) {
        if let Some(path) = ctx.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned())) {
            self.handle(Command::open(path).into(), ctx);
        }
        let is_playing = self.window_state().work_is(Workspace::game_has_keyboard);
        for message in self.keyboard.read(ctx, Focus::of(ctx, self.dialog.is_some(), is_playing)) {
            self.handle(message, ctx);
        }
    }

    fn update_model(&mut self, ctx: &Context) {
        if let Some(work) = &self.model.workspace {
            // On a relay, whoever sits here uses the first player's keys.
            self.keyboard.update(if work.edits_go_to_relay() { 1 } else { work.source().symbols().players });
        }
        self.model.update(&mut self.keyboard);
        self.take_model_events(ctx);
        if self.window_state().is_in_library() {
            self.suit_library();
        }
    }

    /// The project's folder opens by itself, and a folder opens on the panel that suits its files.
    fn suit_library(&mut self) {
        let Some(library) = &self.model.library else {
            if let Some(folder) = self.model.projects_runs() {
                self.model.apply(Command::OpenLibrary(folder));
            }
            return;
        };
        if self.is_folder_new
            && let Some(is_inbox) = library.is_inbox()
        {
            self.is_folder_new = false;
            let layouts = &mut self.preferences.layouts;
            if is_inbox || layouts.current().is_in_front("Inbox") {
                layouts.show_panel(if is_inbox { "Inbox" } else { "Map" });
            }
        }
    }

    fn take_model_events(&mut self, ctx: &Context) {
        for event in self.model.take_events() {
            match event {
                ModelEvent::Opened => self.begin_workspace(),
                ModelEvent::Reloaded => {
                    self.keyboard.use_game(self.model.workspace.as_ref().and_then(Workspace::backend), &self.model);
                }
                ModelEvent::OpenedDemo => self.preferences.layouts.set_first_minute(self.model.launch.layout.is_none()),
                // A page does not keep the user's files.
                ModelEvent::UsedFile(_) if cfg!(browser) => {}
                ModelEvent::UsedFile(path) => Recent::remember(&mut self.preferences.recent_files, &path),
                ModelEvent::UsedProject(path) => Recent::remember(&mut self.preferences.recent_projects, &path),
                ModelEvent::OpenedLibrary(folder) => self.begin_library(&folder),
                ModelEvent::ComparedWithFile => self.signal(&Signal::ComparedWithFile),
                ModelEvent::AskHowToRead if matches!(self.dialog, Some(Dialog::Trace(_))) => {}
                ModelEvent::AskHowToRead => {
                    let options = self.model.trace_preview.as_ref().map(|preview| &preview.options);
                    self.dialog = options.map(TraceDialog::new).map(Dialog::Trace);
                }
                ModelEvent::Copy(text) => ctx.copy_text(text),
                ModelEvent::AskedWhy => self.signal(&Signal::AskedWhy),
                ModelEvent::ShowedSource => self.signal(&Signal::ShowedSource),
                ModelEvent::AskToSave(next) => self.dialog = Some(Dialog::Unsaved(next)),
                ModelEvent::AskForPath(purpose, path) => {
                    self.dialog = Some(Dialog::Path(purpose, path.display().to_string()))
                }
                ModelEvent::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            }
        }
    }

    fn begin_library(&mut self, folder: &Path) {
        Recent::remember(&mut self.preferences.recent_files, folder);
        self.panels.renew(|kind| kind.is_of_library);
        self.library_bar = LibraryBar::default();
        self.is_folder_new = true;
        self.change_layouts(|layouts| layouts.choose(LayoutKind::Library));
    }

    fn begin_workspace(&mut self) {
        let Some(work) = &self.model.workspace else { return };
        self.keyboard.use_game(work.backend(), &self.model);
        self.panels.renew(|kind| !kind.is_of_library);
        self.scrubber = Scrubber::default();
        self.axis = TimeAxis::default();
        self.preferences.layouts.set_first_minute(false);
        // A run that is opened is there to be looked into, unless this start was meant for playing.
        let is_left_in_play =
            self.window_state().is_for_playing() && self.model.launch.layout != Some(LayoutKind::Play);
        if self.window_state().is_in_library() || (is_left_in_play && !work.is_live() && work.relay.is_none()) {
            self.preferences.layouts.choose(LayoutKind::Debug);
        }
        let signal =
            if work.relay.is_some() { Some(Signal::JoinedRelay) } else { work.map_report().map(|_| Signal::OpenedMap) };
        if let Some(signal) = signal.filter(|_| !self.window_state().is_for_playing()) {
            self.signal(&signal);
        }
        self.suit_tuning_to_layout();
    }

    /// A designer who is not playing wants to see what a change does to the whole run.
    fn suit_tuning_to_layout(&mut self) {
        let Some(work) = &self.model.workspace else { return };
        let is_comparing = self.preferences.layouts.kind() == Some(LayoutKind::Tune) && !work.game_has_keyboard();
        let scope = if is_comparing { RevisionScope::WholeRun } else { RevisionScope::FromNowOn };
        self.model.apply(WorkspaceCommand::SetRevisionScope(scope));
    }

    fn change_layouts(&mut self, change: impl FnOnce(&mut Layouts)) {
        let before = self.preferences.layouts.kind();
        change(&mut self.preferences.layouts);
        if self.preferences.layouts.kind() != before {
            self.suit_tuning_to_layout();
            if self.window_state().is_in_library() {
                self.model.apply(Command::SetRunAside);
            }
        }
    }

    fn signal(&mut self, signal: &Signal) {
        for title in self.panels.signal(signal) {
            self.change_layouts(|layouts| layouts.show_panel(title));
        }
    }

    fn window_state(&self) -> WindowState<'_> {
        WindowState { model: &self.model, overlays: self.preferences.overlays, layout: self.preferences.layouts.kind() }
    }

    fn begin_report(&mut self, command: Command) {
        if self.preferences.layouts.kind().is_none() {
            self.change_layouts(|layouts| layouts.choose(LayoutKind::Play));
        }
        self.signal(&Signal::ReportBegun);
        self.model.apply(command);
        // On a relay the others play on, so the game keeps the window.
        if self.window_state().is_for_playing() && !self.window_state().work_is(Workspace::has_live_source) {
            self.model.apply(WorkspaceCommand::PlayClip);
        }
    }

    pub fn handle(&mut self, message: Message, ctx: &Context) {
        match message {
            Message::Run(action) => {
                let state = self.window_state();
                if (action.is_available)(&state) {
                    for message in (action.run)(&state) {
                        self.handle(message, ctx);
                    }
                }
            }
            Message::Command(command @ Command::Workspace(WorkspaceCommand::BeginReport(_))) => {
                self.begin_report(command)
            }
            Message::Command(command) => {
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
            Message::ShowPanel(title) => self.change_layouts(|layouts| layouts.show_panel(title)),
            Message::FocusPanel(title) => {
                self.handle(Message::ShowPanel(title), ctx);
                self.panels.focus = Some(title);
            }
            Message::ChooseLayout(kind) => self.change_layouts(|layouts| layouts.choose(kind)),
            Message::SetOverlays(overlays) => self.preferences.overlays = overlays,
            Message::SetReportFolder(folder) => self.preferences.report_folder = folder,
            Message::SetTools(tools) => self.preferences.tools = tools,
            Message::SwitchCategory(category) => {
                if !self.preferences.hidden_categories.remove(&category) {
                    self.preferences.hidden_categories.insert(category);
                }
            }
            Message::OpenInEditor(place) => {
                self.model.apply(Command::OpenInEditor(place, self.preferences.tools.clone()))
            }
            Message::StartDebugger(at) => self.model.apply(Command::StartDebugger(at, self.preferences.tools.clone())),
            Message::PointAt(point) => self.keyboard.pointer = point,
            Message::FitTimeline => self.axis.fit(),
            Message::ResetLayout => self.change_layouts(Layouts::reset),
            Message::SwitchTheme => ctx.set_theme(if ctx.theme() == Theme::Dark { Theme::Light } else { Theme::Dark }),
        }
    }

    fn show(&mut self, ui: &mut Ui, messages: &mut Vec<Message>) {
        let theme = theme::of(ui);
        let Preferences { overlays, layouts, .. } = &self.preferences;
        let window = WindowState { model: &self.model, overlays: *overlays, layout: layouts.kind() };
        let recent = self.preferences.recent();
        let bar = |panel: egui::Panel| panel.frame(theme.bar_frame()).show_separator_line(false);
        bar(egui::Panel::top("toolbar")).show(ui, |ui| chrome::toolbar(ui, &window, recent, messages));
        chrome::banners(ui, &window, &self.keyboard, messages);
        if let Some(work) = window.work() {
            if window.layout.is_none() {
                chrome::ways_in(ui, &window, recent, messages);
            }
            let Preferences { report_folder, tools, hidden_categories, layouts, .. } = &mut self.preferences;
            let arrangement = layouts.current();
            arrangement.prepare(&window);
            let mut view = View {
                shows_import: arrangement.is_in_front("Import"),
                work,
                window,
                messages,
                theme,
                keyboard: &self.keyboard,
                report_folder,
                tools,
                hidden_categories,
            };
            self.axis.begin_frame(work.span(), work.playhead());
            let wants_visual_log = window.overlays.visual_log || arrangement.is_in_front("Log");
            if work.shows_visual_log != wants_visual_log {
                view.send(WorkspaceCommand::ShowVisualLog(wants_visual_log));
            }
            // Time is always in view, and under one ruler.
            if !arrangement.is_in_front("Timeline") {
                bar(egui::Panel::bottom("scrubber")).show(ui, |ui| {
                    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), Scrubber::HEIGHT));
                    self.scrubber.show(ui, &mut view, &mut self.axis, rect);
                });
            }
            egui::CentralPanel::no_frame()
                .show(ui, |ui| arrangement.show(ui, &mut self.panels, Shown::Run(&mut view, &mut self.axis)));
        } else if let Some(library) = window.library().filter(|_| window.is_in_library()) {
            let mut view = LibraryView { library, messages, theme };
            bar(egui::Panel::top("library bar")).show(ui, |ui| self.library_bar.show(ui, &mut view));
            let arrangement = self.preferences.layouts.current();
            arrangement.prepare(&window);
            egui::CentralPanel::no_frame()
                .show(ui, |ui| arrangement.show(ui, &mut self.panels, Shown::Library(&mut view)));
        } else if window.is_in_library() && self.model.file_jobs.progress().is_none() {
            egui::CentralPanel::default().show(ui, |ui| chrome::library_welcome(ui, &window, messages));
        } else {
            egui::CentralPanel::default().show(ui, |ui| chrome::welcome(ui, &window, recent, messages));
        }
        self.dialog.take_if(|dialog| dialog.show(ui.ctx(), &window, &self.keyboard, messages));
    }

    fn update_title(&mut self, ctx: &Context) {
        let window = self.window_state();
        let title = match window.work() {
            Some(work) if work.document.has_unsaved_work() => format!("{} (unsaved) - {TITLE}", work.document.name),
            Some(work) => format!("{} - {TITLE}", work.document.name),
            None => match window.library() {
                Some(library) => format!("{} - {TITLE}", files::name_of(&library.folder)),
                None => TITLE.to_owned(),
            },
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
