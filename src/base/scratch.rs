//! A buffer for encoding a state on every tick.

use std::cell::Cell;

thread_local! {
    /// Kept between uses, so that encoding does not allocate.
    static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// It never grows while it is written, but counts on past its end. With no call among the stores, the
/// compiler keeps the position in a register, which is about twice as fast as pushing to a `Vec`.
pub struct Scratch<'a> {
    buffer: &'a mut [u8],
    position: Offset,
    /// The furthest that the position was before it moved back.
    furthest: Offset,
}

/// Narrow, so that adding to it as a `usize` needs no check for overflow.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offset(u32);

impl Scratch<'_> {
    /// Hands `read` all that `write` wrote. `write` is called again whenever it needed more room.
    #[inline(always)]
    pub fn fill<R, E>(
        mut write: impl FnMut(Scratch<'_>) -> Result<Scratch<'_>, E>,
        read: impl FnOnce(&[u8]) -> R,
    ) -> Result<R, E> {
        let mut buffer = BUFFER.take();
        loop {
            let Scratch { position, furthest, .. } =
                write(Scratch { buffer: &mut buffer, position: Offset(0), furthest: Offset(0) })?;
            let needed = furthest.max(position).0 as usize;
            if needed <= buffer.len() {
                let result = read(&buffer[..position.0 as usize]);
                BUFFER.set(buffer);
                return Ok(result);
            }
            buffer.resize(needed + needed / 2, 0);
        }
    }

    #[inline(always)]
    pub fn position(&self) -> Offset {
        self.position
    }

    #[inline(always)]
    pub fn write(&mut self, bytes: &[u8]) {
        let start = self.position.0 as usize;
        match self.buffer.get_mut(start..start + bytes.len()) {
            Some(room) => room.copy_from_slice(bytes),
            None => std::hint::cold_path(),
        }
        self.position.0 = self.position.0.wrapping_add(bytes.len() as u32);
    }

    /// Moves back to `start`, and returns what lies before and after it, unless that did not fit.
    #[inline]
    pub fn rewind_to(&mut self, start: Offset) -> Option<(&mut [u8], &mut [u8])> {
        let end = std::mem::replace(&mut self.position, start);
        self.furthest = self.furthest.max(end);
        self.buffer.get_mut(..end.0 as usize)?.split_at_mut_checked(start.0 as usize)
    }
}
