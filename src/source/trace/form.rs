//! Telling which form a trace has, and bringing it into the one that is read: a JSON state a line.

use std::path::Path;

use super::line::{Line, LineParser, TickField};
use super::options::{TraceChoices, TraceOptions};
use super::text::{Text, without_bom};
use super::{document, table};
use crate::base::{Error, Job, files};
use crate::inspect::{Scanner, SyntaxError};

/// An engine may print this much before the game's first state.
const HEAD_BYTES: usize = 1 << 20;
const FIRST_LINES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Lines,
    /// One after another, each over several lines.
    Objects,
    Array,
    Table,
}

impl Form {
    pub fn name(self) -> &'static str {
        match self {
            Self::Lines => "JSON Lines",
            Self::Objects => "JSON objects",
            Self::Array => "JSON array",
            Self::Table => "table",
        }
    }

    /// What a line of the converted text stands for.
    pub fn unit(self) -> &'static str {
        if self == Self::Array { "element" } else { "line" }
    }
}

pub struct Converted {
    pub text: Text,
    pub form: Form,
    /// Why the first damaged line is one, in the terms of the user's file.
    pub damage: Option<Error>,
    pub warnings: Vec<String>,
}

impl Converted {
    pub fn new(text: Text, form: Form) -> Self {
        Self { text, form, damage: None, warnings: Vec::new() }
    }
}

pub fn convert(path: &Path, options: &TraceOptions, choices: &mut TraceChoices, job: &Job) -> Result<Converted, Error> {
    let unpacked = Text::of(path, job)?;
    let text = unpacked.text;
    let name = files::without_gz(path);
    let head = text.start(HEAD_BYTES)?;
    let head = without_bom(&head);
    let is_named_as_lines = files::has_extension(&name, &["jsonl", "ndjson"]);
    let is_named_as_table = files::has_extension(&name, &["csv", "tsv"]);
    let table = || table::Dialect::of(head, is_named_as_table).filter(|_| !is_named_as_lines);

    let mut converted = if options.states.is_some() || is_document(&text, head, is_named_as_lines)? {
        document::convert(&text, options, choices, job)?
    } else if has_state_line(head) && (!is_named_as_table || head.starts_with(b"{")) {
        Converted::new(text, Form::Lines)
    } else if head.split(|byte| b"\r\n".contains(byte)).any(|line| line.trim_ascii_end() == b"{") {
        document::convert(&text, options, choices, job)?
    } else if let Some(dialect) = table() {
        choices.is_table = true;
        table::convert(&text, head, dialect, options.decimal, job)?
    } else if is_named_as_table {
        return Err(
            Error::new("the table has no row of column names").help("Put one above the values, such as `tick,x,y`.")
        );
    } else {
        Converted::new(text, Form::Lines)
    };
    if unpacked.is_cut {
        converted.warnings.push("The gzip file ends too soon, and was read as far as it goes.".to_owned());
    }
    Ok(converted)
}

/// Whether the text begins with a JSON value that is not one line's state.
fn is_document(text: &Text, head: &[u8], is_named_as_lines: bool) -> Result<bool, Error> {
    let head = head.trim_ascii_start();
    let Some(opening @ (b'{' | b'[')) = head.first() else { return Ok(false) };
    let mut lines = text.lines_from(0)?;
    lines.advance_to_text()?;
    if lines.is_too_long() {
        return Ok(!is_named_as_lines);
    }
    let mut scanner = Scanner::new(lines.trimmed());
    let is_only_bracket = lines.trimmed().len() == 1;
    Ok(match scanner.check_value().map(|()| scanner.peek()) {
        Ok(Some(next)) => *opening == b'{' && next == b'{',
        Ok(None) => *opening == b'[' && !is_named_as_lines && !lines.advance_to_text()?,
        Err(SyntaxError::EndsTooSoon) if is_only_bracket => true,
        Err(SyntaxError::EndsTooSoon) if !lines.advance_to_text()? => !is_named_as_lines,
        // A first line that is damaged does not go on in the next.
        Err(SyntaxError::EndsTooSoon) => !matches!(Scanner::new(head).check_value(), Err(SyntaxError::Expected(_))),
        Err(_) => false,
    })
}

fn has_state_line(head: &[u8]) -> bool {
    let mut parser = LineParser::new(TickField::None);
    let lines = head.split(|byte| b"\r\n".contains(byte)).take(FIRST_LINES);
    let mut unindented = lines.take_while(|line| line.trim_ascii_end() != b"{").filter(|line| line.contains(&b'{'));
    head.starts_with(b"{\"")
        || unindented.any(|line| matches!(parser.read(line.trim_ascii()), Line::State(_) | Line::View))
}
