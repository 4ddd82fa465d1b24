use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Args;
use serde_json::json;

use super::args::SetupArgs;
use super::console::{Failure, complain, fields_json, say, say_json, warn, with_progress};
use super::{Answer, Outcome, junit, open_as_recorded, rewrite};
use crate::analysis::folder::{in_parallel, judge_file, judge_path, session_files};
use crate::analysis::{self, Status, Suspect, Verdict};
use crate::base::{Error, Job, files, words};
use crate::sim::{Catalog, Overrides};
use crate::source::Recording;
use crate::timeline::Timeline;

#[derive(Args)]
pub struct Options {
    /// Sessions, or folders to search for them
    #[arg(required = true, value_name = "SESSION_OR_FOLDER")]
    paths: Vec<PathBuf>,
    /// Also check that the game is deterministic: from snapshots, through serde, and in other processes
    #[arg(long)]
    deep: bool,
    /// Rewrite the checksums of sessions that differ from their record, for a change that was meant
    #[arg(long, conflicts_with = "bisect")]
    accept: bool,
    /// Exit with 125 for "diverged" and "error", which `git bisect run` skips
    #[arg(long)]
    bisect: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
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
    match verify_all(options, catalog) {
        Err(Failure::Error(error)) if options.bisect => {
            complain("error", &error);
            Ok(Answer::Skip)
        }
        outcome => outcome,
    }
}

fn verify_all(options: &Options, catalog: &Catalog) -> Outcome {
    let paths = options.paths.iter().map(|path| session_files(path)).collect::<Result<Vec<_>, _>>()?.concat();
    options
        .junit
        .iter()
        .try_for_each(|output| files::refuse_to_overwrite(output, paths.iter().map(PathBuf::as_path)))?;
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

    if let Some(output) = &options.junit {
        let cases: Vec<_> = paths
            .iter()
            .zip(&verdicts)
            .map(|(path, judged)| (path.display().to_string(), &judged.verdict, judged.time))
            .collect();
        files::write_atomically(output, junit::write(&cases).as_bytes())?;
    }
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
    let shows_a_bug =
        verdicts.iter().any(|judged| matches!(judged.verdict.status, Status::Reproduces | Status::Failed));
    Ok(match worst {
        _ if options.bisect && shows_a_bug => Answer::No,
        Status::Diverged | Status::Error if options.bisect => Answer::Skip,
        Status::Error => Answer::Error,
        _ => worst.passes().into(),
    })
}

struct Judged {
    verdict: Verdict,
    /// The status as recorded, where set-up flags were given.
    was: Option<Status>,
    is_accepted: bool,
    time: Duration,
}

impl Judged {
    fn changed_from(&self) -> Option<Status> {
        self.was.filter(|was| *was != self.verdict.status)
    }
}

fn judge(path: &Path, second_process: Option<&Path>, options: &Options, catalog: &Catalog, job: &Job) -> Judged {
    let (overrides, began) = (options.setup.overrides(), Instant::now());
    let judged = open_as_recorded(path, options.branch.as_deref(), options.setup.game.as_deref(), catalog, job)
        .and_then(|recording| {
            let plainly = |timeline: &Timeline| analysis::verify(timeline, job);
            let as_asked = |timeline: &Timeline| {
                if options.deep { analysis::verify_deeply(timeline, second_process, job) } else { plainly(timeline) }
            };
            let mut verdict = judge_file(&recording, &overrides, catalog, job, as_asked)?;
            let before =
                (!overrides.is_empty()).then(|| judge_file(&recording, &Overrides::default(), catalog, job, plainly));
            let is_accepted = options.accept && accept(path, &recording, &mut verdict, &overrides, catalog, job)?;
            Ok((verdict, before.transpose()?.map(|verdict| verdict.status), is_accepted))
        });
    let (verdict, was, is_accepted) = judged.unwrap_or_else(|error| (Verdict::new(Status::Error, error), None, false));
    Judged { verdict, was, is_accepted, time: began.elapsed() }
}

/// Returns whether the file was rewritten, in which case `verdict` becomes that of the new file.
fn accept(
    path: &Path,
    recording: &Recording,
    verdict: &mut Verdict,
    overrides: &Overrides,
    catalog: &Catalog,
    job: &Job,
) -> Result<bool, Error> {
    let (session, recorded) = recording.session_to_replay(catalog)?;
    let timeline = recorded.with_history(Arc::new(recorded.history.overridden(&**recorded.engine(), overrides)?.0));
    let replay = analysis::verify(&timeline, job).status;
    if !(matches!(replay, Status::Diverged | Status::Fixed) || timeline.has_changed_shape()) {
        return Ok(false);
    }
    let is_sound =
        verdict.status != Status::Failed && verdict.suspect.is_none_or(|suspect| suspect == Suspect::ChangedBuild);
    let Some(accepted) = is_sound.then(|| analysis::accept(session, &timeline, job)).transpose()?.flatten() else {
        verdict.summary += "; not accepted, for that would hide it";
        return Ok(false);
    };
    rewrite(&accepted, recording, path)?;
    *verdict = judge_path(path, catalog, job);
    let rewritten = if overrides.is_empty() { "new checksums" } else { "the given set-up and new checksums" };
    verdict.summary.insert_str(0, &format!("accepted, with {rewritten}; "));
    Ok(true)
}

fn to_json(path: &Path, Judged { verdict, was, is_accepted, .. }: &Judged) -> serde_json::Value {
    let evidence = verdict.evidence.as_ref();
    json!({
        "file": path.display().to_string(), "status": verdict.status, "was": was, "accepted": is_accepted,
    "from_snapshot": verdict.from_snapshot, "message": verdict.summary,
        "first_tick": verdict.tick, "fields_tick": evidence.map(|evidence| evidence.tick),
        "fields": fields_json(evidence.map_or(&[], |evidence| &evidence.fields)), "likely_cause": verdict.suspect,
    })
}
