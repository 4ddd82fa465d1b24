//! What could come next in a half-typed expression.

use super::check::FUNCTIONS;
use super::{Expression, SymbolTable};
use crate::base::words;
use crate::inspect::Shape;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// The byte offset from which `word` replaces the text before the cursor.
    pub start: usize,
    pub word: String,
    /// What it is: "a number", "function".
    pub kind: &'static str,
}

pub fn complete(before_cursor: &str, symbols: &SymbolTable) -> Vec<Completion> {
    let head = before_cursor.trim_end_matches(words::is_word_character);
    let typed = &before_cursor[head.len()..];
    let trimmed = head.trim_end();
    let compared = trimmed.strip_suffix("==").or_else(|| trimmed.strip_suffix("!=")).or_else(|| {
        let subject = trimmed.strip_suffix(',')?;
        let call = subject.strip_suffix(last_path(subject))?;
        (call.ends_with("entered(") || call.ends_with("exited(")).then_some(subject)
    });
    let candidates = match (head.strip_suffix('.'), compared.and_then(|text| shape_at_end(text.trim_end(), symbols))) {
        (Some(owner), _) => members(owner, symbols),
        (None, Some(shape @ (Shape::Enum(_) | Shape::Text(_)))) => shape
            .names()
            .into_iter()
            .filter(|name| words::is_identifier(name))
            .map(|name| (name.to_owned(), "variant"))
            .collect(),
        _ if typed.is_empty() => Vec::new(),
        _ => roots(symbols),
    };
    let is_finished = candidates.iter().any(|(word, _)| word == typed);
    let continues = |word: &str| !is_finished && word.to_lowercase().starts_with(&typed.to_lowercase());
    let completion = |(word, kind)| Completion { start: head.len(), word, kind };
    candidates.into_iter().filter(|(word, _)| continues(word)).map(completion).collect()
}

fn last_path(text: &str) -> &str {
    let mut open_brackets = 0;
    let is_in_path = |c: char| {
        open_brackets += i32::from(c == ']') - i32::from(c == '[');
        open_brackets > 0 || (open_brackets == 0 && (words::is_word_character(c) || matches!(c, '.' | '[')))
    };
    &text[text.trim_end_matches(is_in_path).len()..]
}

fn shape_at_end(text: &str, symbols: &SymbolTable) -> Option<Shape> {
    let path = last_path(text);
    let (root, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
    // The `p` of `any(patrols, p => p.` stands for an element of what comes before it.
    let binder = [format!(", {root} =>"), format!(",{root}=>")].iter().find_map(|binder| text.rfind(binder));
    let resolved = binder.map_or_else(|| path.to_owned(), |binder| format!("{}[0]{rest}", last_path(&text[..binder])));
    Some(Expression::parse(&resolved, symbols).ok()?.shape().as_seen().clone())
}

fn members(owner: &str, symbols: &SymbolTable) -> Vec<(String, &'static str)> {
    match (last_path(owner).split('[').next(), &symbols.controls) {
        (Some("input"), Some(controls)) => {
            let names = controls.names().map(str::to_owned).chain(controls.other_names().map(str::to_owned));
            names.map(|name| (name, "control")).collect()
        }
        (Some("rng"), Some(_)) => vec![("draws".to_owned(), Shape::Number.noun())],
        _ => shape_at_end(owner, symbols).map(|shape| fields(&shape)).unwrap_or_default(),
    }
}

fn fields(shape: &Shape) -> Vec<(String, &'static str)> {
    let (Shape::Struct(fields) | Shape::Enum(fields)) = shape.as_seen() else { return Vec::new() };
    fields
        .iter()
        .filter(|(name, _)| words::is_identifier(name))
        .map(|(name, shape)| (name.to_string(), shape.noun()))
        .collect()
}

fn roots(symbols: &SymbolTable) -> Vec<(String, &'static str)> {
    let aliases = symbols
        .schema
        .aliases
        .iter()
        .map(|(alias, _)| (alias.to_string(), shape_at_end(alias, symbols).unwrap_or_default().noun()));
    let reserved = crate::inspect::RESERVED_NAMES.map(|name| (name.to_owned(), "built in"));
    let functions = FUNCTIONS.map(|(name, _)| (format!("{name}("), "function"));
    aliases.chain(fields(&symbols.schema.shape)).chain(reserved).chain(functions).collect()
}
