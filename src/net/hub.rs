//! The one thread that owns every game. It never waits for a peer.

use std::collections::{BTreeMap, HashMap};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use super::limits;
use super::protocol::{Joining, News, Order, Phase, plain};
use super::room::Room;
use super::wire::Loss;
use crate::base::{Error, Job};

/// With no tick due, the hub still looks this often at slow peers and empty games.
const IDLE_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(pub u64);

pub enum Event {
    Came(PeerId, SyncSender<News>),
    Ordered(PeerId, Order),
    Went(PeerId, Loss),
}

/// What is wrong, and how to mend it.
pub struct Refusal(pub String, pub &'static str);

enum Peer {
    InLobby(SyncSender<News>, Instant),
    /// A room is known by the peer that created it, for a name is free again once its game has ended.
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

    pub fn run(mut self, inbox: &Receiver<Event>, job: &Job) {
        let mut next_look = Instant::now();
        while !job.is_cancelled() {
            let now = Instant::now();
            if now >= next_look {
                next_look = self.look(now);
            }
            match inbox.recv_timeout(next_look.saturating_duration_since(Instant::now())) {
                Ok(event) => self.hear(event, Instant::now()),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Plays the ticks that are due, and returns when to look again.
    pub fn look(&mut self, now: Instant) -> Instant {
        self.peers.retain(|_, peer| !matches!(peer, Peer::InLobby(_, since) if now - *since > limits::SILENCE));
        self.rooms.retain(|_, room| !room.is_abandoned(now));
        self.rooms.values_mut().filter_map(|room| room.advance(now)).fold(now + IDLE_INTERVAL, Instant::min)
    }

    pub fn hear(&mut self, event: Event, now: Instant) {
        match event {
            Event::Came(id, outlet) => drop(self.peers.insert(id, Peer::InLobby(outlet, now))),
            Event::Went(id, loss) => self.dismiss(id, &Refusal(Error::from(loss).to_string(), ""), now),
            Event::Ordered(id, order) => {
                if let Err(refusal) = self.obey(id, order, now) {
                    self.dismiss(id, &refusal, now);
                }
            }
        }
    }

    fn obey(&mut self, id: PeerId, order: Order, now: Instant) -> Result<(), Refusal> {
        match (self.peers.get(&id), order) {
            (None, _) | (_, Order::Heartbeat) => Ok(()),
            (Some(Peer::InLobby(outlet, _)), Order::List) => {
                let _ = outlet.try_send(News::Games(
                    self.rooms.values().filter(|room| room.status.phase != Phase::Ended).map(Room::listing).collect(),
                ));
                Ok(())
            }
            (Some(Peer::InLobby(outlet, _)), Order::Join(joining)) => self.join(id, *joining, outlet.clone(), now),
            (Some(Peer::InLobby(..)), _) => Err(Refusal("a game must be joined first".to_owned(), "")),
            (Some(Peer::InRoom(room)), order) => {
                self.rooms.get_mut(room).map_or(Ok(()), |room| room.obey(id, order, now))
            }
        }
    }

    fn join(
        &mut self,
        id: PeerId,
        mut joining: Joining,
        outlet: SyncSender<News>,
        now: Instant,
    ) -> Result<(), Refusal> {
        joining.game_name = plain(&joining.game_name, limits::NAME_CHARACTERS);
        let is_wanted = |room: &Room| match joining.resumption {
            Some(resumption) => room.knows(resumption.ticket),
            None => room.name == joining.game_name && room.status.phase != Phase::Ended,
        };
        let existing = self.rooms.iter().find(|(_, room)| is_wanted(room)).map(|(key, _)| *key);
        let (key, mut room) = match existing.and_then(|key| self.rooms.remove_entry(&key)) {
            Some(found) => found,
            None if self.rooms.len() >= limits::GAMES => {
                return Err(Refusal(format!("the relay has its limit of {} games", limits::GAMES), "Try later."));
            }
            None => (id, Room::new(&mut joining, now)?),
        };
        let admitted = room.admit(id, &joining, outlet, now);
        if let Ok(name) = &admitted {
            (self.log)(&format!("{name} joined {}", room.name));
            self.peers.insert(id, Peer::InRoom(key));
        }
        self.rooms.extend((admitted.is_ok() || existing.is_some()).then_some((key, room)));
        admitted.map(drop)
    }

    fn dismiss(&mut self, id: PeerId, Refusal(problem, mend): &Refusal, now: Instant) {
        let outlet = match self.peers.remove(&id) {
            Some(Peer::InLobby(outlet, _)) => Some(outlet),
            Some(Peer::InRoom(key)) => self.rooms.get_mut(&key).and_then(|room| {
                let (name, outlet) = room.release(id, now)?;
                (self.log)(&format!("{name} left {}: {}", room.name, plain(problem, limits::REASON_CHARACTERS)));
                Some(outlet)
            }),
            None => None,
        };
        if let Some(outlet) = outlet {
            // A peer that is too slow to take the reason is dropped without it.
            let _ = outlet.try_send(News::Refused { problem: problem.clone(), mend: (*mend).to_owned() });
        }
    }
}
