//! Choosing, opening and saving files, all off the UI thread.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::Context;

use super::Launch;
use super::action::Action;
use super::model::{Stamp, Workspace};
use super::opening::{Opened, Target, open};
use super::task::Task;
use crate::analysis::clip;
use crate::base::{Error, Fingerprint, Output, TickRange, files};
use crate::render::{self, Format};
use crate::session::file;
use crate::source::Recording;
use crate::timeline::Budget;

/// Where there is no system dialog, `rfd` answers as Cancel does, but sooner than a person could.
const FASTEST_CANCEL: Duration = Duration::from_millis(600);

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Save,
    UseLevel,
    UseTuning,
    SaveTuning,
    Compare,
    ExportRange,
    Picture,
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a session, trace or level",
            Self::Save => "Save the session",
            Self::UseLevel => "Use a level file",
            Self::UseTuning => "Use a tuning file",
            Self::SaveTuning => "Save the tuning",
            Self::Compare => "Compare with a session or trace",
            Self::ExportRange => "Export the loop as a session",
            Self::Picture => "Save a picture: a .png of this tick, or a .gif",
        }
    }

    /// The extension of the file that is written; `None` where one is read.
    pub fn writes(self) -> Option<&'static str> {
        match self {
            Self::Save | Self::ExportRange => Some("ticks"),
            Self::Picture => Some("gif"),
            Self::SaveTuning => Some("ron"),
            Self::Open | Self::UseLevel | Self::UseTuning | Self::Compare => None,
        }
    }
}

pub enum Done {
    Chosen(Purpose, PathBuf),
    Cancelled,
    NoDialog(Purpose),
    Opened(Box<Opened>),
    Saved(PathBuf, Stamp, Fingerprint),
    /// Nothing was saved, for another program has written the file since it was read.
    Conflict(PathBuf),
    TuningSaved(PathBuf),
    Exported(PathBuf),
    Rival(String, Box<Recording>),
}

#[derive(Default)]
pub struct Filing {
    choosing: Option<Task<Done>>,
    opening: Option<Task<Done>>,
    saving: Option<Task<Done>>,
    /// Of anything but the session.
    writing: Vec<Option<Task<Done>>>,
    pub after_saving: Option<Action>,
}

impl Filing {
    pub fn is_saving(&self) -> bool {
        self.saving.is_some()
    }

    /// What is under way, and how far it has come.
    pub fn progress(&self) -> Option<(&'static str, f32)> {
        let of = |task: &Option<Task<Done>>, activity| task.as_ref().map(|task| (activity, task.job.fraction()));
        let writing = self.writing.iter().find_map(|task| of(task, "Writing"));
        of(&self.saving, "Saving").or(writing).or(of(&self.opening, "Opening"))
    }

    pub fn collect(&mut self) -> Option<Result<Done, Error>> {
        self.writing.retain(Option::is_some);
        let tasks =
            [&mut self.saving].into_iter().chain(&mut self.writing).chain([&mut self.opening, &mut self.choosing]);
        tasks.into_iter().find_map(Task::finish)
    }

    pub fn choose(&mut self, purpose: Purpose, suggestion: Option<PathBuf>, ctx: &Context) {
        self.choosing = Some(Task::spawn(ctx, move |_| {
            let (suggestion, began) = (suggestion.unwrap_or_default(), Instant::now());
            let dialog = rfd::FileDialog::new()
                .set_title(purpose.title())
                .set_directory(std::path::absolute(files::folder_of(&suggestion)).unwrap_or_default());
            let chosen = match purpose.writes() {
                // A test must not raise a dialog on a developer's desktop.
                _ if cfg!(test) => None,
                None => dialog.pick_file(),
                Some(extension) => {
                    let others = (purpose == Purpose::Picture).then_some("png");
                    [extension]
                        .into_iter()
                        .chain(others)
                        .fold(dialog, |dialog, extension| dialog.add_filter(extension, &[extension]))
                        .set_file_name(files::name_of(&suggestion))
                        .save_file()
                }
            };
            Ok(match chosen {
                Some(path) => Done::Chosen(purpose, path),
                None if began.elapsed() < FASTEST_CANCEL => Done::NoDialog(purpose),
                None => Done::Cancelled,
            })
        }));
    }

    pub fn open(&mut self, target: Target, launch: &Launch, ctx: &Context) {
        let (launch, waker) = (launch.clone(), ctx.clone());
        self.opening =
            Some(Task::spawn(ctx, move |job| open(&target, &launch, &waker, job).map(Box::new).map(Done::Opened)));
    }

    pub fn open_rival(&mut self, path: PathBuf, launch: &Launch, ctx: &Context) {
        let (catalog, budget) = (launch.catalog.clone(), Budget(launch.budget.0 / 4));
        self.opening = Some(Task::spawn(ctx, move |job| {
            Ok(Done::Rival(files::name_of(&path), Box::new(Recording::open(&path, &catalog, budget, job)?)))
        }));
    }

    pub fn save_tuning(&mut self, work: &Workspace, path: PathBuf, ctx: &Context) {
        let Some(save) = work.tuning_save(path.clone()) else { return };
        self.writing.push(Some(Task::spawn(ctx, move |_| save.write().map(|()| Done::TuningSaved(path)))));
    }

    pub fn export_range(&mut self, work: &Workspace, path: PathBuf, ctx: &Context) {
        let (Some(session), Some(timeline), Some(looped)) =
            (work.session_to_save(), work.source().timeline().cloned(), work.transport.looped)
        else {
            return;
        };
        let range = TickRange::new(work.span().clamp(looped.from), work.span().clamp(looped.to));
        let inputs = work.files();
        self.writing.push(Some(Task::spawn(ctx, move |job| {
            let output = Output::session(&path).apart_from(inputs)?;
            output.write(&file::encode(&clip(&session, &timeline, range, job)?)?).map(|()| Done::Exported(path))
        })));
    }

    pub fn save_picture(&mut self, work: &Workspace, path: PathBuf, ctx: &Context) {
        let (source, cursor, looped) =
            (work.source().clone(), work.cursor(), work.transport.looped.unwrap_or(work.span()));
        let inputs = work.files();
        self.writing.push(Some(Task::spawn(ctx, move |job| {
            let format = Format::of(&path)?;
            let output = Output::file(&path).apart_from(inputs)?;
            let range = if format == Format::Png { TickRange::new(cursor, cursor) } else { looped };
            output
                .write(&render::render(&source, range, format, render::DEFAULT_WIDTH, job)?)
                .map(|()| Done::Exported(path))
        })));
    }

    /// With `as_read`, only if the file is still that.
    pub fn save(&mut self, work: &Workspace, path: PathBuf, as_read: Option<Fingerprint>, ctx: &Context) {
        let Some(mut session) = work.session_to_save() else { return };
        let (source, stamp) = (work.source().clone(), work.stamp());
        self.saving = Some(Task::spawn(ctx, move |job| {
            if let Some(timeline) = source.timeline() {
                timeline.seal(&mut session, job)?;
                for branch in &mut session.branches {
                    if let Some(report) = &mut branch.report {
                        report.confirm(&timeline.with_history(Arc::clone(&branch.history)), job);
                    }
                }
            }
            let bytes = file::encode(&session)?;
            let output = Output::session(&path);
            let is_written = match as_read {
                Some(as_read) => output.write_if_unchanged(&bytes, as_read)?,
                None => output.write(&bytes).map(|()| true)?,
            };
            Ok(if is_written { Done::Saved(path, stamp, Fingerprint::of(&bytes)) } else { Done::Conflict(path) })
        }));
    }
}
