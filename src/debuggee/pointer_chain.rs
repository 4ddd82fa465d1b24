//! The way to a value through the pointers that own it, which still leads there after a `Vec` has grown.

use super::native_debugger::NativeDebugger;
use crate::base::Error;
use crate::inspect::Span;

/// A larger field is no `Vec`, `Box` or map.
const MAX_OWNER_BYTES: u64 = 64;
/// From the start of an allocation to a value in it.
const MAX_OFFSET: u64 = 1 << 30;
pub const POINTER_BYTES: u64 = 8;

pub struct PointerChain {
    start: u64,
    /// Each is added to the pointer that was found before it.
    offsets: Vec<u64>,
}

impl PointerChain {
    /// `parents` are the fields that lead to `target`.
    pub fn find(debugger: &mut NativeDebugger, parents: &[Span], target: Span) -> Result<Self, Error> {
        let mut pointers = Vec::new();
        for (parent, child) in parents.iter().zip(parents.iter().skip(1).chain([&target])) {
            if (parent.address..parent.address + parent.bytes).contains(&child.address) {
                continue;
            }
            match pointer_to(debugger, *parent, child.address)? {
                Some(pointer) => pointers.push(pointer),
                None => pointers.clear(),
            }
        }
        let mut addresses = pointers.iter().map(|(address, _)| *address).chain([target.address]);
        let start = addresses.next().unwrap_or(target.address);
        let offsets = addresses.zip(&pointers).map(|(next, (_, pointee))| next.wrapping_sub(*pointee)).collect();
        Ok(Self { start, offsets })
    }

    /// Where each pointer lies now, and then the value. That is `None` behind a pointer that leads nowhere.
    pub fn follow(&self, debugger: &mut NativeDebugger) -> Result<(Vec<u64>, Option<u64>), Error> {
        let mut pointers = Vec::new();
        let mut address = self.start;
        for offset in &self.offsets {
            let Some(pointee) = debugger.read_word(address)? else { return Ok((pointers, None)) };
            pointers.push(address);
            address = pointee.wrapping_add(*offset);
        }
        Ok((pointers, Some(address)))
    }
}

/// The address and the value of the word in `owner` that points nearest below `address`.
fn pointer_to(debugger: &mut NativeDebugger, owner: Span, address: u64) -> Result<Option<(u64, u64)>, Error> {
    let words = if owner.bytes <= MAX_OWNER_BYTES { debugger.read_words(owner)? } else { Vec::new() };
    let below = words.into_iter().filter(|(_, word)| address.checked_sub(*word).is_some_and(|gap| gap < MAX_OFFSET));
    Ok(below.max_by_key(|(_, word)| *word))
}
