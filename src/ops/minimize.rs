//! Cutting a run down to what a condition, its report's bug or its crash needs.

use super::warnings::warnings_after_pass;
use crate::analysis::find;
use crate::analysis::minimize::{self, Goal};
use crate::base::{Error, Job};
use crate::condition::Expression;
use crate::session::{History, Session};
use crate::source::Source;
use crate::timeline::Timeline;

pub struct Minimization {
    /// `None` if the run does not reach the goal to begin with.
    pub shortest: Option<History>,
    pub warnings: Vec<String>,
}

/// Without a condition, it keeps the report's failure or else the crash. When the job is cancelled, the
/// result is the best so far, which `improved` is also handed now and then.
pub fn minimize(
    session: &Session,
    timeline: &Timeline,
    condition: Option<&str>,
    job: &Job,
    improved: impl FnMut(&History) + Send + 'static,
) -> Result<Minimization, Error> {
    let goal = match condition {
        Some(text) => {
            let condition =
                Expression::condition(text, timeline.symbols()).map_err(|diagnostic| diagnostic.explain(text))?;
            Goal { condition: Some(condition), given: None }
        }
        None => Goal::of(session, timeline)?,
    };
    let Some(found) = minimize::minimize(timeline, &goal, job, improved)? else {
        // A time limit that has run out must not cancel the explanation.
        return Ok(Minimization { shortest: None, warnings: why_unreached(timeline, &goal, &job.sibling())? });
    };
    let warning = found.hang.map(|hang| format!("The search ended early, because in a shorter run, {hang}"));
    Ok(Minimization { shortest: Some(found.history), warnings: warning.into_iter().collect() })
}

fn why_unreached(timeline: &Timeline, goal: &Goal, job: &Job) -> Result<Vec<String>, Error> {
    let Some(condition) = &goal.condition else { return Ok(Vec::new()) };
    let source = Source::Replay(timeline.clone());
    let (hits, stop) = find(&source, condition, job);
    warnings_after_pass(&source, stop, &[(condition, hits.seen_names)], job)
}
