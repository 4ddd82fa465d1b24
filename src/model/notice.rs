//! A message for the user, with the commands that would deal with it.

use std::path::Path;

use super::command::Command;

const LONGEST_TEXT: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Hint,
    Warning,
    Error,
}

#[derive(Debug)]
pub struct Notice {
    pub severity: Severity,
    pub text: String,
    /// Each with the label of its button.
    pub offers: Vec<(&'static str, Command)>,
}

impl Notice {
    pub fn new(severity: Severity, text: impl ToString) -> Self {
        let mut text = text.to_string().replace(".\n", ". ").replace('\n', ". ");
        // Errors begin in lower case, or with a file's name, which must stay as it is.
        if text
            .split_once(' ')
            .is_some_and(|(word, _)| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase()))
        {
            text[..1].make_ascii_uppercase();
        }
        text.truncate(text.floor_char_boundary(LONGEST_TEXT));
        Self { severity, text, offers: Vec::new() }
    }

    pub(super) fn offering(mut self, label: &'static str, command: impl Into<Command>) -> Self {
        self.offers.push((label, command.into()));
        self
    }

    /// The journal that it offers to recover.
    pub(super) fn journal(&self) -> Option<&Path> {
        self.offers.iter().find_map(|(_, command)| match command {
            Command::DiscardJournal(path) => Some(path.as_path()),
            _ => None,
        })
    }
}
