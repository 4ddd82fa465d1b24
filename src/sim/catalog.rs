//! The games that a program contains, and choosing one by its name or by a level.

use std::path::PathBuf;
use std::sync::Arc;

use super::Backend;
#[cfg(feature = "cli")]
use super::Overrides;
#[cfg(feature = "cli")]
use crate::base::{Error, words};
#[cfg(feature = "cli")]
use crate::game::LevelRequest;
use crate::game::Terms;

/// The games of this program or of its project. The first is the default.
#[derive(Clone, Default)]
pub struct Catalog {
    pub games: Vec<Arc<dyn Backend>>,
    /// The project's, for new games.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub level: Option<PathBuf>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub tuning: Option<PathBuf>,
    /// The project's, which add to each game's own.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub terms: Terms,
}

impl Catalog {
    pub fn of(games: Vec<Arc<dyn Backend>>) -> Self {
        Self { games, ..Self::default() }
    }

    /// With the project's level and tuning, where the user asked for no other.
    #[cfg(feature = "cli")]
    pub fn for_new_game(&self, asked: &Overrides) -> Overrides {
        let level = asked.level.clone().or_else(|| self.level.as_deref().map(LevelRequest::new));
        let tuning = if asked.replaces_tuning() { asked.tuning.clone() } else { self.tuning.clone() };
        Overrides { level, tuning, ..asked.clone() }
    }

    /// A game's own, with the project's.
    #[cfg(feature = "cli")]
    pub fn terms_of(&self, game: Option<&Arc<dyn Backend>>) -> Terms {
        game.map(|game| game.info().terms.clone()).unwrap_or_default().with(&self.terms)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.games.iter().map(|backend| backend.info().name.as_str())
    }

    pub fn find(&self, name: &str) -> Option<Arc<dyn Backend>> {
        self.games.iter().find(|backend| backend.info().name.eq_ignore_ascii_case(name)).cloned()
    }

    /// As [`Self::choose`], but without a name it is the first game that can load the level.
    #[cfg(feature = "cli")]
    pub fn choose_for(&self, name: Option<&str>, level: Option<&LevelRequest>) -> Result<Arc<dyn Backend>, Error> {
        let loading = match (name, level) {
            (None, Some(level)) if self.games.len() > 1 => {
                self.games.iter().find(|backend| backend.load_level(level).0.is_ok())
            }
            _ => None,
        };
        loading.cloned().map_or_else(|| self.choose(name), Ok)
    }

    #[cfg(feature = "cli")]
    pub fn choose(&self, name: Option<&str>) -> Result<Arc<dyn Backend>, Error> {
        let Some(name) = name else {
            let none = || Error::new("this program contains no game").help("Register one with `Debugger::game`.");
            return self.games.first().cloned().ok_or_else(none);
        };
        let unknown =
            || Error::new(format!("this program has no game `{name}`")).help(words::suggest(name, self.names()));
        self.find(name).ok_or_else(unknown)
    }
}
