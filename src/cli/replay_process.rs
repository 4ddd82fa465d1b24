//! The hidden command with which `verify --deep` replays a session in another process.

use std::path::PathBuf;

use clap::Args;

use super::console::{CommandResult, ExitStatus, watched};
use crate::analysis::serve_replay;
use crate::ops::{self, OpenOptions};
use crate::sim::Catalog;

#[derive(Args)]
pub struct ServeReplayArgs {
    session: PathBuf,
}

pub fn run(args: &ServeReplayArgs, catalog: &Catalog) -> CommandResult {
    watched(|job| {
        let recording = ops::open(&args.session, &OpenOptions::default(), catalog, job)?;
        serve_replay(recording.replay(catalog)?, job)
    })?;
    Ok(ExitStatus::Yes)
}
