//! What a search looked for and never met, so that "no hits" is never a silent mistake.

use super::Expression;
use super::program::Expectation;
use crate::base::words;
use crate::inspect::{Path, Step, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sighting {
    #[default]
    NotLookedFor,
    Missed,
    Found,
}

#[derive(Clone, Debug, Default)]
pub struct Sightings {
    paths: Vec<Sighting>,
    event_names: Vec<&'static str>,
}

impl Sightings {
    pub(super) fn new(paths: Vec<Sighting>, event_names: Vec<&'static str>) -> Self {
        Self { paths, event_names }
    }

    pub fn merge(&mut self, other: Self) {
        self.paths.resize(self.paths.len().max(other.paths.len()), Sighting::NotLookedFor);
        self.paths.iter_mut().zip(other.paths).for_each(|(own, other)| *own = other.max(*own));
        self.event_names.extend(other.event_names);
        self.event_names.sort_unstable();
        self.event_names.dedup();
    }

    /// One sentence for each thing never met. `sample` is a state from which to suggest paths.
    pub fn doubts(&self, expression: &Expression, sample: Option<&Value>) -> Vec<String> {
        let doubt = |(expectation, sighting): (&Expectation, &Sighting)| match expectation {
            Expectation::Present { text, path } if *sighting == Sighting::Missed => {
                // An element that is missing is no misspelling.
                let is_misspelt = |(path, sample): &(&Path, &Value)| {
                    let missing = (0..path.0.len()).find(|&depth| sample.get(&path.0[..=depth]).is_none());
                    missing.is_some_and(|depth| {
                        matches!(path.0[depth], Step::Name(_))
                            && sample.get(&path.0[..depth]).is_some_and(|parent| parent.child_count() > 0)
                    })
                };
                let mend = path.as_ref().zip(sample).filter(is_misspelt).map(|(path, sample)| sample.suggest_for(path));
                Some(format!("`{text}` was never present. {}", mend.unwrap_or_default()).trim_end().to_owned())
            }
            Expectation::Event(name) if !self.event_names.contains(&name.as_str()) => {
                let others = match words::closest(name, self.event_names.iter().copied()) {
                    Some(best) => format!("Did you mean \"{best}\"?"),
                    None if self.event_names.is_empty() => "Nor did any other.".to_owned(),
                    None => format!("These did: {}.", words::listed(&self.event_names)),
                };
                Some(format!("No event \"{name}\" happened. {others}"))
            }
            Expectation::Label(doubt) if *sighting == Sighting::Missed => Some(doubt.clone()),
            _ => None,
        };
        let mut doubts: Vec<_> = expression.0.expectations.iter().zip(&self.paths).filter_map(doubt).collect();
        doubts.dedup();
        doubts
    }
}
