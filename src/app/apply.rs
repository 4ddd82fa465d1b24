//! The one place where actions take effect.

use eframe::egui::{Context, Theme, ViewportCommand};
use std::path::PathBuf;

use super::App;
use super::action::{Action, Request};
use super::chrome::{self, Dialog, Notice, Severity};
use super::command::Command;
use super::filing::{Done, Purpose, Target};
use super::joining::{Meeting, Reach};
use super::journal::Claim;
use super::layout::{Layout, Pane};
use super::model::{Gesture, Safekeeping, Workspace};
use super::panels::Panels;
use crate::base::Error;
use crate::game::LevelRequest;
use crate::session::{Report, Revision};
use crate::sim::{Assignment, Overrides};

const MOST_RECENT_FILES: usize = 10;

impl App {
    pub(super) fn apply(&mut self, action: Action, ctx: &Context) {
        let replaces_the_work = matches!(
            action,
            Action::Open(_)
                | Action::Command(
                    Command::NewGame | Command::NewSeed | Command::AddPlayer | Command::Host | Command::Quit
                )
        );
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
            Action::File(purpose, path) => self.use_file(purpose, path, ctx),
            Action::EditValue(path) => {
                self.workspace.iter_mut().for_each(Workspace::pause);
                self.dialog = self.workspace.as_ref().and_then(|work| Dialog::edit_value(path, work));
            }
            Action::KeepPreset(_) | Action::UsePreset(_) | Action::DropPreset(_) => {
                if let Err(error) = self.manage_presets(action, ctx) {
                    self.report(&error);
                }
            }
            Action::SaveThen(next) => {
                self.run_command(Command::Save, ctx);
                self.filing.after_saving = Some(*next);
            }
            Action::DiscardThen(next) => self.apply_unasked(*next, ctx),
            Action::DismissNotice(index) if index < self.notices.len() => drop(self.notices.remove(index)),
            Action::DismissNotice(index) if index < self.notices.len() + self.recoveries.len() => {
                drop(self.recoveries.remove(index - self.notices.len()))
            }
            Action::DismissNotice(_) => {}
            Action::DiscardJournal(ref path) => {
                Claim::take(path).into_iter().for_each(Claim::delete);
                self.recoveries.retain(|offer| !offer.offers(&action));
            }
            Action::Rebind(text) => {
                if let Some(Err(error)) = self.workspace.as_mut().map(|work| work.save_bindings(&text)) {
                    self.report(&error);
                }
            }
            Action::SetReportFolder(folder) => self.preferences.report_folder = folder,
            Action::WrongValue(failure) => {
                self.run_command(Command::ReportBug, ctx);
                let report = self.workspace.as_ref().and_then(|work| work.annotations.report.clone());
                self.apply(Request::SetReport(report.map(|report| Report { failure, ..report })).into(), ctx);
            }
            Action::Diagram(machine) => {
                self.panels.show_machine(machine);
                self.preferences.layout.bring_to_front(Pane::Machine);
            }
            Action::PointAt(point) => self.keyboard.pointer = point,
            Action::Work(request) => {
                if let Some(Err(error)) = self.workspace.as_mut().map(|work| work.handle(request, ctx)) {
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
            Command::NewGame | Command::NewSeed | Command::AddPlayer => {
                let start = work.and_then(Workspace::session).map(|session| &session.history().start);
                let seed = start.filter(|_| command == Command::NewSeed).map(|start| start.seed.wrapping_add(1));
                let players = start.filter(|_| command == Command::AddPlayer).map(|start| start.players + 1);
                self.filing.open(
                    Target::like(work, Overrides { seed, players, ..Overrides::default() }),
                    &self.launch,
                    ctx,
                );
            }
            Command::Host if let Some(work) = work => self.filing.open(
                Target::Relay(Box::new(Meeting::like(work, Some(Reach::ThisComputer)))),
                &self.launch,
                ctx,
            ),
            Command::Rebind => {
                self.workspace.iter_mut().for_each(Workspace::pause);
                self.dialog = Some(Dialog::Keys(Default::default()));
            }
            Command::Save if let Some(path) = work.and_then(Workspace::save_path) => {
                self.apply(Action::File(Purpose::Save, path.to_owned()), ctx)
            }
            Command::Open => self.choose_file(Purpose::Open, ctx),
            Command::Save | Command::SaveAs => self.choose_file(Purpose::Save, ctx),
            Command::UseLevel => self.choose_file(Purpose::UseLevel, ctx),
            Command::UseTuning => self.choose_file(Purpose::UseTuning, ctx),
            Command::SaveTuning if let Some(path) = work.and_then(|work| work.reloader.links.tuning.clone()) => {
                self.use_file(Purpose::SaveTuning, path, ctx)
            }
            Command::SaveTuning | Command::SaveTuningAs => self.choose_file(Purpose::SaveTuning, ctx),
            Command::CompareWithFile => self.choose_file(Purpose::Compare, ctx),
            Command::ExportRange => self.choose_file(Purpose::ExportRange, ctx),
            Command::SavePicture => self.choose_file(Purpose::Picture, ctx),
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
                if command == Command::ReportBug {
                    self.panels.focus_report();
                    self.preferences.layout.bring_to_front(Pane::Report);
                }
                self.workspace.iter_mut().for_each(|work| work.obey(command, ctx));
            }
        }
    }

    fn use_file(&mut self, purpose: Purpose, path: PathBuf, ctx: &Context) {
        match (purpose, &mut self.workspace) {
            (Purpose::Open, _) => self.apply(Action::Open(Target::File(path)), ctx),
            (_, None) => {}
            (Purpose::Save, Some(work)) => self.filing.save(work, path, ctx),
            (Purpose::UseLevel, Some(work)) => work.link_level(LevelRequest::new(&path), ctx),
            (Purpose::UseTuning, Some(work)) => work.link_tuning(path, ctx),
            (Purpose::SaveTuning, Some(work)) => self.filing.save_tuning(work, path, ctx),
            (Purpose::ExportRange, Some(work)) => self.filing.export_range(work, path, ctx),
            (Purpose::Picture, Some(work)) => self.filing.save_picture(work, path, ctx),
            (Purpose::Compare, Some(_)) => self.filing.open_rival(path, &self.launch, ctx),
        }
    }

    fn manage_presets(&mut self, action: Action, ctx: &Context) -> Result<(), Error> {
        let Some((engine, work)) = self.workspace.as_mut().and_then(|work| Some((work.engine()?, work))) else {
            return Ok(());
        };
        let in_force = work.tuning_values().unwrap_or_default();
        match action {
            Action::KeepPreset(name) => self.presets.keep(&*engine, &name, &engine.encode_tuning(&in_force)?),
            Action::DropPreset(name) => self.presets.delete(&*engine, &name),
            Action::UsePreset(name) => {
                let changes = Assignment::between(
                    &in_force,
                    &engine.tuning_value(&self.presets.load(&*engine, &name)?.document)?,
                );
                work.handle(Request::Revise(Revision::Tuning(changes, None), Gesture::Begins), ctx)
            }
            _ => Ok(()),
        }
    }

    fn choose_file(&mut self, purpose: Purpose, ctx: &Context) {
        self.workspace.iter_mut().for_each(Workspace::pause);
        self.filing.choose(purpose, self.workspace.as_ref().map(|work| work.suggested_path(purpose)), ctx);
    }

    fn ask_for_path(&mut self, purpose: Purpose) {
        self.workspace.iter_mut().for_each(Workspace::pause);
        let suggestion =
            self.workspace.as_ref().filter(|_| purpose.writes().is_some()).map(|work| work.suggested_path(purpose));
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
            Some(Ok(Done::Chosen(purpose, path))) => self.use_file(purpose, path, ctx),
            Some(Ok(Done::Exported(path))) => {
                self.notices.push(Notice::new(Severity::Hint, format!("Wrote {}", path.display())))
            }
            Some(Ok(Done::TuningSaved(path))) => self.use_file(Purpose::UseTuning, path, ctx),
            Some(Ok(Done::Rival(name, recording))) => {
                self.workspace.iter_mut().for_each(|work| work.compare_with_file(name.clone(), (*recording).clone()));
                self.preferences.layout.bring_to_front(Pane::Compare);
            }
            Some(Ok(Done::NoDialog(purpose))) => self.ask_for_path(purpose),
            Some(Ok(Done::Opened(opened))) => {
                self.notices = opened.notices;
                self.keyboard = opened.keyboard;
                self.panels = Panels::default();
                opened.origin.path.iter().for_each(|path| self.remember(path));
                opened.claim.iter().for_each(|claim| {
                    self.recoveries.retain(|offer| !offer.offers(&Action::DiscardJournal(claim.path.clone())))
                });
                let safekeeping = Safekeeping::new(self.launch.journals(), opened.claim);
                self.workspace =
                    Some(Workspace::new(opened.recording, opened.origin, safekeeping, self.launch.budget, ctx));
                if let Some((work, together)) = self.workspace.as_mut().zip(opened.together) {
                    work.play_together(together);
                    self.preferences.layout.bring_to_front(Pane::Relay);
                }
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
