//! The messages. Each is one binary WebSocket message, in CBOR.

use serde::{Deserialize, Serialize};

use crate::base::Tick;
use crate::game::{Facts, Frame};
use crate::inspect::{Document, HashVersion};
use crate::session::GameInfo;
use crate::sim::{Change, Edit, Start};

pub const VERSION: u32 = 1;
/// The one that every release has. A relay admits only members that name the same.
pub const WIRE_HASH: HashVersion = HashVersion::V1;

/// A client's first message. It keeps this form in every version, so that a mismatch can be named.
#[derive(Serialize, Deserialize)]
pub struct Greeting {
    pub protocol: u32,
    #[serde(default)]
    pub token: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Order {
    List,
    Join(Box<Joining>),
    /// What is held now, until further notice or a stall.
    Input(Frame),
    /// A script's frames for the ticks from this one on.
    Plan(Tick, Vec<Frame>),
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
    State(Tick, Document),
    Heartbeat,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Joining {
    pub game_name: String,
    pub own_name: String,
    pub game: GameInfo,
    pub wish: Wish,
    /// With which the game is created, if there is none of that name.
    pub start: Option<Start>,
    pub resumption: Option<Resumption>,
    /// Whether the client tells `Some(())` from `None`.
    #[serde(default)]
    pub knows_markers: bool,
}

impl Joining {
    pub fn new(game_name: String, own_name: String, facts: &Facts, wish: Wish, start: Option<Start>) -> Self {
        let game = GameInfo { hash: WIRE_HASH.name().to_owned(), ..GameInfo::of(facts) };
        Self { game_name, own_name, game, wish, start, resumption: None, knows_markers: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wish {
    /// Or watch, if no seat is free.
    Play,
    Watch,
}

/// How far a client had come when it lost its connection.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Resumption {
    pub ticket: u64,
    pub tick: Tick,
    pub edits: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum News {
    /// The last message on its connection. It keeps this form in every version.
    Refused {
        problem: String,
        mend: String,
    },
    Games(Vec<Listing>),
    Welcome(Box<Welcome>),
    /// The ticks after `after`, and edits that have not been sent yet.
    Ticks {
        after: Tick,
        runs: Vec<(u32, Vec<Frame>)>,
        edits: Vec<Edit>,
    },
    /// Sent once the ticks that it speaks of have been.
    Status(Status),
    /// A member's state on the tick of the mismatch.
    State {
        from: String,
        state: Document,
    },
    Heartbeat,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Welcome {
    pub start: Start,
    /// That of whoever created the game.
    pub game: GameInfo,
    pub seat: Option<usize>,
    pub ticket: u64,
    /// Whether the relay takes [`Order::BothChecksums`].
    #[serde(default)]
    pub knows_markers: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    pub phase: Phase,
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
pub enum Phase {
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
pub struct Listing {
    pub name: String,
    pub game: String,
    pub seats: usize,
    pub seated: usize,
    pub is_waiting: bool,
    pub ticks: Tick,
}

impl Listing {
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
pub fn plain(text: &str, most_characters: usize) -> String {
    let is_unfit = |c: char| {
        c.is_control() || matches!(c, '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    text.trim()
        .chars()
        .take(most_characters)
        .map(|c| if is_unfit(c) { char::REPLACEMENT_CHARACTER } else { c })
        .collect()
}
