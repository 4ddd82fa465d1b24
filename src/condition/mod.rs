//! The expression language of breakpoints, watches, plots, `find` and `trace`.
//!
//! Text goes through `lex`, `parse` and `check` to become an [`Expression`], or else a [`Diagnostic`]. The
//! [`SymbolTable`] has the names that it may use. An [`Evaluator`] is then shown consecutive ticks.

mod bits;
mod check;
#[cfg(feature = "window")]
mod complete;
mod diagnostic;
mod evaluate;
mod flat;
mod item;
mod lex;
#[cfg(feature = "cli")]
mod measure;
mod parse;
#[cfg(feature = "window")]
mod parts;
mod program;
mod warnings;

#[cfg(feature = "window")]
pub use complete::{Completion, complete};
pub use diagnostic::Diagnostic;
pub use evaluate::Evaluator;
pub use flat::FlatExpression;
pub use item::ValueRef;
pub use lex::with_ticks_counted_from;
#[cfg(feature = "window")]
pub use measure::Unit;
#[cfg(feature = "cli")]
pub use measure::{Measure, Tally};
#[cfg(feature = "window")]
pub use parts::Part;
pub use warnings::SeenNames;

use std::sync::Arc;

use crate::game::{Controls, Observation};
use crate::inspect::{Projection, Schema, Shape};
use program::Program;

/// The names that an expression can use.
#[derive(Clone, Debug, Default)]
pub struct SymbolTable {
    pub schema: Schema,
    /// `None` where there are no inputs.
    pub controls: Option<Controls>,
    /// Whether there are events and draws.
    pub has_log: bool,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub has_commands: bool,
    pub players: usize,
}

/// A checked expression. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Expression(Arc<Program>);

impl Expression {
    pub fn parse(text: &str, symbols: &SymbolTable) -> Result<Self, Diagnostic> {
        Ok(Self(Arc::new(check::compile(text, &parse::parse(text)?, symbols)?)))
    }

    /// An expression that must be true or false.
    pub fn condition(text: &str, symbols: &SymbolTable) -> Result<Self, Diagnostic> {
        let expression = Self::parse(text, symbols)?;
        check::require_truth(expression.shape(), text, 0..text.len())?;
        Ok(expression)
    }

    #[cfg(feature = "window")]
    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    /// All that it reads of a state.
    pub fn projection(&self) -> &Projection {
        &self.0.projection
    }

    /// How many earlier ticks its value depends on.
    pub fn look_back(&self) -> u32 {
        self.0.look_back
    }

    pub fn observation(&self) -> Observation {
        self.0.observation
    }
}

#[cfg(test)]
mod tests;
