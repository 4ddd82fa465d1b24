//! The functions of the language.

use super::paths::states_only;
use super::{Checked, Checker, LookBack, Scope, Slot};
use crate::base::{Tick, words};
use crate::condition::diagnostic::{Diagnostic, Span};
use crate::condition::item::number_in;
use crate::condition::parse::{Arithmetic, Bitwise, Form, Relation, Syntax};
use crate::condition::program::{Expectation, Function, Op, Quantifier, TickRead};
use crate::inspect::{FieldFilter, Number, Shape, Value};

/// Each function with an example of its use.
pub const FUNCTIONS: [(&str, &str); 21] = [
    ("abs", "abs(player.vx)"),
    ("all", "all(patrols, p => p.x > 0)"),
    ("any", "any(patrols, p => p.x > 0)"),
    ("ceil", "ceil(player.x)"),
    ("changed", "changed(player.coins)"),
    ("count", "count(patrols, p => p.x > 0)"),
    ("entered", "entered(player.motion, Fall)"),
    ("event", "event(\"hit\", e => e.damage > 3)"),
    ("exists", "exists(patrols[2])"),
    ("exited", "exited(player.motion, Fall)"),
    ("floor", "floor(player.x / 16)"),
    ("held", "held(player.vx == 0, 30)"),
    ("is_nan", "is_nan(player.x)"),
    ("len", "len(patrols)"),
    ("max", "max(player.vx, 0)"),
    ("min", "min(player.vx, 0)"),
    ("number", "number(label)"),
    ("prev", "prev(player.y)"),
    ("round", "round(player.x)"),
    ("sqrt", "sqrt(player.x)"),
    ("xor", "xor(flags, prev(flags))"),
];

const MAX_PAST_LEVELS: u32 = 8;
/// A minute at 60 ticks a second: each of these rows holds a whole collection.
const MAX_ROWS: u32 = 3_600;

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, name: &str, arguments: &[Syntax<'a>], span: Span) -> Result<Checked, Diagnostic> {
        match (name, arguments) {
            ("Some", [x]) => self.check(x),
            ("abs", [x]) => Ok(Checked::number(Op::Apply(Function::Abs, self.number(x)?))),
            ("sqrt", [x]) => Ok(Checked::number(Op::Apply(Function::Sqrt, self.number(x)?))),
            ("floor", [x]) => Ok(Checked::number(Op::Apply(Function::Floor, self.number(x)?))),
            ("ceil", [x]) => Ok(Checked::number(Op::Apply(Function::Ceil, self.number(x)?))),
            ("round", [x]) => Ok(Checked::number(Op::Apply(Function::Round, self.number(x)?))),
            ("xor", [left, right]) => self.bitwise(Bitwise::Xor, [left, right], span),
            ("number", [text]) => self.number_from(text),
            ("is_nan", [x]) => Ok(Checked::truth(Op::Apply(Function::IsNan, self.number(x)?))),
            ("exists", [x]) => Ok(Checked::truth(Op::Apply(Function::Exists, Box::new(self.check(x)?.op)))),
            ("len", [x]) => self.len(x),
            ("min", [first, rest @ ..]) if !rest.is_empty() => self.fold(Arithmetic::Min, first, rest),
            ("max", [first, rest @ ..]) if !rest.is_empty() => self.fold(Arithmetic::Max, first, rest),
            ("prev", [x]) => {
                let Checked { op, shape } = self.looking_back(1, 1, span, |checker| checker.check(x))?;
                Ok(Checked { op: Op::Previous(Box::new(op)), shape })
            }
            ("changed", [x]) => {
                let operand = self.looking_back(1, 1, span, |checker| checker.check(x))?;
                Ok(Checked::truth(Op::Changed(Box::new(operand.op))))
            }
            ("entered" | "exited", [subject, state @ ..]) if state.len() <= 1 => {
                let condition = self.looking_back(1, 1, span, |checker| match state {
                    [state] => checker.equality(Relation::Equal, subject, state).map(Box::new),
                    _ => checker.truth(subject),
                })?;
                Ok(Checked::truth(Op::Turned { to: name == "entered", condition }))
            }
            ("held", [condition, ticks]) => self.held(condition, ticks, span),
            ("any", [collection, test]) => self.quantify_state(Quantifier::Any, collection, test),
            ("all", [collection, test]) => self.quantify_state(Quantifier::All, collection, test),
            ("count", [collection, test]) => self.quantify_state(Quantifier::Count, collection, test),
            ("event", [event, test @ ..]) if test.len() <= 1 => self.event(event, test.first(), span),
            _ => Err(match FUNCTIONS.iter().find(|(known, _)| *known == name) {
                Some((_, example)) => {
                    let message = format!("`{name}` cannot take {}", words::counted(arguments.len(), "argument"));
                    Diagnostic::new(span, message, format!("Write it like `{example}`."))
                }
                None => {
                    let help = words::suggest(name, FUNCTIONS.map(|(known, _)| known));
                    Diagnostic::new(span.start..span.start + name.len(), format!("there is no function `{name}`"), help)
                }
            }),
        }
    }

    fn fold(&mut self, kind: Arithmetic, first: &Syntax<'a>, rest: &[Syntax<'a>]) -> Result<Checked, Diagnostic> {
        let first = *self.number(first)?;
        let op = rest
            .iter()
            .try_fold(first, |so_far, next| Ok(Op::Arithmetic(kind, Box::new(so_far), self.number(next)?)))?;
        Ok(Checked::number(op))
    }

    fn number_from(&mut self, text: &Syntax<'a>) -> Result<Checked, Diagnostic> {
        let Checked { op, shape } = self.check(text)?;
        let quoted = self.quote(text);
        let problem = match (&op, &shape) {
            (Op::Constant(Value::Text(literal)), _) if number_in(literal).is_none() => "spells no number".to_owned(),
            (_, Shape::Text(_) | Shape::Number | Shape::Unseen | Shape::Open(_)) => {
                let expectation = Expectation::Sometimes(format!("`{quoted}` never spelt a number."));
                return Ok(Checked::number(self.expect(expectation, Op::Apply(Function::Number, Box::new(op)))));
            }
            _ => format!("is {}, not text", shape.noun()),
        };
        let help = "`number` reads text such as \"12\", \"-0.5\" or \"0x75\".";
        Err(Diagnostic::new(text.span.clone(), format!("`{quoted}` {problem}"), help))
    }

    fn len(&mut self, collection: &Syntax<'a>) -> Result<Checked, Diagnostic> {
        let checked = self.check(collection)?;
        if !matches!(checked.shape, Shape::Text(_)) {
            self.element_shape(&checked.shape, collection)?;
            self.narrow(&checked, Some(FieldFilter::default()));
        }
        Ok(Checked::number(Op::Apply(Function::Len, Box::new(checked.op))))
    }

    /// Extracts only these fields of a collection's elements.
    fn narrow(&mut self, collection: &Checked, used: Option<FieldFilter>) {
        if let (Shape::List(_) | Shape::Map(_) | Shape::Open(_), Op::Expect(_, op)) =
            (&collection.shape, &collection.op)
            && let Op::Slot(slot) = **op
            && let Slot::State { filter, .. } = &mut self.slots[slot]
        {
            *filter = used;
        }
    }

    fn looking_back<T>(
        &mut self,
        ticks: u32,
        rows: u32,
        span: Span,
        check: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let outer = self.reach;
        self.reach = LookBack { ticks: outer.ticks + ticks, rows: outer.rows + rows, levels: outer.levels + 1 };
        if self.reach.levels > MAX_PAST_LEVELS {
            let message = format!("functions of the past are nested more than {MAX_PAST_LEVELS} deep");
            return Err(Diagnostic::new(span, message, "Use `held` for a long stretch."));
        }
        if self.reach.rows > MAX_ROWS {
            let message = format!("inside `=>`, `held` looks back at most {MAX_ROWS} ticks");
            return Err(Diagnostic::new(span, message, "Put `held` around the whole `any` or `all`."));
        }
        self.furthest.ticks = self.furthest.ticks.max(self.reach.ticks);
        self.furthest.rows = self.furthest.rows.max(self.reach.rows);
        let checked = check(self);
        self.reach = outer;
        checked
    }

    fn held(&mut self, condition: &Syntax<'a>, ticks: &Syntax<'a>, span: Span) -> Result<Checked, Diagnostic> {
        let ticks = match ticks.form {
            Form::Literal(Value::Number(Number::Int(count @ 1..))) if count <= Tick::LIMIT.0.into() => count as u32,
            _ => {
                return Err(Diagnostic::new(
                    ticks.span.clone(),
                    "`held` needs a number of ticks",
                    "Write a whole number from 1, such as 30.",
                ));
            }
        };
        if self.scopes.is_empty() {
            let condition = self.looking_back(ticks - 1, 0, span, |checker| checker.truth(condition))?;
            self.streaks.push(*condition);
            return Ok(Checked::truth(Op::Streak { index: self.streaks.len() - 1, ticks }));
        }
        let condition = self.looking_back(ticks - 1, ticks - 1, span, |checker| checker.truth(condition))?;
        Ok(Checked::truth(Op::Held { condition, ticks }))
    }

    fn quantify_state(
        &mut self,
        quantifier: Quantifier,
        collection: &Syntax<'a>,
        test: &Syntax<'a>,
    ) -> Result<Checked, Diagnostic> {
        let checked = self.check(collection)?;
        let element = self.element_shape(&checked.shape, collection)?;
        self.quantify(quantifier, checked, element, test)
    }

    fn quantify(
        &mut self,
        quantifier: Quantifier,
        collection: Checked,
        shape: Shape,
        test: &Syntax<'a>,
    ) -> Result<Checked, Diagnostic> {
        let Form::Lambda { key, element, body } = &test.form else {
            return Err(Diagnostic::new(
                test.span.clone(),
                "a test of each element belongs here",
                "Write it like `p => p.x > 0`.",
            ));
        };
        let ids = FieldFilter { on_the_way: Vec::new(), whole: self.symbols.schema.id_fields.clone() };
        let depth = self.scopes.len();
        self.scopes.push(Scope { key: *key, element, shape, used: Some(ids) });
        let test = self.truth(body)?;
        let used = self.scopes.pop().and_then(|scope| scope.used);
        self.narrow(&collection, used);
        let op = Op::Quantify { quantifier, collection: Box::new(collection.op), depth, test };
        Ok(if quantifier == Quantifier::Count { Checked::number(op) } else { Checked::truth(op) })
    }

    fn event(&mut self, name: &Syntax<'a>, test: Option<&Syntax<'a>>, span: Span) -> Result<Checked, Diagnostic> {
        if !self.symbols.has_log {
            return Err(states_only(span, "event"));
        }
        let name = match &name.form {
            Form::Literal(Value::Text(name)) => name.to_string(),
            // Shells make quotes within quotes awkward.
            Form::Name(name) => (*name).to_owned(),
            _ => {
                return Err(Diagnostic::new(
                    name.span.clone(),
                    "an event's name belongs here",
                    "Write it like `event(\"died\")`.",
                ));
            }
        };
        self.expectations.push(Expectation::Event(name.clone()));
        let events = self.add_slot(Slot::Reading(TickRead::Events(name)));
        match test {
            Some(test) => self.quantify(
                Quantifier::Any,
                Checked { op: events, shape: Shape::anything() },
                Shape::anything(),
                test,
            ),
            None => Ok(Checked::truth(Op::Apply(Function::Exists, Box::new(events)))),
        }
    }
}
