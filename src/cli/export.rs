use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::args::{ExportFormat, RangeArgs, RunArgs};
use super::console::{Failure, with_progress};
use super::trace::for_each_moment;
use super::{Answer, Outcome, conclude};
use crate::analysis::clip;
use crate::base::{Error, Output, TickRange};
use crate::session::record::write_trace_line;
use crate::session::{Inputs, file, script, text};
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
    let is_session = matches!(options.format, ExportFormat::Ticks | ExportFormat::Ron);
    let output = options.output.as_deref().map(if is_session { Output::session } else { Output::file });
    let output = output.map(|output| output.apart_from(options.run.files(&recording))).transpose()?;
    if is_session && !options.range.is_whole() {
        let in_file = |error: Error| error.in_file(&options.run.session);
        let (session, timeline) = recording.session_to_replay(catalog).map_err(in_file)?;
        let range = options.range.within(recording.source.span())?;
        let part = with_progress("Recording", |job| clip(session, timeline, range, job)).map_err(in_file)?;
        conclude(&recording.source, None, &[])?;
        recording = Recording::of_session(part, catalog, Budget::NONE)?;
    }
    match output {
        Some(output) => output.stream(|file| export(options, &recording, file))?,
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
            let range = options.range.within(source.span())?;
            let mut inputs = Inputs::new(session.history().start.players);
            inputs.append(&session.history().inputs, TickRange::new(range.from + 1, range.to));
            script::lines(&inputs, &session.game.controls).try_for_each(|line| writeln!(out, "{line}"))?;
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
