//! The last tick, up to a given one, on which a value changed.

use super::search::search;
use crate::base::{Error, Job, Tick, TickRange};
use crate::condition::Expression;
use crate::game::{LogEntry, Observation};
use crate::inspect::{Differ, Path, Value};
use crate::sim::Stop;
use crate::source::{Reader, Source};
use crate::timeline::ReadOptions;

/// Most values that are asked about have just changed, so these ticks are searched before the rest.
const RECENT_TICKS: u32 = 64;

#[derive(Clone, Debug)]
pub struct LastChange {
    pub tick: Tick,
    /// The value that was asked about or, in a container, the first that changed.
    pub path: Path,
    /// `None` where the path led nowhere.
    pub old: Option<Value>,
    pub new: Option<Value>,
    /// The others in that container that changed.
    pub also_changed: Vec<Path>,
    /// The whole of it, after the tick.
    pub state: Value,
    pub log: Vec<LogEntry>,
}

pub fn last_change(source: &Source, path: &Path, until: Tick, job: &Job) -> Result<Option<LastChange>, Error> {
    let mut reader =
        Reader::new(source, ReadOptions { observation: Observation::WithVisualLog, ..ReadOptions::default() }, job);
    let expanded = source.schema().expand(path);
    let Some(tick) = tick_of_change(source, path, until, job)? else {
        let state = state_at(&mut reader, until)?;
        let unknown =
            || Error::new(format!("there is no `{path}` up to tick {until}")).help(state.suggest_for(&expanded));
        return state.get(&expanded.0).map(|_| None).ok_or_else(unknown);
    };
    let before = state_at(&mut reader, source.earlier(tick, 1))?;
    let state = state_at(&mut reader, tick)?;
    let mut changed = changed_parts(&expanded, &before, &state, source).into_iter();
    let first = changed.next().unwrap_or(expanded);
    Ok(Some(LastChange {
        tick,
        path: source.schema().shorten(&first),
        old: before.get(&first.0).cloned(),
        new: state.get(&first.0).cloned(),
        also_changed: changed.map(|path| source.schema().shorten(&path)).collect(),
        log: reader.read(|context| context.log.entries())?,
        state,
    }))
}

fn state_at(reader: &mut Reader, tick: Tick) -> Result<Value, Stop> {
    reader.seek(tick)?;
    reader.state()
}

fn tick_of_change(source: &Source, path: &Path, until: Tick, job: &Job) -> Result<Option<Tick>, Error> {
    let parse = |text: &str| Expression::parse(text, source.symbols()).map_err(|diagnostic| diagnostic.explain(text));
    // Alone first, so that an error quotes only what the user wrote.
    parse(&path.to_string())?;
    let has_changed = parse(&format!("changed({path}) || changed(exists({path}))"))?;
    let first = source.span().from;
    let recent = (until - RECENT_TICKS).max(first);
    for range in [TickRange::new(recent, until), TickRange::new(first, recent)] {
        let mut last = None;
        search(source, &has_changed, range, job, |_, piece| last = last.max(piece.last_tick()))?;
        if last.is_some() {
            return Ok(last);
        }
    }
    Ok(None)
}

/// An element that came or went counts as a change of its container.
fn changed_parts(path: &Path, before: &Value, after: &Value, source: &Source) -> Vec<Path> {
    let (Some(old), Some(new)) = (before.get(&path.0), after.get(&path.0)) else { return Vec::new() };
    let differ = Differ { id_fields: source.schema().id_fields.clone(), ..Differ::default() };
    let mut parts = Vec::new();
    for difference in differ.differences(old, new) {
        let has_come_or_gone = difference.a.is_none() || difference.b.is_none();
        let part = path.extended(&if has_come_or_gone { difference.path.parent() } else { difference.path }.0);
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    // A container that grew or shrank has shifted what is in it, so it comes first.
    parts.sort_by_key(|part| !after.get(&part.0).is_some_and(Value::is_container));
    parts
}
