//! A client's copy of the game, which moves only by what the relay sends.

use std::collections::VecDeque;
use std::fmt;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex};

use super::client::Outbox;
use super::protocol::{self, ClientMessage, ResumePoint, RoomStatus, ServerMessage, WIRE_HASH, Welcome};
use crate::base::{Error, Job, Tick, lock};
use crate::game::{Observation, PlayerInput};
use crate::inspect::{CborValue, Difference, Value};
use crate::session::{GameHeader, History};
use crate::sim::{Backend, Edit, Runner, Snapshot, Step, Stop};

/// A game that is not deterministic cannot be replayed to the tick of a mismatch, so its last states are kept.
const RECENT_TICKS: usize = 240;
const RECENT_BYTES: usize = 64 << 20;
const CHECKSUMS_PER_MESSAGE: usize = 4_096;

/// All that a client knows of its game.
pub struct ClientState {
    pub history: Arc<History>,
    pub status: RoomStatus,
    pub seat: Option<usize>,

    pub connection: Connection,
    /// Counts connections, because the relay forgets a seat's plan with each.
    pub connection_count: u32,
    pub desync: Option<Desync>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Connection {
    Connected,
    Reconnecting,
    Lost(Error),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Desync {
    pub tick: Tick,
    /// Whose state differs from this client's, and in which fields: here `a`, there `b`.
    pub against: Option<(String, Vec<Difference>)>,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The games drifted apart at tick {}.", self.tick)?;
        self.against.iter().try_for_each(|(peer, fields)| write!(f, " Here and at {peer}:{}", Difference::list(fields)))
    }
}

pub struct Replica {
    pub client_state: Arc<Mutex<ClientState>>,
    outbox: Outbox,
    backend: Arc<dyn Backend>,
    history: History,
    /// It has no game once that has failed; the inputs are still kept.
    runner: Runner,
    /// For the relay, and for the session.
    hashes: Vec<[u64; 2]>,
    hashes_sent: usize,
    relay_knows_markers: bool,
    recent: VecDeque<Snapshot>,
    own_state: Option<Value>,
    ticket: u64,
    edits_heard: usize,
}

impl Replica {
    pub fn new(
        backend: Arc<dyn Backend>,
        Welcome { start, game, seat, ticket, knows_markers }: Welcome,
        outbox: Outbox,
        job: &Job,
    ) -> Result<Self, Error> {
        if backend.info().controls.raw && !game.controls.raw {
            return Err(Error::new("this relay would drop the game's raw input").help("Update the relay."));
        }
        let mut history = History::checked(start)?;
        history.checksums.shape = backend.info().schema.shape.fingerprint();
        let runner = Runner::started(&backend, &history.start, job)?;
        let own = GameHeader::of(backend.info());
        let other_build = (own.build != game.build).then(|| {
            format!(
                "The game was created with the build `{}`, and this is `{}`. They may drift apart.",
                game.build, own.build
            )
        });
        let status = RoomStatus::default();
        let warnings = other_build.into_iter().collect();
        let client_state = ClientState {
            history: Arc::new(history.clone()),
            status,
            seat,
            connection: Connection::Connected,
            connection_count: 0,
            desync: None,
            warnings,
        };
        let client_state = Arc::new(Mutex::new(client_state));
        let mut replica = Self {
            client_state,
            outbox,
            backend,
            history,
            runner,
            hashes: Default::default(),
            hashes_sent: 0,
            relay_knows_markers: knows_markers,
            recent: Default::default(),
            own_state: None,
            ticket,
            edits_heard: 0,
        };
        replica.record_tick()?;
        replica.publish();
        Ok(replica)
    }

    pub fn resumption(&self) -> ResumePoint {
        ResumePoint { ticket: self.ticket, tick: self.history.last_tick(), edits: self.edits_heard }
    }

    pub fn set_connection(&mut self, connection: Connection, sender: Option<SyncSender<ClientMessage>>) {
        *lock(&self.outbox) = sender;
        self.hashes_sent = 0;
        self.publish();
        let mut client_state = lock(&self.client_state);
        client_state.connection = connection;
        client_state.connection_count += 1;
    }

    pub fn handle(&mut self, message: ServerMessage) -> Result<(), Error> {
        match message {
            ServerMessage::Ticks { after, runs, edits } => {
                let ticks: u64 = runs.iter().map(|(ticks, _)| u64::from(*ticks)).sum();
                if after != self.history.last_tick()
                    || ticks > Tick::LIMIT.since(after).into()
                    || runs.iter().any(|(_, player_inputs)| player_inputs.len() != self.history.start.players)
                {
                    return Err(Error::new(format!(
                        "the relay sent ticks that do not follow tick {}",
                        self.history.last_tick()
                    )));
                }
                for (ticks, player_inputs) in runs {
                    self.play(player_inputs, ticks);
                }
                for edit in edits {
                    self.edit(edit);
                }
                self.publish();
            }
            ServerMessage::Status(status) => {
                if let Some(tick) = status.mismatch
                    && lock(&self.client_state).desync.is_none()
                {
                    lock(&self.client_state).desync = Some(Desync { tick, against: None });
                    self.share_state(tick, status.is_marker_mismatch);
                }
                self.note_departures(&status);
                lock(&self.client_state).status = status;
            }
            ServerMessage::State { from, state } => self.compare(from, &state).unwrap_or_default(),
            ServerMessage::Refused { .. }
            | ServerMessage::Games(_)
            | ServerMessage::Welcome(_)
            | ServerMessage::Heartbeat => {}
        }
        Ok(())
    }

    /// Sends the state at a desync. Old clients cannot read markers, so those are sent only if they caused it.
    fn share_state(&mut self, tick: Tick, with_markers: bool) {
        let Some(mut state) = self.state_at(tick).and_then(|state| state.value().ok()) else { return };
        if !with_markers {
            state.erase_markers();
        }
        if let Ok(cbor) = CborValue::of(&state) {
            self.send(ClientMessage::State(tick, cbor));
        }
        self.own_state = Some(state);
    }

    fn note_departures(&self, status: &RoomStatus) {
        if matches!(status.phase, protocol::RoomPhase::Waiting | protocol::RoomPhase::Ended) {
            return;
        }
        let client_state = &mut *lock(&self.client_state);
        let tick = self.history.last_tick();
        for (seat, (before, now)) in (1..).zip(client_state.status.seats.iter().zip(&status.seats)) {
            if let (Some(name), None) = (before, now) {
                client_state.warnings.push(format!(
                    "At tick {tick}, {name} left or was dropped. Seat {seat} holds no key while it is free."
                ));
            }
        }
    }

    /// After the connection was lost, and made again.
    pub fn note_return(&self, disconnect: &Error, seat: Option<usize>) {
        let mut client_state = lock(&self.client_state);
        let outcome = match (client_state.seat, seat) {
            (Some(_), Some(_)) => " This player held no key meanwhile.",
            (Some(_), None) => " The seat was taken meanwhile, so this program now watches.",
            (None, _) => "",
        };
        let tick = self.history.last_tick();
        client_state
            .warnings
            .push(format!("The connection was lost at tick {tick} ({disconnect}), and made again.{outcome}"));
        client_state.seat = seat;
    }

    fn play(&mut self, mut player_inputs: Vec<PlayerInput>, ticks: u32) {
        // The relay cannot read commands. Every client drops the same unreadable ones.
        for player_input in player_inputs.iter_mut() {
            player_input.commands.retain(|command| self.backend.parse_command(command).is_ok())
        }
        for _ in 0..ticks {
            self.history.inputs.push(&player_inputs, 1);
            let stepped =
                self.runner.play(std::iter::once(Step { edits: &[], player_inputs: &player_inputs }), Observation::Off);
            if let Err(Stop::Crashed(crash)) = stepped.and_then(|()| self.record_tick()) {
                self.send(ClientMessage::Pause { at: Some(crash.tick - 1), reason: crash.fault.to_string() });
                self.runner.drop_game();
                self.history.crash = Some(*crash);
            }
        }
    }

    fn record_tick(&mut self) -> Result<(), Stop> {
        let exact = self.runner.newest_checksum()?;
        let for_the_relay = self.runner.checksum(WIRE_HASH)?;
        let snapshot = self.runner.snapshot()?;
        self.history.checksums.push(exact);
        self.hashes.push([for_the_relay, exact]);
        self.recent.truncate(RECENT_TICKS.min(RECENT_BYTES / snapshot.size_bytes().max(1)));
        self.recent.push_front(snapshot);
        Ok(())
    }

    fn restored(&self, snapshot: &Snapshot) -> Result<Runner, Stop> {
        let mut copy = Runner::new(&self.backend, self.runner.job());
        copy.restore(snapshot)?;
        Ok(copy)
    }

    /// It is tried on a copy, because every client skips an edit that the game cannot take.
    fn edit(&mut self, Edit { change, .. }: Edit) {
        self.edits_heard += 1;
        let tick = self.history.last_tick();
        let tried = self.runner.snapshot().and_then(|snapshot| self.restored(&snapshot)?.apply(&change));
        match tried.and_then(|()| self.runner.apply(&change)) {
            Ok(()) => self.history.add_edit(Edit { tick, change }),
            Err(Stop::Crashed(crash)) => {
                lock(&self.client_state).warnings.push(format!("An edit at tick {tick} was left out: {}", crash.fault))
            }
            Err(_) => {}
        }
    }

    fn publish(&mut self) {
        lock(&self.client_state).history = Arc::new(self.history.clone());
        while self.hashes_sent < self.hashes.len() {
            let batch = self.hashes[self.hashes_sent..].iter().copied().take(CHECKSUMS_PER_MESSAGE).collect::<Vec<_>>();
            let from = Tick(self.hashes_sent as u32);
            self.hashes_sent += batch.len();
            self.send(if self.relay_knows_markers {
                ClientMessage::BothChecksums(from, batch)
            } else {
                ClientMessage::Checksums(from, batch.into_iter().map(|[hash, _]| hash).collect())
            });
        }
    }

    fn send(&self, message: ClientMessage) {
        // Not under the lock, because this waits if the queue is full.
        let sender = lock(&self.outbox).clone();
        let _ = sender.map(|sender| sender.send(message));
    }

    /// The state that had this client's checksum, if it is still kept or a replay gives it again.
    fn state_at(&self, tick: Tick) -> Option<CborValue> {
        if let Some(snapshot) = self.recent.iter().find(|snapshot| snapshot.tick == tick) {
            return Some(self.restored(snapshot).ok()?.save().ok()?.shown().clone());
        }
        let mut replay = Runner::started(&self.backend, &self.history.start, self.runner.job()).ok()?;
        replay.play(self.history.steps(Tick::ZERO, tick.min(self.history.last_tick())), Observation::Off).ok()?;
        let [_, exact] = *self.hashes.get(tick.index())?;
        if replay.newest_checksum() == Ok(exact) { Some(replay.save().ok()?.shown().clone()) } else { None }
    }

    fn compare(&self, peer: String, theirs: &CborValue) -> Option<()> {
        let schema = &self.backend.info().schema;
        let fields = schema.differences(&schema.comparison(), self.own_state.clone()?, theirs.value().ok()?);
        let mut client_state = lock(&self.client_state);
        if fields.is_empty() {
            return None;
        }
        client_state.desync.as_mut()?.against.get_or_insert((peer, fields));
        Some(())
    }
}
