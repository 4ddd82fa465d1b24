//! Telling what one line of a trace is: a state, other text, or damage.

use super::extras;
use super::options::NO_TICK_FIELD;
use super::prefetch::WantedPaths;
use crate::base::{Error, Tick};
use crate::inspect::{JsonText, Mismatch, Number, Outline, Quoted, Scanner, Value};
use crate::session::record::{OWN_TICK_KEY, TICK_KEY, keys};

/// The states of a file are the lines of one class. Those of another are its header, or some other log's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Class {
    /// It has the tick field.
    #[default]
    Timed,
    Plain,
    /// A logger has written something before it.
    Prefixed,
}

pub const CLASSES: [Class; 3] = [Class::Timed, Class::Plain, Class::Prefixed];

pub enum Line {
    State(StateLine),
    /// It holds `@view` and no state.
    View,
    /// No JSON, such as a banner.
    Other,
    /// With the class that it would have had, were it not timed.
    Damaged(Class, Damage),
}

pub struct StateLine {
    pub class: Class,
    pub tick: Tick,
    pub has_prefix: bool,
    pub has_view: bool,
    pub has_images: bool,
    /// What is wrong with one of its `@` keys.
    pub doubt: Option<&'static str>,
    /// The values of the wanted paths.
    pub row: Vec<Option<Value>>,
}

pub struct Damage {
    pub error: Error,
    pub column: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TickField {
    /// `@tick`, or else `tick`.
    Usual,
    /// A key, or keys with dots between them.
    Named(String),
    None,
}

impl TickField {
    pub fn of(option: Option<&str>) -> Self {
        match option {
            None | Some(TICK_KEY) => Self::Usual,
            Some(NO_TICK_FIELD) => Self::None,
            Some(name) => Self::Named(name.to_owned()),
        }
    }

    pub fn name(&self) -> &str {
        if let Self::Named(name) = self { name } else { TICK_KEY }
    }

    /// If this member has the tick, leaves it in `found`.
    #[inline]
    pub fn look_in<'a>(&self, key: Quoted<'_>, value: JsonText<'a>, found: &mut Option<JsonText<'a>>) {
        match self {
            Self::Usual if key.inside() == OWN_TICK_KEY.as_bytes() => *found = Some(value),
            Self::Usual if key.inside() == TICK_KEY.as_bytes() => *found = found.or(Some(value)),
            Self::Named(name) if found.is_none() => {
                *found = match name.strip_prefix(&*key.text()) {
                    Some("") => Some(value),
                    rest => rest.and_then(|rest| rest.strip_prefix('.')?.split('.').try_fold(value, JsonText::member)),
                }
            }
            _ => {}
        }
    }

    fn tick_of(&self, text: JsonText<'_>) -> Result<Tick, Damage> {
        let value = text.value();
        tick_in(&value).ok_or_else(|| {
            let problem =
                format!("`{}` is {}, not a whole number from 0 to {}", self.name(), value.brief(), Tick::LIMIT);
            let help =
                format!("Name another field with --tick-field, or count the states with --tick-field {NO_TICK_FIELD}.");
            Damage { error: Error::new(problem).help(help), column: None }
        })
    }
}

pub fn tick_in(value: &Value) -> Option<Tick> {
    let number = if let Value::Text(text) = value { Number::parse(text) } else { value.number() }?.to_f64();
    (number.fract() == 0.0 && (0.0..=f64::from(Tick::LIMIT.0)).contains(&number)).then_some(Tick(number as u32))
}

/// Where the object of a line with a prefix begins.
pub fn object_start(line: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'{', line).find(|at| line[at + 1..].trim_ascii_start().starts_with(b"\""))
}

/// Reads lines, and learns the shape of each class from those that are whole.
#[derive(Clone)]
pub struct LineParser {
    pub tick_field: TickField,
    pub outlines: [Outline; CLASSES.len()],
    pub wanted: WantedPaths,
    last_class: Class,
}

#[derive(Default)]
struct Keys<'a> {
    tick: Option<JsonText<'a>>,
    count: usize,
    has_view: bool,
    has_images: bool,
    doubt: Option<&'static str>,
    row: Vec<Option<Value>>,
}

impl LineParser {
    pub fn new(tick_field: TickField) -> Self {
        Self { tick_field, outlines: Default::default(), wanted: WantedPaths::default(), last_class: Class::default() }
    }

    /// `line` is trimmed, and not empty.
    pub fn read(&mut self, line: &[u8]) -> Line {
        self.read_from(line, 0).unwrap_or_else(|damage| self.read_again(line, damage))
    }

    /// For a line that is not JSON from its start.
    fn read_again(&mut self, line: &[u8], damage: Damage) -> Line {
        let has_key = |text: &[u8]| memchr::memmem::find(text, b"\":").is_some();
        match object_start(line) {
            Some(start) if start > 0 && !has_key(&line[..start]) && !line.starts_with(b"[{") => {
                self.read_from(line, start).unwrap_or_else(|damage| Line::Damaged(Class::Prefixed, damage))
            }
            _ if line.contains(&0) => {
                let error = Error::new("this has zero bytes, as a file gets that is emptied while it is written");
                Line::Damaged(Class::Plain, Damage { error, ..damage })
            }
            _ if line.starts_with(b"{") || has_key(line) => Line::Damaged(Class::Plain, damage),
            _ if memchr::memmem::find(line, b"{'").is_some() => Line::Damaged(Class::Prefixed, damage),
            _ => Line::Other,
        }
    }

    fn read_from(&mut self, line: &[u8], start: usize) -> Result<Line, Damage> {
        // Nearly every line is like the one before, and is walked once.
        let likely = &mut self.outlines[self.last_class as usize];
        let class_of = |keys: &Keys<'_>| match keys.tick {
            Some(_) => Class::Timed,
            None if start > 0 => Class::Prefixed,
            None => Class::Plain,
        };
        let sought = (&self.tick_field, &self.wanted);
        let mut learnt = None;
        let keys = match walk::<false>(likely, sought, line, start)? {
            Some(keys) if class_of(&keys) == self.last_class => keys,
            _ => walk::<true>(learnt.insert(Outline::default()), sought, line, start)?.unwrap_or_default(),
        };
        if keys.has_view && keys.count == 1 {
            return Ok(Line::View);
        }
        let tick = keys.tick.map(|text| self.tick_field.tick_of(text)).transpose()?.unwrap_or_default();
        let class = class_of(&keys);
        self.last_class = class;
        if let Some(learnt) = learnt {
            self.outlines[class as usize].merge(learnt);
        }
        let Keys { has_view, has_images, doubt, row, .. } = keys;
        Ok(Line::State(StateLine { class, tick, has_prefix: start > 0, has_view, has_images, doubt, row }))
    }
}

/// `None` if the outline would have to learn.
fn walk<'a, const LEARN: bool>(
    outline: &mut Outline,
    (tick_field, wanted): (&TickField, &WantedPaths),
    line: &'a [u8],
    start: usize,
) -> Result<Option<Keys<'a>>, Damage> {
    let mut scanner = Scanner::new(line);
    scanner.at = start;
    let mut found = Keys { row: vec![None; wanted.paths.len()], ..Keys::default() };
    let walked = outline.walk::<LEARN>(&mut scanner, |key, value| {
        found.count += 1;
        tick_field.look_in(key, value, &mut found.tick);
        if !wanted.paths.is_empty() {
            value.extract_member(key, &wanted.projection, &mut found.row);
        }
        if key.inside().starts_with(b"@") {
            found.has_view |= key.text() == keys::VIEW;
            found.has_images |= key.text() == keys::IMAGES;
            found.doubt = found.doubt.or_else(|| extras::doubt_about(&key.text(), value));
        }
    });
    let rest = scanner.rest().trim_ascii_start();
    let is_loggers_suffix = start > 0 && !rest.iter().any(|byte| b"{}\"".contains(byte));
    match walked {
        Err(Mismatch::Novel) => Ok(None),
        Err(Mismatch::Syntax(error)) => Err(not_json(error, scanner.at)),
        Ok(()) if !(rest.is_empty() || is_loggers_suffix || (rest == b"," && found.count > 0)) => {
            Err(not_json("more follows the state", scanner.at))
        }
        Ok(()) => str::from_utf8(line).map(|_| Some(found)).map_err(|error| Damage {
            error: Error::new("this is not UTF-8 text").help("Save the file as UTF-8."),
            column: Some(error.valid_up_to() + 1),
        }),
    }
}

fn not_json(problem: impl std::fmt::Display, at: usize) -> Damage {
    let error = Error::new(format!("this is not JSON: {problem}"))
        .help("Write each state as one JSON object, with double quotes and `.` as the decimal point.");
    Damage { error, column: Some(at + 1) }
}

impl Damage {
    pub fn at_line(self, line: usize) -> Error {
        match self.column {
            Some(column) => self.error.at(line, column),
            None => self.error.at_line(line),
        }
    }
}
