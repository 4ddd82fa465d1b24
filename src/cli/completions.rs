//! `completions`: a script that completes the commands in a shell.

use std::io::{self, Write};

use clap::Args;
use clap_complete::Shell;

use super::console::{CommandResult, ExitStatus};

#[derive(Args)]
pub struct CompletionsArgs {
    shell: Shell,
}

pub fn run(args: &CompletionsArgs, mut commands: clap::Command) -> CommandResult {
    let path = std::env::current_exe().unwrap_or_default();
    let program = path.file_stem().map_or("tickscope".into(), |stem| stem.to_string_lossy());
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut commands, program, &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitStatus::Yes)
}
