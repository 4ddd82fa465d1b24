use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::args::SetupArgs;
use super::console::{complain, fields_json, say, say_json, warn, with_progress};
use super::{Answer, Outcome, open_as_recorded};
use crate::analysis::folder::{in_parallel, judge_file, session_files};
use crate::analysis::{self, Status, Verdict};
use crate::base::{Error, Job, words};
use crate::sim::{Catalog, Overrides};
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

    verdicts.iter().flat_map(|judged| &judged.verdict.warnings).collect::<BTreeSet<_>>().iter().for_each(warn);
    for (path, Judged { verdict, .. }) in paths.iter().zip(&verdicts) {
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
        let changes = paths
            .iter()
            .zip(&verdicts)
            .filter_map(|(path, judged)| Some((path, judged.changed_from()?, judged.verdict.status)));
        for (path, was, now) in changes {
            say(format!("changed from {} to {}: {}", was.word(), now.word(), path.display()))?;
        }
        let passed = verdicts.iter().filter(|judged| judged.verdict.status.passes()).count();
        say(format!("{passed} of {} pass", words::counted(verdicts.len(), "session")))?;
    }
    let worst = verdicts.iter().map(|judged| judged.verdict.status).max().unwrap_or(Status::Error);
    Ok(if worst == Status::Error { Answer::Error } else { worst.passes().into() })
}

struct Judged {
    verdict: Verdict,
    /// The status as recorded, where set-up flags were given.
    was: Option<Status>,
}

impl Judged {
    fn changed_from(&self) -> Option<Status> {
        self.was.filter(|was| *was != self.verdict.status)
    }
}

fn judge(path: &Path, second_process: Option<&Path>, options: &Options, catalog: &Catalog, job: &Job) -> Judged {
    let overrides = options.setup.overrides();
    let judged = open_as_recorded(path, options.branch.as_deref(), options.setup.game.as_deref(), catalog, job)
        .and_then(|recording| {
            let plainly = |timeline: &Timeline| analysis::verify(timeline, job);
            let as_asked = |timeline: &Timeline| {
                if options.deep { analysis::verify_deeply(timeline, second_process, job) } else { plainly(timeline) }
            };
            let verdict = judge_file(&recording, &overrides, catalog, job, as_asked)?;
            let before =
                (!overrides.is_empty()).then(|| judge_file(&recording, &Overrides::default(), catalog, job, plainly));
            Ok(Judged { verdict, was: before.transpose()?.map(|verdict| verdict.status) })
        });
    judged.unwrap_or_else(|error| Judged { verdict: Verdict::new(Status::Error, error), was: None })
}

fn to_json(path: &Path, Judged { verdict, was }: &Judged) -> serde_json::Value {
    let evidence = verdict.evidence.as_ref();
    json!({
        "file": path.display().to_string(), "status": verdict.status, "was": was, "message": verdict.summary,
        "first_tick": verdict.tick, "fields_tick": evidence.map(|evidence| evidence.tick),
        "fields": fields_json(evidence.map_or(&[], |evidence| &evidence.fields)), "likely_cause": verdict.suspect,
    })
}
