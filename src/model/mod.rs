//! The debugger without its window: the open document, playback and background jobs.
//!
//! A front end sends a [`Command`] to the [`Model`], calls [`Model::update`] once a frame, and shows what it
//! then reads there. The model's [`Workspace`] joins the parts that serve one open run:
//!
//! - the `Document` owns the session and its undo, and knows whether it is saved;
//! - [`Playback`] says how the playhead moves;
//! - a `RunView` computes the frame on screen and the results for the whole run;
//! - the feeds bring in a growing file, the relay, reloaded files and new builds.
//!
//! Beside it there may be a [`Library`], which is a folder of runs.
//!
//! Threads, time and dialogs come from a [`Platform`], so nothing here knows egui.

mod autosave;
mod builds;
mod code;
mod command;
mod comparison;
mod dispatch;
mod document;
mod exploring;
mod feeds;
mod file_jobs;
mod files;
mod headlines;
mod input_lanes;
mod job;
mod joining;
mod launch;
mod library;
mod linking;
mod notice;
mod opening;
mod outcomes;
mod persistent_notices;
mod platform;
mod playback;
mod presets;
mod queries;
mod random_statistics;
mod reporting;
mod run_view;
mod shown_source;
mod state;
mod target;
mod tools;
mod trace_notes;
mod trace_preview;
mod tuning_file;
mod why;
mod workspace;

pub use builds::ResumeFrom;
pub use command::{Command, WorkspaceCommand};
pub use comparison::Comparison;
pub use document::{Gesture, InputEdit, Stroke};
pub use exploring::{ExploreFrom, ExploreRun};
pub use feeds::{ProjectFeed, RelayFeed, WatchedFile};
pub use headlines::{Headline, headlines};
pub use launch::Launch;
pub use library::{Column, Fate, Library, LibraryCommand, NamedMeasure, Place, Run};
pub use notice::{Notice, Severity};
pub use outcomes::{Answers, Outcomes, Question, QuestionKind};
pub use persistent_notices::persistent_notices;
pub use platform::{FileChoice, FilePurpose, InputDevice, Platform, TableKind};
pub use playback::{Playback, Speed, StopReason};
pub use random_statistics::{SiteOdds, Statistics, StatisticsSource};
pub use reporting::FiledReport;
pub use run_view::{Frame, Indexer, QueryKey, TickValues};
pub use state::{Model, ModelEvent};
pub use target::{Hosting, Moment, OpenTarget, RelaySetup};
pub use tools::{EDITORS, Tools};
pub use trace_preview::TracePreview;
pub use why::Why;
pub use workspace::Workspace;

#[cfg(test)]
pub mod tests;
