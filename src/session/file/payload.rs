//! What each kind of chunk holds. All are CBOR.

use serde::{Deserialize, Serialize};

use super::chunk::{Need, Tag};
use crate::base::Tick;
use crate::game::Frame;
use crate::game::random::Streams;
use crate::inspect::Path;
use crate::session::{BranchId, Checksums, Fork};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Game,
    Annotations,
    /// A level, tuning or state, which later chunks name by its position among these.
    Data,
    Branch,
    Edit,
    Ticks,
    Keyframe,
    Marks,
    Crash,
    Head,
    End,
}

const KINDS: [(Kind, &Tag, Need); 11] = [
    (Kind::Game, b"GAME", Need::Required),
    (Kind::Annotations, b"NOTE", Need::Optional),
    (Kind::Data, b"DATA", Need::Required),
    (Kind::Branch, b"BRCH", Need::Required),
    (Kind::Edit, b"EDIT", Need::Required),
    (Kind::Ticks, b"TICK", Need::Required),
    (Kind::Keyframe, b"SNAP", Need::Optional),
    (Kind::Marks, b"MARK", Need::Optional),
    (Kind::Crash, b"CRSH", Need::Required),
    (Kind::Head, b"HEAD", Need::Required),
    (Kind::End, b"DONE", Need::Required),
];

impl Kind {
    pub fn from_tag(tag: Tag) -> Option<Self> {
        KINDS.iter().find(|(_, own, _)| **own == tag).map(|(kind, ..)| *kind)
    }

    pub fn framing(self) -> (Tag, Need) {
        let (_, tag, need) = KINDS[self as usize];
        (*tag, need)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct DataId(pub usize);

#[derive(Serialize, Deserialize)]
pub struct OnBranch<T> {
    pub branch: BranchId,
    pub value: T,
}

#[derive(Serialize, Deserialize)]
pub struct BranchHead {
    pub name: String,
    pub fork: Option<Fork>,
    pub origin: Origin,
}

#[derive(Serialize, Deserialize)]
pub enum Origin {
    Own {
        seed: u64,
        players: usize,
        level: StoredContent,
        tuning: StoredContent,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        snapshot: Option<StoredState>,
    },
    /// The parent's set-up, and all that leads to its state at this tick.
    Parent { until: Tick },
}

#[derive(Serialize, Deserialize)]
pub struct StoredContent {
    pub name: String,
    pub data: DataId,
}

#[derive(Serialize, Deserialize)]
pub struct StoredEdit {
    pub tick: Tick,
    pub change: StoredChange,
}

#[derive(Serialize, Deserialize)]
pub enum StoredChange {
    Level(StoredContent),
    Tuning(StoredContent),
    State { path: Path, data: DataId },
}

#[derive(Serialize, Deserialize)]
pub struct StoredTicks {
    /// A number of ticks, and each player's frame for them.
    pub inputs: Vec<(u32, Vec<Frame>)>,
    pub checksums: Checksums,
}

#[derive(Serialize, Deserialize)]
pub struct StoredKeyframe {
    pub tick: Tick,
    pub data: DataId,
    pub streams: Streams,
}

#[derive(Serialize, Deserialize)]
pub struct StoredState {
    pub data: DataId,
    pub streams: Streams,
}
