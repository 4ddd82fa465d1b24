//! What the commands that take a folder share: choosing its files, and telling of those that fail.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;

use super::console::print_message;
use crate::base::{Error, words};
use crate::library::{Shard, run_files};

/// More files with the same message are only counted.
const MAX_FILES_NAMED: usize = 3;

#[derive(Args)]
pub struct ShardArgs {
    /// Take only the K-th of N parts of the files, from 1
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
}

impl ShardArgs {
    pub fn of(&self, files: Vec<PathBuf>) -> Vec<PathBuf> {
        match self.shard {
            Some(shard) => shard.of(files),
            None => files,
        }
    }

    pub fn runs_in(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
        Ok(self.of(paths.iter().map(|path| run_files(path)).collect::<Result<Vec<_>, _>>()?.concat()))
    }
}

/// Each message once, with the files that have it.
pub fn print_by_message<'a>(level: &str, messages: impl IntoIterator<Item = (&'a Path, String)>) {
    let mut files_with = BTreeMap::<_, Vec<_>>::new();
    for (file, message) in messages {
        let files = files_with.entry(message).or_default();
        if files.last() != Some(&file) {
            files.push(file);
        }
    }
    for (message, files) in files_with {
        let named = words::listed(files.iter().take(MAX_FILES_NAMED).map(|file| file.display()));
        let others = files.len().saturating_sub(MAX_FILES_NAMED);
        let more = if others > 0 { format!(" and {others} more") } else { String::new() };
        print_message(level, &format!("{named}{more}: {message}"));
    }
}
