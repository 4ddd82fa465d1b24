//! Running a project's build, and finding the file and line of its first error.

use std::thread;
use std::time::Duration;

use crate::base::{Error, Job};
use crate::child::{CommandLine, OutputFile, Tethered};
use crate::sim::Stop;

const POLL_INTERVAL: Duration = Duration::from_millis(5);
const EXCERPT_LINES: usize = 20;

pub fn run(command: &CommandLine, job: &Job) -> Result<(), Error> {
    let mut launch = command.to_command();
    launch.env("NO_COLOR", "1").env("CARGO_TERM_COLOR", "never");
    let mut output = OutputFile::capture(&mut launch).map_err(|error| command.start_error(&error))?;
    let mut build = Tethered::spawn(&mut launch).map_err(|error| command.start_error(&error))?;
    while !job.is_cancelled() {
        match build.exit_status() {
            Some(status) if status.success() => return Ok(()),
            Some(status) => {
                let placed = first_error(&output.read()).map(|error| error.during(format!("`{command}` failed")));
                return Err(placed.unwrap_or_else(|| command.error(format!("it ended with {status}"), &output.tail())));
            }
            None => thread::sleep(POLL_INTERVAL),
        }
        output.limit_size();
    }
    Err(Stop::Cancelled.into())
}

fn first_error(output: &str) -> Option<Error> {
    let lines: Vec<_> = output.lines().collect();
    (0..lines.len()).find_map(|first| {
        let (place, message, rest) = match &lines[first..] {
            // rustc
            [head, arrow, rest @ ..] if head.starts_with("error") && arrow.trim_start().starts_with("--> ") => {
                (&arrow.trim_start()["--> ".len()..], *head, rest)
            }
            // gcc, clang, tsc, csc, and rustc's short form
            [head, rest @ ..] => {
                let end = head.find(": error").or_else(|| head.find(": fatal error"))?;
                (&head[..end], &head[end + ": ".len()..], rest)
            }
            [] => return None,
        };
        let error = placed(Error::new(message.trim_start_matches("error: ")), place)?;
        let excerpt: Vec<_> = rest.iter().copied().take_while(|line| !line.is_empty()).take(EXCERPT_LINES).collect();
        Some(if excerpt.is_empty() { error } else { error.with_excerpt(excerpt.join("\n")) })
    })
}

/// `FILE:LINE:COLUMN` or `FILE(LINE,COLUMN)`.
fn placed(error: Error, place: &str) -> Option<Error> {
    let (rest, column) = place.trim_end_matches(')').rsplit_once([':', ','])?;
    let (file, line) = rest.rsplit_once([':', '('])?;
    Some(error.in_file(file).at(line.parse().ok()?, column.parse().ok()?))
}

#[test]
fn the_first_error_is_placed_for_each_kind_of_compiler() {
    let first = |output| first_error(output).map(|error| error.to_string());
    let rustc =
        "warning: unused\n --> src/a.rs:1:1\n\nerror[E0425]: no `x`\n  --> src/b.rs:12:5\n12 | x\n\nerror: aborting";
    assert_eq!(first(rustc).unwrap(), "src/b.rs, line 12, column 5: error[E0425]: no `x`\n12 | x");
    assert_eq!(first(r"C:\game\a.c:3:9: error: expected `;`").unwrap(), r"C:\game\a.c, line 3, column 9: expected `;`");
    assert_eq!(
        first("Game.cs(7,2): error CS1002: ; expected").unwrap(),
        "Game.cs, line 7, column 2: error CS1002: ; expected"
    );
    assert_eq!(first("ld: error: no such library"), None);
}
