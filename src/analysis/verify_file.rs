//! Verifying session files: the record, the reports and the assertions of each.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Status, Verdict, judge_assertions, verify};
use crate::base::threads::in_parallel;
use crate::base::{Error, Job, files, words};
use crate::game::Game;
use crate::session::file::Ending;
use crate::session::{Branch, Report, Session};
use crate::sim::{Catalog, NativeBackend, Overrides};
use crate::source::{Recording, Source};
use crate::timeline::{Budget, Timeline};

/// Replays a session, or every `.ticks` file in a folder and below, and checks it against its record.
///
/// The error lists each session that diverges, breaks an assertion, reproduces its bug, crashes or cannot be read. It needs no display.
///
/// ```no_run
/// # fn replays_still_pass<MyGame: tickscope::Game>() {
/// tickscope::verify::<MyGame>("tests/replays").unwrap();
/// # }
/// ```
pub fn verify_path<G: Game>(session_or_folder: impl AsRef<Path>) -> Result<(), Error> {
    let catalog = Catalog::of(vec![NativeBackend::<G>::backend()]);
    let paths = session_files(session_or_folder.as_ref())?;
    let verdicts = in_parallel("verify file", &paths, |path| judge_path(path, &catalog, &Job::default()));
    for (path, verdict) in paths.iter().zip(&verdicts) {
        let caveat = (!verdict.is_conclusive).then_some(&verdict.summary);
        for warning in verdict.warnings.iter().chain(caveat) {
            eprintln!("warning: {}: {}", path.display(), words::printable(warning));
        }
    }
    let failures = paths.iter().zip(verdicts).filter(|(_, verdict)| !verdict.status.passes());
    let failures: Vec<_> = failures.map(|(path, verdict)| format!("{}: {verdict}", path.display())).collect();
    if failures.is_empty() { Ok(()) } else { Err(Error::new(failures.join("\n"))) }
}

/// The verdict on a file as it was recorded.
pub fn judge_path(path: &Path, catalog: &Catalog, job: &Job) -> Verdict {
    Recording::open_session(path, catalog, Budget::NONE)
        .and_then(|recording| judge_as_recorded(&recording, catalog, job))
        .unwrap_or_else(|error| Verdict::new(Status::Error, error))
}

pub fn judge_as_recorded(recording: &Recording, catalog: &Catalog, job: &Job) -> Result<Verdict, Error> {
    judge_file(recording, &Overrides::default(), catalog, job, |timeline| verify(timeline, job))
}

/// Judges the record with `judge`, and then the bug and the assertions, under the overrides if there are any.
///
/// Another set-up is bound to leave the record, so there a session with assertions stands or falls
/// by them. A file that is not whole never passes, however well its good part replays.
pub fn judge_file(
    recording: &Recording,
    overrides: &Overrides,
    catalog: &Catalog,
    job: &Job,
    judge: impl FnOnce(&Timeline) -> Verdict,
) -> Result<Verdict, Error> {
    let (session, recorded) = recording.session_to_replay(catalog)?;
    let replay_of = |branch: &Branch| {
        let (history, report) = branch.history.overridden(&**recorded.backend(), overrides)?;
        Ok::<_, Error>((recorded.with_history(Arc::new(history)), report.warnings))
    };
    let (timeline, level_warnings) = replay_of(session.branch())?;
    let mut verdict = judge(&timeline);
    let timeline = avoiding_hang(timeline, &verdict);
    verdict.warnings.extend(level_warnings.into_iter().chain(timeline.history.nan_warnings()));

    let own_bug = session.report().filter(|bug| bug.is_checkable(&timeline));
    if let Some(bug) = own_bug {
        verdict = bug.judge(&timeline, verdict, job)?;
    }
    let mut has_bug = own_bug.is_some();
    for (branch, bug) in reports_elsewhere(session, recording.is_branch_named) {
        let (other, _) = replay_of(branch)?;
        let is_settled = verdict.has_new_fault || !(verdict.status.passes() || verdict.status == Status::Diverged);
        if is_settled || !(bug.is_checkable(&other) || other.history.crash.is_some()) {
            continue;
        }
        let replay = verify(&other, job);
        let other = avoiding_hang(other, &replay);
        let mut found = if bug.is_checkable(&other) { bug.judge(&other, replay, job)? } else { replay };
        let is_another_bug = own_bug.is_none_or(|own| !own.is_of_same_bug(bug));
        if !has_bug || found.status == Status::Reproduces || (is_another_bug && found.status > verdict.status) {
            found.summary.insert_str(0, &format!("on the branch `{}`, ", branch.name));
            verdict = verdict.replaced_by(found);
        }
        has_bug = true;
    }

    let assertions = &session.annotations.assertions;
    if !assertions.is_empty() {
        let assertion_verdict = judge_assertions(&Source::Replay(timeline.clone()), assertions, job);
        verdict = with_assertions(verdict, assertion_verdict, !overrides.is_empty() && !has_bug)?;
    } else if verdict.status == Status::Ok && !has_bug && shows_a_bug(session, recording.is_branch_named) {
        verdict = verdict.cannot_tell("it has a mark but no failure condition");
    }
    let ends_in_its_crash = timeline.history.crash.is_some() && matches!(recording.ending, Ending::Open { .. });
    Ok(match &recording.warning {
        Some(warning) if verdict.status.passes() && !ends_in_its_crash => {
            let cut = Verdict::new(Status::Error, format!("{warning} In that part, {}", verdict.summary));
            verdict.replaced_by(cut)
        }
        _ => verdict,
    })
}

fn avoiding_hang(timeline: Timeline, replay: &Verdict) -> Timeline {
    replay.hang.clone().map_or_else(|| timeline.clone(), |hang| timeline.with_hang(hang))
}

/// The reports on other branches than the head that bear on the verdict. For a branch that the user
/// named, those are only reports of the same bug from the same start: other inputs may merely avoid the bug.
fn reports_elsewhere(session: &Session, is_branch_named: bool) -> impl Iterator<Item = (&Branch, &Report)> {
    let others = session.reports().filter(|(id, _)| *id != session.head);
    others.map(|(id, report)| (&session.branches[id.0], report)).filter(move |(branch, report)| {
        let is_twin = session.report().is_some_and(|own| own.is_of_same_bug(report));
        !is_branch_named || (is_twin && branch.history.start.plays_like(&session.history().start))
    })
}

/// It has a report, or ends on a mark, as a recording does that a game's report key saved.
fn shows_a_bug(session: &Session, is_branch_named: bool) -> bool {
    let ends_on_a_mark = session.branch().marks.iter().any(|mark| mark.tick == session.history().last_tick());
    ends_on_a_mark || session.report().is_some() || reports_elsewhere(session, is_branch_named).next().is_some()
}

fn with_assertions(
    mut verdict: Verdict,
    assertion_verdict: Result<Verdict, Error>,
    may_differ: bool,
) -> Result<Verdict, Error> {
    if !verdict.status.passes() && verdict.status != Status::Diverged {
        verdict.warnings.extend(assertion_verdict.into_iter().flat_map(|assertion_verdict| assertion_verdict.warnings));
        return Ok(verdict);
    }
    let mut assertion_verdict = assertion_verdict?;
    if assertion_verdict.status == Status::Failed {
        return Ok(verdict.replaced_by(assertion_verdict));
    }
    if verdict.status == Status::Diverged && may_differ && !verdict.has_new_fault {
        assertion_verdict.summary += ", though the run differs from its record";
        return Ok(verdict.replaced_by(assertion_verdict));
    }
    verdict.summary += &format!("; {}", assertion_verdict.summary);
    verdict.warnings.extend(assertion_verdict.warnings);
    Ok(verdict)
}

fn is_session_file(path: &Path) -> bool {
    files::has_extension(path, &["ticks"]) || (files::has_extension(path, &["jsonl"]) && files::holds_a_session(path))
}

/// The file itself, or the sessions in a folder and below, in order of name.
pub fn session_files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    files::named_by(path, ".ticks", is_session_file)
}
