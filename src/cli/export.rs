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
use crate::session::{file, script, text};
use crate::sim::Catalog;
use crate::source::{Recording, Source};
use crate::timeline::Budget;

#[derive(Args)]
pub struct Options {
    /// What to write; with --from or --to, a session is cut to that range, and counts its ticks from 0
    #[arg(long, ignore_case = true, default_value = "ticks")]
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
    let mut recording = options.run.open(catalog)?;
    if options.format == ExportFormat::Ticks && options.output.is_none() {
        return Err(Error::new("a session file is not text").mend("Name one with -o.").into());
    }
    if options.format != ExportFormat::Jsonl && !options.range.is_whole() {
        let (session, timeline) =
            recording.session_to_replay(catalog).map_err(|error| error.in_file(&options.run.session))?;
        let range = options.range.within(recording.source.span())?;
        let part = with_progress("Recording", |job| timeline.excerpt(session, range, job)).map_err(Error::from)?;
        conclude(&recording.source, None, &[])?;
        recording = Recording::of_session(part, catalog, Budget::NONE)?;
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
        (ExportFormat::Ron | ExportFormat::Ticks, Some(session)) => {
            let mut session = session.clone();
            // A branch made by the set-up flags has yet to be recorded.
            if let Some(timeline) = source.timeline().filter(|_| !options.run.setup.overrides().is_empty()) {
                session.branch_mut().history =
                    Arc::new(with_progress("Recording", |job| timeline.sealed(job)).map_err(Error::from)?);
            }
            if options.format == ExportFormat::Ron {
                writeln!(out, "{}", text::write(&session)?)?;
            } else {
                out.write_all(&file::encode(&session)?)?;
            }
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
