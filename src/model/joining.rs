//! Hosting or joining a game on a relay, as something to open.

use std::sync::Arc;

use super::feeds::{LinkedFiles, RelayFeed};
use super::launch::Launch;
use super::platform::Platform;
use super::target::{Hosting, RelaySetup};
use super::workspace::{DocumentOrigin, StartMode};
use crate::base::Error;
use crate::relay::{self, Client, DEFAULT_PORT, RelayAddress, Role, Server};
use crate::session::{GameHeader, History, Session};
use crate::sim::Overrides;
use crate::source::Recording;

pub fn join(
    setup: &RelaySetup,
    launch: &Launch,
    platform: &Arc<dyn Platform>,
) -> Result<(Recording, DocumentOrigin, RelayFeed), Error> {
    let backend = launch.catalog.choose(setup.game.as_deref())?;
    let mut options = setup.join_options.clone();
    let server = setup.hosting.map(|hosting| host(hosting, &mut options.relay_address, &**platform)).transpose()?;
    let platform = Arc::clone(platform);
    let client = Client::join(options.clone(), Arc::clone(&backend), move || platform.wake())?;
    if options.role == Role::Play && client.state().seat.is_none() {
        client.state().warnings.push("Every seat in this game is taken, so you are watching.".to_owned());
    }
    let session = Session::new(GameHeader::of(backend.info()), History::clone(&client.state().history));

    // A guest's files are not what the game was created from, and must not replace that.
    let is_own_game = options.start.as_ref().is_some_and(|start| start.plays_like(&session.history().start));
    let links = if is_own_game {
        LinkedFiles { library: None, ..setup.links.clone() }
    } else {
        launch.links(&Overrides::default(), &session)
    };
    let origin = DocumentOrigin { name: options.game_name.clone(), path: None, start_mode: StartMode::Paused, links };
    let relay = RelayFeed::new(client, options.game_name, options.relay_address, server);
    Ok((Recording::of_session(session, &launch.catalog, launch.budget)?, origin, relay))
}

/// Starts a relay on the port of `address`, and makes `address` lead to it. If the usual port is taken,
/// any that is free will do.
fn host(hosting: Hosting, address: &mut RelayAddress, platform: &dyn Platform) -> Result<Server, Error> {
    let interface = if hosting == Hosting::Network { "0.0.0.0" } else { "127.0.0.1" };
    let token = match address.token.trim() {
        "" if hosting == Hosting::Network => relay::new_token()?,
        typed => typed.to_owned(),
    };
    let start = |port: u16| Server::start(&format!("{interface}:{port}"), &token, |_| {});
    let server = match port_of(&address.address)? {
        DEFAULT_PORT => start(platform.usual_relay_port()).or_else(|_| start(0))?,
        port => start(port)?,
    };
    *address = RelayAddress { address: format!("127.0.0.1:{}", server.address.port()), token };
    Ok(server)
}

fn port_of(address: &str) -> Result<u16, Error> {
    let address = address.trim().trim_start_matches("ws://").trim_end_matches('/');
    match address.rsplit_once(':') {
        Some((_, port)) => port.parse().map_err(|_| {
            Error::new(format!("{port} is not a port"))
                .help(format!("Write the address like 127.0.0.1:{DEFAULT_PORT}."))
        }),
        None => Ok(address.parse().unwrap_or(DEFAULT_PORT)),
    }
}
