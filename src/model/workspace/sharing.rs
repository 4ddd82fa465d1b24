//! The run as a game on a relay.
//!
//! The first branch is the relay's game. While the playback is [`Playback::Shared`], the playhead is with the
//! others', and pauses, steps and inputs go to them. A seek leaves them, to look at the past alone.

use std::sync::Arc;

use super::Workspace;
use crate::analysis::Hit;
use crate::base::{Error, Tick};
use crate::model::document::EditKind;
use crate::model::feeds::RelayFeed;
use crate::model::platform::InputDevice;
use crate::model::playback::{Playback, StopReason};
use crate::model::target::{Hosting, RelaySetup};
use crate::relay::{ClientMessage, JoinOptions, RelayAddress, Role, RoomPhase};
use crate::session::{BranchId, History, Revision, RevisionScope};

impl Workspace {
    /// A game on the set-up that is in force, with a second seat if the game has one.
    pub fn relay_setup(&self, hosting: Option<Hosting>) -> RelaySetup {
        let backend = self.backend();
        let mut start = self.current_setup();
        if let (Some(start), Some(backend)) = (&mut start, &backend) {
            start.players = start.players.max(2).min(*backend.info().players.end());
        }
        let game = backend.map(|backend| backend.info().name.clone());
        let join_options = JoinOptions {
            relay_address: RelayAddress::default(),
            game_name: game.clone().unwrap_or_default(),
            own_name: String::new(),
            role: Role::Play,
            start,
        };
        RelaySetup { game, join_options, hosting, links: self.reloader.links.clone() }
    }

    pub(in crate::model) fn join_relay(&mut self, relay: RelayFeed) {
        self.relay = Some(relay);
        self.rejoin_the_others();
    }

    pub(in crate::model) fn leave_relay(&mut self) {
        self.stop_here();
        self.relay = None;
    }

    pub fn is_on_a_relay(&self) -> bool {
        self.relay.as_ref().is_some_and(RelayFeed::is_active)
    }

    /// The relay, while there is one to talk to and the playhead is with the others'.
    pub fn shared_relay(&self) -> Option<&RelayFeed> {
        let Playback::Shared { .. } = self.playback() else { return None };
        self.relay.as_ref().filter(|relay| relay.is_active())
    }

    /// Whether the keyboard plays the game, here or through a relay.
    pub fn game_has_keyboard(&self) -> bool {
        self.is_live() || self.shared_relay().is_some_and(|relay| relay.client.state().seat.is_some())
    }

    pub fn edits_go_to_relay(&self) -> bool {
        self.is_on_a_relay() && self.session().is_some_and(|session| session.head == BranchId(0))
    }

    pub(super) fn poll_relay(&mut self, device: &mut dyn InputDevice) {
        let Some(relay) = &mut self.relay else { return };
        let update = relay.poll();
        let is_paused_for_all = matches!(relay.phase, RoomPhase::Paused { .. });
        self.take_relay_history(update.history);
        // A pause brings every playhead, even one that had gone its own way.
        if update.has_new_phase && (is_paused_for_all || self.shared_relay().is_some()) {
            self.rejoin_the_others();
        }
        if self.playback().is_following() && !self.has_live_source() && self.playhead() == self.span().to {
            self.pause();
        }
        let needs_pointer = self.needs_pointer();
        if self.game_has_keyboard()
            && !self.is_live()
            && let Some(relay) = &mut self.relay
        {
            relay.send_input(device, needs_pointer, &*self.platform);
        }
    }

    fn take_relay_history(&mut self, history: Arc<History>) {
        let Some(known) = self.session().map(|session| &session.branches[0].history) else { return };
        if Arc::ptr_eq(known, &history) {
            return;
        }
        if known.edits().len() != history.edits().len() {
            self.view.invalidate_frame();
        }
        let kind = if history.last_tick() > Tick::ZERO { EditKind::Work } else { EditKind::Bookkeeping };
        self.edit(kind, |session| session.branches[0].history = history);
    }

    pub(super) fn rejoin_the_others(&mut self) {
        let Some(phase) = self.relay.as_ref().map(|relay| relay.phase.clone()) else { return };
        self.switch_branch(BranchId(0));
        self.transport.begin(Playback::Shared { is_running: true });
        match phase {
            RoomPhase::Paused { at, by, reason } => {
                self.move_playhead(at);
                self.transport.stop(StopReason::Hit(Hit { tick: at, reasons: vec![format!("{reason}, from {by}")] }));
            }
            _ => self.move_playhead(self.span().to),
        }
    }

    /// Returns whether it was for the others too, and has been sent.
    pub(super) fn tell_the_others(&self, message: impl FnOnce(&RoomPhase) -> ClientMessage) -> bool {
        self.shared_relay().is_some_and(|relay| relay.client.send(message(&relay.phase)))
    }

    pub(in crate::model) fn resume_all(&mut self) {
        self.rejoin_the_others();
        self.tell_the_others(|_| ClientMessage::Resume);
    }

    pub(in crate::model) fn dismiss_relay_warnings(&mut self, count: usize) {
        if let Some(relay) = &mut self.relay {
            relay.warnings_read = count;
        }
    }

    pub(super) fn revise_for_all(&self, revision: &Revision) -> Result<(), Error> {
        let (Some(timeline), Some(relay)) = (self.source().timeline(), &self.relay) else { return Ok(()) };
        // Revising after the newest tick turns the whole revision into edits on one tick, which can be sent.
        let after = timeline.history.last_tick() + 1;
        let revised = timeline.history.revised(revision, RevisionScope::FromNowOn, after, &**timeline.backend())?;
        for edit in revised.edits_at(after) {
            if !relay.client.send(ClientMessage::Edit(edit.change.clone())) {
                return Err(
                    Error::new("the change could not be sent to the relay").help("Make it again once it is connected.")
                );
            }
        }
        Ok(())
    }
}
