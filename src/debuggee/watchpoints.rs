//! Following one value through a step with the processor's watchpoints, also when it moves.

use super::native_debugger::NativeDebugger;
use super::pointer_chain::{POINTER_BYTES, PointerChain};
use super::raw_value::RawValue;
use super::{Seen, Write};
use crate::base::{Error, StackFrame};
use crate::inspect::Span;
use crate::protocol::NativeProcess;

/// Both x86 and ARM have this many.
const WATCHPOINTS: usize = 4;
/// As much as a `Vec` or a `String`, which leaves a watchpoint for a pointer.
const MAX_WATCHED_BYTES: u64 = 24;
const MAX_WRITES: usize = 500;

pub struct Watch {
    pub process: NativeProcess,
    pub value: RawValue,
    pub parents: Vec<Span>,
    /// How far the step moves it within its list, wrapping.
    pub shift: u64,
}

/// The process is stopped before the step, and has been asked to take it.
pub fn follow_writes(mut debugger: NativeDebugger, watch: &Watch) -> Result<Vec<Write>, Error> {
    let span = telling_part(&mut debugger, &watch.value)?;
    let chain = PointerChain::find(&mut debugger, &watch.parents, span)?;
    let mut follower = Follower { debugger, watch, chain, bytes: span.bytes, has_shifted: false, armed: Vec::new() };
    let mut current = follower.read(0)?;
    let is_readable = current.as_ref().is_some_and(|bytes| watch.value.is_readable(bytes));
    let seen = |bytes: &Option<Vec<u8>>| match bytes {
        Some(bytes) if is_readable => watch.value.decode(bytes),
        _ => Seen::Unreadable,
    };
    let mut writes: Vec<Write> = Vec::new();
    while writes.len() < MAX_WRITES && follower.run_to_next_hit()? {
        let frames = follower.debugger.stack_of_write()?;
        let stack = StackFrame::of_rust_game(&frames);
        let in_libraries = frames.split(|frame| Some(frame) == stack.first()).next().unwrap_or_default();
        // An allocator writes its own notes into a buffer that it frees.
        if in_libraries.iter().any(is_allocator) {
            continue;
        }
        // A list shifts its elements in library code.
        if watch.shift != 0 && !in_libraries.is_empty() && follower.read(watch.shift)? == current {
            follower.has_shifted = true;
        }
        let bytes = follower.read(if follower.has_shifted { watch.shift } else { 0 })?;
        if bytes == current {
            continue;
        }
        // One assignment to a larger value is several stores.
        if is_readable || writes.last().is_none_or(|last| last.stack != stack) {
            writes.push(Write { stack, ..Write::new(seen(&current), seen(&bytes)) });
        }
        current = bytes;
    }
    if !is_readable && let Some(first) = writes.first_mut() {
        first.old = Seen::Value(watch.value.old.clone());
    }
    if !is_readable && let Some(last) = writes.last_mut() {
        last.new = Seen::Value(watch.value.new.clone());
    }
    follower.debugger.detach();
    Ok(writes)
}

/// Of a value that is too large to watch whole, such as a map, the word that holds its length.
fn telling_part(debugger: &mut NativeDebugger, value: &RawValue) -> Result<Span, Error> {
    if value.span.bytes <= MAX_WATCHED_BYTES {
        return Ok(value.span);
    }
    let start = Span { bytes: value.span.bytes.min(8 * POINTER_BYTES), ..value.span };
    let length = value.old.child_count() as u64;
    let holder = debugger.read_words(start)?.into_iter().rfind(|(_, word)| value.old.is_container() && *word == length);
    Ok(holder
        .map_or(Span { bytes: MAX_WATCHED_BYTES, ..value.span }, |(address, _)| Span { address, bytes: POINTER_BYTES }))
}

struct Follower<'a> {
    debugger: NativeDebugger,
    watch: &'a Watch,
    chain: PointerChain,
    bytes: u64,
    has_shifted: bool,
    armed: Vec<Span>,
}

impl Follower<'_> {
    fn span_at(&self, address: u64, shift: u64) -> Span {
        Span { address: address.wrapping_add(shift), bytes: self.bytes }
    }

    fn read(&mut self, shift: u64) -> Result<Option<Vec<u8>>, Error> {
        let (_, address) = self.chain.follow(&mut self.debugger)?;
        address.map_or(Ok(None), |address| self.debugger.read(self.span_at(address, shift)))
    }

    /// False at the end of the step.
    fn run_to_next_hit(&mut self) -> Result<bool, Error> {
        let (pointers, address) = self.chain.follow(&mut self.debugger)?;
        let mut shifts = if self.has_shifted { vec![self.watch.shift] } else { vec![0, self.watch.shift] };
        shifts.dedup();
        let slots = address.into_iter().flat_map(|address| shifts.iter().map(move |shift| (address, *shift)));
        let mut wanted: Vec<_> =
            slots.flat_map(|(address, shift)| aligned_pieces(self.span_at(address, shift))).collect();
        wanted.extend(pointers.into_iter().rev().map(|address| Span { address, bytes: POINTER_BYTES }));
        wanted.truncate(WATCHPOINTS);
        if wanted != self.armed {
            self.debugger.arm(&wanted, self.watch.process.end_of_step)?;
            self.armed = wanted;
        }
        self.debugger.resume()
    }
}

fn is_allocator(frame: &StackFrame) -> bool {
    let without_generics = frame.function.trim_start_matches('<').split('<').next().unwrap_or_default();
    without_generics.contains("::alloc::") || without_generics.contains("::raw_vec::")
}

/// A watchpoint covers 1, 2, 4 or 8 bytes, at a multiple of that.
fn aligned_pieces(mut span: Span) -> Vec<Span> {
    let mut pieces = Vec::new();
    while let Some(bytes) =
        [8, 4, 2, 1].into_iter().find(|bytes| *bytes <= span.bytes && span.address.is_multiple_of(*bytes))
    {
        pieces.push(Span { address: span.address, bytes });
        span = Span { address: span.address.wrapping_add(bytes), bytes: span.bytes - bytes };
    }
    pieces
}
