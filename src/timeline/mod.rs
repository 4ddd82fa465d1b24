//! Reaching any tick of a history, by snapshots and replay.
//!
//! A [`Timeline`] joins a history to the game that can replay it, and to a store of snapshots that all branches
//! share. A [`Cursor`] is a running game on a timeline.

mod columns;
mod costs;
mod cursor;

mod finalize;
mod store;
mod weighing;

pub use columns::Changes;
#[cfg(feature = "cli")]
pub use columns::{Columns, Past};
#[cfg(feature = "cli")]
pub use cursor::ChecksumMode;
pub use cursor::{Cursor, ReadOptions};
pub use store::{Budget, SnapshotStore};
#[cfg(feature = "cli")]
pub use weighing::{Holdings, Scale};

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

#[cfg(feature = "cli")]
use crate::base::Job;
use crate::base::Tick;
use crate::condition::SymbolTable;
use crate::inspect::{Schema, Value};
use crate::session::History;
#[cfg(feature = "window")]
use crate::sim::Stop;
use crate::sim::{Backend, Crash};

/// A replay-only game's views take one part in this many of the budget, which its snapshots hardly need.
#[cfg(feature = "cli")]
const BUDGET_TO_VIEW_CACHE: usize = 4;

/// A history with the game that can replay it. Clones share their snapshots and findings.
#[derive(Clone)]
pub struct Timeline {
    pub history: Arc<History>,
    shared: Arc<SharedParts>,
    /// The earliest tick at which any replay has contradicted the record, or `u32::MAX`.
    mismatch: Arc<AtomicU32>,
}

/// Common to all timelines of one game in one session.
#[derive(Clone)]
struct SharedParts {
    backend: Arc<dyn Backend>,
    /// What cursors play: for a replay-only game, the backend behind a view cache.
    cached_backend: Arc<dyn Backend>,
    symbols: SymbolTable,
    shape: u64,
    store: Arc<SnapshotStore>,
    /// A hang that an older build recorded, and that this one may not have.
    outdated_hang: Option<Crash>,
}

impl Timeline {
    pub fn new(backend: Arc<dyn Backend>, history: Arc<History>, budget: Budget) -> Self {
        let shared = SharedParts::new(backend, history.start.players, budget);
        Self { history, shared, mismatch: Arc::new(AtomicU32::new(u32::MAX)) }
    }

    /// Another history of the same game. It reuses the snapshots of whatever past the two share.
    pub fn with_history(&self, history: Arc<History>) -> Self {
        let mut shared = Arc::clone(&self.shared);
        if shared.symbols.players != history.start.players {
            Arc::make_mut(&mut shared).symbols.players = history.start.players;
        }
        let still_recorded =
            |tick: &Tick| history.has_record_of(*tick) && Some(*tick) <= history.shared_until(&self.history);
        let mismatch = self.mismatch().filter(still_recorded).map_or(u32::MAX, |tick| tick.0);
        Self { history, shared, mismatch: Arc::new(AtomicU32::new(mismatch)) }
    }

    /// The same history, with a step that is known never to return and is not taken again.
    pub fn with_hang(&self, hang: Crash) -> Self {
        let mut history = History::clone(&self.history);
        history.crash = Some(hang);
        let mut timeline = self.with_history(Arc::new(history));
        Arc::make_mut(&mut timeline.shared).outdated_hang = None;
        timeline
    }

    /// For a new build: the step that hung when it was recorded is taken again.
    #[cfg(feature = "window")]
    pub fn doubt_recorded_hang(&mut self) {
        Arc::make_mut(&mut self.shared).outdated_hang = self.history.crash.clone();
    }

    /// A step that is known never to return.
    fn known_hang(&self) -> Option<&Crash> {
        self.history.crash.as_ref().filter(|crash| crash.is_hang() && self.shared.outdated_hang.as_ref() != Some(crash))
    }

    /// Leaves a live copy of a replay-only game shortly before `tick`, for a change there to go on from.
    #[cfg(feature = "window")]
    pub fn pause_copy_before(&self, tick: Tick, job: &Job) -> Result<(), Stop> {
        // A round tick, so that the copy outlasts some steps back.
        const SPACING: u32 = 256;
        let mut cursor = Cursor::new(self, ReadOptions::default(), job);
        cursor.seek(tick - tick.0 % SPACING)?;
        cursor.runner().wake()
    }

    /// The same history with no snapshots and no findings, so that every tick is played from the first.
    pub fn without_snapshots(&self) -> Self {
        let shared = SharedParts {
            store: Arc::new(SnapshotStore::new(Budget::NONE, &**self.backend())),
            cached_backend: Arc::clone(self.backend()),
            ..SharedParts::clone(&self.shared)
        };
        Self {
            history: Arc::clone(&self.history),
            shared: Arc::new(shared),
            mismatch: Arc::new(AtomicU32::new(u32::MAX)),
        }
    }

    /// Lets conditions name whatever the game has written in these states.
    pub fn widen_shape(&mut self, states: impl IntoIterator<Item = Value>) {
        let shape = &mut Arc::make_mut(&mut self.shared).symbols.schema.shape;
        for state in states {
            shape.admit(&state);
        }
    }

    pub fn backend(&self) -> &Arc<dyn Backend> {
        &self.shared.backend
    }

    pub fn symbols(&self) -> &SymbolTable {
        &self.shared.symbols
    }

    pub fn store(&self) -> &SnapshotStore {
        &self.shared.store
    }

    /// The fingerprint of the state's fields in this build.
    #[cfg(feature = "cli")]
    pub fn shape_fingerprint(&self) -> u64 {
        self.shared.shape
    }

    /// If so, the recorded checksums were made of other fields, and say nothing about this build.
    pub fn has_changed_shape(&self) -> bool {
        self.history.checksums.next_tick() > Tick::ZERO && self.history.checksums.shape != self.shared.shape
    }

    /// The earliest tick so far at which a replay was not what was recorded.
    pub fn mismatch(&self) -> Option<Tick> {
        Some(Tick(self.mismatch.load(Ordering::Relaxed))).filter(|tick| tick.0 != u32::MAX)
    }

    /// Whether this build is known to differ from the record at `tick` or before.
    #[cfg(feature = "window")]
    pub fn contradicts_record_by(&self, tick: Tick) -> bool {
        self.has_changed_shape() || self.mismatch().is_some_and(|mismatch| mismatch <= tick)
    }

    /// As [`Self::contradicts_record_by`], for a tick that this build has reached: so it is past any recorded crash.
    #[cfg(feature = "window")]
    pub fn is_misrecorded_at(&self, tick: Tick) -> bool {
        self.contradicts_record_by(tick) || self.history.last_good_tick() < tick
    }

    /// What to tell the user if the states are not known to be the recorded ones.
    #[cfg(feature = "cli")]
    pub fn fidelity_warning(&self) -> Option<String> {
        if self.has_changed_shape() {
            return Some(
                "The state's fields have changed since the recording, so its checksums cannot be checked.".to_owned(),
            );
        }
        self.mismatch().map(|tick| match self.history.last_recorded_before(tick) {
            Some(last_good) => format!(
                "This build matches until tick {last_good}. From tick {tick} on, this is not what was recorded."
            ),
            None => "From tick 0 on, this is not what was recorded.".to_owned(),
        })
    }

    /// What to tell the user if the game's snapshots have been found not to restore it.
    #[cfg(feature = "window")]
    pub fn restore_warning(&self) -> Option<String> {
        let reason = self.store().bad_restore()?;
        Some(format!("This game does not come back from its snapshots, so every seek replays from tick 0: {reason}"))
    }

    /// A sampled check finds a mismatch late; this replays up to it to name the first.
    #[cfg(feature = "cli")]
    pub fn pinpoint_mismatch(&self, job: &Job) {
        if let Some(sampled) = self.mismatch() {
            // Without snapshots, so that no tick is skipped. A crash on the way leaves the sampled tick.
            let unaided = self.without_snapshots();
            let _ = Cursor::new(&unaided, ReadOptions::CHECKSUMS, job).seek(sampled);
            self.note_mismatch(unaided.mismatch().unwrap_or(sampled));
        }
    }

    pub fn note_mismatch(&self, tick: Tick) {
        self.mismatch.fetch_min(tick.0, Ordering::Relaxed);
    }
}

impl SharedParts {
    fn new(backend: Arc<dyn Backend>, players: usize, budget: Budget) -> Arc<Self> {
        let info = backend.info();
        let symbols = SymbolTable {
            schema: Schema { shape: backend.written_shape().clone(), ..info.schema.clone() },
            controls: Some(info.controls.clone()),
            has_log: true,
            has_commands: !backend.command_names().is_empty(),
            players,
        };
        let store = Arc::new(SnapshotStore::new(budget, &*backend));
        let cached_backend = Arc::clone(&backend);
        #[cfg(feature = "cli")]
        let cached_backend = backend.with_view_cache(budget.0 / BUDGET_TO_VIEW_CACHE).unwrap_or(cached_backend);
        Arc::new(Self {
            shape: info.schema.shape.fingerprint(),
            backend,
            cached_backend,
            symbols,
            store,
            outdated_hang: None,
        })
    }
}
