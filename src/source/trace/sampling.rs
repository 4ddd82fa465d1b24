//! What is learnt from a few of a trace's states: identities, positions and the number of players.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::identity::Lists;
use super::options::TraceChoices;
use super::reader::TraceReader;
use super::{Trace, extras};
use crate::base::{Error, Job, Tick, words};
use crate::inspect::{Inspect, Name, Plane, PositionRule, Segment, Value, coordinates_in};
use crate::session::record::keys;

/// Consecutive states are read at this many places, spread over the trace.
const PLACES: u32 = 8;
const BYTES_PER_PLACE: usize = 64 << 10;
/// A longer state takes too much memory to be worth a look.
const LONGEST_STATE_BYTES: usize = 1 << 20;

pub struct Samples {
    /// Each is consecutive states.
    runs: Vec<Vec<Value>>,
    pub players: usize,
}

impl Samples {
    pub fn of(trace: &Arc<Trace>, job: &Job) -> Result<Self, Error> {
        let span = trace.span();
        let mut reader = TraceReader::new(trace, job);
        let mut samples = Self { runs: Vec::new(), players: 1 };
        for place in 0..PLACES {
            let tick = span.from + span.count() / PLACES * place;
            reader.seek(if place == 0 { tick } else { tick.max(reader.tick) })?;
            let (mut states, mut bytes) = (Vec::new(), 0);
            while reader.json().0.len() <= LONGEST_STATE_BYTES
                && (bytes < BYTES_PER_PLACE || (place == 0 && states.len() < 2))
            {
                bytes += reader.json().0.len();
                states.push(reader.state().tree());
                let input = reader.json().member(keys::INPUT).map(|input| input.value());
                samples.players = samples.players.max(input.map_or(0, |input| extras::players_in(&input).len()));
                if !reader.advance_within(Tick::LIMIT)? {
                    break;
                }
            }
            samples.runs.push(states);
        }
        Ok(samples)
    }

    /// The first and last state of each place.
    fn few(&self) -> impl Iterator<Item = &Value> {
        self.runs.iter().flat_map(|states| [states.first(), states.last()]).flatten()
    }

    /// Where things are in the course of the run.
    #[cfg(feature = "window")]
    pub fn extent(&self, rule: &PositionRule) -> Option<crate::game::scene::Area> {
        let found = self.few().flat_map(|state| rule.find_all(state, &[]));
        let points = found.map(|(_, at)| crate::Point::from(rule.project(at).point));
        crate::game::scene::Area::around(points.filter(|point| point.is_finite()))
    }

    pub fn id_fields(&self, given: &[String], choices: &mut TraceChoices, warnings: &mut Vec<String>) -> Vec<Name> {
        let lists = Lists::of(&self.runs);
        let fields = lists.id_fields(given);
        warnings.extend(lists.reorder_warnings(&fields));
        let more: Vec<_> = lists.candidates().into_iter().filter(|name| !choices.id_fields.contains(name)).collect();
        choices.id_fields.extend(more);
        fields
    }

    /// A 3D game is seen from above, unless its things are further apart in y than in z.
    pub fn position_rule(
        &self,
        fields: Vec<String>,
        (plane, y_up): (Option<Plane>, Option<bool>),
        choices: &mut TraceChoices,
        warnings: &mut Vec<String>,
    ) -> PositionRule {
        let mut holders = BTreeSet::new();
        self.few().for_each(|state| collect_holders(state, &mut holders));
        choices.positions = holders.into_iter().collect();

        let rule = PositionRule { fields, ..PositionRule::default() };
        let found: Vec<_> = self.few().flat_map(|state| rule.find_all(state, &[])).map(|(_, at)| at).collect();
        let is_chosen = |name: &String| {
            found.iter().flatten().any(|(path, _)| path.to_string().to_lowercase().contains(&name.to_lowercase()))
        };
        if let Some(name) =
            rule.fields.first().filter(|name| if rule.has_patterns() { found.is_empty() } else { !is_chosen(name) })
        {
            let help = words::suggest(name, choices.positions.iter().map(String::as_str));
            let help = if choices.positions.is_empty() { "" } else { &help };
            warnings
                .push(format!("No position was found in `{}`. {help}", rule.fields.join(",")).trim_end().to_owned());
        }
        let spread = |axis: usize| {
            let values =
                found.iter().filter_map(|at| at.get(axis)).map(|(_, value)| *value).filter(|value| value.is_finite());
            values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
        };
        choices.is_3d = found.iter().any(|at| at.len() > 2);
        let plane = plane.unwrap_or(if spread(2) > spread(1).max(0.0) { Plane::Xz } else { Plane::Xy });
        PositionRule { plane, y_up: y_up.unwrap_or(choices.is_3d), ..rule }
    }
}

/// The names of the fields that could hold a position.
fn collect_holders(value: &Value, names: &mut BTreeSet<String>) {
    const MOST_CHILDREN: usize = 64;
    for position in 0..value.child_count().min(MOST_CHILDREN) {
        let Some(child) = value.child_at(position) else { continue };
        let is_vector = child.child_count() <= 3 && coordinates_in(child).is_some();
        match value.identity_at(position, &[]) {
            Segment::Name(name) if is_vector => drop(names.insert(name.into_owned())),
            _ => collect_holders(child, names),
        }
    }
}
