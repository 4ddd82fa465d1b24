//! `render`: draws a PNG or a GIF of a run.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::args::{RangeArgs, RunArgs};
use super::console::{CommandResult, ExitStatus, say, say_json, warn, with_progress};
use super::open::print_pass_warnings;
use crate::base::Tick;
use crate::ops::{self, PictureTicks};
use crate::render::{self, ImageFormat};
use crate::sim::Catalog;

#[derive(Args)]
pub struct RenderArgs {
    /// A .png of one tick, or a .gif of a range [default: around a report's bug, or else the end or the whole run]
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The one tick to show
    #[arg(long, value_name = "TICK", conflicts_with_all = ["from", "to"])]
    tick: Option<u32>,
    #[command(flatten)]
    range: RangeArgs,
    /// In pixels
    #[arg(long, default_value_t = render::DEFAULT_WIDTH, value_parser = clap::value_parser!(u32).range(i64::from(*render::WIDTHS.start())..=i64::from(*render::WIDTHS.end())))]
    width: u32,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &RenderArgs, catalog: &Catalog) -> CommandResult {
    ImageFormat::of(&args.output)?;
    let shows_the_bug = args.tick.is_none() && args.range.is_whole();
    let recording = if shows_the_bug { args.run.open_at_report(catalog)? } else { args.run.open(catalog)? };
    let ticks = match args.tick {
        Some(tick) => PictureTicks::One(Tick(tick)),
        None if shows_the_bug => PictureTicks::Default,
        None => PictureTicks::Range(args.range.within(recording.span_with_states())?),
    };
    let inputs = args.run.files(&recording);
    let saved =
        with_progress("Drawing", |job| ops::save_picture(&recording, ticks, args.width, &args.output, &inputs, job))?;
    let mut warnings = print_pass_warnings(&recording.source, None, &[])?;
    warnings.extend(saved.warning.inspect(|warning| warn(warning)));
    let shown = saved.ticks;
    if args.json {
        say_json(
            &json!({ "file": args.output.display().to_string(), "from": shown.from, "to": shown.to, "warnings": warnings }),
        )?;
    } else {
        say(format!("Drew {shown} to {}", args.output.display()))?;
    }
    Ok(ExitStatus::Yes)
}
