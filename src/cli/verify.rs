//! `verify`: replays sessions, prints a verdict for each, and with `--accept` records them anew.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Args;
use serde_json::json;

use super::args::SetupArgs;
use super::console::{
    CommandResult, ExitStatus, Failure, fields_json, print_message, say, say_json, warn, with_progress,
};
use super::folder::ShardArgs;
use super::junit;
use super::open::open_as_recorded;
use crate::analysis::verify_file::{judge_as_recorded, judge_file, session_files};
use crate::analysis::{self, LikelyCause, Status, Verdict};
use crate::base::threads::in_parallel;
use crate::base::{Error, Job, Output, files, words};
use crate::game::LevelReport;
use crate::library::RunInfo;
use crate::ops::rewrite;
use crate::session::Session;
use crate::sim::{Catalog, Overrides};
use crate::source::Recording;
use crate::timeline::Timeline;

#[derive(Args)]
pub struct VerifyArgs {
    /// Sessions, or folders to search for them
    #[arg(required = true, value_name = "SESSION_OR_FOLDER")]
    paths: Vec<PathBuf>,
    /// Also check that the game is deterministic: from snapshots, from saved states, and in other processes
    #[arg(long)]
    deep: bool,
    /// Rewrite the checksums of sessions that differ from their record, for a change that was meant
    #[arg(long, conflicts_with = "bisect")]
    accept: bool,
    /// Exit with 125 for "diverged" and "error", which `git bisect run` skips
    #[arg(long)]
    pub bisect: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    shard: ShardArgs,
    /// Verify this branch instead of the head
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: SetupArgs,
}

pub fn run(args: &VerifyArgs, catalog: &Catalog) -> CommandResult {
    match verify_all(args, catalog) {
        Err(Failure::Error(error)) if args.bisect => {
            print_message("error", &error);
            Ok(ExitStatus::Skip)
        }
        outcome => outcome,
    }
}

fn verify_all(args: &VerifyArgs, catalog: &Catalog) -> CommandResult {
    let paths = args.paths.iter().map(|path| session_files(path)).collect::<Result<Vec<_>, _>>()?.concat();
    let paths = args.shard.of(paths);
    let junit_file = args.junit.as_deref().map(|path| junit_output(path, &paths, args)).transpose()?;
    let program = args.deep.then(std::env::current_exe).transpose().map_err(Error::new)?;
    let verdicts = with_progress("Verifying", |all| {
        all.begin(paths.len() as u64);
        in_parallel("verify file", &paths, |path| {
            let job = if paths.len() == 1 { all.clone() } else { all.part() };
            let verdict = judge(path, program.as_deref(), args, catalog, &job);
            all.advance(1);
            verdict
        })
    });

    if let Some(output) = junit_file {
        let cases: Vec<_> = paths
            .iter()
            .zip(&verdicts)
            .map(|(path, judged)| (path.display().to_string(), &judged.verdict, judged.time))
            .collect();
        output.write(junit::write(&cases)?.as_bytes())?;
    }

    print_warnings(&paths, &verdicts);
    for (path, FileVerdict { verdict, title, .. }) in paths.iter().zip(&verdicts) {
        let file = path.display().to_string();
        if verdict.status == Status::Error {
            let details = verdict.details();
            print_message("error", &if details.starts_with(&file) { details } else { format!("{file}: {details}") });
        } else if !args.json {
            let title = title.as_ref().map(|title| format!("\n  report: {}", title.replace('\n', " ")));
            say(format!("{file}: {verdict}{}", title.unwrap_or_default()))?;
        }
    }
    if args.json {
        let results: Vec<_> = paths.iter().zip(&verdicts).map(|(path, verdict)| to_json(path, verdict)).collect();
        say_json(&json!({ "results": results }))?;
    } else if verdicts.len() != 1 {
        let changes = paths
            .iter()
            .zip(&verdicts)
            .filter_map(|(path, judged)| Some((path, judged.changed_from()?, judged.verdict.status)));
        for (path, was, now) in changes {
            say(format!("changed from {} to {}: {}", was.word(), now.word(), path.display()))?;
        }
        say(tally(&verdicts))?;
    }
    let worst = verdicts.iter().map(|judged| judged.verdict.status).max().unwrap_or(Status::Ok);
    let shows_a_bug =
        verdicts.iter().any(|judged| matches!(judged.verdict.status, Status::Reproduces | Status::Failed));
    Ok(match worst {
        _ if args.bisect && shows_a_bug => ExitStatus::No,
        Status::Diverged | Status::Error if args.bisect => ExitStatus::Skip,
        Status::Error => ExitStatus::Error,
        _ => worst.passes().into(),
    })
}

fn junit_output(path: &Path, sessions: &[PathBuf], args: &VerifyArgs) -> Result<Output, Error> {
    // After `--junit`, a shell's `*.ticks` makes the first session the output.
    if files::has_extension(path, &["ticks"]) {
        return Err(Error::new("--junit would write XML to a session's name")
            .help("Name the XML file first, as in --junit results.xml.")
            .in_file(path));
    }
    Output::file(path).refuse_if_among(sessions)?.refuse_if_among(args.setup.files(&LevelReport::default()))
}

/// One that every file has, such as of the level that was given, is printed once.
fn print_warnings(paths: &[PathBuf], verdicts: &[FileVerdict]) {
    let mut printed = BTreeSet::new();
    for (path, FileVerdict { verdict, .. }) in paths.iter().zip(verdicts) {
        for warning in &verdict.warnings {
            if !verdicts.iter().all(|other| other.verdict.warnings.contains(warning)) {
                warn(format!("{}: {warning}", path.display()));
            } else if printed.insert(warning) {
                warn(warning);
            }
        }
    }
}

fn tally(verdicts: &[FileVerdict]) -> String {
    let passing = || verdicts.iter().filter(|judged| judged.verdict.status.passes());
    let unknown = passing().filter(|judged| !judged.verdict.is_conclusive).count();
    let passed = format!("{} of {} pass", passing().count() - unknown, words::counted(verdicts.len(), "session"));
    if unknown == 0 { passed } else { format!("{passed}; {unknown} cannot tell") }
}

struct FileVerdict {
    verdict: Verdict,
    /// Of its bug report.
    title: Option<String>,
    /// The status as recorded, where set-up flags were given.
    was: Option<Status>,
    is_accepted: bool,
    time: Duration,
}

impl FileVerdict {
    fn of(verdict: Verdict) -> Self {
        Self { verdict, title: None, was: None, is_accepted: false, time: Duration::ZERO }
    }
    fn changed_from(&self) -> Option<Status> {
        self.was.filter(|was| *was != self.verdict.status)
    }
}

fn judge(path: &Path, second_process: Option<&Path>, args: &VerifyArgs, catalog: &Catalog, job: &Job) -> FileVerdict {
    let began = Instant::now();
    let judged = try_judge(path, second_process, args, catalog, job)
        .unwrap_or_else(|error| FileVerdict::of(Verdict::new(Status::Error, error)));
    FileVerdict { time: began.elapsed(), ..judged }
}

fn try_judge(
    path: &Path,
    second_process: Option<&Path>,
    args: &VerifyArgs,
    catalog: &Catalog,
    job: &Job,
) -> Result<FileVerdict, Error> {
    let overrides = args.setup.overrides();
    let open = || open_as_recorded(path, args.branch.as_deref(), args.setup.game.as_deref(), catalog, job);
    let as_recorded = |recording: &Recording| judge_as_recorded(recording, catalog, job);
    let as_asked = |timeline: &Timeline| {
        if args.deep { analysis::verify_deeply(timeline, second_process, job) } else { analysis::verify(timeline, job) }
    };

    let recording = open()?;
    let mut judged = FileVerdict::of(judge_file(&recording, &overrides, catalog, job, as_asked)?);
    judged.title =
        recording.session.as_ref().and_then(|session| RunInfo::of(session).title).filter(|title| !title.is_empty());
    if !overrides.is_empty() {
        judged.was = Some(as_recorded(&recording)?.status);
    }
    if args.accept {
        judged.is_accepted = rewrite(path, catalog, |mut current| {
            if let Some(name) = &args.branch {
                current.switch_to_branch(name)?;
            }
            accepted(&current, &mut judged.verdict, &overrides, catalog, job)
        })?;
    }
    if judged.is_accepted {
        let rewritten = if overrides.is_empty() { "new checksums" } else { "the given set-up and new checksums" };
        judged.verdict = Verdict { skipped: judged.verdict.skipped, ..as_recorded(&open()?)? };
        judged.verdict.summary.insert_str(0, &format!("accepted, with {rewritten}; "));
    }
    Ok(judged)
}

/// The session with a new record, if it needs one and may have it.
fn accepted(
    recording: &Recording,
    verdict: &mut Verdict,
    overrides: &Overrides,
    catalog: &Catalog,
    job: &Job,
) -> Result<Option<Session>, Error> {
    let (session, recorded) = recording.session_to_replay(catalog)?;
    let timeline = recorded.with_history(Arc::new(recorded.history.overridden(&**recorded.backend(), overrides)?.0));
    let replay = analysis::verify(&timeline, job).status;
    if !(matches!(replay, Status::Diverged | Status::Fixed) || timeline.has_changed_shape()) {
        return Ok(None);
    }
    let is_sound = verdict.status != Status::Failed
        && verdict.likely_cause.is_none_or(|likely_cause| likely_cause == LikelyCause::ChangedBuild);
    let accepted = if is_sound { analysis::accept(session, &timeline, job)? } else { None };
    if accepted.is_none() {
        verdict.summary += "; not accepted, because that would hide it";
    }
    Ok(accepted)
}

fn to_json(path: &Path, FileVerdict { verdict, title, was, is_accepted, .. }: &FileVerdict) -> serde_json::Value {
    let evidence = verdict.evidence.as_ref();
    json!({
        "file": path.display().to_string(), "status": verdict.status, "was": was, "accepted": is_accepted,
    "from_snapshot": verdict.from_snapshot, "message": verdict.summary,
        "first_tick": verdict.tick, "fields_tick": evidence.map(|evidence| evidence.tick),
        "fields": fields_json(evidence.map_or(&[], |evidence| &evidence.fields)), "likely_cause": verdict.likely_cause,
        "stage": verdict.stage, "title": title,
        "conclusive": verdict.is_conclusive, "skipped": verdict.skipped, "warnings": verdict.warnings,
    })
}
