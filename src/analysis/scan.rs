//! One pass over many ticks, split between threads where reading can begin cheaply.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::base::threads::{self, games_at_once};
use crate::base::{Instant, Job, Tick, TickRange, lock};
use crate::inspect::Projection;
use crate::sim::{Stop, TickContext};
use crate::source::{Reader, Source};
use crate::timeline::ReadOptions;

/// Results are handed over this often, so that they appear as they come.
const PIECE_INTERVAL: Duration = Duration::from_millis(40);
/// About this often, however long a tick takes, the clock is read and the scan gives way.
const CLOCK_INTERVAL: Duration = Duration::from_millis(2);
/// Shorter stretches cost more in starting threads than they gain.
const SHORTEST_SEGMENT_TICKS: u32 = 256;
/// Several segments to a thread even out their costs.
const SEGMENTS_PER_THREAD: u32 = 4;

/// Gathers something from consecutive ticks.
pub trait Collector {
    type Piece: Send;

    fn read_options(&self) -> ReadOptions;

    /// All that it extracts from a state, as a [union](Projection::union); `None` if it needs the whole.
    fn paths(&self) -> Option<Projection>;

    /// How many states it must see before its first result is right.
    fn look_back(&self) -> u32;

    /// Sees a state whose results belong to an earlier segment.
    fn warm_up(&mut self, context: &TickContext<'_>);

    fn visit(&mut self, context: &TickContext<'_>);

    /// What was gathered since the last call.
    fn take(&mut self) -> Self::Piece;
}

/// The first tick of each segment after the first.
#[derive(Clone, Debug, Default)]
pub struct Split(pub Vec<Tick>);

impl Split {
    pub fn for_all_cores(source: &Source, range: TickRange, look_back: u32) -> Self {
        let threads = games_at_once() as u32;
        let length = (range.count() / (threads * SEGMENTS_PER_THREAD))
            .max(SHORTEST_SEGMENT_TICKS)
            .max(look_back.saturating_mul(4));
        let segments = if threads > 1 { range.count() / length } else { 1 };
        let wanted = (1..segments).map(|segment| range.from + segment * length);
        // Warming up then begins just after the entry point.
        let cuts = wanted.filter_map(|tick| source.entry_point(TickRange::new(tick - length / 2, tick)));
        Self(cuts.map(|entry| entry + look_back + 1).filter(|cut| range.contains(*cut)).collect())
    }

    fn segments(&self, range: TickRange) -> Vec<TickRange> {
        let starts = std::iter::once(range.from).chain(self.0.iter().copied());
        let ends = self.0.iter().map(|cut| *cut - 1).chain([range.to]);
        starts.zip(ends).map(|(from, to)| TickRange::new(from, to)).collect()
    }
}

/// Calls `emit` with each piece in order of time, and the tick up to which the scan is then complete.
/// If the game crashes, all before the crash has been emitted.
pub fn scan<C: Collector>(
    source: &Source,
    range: TickRange,
    job: &Job,
    collector: C,
    mut emit: impl FnMut(Tick, C::Piece),
) -> Result<(), Stop> {
    job.begin(range.count().into());
    scan_segment(source, range, job, collector, &mut emit)
}

/// As [`scan`]. Its threads borrow nothing, since a page's cannot.
pub fn scan_in_parallel<C: Collector + Send + 'static>(
    source: &Source,
    range: TickRange,
    split: &Split,
    job: &Job,
    collector: impl Fn() -> C,
    emit: impl FnMut(Tick, C::Piece),
) -> Result<(), Stop> {
    let segments = split.segments(range);
    if segments.len() == 1 {
        return scan(source, range, job, collector(), emit);
    }
    job.begin(range.count().into());
    let queue = segments.iter().enumerate().map(|(index, segment)| (index, *segment, collector()));
    let queue = Arc::new(Mutex::new(queue.collect::<VecDeque<_>>()));
    let (sender, receiver) = mpsc::channel();
    let start_thread = |sender: Sender<_>| {
        let (source, job, queue) = (source.clone(), job.clone(), Arc::clone(&queue));
        threads::spawn("scan", move || {
            for (index, segment, collector) in std::iter::from_fn(|| lock(&queue).pop_front()) {
                let mut send = |until, piece| drop(sender.send((index, ScanMessage::Piece(until, piece))));
                let result = scan_segment(&source, segment, &job, collector, &mut send);
                if result.is_err() {
                    lock(&queue).clear();
                }
                drop(sender.send((index, ScanMessage::End(result))));
            }
        })
    };
    let started: Vec<_> = vec![sender; games_at_once().min(segments.len())].into_iter().map(start_thread).collect();
    let result = emit_in_order(receiver, segments.len(), emit);
    for thread in started {
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
    result
}

enum ScanMessage<P> {
    Piece(Tick, P),
    End(Result<(), Stop>),
}

fn emit_in_order<P>(
    receiver: mpsc::Receiver<(usize, ScanMessage<P>)>,
    segments: usize,
    mut emit: impl FnMut(Tick, P),
) -> Result<(), Stop> {
    let mut waiting: Vec<_> = (0..segments).map(|_| VecDeque::new()).collect();
    let mut current = 0;
    while let Some((index, message)) = threads::receive(&receiver) {
        waiting[index].push_back(message);
        while let Some(message) = waiting.get_mut(current).and_then(VecDeque::pop_front) {
            match message {
                ScanMessage::Piece(until, piece) => emit(until, piece),
                ScanMessage::End(result) => current = result.map(|()| current + 1)?,
            }
        }
    }
    Ok(())
}

fn scan_segment<C: Collector>(
    source: &Source,
    segment: TickRange,
    job: &Job,
    mut collector: C,
    emit: &mut impl FnMut(Tick, C::Piece),
) -> Result<(), Stop> {
    job.give_way();
    let mut reader = Reader::new(source, collector.read_options(), job);
    reader.limit_to(collector.paths());
    let mut visited = None;
    let mut reported = segment.from;
    let mut pacer = Pacer::new();
    let warm_from = source.earlier(segment.from, collector.look_back());
    let result = reader.read_range(TickRange::new(warm_from, segment.to), |context| {
        let tick = context.tick;
        if tick < segment.from {
            collector.warm_up(context);
        } else if tick <= segment.to {
            collector.visit(context);
            visited = Some(tick);
            if pacer.is_look_due() {
                if pacer.is_piece_due() {
                    job.advance(tick.since(reported).into());
                    reported = tick;
                    emit(tick, collector.take());
                }
                job.give_way();
            }
        }
        ControlFlow::Continue(())
    });
    if let Some(until) = if result.is_ok() { Some(segment.to) } else { visited } {
        job.advance(until.since(reported).into());
        emit(until, collector.take());
    }
    result
}

/// Tells when a piece is due, reading the clock rarely enough for the fastest games.
struct Pacer {
    stride: u32,
    left: u32,
    last_look: Instant,
    last_piece: Instant,
}

impl Pacer {
    fn new() -> Self {
        Self { stride: 1, left: 1, last_look: Instant::now(), last_piece: Instant::now() }
    }

    #[inline]
    fn is_look_due(&mut self) -> bool {
        self.left -= 1;
        self.left == 0
    }

    /// Looks at the clock.
    fn is_piece_due(&mut self) -> bool {
        let now = Instant::now();
        self.stride =
            if now - self.last_look < CLOCK_INTERVAL { self.stride.saturating_mul(2) } else { self.stride.div_ceil(2) };
        self.left = self.stride;
        self.last_look = now;
        let is_due = now - self.last_piece >= PIECE_INTERVAL;
        if is_due {
            self.last_piece = now;
        }
        is_due
    }
}
