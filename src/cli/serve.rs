//! `serve`: runs a relay until the program is ended.

use clap::Args;

use super::console::{CommandResult, say};
use crate::relay::{DEFAULT_PORT, Server};

#[derive(Args)]
pub struct ServeArgs {
    /// Where to listen; port 0 picks a free one. Any address but loopback needs --token
    #[arg(long, value_name = "ADDR", default_value_t = format!("127.0.0.1:{DEFAULT_PORT}"))]
    listen: String,
    /// A secret that whoever joins must give. It is sent unencrypted
    #[arg(long, env = "TICKSCOPE_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

pub fn run(args: &ServeArgs) -> CommandResult {
    // A line that cannot be written at once is dropped, because the games must not wait for a log.
    let (lines, log) = std::sync::mpsc::sync_channel(1_024);
    let server = Server::start(&args.listen, args.token.as_deref().unwrap_or_default(), move |line| {
        let _ = lines.try_send(line.to_owned());
    })?;
    say(format!("Listening on {}", server.address))?;
    for line in log {
        let _ = say(line);
    }
    Err(server.wait().into())
}
