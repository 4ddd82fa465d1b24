//! The window. Panels read the model and push actions; `apply` is the one place that acts on them.

mod action;
mod apply;
mod chrome;
mod command;
mod filing;
mod joining;
mod journal;
mod keyboard;
mod layout;
mod model;
mod opening;
mod panels;
mod presets;
mod task;
mod theme;
mod widgets;

use std::path::PathBuf;

use eframe::egui::{self, Context, Ui, ViewportCommand};
use serde::{Deserialize, Serialize};

use crate::base::{Error, words};
use crate::game::Facts;
use crate::session::Session;
use crate::sim::{Catalog, Overrides};
use crate::timeline::Budget;
use action::Action;
use chrome::{Dialog, Notice};
use command::Command;
use filing::Filing;
use keyboard::{Keyboard, KeyboardLayout};
use layout::Layout;
use model::{Links, Workspace};
use panels::{Overlays, Panels, View};
use presets::Presets;

const TITLE: &str = "Tickscope";

/// What the command line asked for.
#[derive(Clone)]
pub struct Launch {
    pub catalog: Catalog,
    pub demo: Option<&'static [u8]>,
    pub file: Option<PathBuf>,
    pub branch: Option<String>,
    pub game: Option<String>,
    pub overrides: Overrides,
    pub bindings: Option<PathBuf>,
    pub mapping: Option<PathBuf>,
    pub application: Option<Box<crate::net::Application>>,
    pub budget: Budget,
    /// For journals and presets.
    pub data_folder: PathBuf,
}

impl Launch {
    fn journals(&self) -> PathBuf {
        self.data_folder.join("journals")
    }

    fn library(&self, facts: &Facts) -> PathBuf {
        self.overrides
            .library
            .clone()
            .unwrap_or_else(|| self.data_folder.join("library").join(words::slug(&facts.name)))
    }

    /// Without a bindings file of the user's, there is one in the data folder.
    fn links(&self, overrides: &Overrides, session: &Session) -> Links {
        let usual_bindings = self.data_folder.join("bindings").join(format!("{}.ron", words::slug(&session.game.name)));
        Links {
            level: overrides.level_request(session.history().start.seed),
            tuning: overrides.tuning.clone(),
            bindings: Some(self.bindings.clone().unwrap_or(usual_bindings)),
            library: self.catalog.find(&session.game.name).map(|engine| self.library(engine.facts())),
        }
    }
}

pub fn data_folder() -> PathBuf {
    eframe::storage_dir(TITLE).unwrap_or_else(|| std::env::temp_dir().join(TITLE))
}

pub fn run(launch: Launch) -> Result<(), Error> {
    const NO_WINDOW: &str =
        "These commands need no display: run, info, find, verify, diff, render and the others in --help.";
    // A misnamed default key is the programmer's mistake, and should show on the first start.
    for engine in &launch.catalog.0 {
        keyboard::bindings::defaults(engine.facts())?;
    }
    for file in launch.file.iter().chain(&launch.bindings) {
        // Better told on the terminal where it was typed than in a window.
        opening::check_exists(file)?;
    }
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
    {
        return Err(Error::new("there is no display to open the window on").mend(NO_WINDOW));
    }
    let viewport = egui::ViewportBuilder::default()
        .with_title(TITLE)
        .with_inner_size([1400.0, 860.0])
        .with_min_inner_size([1100.0, 600.0]);
    let options = eframe::NativeOptions { viewport, clipboard_shortcuts: false, ..Default::default() };
    let create = |creation: &eframe::CreationContext<'_>| {
        close_own_console();
        let mut app = App::new(creation, launch);
        app.keyboard.layout = KeyboardLayout::of_system();
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    eframe::run_native(TITLE, options, Box::new(create))
        .map_err(|error| Error::new(format!("the window cannot be opened on this display: {error}")).mend(NO_WINDOW))
}

/// The commands need a console program, so that a shell waits for them. Before version 24H2, Windows
/// gives such a program a console even when it is started from the desktop.
fn close_own_console() {
    #[cfg(windows)]
    #[expect(unsafe_code, reason = "the standard library has no call for it")]
    {
        use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
        let mut processes = [0; 2];
        // SAFETY: the list has the length that is given, and nothing holds the console's handles.
        unsafe {
            if GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) == 1 {
                FreeConsole();
            }
        }
    }
}

/// What is remembered between runs. egui remembers the theme.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Preferences {
    layout: Layout,
    recent_files: Vec<PathBuf>,
    overlays: Overlays,
    report_folder: String,
}

struct App {
    launch: Launch,
    preferences: Preferences,
    /// `None` until something has been opened.
    workspace: Option<Workspace>,
    panels: Panels,
    keyboard: Keyboard,
    filing: Filing,
    dialog: Option<Dialog>,
    notices: Vec<Notice>,
    /// Offers of journals, which outlast opening something else.
    recoveries: Vec<Notice>,
    presets: Presets,
    title: String,
}

impl App {
    fn new(creation: &eframe::CreationContext<'_>, launch: Launch) -> Self {
        theme::install(&creation.egui_ctx);
        let mut preferences: Preferences =
            creation.storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY)).unwrap_or_default();
        preferences.layout.repair();
        let mut filing = Filing::default();
        filing.open(opening::Target::at_launch(&launch), &launch, &creation.egui_ctx);
        Self {
            recoveries: chrome::recoveries(&launch.journals()),
            presets: Presets(launch.data_folder.join("presets")),
            launch,
            preferences,
            workspace: None,
            panels: Panels::default(),
            keyboard: Keyboard::default(),
            filing,
            dialog: None,
            notices: Vec::new(),
            title: String::new(),
        }
    }

    fn show(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let theme = theme::of(ui);
        let shell = chrome::Shell {
            workspace: self.workspace.as_ref(),
            recent_files: &self.preferences.recent_files,
            overlays: self.preferences.overlays,
            keyboard: &self.keyboard,
            catalog: &self.launch.catalog,
            filing: &self.filing,
        };
        egui::Panel::top("toolbar")
            .frame(theme.bar_frame())
            .show_separator_line(false)
            .show(ui, |ui| chrome::toolbar(ui, &shell, actions));
        let notices: Vec<_> = self.notices.iter().chain(&self.recoveries).collect();
        match &self.workspace {
            Some(work) => {
                let mut view = View {
                    work,
                    actions,
                    theme,
                    overlays: shell.overlays,
                    keyboard: &self.keyboard,
                    presets: &self.presets,
                    report_folder: &self.preferences.report_folder,
                };
                self.panels.begin_frame(work);
                egui::Panel::top("scrubber")
                    .frame(theme.bar_frame())
                    .show(ui, |ui| self.panels.scrubber(ui, &mut view));
                chrome::banners(ui, &shell, &notices, view.actions);
                egui::CentralPanel::no_frame()
                    .show(ui, |ui| self.preferences.layout.show(ui, &mut self.panels, &mut view));
            }
            None => {
                chrome::banners(ui, &shell, &notices, actions);
                egui::CentralPanel::default().show(ui, |ui| chrome::welcome(ui, &shell, actions));
            }
        }
        if self.dialog.as_mut().is_some_and(|dialog| dialog.show(ui.ctx(), &shell, actions)) {
            self.dialog = None;
        }
    }

    fn gather_input(&mut self, ctx: &Context, actions: &mut Vec<Action>) {
        let dropped = ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        actions.extend(dropped.map(|path| Action::Open(opening::Target::File(path))));

        let is_live = self.workspace.as_ref().is_some_and(Workspace::has_the_keys);
        let commands = self.keyboard.read(ctx, keyboard::Focus::of(ctx, self.dialog.is_some(), is_live));
        actions.extend(commands.into_iter().map(Action::from));
    }

    fn has_unsaved_work(&self) -> bool {
        self.workspace.as_ref().is_some_and(Workspace::has_unsaved_work)
    }

    fn update_title(&mut self, ctx: &Context) {
        let unsaved = if self.has_unsaved_work() { " (unsaved)" } else { "" };
        let title =
            self.workspace.as_ref().map_or(TITLE.to_owned(), |work| format!("{}{unsaved} - {TITLE}", work.name));
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    /// All that is called while the window is minimised or covered.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().close_requested()) && self.has_unsaved_work() {
            for command in [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus] {
                ctx.send_viewport_cmd(command);
            }
            self.apply(Command::Quit.into(), ctx);
        }
        // Its breakpoints must still stop a game on a relay.
        if let Some(work) =
            self.workspace.as_mut().filter(|_| ctx.input(|input| input.viewport().visible() == Some(false)))
        {
            work.update(ctx, &mut self.keyboard);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (ctx, mut actions) = (ui.ctx().clone(), Vec::new());
        self.gather_input(&ctx, &mut actions);
        self.collect_files(&ctx);
        actions.drain(..).for_each(|action| self.apply(action, &ctx));
        if let Some(work) = &mut self.workspace {
            work.update(&ctx, &mut self.keyboard);
        }
        self.notices.extend(
            self.workspace
                .as_mut()
                .and_then(Workspace::take_library_news)
                .map(|news| Notice::new(chrome::Severity::Hint, news)),
        );
        self.show(ui, &mut actions);
        if !actions.is_empty() {
            ctx.request_repaint();
        }
        actions.into_iter().for_each(|action| self.apply(action, &ctx));
        self.update_title(&ctx);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.workspace.iter_mut().for_each(Workspace::leave_journal);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, eframe::APP_KEY, &self.preferences);
    }
}

#[cfg(test)]
mod tests;
