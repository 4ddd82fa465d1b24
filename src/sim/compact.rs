//! A state as postcard, which leaves out the field names.

use postcard::ser_flavors::Flavor;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::{Error, Scratch};

pub fn encode(state: &impl Serialize) -> Result<Box<[u8]>, Error> {
    Scratch::fill(|scratch| postcard::serialize_with_flavor(state, CompactWriter(scratch)), |bytes| bytes.into())
        .map_err(not_compact)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    match postcard::take_from_bytes(bytes).map_err(not_compact)? {
        (state, []) => Ok(state),
        _ => Err(not_compact("less is read than was written")),
    }
}

fn not_compact(error: impl std::fmt::Display) -> Error {
    Error::new(format!("the state does not survive a compact snapshot: {error}"))
        .help("Remove `compact_snapshots` from the game's spec.")
}

struct CompactWriter<'a>(Scratch<'a>);

impl<'a> Flavor for CompactWriter<'a> {
    type Output = Scratch<'a>;

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.write(&[byte]);
        Ok(())
    }

    /// An integer comes as a slice of one to three bytes, for which a call to `memcpy` is dear.
    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        if bytes.len() < size_of::<f32>() {
            for &byte in bytes.iter() {
                self.0.write(&[byte]);
            }
        } else {
            self.0.write(bytes);
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Scratch<'a>> {
        Ok(self.0)
    }
}
