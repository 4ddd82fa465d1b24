//! The bit operators, whose operands must be whole numbers.
//!
//! A shape does not tell a float from an integer, so what the text cannot show is left to a search's warnings.

use super::{Checked, Checker};
use crate::condition::bits::LONGEST_SHIFT;
use crate::condition::diagnostic::{Diagnostic, Span};
use crate::condition::parse::{Arithmetic, Bitwise, Relation, Syntax};
use crate::condition::program::{Expectation, Function, Op};
use crate::inspect::{Number, Shape, Value};

impl<'a> Checker<'a> {
    pub(super) fn bitwise(
        &mut self,
        kind: Bitwise,
        [left, right]: [&Syntax<'a>; 2],
        span: Span,
    ) -> Result<Checked, Diagnostic> {
        let first = self.check(left)?;
        if kind == Bitwise::Xor && first.shape == Shape::Bool {
            return Ok(Checked::truth(Op::Compare(Relation::NotEqual, Box::new(first.op), self.truth(right)?)));
        }
        let first = self.require_integer(kind, first, left)?;
        let second = self.check(right)?;
        let second = self.require_integer(kind, second, right)?;
        if kind.is_shift() && constant(&second).is_some_and(|places| kind.apply(Number::Int(0), places).is_none()) {
            let message = format!("a number cannot be shifted by {} bits", self.quote(right));
            return Err(Diagnostic::new(right.span.clone(), message, format!("Shift by 0 to {LONGEST_SHIFT}.")));
        }

        let needs = if kind.is_shift() {
            format!("whole numbers, a shift of 0 to {LONGEST_SHIFT}, and a result that fits 128 bits")
        } else {
            "whole numbers".to_owned()
        };
        let text = &self.text[span];
        self.expectations.push(Expectation::Never(format!(
            "`{text}` had no value on some ticks, because it needs {needs}. `floor` or `round` makes a number whole."
        )));
        Ok(Checked::number(Op::Bitwise { kind, left: first, right: second, expectation: self.expectations.len() - 1 }))
    }

    fn require_integer(&self, kind: Bitwise, operand: Checked, syntax: &Syntax<'_>) -> Result<Box<Op>, Diagnostic> {
        let quoted = self.quote(syntax);
        let (noun, help) = match (kind, &operand.shape) {
            (Bitwise::And, Shape::Bool) => (Shape::Bool.noun(), "Join conditions with `&&`.".to_owned()),
            (Bitwise::Or, Shape::Bool) => (Shape::Bool.noun(), "Join conditions with `||`.".to_owned()),
            _ if is_float(&operand.op) => ("a float", format!("Make it whole, as in `floor({quoted})`.")),
            _ => return self.require_number(operand, syntax),
        };
        Err(Diagnostic::new(syntax.span.clone(), format!("`{quoted}` is {noun}, and only an integer has bits"), help))
    }
}

fn constant(op: &Op) -> Option<Number> {
    match op {
        Op::Constant(Value::Number(number)) => Some(*number),
        Op::Apply(Function::Negate, operand) => Some(Number::Double(-constant(operand)?.to_f64())),
        _ => None,
    }
}

/// Whether it is a float whatever the state.
fn is_float(op: &Op) -> bool {
    match op {
        Op::Constant(Value::Number(number)) => number.is_float(),
        Op::Arithmetic(Arithmetic::Divide, ..) | Op::Apply(Function::Sqrt, _) => true,
        Op::Arithmetic(_, left, right) => is_float(left) || is_float(right),
        Op::Apply(Function::Negate | Function::Abs, operand) | Op::Previous(operand) => is_float(operand),
        _ => false,
    }
}
