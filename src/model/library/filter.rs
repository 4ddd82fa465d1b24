//! Which runs are shown: those that have every word, and meet every comparison such as `deaths > 3`.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::columns::Column;
use super::run::Run;
use crate::base::{Error, words};
use crate::inspect::Number;
use crate::sim::Catalog;

/// The longer first, since `<` begins `<=`.
const OPERATORS: [(&str, &[Ordering]); 7] = [
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<", &[Less]),
    (">", &[Greater]),
    ("=", &[Equal]),
];

#[derive(Default)]
pub struct Filter {
    /// In lower case. One that begins with `-` must be absent.
    words: Vec<String>,
    comparisons: Vec<Comparison>,
}

/// A column, how its value may stand to the number, and the number.
type Comparison = (Column, &'static [Ordering], Number);

impl Filter {
    pub fn parse(text: &str, columns: &[Column]) -> Result<Self, Error> {
        let numeric = || columns.iter().filter(|column| column.is_numeric());
        let mut filter = Self::default();
        let text = text.to_lowercase();
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            if let Some((comparison, after)) = numeric().find_map(|column| comparison_of(column, rest)) {
                filter.comparisons.push(comparison);
                rest = after;
            } else {
                let (word, after) = first_word(rest);
                if word.starts_with(['<', '>', '=', '!']) || word.contains(['<', '>']) {
                    let names = words::listed(numeric().map(Column::name));
                    return Err(Error::new("a comparison needs a column and a number, as in `length > 600`")
                        .help(format!("These are numbers: {names}.")));
                }
                filter.words.push(word.to_owned());
                rest = after;
            }
        }
        Ok(filter)
    }

    pub fn shows(&self, run: &Run, columns: &[Column], catalog: &Catalog) -> bool {
        let meets = |(column, orderings, number): &Comparison| {
            let own = column.value(run, catalog).and_then(|value| value.number());
            own.and_then(|own| own.compare(*number)).is_some_and(|ordering| orderings.contains(&ordering))
        };
        let has = |word: &str| {
            let texts = columns.iter().filter(|column| !column.is_numeric());
            texts.filter_map(|column| column.value(run, catalog)).any(|text| text.plain().to_lowercase().contains(word))
        };
        let suits = |word: &String| match word.strip_prefix('-') {
            Some(unwanted) => unwanted.is_empty() || !has(unwanted),
            None => has(word),
        };
        self.comparisons.iter().all(meets) && self.words.iter().all(suits)
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The one that `text` begins with, and what follows it.
fn comparison_of<'a>(column: &Column, text: &'a str) -> Option<(Comparison, &'a str)> {
    let text = text.strip_prefix(&column.name().to_lowercase())?.trim_start();
    let (text, orderings) =
        OPERATORS.iter().find_map(|(sign, orderings)| Some((text.strip_prefix(sign)?, *orderings)))?;
    let (number, rest) = first_word(text.trim_start());
    Some(((column.clone(), orderings, Number::parse(number)?), rest))
}
