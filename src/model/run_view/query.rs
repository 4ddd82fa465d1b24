//! What the indexer is asked for: queries by name, and how urgent each is.

use crate::analysis::indexer::Query;

/// Names a query, so that its result survives as long as anyone asks it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum QueryKey {
    Overview,
    Hits { condition: String, message: String },
    Curve(String),
    Spans(String),
}

/// The most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// The user's conditions and plots. They read a few paths, and cost little more than the steps.
    User,
    /// The overview, which reads the whole state, and what else every run has.
    Automatic,
}

impl Priority {
    pub(super) const ALL: [Self; 2] = [Self::User, Self::Automatic];
}

#[derive(Clone)]
pub struct WantedQuery {
    pub query_key: QueryKey,
    pub(super) query: Query,
    pub(super) priority: Priority,
}

impl WantedQuery {
    pub fn new(query_key: QueryKey, query: Query, priority: Priority) -> Self {
        Self { query_key, query, priority }
    }
}
