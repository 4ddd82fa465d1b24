//! The first tick at which two runs differ, and the fields in which they do.
//!
//! [`RunDiff`] also says what the answer rests on: its [`Basis`] is the kind of data that was compared, and its
//! [`Coverage`] the ticks that both runs have.

use std::sync::Arc;

use serde::Serialize;

use super::fast_forward::{Agreement, SameState};
use super::{Status, verify};
use crate::base::{Error, Job, Tick, TickRange, words};
use crate::game::{Draw, Observation};
use crate::inspect::{Differ, Difference, Path, Schema, Segment, Shape, Value};
use crate::session::History;
use crate::sim::Stop;
use crate::source::{Reader, Recording, Source};
use crate::timeline::{ChecksumMode, ReadOptions};

#[derive(Clone, Debug, Default)]
pub struct DiffOptions {
    pub tolerance: f64,
    pub ignored: Vec<Path>,
}

/// What the first tick was found from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    #[default]
    States,
    /// At least one session cannot be replayed here as it was recorded.
    Checksums,
    /// As `Checksums`, where those cannot be compared either.
    Snapshots,
}

#[derive(Clone, Debug, Default)]
pub struct RunDiff {
    pub basis: Basis,
    pub first_tick: Option<Tick>,
    /// Later than `first_tick` where the fields come from embedded snapshots.
    pub fields_tick: Option<Tick>,
    pub fields: Vec<Difference>,
    pub first_draw: Option<DrawDiff>,
    /// The last tick that each run reached.
    pub ends: [Tick; 2],
    /// Up to the first difference, where states were compared.
    pub coverage: Coverage,
    pub notes: Vec<String>,
}

/// Which ticks could be compared, because a trace may skip some.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    pub compared: u32,
    /// The ticks that only A has, and that only B has.
    pub unmatched: [u32; 2],
    first_unmatched: Option<Tick>,
    shared_span: Option<TickRange>,
}

impl Coverage {
    /// A trace of every tenth tick says much about a run; one of its last tick alone does not.
    fn is_representative(&self, spans: [TickRange; 2]) -> bool {
        let shared_span = self.shared_span.map_or(0, TickRange::count);
        self.compared >= self.unmatched[0].min(self.unmatched[1])
            && spans.iter().all(|span| shared_span >= span.count() / 2)
    }
}

#[derive(Clone, Debug)]
pub struct DrawDiff {
    pub tick: Tick,
    pub draws: [Option<Draw>; 2],
}

pub fn diff(runs: [&Recording; 2], options: &DiffOptions, job: &Job) -> Result<RunDiff, Error> {
    let judge = Comparer::new(runs, options)?;
    let histories = runs.map(|run| run.session.as_ref().map(|session| &**session.history()));
    let faithful = runs.map(|run| is_faithful(&run.source, job));
    let mut found = match histories {
        [Some(a), Some(b)] if faithful != [true; 2] => by_record(runs, [a, b], faithful, &judge, job)?,
        _ => by_states(runs.map(|run| &run.source), Tick::ZERO, &judge, job)?,
    };
    if found.basis == Basis::States && faithful != [true; 2] {
        found.notes.push(
            "The session does not replay here as it was recorded; the trace was compared with what can be read of it."
                .to_owned(),
        );
    }
    Ok(with_lengths(found))
}

/// As [`diff`], of what this build makes of the two runs, whatever was recorded.
#[cfg(feature = "window")]
pub fn diff_as_replayed(runs: [&Recording; 2], options: &DiffOptions, job: &Job) -> Result<RunDiff, Error> {
    let [a, b] = runs.map(|run| &run.source);
    by_states([a, b], a.shared_until(b).unwrap_or_default(), &Comparer::new(runs, options)?, job).map(with_lengths)
}

fn with_lengths(mut found: RunDiff) -> RunDiff {
    let [end_a, end_b] = found.ends;
    if found.first_tick.is_none() && end_a != end_b {
        found.first_tick = Some(end_a.min(end_b) + 1);
        found.notes.push(format!("They agree as far as both go, but A ends at tick {end_a} and B at tick {end_b}."));
    }
    found
}

/// Whether reading the source gives the states that were recorded.
fn is_faithful(source: &Source, job: &Job) -> bool {
    match source {
        Source::Replay(timeline) => {
            timeline.history.end_of_record() == Tick::ZERO || verify(timeline, job).status != Status::Diverged
        }
        other => !matches!(other, Source::Keyframes(_)),
    }
}

/// It is read from embedded snapshots that hold `None` in the place of a marker.
fn has_lost_its_markers(run: &Recording) -> bool {
    matches!(run.source, Source::Keyframes(_))
        && run.session.as_ref().is_some_and(|session| !session.history().hash.sees_markers())
}

struct Comparer<'a> {
    schema: &'a Schema,
    comparison: Differ,
    is_exact: bool,
    /// The fields that only one of two builds has. They are ignored.
    unshared: Vec<Path>,
}

impl<'a> Comparer<'a> {
    fn new(runs: [&'a Recording; 2], options: &DiffOptions) -> Result<Self, Error> {
        if let [Some(a), Some(b)] = runs.map(|run| run.session.as_ref().map(|session| &session.game.name))
            && a != b
        {
            return Err(Error::new(format!("these are sessions of different games, `{a}` and `{b}`"))
                .help("Give two runs of one game."));
        }
        let schema = runs.iter().find(|run| run.source.timeline().is_some()).unwrap_or(&runs[0]).source.schema();
        let mut comparison = Differ { tolerance: options.tolerance, ..schema.comparison() };
        comparison.ignores_markers = runs.iter().any(|run| has_lost_its_markers(run));
        for path in &options.ignored {
            let expanded = schema.expand(path);
            let [a, b] = runs.map(|run| check_path(&run.source.schema().shape, &expanded));
            a.or(b).map_err(|error| error.during(format!("--ignore {path}")))?;
            comparison.ignored.push(expanded);
        }
        // An exported trace holds each alias as a field of its own.
        comparison.ignored.extend(schema.aliases.iter().map(|(alias, _)| Path(vec![Segment::Name(alias.clone())])));
        let unshared = match runs.map(|run| run.source.timeline()) {
            [Some(a), Some(b)] if !Arc::ptr_eq(a.backend(), b.backend()) => {
                a.symbols().schema.shape.unshared_fields(&b.symbols().schema.shape)
            }
            _ => Vec::new(),
        };
        comparison.ignored.extend(unshared.iter().cloned());
        let is_exact = options.tolerance == 0.0 && options.ignored.is_empty() && unshared.is_empty();
        Ok(Self { schema, comparison, is_exact, unshared })
    }

    fn differences(&self, a: Value, b: Value) -> Vec<Difference> {
        self.schema.differences(&self.comparison, a, b)
    }
}

fn check_path(mut shape: &Shape, path: &Path) -> Result<(), Error> {
    for step in &path.0 {
        match shape.child(step) {
            Some(child) => shape = child,
            None if shape.is_unknown() || *step == Segment::Every => break,
            None => {
                let help = words::suggest(&step.label(), shape.names());
                return Err(Error::new(format!("there is no `{}`", step.label())).help(help));
            }
        }
    }
    Ok(())
}

fn by_states(sources: [&Source; 2], from: Tick, judge: &Comparer<'_>, job: &Job) -> Result<RunDiff, Error> {
    let read_options = ReadOptions { observation: Observation::On, checking: ChecksumMode::Sampled };
    let mut readers = sources.map(|source| Reader::new(source, read_options, job));
    let mut found = RunDiff { ends: sources.map(|source| source.span().to), ..RunDiff::default() };
    let both_draw = sources.iter().all(|source| source.timeline().is_some());
    job.begin(found.ends[0].min(found.ends[1]).0.into());
    readers.iter_mut().try_for_each(|reader| reader.seek(from))?;
    if !judge.unshared.is_empty() {
        found.notes.push(format!("Left out, because only one build has them: {}.", words::listed(&judge.unshared)));
    }
    let mut coverage = Coverage::default();
    let has_a_child =
        sources.iter().filter_map(|source| source.timeline()).any(|timeline| timeline.backend().is_child());
    let mut fast_forwarded_with = None;
    while found.first_tick.is_none() || (both_draw && found.first_draw.is_none()) {
        let ticks = readers.each_ref().map(Reader::tick);
        // The one that is behind goes on, because a trace may skip ticks.
        let side = usize::from(ticks[1] < ticks[0]);
        let tick = ticks[side];
        if ticks[0] == ticks[1] {
            coverage.compared += u32::from(found.first_tick.is_none());
            coverage.shared_span.get_or_insert(TickRange::new(tick, tick)).to = tick;
            compare_tick(&mut readers, judge, &mut found)?;
            let findings = Some((found.first_tick, found.first_draw.is_some()));
            if has_a_child && fast_forwarded_with != findings {
                fast_forwarded_with = findings;
                let passed = fast_forward(&mut readers, judge, &found)?;
                coverage.compared += if found.first_tick.is_none() { passed } else { 0 };
                coverage.shared_span.get_or_insert(TickRange::new(tick, tick)).to = tick + passed;
            }
        } else if coverage.shared_span.is_none_or(|shared| shared.to < tick) {
            coverage.unmatched[side] += 1;
            coverage.first_unmatched.get_or_insert(tick);
        }
        job.advance(1);
        match readers[side].advance_within(Tick::LIMIT) {
            Ok(true) => {}
            Ok(false) => break,
            Err(Stop::Crashed(crash)) => {
                found.ends[side] = crash.tick - 1;
                found.notes.push(format!("In {}, {crash}", ["A", "B"][side]));
                if side == 0
                    && let Err(Stop::Crashed(other)) = readers[1].advance_within(crash.tick)
                {
                    found.ends[1] = crash.tick - 1;
                    if other.fault.message != crash.fault.message {
                        found.first_tick.get_or_insert(crash.tick);
                        found.notes.push(format!("In B, {other}"));
                    }
                }
                break;
            }
            Err(stop) => return Err(stop.into()),
        }
    }
    if coverage.compared == 0 {
        return Err(
            Error::new("the two runs have no tick in common").help("Number the ticks of both from the same start.")
        );
    }
    if found.first_tick.is_none() && coverage.first_unmatched.is_some() {
        let [only_a, only_b] = coverage.unmatched;
        let compared = words::counted(coverage.compared, "tick");
        found
            .notes
            .push(format!("Only {compared} could be compared: {only_a} more are in A alone, and {only_b} in B alone."));
        if !coverage.is_representative(sources.map(Source::span)) {
            found.first_tick = coverage.first_unmatched;
            found.notes.push("No value differs there, but that is too little to call the runs equal.".to_owned());
        }
    }
    Ok(RunDiff { coverage, ..found })
}

/// Returns how many ticks it passed.
fn fast_forward([a, b]: &mut [Reader; 2], judge: &Comparer<'_>, found: &RunDiff) -> Result<u32, Stop> {
    let from = a.tick();
    let are_same = |a, b| judge.differences(a, b).is_empty();
    let same_state = if judge.is_exact { SameState::Exactly } else { SameState::By(&are_same) };
    let agreement =
        Agreement { states: found.first_tick.is_none().then_some(same_state), draws: found.first_draw.is_none() };
    if let (Some(a), Some(b)) = (a.cursor(), b.cursor())
        && (agreement.states.is_some() || agreement.draws)
    {
        agreement.fast_forward([a, b])?;
    }
    Ok(a.tick().since(from))
}

fn compare_tick([a, b]: &mut [Reader; 2], judge: &Comparer<'_>, found: &mut RunDiff) -> Result<(), Stop> {
    let tick = a.tick();
    let are_replays = a.cursor().is_some() && b.cursor().is_some();
    if found.first_tick.is_none() && !have_same_checksum(a, b)? {
        found.fields = judge.differences(a.state()?, b.state()?);
        found.first_tick = (!found.fields.is_empty()).then_some(tick);
        found.fields_tick = found.first_tick;
    }
    if found.first_draw.is_none() && are_replays {
        let a = a.read(|context| context.log.draws.clone())?;
        let b = b.read(|context| context.log.draws.clone())?;
        let differing = (0..a.len().max(b.len())).find(|&index| a.get(index) != b.get(index));
        found.first_draw =
            differing.map(|index| DrawDiff { tick, draws: [a.get(index).cloned(), b.get(index).cloned()] });
    }
    Ok(())
}

fn have_same_checksum(a: &mut Reader, b: &mut Reader) -> Result<bool, Stop> {
    let (Some(a), Some(b)) = (a.cursor(), b.cursor()) else { return Ok(false) };
    Ok(a.runner().newest_checksum()? == b.runner().newest_checksum()?)
}

/// Replayed here, two sessions from different machines would agree; only their records show the split.
fn by_record(
    runs: [&Recording; 2],
    histories: [&History; 2],
    faithful: [bool; 2],
    judge: &Comparer<'_>,
    job: &Job,
) -> Result<RunDiff, Error> {
    let [a, b] = histories.map(|history| &history.checksums);
    let are_comparable = judge.is_exact && a.shape == b.shape && a.next_tick().min(b.next_tick()) > Tick::ZERO;
    let mut found =
        RunDiff { ends: histories.map(History::last_good_tick), basis: Basis::Snapshots, ..RunDiff::default() };
    if are_comparable {
        found.basis = Basis::Checksums;
        found.first_tick = a.first_difference(b);
        let unrecorded = a.next_tick().min(b.next_tick());
        if found.first_tick.is_none() {
            if unrecorded > found.ends[0].min(found.ends[1]) {
                return Ok(found);
            }
            found.basis = Basis::Snapshots;
            found.notes.push(format!("Their checksums agree, but end before tick {unrecorded}."));
        }
    }
    let sees_markers = histories.map(|history| history.hash.sees_markers());
    let comparison = Differ { ignores_markers: sees_markers != [true; 2], ..judge.comparison.clone() };
    let state_at = |side: usize, tick: Tick| -> Result<Option<Value>, Error> {
        match histories[side].keyframes.iter().find(|keyframe| keyframe.tick == tick) {
            Some(keyframe) => keyframe.saved.shown().value().map(Some),
            None if faithful[side] && tick <= histories[side].last_good_tick() => {
                let mut reader = Reader::new(&runs[side].source, ReadOptions::default(), job);
                reader.seek(tick)?;
                Ok(Some(reader.state()?))
            }
            None => Ok(None),
        }
    };
    let mut ticks: Vec<_> =
        histories.iter().flat_map(|history| &history.keyframes).map(|keyframe| keyframe.tick).collect();
    ticks.sort();
    ticks.dedup();
    let mut compared = 0_u32;
    for tick in ticks.into_iter().filter(|tick| Some(*tick) >= found.first_tick) {
        let Some((a, b)) = state_at(0, tick)?.zip(state_at(1, tick)?) else { continue };
        compared += 1;
        found.fields = judge.schema.differences(&comparison, a, b);
        if !found.fields.is_empty() {
            return Ok(RunDiff { first_tick: found.first_tick.or(Some(tick)), fields_tick: Some(tick), ..found });
        }
    }
    match found.first_tick {
        Some(_) => {
            found.notes.push("No embedded snapshot shows the difference. A trace from each side would.".to_owned());
            if sees_markers[0] != sees_markers[1] {
                found.notes.push("One has an older hash, so this may be only a marker such as `Some(())`.".to_owned());
            }
        }
        None if compared == 0 => {
            return Err(Error::new("neither their checksums nor any snapshots can be compared")
                .help("Compare a trace from each side."));
        }
        None => {}
    }
    Ok(found)
}
