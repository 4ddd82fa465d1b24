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
        let is_own_game = application.start.as_ref() == Some(&session.history().start);
        let links =
            if is_own_game { Links { bindings: own.bindings, library: None, ..self.links.clone() } } else { own };
        let origin = Origin { name: application.game_name.clone(), path: None, opening: Opening::Paused, links };
        let together = Together::new(client, application.game_name, application.destination, server);
        Ok((Recording::of_session(session, &launch.catalog, launch.budget)?, origin, together))
    }
}

/// On the usual port if it is free. Tells `destination` where.
fn host(reach: Reach, destination: &mut Destination) -> Result<Server, Error> {
    let (interface, token) = match reach {
        Reach::ThisComputer => ("127.0.0.1", String::new()),
        Reach::Network => ("0.0.0.0", net::new_token()?),
    };
    let start = |port: u16| Server::start(&format!("{interface}:{port}"), &token, |_| {});
    let server = start(if cfg!(test) { 0 } else { DEFAULT_PORT }).or_else(|_| start(0))?;
    *destination = Destination { address: format!("127.0.0.1:{}", server.address.port()), token };
    Ok(server)
}
