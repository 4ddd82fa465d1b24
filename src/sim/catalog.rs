//! The games that a program contains, and choosing one by its name or by a level.

use std::sync::Arc;

use super::Backend;
#[cfg(feature = "cli")]
use crate::base::{Error, words};
#[cfg(feature = "cli")]
use crate::game::LevelRequest;

/// The games that this program contains. The first is the default.
#[derive(Clone, Default)]
pub struct Catalog(pub Vec<Arc<dyn Backend>>);

impl Catalog {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|backend| backend.info().name.as_str())
    }

    pub fn find(&self, name: &str) -> Option<Arc<dyn Backend>> {
        self.0.iter().find(|backend| backend.info().name.eq_ignore_ascii_case(name)).cloned()
    }

    /// As [`Self::choose`], but without a name it is the first game that can load the level.
    #[cfg(feature = "cli")]
    pub fn choose_for(&self, name: Option<&str>, level: Option<&LevelRequest>) -> Result<Arc<dyn Backend>, Error> {
        let loading = match (name, level) {
            (None, Some(level)) if self.0.len() > 1 => {
                self.0.iter().find(|backend| backend.load_level(level).0.is_ok())
            }
            _ => None,
        };
        loading.cloned().map_or_else(|| self.choose(name), Ok)
    }

    #[cfg(feature = "cli")]
    pub fn choose(&self, name: Option<&str>) -> Result<Arc<dyn Backend>, Error> {
        let Some(name) = name else {
            let none = || Error::new("this program contains no game").help("Register one with `Debugger::game`.");
            return self.0.first().cloned().ok_or_else(none);
        };
        let unknown =
            || Error::new(format!("this program has no game `{name}`")).help(words::suggest(name, self.names()));
        self.find(name).ok_or_else(unknown)
    }
}
