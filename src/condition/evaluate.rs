//! Running a checked expression over consecutive ticks.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::program::{Op, Program, Quantifier, RawPart, TickRead};
use super::warnings::{SeenName, SeenNames};
use super::{Expression, ValueRef};
use crate::base::{Tick, words};
use crate::game::{PlayerInput, RawInput};
use crate::inspect::{Name, Number, Segment, Value};
use crate::sim::TickContext;

/// In a longer collection an element is found by a hash of its identity.
const LONGEST_SEARCHED: usize = 16;

/// What the expression needs of one tick.
#[derive(Clone)]
struct TickRow {
    tick: Tick,
    slots: Vec<Option<Value>>,
    streaks: Vec<u32>,
}

/// Fed ticks in order. Its value is right once it has seen the expression's look-back, or tick 0.
#[derive(Clone)]
pub struct Evaluator {
    program: Arc<Program>,
    /// A ring of the latest rows, which are reused so that a tick allocates nothing.
    rows: Vec<TickRow>,
    newest: usize,
    seen_names: Vec<Cell<SeenName>>,
    event_names: Vec<&'static str>,
    /// Where each identity is in a long collection of this tick's rows, by that collection's address.
    positions: RefCell<BTreeMap<usize, HashMap<Segment, usize>>>,
}

/// One element that an enclosing `any`, `all` or `count` is testing.
struct BoundElement<'a, 'outer> {
    depth: usize,
    collection_op: &'a Op,
    collection: &'a Value,
    position: usize,
    age: u32,
    outer: Option<&'outer BoundElement<'a, 'outer>>,
}

type Bound<'a, 'outer> = Option<&'outer BoundElement<'a, 'outer>>;

impl Evaluator {
    pub fn new(expression: &Expression) -> Self {
        let program = Arc::clone(&expression.0);
        let seen_names = vec![Cell::default(); program.expectations.len()];
        Self {
            program,
            rows: Vec::new(),
            newest: 0,
            seen_names,
            event_names: Vec::new(),
            positions: RefCell::default(),
        }
    }

    #[inline]
    pub fn push(&mut self, context: &TickContext<'_>) {
        let previous = self.newest;
        if !self.positions.get_mut().is_empty() {
            self.positions.take();
        }
        if self.rows.len() <= self.program.rows_kept as usize {
            let slots = vec![None; self.program.slot_count];
            let streaks = vec![0; self.program.streaks.len()];
            self.rows.push(TickRow { tick: context.tick, slots, streaks });
        }
        self.newest = if self.newest + 1 < self.rows.len() { self.newest + 1 } else { 0 };
        let row = &mut self.rows[self.newest];
        row.tick = context.tick;
        for slot in &mut row.slots {
            // A number owns nothing, and this spares a call to drop it.
            if let Some(Value::Number(_)) = slot { std::mem::forget(slot.take()) } else { *slot = None }
        }
        context.state.extract(&self.program.projection, &mut row.slots);
        for (slot, reading) in &self.program.readings {
            row.slots[*slot] = read(reading, context);
        }
        for event in &context.log.events {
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
    pub fn value(&self) -> ValueRef<'_> {
        if self.rows.is_empty() { ValueRef::Absent } else { self.evaluate(&self.program.root, 0, None) }
    }

    #[inline]
    pub fn holds(&self) -> bool {
        !self.rows.is_empty() && self.is_true(&self.program.root, 0, None)
    }

    pub(super) fn value_of<'a>(&'a self, op: &'a Op) -> ValueRef<'a> {
        self.evaluate(op, 0, None)
    }

    pub fn seen_names(&self) -> SeenNames {
        SeenNames::new(self.seen_names.iter().map(Cell::get).collect(), self.event_names.clone())
    }

    /// The row `age` ticks ago. Before the first there is the first: `prev(x)` at tick 0 is `x`.
    #[inline]
    fn row(&self, age: u32) -> &TickRow {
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
                let now = self.evaluate(operand, age, bound);
                let before = self.evaluate(operand, age + 1, bound);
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
        self.seen_names[expectation]
            .update(|so_far| so_far.max(if is_met { SeenName::Found } else { SeenName::Missed }));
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
    fn operand<'a>(&'a self, op: &'a Op, age: u32, bound: Bound<'a, '_>) -> ValueRef<'a> {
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

    fn evaluate<'a>(&'a self, op: &'a Op, age: u32, bound: Bound<'a, '_>) -> ValueRef<'a> {
        match op {
            Op::Constant(_) | Op::Expect(..) => self.operand(op, age, bound),
            Op::Tick => ValueRef::Number(Number::Int(self.row(age).tick.0.into())),
            Op::Slot(slot) => self.row(age).slots[*slot].as_ref().into(),
            Op::Element(depth) => binding_at(bound, *depth).and_then(|binding| self.element(binding, age)).into(),
            Op::Key(depth) => binding_at(bound, *depth).map_or(ValueRef::Absent, key_of),
            Op::Member(base, steps) => self.evaluate(base, age, bound).member(steps),
            Op::Index(base, key) => {
                let base = self.evaluate(base, age, bound).container();
                let key = self.evaluate(key, age, bound).as_key();
                base.zip(key).and_then(|(base, key)| base.child(&key)).into()
            }
            Op::Arithmetic(kind, left, right) => {
                self.operand(left, age, bound).combine(*kind, self.operand(right, age, bound))
            }
            Op::Bitwise { kind, left, right, expectation } => {
                let operands = [left, right].map(|side| self.operand(side, age, bound));
                let [ValueRef::Number(left), ValueRef::Number(right)] = operands else { return ValueRef::Absent };
                let result = kind.apply(left, right);
                self.note(*expectation, result.is_none());
                result.map_or(ValueRef::Absent, ValueRef::Number)
            }
            Op::Apply(function, operand) => self.evaluate(operand, age, bound).apply(*function),
            Op::Previous(operand) => self.evaluate(operand, age + 1, bound),
            Op::Quantify { quantifier, collection: collection_op, depth, test } => {
                let Some(collection) = self.evaluate(collection_op, age, bound).container() else {
                    return ValueRef::Absent;
                };
                let mut outcomes = (0..collection.child_count()).map(|position| {
                    self.is_true(
                        test,
                        age,
                        Some(&BoundElement { depth: *depth, collection_op, collection, position, age, outer: bound }),
                    )
                });
                match quantifier {
                    Quantifier::Any => ValueRef::Bool(outcomes.any(|passed| passed)),
                    Quantifier::All => ValueRef::Bool(outcomes.all(|passed| passed)),
                    Quantifier::Count => {
                        ValueRef::Number(Number::Int(outcomes.filter(|&passed| passed).count() as i64))
                    }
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
            | Op::Held { .. } => ValueRef::Bool(self.is_true(op, age, bound)),
        }
    }

    /// The bound element as it was `age` ticks ago, found by its identity.
    fn element<'a>(&'a self, binding: &BoundElement<'a, '_>, age: u32) -> Option<&'a Value> {
        if age == binding.age {
            return binding.collection.child_at(binding.position);
        }
        let ids = &self.program.id_fields;
        let identity = binding.collection.identity_at(binding.position, ids);
        let earlier = self.evaluate(binding.collection_op, age, binding.outer).container()?;
        let in_place = if earlier.identity_at(binding.position, ids) == identity {
            earlier.child_at(binding.position)
        } else {
            None
        };
        in_place.or_else(|| self.find(earlier, &identity))
    }

    fn find<'a>(&self, collection: &'a Value, identity: &Segment) -> Option<&'a Value> {
        let count = collection.child_count();
        if count <= LONGEST_SEARCHED || matches!((collection, identity), (Value::List(_), Segment::Number(_))) {
            return collection.child(identity);
        }
        let each =
            (0..count).rev().map(|position| (collection.identity_at(position, &self.program.id_fields), position));
        let mut known = self.positions.borrow_mut();
        let positions = known.entry(std::ptr::from_ref(collection).addr()).or_insert_with(|| each.collect());
        collection.child_at(*positions.get(identity)?)
    }
}

fn binding_at<'a, 'outer>(bound: Bound<'a, 'outer>, depth: usize) -> Bound<'a, 'outer> {
    std::iter::successors(bound, |binding| binding.outer).find(|binding| binding.depth == depth)
}

fn key_of<'a>(binding: &BoundElement<'a, '_>) -> ValueRef<'a> {
    match binding.collection {
        Value::Map(entries) => Some(&entries[binding.position].0).into(),
        Value::Struct(fields) => {
            let name = &fields[binding.position].0;
            name.parse().map_or(ValueRef::Text(name), |number| ValueRef::Number(Number::Int(number)))
        }
        _ => ValueRef::Number(Number::Int(binding.position as i64)),
    }
}

fn read(reading: &TickRead, context: &TickContext<'_>) -> Option<Value> {
    let controller = |player: &usize| {
        context.player_inputs.get(*player).map(|player_input| player_input.controller).unwrap_or_default()
    };
    let point = |[x, y]: [f64; 2]| {
        Value::Struct(vec![(Name::Borrowed("x"), Value::float(x)), (Name::Borrowed("y"), Value::float(y))])
    };
    Some(match reading {
        TickRead::Button { player, button } => Value::Bool(controller(player).is_held(*button)),
        TickRead::Axis { player, axis } => Value::float(controller(player).axis(*axis)),
        TickRead::Pointer { player } => point(controller(player).pointer()?),
        TickRead::Raw { player, part } => {
            let raw = context.player_inputs.get(*player).map_or(RawInput::NONE, PlayerInput::raw);
            match part {
                RawPart::Key(name) => Value::Bool(raw.is_held(name)),
                RawPart::Motion => point(raw.motion()),
                RawPart::Wheel => point(raw.wheel()),
                RawPart::Text => Value::Text(raw.text.clone().into()),
                RawPart::TimeStep => Value::float(raw.time_step()?),
            }
        }
        TickRead::Command { player } => {
            let command = context.player_inputs.get(*player)?.commands.first()?;
            Value::Text(command.split(|c| !words::is_word_character(c)).next()?.to_owned().into())
        }
        TickRead::DrawCount => Value::int(context.log.draws.len() as i64),
        TickRead::Events(name) => {
            let named = context.log.events.iter().filter(|event| event.name == name);
            Some(named.map(|event| event.fields.clone()).collect::<Vec<_>>())
                .filter(|events| !events.is_empty())
                .map(Value::List)?
        }
    })
}
