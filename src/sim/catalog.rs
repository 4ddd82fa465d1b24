use std::sync::Arc;

use super::Engine;
use crate::base::{Error, words};

/// The games that this program contains. The first is the default.
#[derive(Clone, Default)]
pub struct Catalog(pub Vec<Arc<dyn Engine>>);

impl Catalog {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|engine| engine.facts().name.as_str())
    }

    pub fn find(&self, name: &str) -> Option<Arc<dyn Engine>> {
        self.0.iter().find(|engine| engine.facts().name.eq_ignore_ascii_case(name)).cloned()
    }

    pub fn choose(&self, name: Option<&str>) -> Result<Arc<dyn Engine>, Error> {
        let Some(name) = name else {
            let none = || Error::new("this program contains no game").mend("Register one with `Debugger::game`.");
            return self.0.first().cloned().ok_or_else(none);
        };
        let unknown =
            || Error::new(format!("this program has no game `{name}`")).mend(words::suggest(name, self.names()));
        self.find(name).ok_or_else(unknown)
    }
}
