//! Completing a history's record by replaying it.

use std::sync::Arc;

use super::{Cursor, Needs, Stop, Timeline};
use crate::base::{Job, Tick};
use crate::session::{Checksums, History, Keyframe, Session};
use crate::sim::SavedState;

impl Timeline {
    /// The history with a checksum for every tick, its keyframes, and the crash that ends it, if any.
    ///
    /// What was recorded is never replaced, and a replay that contradicts it adds nothing.
    pub fn sealed(&self, job: &Job) -> Result<History, Stop> {
        let mut history = History::clone(&self.history);
        if self.has_changed_shape() || self.mismatch().is_some() {
            return Ok(history);
        }
        let mut cursor = Cursor::new(self, Needs::default(), job);
        match self.add_checksums(&mut cursor, &mut history) {
            Err(Stop::Crashed(crash)) => history.crash = history.crash.take().or(Some(*crash)),
            other => other?,
        }
        let last = history.checksums.next_tick().0.checked_sub(1).map(Tick);
        let regular =
            (0..last.map_or(0, |last| last.0)).step_by(Keyframe::spacing(history.last_tick()) as usize).map(Tick);
        for tick in regular.chain(last) {
            if history.keyframes.iter().all(|keyframe| keyframe.tick != tick) {
                match cursor.seek(tick).and_then(|()| cursor.with_sim(|sim| sim.save())) {
                    Ok(saved) => history.add_keyframe(Keyframe { tick, saved }),
                    Err(Stop::Crashed(_)) => break,
                    Err(stop) => return Err(stop),
                }
            }
        }
        Ok(if self.mismatch().is_some() { History::clone(&self.history) } else { history })
    }

    fn add_checksums(&self, cursor: &mut Cursor, history: &mut History) -> Result<(), Stop> {
        let first_missing = history.checksums.next_tick();
        if first_missing == Tick::ZERO {
            history.checksums = Checksums::new(self.shape());
        }
        if first_missing > history.last_good_tick() {
            return Ok(());
        }
        let spacing = Keyframe::spacing(history.last_tick());
        cursor.job.begin(history.last_tick().since(first_missing).into());
        cursor.seek(first_missing)?;
        loop {
            history.checksums.push(cursor.checksum());
            if cursor.tick().0.is_multiple_of(spacing) || cursor.tick() == history.last_tick() {
                history.add_keyframe(Keyframe { tick: cursor.tick(), saved: cursor.with_sim(|sim| sim.save())? });
            }
            cursor.job.advance(1);
            if !cursor.advance()? {
                return Ok(());
            }
        }
    }

    /// Makes every branch of a session of this game ready to save.
    pub fn seal(&self, session: &mut Session, job: &Job) -> Result<(), Stop> {
        for index in 0..session.branches.len() {
            let branch = &session.branches[index];
            let mut history = self.with_history(Arc::clone(&branch.history)).sealed(job)?;
            history.thin_keyframes(&branch.ticks_of_note());
            session.branches[index].history = Arc::new(history);
        }
        Ok(())
    }

    /// The state at `tick`, as a file can hold it.
    pub fn saved_at(&self, tick: Tick, job: &Job) -> Result<SavedState, Stop> {
        let mut cursor = Cursor::new(self, Needs::default(), job);
        cursor.seek(tick)?;
        cursor.with_sim(|sim| sim.save())
    }
}
