//! What a command tells its caller: standard output, warnings, the progress line and the exit status.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::{Value as JsonValue, json};

use crate::base::{Error, Job, threads, words};
use crate::inspect::{Difference, Json};
use crate::sim::{HANG_TIMEOUT, WATCH_INTERVAL, find_hang};

/// What a command found, as its exit status tells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitStatus {
    Yes = 0,
    No = 1,
    Error = 2,
    /// What `git bisect run` takes for "cannot be tested".
    Skip = 125,
}

impl From<bool> for ExitStatus {
    fn from(is_yes: bool) -> Self {
        if is_yes { Self::Yes } else { Self::No }
    }
}

pub type CommandResult = Result<ExitStatus, Failure>;

pub enum Failure {
    Error(Error),
    /// Whoever was reading a stream of rows has all that they want.
    ClosedPipe,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Error(Error::new(format!("the output cannot be written: {error}"))),
        }
    }
}

pub fn say(text: impl Display) -> io::Result<()> {
    print_line(&words::printable(&text.to_string()))
}

pub fn say_json(value: &impl Serialize) -> io::Result<()> {
    print_line(&serde_json::to_string_pretty(value)?)
}

/// The command goes on when its reader has left, so that the exit status is still its answer.
fn print_line(line: &str) -> io::Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

pub fn warn(warning: impl Display) {
    print_message("warning", &warning);
}

pub fn warn_of_all<'a>(warnings: impl IntoIterator<Item = &'a String>) {
    for warning in warnings {
        warn(warning);
    }
}

pub fn print_error(error: impl Display) {
    print_message("error", &error);
}

pub fn print_message(level: &str, text: &dyn Display) {
    let _ = writeln!(io::stderr(), "{level}: {}", words::printable(&text.to_string()));
}

/// An absent field is `null`. Going through text keeps an `f32` as short as it was.
pub fn json_of(value: Option<&crate::inspect::Value>) -> JsonValue {
    serde_json::to_string(&value.map(Json)).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

pub fn fields_json(fields: &[Difference]) -> Vec<JsonValue> {
    fields
        .iter()
        .map(|Difference { path, a, b }| json!({ "path": path, "a": json_of(a.as_ref()), "b": json_of(b.as_ref()) }))
        .collect()
}

/// Shows the work's progress on a terminal, and ends the program if the game hangs in it.
pub fn with_progress<R>(activity: &str, work: impl FnOnce(&Job) -> R) -> R {
    watch(io::stderr().is_terminal().then_some(activity), work)
}

/// As [`with_progress`], without the line of progress.
pub fn watched<R>(work: impl FnOnce(&Job) -> R) -> R {
    watch(None, work)
}

fn watch<R>(activity: Option<&str>, work: impl FnOnce(&Job) -> R) -> R {
    let job = Job::default();
    let (working, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let job = &job;
        threads::spawn_in(scope, "progress", move || {
            let began = Instant::now();
            let mut width = 0;
            let mut hang = None;
            while hang.is_none() && ended.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                hang = find_hang(job, HANG_TIMEOUT);
                if let Some(activity) = activity {
                    let line = progress_line(activity, job, began.elapsed());
                    width = width.max(line.len());
                    let _ = write!(io::stderr(), "\r{line:width$}");
                }
            }
            if width > 0 {
                let _ = write!(io::stderr(), "\r{}\r", " ".repeat(width));
            }
            // The thread that is in the game can never be joined.
            if let Some(hang) = hang {
                print_error(&hang);
                std::process::exit(ExitStatus::Error as i32);
            }
        });
        let _working = working;
        work(job)
    })
}

/// The clock moves even where the work cannot say how far it is.
fn progress_line(activity: &str, job: &Job, elapsed: Duration) -> String {
    let clock = words::clock_time(elapsed.as_secs_f64());
    format!("{activity} {:3.0}%  {clock}  {}", job.fraction() * 100.0, job.status())
}

/// Cancels the job when the time is up, unless what this returns is dropped first.
pub fn cancel_after(job: &Job, limit: Duration) -> impl Sized + use<> {
    let job = job.clone();
    let (timer, dropped) = mpsc::channel::<()>();
    threads::spawn("time limit", move || {
        if dropped.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
            job.cancel();
        }
    });
    timer
}

pub fn ticks_and_time(ticks: u32, pace: crate::game::Pace) -> String {
    let time = pace.seconds(ticks).map(|seconds| format!(" ({})", words::clock_time(seconds)));
    words::counted(ticks, "tick") + &time.unwrap_or_default()
}
