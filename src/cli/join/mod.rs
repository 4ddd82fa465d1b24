mod headless;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use crate::base::{Error, Output};
use crate::cli::args::{SetupArgs, parse_seconds};
use crate::cli::console::{say, say_json, warn};
use crate::cli::{Answer, Outcome};
use crate::net::{Application, Destination, Wish, list_games};
use crate::session::Session;
use crate::sim::{Catalog, Engine};

#[derive(Args)]
pub struct Options {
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

impl Options {
    pub fn wants_the_window(&self) -> bool {
        !self.list && self.output.is_none()
    }

    fn destination(&self) -> Destination {
        Destination { address: self.address.clone(), token: self.token.clone().unwrap_or_default() }
    }

    pub fn application(&self, catalog: &Catalog) -> Result<(Application, Arc<dyn Engine>), Error> {
        let engine = self.setup.engine(catalog)?;
        let (session, report) = Session::begin(&*engine, &self.setup.overrides())?;
        if let Some(output) = &self.output {
            Output::session(output).apart_from(self.setup.files(&report))?.apart_from(&self.inputs)?;
        }
        report.warnings.iter().chain(&session.history().nan_warnings()).for_each(warn);
        let application = Application {
            destination: self.destination(),
            game_name: self.name.clone().unwrap_or_default(),
            own_name: self.own_name.clone().unwrap_or_default(),
            wish: if self.watch { Wish::Watch } else { Wish::Play },
            start: Some(session.history().start.clone()),
        };
        Ok((application, engine))
    }
}

pub fn run(options: &Options, catalog: &Catalog) -> Outcome {
    let Some(output) = options.output.as_ref().filter(|_| !options.list) else { return list(options) };
    headless::play(options, output, catalog)
}

fn list(options: &Options) -> Outcome {
    let games = list_games(&options.destination())?;
    if options.json {
        say_json(&json!({ "games": games }))?;
    } else {
        games.iter().try_for_each(|game| say(format!("{}: {}", game.name, game.describe())))?;
        games.is_empty().then(|| say("The relay has no game.")).transpose()?;
    }
    Ok(Answer::Yes)
}
