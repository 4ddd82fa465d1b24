//! A vector that an engine has printed as text: Godot's and Unity's `(1, 2)`, `Vector2(1, 2)`, or .NET's `<1, 2>`.

use super::{Number, Segment, Value};

pub const AXES: [&str; 4] = ["x", "y", "z", "w"];

/// What is between its brackets.
#[derive(Clone, Copy)]
pub struct Vector<'a>(&'a str);

impl<'a> Vector<'a> {
    #[inline]
    pub fn parse(text: &'a str) -> Option<Self> {
        let open = text.strip_suffix([')', '>'])?;
        let named = open.strip_prefix("Vector").map(|rest| rest.trim_start_matches(['2', '3', '4', 'i']));
        let inside = named.unwrap_or(open).strip_prefix(['(', '<'])?;
        let count = inside.split(',').try_fold(0, |count, part| Number::parse(part.trim()).map(|_| count + 1))?;
        (2..=AXES.len()).contains(&count).then_some(Self(inside))
    }

    pub fn component(self, step: &Segment) -> Option<Number> {
        let index = AXES.iter().position(|axis| step.is_named(axis))?;
        Number::parse(self.0.split(',').nth(index)?.trim())
    }
}

impl Value {
    pub fn component(&self, step: &Segment) -> Option<Number> {
        let Self::Text(text) = self else { return None };
        Vector::parse(text)?.component(step)
    }
}
