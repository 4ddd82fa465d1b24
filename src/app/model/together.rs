//! The run as a game on a relay: its newest ticks come from there, and pauses and edits go there.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::Context;

use super::{Halt, Mode, Workspace};
use crate::analysis::Firing;
use crate::app::keyboard::Keyboard;
use crate::base::{Error, Tick};
use crate::game::Frame;
use crate::net::{Client, Destination, Link, Order, Phase, Server};
use crate::session::{BranchId, Reach, Revision};

/// What is held is said again this often, for the relay takes silence for a stall.
const REPEAT_INTERVAL: Duration = Duration::from_millis(120);
/// However fast the display is.
const SHORTEST_INPUT_INTERVAL: Duration = Duration::from_millis(4);

pub struct Together {
    pub client: Client,
    pub game_name: String,
    pub destination: Destination,
    /// Where this window hosts.
    pub server: Option<Server>,
    /// The cursor has left the others', to look at the past.
    pub is_private: bool,
    pub warnings_read: usize,
    phase: Phase,
    sent: Option<(Frame, Instant)>,
}

impl Together {
    pub fn new(client: Client, game_name: String, destination: Destination, server: Option<Server>) -> Self {
        Self {
            client,
            game_name,
            destination,
            server,
            is_private: false,
            warnings_read: 0,
            phase: Phase::Waiting,
            sent: None,
        }
    }
}

impl Workspace {
    /// The relay, while there is one to talk to and the cursor is with the others'.
    fn group(&self) -> Option<&Together> {
        self.together.as_ref().filter(|together| self.is_on_a_relay() && !together.is_private)
    }

    pub fn is_on_a_relay(&self) -> bool {
        self.together.as_ref().is_some_and(|together| {
            together.phase != Phase::Ended && !matches!(together.client.board().link, Link::Lost(_))
        })
    }

    /// Whether the keyboard plays the game, here or through a relay.
    pub fn has_the_keys(&self) -> bool {
        self.is_live() || self.group().is_some_and(|together| together.client.board().seat.is_some())
    }

    /// Whether changes go through the relay instead of into the head.
    pub fn is_shared(&self) -> bool {
        self.is_on_a_relay() && self.session().is_some_and(|session| session.head == BranchId(0))
    }

    pub(super) fn update_together(&mut self, ctx: &Context, keyboard: &mut Keyboard) {
        let Some(together) = &mut self.together else { return };
        together.client.look_for_hang();
        let (history, phase) = {
            let board = together.client.board();
            (Arc::clone(&board.history), board.status.phase.clone())
        };
        let has_changed = std::mem::replace(&mut together.phase, phase.clone()) != phase;
        if self.session().is_some_and(|session| !Arc::ptr_eq(&session.branches[0].history, &history)) {
            let old_edits = self.session().map(|session| session.branches[0].history.edits().len());
            self.transport.wants_shot |= old_edits != Some(history.edits().len());
            self.stamp.play += u64::from(history.last_tick() > Tick::ZERO);
            self.change_session(|session| session.branches[0].history = history);
        }
        match phase {
            // A pause brings every cursor, even one that had gone its own way.
            Phase::Paused { .. } if has_changed => self.rejoin_the_others(),
            _ if has_changed && self.group().is_some() => self.rejoin_the_others(),
            _ => {}
        }
        if self.transport.mode == Mode::Following && !self.is_following_a_file() && self.cursor() == self.span().to {
            self.pause();
        }
        self.send_input(ctx, keyboard);
    }

    pub(super) fn rejoin_the_others(&mut self) {
        let Some(phase) = self.together.as_ref().map(|together| together.phase.clone()) else { return };
        self.switch_branch(BranchId(0));
        if let Phase::Paused { at, by, reason } = phase {
            self.seek(at);
            self.transport.stop(Halt::Hit(Firing { tick: at, reasons: vec![format!("{reason}, from {by}")] }));
        } else {
            self.seek(self.span().to);
            self.transport.begin(Mode::Following);
        }
        self.together.iter_mut().for_each(|together| together.is_private = false);
    }

    fn send_input(&mut self, ctx: &Context, keyboard: &mut Keyboard) {
        let needs_pointer = self.shot.as_ref().is_none_or(|shot| !shot.scene.ignores_hovering);
        let is_playing = self.has_the_keys() && !self.is_live();
        let Some(together) = self.together.as_mut().filter(|_| is_playing) else { return };
        let waited = together.sent.as_ref().map_or(Duration::MAX, |(_, when)| when.elapsed());
        if waited < SHORTEST_INPUT_INTERVAL {
            return ctx.request_repaint_after(SHORTEST_INPUT_INTERVAL);
        }
        let frame = keyboard.take_frames(1, needs_pointer).swap_remove(0);
        let is_holding = frame != Frame::default();
        let is_new = together.sent.as_ref().is_none_or(|(last, _)| *last != frame);
        if (is_new || (is_holding && waited >= REPEAT_INTERVAL)) && together.client.send(Order::Input(frame.clone())) {
            together.sent = Some((frame, Instant::now()));
        }
        // A tap is released in the next frame, which must not wait for a tick.
        if is_holding {
            ctx.request_repaint_after(if is_new { Duration::ZERO } else { REPEAT_INTERVAL });
        }
    }

    /// Returns whether it was for the others too, and has been sent.
    pub(super) fn tell_the_others(&self, order: impl FnOnce(&Phase) -> Order) -> bool {
        self.group().is_some_and(|together| together.client.send(order(&together.phase)))
    }

    pub(super) fn revise_for_all(&self, revision: &Revision) -> Result<(), Error> {
        let (Some(timeline), Some(together)) = (self.source().timeline(), &self.together) else { return Ok(()) };
        // Past the newest tick, so that it comes out as edits, and as all of them.
        let after = timeline.history.last_tick() + 1;
        let revised = timeline.history.revised(revision, Reach::FromNowOn, after, &**timeline.engine())?;
        let is_sent = revised.edits_at(after).iter().all(|edit| together.client.send(Order::Edit(edit.change.clone())));
        if is_sent {
            Ok(())
        } else {
            Err(Error::new("the change could not be sent to the relay").mend("Make it again once it is connected."))
        }
    }
}
