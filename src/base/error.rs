//! The one error type: a message, the place in a file that it is about, and what the user can do.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// What went wrong, where, and how to fix it.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<ErrorDetails>);

/// In this form an error comes from another process.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ErrorDetails {
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    message: String,
    excerpt: Option<String>,
    help: Option<String>,
}

impl Error {
    /// An error that says what went wrong.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(Box::new(ErrorDetails { message: message.to_string(), ..ErrorDetails::default() }))
    }

    /// Adds what the user can do about it.
    #[must_use]
    pub fn help(mut self, help: impl fmt::Display) -> Self {
        self.0.help = Some(help.to_string());
        self
    }

    /// The same as [`Self::help`].
    #[must_use]
    pub fn mend(self, help: impl fmt::Display) -> Self {
        self.help(help)
    }

    /// Adds the line and column, both counted from 1.
    #[must_use]
    pub fn at(mut self, line: usize, column: usize) -> Self {
        self.0.column = Some(column);
        self.at_line(line)
    }

    /// Names the file, unless the error already names one.
    #[must_use]
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| file.as_ref().display().to_string());
        self
    }

    #[cfg(feature = "cli")]
    pub(crate) fn from_details(details: ErrorDetails) -> Self {
        Self(Box::new(details))
    }

    #[cfg(feature = "serve")]
    pub(crate) fn into_details(self) -> ErrorDetails {
        *self.0
    }

    pub(crate) fn at_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    pub(crate) fn at_offset(self, text: &str, byte_offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(byte_offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        self.at(before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }

    pub(crate) fn with_excerpt(mut self, excerpt: String) -> Self {
        self.0.excerpt = Some(excerpt);
        self
    }

    #[cfg(feature = "window")]
    pub(crate) fn without_excerpt(mut self) -> (Self, Option<String>) {
        let excerpt = self.0.excerpt.take();
        (self, excerpt)
    }

    /// Puts what was being done before the message.
    pub(crate) fn during(mut self, activity: impl fmt::Display) -> Self {
        self.0.message = format!("{activity}: {}", self.0.message);
        self
    }

    /// For an error that is told as a remark.
    #[cfg(feature = "cli")]
    pub(crate) fn as_sentences(&self) -> String {
        let text = self.to_string();
        let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
        let separator = if self.0.excerpt.is_some() { "\n" } else { " " };
        super::words::capitalized(format!("{}.{separator}{rest}", first.trim_end_matches('.')).trim_end())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ErrorDetails { file, line, column, message, excerpt, help } = &*self.0;
        let place =
            [file.clone(), line.map(|line| format!("line {line}")), column.map(|column| format!("column {column}"))];
        let place: Vec<_> = place.into_iter().flatten().collect();
        if !place.is_empty() {
            write!(f, "{}: ", place.join(", "))?;
        }
        f.write_str(message)?;
        excerpt.iter().chain(help).try_for_each(|extra| write!(f, "\n{extra}"))
    }
}

// `fn main() -> Result<(), Error>` and `unwrap` print this form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
