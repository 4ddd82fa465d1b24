//! The relay's listener. It checks each connection's version and token before it hands it to the hub.

use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use tungstenite::handshake::server::{Callback, ErrorResponse, Request, Response};
use tungstenite::http::StatusCode;
use tungstenite::protocol::Role;

use super::hub::{Hub, HubEvent, PeerId};
use super::protocol::{ClientMessage, Greeting, ServerMessage, VERSION};
use super::wire::{self, Disconnect, SharedStream, Socket};
use super::{DEFAULT_PORT, limits};
use crate::base::threads::{self, JoinHandle};
use crate::base::{Error, Job};

const ACCEPT_INTERVAL: Duration = Duration::from_millis(10);
/// So that tokens cannot be tried quickly.
const WRONG_TOKEN_DELAY: Duration = Duration::from_millis(300);
/// A burst may use this many seconds' allowance at once.
const BURST_SECONDS: f64 = 5.0;

/// Runs until it is dropped.
pub struct Server {
    pub address: SocketAddr,
    job: Job,
    hub: Option<JoinHandle<()>>,
}

/// `HOST:PORT`, or either alone.
pub fn resolve(address: &str) -> Result<Vec<SocketAddr>, Error> {
    let address = address.trim().trim_start_matches("ws://").trim_end_matches('/');
    let found = match address.trim_start_matches(':').parse::<u16>() {
        Ok(port) => ("127.0.0.1", port).to_socket_addrs(),
        Err(_) => address.to_socket_addrs().or_else(|_| (address, DEFAULT_PORT).to_socket_addrs()),
    };
    let unknown = || {
        Error::new(format!("`{address}` is not an address that can be found"))
            .help(format!("Write it like 127.0.0.1:{DEFAULT_PORT}."))
    };
    found.ok().map(Vec::from_iter).filter(|found| !found.is_empty()).ok_or_else(unknown)
}

pub fn random() -> Result<u64, Error> {
    getrandom::u64().map_err(|error| Error::new(format!("the system gives no random numbers: {error}")))
}

pub fn new_token() -> Result<String, Error> {
    Ok(format!("{:016x}", random()?))
}

/// Whether a relay on these addresses may run with this token.
pub fn check_exposure(addresses: &[SocketAddr], token: &str) -> Result<(), Error> {
    match addresses.iter().find(|address| !address.ip().is_loopback()) {
        Some(open) if token.is_empty() => {
            Err(Error::new(format!("other machines could reach {open}, so it needs a join token"))
                .help(format!("Add --token {}, and give it to those who join.", new_token()?)))
        }
        _ => Ok(()),
    }
}

impl Server {
    /// `log` is told who comes and goes.
    pub fn start(address: &str, token: &str, log: impl Fn(&str) + Send + 'static) -> Result<Self, Error> {
        Self::start_for(limits::CONNECTIONS, address, token, log)
    }

    pub(super) fn start_for(
        connections: usize,
        address: &str,
        token: &str,
        log: impl Fn(&str) + Send + 'static,
    ) -> Result<Self, Error> {
        let addresses = resolve(address)?;
        check_exposure(&addresses, token)?;
        let failed =
            |error| Error::new(format!("the relay cannot listen on {address}: {error}")).help("Choose another port.");
        let listener = TcpListener::bind(&addresses[..]).map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let job = Job::default();
        let (events, inbox) = mpsc::sync_channel(1_024);
        let token = Arc::from(token);
        let accepting = job.clone();
        let running = job.clone();
        threads::spawn("relay listener", move || accept_all(&listener, connections, &token, &events, &accepting));
        Ok(Self {
            address,
            job,
            hub: Some(threads::spawn("relay hub", move || Hub::new(Box::new(log)).run(&inbox, &running))),
        })
    }

    /// Serves until the process is ended.
    pub fn wait(mut self) -> Error {
        self.hub.take().map(JoinHandle::join);
        Error::new("the relay stopped unexpectedly")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.job.cancel();
    }
}

fn accept_all(listener: &TcpListener, connections: usize, token: &Arc<str>, events: &SyncSender<HubEvent>, job: &Job) {
    let mut ids = (0..).map(PeerId);
    while !job.is_cancelled() {
        match (listener.accept(), ids.next()) {
            // Each connection's thread holds a clone of `token`, so its reference count is the number of connections.
            (Ok((stream, _)), Some(id))
                if Arc::strong_count(token) <= connections + limits::CONNECTIONS_BEING_REFUSED =>
            {
                let exceeded_limit = (Arc::strong_count(token) > connections).then_some(connections);
                let token = Arc::clone(token);
                let events = events.clone();
                let _ = thread::Builder::new()
                    .name("relay reader".to_owned())
                    .spawn(move || serve(stream, id, &token, exceeded_limit, &events));
            }
            (Ok(_), _) => {}
            (Err(_), _) => thread::sleep(ACCEPT_INTERVAL),
        }
    }
}

/// Any web page can reach a loopback port, so a browser is let in only where there is a token.
struct BrowserRule {
    has_token: bool,
}

impl Callback for BrowserRule {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        if self.has_token || !request.headers().contains_key("origin") {
            return Ok(response);
        }
        let mut refusal = ErrorResponse::new(Some("Start the relay with a token to let browsers in.".to_owned()));
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        Err(refusal)
    }
}

fn serve(
    stream: TcpStream,
    id: PeerId,
    token: &str,
    exceeded_limit: Option<usize>,
    events: &SyncSender<HubEvent>,
) -> Option<()> {
    let rule = BrowserRule { has_token: !token.is_empty() };
    let config = wire::config(limits::GREETING_BYTES);
    let mut socket =
        Socket(tungstenite::accept_hdr_with_config(SharedStream::new(stream).ok()?, rule, Some(config)).ok()?);
    let (problem, help) = match socket.receive::<Greeting>().ok()?.0? {
        Greeting { protocol, .. } if protocol != VERSION => (
            format!("the relay speaks protocol {VERSION}, and this program speaks protocol {protocol}"),
            "Use the same release of Tickscope on both.",
        ),
        Greeting { token: given, .. } if !token.is_empty() && !is_same_secret(&given, token) => {
            thread::sleep(WRONG_TOKEN_DELAY);
            ("the join token is wrong or missing".to_owned(), "Ask whoever hosts for it, and give it with --token.")
        }
        Greeting { .. } if let Some(limit) = exceeded_limit => {
            (format!("the relay is full: it has its limit of {limit} connections"), "Try later, or use another relay.")
        }
        Greeting { .. } => {
            socket.0.set_config(|config| *config = wire::config(limits::MESSAGE_BYTES));
            // It tells the client to go on.
            socket.send_now(&ServerMessage::Heartbeat).ok()?;
            events.send(HubEvent::Connected(id, socket.outbox(Role::Server, ServerMessage::Heartbeat).ok()?)).ok()?;
            let disconnect = relay_messages(&mut socket, id, events);
            return events.send(HubEvent::Disconnected(id, disconnect)).ok();
        }
    };
    socket.send_now(&ServerMessage::Refused { problem, help: help.to_owned() }).ok()
}

fn relay_messages(socket: &mut Socket, id: PeerId, events: &SyncSender<HubEvent>) -> Disconnect {
    // In seconds of the allowance, of messages and of bytes.
    let mut spent = [0.0; 2];
    let mut last = Instant::now();
    loop {
        let (message, bytes) = match socket.receive::<ClientMessage>() {
            Ok(received) => received,
            Err(disconnect) => return disconnect,
        };
        let regained = std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64();
        let costs = [limits::MESSAGES_PER_SECOND.recip(), bytes as f64 / limits::BYTES_PER_SECOND];
        spent = [0, 1].map(|kind| f64::max(spent[kind] - regained, 0.0) + costs[kind]);
        if spent.iter().any(|seconds| *seconds > BURST_SECONDS) {
            return Disconnect::Garbled("messages came faster than the limit".to_owned());
        }
        if message.is_some_and(|message| events.send(HubEvent::Received(id, message)).is_err()) {
            return Disconnect::Closed;
        }
    }
}

/// Compares in constant time.
fn is_same_secret(given: &str, token: &str) -> bool {
    let difference =
        given.bytes().zip(token.bytes()).fold(0, |difference, (a, b)| std::hint::black_box(difference | (a ^ b)));
    difference == 0 && given.len() == token.len()
}
