//! Keeping the results of queries about the whole run up to date, in the background.
//!
//! The [`Indexer`] has an entry for each query, which knows the last tick that its result covers. One
//! pass at a time replays the ticks that the entries furthest behind still lack, and sends results in pieces.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crate::analysis::indexer::{Curve, Overview, PartialResult, Query, QueryCollector, QueryResult, Spans};
use crate::analysis::{Collector, Hits, Split, scan, search};
use crate::base::{Direction, Job, Tick, TickRange};
use crate::model::platform::Platform;
use crate::sim::Stop;
use crate::source::Source;
use crate::timeline::Budget;

/// In live play the newest ticks are indexed in batches this far apart.
const TAIL_INTERVAL: Duration = Duration::from_millis(80);
/// Merging results may take this much of a frame; the rest waits for the next.
const MERGE_TIME: Duration = Duration::from_millis(8);

/// Names a query, so that its result survives as long as anyone asks it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum QueryKey {
    Overview,
    Hits { condition: String, message: String },
    Curve(String),
    Spans(String),
}

struct IndexEntry {
    query_key: QueryKey,
    query: Query,
    result: QueryResult,
    /// The last tick that the result covers.
    covered: Option<Tick>,
}

pub struct Indexer {
    entries: Vec<IndexEntry>,
    pass: Option<Pass>,

    last_began: Instant,
    budget: Budget,
    /// The results have filled their share of the budget, and only hits are still gathered.
    pub is_full: bool,
    /// Reading failed, and would fail again until the source changes.
    has_failed: bool,
    /// Changes whenever any result does.
    pub generation: u64,
    /// Changes whenever ticks that were covered are dropped.
    pub truncation_count: u64,
}

struct Pass {
    job: Job,
    query_keys: Vec<QueryKey>,
    messages: Receiver<Message>,
}

enum Message {
    Pieces(Tick, Vec<PartialResult>),
    End(Result<(), Stop>),
}

#[derive(Default)]
pub struct IndexUpdate {
    pub checksums: Vec<(Tick, Vec<u64>)>,
    pub stop: Option<Stop>,
}

impl Indexer {
    /// What the Events panel keeps for each entry of the event logs.
    pub const LOG_ROW_BYTES: usize = 24;

    pub fn new(budget: Budget) -> Self {
        Self {
            entries: Vec::new(),
            pass: None,

            last_began: Instant::now(),
            budget,
            is_full: false,
            has_failed: false,
            generation: 0,
            truncation_count: 0,
        }
    }

    pub fn give_up(&mut self) {
        self.has_failed = true;
    }

    fn entry(&self, query_key: &QueryKey) -> Option<&IndexEntry> {
        self.entries.iter().find(|entry| entry.query_key == *query_key)
    }

    pub fn overview(&self) -> Option<&Overview> {
        if let QueryResult::Overview(overview) = &self.entry(&QueryKey::Overview)?.result {
            Some(overview)
        } else {
            None
        }
    }

    pub fn hits(&self, query_key: &QueryKey) -> Option<&Hits> {
        if let QueryResult::Hits(hits) = &self.entry(query_key)?.result { Some(hits) } else { None }
    }

    pub fn curve(&self, query_key: &QueryKey) -> Option<&Curve> {
        if let QueryResult::Curve(curve) = &self.entry(query_key)?.result { Some(curve) } else { None }
    }

    pub fn lane(&self, query_key: &QueryKey) -> Option<&Spans> {
        if let QueryResult::Lane(spans) = &self.entry(query_key)?.result { Some(spans) } else { None }
    }

    pub fn covered(&self, query_key: &QueryKey) -> Option<Tick> {
        self.entry(query_key)?.covered
    }

    fn unfinished(&self, span: TickRange) -> impl Iterator<Item = &IndexEntry> {
        let may_grow =
            |entry: &&IndexEntry| !self.has_failed && (!self.is_full || matches!(entry.result, QueryResult::Hits(_)));
        self.entries.iter().filter(may_grow).filter(move |entry| entry.covered < Some(span.to))
    }

    /// The share of the run that every result covers, until that is all of it.
    pub fn progress(&self, span: TickRange) -> Option<f32> {
        let least = self.unfinished(span).map(|entry| entry.covered).min()?;
        Some(least.map_or(0, |tick| tick.since(span.from)) as f32 / span.count() as f32)
    }

    pub fn truncate(&mut self, last_tick: Option<Tick>) {
        self.pass = None;
        self.has_failed = false;
        for entry in self.entries.iter_mut().filter(|entry| entry.covered > last_tick) {
            match last_tick {
                Some(tick) => entry.result.truncate(tick),
                None => entry.result = QueryResult::blank(&entry.query),
            }
            entry.covered = last_tick;
            self.generation += 1;
            self.truncation_count += 1;
        }
    }

    pub fn collect(&mut self) -> IndexUpdate {
        let mut update = IndexUpdate::default();
        let began = Instant::now();
        while let Some(pass) = &self.pass
            && began.elapsed() < MERGE_TIME
        {
            match pass.messages.try_recv() {
                Err(_) => break,
                Ok(Message::End(result)) => {
                    self.has_failed = match &result {
                        Err(Stop::Crashed(crash)) => crash.tick == Tick::ZERO,
                        other => matches!(other, Err(Stop::Failed(_))),
                    };
                    self.pass = None;
                    update.stop = result.err();
                }
                Ok(Message::Pieces(until, pieces)) => {
                    for (query_key, mut piece) in pass.query_keys.iter().zip(pieces) {
                        let Some(entry) = self.entries.iter_mut().find(|entry| entry.query_key == *query_key) else {
                            continue;
                        };
                        if let PartialResult::Overview(overview) = &mut piece {
                            update.checksums.extend(overview.checksums.take());
                        }
                        entry.result.append(piece);
                        entry.covered = Some(until);
                        self.generation += 1;
                    }
                }
            }
        }
        update
    }

    /// Keeps the results of these queries alone, and works on whichever are furthest behind.
    pub fn ask(
        &mut self,
        wanted: &[(QueryKey, Query)],
        source: &Source,
        span: TickRange,
        job: &Job,
        platform: &Arc<dyn Platform>,
    ) {
        let count_before = self.entries.len();
        self.entries.retain(|entry| wanted.iter().any(|(query_key, _)| *query_key == entry.query_key));
        let mut has_changed = self.entries.len() != count_before;
        for (query_key, query) in wanted {
            if self.entry(query_key).is_none() {
                self.entries.push(IndexEntry {
                    query_key: query_key.clone(),
                    query: query.clone(),
                    result: QueryResult::blank(query),
                    covered: None,
                });
                has_changed = true;
            }
        }
        if self.account_for_memory(source) || has_changed {
            self.pass = None;
            self.generation += 1;
        }
        if self.pass.is_some() {
            return;
        }
        let Some(behind) = self.unfinished(span).map(|entry| entry.covered).min() else { return };
        if behind.is_none() || self.last_began.elapsed() >= TAIL_INTERVAL {
            // The queries that are furthest behind catch up with the next, and then all go on in one pass.
            let until =
                self.unfinished(span).filter_map(|entry| entry.covered.filter(|tick| Some(*tick) > behind)).min();
            let laggards = self.unfinished(span).filter(|entry| entry.covered == behind);
            let (query_keys, queries) = laggards.map(|entry| (entry.query_key.clone(), entry.query.clone())).unzip();
            let range = TickRange::new(behind.map_or(span.from, |tick| tick + 1), until.unwrap_or(span.to));
            self.pass = Some(Pass::start(query_keys, queries, source.clone(), range, job.sibling(), platform));
            self.last_began = Instant::now();
        }
    }

    /// Results may take half of the budget; snapshots get what they leave. True on filling up.
    fn account_for_memory(&mut self, source: &Source) -> bool {
        let log_bytes = self.overview().map_or(0, Overview::log_entries) * Self::LOG_ROW_BYTES;
        let bytes = self.entries.iter().map(|entry| entry.result.size_bytes()).sum::<usize>() + log_bytes;
        if let Some(timeline) = source.timeline() {
            timeline.store().reserve(bytes, &timeline.history);
        }
        let was_full = std::mem::replace(&mut self.is_full, bytes > self.budget.0 / 2);
        self.is_full && !was_full
    }

    /// The furthest tick from `from` up to which no breakpoint is known to fire.
    pub fn no_hit_until(&self, breakpoints: &[QueryKey], from: Tick, direction: Direction) -> Tick {
        let nearest =
            |query_key: &QueryKey, ticks: &mut dyn Iterator<Item = Tick>| match (direction, self.covered(query_key)) {
                (Direction::Forwards, Some(covered)) => {
                    ticks.filter(|tick| *tick > from).min().map_or(covered, |tick| tick - 1).max(from)
                }
                (Direction::Backwards, Some(covered)) if covered >= from => {
                    ticks.filter(|tick| *tick < from).max().map_or(Tick::ZERO, |tick| tick + 1)
                }
                _ => from,
            };
        let in_code = nearest(
            &QueryKey::Overview,
            &mut self.overview().into_iter().flat_map(|overview| overview.code_breaks.ticks.iter().copied()),
        );
        let limits = breakpoints.iter().map(|query_key| {
            nearest(
                query_key,
                &mut self.hits(query_key).into_iter().flat_map(|hits| hits.ranges.iter().map(|range| range.from)),
            )
        });
        limits.fold(in_code, if direction == Direction::Forwards { Tick::min } else { Tick::max })
    }
}

impl Pass {
    fn start(
        query_keys: Vec<QueryKey>,
        queries: Vec<Query>,
        source: Source,
        range: TickRange,
        job: Job,
        platform: &Arc<dyn Platform>,
    ) -> Self {
        // Bounded, so that results cannot pile up behind a window that is not drawing.
        let (sender, messages) = mpsc::sync_channel(4);
        let own_job = job.clone();
        let waker = Arc::clone(platform);
        let pass = move || {
            let send = |message| {
                let _ = sender.send(message);
                waker.wake();
            };
            send(Message::End(match &queries[..] {
                // A condition that is being typed is asked alone, again and again.
                [Query::Hits(condition, name)] if name.expressions().next().is_none() => {
                    search(&source, condition, range, &own_job, |until, hits| {
                        send(Message::Pieces(until, vec![PartialResult::Hits(hits)]))
                    })
                }
                _ => {
                    let collector = || QueryCollector::new(&queries, &source);
                    let split = Split::for_all_cores(&source, range, collector().look_back());
                    scan(&source, range, &split, &own_job, collector, |until, pieces| {
                        send(Message::Pieces(until, pieces))
                    })
                }
            }));
        };
        platform.spawn("indexer", Box::new(pass));
        Self { job, query_keys, messages }
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        self.job.cancel();
    }
}
