//! A session as chunks, all at once or as it grows.

use std::collections::HashMap;

use serde::Serialize;

use super::chunk::{ChunkWriter, Requirement};
use super::payload::{
    BranchHead, ChunkKind, DataId, OnBranch, SharedData, StoredChange, StoredContent, StoredEdit, StoredInputs,
    StoredKeyframe, StoredOrigin, StoredState, StoredTicks,
};
use crate::base::{Error, Tick, TickRange};
use crate::inspect::CborValue;
use crate::session::annotations::StoredAnnotations;
use crate::session::{Branch, BranchId, History, Lineage, Mark, Samples, Session};
use crate::sim::{Change, Content, Crash, Edit, SavedState};

/// Damage costs at most this many ticks before it, and the framing stays under 2% of the file.
const TICKS_PER_CHUNK: u32 = 4_096;

const RUNS_WORTH_PACKING_APART: usize = 64;
const LEAST_SHARED_BYTES: usize = 1_024;
const CONTENTS_COMPARED: usize = 8;

pub fn encode(session: &Session) -> Result<Vec<u8>, Error> {
    let mut appender = Appender::default();
    let mut bytes = appender.pending_bytes(session, Tick::LIMIT)?;
    appender.chunk(ChunkKind::End, &())?;
    bytes.append(&mut appender.chunks.bytes);
    Ok(bytes)
}

/// Remembers what a file holds, so that only what is new is written.
#[derive(Default)]
pub struct Appender {
    chunks: ChunkWriter,
    data: HashMap<u64, DataId>,
    long_contents: Vec<CborValue>,
    branches: Vec<Written>,
    annotations: StoredAnnotations,
    head: BranchId,
}

struct Written {
    name: String,
    last_tick: Tick,
    lineage: Lineage,
    next_checksum: Tick,
    edits: Vec<Edit>,
    keyframes: Vec<Tick>,
    samples: Samples,
    marks: Vec<Mark>,
    crash: Option<Crash>,
}

impl Written {
    fn is_start_of(&self, Branch { name, history, .. }: &Branch) -> bool {
        self.name == *name
            && self.last_tick <= history.last_tick()
            && self.lineage == history.lineage(self.last_tick)
            && self.next_checksum <= history.checksums.next_tick()
            && history.edits().starts_with(&self.edits)
            && (self.crash.is_none() || self.crash == history.crash)
    }
}

impl Appender {
    /// Whether `session` only adds to what has been written.
    pub fn can_continue(&self, session: &Session) -> bool {
        self.branches.len() <= session.branches.len()
            && self.branches.iter().zip(&session.branches).all(|(written, branch)| written.is_start_of(branch))
    }

    /// The bytes that bring the file up to date, as far as `limit`.
    pub fn pending_bytes(&mut self, session: &Session, limit: Tick) -> Result<Vec<u8>, Error> {
        if self.branches.is_empty() {
            self.chunks.begin_file();
            self.chunk(ChunkKind::Game, &session.game)?;
            for chunk in &session.foreign {
                self.chunks.write(chunk.tag, Requirement::Optional, &chunk.payload);
            }
        }
        let annotations = StoredAnnotations::of(session);
        if self.annotations != annotations {
            self.chunk(ChunkKind::Annotations, &annotations)?;
            self.annotations = annotations;
        }
        for (index, branch) in session.branches.iter().enumerate() {
            if index == self.branches.len() {
                self.declare(session, branch)?;
            }
            self.extend(BranchId(index), branch, limit)?;
        }
        if self.head != session.head {
            self.head = session.head;
            self.chunk(ChunkKind::Head, &session.head)?;
        }
        Ok(std::mem::take(&mut self.chunks.bytes))
    }

    fn declare(&mut self, session: &Session, branch: &Branch) -> Result<(), Error> {
        let history = &branch.history;
        let shared = branch.fork.and_then(|fork| {
            let parent = &session.branches[fork.parent.0].history;
            let written = &self.branches[fork.parent.0];
            let until = history.shared_until(parent)?.min(written.last_tick);
            let is_inheritable = written.next_checksum > until && is_same_up_to(history, parent, until);
            is_inheritable.then_some(until)
        });
        let origin = match shared {
            Some(until) => StoredOrigin::Parent { until },
            None => {
                let level = self.content(&history.start.level);
                let tuning = self.content(&history.start.tuning);
                let snapshot = history.start.snapshot.as_ref().map(|saved| self.saved_state(saved));
                StoredOrigin::Own { seed: history.start.seed, players: history.start.players, level, tuning, snapshot }
            }
        };
        let last_tick = shared.unwrap_or(Tick::ZERO);
        self.branches.push(Written {
            name: branch.name.clone(),
            last_tick,
            lineage: history.lineage(last_tick),
            next_checksum: shared.map_or(Tick::ZERO, |until| until + 1),
            edits: history.edits_before(last_tick).to_vec(),
            keyframes: Vec::new(),
            samples: Samples::default(),
            marks: Vec::new(),
            crash: None,
        });
        self.chunk(ChunkKind::Branch, &BranchHead { name: branch.name.clone(), fork: branch.fork, origin })
    }

    /// Edits go before the ticks that they affect, so that a cut file never replays wrongly.
    fn extend(&mut self, id: BranchId, branch: &Branch, limit: Tick) -> Result<(), Error> {
        let history = &branch.history;
        let end = history.last_tick().min(limit);
        for edit in history.edits_before(end + 1).iter().skip(self.branches[id.0].edits.len()) {
            self.branches[id.0].edits.push(edit.clone());
            let change = self.change(&edit.change);
            self.on_branch(ChunkKind::Edit, id, StoredEdit { tick: edit.tick, change })?;
        }
        // Before the checksums, which would otherwise pass for evidence in a cut file.
        if self.branches[id.0].samples != history.samples {
            self.branches[id.0].samples.clone_from(&history.samples);
            self.on_branch(ChunkKind::Samples, id, &history.samples)?;
        }
        if self.branches[id.0].marks != branch.marks {
            self.branches[id.0].marks.clone_from(&branch.marks);
            self.on_branch(ChunkKind::Marks, id, &branch.marks)?;
        }
        while let Some(ticks) = next_ticks(&mut self.branches[id.0], history, end) {
            let StoredTicks { inputs, checksums } = ticks;
            // Checksums are noise, which would spoil the packing of the inputs. They go first, so that no tick lacks one.
            if inputs.lengths.len() >= RUNS_WORTH_PACKING_APART {
                self.on_branch(ChunkKind::Ticks, id, StoredTicks { inputs: StoredInputs::default(), checksums })?;
                self.on_branch(inputs.chunk_kind(), id, StoredTicks { inputs, checksums: None })?;
            } else {
                self.on_branch(inputs.chunk_kind(), id, StoredTicks { inputs, checksums })?;
            }
        }
        if let Some(crash) =
            history.crash.as_ref().filter(|crash| crash.tick <= end && self.branches[id.0].crash.is_none())
        {
            self.branches[id.0].crash = Some(crash.clone());
            self.on_branch(ChunkKind::Crash, id, crash)?;
        }
        for keyframe in history.keyframes.iter().take_while(|keyframe| keyframe.tick <= end) {
            if !self.branches[id.0].keyframes.contains(&keyframe.tick) {
                self.branches[id.0].keyframes.push(keyframe.tick);
                let StoredState { data, streams, view } = self.saved_state(&keyframe.saved);
                self.on_branch(ChunkKind::Keyframe, id, StoredKeyframe { tick: keyframe.tick, data, streams, view })?;
            }
        }
        Ok(())
    }

    fn change(&mut self, change: &Change) -> StoredChange {
        match change {
            Change::Level(level) => StoredChange::Level(self.content(level)),
            Change::Tuning(tuning) => StoredChange::Tuning(self.content(tuning)),
            Change::State { path, value, keeps_markers } => {
                StoredChange::State { path: path.clone(), data: self.data(value), keeps_markers: *keeps_markers }
            }
        }
    }

    fn saved_state(&mut self, SavedState { state, streams, view }: &SavedState) -> StoredState {
        StoredState {
            data: self.data(state),
            streams: streams.clone(),
            view: view.as_ref().map(|view| self.data(view)),
        }
    }

    fn content(&mut self, content: &Content) -> StoredContent {
        let cbor = &content.cbor;
        if cbor.bytes().len() >= LEAST_SHARED_BYTES && !self.data.contains_key(&cbor.fingerprint()) {
            self.share_tail(cbor);
            self.long_contents.push(cbor.clone());
        }
        StoredContent { name: content.name.clone(), data: self.data(&content.cbor), was: content.was.clone() }
    }

    /// Stores it, if it has a long end in common with one of the last few.
    fn share_tail(&mut self, cbor: &CborValue) {
        let bytes = cbor.bytes();
        let in_common = |earlier: &CborValue| {
            (
                earlier.bytes().iter().rev().zip(bytes.iter().rev()).take_while(|(a, b)| a == b).count(),
                earlier.fingerprint(),
            )
        };
        let longest = self.long_contents.iter().rev().take(CONTENTS_COMPARED).map(in_common).max();
        let Some((tail_bytes, earlier)) = longest.filter(|(length, _)| *length >= LEAST_SHARED_BYTES) else { return };
        let shared =
            SharedData { start: bytes[..bytes.len() - tail_bytes].to_vec(), tail_bytes, earlier: self.data[&earlier] };
        if self.chunk(ChunkKind::SharedData, &shared).is_ok() {
            self.data.insert(cbor.fingerprint(), DataId(self.data.len()));
        }
    }

    /// Equal contents are stored once.
    fn data(&mut self, cbor: &CborValue) -> DataId {
        let next = DataId(self.data.len());
        *self.data.entry(cbor.fingerprint()).or_insert_with(|| {
            let (tag, need) = ChunkKind::Data.framing();
            self.chunks.write(tag, need, cbor.bytes());
            next
        })
    }

    fn on_branch(&mut self, kind: ChunkKind, branch: BranchId, value: impl Serialize) -> Result<(), Error> {
        self.chunk(kind, &OnBranch { branch, value })
    }

    fn chunk(&mut self, kind: ChunkKind, payload: &impl Serialize) -> Result<(), Error> {
        let (tag, need) = kind.framing();
        self.chunks.write(tag, need, CborValue::of(payload)?.bytes());
        Ok(())
    }
}

/// Whether the names and the record agree too, which a lineage leaves out.
fn is_same_up_to(history: &History, parent: &History, tick: Tick) -> bool {
    let record = |history: &History| {
        let mut checksums = history.checksums.clone();
        checksums.cut_at(tick + 1);
        checksums
    };
    history.start == parent.start
        && history.edits_before(tick) == parent.edits_before(tick)
        && record(history) == record(parent)
}

fn next_ticks(written: &mut Written, history: &History, end: Tick) -> Option<StoredTicks> {
    let range =
        TickRange::new(written.last_tick + 1, end.min(written.last_tick + TICKS_PER_CHUNK).max(written.last_tick));
    let next_checksum = history.checksums.next_tick().min(range.to + 1);
    if range.count() == 0 && next_checksum <= written.next_checksum {
        return None;
    }
    let inputs = StoredInputs::of(&history.inputs, range);
    let checksums = Some(history.checksums.part(written.next_checksum, next_checksum));
    written.last_tick = range.to;
    written.lineage = history.lineage(range.to);
    written.next_checksum = next_checksum;
    Some(StoredTicks { inputs, checksums })
}
