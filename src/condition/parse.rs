//! From text to a syntax tree, by precedence climbing.

use super::diagnostic::{Diagnostic, Span};
use super::lex::{Token, tokens};
use crate::base::words;
use crate::inspect::{Segment, Value};

const DEEPEST_NESTING: usize = 48;

#[derive(Clone, Debug)]
pub struct Syntax<'a> {
    pub form: Form<'a>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Form<'a> {
    Literal(Value),
    Name(&'a str),
    /// `.field`, `.0`, `[3]`, `["key"]` or `[id=7]`.
    Member(Box<Syntax<'a>>, Segment),
    /// `[expression]`.
    Index(Box<Syntax<'a>>, Box<Syntax<'a>>),
    Not(Box<Syntax<'a>>),
    Negate(Box<Syntax<'a>>),
    Binary(Operator, Box<Syntax<'a>>, Box<Syntax<'a>>),
    Call(&'a str, Vec<Syntax<'a>>),
    /// `element => body` or `(key, element) => body`.
    Lambda {
        key: Option<&'a str>,
        element: &'a str,
        body: Box<Syntax<'a>>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Compare(Relation),
    Arithmetic(Arithmetic),
    Bitwise(Bitwise),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bitwise {
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Loosest,
    Or,
    /// `not` binds just tighter, so `not x > 3` negates the comparison.
    And,
    Comparison,
    BitOr,
    BitAnd,
    Shift,
    Sum,
    Product,
}

fn operator_for(symbol: &str) -> Option<(Operator, Precedence)> {
    let compare = |relation| (Operator::Compare(relation), Precedence::Comparison);
    Some(match symbol {
        "||" => (Operator::Or, Precedence::Or),
        "&&" => (Operator::And, Precedence::And),
        "==" => compare(Relation::Equal),
        "!=" => compare(Relation::NotEqual),
        "<" => compare(Relation::Less),
        "<=" => compare(Relation::LessOrEqual),
        ">" => compare(Relation::Greater),
        ">=" => compare(Relation::GreaterOrEqual),
        "|" => (Operator::Bitwise(Bitwise::Or), Precedence::BitOr),
        "&" => (Operator::Bitwise(Bitwise::And), Precedence::BitAnd),
        "<<" => (Operator::Bitwise(Bitwise::ShiftLeft), Precedence::Shift),
        ">>" => (Operator::Bitwise(Bitwise::ShiftRight), Precedence::Shift),
        "+" => (Operator::Arithmetic(Arithmetic::Add), Precedence::Sum),
        "-" => (Operator::Arithmetic(Arithmetic::Subtract), Precedence::Sum),
        "*" => (Operator::Arithmetic(Arithmetic::Multiply), Precedence::Product),
        "/" => (Operator::Arithmetic(Arithmetic::Divide), Precedence::Product),
        "%" => (Operator::Arithmetic(Arithmetic::Remainder), Precedence::Product),
        _ => return None,
    })
}

pub fn parse(text: &str) -> Result<Syntax<'_>, Diagnostic> {
    let mut parser = Parser { text, tokens: tokens(text)?, position: 0, depth: 0 };
    let syntax = parser.expression(Precedence::Loosest)?;
    match parser.peek(0) {
        Token::End => Ok(syntax),
        Token::Symbol(")" | "]") => Err(parser.unexpected("Remove it, or open it earlier.")),
        Token::Word("xor") => Err(parser.unexpected("Write `xor(a, b)`.")),
        _ => Err(parser.unexpected("Join two conditions with `&&` or `||`.")),
    }
}

/// `a > 1 & b > 2` is a chain too, because `&` binds tighter.
fn help_with_chain(comparison: &Syntax<'_>) -> &'static str {
    let Form::Binary(_, _, right) = &comparison.form else { return "" };
    match right.form {
        Form::Binary(Operator::Bitwise(Bitwise::And), ..) => "`&` works on bits. Join conditions with `&&`.",
        Form::Binary(Operator::Bitwise(Bitwise::Or), ..) => "`|` works on bits. Join conditions with `||`.",
        _ => "Write `a < b && b < c`.",
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token<'a>, Span)>,
    position: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> &Token<'a> {
        self.tokens.get(self.position + ahead).map_or(&Token::End, |(token, _)| token)
    }

    fn here(&self) -> Span {
        self.tokens[self.position].1.clone()
    }

    fn eat(&mut self, wanted: &str) -> bool {
        let found = matches!(self.peek(0), Token::Symbol(symbol) if *symbol == wanted);
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, wanted: &str) -> Result<(), Diagnostic> {
        if self.eat(wanted) { Ok(()) } else { Err(self.unexpected(&format!("Add `{wanted}`."))) }
    }

    fn unexpected(&self, help: &str) -> Diagnostic {
        match self.peek(0) {
            Token::End => Diagnostic::new(self.here(), "the expression ends too soon", help),
            Token::Symbol("=") if self.text[..self.here().start].ends_with('=') => {
                Diagnostic::new(self.here(), "there is one `=` too many", "Remove it.")
            }
            Token::Symbol("*") if self.text[..self.here().start].ends_with('[') => Diagnostic::new(
                self.here(),
                "`[*]` has no one value",
                "Use `any`, `all` or `count`, as in `any(list, e => e.x > 0)`.",
            ),
            Token::Symbol("(") if self.text[..self.here().start].ends_with(words::is_word_character) => {
                Diagnostic::new(
                    self.here(),
                    "a value has no methods",
                    "Write it as a function, as in `len(list)` or `abs(x)`.",
                )
            }
            Token::Symbol("=") => Diagnostic::new(self.here(), "a single `=` does not compare", "Write `==`."),
            _ => Diagnostic::new(self.here(), format!("`{}` was not expected here", &self.text[self.here()]), help),
        }
    }

    fn finish(&self, start: usize, form: Form<'a>) -> Syntax<'a> {
        Syntax { form, span: start..self.tokens[self.position - 1].1.end }
    }

    fn expression(&mut self, looser: Precedence) -> Result<Syntax<'a>, Diagnostic> {
        self.depth += 1;
        if self.depth > DEEPEST_NESTING {
            return Err(Diagnostic::new(
                self.here(),
                format!("this is nested more than {DEEPEST_NESTING} deep"),
                "Flatten it.",
            ));
        }
        let start = self.here().start;
        let mut left = self.operand(looser)?;
        let mut previous = Precedence::Loosest;
        while let Token::Symbol(symbol) = self.peek(0)
            && let Some((operator, binding)) = operator_for(symbol).filter(|(_, binding)| *binding > looser)
        {
            if binding == Precedence::Comparison && previous == binding {
                return Err(Diagnostic::new(self.here(), "comparisons do not chain", help_with_chain(&left)));
            }
            self.position += 1;
            let right = self.expression(binding)?;
            left = self.finish(start, Form::Binary(operator, Box::new(left), Box::new(right)));
            previous = binding;
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self, looser: Precedence) -> Result<Syntax<'a>, Diagnostic> {
        let start = self.here().start;
        if self.eat("!") {
            let operand = self.expression(looser.max(Precedence::And))?;
            return Ok(self.finish(start, Form::Not(Box::new(operand))));
        }
        if self.eat("-") {
            let operand = self.expression(Precedence::Product)?;
            return Ok(self.finish(start, Form::Negate(Box::new(operand))));
        }
        let mut operand = self.atom()?;
        loop {
            let form = if self.eat(".") {
                Form::Member(Box::new(operand), self.field()?)
            } else if self.eat("[") {
                self.subscript(operand)?
            } else {
                return Ok(operand);
            };
            operand = self.finish(start, form);
        }
    }

    fn field(&mut self) -> Result<Segment, Diagnostic> {
        let (Token::Word(_) | Token::Number(_)) = self.peek(0) else {
            return Err(self.unexpected("Name a field after the dot."));
        };
        let name = self.text[self.here()].to_owned();
        self.position += 1;
        Ok(Segment::named(name))
    }

    fn subscript(&mut self, base: Syntax<'a>) -> Result<Form<'a>, Diagnostic> {
        let mut id_field = None;
        if let (Token::Word(field), Token::Symbol("=")) = (self.peek(0), self.peek(1)) {
            id_field = Some((*field).to_owned().into());
            self.position += 2;
        }
        let index = self.expression(Precedence::Loosest)?;
        self.expect("]")?;
        let key = match &index.form {
            Form::Literal(value) => Some(value.as_key()),
            Form::Negate(_) => {
                let text = &self.text[index.span.clone()];
                text.parse().ok().map(Segment::Number).or_else(|| Segment::prefixed(text))
            }
            Form::Name(name) if id_field.is_some() => Some(Segment::named((*name).to_owned())),
            _ => None,
        };
        match (id_field, key) {
            (None, None) => Ok(Form::Index(Box::new(base), Box::new(index))),
            (None, Some(key)) => Ok(Form::Member(Box::new(base), key)),
            (Some(field), Some(id)) => Ok(Form::Member(Box::new(base), Segment::Id { field, id: Box::new(id) })),
            (Some(_), None) => {
                Err(Diagnostic::new(index.span, "an id must be written out", "Use `any(list, e => e.id == ...)`."))
            }
        }
    }

    fn atom(&mut self) -> Result<Syntax<'a>, Diagnostic> {
        let start = self.here().start;
        let form = match self.peek(0).clone() {
            Token::Number(number) => Form::Literal(Value::Number(number)),
            Token::Text(text) => Form::Literal(Value::Text(text.into())),
            Token::Word(word @ ("true" | "false")) => Form::Literal(Value::Bool(word == "true")),
            Token::Word(word) => Form::Name(word),
            Token::Symbol("(") => {
                self.position += 1;
                let inner = self.expression(Precedence::Loosest)?;
                self.expect(")")?;
                return Ok(self.finish(start, inner.form));
            }
            Token::Symbol("|") => return Err(self.unexpected("A function of each element is `p => p.x > 0`.")),
            _ => return Err(self.unexpected("Put a number, a path or a `(` here.")),
        };
        self.position += 1;
        let form = match form {
            Form::Name(function) if self.eat("(") => Form::Call(function, self.arguments()?),
            other => other,
        };
        Ok(self.finish(start, form))
    }

    fn arguments(&mut self) -> Result<Vec<Syntax<'a>>, Diagnostic> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() && !self.eat(",") {
                return Err(self.unexpected("Add `)`."));
            }
            arguments.push(self.argument()?);
        }
        Ok(arguments)
    }

    fn argument(&mut self) -> Result<Syntax<'a>, Diagnostic> {
        use Token::{Symbol, Word};
        let start = self.here().start;
        let (key, element, length) = match [0, 1, 2, 3, 4, 5].map(|ahead| self.peek(ahead)) {
            [Word(element), Symbol("=>"), ..] => (None, *element, 2),
            [Symbol("("), Word(element), Symbol(")"), Symbol("=>"), ..] => (None, *element, 4),
            [Symbol("("), Word(key), Symbol(","), Word(element), Symbol(")"), Symbol("=>")] => {
                (Some(*key), *element, 6)
            }
            _ => return self.expression(Precedence::Loosest),
        };
        self.position += length;
        let body = Box::new(self.expression(Precedence::Loosest)?);
        Ok(self.finish(start, Form::Lambda { key, element, body }))
    }
}
