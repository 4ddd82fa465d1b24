//! Connecting to a relay, and staying connected.

use std::net::TcpStream;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use super::limits;
use super::protocol::{ClientMessage, GameListing, Greeting, JoinRequest, Role, ServerMessage, VERSION, Welcome};
use super::replica::{ClientState, Connection, Replica};
use super::server::resolve;
use super::wire::{self, Disconnect, SharedStream, Socket};
use crate::base::{Error, Job, lock, threads};
use crate::sim::{Backend, HANG_TIMEOUT, Start, find_hang};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const RECONNECT_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RelayAddress {
    pub address: String,
    pub token: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct JoinOptions {
    pub relay_address: RelayAddress,
    pub game_name: String,
    pub own_name: String,
    pub role: Role,
    /// With which to create the game, if the relay has none of that name.
    pub start: Option<Start>,
}

/// `None` while there is no connection.
pub type Outbox = Arc<Mutex<Option<SyncSender<ClientMessage>>>>;

/// A member of a game. It runs the game on a thread of its own, and leaves when dropped.
pub struct Client {
    client_state: Arc<Mutex<ClientState>>,
    outbox: Outbox,
    job: Job,
}

impl Client {
    /// `announce` is called whenever the client's state has changed.
    pub fn join(
        join_options: JoinOptions,
        backend: Arc<dyn Backend>,
        announce: impl Fn() + Send + 'static,
    ) -> Result<Self, Error> {
        let JoinOptions { relay_address, game_name, own_name, role, start } = join_options;
        let joining = JoinRequest::new(game_name, own_name, backend.info(), role, start);
        let (socket, sender, welcome) = enter(&relay_address, &joining).map_err(ConnectError::into_error)?;
        let outbox = Arc::new(Mutex::new(Some(sender)));
        let job = Job::default();
        let replica = Replica::new(backend, *welcome, Arc::clone(&outbox), &job)?;
        let client = Self { client_state: Arc::clone(&replica.client_state), outbox, job };
        let job = client.job.clone();
        let joining = JoinRequest { start: None, ..joining };
        threads::spawn("relay client", move || {
            stay_connected(socket, replica, &relay_address, joining, &job, &announce)
        });
        Ok(client)
    }

    pub fn state(&self) -> MutexGuard<'_, ClientState> {
        lock(&self.client_state)
    }

    /// Leaves the game if a step has not returned. It must be called again and again.
    pub fn look_for_hang(&self) {
        if let Some(hang) = find_hang(&self.job, HANG_TIMEOUT) {
            self.state().connection = Connection::Lost(Error::new(hang));
            lock(&self.outbox).take();
        }
    }

    /// Returns whether it is on its way. It never waits.
    pub fn send(&self, message: ClientMessage) -> bool {
        lock(&self.outbox).as_ref().is_some_and(|sender| sender.try_send(message).is_ok())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.job.cancel();
        lock(&self.outbox).take();
    }
}

pub fn list_games(relay_address: &RelayAddress) -> Result<Vec<GameListing>, Error> {
    let mut socket = connect(relay_address).map_err(ConnectError::into_error)?;
    socket.send_now(&ClientMessage::List)?;
    match next_message(&mut socket).map_err(ConnectError::into_error)? {
        ServerMessage::Games(games) => Ok(games),
        _ => Err(Error::new("the relay did not answer with its games")),
    }
}

enum ConnectError {
    /// Trying again may help.
    Lost(Error),
    Final(Error),
}

impl ConnectError {
    fn into_error(self) -> Error {
        let (Self::Lost(error) | Self::Final(error)) = self;
        error
    }
}

fn connect(RelayAddress { address, token }: &RelayAddress) -> Result<Socket, ConnectError> {
    let unreachable = |problem: &dyn std::fmt::Display| {
        ConnectError::Lost(
            Error::new(format!("no relay answers at {address}: {problem}"))
                .help("Check the address, and that `serve` or a hosting window runs there."),
        )
    };
    let mut attempts = resolve(address)
        .map_err(ConnectError::Final)?
        .into_iter()
        .map(|address| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT));
    let first = attempts.next().unwrap_or(Err(std::io::ErrorKind::NotFound.into()));
    let stream = first.or_else(|error| attempts.flatten().next().ok_or(error)).map_err(|error| unreachable(&error))?;
    let url = format!("ws://{}/", stream.peer_addr().map_err(|error| unreachable(&error))?);
    let pipe = SharedStream::new(stream).map_err(|error| unreachable(&error))?;
    let config = wire::config(2 * limits::MESSAGE_BYTES);
    let mut socket = Socket(
        tungstenite::client::client_with_config(url, pipe, Some(config)).map_err(|error| unreachable(&error))?.0,
    );
    socket.send_now(&Greeting { protocol: VERSION, token: token.clone() }).map_err(ConnectError::Lost)?;
    match receive(&mut socket)? {
        Some(ServerMessage::Heartbeat) => Ok(socket),
        _ => Err(unreachable(&"it does not speak the protocol")),
    }
}

fn receive(socket: &mut Socket) -> Result<Option<ServerMessage>, ConnectError> {
    match socket.receive() {
        // A refusal that has no help is about a broken connection, so it is worth trying again.
        Ok((Some(ServerMessage::Refused { problem, help }), _)) if help.is_empty() => {
            Err(ConnectError::Lost(Error::new(problem)))
        }
        Ok((Some(ServerMessage::Refused { problem, help }), _)) => {
            Err(ConnectError::Final(Error::new(problem).help(help)))
        }
        Ok((message, _)) => Ok(message),
        Err(disconnect @ Disconnect::Garbled(_)) => Err(ConnectError::Final(disconnect.into())),
        Err(disconnect) => Err(ConnectError::Lost(disconnect.into())),
    }
}

fn next_message(socket: &mut Socket) -> Result<ServerMessage, ConnectError> {
    loop {
        if let Some(message) = receive(socket)?.filter(|message| !matches!(message, ServerMessage::Heartbeat)) {
            return Ok(message);
        }
    }
}

fn enter(
    relay_address: &RelayAddress,
    joining: &JoinRequest,
) -> Result<(Socket, SyncSender<ClientMessage>, Box<Welcome>), ConnectError> {
    let mut socket = connect(relay_address)?;
    socket.send_now(&ClientMessage::Join(Box::new(joining.clone()))).map_err(ConnectError::Lost)?;
    let ServerMessage::Welcome(welcome) = next_message(&mut socket)? else {
        return Err(ConnectError::Final(Error::new("the relay sent no welcome")));
    };
    let sender = socket
        .outbox(tungstenite::protocol::Role::Client, ClientMessage::Heartbeat)
        .map_err(|error| ConnectError::Lost(Error::new(error)))?;
    Ok((socket, sender, welcome))
}

fn stay_connected(
    mut socket: Socket,
    mut replica: Replica,
    relay_address: &RelayAddress,
    mut joining: JoinRequest,
    job: &Job,
    announce: &dyn Fn(),
) {
    let error = loop {
        let lost =
            match next_message(&mut socket).and_then(|message| replica.handle(message).map_err(ConnectError::Final)) {
                _ if job.is_cancelled() => return,
                Ok(()) => None,
                Err(ConnectError::Final(error)) => break error,
                Err(ConnectError::Lost(error)) => Some(error),
            };
        if let Some(error) = lost {
            replica.set_connection(Connection::Reconnecting, None);
            announce();
            joining.resumption = Some(replica.resumption());
            let (reopened, sender, welcome) = match rejoin(relay_address, &joining, job) {
                Ok(entered) => entered,
                Err(ConnectError::Lost(_)) => break error.during("the relay is gone"),
                Err(ConnectError::Final(refusal)) => {
                    break refusal.during(format!("the connection was lost ({error})"));
                }
            };
            socket = reopened;
            replica.note_return(&error, welcome.seat);
            replica.set_connection(Connection::Connected, (!job.is_cancelled()).then_some(sender));
        }
        announce();
    };
    replica.set_connection(Connection::Lost(error), None);
    announce();
}

fn rejoin(
    relay_address: &RelayAddress,
    joining: &JoinRequest,
    job: &Job,
) -> Result<(Socket, SyncSender<ClientMessage>, Box<Welcome>), ConnectError> {
    let began = Instant::now();
    loop {
        match enter(relay_address, joining) {
            Err(ConnectError::Lost(_)) if began.elapsed() < RECONNECT_TIMEOUT && !job.is_cancelled() => {
                thread::sleep(RECONNECT_INTERVAL)
            }
            entered => return entered,
        }
    }
}
