//! `join`: lists a relay's games, or joins one. With `-o` it plays without a window.

mod headless;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use crate::base::{Error, Output};
use crate::cli::args::{DEFAULT_MEGABYTES, SetupArgs, WindowArgs, parse_seconds};
use crate::cli::console::{CommandResult, ExitStatus, say, say_json, warn_of_all};
use crate::relay::{JoinOptions, RelayAddress, Role, list_games};
use crate::session::Session;
use crate::sim::{Backend, Catalog};

#[derive(Args)]
pub struct JoinArgs {
    /// The relay, such as 127.0.0.1:7878
    address: String,
    /// The game to join, or to create from the set-up
    #[arg(long, required_unless_present = "list")]
    name: Option<String>,
    /// List the relay's games instead
    #[arg(long)]
    list: bool,
    /// The name that the others see
    #[arg(long = "as", value_name = "NAME")]
    own_name: Option<String>,
    /// The relay's join token
    #[arg(long, env = "TICKSCOPE_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Take no seat
    #[arg(long, conflicts_with = "inputs")]
    watch: bool,
    /// Play this script, without a window. The game ends when every player's script has
    #[arg(long, value_name = "FILE", requires = "output")]
    inputs: Option<PathBuf>,
    /// Record the game here, without a window
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Pause everyone when this becomes true; may be repeated
    #[arg(long = "break", value_name = "CONDITION", allow_hyphen_values = true, requires = "output")]
    breakpoints: Vec<String>,
    /// Resume this long after any pause, instead of waiting for someone to
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, requires = "output")]
    resume_after: Option<Duration>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub setup: SetupArgs,
}

impl JoinArgs {
    pub fn wants_the_window(&self) -> bool {
        !self.list && self.output.is_none()
    }

    pub fn into_window_args(mut self, catalog: &Catalog) -> Result<WindowArgs, Error> {
        let (join_options, backend) = self.join_options(catalog)?;
        self.setup.game = Some(backend.info().name.clone());
        Ok(WindowArgs {
            join_options: Some(Box::new(join_options)),
            project: None,
            file: None,
            tick: None,
            branch: None,
            layout: None,
            bindings: None,
            memory: DEFAULT_MEGABYTES,
            setup: self.setup,
            trace: Default::default(),
        })
    }

    fn relay_address(&self) -> RelayAddress {
        RelayAddress { address: self.address.clone(), token: self.token.clone().unwrap_or_default() }
    }

    pub fn join_options(&self, catalog: &Catalog) -> Result<(JoinOptions, Arc<dyn Backend>), Error> {
        let backend = self.setup.backend(catalog)?;
        let (session, report) = Session::begin(&*backend, &self.setup.for_new_game(catalog))?;
        if let Some(output) = &self.output {
            Output::session(output).refuse_if_among(self.setup.files(&report))?.refuse_if_among(&self.inputs)?;
        }
        warn_of_all(&report.warnings);
        warn_of_all(&session.history().nan_warnings());
        let join_options = JoinOptions {
            relay_address: self.relay_address(),
            game_name: self.name.clone().unwrap_or_default(),
            own_name: self.own_name.clone().unwrap_or_default(),
            role: if self.watch { Role::Watch } else { Role::Play },
            start: Some(session.history().start.clone()),
        };
        Ok((join_options, backend))
    }
}

pub fn run(args: &JoinArgs, catalog: &Catalog) -> CommandResult {
    match &args.output {
        Some(output) if !args.list => headless::play(args, output, catalog),
        _ => list(args),
    }
}

fn list(args: &JoinArgs) -> CommandResult {
    let games = list_games(&args.relay_address())?;
    if args.json {
        say_json(&json!({ "games": games }))?;
    } else {
        games.iter().try_for_each(|game| say(format!("{}: {}", game.name, game.describe())))?;
        if games.is_empty() {
            say("The relay has no game.")?;
        }
    }
    Ok(ExitStatus::Yes)
}
