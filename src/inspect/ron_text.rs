//! RON files, read with errors that a designer can act on.

#[cfg(feature = "cli")]
use std::path::Path;

use ron::error::SpannedError;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Shape;
#[cfg(feature = "cli")]
use super::ron_patch;
#[cfg(feature = "cli")]
use crate::base::files;
use crate::base::{Error, words};

/// A field that the type lacks is an error: ignoring it would hide a misspelling.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    let mut parser = ron::Deserializer::from_str_with_options(text, &options).map_err(explain)?;
    let mut unknown = None;
    let parsed = serde_ignored::deserialize(&mut parser, |path| {
        if let serde_ignored::Path::Map { key, .. } = path {
            unknown.get_or_insert(key);
        }
    });
    if let Some(field) = unknown {
        return Err(unknown_field::<T>(text, &field));
    }
    let finished = parsed.and_then(|value| parser.end().map(|()| value));
    finished.map_err(|error| explain(parser.span_error(error)))
}

/// An empty file, or one of comments alone, asks for every default.
pub fn parse_or_default<T: DeserializeOwned + Default>(text: &str) -> Result<T, Error> {
    if is_blank(text) { Ok(T::default()) } else { parse(text) }
}

pub fn is_blank(text: &str) -> bool {
    text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with("//"))
}

fn unknown_field<T: DeserializeOwned>(text: &str, field: &str) -> Error {
    let error = Error::new(format!("there is no field `{field}`"));
    let error = match offset_of_field(text, field) {
        Some(offset) => error.at_offset(text, offset),
        None => error,
    };
    let shape = Shape::of::<T>();
    error.help(words::suggest(field, shape.field_names()))
}

/// Where `field:` first stands outside a line comment.
pub fn offset_of_field(text: &str, field: &str) -> Option<usize> {
    text.match_indices(field).map(|(offset, _)| offset).find(|&offset| {
        let before = text[..offset].rsplit('\n').next().unwrap_or_default();
        let starts_word = !before.ends_with(words::is_word_character);
        starts_word && !before.contains("//") && text[offset + field.len()..].trim_start().starts_with(':')
    })
}

fn explain(error: SpannedError) -> Error {
    use ron::Error as Ron;
    let explained = match &error.code {
        Ron::NoSuchEnumVariant { expected, found, .. } => {
            Error::new(format!("`{found}` is not a choice here")).help(words::suggest(found, expected.iter().copied()))
        }
        Ron::NoSuchStructField { expected, found, .. } => {
            Error::new(format!("there is no field `{found}`")).help(words::suggest(found, expected.iter().copied()))
        }
        Ron::MissingStructField { field, .. } => {
            Error::new(format!("the field `{field}` is missing")).help(format!("Add `{field}: ...,` before the `)`."))
        }
        Ron::Eof => Error::new("the text ends too soon").help("Close every `(`, `[` and `\"`."),
        Ron::ExceededRecursionLimit => Error::new(words::TOO_DEEP).help("Look for a `(` or `[` that is never closed."),
        Ron::Message(message) => Error::new(message),
        other => Error::new(other).help("RON looks like `(name: \"text\", speed: 1.5, list: [1, 2])`."),
    };
    explained.at(error.span.end.line, error.span.end.col)
}

pub fn one_line<T: Serialize>(value: &T) -> Result<String, Error> {
    let style = PrettyConfig::new().compact_arrays(true).compact_structs(true).compact_maps(true);
    ron::ser::to_string_pretty(value, style).map_err(Error::new)
}

pub fn pretty<T: Serialize>(value: &T) -> Result<String, Error> {
    ron::ser::to_string_pretty(value, PrettyConfig::new().new_line("\n")).map_err(Error::new)
}

/// The RON file at `path`, which says what `old` does, changed to say what `new` does. It keeps its
/// comments, order and line endings. `says_it` reads the result back.
#[cfg(feature = "cli")]
pub fn patched_file(path: &Path, old: &str, new: &str, says_it: impl Fn(&str) -> bool) -> Result<String, Error> {
    let text = String::from_utf8(files::read_bytes(path)?).or_else(|_| files::read_text(path))?;
    let is_right = |patched: &String| files::decode_text(patched.as_bytes()).is_ok_and(|text| says_it(&text));
    ron_patch::patch(&text, old, new).filter(is_right).ok_or_else(|| {
        Error::new("the change cannot be written into this file as it is laid out")
            .help("Save it to a new file.")
            .in_file(path)
    })
}
