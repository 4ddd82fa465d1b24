//! The memory that a cloned snapshot holds and serde cannot see, such as a skipped frame buffer.
//!
//! A library cannot count allocations, so a [`Scale`] watches the memory of the whole process. When that has grown by
//! more than the snapshots account for, it takes a few more of them, sees what they add, and drops them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use crate::base::{Instant, memory};
use crate::sim::{Runner, Snapshot, Stop};

/// The system is asked after this much cloning, which is too short to fill many megabytes.
const CLONING_BETWEEN_LOOKS: Duration = Duration::from_micros(250);
const MOST_UNEXPLAINED_BYTES: usize = 1 << 20;
/// A round of weighing ends when the process has grown by this much, well above the system's rounding,
const ROUND_BYTES: usize = 1 << 20;
/// or with this many snapshots.
const ROUND_SNAPSHOTS: usize = 1_024;
/// One snapshot of this size outweighs whatever other threads do meanwhile.
const UNMISTAKABLE_BYTES: usize = 8 << 20;

/// The snapshots that a cache holds.
#[derive(Clone, Copy, Default)]
pub struct Holdings {
    pub count: usize,
    /// The sum of their own estimates.
    pub estimated_bytes: usize,
}

impl Holdings {
    pub fn bytes(self, hidden_bytes: usize) -> usize {
        self.estimated_bytes + self.count * hidden_bytes
    }
}

#[derive(Default)]
pub struct Scale {
    hidden_bytes: AtomicUsize,
    nanoseconds_since_look: AtomicU64,
    /// The process's resident bytes at the last weighing, and what was held then. They never fall, so that memory that
    /// comes and goes, such as the tree of the tick on screen, causes one weighing and not many.
    baseline: Mutex<Option<(usize, Holdings)>>,
}

impl Scale {
    /// What to add to each snapshot's own estimate.
    pub fn hidden_bytes(&self) -> usize {
        self.hidden_bytes.load(Ordering::Relaxed)
    }

    /// Takes a snapshot for a cache that has `holdings`. Returns it with the time that it alone took.
    pub fn snapshot(
        &self,
        runner: &mut Runner,
        holdings: impl FnOnce() -> Holdings,
    ) -> Result<(Snapshot, Duration), Stop> {
        let began = Instant::now();
        let snapshot = runner.snapshot()?;
        let cost = began.elapsed();
        if snapshot.is_clone() && self.is_look_due(cost) {
            self.look(holdings(), snapshot.size_bytes(), memory::resident_bytes, || runner.snapshot())?;
        }
        Ok((snapshot, cost))
    }

    fn is_look_due(&self, cost: Duration) -> bool {
        let earlier = self.nanoseconds_since_look.fetch_add(cost.as_nanos() as u64, Ordering::Relaxed);
        let is_due = Duration::from_nanos(earlier) + cost >= CLONING_BETWEEN_LOOKS;
        if is_due {
            self.nanoseconds_since_look.store(0, Ordering::Relaxed);
        }
        is_due
    }

    fn look<T>(
        &self,
        holdings: Holdings,
        estimate: usize,
        resident_bytes: impl Fn() -> Option<usize>,
        take: impl FnMut() -> Result<T, Stop>,
    ) -> Result<(), Stop> {
        // A thread that finds another weighing goes on, so that a clone that hangs holds up no other.
        let (Ok(mut baseline), Some(resident)) = (self.baseline.try_lock(), resident_bytes()) else { return Ok(()) };
        let (earlier, held_then) = *baseline.get_or_insert((resident, holdings));
        let explained = holdings.bytes(self.hidden_bytes()).saturating_sub(held_then.bytes(self.hidden_bytes()));
        if resident <= earlier + explained + MOST_UNEXPLAINED_BYTES + estimate + self.hidden_bytes() {
            return Ok(());
        }
        let weight = weigh(|| resident_bytes().unwrap_or(resident), take)?;
        tracing::debug!(weight, estimate, "weighed a snapshot");
        self.hidden_bytes.store(weight.saturating_sub(estimate), Ordering::Relaxed);
        memory::give_back_what_is_free();
        *baseline = Some((resident.max(resident_bytes().unwrap_or(0)), holdings));
        Ok(())
    }
}

/// The median of three rounds: the first also fills the allocator's gaps, and another thread may disturb any.
fn weigh<T>(resident_bytes: impl Fn() -> usize, mut take: impl FnMut() -> Result<T, Stop>) -> Result<usize, Stop> {
    let mut held = Vec::new();
    let mut weights = [0; 3];
    for weight in &mut weights {
        let before = resident_bytes();
        let mut count = 0;
        let mut grown = 0;
        while grown < ROUND_BYTES && count < ROUND_SNAPSHOTS {
            for _ in 0..=count / 4 {
                held.push(take()?);
                count += 1;
            }
            grown = resident_bytes().saturating_sub(before);
        }
        if count == 1 && grown >= UNMISTAKABLE_BYTES {
            return Ok(grown);
        }
        *weight = grown / count;
    }
    weights.sort_unstable();
    Ok(weights[1])
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::base::{Job, Tick, TickRange};
    use crate::session::Session;
    use crate::sim::{NativeBackend, Overrides};
    use crate::tests::stub::Stub;
    use crate::timeline::{Budget, Cursor, ReadOptions, Timeline};

    const ESTIMATE: usize = 100;

    /// A process whose allocator fills its gaps before it grows, and never shrinks.
    #[derive(Default)]
    struct Process {
        in_use: Cell<usize>,
        resident: Cell<usize>,
    }

    struct Block<'a>(&'a Process, usize);

    impl Process {
        fn allocate(&self, bytes: usize) -> Block<'_> {
            self.in_use.update(|in_use| in_use + bytes);
            self.resident.update(|resident| resident.max(self.in_use.get()));
            Block(self, bytes)
        }
    }

    impl Drop for Block<'_> {
        fn drop(&mut self) {
            self.0.in_use.update(|in_use| in_use - self.1);
        }
    }

    /// Keeps the latest snapshots that fit `budget` by the scale. Returns how many it took only to weigh them.
    fn fill(process: &Process, scale: &Scale, budget: usize, sizes: impl Iterator<Item = usize>) -> usize {
        let mut kept = Vec::new();
        let mut weighed = 0;
        for size in sizes {
            let holdings = |count| Holdings { count, estimated_bytes: count * ESTIMATE };
            kept.push(process.allocate(size));
            let take = || {
                weighed += 1;
                Ok(process.allocate(size))
            };
            scale.look(holdings(kept.len() - 1), ESTIMATE, || Some(process.resident.get()), take).unwrap();
            while holdings(kept.len()).bytes(scale.hidden_bytes()) > budget {
                kept.remove(0);
            }
        }
        weighed
    }

    #[test]
    fn a_buffer_that_appears_later_is_weighed_whatever_its_size_and_the_gaps() {
        for (size, gaps) in [(8 << 10, 0), (512 << 10, 0), (512 << 10, 10 << 20), (9 << 20, 0)] {
            let process = Process::default();
            drop(process.allocate(gaps));
            let scale = Scale::default();
            fill(&process, &scale, 32 << 20, [ESTIMATE].into_iter().chain(std::iter::repeat_n(size, 6_000)));
            assert_eq!(scale.hidden_bytes(), size - ESTIMATE, "{size} with gaps of {gaps}");
            assert!(process.resident.get() <= (32 << 20) + size, "{size} with gaps of {gaps}");
        }
    }

    #[test]
    fn the_store_charges_what_is_hidden_to_the_snapshots_that_it_has_already() {
        let backend = NativeBackend::<Stub>::backend();
        let (mut session, _) = Session::begin(&*backend, &Overrides::default()).unwrap();
        session.history_mut().inputs.push(&[Default::default()], 8_192);
        let timeline = Timeline::new(backend, session.history().clone(), Budget(16 << 20));
        let kept_after_seeking = |tick| {
            Cursor::new(&timeline, ReadOptions::default(), &Job::default()).seek(Tick(tick)).unwrap();
            let at = |tick| timeline.store().latest_tick_in(TickRange::new(Tick(tick), Tick(tick)), &timeline.history);
            (0..=tick).filter_map(at).count()
        };
        assert!(kept_after_seeking(4_096) > 64);
        timeline.store().scale.hidden_bytes.store(512 << 10, Ordering::Relaxed);
        assert!((16..32).contains(&kept_after_seeking(8_192)));
    }

    #[test]
    fn snapshots_that_hide_nothing_are_never_weighed() {
        let sizes = std::iter::repeat_n(ESTIMATE, 50_000);
        assert_eq!(fill(&Process::default(), &Scale::default(), 32 << 20, sizes), 0);
    }

    #[test]
    fn growth_on_another_thread_is_not_charged_to_a_snapshot() {
        let process = Process::default();
        let mut taken = 0;
        let take = || {
            taken += 1;
            Ok((process.allocate(4_096), process.allocate(if taken == 400 { 5 << 20 } else { 0 })))
        };
        assert_eq!(weigh(|| process.resident.get(), take).unwrap(), 4_096);
    }
}
