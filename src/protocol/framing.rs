//! A message is its length in four bytes, little-endian, and then that much JSON.

use std::io::{self, ErrorKind, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub const MAX_MESSAGE_BYTES: usize = 64 << 20;
/// Until its token is known, a peer could be anyone on this computer.
pub const MAX_HELLO_BYTES: usize = 1 << 10;
const LENGTH_BYTES: usize = size_of::<u32>();

pub fn write_message(mut stream: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut bytes = vec![0; LENGTH_BYTES];
    serde_json::to_writer(&mut bytes, message)?;
    let length = bytes.len() - LENGTH_BYTES;
    check_length(length, MAX_MESSAGE_BYTES)?;
    bytes[..LENGTH_BYTES].copy_from_slice(&(length as u32).to_le_bytes());
    stream.write_all(&bytes)
}

/// Whatever is not such a message is `InvalidData`.
pub fn read_message<T: DeserializeOwned>(mut stream: impl Read, limit: usize) -> io::Result<T> {
    let mut length = [0; LENGTH_BYTES];
    stream.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length) as usize;
    check_length(length, limit)?;
    let mut json = vec![0; length];
    stream.read_exact(&mut json)?;
    serde_json::from_slice(&json).map_err(|error| {
        // Read again, because keeping track of the path would slow down every good message.
        let placed = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_slice(&json));
        let problem = placed.err().map_or_else(|| error.to_string(), |placed| placed.to_string());
        io::Error::new(ErrorKind::InvalidData, format!("a message is not the JSON expected: {problem}"))
    })
}

fn check_length(length: usize, limit: usize) -> io::Result<()> {
    if length <= limit {
        return Ok(());
    }
    Err(io::Error::new(ErrorKind::InvalidData, format!("a message of {length} bytes is over the limit of {limit}")))
}
