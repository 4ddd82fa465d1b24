//! An expression in a form that reads a row of single values, so that it can run without the game.

use std::sync::Arc;

use super::program::{Op, Program};
use super::{Evaluator, Expression, ValueRef};
use crate::game::Observation;
use crate::inspect::{Path, Projection, Segment, Value};

#[derive(Clone)]
pub struct FlatExpression {
    /// Its state is a list with one value for each of `paths`.
    pub expression: Expression,
    pub paths: Vec<Path>,
    /// How the original reads each of them.
    reads: Vec<Op>,
}

impl Expression {
    /// `None` if it needs the game's events or draws, or ranges over a collection.
    pub fn flat(&self) -> Option<FlatExpression> {
        let mut program = Program::clone(&self.0);
        let slots = self.0.projection.slots();
        let mut paths = Vec::new();
        let mut reads = Vec::new();
        let mut is_possible = program.observation == Observation::Off;
        let path_of = |op: &Op| {
            let (base, steps) = if let Op::Member(base, steps) = op { (&**base, &steps[..]) } else { (op, &[][..]) };
            slots
                .iter()
                .find(|(slot, ..)| matches!(base, Op::Slot(own) if own == slot))
                .map(|(_, path, _)| path.extended(steps))
        };
        let mut pending: Vec<_> = program.streaks.iter_mut().chain([&mut program.root]).collect();
        while let Some(op) = pending.pop() {
            is_possible &= !matches!(op, Op::Quantify { .. } | Op::Index(..));
            if let Some(path) = path_of(op) {
                reads.push(std::mem::replace(op, Op::Slot(self.0.slot_count + paths.len())));
                paths.push(path);
            } else {
                pending.extend(op.operands());
            }
        }
        program.projection = Projection::default();
        for index in 0..paths.len() {
            program.projection.add(&[Segment::index(index)], self.0.slot_count + index, None);
        }
        program.slot_count += paths.len();
        is_possible.then(|| FlatExpression { expression: Self(Arc::new(program)), paths, reads })
    }
}

impl FlatExpression {
    #[cfg(feature = "cli")]
    pub fn reads_inputs(&self) -> bool {
        !self.expression.0.readings.is_empty()
    }

    /// The value of each path on the tick that `original`, an evaluator of the original, saw last.
    pub fn row<'a>(&'a self, original: &'a Evaluator) -> impl Iterator<Item = Option<Value>> {
        self.reads.iter().map(|read| original.value_of(read)).map(ValueRef::to_value)
    }
}

impl Op {
    fn operands(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Constant(_) | Self::Tick | Self::Slot(_) | Self::Element(_) | Self::Key(_) | Self::Streak { .. } => {
                Vec::new()
            }
            Self::Member(one, _)
            | Self::Expect(_, one)
            | Self::ExpectTrue(_, one)
            | Self::Not(one)
            | Self::Apply(_, one)
            | Self::Previous(one)
            | Self::Changed(one)
            | Self::Turned { condition: one, .. }
            | Self::Held { condition: one, .. } => vec![one],
            Self::Index(one, other)
            | Self::And(one, other)
            | Self::Or(one, other)
            | Self::Compare(_, one, other)
            | Self::Arithmetic(_, one, other)
            | Self::Bitwise { left: one, right: other, .. }
            | Self::Quantify { collection: one, test: other, .. } => vec![one, other],
        }
    }
}
