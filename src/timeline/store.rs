//! Snapshots under a memory budget.
//!
//! A snapshot is filed under the lineage that led to it, not under a branch. An edit changes the
//! lineage of all later ticks, so a stale snapshot can never be found, and needs no invalidating.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::columns::{Changes, Columns};
use super::costs::Costs;
use super::weighing::{Holdings, Scale};
use crate::base::{Tick, TickRange, lock, memory};
use crate::inspect::Path;
use crate::session::{History, Lineage};
use crate::sim::{Backend, Runner, Snapshot, Stop};

/// Columns may take one part in this many of the budget.
const BUDGET_TO_COLUMNS: usize = 8;
/// One part in this many is left for the running games and for the allocator's gaps.
const BUDGET_TO_SLACK: usize = 16;
/// The map's own share of an entry.
const ENTRY_BYTES: usize = 96;
/// Freeing less than this is not worth a call to the system.
const BYTES_WORTH_GIVING_BACK: usize = 1 << 20;

/// The bytes that all caches of a session may take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget(pub usize);

impl Budget {
    /// For work that passes through a session once.
    pub const NONE: Self = Self(0);

    /// What a second run may take beside the first.
    #[cfg(feature = "window")]
    pub const fn for_comparison(self) -> Self {
        Self(self.0 / 4)
    }

    #[cfg(feature = "cli")]
    pub const fn megabytes(megabytes: usize) -> Self {
        Self(megabytes.saturating_mul(1 << 20))
    }
}

pub struct SnapshotStore {
    budget: Budget,
    pub(super) costs: Costs,
    pub(super) scale: Scale,
    cache: Mutex<Cache>,
    snapshots_taken: AtomicU64,
    /// Why the game's snapshots cannot be used. From then on, nothing is kept.
    bad_restore: OnceLock<String>,
}

#[derive(Default)]
struct Cache {
    snapshots: BTreeMap<(Tick, Lineage), (Arc<Snapshot>, usize)>,
    /// The sum of the snapshots' own estimates, and what each holds besides.
    estimated_bytes: usize,
    hidden_bytes: usize,
    columns: Columns<History>,
    /// Taken by the other caches.
    reserved_bytes: usize,
    focus: Tick,
    /// The worth of the best snapshot that the last thinning dropped.
    worth_dropped: f64,
}

impl SnapshotStore {
    pub(super) fn new(budget: Budget, backend: &dyn Backend) -> Self {
        Self {
            budget,
            costs: Costs::of(backend),
            scale: Scale::default(),
            cache: Mutex::default(),
            snapshots_taken: 0.into(),
            bad_restore: OnceLock::new(),
        }
    }

    pub fn bad_restore(&self) -> Option<&str> {
        self.bad_restore.get().map(String::as_str)
    }

    /// Drops the snapshots and all that was read from them.
    pub(super) fn distrust_snapshots(&self, reason: String) {
        tracing::warn!(reason, "the game's snapshots are no longer used");
        let _ = self.bad_restore.set(reason);
        *lock(&self.cache) = Cache::default();
    }

    /// Counts a snapshot. Ever fewer are due, so that audits cost next to nothing.
    pub(super) fn is_audit_due(&self) -> bool {
        self.snapshots_taken.fetch_add(1, Ordering::Relaxed).is_power_of_two()
    }

    #[cfg(feature = "cli")]
    pub fn used_bytes(&self) -> usize {
        let cache = lock(&self.cache);
        cache.used_bytes() + cache.reserved_bytes + cache.columns.size_bytes()
    }

    #[inline]
    pub fn keeps_anything(&self) -> bool {
        self.budget != Budget::NONE && self.bad_restore.get().is_none()
    }

    pub fn column(&self, path: &Path, history: &History, until: Tick) -> Option<Arc<Changes>> {
        lock(&self.cache).columns.get(path, history, until)
    }

    pub fn extend_column(&self, path: &Path, history: &Arc<History>, range: TickRange, changes: Changes) {
        let mut cache = lock(&self.cache);
        cache.columns.extend(path, history, range, changes, self.budget.0 / BUDGET_TO_COLUMNS);
        cache.shrink_to(self.budget, history);
    }

    /// Snapshots near this tick are the last to go.
    #[cfg(feature = "cli")]
    pub fn focus_on(&self, tick: Tick) {
        lock(&self.cache).focus = tick;
    }

    /// Leaves this much of the budget to the other caches.
    #[cfg(feature = "window")]
    pub fn reserve(&self, bytes: usize, history: &History) {
        let mut cache = lock(&self.cache);
        cache.reserved_bytes = bytes;
        cache.shrink_to(self.budget, history);
    }

    /// A replay leaves a snapshot on each multiple of this.
    #[inline]
    pub(super) fn spacing(&self) -> Option<u32> {
        self.keeps_anything().then(|| self.costs.spacing())
    }

    /// False if the store has this snapshot already, or is nearly full and would evict it first.
    pub(super) fn would_keep(&self, tick: Tick, lineage: Lineage) -> bool {
        if self.bad_restore().is_some() {
            return false;
        }
        let cache = lock(&self.cache);
        let has_room = cache.used_bytes() < cache.room(self.budget) / 4 * 3;
        (has_room || cache.worth_of_ours(tick) > cache.worth_dropped) && !cache.snapshots.contains_key(&(tick, lineage))
    }

    /// Takes a snapshot and files it. Returns what taking it cost.
    pub(super) fn keep(&self, key: (Tick, Lineage), history: &History, runner: &mut Runner) -> Result<Duration, Stop> {
        let (snapshot, cost) = self.scale.snapshot(runner, || lock(&self.cache).holdings())?;
        let bytes = snapshot.size_bytes() + ENTRY_BYTES;
        let mut cache = lock(&self.cache);
        let replaced = cache.snapshots.insert(key, (snapshot.into(), bytes));
        cache.estimated_bytes = cache.estimated_bytes + bytes - replaced.map_or(0, |(_, bytes)| bytes);
        cache.hidden_bytes = self.scale.hidden_bytes();
        cache.shrink_to(self.budget, history);
        Ok(cost)
    }

    /// The latest snapshot of this history in `range`.
    pub(super) fn latest_in(&self, range: TickRange, history: &History) -> Option<Arc<Snapshot>> {
        if self.bad_restore().is_some() {
            return None;
        }
        let cache = lock(&self.cache);
        let candidates = cache.snapshots.range(..(range.to + 1, Lineage::LEAST)).rev();
        let mut candidates = candidates.take_while(|((tick, _), _)| *tick >= range.from);
        let (_, (snapshot, _)) = candidates.find(|((tick, lineage), _)| *lineage == history.lineage(*tick))?;
        Some(Arc::clone(snapshot))
    }

    /// The tick of the latest snapshot of this history in `range`.
    pub fn latest_tick_in(&self, range: TickRange, history: &History) -> Option<Tick> {
        self.latest_in(range, history).map(|snapshot| snapshot.tick)
    }
}

impl Cache {
    fn holdings(&self) -> Holdings {
        Holdings { count: self.snapshots.len(), estimated_bytes: self.estimated_bytes }
    }

    fn used_bytes(&self) -> usize {
        self.holdings().bytes(self.hidden_bytes)
    }

    fn room(&self, budget: Budget) -> usize {
        budget.0.saturating_sub(budget.0 / BUDGET_TO_SLACK + self.reserved_bytes + self.columns.size_bytes())
    }

    /// Frees an eighth more than it must, so that the sorting is paid for rarely.
    fn shrink_to(&mut self, budget: Budget, history: &History) {
        let room = self.room(budget);
        if self.used_bytes() <= room {
            return;
        }
        let used_before = self.used_bytes();
        let mut ranked: Vec<_> = self.snapshots.keys().map(|&key| (self.worth(key, history), key)).collect();
        ranked.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        for (worth, key) in ranked.into_iter().take_while(|(worth, _)| worth.is_finite()) {
            if self.used_bytes() <= room - room / 8 {
                break;
            }
            self.worth_dropped = worth;
            self.estimated_bytes -= self.snapshots.remove(&key).map_or(0, |(_, bytes)| bytes);
        }
        give_back(used_before - self.used_bytes());
    }

    /// Other branches go first.
    fn worth(&self, (tick, lineage): (Tick, Lineage), history: &History) -> f64 {
        const OTHER_BRANCH: f64 = 1.0 / 64.0;
        let is_ours = tick <= history.last_tick() && lineage == history.lineage(tick);
        if is_ours { self.worth_of_ours(tick) } else { self.worth_of_place(tick) * OTHER_BRANCH }
    }

    /// Tick 0 is pinned.
    fn worth_of_ours(&self, tick: Tick) -> f64 {
        if tick == Tick::ZERO { f64::INFINITY } else { self.worth_of_place(tick) }
    }

    /// Round ticks are worth more, which thins evenly; so are ticks near the focus. The square root keeps
    /// far stretches from being emptied.
    fn worth_of_place(&self, tick: Tick) -> f64 {
        let roundness = f64::from(tick.0.trailing_zeros().min(Tick::LIMIT.0.ilog2())).exp2();
        roundness / f64::from(tick.0.abs_diff(self.focus.0) + 1).sqrt()
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        let used_bytes = self.used_bytes();
        self.snapshots.clear();
        give_back(used_bytes);
    }
}

fn give_back(freed_bytes: usize) {
    if freed_bytes >= BYTES_WORTH_GIVING_BACK {
        memory::give_back_what_is_free();
    }
}
