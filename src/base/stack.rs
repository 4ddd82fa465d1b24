//! Places in a game's source, and telling the game's frames of a Rust stack from the rest.

use std::backtrace::Backtrace;
use std::fmt;

/// Where the standard library's files and those of downloaded crates lie.
const LIBRARY_FOLDERS: [&str; 5] = ["/rustc/", "/rust/deps/", "/rustlib/src/", "/registry/src/", "/git/checkouts/"];
const LIBRARY_CRATES: [&str; 7] = ["std", "core", "alloc", "hashbrown", "__rustc", "tickscope_bevy", "tickscope"];
/// The built-in games have this crate's name too.
const OWN_GAMES: [&str; 2] = ["tickscope::games::", "tickscope::tests::"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: String,
    pub line: u32,
}

impl SourceLine {
    /// `FILE:LINE`
    pub fn parse(text: &str) -> Option<Self> {
        let (file, line) = text.rsplit_once(':')?;
        Some(Self { file: file.to_owned(), line: line.parse().ok()? })
    }

    /// Without any folder.
    #[cfg(feature = "window")]
    pub fn brief(&self) -> String {
        format!("{}:{}", self.file.rsplit(['/', '\\']).next().unwrap_or_default(), self.line)
    }

    /// Cuts an absolute path down to its crate, because it would give away a user's name.
    pub fn anonymous(file: &str, line: u32) -> Self {
        let file = file.replace('\\', "/");
        let parts: Vec<_> = file.trim_start_matches("./").split('/').collect();
        let is_absolute = file.starts_with('/') || file.contains(':');
        let crate_folder = parts.iter().rposition(|part| *part == "src").map(|src| src.saturating_sub(1));
        let first = if is_absolute { crate_folder.unwrap_or(parts.len() - 1) } else { 0 };
        Self { file: parts[first..].join("/"), line }
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line == 0 { f.write_str(&self.file) } else { write!(f, "{}:{}", self.file, self.line) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackFrame {
    pub function: String,
    /// `None` where the program has no line table.
    pub place: Option<SourceLine>,
}

impl StackFrame {
    /// Those of this thread, the innermost first.
    pub fn capture() -> Vec<Self> {
        let mut frames: Vec<Self> = Vec::new();
        for line in Backtrace::force_capture().to_string().lines().map(str::trim) {
            if let (Some(place), Some(frame)) = (line.strip_prefix("at "), frames.last_mut()) {
                frame.place = place.rsplit_once(':').and_then(|(place, _column)| SourceLine::parse(place));
            } else if let Some((_number, function)) = line.split_once(": ") {
                frames.push(Self { function: function.to_owned(), place: None });
            }
        }
        frames
    }

    /// Those above the debugger's call into the game, without any library's.
    pub fn of_rust_game(frames: &[Self]) -> Vec<Self> {
        let is_in_call = |frame: &&Self| !frame.function.trim_start_matches('<').starts_with("tickscope::sim::");
        let in_call = frames.iter().skip_while(|frame| !frame.is_in_rust_game()).take_while(is_in_call);
        let mut in_game: Vec<_> = in_call.filter(|frame| frame.is_in_rust_game()).cloned().collect();
        // Where the game has a line table, a frame without one is a dependency's.
        if in_game.iter().any(|frame| frame.place.is_some()) {
            in_game.retain(|frame| frame.place.is_some());
        }
        in_game
    }

    fn is_in_rust_game(&self) -> bool {
        let function = self.function.trim_start_matches(['<', '&']);
        let of_crate = function.split_once("::").and_then(|(name, _)| name.split('[').next());
        let is_library_function = of_crate.is_some_and(|name| LIBRARY_CRATES.contains(&name))
            && !OWN_GAMES.iter().any(|games| function.starts_with(games));
        let is_game_file = match &self.place {
            Some(place) => place.file.ends_with(".rs") && !is_library_file(&place.file),
            None => of_crate.is_some(),
        };
        is_game_file && !is_library_function
    }
}

impl fmt::Display for StackFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{} at {place}", self.function),
            None => f.write_str(&self.function),
        }
    }
}

pub fn is_library_file(file: &str) -> bool {
    let file = file.replace('\\', "/");
    file.starts_with("library/") || LIBRARY_FOLDERS.iter().any(|folder| file.contains(folder))
}
