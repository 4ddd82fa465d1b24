//! Which lanes there are, and in what order.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::inspect::{Path, Segment};
use crate::model::{QueryKey, Workspace};
use crate::ui::subject::{entity_of, kind_of};
use crate::ui::widgets::matches_query;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    /// The name of an entity or a collection whose lanes follow, unless it is folded.
    Group {
        name: String,
        is_open: bool,
    },
    Hits(usize),
    /// Marks and edits.
    Notes,
    /// Of every kind. It unfolds into a lane for each.
    Events {
        is_open: bool,
    },
    EventKind(String),
    /// Those that the Random panel has picked.
    Draws,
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
    /// The groups that the user has folded or unfolded, against how they begin.
    pub toggled: BTreeSet<String>,
    /// Its lanes come first.
    pub subject: Option<Path>,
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
    let hits = notes.breakpoints.iter().enumerate();
    let mut rows: Vec<_> =
        hits.map(|(index, breakpoint)| LaneRow::new(Lane::Hits(index), breakpoint.title())).collect();
    let is_open = choices.toggled.contains("events") || !choices.query.trim().is_empty();
    let has_draws = work.random_statistics.of_the_run().is_some_and(|statistics| !statistics.report.draws.is_empty());
    let logs = [
        (
            Lane::CodeBreaks,
            "breakpoints in code",
            overview.is_some_and(|overview| !overview.code_breaks.ticks.is_empty()),
        ),
        (Lane::Notes, "marks and edits", !crate::ui::view::notes(work).is_empty()),
        (Lane::Draws, "random draws", has_draws),
        (Lane::Events { is_open }, "events", overview.is_some_and(|overview| !overview.events.ticks.is_empty())),
    ];
    rows.extend(logs.into_iter().filter(|(.., has_any)| *has_any).map(|(lane, title, _)| LaneRow::new(lane, title)));
    let kinds = overview.filter(|_| is_open).into_iter().flat_map(|overview| overview.event_ticks.keys());
    rows.extend(kinds.map(|name| LaneRow {
        name_in_group: Some(name.clone()),
        ..LaneRow::new(Lane::EventKind(name.clone()), format!("event({name:?})"))
    }));
    rows.extend(notes.tracks.iter().enumerate().map(|(index, text)| LaneRow::new(Lane::Track(index), text)));
    rows.retain(|row| choices.pinned.contains(&row.title) || matches_query(&row.title, &choices.query));
    rows
}

/// A row under the name of its group.
struct Member {
    group: String,
    /// It is of one of many like things, so its group begins folded.
    is_of_collection: bool,
    row: LaneRow,
}

/// The pinned machines and inputs, and the rest by group: the subject, the inputs, and then the others.
pub fn grouped(work: &Workspace, choices: &Choices) -> (Vec<LaneRow>, Vec<LaneRow>) {
    let mut members = machines(work, choices);
    let after_first = members.iter().position(|member| member.group != members[0].group).unwrap_or(members.len());
    members.splice(after_first..after_first, inputs(work, choices));
    let pinned =
        members.extract_if(.., |member| choices.pinned.contains(&member.row.title)).map(|member| member.row).collect();
    members.retain(|member| matches_query(&member.row.title, &choices.query));
    let mut rows = Vec::new();
    for group in members.chunk_by(|a, b| a.group == b.group) {
        let Member { group: name, is_of_collection, row } = &group[0];
        if group.len() == 1 {
            rows.push(row.clone());
            continue;
        }
        let begins_open = !is_of_collection || !choices.query.trim().is_empty();
        let is_open = begins_open != choices.toggled.contains(name);
        let title = if is_open { name.clone() } else { format!("{name} ({} lanes)", group.len()) };
        rows.push(LaneRow::new(Lane::Group { name: name.clone(), is_open }, title));
        rows.extend(group.iter().filter(|_| is_open).map(|Member { row, .. }| {
            let rest = row.title.strip_prefix(name).unwrap_or(&row.title).trim_start_matches('.');
            LaneRow { name_in_group: Some(if rest.is_empty() { "itself" } else { rest }.to_owned()), ..row.clone() }
        }));
    }
    (pinned, rows)
}

fn machines(work: &Workspace, choices: &Choices) -> Vec<Member> {
    let schema = work.source().schema();
    let machines = work.indexer().overview().into_iter().flat_map(|overview| &overview.machines);
    let mut paths: Vec<_> =
        machines.filter(|(_, spans)| choices.shows_constant || spans.has_changed()).map(|(path, _)| path).collect();
    let subject_of = |path: &Path| choices.subject.as_ref().filter(|subject| subject.covers(&path.0));
    let is_aliased = |path: &Path| matches!(path.0.first(), Some(Segment::Name(name)) if schema.alias(name).is_some());
    let is_element = |path: &Path| kind_of(path) != entity_of(path);
    paths.sort_by_cached_key(|path| {
        (subject_of(path).is_none(), !is_aliased(path), is_element(path), entity_of(path), path.0.len())
    });
    let member = |path: &Arc<Path>| Member {
        group: subject_of(path).map_or_else(|| kind_of(path), Path::clone).to_string(),
        is_of_collection: subject_of(path).is_none() && is_element(path),
        row: LaneRow::new(Lane::Machine(Arc::clone(path)), path),
    };
    paths.into_iter().map(member).collect()
}

/// The players' and the AI's.
fn inputs(work: &Workspace, choices: &Choices) -> Vec<Member> {
    let is_used = |query_key: &&QueryKey| {
        choices.shows_constant || work.indexer().lane(query_key).is_none_or(|spans| spans.has_changed())
    };
    let of_players = work.queries.inputs.iter().filter(is_used).filter_map(|query_key| {
        let (QueryKey::Spans(text) | QueryKey::Curve(text)) = query_key else { return None };
        let row = LaneRow::new(Lane::Input(query_key.clone()), text);
        Some(Member { group: text.split('.').next()?.to_owned(), is_of_collection: false, row })
    });
    let told = work.indexer().overview().into_iter().flat_map(|overview| &overview.commands);
    let of_ai = told.filter(|(_, spans)| spans.states().next().is_some()).map(|(who, _)| Member {
        group: "ai".to_owned(),
        is_of_collection: true,
        row: LaneRow::new(Lane::Ai(*who), format!("ai.{}[{}]", who.0, who.1)),
    });
    of_players.chain(of_ai).collect()
}
