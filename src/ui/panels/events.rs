//! What happened, in order: events, transitions, breakpoint hits and a child's output. Repeats fold into one row.

use std::collections::HashSet;
use std::sync::Arc;

use eframe::egui::{Id, Key, Label, Rect, RichText, Sense, Ui};

use crate::analysis::indexer::{EventLog, LineKind, LogLine};
use crate::base::{Tick, TickRange};
use crate::game::CallSite;
use crate::model::{Command, Indexer, QueryKey, Workspace, WorkspaceCommand};
use crate::session::Breakpoint;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::subject::subject;
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, matches_query, text_in};
use crate::ui::{colors, theme};

pub const KIND: PanelKind =
    PanelKind::of::<EventsPanel>("Events", Key::E, "The log of events, changes of state, hits and output");

/// Rows are built this many entries a frame, so that a long log never stalls the window.
const ENTRIES_PER_FRAME: usize = 50_000;
const SWITCH_WIDTH: f32 = 56.0;

#[derive(Default)]
struct EventsPanel {
    filter: Filter,
    /// What the rows were built for.
    built_for: Option<(Filter, u64, Vec<Breakpoint>, usize)>,
    rows: Vec<EventRow>,
    /// The first tick that has no rows yet.
    next: Tick,
    /// For each event log, whether each of its lines passes the filter.
    passes: [Vec<bool>; 4],
    revealed_for: Option<Tick>,
    is_left_alone: bool,
}

#[derive(Clone, Default, PartialEq)]
struct Filter {
    query: String,
    hides_events: bool,
    hides_transitions: bool,
    hides_hits: bool,
    hides_output: bool,
    /// The selected entity, whose changes of state are then the only ones listed.
    subject: Option<String>,
}

struct EventRow {
    ticks: TickRange,
    count: u32,
    line: Arc<LogLine>,
}

const _: () = assert!(size_of::<EventRow>() <= Indexer::LOG_ROW_BYTES);

impl Filter {
    fn is_of_subject(&self, machine: &str) -> bool {
        let is_inside =
            |subject| machine.strip_prefix(subject).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
        self.subject.as_deref().is_none_or(is_inside)
    }

    fn admits(&self, line: &LogLine) -> bool {
        let is_hidden = match line.kind {
            LineKind::Event => self.hides_events,
            LineKind::Transition => self.hides_transitions || !self.is_of_subject(&line.subject),
            LineKind::Breakpoint | LineKind::ForcedBreakpoint => self.hides_hits,
            LineKind::Output => self.hides_output,
        };
        !is_hidden && matches_query(&format!("{} {}", line.subject, line.detail_and_site()), &self.query)
    }
}

impl Panel for EventsPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        ui.horizontal(|ui| {
            let Filter { query, hides_events, hides_transitions, hides_hits, hides_output, .. } = &mut self.filter;
            ui.spacing_mut().item_spacing.x = 3.0;
            let has_output = view.work.indexer().overview().is_some_and(|overview| !overview.output.ticks.is_empty());
            let switches = [
                (hides_events, "Events", "events"),
                (hides_transitions, "States", "transitions"),
                (hides_hits, "Hits", "hits"),
            ];
            let switches: Vec<_> =
                switches.into_iter().chain(has_output.then_some((hides_output, "Output", "output"))).collect();
            let width = (ui.available_width() - SWITCH_WIDTH * switches.len() as f32).max(40.0);
            widgets::search_field(ui, query, "Search the log", width);
            for (is_hidden, label, kind) in switches {
                *is_hidden ^= widgets::choice(ui, !*is_hidden, label)
                    .accessible_name(format!("List {kind}"))
                    .on_hover_text(format!("List {kind}"))
                    .clicked();
            }
        });
        self.filter.subject = view.work.selection.as_ref().and(subject(view.work)).map(|path| path.to_string());
        if let Some(subject) = &self.filter.subject {
            ui.horizontal(|ui| {
                if ui.small_button("Show all").clicked() {
                    view.send(WorkspaceCommand::Select(None));
                }
                ui.add(Label::new(RichText::new(format!("Only the states of {subject}")).small().weak()).truncate());
            });
        }
        if self.extend(view.work) {
            ui.request_repaint();
        }
        if self.rows.is_empty() {
            let filtered = self.filter != Filter::default();
            return widgets::empty_state(
                ui,
                if filtered {
                    "Nothing in the log matches."
                } else {
                    "The game's events, its changes of state and breakpoint hits are listed here."
                },
            );
        }
        let playhead = view.work.playhead();
        let reached = self.rows.partition_point(|row| row.ticks.from <= playhead);
        // It follows the playhead until the pointer comes to scroll or click, and again once the playhead moves.
        let has_moved = self.revealed_for.replace(playhead) != Some(playhead);
        self.is_left_alone = ui.rect_contains_pointer(ui.max_rect()) || (self.is_left_alone && !has_moved);
        let reveal = (!self.is_left_alone).then_some(reached);
        widgets::rows(ui, "events", self.rows.len(), reveal, |ui, index, rect| {
            show_row(ui, view, axis, index, &self.rows[index], rect)
        });
    }
}

impl EventsPanel {
    /// Adds the rows for newly indexed ticks. Returns whether more are waiting.
    fn extend(&mut self, work: &Workspace) -> bool {
        let noisy_count = work.indexer().overview().map_or(0, |overview| overview.noisy_machines().len());
        let breakpoints = work.annotations().breakpoints.clone();
        let key = Some((self.filter.clone(), work.indexer().truncation_count, breakpoints, noisy_count));
        if self.built_for != key {
            *self = Self { filter: self.filter.clone(), built_for: key, ..Self::default() };
        }
        let breakpoints = work.annotations().breakpoints.iter().zip(&work.queries.breakpoints);
        let breakpoints: Vec<_> = breakpoints
            .filter(|(breakpoint, _)| breakpoint.enabled)
            .filter_map(|(breakpoint, key)| Some((breakpoint, key.as_ref().ok()?)))
            .collect();
        let query_keys = breakpoints.iter().map(|(_, query_key)| *query_key).chain([&QueryKey::Overview]);
        let (Some(overview), Some(covered)) =
            (work.indexer().overview(), query_keys.map(|query_key| work.indexer().covered(query_key)).min().flatten())
        else {
            return false;
        };
        let event_logs = overview.event_logs();
        let limit_in = |event_log: &&EventLog| {
            event_log.ticks.get(event_log.within(TickRange::new(self.next, covered)).start + ENTRIES_PER_FRAME).copied()
        };
        let range = TickRange::new(self.next, event_logs.iter().filter_map(limit_in).fold(covered, Tick::min));
        if range.count() == 0 {
            return false;
        }

        let noisy: HashSet<_> = overview.noisy_machines().map(ToString::to_string).collect();
        let is_noise = |line: &LogLine| line.kind == LineKind::Transition && noisy.contains(&line.subject);
        let mut entries = Vec::new();
        for (event_log, passes) in event_logs.into_iter().zip(&mut self.passes) {
            let new_lines = event_log.lines.iter().skip(passes.len());
            passes.extend(new_lines.map(|line| self.filter.admits(line) && !is_noise(line)));
            let admitted = event_log.within(range).filter(|entry| passes[event_log.entries[*entry] as usize]);
            entries.extend(admitted.map(|entry| (event_log.ticks[entry], Arc::clone(event_log.line(entry)))));
        }
        for (breakpoint, hits) in breakpoints
            .into_iter()
            .filter_map(|(breakpoint, query_key)| Some((breakpoint, work.indexer().hits(query_key)?)))
        {
            let first = hits
                .ranges
                .partition_point(|hit| hit.from < range.from)
                .max(breakpoint.from_hit.saturating_sub(1) as usize);
            let hit = |index: usize| {
                let subject = hits.messages.get(index).map_or(breakpoint.title(), String::as_str).to_owned();
                (
                    hits.ranges[index].from,
                    Arc::new(LogLine { kind: LineKind::Breakpoint, subject, detail: "hit".to_owned(), site: None }),
                )
            };
            entries.extend((first..hits.begun_by(range.to)).map(hit).filter(|(_, line)| self.filter.admits(line)));
        }
        entries.sort_by_key(|(tick, _)| *tick);
        for (tick, line) in entries {
            match self.rows.last_mut().filter(|last| last.line == line) {
                Some(last) => {
                    last.ticks.to = tick;
                    last.count += 1;
                }
                None => self.rows.push(EventRow { ticks: TickRange::new(tick, tick), count: 1, line }),
            }
        }
        self.next = range.to + 1;
        range.to < covered
    }
}

fn show_row(
    ui: &Ui,
    view: &mut View<'_>,
    axis: &mut TimeAxis,
    index: usize,
    EventRow { ticks, count, line }: &EventRow,
    rect: Rect,
) {
    let theme = view.theme;
    let playhead = view.work.playhead();
    let repeats = if *count > 1 { format!(" ×{count}") } else { String::new() };
    let label = || format!("{ticks}: {}{repeats} {}", line.subject, line.detail_and_site()).trim_end().to_owned();
    let response = widgets::labelled(ui, rect, Id::unique(("event", index)), Sense::click(), label);
    widgets::highlight_row(ui, &response, ticks.from == playhead || ticks.to == playhead);
    let color = match line.kind {
        LineKind::Event => colors::of_event(theme, &line.subject),
        LineKind::Transition => theme.text,
        LineKind::Breakpoint | LineKind::ForcedBreakpoint => theme.changed,
        LineKind::Output => theme.weak,
    };
    let mut painter = ui.painter().clone();
    painter.set_opacity(if ticks.from > playhead { 0.62 } else { 1.0 });
    let number = format!("{:>width$}", ticks.from.0, width = view.work.span().to.to_string().len());
    let end = text_in(&painter, rect.with_min_x(rect.left() + 3.0), &number, theme::code_font(), theme.weak);
    let end = text_in(
        &painter,
        rect.with_min_x(end + 8.0),
        &format!("{}{repeats}", line.subject),
        theme::small_font(),
        color,
    );
    let end = text_in(&painter, rect.with_min_x(end + 6.0), &line.detail, theme::small_font(), theme.weak);
    let place = line.site.map(CallSite::source_line);
    if let Some(place) = &place {
        widgets::site_in(&painter, rect.with_min_x(end), place, theme.weak);
    }
    axis.link(view, &response, ticks.from);
    let has_menu = place.is_some() || matches!(line.kind, LineKind::Transition | LineKind::Event);
    if has_menu {
        response.context_menu(|ui| {
            if let Some(place) = place.filter(|_| ui.button("Show its line").clicked()) {
                view.send(WorkspaceCommand::Seek(ticks.from));
                view.send(Command::ShowSource(place));
            }
            match line.kind {
                LineKind::Transition => view.value_menu(ui, &line.subject),
                LineKind::Event => view.event_menu(ui, &line.subject),
                LineKind::Breakpoint | LineKind::ForcedBreakpoint | LineKind::Output => {}
            }
        });
    }
    response.on_hover_ui(|ui| {
        ui.label(label());
    });
}
