//! One replay in the background, which answers some queries and sends their results in pieces.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use super::query::QueryKey;
use crate::analysis::indexer::{PartialResult, Query, QueryCollector};
use crate::analysis::{Collector, Split, scan_in_parallel, search};
use crate::base::{Gate, Hold, Job, Tick, TickRange, threads};
use crate::model::platform::Platform;
use crate::sim::Stop;
use crate::source::Source;

pub struct PassContext<'a> {
    pub source: &'a Source,
    pub job: &'a Job,
    /// Closed while the tick on screen is being computed.
    pub frame_gate: &'a Gate,
    pub platform: &'a Arc<dyn Platform>,
}

/// Dropping it cancels it.
pub struct Pass {
    /// In the order of the pieces in each message.
    pub query_keys: Vec<QueryKey>,
    job: Job,
    messages: Receiver<Message>,
    pub(super) gate: Gate,
    pause: Option<Hold>,
}

pub enum Message {
    Pieces(Tick, Vec<PartialResult>),
    End(Result<(), Stop>),
}

impl Pass {
    pub fn start_paused(
        query_keys: Vec<QueryKey>,
        queries: Vec<Query>,
        range: TickRange,
        context: &PassContext<'_>,
    ) -> Self {
        // Bounded, so that results cannot pile up behind a window that is not drawing.
        let (sender, messages) = mpsc::sync_channel(4);
        let gate = Gate::default();
        let pause = Some(gate.close());
        let job = context.job.behind(vec![gate.clone(), context.frame_gate.clone()]);
        let own_job = job.clone();
        let source = context.source.clone();
        let waker = Arc::clone(context.platform);
        let work = move || {
            let send = |message| {
                threads::send(&sender, message);
                waker.wake();
            };
            let result =
                answer(&queries, &source, range, &own_job, |until, pieces| send(Message::Pieces(until, pieces)));
            send(Message::End(result));
        };
        context.platform.spawn("indexer", Box::new(work));
        Self { query_keys, job, messages, gate, pause }
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        if is_paused != self.pause.is_some() {
            self.pause = is_paused.then(|| self.gate.close());
        }
    }

    pub fn next_message(&self) -> Option<Message> {
        self.messages.try_recv().ok()
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        self.job.cancel();
    }
}

fn answer(
    queries: &[Query],
    source: &Source,
    range: TickRange,
    job: &Job,
    mut emit: impl FnMut(Tick, Vec<PartialResult>),
) -> Result<(), Stop> {
    // Before the split, which the snapshots of a more urgent pass will improve.
    job.give_way();
    if job.is_cancelled() {
        return Err(Stop::Cancelled);
    }
    match queries {
        // A condition that is being typed is asked alone, again and again.
        [Query::Hits(condition, name)] if name.expressions().next().is_none() => {
            search(source, condition, range, job, |until, hits| emit(until, vec![PartialResult::Hits(hits)]))
        }
        _ => {
            let collector = || QueryCollector::new(queries, source);
            let split = Split::for_all_cores(source, range, collector().look_back());
            scan_in_parallel(source, range, &split, job, collector, emit)
        }
    }
}
