use std::sync::Arc;

use super::Engine;
use crate::base::{Error, words};
use crate::game::LevelRequest;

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

    /// As [`Self::choose`], but without a name it is the first game that can load the level.
    pub fn choose_for(&self, name: Option<&str>, level: Option<&LevelRequest>) -> Result<Arc<dyn Engine>, Error> {
        let loading = level
            .filter(|_| name.is_none() && self.0.len() > 1)
            .and_then(|level| self.0.iter().find(|engine| engine.load_level(level).0.is_ok()));
        loading.cloned().map_or_else(|| self.choose(name), Ok)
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
