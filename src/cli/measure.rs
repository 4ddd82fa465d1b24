//! `measure`: a row of measures for each run, and for each setting of a sweep.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Map, Value as JsonValue, json};

use super::args::SetupArgs;
use super::console::{CommandResult, ExitStatus, json_of, say, say_json, with_progress};
use super::folder::{ShardArgs, print_by_message};
use crate::base::{Error, Job, Tick};
use crate::inspect::Value;
use crate::library::{
    Axis, EXPLORE_TICKS, RunInfo, Setting, Table, Trial, each_run, explore_from_start, open_run, run_files,
    try_setting, without_file,
};
use crate::ops::OpenOptions;
use crate::sim::{Catalog, Overrides};
use crate::source::TraceOptions;

#[derive(Args)]
pub struct MeasureArgs {
    /// Sessions, traces, or folders to search for them
    #[arg(required = true, value_name = "SESSION_OR_FOLDER")]
    paths: Vec<PathBuf>,
    /// Such as "times(event(died))", or the name of one that the game declares [default: all that it declares]
    #[arg(long, value_name = "MEASURE", num_args = 1..)]
    of: Vec<String>,
    /// Replay with each value: FIELD=A,B,C or FIELD=FROM..TO:COUNT; may be repeated, and `seed` and `preset` are fields too
    #[arg(long, value_name = "FIELD=VALUES")]
    vary: Vec<Axis>,
    /// For each level and value, also search for new inputs that reach this [default: the game's goal]
    #[arg(long, value_name = "CONDITION", num_args = 0..=1)]
    explore: Option<Option<String>>,
    /// Give each search up after this many ticks
    #[arg(long, value_name = "N", default_value_t = EXPLORE_TICKS, requires = "explore")]
    ticks: u64,
    #[command(flatten)]
    shard: ShardArgs,
    /// Read this branch instead of the head
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// Report as JSON instead of CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: SetupArgs,
    #[command(flatten)]
    trace: TraceOptions,
}

struct Row {
    file: PathBuf,
    setting: Setting,
    trial: Result<Trial, Error>,
    /// The length of the run that the search found.
    explored: Option<Tick>,
}

impl Row {
    fn error(&self) -> Option<String> {
        let error = self.trial.as_ref().map_or_else(Some, |trial| trial.measured.error.as_ref());
        error.map(|error| without_file(&self.file, error))
    }

    fn values(&self, count: usize) -> Vec<Option<Value>> {
        self.trial.as_ref().map_or_else(|_| vec![None; count], |trial| trial.measured.values.clone())
    }

    fn left_record_at(&self) -> Option<Tick> {
        self.trial.as_ref().ok()?.left_record_at
    }

    fn warnings(&self) -> Vec<String> {
        self.trial.iter().flat_map(|trial| trial.measured.warnings.iter().chain(&trial.broken)).cloned().collect()
    }
}

pub fn run(args: &MeasureArgs, catalog: &Catalog) -> CommandResult {
    let settings = Setting::grid(&args.vary)?;
    let files = args.shard.runs_in(&args.paths)?;
    let columns = if args.of.is_empty() { declared_measures(args, catalog)? } else { args.of.clone() };
    let mut rows = with_progress("Measuring", |job| measure_all(args, &files, &settings, &columns, catalog, job));
    if let Some(goal) = &args.explore {
        with_progress("Exploring", |job| explore_all(args, goal.as_deref(), &mut rows, catalog, job))?;
    }

    print_by_message(
        "warning",
        rows.iter().flat_map(|row| row.warnings().into_iter().map(|text| (row.file.as_path(), text))),
    );
    print_by_message("error", rows.iter().filter_map(|row| Some((row.file.as_path(), row.error()?))));
    if args.json {
        let rows: Vec<_> = rows.iter().map(|row| row_json(args, row, columns.len())).collect();
        say_json(&json!({ "columns": columns, "rows": rows }))?;
    } else {
        say(table_of(args, &columns, &rows).to_csv())?;
    }
    Ok(if rows.iter().any(|row| row.error().is_some()) { ExitStatus::Error } else { ExitStatus::Yes })
}

impl MeasureArgs {
    fn options(&self) -> OpenOptions {
        OpenOptions {
            branch: self.branch.clone(),
            game: self.setup.game.clone(),
            trace: self.trace.clone(),
            ..OpenOptions::default()
        }
    }

    fn changes_the_setup(&self) -> bool {
        !self.vary.is_empty() || !self.setup.overrides().is_empty()
    }
}

/// Those of the first session's game, in the whole folder, so that every shard has the same columns.
fn declared_measures(args: &MeasureArgs, catalog: &Catalog) -> Result<Vec<String>, Error> {
    let game_of = |file: &Path| catalog.find(&RunInfo::read(file, &Job::default()).ok()?.game?);
    let named = args.setup.game.as_deref().and_then(|name| catalog.find(name));
    let game =
        named.or_else(|| args.paths.iter().flat_map(|path| run_files(path)).flatten().find_map(|file| game_of(&file)));
    let names: Vec<_> = catalog.terms_of(game.as_ref()).measures.into_iter().map(|(name, _)| name).collect();
    if names.is_empty() && args.explore.is_none() {
        return Err(
            Error::new("no measure is declared for these runs").help("Name one, as in --of \"highest(player.y)\".")
        );
    }
    Ok(names)
}

fn measure_all(
    args: &MeasureArgs,
    files: &[PathBuf],
    settings: &[Setting],
    columns: &[String],
    catalog: &Catalog,
    job: &Job,
) -> Vec<Row> {
    let pairs: Vec<_> =
        files.iter().flat_map(|file| settings.iter().map(|setting| (file.clone(), setting.clone()))).collect();
    let options = args.options();
    let base = args.setup.overrides();
    let columns = columns.to_vec();
    let catalog = catalog.clone();
    let trials = each_run(&pairs, job, move |(file, setting), job| {
        try_setting(&open_run(file, &options, &catalog, job)?, &setting.over(&base)?, &columns, &catalog, job)
    });
    pairs.into_iter().zip(trials).map(|((file, setting), trial)| Row { file, setting, trial, explored: None }).collect()
}

/// A search takes all cores, and ignores a run's inputs. So there is one for each level, tuning and setting.
fn explore_all(
    args: &MeasureArgs,
    goal: Option<&str>,
    rows: &mut [Row],
    catalog: &Catalog,
    job: &Job,
) -> Result<(), Error> {
    let mut known = HashMap::new();
    job.begin(rows.len() as u64);
    for row in rows.iter_mut().filter(|row| row.trial.is_ok()) {
        let recording = open_run(&row.file, &args.options(), catalog, &job.part())?;
        let Some(start) = recording.source.timeline().map(|timeline| &timeline.history.start) else { continue };
        let key = (start.level.cbor.fingerprint(), start.tuning.cbor.fingerprint(), row.setting.clone());
        if !known.contains_key(&key) {
            let overrides: Overrides = row.setting.over(&args.setup.overrides())?;
            let found = explore_from_start(&recording, &overrides, goal, args.ticks, catalog, &job.part())?;
            known.insert(key.clone(), found.map(|session| session.history().last_tick()));
        }
        row.explored = known[&key];
        job.advance(1);
    }
    Ok(())
}

fn table_of(args: &MeasureArgs, measures: &[String], rows: &[Row]) -> Table {
    let mut columns = vec!["file".to_owned()];
    columns.extend(args.vary.iter().map(|axis| axis.field.clone()));
    columns.extend_from_slice(measures);
    columns.extend(args.changes_the_setup().then(|| "left_record_at".to_owned()));
    columns.extend(args.explore.as_ref().map(|_| "explored_ticks".to_owned()));
    columns.push("error".to_owned());
    let tick = |tick: Option<Tick>| Table::count(tick?.0);
    let cells = |row: &Row| {
        let mut cells = vec![Table::text(row.file.display())];
        cells.extend(row.setting.values().map(Some));
        cells.extend(row.values(measures.len()));
        cells.extend(args.changes_the_setup().then(|| tick(row.left_record_at())));
        cells.extend(args.explore.as_ref().map(|_| tick(row.explored)));
        cells.push(row.error().and_then(|error| Table::text(error.lines().next()?)));
        cells
    };
    Table { columns, rows: rows.iter().map(cells).collect() }
}

fn row_json(args: &MeasureArgs, row: &Row, measures: usize) -> JsonValue {
    let set =
        args.vary.iter().zip(row.setting.values()).map(|(axis, value)| (axis.field.clone(), json_of(Some(&value))));
    let mut fields = json!({
        "file": row.file.display().to_string(),
        "set": set.collect::<Map<_, _>>(),
        "values": row.values(measures).iter().map(|value| json_of(value.as_ref())).collect::<Vec<_>>(),
        "left_record_at": row.left_record_at(),
        "warnings": row.warnings(),
        "error": row.error(),
    });
    if args.explore.is_some() {
        fields["explored_ticks"] = json!(row.explored);
    }
    fields
}
