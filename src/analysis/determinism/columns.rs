//! Whether the columns that a child sends to a search hold the values of its views.

use std::ops::ControlFlow;

use crate::base::{Error, Job, Tick};
use crate::inspect::{Path, Projection, Segment, Value};
use crate::sim::{BatchOptions, Runner, Stop};
use crate::timeline::Timeline;

const MAX_PATHS: usize = 64;
const MAX_TICKS: Tick = Tick(1_024);

pub fn check(timeline: &Timeline, end: Tick, job: &Job) -> Result<(), Stop> {
    let history = &timeline.history;
    let steps = || history.steps(Tick::ZERO, end.min(MAX_TICKS));
    let mut by_columns = Runner::started(timeline.backend(), &history.start, job)?;
    let mut paths = Vec::new();
    add_field_paths(&by_columns.state()?, &Path::default(), &mut paths);
    paths.truncate(MAX_PATHS);
    let mut projection = Projection::default();
    for (slot, path) in paths.iter().enumerate() {
        projection.add(&path.0, slot, None);
    }

    let mut rows = Vec::new();
    let _ = by_columns.run(steps(), BatchOptions { paths: Some(&projection), ..BatchOptions::NOTHING }, |context| {
        let mut row = vec![None; paths.len()];
        context.state.extract(&projection, &mut row);
        rows.push(row);
        ControlFlow::Continue(())
    })?;

    let schema = &timeline.symbols().schema;
    let mut rows = rows.into_iter();
    let mut wrong = None;
    let _ =
        Runner::started(timeline.backend(), &history.start, job)?.run(steps(), BatchOptions::default(), |context| {
            let view = context.state.tree();
            let mut patched = view.clone();
            for (path, value) in paths.iter().zip(rows.next().unwrap_or_default()) {
                // A field that has since gone is in neither.
                let _ = patched.set(path, value.unwrap_or_default());
            }
            wrong =
                schema.differences(&schema.comparison(), view, patched).pop().map(|field| (context.tick, field.path));
            if wrong.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
    let Some((tick, path)) = wrong else { return Ok(()) };
    let problem = format!("at tick {tick} the child's column for `{path}` does not hold the value in its view");
    Err(Error::new(problem).help("Searches would be wrong. Send views in place of columns until the two agree.").into())
}

/// Those of single values, by way of structs alone, because a list may be a set whose order differs between runs.
fn add_field_paths(value: &Value, at: &Path, paths: &mut Vec<Path>) {
    let Value::Struct(fields) = value else { return };
    for (name, field) in fields {
        let path = at.join(Segment::Name(name.clone()));
        if field.is_container() { add_field_paths(field, &path, paths) } else { paths.push(path) }
    }
}
