//! The state checksum. Its encoding is part of the file format: see `docs/file-format.md`.

use serde::Serialize;
use std::cell::Cell;
use xxhash_rust::xxh3::xxh3_64;

use super::walk::{Container, Flow, Place, Scalar, Visitor, walk};
use super::{Number, Path, Step, Value};

/// Named in every session's header. Any change to the encoding needs a new name.
pub const HASH_NAME: &str = "xxh3-serde-1";

const THE_ONE_NAN: u64 = 0x7FF8_0000_0000_0000;

/// The paths that a game leaves out or declares unordered, as a trie.
#[derive(Clone, Debug, Default)]
pub struct HashRules {
    treatment: Treatment,
    children: Vec<(Step, HashRules)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Treatment {
    #[default]
    InOrder,
    Unordered,
    Skipped,
}

impl HashRules {
    pub fn new(skipped: &[Path], unordered: &[Path]) -> Self {
        let mut rules = Self::default();
        unordered.iter().for_each(|path| rules.add(&path.0, Treatment::Unordered));
        skipped.iter().for_each(|path| rules.add(&path.0, Treatment::Skipped));
        rules.spread_wildcards();
        rules
    }

    fn add(&mut self, steps: &[Step], treatment: Treatment) {
        match steps.split_first() {
            None => self.treatment = treatment,
            Some((step, rest)) => self.entry(step).add(rest, treatment),
        }
    }

    fn entry(&mut self, step: &Step) -> &mut Self {
        let position = self.children.iter().position(|(own, _)| own == step).unwrap_or_else(|| {
            self.children.push((step.clone(), Self::default()));
            self.children.len() - 1
        });
        &mut self.children[position].1
    }

    /// Copies the rules under `[*]` to its named siblings, so that one lookup finds all that apply.
    fn spread_wildcards(&mut self) {
        self.children.sort_by_key(|(step, _)| *step == Step::Every);
        if let Some(((Step::Every, shared), named)) = self.children.split_last_mut() {
            named.iter_mut().for_each(|(_, rules)| rules.absorb(shared));
        }
        self.children.iter_mut().for_each(|(_, rules)| rules.spread_wildcards());
    }

    fn absorb(&mut self, other: &Self) {
        if self.treatment == Treatment::InOrder || other.treatment == Treatment::Skipped {
            self.treatment = other.treatment;
        }
        other.children.iter().for_each(|(step, rules)| self.entry(step).absorb(rules));
    }

    #[inline(always)]
    fn below(&self, is_step: impl Fn(&Step) -> bool) -> Option<&Self> {
        self.children.iter().find(|(step, _)| matches!(step, Step::Every) || is_step(step)).map(|(_, rules)| rules)
    }
}

thread_local! {
    /// Kept between ticks, so that hashing does not allocate.
    static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

pub struct StateHasher;

impl StateHasher {
    #[inline]
    pub fn hash<T: Serialize + ?Sized>(state: &T, rules: &HashRules) -> u64 {
        let mut bytes = BUFFER.take();
        bytes.clear();
        encode(state, &mut bytes, Some(rules).filter(|rules| !rules.children.is_empty()));
        let hash = xxh3_64(&bytes);
        BUFFER.set(bytes);
        hash
    }

    /// Roughly the memory that a clone of `state` takes.
    pub fn estimate_size<T: Serialize>(state: &T) -> usize {
        let mut counter = SizeCounter(size_of::<T>());
        let _ = walk(state, &mut counter);
        counter.0
    }
}

#[inline(always)]
fn encode<T: Serialize + ?Sized>(value: &T, bytes: &mut Vec<u8>, rules: Option<&HashRules>) {
    if rules.is_some() {
        Encoder::<true>::encode(value, bytes, rules)
    } else {
        Encoder::<false>::encode(value, bytes, None)
    }
}

/// Most of a state has no rule below it. There the checks compile away, which leaves little but stores.
struct Encoder<'a, const HAS_RULES: bool> {
    bytes: &'a mut Vec<u8>,
    rules: Option<&'a HashRules>,
    keyed: Option<&'a HashRules>,
    entry_start: usize,
    tally: Tally,
}

/// What is written after a container's children.
#[derive(Clone, Copy)]
enum Tally {
    None,
    Count(u64),
    /// Children are hashed one by one and summed, which makes their order irrelevant.
    Sum(u64),
}

impl<'a, const HAS_RULES: bool> Encoder<'a, HAS_RULES> {
    #[inline(always)]
    fn encode<T: Serialize + ?Sized>(value: &T, bytes: &'a mut Vec<u8>, rules: Option<&'a HashRules>) {
        let _ = walk(value, &mut Self { bytes, rules, keyed: None, entry_start: 0, tally: Tally::None });
    }

    #[inline(always)]
    fn word(&mut self, word: u64) {
        self.bytes.extend_from_slice(&word.to_le_bytes());
    }

    /// 0xFF ends text because UTF-8 never contains it.
    #[inline(always)]
    fn text(&mut self, text: &str) {
        self.bytes.extend_from_slice(text.as_bytes());
        self.bytes.push(0xFF);
    }
}

impl<const HAS_RULES: bool> Visitor for Encoder<'_, HAS_RULES> {
    #[inline(always)]
    fn scalar(&mut self, scalar: Scalar<'_>) -> Flow {
        match scalar {
            Scalar::Null => self.bytes.push(0xFE),
            Scalar::Bool(value) => self.bytes.push(value.into()),
            Scalar::Number(Number::Int(value)) => self.word(value.cast_unsigned()),
            Scalar::Number(Number::Wide(value)) => self.bytes.extend_from_slice(&value.to_le_bytes()),
            Scalar::Number(Number::Huge(value)) => self.bytes.extend_from_slice(&value.to_le_bytes()),
            Scalar::Number(float) => self.word(if float.is_nan() { THE_ONE_NAN } else { float.to_f64().to_bits() }),
            Scalar::Text(text) | Scalar::Variant(text) => self.text(text),
        }
        Ok(())
    }

    #[inline(always)]
    fn open(&mut self, container: Container) -> Flow {
        match container {
            Container::Variant(name) => {
                self.text(name);
                self.rules = self.rules.and_then(|rules| rules.below(|step| step.is_named(name)));
            }
            Container::Map => self.tally = Tally::Sum(0),
            Container::List if self.rules.is_some_and(|rules| rules.treatment == Treatment::Unordered) => {
                self.tally = Tally::Sum(0);
            }
            Container::List => self.tally = Tally::Count(0),
            Container::Tuple | Container::Struct => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn close(&mut self, _: Container) {
        if let Tally::Count(word) | Tally::Sum(word) = std::mem::replace(&mut self.tally, Tally::None) {
            self.word(word);
        }
    }

    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        self.entry_start = self.bytes.len();
        encode(key, self.bytes, None);
        self.keyed = self.rules.and_then(|rules| rules.below(|step| *step == Value::of(key).as_key()));
    }

    #[inline(always)]
    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow {
        if !HAS_RULES && let Place::Field(_) = place {
            Encoder::<false>::encode(value, self.bytes, None);
            return Ok(());
        }
        let (rules, start) = match place {
            Place::Index(_) if !HAS_RULES => (None, self.bytes.len()),
            Place::Field(name) => {
                (self.rules.and_then(|rules| rules.below(|step| step.is_named(name))), self.bytes.len())
            }
            Place::Index(index) => (
                self.rules
                    .and_then(|rules| rules.below(|step| matches!(step, Step::Number(own) if *own == index as i64))),
                self.bytes.len(),
            ),
            Place::Entry => (self.keyed, self.entry_start),
        };
        if rules.is_some_and(|rules| rules.treatment == Treatment::Skipped) {
            self.bytes.truncate(start);
            return Ok(());
        }
        if HAS_RULES {
            encode(value, self.bytes, rules)
        } else {
            Encoder::<false>::encode(value, self.bytes, None)
        }
        match &mut self.tally {
            Tally::None => {}
            Tally::Count(count) => *count += 1,
            Tally::Sum(sum) => {
                *sum = sum.wrapping_add(xxh3_64(&self.bytes[start..]));
                self.bytes.truncate(start);
            }
        }
        Ok(())
    }
}

/// A word for each value, plus text and the overhead of each collection.
struct SizeCounter(usize);

impl Visitor for SizeCounter {
    fn scalar(&mut self, scalar: Scalar<'_>) -> Flow {
        self.0 += match scalar {
            Scalar::Text(text) => text.len() + size_of::<String>(),
            _ => size_of::<u64>(),
        };
        Ok(())
    }

    fn open(&mut self, container: Container) -> Flow {
        if matches!(container, Container::List | Container::Map) {
            self.0 += 2 * size_of::<Vec<u8>>();
        }
        Ok(())
    }

    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        let _ = walk(key, self);
    }

    fn child<T: Serialize + ?Sized>(&mut self, _: Place, value: &T) -> Flow {
        walk(value, self)
    }
}
