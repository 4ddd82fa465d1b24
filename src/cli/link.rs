//! `link`: prints a link that opens a run in a browser, and holds the run itself.

use clap::Args;
use serde_json::json;

use super::Games;
use super::args::RunArgs;
use super::console::{CommandResult, ExitStatus, say, say_json, warn_of_all, with_progress};
use crate::base::{Error, Tick};
use crate::inspect::Path;
use crate::ops::link::{self, LinkContent, LinkRequest, Linked};
use crate::project::Project;

#[derive(Args)]
pub struct LinkArgs {
    /// The address of the debugger's page [default: the project's `viewer`]
    #[arg(long, value_name = "URL")]
    viewer: Option<String>,
    /// Open at this tick [default: just before a report's bug, or else the start]
    #[arg(long, value_name = "N")]
    tick: Option<u32>,
    /// Open with this selected, such as `player`
    #[arg(long, value_name = "PATH")]
    select: Option<String>,
    /// Hold only a few seconds around the bug or the tick
    #[arg(long, group = "content")]
    clip: bool,
    /// Hold those seconds as states and pictures, for a viewer that lacks the game
    #[arg(long, group = "content")]
    views: bool,
    /// Hold nothing, and refer to the file at this address
    #[arg(long, group = "content", value_name = "URL")]
    file_at: Option<String>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &LinkArgs, games: &Games<'_>) -> CommandResult {
    let viewer = args.viewer.as_deref().or(games.project.and_then(Project::viewer)).ok_or_else(|| {
        Error::new("a link needs the address of a viewer").help("Give --viewer URL, or a project that has `viewer`.")
    })?;
    let content = match &args.file_at {
        Some(url) => LinkContent::File(url.clone()),
        None if args.views => LinkContent::Views,
        None if args.clip => LinkContent::Clip,
        None => LinkContent::WholeRun,
    };
    let selection = args.select.as_deref().map(Path::parse).transpose()?;
    let request = LinkRequest { viewer: viewer.to_owned(), content, tick: args.tick.map(Tick), selection };
    let recording = args.run.open_at_report(games.catalog)?;
    match with_progress("Linking", |job| link::link(&recording, &request, games.catalog, job))? {
        Linked::Made { url, warnings } => {
            warn_of_all(&warnings);
            if args.json {
                say_json(&json!({ "url": url, "warnings": warnings }))?
            } else {
                say(url)?
            }
            Ok(ExitStatus::Yes)
        }
        Linked::TooLong(reason) => {
            let help = "Add --clip, link what `minimize` makes of it, or upload the file and give --file-at URL.";
            Err(Error::new(reason).help(help).into())
        }
    }
}
