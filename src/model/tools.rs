//! The user's editor and terminal. Their commands come from the user's settings alone, and no shell reads them.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::base::Error;

/// By name. The first that is installed is the default.
pub const EDITORS: [(&str, &str); 5] = [
    ("VS Code", "code --goto {file}:{line}"),
    ("Zed", "zed {file}:{line}"),
    ("Sublime Text", "subl {file}:{line}"),
    ("RustRover", "rustrover --line {line} {file}"),
    ("GVim", "gvim --remote-silent +{line} {file}"),
];
const TERMINALS: [&str; 7] =
    ["x-terminal-emulator -e", "gnome-terminal --", "konsole -e", "kitty", "alacritty -e", "xterm -e", "conhost"];

/// An empty one stands for the default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tools {
    /// With `{file}` and `{line}`.
    pub editor: String,
    /// What it is to run is added at its end.
    pub terminal: String,
}

impl Tools {
    /// `file` is absolute, and stays within one argument whatever it holds.
    pub(super) fn editor_at(&self, file: &Path, line: u32) -> Result<Command, Error> {
        let usual = EDITORS.map(|(_, command)| command);
        let (mut command, mut arguments) = start_of("editor", &self.editor, &usual)?;
        if !arguments.iter().any(|argument| argument.contains("{file}")) {
            arguments.push("{file}".to_owned());
        }
        for argument in arguments {
            command.arg(argument.replace("{line}", &line.to_string()).replace("{file}", &file.to_string_lossy()));
        }
        Ok(command)
    }

    pub(super) fn terminal_running(&self, words: &[OsString]) -> Result<Command, Error> {
        let (mut command, arguments) = start_of("terminal", &self.terminal, &TERMINALS).map_err(|error| {
            let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
            let typed = shlex::try_join(words.iter().map(AsRef::as_ref)).unwrap_or_default();
            error.help(format!("Name one under Tools in the Source panel, or run this yourself: {typed}"))
        })?;
        command.args(arguments).args(words);
        Ok(command)
    }
}

/// The program, and the arguments that are still to be added.
fn start_of(tool: &str, chosen: &str, usual: &[&str]) -> Result<(Command, Vec<String>), Error> {
    let installed = |line: &str| {
        let words = shlex::split(line)?;
        let (program, arguments) = words.split_first()?;
        Some((Command::new(which::which(program).ok()?), arguments.to_vec()))
    };
    let found = match chosen.trim() {
        "" => usual.iter().copied().find_map(installed).ok_or_else(|| format!("no {tool} was found")),
        chosen => installed(chosen).ok_or_else(|| format!("the {tool} `{chosen}` was not found")),
    };
    found.map_err(|problem| Error::new(problem).help("Name one under Tools in the Source panel."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_stays_one_argument_and_never_becomes_the_program() {
        let program = std::env::current_exe().unwrap();
        let quoted = shlex::try_quote(program.to_str().unwrap()).unwrap();
        let open = |editor| Tools { editor, ..Tools::default() }.editor_at(Path::new("/game/a; rm {line} $(b).rs"), 7);
        let command = open(format!("{quoted} --goto {{file}}:{{line}}")).unwrap();
        assert_eq!(command.get_args().collect::<Vec<_>>(), ["--goto", "/game/a; rm {line} $(b).rs:7"]);
        assert_eq!(open(quoted.to_string()).unwrap().get_args().len(), 1);
        assert!(open("{file}".to_owned()).is_err());
    }
}
