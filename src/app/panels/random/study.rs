//! Working out the statistics off the UI thread.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::Context;

use crate::analysis::random::{DrawFilter, DrawLog, Experiment, Fairness, Origin, Report};
use crate::app::model::Workspace;
use crate::app::task::Task;

/// While draws keep coming, the statistics are renewed this often.
const RENEWAL_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone, PartialEq)]
pub enum Topic {
    Session(DrawFilter),
    Laboratory(Experiment),
}

pub struct Findings {
    pub log: Arc<DrawLog>,
    pub report: Report,
    /// Each line of code with its own verdict, by stream.
    pub sites: Vec<(Origin, Fairness)>,
    /// Tells one set of findings from the next.
    pub serial: u64,
}

#[derive(Default)]
pub struct Study {
    /// The topic, with the number of draws and of cuts that it was studied at.
    asked: Option<(Topic, (usize, u64), Instant)>,
    task: Option<Task<Findings>>,
    findings: Option<Arc<Findings>>,
    is_outdated: bool,
}

impl Study {
    pub fn findings(&self) -> Option<Arc<Findings>> {
        self.findings.clone()
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some() || self.is_outdated
    }

    /// Returns whether there are new findings.
    pub fn update(&mut self, topic: Topic, work: &Workspace, ctx: &Context) -> bool {
        let finished = Task::finish(&mut self.task).and_then(Result::ok);
        let has_news = finished.is_some();
        self.findings = finished.map(Arc::new).or(self.findings.take());

        let log = work.survey.overview().map(|overview| Arc::clone(&overview.draws)).unwrap_or_default();
        let version = if matches!(topic, Topic::Session(_)) { (log.draws.len(), work.survey.cuts) } else { (0, 0) };
        self.is_outdated =
            self.asked.as_ref().is_none_or(|(known, known_version, _)| (known, *known_version) != (&topic, version));
        let is_due =
            self.asked.as_ref().is_none_or(|(known, _, since)| *known != topic || since.elapsed() >= RENEWAL_INTERVAL);
        if self.is_outdated && is_due && self.task.is_none() {
            let serial = self.findings.as_ref().map_or(0, |findings| findings.serial + 1);
            self.asked = Some((topic.clone(), version, Instant::now()));
            self.task = Some(Task::spawn(ctx, move |_| Ok(study(&topic, log, serial))));
        }
        if self.is_busy() {
            ctx.request_repaint_after(RENEWAL_INTERVAL);
        }
        has_news
    }
}

fn study(topic: &Topic, log: Arc<DrawLog>, serial: u64) -> Findings {
    match topic {
        Topic::Laboratory(experiment) => {
            let log = experiment.run();
            Findings { report: Report::new(&log, log.draws.clone()), log: Arc::new(log), sites: Vec::new(), serial }
        }
        Topic::Session(filter) => {
            let mut reports = Report::of_each_site(&log, &DrawFilter { ticks: filter.ticks, ..DrawFilter::default() });
            reports.retain(|(origin, _)| log.origins.iter().any(|(own, count)| own == origin && *count > 0));
            let mut sites: Vec<_> = reports.iter().map(|(origin, report)| (*origin, report.verdict())).collect();
            sites.sort_by_key(|(origin, _)| origin.stream);
            // A chosen site keeps the verdict that it has in the list.
            let chosen = reports.into_iter().find(|(origin, _)| DrawFilter::only(origin, filter.ticks) == *filter);
            let report = chosen.map_or_else(|| Report::new(&log, log.select(filter)), |(_, report)| report);
            Findings { report, log, sites, serial }
        }
    }
}
