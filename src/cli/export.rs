//! `export`: writes a session as text, as its inputs, as its states, or cut to a range.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::args::{ExportFormat, RangeArgs, RunArgs};
use super::console::{CommandResult, ExitStatus, Failure, with_progress};
use super::open::print_pass_warnings;
use super::trace::for_each_tick;
use crate::base::{Error, Output, TickRange};
use crate::ops::{self, Extra, TraceExport};
use crate::session::{Inputs, file, script, text};
use crate::sim::Catalog;
use crate::source::{Recording, Source};
use crate::timeline::Budget;

#[derive(Args)]
pub struct ExportArgs {
    /// What to write; with --from or --to, a session is cut to that range, and counts its ticks from 0
    #[arg(long, ignore_case = true, default_value = "ticks")]
    format: ExportFormat,
    /// With jsonl: what each line carries beside its state
    #[arg(long, value_name = "EXTRA,...", value_delimiter = ',', ignore_case = true)]
    with: Vec<Extra>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    range: RangeArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &ExportArgs, catalog: &Catalog) -> CommandResult {
    let mut recording = args.run.open(catalog)?;
    if args.format == ExportFormat::Ticks && args.output.is_none() {
        return Err(Error::new("a session file is not text").help("Name one with -o.").into());
    }
    if args.format != ExportFormat::Jsonl && !args.with.is_empty() {
        return Err(Error::new("--with is for traces").help("Add --format jsonl.").into());
    }
    let is_session = matches!(args.format, ExportFormat::Ticks | ExportFormat::Ron);
    let output = args.output.as_deref().map(if is_session { Output::session } else { Output::file });
    let output = output.map(|output| output.refuse_if_among(args.run.files(&recording))).transpose()?;
    if is_session && !args.range.is_whole() {
        let in_file = |error: Error| error.in_file(&args.run.session);

        let range = args.range.within(recording.source.span())?;
        let part = with_progress("Recording", |job| ops::excerpt(&recording, range, catalog, job)).map_err(in_file)?;
        print_pass_warnings(&recording.source, None, &[])?;
        recording = Recording::of_session(part, catalog, Budget::NONE)?;
    }
    match output {
        Some(output) => output.stream(|file| export(args, &recording, file))?,
        None => export(args, &recording, &mut io::stdout())?,
    }
    Ok(ExitStatus::Yes)
}

fn export(args: &ExportArgs, recording: &Recording, out: &mut dyn Write) -> Result<(), Failure> {
    let mut out = BufWriter::new(out);
    let source = &recording.source;
    match (args.format, &recording.session) {
        (ExportFormat::Jsonl, _) => {
            if let (Source::Keyframes(_), Some(session)) = (source, &recording.session) {
                super::console::warn(format!(
                    "Without the game `{}`, only the embedded snapshots are written.",
                    session.game.name
                ));
            }
            let mut export = TraceExport::new(source, &args.with);
            let stop =
                for_each_tick(source, args.range.within(source.span())?, |context| export.write(&mut out, context))?;
            print_pass_warnings(source, stop, &[])?;
        }
        (ExportFormat::Inputs, Some(session)) => {
            let range = args.range.within(source.span())?;
            let mut inputs = Inputs::new(session.history().start.players);
            inputs.append(&session.history().inputs, TickRange::new(range.from + 1, range.to));
            script::lines(&inputs, &session.game.controls).try_for_each(|line| writeln!(out, "{line}"))?;
        }
        (ExportFormat::Ron | ExportFormat::Ticks, Some(session)) => {
            let mut session = session.clone();
            // A branch made by the set-up flags has yet to be recorded.
            if let Some(timeline) = source.timeline()
                && !args.run.setup.overrides().is_empty()
            {
                session.branch_mut().history =
                    Arc::new(with_progress("Recording", |job| timeline.finalized(job)).map_err(Error::from)?);
            }
            if args.format == ExportFormat::Ron {
                writeln!(out, "{}", text::write(&session)?)?;
            } else {
                out.write_all(&file::encode(&session)?)?;
            }
        }
        (_, None) => {
            return Err(Error::new("a trace holds states alone")
                .help("Use --format jsonl.")
                .in_file(&args.run.session)
                .into());
        }
    }
    Ok(out.flush()?)
}
