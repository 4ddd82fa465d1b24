//! A WebSocket split into a reading end and a writing thread.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use super::limits;
use crate::base::{Error, lock};

const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);
const QUEUED_MESSAGES: usize = 64;

/// Both ends write, because the reading one answers pings; the lock keeps their frames whole.
pub struct SharedStream {
    stream: TcpStream,
    writing: Arc<Mutex<()>>,
    /// For the whole of a message, so that one byte at a time does not keep a connection.
    deadline: Instant,
}

impl SharedStream {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(limits::SILENCE))?;
        Ok(Self { stream, writing: Arc::default(), deadline: Instant::now() + limits::SILENCE })
    }
}

impl Read for SharedStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
        self.stream.set_read_timeout(Some(left.ok_or(io::ErrorKind::TimedOut)?))?;
        loop {
            match self.stream.read(buffer) {
                // A process that was stopped and continued sees this.
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Err(io::ErrorKind::TimedOut.into()),
                result => return result,
            }
        }
    }
}

impl Write for SharedStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _turn = lock(&self.writing);
        self.stream.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn config(most_bytes: usize) -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(4 << 10)
        .max_message_size(Some(most_bytes))
        .max_frame_size(Some(most_bytes))
}

pub struct Socket(pub WebSocket<SharedStream>);

/// Why nothing more can be read.
#[derive(Debug)]
pub enum Disconnect {
    Closed,
    Silent,
    Garbled(String),
}

impl From<Disconnect> for Error {
    fn from(disconnect: Disconnect) -> Self {
        match disconnect {
            Disconnect::Closed => Self::new("the connection was closed"),
            Disconnect::Silent => Self::new(format!("nothing came for {} seconds", limits::SILENCE.as_secs())),
            Disconnect::Garbled(problem) => Self::new(format!("a message cannot be read: {problem}")),
        }
    }
}

impl Socket {
    /// With its size in bytes. A ping or a pong is `None`.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Result<(Option<T>, usize), Disconnect> {
        self.0.get_mut().deadline = Instant::now() + limits::SILENCE;
        match self.0.read() {
            Ok(Message::Binary(bytes)) => Ok((Some(decode(&bytes)?), bytes.len())),
            Ok(Message::Ping(bytes) | Message::Pong(bytes)) => Ok((None, bytes.len())),
            Ok(Message::Text(_) | Message::Frame(_)) => Err(Disconnect::Garbled("it is not binary".to_owned())),
            Err(tungstenite::Error::Io(error)) if error.kind() == io::ErrorKind::TimedOut => Err(Disconnect::Silent),
            Err(error @ tungstenite::Error::Capacity(_)) => Err(Disconnect::Garbled(error.to_string())),
            Ok(Message::Close(_)) | Err(_) => Err(Disconnect::Closed),
        }
    }

    /// Starts the writing thread. It sends `heartbeat` when there is nothing else, and closes the
    /// connection once every sender is dropped and all that they queued is written.
    pub fn outbox<T: Serialize + Send + 'static>(&self, role: Role, heartbeat: T) -> io::Result<SyncSender<T>> {
        let SharedStream { stream, writing, deadline } = self.0.get_ref();
        let pipe = SharedStream { stream: stream.try_clone()?, writing: Arc::clone(writing), deadline: *deadline };
        let (sender, queue) = mpsc::sync_channel(QUEUED_MESSAGES);
        let socket = WebSocket::from_raw_socket(pipe, role, Some(config(limits::MESSAGE_BYTES)));
        thread::Builder::new().name("relay writer".to_owned()).spawn(move || write_all(socket, &queue, &heartbeat))?;
        Ok(sender)
    }

    pub fn send_now(&mut self, message: &impl Serialize) -> Result<(), Error> {
        self.0.send(encode(message)).map_err(Error::new)
    }
}

fn write_all<T: Serialize>(mut socket: WebSocket<SharedStream>, queue: &Receiver<T>, heartbeat: &T) {
    loop {
        let message = match queue.recv_timeout(HEARTBEAT_INTERVAL) {
            Ok(message) => encode(&message),
            Err(RecvTimeoutError::Timeout) => encode(heartbeat),
            Err(RecvTimeoutError::Disconnected) => {
                let _ = socket.close(None);
                // Not the reading half: unread bytes there would reset the connection, and lose a refusal.
                let _ = socket.get_ref().stream.shutdown(Shutdown::Write);
                return;
            }
        };
        if socket.send(message).is_err() {
            let _ = socket.get_ref().stream.shutdown(Shutdown::Both);
            return;
        }
    }
}

pub fn encode(message: &impl Serialize) -> Message {
    let mut bytes = Vec::new();
    // Writing these types to memory cannot fail.
    let _ = ciborium::into_writer(message, &mut bytes);
    Message::binary(bytes)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Disconnect> {
    ciborium::from_reader(bytes).map_err(|error| Disconnect::Garbled(error.to_string()))
}
