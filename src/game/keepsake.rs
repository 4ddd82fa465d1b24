//! A file that a game makes of a finished run and keeps for later ones, such as a ghost.

/// A text file in a game's library, such as the ghost of a race.
///
/// [`Game::keepsake`](crate::Game::keepsake) makes them, and [`Loader::library`](crate::Loader::library) reads them back.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Keepsake {
    /// From the library's folder, with `/` between its parts.
    pub path: String,
    /// What the file holds.
    pub text: String,
}

impl Keepsake {
    /// A file to keep. It replaces one of the same path.
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into() }
    }
}
