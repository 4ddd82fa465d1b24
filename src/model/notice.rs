//! A message for the user, with the commands that would deal with it.

use std::path::Path;

use super::command::Command;
use crate::base::{Error, words};

const LONGEST_TEXT: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Hint,
    Success,
    Warning,
    Error,
}

#[derive(Debug)]
pub struct Notice {
    pub severity: Severity,
    pub text: String,
    /// What a program printed, to be shown as it is.
    pub output: String,
    /// Each with the label of its button.
    pub offers: Vec<(&'static str, Command)>,
}

impl Notice {
    pub fn new(severity: Severity, text: impl ToString) -> Self {
        let mut text = words::capitalized(&text.to_string().replace(".\n", ". ").replace('\n', ". "));
        text.truncate(text.floor_char_boundary(LONGEST_TEXT));
        Self { severity, text, output: String::new(), offers: Vec::new() }
    }

    /// With the error's excerpt kept apart.
    pub(super) fn of_error(error: &Error) -> Self {
        let (error, excerpt) = error.clone().without_excerpt();
        Self { output: excerpt.unwrap_or_default(), ..Self::new(Severity::Error, error) }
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
