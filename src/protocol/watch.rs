//! What a child tells of one step that is watched, or taken in a debugger.

use serde::{Deserialize, Deserializer, Serialize};

use super::WireValue;
use crate::inspect::MemoryLocation;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WatchedStep {
    pub writes: Vec<WireWrite>,
    pub missing: Option<String>,
    /// From a Rust child: the name of each stage, and the value after it.
    pub stages: Vec<WireStage>,
}

#[derive(Serialize, Deserialize)]
pub struct WireWrite {
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub old: Option<WireValue>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub new: Option<WireValue>,
    #[serde(default)]
    pub stack: Vec<WireFrame>,
}

#[derive(Serialize, Deserialize)]
pub struct WireFrame {
    pub function: Option<String>,
    pub file: String,
    pub line: u32,
}

#[derive(Serialize, Deserialize)]
pub struct WireStage {
    pub name: String,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub value: Option<WireValue>,
}

/// A key that is there holds a value, even if that is null.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<WireValue>, D::Error> {
    WireValue::deserialize(deserializer).map(Some)
}

/// What gdb or lldb needs to know of a Rust child. The addresses are in its process.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct NativeProcess {
    pub id: u32,
    /// Of the game's `step`.
    pub step: u64,
    /// Of a function that is called when a watched step has ended.
    pub end_of_step: u64,
    /// Of a byte that a debugger sets once its breakpoints are in place.
    pub ready_flag: u64,
    pub is_ready: bool,
    pub is_debug_build: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Located {
    pub process: NativeProcess,
    pub location: Option<MemoryLocation>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DebugTarget {
    /// The child runs its debugger itself.
    Terminal,
    /// A port that speaks Node's protocol.
    Inspector(u16),
    /// A port that speaks the Debug Adapter Protocol.
    Adapter(u16),
    Native(NativeProcess),
}
