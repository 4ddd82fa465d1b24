//! A client's copy of the game, which moves only by what the relay sends.

use std::collections::VecDeque;
use std::fmt;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex};

use super::client::Outlet;
use super::protocol::{self, News, Order, Resumption, Status, WIRE_HASH, Welcome};
use crate::base::{Error, Job, Tick, lock};
use crate::game::{Frame, Observation};
use crate::inspect::{Difference, Document, Value};
use crate::session::{GameInfo, History};
use crate::sim::{Edit, Engine, Runner, Snapshot, Step, Stop};

/// A game that is not deterministic cannot be replayed to the tick of a mismatch, so its last states are kept.
const RECENT_TICKS: usize = 240;
const RECENT_BYTES: usize = 64 << 20;
const CHECKSUMS_A_MESSAGE: usize = 4_096;

/// All that a client knows of its game.
pub struct Board {
    pub history: Arc<History>,
    pub status: Status,
    pub seat: Option<usize>,

    pub link: Link,
    /// Counts connections, for the relay forgets a seat's plan with each.
    pub connection: u32,
    pub desync: Option<Desync>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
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

pub struct Follower {
    pub board: Arc<Mutex<Board>>,
    outlet: Outlet,
    engine: Arc<dyn Engine>,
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

impl Follower {
    pub fn new(
        engine: Arc<dyn Engine>,
        Welcome { start, game, seat, ticket, knows_markers }: Welcome,
        outlet: Outlet,
        job: &Job,
    ) -> Result<Self, Error> {
        let mut history = History::checked(start)?;
        history.checksums.shape = engine.facts().schema.shape.fingerprint();
        let runner = Runner::started(&engine, &history.start, job)?;
        let own = GameInfo::of(engine.facts());
        let other_build = (own.build != game.build).then(|| {
            format!(
                "The game was created with the build `{}`, and this is `{}`. They may drift apart.",
                game.build, own.build
            )
        });
        let (status, warnings) = (Status::default(), other_build.into_iter().collect());
        let board = Board {
            history: Arc::new(history.clone()),
            status,
            seat,
            link: Link::Connected,
            connection: 0,
            desync: None,
            warnings,
        };
        let (hashes, recent) = Default::default();
        let board = Arc::new(Mutex::new(board));
        let mut follower = Self {
            board,
            outlet,
            engine,
            history,
            runner,
            hashes,
            hashes_sent: 0,
            relay_knows_markers: knows_markers,
            recent,
            own_state: None,
            ticket,
            edits_heard: 0,
        };
        follower.record_tick()?;
        follower.publish();
        Ok(follower)
    }

    pub fn resumption(&self) -> Resumption {
        Resumption { ticket: self.ticket, tick: self.history.last_tick(), edits: self.edits_heard }
    }

    pub fn set_link(&mut self, link: Link, sender: Option<SyncSender<Order>>) {
        (*lock(&self.outlet), self.hashes_sent) = (sender, 0);
        self.publish();
        let mut board = lock(&self.board);
        (board.link, board.connection) = (link, board.connection + 1);
    }

    pub fn hear(&mut self, news: News) -> Result<(), Error> {
        match news {
            News::Ticks { after, runs, edits } => {
                let ticks: u64 = runs.iter().map(|(ticks, _)| u64::from(*ticks)).sum();
                if after != self.history.last_tick()
                    || ticks > Tick::LIMIT.since(after).into()
                    || runs.iter().any(|(_, frames)| frames.len() != self.history.start.players)
                {
                    return Err(Error::new(format!(
                        "the relay sent ticks that do not follow tick {}",
                        self.history.last_tick()
                    )));
                }
                runs.into_iter().for_each(|(ticks, frames)| self.play(frames, ticks));
                edits.into_iter().for_each(|edit| self.edit(edit));
                self.publish();
            }
            News::Status(status) => {
                if let Some(tick) = status.mismatch.filter(|_| lock(&self.board).desync.is_none()) {
                    lock(&self.board).desync = Some(Desync { tick, against: None });
                    self.share_state(tick, status.is_marker_mismatch);
                }
                self.note_departures(&status);
                lock(&self.board).status = status;
            }
            News::State { from, state } => self.compare(from, &state).unwrap_or_default(),
            News::Refused { .. } | News::Games(_) | News::Welcome(_) | News::Heartbeat => {}
        }
        Ok(())
    }

    /// Without its markers where they are not the matter, for not every member can read them.
    fn share_state(&mut self, tick: Tick, with_markers: bool) {
        let Some(mut state) = self.state_at(tick).and_then(|state| state.value().ok()) else { return };
        if !with_markers {
            state.erase_markers();
        }
        if let Ok(document) = Document::of(&state) {
            self.send(Order::State(tick, document));
        }
        self.own_state = Some(state);
    }

    fn note_departures(&self, status: &Status) {
        if matches!(status.phase, protocol::Phase::Waiting | protocol::Phase::Ended) {
            return;
        }
        let board = &mut *lock(&self.board);
        let tick = self.history.last_tick();
        for (seat, (before, now)) in (1..).zip(board.status.seats.iter().zip(&status.seats)) {
            if let (Some(name), None) = (before, now) {
                board.warnings.push(format!(
                    "At tick {tick}, {name} left or was dropped. Seat {seat} holds no key while it is free."
                ));
            }
        }
    }

    /// After the connection was lost, and made again.
    pub fn note_return(&self, loss: &Error, seat: Option<usize>) {
        let mut board = lock(&self.board);
        let outcome = match (board.seat, seat) {
            (Some(_), Some(_)) => " This player held no key meanwhile.",
            (Some(_), None) => " The seat was taken meanwhile, so this program now watches.",
            (None, _) => "",
        };
        let tick = self.history.last_tick();
        board.warnings.push(format!("The connection was lost at tick {tick} ({loss}), and made again.{outcome}"));
        board.seat = seat;
    }

    fn play(&mut self, mut frames: Vec<Frame>, ticks: u32) {
        // The relay cannot read commands. Every client drops the same unreadable ones.
        frames.iter_mut().for_each(|frame| frame.commands.retain(|command| self.engine.parse_command(command).is_ok()));
        for _ in 0..ticks {
            self.history.inputs.push(&frames, 1);
            let stepped = self.runner.play([Step { edits: &[], frames: &frames }], Observation::Off);
            if let Err(Stop::Crashed(crash)) = stepped.and_then(|()| self.record_tick()) {
                self.send(Order::Pause { at: Some(crash.tick - 1), reason: crash.fault.to_string() });
                self.runner.drop_game();
                self.history.crash = Some(*crash);
            }
        }
    }

    fn record_tick(&mut self) -> Result<(), Stop> {
        let exact = self.runner.exact_checksum()?;
        let for_the_relay = self.runner.checksum(WIRE_HASH)?;
        let snapshot = self.runner.snapshot()?;
        self.history.checksums.push(exact);
        self.hashes.push([for_the_relay, exact]);
        self.recent.truncate(RECENT_TICKS.min(RECENT_BYTES / snapshot.size_bytes().max(1)));
        self.recent.push_front(snapshot);
        Ok(())
    }

    fn restored(&self, snapshot: &Snapshot) -> Result<Runner, Stop> {
        let mut copy = Runner::new(&self.engine, self.runner.job());
        copy.restore(snapshot)?;
        Ok(copy)
    }

    /// It is tried on a copy, for every client skips an edit that the game cannot take.
    fn edit(&mut self, Edit { change, .. }: Edit) {
        self.edits_heard += 1;
        let tick = self.history.last_tick();
        let tried = self.runner.snapshot().and_then(|snapshot| self.restored(&snapshot)?.apply(&change));
        match tried.and_then(|()| self.runner.apply(&change)) {
            Ok(()) => self.history.add_edit(Edit { tick, change }),
            Err(Stop::Crashed(crash)) => {
                lock(&self.board).warnings.push(format!("An edit at tick {tick} was left out: {}", crash.fault))
            }
            Err(_) => {}
        }
    }

    fn publish(&mut self) {
        lock(&self.board).history = Arc::new(self.history.clone());
        while self.hashes_sent < self.hashes.len() {
            let batch = self.hashes[self.hashes_sent..].iter().copied().take(CHECKSUMS_A_MESSAGE).collect::<Vec<_>>();
            let from = Tick(self.hashes_sent as u32);
            self.hashes_sent += batch.len();
            self.send(if self.relay_knows_markers {
                Order::BothChecksums(from, batch)
            } else {
                Order::Checksums(from, batch.into_iter().map(|[hash, _]| hash).collect())
            });
        }
    }

    fn send(&self, order: Order) {
        // Not under the lock, for this waits if the queue is full.
        let sender = lock(&self.outlet).clone();
        let _ = sender.map(|sender| sender.send(order));
    }

    /// The state that had this client's checksum, if it is still kept or a replay gives it again.
    fn state_at(&self, tick: Tick) -> Option<Document> {
        if let Some(snapshot) = self.recent.iter().find(|snapshot| snapshot.tick == tick) {
            return Some(self.restored(snapshot).ok()?.save().ok()?.state);
        }
        let mut replay = Runner::started(&self.engine, &self.history.start, self.runner.job()).ok()?;
        replay.play(self.history.steps(Tick::ZERO, tick.min(self.history.last_tick())), Observation::Off).ok()?;
        let [_, exact] = *self.hashes.get(tick.index())?;
        if replay.exact_checksum() == Ok(exact) { Some(replay.save().ok()?.state) } else { None }
    }

    fn compare(&self, peer: String, theirs: &Document) -> Option<()> {
        let schema = &self.engine.facts().schema;
        let fields = schema.differences(&schema.comparison(), self.own_state.clone()?, theirs.value().ok()?);
        let mut board = lock(&self.board);
        board.desync.as_mut().filter(|_| !fields.is_empty())?.against.get_or_insert((peer, fields));
        Some(())
    }
}
