use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use serde_json::json;

use super::args::SetupArgs;
use super::console::{complain, fields_json, say, say_json, warn, with_progress};
use super::{Answer, Outcome, open_as_recorded};
use crate::analysis::folder::{in_parallel, judge_file, session_files};
use crate::analysis::{self, Status, Verdict};
use crate::base::{Error, Job, words};
use crate::sim::Catalog;
use crate::timeline::Timeline;

#[derive(Args)]
pub struct Options {
    /// Sessions, or folders to search for them
    #[arg(required = true, value_name = "SESSION_OR_FOLDER")]
    paths: Vec<PathBuf>,
    /// Also check that the game is deterministic: from snapshots, through serde, and in other processes
    #[arg(long)]
    deep: bool,
    /// Verify this branch instead of the head
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: SetupArgs,
}

pub fn run(options: &Options, catalog: &Catalog) -> Outcome {
    let paths = options.paths.iter().map(|path| session_files(path)).collect::<Result<Vec<_>, _>>()?.concat();
    let program = options.deep.then(std::env::current_exe).transpose().map_err(Error::new)?;
    let verdicts = with_progress("Verifying", |all| {
        all.begin(paths.len() as u64);
        in_parallel(&paths, |path| {
            let job = if paths.len() == 1 { all.clone() } else { Job::default() };
            let verdict = judge(path, program.as_deref(), options, catalog, &job);
            all.advance(1);
            verdict
        })
    });

    for (path, verdict) in paths.iter().zip(&verdicts) {
        let file = path.display().to_string();
        if verdict.status == Status::Error {
            let is_named = verdict.summary.starts_with(&file);
            complain("error", &if is_named { verdict.summary.clone() } else { format!("{file}: {}", verdict.summary) });
        } else if !options.json {
            say(format!("{file}: {verdict}"))?;
        }
    }
    if options.json {
        let results: Vec<_> = paths.iter().zip(&verdicts).map(|(path, verdict)| to_json(path, verdict)).collect();
        say_json(&json!({ "results": results }))?;
    } else if verdicts.len() > 1 {
        let passed = verdicts.iter().filter(|verdict| verdict.status.passes()).count();
        say(format!("{passed} of {} pass", words::counted(verdicts.len(), "session")))?;
    }
    let worst = verdicts.iter().map(|verdict| verdict.status).max().unwrap_or(Status::Error);
    Ok(if worst == Status::Error { Answer::Error } else { worst.passes().into() })
}

fn judge(path: &Path, second_process: Option<&Path>, options: &Options, catalog: &Catalog, job: &Job) -> Verdict {
    let opened = open_as_recorded(path, options.branch.as_deref(), options.setup.game.as_deref(), catalog, job);
    let overridden = |timeline: &Timeline| {
        let (history, warnings) = timeline.history.overridden(&**timeline.engine(), &options.setup.overrides())?;
        warnings.iter().for_each(warn);
        Ok::<_, Error>(timeline.with_history(Arc::new(history)))
    };
    judge_file(opened, catalog, |timeline| match overridden(timeline) {
        Ok(timeline) if options.deep => analysis::verify_deeply(&timeline, second_process, job),
        Ok(timeline) => analysis::verify(&timeline, job),
        Err(error) => Verdict::new(Status::Error, error),
    })
}

fn to_json(path: &Path, verdict: &Verdict) -> serde_json::Value {
    let evidence = verdict.evidence.as_ref();
    json!({
        "file": path.display().to_string(), "status": verdict.status, "message": verdict.summary,
        "first_tick": verdict.tick, "fields_tick": evidence.map(|evidence| evidence.tick),
        "fields": fields_json(evidence.map_or(&[], |evidence| &evidence.fields)), "likely_cause": verdict.suspect,
    })
}
