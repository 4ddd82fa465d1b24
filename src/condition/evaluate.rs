//! Running a checked expression over consecutive ticks.

use std::cell::Cell;
use std::cmp::Ordering;
use std::sync::Arc;

use super::doubts::{Sighting, Sightings};
use super::program::{Op, Program, Quantifier, Reading};
use super::{Expression, Item};
use crate::base::{Tick, words};
use crate::inspect::{Name, Number, Value};
use crate::sim::Moment;

/// What the expression needs of one tick.
#[derive(Clone)]
struct Row {
    tick: Tick,
    slots: Vec<Option<Value>>,
    streaks: Vec<u32>,
}

/// Fed ticks in order. Its value is right once it has seen the expression's look-back, or tick 0.
#[derive(Clone)]
pub struct Evaluator {
    program: Arc<Program>,
    /// A ring of the latest rows, which are reused so that a tick allocates nothing.
    rows: Vec<Row>,
    newest: usize,
    sightings: Vec<Cell<Sighting>>,
    event_names: Vec<&'static str>,
}

/// One element that an enclosing `any`, `all` or `count` is testing.
struct Binding<'a, 'outer> {
    depth: usize,
    collection_op: &'a Op,
    collection: &'a Value,
    position: usize,
    age: u32,
    outer: Option<&'outer Binding<'a, 'outer>>,
}

type Bound<'a, 'outer> = Option<&'outer Binding<'a, 'outer>>;

impl Evaluator {
    pub fn new(expression: &Expression) -> Self {
        let program = Arc::clone(&expression.0);
        let sightings = vec![Cell::default(); program.expectations.len()];
        Self { program, rows: Vec::new(), newest: 0, sightings, event_names: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, moment: &Moment<'_>) {
        let previous = self.newest;
        if self.rows.len() <= self.program.rows_kept as usize {
            let (slots, streaks) = (vec![None; self.program.slot_count], vec![0; self.program.streaks.len()]);
            self.rows.push(Row { tick: moment.tick, slots, streaks });
        }
        self.newest = if self.newest + 1 < self.rows.len() { self.newest + 1 } else { 0 };
        let row = &mut self.rows[self.newest];
        row.tick = moment.tick;
        for slot in &mut row.slots {
            // A number owns nothing, and this spares a call to drop it.
            if let Some(Value::Number(_)) = slot { std::mem::forget(slot.take()) } else { *slot = None }
        }
        moment.state.extract(&self.program.projection, &mut row.slots);
        for (slot, reading) in &self.program.readings {
            row.slots[*slot] = read(reading, moment);
        }
        for event in &moment.log.events {
            if !self.event_names.contains(&event.name) {
                self.event_names.push(event.name);
            }
        }
        for (index, condition) in self.program.streaks.iter().enumerate() {
            let streak = if self.is_true(condition, 0, None) { self.rows[previous].streaks[index] + 1 } else { 0 };
            self.rows[self.newest].streaks[index] = streak;
        }
    }

    /// The value at the latest tick pushed.
    pub fn value(&self) -> Item<'_> {
        if self.rows.is_empty() { Item::Absent } else { self.evaluate(&self.program.root, 0, None) }
    }

    #[inline]
    pub fn holds(&self) -> bool {
        !self.rows.is_empty() && self.is_true(&self.program.root, 0, None)
    }

    pub(super) fn value_of<'a>(&'a self, op: &'a Op) -> Item<'a> {
        self.evaluate(op, 0, None)
    }

    pub fn sightings(&self) -> Sightings {
        Sightings::new(self.sightings.iter().map(Cell::get).collect(), self.event_names.clone())
    }

    /// The row `age` ticks ago. Before the first there is the first: `prev(x)` at tick 0 is `x`.
    #[inline]
    fn row(&self, age: u32) -> &Row {
        let age = (age as usize).min(self.rows.len() - 1);
        &self.rows[self.newest.checked_sub(age).unwrap_or_else(|| self.newest + self.rows.len() - age)]
    }

    fn is_true<'a>(&'a self, op: &'a Op, age: u32, bound: Bound<'a, '_>) -> bool {
        match op {
            Op::ExpectTrue(expectation, operand) => {
                let is_true = self.is_true(operand, age, bound);
                self.note(*expectation, is_true);
                is_true
            }
            Op::Not(operand) => !self.is_true(operand, age, bound),
            Op::And(left, right) => self.is_true(left, age, bound) && self.is_true(right, age, bound),
            Op::Or(left, right) => self.is_true(left, age, bound) || self.is_true(right, age, bound),
            Op::Compare(relation, left, right) if let Some(order) = self.float_against_constant(left, right, age) => {
                relation.admits(Some(order))
            }
            Op::Compare(relation, left, right) => {
                self.operand(left, age, bound).relates(*relation, self.operand(right, age, bound))
            }
            Op::Changed(operand) => {
                let (now, before) = (self.evaluate(operand, age, bound), self.evaluate(operand, age + 1, bound));
                now.is_present() && before.is_present() && !now.is_same(before)
            }
            Op::Turned { to, condition } => {
                self.is_true(condition, age, bound) == *to && self.is_true(condition, age + 1, bound) != *to
            }
            Op::Streak { index, ticks } => self.row(age).streaks[*index] >= *ticks,
            Op::Held { condition, ticks } => {
                let age = age.min(self.rows.len() as u32 - 1);
                (age + ticks) as usize <= self.rows.len()
                    && (age..age + ticks).all(|age| self.is_true(condition, age, bound))
            }
            _ => self.evaluate(op, age, bound).is_true(),
        }
    }

    #[inline]
    fn note(&self, expectation: usize, is_met: bool) {
        self.sightings[expectation]
            .update(|so_far| so_far.max(if is_met { Sighting::Found } else { Sighting::Missed }));
    }

    /// The commonest comparison, without making items of its sides.
    #[inline(always)]
    fn float_against_constant(&self, left: &Op, right: &Op, age: u32) -> Option<Ordering> {
        let (Op::Expect(expectation, operand), Op::Constant(Value::Number(constant))) = (left, right) else {
            return None;
        };
        let (Op::Slot(slot), limit @ (Number::Int(_) | Number::Double(_))) = (&**operand, constant) else {
            return None;
        };
        let Some(Value::Number(Number::Double(value))) = &self.row(age).slots[*slot] else { return None };
        self.note(*expectation, true);
        value.partial_cmp(&limit.to_f64())
    }

    /// Most operands are a constant or a plain path, which this reads without a call.
    #[inline]
    fn operand<'a>(&'a self, op: &'a Op, age: u32, bound: Bound<'a, '_>) -> Item<'a> {
        match op {
            Op::Constant(value) => Some(value).into(),
            Op::Expect(expectation, operand) => {
                let item = match **operand {
                    Op::Slot(slot) => self.row(age).slots[slot].as_ref().into(),
                    _ => self.evaluate(operand, age, bound),
                };
                self.note(*expectation, item.is_present());
                item
            }
            _ => self.evaluate(op, age, bound),
        }
    }

    fn evaluate<'a>(&'a self, op: &'a Op, age: u32, bound: Bound<'a, '_>) -> Item<'a> {
        match op {
            Op::Constant(_) | Op::Expect(..) => self.operand(op, age, bound),
            Op::Tick => Item::Number(Number::Int(self.row(age).tick.0.into())),
            Op::Slot(slot) => self.row(age).slots[*slot].as_ref().into(),
            Op::Element(depth) => binding_at(bound, *depth).and_then(|binding| self.element(binding, age)).into(),
            Op::Key(depth) => binding_at(bound, *depth).map_or(Item::Absent, key_of),
            Op::Member(base, steps) => {
                self.evaluate(base, age, bound).container().and_then(|base| base.get(steps)).into()
            }
            Op::Index(base, key) => {
                let (base, key) =
                    (self.evaluate(base, age, bound).container(), self.evaluate(key, age, bound).as_key());
                base.zip(key).and_then(|(base, key)| base.child(&key)).into()
            }
            Op::Arithmetic(kind, left, right) => {
                self.operand(left, age, bound).combine(*kind, self.operand(right, age, bound))
            }
            Op::Apply(function, operand) => self.evaluate(operand, age, bound).apply(*function),
            Op::Previous(operand) => self.evaluate(operand, age + 1, bound),
            Op::Quantify { quantifier, collection: collection_op, depth, test } => {
                let Some(collection) = self.evaluate(collection_op, age, bound).container() else {
                    return Item::Absent;
                };
                let mut outcomes = (0..collection.child_count()).map(|position| {
                    self.is_true(
                        test,
                        age,
                        Some(&Binding { depth: *depth, collection_op, collection, position, age, outer: bound }),
                    )
                });
                match quantifier {
                    Quantifier::Any => Item::Bool(outcomes.any(|passed| passed)),
                    Quantifier::All => Item::Bool(outcomes.all(|passed| passed)),
                    Quantifier::Count => Item::Number(Number::Int(outcomes.filter(|&passed| passed).count() as i64)),
                }
            }
            Op::ExpectTrue(..)
            | Op::Not(_)
            | Op::And(..)
            | Op::Or(..)
            | Op::Compare(..)
            | Op::Changed(_)
            | Op::Turned { .. }
            | Op::Streak { .. }
            | Op::Held { .. } => Item::Bool(self.is_true(op, age, bound)),
        }
    }

    /// The bound element as it was `age` ticks ago, found by its identity.
    fn element<'a>(&'a self, binding: &Binding<'a, '_>, age: u32) -> Option<&'a Value> {
        if age == binding.age {
            return binding.collection.child_at(binding.position);
        }
        let ids = &self.program.id_fields;
        let identity = binding.collection.identity_at(binding.position, ids);
        let earlier = self.evaluate(binding.collection_op, age, binding.outer).container()?;
        let in_place =
            earlier.child_at(binding.position).filter(|_| earlier.identity_at(binding.position, ids) == identity);
        in_place.or_else(|| earlier.child(&identity))
    }
}

fn binding_at<'a, 'outer>(bound: Bound<'a, 'outer>, depth: usize) -> Bound<'a, 'outer> {
    std::iter::successors(bound, |binding| binding.outer).find(|binding| binding.depth == depth)
}

fn key_of<'a>(binding: &Binding<'a, '_>) -> Item<'a> {
    match binding.collection {
        Value::Map(entries) => Some(&entries[binding.position].0).into(),
        Value::Struct(fields) => {
            let name = &fields[binding.position].0;
            name.parse().map_or(Item::Text(name), |number| Item::Number(Number::Int(number)))
        }
        _ => Item::Number(Number::Int(binding.position as i64)),
    }
}

fn read(reading: &Reading, moment: &Moment<'_>) -> Option<Value> {
    let pad = |player: &usize| moment.frames.get(*player).map(|frame| frame.pad).unwrap_or_default();
    Some(match reading {
        Reading::Button { player, button } => Value::Bool(pad(player).is_held(*button)),
        Reading::Axis { player, axis } => Value::float(pad(player).axis(*axis)),
        Reading::Pointer { player } => {
            let [x, y] = pad(player).pointer()?.map(Value::float);
            Value::Struct(vec![(Name::Borrowed("x"), x), (Name::Borrowed("y"), y)])
        }
        Reading::Command { player } => {
            let command = moment.frames.get(*player)?.commands.first()?;
            Value::Text(command.split(|c| !words::is_word_character(c)).next()?.to_owned().into())
        }
        Reading::DrawCount => Value::int(moment.log.draws.len() as i64),
        Reading::Events(name) => {
            let named = moment.log.events.iter().filter(|event| event.name == name);
            Some(named.map(|event| event.fields.clone()).collect::<Vec<_>>())
                .filter(|events| !events.is_empty())
                .map(Value::List)?
        }
    })
}
