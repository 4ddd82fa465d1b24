//! A command from a project, and the errors that name it.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use crate::base::Error;

/// A program with its arguments. No shell reads them.
#[derive(Clone)]
pub struct CommandLine {
    /// As the user wrote them; never empty.
    pub words: Vec<String>,
    pub folder: PathBuf,
    pub build: Option<Arc<dyn Build>>,
    /// Whether it reads and writes the user's terminal.
    pub has_terminal: bool,
}

/// One version of a program that may be built again. All the processes of a backend must run the same one.
pub trait Build: Send + Sync {
    /// A copy to use in place of the file that this word of the command names.
    fn stand_in(&self, _word: usize) -> Option<&Path> {
        None
    }

    /// False once a new process would run another version.
    fn is_intact(&self) -> bool {
        true
    }
}

impl CommandLine {
    pub fn new(words: Vec<String>, folder: PathBuf) -> Self {
        Self { words, folder, build: None, has_terminal: false }
    }

    /// Where the program is, unless it is a bare name that the system must look for.
    pub fn program_path(&self) -> Option<PathBuf> {
        let path = self.folder.join(&self.words[0]);
        let with_suffix = path.with_added_extension(std::env::consts::EXE_EXTENSION);
        self.words[0].contains(['/', '\\']).then(|| if with_suffix.is_file() { with_suffix } else { path })
    }

    pub fn to_command(&self) -> Command {
        let stand_in = |word| self.build.as_ref().and_then(|build| build.stand_in(word));
        let program = stand_in(0).map(Path::to_owned).or_else(|| self.program_path());
        let mut command = Command::new(program.unwrap_or_else(|| PathBuf::from(&self.words[0])));
        for (word, argument) in self.words.iter().enumerate().skip(1) {
            command.arg(stand_in(word).unwrap_or(Path::new(argument)));
        }
        command.current_dir(&self.folder);
        command
    }

    pub fn error(&self, problem: impl Display, output: &str) -> Error {
        failure(self, problem, output)
    }

    pub fn start_error(&self, error: &io::Error) -> Error {
        let problem = match error.kind() {
            io::ErrorKind::NotFound => format!("there is no program `{}`", self.words[0]),
            _ => error.to_string(),
        };
        Error::new(format!("`{self}` cannot be started: {problem}")).help(
            "Check the command in tickscope.ron. A path is from the project's folder, and a bare name is looked for on PATH.",
        )
    }
}

pub fn failure(what: impl Display, problem: impl Display, output: &str) -> Error {
    let output =
        if output.is_empty() { "It printed nothing.".to_owned() } else { format!("Its last output:\n{output}") };
    Error::new(format!("`{what}` failed: {problem}")).with_excerpt(output)
}

impl Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |word: &String| {
            let is_plain = !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || c.is_control());
            if is_plain { word.clone() } else { format!("{word:?}") }
        };
        f.write_str(&self.words.iter().map(quoted).collect::<Vec<_>>().join(" "))
    }
}
