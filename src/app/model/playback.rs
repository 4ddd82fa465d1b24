//! Moving time: deciding each frame where the stage should go, and acting on where it got.

use std::sync::Arc;
use std::time::Instant;

use eframe::egui::Context;

use super::stage::{Detail, Motion, Order, Outcome};
use super::{BUSY_INTERVAL, Halt, Mode, Workspace};
use crate::app::keyboard::Keyboard;
use crate::base::Direction::{self, Backwards, Forwards};
use crate::base::{Tick, TickRange};
use crate::game::Pace;
use crate::net::{Order as ForAll, Phase};
use crate::sim::Stop;

impl Workspace {
    pub(super) fn play(&mut self, ctx: &Context, keyboard: &mut Keyboard) {
        if let Some(outcome) = self.stage.collect() {
            self.accept(outcome, ctx);
        }
        if matches!(self.transport.mode, Mode::Playing(_)) && !self.waits_for_turns() {
            self.transport.pass_time(ctx.input(|input| input.time), self.pace().playback_ticks_per_second());
            ctx.request_repaint();
        }
        if self.stage.is_busy() {
            return;
        }
        let search = self.search.take().filter(|_| matches!(self.transport.mode, Mode::Searching(_)));
        let next = search.or_else(|| {
            let motion =
                self.next_motion(keyboard).or(self.transport.wants_shot.then_some(Motion::Seek(self.cursor())))?;
            Some((motion, Arc::clone(&self.questions.alarms)))
        });
        let Some((motion, alarms)) = next else { return };
        let detail = if self.transport.mode == Mode::Paused || self.pace() == Pace::Turns {
            Detail::Full
        } else {
            Detail::Quick
        };
        let (source, watches) = (self.source().clone(), Arc::clone(&self.questions.watch_list));
        self.transport.wants_shot = false;
        let course = self.questions.course.clone().filter(|_| self.rival.is_some());
        self.stage.send(Order { source, motion, alarms, watches, area: self.covered_area, detail, course });
        // Most orders take far less than a frame, and waiting for them spares a frame of lag.
        if let Some(outcome) = self.stage.collect_soon() {
            self.accept(outcome, ctx);
        }
    }

    /// The tick that the panels show. It trails the cursor while that is being computed.
    pub fn tick_shown(&self) -> Tick {
        self.shown_for.or(self.shot.as_ref().map(|shot| shot.tick)).unwrap_or(self.span().from)
    }

    /// Whether the panels have trailed the cursor for long enough to say so.
    pub fn is_catching_up(&self) -> bool {
        self.trailing_since.is_some_and(|since| since.elapsed() > BUSY_INTERVAL)
    }

    pub(super) fn note_trailing(&mut self) {
        if self.shown_for == Some(self.cursor()) || !(self.stage.is_busy() || self.transport.wants_shot) {
            self.trailing_since = None;
        } else {
            self.trailing_since.get_or_insert_with(Instant::now);
        }
    }

    pub fn waits_for_turns(&self) -> bool {
        self.is_live() && self.pace() == Pace::Turns
    }

    fn next_motion(&mut self, keyboard: &mut Keyboard) -> Option<Motion> {
        let (span, from) = (self.span(), self.cursor());
        match self.transport.mode {
            _ if self.is_live() => self.record_ticks(keyboard),
            Mode::Paused | Mode::Searching(_) => None,
            Mode::Following => (from < span.to).then_some(Motion::Travel { from, to: span.to }),
            Mode::Playing(direction) => {
                let ticks = Some(self.transport.take_owed_ticks()).filter(|ticks| *ticks > 0)?;
                self.replay_ticks(direction, ticks)
            }
        }
    }

    fn replay_ticks(&mut self, direction: Direction, ticks: u32) -> Option<Motion> {
        let (span, from) = (self.span(), self.cursor());
        let looped = self.transport.looped.map(|range| TickRange::new(span.clamp(range.from), span.clamp(range.to)));
        let bounds = looped.unwrap_or(span);
        if bounds.contains(from) && from != direction.end_of(bounds) {
            return Some(Motion::Travel { from, to: bounds.clamp(direction.advance(from, ticks)) });
        }
        match looped {
            Some(range) => return Some(Motion::Seek(if direction == Forwards { range.from } else { range.to })),
            None if direction == Forwards && self.is_following_a_file() => self.follow_file(),
            None => self.transport.stop(Halt::End(direction)),
        }
        None
    }

    /// Inputs go into the session before the game sees them, so a fatal one is never lost.
    fn record_ticks(&mut self, keyboard: &mut Keyboard) -> Option<Motion> {
        let mut commands = std::mem::take(&mut self.transport.single_steps);
        let timed =
            if self.waits_for_turns() { keyboard.has_fresh_press().into() } else { self.transport.take_owed_ticks() };
        commands.resize(commands.len().max(timed as usize), None);
        let (from, players) = (self.cursor(), self.source().vocabulary().players);
        if commands.is_empty() || from >= Tick::LIMIT {
            return None;
        }
        let mut is_played = false;
        let needs_pointer = self.shot.as_ref().is_none_or(|shot| !shot.scene.ignores_hovering);
        self.change_session(|session| {
            for command in commands {
                let mut frames = keyboard.take_frames(players, needs_pointer);
                frames[0].commands.extend(command);
                is_played |= frames.iter().any(|frame| *frame != Default::default());
                session.history_mut().inputs.push(&frames, 1);
            }
        });
        if let Some(session) = &self.recording.session {
            self.undo.note_play(session.branch());
        }
        self.transport.halt = None;
        // Idle ticks alone are no work to ask about.
        self.stamp.play += u64::from(is_played);
        Some(Motion::Record { from, to: self.source().span().to })
    }

    fn accept(
        &mut self,
        Outcome { motion, is_wanted, reached, checksums, firing, has_finished, stop, shot }: Outcome,
        ctx: &Context,
    ) {
        if has_finished {
            self.keep_run(ctx);
        }
        let drew_well = self.shot.as_ref().is_none_or(|shot| shot.draw_fault.is_none());
        if is_wanted && drew_well && shot.as_ref().is_some_and(|shot| shot.draw_fault.is_some()) {
            self.pause();
        }
        if let Some(shot) = shot {
            let tick = shot.tick;
            self.shown_for = Some(reached);
            self.shots_taken += 1;
            self.earlier_shot = self.shot.replace(shot).filter(|old| old.tick != tick).or(self.earlier_shot.take());
        }
        if !is_wanted {
            self.transport.wants_shot = true;
            return;
        }
        if let Motion::Record { from, .. } = motion {
            self.keep_recorded(from, &checksums, firing.as_ref().map(|firing| firing.tick), stop.as_ref());
        }
        self.transport.cursor = reached;
        if let Some(timeline) = self.source().timeline() {
            timeline.store().focus_on(reached);
        }
        match (firing, motion, self.transport.mode) {
            (Some(firing), ..) => {
                self.tell_the_others(|_| ForAll::Pause { at: Some(firing.tick), reason: firing.reasons.join("; ") });
                self.transport.stop(Halt::Hit(firing));
            }
            (None, Motion::Search { .. }, Mode::Searching(direction)) => self.transport.stop(Halt::NoHit(direction)),
            (None, ..) => {}
        }
        if let Some(stop) = stop {
            // Not by way of `begin`, which would ask for the picture that has just failed.
            (self.transport.mode, self.transport.is_live) = (Mode::Paused, false);
            self.transport.single_steps.clear();
            self.note_stop(stop);
        }
    }

    /// Live play ends exactly where it was stopped: on a breakpoint's tick, or with the fatal input.
    fn keep_recorded(&mut self, from: Tick, checksums: &[u64], hit: Option<Tick>, stop: Option<&Stop>) {
        self.record_checksums(from + 1, checksums);
        match (hit, stop) {
            (_, Some(Stop::Crashed(crash))) => {
                self.stamp.play += 1;
                self.change_session(|session| {
                    session.history_mut().truncate(crash.tick);
                    session.history_mut().crash = Some((**crash).clone());
                });
            }
            (Some(tick), _) => self.change_session(|session| session.history_mut().truncate(tick)),
            _ => {}
        }
    }

    pub(super) fn note_stop(&mut self, stop: Stop) {
        match stop {
            Stop::Crashed(crash) if self.crash.as_ref().is_none_or(|known| crash.tick < known.tick) => {
                self.crash = Some(*crash);
                if self.cursor() > self.span().to {
                    self.seek(self.span().to);
                }
            }
            Stop::Crashed(_) | Stop::Cancelled => {}
            Stop::Failed(error) => self.trouble = Some(error),
        }
    }

    /// Moves the cursor, leaving the mode as it is.
    pub(super) fn seek_quietly(&mut self, tick: Tick) {
        self.stage.disown();
        (self.transport.cursor, self.transport.wants_shot) = (self.span().clamp(tick), true);
    }

    pub(super) fn seek(&mut self, tick: Tick) {
        self.transport.leave_live_play();
        self.together.iter_mut().for_each(|together| together.is_private = true);
        self.seek_quietly(tick);
    }

    pub fn pause(&mut self) {
        self.tell_the_others(|_| pause_for_all());
        if matches!(self.transport.mode, Mode::Searching(_)) {
            self.stage.disown();
        }
        self.transport.begin(Mode::Paused);
    }

    pub(super) fn play_or_pause(&mut self, direction: Direction) {
        let toggled = |phase: &Phase| {
            if matches!(phase, Phase::Paused { .. }) { ForAll::Resume } else { pause_for_all() }
        };
        if direction == Forwards && self.tell_the_others(toggled) {
            return;
        }
        let mode = self.transport.mode;
        if mode != Mode::Paused && (direction == Forwards || mode == Mode::Playing(Backwards)) {
            return self.pause();
        }
        if direction == Backwards {
            self.seek(self.cursor());
        }
        let span = self.span();
        if !self.is_live() && self.cursor() == direction.end_of(span) && !self.is_following_a_file() {
            self.seek_quietly(if direction == Forwards { span.from } else { span.to });
        }
        self.transport.begin(Mode::Playing(direction));
    }

    pub(super) fn step(&mut self, direction: Direction) {
        if direction == Forwards && self.tell_the_others(|_| ForAll::Step) {
            return;
        }
        if self.is_live() && direction == Forwards {
            self.pause();
            self.transport.single_steps.push(None);
        } else {
            self.seek(self.source().neighbour(self.cursor(), direction));
        }
    }

    pub(super) fn continue_to_hit(&mut self, direction: Direction) {
        if self.is_live() && direction == Forwards {
            return self.play_or_pause(Forwards);
        }
        if direction == Forwards && self.tell_the_others(|_| ForAll::Resume) {
            return;
        }
        let home = self.cursor();
        self.seek(home);
        // What the survey has already searched need not be searched again.
        let from = self.span().clamp(self.survey.clear_until(&self.questions, home, direction));
        self.transport.begin(Mode::Searching(direction));
        self.search = Some((
            Motion::Search { from, to: direction.end_of(self.span()), home },
            Arc::clone(&self.questions.alarms),
        ));
    }
}

fn pause_for_all() -> ForAll {
    ForAll::Pause { at: None, reason: "a pause".to_owned() }
}
