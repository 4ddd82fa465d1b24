//! What each kind of chunk holds. All are CBOR.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::chunk::{Need, Tag};
use crate::base::{Error, Tick, TickRange};
use crate::game::Frame;
use crate::game::random::Streams;
use crate::inspect::Path;
use crate::session::{BranchId, Checksums, Fork, Inputs};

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
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub was: BTreeMap<Path, String>,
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
    State {
        path: Path,
        data: DataId,
        #[serde(default)]
        keeps_markers: bool,
    },
}

#[derive(Serialize, Deserialize)]
pub struct StoredTicks {
    pub inputs: StoredInputs,
    pub checksums: Option<Checksums>,
}

/// Runs of unchanging input, by column, which packs far better than by run.
#[derive(Default, Serialize, Deserialize)]
pub struct StoredInputs {
    /// The number of ticks in each run.
    pub lengths: Vec<u32>,
    /// For each run, each player's buttons.
    buttons: Vec<u64>,
    /// In the same order, the rest of each frame; empty if there is nothing but buttons.
    rest: Vec<Frame>,
}

impl StoredInputs {
    pub fn of(inputs: &Inputs, range: TickRange) -> Self {
        let frames = || inputs.runs_in(range).flat_map(|(_, frames)| frames);
        let mut rest: Vec<_> =
            frames().map(|frame| Frame { pad: frame.pad.with_buttons(0), ..frame.clone() }).collect();
        if rest.iter().all(|frame| *frame == Frame::default()) {
            rest.clear();
        }
        Self {
            lengths: inputs.runs_in(range).map(|(run, _)| run.count()).collect(),
            buttons: frames().map(|frame| frame.pad.buttons()).collect(),
            rest,
        }
    }

    pub fn append_to(self, inputs: &mut Inputs, players: usize) -> Result<(), Error> {
        if self.buttons.len() != self.lengths.len() * players || ![0, self.buttons.len()].contains(&self.rest.len()) {
            return Err(Error::new("its columns of inputs differ in length"));
        }
        let rest = self.rest.into_iter().chain(std::iter::repeat_with(Frame::default));
        let mut frames = self
            .buttons
            .into_iter()
            .zip(rest)
            .map(|(buttons, rest)| Frame { pad: rest.pad.with_buttons(buttons), ..rest });
        self.lengths
            .into_iter()
            .try_for_each(|ticks| inputs.push_checked(&frames.by_ref().take(players).collect::<Vec<_>>(), ticks))
    }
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
