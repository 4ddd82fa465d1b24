//! What has been seen at each place of many JSON texts. Threads each learn one, and merge them.

use std::collections::{BTreeSet, HashMap};

use super::{JsonText, Quoted, Scanner, SyntaxError, Token};
use crate::inspect::shape::MAX_NAMES;
use crate::inspect::{Json, Name, Path, Segment, Shape, Vector};

/// An object with more keys than this is a map, even if it always has the same.
const MAX_FIELDS: usize = 4_096;
const MAX_SHORT_TEXTS: usize = 8;

#[derive(Clone, Default)]
pub struct Outline {
    has_bool: bool,
    has_number: bool,
    texts: Texts,
    /// The first few short texts again, which are quicker to compare.
    short_texts: Vec<Pattern>,
    elements: Option<Box<Outline>>,
    members: Option<Box<Members>>,
}

/// Each as it is written, with its quotes.
#[derive(Clone, Default)]
enum Texts {
    #[default]
    None,
    Few(BTreeSet<Box<[u8]>>),
    /// One of them is kept, by which a condition knows that they have an `x`.
    Vectors(Box<[u8]>),
    Many,
}

#[derive(Clone, Default)]
struct Members {
    /// By their keys as they are written.
    fields: Vec<Field>,
    positions: HashMap<Box<[u8]>, usize>,
    /// The most that one object had.
    widest: usize,
    /// Of all values, once the keys have turned out to be a map's.
    entries: Option<Outline>,
}

#[derive(Clone)]
struct Field {
    key: Box<[u8]>,
    /// Of the key with its colon.
    pattern: Option<Pattern>,
    outline: Outline,
}

/// Up to 16 bytes, compared all at once. Most of a trace is the same few keys and names.
#[derive(Clone, Copy, PartialEq)]
struct Pattern {
    bytes: u128,
    mask: u128,
    length: usize,
}

impl Pattern {
    fn of(text: &[u8]) -> Option<Self> {
        let (mut bytes, mut mask) = ([0; 16], [0; 16]);
        bytes.get_mut(..text.len())?.copy_from_slice(text);
        mask[..text.len()].fill(u8::MAX);
        Some(Self { bytes: u128::from_le_bytes(bytes), mask: u128::from_le_bytes(mask), length: text.len() })
    }

    #[inline(always)]
    fn begins(&self, text: &[u8]) -> bool {
        text.first_chunk().is_some_and(|start| u128::from_le_bytes(*start) & self.mask == self.bytes)
    }
}

pub enum Mismatch {
    Syntax(SyntaxError),
    /// The outline has not seen the like.
    Novel,
}

impl From<SyntaxError> for Mismatch {
    fn from(error: SyntaxError) -> Self {
        Self::Syntax(error)
    }
}

impl Outline {
    /// Moves past one value, and shows `visit` its members. Unless it may `LEARN`, the outline stays as it is, so that
    /// a text that turns out to be damaged leaves no mark.
    #[inline(always)]
    pub fn walk<'a, const LEARN: bool>(
        &mut self,
        scanner: &mut Scanner<'a>,
        visit: impl FnMut(Quoted<'a>, JsonText<'a>),
    ) -> Result<(), Mismatch> {
        if self.has_number && scanner.plain_number().is_some() {
            return Ok(());
        }
        if let Some(known) = self.short_texts.iter().find(|text| text.begins(scanner.rest())) {
            scanner.at += known.length;
            return Ok(());
        }
        match scanner.token()? {
            Token::Null => Ok(()),
            Token::Bool(_) => note::<LEARN>(&mut self.has_bool),
            Token::Number(_) => note::<LEARN>(&mut self.has_number),
            Token::Text(quoted) => self.note_text::<LEARN>(quoted),
            Token::List => known::<LEARN, _>(&mut self.elements)?.walk_elements::<LEARN>(scanner),
            Token::Object => known::<LEARN, _>(&mut self.members)?.walk::<LEARN>(scanner, visit),
        }
    }

    fn walk_elements<const LEARN: bool>(&mut self, scanner: &mut Scanner<'_>) -> Result<(), Mismatch> {
        let mut is_first = true;
        while scanner.has_next(b']', std::mem::take(&mut is_first))? {
            self.walk::<LEARN>(scanner, ignore)?;
        }
        Ok(())
    }

    fn note_text<const LEARN: bool>(&mut self, quoted: Quoted<'_>) -> Result<(), Mismatch> {
        let may_be_number = matches!(quoted.inside().first(), Some(b'N' | b'I' | b'-' | b'1'..=b'9'));
        if may_be_number && Json::number_in(&quoted.text()).is_some() {
            return note::<LEARN>(&mut self.has_number);
        }
        match &self.texts {
            Texts::Many | Texts::Vectors(_) => {}
            Texts::Few(texts) if texts.contains(quoted.0) => {}
            _ if !LEARN => return Err(Mismatch::Novel),
            _ if Vector::parse(&quoted.text()).is_some() => self.texts = Texts::Vectors(quoted.0.into()),
            _ => self.texts.merge(Texts::Few([quoted.0.into()].into())),
        }
        Ok(())
    }

    pub fn merge(&mut self, other: Self) {
        self.has_bool |= other.has_bool;
        self.has_number |= other.has_number;
        self.texts.merge(other.texts);
        if let (Texts::Few(texts), true) = (&self.texts, self.short_texts.len() < MAX_SHORT_TEXTS) {
            self.short_texts = texts.iter().filter_map(|text| Pattern::of(text)).take(MAX_SHORT_TEXTS).collect();
        }
        if let Some(elements) = other.elements {
            self.elements.get_or_insert_default().merge(*elements);
        }
        if let Some(members) = other.members {
            self.members.get_or_insert_default().merge(*members);
        }
    }

    pub fn shape(&self) -> Shape {
        let kinds = [
            self.texts.shape(),
            self.members.as_ref().map(|members| members.shape()),
            self.elements.as_ref().map(|elements| Shape::List(Box::new(elements.shape()))),
            self.has_number.then_some(Shape::Number),
            self.has_bool.then_some(Shape::Bool),
        ];
        let mut kinds = kinds.into_iter().flatten();
        let first = kinds.next().unwrap_or_default();
        if kinds.next().is_some() { Shape::Open(Box::new(first)) } else { first }
    }

    /// The places that hold a number in some texts and a string in others.
    pub fn mixed_places(&self) -> Vec<Path> {
        let is_mixed = self.has_number && !matches!(self.texts, Texts::None);
        let fields = self.members.iter().flat_map(|members| &members.fields);
        let named = fields.map(|field| (Segment::named(name_of(&field.key)), &field.outline));
        let below = named.chain(self.elements.iter().map(|elements| (Segment::Every, &**elements)));
        let inner = below.flat_map(|(step, outline)| {
            outline.mixed_places().into_iter().map(move |path| Path(vec![step.clone()]).extended(&path.0))
        });
        is_mixed.then(Path::default).into_iter().chain(inner).collect()
    }
}

fn ignore(_: Quoted<'_>, _: JsonText<'_>) {}

fn name_of(quoted: &[u8]) -> Name {
    Quoted(quoted).text().into_owned().into()
}

#[inline(always)]
fn note<const LEARN: bool>(is_seen: &mut bool) -> Result<(), Mismatch> {
    *is_seen |= LEARN;
    if *is_seen { Ok(()) } else { Err(Mismatch::Novel) }
}

#[inline(always)]
fn known<const LEARN: bool, T: Default>(part: &mut Option<Box<T>>) -> Result<&mut T, Mismatch> {
    if LEARN { Ok(part.get_or_insert_default()) } else { part.as_deref_mut().ok_or(Mismatch::Novel) }
}

impl Texts {
    fn merge(&mut self, other: Self) {
        match (&mut *self, other) {
            (_, Self::None) | (Self::Vectors(_), _) | (Self::Many, Self::Few(_)) => {}
            (Self::Few(own), Self::Few(more)) => {
                own.extend(more);
                if own.len() > MAX_NAMES {
                    *self = Self::Many;
                }
            }
            (_, other) => *self = other,
        }
    }

    fn shape(&self) -> Option<Shape> {
        Some(Shape::Text(match self {
            Self::None => return None,
            Self::Few(texts) => Some(texts.iter().map(|text| name_of(text)).collect()),
            Self::Vectors(one) => Some([name_of(one)].into()),
            Self::Many => None,
        }))
    }
}

impl Members {
    fn walk<'a, const LEARN: bool>(
        &mut self,
        scanner: &mut Scanner<'a>,
        mut visit: impl FnMut(Quoted<'a>, JsonText<'a>),
    ) -> Result<(), Mismatch> {
        let (mut count, mut next) = (0, 0);
        while scanner.has_next(b'}', count == 0)? {
            count += 1;
            let start = scanner.at;
            // Keys mostly come in the order in which they came before.
            let (key, outline) = match self.fields.get(next) {
                Some(Field { pattern: Some(expected), .. }) if expected.begins(scanner.rest()) => {
                    scanner.at += expected.length;
                    next += 1;
                    (Quoted(&scanner.since(start)[..expected.length - 1]), &mut self.fields[next - 1].outline)
                }
                _ => {
                    let key = scanner.key()?;
                    (key, self.find::<LEARN>(key.0, &mut next)?)
                }
            };
            let start = scanner.at;
            outline.walk::<LEARN>(scanner, ignore)?;
            visit(key, JsonText(scanner.since(start)));
        }
        if LEARN {
            self.widest = self.widest.max(count);
        }
        Ok(())
    }

    fn find<const LEARN: bool>(&mut self, key: &[u8], next: &mut usize) -> Result<&mut Outline, Mismatch> {
        if self.fields.len() > MAX_FIELDS {
            self.become_map();
        }
        if let Some(entries) = &mut self.entries {
            return Ok(entries);
        }
        let is_next = self.fields.get(*next).is_some_and(|field| *field.key == *key);
        let position = match is_next.then_some(*next).or_else(|| self.positions.get(key).copied()) {
            Some(position) => position,
            None if LEARN => {
                self.positions.insert(key.into(), self.fields.len());
                let pattern = Pattern::of(&[key, b":"].concat());
                self.fields.push(Field { key: key.into(), pattern, outline: Outline::default() });
                self.fields.len() - 1
            }
            None => return Err(Mismatch::Novel),
        };
        *next = position + 1;
        Ok(&mut self.fields[position].outline)
    }

    fn become_map(&mut self) {
        self.positions = HashMap::new();
        let entries = self.entries.get_or_insert_default();
        for Field { outline, .. } in std::mem::take(&mut self.fields) {
            entries.merge(outline);
        }
    }

    fn merge(&mut self, other: Self) {
        self.widest = self.widest.max(other.widest);
        if let Some(entries) = other.entries {
            self.become_map();
            self.entries.get_or_insert_default().merge(entries);
        }
        for Field { key, outline, .. } in other.fields {
            if let Ok(own) = self.find::<true>(&key, &mut 0) {
                own.merge(outline);
            }
        }
        if self.fields.len() > MAX_NAMES.max(self.widest) {
            self.become_map();
        }
    }

    fn shape(&self) -> Shape {
        match &self.entries {
            Some(entries) => Shape::Map(Box::new(Shape::Open(Box::new(entries.shape().as_seen().clone())))),
            None => {
                Shape::Struct(self.fields.iter().map(|field| (name_of(&field.key), field.outline.shape())).collect())
            }
        }
    }
}
