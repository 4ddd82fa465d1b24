//! How a running game got to where it is: its start, and every input and edit since.
//!
//! With a [`Route`] a game can be brought back without a snapshot: after its process has died or run too far, or
//! because it cannot be restored at all.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::{Change, Start};
use crate::game::PlayerInput;

#[derive(Clone)]
pub struct Route {
    pub start: Arc<Start>,
    /// Shared with the routes that this one was copied from.
    earlier: Option<Arc<Stretch>>,
    recent: Vec<Move>,
    key: RouteKey,
}

#[derive(Clone)]
pub enum Move {
    Edit(Change),
    Hold { inputs: Vec<PlayerInput>, ticks: u32 },
}

struct Stretch {
    earlier: Option<Arc<Stretch>>,
    moves: Vec<Move>,
}

/// Equal for routes that lead to the same state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RouteKey(u64);

impl RouteKey {
    pub fn of_start(start: &Start) -> Self {
        let saved = start.snapshot.as_ref().map(|saved| saved.state.fingerprint());
        Self(0).then((
            start.seed,
            start.players,
            start.level.cbor.fingerprint(),
            start.tuning.cbor.fingerprint(),
            saved,
        ))
    }

    pub fn after_step(self, inputs: &[PlayerInput]) -> Self {
        self.then(inputs)
    }

    pub fn after_edit(self, change: &Change) -> Self {
        match change {
            Change::Level(level) => self.then(("level", level.cbor.fingerprint())),
            Change::Tuning(tuning) => self.then(("tuning", tuning.cbor.fingerprint())),
            Change::State { path, value, keeps_markers } => self.then((path, value.fingerprint(), keeps_markers)),
        }
    }

    fn then(self, next: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        (self.0, next).hash(&mut hasher);
        Self(hasher.finish())
    }
}

impl Route {
    pub fn new(start: Start) -> Self {
        Self { key: RouteKey::of_start(&start), start: Arc::new(start), earlier: None, recent: Vec::new() }
    }

    pub fn key(&self) -> RouteKey {
        self.key
    }

    pub fn add_step(&mut self, step: &[PlayerInput]) {
        self.key = self.key.after_step(step);
        match self.recent.last_mut() {
            Some(Move::Hold { inputs, ticks }) if inputs == step => *ticks += 1,
            _ => self.recent.push(Move::Hold { inputs: step.to_vec(), ticks: 1 }),
        }
    }

    pub fn add_edit(&mut self, change: &Change) {
        self.key = self.key.after_edit(change);
        self.recent.push(Move::Edit(change.clone()));
    }

    /// A copy that shares its moves with this one, and the bytes of those that no earlier copy had.
    pub fn share(&mut self) -> (Self, usize) {
        let moves = std::mem::take(&mut self.recent);
        let bytes =
            size_of::<Self>() + moves.len() * (size_of::<Move>() + self.start.players * size_of::<PlayerInput>());
        if !moves.is_empty() {
            self.earlier = Some(Arc::new(Stretch { earlier: self.earlier.take(), moves }));
        }
        (self.clone(), bytes)
    }

    /// From the start.
    pub fn moves(&self) -> impl Iterator<Item = &Move> {
        let newest_first = std::iter::successors(self.earlier.as_deref(), |stretch| stretch.earlier.as_deref());
        let stretches: Vec<_> = newest_first.collect();
        stretches.into_iter().rev().flat_map(|stretch| &stretch.moves).chain(&self.recent)
    }
}

/// In a loop, because a long route would overflow the stack.
impl Drop for Stretch {
    fn drop(&mut self) {
        let mut next = self.earlier.take();
        while let Some(mut stretch) = next.and_then(Arc::into_inner) {
            next = stretch.earlier.take();
        }
    }
}
