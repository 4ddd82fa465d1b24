//! A folder of bug reports: which still reproduce, and which are the same bug.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::listing::bug_mark;
use super::searching::condition_in;
use super::{RunInfo, Table};
use crate::analysis::verify_file::judge_as_recorded;
use crate::analysis::{self, Status, Verdict};
use crate::base::{Error, Job, Tick, TickRange, files};
use crate::game::Pace;
use crate::inspect::Value;
use crate::ops::{self, OpenOptions};
use crate::session::Lineage;
use crate::sim::{Catalog, Stop};
use crate::source::Recording;
use crate::timeline::{Budget, Cursor, ReadOptions};

/// A tester presses the report key within about this long of seeing the bug.
const NEAR_SECONDS: f64 = 3.0;
/// Enough snapshots to come back to the mark for each failure that is tried there.
const MEGABYTES_FOR_SNAPSHOTS: usize = 8;

#[derive(Clone, Debug)]
pub struct Bug {
    pub file: PathBuf,
    pub title: String,
    pub verdict: Verdict,
    pub game: String,
    pub build: String,
    pub modified: Option<SystemTime>,
    pub last_tick: Tick,
    pub mark: Tick,
    /// Empty if it has none.
    pub failure: String,
    clues: Vec<Clue>,
    pace: Pace,
}

/// What makes two reports one bug.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Clue {
    Inputs(Tick, Lineage),
    /// With the build in which it is that line.
    CrashSite(String, Option<String>),
    /// Without its spaces.
    Failure(String),
}

impl Bug {
    /// `None` for a run that reports nothing. A file that cannot be read is a bug whose verdict says so.
    pub fn read(path: &Path, catalog: &Catalog, job: &Job) -> Option<Self> {
        let recording = match ops::open(
            path,
            &OpenOptions { prefers_report: true, budget: Budget::NONE, ..OpenOptions::default() },
            catalog,
            job,
        ) {
            Ok(recording) => recording,
            Err(error) => return Some(Self::unreadable(path, error)),
        };
        let session = recording.session.as_ref()?;
        let (mark, title) = bug_mark(session)?;
        let verdict =
            judge_as_recorded(&recording, catalog, job).unwrap_or_else(|error| Verdict::new(Status::Error, error));
        let build = RunInfo::of(session).build;
        let failure = session.report().map(|report| report.failure.trim().to_owned()).unwrap_or_default();
        let history = session.history();
        let last_tick = history.last_tick();

        let mut clues: Vec<_> = [mark, last_tick].map(|tick| Clue::Inputs(tick, history.lineage(tick))).into();
        clues.extend(
            history
                .crash
                .iter()
                .filter_map(|crash| Some(Clue::CrashSite(crash.fault.location.clone()?, Some(build.clone())))),
        );
        if history.crash.is_some() && verdict.hang.is_none() {
            clues.extend(crash_site_now(&recording, job).map(|site| Clue::CrashSite(site, None)));
        }
        if !failure.is_empty() {
            clues.push(Clue::Failure(failure.split_whitespace().collect()));
        }
        let bug = Self::of_file(path, verdict);
        let title = if title.trim().is_empty() { bug.title } else { title };
        Some(Self {
            title,
            game: session.game.name.clone(),
            build,
            last_tick,
            mark,
            failure,
            clues,
            pace: session.game.pace,
            ..bug
        })
    }

    pub fn unreadable(path: &Path, error: Error) -> Self {
        Self::of_file(path, Verdict::new(Status::Error, error))
    }

    /// With only what is known without reading it.
    fn of_file(path: &Path, verdict: Verdict) -> Self {
        Self {
            file: path.to_owned(),
            title: files::name_of(path),
            verdict,
            game: String::new(),
            build: String::new(),
            modified: path.metadata().and_then(|metadata| metadata.modified()).ok(),
            last_tick: Tick::ZERO,
            mark: Tick::ZERO,
            failure: String::new(),
            clues: Vec::new(),
            pace: Pace::OF_A_TRACE,
        }
    }

    pub fn age(&self) -> Option<Duration> {
        self.modified.map(|modified| modified.elapsed().unwrap_or_default())
    }

    pub fn near_mark(&self) -> TickRange {
        let ticks = (NEAR_SECONDS * self.pace.playback_ticks_per_second()) as u32;
        TickRange::new(self.mark - ticks, (self.mark + ticks).min(self.last_tick))
    }

    /// They have the same inputs and nothing else in common, and may be two bugs that were seen in one run.
    fn marks_another_moment_of(&self, other: &Self) -> bool {
        let shares = |is_inputs: bool| {
            self.clues.iter().any(|clue| matches!(clue, Clue::Inputs(..)) == is_inputs && other.clues.contains(clue))
        };
        shares(true) && !shares(false) && !self.near_mark().contains(other.mark)
    }

    /// Whether the other, which is in its group, adds nothing to it.
    fn stands_for(&self, other: &Self) -> bool {
        self.file != other.file && !self.marks_another_moment_of(other)
    }

    /// The failures of the others, which may show that this is one of their bugs.
    pub fn failures_to_try<'a>(&self, all: impl IntoIterator<Item = &'a Self>) -> BTreeSet<String> {
        let others = all.into_iter().filter(|other| other.game == self.game && other.failure != self.failure);
        others.map(|other| other.failure.clone()).filter(|failure| !failure.is_empty()).collect()
    }
}

/// For each failure, the first of these ticks of a report on which it holds.
pub fn try_failures(
    report: &Path,
    ticks: TickRange,
    failures: &[String],
    catalog: &Catalog,
    job: &Job,
) -> Result<Vec<Option<Tick>>, Error> {
    let budget = Budget::megabytes(MEGABYTES_FOR_SNAPSHOTS);
    let options = OpenOptions { prefers_report: true, budget, ..OpenOptions::default() };
    let source = ops::open(report, &options, catalog, job)?.source;
    let first_hit = |failure: &String| {
        let mut first = None;
        let condition = condition_in(&source, failure).ok()?;
        let _ = analysis::search(&source, &condition, ticks, job, |_, hits| {
            first = first.or(hits.ranges.first().map(|hit| hit.from));
        });
        first
    };
    let hits = failures.iter().map(first_hit).collect();
    if job.is_cancelled() { Err(Stop::Cancelled.into()) } else { Ok(hits) }
}

/// Lines move between builds, so reports from two builds are compared by where this one fails.
fn crash_site_now(recording: &Recording, job: &Job) -> Option<String> {
    let stop = Cursor::new(recording.source.timeline()?, ReadOptions::default(), job).seek(Tick::LIMIT).err()?;
    stop.into_fault().ok()?.location
}

#[derive(Clone, Debug)]
pub struct BugGroup {
    /// The shortest first.
    pub bugs: Vec<Bug>,
    /// Why they go together.
    pub reasons: Vec<String>,
    pub suggestions: Vec<Suggestion>,
}

/// Another group's failure holds near the mark of one of this group's reports.
#[derive(Clone, Debug)]
pub struct Suggestion {
    pub file: PathBuf,
    pub tick: Tick,
    pub other_title: String,
    pub failure: String,
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, tick, other_title, .. } = self;
        write!(
            f,
            "May be \"{other_title}\": its failure holds at tick {tick}, near the mark of {}",
            files::name_of(file)
        )
    }
}

impl BugGroup {
    pub fn title(&self) -> &str {
        &self.keeper().unwrap_or(&self.bugs[0]).title
    }

    /// One report that reproduces is enough.
    pub fn status(&self) -> Status {
        let statuses = || self.bugs.iter().map(|bug| bug.verdict.status);
        statuses().find(|status| *status == Status::Reproduces).or(statuses().max()).unwrap_or(Status::Error)
    }

    /// False where every report passes and none can tell whether the bug is gone.
    pub fn is_conclusive(&self) -> bool {
        self.bugs.iter().any(|bug| bug.verdict.status == self.status() && bug.verdict.is_conclusive)
    }

    pub fn word(&self) -> &'static str {
        if self.is_conclusive() { self.status().word() } else { "cannot tell" }
    }

    /// The shortest that has the group's verdict. `None` if it can stand for no other.
    pub fn keeper(&self) -> Option<&Bug> {
        let shortest = self.bugs.iter().find(|bug| bug.verdict.status == self.status())?;
        self.bugs.iter().any(|other| shortest.stands_for(other)).then_some(shortest)
    }

    /// A row for each report.
    pub fn table(groups: &[Self]) -> Table {
        let columns =
            ["group", "file", "title", "status", "conclusive", "build", "ticks", "age_seconds", "keep", "reasons"];
        let mut rows = Vec::new();
        for (number, group) in (1..).zip(groups) {
            rows.extend(group.bugs.iter().map(|bug| {
                vec![
                    Table::count(number),
                    Table::text(bug.file.display()),
                    Table::text(&bug.title),
                    Table::text(bug.verdict.status.word()),
                    Some(Value::Bool(bug.verdict.is_conclusive)),
                    Table::text(&bug.build),
                    Table::count(bug.last_tick.0),
                    bug.age().and_then(|age| Table::count(age.as_secs())),
                    Some(Value::Bool(group.keeper().is_none_or(|keeper| !keeper.stands_for(bug)))),
                    Table::text(group.reasons.join("; ")),
                ]
            }));
        }
        Table { columns: columns.map(str::to_owned).into(), rows }
    }

    fn marks_other_moments(&self) -> bool {
        self.bugs.iter().any(|bug| self.bugs.iter().any(|other| bug.marks_another_moment_of(other)))
    }
}

/// Those that reproduce come first. `near_mark` says on which tick a failure holds near a report's mark, if it does.
pub fn group_bugs(bugs: &[&Bug], near_mark: impl Fn(&Bug, &str) -> Option<Tick>) -> Vec<BugGroup> {
    let mut holders = BTreeMap::<_, BTreeSet<usize>>::new();
    for (index, bug) in bugs.iter().enumerate() {
        for clue in &bug.clues {
            holders.entry((&bug.game, clue)).or_default().insert(index);
        }
    }
    holders.retain(|_, holders| holders.len() > 1);
    let mut labels: Vec<_> = (0..bugs.len()).collect();
    for holders in holders.values() {
        let merged: BTreeSet<_> = holders.iter().map(|index| labels[*index]).collect();
        for label in labels.iter_mut().filter(|label| merged.contains(label)) {
            *label = merged.first().copied().unwrap_or(*label);
        }
    }

    let mut groups = BTreeMap::new();
    for (bug, label) in bugs.iter().zip(&labels) {
        let empty = || BugGroup { bugs: Vec::new(), reasons: Vec::new(), suggestions: Vec::new() };
        groups.entry(*label).or_insert_with(empty).bugs.push((*bug).clone());
    }
    for ((_, clue), holders) in &holders {
        let Some(first) = holders.first().copied() else { continue };
        let reason = match clue {
            Clue::Inputs(..) => "the same inputs".to_owned(),
            Clue::CrashSite(site, _) => format!("the same crash site, {site}"),
            Clue::Failure(_) => format!("the same failure, `{}`", bugs[first].failure),
        };
        if let Some(group) = groups.get_mut(&labels[first]).filter(|group| !group.reasons.contains(&reason)) {
            group.reasons.push(reason);
        }
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    for group in &mut groups {
        group.bugs.sort_by_key(|bug| bug.last_tick);
        if group.marks_other_moments() {
            group.reasons.push("but marks at other moments, which may be other bugs".to_owned());
        }
    }
    for index in 0..groups.len() {
        let others = groups.iter().enumerate().filter(|(other, _)| *other != index);
        groups[index].suggestions =
            others.filter_map(|(_, other)| suggestion(&groups[index], other, &near_mark)).collect();
    }
    groups.sort_by_key(|group| {
        (
            group.status() != Status::Reproduces,
            group.status().passes() && group.is_conclusive(),
            std::cmp::Reverse(group.bugs.len()),
        )
    });
    groups
}

fn suggestion(own: &BugGroup, other: &BugGroup, near_mark: impl Fn(&Bug, &str) -> Option<Tick>) -> Option<Suggestion> {
    let failures: BTreeSet<_> =
        other.bugs.iter().map(|bug| &bug.failure).filter(|failure| !failure.is_empty()).collect();
    let mut pairs = failures.into_iter().flat_map(|failure| own.bugs.iter().map(move |bug| (bug, failure)));
    pairs.find_map(|(bug, failure)| {
        let tick = near_mark(bug, failure)?;
        Some(Suggestion {
            file: bug.file.clone(),
            tick,
            other_title: other.title().to_owned(),
            failure: failure.clone(),
        })
    })
}
