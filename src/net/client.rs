//! Connecting to a relay, and staying connected.

use std::net::TcpStream;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use tungstenite::protocol::Role;

use super::follower::{Board, Follower, Link};
use super::limits;
use super::protocol::{Greeting, Joining, Listing, News, Order, VERSION, Welcome, Wish};
use super::server::resolve;
use super::wire::{self, Inlet, Loss, Pipe};
use crate::base::{Error, Job, lock, threads};
use crate::sim::{Engine, HANG_PATIENCE, Start, find_hang};

const CONNECT_PATIENCE: Duration = Duration::from_secs(3);
const RECONNECT_PATIENCE: Duration = Duration::from_secs(5);
const RECONNECT_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Destination {
    pub address: String,
    pub token: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Application {
    pub destination: Destination,
    pub game_name: String,
    pub own_name: String,
    pub wish: Wish,
    /// With which to create the game, if the relay has none of that name.
    pub start: Option<Start>,
}

/// `None` while there is no connection.
pub type Outlet = Arc<Mutex<Option<SyncSender<Order>>>>;

/// A member of a game. It runs the game on a thread of its own, and leaves when dropped.
pub struct Client {
    board: Arc<Mutex<Board>>,
    outlet: Outlet,
    job: Job,
}

impl Client {
    /// `announce` is called whenever the board has changed.
    pub fn join(
        application: Application,
        engine: Arc<dyn Engine>,
        announce: impl Fn() + Send + 'static,
    ) -> Result<Self, Error> {
        let Application { destination, game_name, own_name, wish, start } = application;
        let joining = Joining::new(game_name, own_name, engine.facts(), wish, start);
        let (inlet, sender, welcome) = enter(&destination, &joining).map_err(Failure::into_error)?;
        let outlet = Arc::new(Mutex::new(Some(sender)));
        let job = Job::default();
        let follower = Follower::new(engine, *welcome, Arc::clone(&outlet), &job)?;
        let client = Self { board: Arc::clone(&follower.board), outlet, job };
        let (job, joining) = (client.job.clone(), Joining { start: None, ..joining });
        threads::spawn("relay client", move || stay(inlet, follower, &destination, joining, &job, &announce));
        Ok(client)
    }

    pub fn board(&self) -> MutexGuard<'_, Board> {
        lock(&self.board)
    }

    /// Leaves the game if a step has not returned. It must be called again and again.
    pub fn look_for_hang(&self) {
        if let Some(hang) = find_hang(&self.job, HANG_PATIENCE) {
            self.board().link = Link::Lost(Error::new(hang));
            lock(&self.outlet).take();
        }
    }

    /// Returns whether it is on its way. It never waits.
    pub fn send(&self, order: Order) -> bool {
        lock(&self.outlet).as_ref().is_some_and(|sender| sender.try_send(order).is_ok())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.job.cancel();
        lock(&self.outlet).take();
    }
}

pub fn list_games(destination: &Destination) -> Result<Vec<Listing>, Error> {
    let mut inlet = connect(destination).map_err(Failure::into_error)?;
    inlet.send_now(&Order::List)?;
    match next_news(&mut inlet).map_err(Failure::into_error)? {
        News::Games(games) => Ok(games),
        _ => Err(Error::new("the relay did not answer with its games")),
    }
}

enum Failure {
    /// Trying again may help.
    Lost(Error),
    Final(Error),
}

impl Failure {
    fn into_error(self) -> Error {
        let (Self::Lost(error) | Self::Final(error)) = self;
        error
    }
}

fn connect(Destination { address, token }: &Destination) -> Result<Inlet, Failure> {
    let unreachable = |problem: &dyn std::fmt::Display| {
        Failure::Lost(
            Error::new(format!("no relay answers at {address}: {problem}"))
                .mend("Check the address, and that `serve` or a hosting window runs there."),
        )
    };
    let mut attempts = resolve(address)
        .map_err(Failure::Final)?
        .into_iter()
        .map(|address| TcpStream::connect_timeout(&address, CONNECT_PATIENCE));
    let first = attempts.next().unwrap_or(Err(std::io::ErrorKind::NotFound.into()));
    let stream = first.or_else(|error| attempts.flatten().next().ok_or(error)).map_err(|error| unreachable(&error))?;
    let url = format!("ws://{}/", stream.peer_addr().map_err(|error| unreachable(&error))?);
    let (pipe, config) =
        (Pipe::new(stream).map_err(|error| unreachable(&error))?, wire::config(2 * limits::MESSAGE_BYTES));
    let mut inlet =
        Inlet(tungstenite::client::client_with_config(url, pipe, Some(config)).map_err(|error| unreachable(&error))?.0);
    inlet.send_now(&Greeting { protocol: VERSION, token: token.clone() }).map_err(Failure::Lost)?;
    match receive(&mut inlet)? {
        Some(News::Heartbeat) => Ok(inlet),
        _ => Err(unreachable(&"it does not speak the protocol")),
    }
}

fn receive(inlet: &mut Inlet) -> Result<Option<News>, Failure> {
    match inlet.receive() {
        // A refusal without a mend is of a connection that went wrong, not of its owner.
        Ok((Some(News::Refused { problem, mend }), _)) if mend.is_empty() => Err(Failure::Lost(Error::new(problem))),
        Ok((Some(News::Refused { problem, mend }), _)) => Err(Failure::Final(Error::new(problem).mend(mend))),
        Ok((news, _)) => Ok(news),
        Err(loss @ Loss::Garbled(_)) => Err(Failure::Final(loss.into())),
        Err(loss) => Err(Failure::Lost(loss.into())),
    }
}

fn next_news(inlet: &mut Inlet) -> Result<News, Failure> {
    loop {
        if let Some(news) = receive(inlet)?.filter(|news| !matches!(news, News::Heartbeat)) {
            return Ok(news);
        }
    }
}

fn enter(destination: &Destination, joining: &Joining) -> Result<(Inlet, SyncSender<Order>, Box<Welcome>), Failure> {
    let mut inlet = connect(destination)?;
    inlet.send_now(&Order::Join(Box::new(joining.clone()))).map_err(Failure::Lost)?;
    let News::Welcome(welcome) = next_news(&mut inlet)? else {
        return Err(Failure::Final(Error::new("the relay sent no welcome")));
    };
    let sender = inlet.outlet(Role::Client, Order::Heartbeat).map_err(|error| Failure::Lost(Error::new(error)))?;
    Ok((inlet, sender, welcome))
}

fn stay(
    mut inlet: Inlet,
    mut follower: Follower,
    destination: &Destination,
    mut joining: Joining,
    job: &Job,
    announce: &dyn Fn(),
) {
    let error = loop {
        let lost = match next_news(&mut inlet).and_then(|news| follower.hear(news).map_err(Failure::Final)) {
            _ if job.is_cancelled() => return,
            Ok(()) => None,
            Err(Failure::Final(error)) => break error,
            Err(Failure::Lost(error)) => Some(error),
        };
        if let Some(error) = lost {
            follower.set_link(Link::Reconnecting, None);
            announce();
            joining.resumption = Some(follower.resumption());
            let (reopened, sender, welcome) = match reenter(destination, &joining, job) {
                Ok(entered) => entered,
                Err(Failure::Lost(_)) => break error.during("the relay is gone"),
                Err(Failure::Final(refusal)) => break refusal.during(format!("the connection was lost ({error})")),
            };
            inlet = reopened;
            follower.note_return(&error, welcome.seat);
            follower.set_link(Link::Connected, Some(sender).filter(|_| !job.is_cancelled()));
        }
        announce();
    };
    follower.set_link(Link::Lost(error), None);
    announce();
}

fn reenter(
    destination: &Destination,
    joining: &Joining,
    job: &Job,
) -> Result<(Inlet, SyncSender<Order>, Box<Welcome>), Failure> {
    let began = Instant::now();
    loop {
        match enter(destination, joining) {
            Err(Failure::Lost(_)) if began.elapsed() < RECONNECT_PATIENCE && !job.is_cancelled() => {
                thread::sleep(RECONNECT_INTERVAL)
            }
            entered => return entered,
        }
    }
}
