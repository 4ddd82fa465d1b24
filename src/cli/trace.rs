//! `trace`: prints the values of expressions on each tick.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::ControlFlow;

use clap::Args;

use super::args::{RangeArgs, RunArgs};
use super::console::{CommandResult, ExitStatus, Failure, watched, with_progress};
use super::open::{parse_expression, print_pass_warnings};
use crate::base::{Job, TickRange};
use crate::condition::{Evaluator, Expression};
use crate::inspect::{Json, Value};
use crate::library::{csv_line, quoted};
use crate::sim::{Catalog, Stop, TickContext};
use crate::source::{Reader, Source};
use crate::timeline::ReadOptions;

#[derive(Args)]
pub struct TraceArgs {
    #[command(flatten)]
    range: RangeArgs,
    /// Report as JSON instead of CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunArgs,
    /// Such as "player.y" or "abs(player.vx)"
    #[arg(required = true, help_heading = None)]
    expressions: Vec<String>,
}

pub fn run(args: &TraceArgs, catalog: &Catalog) -> CommandResult {
    let source = args.run.open_states(catalog)?.source;
    let parse = |text: &String| parse_expression(text, |text| Expression::parse(text, source.symbols()));
    let expressions = args.expressions.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    let range = args.range.within(source.span())?;
    let mut evaluators: Vec<_> = expressions.iter().map(Evaluator::new).collect();
    let warm_from = source.earlier(range.from, expressions.iter().map(Expression::look_back).max().unwrap_or(0));

    let mut table = Table { out: BufWriter::new(io::stdout()), json: args.json, rows: 0 };
    table.begin(&args.expressions)?;
    let stop = for_each_tick(&source, TickRange::new(warm_from, range.to), |context| {
        for evaluator in evaluators.iter_mut() {
            evaluator.push(context);
        }
        if !range.contains(context.tick) {
            return Ok(());
        }
        let values =
            evaluators.iter().map(|evaluator| evaluator.value().to_value().map(|value| source.schema().sorted(value)));
        table.row(&std::iter::once(Some(Value::int(context.tick.0.into()))).chain(values).collect::<Vec<_>>())
    })?;
    table.end()?;
    print_pass_warnings(
        &source,
        stop,
        &expressions.iter().zip(evaluators.iter().map(Evaluator::seen_names)).collect::<Vec<_>>(),
    )?;
    Ok(ExitStatus::Yes)
}

/// Writes something for each state. Returns what ended the run early, if anything.
pub fn for_each_tick(
    source: &Source,
    range: TickRange,
    mut write: impl FnMut(&TickContext<'_>) -> io::Result<()>,
) -> Result<Option<Stop>, Failure> {
    let mut read = |job: &Job| {
        let mut written = Ok(());
        job.begin(range.count().into());
        let read = Reader::new(source, ReadOptions::EVERYTHING, job).read_range(range, |context| {
            written = write(context);
            job.advance(1);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        written?;
        Ok(read.err())
    };
    // On a terminal the output shows its own progress.
    if io::stdout().is_terminal() { watched(&mut read) } else { with_progress("Writing", read) }
}

struct Table {
    out: BufWriter<io::Stdout>,
    json: bool,
    rows: usize,
}

impl Table {
    fn begin(&mut self, expressions: &[String]) -> io::Result<()> {
        let columns: Vec<_> = std::iter::once("tick").chain(expressions.iter().map(String::as_str)).collect();
        if self.json {
            write!(self.out, "{{\"columns\":{},\"rows\":[", serde_json::to_string(&columns)?)
        } else {
            writeln!(self.out, "{}", columns.into_iter().map(quoted).collect::<Vec<_>>().join(","))
        }
    }

    fn row(&mut self, values: &[Option<Value>]) -> io::Result<()> {
        self.rows += 1;
        if self.json {
            let row: Vec<_> = values.iter().map(|value| value.as_ref().map(Json)).collect();
            return write!(self.out, "{}\n{}", if self.rows > 1 { "," } else { "" }, serde_json::to_string(&row)?);
        }
        writeln!(self.out, "{}", csv_line(values))
    }

    fn end(&mut self) -> io::Result<()> {
        if self.json {
            writeln!(self.out, "\n]}}")?;
        }
        self.out.flush()
    }
}
