//! Testing random draws for fairness in the background: those of the run, or of the bare generator.

use std::sync::Arc;
use std::time::Duration;

use super::job::BackgroundJob;
use super::platform::Platform;
use super::run_view::Indexer;
use crate::analysis::random::{Bar, DrawFilter, DrawLog, DrawSource, Experiment, Fairness, FairnessReport};
use crate::base::Instant;
use crate::game::Distribution;

/// While draws keep coming, the statistics are renewed this often.
const RENEWAL_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, PartialEq)]
pub enum StatisticsSource {
    Session(DrawFilter),
    Laboratory(Experiment),
}

pub struct Statistics {
    pub log: Arc<DrawLog>,
    pub report: FairnessReport,
    /// By stream.
    pub sites: Vec<SiteOdds>,
    is_of_the_run: bool,
    /// Tells one set of statistics from the next.
    pub serial: u64,
}

/// The draws of one line of code.
pub struct SiteOdds {
    pub origin: DrawSource,
    pub verdict: Fairness,
    pub draws: usize,
    /// Where it has few enough results to count each: the distribution, and a bar for each result from the lowest.
    pub outcomes: Option<(Distribution, Vec<Bar>)>,
}

#[derive(Default)]
pub struct RandomStatistics {
    pub latest: Option<Arc<Statistics>>,
    /// Asked for, and not yet begun.
    wanted: Option<StatisticsSource>,
    begun: Option<Begun>,
    job: Option<BackgroundJob<Statistics>>,
}

struct Begun {
    source: StatisticsSource,
    draws: DrawsVersion,
    at: Instant,
}

/// The number of draws, and of times that ticks were dropped from the index.
type DrawsVersion = (usize, u64);

impl StatisticsSource {
    pub const ALL_DRAWS: Self = Self::Session(DrawFilter { stream: None, site: None, ticks: None });

    fn version(&self, indexer: &Indexer) -> DrawsVersion {
        match self {
            Self::Session(_) => {
                (indexer.overview().map_or(0, |overview| overview.draws.draws.len()), indexer.truncation_count)
            }
            Self::Laboratory(_) => (0, 0),
        }
    }
}

impl RandomStatistics {
    /// The latest, unless they are the laboratory's.
    pub fn of_the_run(&self) -> Option<&Statistics> {
        self.latest.as_deref().filter(|statistics| statistics.is_of_the_run)
    }

    /// Whether `source` must be asked for, to be up to date. Nothing is tested that no one looks at.
    pub fn lacks(&self, source: &StatisticsSource, indexer: &Indexer) -> bool {
        match (&self.wanted, &self.begun) {
            (Some(wanted), _) => wanted != source,
            (None, Some(begun)) => begun.source != *source || begun.draws != source.version(indexer),
            (None, None) => true,
        }
    }

    pub(super) fn ask(&mut self, source: StatisticsSource) {
        self.wanted = Some(source);
    }

    pub(super) fn is_busy(&self) -> bool {
        self.job.is_some() || self.wanted.is_some()
    }

    pub(super) fn update(&mut self, indexer: &Indexer, platform: &Arc<dyn Platform>) {
        if let Some(Ok(statistics)) = BackgroundJob::finish(&mut self.job) {
            self.latest = Some(Arc::new(statistics));
        }
        if self.job.is_some() {
            return;
        }
        let is_due = |wanted: &mut StatisticsSource| {
            self.begun.as_ref().is_none_or(|begun| begun.source != *wanted || begun.at.elapsed() >= RENEWAL_INTERVAL)
        };
        let Some(source) = self.wanted.take_if(is_due) else { return };
        let log = indexer.overview().map(|overview| Arc::clone(&overview.draws)).unwrap_or_default();
        let serial = self.latest.as_ref().map_or(0, |latest| latest.serial + 1);
        self.begun = Some(Begun { source: source.clone(), draws: source.version(indexer), at: Instant::now() });
        self.job = Some(BackgroundJob::spawn("Testing draws", platform, move |_| Ok(test_draws(&source, log, serial))));
    }
}

pub(super) fn test_draws(source: &StatisticsSource, log: Arc<DrawLog>, serial: u64) -> Statistics {
    match source {
        StatisticsSource::Laboratory(experiment) => {
            let log = experiment.run();
            Statistics {
                report: FairnessReport::new(&log, log.draws.clone()),
                log: Arc::new(log),
                sites: Vec::new(),
                is_of_the_run: false,
                serial,
            }
        }
        StatisticsSource::Session(filter) => {
            let mut reports =
                FairnessReport::of_each_site(&log, &DrawFilter { ticks: filter.ticks, ..DrawFilter::default() });
            reports.retain(|(origin, _)| log.origins.iter().any(|(own, count)| own == origin && *count > 0));
            let odds = |(origin, report): &(DrawSource, FairnessReport)| SiteOdds {
                origin: *origin,
                verdict: report.verdict(),
                draws: report.draws.len(),
                outcomes: report.asked.clone().filter(|_| report.counts_each_outcome()).zip(Some(report.bars.clone())),
            };
            let mut sites: Vec<_> = reports.iter().map(odds).collect();
            sites.sort_by_key(|site| site.origin.stream);
            // A chosen site keeps the verdict that it has in the list.
            let chosen = reports.into_iter().find(|(origin, _)| DrawFilter::only(origin, filter.ticks) == *filter);
            let report = chosen.map_or_else(|| FairnessReport::new(&log, log.select(filter)), |(_, report)| report);
            Statistics { report, log, sites, is_of_the_run: true, serial }
        }
    }
}
