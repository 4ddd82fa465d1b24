//! Which replays the library still needs. An answer that a run has is never asked for again.

use std::sync::Arc;

use super::question::Question;
use super::run::Run;
use super::state::Library;
use super::workers::Task;
use crate::model::platform::Platform;

impl Library {
    pub(in crate::model) fn update(&mut self, platform: &Arc<dyn Platform>) {
        if self.collect(platform) {
            self.workers.ask(self.missing());
            self.explorer.ask(self.missing_ways());
        }
        self.workers.keep_working(&self.catalog, platform);
        self.explorer.keep_working(&self.catalog, platform);
        self.maps.update(&self.catalog, platform);
        self.pool.update(platform);
    }

    /// The most urgent first: what the user has asked for comes before the columns that fill in.
    fn missing(&self) -> Vec<Task> {
        let mut tasks = Vec::new();
        let mut ask = |run: &Run, question: Question| tasks.push((run.file.clone(), question));
        let charted_or_hidden = || self.charted().chain(self.runs().iter().filter(|run| self.is_charted(run)));

        if let Some(run) = self.model_run().filter(|run| run.setup.is_none()) {
            ask(run, Question::Setup);
        }
        for run in self.runs().iter().filter(|run| run.info.is_none()) {
            ask(run, Question::Info);
        }
        for condition in [&self.condition].into_iter().chain(&self.funnel).filter(|text| !text.is_empty()) {
            // The filter may ask for a number of hits, so the hidden runs follow.
            for run in charted_or_hidden().filter(|run| !run.moments.contains_key(condition)) {
                ask(run, Question::Moments(condition.clone()));
            }
        }
        self.ask_for_sweep(&mut ask);
        if self.pool.is_wanted {
            for run in self.sessions().filter(|run| run.draws.is_none()) {
                ask(run, Question::Draws(self.runs().len()));
            }
        }
        self.ask_for_inbox(&mut ask);
        for run in self.charted().filter(|run| run.trails.is_none()) {
            ask(run, Question::Trails);
        }
        for run in charted_or_hidden() {
            self.ask_for_measures(run, &mut ask);
        }
        for run in self.runs().iter().filter(|run| run.game().is_some() && run.verdict.is_none()) {
            ask(run, Question::Verdict);
        }
        tasks
    }

    fn ask_for_measures(&self, run: &Run, ask: &mut impl FnMut(&Run, Question)) {
        let lacking: Vec<_> =
            self.sweep.measured.iter().filter(|text| !run.measures.contains_key(*text)).cloned().collect();
        if !lacking.is_empty() {
            ask(run, Question::Measures(lacking));
        }
    }

    fn ask_for_sweep(&self, ask: &mut impl FnMut(&Run, Question)) {
        let sweep = &self.sweep;
        for run in self.sessions().filter(|_| !sweep.settings.is_empty()) {
            self.ask_for_measures(run, ask);
            for setting in sweep.settings.iter().filter(|setting| sweep.trial(run, setting).is_none()) {
                ask(run, Question::Trial(setting.clone(), sweep.measured.clone()));
            }
        }
    }

    fn missing_ways(&self) -> Vec<Task> {
        let Some(ticks) = self.sweep.search_ticks else { return Vec::new() };
        let pairs = self.levels().flat_map(|(_, run)| self.sweep.settings.iter().map(move |setting| (run, setting)));
        let open = pairs.filter(|(run, setting)| self.sweep.way(run, setting).is_none());
        open.map(|(run, setting)| (run.file.clone(), Question::Way(setting.clone(), ticks))).collect()
    }

    fn ask_for_inbox(&self, ask: &mut impl FnMut(&Run, Question)) {
        let may_have_a_bug =
            |run: &&Run| run.info.as_ref().is_some_and(|info| info.as_ref().ok().is_none_or(|facts| facts.has_bug));
        let unread: Vec<_> = self.runs().iter().filter(may_have_a_bug).filter(|run| run.bug.is_none()).collect();
        for run in &unread {
            ask(run, Question::Bug);
        }
        // All the failures are tried in one replay.
        if !unread.is_empty() || self.is_inbox().is_none() {
            return;
        }
        let bugs = || self.runs().iter().filter_map(|run| Some((run, run.reported_bug()?)));
        for (run, bug) in bugs() {
            let mut failures = bug.failures_to_try(bugs().map(|(_, bug)| bug));
            failures.retain(|failure| !run.near_mark.contains_key(failure));
            if !failures.is_empty() {
                ask(run, Question::Failures(bug.near_mark(), Vec::from_iter(failures)));
            }
        }
    }
}
