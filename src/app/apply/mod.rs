//! The one place where actions take effect.

mod commands;
mod files;

use eframe::egui::Context;

use crate::app::App;
use crate::app::action::{Action, Request};
use crate::app::chrome::{Dialog, Notice, Severity};
use crate::app::command::Command;
use crate::app::journal::Claim;
use crate::app::layout::Pane;
use crate::app::model::{Gesture, Workspace};
use crate::base::Error;
use crate::session::{Report, Revision};
use crate::sim::Assignment;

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
            // What is being saved may be older than the work, so it is asked again afterwards.
            Action::SaveThen(next) if self.filing.is_saving() => self.filing.after_saving = Some(*next),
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
            Action::Rebind(bindings) => {
                if let Some(Err(error)) = self.workspace.as_mut().map(|work| work.save_bindings(&bindings)) {
                    self.report(&error);
                }
            }
            Action::SetReportFolder(folder) => self.preferences.report_folder = folder,
            Action::WrongValue(failure) => {
                self.run_command(Command::ReportBug, ctx);
                let report = self.workspace.as_ref().and_then(|work| work.report().cloned());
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

    fn manage_presets(&mut self, action: Action, ctx: &Context) -> Result<(), Error> {
        let Some((engine, work)) = self.workspace.as_mut().and_then(|work| Some((work.engine()?, work))) else {
            return Ok(());
        };
        let in_force = work.tuning_values().unwrap_or_default();
        match action {
            Action::KeepPreset(name) => self.presets.keep(&*engine, &name, &engine.encode_tuning(&in_force)?),
            Action::DropPreset(name) => self.presets.delete(&*engine, &name),
            Action::UsePreset(name) => {
                let preset = self.presets.load(&*engine, &name)?;
                let changes = Assignment::between(&in_force, &engine.tuning_value(&preset.document)?);
                work.handle(Request::Revise(Revision::Tuning(changes, Some(preset)), Gesture::Begins), ctx)
            }
            _ => Ok(()),
        }
    }

    fn report(&mut self, error: &Error) {
        self.notices.retain(|notice| notice.severity != Severity::Error);
        self.notices.push(Notice::new(Severity::Error, error));
    }
}
