//! Choosing, opening and writing files, all in the background. Each job ends in a [`FileEvent`].

use std::path::PathBuf;
use std::sync::Arc;

use super::document::{Document, DocumentVersion};
use super::job::BackgroundJob;
use super::launch::Launch;
use super::library::Library;
use super::opening::{self, Opened};
use super::platform::{FileChoice, FilePurpose, Platform, TableKind};
use super::target::OpenTarget;
use super::tuning_file::TuningSave;
use super::workspace::Workspace;
use crate::base::{Error, Fingerprint, Job, Output, files};
use crate::ops::{self, OpenOptions, PictureTicks};
use crate::render::{self, ImageFormat};
use crate::session::file;
use crate::source::{Recording, TraceOptions};

pub enum FileEvent {
    Chosen(FilePurpose, PathBuf),
    Cancelled,
    NoDialog(FilePurpose),
    Opened(Box<Opened>),
    /// A trace that cannot be read in this way.
    UnclearTrace(PathBuf, TraceOptions),
    OpenedToCompare(String, Box<Recording>),
    Saved(PathBuf, DocumentVersion, Fingerprint),
    /// Nothing was saved, because another program has written the file since it was read.
    Conflict(PathBuf),
    TuningSaved(PathBuf),
    Exported(PathBuf),
}

type Slot = Option<BackgroundJob<FileEvent>>;

#[derive(Default)]
pub struct FileJobs {
    choosing: Slot,
    opening: Slot,
    saving: Slot,
    /// Of anything but the session.
    writing: Vec<Slot>,
}

impl FileJobs {
    pub(super) fn is_saving(&self) -> bool {
        self.saving.is_some()
    }

    /// What is under way, and how far it has come.
    pub fn progress(&self) -> Option<(&'static str, f32)> {
        let job = self.saving.iter().chain(self.writing.iter().flatten()).chain(&self.opening).next()?;
        Some((job.name, job.fraction()))
    }

    pub(super) fn collect(&mut self) -> Option<Result<FileEvent, Error>> {
        self.writing.retain(Option::is_some);
        let mut slots =
            [&mut self.saving].into_iter().chain(&mut self.writing).chain([&mut self.opening, &mut self.choosing]);
        slots.find_map(BackgroundJob::finish)
    }

    pub(super) fn choose(&mut self, purpose: FilePurpose, suggestion: PathBuf, platform: &Arc<dyn Platform>) {
        let dialogs = Arc::clone(platform);
        self.choosing = Some(BackgroundJob::spawn("Choosing a file", platform, move |_| {
            Ok(match dialogs.choose_file(purpose, &suggestion) {
                FileChoice::Chosen(path) => FileEvent::Chosen(purpose, path),
                FileChoice::Cancelled => FileEvent::Cancelled,
                FileChoice::NoDialog => FileEvent::NoDialog(purpose),
                #[cfg(browser)]
                FileChoice::Failed(error) => return Err(error),
            })
        }));
    }

    pub(super) fn open(&mut self, target: OpenTarget, launch: &Launch, platform: &Arc<dyn Platform>) {
        let launch = launch.clone();
        let own_platform = Arc::clone(platform);
        self.opening = Some(BackgroundJob::spawn("Opening", platform, move |job| {
            match opening::open(&target, &launch, &own_platform, job) {
                Ok(opened) => Ok(FileEvent::Opened(Box::new(opened))),
                Err(error) => opening::unclear_trace(&target, &launch)
                    .map(|(path, options)| FileEvent::UnclearTrace(path, options))
                    .ok_or(error),
            }
        }));
    }

    /// A trace is read as it was last time, or else as `like` says.
    pub(super) fn open_to_compare(
        &mut self,
        path: PathBuf,
        like: &TraceOptions,
        launch: &Launch,
        platform: &Arc<dyn Platform>,
    ) {
        let catalog = launch.catalog.clone();
        let remembered = opening::remembered_options(&path, launch);
        let trace = remembered.unwrap_or_else(|| TraceOptions { run_number: None, ..like.clone() });
        let options = OpenOptions { trace, budget: launch.budget.for_comparison(), ..OpenOptions::default() };
        self.opening = Some(BackgroundJob::spawn("Opening", platform, move |job| {
            let recording = ops::open(&path, &options, &catalog, job)?;
            Ok(FileEvent::OpenedToCompare(files::name_of(&path), Box::new(recording)))
        }));
    }

    /// With `as_read`, only if the file is still that.
    pub(super) fn save(
        &mut self,
        document: &Document,
        path: PathBuf,
        as_read: Option<Fingerprint>,
        platform: &Arc<dyn Platform>,
    ) {
        let recording = document.recording().clone();
        let version = document.version();
        self.saving = Some(BackgroundJob::spawn("Saving", platform, move |job| {
            Ok(match ops::save(&recording, &path, as_read, job)? {
                Some(written) => FileEvent::Saved(path, version, written),
                None => FileEvent::Conflict(path),
            })
        }));
    }

    pub(super) fn save_tuning(&mut self, work: &Workspace, path: PathBuf, platform: &Arc<dyn Platform>) {
        let Some(save) = TuningSave::new(work, path.clone()) else { return };
        self.write(platform, move |_| {
            save.write()?;
            Ok(FileEvent::TuningSaved(path))
        });
    }

    pub(super) fn export_loop(
        &mut self,
        work: &Workspace,
        path: PathBuf,
        launch: &Launch,
        platform: &Arc<dyn Platform>,
    ) {
        let Some(range) = work.looped() else { return };
        let recording = work.document.recording().clone();
        let inputs = work.input_files();
        let catalog = launch.catalog.clone();
        self.write(platform, move |job| {
            let output = Output::session(&path).refuse_if_among(inputs)?;
            output.write(&file::encode(&ops::excerpt(&recording, range, &catalog, job)?)?)?;
            Ok(FileEvent::Exported(path))
        });
    }

    pub(super) fn save_picture(&mut self, work: &Workspace, path: PathBuf, platform: &Arc<dyn Platform>) {
        let ticks = match ImageFormat::of(&path) {
            Ok(ImageFormat::Png) => PictureTicks::One(work.playhead()),
            _ => PictureTicks::Range(work.looped().unwrap_or(work.span())),
        };
        let recording = work.document.recording().clone();
        let inputs = work.input_files();
        self.write(platform, move |job| {
            ops::save_picture(&recording, ticks, render::DEFAULT_WIDTH, &path, &inputs, job)?;
            Ok(FileEvent::Exported(path))
        });
    }

    pub(super) fn export_table(
        &mut self,
        library: &Library,
        kind: TableKind,
        path: PathBuf,
        platform: &Arc<dyn Platform>,
    ) {
        let table = library.table(kind);
        let runs: Vec<_> = library.runs().iter().map(|run| run.path().clone()).collect();
        self.write(platform, move |_| {
            let is_json = files::has_extension(&path, &["json"]);
            let text = if is_json { table.to_json().map_err(Error::new)? } else { table.to_csv() };
            Output::file(&path).refuse_if_among(runs)?.write((text + "\n").as_bytes())?;
            Ok(FileEvent::Exported(path))
        });
    }

    fn write(
        &mut self,
        platform: &Arc<dyn Platform>,
        work: impl FnOnce(&Job) -> Result<FileEvent, Error> + Send + 'static,
    ) {
        self.writing.push(Some(BackgroundJob::spawn("Writing", platform, work)));
    }
}
