//! Draws that a game made by its own means.

use std::ops::Range;

use crate::game::{CallSite, Distribution, Draw, StepContext};

/// Reports a value from the game's own generator that should be uniform over `range`.
#[track_caller]
pub fn report_draw(stream: &'static str, result: f64, range: Range<f64>) {
    let site = CallSite::of_caller();
    let asked = Distribution::Uniform { low: range.start, high: range.end };
    StepContext::report(|log| log.draws.push(Draw { stream, site, raw: None, result, asked }));
}

/// Reports which of several outcomes came up, with the weights that the game intended.
///
/// This shows a fair draw that was skewed on its way to the result.
#[track_caller]
pub fn report_outcome(name: &'static str, index: usize, intended_weights: &[f64]) {
    let site = CallSite::of_caller();
    StepContext::report(|log| {
        let asked = Distribution::Weighted(intended_weights.into());
        log.draws.push(Draw { stream: name, site, raw: None, result: index as f64, asked });
    });
}
