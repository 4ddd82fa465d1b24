//! From chunks back to a session, as far as they are good.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::chunk::{Chunk, ChunkReader, Damage, ForeignChunk, Requirement};
use super::payload::{
    BranchHead, ChunkKind, DataId, OnBranch, SharedData, StoredChange, StoredContent, StoredEdit, StoredKeyframe,
    StoredOrigin, StoredState, StoredTicks,
};
use crate::base::Error;
use crate::inspect::CborValue;
use crate::session::annotations::StoredAnnotations;
use crate::session::{Branch, BranchId, GameHeader, History, Keyframe, Samples, Session};
use crate::sim::{Change, Content, Edit, SavedState, Start};

const MAX_BRANCHES: usize = 10_000;
const MAX_INHERITED_BYTES: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Complete,
    /// Cut short, or still being written.
    Open {
        at_byte: usize,
    },
    Damaged {
        at_byte: usize,
    },
}

impl Ending {
    pub fn warning(self, history: &History) -> Option<String> {
        let last_tick = history.last_tick();
        let problem = match self {
            Self::Complete => return None,
            Self::Open { .. } if history.crash.is_some() => {
                return Some("The recording was not closed after its crash.".to_owned());
            }
            Self::Open { at_byte } => format!("is cut short after byte {at_byte}, or is still being written"),
            Self::Damaged { at_byte } => format!("is damaged after byte {at_byte}"),
        };
        Some(format!("The file {problem}. It is good up to tick {last_tick}; for the rest, copy it again."))
    }
}

pub fn decode(bytes: &[u8]) -> Result<(Session, Ending), Error> {
    let mut chunks = ChunkReader::new(bytes)?;
    let mut parts = SessionParts::default();
    let ending = loop {
        let at_byte = chunks.offset;
        let chunk = match chunks.next_chunk() {
            Ok(chunk) => chunk,
            Err(Damage::Cut) => break Ending::Open { at_byte },
            Err(Damage::Damaged) => break Ending::Damaged { at_byte },
            Err(Damage::TooLarge) => return Err(Error::new("the session expands to more than the limit of 1 GiB")),
        };
        if ChunkKind::from_tag(chunk.tag) == Some(ChunkKind::End) {
            break Ending::Complete;
        }
        let place = format!("the `{}` chunk at byte {at_byte}", chunk.tag.escape_ascii());
        parts.absorb(chunk).map_err(|error| error.during(place))?;
    };
    let SessionParts { game, mut branches, head, annotations, foreign, .. } = parts;
    let (Some(game), [_, ..]) = (game, &branches[..]) else {
        let message = format!("the session is cut or damaged after byte {}, before its set-up ends", chunks.offset);
        return Err(Error::new(message).help("Nothing can be replayed from it. Copy it again from where it came."));
    };
    for Branch { history, .. } in &mut branches {
        let history = Arc::make_mut(history);
        history.truncate(history.last_tick());
    }
    Ok((Session::from_stored(game, branches, head, annotations, foreign)?, ending))
}

#[derive(Default)]
struct SessionParts {
    game: Option<GameHeader>,
    data: Vec<CborValue>,
    branches: Vec<Branch>,
    head: BranchId,
    annotations: StoredAnnotations,
    foreign: Vec<ForeignChunk>,
    /// What branches and levels have copied from earlier ones, which costs the file nothing.
    inherited_bytes: usize,
}

fn parse<T: DeserializeOwned>(payload: &[u8]) -> Result<T, Error> {
    ciborium::from_reader(payload).map_err(Error::new)
}

impl SessionParts {
    fn absorb(&mut self, Chunk { tag, need, payload }: Chunk) -> Result<(), Error> {
        match ChunkKind::from_tag(tag) {
            None if need == Requirement::Required => {
                return Err(Error::new("it is needed, and this program does not know it")
                    .help("Open the file with a newer Tickscope."));
            }
            None => self.foreign.push(ForeignChunk { tag, payload }),
            Some(ChunkKind::Game) => self.game.insert(parse(&payload)?).check().map(drop)?,
            Some(ChunkKind::Annotations) => self.annotations = parse(&payload)?,
            Some(ChunkKind::Data) => self.data.push(CborValue::from_bytes(payload)),
            Some(ChunkKind::SharedData) => self.add_shared_data(parse(&payload)?)?,
            Some(ChunkKind::Branch) => self.add_branch(parse(&payload)?)?,
            Some(ChunkKind::Edit) => self.add_edit(parse(&payload)?)?,
            Some(ChunkKind::Ticks | ChunkKind::RawTicks) => self.add_ticks(parse(&payload)?)?,
            Some(ChunkKind::Keyframe) => self.add_keyframe(parse(&payload)?)?,
            Some(ChunkKind::Samples) => {
                let OnBranch { branch, value } = parse(&payload)?;
                self.history(branch)?.samples = value;
            }
            Some(ChunkKind::Marks) => {
                let OnBranch { branch, value } = parse(&payload)?;
                self.branch(branch)?.marks = value;
            }
            Some(ChunkKind::Crash) => {
                let OnBranch { branch, value } = parse(&payload)?;
                self.history(branch)?.crash = Some(value);
            }
            Some(ChunkKind::Head) => {
                self.head = parse(&payload)?;
                self.branch(self.head)?;
            }
            Some(ChunkKind::End) => {}
        }
        Ok(())
    }

    fn add_shared_data(&mut self, SharedData { mut start, tail_bytes, earlier }: SharedData) -> Result<(), Error> {
        let earlier = self.data.get(earlier.0).map(CborValue::bytes);
        let tail = earlier.and_then(|bytes| bytes.get(bytes.len().checked_sub(tail_bytes)?..));
        let tail = tail.ok_or_else(|| Error::new("it refers to data that the file does not have"))?;
        self.inherited_bytes += tail.len();
        if self.inherited_bytes > MAX_INHERITED_BYTES {
            return Err(Error::new("the versions of the level are over the limit of 1 GiB together"));
        }
        start.extend_from_slice(tail);
        self.data.push(CborValue::from_bytes(start));
        Ok(())
    }

    fn add_branch(&mut self, BranchHead { name, fork, origin }: BranchHead) -> Result<(), Error> {
        if self.branches.len() >= MAX_BRANCHES || self.inherited_bytes > MAX_INHERITED_BYTES {
            return Err(Error::new(format!("the branches are over the limit of {MAX_BRANCHES}, or of 1 GiB together")));
        }
        let parent = fork.map(|fork| self.history(fork.parent)).transpose()?;
        let history = match origin {
            StoredOrigin::Parent { until } => {
                let mut inherited = parent.ok_or_else(|| Error::new("it continues no parent"))?.leading_to(until);
                inherited.keyframes = Vec::new();
                inherited.crash = None;
                inherited.samples = Samples::default();
                self.inherited_bytes += inherited.inputs.size_bytes()
                    + size_of_val(inherited.edits())
                    + inherited.checksums.next_tick().index();
                inherited
            }
            StoredOrigin::Own { seed, players, level, tuning, snapshot } => {
                let snapshot = snapshot.map(|stored| self.saved_state(stored)).transpose()?;
                History::checked(Start {
                    seed,
                    players,
                    level: self.content(level)?,
                    tuning: self.content(tuning)?,
                    snapshot,
                })?
            }
        };
        self.branches.push(Branch { name, fork, history: Arc::new(history), marks: Vec::new(), report: None });
        Ok(())
    }

    fn add_edit(&mut self, OnBranch { branch, value }: OnBranch<StoredEdit>) -> Result<(), Error> {
        let change = match value.change {
            StoredChange::Level(level) => Change::Level(self.content(level)?),
            StoredChange::Tuning(tuning) => Change::Tuning(self.content(tuning)?),
            StoredChange::State { path, data, keeps_markers } => {
                Change::State { path, value: self.cbor(data)?, keeps_markers }
            }
        };
        self.history(branch)?.restore_edit(Edit { tick: value.tick, change });
        Ok(())
    }

    fn add_ticks(&mut self, OnBranch { branch, value }: OnBranch<StoredTicks>) -> Result<(), Error> {
        let history = self.history(branch)?;
        value.inputs.append_to(&mut history.inputs, history.start.players)?;
        value.checksums.iter().try_for_each(|checksums| history.checksums.append(checksums))
    }

    fn add_keyframe(&mut self, OnBranch { branch, value }: OnBranch<StoredKeyframe>) -> Result<(), Error> {
        let StoredKeyframe { tick, data, streams, view } = value;
        let saved = self.saved_state(StoredState { data, streams, view })?;
        self.history(branch)?.add_keyframe(Keyframe { tick, saved });
        Ok(())
    }

    fn saved_state(&self, StoredState { data, streams, view }: StoredState) -> Result<SavedState, Error> {
        Ok(SavedState { state: self.cbor(data)?, streams, view: view.map(|view| self.cbor(view)).transpose()? })
    }

    fn branch(&mut self, id: BranchId) -> Result<&mut Branch, Error> {
        self.branches.get_mut(id.0).ok_or_else(|| Error::new(format!("it names branch {}, which does not exist", id.0)))
    }

    fn history(&mut self, id: BranchId) -> Result<&mut History, Error> {
        Ok(Arc::make_mut(&mut self.branch(id)?.history))
    }

    fn content(&self, StoredContent { name, data, was }: StoredContent) -> Result<Content, Error> {
        Ok(Content { name, cbor: self.cbor(data)?, was })
    }

    fn cbor(&self, id: DataId) -> Result<CborValue, Error> {
        self.data.get(id.0).cloned().ok_or_else(|| Error::new(format!("it names data {}, which does not exist", id.0)))
    }
}
