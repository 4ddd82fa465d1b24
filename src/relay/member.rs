//! A player or watcher of a game on a relay, and how many of its ticks they have been sent.

use std::sync::mpsc::SyncSender;

use super::protocol::{RoomStatus, ServerMessage};
use crate::base::{Tick, TickRange};
use crate::inspect::CborValue;
use crate::session::History;

const RUNS_PER_MESSAGE: usize = 100;

pub struct Member {
    pub name: String,
    /// The token with which it takes its seat again after a lost connection.
    pub ticket: u64,
    pub seat: Option<usize>,
    pub outbox: SyncSender<ServerMessage>,
    /// The last tick and the number of edits that it has been sent. A slow member only falls behind.
    sent_until: (Tick, usize),
    sent_status: Option<RoomStatus>,
    sent_states: usize,
    /// The first tick whose checksum it has not sent.
    pub checked: Tick,
    pub knows_markers: bool,
}

impl Member {
    pub fn new(
        name: String,
        ticket: u64,
        seat: Option<usize>,
        outbox: SyncSender<ServerMessage>,
        sent_until: (Tick, usize),
    ) -> Self {
        Self {
            name,
            ticket,
            seat,
            outbox,
            sent_until,
            sent_status: None,
            sent_states: 0,
            checked: Tick::ZERO,
            knows_markers: false,
        }
    }

    pub fn last_tick_sent(&self) -> Tick {
        self.sent_until.0
    }

    /// As much as its queue takes now; the rest waits for the next call.
    pub fn send(&mut self, history: &History, status: &RoomStatus, states: &[(String, CborValue)]) -> Option<()> {
        while self.sent_until.0 < history.last_tick() || self.sent_until.1 < history.edits().len() {
            // An edit may be large, so a message ends with one.
            let after = self.sent_until.0;
            let next_edit = history.edits().get(self.sent_until.1);
            let range = TickRange::new(after + 1, next_edit.map_or(Tick::LIMIT, |edit| edit.tick));
            let runs: Vec<_> = history
                .inputs
                .runs_in(range)
                .take(RUNS_PER_MESSAGE)
                .map(|(run, player_inputs)| (run.count(), player_inputs.to_vec()))
                .collect();
            let until = after + runs.iter().map(|(ticks, _)| ticks).sum();
            let edits = Vec::from_iter(next_edit.filter(|edit| edit.tick <= until).cloned());
            let sent_until = (until, self.sent_until.1 + edits.len());
            self.outbox.try_send(ServerMessage::Ticks { after, runs, edits }).ok()?;
            self.sent_until = sent_until;
        }
        if self.sent_status.as_ref() != Some(status) {
            self.outbox.try_send(ServerMessage::Status(status.clone())).ok()?;
            self.sent_status = Some(status.clone());
        }
        for (from, state) in states.iter().skip(self.sent_states).cloned() {
            self.outbox.try_send(ServerMessage::State { from, state }).ok()?;
            self.sent_states += 1;
        }
        Some(())
    }
}
