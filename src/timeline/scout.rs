//! Going back again and again when snapshots are costly: another thread makes every second move.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use super::Cursor;
use crate::base::Tick;

#[derive(Default)]
pub struct Scout {
    last_target: Option<Tick>,
    /// Its thread starts with the first errand, and ends when this is dropped.
    errands: Option<SyncSender<Errand>>,
    expected: Option<(Tick, Receiver<Cursor>)>,
}

struct Errand {
    cursor: Cursor,
    target: Tick,
    arrival: SyncSender<Cursor>,
}

impl Scout {
    /// The cursor that was sent to `target`, if that was foreseen. If not, the one `left_behind` is sent
    /// to where the next move of the same stride would end. Either way a game is freed by the thread
    /// that made it, which keeps the two off each other's allocator.
    pub fn meet_at(&mut self, target: Tick, left_behind: Cursor) -> Option<Cursor> {
        let stride = self.last_target.replace(target).map(|last| last.since(target));
        if let Some((_, arrival)) = self.expected.take().filter(|(tick, _)| *tick == target) {
            drop(left_behind);
            return arrival.recv().ok();
        }
        let stride = stride.filter(|stride| (1..=Cursor::SHORT_WAY_TICKS).contains(stride))?;
        self.send(left_behind, Tick(target.0.checked_sub(stride)?));
        None
    }

    /// Does nothing while errands that nobody waits for hold it up.
    fn send(&mut self, cursor: Cursor, target: Tick) {
        let (arrival, expected) = mpsc::sync_channel(1);
        let is_sent =
            self.errands.get_or_insert_with(start_thread).try_send(Errand { cursor, target, arrival }).is_ok();
        self.expected = is_sent.then_some((target, expected));
    }
}

/// After any failure nothing arrives, so the waiting cursor goes itself and reports what it meets.
fn start_thread() -> SyncSender<Errand> {
    let (sender, errands) = mpsc::sync_channel(1);
    let _ = thread::Builder::new().name("tickscope scout".to_owned()).spawn(move || {
        for Errand { mut cursor, target, arrival } in errands {
            if cursor.go_leaving_breadcrumbs(target).is_ok() {
                let _ = arrival.send(cursor);
            }
        }
    });
    sender
}
