//! Completing a history's record by replaying it.

#[cfg(feature = "cli")]
use std::ops::ControlFlow;
#[cfg(feature = "cli")]
use std::sync::Arc;

use super::{Cursor, ReadOptions, Timeline};
use crate::base::{Job, Tick};
#[cfg(feature = "cli")]
use crate::session::{Checksums, History, Keyframe, Session};
#[cfg(feature = "cli")]
use crate::sim::supervise;
use crate::sim::{SavedState, Stop};

impl Timeline {
    /// The history with a checksum for every tick, its keyframes, and the crash that ends it, if any.
    ///
    /// What was recorded is never replaced, and a replay that contradicts it adds nothing.
    #[cfg(feature = "cli")]
    pub fn finalized(&self, job: &Job) -> Result<History, Stop> {
        let attempt = |timeline: Self| supervise("finalize", job, move |job| timeline.completed_record(job));
        match attempt(self.clone()) {
            Ok(completed) => completed,
            Err(hang) => attempt(self.with_hang(hang))?,
        }
    }

    #[cfg(feature = "cli")]
    fn completed_record(&self, job: &Job) -> Result<History, Stop> {
        let mut history = History::clone(&self.history);
        if self.has_changed_shape() || self.mismatch().is_some() {
            return Ok(history);
        }
        let mut cursor = Cursor::new(self, ReadOptions::CHECKSUMS, job);
        cursor.paths = Some(Arc::default());
        match self.add_checksums(&mut cursor, &mut history) {
            Err(Stop::Crashed(crash)) => history.crash = history.crash.take().or(Some(*crash)),
            other => other?,
        }
        let last = history.checksums.next_tick().0.checked_sub(1).map(Tick);
        let regular =
            (0..last.map_or(0, |last| last.0)).step_by(Keyframe::spacing(history.last_tick()) as usize).map(Tick);
        for tick in regular.chain(last) {
            if history.keyframes.iter().all(|keyframe| keyframe.tick != tick) {
                match cursor.seek(tick).and_then(|()| cursor.runner().save()) {
                    Ok(saved) => history.add_keyframe(Keyframe { tick, saved }),
                    Err(Stop::Crashed(_)) => break,
                    Err(stop) => return Err(stop),
                }
            }
        }
        Ok(if self.mismatch().is_some() { History::clone(&self.history) } else { history })
    }

    #[cfg(feature = "cli")]
    fn add_checksums(&self, cursor: &mut Cursor, history: &mut History) -> Result<(), Stop> {
        let first_missing = history.checksums.next_tick();
        if first_missing == Tick::ZERO {
            history.checksums = Checksums::new(self.shape_fingerprint());
        }
        if first_missing > history.last_good_tick() {
            return Ok(());
        }
        let spacing = Keyframe::spacing(history.last_tick());
        let last = history.last_tick();
        cursor.job().begin(last.since(first_missing).into());
        cursor.seek(first_missing)?;
        history.checksums.push(cursor.checksum()?);
        loop {
            let tick = cursor.tick();
            if tick.0.is_multiple_of(spacing) || tick == last {
                history.add_keyframe(Keyframe { tick, saved: cursor.runner().save()? });
            }
            if tick == last {
                return Ok(());
            }
            let job = cursor.job().clone();
            cursor.read_to(Tick((tick.0 + 1).next_multiple_of(spacing)), |context| {
                history.checksums.extend(context.tick, context.checksum.as_slice());
                job.advance(1);
                ControlFlow::Continue(())
            })?;
        }
    }

    /// Makes every branch of a session of this game ready to save.
    #[cfg(feature = "cli")]
    pub fn finalize(&self, session: &mut Session, job: &Job) -> Result<(), Stop> {
        for index in 0..session.branches.len() {
            let branch = &session.branches[index];
            let mut history = self.with_history(Arc::clone(&branch.history)).finalized(job)?;
            history.thin_keyframes(&branch.pinned_keyframe_ticks());
            session.branches[index].history = Arc::new(history);
        }
        Ok(())
    }

    /// The state at `tick`, as a file can hold it.
    pub fn saved_at(&self, tick: Tick, job: &Job) -> Result<SavedState, Stop> {
        let mut cursor = Cursor::new(self, ReadOptions::default(), job);
        cursor.seek(tick)?;
        cursor.runner().save()
    }
}
