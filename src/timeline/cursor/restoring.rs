//! Telling a game that restores badly from a build that plays differently.
//!
//! A straight replay from tick 0 is the judge. Once a restored game is seen to leave it, the store
//! keeps no more snapshots: every seek is then slow, and right.

use super::{Checking, Cursor, Needs, Stop};
use crate::base::{Tick, TickRange};
use crate::game::Observation;
use crate::sim::Sim;

impl Cursor {
    fn straight_replay(&self) -> Result<Self, Stop> {
        let needs = Needs { checking: Checking::EveryTick, ..self.needs };
        let mut straight = Self::new(&self.timeline.without_snapshots(), needs, &self.job);
        straight.seek(self.tick)?;
        Ok(straight)
    }

    fn blame_snapshot(&self, restored_at: Tick) {
        let reason = format!("restored at tick {restored_at}, it is another game by tick {}", self.tick);
        self.timeline.store().distrust_snapshots(reason);
    }

    /// The state at the cursor is not the recorded one. If a snapshot is to blame, this puts it right.
    #[cold]
    pub(super) fn explain_mismatch(&mut self) -> Result<(), Stop> {
        let is_known = self.timeline.mismatch().is_some_and(|known| known <= self.tick);
        let (Some(&(restored_at, _)), false) = (self.origin.as_ref(), is_known) else {
            self.timeline.note_mismatch(self.tick);
            return Ok(());
        };
        let straight = self.straight_replay().inspect_err(|_| self.sim = None)?;
        match straight.timeline.mismatch() {
            Some(first) => self.timeline.note_mismatch(first),
            None => {
                self.blame_snapshot(restored_at);
                (self.sim, self.checksum, self.origin) = (straight.sim, straight.checksum, None);
            }
        }
        Ok(())
    }

    /// Plays from the snapshot before up to the cursor, which got here without one. This finds a bad
    /// restore where there is no record yet, and so before a wrong one is made.
    #[cold]
    pub(super) fn audit_snapshots(&mut self) -> Result<(), Stop> {
        let (store, history) = (self.timeline.store(), &self.timeline.history);
        let nearby = TickRange::new(self.tick - Self::SHORT_WAY_TICKS, self.tick - 1);
        let Some((restored_at, snapshot)) = store.latest_in(nearby, history) else { return Ok(()) };
        let mut copy = match snapshot.revive() {
            Ok(copy) => copy,
            Err(fault) => {
                store.distrust_snapshots(fault.message);
                return Ok(());
            }
        };
        let mut ticks = (restored_at.0 + 1..=self.tick.0).map(Tick);
        let played = ticks
            .try_for_each(|tick| self.pulse.during(tick, || history.step_into(tick, &mut *copy, Observation::Off)));
        let expected = self.exact_checksum();
        let agrees = played.is_ok() && copy.checksum() == expected;
        // A game that differs from one straight replay to the next is not deterministic at all.
        if !agrees && self.straight_replay()?.exact_checksum() == expected {
            self.blame_snapshot(restored_at);
        }
        Ok(())
    }

    /// A second game in the state of the one at the cursor.
    pub(super) fn copy_of_game(&mut self) -> Result<Box<dyn Sim>, Stop> {
        if self.timeline.store().bad_restore().is_none() {
            match self.with_sim(|sim| Ok(sim.snapshot()?.revive()))? {
                Ok(copy) => return Ok(copy),
                Err(fault) => self.timeline.store().distrust_snapshots(fault.message),
            }
        }
        self.straight_replay()?.sim.ok_or(Stop::Cancelled)
    }
}
