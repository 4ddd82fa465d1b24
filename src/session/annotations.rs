//! What people add to a session: breakpoints, watches, assertions, marks and bug reports.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Branch, BranchId, Session};
use crate::base::{Error, Tick};
use crate::game::scene::Image;
use crate::inspect::Path;

/// Shared by all branches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Annotations {
    pub note: String,
    pub breakpoints: Vec<Breakpoint>,
    pub assertions: Vec<Assertion>,
    pub watches: Vec<String>,
    /// Expressions shown on the timeline: numbers as plots, all else as lanes.
    pub tracks: Vec<String>,
    /// Besides those that the game declares.
    pub measures: Vec<String>,
}

/// The annotations and the branches' reports, as a file holds them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct StoredAnnotations {
    note: String,
    /// Of the only branch. With several, it repeats one of `reports` for programs that know no others.
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<Report>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reports: Vec<(BranchId, Report)>,
    breakpoints: Vec<Breakpoint>,
    assertions: Vec<Assertion>,
    watches: Vec<String>,
    tracks: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    measures: Vec<String>,
}

impl StoredAnnotations {
    pub fn of(session: &Session) -> Self {
        let Annotations { note, breakpoints, assertions, watches, tracks, measures } = session.annotations.clone();
        let report = session.reports().next().map(|(_, report)| report.clone());
        let mut reports = Vec::new();
        if session.branches.len() > 1 {
            reports.extend(session.reports().map(|(id, report)| (id, report.clone())));
            reports.sort_by_key(|(id, _)| id.0);
        }
        Self { note, report, reports, breakpoints, assertions, watches, tracks, measures }
    }

    /// For text, in which a repeat could be edited to disagree.
    #[cfg(feature = "cli")]
    pub fn without_repeats(mut self) -> Self {
        if !self.reports.is_empty() {
            self.report = None;
        }
        self
    }

    /// Hands each report to its branch. One that names none goes to every branch that it could be of.
    pub fn unpack(self, branches: &mut [Branch], head: BranchId) -> Annotations {
        let Self { note, report, reports, breakpoints, assertions, watches, tracks, measures } = self;
        if let (Some(report), []) = (report, &reports[..]) {
            for branch in branches.iter_mut().filter(|branch| branch.history.last_tick() >= report.tick) {
                branch.report = Some(report.clone());
            }
            if branches.iter().all(|branch| branch.report.is_none()) {
                branches[head.0].report = Some(report);
            }
        }
        for (id, report) in reports {
            // A cut file may end before the branch.
            if let Some(branch) = branches.get_mut(id.0) {
                branch.report = Some(report);
            }
        }
        Annotations { note, breakpoints, assertions, watches, tracks, measures }
    }
}

/// A bug on one branch. Its conditions may be empty: a marked tick alone is a report.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub title: String,
    pub expected: String,
    /// Where it was seen.
    pub tick: Tick,
    /// The embedded snapshot from shortly before, at which the session opens.
    pub lead_in: Tick,
    /// The situation in which the bug can happen.
    pub given: String,
    /// What holds when it does.
    pub failure: String,
    /// Its conditions have not been seen to hold in the run, so their absence shows no fix.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unconfirmed: bool,
    /// Why a run resumed from the lead-in's snapshot is not this run, where that is so.
    #[serde(rename = "cannot_resume", skip_serializing_if = "String::is_empty")]
    pub resume_error: String,
    /// The ticks of its GIF, if they were chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clip: Option<(Tick, Tick)>,
    /// The thing that its GIF marks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<Path>,
}

impl Report {
    /// Whether the two differ at most in where the bug is.
    pub fn is_of_same_bug(&self, other: &Self) -> bool {
        (&self.title, &self.expected, &self.given, &self.failure)
            == (&other.title, &other.expected, &other.given, &other.failure)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Breakpoint {
    /// May hold `{expressions}`, which each hit fills in.
    pub name: String,
    pub condition: String,
    pub enabled: bool,
    pub on_hit: OnHit,
    /// Earlier hits, counted from 1 at the start of the run, do not fire.
    pub from_hit: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OnHit {
    Stop,
    Log,
}

impl Default for Breakpoint {
    fn default() -> Self {
        Self { name: String::new(), condition: String::new(), enabled: true, on_hit: OnHit::Stop, from_hit: 1 }
    }
}

impl Breakpoint {
    #[cfg(feature = "cli")]
    pub fn on(condition: &str) -> Self {
        Self { condition: condition.trim().to_owned(), ..Self::default() }
    }

    #[cfg(feature = "window")]
    pub fn title(&self) -> &str {
        if self.name.trim().is_empty() { &self.condition } else { &self.name }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub tick: Tick,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<Screenshot>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assertion {
    #[serde(rename = "promise")]
    pub kind: AssertionKind,
    pub condition: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum AssertionKind {
    #[default]
    Always,
    Never,
    /// Without a tick, by the end of the run.
    Eventually {
        by: Option<Tick>,
    },
}

impl fmt::Display for Assertion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            AssertionKind::Always => write!(f, "always {}", self.condition),
            AssertionKind::Never => write!(f, "never {}", self.condition),
            AssertionKind::Eventually { by: None } => write!(f, "eventually {}", self.condition),
            AssertionKind::Eventually { by: Some(tick) } => write!(f, "by tick {tick}, {}", self.condition),
        }
    }
}

/// A PNG file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Screenshot(#[serde(with = "serde_bytes")] Vec<u8>);

impl Screenshot {
    pub fn of(image: &Image) -> Result<Self, Error> {
        image.to_png().map(Self)
    }

    #[cfg(feature = "cli")]
    pub fn from_png(png: Vec<u8>) -> Self {
        Self(png)
    }

    #[cfg(feature = "cli")]
    pub fn into_png(self) -> Vec<u8> {
        self.0
    }

    #[cfg(feature = "window")]
    pub fn image(&self) -> Option<Image> {
        Image::from_png(&self.0).ok()
    }
}
