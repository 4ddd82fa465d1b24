//! The messages. Each is one binary WebSocket message, in CBOR.

use serde::{Deserialize, Serialize};

use crate::base::Tick;
use crate::game::{GameInfo, PlayerInput};
use crate::inspect::{CborValue, HashVersion};
use crate::session::GameHeader;
use crate::sim::{Change, Edit, Start};

pub const VERSION: u32 = 1;
/// The oldest hash, so that every release can play together. A relay admits only clients that name it.
pub const WIRE_HASH: HashVersion = HashVersion::V1;

/// A client's first message. It keeps this form in every version, so that a mismatch can be named.
#[derive(Serialize, Deserialize)]
pub struct Greeting {
    pub protocol: u32,
    #[serde(default)]
    pub token: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ClientMessage {
    List,
    Join(Box<JoinRequest>),
    /// What is held now, until further notice or a stall.
    Input(PlayerInput),
    /// A script's inputs for the ticks from this one on.
    Plan(Tick, Vec<PlayerInput>),
    /// This player has nothing more to play after this tick.
    DoneAt(Tick),
    /// With the tick that all cursors go to, if not the newest.
    Pause {
        at: Option<Tick>,
        reason: String,
    },
    Step,
    Resume,
    Edit(Change),
    /// By [`WIRE_HASH`].
    Checksums(Tick, Vec<u64>),
    /// By [`WIRE_HASH`] and by the hash that sees markers. Only for a relay that knows markers.
    BothChecksums(Tick, Vec<[u64; 2]>),
    State(Tick, CborValue),
    Heartbeat,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JoinRequest {
    pub game_name: String,
    pub own_name: String,
    pub game: GameHeader,
    #[serde(rename = "wish")]
    pub role: Role,
    /// With which the game is created, if there is none of that name.
    pub start: Option<Start>,
    pub resumption: Option<ResumePoint>,
    /// Whether the client tells `Some(())` from `None`.
    #[serde(default)]
    pub knows_markers: bool,
}

impl JoinRequest {
    pub fn new(game_name: String, own_name: String, info: &GameInfo, role: Role, start: Option<Start>) -> Self {
        let game = GameHeader { hash: WIRE_HASH.name().to_owned(), ..GameHeader::of(info) };
        Self { game_name, own_name, game, role, start, resumption: None, knows_markers: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// Or watch, if no seat is free.
    Play,
    Watch,
}

/// How far a client had come when it lost its connection.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ResumePoint {
    pub ticket: u64,
    pub tick: Tick,
    pub edits: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ServerMessage {
    /// The last message on its connection. It keeps this form in every version.
    Refused {
        problem: String,
        #[serde(rename = "mend")]
        help: String,
    },
    Games(Vec<GameListing>),
    Welcome(Box<Welcome>),
    /// The ticks after `after`, and edits that have not been sent yet.
    Ticks {
        after: Tick,
        runs: Vec<(u32, Vec<PlayerInput>)>,
        edits: Vec<Edit>,
    },
    /// Sent once the ticks that it speaks of have been.
    Status(RoomStatus),
    /// A member's state on the tick of the mismatch.
    State {
        from: String,
        state: CborValue,
    },
    Heartbeat,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Welcome {
    pub start: Start,
    /// That of whoever created the game.
    pub game: GameHeader,
    pub seat: Option<usize>,
    pub ticket: u64,
    /// Whether the relay takes [`ClientMessage::BothChecksums`].
    #[serde(default)]
    pub knows_markers: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomStatus {
    pub phase: RoomPhase,
    /// Who is in each seat.
    pub seats: Vec<Option<String>>,
    pub watchers: Vec<String>,
    /// The first tick on which two members' checksums differed.
    pub mismatch: Option<Tick>,
    /// The states on that tick differ in their markers alone.
    #[serde(default)]
    pub is_marker_mismatch: bool,
    /// Once it has ended: whether every member's checksums are in.
    pub is_settled: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoomPhase {
    #[default]
    Waiting,
    Running,
    Paused {
        at: Tick,
        by: String,
        reason: String,
    },
    Ended,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameListing {
    pub name: String,
    pub game: String,
    pub seats: usize,
    pub seated: usize,
    pub is_waiting: bool,
    pub ticks: Tick,
}

impl GameListing {
    pub fn describe(&self) -> String {
        let progress = if self.is_waiting {
            "waiting for players".to_owned()
        } else {
            format!("in progress at tick {}", self.ticks)
        };
        format!("{}, {} of {} seats taken, {progress}", self.game, self.seated, self.seats)
    }
}

/// A peer's text on one line, without the characters that would drive a terminal or reorder a line.
pub fn sanitize(text: &str, max_characters: usize) -> String {
    let is_unfit = |c: char| {
        c.is_control() || matches!(c, '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    text.trim()
        .chars()
        .take(max_characters)
        .map(|c| if is_unfit(c) { char::REPLACEMENT_CHARACTER } else { c })
        .collect()
}
