//! Seeking and reading on in a trace. A line is looked into only as far as its reader asks.

use std::cell::OnceCell;
use std::sync::Arc;

use super::index::Stretch;
use super::line::TickField;
use super::rows::json_of;
use super::text::Lines;
use super::{Trace, extras};
use crate::base::{Error, Job, Tick};
use crate::game::TickLog;
use crate::game::scene::Scene;
use crate::inspect::{Inspect, JsonText, Leaf, LeafFilter, Projection, Value};
use crate::session::record::{OWN_TICK_KEY, TICK_KEY, keys};
use crate::sim::{Stop, TickContext};

pub struct TraceReader {
    pub trace: Arc<Trace>,
    pub job: Job,
    pub tick: Tick,
    place: Option<Place>,
}

struct Place {
    /// Its line is the state's.
    lines: Lines,
    stretch: Stretch,
    /// How many states of the stretch have been read.
    read: u32,
}

impl TraceReader {
    pub fn new(trace: &Arc<Trace>, job: &Job) -> Self {
        Self { trace: Arc::clone(trace), job: job.clone(), tick: Tick::ZERO, place: None }
    }

    pub fn seek(&mut self, tick: Tick) -> Result<(), Stop> {
        let Some(stretch) = self.trace.index().stretch_at(tick) else { return Ok(()) };
        if self.place.as_ref().is_none_or(|place| place.stretch.first != stretch.first || self.tick > tick) {
            self.enter(stretch)?;
        }
        while self.advance_within(tick)? {}
        Ok(())
    }

    pub fn advance_within(&mut self, limit: Tick) -> Result<bool, Stop> {
        if self.job.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        let Some(place) = &mut self.place else { return Ok(false) };
        match place.stretch.tick_at(place.read) {
            Some(next) if next > limit => return Ok(false),
            Some(next) => {
                next_line(&mut place.lines).map_err(|error| error.in_file(&self.trace.path))?;
                place.read += 1;
                self.tick = next;
            }
            None => match self.trace.index().stretch_after(self.tick) {
                Some(stretch) if stretch.first <= limit => self.enter(stretch)?,
                _ => return Ok(false),
            },
        }
        Ok(true)
    }

    /// Goes to its first state.
    fn enter(&mut self, stretch: Stretch) -> Result<(), Error> {
        let mut open = self.place.take().map(|place| place.lines);
        let near = open.take_if(|lines| lines.skip_to(stretch.offset));
        let mut lines = near.map_or_else(|| self.trace.text.lines_from(stretch.offset), Ok)?;
        (0..=stretch.skip).try_for_each(|_| next_line(&mut lines)).map_err(|error| error.in_file(&self.trace.path))?;
        self.place = Some(Place { lines, stretch, read: 1 });
        self.tick = stretch.first;
        Ok(())
    }

    pub fn json(&self) -> JsonText<'_> {
        self.place.as_ref().map_or(JsonText(b"null"), |place| json_of(place.lines.trimmed(), place.stretch.has_prefix))
    }

    pub fn state(&self) -> LineState<'_> {
        let hides_tick = *self.trace.survey.tick_field() == TickField::Usual;
        LineState { json: self.json(), hides_tick, tree: OnceCell::new() }
    }

    #[inline]
    pub fn read<T>(&self, read: impl FnOnce(&TickContext<'_>) -> T) -> Result<T, Stop> {
        let (state, symbols) = (self.state(), &self.trace.symbols);
        let plain = TickContext::of_state(self.tick, &state);
        if !symbols.has_log && symbols.controls.is_none() {
            return Ok(read(&plain));
        }
        let (mut log, mut inputs) = (TickLog::default(), Vec::new());
        for (key, text) in self.json().members().filter(|(key, _)| key.inside().starts_with(b"@")) {
            match (&*key.text(), &symbols.controls) {
                (key @ (keys::EVENTS | keys::LOG | keys::RNG), _) => extras::add_to_log(key, &text.value(), &mut log)?,
                (keys::INPUT, Some(controls)) => {
                    let value = text.value();
                    inputs
                        .extend(extras::players_in(&value).iter().map(|player| extras::player_input(player, controls)));
                }
                _ => {}
            }
        }
        Ok(read(&TickContext { player_inputs: &inputs, log: &log, ..plain }))
    }

    /// After an error the scene has all that could be drawn.
    pub fn draw(&self, scene: &mut Scene) -> Result<(), Error> {
        let schema = &self.trace.symbols.schema;
        scene.y_up = schema.positions.y_up;
        let wants_positions = self.trace.painter.draw(self.json(), scene);
        if wants_positions != Ok(false) {
            scene.mark_positions(&self.state().tree(), schema);
        }
        wants_positions.map(drop)
    }
}

fn next_line(lines: &mut Lines) -> Result<(), Error> {
    if lines.advance_to_text()? { Ok(()) } else { Err(Error::new("the file became shorter while it was read")) }
}

/// A line without its tick and its `@` keys, which only a path that names them reaches.
pub struct LineState<'a> {
    json: JsonText<'a>,
    hides_tick: bool,
    tree: OnceCell<Value>,
}

impl Inspect for LineState<'_> {
    fn extract(&self, projection: &Projection, row: &mut [Option<Value>]) {
        if projection.takes_the_whole() {
            self.tree().extract(projection, row)
        } else {
            self.json.extract(projection, row)
        }
    }

    fn tree(&self) -> Value {
        let mut state = self.json.value();
        let tick_key = if state.field(OWN_TICK_KEY).is_some() { OWN_TICK_KEY } else { TICK_KEY };
        if let Value::Struct(fields) = &mut state {
            fields.retain(|(name, _)| !(keys::ALL.contains(&&**name) || (self.hides_tick && name == tick_key)));
        }
        state
    }

    fn leaves(&self, filter: &LeafFilter, visit: &mut dyn FnMut(&Leaf<'_>)) {
        self.tree.get_or_init(|| self.tree()).leaves(filter, visit);
    }
}
