//! Starting work on a file, and acting on its end.

use std::path::PathBuf;

use eframe::egui::Context;

use crate::app::App;
use crate::app::action::Action;
use crate::app::chrome::{Dialog, Notice, Severity};
use crate::app::filing::{Done, Purpose};
use crate::app::layout::Pane;
use crate::app::model::{Opening, Safekeeping, Workspace};
use crate::app::opening::{Opened, Target};
use crate::app::panels::Panels;
use crate::game::LevelRequest;

const MOST_RECENT_FILES: usize = 10;

impl App {
    pub(super) fn use_file(&mut self, purpose: Purpose, path: PathBuf, ctx: &Context) {
        match (purpose, &mut self.workspace) {
            (Purpose::Open, _) => self.apply(Action::Open(Target::File(path)), ctx),
            (_, None) => {}
            (Purpose::Save, Some(work)) => self.filing.save(work, path, None, ctx),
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
            Some(Ok(Done::TuningSaved(path))) => {
                if !self.workspace.as_ref().is_some_and(|work| work.reloader.is_tuning_file(&path)) {
                    self.use_file(Purpose::UseTuning, path, ctx);
                }
            }
            Some(Ok(Done::Conflict(path))) => {
                let text = format!(
                    "Another program has changed {} since it was opened, so it was left as it is.",
                    path.display()
                );
                self.notices.push(Notice::new(Severity::Warning, text));
                self.choose_file(Purpose::Save, ctx);
            }
            Some(Ok(Done::Rival(name, recording))) => {
                self.workspace.iter_mut().for_each(|work| work.compare_with_file(name.clone(), (*recording).clone()));
                self.preferences.layout.bring_to_front(Pane::Compare);
            }
            Some(Ok(Done::NoDialog(purpose))) => self.ask_for_path(purpose),
            Some(Ok(Done::Opened(opened))) => self.adopt(*opened, ctx),
            Some(Ok(Done::Saved(path, stamp, fingerprint))) => {
                self.notices.retain(|notice| notice.severity != Severity::Error);
                self.remember(&path);
                self.workspace.iter_mut().for_each(|work| work.note_saved(&path, stamp, fingerprint));
                if let Some(next) = self.filing.after_saving.take() {
                    self.apply(next, ctx);
                }
            }
        }
    }

    fn adopt(&mut self, opened: Opened, ctx: &Context) {
        let Opened { recording, origin, mut keyboard, notices, claim, together } = opened;
        keyboard.layout = std::mem::take(&mut self.keyboard.layout);
        self.keyboard = keyboard;
        self.notices = notices;
        self.panels = Panels::default();
        if let Some(path) = &origin.path {
            self.remember(path);
        }
        if let Some(claim) = &claim {
            self.recoveries.retain(|offer| !offer.offers(&Action::DiscardJournal(claim.path.clone())));
        }

        let is_new_game = origin.opening == Opening::Live || together.is_some();
        let safekeeping = Safekeeping::new(self.launch.journals(), claim);
        let mut work = Workspace::new(recording, origin, safekeeping, self.launch.budget, ctx);
        if let (true, Some(last)) = (is_new_game, &self.workspace) {
            work.carry_over(last);
        }
        if let Some(together) = together {
            work.play_together(together);
            self.preferences.layout.bring_to_front(Pane::Relay);
        }
        self.workspace = Some(work);
    }

    fn remember(&mut self, path: &std::path::Path) {
        let (path, recent) =
            (std::path::absolute(path).unwrap_or_else(|_| path.to_owned()), &mut self.preferences.recent_files);
        recent.retain(|known| *known != path);
        recent.insert(0, path);
        recent.truncate(MOST_RECENT_FILES);
    }
}
