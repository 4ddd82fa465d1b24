//! Every draw of a run, compactly.

use std::collections::HashMap;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::analysis::{Collector, Split, scan_in_parallel};
use crate::base::{Job, Tick, TickRange};
use crate::game::{CallSite, Distribution, Draw, Observation};
use crate::inspect::Projection;
use crate::sim::{Stop, TickContext};
use crate::source::Source;
use crate::timeline::ReadOptions;

/// A line of code drawing from a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DrawSource {
    pub stream: &'static str,
    pub site: CallSite,
    /// The game reported the result, instead of drawing it from a stream.
    pub is_reported: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct LoggedDraw {
    pub tick: Tick,
    request: u32,
    pub raw: Option<u32>,
    pub result: f64,
}

#[derive(Clone, Debug, Default)]
pub struct DrawLog {
    pub draws: Vec<LoggedDraw>,
    /// In order of first use, each with its number of draws.
    pub origins: Vec<(DrawSource, usize)>,
    /// An index into `origins`, and what it asked for.
    requests: Vec<(usize, Distribution)>,
    known: HashMap<(DrawSource, u64), u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DrawFilter {
    pub stream: Option<String>,
    /// The end of `file:line`.
    pub site: Option<String>,
    pub ticks: Option<TickRange>,
}

impl DrawFilter {
    pub fn only(origin: &DrawSource, ticks: Option<TickRange>) -> Self {
        Self { stream: Some(origin.stream.to_owned()), site: Some(origin.site.to_string()), ticks }
    }

    pub fn admits(&self, origin: &DrawSource) -> bool {
        self.stream.as_ref().is_none_or(|stream| stream == origin.stream)
            && self.site.as_ref().is_none_or(|site| origin.site.to_string().ends_with(site))
    }
}

impl DrawLog {
    pub fn of(source: &Source, job: &Job) -> (Self, Option<Stop>) {
        let mut log = Self::default();
        let span = source.span();
        let keep = |_, draws: Vec<(Tick, Draw)>| {
            for (tick, draw) in draws {
                log.push(tick, draw);
            }
        };
        let split = Split::for_all_cores(source, span, 0);
        let stop = scan_in_parallel(source, span, &split, job, DrawCollector::default, keep).err();
        (log, stop)
    }

    pub fn push(&mut self, tick: Tick, Draw { stream, site, raw, result, asked }: Draw) {
        let origin = DrawSource { stream, site, is_reported: raw.is_none() };
        let request = *self.known.entry((origin, fingerprint(&asked))).or_insert_with(|| {
            let position = self.origins.iter().position(|(known, _)| *known == origin).unwrap_or_else(|| {
                self.origins.push((origin, 0));
                self.origins.len() - 1
            });
            self.requests.push((position, asked));
            self.requests.len() as u32 - 1
        });
        self.origins[self.requests[request as usize].0].1 += 1;
        self.draws.push(LoggedDraw { tick, request, raw, result });
    }

    #[cfg(feature = "cli")]
    pub fn truncate(&mut self, last_tick: Tick) {
        for dropped in self.draws.drain(self.within(TickRange::new(Tick::ZERO, last_tick)).end..) {
            self.origins[self.requests[dropped.request as usize].0].1 -= 1;
        }
    }

    pub fn origin(&self, drawn: &LoggedDraw) -> &DrawSource {
        &self.origins[self.requests[drawn.request as usize].0].0
    }

    pub fn asked(&self, drawn: &LoggedDraw) -> &Distribution {
        &self.requests[drawn.request as usize].1
    }

    pub fn in_full(&self, drawn: &LoggedDraw) -> Draw {
        let DrawSource { stream, site, .. } = *self.origin(drawn);
        Draw { stream, site, raw: drawn.raw, result: drawn.result, asked: self.asked(drawn).clone() }
    }

    pub fn within(&self, range: TickRange) -> Range<usize> {
        self.draws.partition_point(|drawn| drawn.tick < range.from)
            ..self.draws.partition_point(|drawn| drawn.tick <= range.to)
    }

    /// Reported outcomes follow from real draws, and pooled with them would look like a pattern.
    /// They are selected only where the filter admits nothing else.
    pub fn select(&self, filter: &DrawFilter) -> Vec<LoggedDraw> {
        let has_real =
            self.origins.iter().any(|(origin, count)| *count > 0 && !origin.is_reported && filter.admits(origin));
        let admitted: Vec<_> =
            self.origins.iter().map(|(origin, _)| filter.admits(origin) && origin.is_reported != has_real).collect();
        let range = filter.ticks.map_or(0..self.draws.len(), |ticks| self.within(ticks));
        self.draws[range].iter().filter(|drawn| admitted[self.requests[drawn.request as usize].0]).copied().collect()
    }

    #[cfg(feature = "cli")]
    pub fn size_bytes(&self) -> usize {
        size_of_val(self.draws.as_slice()) + self.requests.len() * 128
    }
}

fn fingerprint(asked: &Distribution) -> u64 {
    let hash = |kind: u64, numbers: &[f64]| {
        numbers.iter().fold(kind, |hash, number| xxh3_64_with_seed(&number.to_le_bytes(), hash))
    };
    match asked {
        Distribution::Uniform { low, high } => hash(0, &[*low, *high]),
        Distribution::Integer { low, high } => hash(1, &[*low as f64, *high as f64]),
        Distribution::Chance(probability) => hash(2, &[*probability]),
        Distribution::Weighted(weights) => hash(3, weights),
    }
}

#[derive(Default)]
struct DrawCollector(Vec<(Tick, Draw)>);

impl Collector for DrawCollector {
    type Piece = Vec<(Tick, Draw)>;

    fn read_options(&self) -> ReadOptions {
        ReadOptions { observation: Observation::On, ..ReadOptions::default() }
    }

    fn paths(&self) -> Option<Projection> {
        Some(Projection::default())
    }

    fn look_back(&self) -> u32 {
        0
    }

    fn warm_up(&mut self, _: &TickContext<'_>) {}

    fn visit(&mut self, context: &TickContext<'_>) {
        self.0.extend(context.log.draws.iter().map(|draw| (context.tick, draw.clone())));
    }

    fn take(&mut self) -> Self::Piece {
        std::mem::take(&mut self.0)
    }
}
