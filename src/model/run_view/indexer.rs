//! Keeping the results of queries about the whole run up to date, in the background.
//!
//! The [`Indexer`] has an entry for each query, which knows the last tick that its result covers. For each
//! [`Priority`], one [`Pass`] at a time replays the ticks that the entries furthest behind still lack. Only the more
//! urgent of the two passes runs, and the other waits where it is.

use std::time::Duration;

use super::pass::{Message, Pass, PassContext};
use super::query::{Priority, QueryKey, WantedQuery};
use crate::analysis::Hits;
use crate::analysis::indexer::{Curve, Overview, PartialResult, Query, QueryResult, Spans};
use crate::base::{Direction, Instant, Tick, TickRange};
use crate::sim::Stop;
use crate::source::Source;
use crate::timeline::Budget;

/// A stretch this short, as in live play, is not worth a replay for each priority.
const SHORT_STRETCH_TICKS: u32 = 256;
/// In live play the newest ticks are indexed in batches this far apart.
const TAIL_INTERVAL: Duration = Duration::from_millis(80);
/// Merging results may take this much of a frame; the rest waits for the next.
const MERGE_TIME: Duration = Duration::from_millis(8);

struct IndexEntry {
    query_key: QueryKey,
    query: Query,
    priority: Priority,
    result: QueryResult,
    /// The last tick that the result covers.
    covered: Option<Tick>,
}

pub struct Indexer {
    entries: Vec<IndexEntry>,
    /// One at most for each priority.
    pub(super) passes: Vec<(Priority, Pass)>,
    /// Where the lanes on screen end, unless they show the whole run. The ticks after it come last.
    pub last_tick_shown: Option<Tick>,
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
            passes: Vec::new(),
            last_tick_shown: None,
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

    /// The share of the work that is done, until that is all of it. Each priority that has queries counts the same.
    pub fn progress(&self, span: TickRange) -> Option<f32> {
        self.unfinished(span).next()?;
        let ticks_done = |priority| {
            self.entries.iter().find(|entry| entry.priority == priority)?;
            let least = self.least_covered(priority, span).unwrap_or(Some(span.to));
            Some(least.map_or(0, |tick| tick.since(span.from)) as f32)
        };
        let done: Vec<_> = Priority::ALL.into_iter().filter_map(ticks_done).collect();
        Some(done.iter().sum::<f32>() / done.len() as f32 / span.count() as f32)
    }

    /// Of the unfinished entries, if there are any.
    fn least_covered(&self, priority: Priority, span: TickRange) -> Option<Option<Tick>> {
        self.unfinished(span).filter(|entry| entry.priority == priority).map(|entry| entry.covered).min()
    }

    pub fn truncate(&mut self, last_tick: Option<Tick>) {
        self.passes.clear();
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
        let mut passes = std::mem::take(&mut self.passes);
        passes.retain(|(_, pass)| {
            while began.elapsed() < MERGE_TIME {
                match pass.next_message() {
                    None => break,
                    Some(Message::Pieces(until, pieces)) => self.merge(&pass.query_keys, until, pieces, &mut update),
                    Some(Message::End(result)) => {
                        self.has_failed |= match &result {
                            Err(Stop::Crashed(crash)) => crash.tick == Tick::ZERO,
                            other => matches!(other, Err(Stop::Failed(_))),
                        };
                        update.stop = result.err().or(update.stop.take());
                        return false;
                    }
                }
            }
            true
        });
        self.passes = passes;
        update
    }

    fn merge(&mut self, query_keys: &[QueryKey], until: Tick, pieces: Vec<PartialResult>, update: &mut IndexUpdate) {
        for (query_key, mut piece) in query_keys.iter().zip(pieces) {
            let Some(entry) = self.entries.iter_mut().find(|entry| entry.query_key == *query_key) else { continue };
            if let PartialResult::Overview(overview) = &mut piece {
                update.checksums.extend(overview.checksums.take());
            }
            entry.result.append(piece);
            entry.covered = Some(until);
            self.generation += 1;
        }
    }

    /// Keeps the results of these queries alone, and works on the most urgent.
    pub(super) fn ask(&mut self, wanted: &[WantedQuery], span: TickRange, context: &PassContext<'_>) {
        self.keep_entries_for(wanted, context.source);
        if self.account_for_memory(context.source) {
            self.passes.clear();
            self.generation += 1;
        }
        let is_tail_due = self.last_began.elapsed() >= TAIL_INTERVAL;
        for priority in Priority::ALL {
            if self.passes.iter().all(|(own, _)| *own != priority) {
                self.start_pass(priority, span, is_tail_due, context);
            }
        }
        let urgency = |priority| {
            let is_off_screen = |covered| self.last_tick_shown.is_some() && covered >= self.last_tick_shown;
            Some((is_off_screen(self.least_covered(priority, span)?), priority))
        };
        let most_urgent = self.passes.iter().filter_map(|(priority, _)| urgency(*priority)).min();
        for (priority, pass) in &mut self.passes {
            pass.set_paused(most_urgent.is_some_and(|(_, first)| first != *priority));
        }
    }

    /// A pass ends if it has a query that is gone, or lacks one that is new.
    fn keep_entries_for(&mut self, wanted: &[WantedQuery], source: &Source) {
        // Two passes would be two copies of its process-wide state.
        let takes_one_pass = source.timeline().is_some_and(|timeline| timeline.backend().info().single_threaded);
        let is_gone = |entry: &mut IndexEntry| wanted.iter().all(|wanted| wanted.query_key != entry.query_key);
        for gone in self.entries.extract_if(.., is_gone) {
            self.passes.retain(|(_, pass)| !pass.query_keys.contains(&gone.query_key));
            self.generation += 1;
        }
        for WantedQuery { query_key, query, priority } in wanted {
            if self.entry(query_key).is_none() {
                let priority = if takes_one_pass { Priority::Automatic } else { *priority };
                self.entries.push(IndexEntry {
                    query_key: query_key.clone(),
                    query: query.clone(),
                    priority,
                    result: QueryResult::blank(query),
                    covered: None,
                });
                self.passes.retain(|(own, _)| *own != priority);
                self.generation += 1;
            }
        }
    }

    /// The queries that are furthest behind catch up with the next, and then all go on in one pass.
    fn start_pass(&mut self, priority: Priority, span: TickRange, is_tail_due: bool, context: &PassContext<'_>) {
        let is_idle =
            |entry: &&IndexEntry| self.passes.iter().all(|(_, pass)| !pass.query_keys.contains(&entry.query_key));
        let idle = || self.unfinished(span).filter(is_idle);
        let own = || idle().filter(|entry| entry.priority == priority).map(|entry| entry.covered);
        let Some(behind) = own().min() else { return };
        let until = own().filter(|covered| *covered > behind).min().flatten();
        let range = TickRange::new(behind.map_or(span.from, |tick| tick + 1), until.unwrap_or(span.to));
        let is_short = range.count() <= SHORT_STRETCH_TICKS;
        if behind.is_some() && is_short && !is_tail_due {
            return;
        }
        let laggards = idle().filter(|entry| entry.covered == behind && (entry.priority == priority || is_short));
        let (query_keys, queries) = laggards.map(|entry| (entry.query_key.clone(), entry.query.clone())).unzip();
        self.passes.push((priority, Pass::start_paused(query_keys, queries, range, context)));
        self.last_began = Instant::now();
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
