//! Reading JSON text in place, for traces, which are too large to build a [`Value`] of each line.
//!
//! An [`Outline`] checks a text and learns its shape in one walk. After that a [`JsonText`] reads only what is
//! asked for, and jumps over the rest.

mod outline;
mod scanner;

pub use outline::{Mismatch, Outline};
pub use scanner::{Quoted, Scanner, SyntaxError, Token};

use std::borrow::Cow;

use super::tree::Keep;
use super::{Json, Projection, Segment, Value};

/// One value, which has been checked. Should it be wrong after all, what cannot be read is absent.
#[derive(Clone, Copy)]
pub struct JsonText<'a>(pub &'a [u8]);

impl<'a> JsonText<'a> {
    pub fn value(self) -> Value {
        build(&mut Scanner::new(self.0), Keep::All).unwrap_or_default()
    }

    /// Nothing, unless it is an object.
    pub fn members(self) -> impl Iterator<Item = (Quoted<'a>, Self)> {
        let mut scanner = Scanner::new(self.0);
        let is_object = matches!(scanner.token(), Ok(Token::Object));
        (0..).map_while(move |index| {
            (is_object && scanner.has_next(b'}', index == 0).ok()?).then_some(())?;
            Some((scanner.key().ok()?, Self(scanner.skip_value().ok()?)))
        })
    }

    pub fn member(self, name: &str) -> Option<Self> {
        self.members().find(|(key, _)| key.text() == name).map(|(_, value)| value)
    }

    /// As [`Self::extract`] does on the object, for one of its members.
    #[inline]
    pub fn extract_member(self, key: Quoted<'_>, projection: &Projection, row: &mut [Option<Value>]) {
        let name = key.text();
        if let Some(child) = projection.child(|step| step.is_named(&name)).filter(|child| child.is_unfilled(row)) {
            self.extract(child, row);
        }
    }

    pub fn extract(self, projection: &Projection, row: &mut [Option<Value>]) {
        let _ = extract(&mut Scanner::new(self.0), projection, row, true);
    }
}

fn build(scanner: &mut Scanner<'_>, keep: Keep<'_>) -> Result<Value, SyntaxError> {
    Ok(match scanner.token()? {
        Token::Null => Value::Null,
        Token::Bool(value) => Value::Bool(value),
        Token::Number(digits) => Value::Number(scanner::number_of(digits)),
        Token::Text(quoted) => text_or_number(quoted.text()),
        Token::List => {
            let mut items = Vec::new();
            while scanner.has_next(b']', items.is_empty())? {
                items.push(build(scanner, keep.inside(None))?);
            }
            Value::List(items)
        }
        Token::Object => {
            let mut fields = Vec::new();
            let mut is_first = true;
            while scanner.has_next(b'}', std::mem::take(&mut is_first))? {
                let name = scanner.key()?.text();
                match keep.entry(&*name) {
                    Some(keep) => fields.push((name.into_owned().into(), build(scanner, keep)?)),
                    None => drop(scanner.skip_value()?),
                }
            }
            Value::Struct(fields)
        }
    })
}

fn text_or_number(text: Cow<'_, str>) -> Value {
    Json::number_in(&text).map_or_else(|| Value::Text(text.into_owned().into()), Value::Number)
}

/// If nothing after this value is wanted, it stops as soon as it has its own.
fn extract(
    scanner: &mut Scanner<'_>,
    node: &Projection,
    row: &mut [Option<Value>],
    is_last: bool,
) -> Result<(), SyntaxError> {
    let mut start = scanner.clone();
    for (slot, filter) in &node.slots {
        *scanner = start.clone();
        row[*slot] = Some(build(scanner, Keep::of(filter.as_ref()))?);
    }
    if node.children.is_empty() {
        return Ok(());
    }
    std::mem::swap(scanner, &mut start);
    let (opening, closing) = match scanner.token()? {
        Token::Object => (b'{', b'}'),
        Token::List => (b'[', b']'),
        Token::Text(quoted) => {
            node.look_up_children(&text_or_number(quoted.text()), row);
            return Ok(());
        }
        _ => return Ok(()),
    };
    let mut missing = node.children.len();
    for index in 0.. {
        if missing == 0 {
            return if is_last { Ok(()) } else { scanner.skip_to_closing(opening, closing) };
        }
        if !scanner.has_next(closing, index == 0)? {
            break;
        }
        let wanted = if opening == b'{' {
            let name = scanner.key()?.text();
            node.child(|step| step.is_named(&name))
        } else {
            node.child(|step| *step == Segment::Number(index))
        };
        // Of a key that is written twice, the first counts.
        match wanted.filter(|child| child.is_unfilled(row)) {
            Some(child) => {
                missing -= 1;
                extract(scanner, child, row, is_last && missing == 0)?;
            }
            None => drop(scanner.skip_value()?),
        }
    }
    Ok(())
}

impl Projection {
    fn is_unfilled(&self, row: &[Option<Value>]) -> bool {
        self.slots.iter().all(|(slot, _)| row[*slot].is_none())
            && self.children.iter().all(|(_, child)| child.is_unfilled(row))
    }
}

#[cfg(test)]
mod tests;
