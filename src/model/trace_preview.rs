//! Trying a way to read a trace, before it is opened that way.

use std::path::PathBuf;
use std::sync::Arc;

use super::job::BackgroundJob;
use super::platform::Platform;
use crate::base::{Error, Job, Tick};
use crate::inspect::PositionRule;
use crate::source::{Reader, Recording, Trace, TraceChoices, TraceOptions};
use crate::timeline::{Budget, ReadOptions};

const STATES_SHOWN: usize = 4;
const LONGEST_STATE: usize = 300;

pub struct TracePreview {
    pub path: PathBuf,
    pub options: TraceOptions,
    /// Of the last options that were tried.
    pub outcome: Option<Outcome>,
    job: Option<BackgroundJob<Outcome>>,
}

pub struct Outcome {
    pub choices: TraceChoices,
    pub first_lines: Vec<String>,
    pub read: Result<AsRead, Error>,
}

pub struct AsRead {
    pub summary: String,
    pub states: Vec<(Tick, String)>,
    pub warnings: Vec<String>,
    pub positions: PositionRule,
}

impl TracePreview {
    pub(super) fn start(
        path: PathBuf,
        options: TraceOptions,
        last: Option<Self>,
        platform: &Arc<dyn Platform>,
    ) -> Self {
        let (own_path, own_options) = (path.clone(), options.clone());
        let job = BackgroundJob::spawn("Reading", platform, move |job| {
            let mut choices = TraceChoices::default();
            let trace = Trace::open_with_choices(&own_path, &own_options, Budget::NONE, &mut choices, job);
            let first_lines = Trace::first_lines(&own_path, STATES_SHOWN, job)?;
            Ok(Outcome { choices, first_lines, read: trace.and_then(|trace| as_read(trace, job)) })
        });
        let outcome = last.filter(|last| last.path == path).and_then(|last| last.outcome);
        Self { path, options, outcome, job: Some(job) }
    }

    pub(super) fn update(&mut self) {
        let failed = |error| Outcome { choices: TraceChoices::default(), first_lines: Vec::new(), read: Err(error) };
        if let Some(outcome) = BackgroundJob::finish(&mut self.job) {
            self.outcome = Some(outcome.unwrap_or_else(failed));
        }
    }

    pub fn is_reading(&self) -> bool {
        self.job.is_some()
    }
}

fn as_read(trace: Arc<Trace>, job: &Job) -> Result<AsRead, Error> {
    let summary = trace.facts().into_iter().take(2).map(|(_, fact)| fact).collect::<Vec<_>>().join("; ");
    let recording = Recording::of_trace(trace);
    let source = &recording.source;
    let mut reader = Reader::new(source, ReadOptions::default(), job);
    let mut states = Vec::new();
    for tick in source.ticks(source.span()).take(STATES_SHOWN) {
        reader.seek(tick)?;
        states.push((tick, reader.state()?.to_string().chars().take(LONGEST_STATE).collect()));
    }
    Ok(AsRead { summary, states, warnings: recording.warnings(), positions: source.schema().positions.clone() })
}
