//! Deleting and simplifying inputs for as long as a condition, or the same panic, is still reached.

mod slow;
#[cfg(test)]
mod tests;
mod trial;

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::base::{Error, Instant, Job, lock, words};
use crate::condition::Expression;
use crate::game::random::ParkMiller;
use crate::session::{History, Report, Session};
use crate::sim::{Crash, supervise};
use crate::timeline::Timeline;
use slow::Patience;
use trial::{Cost, TickInput, Trials};

/// Random changes go on until this many ticks have brought nothing shorter,
const GIVE_UP_AFTER_TICKS: u64 = 4_000_000;
/// or for this long. An unoptimised build needs about ten times as long for the same tries.
const GIVE_UP_AFTER: Duration = Duration::from_secs(if cfg!(debug_assertions) { 30 } else { 3 });
const LONGEST_RANDOM_SPAN: usize = 24;
const REPORT_INTERVAL: Duration = Duration::from_millis(300);
/// A report replays the best run twice, so a slow game searches for this many replays between two.
const REPLAYS_BETWEEN_REPORTS: u64 = 8;

#[derive(Clone)]
pub struct Goal {
    /// `None` for the panic that ends the run.
    pub condition: Option<Expression>,
    /// Must have held by then too, so that a report still knows its situation.
    pub given: Option<Expression>,
}

impl Goal {
    /// The report's bug, or else the crash.
    pub fn of(session: &Session, timeline: &Timeline) -> Result<Self, Error> {
        let [given, condition] = session.report().cloned().unwrap_or_default().conditions(timeline)?;
        if condition.is_none() && timeline.history.crash.is_none() {
            return Err(Error::new("there is nothing to keep while inputs are removed")
                .help("Give a condition that holds in the run."));
        }
        Ok(Self { condition, given })
    }

    fn is_a_hang(&self, timeline: &Timeline) -> bool {
        self.condition.is_none() && timeline.history.crash.as_ref().is_some_and(Crash::is_hang)
    }
}

pub struct Minimized {
    /// With an empty record.
    pub history: History,
    /// A shorter run hung, which ended the search.
    pub hang: Option<Crash>,
}

/// The shortest, simplest run that was found; `None` if the goal is not reached to begin with. When the
/// job is cancelled, it is the best so far. `improved` is handed that now and then.
pub fn minimize(
    timeline: &Timeline,
    goal: &Goal,
    job: &Job,
    mut improved: impl FnMut(&History) + Send + 'static,
) -> Result<Option<Minimized>, Error> {
    if goal.is_a_hang(timeline) && !timeline.backend().is_child() {
        return Err(Error::new("a hang cannot be minimized, because each try would leave a thread behind in the game")
            .help("Give a condition that holds just before it, or run the game as a child with --project."));
    }
    let best = Arc::new(Mutex::new(None));
    let searched = supervise("minimize", job, {
        let timeline = timeline.clone();
        let goal = goal.clone();
        let best = Arc::clone(&best);
        move |job| {
            job.set_status("replaying the run");
            let Some(trials) = Trials::begin(&timeline, &goal, job)? else { return Ok(None) };
            *lock(&best) = Some(trials.history());
            let mut report = |history| {
                improved(&history);
                *lock(&best) = Some(history);
            };
            let mut search = Minimizer::new(trials, job, &mut report);
            search.run();
            Ok::<_, Error>(Some(search.trials.history()))
        }
    });
    match searched {
        Ok(found) => Ok(found?.map(|history| Minimized { history, hang: None })),
        Err(hang) => {
            let history = lock(&best).take().ok_or_else(|| Error::new(&hang))?;
            Ok(Some(Minimized { history, hang: Some(hang) }))
        }
    }
}

/// `history` as a session of its own, with the notes of `original` that do not depend on its ticks.
pub fn minimal_session(original: &Session, history: History, timeline: &Timeline, job: &Job) -> Result<Session, Error> {
    let mut session = Session::new(crate::session::GameHeader::of(timeline.backend().info()), history);
    session.annotations = crate::session::Annotations { assertions: Vec::new(), ..original.annotations.clone() };
    let end = session.history().last_tick();
    let timeline = timeline.with_history(Arc::clone(session.history()));
    session.branch_mut().history = Arc::new(timeline.finalized(job)?);
    let Some(report) = original.report() else { return Ok(session) };
    let mut reported = session.clone();
    reported.branch_mut().report = Some(Report { tick: end, ..report.clone() });
    let filed = super::prepare_report(&reported, &timeline.with_history(Arc::clone(session.history())), job);
    // Minimized for another condition than its bug's, it no longer shows that bug.
    Ok(filed.unwrap_or(session))
}

struct Minimizer<'a> {
    trials: Trials<'a>,
    job: &'a Job,
    improved: &'a mut dyn FnMut(History),
    /// When the next is due, and the length that the last had.
    last_report: Option<(Instant, usize)>,
    effort_at_last_report: u64,
    last_cost: Option<Cost>,
    /// Only in a slow game.
    patience: Option<Patience>,
}

impl<'a> Minimizer<'a> {
    fn new(trials: Trials<'a>, job: &'a Job, improved: &'a mut dyn FnMut(History)) -> Self {
        Self {
            job,
            improved,
            last_report: None,
            effort_at_last_report: trials.effort(),
            last_cost: None,
            patience: trials.slow_tick.map(Patience::new),
            trials,
        }
    }

    fn run(&mut self) {
        self.after_attempt();
        self.shrink();
        if !self.trials.confirm() {
            self.shrink();
            self.trials.confirm();
        }
    }

    fn shrink(&mut self) {
        if self.patience.is_some() {
            return self.shrink_slow_game();
        }
        self.until_stable(Self::delete_windows);
        self.until_stable(Self::all_passes);
        self.wander();
        self.until_stable(Self::all_passes);
    }

    fn is_over(&self) -> bool {
        self.job.is_cancelled() || self.patience.as_ref().is_some_and(|left| left.share_spent(&self.trials) >= 1.0)
    }

    /// Also after one that failed, so that a gain that came too soon to be reported is not forgotten.
    fn after_attempt(&mut self) {
        let cost = self.trials.cost();
        if self.last_cost.is_none_or(|last| cost < last) {
            self.last_cost = Some(cost);
            self.job.set_status(format!("{} so far", words::counted(self.trials.len(), "tick")));
            if let Some(patience) = &mut self.patience {
                patience.renew(&self.trials);
            }
        }
        if self.is_report_due() {
            let began = Instant::now();
            if !self.trials.confirm() {
                self.last_cost = None;
            }
            (self.improved)(self.trials.history());
            // Confirming a hang takes long, and must not crowd out the search.
            let pause = REPORT_INTERVAL.max(2 * began.elapsed());
            self.last_report = Some((Instant::now() + pause, self.trials.len()));
            self.effort_at_last_report = self.trials.effort();
        }
    }

    fn is_report_due(&self) -> bool {
        let length = self.trials.len();
        let searched = self.trials.effort() - self.effort_at_last_report;
        let is_affordable = self.patience.is_none() || searched >= REPLAYS_BETWEEN_REPORTS * length as u64;
        is_affordable && self.last_report.is_none_or(|(due, reported)| length < reported && Instant::now() >= due)
    }

    fn until_stable(&mut self, pass: fn(&mut Self)) {
        let mut before = None;
        while before.replace(self.trials.cost()) != Some(self.trials.cost()) && !self.is_over() {
            pass(self);
        }
    }

    fn all_passes(&mut self) {
        self.delete_windows();
        for simplification in self.trials.simplifications() {
            self.sweep(|trials, span| span.map(|index| trials.simplified(index, simplification)).collect());
        }
        self.sweep(Self::held_from_before);
        self.sweep(Self::held_from_after);
    }

    /// Holding on to what was held before leaves fewer changes of input.
    fn held_from_before(trials: &mut Trials<'_>, span: Range<usize>) -> Vec<TickInput> {
        vec![trials.input_of(span.start.saturating_sub(1)); span.len()]
    }

    fn held_from_after(trials: &mut Trials<'_>, span: Range<usize>) -> Vec<TickInput> {
        vec![trials.input_of(span.end.min(trials.len() - 1)); span.len()]
    }

    fn delete_windows(&mut self) {
        self.sweep(|_, _| Vec::new());
    }

    /// Tries `replacement` on spans of falling size that overlap. It starts over whenever a
    /// third of the run has gone, because large spans are cheap and may fit anew.
    fn sweep(&mut self, replacement: impl Fn(&mut Trials<'_>, Range<usize>) -> Vec<TickInput>) {
        let mut size = self.trials.len();
        let mut length_at_top = self.trials.len();
        self.job.begin(u64::from(size.max(1).ilog2()) * 2);
        while size > 0 {
            let mut from = 0;
            while from < self.trials.len() && !self.is_over() {
                let span = from..(from + size).min(self.trials.len());
                let length = self.trials.len();
                let tick_inputs = replacement(&mut self.trials, span.clone());
                if !self.trials.attempt(span, &tick_inputs, Acceptance::Better) || self.trials.len() >= length {
                    from += (size / 4).max(1);
                }
                self.after_attempt();
            }
            self.job.advance(1);
            size = size * 2 / 3;
            if self.trials.len() < length_at_top * 2 / 3 {
                size = self.trials.len();
                length_at_top = self.trials.len();
            }
        }
    }

    /// No single deletion may help where another way of playing is shorter. So this drifts among runs
    /// that are no longer, by copying inputs from elsewhere in the run, and keeps what gets there sooner.
    fn wander(&mut self) {
        let mut random = ParkMiller::new(1);
        let mut last_gain = (self.trials.ticks_tried, Instant::now());
        while self.trials.len() > 1 && !self.job.is_cancelled() {
            let of_ticks = (self.trials.ticks_tried - last_gain.0) as f64 / GIVE_UP_AFTER_TICKS as f64;
            let spent = match &self.patience {
                Some(patience) => patience.share_spent(&self.trials),
                None => of_ticks.max(last_gain.1.elapsed().div_duration_f64(GIVE_UP_AFTER)),
            };
            if spent >= 1.0 {
                break;
            }
            self.job.set_fraction(spent);
            let length = self.trials.len();
            let mut below = |count: usize| random.next_up_to(count as u64 - 1) as usize;
            let from = below(length);
            let longest = 1 + below(LONGEST_RANDOM_SPAN);
            let span = from..(from + 1 + below(longest)).min(length);
            let count = if below(2) == 0 { span.len() } else { below(span.len() + 1) };
            let tick_inputs = vec![self.trials.known_input(below(usize::MAX >> 1)); count];
            self.trials.attempt(span, &tick_inputs, Acceptance::NoLonger);
            // An attempt that changes nothing plays no tick.
            self.trials.ticks_tried += 1;
            self.after_attempt();
            if self.trials.len() < length {
                last_gain = (self.trials.ticks_tried, Instant::now());
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Acceptance {
    Better,
    NoLonger,
}
