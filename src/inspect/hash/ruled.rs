//! Encoding the parts of a state that have rules at or below them.

use serde::Serialize;

use super::encoder::Encoder;
use super::rules::{HashRules, Treatment};
use crate::base::Offset;
use crate::inspect::walk::{Container, EndOfWalk, Flow, Place, Scalar, Visitor, walk};
use crate::inspect::{Segment, Value};

/// Most of a state has no rule below it, and goes straight to the encoder.
#[inline(always)]
pub fn encode<T: Serialize + ?Sized>(value: &T, encoder: &mut Encoder<'_>, rules: Option<&HashRules>) {
    match rules {
        None => encoder.value(value),
        Some(rules) if rules.treatment == Treatment::Skipped => {}
        Some(rules) => encode_by(rules, value, encoder),
    }
}

#[inline(always)]
fn encode_by<T: Serialize + ?Sized>(rules: &HashRules, value: &T, encoder: &mut Encoder<'_>) {
    let _ = walk(value, &mut Ruled { encoder, rules, entry: None, tally: ListTally::None });
}

/// Visits one value.
struct Ruled<'a, 'b> {
    encoder: &'a mut Encoder<'b>,
    rules: &'a HashRules,
    /// Where the map entry whose key was just written began, and its rules. `None` if it is skipped.
    entry: Option<(Offset, Option<&'a HashRules>)>,
    tally: ListTally,
}

/// What becomes of a list's elements.
#[derive(Clone, Copy)]
enum ListTally {
    None,
    Count(u64),
    Sum,
}

fn is_skipped(rules: Option<&HashRules>) -> bool {
    rules.is_some_and(|rules| rules.treatment == Treatment::Skipped)
}

impl Visitor for Ruled<'_, '_> {
    #[inline(always)]
    fn scalar(&mut self, scalar: Scalar<'_>) -> Flow {
        self.encoder.scalar(scalar)
    }

    #[inline(always)]
    fn open(&mut self, container: Container) -> Flow {
        match container {
            Container::Variant(name) => {
                self.encoder.open(container)?;
                self.rules = self.rules.named(name).unwrap_or(HashRules::NONE);
                if self.rules.treatment == Treatment::Skipped {
                    return Err(EndOfWalk);
                }
            }
            Container::Map => self.encoder.begin_sum(),
            Container::List if self.rules.treatment == Treatment::Unordered => {
                self.encoder.begin_sum();
                self.tally = ListTally::Sum;
            }
            Container::List => self.tally = ListTally::Count(0),
            Container::Tuple | Container::Struct => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn close(&mut self, container: Container, _: usize) {
        if let (Container::List, ListTally::Count(count)) = (container, self.tally) {
            self.encoder.word(count);
        }
    }

    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        let rules = self.rules.keyed(|| Value::of(key).as_key());
        self.entry = (!is_skipped(rules)).then(|| (self.encoder.scratch.position(), rules));
        if self.entry.is_some() {
            self.encoder.value(key);
        }
    }

    #[inline(always)]
    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow {
        match place {
            Place::Field(name) if self.rules.surely_skips(name) => {}
            Place::Field(name) => encode(value, self.encoder, self.rules.named(name)),
            Place::Index(index) => {
                let start = self.encoder.scratch.position();
                let rules = self.rules.keyed(|| Segment::index(index));
                if !is_skipped(rules) {
                    encode(value, self.encoder, rules);
                    match &mut self.tally {
                        ListTally::None => {}
                        ListTally::Count(count) => *count += 1,
                        ListTally::Sum => self.encoder.add_to_sum(start),
                    }
                }
            }
            Place::Entry => {
                if let Some((start, rules)) = self.entry {
                    encode(value, self.encoder, rules);
                    self.encoder.add_to_sum(start);
                }
            }
        }
        Ok(())
    }
}
