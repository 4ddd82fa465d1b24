//! The window's overview pass, on one core.

use std::time::{Duration, Instant};

use crate::analysis::indexer::{Query, QueryCollector, QueryResult};
use crate::analysis::scan;
use crate::base::{Job, Tick};
use crate::sim::Stop;
use crate::source::Source;
use crate::timeline::Timeline;

/// Gathers and merges the results, and leaves snapshots. Returns the tick that it reached in about `duration`.
pub fn index(timeline: &Timeline, duration: Duration) -> Result<Tick, Stop> {
    let began = Instant::now();
    let job = Job::default();
    let source = Source::Replay(timeline.clone());
    let mut overview = QueryResult::blank(&Query::Overview);
    let mut reached = Tick::ZERO;
    let collector = QueryCollector::new(&[Query::Overview], &source);
    let scanned = scan(&source, source.span(), &job, collector, |until, pieces| {
        for piece in pieces {
            overview.append(piece);
        }
        reached = until;
        if began.elapsed() >= duration && reached > Tick::ZERO {
            job.cancel();
        }
    });
    match scanned {
        Ok(()) | Err(Stop::Cancelled) => Ok(reached),
        Err(stop) => Err(stop),
    }
}
