//! The answer to "Why?", in two steps: the value's last change comes at once, and its writes after any build.

use std::sync::Arc;

use super::job::BackgroundJob;
use super::platform::Platform;
use crate::analysis::{LastChange, last_change};
use crate::base::{Error, SourceLine, Tick};
use crate::debuggee::{Write, Writes};
use crate::inspect::Path;
use crate::ops;
use crate::project::Project;
use crate::source::Source;

pub struct Why {
    pub path: Path,
    pub asked_at: Tick,
    /// The inner `None` is a value that has never changed.
    pub change: Option<Result<Option<LastChange>, Error>>,
    pub writes: Option<Writes>,
    pub watching: Option<BackgroundJob<Writes>>,
    finding: Option<BackgroundJob<Option<LastChange>>>,
    project: Option<Project>,
}

/// What the user is to be shown next.
pub(super) enum Finding {
    Tick(Tick),
    Line(SourceLine),
}

impl Why {
    pub(super) fn ask(
        path: Path,
        tick: Tick,
        source: &Source,
        project: Option<Project>,
        platform: &Arc<dyn Platform>,
    ) -> Self {
        let source = source.clone();
        let asked = path.clone();
        let finding = BackgroundJob::spawn("Searching", platform, move |job| last_change(&source, &asked, tick, job));
        Self { path, asked_at: tick, change: None, writes: None, watching: None, finding: Some(finding), project }
    }

    pub fn last_change(&self) -> Option<&LastChange> {
        self.change.as_ref()?.as_ref().ok()?.as_ref()
    }

    /// None unless this is the tick that they were made in.
    pub fn writes_in(&self, tick: Tick) -> &[Write] {
        let writes = self.writes.as_ref().filter(|_| self.last_change().is_some_and(|change| change.tick == tick));
        writes.map_or(&[], |writes| &writes.writes)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.finding.is_some() || self.watching.is_some()
    }

    pub(super) fn collect(&mut self, source: &Source, platform: &Arc<dyn Platform>) -> Option<Finding> {
        if let Some(found) = BackgroundJob::finish(&mut self.finding) {
            self.change = Some(found);
            let change = self.last_change()?.clone();
            let tick = change.tick;
            let source = source.clone();
            let project = self.project.clone();
            let own_program = platform.own_program();
            self.watching = Some(BackgroundJob::spawn("Watching", platform, move |job| {
                Ok(ops::writes_of(&change, &source, project.as_ref(), own_program, job))
            }));
            return Some(Finding::Tick(tick));
        }
        match BackgroundJob::finish(&mut self.watching)? {
            Ok(writes) => self.writes = Some(writes),
            Err(error) => self.change = Some(Err(error)),
        }
        self.writes.as_ref()?.writes.iter().rev().find_map(Write::place).cloned().map(Finding::Line)
    }
}
