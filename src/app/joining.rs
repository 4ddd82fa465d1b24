//! Hosting or joining a game on a relay, as something to open.

use std::sync::Arc;

use eframe::egui::Context;

use super::Launch;
use super::model::{Links, Opening, Origin, Together, Workspace};
use crate::base::Error;
use crate::net::{self, Application, Client, DEFAULT_PORT, Destination, Server, Wish};
use crate::session::{GameInfo, History, Session};
use crate::sim::Start;
use crate::source::Recording;

#[derive(Clone, Debug, PartialEq)]
pub struct Meeting {
    /// Which of this program's games, if not the default.
    pub game: Option<String>,
    pub application: Application,
    pub hosting: Option<Reach>,
    /// Whose changes go to everyone.
    pub links: Links,
}

/// Who can reach a relay that the window hosts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reach {
    #[default]
    ThisComputer,
    Network,
}

impl Meeting {
    /// On the set-up that is in force, with a second seat if the game has one.
    pub fn like(work: &Workspace, hosting: Option<Reach>) -> Self {
        let timeline = work.source().timeline();
        let start = timeline.map(|timeline| {
            let (start, most) =
                (timeline.history.start_in_force(work.now() + 1), *timeline.engine().facts().players.end());
            Start { players: start.players.max(most.min(2)), snapshot: None, ..start }
        });
        let game = timeline.map(|timeline| timeline.engine().facts().name.clone());
        let (destination, own_name, game_name) =
            (Destination::default(), String::new(), game.clone().unwrap_or_default());
        Self {
            game,
            application: Application { destination, game_name, own_name, wish: Wish::Play, start },
            hosting,
            links: work.reloader.links.clone(),
        }
    }

    pub fn hold(&self, launch: &Launch, ctx: &Context) -> Result<(Recording, Origin, Together), Error> {
        let (engine, mut application, ctx) =
            (launch.catalog.choose(self.game.as_deref())?, self.application.clone(), ctx.clone());
        let server = self.hosting.map(|reach| host(reach, &mut application.destination)).transpose()?;
        let client = Client::join(application.clone(), Arc::clone(&engine), move || ctx.request_repaint())?;
        let session = Session::new(GameInfo::of(engine.facts()), History::clone(&client.board().history));
        // A guest's files are not what the game was created from, and must not replace that.
        let own = launch.links(&Default::default(), &session);
        let is_own_game = application.start.as_ref().is_some_and(|start| start.plays_like(&session.history().start));
        let links =
            if is_own_game { Links { bindings: own.bindings, library: None, ..self.links.clone() } } else { own };
        let origin = Origin { name: application.game_name.clone(), path: None, opening: Opening::Paused, links };
        let together = Together::new(client, application.game_name, application.destination, server);
        Ok((Recording::of_session(session, &launch.catalog, launch.budget)?, origin, together))
    }
}

/// On the port of `destination`; in place of the usual one, any that is free will do. Tells `destination` where.
fn host(reach: Reach, destination: &mut Destination) -> Result<Server, Error> {
    let interface = if reach == Reach::Network { "0.0.0.0" } else { "127.0.0.1" };
    let token = match destination.token.trim() {
        "" if reach == Reach::Network => net::new_token()?,
        typed => typed.to_owned(),
    };
    let start = |port: u16| Server::start(&format!("{interface}:{port}"), &token, |_| {});
    let server = match port_of(&destination.address)? {
        DEFAULT_PORT => start(if cfg!(test) { 0 } else { DEFAULT_PORT }).or_else(|_| start(0))?,
        port => start(port)?,
    };
    *destination = Destination { address: format!("127.0.0.1:{}", server.address.port()), token };
    Ok(server)
}

fn port_of(address: &str) -> Result<u16, Error> {
    let address = address.trim().trim_start_matches("ws://").trim_end_matches('/');
    match address.rsplit_once(':') {
        Some((_, port)) => port.parse().map_err(|_| {
            Error::new(format!("{port} is not a port"))
                .mend(format!("Write the address like 127.0.0.1:{DEFAULT_PORT}."))
        }),
        None => Ok(address.parse().unwrap_or(DEFAULT_PORT)),
    }
}
