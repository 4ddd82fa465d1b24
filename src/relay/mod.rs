//! The input relay: a server that never simulates, and clients that apply only what it sends.
//! `docs/relay.md` describes the protocol.

mod client;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod hub;
mod member;
mod protocol;
mod replica;
mod room;
mod seat;
mod server;
mod wire;

pub use client::{Client, JoinOptions, RelayAddress, list_games};
#[cfg(feature = "window")]
pub use protocol::GameListing;
pub use protocol::{ClientMessage, Role, RoomPhase};
pub use replica::Connection;
pub use server::Server;
#[cfg(feature = "window")]
pub use server::new_token;

pub const DEFAULT_PORT: u16 = 7878;

/// What a peer may ask of a relay. Each is well above real use.
mod limits {
    use std::time::Duration;

    /// Before the token has been checked.
    pub const GREETING_BYTES: usize = 4 << 10;
    pub const MESSAGE_BYTES: usize = 32 << 20;
    pub const MESSAGES_PER_SECOND: f64 = 1_000.0;
    pub const BYTES_PER_SECOND: f64 = (8 << 20) as f64;
    pub const CONNECTIONS: usize = 512;
    /// This many more are greeted only to be told that the relay is full.
    pub const CONNECTIONS_BEING_REFUSED: usize = 64;
    pub const GAMES: usize = 100;
    pub const WATCHERS: usize = 16;
    pub const TICKS_PER_SECOND: u32 = 240;
    /// A game's inputs, edits and checksums together. Past this it ends.
    pub const GAME_BYTES: usize = 128 << 20;
    pub const NAME_CHARACTERS: usize = 40;
    pub const REASON_CHARACTERS: usize = 200;
    /// Of one player's commands in one tick.
    pub const COMMAND_BYTES: usize = 4 << 10;
    /// For a whole message to arrive, or to be taken.
    pub const SILENCE: Duration = Duration::from_secs(10);
}

#[cfg(test)]
mod tests;
