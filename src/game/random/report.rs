//! Draws that a game made by its own means.

use std::ops::Range;

use crate::game::{Asked, Context, Draw, Site};

/// Reports a value from the game's own generator that should be uniform over `range`.
#[track_caller]
pub fn report_draw(stream: &'static str, result: f64, range: Range<f64>) {
    let site = Site::of_caller();
    let asked = Asked::Uniform { low: range.start, high: range.end };
    Context::report(|log| log.draws.push(Draw { stream, site, raw: None, result, asked }));
}

/// Reports which of several outcomes came up, with the weights that the game intended.
///
/// This shows a fair draw that was skewed on its way to the result.
#[track_caller]
pub fn report_outcome(name: &'static str, index: usize, intended_weights: &[f64]) {
    let site = Site::of_caller();
    Context::report(|log| {
        let asked = Asked::Weighted(intended_weights.into());
        log.draws.push(Draw { stream: name, site, raw: None, result: index as f64, asked });
    });
}
