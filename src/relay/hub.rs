//! The one thread that owns every game. It never waits for a peer.

use std::collections::{BTreeMap, HashMap};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use super::limits;
use super::protocol::{ClientMessage, JoinRequest, RoomPhase, ServerMessage, sanitize};
use super::room::Room;
use super::wire::Disconnect;
use crate::base::{Error, Job};

/// With no tick due, the hub still looks this often at slow peers and empty games.
const IDLE_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(pub u64);

pub enum HubEvent {
    Connected(PeerId, SyncSender<ServerMessage>),
    Received(PeerId, ClientMessage),
    Disconnected(PeerId, Disconnect),
}

/// What is wrong, and how to fix it.
pub struct Refusal(pub String, pub &'static str);

enum Peer {
    InLobby(SyncSender<ServerMessage>, Instant),
    /// A room is known by the peer that created it, because a name is free again once its game has ended.
    InRoom(PeerId),
}

pub struct Hub {
    peers: HashMap<PeerId, Peer>,
    rooms: BTreeMap<PeerId, Room>,
    log: Box<dyn Fn(&str) + Send>,
}

impl Hub {
    pub fn new(log: Box<dyn Fn(&str) + Send>) -> Self {
        Self { peers: HashMap::new(), rooms: BTreeMap::new(), log }
    }

    pub fn run(mut self, inbox: &Receiver<HubEvent>, job: &Job) {
        let mut next_look = Instant::now();
        while !job.is_cancelled() {
            let now = Instant::now();
            if now >= next_look {
                next_look = self.update(now);
            }
            match inbox.recv_timeout(next_look.saturating_duration_since(Instant::now())) {
                Ok(event) => self.handle(event, Instant::now()),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Plays the ticks that are due, and returns when to look again.
    pub fn update(&mut self, now: Instant) -> Instant {
        self.peers.retain(|_, peer| !matches!(peer, Peer::InLobby(_, since) if now - *since > limits::SILENCE));
        self.rooms.retain(|_, room| !room.is_abandoned(now));
        self.rooms.values_mut().filter_map(|room| room.advance(now)).fold(now + IDLE_INTERVAL, Instant::min)
    }

    pub fn handle(&mut self, event: HubEvent, now: Instant) {
        match event {
            HubEvent::Connected(id, outbox) => {
                self.peers.insert(id, Peer::InLobby(outbox, now));
            }
            HubEvent::Disconnected(id, disconnect) => {
                self.dismiss(id, &Refusal(Error::from(disconnect).to_string(), ""), now)
            }
            HubEvent::Received(id, message) => {
                if let Err(refusal) = self.run_message(id, message, now) {
                    self.dismiss(id, &refusal, now);
                }
            }
        }
    }

    fn run_message(&mut self, id: PeerId, message: ClientMessage, now: Instant) -> Result<(), Refusal> {
        match (self.peers.get(&id), message) {
            (None, _) | (_, ClientMessage::Heartbeat) => Ok(()),
            (Some(Peer::InLobby(outbox, _)), ClientMessage::List) => {
                let _ = outbox.try_send(ServerMessage::Games(
                    self.rooms
                        .values()
                        .filter(|room| room.status.phase != RoomPhase::Ended)
                        .map(Room::listing)
                        .collect(),
                ));
                Ok(())
            }
            (Some(Peer::InLobby(outbox, _)), ClientMessage::Join(joining)) => {
                self.join(id, *joining, outbox.clone(), now)
            }
            (Some(Peer::InLobby(..)), _) => Err(Refusal("a game must be joined first".to_owned(), "")),
            (Some(Peer::InRoom(room)), message) => {
                self.rooms.get_mut(room).map_or(Ok(()), |room| room.run_message(id, message, now))
            }
        }
    }

    fn join(
        &mut self,
        id: PeerId,
        mut joining: JoinRequest,
        outbox: SyncSender<ServerMessage>,
        now: Instant,
    ) -> Result<(), Refusal> {
        joining.game_name = sanitize(&joining.game_name, limits::NAME_CHARACTERS);
        let is_wanted = |room: &Room| match joining.resumption {
            Some(resumption) => room.knows(resumption.ticket),
            None => room.name == joining.game_name && room.status.phase != RoomPhase::Ended,
        };
        let existing = self.rooms.iter().find(|(_, room)| is_wanted(room)).map(|(key, _)| *key);
        let (key, mut room) = match existing.and_then(|key| self.rooms.remove_entry(&key)) {
            Some(found) => found,
            None if self.rooms.len() >= limits::GAMES => {
                return Err(Refusal(format!("the relay has its limit of {} games", limits::GAMES), "Try later."));
            }
            None => (id, Room::new(&mut joining, now)?),
        };
        let admitted = room.admit(id, &joining, outbox, now);
        if let Ok(name) = &admitted {
            (self.log)(&format!("{name} joined {}", room.name));
            self.peers.insert(id, Peer::InRoom(key));
        }
        if admitted.is_ok() || existing.is_some() {
            self.rooms.insert(key, room);
        }
        admitted.map(drop)
    }

    fn dismiss(&mut self, id: PeerId, Refusal(problem, help): &Refusal, now: Instant) {
        let outbox = match self.peers.remove(&id) {
            Some(Peer::InLobby(outbox, _)) => Some(outbox),
            Some(Peer::InRoom(key)) => self.rooms.get_mut(&key).and_then(|room| {
                let (name, outbox) = room.release(id, now)?;
                (self.log)(&format!("{name} left {}: {}", room.name, sanitize(problem, limits::REASON_CHARACTERS)));
                Some(outbox)
            }),
            None => None,
        };
        if let Some(outbox) = outbox {
            // A peer that is too slow to take the reason is dropped without it.
            let _ = outbox.try_send(ServerMessage::Refused { problem: problem.clone(), help: (*help).to_owned() });
        }
    }
}
