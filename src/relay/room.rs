//! One named game on a relay: its history, its members, and its clock.

use std::collections::BTreeMap;
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

use super::hub::{PeerId, Refusal};
use super::limits;
use super::member::Member;
use super::protocol::{
    ClientMessage, GameListing, JoinRequest, Role, RoomPhase, RoomStatus, ServerMessage, Welcome, sanitize,
};
use super::seat::Seat;
use crate::base::Tick;
use crate::game::{Pace, PlayerInput};
use crate::inspect::CborValue;
use crate::session::{GameHeader, History};
use crate::sim::{Change, Content, Edit};

const NO_RAW_INPUT: &str = "this game takes no raw input";

/// Between the last player's arrival and the first tick, for its first inputs to come in.
const GRACE: Duration = Duration::from_millis(300);
/// How long a game that has begun waits, with nobody in it, for someone to come back.
const KEPT_EMPTY: Duration = Duration::from_secs(60);
/// A relay that was itself held up does not rush through more than this.
const MAX_CATCHING_UP: Duration = Duration::from_millis(250);
const TURNS_PER_SECOND: u32 = 50;
const MAX_TICKETS: usize = 1_024;

pub struct Room {
    pub name: String,
    pub status: RoomStatus,
    game: GameHeader,
    history: History,
    bytes: usize,
    seats: Vec<Seat>,
    members: BTreeMap<PeerId, Member>,
    /// Everyone who has been here, with the seat that they had.
    tickets: Vec<(u64, Option<usize>)>,
    /// For each tick, the first checksum that came.
    checksums: Vec<u64>,
    /// The same, by the hash that sees markers, from the members that have it.
    exact_checksums: Vec<u64>,
    /// The different states that members had on the tick of the mismatch.
    states: Vec<(String, CborValue)>,
    next_tick: Instant,
    last_left: Instant,
}

fn refuse<T>(problem: impl ToString, help: &'static str) -> Result<T, Refusal> {
    Err(Refusal(problem.to_string(), help))
}

/// Adds a member's checksums to the first that came, and returns the tick of one that differs.
fn compare(first: &mut Vec<u64>, from: Tick, hashes: &[u64], member: &mut Member) -> Result<Option<Tick>, Refusal> {
    if from.index() > first.len() || from.index() + hashes.len() > member.last_tick_sent().index() + 1 {
        return refuse("it sent checksums of ticks that it has not been sent", "");
    }
    member.checked = from + hashes.len() as u32;
    let known = &first[from.index()..];
    let differing = known.iter().zip(hashes).position(|(first, own)| first != own);
    first.extend_from_slice(hashes.get(known.len()..).unwrap_or_default());
    Ok(differing.map(|offset| from + offset as u32))
}

impl Room {
    pub fn new(joining: &mut JoinRequest, now: Instant) -> Result<Self, Refusal> {
        let name = joining.game_name.clone();
        let may_create = joining.resumption.is_none() && joining.role == Role::Play;
        let (Some(start), true) = (joining.start.take(), may_create) else {
            return refuse(format!("the relay has no game `{name}`"), "See which there are with --list.");
        };
        let bytes = start.level.cbor.bytes().len() + start.tuning.cbor.bytes().len();
        let history = History::checked(start).or_else(|error| refuse(error, ""))?;
        if name.is_empty()
            || matches!(joining.game.pace, Pace::TicksPerSecond(rate) if !(1..=limits::TICKS_PER_SECOND).contains(&rate))
        {
            return refuse(format!("a game needs a name, and 1 to {} ticks a second", limits::TICKS_PER_SECOND), "");
        }
        let seats = (0..history.start.players).map(|_| Seat::default()).collect();
        Ok(Self {
            name,
            status: Default::default(),
            game: joining.game.clone(),
            history,
            bytes,
            seats,
            members: Default::default(),
            tickets: Vec::new(),
            checksums: Default::default(),
            exact_checksums: Vec::new(),
            states: Default::default(),
            next_tick: now,
            last_left: now,
        })
    }

    pub fn listing(&self) -> GameListing {
        GameListing {
            name: self.name.clone(),
            game: sanitize(&self.game.name, limits::NAME_CHARACTERS),
            seats: self.seats.len(),
            seated: self.status.seats.iter().flatten().count(),
            is_waiting: self.status.phase == RoomPhase::Waiting,
            ticks: self.history.last_tick(),
        }
    }

    pub fn knows(&self, ticket: u64) -> bool {
        self.tickets.iter().any(|(own, _)| *own == ticket)
    }

    pub fn is_abandoned(&self, now: Instant) -> bool {
        self.members.is_empty()
            && (matches!(self.status.phase, RoomPhase::Waiting | RoomPhase::Ended) || now - self.last_left > KEPT_EMPTY)
    }

    /// Returns the name by which the newcomer is known.
    pub fn admit(
        &mut self,
        id: PeerId,
        joining: &JoinRequest,
        outbox: SyncSender<ServerMessage>,
        now: Instant,
    ) -> Result<String, Refusal> {
        let ours = &self.game;
        let theirs = &joining.game;
        if (&ours.name, &ours.version, &ours.controls, ours.pace, &ours.hash)
            != (&theirs.name, &theirs.version, &theirs.controls, theirs.pace, &theirs.hash)
        {
            let [ours, theirs] = [ours, theirs].map(|game| sanitize(&game.title(), limits::REASON_CHARACTERS));
            let detail = if ours == theirs { ", with other controls or another tick rate" } else { "" };
            return refuse(
                format!("`{}` is a game of {ours}, and this program plays {theirs}{detail}", self.name),
                "Use the same game and version on both.",
            );
        }
        let returning = joining
            .resumption
            .and_then(|resumption| self.tickets.iter().find(|(ticket, _)| *ticket == resumption.ticket).copied());
        // Its old connection may not have been missed yet.
        self.members.retain(|_, member| returning.is_none_or(|(ticket, _)| member.ticket != ticket));
        let is_free = |seat: &usize| self.members.values().all(|member| member.seat != Some(*seat));
        let seat = match returning {
            Some((_, seat)) => seat.filter(is_free),
            None if joining.role == Role::Play => (0..self.seats.len()).find(is_free),
            None => None,
        };
        if seat.is_none() && self.members.values().filter(|member| member.seat.is_none()).count() >= limits::WATCHERS {
            return refuse(format!("the game has its limit of {} watchers", limits::WATCHERS), "Try later.");
        }
        let ticket = returning
            .map_or_else(super::server::random, |(ticket, _)| Ok(ticket))
            .or_else(|error| refuse(error, ""))?;
        self.tickets.retain(|(own, _)| *own != ticket);
        self.tickets.drain(..self.tickets.len().saturating_sub(MAX_TICKETS));
        self.tickets.push((ticket, seat));

        let usual = seat.map_or("a watcher".to_owned(), |seat| format!("player {}", seat + 1));
        let name =
            Some(sanitize(&joining.own_name, limits::NAME_CHARACTERS)).filter(|name| !name.is_empty()).unwrap_or(usual);
        let welcome =
            Welcome { start: self.history.start.clone(), game: self.game.clone(), seat, ticket, knows_markers: true };
        let _ = outbox.try_send(ServerMessage::Welcome(Box::new(welcome)));
        let told =
            joining.resumption.map_or((Tick::ZERO, 0), |known| (known.tick.min(self.history.last_tick()), known.edits));
        let mut member = Member::new(name.clone(), ticket, seat, outbox, told);
        member.knows_markers = joining.knows_markers;
        self.members.insert(id, member);
        self.update_members();
        if self.status.phase == RoomPhase::Waiting && self.status.seats.iter().all(Option::is_some) {
            self.status.phase = RoomPhase::Running;
            self.next_tick = now + GRACE;
        }
        Ok(name)
    }

    pub fn release(&mut self, id: PeerId, now: Instant) -> Option<(String, SyncSender<ServerMessage>)> {
        let member = self.members.remove(&id)?;
        if let Some(seat) = member.seat {
            self.seats[seat] = Seat::default();
        }
        self.last_left = now;
        self.update_members();
        Some((member.name, member.outbox))
    }

    fn update_members(&mut self) {
        let in_seat = |seat: Option<usize>| {
            self.members.values().filter(move |member| member.seat == seat).map(|member| member.name.clone())
        };
        self.status.seats = (0..self.seats.len()).map(|seat| in_seat(Some(seat)).next()).collect();
        self.status.watchers = in_seat(None).collect();
    }

    pub fn run_message(&mut self, id: PeerId, message: ClientMessage, now: Instant) -> Result<(), Refusal> {
        let Some(member) = self.members.get_mut(&id) else { return Ok(()) };
        let last_tick = self.history.last_tick();
        let by = member.name.clone();
        let is_too_large = |player_input: &PlayerInput| player_input.heap_bytes() > limits::COMMAND_BYTES;
        let is_raw = |player_input: &PlayerInput| player_input.raw.is_some() && !self.game.controls.raw;
        match (message, member.seat.map(|seat| &mut self.seats[seat]), &self.status.phase) {
            (ClientMessage::List | ClientMessage::Join(_), ..) => return refuse("it is in a game already", ""),
            (ClientMessage::Input(player_input), ..) if is_raw(&player_input) => return refuse(NO_RAW_INPUT, ""),
            (ClientMessage::Plan(_, player_inputs), ..) if player_inputs.iter().any(is_raw) => {
                return refuse(NO_RAW_INPUT, "");
            }
            (ClientMessage::Input(player_input), Some(seat), _) if !is_too_large(&player_input) => {
                seat.hold(player_input, now)
            }
            (ClientMessage::Plan(from, player_inputs), Some(seat), _) if !player_inputs.iter().any(is_too_large) => {
                seat.plan(from, player_inputs, last_tick)
            }
            (ClientMessage::Input(_) | ClientMessage::Plan(..), Some(_), _) => {
                return refuse(format!("a tick's commands are over the limit of {} bytes", limits::COMMAND_BYTES), "");
            }
            (ClientMessage::DoneAt(tick), Some(seat), _) => seat.done_at = Some(tick),
            (ClientMessage::Pause { at, reason }, _, phase @ (RoomPhase::Running | RoomPhase::Paused { .. })) => {
                // Of two breakpoints that are hit at once, the earlier stands.
                let at = at.map_or(last_tick, |at| at.min(last_tick));
                if !matches!(phase, RoomPhase::Paused { at: earlier, .. } if *earlier <= at) {
                    self.status.phase =
                        RoomPhase::Paused { at, by, reason: sanitize(&reason, limits::REASON_CHARACTERS) };
                }
            }
            (ClientMessage::Step, _, RoomPhase::Running | RoomPhase::Paused { .. }) => {
                self.status.phase = RoomPhase::Paused { at: last_tick + 1, by, reason: "one step".to_owned() };
                self.play_a_tick(now);
            }
            (ClientMessage::Resume, _, RoomPhase::Paused { .. }) => {
                self.status.phase = RoomPhase::Running;
                self.next_tick = now;
            }
            (
                ClientMessage::Edit(mut change),
                _,
                RoomPhase::Waiting | RoomPhase::Running | RoomPhase::Paused { .. },
            ) => {
                // All must apply it alike.
                if let Change::State { keeps_markers, .. } = &mut change {
                    *keeps_markers &= self.members.values().all(|member| member.knows_markers);
                }
                let (Change::Level(Content { cbor, .. })
                | Change::Tuning(Content { cbor, .. })
                | Change::State { value: cbor, .. }) = &change;
                self.bytes += cbor.bytes().len() + change.to_string().len() + size_of::<Edit>();
                if self.bytes > limits::GAME_BYTES {
                    self.bytes -= cbor.bytes().len();
                    return refuse("the game's edits are over the relay's limit", "Start a new game.");
                }
                self.history.add_edit(Edit { tick: last_tick, change });
            }
            (ClientMessage::Checksums(from, hashes), ..) => {
                let differing = compare(&mut self.checksums, from, &hashes, member)?;
                self.status.mismatch = self.status.mismatch.or(differing);
            }
            (ClientMessage::BothChecksums(from, pairs), ..) => {
                let [hashes, exact] = [0, 1].map(|kind| pairs.iter().map(|pair| pair[kind]).collect::<Vec<_>>());
                let differing = compare(&mut self.checksums, from, &hashes, member)?;
                let exactly = compare(&mut self.exact_checksums, from, &exact, member)?;
                if self.status.mismatch.is_none() {
                    self.status.mismatch = differing.into_iter().chain(exactly).min();
                    self.status.is_marker_mismatch = self.status.mismatch != differing;
                }
            }
            (ClientMessage::State(tick, state), ..) => {
                let is_new = self.states.len() < 2 && self.states.iter().all(|(_, known)| *known != state);
                if self.status.mismatch == Some(tick) && is_new {
                    self.states.push((by, state));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Plays what is due and tells the members. Returns when the next tick is due, if one will be.
    pub fn advance(&mut self, now: Instant) -> Option<Instant> {
        let rate = if let Pace::TicksPerSecond(rate) = self.game.pace { rate } else { TURNS_PER_SECOND };
        let has_players = self.status.seats.iter().any(Option::is_some);
        self.next_tick = self.next_tick.max(now.checked_sub(MAX_CATCHING_UP).unwrap_or(now));
        while self.status.phase == RoomPhase::Running && has_players && self.next_tick <= now {
            self.next_tick += Duration::from_secs(1) / rate;
            let last_tick = self.history.last_tick();
            let taken = self.members.values().filter_map(|member| member.seat);
            let is_done =
                taken.map(|seat| self.seats[seat].done_at).all(|done_at| done_at.is_some_and(|tick| tick <= last_tick));
            if is_done || self.bytes > limits::GAME_BYTES || last_tick >= Tick::LIMIT {
                self.status.phase = RoomPhase::Ended;
            } else if self.game.pace != Pace::Turns || self.seats.iter().any(|seat| seat.has_a_move(last_tick + 1)) {
                self.play_a_tick(now);
            }
        }
        self.status.is_settled = self.status.phase == RoomPhase::Ended
            && self.members.values().all(|member| member.checked > self.history.last_tick());
        for member in self.members.values_mut() {
            member.send(&self.history, &self.status, &self.states);
        }
        (self.status.phase == RoomPhase::Running && has_players).then_some(self.next_tick)
    }

    fn play_a_tick(&mut self, now: Instant) {
        let last_tick = self.history.last_tick();
        let player_inputs: Vec<_> = self.seats.iter_mut().map(|seat| seat.take_input(last_tick + 1, now)).collect();
        let is_new = self.history.inputs.at(last_tick) != player_inputs;
        self.bytes += size_of::<[u64; 2]>();
        if is_new {
            self.bytes +=
                player_inputs.iter().map(|input| size_of::<PlayerInput>() + input.heap_bytes()).sum::<usize>();
        }
        self.history.inputs.push(&player_inputs, 1);
    }
}
