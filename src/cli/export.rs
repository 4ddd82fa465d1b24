use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::args::{ExportFormat, RangeArgs, RunArgs};
use super::console::{Failure, with_progress};
use super::trace::for_each_moment;
use super::{Answer, Outcome, conclude};
use crate::base::{Error, files};
use crate::session::record::write_trace_line;
use crate::session::{script, text};
use crate::sim::Catalog;
use crate::source::{Recording, Source};

#[derive(Args)]
pub struct Options {
    /// What to write
    #[arg(long, ignore_case = true)]
    format: ExportFormat,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    range: RangeArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(options: &Options, catalog: &Catalog) -> Outcome {
    let recording = options.run.open(catalog)?;
    if options.format != ExportFormat::Jsonl && !options.range.is_whole() {
        return Err(Error::new("--from and --to apply to --format jsonl alone").mend("Leave them out.").into());
    }
    match &options.output {
        Some(path) => {
            files::refuse_to_overwrite(path, options.run.setup.files().chain([&*options.run.session]))?;
            files::replace_file(path, |file| export(options, &recording, file))?;
        }
        None => export(options, &recording, &mut io::stdout())?,
    }
    Ok(Answer::Yes)
}

fn export(options: &Options, recording: &Recording, out: &mut dyn Write) -> Result<(), Failure> {
    let (mut out, source) = (BufWriter::new(out), &recording.source);
    match (options.format, &recording.session) {
        (ExportFormat::Jsonl, _) => {
            if let (Source::Stills(_), Some(session)) = (source, &recording.session) {
                super::console::warn(format!(
                    "Without the game `{}`, only the embedded snapshots are written.",
                    session.game.name
                ));
            }
            let stop = for_each_moment(source, options.range.within(source.span())?, |moment| {
                write_trace_line(&mut out, moment.tick, source.schema().present(moment.state.tree()))
            })?;
            conclude(source, stop, &[])?;
        }
        (ExportFormat::Inputs, Some(session)) => {
            script::lines(&session.history().inputs, &session.game.controls)
                .try_for_each(|line| writeln!(out, "{line}"))?;
        }
        (ExportFormat::Ron, Some(session)) => {
            let mut session = session.clone();
            // A branch made by the set-up flags has yet to be recorded.
            if let Some(timeline) = source.timeline().filter(|_| !options.run.setup.overrides().is_empty()) {
                session.branch_mut().history =
                    Arc::new(with_progress("Recording", |job| timeline.sealed(job)).map_err(Error::from)?);
            }
            writeln!(out, "{}", text::write(&session)?)?;
        }
        (_, None) => {
            return Err(Error::new("a trace holds states alone")
                .mend("Use --format jsonl.")
                .in_file(&options.run.session)
                .into());
        }
    }
    Ok(out.flush()?)
}
