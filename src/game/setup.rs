//! The level, tuning, seed and number of players, as a game is handed them.

use std::sync::Arc;

use super::Game;

/// What a run is played with: its level, tuning, seed and number of players.
pub struct Setup<G: Game> {
    level: Arc<G::Level>,
    tuning: Arc<G::Tuning>,
    seed: u64,
    players: usize,
}

impl<G: Game> Setup<G> {
    /// The level in force.
    pub fn level(&self) -> &G::Level {
        &self.level
    }

    /// The tuning in force.
    pub fn tuning(&self) -> &G::Tuning {
        &self.tuning
    }

    /// The seed of the random streams, also for a game that keeps its own generator.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many inputs each `step` is given.
    pub fn players(&self) -> usize {
        self.players
    }

    /// Replaces the level.
    #[must_use]
    pub fn with_level(self, level: G::Level) -> Self {
        Self { level: Arc::new(level), ..self }
    }

    /// Replaces the tuning.
    #[must_use]
    pub fn with_tuning(self, tuning: G::Tuning) -> Self {
        Self { tuning: Arc::new(tuning), ..self }
    }

    /// Replaces the seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Replaces the number of players.
    #[must_use]
    pub fn with_players(self, players: usize) -> Self {
        Self { players, ..self }
    }

    pub(crate) fn new(level: G::Level, tuning: G::Tuning, seed: u64, players: usize) -> Self {
        Self { level: Arc::new(level), tuning: Arc::new(tuning), seed, players }
    }
}

/// The default level and tuning, seed 1, and the fewest players that the game allows.
impl<G: Game> Default for Setup<G> {
    fn default() -> Self {
        Self::new(G::Level::default(), G::Tuning::default(), 1, *G::spec().info.players.start())
    }
}

impl<G: Game> Clone for Setup<G> {
    fn clone(&self) -> Self {
        Self { level: Arc::clone(&self.level), tuning: Arc::clone(&self.tuning), ..*self }
    }
}
