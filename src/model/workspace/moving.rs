//! What the transport's buttons do: seek, pause, play, step and search.
//!
//! These only set the playhead and the [`Playback`]. On a relay, they ask everyone instead.

use std::sync::Arc;

use super::Workspace;
use crate::analysis::{ArmedBreakpoint, ArmedBreakpoints, CodeBreaks, Template};
use crate::base::Direction::{self, Backwards, Forwards};
use crate::base::{Error, Tick, TickRange};
use crate::condition::Expression;
use crate::game::scene::Area;
use crate::game::{Pace, PlayerInput};
use crate::model::playback::Playback;
use crate::relay::{ClientMessage, RoomPhase};

impl Workspace {
    pub fn playhead(&self) -> Tick {
        self.transport.playhead
    }

    /// The tick after which a change applies. In live play the playhead may trail the newest input.
    pub fn now(&self) -> Tick {
        if self.is_live() || self.edits_go_to_relay() { self.source().span().to } else { self.playhead() }
    }

    pub fn playback(&self) -> &Playback {
        self.transport.playback()
    }

    pub fn is_live(&self) -> bool {
        matches!(self.playback(), Playback::Live { .. })
    }

    pub fn waits_for_turns(&self) -> bool {
        self.is_live() && self.pace() == Pace::Turns
    }

    /// The part of the loop that has states.
    pub(in crate::model) fn looped(&self) -> Option<TickRange> {
        let span = self.span();
        self.transport.looped.map(|range| TickRange::new(span.clamp(range.from), span.clamp(range.to)))
    }

    /// Pauses there, which ends live play and leaves the others on a relay.
    pub(in crate::model) fn seek(&mut self, tick: Tick) {
        self.transport.begin(Playback::Paused);
        self.move_playhead(tick);
    }

    /// As a seek to where the playhead is.
    pub(super) fn stop_here(&mut self) {
        self.seek(self.playhead());
    }

    /// Leaves the playback as it is.
    pub(super) fn move_playhead(&mut self, tick: Tick) {
        self.view.mark_request_stale();
        self.transport.playhead = self.span().clamp(tick);
    }

    pub(in crate::model) fn cover(&mut self, area: Area) {
        self.visible_area = Some(area);
        self.view.invalidate_frame();
    }

    pub(in crate::model) fn pause(&mut self) {
        self.tell_the_others(|_| pause_for_all());
        if matches!(self.playback(), Playback::Searching { .. }) {
            self.view.mark_request_stale();
        }
        self.transport.pause();
    }

    pub(in crate::model) fn play_or_pause(&mut self, direction: Direction) {
        let toggle = |phase: &RoomPhase| match phase {
            RoomPhase::Paused { .. } => ClientMessage::Resume,
            _ => pause_for_all(),
        };
        if direction == Forwards && self.tell_the_others(toggle) {
            return;
        }
        match (self.playback(), direction) {
            (Playback::Playing(Backwards), _) => return self.pause(),
            (playback, Forwards) if !playback.is_paused() => return self.pause(),
            (Playback::Live { steps, .. }, Forwards) => {
                let steps = steps.clone();
                return self.transport.begin(Playback::Live { is_running: true, steps });
            }
            (_, Backwards) => self.stop_here(),
            (_, Forwards) => {}
        }
        let span = self.span();
        if self.playhead() == direction.end_of(span) && !self.has_live_source() {
            self.move_playhead(if direction == Forwards { span.from } else { span.to });
        }
        self.transport.begin(Playback::Playing(direction));
    }

    pub(in crate::model) fn step(&mut self, direction: Direction) {
        if direction == Forwards && self.tell_the_others(|_| ClientMessage::Step) {
            return;
        }
        if direction == Forwards
            && let Some(steps) = self.transport.live_steps()
        {
            steps.push(None);
            self.pause();
        } else {
            self.seek(self.source().neighbour(self.playhead(), direction));
        }
    }

    /// Plays one of the game's own commands on the next tick, taking over if need be.
    pub(in crate::model) fn play_command(&mut self, text: &str) -> Result<(), Error> {
        let Some(backend) = self.backend() else { return Ok(()) };
        let command = backend.parse_command(text).map_err(|error| error.during(format!("the command `{text}`")))?;
        let input = PlayerInput { commands: vec![command.clone()], ..PlayerInput::default() };
        if self.tell_the_others(|_| ClientMessage::Input(input)) {
            return Ok(());
        }
        if !self.is_live() {
            self.take_over();
        }
        if let Some(steps) = self.transport.live_steps() {
            steps.push(Some(command));
        }
        Ok(())
    }

    pub(in crate::model) fn continue_to_hit(&mut self, direction: Direction) {
        if direction == Forwards && self.is_live() {
            return self.play_or_pause(Forwards);
        }
        if direction == Forwards && self.tell_the_others(|_| ClientMessage::Resume) {
            return;
        }
        self.stop_here();
        // What the indexer has already searched need not be searched again.
        let from = self.span().clamp(self.indexer().no_hit_until(&self.queries.armed_keys, self.playhead(), direction));
        let breakpoints = Arc::clone(&self.queries.armed_breakpoints);
        self.transport.begin(Playback::Searching { direction, from, breakpoints });
    }

    pub(in crate::model) fn go_to_last_change(&mut self, expression: &str) -> Result<(), Error> {
        // A breakpoint fires only when its condition becomes true, and would miss a change that follows another.
        // So odd and even ticks each get a breakpoint of their own.
        let on_ticks_of = |parity: u32| -> Result<ArmedBreakpoint, Error> {
            let text = format!("(changed({expression}) || changed(exists({expression}))) && tick % 2 == {parity}");
            let condition = Expression::condition(&text, self.source().symbols())
                .map_err(|diagnostic| diagnostic.explain(&text))?;
            Ok(ArmedBreakpoint { condition, name: Template::plain(format!("{expression} changed")), from_hit: 1 })
        };
        let breakpoints =
            Arc::new(ArmedBreakpoints { conditions: vec![on_ticks_of(0)?, on_ticks_of(1)?], code: CodeBreaks::None });
        self.stop_here();
        self.transport.begin(Playback::Searching { direction: Backwards, from: self.playhead(), breakpoints });
        Ok(())
    }

    /// Stays on the newest tick of the relay's game or of the growing file.
    pub(in crate::model) fn go_live(&mut self) {
        if self.is_on_a_relay() {
            return self.rejoin_the_others();
        }
        self.follow_from(self.span().to);
    }

    pub(super) fn follow_from(&mut self, tick: Tick) {
        self.seek(tick);
        self.transport.begin(Playback::Following);
    }
}

fn pause_for_all() -> ClientMessage {
    ClientMessage::Pause { at: None, reason: "a pause".to_owned() }
}
