//! What the user should know after a pass over a run, besides its result.

use crate::analysis;
use crate::base::{Error, Job, Tick};
use crate::condition::{Expression, SeenNames};
use crate::sim::Stop;
use crate::source::Source;

/// A crash only ends the run early; anything else that stopped the pass is an error.
pub fn warnings_after_pass(
    source: &Source,
    stop: Option<Stop>,
    searched: &[(&Expression, SeenNames)],
    job: &Job,
) -> Result<Vec<String>, Error> {
    let mut warnings = match stop {
        Some(Stop::Crashed(crash)) if crash.tick > Tick::ZERO => vec![format!("The run ends early: {crash}")],
        Some(stop) => return Err(stop.into()),
        None => Vec::new(),
    };
    if let Some(timeline) = source.timeline() {
        timeline.pinpoint_mismatch(job);
        warnings.extend(timeline.fidelity_warning());
    }
    for (expression, seen_names) in searched {
        warnings.extend(analysis::warnings(source, expression, seen_names));
    }
    Ok(warnings)
}
