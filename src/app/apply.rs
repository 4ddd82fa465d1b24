//! The one place where actions take effect.

use eframe::egui::{Context, Theme, ViewportCommand};

use super::App;
use super::action::Action;
use super::chrome::{self, Dialog, Notice, Severity};
use super::command::Command;
use super::filing::{Done, Purpose, Target};
use super::layout::{Layout, Pane};
use super::model::Workspace;
use super::panels::Panels;
use crate::base::Error;

const MOST_RECENT_FILES: usize = 10;

impl App {
    pub(super) fn apply(&mut self, action: Action, ctx: &Context) {
        let replaces_the_work = matches!(action, Action::Open(_) | Action::Command(Command::NewGame | Command::Quit));
        if replaces_the_work && self.has_unsaved_work() {
            self.workspace.iter_mut().for_each(Workspace::pause);
            self.dialog = Some(Dialog::Unsaved(Box::new(action)));
        } else {
            self.apply_unasked(action, ctx);
        }
    }

    fn apply_unasked(&mut self, action: Action, ctx: &Context) {
        match action {
            Action::Command(command) => self.run_command(command, ctx),
            Action::Open(target) => self.filing.open(target, &self.launch, ctx),
            Action::SaveTo(path) => self.workspace.iter().for_each(|work| self.filing.save(work, path.clone(), ctx)),
            Action::SaveThen(next) => {
                self.run_command(Command::Save, ctx);
                self.filing.after_saving = Some(*next);
            }
            Action::DiscardThen(next) => self.apply_unasked(*next, ctx),
            Action::DismissNotice(index) if index < self.notices.len() => drop(self.notices.remove(index)),
            Action::DismissNotice(_) => {}
            Action::Diagram(machine) => {
                self.panels.show_machine(machine);
                self.preferences.layout.bring_to_front(Pane::Machine);
            }
            Action::PointAt(point) => self.keyboard.pointer = point,
            Action::Work(request) => {
                if let Some(Err(error)) = self.workspace.as_mut().map(|work| work.handle(request)) {
                    self.report(&error);
                }
            }
        }
    }

    fn run_command(&mut self, command: Command, ctx: &Context) {
        let (overlays, work) = (&mut self.preferences.overlays, self.workspace.as_ref());
        if !chrome::is_available(command, work, &self.launch.catalog) {
            return;
        }
        if matches!(command, Command::Save | Command::SaveAs | Command::SaveToTypedPath) {
            self.filing.after_saving = None;
        }
        match command {
            Command::NewGame => self.filing.open(Target::like(work), &self.launch, ctx),
            Command::Save if let Some(path) = work.and_then(Workspace::save_path) => {
                self.apply(Action::SaveTo(path.to_owned()), ctx)
            }
            Command::Open => self.choose_file(Purpose::Open, ctx),
            Command::Save | Command::SaveAs => self.choose_file(Purpose::Save, ctx),
            Command::OpenTypedPath => self.ask_for_path(Purpose::Open),
            Command::SaveToTypedPath => self.ask_for_path(Purpose::Save),
            Command::Quit => {
                self.workspace = None;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Command::ToggleHitBoxes => overlays.hit_boxes ^= true,
            Command::ToggleTrail => overlays.trail ^= true,
            Command::ToggleFollow => {
                overlays.follow ^= true;
                self.panels.recenter_camera();
            }
            Command::ResetCamera => self.panels.reset_camera(),
            Command::FitTimeline => self.panels.fit_timeline(),
            Command::Show(pane) => self.preferences.layout.bring_to_front(pane),
            Command::ResetLayout => self.preferences.layout = Layout::default(),
            Command::SwitchTheme => ctx.set_theme(if ctx.theme() == Theme::Dark { Theme::Light } else { Theme::Dark }),
            Command::Palette => self.dialog = Some(Dialog::palette()),
            Command::Help => self.dialog = Some(Dialog::Help),
            Command::GoToTick => self.dialog = Some(Dialog::GoToTick(String::new())),
            Command::AddBreakpoint => {
                self.panels.focus_new_breakpoint();
                self.preferences.layout.bring_to_front(Pane::Breakpoints);
            }
            _ => {
                if matches!(command, Command::AddMark | Command::CheckDeterminism) {
                    self.preferences.layout.bring_to_front(Pane::Session);
                }
                self.workspace.iter_mut().for_each(|work| work.obey(command, ctx));
            }
        }
    }

    fn choose_file(&mut self, purpose: Purpose, ctx: &Context) {
        self.workspace.iter_mut().for_each(Workspace::pause);
        self.filing.choose(purpose, self.workspace.as_ref().map(Workspace::suggested_path), ctx);
    }

    fn ask_for_path(&mut self, purpose: Purpose) {
        self.workspace.iter_mut().for_each(Workspace::pause);
        let suggestion = self.workspace.as_ref().filter(|_| purpose == Purpose::Save).map(Workspace::suggested_path);
        self.dialog = Some(Dialog::Path(purpose, suggestion.unwrap_or_default().display().to_string()));
    }

    fn report(&mut self, error: &Error) {
        self.notices.retain(|notice| notice.severity != Severity::Error);
        self.notices.push(Notice::new(Severity::Error, error));
    }

    /// Acts on the file operations that have ended. A failed one leaves the open work as it is.
    pub(super) fn collect_files(&mut self, ctx: &Context) {
        match self.filing.collect() {
            None | Some(Ok(Done::Cancelled)) => {}
            Some(Err(error)) => self.report(&error),
            Some(Ok(Done::Chosen(Purpose::Open, path))) => self.apply(Action::Open(Target::File(path)), ctx),
            Some(Ok(Done::Chosen(Purpose::Save, path))) => self.apply(Action::SaveTo(path), ctx),
            Some(Ok(Done::NoDialog(purpose))) => self.ask_for_path(purpose),
            Some(Ok(Done::Opened(opened))) => {
                self.notices = opened.notices;
                self.keyboard = opened.keyboard;
                self.panels = Panels::default();
                opened.origin.path.iter().for_each(|path| self.remember(path));
                self.workspace = Some(Workspace::new(opened.recording, opened.origin, self.launch.budget, ctx));
            }
            Some(Ok(Done::Saved(path, stamp))) => {
                self.notices.retain(|notice| notice.severity != Severity::Error);
                self.remember(&path);
                self.workspace.iter_mut().for_each(|work| work.note_saved(&path, stamp));
                if let Some(next) = self.filing.after_saving.take() {
                    self.apply(next, ctx);
                }
            }
        }
    }

    fn remember(&mut self, path: &std::path::Path) {
        let (path, recent) =
            (std::path::absolute(path).unwrap_or_else(|_| path.to_owned()), &mut self.preferences.recent_files);
        recent.retain(|known| *known != path);
        recent.insert(0, path);
        recent.truncate(MOST_RECENT_FILES);
    }
}
