//! The window's membership of a game on a relay. The newest ticks come from there, and inputs go there.

use std::sync::Arc;
use std::time::Duration;

use crate::base::Instant;
use crate::game::PlayerInput;
use crate::model::platform::{InputDevice, Platform};
use crate::relay::{Client, ClientMessage, Connection, RelayAddress, RoomPhase, Server};
use crate::session::History;

/// What is held is sent again this often, because the relay takes silence for a stall.
const REPEAT_INTERVAL: Duration = Duration::from_millis(120);
/// However fast the display is.
const SHORTEST_INPUT_INTERVAL: Duration = Duration::from_millis(4);

pub struct RelayFeed {
    pub client: Client,
    pub game_name: String,
    pub relay_address: RelayAddress,
    /// Where this window hosts.
    pub server: Option<Server>,
    pub warnings_read: usize,
    /// As of the last poll.
    pub phase: RoomPhase,
    last_sent: Option<(PlayerInput, Instant)>,
}

pub struct RelayUpdate {
    pub history: Arc<History>,
    pub has_new_phase: bool,
}

impl RelayFeed {
    pub fn new(client: Client, game_name: String, relay_address: RelayAddress, server: Option<Server>) -> Self {
        Self { client, game_name, relay_address, server, warnings_read: 0, phase: RoomPhase::Waiting, last_sent: None }
    }

    /// Whether there may be more ticks.
    pub fn is_active(&self) -> bool {
        self.phase != RoomPhase::Ended && !matches!(self.client.state().connection, Connection::Lost(_))
    }

    pub fn poll(&mut self) -> RelayUpdate {
        self.client.look_for_hang();
        let state = self.client.state();
        let has_new_phase = self.phase != state.status.phase;
        self.phase = state.status.phase.clone();
        RelayUpdate { history: Arc::clone(&state.history), has_new_phase }
    }

    pub fn send_input(&mut self, device: &mut dyn InputDevice, needs_pointer: bool, platform: &dyn Platform) {
        let waited = self.last_sent.as_ref().map_or(Duration::MAX, |(_, when)| when.elapsed());
        if waited < SHORTEST_INPUT_INTERVAL {
            return platform.wake_after(SHORTEST_INPUT_INTERVAL);
        }
        let input = device.take_inputs(1, needs_pointer).swap_remove(0);
        let is_holding = input != PlayerInput::default();
        let is_new = self.last_sent.as_ref().is_none_or(|(last, _)| *last != input) || input != input.held_part();
        let is_due = is_new || (is_holding && waited >= REPEAT_INTERVAL);
        if is_due && self.client.send(ClientMessage::Input(input.clone())) {
            self.last_sent = Some((input, Instant::now()));
        }
        // A tap is released in the next frame, which must not wait for a tick.
        if is_holding {
            platform.wake_after(if is_new { Duration::ZERO } else { REPEAT_INTERVAL });
        }
    }
}
