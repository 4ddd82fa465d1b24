//! Reaching any tick of a history, by snapshots and replay.

mod activity;
mod columns;
mod costs;
mod cursor;
mod scout;
mod seal;
mod store;

pub use activity::Activity;
pub use columns::Changes;
pub use cursor::{Checking, Cursor, Needs, Stop};
pub use store::{Budget, Store};

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::base::{Job, Tick};
use crate::condition::Vocabulary;
use crate::session::History;
use crate::sim::Engine;

/// A history with the game that can replay it. Clones share their snapshots and findings.
#[derive(Clone)]
pub struct Timeline {
    pub history: Arc<History>,
    shared: Arc<Shared>,
    /// The earliest tick at which any replay has contradicted the record, or `u32::MAX`.
    mismatch: Arc<AtomicU32>,
}

/// Common to all timelines of one game in one session.
struct Shared {
    engine: Arc<dyn Engine>,
    vocabulary: Vocabulary,
    shape: u64,
    store: Arc<Store>,
    activity: Arc<Activity>,
}

impl Timeline {
    pub fn new(engine: Arc<dyn Engine>, history: Arc<History>, budget: Budget) -> Self {
        let shared = Shared::new(engine, history.start.players, Arc::new(Store::new(budget)), Arc::default());
        Self { history, shared, mismatch: Arc::new(AtomicU32::new(u32::MAX)) }
    }

    /// Another history of the same game. It reuses the snapshots of whatever past the two share.
    pub fn with_history(&self, history: Arc<History>) -> Self {
        let Shared { engine, store, activity, vocabulary, .. } = &*self.shared;
        let shared = if vocabulary.players == history.start.players {
            Arc::clone(&self.shared)
        } else {
            Shared::new(Arc::clone(engine), history.start.players, Arc::clone(store), Arc::clone(activity))
        };
        let still_recorded =
            |tick: &Tick| *tick < history.checksums.next_tick() && Some(*tick) <= history.shared_until(&self.history);
        let mismatch = self.mismatch().filter(still_recorded).map_or(u32::MAX, |tick| tick.0);
        Self { history, shared, mismatch: Arc::new(AtomicU32::new(mismatch)) }
    }

    pub fn engine(&self) -> &Arc<dyn Engine> {
        &self.shared.engine
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        &self.shared.vocabulary
    }

    pub fn store(&self) -> &Store {
        &self.shared.store
    }

    pub fn activity(&self) -> &Activity {
        &self.shared.activity
    }

    /// The fingerprint of the state's fields in this build.
    pub fn shape(&self) -> u64 {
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

    /// What to tell the user if the states are not known to be the recorded ones.
    pub fn fidelity_warning(&self) -> Option<String> {
        if self.has_changed_shape() {
            return Some(
                "The state's fields have changed since the recording, so its checksums cannot be checked.".to_owned(),
            );
        }
        self.mismatch().map(|tick| match tick.0.checked_sub(1) {
            Some(last_good) => format!(
                "This build matches until tick {last_good}. From tick {tick} on, this is not what was recorded."
            ),
            None => "From tick 0 on, this is not what was recorded.".to_owned(),
        })
    }

    /// A sampled check finds a mismatch late; this replays up to it to name the first.
    pub fn pinpoint_mismatch(&self, job: &Job) {
        if let Some(sampled) = self.mismatch() {
            // Without snapshots, so that no tick is skipped. A crash on the way leaves the sampled tick.
            let unaided = Self::new(Arc::clone(self.engine()), Arc::clone(&self.history), Budget::NONE);
            let _ = Cursor::new(&unaided, Needs::CHECKSUMS, job).seek(sampled);
            self.note_mismatch(unaided.mismatch().unwrap_or(sampled));
        }
    }

    pub fn note_mismatch(&self, tick: Tick) {
        self.mismatch.fetch_min(tick.0, Ordering::Relaxed);
    }
}

impl Shared {
    fn new(engine: Arc<dyn Engine>, players: usize, store: Arc<Store>, activity: Arc<Activity>) -> Arc<Self> {
        let facts = engine.facts();
        let vocabulary = Vocabulary {
            schema: facts.schema.clone(),
            controls: Some(facts.controls.clone()),
            has_commands: !engine.command_names().is_empty(),
            players,
        };
        Arc::new(Self { shape: facts.schema.shape.fingerprint(), engine, vocabulary, store, activity })
    }
}
