//! The random draws of many runs as one log, since one run rarely has enough to test.

use std::collections::{HashMap, HashSet};

use crate::analysis::random::DrawLog;
use crate::base::{Error, Job, Tick};
use crate::sim::{Catalog, Stop};
use crate::source::Recording;

/// In all, which bounds the memory. Each run gives its share of them.
const MAX_POOLED_DRAWS: usize = 2_000_000;

#[derive(Clone, Debug)]
pub struct RunDraws {
    log: DrawLog,
    seed: u64,
    is_cut: bool,
}

impl RunDraws {
    /// Of one of `runs` runs.
    pub fn of(recording: &Recording, runs: usize, catalog: &Catalog, job: &Job) -> Result<Self, Error> {
        let seed = recording.replay(catalog)?.history.start.seed;
        let (mut log, stop) = DrawLog::of(&recording.source, job);
        stop.map(Stop::into_fault).transpose()?;
        let share = MAX_POOLED_DRAWS / runs.max(1);
        let is_cut = log.draws.len() > share;
        log.draws.truncate(share);
        log.draws.shrink_to_fit();
        Ok(Self { log, seed, is_cut })
    }
}

#[derive(Default)]
pub struct PooledDraws {
    /// Each draw has the number of its run in place of a tick.
    pub log: DrawLog,
    repeats: usize,
    cut_runs: usize,
}

impl PooledDraws {
    /// Runs with the same seed roll the same dice, and counted twice those would look unfair.
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a RunDraws>) -> Self {
        let mut pooled = Self::default();
        let mut seen = HashSet::new();
        for (number, run) in runs.into_iter().enumerate() {
            pooled.cut_runs += usize::from(run.is_cut);
            let mut counts = HashMap::<_, u32>::new();
            for drawn in &run.log.draws {
                let draw = run.log.in_full(drawn);
                let count = counts.entry(draw.stream).or_default();
                *count += 1;
                // An outcome that the game reported has no raw value, and is known by its turn.
                if seen.insert((run.seed, draw.stream, draw.raw.ok_or(*count))) {
                    pooled.log.push(Tick(number as u32), draw);
                } else {
                    pooled.repeats += 1;
                }
            }
        }
        pooled
    }

    /// A sentence for each kind of draw that was left out.
    pub fn notes(&self) -> Vec<String> {
        let repeats = format!("{} draws repeat those of another run with the same seed, and count once.", self.repeats);
        let cut =
            format!("Of {} runs only the first draws count, to stay within {MAX_POOLED_DRAWS} in all.", self.cut_runs);
        [(self.repeats, repeats), (self.cut_runs, cut)]
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(_, note)| note)
            .collect()
    }
}
