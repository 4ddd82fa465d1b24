//! Measures: one value for a whole run, such as `highest(player.y) - lowest(player.y)`.
//!
//! A [`Measure`] is arithmetic over summaries. Each [`Tally`] gathers one summary as it is shown the ticks in order.

use super::check;
use super::diagnostic::Diagnostic;
use super::parse::{self, Arithmetic, Form, Operator, Syntax};
use super::{Evaluator, Expression, SymbolTable, ValueRef};
use crate::base::{Tick, words};
use crate::inspect::{Number, Shape, Value};
use crate::sim::TickContext;

const SUMMARIES: [(&str, Summary); 8] = [
    ("times", Summary::Times),
    ("ticks", Summary::Ticks),
    ("first", Summary::First),
    ("highest", Summary::Highest),
    ("lowest", Summary::Lowest),
    ("mean", Summary::Mean),
    ("total", Summary::Total),
    ("final", Summary::Final),
];

#[derive(Clone, Debug)]
pub struct Measure {
    formula: Formula,
    parts: Vec<Part>,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub unit: Unit,
}

/// What its value counts, as far as the formula tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// A tick of the run.
    Moment,
    /// A number of ticks.
    Duration,
    Other,
}

#[derive(Clone, Debug)]
enum Formula {
    Constant(Number),
    /// An index into the parts.
    Part(usize),
    Combined(Arithmetic, Box<Formula>, Box<Formula>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Summary {
    Times,
    Ticks,
    First,
    Highest,
    Lowest,
    Mean,
    Total,
    Final,
}

#[derive(Clone, Debug)]
struct Part {
    summary: Summary,
    subject: Expression,
    /// Only the ticks on which it holds count.
    filter: Option<Expression>,
}

impl Measure {
    pub fn parse(text: &str, symbols: &SymbolTable) -> Result<Self, Diagnostic> {
        let mut reader = Reader { text, symbols, parts: Vec::new() };
        let (formula, unit) = reader.formula(&parse::parse(text)?)?;
        Ok(Self { formula, parts: reader.parts, unit })
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.parts.iter().flat_map(|part| [&part.subject].into_iter().chain(&part.filter))
    }

    pub fn tallies(&self) -> Vec<Tally> {
        self.parts.iter().map(Tally::new).collect()
    }

    /// `None` where a part has no value, or it would divide by zero.
    pub fn value(&self, tallies: &[Tally]) -> Option<Value> {
        self.formula.value(tallies)
    }
}

impl Formula {
    fn value(&self, tallies: &[Tally]) -> Option<Value> {
        match self {
            Self::Constant(number) => Some(Value::Number(*number)),
            Self::Part(index) => tallies[*index].value(),
            Self::Combined(kind, left, right) => {
                let [left, right] = [left, right].map(|side| side.value(tallies));
                if *kind == Arithmetic::Divide && right.as_ref()?.number()?.to_f64() == 0.0 {
                    return None;
                }
                ValueRef::from(left.as_ref()).combine(*kind, right.as_ref().into()).to_value()
            }
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    symbols: &'a SymbolTable,
    parts: Vec<Part>,
}

impl Reader<'_> {
    fn formula(&mut self, syntax: &Syntax<'_>) -> Result<(Formula, Unit), Diagnostic> {
        match &syntax.form {
            Form::Literal(Value::Number(number)) => Ok((Formula::Constant(*number), Unit::Other)),
            Form::Negate(inner) => {
                let zero = Box::new(Formula::Constant(Number::Int(0)));
                Ok((Formula::Combined(Arithmetic::Subtract, zero, Box::new(self.formula(inner)?.0)), Unit::Other))
            }
            Form::Binary(Operator::Arithmetic(kind), left, right) => {
                let (left, left_unit) = self.formula(left)?;
                let (right, right_unit) = self.formula(right)?;
                let is_sum = matches!(kind, Arithmetic::Add | Arithmetic::Subtract);
                // Dividing by a written number is how ticks are made into seconds.
                let is_share =
                    *kind == Arithmetic::Divide && right_unit == Unit::Other && matches!(right, Formula::Part(_));
                let unit = if left_unit != Unit::Other && (is_sum || is_share) { Unit::Duration } else { Unit::Other };
                Ok((Formula::Combined(*kind, Box::new(left), Box::new(right)), unit))
            }
            Form::Call(name, arguments) if let Some((_, summary)) = SUMMARIES.iter().find(|(own, _)| own == name) => {
                self.part(*summary, arguments, syntax)
            }
            _ => Err(self.not_a_measure(syntax)),
        }
    }

    fn part(
        &mut self,
        summary: Summary,
        arguments: &[Syntax<'_>],
        call: &Syntax<'_>,
    ) -> Result<(Formula, Unit), Diagnostic> {
        let is_of_condition = matches!(summary, Summary::Times | Summary::Ticks | Summary::First);
        let (subject, filter) = match arguments {
            [condition] if is_of_condition => (self.condition(condition)?, None),
            _ if is_of_condition => {
                return Err(Diagnostic::new(
                    call.span.clone(),
                    "this takes one condition",
                    "As in `times(event(died))`.",
                ));
            }
            [value] => (self.value(summary, value)?, None),
            [value, condition] => (self.value(summary, value)?, Some(self.condition(condition)?)),
            _ => {
                let message = "this takes a value, and perhaps a condition for the ticks that count";
                return Err(Diagnostic::new(call.span.clone(), message, "As in `mean(player.vx, input.right)`."));
            }
        };
        let unit = match (summary, &arguments[0].form) {
            (Summary::First, _) | (Summary::Highest | Summary::Lowest | Summary::Final, Form::Name("tick")) => {
                Unit::Moment
            }
            (Summary::Ticks, _) => Unit::Duration,
            _ => Unit::Other,
        };
        self.parts.push(Part { summary, subject, filter });
        Ok((Formula::Part(self.parts.len() - 1), unit))
    }

    fn compile(&self, syntax: &Syntax<'_>) -> Result<Expression, Diagnostic> {
        Ok(Expression(check::compile(self.text, syntax, self.symbols)?.into()))
    }

    fn condition(&self, syntax: &Syntax<'_>) -> Result<Expression, Diagnostic> {
        let condition = self.compile(syntax)?;
        check::require_truth(condition.shape(), self.text, syntax.span.clone()).map(|()| condition)
    }

    fn value(&self, summary: Summary, syntax: &Syntax<'_>) -> Result<Expression, Diagnostic> {
        let value = self.compile(syntax)?;
        let shape = value.shape();
        if summary == Summary::Final || *shape == Shape::Number || shape.is_unknown() {
            return Ok(value);
        }
        let message = format!("`{}` is {}, not a number", &self.text[syntax.span.clone()], shape.noun());
        Err(Diagnostic::new(syntax.span.clone(), message, "Count a condition with `times` or `ticks`."))
    }

    fn not_a_measure(&self, syntax: &Syntax<'_>) -> Diagnostic {
        let quoted = self.text[syntax.span.clone()].trim();
        let names = SUMMARIES.map(|(name, _)| name);
        let help = match (&syntax.form, self.compile(syntax)) {
            (_, Ok(expression)) if *expression.shape() == Shape::Bool => {
                format!("Write `times({quoted})`, or use `ticks` or `first`.")
            }
            (_, Ok(_)) => format!("Write `final({quoted})`, or use `highest`, `lowest`, `mean` or `total`."),
            (Form::Call(name, _), Err(_)) => words::suggest(name, names),
            (_, Err(diagnostic)) => return diagnostic,
        };
        Diagnostic::new(syntax.span.clone(), format!("`{quoted}` is not one value for the whole run"), help)
    }
}

/// One summary of the ticks so far.
#[derive(Clone)]
pub struct Tally {
    summary: Summary,
    subject: Evaluator,
    filter: Option<Evaluator>,
    count: i64,
    held: bool,
    kept: Option<Value>,
}

impl Tally {
    fn new(part: &Part) -> Self {
        let filter = part.filter.as_ref().map(Evaluator::new);
        Self {
            summary: part.summary,
            subject: Evaluator::new(&part.subject),
            filter,
            count: 0,
            held: false,
            kept: None,
        }
    }

    pub fn push(&mut self, context: &TickContext<'_>) {
        self.subject.push(context);
        if let Some(filter) = &mut self.filter {
            filter.push(context);
            if !filter.holds() {
                return;
            }
        }
        match self.summary {
            Summary::Times | Summary::Ticks | Summary::First => self.note_truth(context.tick),
            Summary::Final => self.kept = self.subject.value().to_value(),
            Summary::Highest => self.fold(Arithmetic::Max),
            Summary::Lowest => self.fold(Arithmetic::Min),
            Summary::Mean | Summary::Total => self.fold(Arithmetic::Add),
        }
    }

    fn note_truth(&mut self, tick: Tick) {
        let holds = self.subject.holds();
        let is_new_hit = holds && !self.held;
        self.held = holds;
        self.count += i64::from(if self.summary == Summary::Times { is_new_hit } else { holds });
        if holds && self.kept.is_none() {
            self.kept = Some(Value::int(tick.0.into()));
        }
    }

    fn fold(&mut self, kind: Arithmetic) {
        let new @ ValueRef::Number(_) = self.subject.value() else { return };
        self.count += 1;
        self.kept = self.kept.as_ref().map_or(new, |kept| ValueRef::from(Some(kept)).combine(kind, new)).to_value();
    }

    fn value(&self) -> Option<Value> {
        match self.summary {
            Summary::Times | Summary::Ticks => Some(Value::int(self.count)),
            Summary::Total => self.kept.clone().or(Some(Value::int(0))),
            Summary::Mean => Some(Value::float(self.kept.as_ref()?.number()?.to_f64() / self.count as f64)),
            Summary::First | Summary::Highest | Summary::Lowest | Summary::Final => self.kept.clone(),
        }
    }
}
