//! What a debugger and a game in another process say to each other. `docs/protocol.md` is the reference.
//!
//! The child dials the debugger and says [`Hello`]. From then on the debugger sends a [`Request`], and the child
//! answers each with one [`Reply`]. The types here are the JSON on the wire, with conversions to and from those
//! that the rest of the crate uses. Whatever comes from the other side is checked in those conversions.

// Each side uses one direction of the conversions.
#![cfg_attr(not(feature = "cli"), expect(dead_code))]

mod batch;
mod description;
mod framing;
#[cfg(all(any(test, fuzzing), feature = "cli", feature = "import"))]
pub mod fuzz;
mod log;
mod packed_scene;
mod path;
mod scene;
mod setup;
mod value;
mod watch;

pub use batch::{Batch, Column, Gather, HeldInputs, WireInput, WireObservation};
pub use description::Description;
pub use framing::MAX_MESSAGE_BYTES;
pub use framing::{Encoding, framed, read_message, write_message};
#[cfg(feature = "cli")]
pub use framing::{MAX_HELLO_BYTES, parse_message};
#[cfg(feature = "cli")]
pub use log::WireFigure;
pub use log::WireLog;
pub use packed_scene::PackedScene;
pub use path::WireSteps;
pub use scene::{Images, WireScene};
pub use setup::{Data, LevelQuery, LoadedLevel, WireChange, WireSavedState, WireSetup};
#[cfg(feature = "cli")]
pub use value::Base64;
pub use value::{Decimal, WireValue};
pub use watch::{DebugTarget, Located, NativeProcess, WatchedStep, WireStage};

use serde::{Deserialize, Serialize};

use crate::base::ErrorDetails;
use crate::sim::{Cause, Fault, Phase};

pub const VERSION: u32 = 1;
/// Holds `PORT:TOKEN`.
pub const CONNECT_VARIABLE: &str = "TICKSCOPE_CONNECT";
/// A child prints this after each tick that is observed, to tell whose output is whose.
pub const END_OF_TICK: char = '\u{1e}';

#[derive(Serialize, Deserialize)]
pub struct Hello {
    pub protocol: u32,
    pub token: String,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "request", rename_all = "snake_case")]
pub enum Request {
    Describe,

    // These need no running game.
    LoadLevel {
        game: String,
        level: LevelQuery,
    },
    ParseTuning {
        game: String,
        text: String,
    },
    EncodeTuning {
        game: String,
        value: WireValue,
    },
    DecodeTuning {
        game: String,
        tuning: Data,
    },
    FormatTuning {
        game: String,
        tuning: Data,
    },
    CheckState {
        game: String,
        value: WireValue,
    },
    ParseCommand {
        game: String,
        text: String,
    },
    Keepsake {
        game: String,
        setup: WireSetup,
        steps: Vec<HeldInputs>,
    },

    /// Replaces the running game, if there is one.
    Create {
        game: String,
        setup: WireSetup,
        from: Option<WireSavedState>,
        #[serde(flatten)]
        log: WireObservation,
    },
    Edit {
        change: WireChange,
    },
    /// The child may stop after any tick but the first, and should once the time is up.
    Run {
        steps: Vec<HeldInputs>,
        gather: Gather,
        milliseconds: u64,
    },
    View,
    Checksum {
        hash: String,
    },
    Draw {
        tick: u32,
        visible: Option<[f64; 4]>,
    },
    OfferCommands,
    Save,

    // After these, the process is not used again.
    Watch {
        path: WireSteps,
        inputs: Vec<WireInput>,
    },
    /// Only a Rust child answers it.
    Locate {
        path: WireSteps,
    },
    Debug {
        at: Option<(String, u32)>,
        attach: bool,
    },
}

impl Request {
    pub fn name(&self) -> String {
        serde_json::to_value(self).unwrap_or_default()["request"].as_str().unwrap_or_default().to_owned()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply<T> {
    Ok(T),
    /// The request's data does not fit the game.
    Error(ErrorDetails),
    Fault(WireFault),
    /// Allowed for the requests that the debugger can do without.
    Unsupported,
}

/// A panic or an exception in the game.
#[derive(Clone, Serialize, Deserialize)]
pub struct WireFault {
    message: String,
    location: Option<String>,
    stack: Option<String>,
    /// Only a Rust game sends it. By default, that of the request.
    phase: Option<Phase>,
    #[serde(default)]
    bad_data: bool,
}

impl WireFault {
    pub fn of(Fault { cause, phase, message, location, output }: Fault) -> Self {
        Self { message, location, stack: Some(output), phase: Some(phase), bad_data: cause == Cause::BadData }
    }

    pub fn into_fault(self, phase: Phase) -> Fault {
        use crate::base::words::without_folders;
        let cause = match self.phase {
            _ if self.bad_data => Cause::BadData,
            Some(_) => Cause::Panic,
            None => Cause::Exception,
        };
        Fault {
            cause,
            phase: self.phase.unwrap_or(phase),
            message: without_folders(&self.message),
            location: self.location.as_deref().map(without_folders),
            output: without_folders(&self.stack.unwrap_or_default()),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Games {
    pub games: Vec<Description>,
}

#[derive(Serialize, Deserialize)]
pub struct Created {
    #[serde(default)]
    pub log: WireLog,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct WireKeepsake {
    pub path: String,
    pub text: String,
}
