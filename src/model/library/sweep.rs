//! A sweep of the library's runs: its settings, and what came of each run under each.

use super::columns::NamedMeasure;
use super::run::{Run, Way};
use crate::base::{Error, Tick};
use crate::game::Goal;
use crate::inspect::Value;
use crate::library::{Axis, Setting, Trial, without_file};

#[derive(Default)]
pub struct Sweep {
    pub axes: Vec<Axis>,
    /// Empty while there is no sweep.
    pub settings: Vec<Setting>,
    /// The length of each search for a way to the goal, if those are wanted.
    pub search_ticks: Option<u64>,
    /// Those of the table, and last when the goal is reached, if there is one.
    pub(super) measured: Vec<String>,
    goal: Option<Goal>,
}

/// From best to worst.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    /// Every state is as it was recorded.
    Same,
    /// From this tick on, its inputs answer a game that the player never saw.
    Left(Tick),
    /// With the tick to look at, and what is wrong in words.
    Broke(Tick, String),
    Failed(String),
}

impl Fate {
    pub fn is_broken(&self) -> bool {
        matches!(self, Self::Broke(..) | Self::Failed(_))
    }
}

impl Sweep {
    pub(super) fn vary(&mut self, axes: Vec<Axis>) -> Result<(), Error> {
        self.settings = if axes.is_empty() { Vec::new() } else { Setting::grid(&axes)? };
        self.axes = axes;
        self.search_ticks = None;
        Ok(())
    }

    pub(super) fn take(&mut self, measures: &[NamedMeasure], goal: Option<Goal>) {
        self.goal = goal;
        self.measured = measures.iter().map(|measure| measure.text.clone()).chain(self.goal_measure()).collect();
    }

    fn goal_measure(&self) -> Option<String> {
        self.goal.as_ref().map(|goal| format!("first({})", goal.condition))
    }

    /// `None` until it has come.
    pub fn trial<'a>(&self, run: &'a Run, setting: &Setting) -> Option<&'a Result<Trial, Error>> {
        run.trials.get(setting).filter(|(measured, _)| *measured == self.measured).map(|(_, trial)| trial)
    }

    /// What a search on the run's level has found. `None` until it has ended.
    pub fn way<'a>(&self, run: &'a Run, setting: &Setting) -> Option<&'a Result<Option<Way>, Error>> {
        let (ticks, found) = run.ways.get(setting)?;
        (*ticks >= self.search_ticks? || !matches!(found, Ok(None))).then_some(found)
    }

    /// Of the table's measure at this index.
    pub fn value<'a>(&self, run: &'a Run, setting: &Setting, measure: usize) -> Option<&'a Value> {
        self.trial(run, setting)?.as_ref().ok()?.measured.values.get(measure)?.as_ref()
    }

    /// `None` until it is known.
    pub fn fate(&self, run: &Run, setting: &Setting) -> Option<Fate> {
        let Trial { measured, left_record_at, broken } = match self.trial(run, setting)? {
            Ok(trial) => trial,
            Err(error) => return Some(Fate::Failed(without_file(run.path(), error))),
        };
        let Some(left) = *left_record_at else { return Some(Fate::Same) };
        if let Some(tick) = measured.crash_tick {
            return Some(Fate::Broke(tick, format!("crashes at tick {tick}")));
        }
        if let Some(goal) = &self.goal {
            let reached_it = run.measures.get(self.measured.last()?)?.is_some();
            if reached_it && measured.values.last()?.is_none() {
                return Some(Fate::Broke(left, format!("no longer {}", goal.phrase)));
            }
        }
        Some(broken.clone().map_or(Fate::Left(left), |assertion| Fate::Broke(left, assertion)))
    }
}
