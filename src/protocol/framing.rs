//! A message is its length in four bytes, little-endian, and then that much JSON. A reply with packed bytes in
//! it is CBOR instead.

use std::io::{self, ErrorKind, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub const MAX_MESSAGE_BYTES: usize = 64 << 20;
/// Until its token is known, a peer could be anyone on this computer.
pub const MAX_HELLO_BYTES: usize = 1 << 10;
const LENGTH_BYTES: usize = size_of::<u32>();
/// A map of one entry, as a reply is. No text in UTF-8 begins with it.
const FIRST_BYTE_OF_CBOR: u8 = 0xA1;

#[derive(Clone, Copy)]
pub enum Encoding {
    Json,
    Cbor,
}

pub fn write_message(mut stream: impl Write, message: &impl Serialize) -> io::Result<()> {
    stream.write_all(&framed(Encoding::Json, message)?)
}

pub fn framed(encoding: Encoding, message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; LENGTH_BYTES];
    match encoding {
        Encoding::Json => serde_json::to_writer(&mut bytes, message)?,
        Encoding::Cbor => ciborium::into_writer(message, &mut bytes).map_err(invalid)?,
    }
    let length = bytes.len() - LENGTH_BYTES;
    check_length(length, MAX_MESSAGE_BYTES)?;
    bytes[..LENGTH_BYTES].copy_from_slice(&(length as u32).to_le_bytes());
    Ok(bytes)
}

/// Whatever is not such a message is `InvalidData`.
pub fn read_message<T: DeserializeOwned>(mut stream: impl Read, limit: usize) -> io::Result<T> {
    let mut length = [0; LENGTH_BYTES];
    stream.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length) as usize;
    check_length(length, limit)?;
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes)?;
    parse_message(&bytes)
}

pub fn parse_message<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    if bytes.first() == Some(&FIRST_BYTE_OF_CBOR) {
        return ciborium::from_reader(bytes)
            .map_err(|error| invalid(format!("a message is not the CBOR expected: {error}")));
    }
    serde_json::from_slice(bytes).map_err(|error| {
        // A page's workers are its own program.
        let placed = if cfg!(browser) { None } else { error_with_path::<T>(bytes) };
        invalid(format!("a message is not the JSON expected: {}", placed.unwrap_or_else(|| error.to_string())))
    })
}

/// Reads it again, because keeping track of the path would slow down every good message.
fn error_with_path<T: DeserializeOwned>(bytes: &[u8]) -> Option<String> {
    let placed = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_slice(bytes));
    placed.err().map(|error| error.to_string())
}

fn check_length(length: usize, limit: usize) -> io::Result<()> {
    if length <= limit {
        return Ok(());
    }
    Err(invalid(format!("a message of {length} bytes is over the limit of {limit}")))
}

fn invalid(problem: impl ToString) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, problem.to_string())
}
