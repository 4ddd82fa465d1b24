//! Making a link to the open run, in the background.

use super::command::Command;
use super::job::BackgroundJob;
use super::notice::{Notice, Severity};
use super::state::{Model, ModelEvent};
use crate::analysis::prepare_report;
use crate::ops::link::{self, LinkContent, LinkRequest, Linked};
use crate::source::Recording;

impl Model {
    pub(super) fn begin_link(&mut self, content: LinkContent) {
        let (Some(viewer), Some(work)) = (self.launch.viewer(), &mut self.workspace) else { return };
        let report = work.report();
        let request = LinkRequest {
            viewer: viewer.to_owned(),
            content,
            tick: report.is_none().then(|| work.playhead()),
            selection: work.selection.clone().or_else(|| report?.subject.clone()),
        };
        let (mut recording, catalog, budget) =
            (work.document.recording().clone(), self.launch.catalog.clone(), self.launch.budget);
        work.reporting.linked = None;
        work.reporting.linking = Some(BackgroundJob::spawn("Linking", &self.platform, move |job| {
            if let (Some(session), Some(timeline), None) =
                (&recording.session, recording.source.timeline(), request.tick)
            {
                recording =
                    Recording::of_session(prepare_report(session, timeline, job)?, &catalog, budget.for_comparison())?;
            }
            link::link(&recording, &request, &catalog, job)
        }));
    }

    /// The Report panel tells of a report's link, and a notice of any other.
    pub(super) fn collect_link(&mut self) {
        let Some(work) = &mut self.workspace else { return };
        let Some(linked) = BackgroundJob::finish(&mut work.reporting.linking) else { return };
        if let Ok(Linked::Made { url, .. }) = &linked {
            self.events.push(ModelEvent::Copy(url.clone()));
        }
        if work.report().is_some() {
            work.reporting.linked = Some(linked);
            return;
        }
        self.notices.push(match linked {
            Ok(Linked::Made { url, warnings }) => Notice::new(
                Severity::Success,
                format!("Copied a link of {} characters. {}", url.len(), warnings.join(" ")),
            ),
            Ok(Linked::TooLong(reason)) => Notice::new(Severity::Warning, format!("{reason}."))
                .offering("Link a clip", Command::CopyLink(LinkContent::Clip)),
            Err(error) => Notice::of_error(&error),
        });
    }
}
