//! Moving time. Each update decides from the [`Playback`] where the frame worker should go next, and acts
//! on where it got: a new playhead, a breakpoint, a crash, or ticks to record.

use std::sync::Arc;

use super::{BUSY_INTERVAL, Workspace};
use crate::analysis::keep_in_library;
use crate::base::{Direction, Instant, Tick};
use crate::game::scene::Freshness;
use crate::game::{Pace, PlayerInput};
use crate::model::document::EditKind;
use crate::model::job::BackgroundJob;
use crate::model::platform::InputDevice;
use crate::model::playback::{Playback, StopReason};
use crate::model::run_view::{Detail, FrameRequest, FrameResult, Motion};
use crate::relay::ClientMessage;
use crate::sim::{Crash, Phase, Stop};

impl Workspace {
    pub(super) fn play(&mut self, device: &mut dyn InputDevice) {
        let could_draw = !self.has_draw_fault();
        if let Some(result) = self.view.collect_frame() {
            self.accept(result, could_draw);
        }
        if self.playback().is_timed() && !self.waits_for_turns() {
            self.transport.pass_time(self.platform.now(), self.pace().playback_ticks_per_second());
            self.platform.wake();
        }
        let could_draw = !self.has_draw_fault();
        if let Some(request) = self.next_request(device)
            && let Some(result) = self.view.request_frame(request)
        {
            self.accept(result, could_draw);
        }
        if self.view.shown_for == Some(self.playhead()) || !self.is_moving() {
            self.trailing_since = None;
        } else {
            self.trailing_since.get_or_insert_with(Instant::now);
        }
    }

    /// The tick that the panels show. It trails the playhead while that is being computed.
    pub fn tick_shown(&self) -> Tick {
        self.view.shown_for.or(self.frame().map(|frame| frame.tick)).unwrap_or(self.span().from)
    }

    /// Whether the panels have trailed the playhead for long enough to say so.
    pub fn is_catching_up(&self) -> bool {
        self.trailing_since.is_some_and(|since| since.elapsed() > BUSY_INTERVAL)
    }

    /// Whether a frame is under way, or is due whatever the clock says.
    pub(super) fn is_moving(&self) -> bool {
        let has_work = match self.playback() {
            Playback::Searching { .. } => true,
            Playback::Live { steps, .. } => !steps.is_empty(),
            _ => false,
        };
        has_work || self.wants_exact_picture() || self.view.is_computing_frame() || self.view.needs_frame(self.detail())
    }

    /// A paused frame also shows what changed, which playing has no time for.
    pub(super) fn detail(&self) -> Detail {
        if self.playback().is_paused() || self.pace() == Pace::Turns { Detail::Full } else { Detail::Quick }
    }

    pub(super) fn needs_pointer(&self) -> bool {
        self.frame().is_none_or(|frame| !frame.scene.ignores_hovering)
    }

    fn has_draw_fault(&self) -> bool {
        self.frame().is_some_and(|frame| frame.draw_fault.is_some())
    }

    fn wants_exact_picture(&self) -> bool {
        self.playback().is_paused() && self.view.has_stale_picture()
    }

    fn next_request(&mut self, device: &mut dyn InputDevice) -> Option<FrameRequest> {
        if self.view.is_computing_frame() {
            return None;
        }
        let (motion, freshness) = match self.next_motion(device) {
            // Playing forwards needs a live copy only once, and would otherwise show a picture a second.
            Some(motion @ Motion::PlayTo { from, to }) if from < to => (motion, Freshness::Exact),
            Some(motion @ Motion::Record { .. }) => (motion, Freshness::Exact),
            Some(motion) => (motion, Freshness::MayBeStale),
            None if self.view.needs_frame(self.detail()) => (Motion::Seek(self.playhead()), Freshness::MayBeStale),
            None if self.wants_exact_picture() => (Motion::Seek(self.playhead()), Freshness::Exact),
            None => return None,
        };
        let armed_breakpoints = match self.playback() {
            Playback::Searching { breakpoints, .. } => breakpoints,
            _ => &self.queries.armed_breakpoints,
        };
        Some(FrameRequest {
            source: self.source().clone(),
            motion,
            armed_breakpoints: Arc::clone(armed_breakpoints),
            watches: Arc::clone(&self.queries.watch_list),
            area: self.visible_area,
            detail: self.detail(),
            freshness,
            wants_visual_log: self.shows_visual_log,
            trajectory: if self.comparisons.is_empty() { None } else { self.queries.trajectory.clone() },
        })
    }

    fn next_motion(&mut self, device: &mut dyn InputDevice) -> Option<Motion> {
        let span = self.span();
        let playhead = self.playhead();
        match *self.playback() {
            Playback::Paused | Playback::Shared { is_running: false } => None,
            Playback::Playing(direction) => self.replay_owed_ticks(direction),
            Playback::Searching { direction, from, .. } => {
                Some(Motion::Search { from: span.clamp(from), to: direction.end_of(span), return_to: playhead })
            }
            Playback::Live { .. } => self.record_ticks(device),
            Playback::Following | Playback::Shared { is_running: true } => {
                (playhead < span.to).then_some(Motion::PlayTo { from: playhead, to: span.to })
            }
        }
    }

    fn replay_owed_ticks(&mut self, direction: Direction) -> Option<Motion> {
        let ticks = self.transport.take_owed_ticks();
        if ticks == 0 {
            return None;
        }
        let from = self.playhead();
        let bounds = self.looped().unwrap_or(self.span());
        if bounds.contains(from) && from != direction.end_of(bounds) {
            return Some(Motion::PlayTo { from, to: bounds.clamp(direction.advance(from, ticks)) });
        }
        match (self.looped(), direction) {
            (Some(looped), Direction::Forwards) => return Some(Motion::Seek(looped.from)),
            (Some(looped), Direction::Backwards) => return Some(Motion::Seek(looped.to)),
            (None, Direction::Forwards) if self.has_live_source() => self.go_live(),
            (None, _) => self.transport.stop(StopReason::End(direction)),
        }
        None
    }

    /// Inputs go into the session before the game sees them, so a fatal one is never lost.
    fn record_ticks(&mut self, device: &mut dyn InputDevice) -> Option<Motion> {
        let mut commands = std::mem::take(self.transport.live_steps()?);
        let timed =
            if self.waits_for_turns() { device.has_fresh_press().into() } else { self.transport.take_owed_ticks() };
        commands.resize(commands.len().max(timed as usize), None);
        let from = self.playhead();
        if commands.is_empty() || from >= Tick::LIMIT {
            return None;
        }
        let mut ticks = Vec::new();
        for command in commands {
            let mut inputs = device.take_inputs(self.source().symbols().players, self.needs_pointer());
            inputs[0].commands.extend(command);
            ticks.push(inputs);
        }
        let is_idle = ticks.iter().flatten().all(|input| *input == PlayerInput::default());
        self.edit(EditKind::Play { is_idle }, |session| {
            for inputs in &ticks {
                session.history_mut().inputs.push(inputs, 1);
            }
        });
        self.transport.stop_reason = None;
        Some(Motion::Record { from, to: self.source().span().to })
    }

    fn accept(&mut self, result: FrameResult, could_draw: bool) {
        if result.has_finished {
            self.keep_run_in_library();
        }
        if !result.is_wanted {
            return self.view.invalidate_frame();
        }
        if could_draw && self.has_draw_fault() {
            self.pause();
        }
        if let Motion::Record { from, .. } = result.motion {
            self.keep_recorded(from, &result);
        }
        self.transport.playhead = result.reached;
        if let Some(timeline) = self.source().timeline() {
            timeline.store().focus_on(result.reached);
        }
        if let Some(hit) = result.hit {
            self.tell_the_others(|_| ClientMessage::Pause { at: Some(hit.tick), reason: hit.reasons.join("; ") });
            self.transport.stop(StopReason::Hit(hit));
        } else if let (Motion::Search { .. }, &Playback::Searching { direction, .. }) = (result.motion, self.playback())
        {
            self.transport.stop(StopReason::NoHit(direction));
        }
        if let Some(stop) = result.stop {
            if self.is_live() || !self.playback().is_paused() {
                self.transport.begin(Playback::Paused);
            }
            self.note_stop(stop);
        }
    }

    /// Live play ends exactly where it was stopped: on a breakpoint's tick, or with the fatal input.
    fn keep_recorded(&mut self, from: Tick, result: &FrameResult) {
        self.record_checksums(from + 1, &result.checksums);
        if let Some(Stop::Crashed(crash)) = &result.stop {
            self.record_crash(crash);
        } else if let Some(hit) = &result.hit {
            self.edit(EditKind::Bookkeeping, |session| session.history_mut().truncate(hit.tick));
        }
    }

    fn record_crash(&mut self, crash: &Crash) {
        let was_live = self.is_live();
        self.edit(EditKind::Work, |session| {
            if was_live {
                session.history_mut().truncate(crash.tick);
            }
            session.history_mut().crash = Some(crash.clone());
        });
    }

    pub(super) fn note_stop(&mut self, stop: Stop) {
        match stop {
            Stop::Crashed(crash) if self.crash.as_ref().is_none_or(|known| crash.tick < known.tick) => {
                self.crash = Some(*crash);
                if self.playhead() > self.span().to {
                    self.seek(self.span().to);
                }
            }
            Stop::Crashed(_) | Stop::Cancelled => {}
            Stop::Failed(error) => self.read_error = Some(error),
        }
    }

    /// A hang in a step ends the run there. One in `draw` only costs that tick its picture.
    pub(in crate::model) fn abandon_hang(&mut self) {
        let Some(hang) = self.hang.take() else { return };
        if hang.fault.phase != Phase::Draw {
            self.record_crash(&hang);
            self.crash = Some(hang.clone());
        }
        self.view.abandon(&hang, self.document.source());
        self.seek(hang.tick);
    }

    fn keep_run_in_library(&mut self) {
        let (Some(timeline), Some(library)) = (self.source().timeline().cloned(), self.reloader.links.library.clone())
        else {
            return;
        };
        self.keeping_in_library = Some(BackgroundJob::spawn("Keeping the run", &self.platform, move |job| {
            keep_in_library(&timeline, &library, job)
        }));
    }

    /// What there is to tell of a finished run that was offered to the game's library.
    pub(in crate::model) fn take_library_message(&mut self) -> Option<String> {
        BackgroundJob::finish(&mut self.keeping_in_library)?.unwrap_or_else(|error| Some(error.to_string()))
    }
}
