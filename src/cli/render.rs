use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::args::{RangeArgs, RunArgs};
use super::console::{say, say_json, with_progress};
use super::{Answer, Outcome, conclude};
use crate::base::{Error, Output, Tick, TickRange};
use crate::render::{self, Format};
use crate::sim::Catalog;

#[derive(Args)]
pub struct Options {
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

pub fn run(options: &Options, catalog: &Catalog) -> Outcome {
    let format = Format::of(&options.output)?;
    let shows_the_bug = options.tick.is_none() && options.range.is_whole();
    let recording = if shows_the_bug { options.run.open_at_report(catalog)? } else { options.run.open(catalog)? };
    let output = Output::file(&options.output).apart_from(options.run.files(&recording))?;
    let (session, mut span) = (recording.session.as_ref(), recording.source.span());
    span.to = session.map_or(span.to, |session| session.history().last_good_tick());
    let bug = session.and_then(|session| Some((session.report()?.tick, render::bug_range(session)?)));
    let range = match (options.tick.map(Tick), bug.filter(|_| options.range.is_whole()), format) {
        (Some(tick), ..) if !span.contains(tick) => {
            return Err(Error::new(format!("there is no tick {tick}")).mend(format!("The run has {span}.")).into());
        }
        (Some(tick), ..) | (_, Some((tick, _)), Format::Png) => TickRange::new(span.clamp(tick), span.clamp(tick)),
        (_, Some((_, range)), Format::Gif) => range,
        (_, None, _) => options.range.within(span)?,
    };
    let shown = if format == Format::Png { TickRange::new(range.to, range.to) } else { range };
    let bytes = with_progress("Drawing", |job| render::render(&recording.source, shown, format, options.width, job))?;
    output.write(&bytes)?;
    let warnings = conclude(&recording.source, None, &[])?;
    if options.json {
        say_json(
            &json!({ "file": options.output.display().to_string(), "from": shown.from, "to": shown.to, "warnings": warnings }),
        )?;
    } else {
        say(format!("Drew {shown} to {}", options.output.display()))?;
    }
    Ok(Answer::Yes)
}
