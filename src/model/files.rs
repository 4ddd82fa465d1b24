//! The model's side of work on files: starting it, and acting on its end.
//!
//! The work itself is in [`FileJobs`](super::file_jobs::FileJobs). One that fails leaves what is open as it is.

use std::path::PathBuf;

use super::autosave::Autosave;
use super::command::Command;
use super::file_jobs::FileEvent;
use super::notice::{Notice, Severity};
use super::opening::Opened;
use super::platform::FilePurpose;
use super::state::{Model, ModelEvent};
use super::workspace::{StartMode, Workspace};
use crate::base::files;
use crate::game::LevelRequest;

impl Model {
    pub(super) fn save_then(&mut self, next: Option<Command>) {
        // Saves must not overlap: the second would see the first one's write as a conflict. The save under way
        // may lack the latest work, so `next` is applied after it, and asks again if it must.
        if self.file_jobs.is_saving() {
            self.after_saving = next.or(Some(Command::Save));
            return;
        }
        self.after_saving = next;
        let Some(work) = &self.workspace else { return };
        match work.document.save_path() {
            Some((path, as_read)) => {
                self.file_jobs.save(&work.document, path.to_owned(), Some(as_read), &self.platform)
            }
            None => self.choose_file(FilePurpose::Save),
        }
    }

    /// A save that the user begins anew is no longer the answer to "save your work first?".
    pub(super) fn clear_after_saving(&mut self, purpose: FilePurpose) {
        if purpose == FilePurpose::Save {
            self.after_saving = None;
        }
    }

    pub(super) fn choose_file(&mut self, purpose: FilePurpose) {
        self.pause();
        self.file_jobs.choose(purpose, self.suggested_path(purpose), &self.platform);
    }

    pub(super) fn ask_for_path(&mut self, purpose: FilePurpose) {
        self.pause();
        let suggestion = if purpose.writes().is_some() { self.suggested_path(purpose) } else { PathBuf::new() };
        self.events.push(ModelEvent::AskForPath(purpose, suggestion));
    }

    fn suggested_path(&self, purpose: FilePurpose) -> PathBuf {
        if let (FilePurpose::Export(kind), Some(library)) = (purpose, &self.library) {
            let stem = format!("{}-{kind:?}", files::name_of(&library.folder)).to_lowercase();
            return files::unused_path(files::folder_of(&library.folder), &stem, &["csv"]);
        }
        let Some(work) = &self.workspace else { return PathBuf::new() };
        let stem = (purpose == FilePurpose::SaveTuning).then_some("tuning");
        work.document.unused_path(stem, purpose.writes().unwrap_or_default())
    }

    pub(super) fn use_file(&mut self, purpose: FilePurpose, path: PathBuf) {
        let platform = &self.platform;
        match (purpose, &mut self.workspace) {
            (FilePurpose::Open | FilePurpose::OpenLink, _) => self.apply(Command::open(path)),
            (FilePurpose::OpenFolder, _) => self.open_library(path),
            (FilePurpose::Export(kind), _) => {
                if let Some(library) = &self.library {
                    self.file_jobs.export_table(library, kind, path, platform);
                }
            }
            (_, None) => {}
            (FilePurpose::Save, Some(work)) => self.file_jobs.save(&work.document, path, None, platform),
            (FilePurpose::UseLevel, Some(work)) => work.link_level(LevelRequest::new(&path)),
            (FilePurpose::UseTuning, Some(work)) => work.link_tuning(path),
            (FilePurpose::SaveTuning, Some(work)) => self.file_jobs.save_tuning(work, path, platform),
            (FilePurpose::ExportRange, Some(work)) => self.file_jobs.export_loop(work, path, &self.launch, platform),
            (FilePurpose::Picture, Some(work)) => self.file_jobs.save_picture(work, path, platform),
            (FilePurpose::Compare, Some(work)) => {
                let like = work.source().trace().map(|trace| trace.options.clone()).unwrap_or_default();
                self.file_jobs.open_to_compare(path, &like, &self.launch, platform);
            }
        }
    }

    pub(super) fn collect_file_jobs(&mut self) {
        match self.file_jobs.collect() {
            Some(Ok(event)) => self.on_file_event(event),
            Some(Err(error)) => self.show_error(&error),
            None => {}
        }
    }

    fn on_file_event(&mut self, event: FileEvent) {
        match (event, &mut self.workspace) {
            (FileEvent::Chosen(purpose, path), _) => self.use_file(purpose, path),
            (FileEvent::NoDialog(purpose), _) => self.ask_for_path(purpose),
            (FileEvent::Opened(opened), _) => self.replace_workspace(*opened),
            (FileEvent::UnclearTrace(path, options), _) => self.preview_trace(path, options),
            (FileEvent::Exported(path), _) => {
                self.notices.push(Notice::new(Severity::Hint, format!("Wrote {}", path.display())))
            }
            (FileEvent::Conflict(path), _) => {
                let text = format!(
                    "Another program has changed {} since it was opened, so it was left as it is.",
                    path.display()
                );
                self.notices.push(Notice::new(Severity::Warning, text));
                self.choose_file(FilePurpose::Save);
            }
            (FileEvent::Cancelled, _) | (_, None) => {}
            (FileEvent::Saved(path, version, fingerprint), Some(work)) => {
                work.note_saved(&path, version, fingerprint);
                self.notices.retain(|notice| notice.severity != Severity::Error);
                self.events.push(ModelEvent::UsedFile(path));
                if let Some(next) = self.after_saving.take() {
                    self.apply(next);
                }
            }
            (FileEvent::TuningSaved(path), Some(work)) => {
                if !work.reloader.is_tuning_file(&path) {
                    work.link_tuning(path);
                }
            }
            (FileEvent::OpenedToCompare(name, recording), Some(work)) => {
                work.compare_with_file(name, *recording);
                self.events.push(ModelEvent::ComparedWithFile);
            }
        }
    }

    fn replace_workspace(
        &mut self,
        Opened { recording, origin, notices, tick, selection, journal_lock, relay, trace_notes }: Opened,
    ) {
        let recovered = journal_lock.as_ref().map(|lock| lock.path.as_path());
        self.notices.retain(|notice| notice.journal().is_some_and(|journal| Some(journal) != recovered));
        self.notices.splice(0..0, notices);
        if let Some(path) = &origin.path {
            self.events.push(ModelEvent::UsedFile(path.clone()));
        }
        let is_demo = origin.start_mode == StartMode::Looping;
        let is_new_game = origin.start_mode == StartMode::Live || relay.is_some();
        let autosave = Autosave::new(self.launch.journals(), journal_lock);
        let mut work = Workspace::new(recording, origin, autosave, &self.launch, &self.platform);
        if is_new_game && let Some(last) = &self.workspace {
            work.carry_over(last);
        }
        if let Some(file) = trace_notes {
            work.use_trace_notes(file);
        }
        let doubtful =
            work.source().trace().filter(|trace| trace.reading.is_doubtful && self.trace_preview.is_none()).cloned();
        self.trace_preview = None;
        if let Some(tick) = tick {
            work.seek(tick);
        }
        work.selection = selection;
        if let Some(relay) = relay {
            work.join_relay(relay);
        }
        tracing::info!(name = work.document.name, "opened");
        self.workspace = Some(work);
        self.events.push(ModelEvent::Opened);
        self.events.extend(is_demo.then_some(ModelEvent::OpenedDemo));
        if let Some(trace) = doubtful {
            self.preview_trace(trace.path.clone(), trace.options.clone());
        }
    }
}
