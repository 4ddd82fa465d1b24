//! Taking in what other programs write: the ticks of a growing file, and saved levels and tunings.

use std::path::PathBuf;

use super::Workspace;
use crate::game::{LevelRequest, MapReport};
use crate::model::document::Gesture;
use crate::model::feeds::{FileGrowth, GrowingFileFeed, LinkedFiles};
use crate::model::playback::StopReason;
use crate::session::Revision;
use crate::session::file::Ending;

impl Workspace {
    /// Whether another program is adding ticks: to a file, or on a relay.
    pub fn has_live_source(&self) -> bool {
        let is_finished = self.session().is_some() && self.document.recording().ending == Ending::Complete;
        let is_growing = self.growing_file.as_ref().is_some_and(|file| file.has_grown) && !is_finished;
        is_growing || self.is_on_a_relay()
    }

    pub(super) fn poll_growing_file(&mut self) {
        let Some(growth) = self.growing_file.as_ref().and_then(GrowingFileFeed::poll) else { return };
        let before = self.source().clone();
        let was_watching =
            self.playback().is_following() || matches!(self.transport.stop_reason, Some(StopReason::Hit(_)));
        let reloaded = self.change_document(|document| match growth? {
            FileGrowth::Trace(trace) => {
                document.reload_trace(trace);
                Ok(())
            }
            FileGrowth::Session(session, ending) => document.reload_session(*session, ending),
        });
        self.read_error = reloaded.err();

        let shared_until = self.source().shared_until(&before);
        // The game has begun again, and its breakpoints are looked for from its first tick.
        if was_watching && shared_until < Some(before.span().to) {
            self.follow_from(self.span().from);
        }
        let has_grown = self.source().span() != before.span();
        let is_untouched = self.playback().is_paused() && self.playhead() == before.span().from;
        if let Some(file) = &mut self.growing_file
            && has_grown
            && !file.has_grown
        {
            file.has_grown = true;
            // From where it ended, so that a breakpoint fires in the first new ticks too.
            if is_untouched {
                self.follow_from(shared_until.unwrap_or_default());
            }
        }
    }

    /// How the linked level was read, if it is an imported map.
    pub fn map_report(&self) -> Option<&MapReport> {
        self.reloader.level_report.map.as_deref()
    }

    /// Watches the files that the run was started with.
    pub(super) fn link(&mut self, LinkedFiles { level, tuning, library }: LinkedFiles) {
        self.reloader.links.library = library;
        self.reloader.level_report = self.document.recording().level_report.clone();
        if let Some(request) = level {
            self.link_level(request);
        }
        if let (Some(path), Some(backend)) = (tuning, self.backend()) {
            self.reloader.watch_tuning(path, None, backend, &self.platform);
        }
    }

    /// Plays on with this level, and with whatever it is later saved as.
    pub(in crate::model) fn link_level(&mut self, mut request: LevelRequest) {
        let (Some(backend), Some(session)) = (self.backend(), self.session()) else { return };
        let in_force = session.history().level_at(self.now()).content.clone();
        request.seed = session.history().start.seed;
        request.library = self.reloader.links.library.clone();
        self.reloader.watch_level(request, in_force, backend, &self.platform);
    }

    /// Plays on with this tuning, and with whatever it is later saved as.
    pub(in crate::model) fn link_tuning(&mut self, path: PathBuf) {
        let Some(backend) = self.backend() else { return };
        let in_force = self.tuning_values();
        self.reloader.watch_tuning(path, in_force, backend, &self.platform);
    }

    pub(super) fn poll_reloads(&mut self) {
        if let Some(revision) = self.reloader.poll_level() {
            self.reload(&revision);
        }
        let Some((changes, tuning)) = self.reloader.poll_tuning() else { return };
        let in_force = self.tuning_values().unwrap_or_default();
        // The window's own Save comes back as a change.
        if changes.iter().all(|change| in_force.get(&change.field.0) == Some(&change.value)) {
            return;
        }
        self.reloader.changed_in_file.extend(changes.iter().map(|change| change.field.clone()));
        self.reload(&Revision::Tuning(changes, Some(tuning)));
    }

    fn reload(&mut self, revision: &Revision) {
        tracing::info!(what = revision.noun(), "reloading");
        if let Err(error) = self.revise(revision, Gesture::Begins) {
            self.reloader.note_refusal(revision, error);
        }
    }
}
