//! A checked expression, ready to evaluate.

use super::parse::{Arithmetic, Bitwise, Relation};
use crate::game::Observation;
use crate::inspect::{Name, Path, Projection, Segment, Shape, Value};

#[derive(Clone, Debug)]
pub struct Program {
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub text: String,
    pub root: Op,
    pub shape: Shape,
    /// Fills each tick's slots from the state.
    pub projection: Projection,
    /// The slots that are filled from the inputs and the log.
    pub readings: Vec<(usize, TickRead)>,
    pub slot_count: usize,
    /// The conditions of `held`, innermost first. Each tick counts how long each has been true.
    pub streaks: Vec<Op>,
    /// What a search should mention if it never finds it.
    pub expectations: Vec<Expectation>,
    pub id_fields: Vec<Name>,
    /// How many earlier ticks evaluation reads directly. Streaks make this less than `look_back`.
    pub rows_kept: u32,
    pub look_back: u32,
    pub observation: Observation,
}

#[derive(Clone, Debug)]
pub enum Op {
    Constant(Value),
    Tick,
    /// A value extracted from this tick.
    Slot(usize),
    /// The element of the enclosing function at this depth.
    Element(usize),
    Key(usize),
    Member(Box<Op>, Vec<Segment>),
    Index(Box<Op>, Box<Op>),
    /// Notes whether the operand was present, as the expectation of this number.
    Expect(usize, Box<Op>),
    /// Notes whether the operand was true, likewise.
    ExpectTrue(usize, Box<Op>),
    Not(Box<Op>),
    And(Box<Op>, Box<Op>),
    Or(Box<Op>, Box<Op>),
    Compare(Relation, Box<Op>, Box<Op>),
    Arithmetic(Arithmetic, Box<Op>, Box<Op>),
    /// Notes, as the expectation of this number, whether two numbers ever gave no result.
    Bitwise {
        kind: Bitwise,
        left: Box<Op>,
        right: Box<Op>,
        expectation: usize,
    },
    Apply(Function, Box<Op>),
    Previous(Box<Op>),
    Changed(Box<Op>),
    /// The condition is `to` now and was not a tick earlier.
    Turned {
        to: bool,
        condition: Box<Op>,
    },
    Streak {
        index: usize,
        ticks: u32,
    },
    /// `held` inside a function, where each element has its own past.
    Held {
        condition: Box<Op>,
        ticks: u32,
    },
    Quantify {
        quantifier: Quantifier,
        collection: Box<Op>,
        depth: usize,
        test: Box<Op>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Round,
    Number,
    Len,
    IsNan,
    Exists,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Any,
    All,
    Count,
}

#[derive(Clone, Debug)]
pub enum TickRead {
    Button {
        player: usize,
        button: usize,
    },
    Axis {
        player: usize,
        axis: usize,
    },
    Pointer {
        player: usize,
    },
    Raw {
        player: usize,
        part: RawPart,
    },
    /// The name of the tick's first command.
    Command {
        player: usize,
    },
    DrawCount,
    /// The fields of this tick's events of this name, as a list.
    Events(String),
}

#[derive(Clone, Debug)]
pub enum Expectation {
    /// With the full path, where it is a plain one.
    Present {
        text: String,
        path: Option<Path>,
    },
    Event(String),
    /// Something is so at some tick, such as that a value is the name it is compared with. Holds what to say if not.
    Sometimes(String),
    /// Something is so at no tick. Holds what to say if it is.
    Never(String),
}

#[derive(Clone, Debug)]
pub enum RawPart {
    Key(String),
    Motion,
    Wheel,
    Text,
    TimeStep,
}
