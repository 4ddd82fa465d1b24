//! Looking into packed bytes.

use std::iter;
use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};

use super::{LARGE_INDEX, tag};
use crate::base::{Error, intern};
use crate::inspect::tree::Keep;
use crate::inspect::{Inspect, Leaf, LeafFilter, Marker, Number, Projection, Scalar, Segment, Value};

/// Twice what JSON may have, and far from what overflows a stack.
const MAX_DEPTH: usize = 256;

pub struct Packed {
    bytes: Vec<u8>,
    table: Vec<Text>,
    texts: String,
}

enum Text {
    Plain(Range<usize>),
    Variant(&'static str),
}

impl Packed {
    /// For bytes that this process has packed or checked.
    pub fn new(bytes: Vec<u8>) -> Result<Self, Error> {
        let (headers, texts) = split_table(&bytes).ok_or_else(malformed)?;
        let mut table = Vec::with_capacity(headers.len());
        let mut end = 0;
        for header in headers.iter().map(|header| u32::from_le_bytes(*header) as usize) {
            let range = end..end + header / 2;
            end = range.end;
            let text = texts.get(range.clone()).ok_or_else(malformed)?;
            table.push(if header % 2 == 1 { Text::Variant(intern(text)?) } else { Text::Plain(range) });
        }
        Ok(Self { table, texts: texts.to_owned(), bytes })
    }

    /// For bytes from another process.
    pub fn checked(bytes: Vec<u8>) -> Result<Self, Error> {
        let packed = Self::new(bytes)?;
        packed.body().and_then(|mut body| body.node()?.check(MAX_DEPTH)).ok_or_else(malformed)?;
        Ok(packed)
    }

    /// The type that was packed.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, Error> {
        T::deserialize(&self.tree()).map_err(Error::new)
    }

    fn body(&self) -> Option<Contents<'_>> {
        Contents { packed: self, rest: &self.bytes }.contents()
    }

    fn root(&self) -> Node<'_> {
        self.body().and_then(|mut body| body.node()).unwrap_or(Node::Single(Scalar::Null))
    }
}

impl Inspect for Packed {
    fn extract(&self, projection: &Projection, row: &mut [Option<Value>]) {
        self.root().extract(projection, row);
    }

    fn tree(&self) -> Value {
        self.root().tree(Keep::All)
    }

    fn leaves(&self, filter: &LeafFilter, visit: &mut dyn FnMut(&Leaf<'_>)) {
        filter.visit(&self.root(), visit);
    }

    fn pack(&self) -> Vec<u8> {
        self.bytes.clone()
    }
}

fn malformed() -> Error {
    Error::new(format!("a packed value is damaged, or nested more than {MAX_DEPTH} deep"))
}

fn split_table(bytes: &[u8]) -> Option<(&[[u8; 4]], &str)> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (count, rest) = rest.get(u32::from_le_bytes(*length) as usize..)?.split_first_chunk()?;
    let (headers, texts) = rest.split_at_checked((u32::from_le_bytes(*count) as usize).checked_mul(4)?)?;
    Some((headers.as_chunks().0, str::from_utf8(texts).ok()?))
}

/// One value, of which only the head has been read.
#[derive(Clone, Copy)]
enum Node<'a> {
    Single(Scalar<'a>),
    Variant(&'static str, Contents<'a>),
    List(Contents<'a>),
    Struct(Contents<'a>),
    Map(Contents<'a>),
}

/// What is left to read of a container. Each read gives `None` at the end, and for damaged bytes.
#[derive(Clone, Copy)]
struct Contents<'a> {
    packed: &'a Packed,
    rest: &'a [u8],
}

impl<'a> Contents<'a> {
    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (taken, rest) = self.rest.split_first_chunk()?;
        self.rest = rest;
        Some(*taken)
    }

    #[inline(always)]
    fn contents(&mut self) -> Option<Self> {
        let length = u32::from_le_bytes(self.take()?) as usize;
        Some(Self { packed: self.packed, rest: self.rest.split_off(..length)? })
    }

    #[inline(always)]
    fn table_entry(&mut self) -> Option<&'a Text> {
        let index = match u16::from_le_bytes(self.take()?) {
            LARGE_INDEX => u32::from_le_bytes(self.take()?) as usize,
            index => index.into(),
        };
        self.packed.table.get(index)
    }

    #[inline(always)]
    fn text(&mut self) -> Option<&'a str> {
        let Text::Plain(range) = self.table_entry()? else { return None };
        self.packed.texts.get(range.clone())
    }

    #[inline(always)]
    fn variant_name(&mut self) -> Option<&'static str> {
        let Text::Variant(name) = self.table_entry()? else { return None };
        Some(name)
    }

    #[inline(always)]
    fn node(&mut self) -> Option<Node<'a>> {
        let number = |number| Node::Single(Scalar::Number(number));
        let [tag] = self.take()?;
        Some(match tag {
            tag::NULL => Node::Single(Scalar::Null),
            tag::MARKER => Node::Single(Scalar::Marker(Marker(u8::from_le_bytes(self.take()?).max(1)))),
            tag::BOOL => Node::Single(Scalar::Bool(self.take()? != [0])),
            tag::I32 => number(Number::Int(i32::from_le_bytes(self.take()?).into())),
            tag::I64 => number(Number::Int(i64::from_le_bytes(self.take()?))),
            tag::I128 => number(Number::signed(i128::from_le_bytes(self.take()?))),
            tag::U128 => number(Number::unsigned(u128::from_le_bytes(self.take()?))),
            tag::F32 => number(Number::Single(f32::from_le_bytes(self.take()?))),
            tag::F64 => number(Number::Double(f64::from_le_bytes(self.take()?))),
            tag::TEXT => Node::Single(Scalar::Text(self.text()?)),
            tag::UNIT_VARIANT => Node::Single(Scalar::Variant(self.variant_name()?)),
            tag::VARIANT => {
                let mut contents = self.contents()?;
                Node::Variant(contents.variant_name()?, contents)
            }
            tag::LIST => Node::List(self.contents()?),
            tag::STRUCT => Node::Struct(self.contents()?),
            tag::MAP => Node::Map(self.contents()?),
            _ => return None,
        })
    }

    fn payload(mut self) -> Node<'a> {
        self.node().unwrap_or(Node::Single(Scalar::Null))
    }

    fn items(mut self) -> impl Iterator<Item = Node<'a>> {
        iter::from_fn(move || self.node())
    }

    fn fields(mut self) -> impl Iterator<Item = (&'a str, Node<'a>)> {
        iter::from_fn(move || Some((self.text()?, self.node()?)))
    }

    fn entries(mut self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        iter::from_fn(move || Some((self.node()?, self.node()?)))
    }
}

impl Node<'_> {
    #[inline]
    fn check(self, depth_left: usize) -> Option<()> {
        match self {
            Self::Single(_) => Some(()),
            Self::Struct(contents) => check_contents(contents, true, depth_left),
            Self::Variant(_, contents) | Self::List(contents) | Self::Map(contents) => {
                check_contents(contents, false, depth_left)
            }
        }
    }

    fn tree(self, keep: Keep<'_>) -> Value {
        match self {
            Self::Single(scalar) => scalar.to_value(),
            Self::Variant(name, contents) => {
                Value::Variant(name, Some(Box::new(contents.payload().tree(keep.inside(Some(name))))))
            }
            Self::List(contents) => Value::List(contents.items().map(|item| item.tree(keep.inside(None))).collect()),
            Self::Struct(contents) => {
                let kept = contents.fields().filter_map(|(name, field)| Some((name, field.tree(keep.field(name)?))));
                Value::Struct(kept.map(|(name, field)| (name.to_owned().into(), field)).collect())
            }
            Self::Map(contents) => {
                let kept = contents.entries().filter_map(|(key, entry)| Some((key, entry.tree(keep.entry(&key)?))));
                Value::Map(kept.map(|(key, entry)| (key.tree(Keep::All), entry)).collect())
            }
        }
    }

    fn extract(self, projection: &Projection, row: &mut [Option<Value>]) {
        for (slot, filter) in &projection.slots {
            row[*slot] = Some(self.tree(Keep::of(filter.as_ref())));
        }
        for (step, below) in &projection.children {
            if let Some(child) = self.child(step) {
                child.extract(below, row);
            }
        }
    }

    /// As [`Value::child`], but for ids, which no projection has.
    fn child(self, step: &Segment) -> Option<Self> {
        match (self, step) {
            (Self::List(contents), Segment::Number(index)) => contents.items().nth(usize::try_from(*index).ok()?),
            (Self::Struct(contents), _) => Some(contents.fields().find(|(name, _)| step.is_named(name))?.1),
            (Self::Map(contents), _) => Some(contents.entries().find(|(key, _)| key.is_key(step))?.1),
            (Self::Variant(name, contents), _) => step.is_named(name).then(|| contents.payload()),
            _ => None,
        }
    }

    fn is_key(self, step: &Segment) -> bool {
        match (self, step) {
            (Self::Single(Scalar::Text(text)), Segment::Name(name)) => name == text,
            _ => self.tree(Keep::All).as_key() == *step,
        }
    }
}

fn check_contents(mut contents: Contents<'_>, has_names: bool, depth_left: usize) -> Option<()> {
    let depth_left = depth_left.checked_sub(1)?;
    while !contents.rest.is_empty() {
        if has_names {
            contents.text()?;
        }
        contents.node()?.check(depth_left)?;
    }
    Some(())
}

/// As the type that it was made of, except that a struct is a map: serde has only literals for names of fields.
impl Serialize for Node<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Single(Scalar::Null) => serializer.serialize_none(),
            Self::Single(Scalar::Marker(marker)) => marker.serialize(serializer),
            Self::Single(Scalar::Bool(value)) => serializer.serialize_bool(value),
            Self::Single(Scalar::Number(number)) => number.serialize_exactly(serializer),
            Self::Single(Scalar::Text(text)) => serializer.serialize_str(text),
            Self::Single(Scalar::Variant(name)) => serializer.serialize_unit_variant("", 0, name),
            Self::Variant(name, contents) => serializer.serialize_newtype_variant("", 0, name, &contents.payload()),
            Self::List(contents) => serializer.collect_seq(contents.items()),
            Self::Struct(contents) => serializer.collect_map(contents.fields()),
            Self::Map(contents) => serializer.collect_map(contents.entries()),
        }
    }
}
