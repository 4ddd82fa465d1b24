//! Starting work on a file, and acting on its end.

use eframe::egui::Context;
use std::path::PathBuf;

use crate::app::App;
use crate::app::action::Action;
use crate::app::chrome::{Dialog, Notice, Severity};
use crate::app::filing::{Done, Purpose};
use crate::app::layout::Pane;
use crate::app::model::{Safekeeping, Workspace};
use crate::app::opening::Target;
use crate::app::panels::Panels;
use crate::game::LevelRequest;

const MOST_RECENT_FILES: usize = 10;

impl App {
    pub(super) fn use_file(&mut self, purpose: Purpose, path: PathBuf, ctx: &Context) {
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

    pub(super) fn choose_file(&mut self, purpose: Purpose, ctx: &Context) {
        self.workspace.iter_mut().for_each(Workspace::pause);
        self.filing.choose(purpose, self.workspace.as_ref().map(|work| work.suggested_path(purpose)), ctx);
    }

    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        self.workspace.iter_mut().for_each(Workspace::pause);
        let suggestion =
            self.workspace.as_ref().filter(|_| purpose.writes().is_some()).map(|work| work.suggested_path(purpose));
        self.dialog = Some(Dialog::Path(purpose, suggestion.unwrap_or_default().display().to_string()));
    }

    /// Acts on the file operations that have ended. A failed one leaves the open work as it is.
    pub(in crate::app) fn collect_files(&mut self, ctx: &Context) {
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
