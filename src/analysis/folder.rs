//! Verifying many session files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

use super::scan::core_count;
use super::{Status, Verdict, judge_assertions, verify};
use crate::base::{Error, Job, files, lock};
use crate::game::Game;
use crate::session::file::Ending;
use crate::sim::{Catalog, Hosted, Overrides};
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
    let (catalog, paths) = (Catalog(vec![Hosted::<G>::engine()]), session_files(session_or_folder.as_ref())?);
    let verdicts = in_parallel(&paths, |path| judge_path(path, &catalog, &Job::default()));
    let failures = paths.iter().zip(verdicts).filter(|(_, verdict)| !verdict.status.passes());
    let failures: Vec<_> = failures.map(|(path, verdict)| format!("{}: {verdict}", path.display())).collect();
    if failures.is_empty() { Ok(()) } else { Err(Error::new(failures.join("\n"))) }
}

/// The verdict on a file as it was recorded.
pub fn judge_path(path: &Path, catalog: &Catalog, job: &Job) -> Verdict {
    let judge =
        |recording| judge_file(&recording, &Overrides::default(), catalog, job, |timeline| verify(timeline, job));
    Recording::open(path, catalog, Budget::NONE, job)
        .and_then(judge)
        .unwrap_or_else(|error| Verdict::new(Status::Error, error))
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
    let recorded = recording.replay(catalog)?;
    let (history, report) = recorded.history.overridden(&**recorded.engine(), overrides)?;
    let timeline = recorded.with_history(Arc::new(history));
    let mut verdict = judge(&timeline);
    let bug = recording.session.as_ref().and_then(|session| session.annotations.report.as_ref());
    let bug = bug.filter(|bug| bug.is_checkable(&timeline));
    if let Some(bug) = bug {
        verdict = bug.judge(&timeline, verdict, job)?;
    }
    let assertions = recording.session.as_ref().map_or(&[][..], |session| &session.annotations.assertions);
    if !assertions.is_empty() && (verdict.status.passes() || verdict.status == Status::Diverged) {
        let promised = judge_assertions(&Source::Replay(timeline.clone()), assertions, job)?;
        let is_mere_difference = !overrides.is_empty() && !verdict.has_new_fault && bug.is_none();
        verdict = match verdict.status {
            _ if promised.status == Status::Failed => promised,
            Status::Diverged if is_mere_difference => {
                Verdict::new(Status::Ok, format!("{}, though the run differs from its record", promised.summary))
            }
            _ => Verdict { summary: format!("{}; {}", verdict.summary, promised.summary), ..verdict },
        };
    }
    verdict.warnings = report.warnings;
    let ends_in_its_crash = timeline.history.crash.is_some() && matches!(recording.ending, Ending::Open { .. });
    Ok(match &recording.warning {
        Some(warning) if verdict.status.passes() && !ends_in_its_crash => {
            Verdict::new(Status::Error, format!("{warning} In that part, {}", verdict.summary))
        }
        _ => verdict,
    })
}

/// The file itself, or the sessions in a folder and below, in order of name.
pub fn session_files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let (mut found, mut folders) = (Vec::new(), vec![path.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder).map_err(|error| files::read_error(&folder, &error))? {
            let entry = entry.map_err(|error| files::read_error(&folder, &error))?;
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            } else if files::has_extension(&entry.path(), &["ticks"]) {
                found.push(entry.path());
            }
        }
    }
    found.sort();
    if found.is_empty() {
        Err(Error::new("the folder holds no .ticks file").mend("Check the path.").in_file(path))
    } else {
        Ok(found)
    }
}

pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let queue = Mutex::new(items.iter().zip(&mut results));
    let next = || lock(&queue).next();
    thread::scope(|scope| {
        for _ in 0..core_count().min(items.len()) {
            scope.spawn(|| std::iter::from_fn(next).for_each(|(item, result)| *result = Some(work(item))));
        }
    });
    results.into_iter().flatten().collect()
}
