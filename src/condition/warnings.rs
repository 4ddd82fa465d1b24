//! The names that a search looked for and never met, such as a misspelt event. They become warnings, so that "no
//! hits" can be trusted.

use super::Expression;
use super::program::Expectation;
use crate::base::words;
use crate::inspect::{Path, Segment, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SeenName {
    #[default]
    NotLookedFor,
    Missed,
    Found,
}

#[derive(Clone, Debug, Default)]
pub struct SeenNames {
    paths: Vec<SeenName>,
    event_names: Vec<&'static str>,
}

impl SeenNames {
    pub(super) fn new(paths: Vec<SeenName>, event_names: Vec<&'static str>) -> Self {
        Self { paths, event_names }
    }

    pub fn merge(&mut self, other: Self) {
        self.paths.resize(self.paths.len().max(other.paths.len()), SeenName::NotLookedFor);
        for (own, other) in self.paths.iter_mut().zip(other.paths) {
            *own = other.max(*own);
        }
        self.event_names.extend(other.event_names);
        self.event_names.sort_unstable();
        self.event_names.dedup();
    }

    /// One sentence for each thing never met. `sample` is a state from which to suggest paths.
    pub fn warnings(&self, expression: &Expression, sample: Option<&Value>) -> Vec<String> {
        let doubt = |(expectation, seen_name): (&Expectation, &SeenName)| match expectation {
            Expectation::Present { text, path } if *seen_name == SeenName::Missed => {
                // An element that is missing is no misspelling.
                let is_misspelt = |(path, sample): &(&Path, &Value)| {
                    let missing = (0..path.0.len()).find(|&depth| sample.get(&path.0[..=depth]).is_none());
                    missing.is_some_and(|depth| {
                        matches!(path.0[depth], Segment::Name(_))
                            && sample.get(&path.0[..depth]).is_some_and(|parent| parent.child_count() > 0)
                    })
                };
                let help = path.as_ref().zip(sample).filter(is_misspelt).map(|(path, sample)| sample.suggest_for(path));
                Some(format!("`{text}` was never present. {}", help.unwrap_or_default()).trim_end().to_owned())
            }
            Expectation::Event(name) if !self.event_names.contains(&name.as_str()) => {
                let others = match words::closest(name, self.event_names.iter().copied()) {
                    Some(best) => format!("Did you mean \"{best}\"?"),
                    None if self.event_names.is_empty() => "Nor did any other.".to_owned(),
                    None => format!("These did: {}.", words::listed(&self.event_names)),
                };
                Some(format!("No event \"{name}\" happened. {others}"))
            }
            Expectation::Sometimes(doubt) if *seen_name == SeenName::Missed => Some(doubt.clone()),
            Expectation::Never(doubt) if *seen_name == SeenName::Found => Some(doubt.clone()),
            _ => None,
        };
        let mut warnings: Vec<_> = expression.0.expectations.iter().zip(&self.paths).filter_map(doubt).collect();
        warnings.dedup();
        warnings
    }
}
