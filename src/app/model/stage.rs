//! The thread that runs the game for the tick on screen, and what is said to and by it.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use eframe::egui::Context;

use super::crew::Crew;
use crate::analysis::{Alarms, Firing};
use crate::base::{Job, Tick};
use crate::condition::Expression;
use crate::game::scene::{Area, Point, Scene};
use crate::inspect::Value;
use crate::sim::{Fault, Stop};
use crate::source::Source;

/// The longest that the UI thread waits for an order: a fifth of a frame.
const BRIEF_WAIT: Duration = Duration::from_millis(3);
/// An unwanted order younger than this is left to finish, so that scrubbing shows pictures.
const WORTH_CANCELLING: Duration = Duration::from_millis(80);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Seek(Tick),
    /// Stops early if an alarm fires after `from`.
    Travel {
        from: Tick,
        to: Tick,
    },
    /// As `Travel` over ticks that are new, whose checksums it reports.
    Record {
        from: Tick,
        to: Tick,
    },
    /// As `Travel`, but returns to `home` if nothing fires.
    Search {
        from: Tick,
        to: Tick,
        home: Tick,
    },
}

impl Motion {
    /// Where it ends if no breakpoint fires.
    pub fn destination(self) -> Tick {
        match self {
            Self::Seek(to) | Self::Travel { to, .. } | Self::Record { to, .. } => to,
            Self::Search { home, .. } => home,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Compares with the previous tick only if that was just shown.
    Quick,
    Full,
}

#[derive(Clone)]
pub struct Order {
    pub source: Source,
    pub motion: Motion,
    pub alarms: Arc<Alarms>,
    pub watches: Arc<Vec<Expression>>,
    pub area: Option<Area>,
    pub detail: Detail,
    /// The coordinates to follow around the tick.
    pub course: Option<Arc<[Expression; 2]>>,
}

pub struct Outcome {
    pub motion: Motion,
    /// False if the user has gone elsewhere since it was ordered.
    pub is_wanted: bool,
    pub reached: Tick,
    pub checksums: Vec<u64>,
    pub firing: Option<Firing>,
    /// The game said so on one of the new ticks.
    pub has_finished: bool,
    pub stop: Option<Stop>,
    pub shot: Option<Shot>,
}

/// All that is shown of one tick.
pub struct Shot {
    pub tick: Tick,
    pub now: Arc<Reading>,
    pub before: Option<Arc<Reading>>,
    pub scene: Scene,
    pub draw_fault: Option<Fault>,
    pub offered_commands: Vec<String>,
    /// Taken with the picture, so that it is there at once while a value is dragged.
    pub course: Vec<(Tick, Point)>,
}

pub struct Reading {
    pub state: Value,
    /// Each watch's text and value.
    pub watches: Vec<(String, Option<Value>)>,
}

pub struct Stage {
    orders: Sender<(Order, Job)>,
    outcomes: Receiver<Outcome>,
    pending: Option<Pending>,
    pub job: Job,
    hung_draws: Vec<Tick>,
    ctx: Context,
}

struct Pending {
    job: Job,
    since: Instant,
    is_wanted: bool,
}

impl Stage {
    pub fn new(source: &Source, ctx: &Context) -> Self {
        Self::start(source, Vec::new(), ctx)
    }
    fn start(source: &Source, hung_draws: Vec<Tick>, ctx: &Context) -> Self {
        let hung = hung_draws.clone();
        let ((orders, inbox), (outbox, outcomes)) = (mpsc::channel::<(Order, Job)>(), mpsc::channel());
        let (source, waker) = (source.clone(), ctx.clone());
        thread::spawn(move || {
            let mut crew = Crew::new(&source, hung);
            for (order, job) in inbox {
                let _ = outbox.send(crew.carry_out(&order, &job));
                waker.request_repaint();
            }
        });
        Self { orders, outcomes, pending: None, job: Job::default(), hung_draws, ctx: ctx.clone() }
    }

    /// Leaves behind a thread that is stuck in the game.
    pub fn restart(&mut self, source: &Source, hung_draw: Option<Tick>) {
        self.hung_draws.extend(hung_draw);
        *self = Self::start(source, self.hung_draws.clone(), &self.ctx);
    }

    pub fn another(&self, source: &Source) -> Self {
        Self::new(source, &self.ctx)
    }

    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    pub fn send(&mut self, order: Order) {
        let job = self.job.sibling();
        self.pending = Some(Pending { job: job.clone(), since: Instant::now(), is_wanted: true });
        let _ = self.orders.send((order, job));
    }

    pub fn disown(&mut self) {
        self.pending.iter_mut().for_each(|pending| pending.is_wanted = false);
    }

    pub fn collect(&mut self) -> Option<Outcome> {
        if let Some(pending) =
            self.pending.as_ref().filter(|pending| !pending.is_wanted && pending.since.elapsed() > WORTH_CANCELLING)
        {
            pending.job.cancel();
        }
        self.receive(Duration::ZERO)
    }

    pub fn collect_soon(&mut self) -> Option<Outcome> {
        self.receive(BRIEF_WAIT)
    }

    fn receive(&mut self, patience: Duration) -> Option<Outcome> {
        let outcome = self.outcomes.recv_timeout(patience).ok()?;
        Some(Outcome { is_wanted: self.pending.take()?.is_wanted, ..outcome })
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.pending.iter().for_each(|pending| pending.job.cancel());
    }
}
