//! Checking a session's assertions: conditions that must always, never or at some time hold in its run.

use super::{Hits, Status, Verdict, find, warnings};
use crate::base::{Error, Job, Tick, TickRange, words};
use crate::condition::Expression;
use crate::session::{Assertion, AssertionKind};
use crate::sim::Stop;
use crate::source::Source;

impl Assertion {
    /// The tick on which it is broken, given all the hits of its condition.
    pub fn broken_at(&self, hits: &Hits, span: TickRange) -> Option<Tick> {
        let first = hits.ranges.first();
        match self.kind {
            AssertionKind::Never => first.map(|hit| hit.from),
            AssertionKind::Always => match first.filter(|hit| hit.from == span.from) {
                Some(hit) => Some(hit.to + 1).filter(|tick| span.contains(*tick)),
                None => Some(span.from),
            },
            AssertionKind::Eventually { by } => {
                let deadline = span.clamp(by.unwrap_or(span.to));
                first.is_none_or(|hit| hit.from > deadline).then_some(deadline)
            }
        }
    }
}

/// `Ok` if every assertion holds, else `Failed` with the first that does not.
pub fn judge_assertions(source: &Source, assertions: &[Assertion], job: &Job) -> Result<Verdict, Error> {
    let mut verdict = Verdict::new(Status::Ok, format!("{} held", words::counted(assertions.len(), "assertion")));
    for assertion in assertions {
        let text = &assertion.condition;
        let condition = Expression::condition(text, source.symbols())
            .map_err(|diagnostic| diagnostic.explain(text).during("in an assertion"))?;
        let (hits, stop) = find(source, &condition, job);
        let mut warnings = warnings(source, &condition, &hits.seen_names);
        let span = match stop {
            None => source.span(),
            Some(Stop::Crashed(crash)) => {
                warnings.push(format!("The run ends early: {crash}"));
                TickRange::new(source.span().from, crash.tick - 1)
            }
            Some(stop) => return Err(stop.into()),
        };
        verdict.warnings.extend(warnings.iter().map(|warning| format!("`{assertion}`: {warning}")));
        if let (Some(tick), Status::Ok) = (assertion.broken_at(&hits, span), verdict.status) {
            let broken = Verdict::new(Status::Failed, format!("`{assertion}` is broken at tick {tick}"));
            verdict = verdict.replaced_by(broken.at(tick));
        }
    }
    Ok(verdict)
}
