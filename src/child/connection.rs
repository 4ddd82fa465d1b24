//! The socket to a child. Its reads time out often, so that whoever waits can decide whether to go on.

use std::io::{self, ErrorKind, Read};
use std::net::TcpStream;

use serde::de::DeserializeOwned;
use tungstenite::handshake::server::{ErrorResponse, Request as Upgrade, Response};
use tungstenite::http::StatusCode;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

use crate::protocol::{Request, parse_message, read_message, write_message};

pub enum Connection {
    Plain(TcpStream),
    WebSocket(Box<WebSocket<TcpStream>>),
}

/// Is called after each read that times out. Its error ends the wait.
pub type Patience<'a> = &'a mut dyn FnMut() -> io::Result<()>;

impl Connection {
    /// Any page in any browser on this computer could dial the port, so only this origin is let in.
    pub fn from_page(stream: TcpStream, origin: &str) -> io::Result<Self> {
        let check_origin = |request: &Upgrade, response: Response| {
            if request.headers().get("Origin").is_some_and(|given| given == origin) {
                return Ok(response);
            }
            let mut refusal = ErrorResponse::new(None);
            *refusal.status_mut() = StatusCode::FORBIDDEN;
            Err(refusal)
        };
        let socket = tungstenite::accept_hdr_with_config(stream, check_origin, Some(WebSocketConfig::default()));
        let refused = |_| io::Error::other(format!("what connected was not a WebSocket from {origin}"));
        socket.map(|socket| Self::WebSocket(Box::new(socket))).map_err(refused)
    }

    pub fn stream(&self) -> &TcpStream {
        match self {
            Self::Plain(stream) => stream,
            Self::WebSocket(socket) => socket.get_ref(),
        }
    }

    pub fn send(&mut self, request: &Request) -> io::Result<()> {
        match self {
            Self::Plain(stream) => write_message(stream, request),
            Self::WebSocket(socket) => socket.send(Message::text(serde_json::to_string(request)?)).map_err(as_io_error),
        }
    }

    pub fn receive<T: DeserializeOwned>(&mut self, limit: usize, patience: Patience<'_>) -> io::Result<T> {
        let socket = match self {
            Self::Plain(stream) => return read_message(PatientReader { stream, patience }, limit),
            Self::WebSocket(socket) => socket,
        };
        socket.set_config(|config| *config = config.max_message_size(Some(limit)).max_frame_size(Some(limit)));
        loop {
            match socket.read().map_err(as_io_error) {
                Ok(Message::Close(_)) => return Err(ErrorKind::UnexpectedEof.into()),
                Ok(Message::Ping(_) | Message::Pong(_)) => {}
                Ok(message) => return parse_message(&message.into_data()),
                Err(error) if is_timeout(&error) => patience()?,
                Err(error) => return Err(error),
            }
        }
    }
}

struct PatientReader<'a> {
    stream: &'a TcpStream,
    patience: Patience<'a>,
}

impl Read for PatientReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.stream.read(buffer) {
                Err(error) if is_timeout(&error) => (self.patience)()?,
                result => return result,
            }
        }
    }
}

pub fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut)
}

fn as_io_error(error: tungstenite::Error) -> io::Error {
    match error {
        tungstenite::Error::Io(error) => error,
        tungstenite::Error::Capacity(_) => io::Error::new(ErrorKind::InvalidData, error),
        other => io::Error::other(other),
    }
}
