//! The rows that a state makes, given what is expanded and what is searched for.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::hex::{ByteArray, bytes_of};
use crate::inspect::{Name, Number, Path, Value};
use crate::model::Frame;

const MAX_RESULTS: usize = 500;
/// A shorter list of small numbers is more likely scores or counts than memory.
const FEWEST_BYTES_IN_HEX: usize = 16;

pub enum Row {
    Value(ValueRow),
    Bytes { array: Arc<ByteArray>, addresses: Range<usize>, found: Option<usize> },
}

pub struct ValueRow {
    pub path: Path,
    /// As a condition names it.
    pub expression: String,
    pub label: String,
    pub depth: usize,
    pub value: String,
    /// `None` for a leaf.
    pub is_open: Option<bool>,
    /// `None` unless it is a list of bytes.
    pub is_hex: Option<bool>,
    pub change: Option<String>,
}

impl Row {
    pub fn shows(&self, path: &Path) -> bool {
        match self {
            Self::Value(row) => row.path == *path,
            Self::Bytes { array, addresses, .. } => array.address_of(path).is_some_and(|at| addresses.contains(&at)),
        }
    }
}

impl ValueRow {
    pub fn of_byte(array: &ByteArray, address: usize) -> Self {
        let as_value = |byte: &u8| Value::int((*byte).into());
        let now = as_value(&array.bytes[address]);
        let before = array.before.as_ref().map(|before| before.get(address).map(as_value));
        Self {
            path: array.path_of(address),
            expression: array.expression_of(address),
            label: array.expression_of(address),
            depth: 0,
            value: now.brief(),
            is_open: None,
            is_hex: None,
            change: describe_change(Some(&now), before.as_ref().map(Option::as_ref)),
        }
    }

    /// For screen readers and tests.
    pub fn description(&self) -> String {
        let change = self.change.as_ref().map(|change| format!(" (changed: {change})")).unwrap_or_default();
        format!("{} = {}{change}", self.expression, self.value)
    }
}

/// How a value differs from the tick before, in a few characters. `before` is `None` if that is not known.
pub fn describe_change(now: Option<&Value>, before: Option<Option<&Value>>) -> Option<String> {
    let before = before.filter(|before| *before != now)?;
    Some(match (now.and_then(Value::number), before.and_then(Value::number), before) {
        (Some(now), Some(before), _) => {
            let difference = now.to_f64() - before.to_f64();
            format!("{}{}", if difference > 0.0 { "+" } else { "" }, Number::Double(difference).brief())
        }
        (.., None) => "new".to_owned(),
        (.., Some(before)) if before.is_container() && now.is_some_and(|now| now.brief() == before.brief()) => {
            String::new()
        }
        (.., Some(before)) => format!("was {}", before.brief()),
    })
}

/// What the user has asked to see.
#[derive(Default)]
pub struct Filter {
    /// Only what is inside it is listed.
    pub root: Path,
    pub query: String,
    pub only_changes: bool,
    pub open: HashSet<Path>,
    /// The lists whose form is settled: by the user, or by a value that is no byte.
    pub is_hex: HashMap<Path, bool>,
}

impl Filter {
    pub fn rows(&mut self, frame: &Frame, id_fields: &[Name], width: f32) -> Vec<Row> {
        let query = self.query.to_lowercase().replace('[', " [");
        let terms = query.split(['.', ' ']).filter(|term| !term.is_empty()).map(str::to_owned).collect();
        let path = self.root.clone();
        let Some(state) = frame.now.state.get(&path.0) else { return Vec::new() };
        let before = frame.before.as_ref().map(|before| before.state.get(&path.0));
        let mut builder = RowBuilder { filter: self, terms, id_fields, width, path, rows: Vec::new(), results: 0 };
        match builder.byte_array(state, before) {
            Some((array, true)) => builder.add_bytes(array, state, before, 0),
            _ => builder.descend(state, before, 0),
        }
        builder.rows
    }
}

/// The outer `None` is a tick that is not known, and the inner a value that was absent in it.
type Before<'a> = Option<Option<&'a Value>>;

struct RowBuilder<'a> {
    filter: &'a mut Filter,
    /// Each must occur, in order, along a leaf's path or in its value.
    terms: Vec<String>,
    id_fields: &'a [Name],
    width: f32,
    path: Path,
    rows: Vec<Row>,
    /// The rows that are not lines of bytes.
    results: usize,
}

impl RowBuilder<'_> {
    fn is_filtered(&self) -> bool {
        self.filter.only_changes || !self.terms.is_empty()
    }

    /// The number of terms that are matched, with `text` after `matched` of them.
    fn match_term(&self, text: impl FnOnce() -> String, matched: usize) -> usize {
        matched + usize::from(self.terms.get(matched).is_some_and(|term| text().to_lowercase().contains(term)))
    }

    fn descend(&mut self, parent: &Value, parent_before: Before<'_>, matched: usize) {
        for (position, (step, value)) in parent.children(self.id_fields).into_iter().enumerate() {
            if self.is_filtered() && self.results >= MAX_RESULTS {
                break;
            }
            let in_place =
                |old: &'_ Value| position < old.child_count() && old.identity_at(position, self.id_fields) == step;
            let before = parent_before
                .map(|old| old.and_then(|old| if in_place(old) { old.child_at(position) } else { old.child(&step) }));
            if self.filter.only_changes && before.is_none_or(|old| old == Some(value)) {
                continue;
            }
            let matched = self.match_term(|| step.label(), matched);
            self.path.0.push(step);
            self.add(value, before, matched);
            self.path.0.pop();
        }
    }

    fn add(&mut self, value: &Value, before: Before<'_>, matched: usize) {
        let array = self.byte_array(value, before);
        let is_open = (value.child_count() > 0).then(|| self.is_filtered() || self.filter.open.contains(&self.path));
        let is_match = || {
            let matched = if value.is_container() { matched } else { self.match_term(|| value.brief(), matched) };
            matched == self.terms.len()
        };
        if !self.is_filtered() || (is_open.is_none() && is_match()) {
            self.add_row(value, before, is_open, array.as_ref().map(|(array, is_hex)| (array, *is_hex)));
        }
        match array {
            _ if is_open != Some(true) => {}
            Some((array, true)) => self.add_bytes(array, value, before, matched),
            _ => self.descend(value, before, matched),
        }
    }

    fn add_row(&mut self, value: &Value, before: Before<'_>, is_open: Option<bool>, array: Option<(&ByteArray, bool)>) {
        let expression = self.path.to_string();
        let (label, depth) = match self.path.0.split_last() {
            Some((step, parents)) if !self.is_filtered() => {
                (step.label(), parents.len().saturating_sub(self.filter.root.0.len()))
            }
            _ => (expression.clone(), 0),
        };
        let change = describe_change(Some(value), before).map(|change| match array {
            Some((array, true)) if change.is_empty() => {
                format!("{} changed", (0..array.bytes.len()).filter(|address| array.has_changed(*address)).count())
            }
            _ => change,
        });
        let is_hex = array.map(|(_, is_hex)| is_hex);
        let path = self.path.clone();
        self.rows.push(Row::Value(ValueRow {
            path,
            expression,
            label,
            depth,
            value: value.brief(),
            is_open,
            is_hex,
            change,
        }));
        self.results += 1;
    }

    /// A list of bytes, and whether it is shown in hex.
    fn byte_array(&mut self, value: &Value, before: Before<'_>) -> Option<(ByteArray, bool)> {
        let Value::List(items) = value else { return None };
        items.first()?.number()?;
        let Some(bytes) = bytes_of(value) else {
            // It must not turn to hex on the ticks when its numbers happen to be small.
            self.filter.is_hex.entry(self.path.clone()).or_insert(false);
            return None;
        };
        let is_hex = self.filter.is_hex.get(&self.path).copied().unwrap_or(bytes.len() >= FEWEST_BYTES_IN_HEX);
        let before = before.and_then(|old| old.map_or(Some(Vec::new()), bytes_of));
        Some((ByteArray { path: self.path.clone(), bytes, before }, is_hex))
    }

    /// A search for an address shows the lines from there on. One for a number lists the bytes one by one.
    fn add_bytes(&mut self, array: ByteArray, value: &Value, before: Before<'_>, matched: usize) {
        let is_numeric = |term: &String| term.chars().all(|c| c.is_ascii_digit() || "[]".contains(c));
        let found = match &self.terms[matched..] {
            [] => None,
            [term] if let Some(address) = address_in(term) => Some(address),
            terms if terms.iter().all(is_numeric) => return self.descend(value, before, matched),
            _ => return,
        };
        if found.is_some_and(|address| address >= array.bytes.len()) {
            return;
        }
        let only_changes = self.filter.only_changes;
        let lines = array.lines(self.width).filter(|line| {
            line.end > found.unwrap_or(0) && (!only_changes || line.clone().any(|address| array.has_changed(address)))
        });
        let lines: Vec<_> = lines.collect();
        if self.is_filtered() && (found.is_none() || !lines.is_empty()) {
            self.add_row(value, before, Some(true), Some((&array, true)));
        }
        let array = Arc::new(array);
        self.rows.extend(lines.into_iter().map(|addresses| Row::Bytes { array: Arc::clone(&array), addresses, found }));
    }
}

/// Of `0x75`, `[0x75]` or `[117]`, whose bracket may not be closed yet.
fn address_in(term: &str) -> Option<usize> {
    let digits = term.trim_matches(['[', ']']);
    let number = Number::parse_prefixed(digits).or_else(|| Number::parse(digits).filter(|_| term.starts_with('[')))?;
    number.to_i128()?.try_into().ok()
}
