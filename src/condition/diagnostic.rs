//! An error in an expression, and its message with the place underlined.

use std::fmt::Display;
use std::ops::Range;

use crate::base::Error;

/// Byte offsets into an expression.
pub type Span = Range<usize>;

/// What is wrong with an expression, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
    pub help: String,
}

impl Diagnostic {
    pub(super) fn new(span: Span, message: impl Display, help: impl Display) -> Self {
        Self { span, message: message.to_string(), help: help.to_string() }
    }

    /// With the expression quoted and the place underlined.
    pub fn explain(&self, text: &str) -> Error {
        let before = text[..self.span.start].chars().count();
        let marks = "^".repeat(text[self.span.clone()].chars().count().max(1));
        let one_line = text.replace(char::is_control, " ");
        Error::new(format!("column {}: {}", before + 1, self.message))
            .with_excerpt(format!("    {one_line}\n    {}{marks}", " ".repeat(before)))
            .help(&self.help)
    }
}
