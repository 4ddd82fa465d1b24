//! The gist of the window as text, for a screen reader cannot look into a canvas.

use crate::base::words;
use crate::model::{Model, QueryKey, Workspace, persistent_notices};

/// A line for each thing.
pub fn of(model: &Model) -> String {
    let work = model.workspace.as_ref();
    let standing = persistent_notices(model, work);
    let notices = standing.iter().chain(&model.notices).map(|notice| notice.text.clone());
    let progress = model.file_jobs.progress().map(|(activity, _)| format!("{activity}…"));
    work.into_iter().flat_map(of_run).chain(notices).chain(progress).collect::<Vec<_>>().join("\n")
}

fn of_run(work: &Workspace) -> Vec<String> {
    let mut lines = vec![format!("{}: tick {} of {}", work.document.name, work.tick_shown(), work.span().to)];
    lines.extend(work.is_busy().then(|| "Working…".to_owned()));
    if let (Some(path), Some(frame)) = (&work.selection, work.frame()) {
        lines.extend(frame.now.state.get(&path.0).map(|value| format!("Selected: {path} is {}", value.brief())));
    }
    for text in &work.annotations().watches {
        let value = work.frame().and_then(|frame| frame.now.watch(text)).flatten();
        lines.extend(value.map(|value| format!("Watch: {text} is {}", value.brief())));
    }
    let hits = |key: &QueryKey| {
        let hits = work.indexer().hits(key).filter(|_| work.indexer().covered(key) >= Some(work.span().to))?;
        Some(words::counted(hits.ranges.len(), "hit"))
    };
    lines.extend(work.queries.draft.as_ref().and_then(hits).map(|hits| format!("Typed condition: {hits}")));
    for (breakpoint, key) in work.annotations().breakpoints.iter().zip(&work.queries.breakpoints) {
        lines.extend(
            key.as_ref().ok().and_then(hits).map(|hits| format!("Breakpoint: {} has {hits}", breakpoint.condition)),
        );
    }
    lines.extend(work.verdict.as_ref().map(|verdict| format!("Verdict: {verdict}")));
    lines
}
