//! Telling a game that restores badly from a build that plays differently.
//!
//! A straight replay from tick 0 is the judge. Once a restored game is seen to diverge from it, the store
//! keeps no more snapshots: every seek is then slow, and right.

use super::{ChecksumMode, Cursor, ReadOptions};
use crate::base::{Tick, TickRange};
use crate::game::Observation;
use crate::sim::{Runner, Snapshot, Stop};

/// The most ticks that an audit plays again. A child's snapshots are often hundreds of ticks apart.
const MAX_AUDIT_TICKS: u32 = 512;

impl Cursor {
    fn straight_replay(&self) -> Result<Self, Stop> {
        let read_options = ReadOptions { checking: ChecksumMode::EveryTick, ..self.read_options };
        let mut straight = Self::new(&self.timeline.without_snapshots(), read_options, self.job());
        straight.seek(self.tick())?;
        Ok(straight)
    }

    fn blame_snapshot(&self, restored_at: Tick) {
        let reason = format!("restored at tick {restored_at}, it is another game by tick {}", self.tick());
        self.timeline.store().distrust_snapshots(reason);
    }

    /// The state at the cursor is not the recorded one. If a snapshot is to blame, this puts it right.
    #[cold]
    pub(super) fn explain_mismatch(&mut self) -> Result<(), Stop> {
        let is_known = self.timeline.mismatch().is_some_and(|known| known <= self.tick());
        let (Some(restored_at), false) = (self.origin.as_ref().map(|origin| origin.tick), is_known) else {
            self.timeline.note_mismatch(self.tick());
            return Ok(());
        };
        let straight = self.straight_replay().inspect_err(|_| self.drop_game())?;
        match straight.timeline.mismatch() {
            Some(first) => self.timeline.note_mismatch(first),
            None => {
                self.blame_snapshot(restored_at);
                *self = Self {
                    timeline: self.timeline.clone(),
                    read_options: self.read_options,
                    paths: self.paths.take(),
                    ..straight
                };
            }
        }
        Ok(())
    }

    /// Plays from the snapshot before up to the cursor, which got here without one. This finds a bad
    /// restore where there is no record yet, and so before a wrong one is made.
    #[cold]
    pub(super) fn audit_snapshots(&mut self) -> Result<(), Stop> {
        let nearby = TickRange::new(self.tick() - MAX_AUDIT_TICKS, self.tick() - 1);
        let Some(snapshot) = self.timeline.store().latest_in(nearby, &self.timeline.history) else { return Ok(()) };
        let Some(mut copy) = self.restored_copy(&snapshot)? else { return Ok(()) };
        let played = copy.play(self.timeline.history.steps(snapshot.tick, self.tick()), Observation::Off);
        let expected = self.runner.newest_checksum()?;
        let agrees = played.and_then(|()| copy.newest_checksum()) == Ok(expected);
        // A game that differs from one straight replay to the next is not deterministic at all.
        if !agrees && self.straight_replay()?.runner.newest_checksum()? == expected {
            self.blame_snapshot(snapshot.tick);
        }
        Ok(())
    }

    /// `None` if the snapshot does not read back.
    fn restored_copy(&self, snapshot: &Snapshot) -> Result<Option<Runner>, Stop> {
        let mut copy = Runner::new(self.timeline.backend(), self.job());
        if let Err(stop) = copy.restore(snapshot) {
            self.timeline.store().distrust_snapshots(stop.into_fault()?.message);
        }
        Ok(copy.has_game().then_some(copy))
    }

    /// A second game in the state of the one at the cursor.
    #[cfg(feature = "cli")]
    pub(super) fn copy_of_game(&mut self) -> Result<Runner, Stop> {
        if self.timeline.store().bad_restore().is_none() {
            let snapshot = self.runner.snapshot()?;
            if let Some(copy) = self.restored_copy(&snapshot)? {
                return Ok(copy);
            }
        }
        Ok(self.straight_replay()?.runner)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::base::Job;
    use crate::game::PlayerInput;
    use crate::session::Session;
    use crate::sim::{NativeBackend, Overrides};
    use crate::timeline::{Budget, Timeline};
    use crate::{Game, Input, Setup, Spec};

    #[derive(Serialize, Deserialize)]
    struct Forgetful {
        distance: u32,
        #[serde(skip)]
        speed: u32,
    }

    impl Game for Forgetful {
        type Level = ();
        type Tuning = ();
        type Command = ();

        fn spec() -> Spec<Self> {
            Spec::new("forgetful")
        }

        fn new(_: &Setup<Self>) -> Self {
            Self { distance: 0, speed: 1 }
        }

        fn step(&mut self, _: &Setup<Self>, _: &[Input]) {
            self.distance += self.speed;
        }
    }

    #[test]
    fn an_audit_reaches_a_snapshot_as_far_back_as_a_childs() {
        let backend = NativeBackend::<Forgetful>::backend();
        let (mut session, _) = Session::begin(&*backend, &Overrides::default()).unwrap();
        session.history_mut().inputs.push(&[PlayerInput::default()], 512);
        let timeline = Timeline::new(backend, Arc::clone(session.history()), Budget(1 << 20));
        let mut cursor = Cursor::new(&timeline, ReadOptions::default(), &Job::default());
        cursor.seek(Tick::ZERO).unwrap();
        cursor.runner.play(timeline.history.steps(Tick::ZERO, Tick(512)), Observation::Off).unwrap();

        cursor.audit_snapshots().unwrap();
        assert_eq!(timeline.store().bad_restore(), Some("restored at tick 0, it is another game by tick 512"));
    }
}
