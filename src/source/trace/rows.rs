//! A file with a row for each entity and tick: noticing one, and gathering the rows of each tick into a state.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::document::flag;
use super::identity::id_rank;
use super::line::{Class, Line, LineParser, TickField, object_start, tick_in};
use super::survey::Tally;
use super::text::{Text, TextWriter, WHOLE_LIMIT_BYTES, too_large_to_hold};
use crate::base::{Error, Job, Tick, words};
use crate::inspect::{JsonText, Segment, Value};
use crate::session::record::{OWN_TICK_KEY, TICK_KEY};

/// The list that the rows of one tick become.
pub const ENTITIES: &str = "entities";
const SAMPLE_ROWS: usize = 1_000;
const SAMPLE_BYTES: u64 = 256 << 10;
const COUNTERS: [&str; 6] = ["tick", "frame", "turn", "step", "timestep", "gametick"];

/// The first states of a file, before any is left out for its tick.
pub struct FirstRows(Vec<Value>);

impl FirstRows {
    pub fn of(text: &Text) -> Result<Self, Error> {
        let mut parser = LineParser::new(TickField::None);
        let mut lines = text.lines_from(0)?;
        let (mut rows, mut bytes) = (Vec::new(), 0);
        while rows.len() < SAMPLE_ROWS && lines.offset < SAMPLE_BYTES * 8 && lines.advance_to_text()? {
            bytes += lines.line.len() as u64;
            if bytes > SAMPLE_BYTES * if rows.len() < 3 { 8 } else { 1 } {
                break;
            }
            match parser.read(lines.trimmed()) {
                Line::State(state) => rows.push(json_of(lines.trimmed(), state.has_prefix).value()),
                _ => bytes -= lines.line.len() as u64,
            }
        }
        Ok(Self(rows))
    }

    /// The keys of the rows, and those one object further in, in the order met.
    pub fn field_names(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        let ends = self.0.iter().take(3).chain(self.0.last());
        let names = ends.flat_map(members).flat_map(|(name, value)| {
            let inner = members(value).map(move |(own, _)| format!("{name}.{own}"));
            (!value.is_container()).then(|| name.to_owned()).into_iter().chain(inner)
        });
        names.filter(|name| seen.insert(name.clone())).take(SAMPLE_ROWS).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|row| row.field(name).is_some())
    }

    pub fn are_all(&self, count: usize) -> bool {
        count == self.0.len()
    }

    pub fn has_in_a_list(&self, name: &str) -> bool {
        let mut fields = self.0.iter().flat_map(members);
        fields.any(
            |(_, value)| matches!(value, Value::List(items) if items.iter().any(|item| item.field(name).is_some())),
        )
    }

    /// Of the rows that have the field. `None` if it is ever no tick.
    pub fn ticks(&self, field: &str) -> Option<Vec<(Tick, &Value)>> {
        let values = self.0.iter().filter_map(|row| Some((field_in(row, field)?, row)));
        values.map(|(value, row)| Some((tick_in(value)?, row))).collect()
    }

    /// The fields whose whole numbers mostly rise, those that are named like a tick first.
    pub fn rising_fields(&self) -> Vec<String> {
        let rises = |name: &String| {
            let ticks = self.ticks(name).unwrap_or_default();
            let count = |order| ticks.windows(2).filter(|pair| pair[0].0.cmp(&pair[1].0) == order).count();
            let (up, down) = (count(std::cmp::Ordering::Less), count(std::cmp::Ordering::Greater));
            ticks.len() * 2 >= self.0.len() && (up > down * 4 || (is_counter(name) && up > down))
        };
        let mut names: Vec<_> = self.field_names().into_iter().filter(rises).collect();
        names.sort_by_key(|name| !is_counter(name));
        names
    }

    /// If most ticks have several rows: the fields that tell them apart, the likeliest first.
    pub fn identities(&self, tick_field: &str) -> Option<Vec<String>> {
        let ticks = self.ticks(tick_field)?;
        let groups: Vec<_> = ticks.chunk_by(|a, b| a.0 == b.0).collect();
        if groups.iter().filter(|rows| rows.len() > 1).count() * 2 <= groups.len() {
            return None;
        }
        let tells_apart = |name: &String| {
            let ids_of = |rows: &[(Tick, &Value)]| -> Vec<Segment> {
                let ids = rows.iter().filter_map(|(_, row)| row.field(name));
                ids.filter(|id| id.number().is_none_or(|number| number.to_f64().fract() == 0.0))
                    .map(Value::as_key)
                    .collect()
            };
            let each: Vec<_> = groups.iter().map(|rows| ids_of(rows)).collect();
            let are_distinct = each.iter().all(|ids| ids.iter().collect::<HashSet<_>>().len() == ids.len());
            let count = each.iter().map(Vec::len).sum::<usize>();
            let recur = groups.len() == 1 || each.iter().flatten().collect::<HashSet<_>>().len() * 4 <= count * 3;
            are_distinct && count * 4 >= ticks.len() * 3 && (recur || id_rank(name, ENTITIES).is_some())
        };
        let mut names: Vec<_> = self.field_names().into_iter().filter(tells_apart).collect();
        names.sort_by_key(|name| id_rank(name, ENTITIES).unwrap_or(u8::MAX));
        Some(names)
    }

    /// If the ticks begin again, as where each entity has all its rows in turn: the fields that change only then.
    pub fn identities_in_turn(&self, tick_field: &str) -> Vec<String> {
        let ticks = self.ticks(tick_field).unwrap_or_default();
        let turns: Vec<_> = ticks.chunk_by(|a, b| a.0 < b.0).collect();
        let tells_apart = |name: &String| {
            let id_of = |rows: &&[(Tick, &Value)]| {
                let id = rows[0].1.field(name)?;
                rows.iter().all(|(_, row)| row.field(name) == Some(id)).then(|| id.as_key())
            };
            turns.iter().map(id_of).collect::<Option<HashSet<_>>>().is_some_and(|ids| ids.len() == turns.len())
        };
        let has_turns = turns.len() > 1 && turns.len() * 2 <= ticks.len();
        self.field_names().into_iter().filter(|name| has_turns && tells_apart(name)).collect()
    }
}

pub fn is_counter(name: &str) -> bool {
    let words = words::in_name(name);
    let is_amount =
        words.iter().any(|word| ["time", "ms", "rate", "duration", "anim", "animation"].contains(&word.as_str()));
    !is_amount && words.iter().any(|word| COUNTERS.contains(&word.as_str()))
}

fn members(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let fields = if let Value::Struct(fields) = value { &fields[..] } else { &[] };
    fields.iter().map(|(name, value)| (&**name, value))
}

pub fn field_in<'a>(row: &'a Value, name: &str) -> Option<&'a Value> {
    row.field(name).or_else(|| name.split('.').try_fold(row, Value::field))
}

pub fn json_of(line: &[u8], has_prefix: bool) -> JsonText<'_> {
    JsonText(&line[if has_prefix { object_start(line).unwrap_or(0) } else { 0 }..])
}

pub fn ask_for_identity(tick_field: &str, candidates: &[String]) -> Error {
    let names = words::listed(candidates.iter().map(|name| format!("`{name}`")));
    Error::new(format!("several rows have the same `{tick_field}`, and differ in {names}")).help(format!(
        "If each is an entity, say what identifies it, as in {}. If each is a state, give --tick-field none.",
        flag("id-field", &candidates[0])
    ))
}

struct Row {
    run: u32,
    tick: Tick,
    /// A hash.
    id: Option<u64>,
    json: Range<usize>,
}

/// The rows may come in any order. Returns the lines, and the rows that replaced another of their tick and id.
pub fn gather(text: &Text, tick_field: &TickField, id_field: &str, job: &Job) -> Result<(Text, Tally), Error> {
    let (mut rows, json) = read_rows(text, tick_field, id_field)?;
    rows.sort_by_key(|row| (row.run, row.tick));
    let mut out = TextWriter::new(job)?;
    let mut replaced = Tally::default();
    for of_tick in rows.chunk_by(|a, b| (a.run, a.tick) == (b.run, b.tick)) {
        let latest: HashMap<_, _> = of_tick.iter().filter_map(|row| Some((row.id?, row.json.start))).collect();
        let kept = of_tick.iter().filter(|row| row.id.is_none_or(|id| latest[&id] == row.json.start));
        let kept: Vec<_> = kept.map(|row| &json[row.json.clone()]).collect();
        let tick = of_tick[0].tick;
        replaced = replaced.and(Tally { count: of_tick.len() - kept.len(), first: tick.0 as usize });
        out.write(format!(r#"{{"{TICK_KEY}":{tick},"{ENTITIES}":["#).as_bytes())?;
        out.write(&kept.join(&b","[..]))?;
        out.write(b"]}\n")?;
    }
    Ok((out.finish()?, replaced))
}

fn read_rows(text: &Text, tick_field: &TickField, id_field: &str) -> Result<(Vec<Row>, Vec<u8>), Error> {
    let mut parser = LineParser::new(tick_field.clone());
    let mut lines = text.lines_from(0)?;
    let (mut rows, mut json) = (Vec::new(), Vec::new());
    let (mut run, mut first_tick) = (0, Tick::LIMIT);
    let mut last_ticks = HashMap::new();
    while lines.advance_to_text()? {
        let Line::State(state) = parser.read(lines.trimmed()) else { continue };
        if state.class != Class::Timed {
            continue;
        }
        let row = json_of(lines.trimmed(), state.has_prefix);
        let id = row.member(id_field).map(|id| xxh3_64(id.0));
        // An entity that is back at the first tick begins another run.
        if id.is_some() && state.tick <= first_tick && last_ticks.get(&id).is_some_and(|last| *last > state.tick) {
            (run, first_tick) = (run + 1, state.tick);
            last_ticks.clear();
        }
        first_tick = first_tick.min(state.tick);
        last_ticks.insert(id, state.tick);

        let start = json.len();
        let kept = row.members().filter(|(key, _)| ![tick_field.name(), OWN_TICK_KEY].contains(&&*key.text()));
        let members: Vec<_> = kept.map(|(key, value)| [key.0, b":", value.0].concat()).collect();
        json.extend([b"{", &members.join(&b","[..])[..], b"}"].concat());
        rows.push(Row { run, tick: state.tick, id, json: start..json.len() });
        if json.len() > WHOLE_LIMIT_BYTES {
            return Err(too_large_to_hold());
        }
    }
    Ok((rows, json))
}
