//! Builds a program that runs `tickscope::Debugger` as a folder of static files.

mod cargo;
mod site;

use std::path::PathBuf;

use clap::Parser;

/// Build a Tickscope debugger as a folder of static files for the browser
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The folder to write; any static host can serve it, under any path
    folder: PathBuf,
    /// For cargo, to pick the program: such as --bin NAME, --example NAME or --manifest-path FILE
    #[arg(last = true)]
    cargo_arguments: Vec<String>,
}

fn main() -> anyhow::Result<()> {
    let Arguments { folder, cargo_arguments } = Arguments::parse();
    site::check_is_free(&folder)?;
    let program = cargo::build(&cargo_arguments)?;
    let bytes = site::write(&program, &folder)?;
    println!("Wrote {}. The program is a download of {:.2} MB.", folder.display(), bytes as f64 / 1e6);
    Ok(())
}
