//! Adding a finished run to its game's library.

use std::path::{Component, Path};

use super::find;
use crate::base::{Error, Job, Output, Tick, files};
use crate::condition::Expression;
use crate::game::Keepsake;
use crate::source::Source;
use crate::timeline::Timeline;

pub const FINISHED_EVENT: &str = "finished";

/// Says what became of the run, if it finished and its game keeps runs.
pub fn keep_in_library(timeline: &Timeline, library: &Path, job: &Job) -> Result<Option<String>, Error> {
    let history = &timeline.history;
    let text = format!("event({FINISHED_EVENT:?})");
    let condition = Expression::condition(&text, timeline.symbols()).map_err(|diagnostic| diagnostic.explain(&text))?;
    let Some(end) = find(&Source::Replay(timeline.clone()), &condition, job).0.ranges.first().map(|hit| hit.from)
    else {
        return Ok(None);
    };
    let left_out = |reason: &dyn std::fmt::Display| Ok(Some(format!("The run is left out of the library: {reason}.")));
    let mut player_inputs = (1..=end.0).map(|tick| history.inputs.at(Tick(tick)));
    let made = timeline.backend().keepsake(&history.start, &mut player_inputs);
    match made {
        Ok(None) => Ok(None),
        _ if !history.edits_before(end).is_empty() || history.start.snapshot.is_some() => {
            left_out(&"it was edited on the way")
        }
        Err(reason) => left_out(&reason),
        Ok(Some(Keepsake { path: name, .. }))
            if !Path::new(&name).components().all(|part| matches!(part, Component::Normal(_))) =>
        {
            Err(Error::new(format!("the game would keep `{name}`, which is outside its library")))
        }
        Ok(Some(Keepsake { path: name, text })) => {
            let path = library.join(&name);
            files::create_folder(files::folder_of(&path))?;
            Output::file(&path).write(text.as_bytes())?;
            Ok(Some(format!("The run is kept in the library as {name}.")))
        }
    }
}
