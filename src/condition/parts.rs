//! The parts of a condition, each an expression of its own, whose values show why it holds or not.

use super::parse::{Form, Operator, Syntax, parse};
use super::{Expression, SymbolTable};

/// More would not be read.
const MAX_PARTS: usize = 24;

#[derive(Clone, Debug)]
pub struct Part {
    pub expression: Expression,
    /// How many parts it is inside.
    pub depth: usize,
}

impl Expression {
    /// The whole comes first, and each part is followed by those inside it.
    pub fn parts(&self, symbols: &SymbolTable) -> Vec<Part> {
        let mut splitter = Splitter { text: self.text(), symbols, parts: Vec::new() };
        if let Ok(syntax) = parse(self.text()) {
            splitter.add(&syntax, 0);
        }
        splitter.parts
    }
}

struct Splitter<'a> {
    text: &'a str,
    symbols: &'a SymbolTable,
    parts: Vec<Part>,
}

impl Splitter<'_> {
    fn add(&mut self, syntax: &Syntax<'_>, depth: usize) {
        if !is_constant(syntax) && self.push(&self.text[syntax.span.clone()], depth) {
            self.add_inside(syntax, depth + 1);
        }
    }

    /// False for what has no value by itself, such as a variant's name.
    fn push(&mut self, text: &str, depth: usize) -> bool {
        let expression = Expression::parse(text, self.symbols).ok().filter(|_| self.parts.len() < MAX_PARTS);
        expression.map(|expression| self.parts.push(Part { expression, depth })).is_some()
    }

    fn add_inside(&mut self, syntax: &Syntax<'_>, depth: usize) {
        match &syntax.form {
            Form::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                // `a && b && c` is three parts side by side.
                if matches!(left.form, Form::Binary(inner, ..) if inner == *operator) {
                    self.add_inside(left, depth);
                } else {
                    self.add(left, depth);
                }
                self.add(right, depth);
            }
            Form::Binary(_, left, right) => {
                self.add(left, depth);
                self.add(right, depth);
            }
            Form::Not(operand) | Form::Negate(operand) => self.add(operand, depth),
            Form::Call("any" | "all", arguments) => {
                let texts: Vec<_> = arguments.iter().map(|argument| &self.text[argument.span.clone()]).collect();
                self.push(&format!("count({})", texts.join(", ")), depth);
                self.push(&format!("len({})", texts[0]), depth);
            }
            Form::Call("changed" | "entered" | "exited", arguments) => {
                self.push(&format!("prev({})", &self.text[arguments[0].span.clone()]), depth);
                self.add(&arguments[0], depth);
            }
            // Their arguments are a name, or belong to another tick.
            Form::Call("event" | "prev", _) => {}
            Form::Call(_, arguments) => {
                for argument in arguments {
                    self.add(argument, depth);
                }
            }
            Form::Literal(_) | Form::Name(_) | Form::Member(..) | Form::Index(..) | Form::Lambda { .. } => {}
        }
    }
}

fn is_constant(syntax: &Syntax<'_>) -> bool {
    match &syntax.form {
        Form::Literal(_) | Form::Lambda { .. } => true,
        Form::Negate(operand) => is_constant(operand),
        _ => false,
    }
}
