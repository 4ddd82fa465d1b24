//! Which lanes there are, and in what order.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::inspect::{Path, Segment};
use crate::model::{QueryKey, Workspace};
use crate::ui::widgets::matches_query;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    /// The name of an entity whose lanes follow.
    Group(String),
    Hits(usize),
    /// Marks and edits.
    Notes,
    Events,
    CodeBreaks,
    Track(usize),
    Input(QueryKey),
    /// What the AI tells an element of a collection.
    Ai((&'static str, usize)),
    Machine(Arc<Path>),
}

#[derive(Clone)]
pub struct LaneRow {
    pub lane: Lane,
    pub title: String,
    /// The title without its entity, under that entity's heading.
    pub name_in_group: Option<String>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Choices {
    pub query: String,
    pub shows_constant: bool,
    pub pinned: BTreeSet<String>,
    pub folded: BTreeSet<String>,
}

impl LaneRow {
    fn new(lane: Lane, title: impl ToString) -> Self {
        Self { lane, title: title.to_string(), name_in_group: None }
    }

    pub fn is_plot(&self, work: &Workspace) -> bool {
        matches!(self.query_key(work), Some(QueryKey::Curve(_)))
    }

    pub fn query_key<'a>(&'a self, work: &'a Workspace) -> Option<&'a QueryKey> {
        match &self.lane {
            Lane::Hits(index) => work.queries.breakpoints.get(*index)?.as_ref().ok(),
            Lane::Track(index) => work.queries.tracks.get(*index)?.as_ref().ok(),
            Lane::Input(query_key) => Some(query_key),
            _ => None,
        }
    }
}

/// The few rows above the machines, which are cheap to list each frame.
pub fn leading(work: &Workspace, choices: &Choices) -> Vec<LaneRow> {
    let notes = work.annotations();
    let overview = work.indexer().overview();
    let hits = notes
        .breakpoints
        .iter()
        .enumerate()
        .map(|(index, breakpoint)| LaneRow::new(Lane::Hits(index), breakpoint.title()));
    let event_logs = [
        (
            Lane::CodeBreaks,
            "breakpoints in code",
            overview.is_some_and(|overview| !overview.code_breaks.ticks.is_empty()),
        ),
        (Lane::Notes, "marks and edits", !crate::ui::view::notes(work).is_empty()),
        (Lane::Events, "events", overview.is_some_and(|overview| !overview.events.ticks.is_empty())),
    ];
    let event_logs =
        event_logs.into_iter().filter(|(.., has_any)| *has_any).map(|(lane, title, _)| LaneRow::new(lane, title));
    let tracks = notes.tracks.iter().enumerate().map(|(index, text)| LaneRow::new(Lane::Track(index), text));
    hits.chain(event_logs)
        .chain(tracks)
        .filter(|row| choices.pinned.contains(&row.title) || matches_query(&row.title, &choices.query))
        .collect()
}

/// The pinned machines and inputs, and the rest by entity, with the inputs after the first.
pub fn grouped(work: &Workspace, choices: &Choices) -> (Vec<LaneRow>, Vec<LaneRow>) {
    let schema = work.source().schema();
    let machines = work.indexer().overview().into_iter().flat_map(|overview| &overview.machines);
    let mut paths: Vec<_> =
        machines.filter(|(_, spans)| choices.shows_constant || spans.has_changed()).map(|(path, _)| path).collect();
    let is_aliased = |path: &Path| matches!(path.0.first(), Some(Segment::Name(name)) if schema.alias(name).is_some());
    // Such elements come and go, and there may be thousands.
    let has_id = |path: &Path| path.0.iter().any(|step| matches!(step, Segment::Id { .. }));
    paths.sort_by_cached_key(|path| (!is_aliased(path), has_id(path), entity_of(path), path.0.len()));
    let mut members: Vec<_> = paths
        .iter()
        .map(|path| (entity_of(path).to_string(), LaneRow::new(Lane::Machine(Arc::clone(path)), path)))
        .collect();
    let after_first = members.iter().position(|(entity, _)| *entity != members[0].0).unwrap_or(members.len());
    let is_used = |query_key: &&QueryKey| {
        choices.shows_constant || work.indexer().lane(query_key).is_none_or(|spans| spans.has_changed())
    };
    let inputs = work.queries.inputs.iter().filter(is_used).filter_map(|query_key| {
        let (QueryKey::Spans(text) | QueryKey::Curve(text)) = query_key else { return None };
        Some((text.split('.').next()?.to_owned(), LaneRow::new(Lane::Input(query_key.clone()), text)))
    });
    let told = work.indexer().overview().into_iter().flat_map(|overview| &overview.commands);
    let told = told
        .filter(|(_, spans)| spans.states().next().is_some())
        .map(|(who, _)| ("ai".to_owned(), LaneRow::new(Lane::Ai(*who), format!("ai.{}[{}]", who.0, who.1))));
    members.splice(after_first..after_first, inputs.chain(told));

    let pinned = members.extract_if(.., |(_, row)| choices.pinned.contains(&row.title)).map(|(_, row)| row).collect();
    members.retain(|(_, row)| matches_query(&row.title, &choices.query));
    let mut rows = Vec::new();
    for group in members.chunk_by(|a, b| a.0 == b.0) {
        let entity = &group[0].0;
        let has_header = group.len() > 1;
        if has_header {
            rows.push(LaneRow::new(Lane::Group(entity.clone()), entity));
        }
        let is_folded = has_header && choices.folded.contains(entity);
        let shown = if is_folded { [].iter() } else { group.iter() };
        rows.extend(shown.map(|(_, row)| {
            let name = row.title.strip_prefix(entity).unwrap_or(&row.title).trim_start_matches('.');
            LaneRow {
                name_in_group: has_header.then(|| if name.is_empty() { "itself" } else { name }.to_owned()),
                ..row.clone()
            }
        }));
    }
    (pinned, rows)
}

/// Up to the first element of a collection, or else the first field.
fn entity_of(path: &Path) -> Path {
    let element = path.0.iter().position(|step| !matches!(step, Segment::Name(_)));
    Path(path.0[..element.map_or(1, |position| position + 1).min(path.0.len())].to_vec())
}
