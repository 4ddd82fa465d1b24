//! What each kind of chunk holds. All are CBOR.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::chunk::{Requirement, Tag};
use crate::base::{Error, Tick, TickRange};
use crate::game::PlayerInput;
use crate::game::random::Streams;
use crate::inspect::Path;
use crate::session::{BranchId, Checksums, Fork, Inputs};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChunkKind {
    Game,
    Annotations,
    /// A level, tuning or state, which later chunks name by its position among these.
    Data,
    /// As `Data`, for one that ends as an earlier one does, such as a level with the same art.
    SharedData,
    Branch,
    Edit,
    Ticks,
    /// As `Ticks`. It has its own tag, so that a reader that would drop the raw input refuses the file.
    RawTicks,
    Keyframe,
    Samples,
    Marks,
    Crash,
    Head,
    End,
}

const KINDS: [(ChunkKind, &Tag, Requirement); 14] = [
    (ChunkKind::Game, b"GAME", Requirement::Required),
    (ChunkKind::Annotations, b"NOTE", Requirement::Optional),
    (ChunkKind::Data, b"DATA", Requirement::Required),
    (ChunkKind::SharedData, b"TAIL", Requirement::Required),
    (ChunkKind::Branch, b"BRCH", Requirement::Required),
    (ChunkKind::Edit, b"EDIT", Requirement::Required),
    (ChunkKind::Ticks, b"TICK", Requirement::Required),
    (ChunkKind::RawTicks, b"RAWT", Requirement::Required),
    (ChunkKind::Keyframe, b"SNAP", Requirement::Optional),
    (ChunkKind::Samples, b"SMPL", Requirement::Required),
    (ChunkKind::Marks, b"MARK", Requirement::Optional),
    (ChunkKind::Crash, b"CRSH", Requirement::Required),
    (ChunkKind::Head, b"HEAD", Requirement::Required),
    (ChunkKind::End, b"DONE", Requirement::Required),
];

impl ChunkKind {
    pub fn from_tag(tag: Tag) -> Option<Self> {
        KINDS.iter().find(|(_, own, _)| **own == tag).map(|(kind, ..)| *kind)
    }

    pub fn framing(self) -> (Tag, Requirement) {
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
    pub origin: StoredOrigin,
}

#[derive(Serialize, Deserialize)]
pub enum StoredOrigin {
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
    rest: Vec<PlayerInput>,
}

impl StoredInputs {
    pub fn of(inputs: &Inputs, range: TickRange) -> Self {
        let player_inputs = || inputs.runs_in(range).flat_map(|(_, player_inputs)| player_inputs);
        let mut rest: Vec<_> = player_inputs()
            .map(|player_input| PlayerInput {
                controller: player_input.controller.with_buttons(0),
                ..player_input.clone()
            })
            .collect();
        if rest.iter().all(|player_input| *player_input == PlayerInput::default()) {
            rest.clear();
        }
        Self {
            lengths: inputs.runs_in(range).map(|(run, _)| run.count()).collect(),
            buttons: player_inputs().map(|player_input| player_input.controller.buttons()).collect(),
            rest,
        }
    }

    pub fn chunk_kind(&self) -> ChunkKind {
        if self.rest.iter().any(|rest| rest.raw.is_some()) { ChunkKind::RawTicks } else { ChunkKind::Ticks }
    }

    pub fn append_to(self, inputs: &mut Inputs, players: usize) -> Result<(), Error> {
        if self.buttons.len() != self.lengths.len() * players || ![0, self.buttons.len()].contains(&self.rest.len()) {
            return Err(Error::new("its columns of inputs differ in length"));
        }
        let rest = self.rest.into_iter().chain(std::iter::repeat_with(PlayerInput::default));
        let mut player_inputs = self
            .buttons
            .into_iter()
            .zip(rest)
            .map(|(buttons, rest)| PlayerInput { controller: rest.controller.with_buttons(buttons), ..rest });
        self.lengths
            .into_iter()
            .try_for_each(|ticks| inputs.push_checked(&player_inputs.by_ref().take(players).collect::<Vec<_>>(), ticks))
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredKeyframe {
    pub tick: Tick,
    pub data: DataId,
    pub streams: Streams,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub view: Option<DataId>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredState {
    pub data: DataId,
    pub streams: Streams,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub view: Option<DataId>,
}

#[derive(Serialize, Deserialize)]
pub struct SharedData {
    #[serde(with = "serde_bytes")]
    pub start: Vec<u8>,
    /// The rest is this many bytes from the end of `earlier`.
    pub tail_bytes: usize,
    pub earlier: DataId,
}
