//! Resolving names and checking types: from syntax to a [`Program`].

mod bits;
mod calls;
mod paths;

#[cfg(feature = "window")]
pub use calls::FUNCTIONS;

use super::SymbolTable;
use super::diagnostic::{Diagnostic, Span};
use super::parse::{Form, Operator, Relation, Syntax};
use super::program::{Expectation, Function, Op, Program, TickRead};
use crate::base::words;
use crate::game::Observation;
use crate::inspect::{FieldFilter, Projection, Segment, Shape, Value};

pub fn compile(text: &str, syntax: &Syntax<'_>, symbols: &SymbolTable) -> Result<Program, Diagnostic> {
    let mut checker = Checker {
        text,
        symbols,
        slots: Vec::new(),
        scopes: Vec::new(),
        streaks: Vec::new(),
        expectations: Vec::new(),
        reach: LookBack::default(),
        furthest: LookBack::default(),
    };
    let Checked { op, shape } = checker.check(syntax)?;
    let mut projection = Projection::default();
    let mut readings = Vec::new();
    let slot_count = checker.slots.len();
    for (index, slot) in checker.slots.into_iter().enumerate() {
        match slot {
            Slot::State { steps, filter } => projection.add(&steps, index, filter),
            Slot::Reading(reading) => readings.push((index, reading)),
        }
    }
    let reads_log = readings.iter().any(|(_, reading)| matches!(reading, TickRead::DrawCount | TickRead::Events(_)));
    Ok(Program {
        text: text.to_owned(),
        root: op,
        shape,
        projection,
        readings,
        slot_count,
        streaks: checker.streaks,
        expectations: checker.expectations,
        id_fields: symbols.schema.id_fields.clone(),
        rows_kept: checker.furthest.rows,
        look_back: checker.furthest.ticks,
        observation: if reads_log { Observation::On } else { Observation::Off },
    })
}

struct Checked {
    op: Op,
    shape: Shape,
}

impl Checked {
    fn truth(op: Op) -> Self {
        Self { op, shape: Shape::Bool }
    }

    fn number(op: Op) -> Self {
        Self { op, shape: Shape::Number }
    }

    fn constant(value: Value) -> Self {
        let mut shape = Shape::Unseen;
        shape.learn(&value);
        Self { op: Op::Constant(value), shape }
    }
}

enum Slot {
    State { steps: Vec<Segment>, filter: Option<FieldFilter> },
    Reading(TickRead),
}

/// The names that one `element => ...` binds.
struct Scope<'a> {
    key: Option<&'a str>,
    element: &'a str,
    shape: Shape,
    /// The fields of the element that the body reads; `None` once it reads all of it.
    used: Option<FieldFilter>,
}

/// How far into the past the part being checked is evaluated.
#[derive(Clone, Copy, Default)]
struct LookBack {
    ticks: u32,
    rows: u32,
    /// Each level may evaluate its operand more than once, so they are limited.
    levels: u32,
}

struct Checker<'a> {
    text: &'a str,
    symbols: &'a SymbolTable,
    slots: Vec<Slot>,
    scopes: Vec<Scope<'a>>,
    streaks: Vec<Op>,
    expectations: Vec<Expectation>,
    reach: LookBack,
    furthest: LookBack,
}

pub fn require_truth(shape: &Shape, text: &str, span: Span) -> Result<(), Diagnostic> {
    if *shape == Shape::Bool || shape.is_unknown() {
        return Ok(());
    }
    let quoted = text[span.clone()].trim();
    let example = match shape {
        Shape::Number => format!("{quoted} > 0"),
        Shape::Enum(_) | Shape::Text(_) => format!("{quoted} == {}", shape.names().first().unwrap_or(&"\"text\"")),
        _ => format!("changed({quoted})"),
    };
    Err(Diagnostic::new(
        span,
        format!("`{quoted}` is {}, not true or false", shape.noun()),
        format!("Test it, as in `{example}`."),
    ))
}

impl<'a> Checker<'a> {
    fn quote(&self, syntax: &Syntax<'_>) -> &'a str {
        &self.text[syntax.span.clone()]
    }

    fn check(&mut self, syntax: &Syntax<'a>) -> Result<Checked, Diagnostic> {
        match &syntax.form {
            Form::Literal(value) => Ok(Checked::constant(value.clone())),
            Form::Name(_) | Form::Member(..) => self.path(syntax),
            Form::Index(base, index) => self.index(base, index),
            Form::Not(operand) => Ok(Checked::truth(Op::Not(self.truth(operand)?))),
            Form::Negate(operand) => Ok(Checked::number(Op::Apply(Function::Negate, self.number(operand)?))),
            Form::Binary(operator, left, right) => self.binary(*operator, [left, right], syntax.span.clone()),
            Form::Call(name, arguments) => self.call(name, arguments, syntax.span.clone()),
            Form::Lambda { .. } => Err(Diagnostic::new(
                syntax.span.clone(),
                "`=>` cannot stand here",
                "It belongs in `any`, `all`, `count` or `event`.",
            )),
        }
    }

    fn binary(
        &mut self,
        operator: Operator,
        [left, right]: [&Syntax<'a>; 2],
        span: Span,
    ) -> Result<Checked, Diagnostic> {
        Ok(match operator {
            Operator::And => Checked::truth(Op::And(self.truth(left)?, self.truth(right)?)),
            Operator::Or => Checked::truth(Op::Or(self.truth(left)?, self.truth(right)?)),
            Operator::Arithmetic(kind) => {
                Checked::number(Op::Arithmetic(kind, self.number(left)?, self.number(right)?))
            }
            Operator::Bitwise(kind) => self.bitwise(kind, [left, right], span)?,
            Operator::Compare(relation @ (Relation::Equal | Relation::NotEqual)) => {
                Checked::truth(self.equality(relation, left, right)?)
            }
            Operator::Compare(relation) => {
                Checked::truth(Op::Compare(relation, self.number(left)?, self.number(right)?))
            }
        })
    }

    fn truth(&mut self, syntax: &Syntax<'a>) -> Result<Box<Op>, Diagnostic> {
        let checked = self.check(syntax)?;
        require_truth(&checked.shape, self.text, syntax.span.clone())?;
        Ok(Box::new(checked.op))
    }

    fn number(&mut self, syntax: &Syntax<'a>) -> Result<Box<Op>, Diagnostic> {
        let checked = self.check(syntax)?;
        self.require_number(checked, syntax)
    }

    fn require_number(&self, Checked { op, shape }: Checked, syntax: &Syntax<'_>) -> Result<Box<Op>, Diagnostic> {
        let quoted = self.quote(syntax);
        let help = match &shape {
            Shape::Number | Shape::Unseen | Shape::Open(_) => return Ok(Box::new(op)),
            Shape::Struct(_) => format!("Pick a field: {}.", words::listed(shape.names())),
            Shape::List(_) | Shape::Map(_) | Shape::Tuple(_) => format!("Pick an element, or use `len({quoted})`."),
            Shape::Text(_) => format!("Compare it with `==` or `!=`, or read it with `number({quoted})`."),
            _ => "Compare it with `==` or `!=`.".to_owned(),
        };
        Err(Diagnostic::new(syntax.span.clone(), format!("`{quoted}` is {}, not a number", shape.noun()), help))
    }

    fn equality(&mut self, relation: Relation, left: &Syntax<'a>, right: &Syntax<'a>) -> Result<Op, Diagnostic> {
        let is_label = |syntax: &Syntax<'_>| match &syntax.form {
            Form::Name(name) => !self.is_known_name(name),
            form => matches!(form, Form::Literal(_)),
        };
        let (subject, label) = if is_label(left) && !is_label(right) { (right, left) } else { (left, right) };
        let checked = self.check(subject)?;
        let other = match &label.form {
            Form::Name(name) if self.is_variant(name, &checked.shape) => {
                Checked::constant(Value::Text((*name).to_owned().into()))
            }
            _ => self.check(label)?,
        };
        let doubt = match &other.op {
            Op::Constant(Value::Text(name))
                if relation == Relation::Equal || matches!(checked.shape, Shape::Enum(_)) =>
            {
                self.check_label(name, &checked.shape, subject, label)?
            }
            _ => None,
        };
        if !are_comparable(&checked.shape, &other.shape) {
            let subject_text = self.quote(subject);
            let label_text = self.quote(label);
            let message =
                format!("`{subject_text}` is {} but `{label_text}` is {}", checked.shape.noun(), other.shape.noun());
            return Err(Diagnostic::new(label.span.clone(), message, "Compare values of the same kind."));
        }
        let comparison = Op::Compare(relation, Box::new(checked.op), Box::new(other.op));
        let Some(doubt) = doubt else { return Ok(comparison) };
        self.expectations.push(Expectation::Sometimes(doubt));
        Ok(Op::ExpectTrue(self.expectations.len() - 1, Box::new(comparison)))
    }

    /// Whether a bare name beside a value of this shape is meant as one of its variants.
    fn is_variant(&self, name: &str, shape: &Shape) -> bool {
        let is_free = !self.is_known_name(name);
        match shape {
            Shape::Enum(_) => is_free || shape.names().contains(&name),
            Shape::Number | Shape::Bool => false,
            _ => is_free && (name.starts_with(char::is_uppercase) || words::closest(name, shape.names()).is_some()),
        }
    }

    /// An enum's variants are all known. Of other values only a search can tell, so this returns what the search must look out for.
    fn check_label(
        &self,
        name: &str,
        shape: &Shape,
        subject: &Syntax<'_>,
        label: &Syntax<'_>,
    ) -> Result<Option<String>, Diagnostic> {
        let known = shape.names();
        let subject = self.quote(subject);
        let help =
            if known.is_empty() { String::new() } else { format!(" {}", words::suggest(name, known.iter().copied())) };
        match shape {
            _ if known.contains(&name) => Ok(None),
            Shape::Enum(_) => {
                Err(Diagnostic::new(label.span.clone(), format!("`{subject}` has no variant `{name}`"), help.trim()))
            }
            _ => Ok(Some(format!("`{subject}` was never `{name}`.{help}"))),
        }
    }

    fn add_slot(&mut self, slot: Slot) -> Op {
        self.slots.push(slot);
        Op::Slot(self.slots.len() - 1)
    }

    fn expect(&mut self, expectation: Expectation, op: Op) -> Op {
        self.expectations.push(expectation);
        Op::Expect(self.expectations.len() - 1, Box::new(op))
    }
}

fn are_comparable(a: &Shape, b: &Shape) -> bool {
    use Shape::{Bool, Enum, List, Map, Number, Struct, Text, Tuple};
    match (a, b) {
        (Bool, Bool) | (Number, Number) | (Text(_) | Enum(_), Text(_) | Enum(_)) => true,
        (List(_) | Tuple(_), List(_) | Tuple(_)) | (Struct(_) | Map(_), Struct(_) | Map(_)) => true,
        // A trace writes a variant with data as an object with its name as the one key.
        (Struct(_), Text(Some(labels))) => labels.iter().any(|label| a.names().contains(&label.as_ref())),
        _ => a.is_unknown() || b.is_unknown(),
    }
}
