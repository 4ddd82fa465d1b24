//! Sets `cfg(browser)` for the window in a web page. On Windows, gives the program a manifest that asks for no console
//! unless it is started from one.

use std::path::Path;
use std::{env, fs, io};

const MANIFEST: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0">
  <application xmlns="urn:schemas-microsoft-com:asm.v3">
    <windowsSettings>
      <consoleAllocationPolicy xmlns="http://schemas.microsoft.com/SMI/2024/WindowsSettings">detached</consoleAllocationPolicy>
    </windowsSettings>
  </application>
</assembly>"#;
const MANIFEST_TYPE: u16 = 24;
const PROGRAM_MANIFEST_ID: u16 = 1;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|name| name == "wasm") && env::var("CARGO_FEATURE_WINDOW").is_ok()
    {
        println!("cargo::rustc-cfg=browser");
    }
    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|name| name == "msvc") {
        // Linkers take a `.res` file as it is, so no resource compiler is needed. It opens with an empty entry.
        let file = [resource(0, 0, &[]), resource(MANIFEST_TYPE, PROGRAM_MANIFEST_ID, MANIFEST.as_bytes())].concat();
        let path = Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("manifest.res");
        fs::write(&path, file)?;
        println!("cargo::rustc-link-arg-bins={}", path.display());
    }
    Ok(())
}

fn resource(kind: u16, id: u16, data: &[u8]) -> Vec<u8> {
    const HEADER_BYTES: u32 = 32;
    let numbered = |number: u16| u32::from(number) << 16 | 0xFFFF;
    let header = [data.len() as u32, HEADER_BYTES, numbered(kind), numbered(id), 0, 0, 0, 0];
    let mut entry = [header.map(u32::to_le_bytes).as_flattened(), data].concat();
    entry.resize(entry.len().next_multiple_of(4), 0);
    entry
}
