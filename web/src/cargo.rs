//! Compiling the program to WebAssembly.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

const TARGET: &str = "wasm32-unknown-unknown";

/// A profile of its own, so that the user's `--release` builds are left as they are. It is for size, but for the
/// crates that every tick or frame goes through.
const PROFILE: [&str; 11] = [
    "profile.web.inherits='release'",
    "profile.web.opt-level='z'",
    "profile.web.lto=true",
    "profile.web.codegen-units=1",
    "profile.web.panic='abort'",
    "profile.web.debug=false",
    "profile.web.strip='debuginfo'",
    // Every browser with JSPI has it, and the text renderer is far smaller with it.
    "target.wasm32-unknown-unknown.rustflags=['-Ctarget-feature=+simd128']",
    "profile.web.package.emath.opt-level=2",
    "profile.web.package.miniz_oxide.opt-level=2",
    "profile.web.package.xxhash-rust.opt-level=2",
];

/// Returns the `.wasm` file.
pub fn build(arguments: &[String]) -> Result<PathBuf> {
    let output = Command::new("cargo")
        .args(["build", "--target", TARGET, "--profile", "web", "--message-format", "json-render-diagnostics"])
        .args(PROFILE.iter().flat_map(|setting| ["--config", setting]))
        .args(arguments)
        .stderr(Stdio::inherit())
        .output()
        .context("cargo cannot be started")?;
    ensure!(output.status.success(), "the build failed. It needs the target: `rustup target add {TARGET}`");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten();
    let programs: Vec<_> = messages.filter_map(|message| message["executable"].as_str().map(PathBuf::from)).collect();
    match &programs[..] {
        [program] => Ok(program.clone()),
        _ => bail!("cargo built {} programs. Pick one after `--`, with --bin NAME or --example NAME", programs.len()),
    }
}
