//! The folder: `index.html`, and beside it one folder with all else, named by its content so that no cache mixes two builds.

use std::fs;
use std::num::NonZeroU64;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;
use xxhash_rust::xxh3::xxh3_64_with_seed;

const INDEX: &str = include_str!("../page/index.html");
const SIGNATURE: &str = r#"<meta name="generator" content="tickscope-web" />"#;
/// Each takes some seconds, and more gain little.
const PACKING_PASSES: NonZeroU64 = NonZeroU64::new(4).unwrap();
const BUILD_PREFIX: &str = "tickscope-build-";

macro_rules! scripts {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../page/", $name)))),*] };
}
const SCRIPTS: [(&str, &str); 7] =
    scripts!("launcher.js", "host.js", "files.js", "storage.js", "tasks.js", "game-worker.js", "worker.js");

pub fn check_is_free(folder: &Path) -> Result<()> {
    let index = folder.join("index.html");
    let is_ours = || fs::read_to_string(&index).is_ok_and(|page| page.contains(SIGNATURE));
    ensure!(
        !index.exists() || is_ours(),
        "{} is another page, and would be lost. Name another folder",
        index.display()
    );
    Ok(())
}

/// Returns the size of the program's download.
pub fn write(wasm: &Path, folder: &Path) -> Result<usize> {
    let (glue, program) = bind(wasm)?;
    // Packed here, since not every host would. Some would unpack a `.gz` on the way.
    let mut packed = Vec::new();
    let options = zopfli::Options { iteration_count: PACKING_PASSES, ..Default::default() };
    zopfli::compress(options, zopfli::Format::Gzip, &program[..], &mut packed)?;

    let mut files = SCRIPTS.map(|(name, text)| (name, text.as_bytes())).to_vec();
    files.extend([("program.js", glue.as_bytes()), ("program.bin", &packed[..])]);
    let hash = files.iter().fold(0, |hash, (_, bytes)| xxh3_64_with_seed(bytes, hash));
    let build = format!("{BUILD_PREFIX}{:08x}", hash as u32);
    let index = INDEX.replace("{build}", &build).replace("{bytes}", &packed.len().to_string());

    let write_all = || -> std::io::Result<()> {
        fs::create_dir_all(folder.join(&build))?;
        files.iter().try_for_each(|(name, bytes)| fs::write(folder.join(&build).join(name), bytes))?;
        fs::write(folder.join("index.html"), index)?;
        let is_old = |name: &str| name.starts_with(BUILD_PREFIX) && name != build;
        let mut old = fs::read_dir(folder)?.flatten().filter(|entry| is_old(&entry.file_name().to_string_lossy()));
        old.try_for_each(|entry| fs::remove_dir_all(entry.path()))
    };
    write_all().with_context(|| format!("{} cannot be written", folder.display()))?;
    Ok(packed.len())
}

/// The JavaScript that loads the program, and the program for it.
fn bind(wasm: &Path) -> Result<(String, Vec<u8>)> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name("program").web(true)?.remove_name_section(true).omit_default_module_path(true);
    let mut output = bindgen.generate_output().context(
        "the program cannot be bound. Its Cargo.lock needs this tool's version of wasm-bindgen: \
         `cargo update wasm-bindgen --precise VERSION`",
    )?;
    ensure!(
        output.js().contains("tickscopeHost"),
        "the program does not run `tickscope::Debugger` with the feature `window`"
    );
    Ok((output.js().to_owned(), output.wasm_mut().emit_wasm()))
}
