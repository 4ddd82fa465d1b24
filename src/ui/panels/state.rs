//! The state as a tree, with what changed in the last tick marked.

use std::collections::HashSet;
use std::sync::Arc;

use eframe::egui::{Id, Rect, Sense, Ui, vec2};

use crate::inspect::{Name, Number, Path, Segment, Value};
use crate::model::{Frame, TickValues, WorkspaceCommand};
use crate::ui::action::DialogKind;
use crate::ui::panel::{DockArea, Panel, PanelKind};
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, Icon, text_in};

pub const KIND: PanelKind = PanelKind::of::<StatePanel>("State", DockArea::Left).showing_one_tick();

const INDENT: f32 = 12.0;
const MAX_RESULTS: usize = 500;

#[derive(Default)]
struct StatePanel {
    query: String,
    only_changes: bool,
    /// The expanded rows. `None` until a state is shown, whose first container is then expanded.
    open: Option<HashSet<Path>>,
    rows: Vec<StateRow>,
    /// What `rows` was made from.
    shown: Option<Arc<TickValues>>,
    revealed: Option<Path>,
}

struct StateRow {
    path: Path,
    label: String,
    depth: usize,
    value: String,
    /// `None` for a leaf.
    is_open: Option<bool>,
    change: Option<String>,
}

/// How a value differs from the tick before, in a few characters. `before` is `None` if that is not known.
pub fn describe_change(now: Option<&Value>, before: Option<Option<&Value>>) -> Option<String> {
    let before = before.filter(|before| *before != now)?;
    Some(match (now.and_then(Value::number), before.and_then(Value::number), before) {
        (Some(now), Some(before), _) => {
            let difference = now.to_f64() - before.to_f64();
            format!("{}{}", if difference > 0.0 { "+" } else { "" }, Number::Double(difference).brief())
        }
        (.., None) => "new".to_owned(),
        (.., Some(before)) if before.is_container() && now.is_some_and(|now| now.brief() == before.brief()) => {
            String::new()
        }
        (.., Some(before)) => format!("was {}", before.brief()),
    })
}

impl Panel for StatePanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        let has_new_filter = ui.horizontal(|ui| {
            let width = ui.available_width() - 86.0;
            widgets::search_field(ui, &mut self.query, "Search the state", width).changed()
                | ui.checkbox(&mut self.only_changes, "Changed")
                    .on_hover_text("Only what changed in the last tick")
                    .changed()
        });
        let Some(frame) = view.work.frame() else {
            return widgets::empty_state(ui, "The state of the current tick appears here.");
        };
        let id_fields = &view.work.source().schema().id_fields;
        let open = self.open.get_or_insert_with(|| {
            let first = frame.now.state.children(id_fields).into_iter().find(|(_, value)| value.is_container());
            first.map(|(step, _)| Path(vec![step])).into_iter().collect()
        });
        let newly_selected = view.work.selection.as_ref().filter(|path| self.revealed.as_ref() != Some(path));
        open.extend(
            newly_selected.iter().flat_map(|path| (1..=path.0.len()).map(|depth| Path(path.0[..depth].to_vec()))),
        );
        self.revealed.clone_from(&view.work.selection);
        if has_new_filter.inner
            || newly_selected.is_some()
            || self.shown.as_ref().is_none_or(|shown| !Arc::ptr_eq(shown, &frame.now))
        {
            self.rebuild(frame, id_fields);
        }
        if self.rows.is_empty() {
            return widgets::empty_state(
                ui,
                if self.only_changes {
                    "Nothing like that changed in this tick."
                } else {
                    "The state has no such value."
                },
            );
        }
        let reveal = newly_selected.and_then(|path| self.rows.iter().position(|row| row.path == *path));
        let mut clicked = None;
        widgets::rows(ui, "state", self.rows.len(), reveal.map(|row| row + 4), |ui, index, rect| {
            clicked = clicked.or(show_row(ui, view, &self.rows[index], rect).then_some(index));
        });
        if let Some((row, open)) = clicked.map(|index| &self.rows[index]).zip(self.open.as_mut()) {
            if !open.remove(&row.path) {
                open.insert(row.path.clone());
            }
            self.revealed = Some(row.path.clone());
            self.shown = None;
            view.send(WorkspaceCommand::Select(Some(row.path.clone())));
        }
    }
}

impl StatePanel {
    fn rebuild(&mut self, frame: &Frame, id_fields: &[Name]) {
        let terms =
            self.query.to_lowercase().split(['.', ' ']).filter(|term| !term.is_empty()).map(str::to_owned).collect();
        let mut builder = RowBuilder {
            open: self.open.as_ref(),
            terms,
            only_changes: self.only_changes,
            id_fields,
            path: Vec::new(),
            rows: Vec::new(),
        };
        builder.descend(&frame.now.state, frame.before.as_ref().map(|before| Some(&before.state)), 0);
        self.rows = builder.rows;
        self.shown = Some(Arc::clone(&frame.now));
    }
}

struct RowBuilder<'a> {
    open: Option<&'a HashSet<Path>>,
    /// Each must occur, in order, along a leaf's path or in its value.
    terms: Vec<String>,
    only_changes: bool,
    id_fields: &'a [Name],
    path: Vec<Segment>,
    rows: Vec<StateRow>,
}

impl RowBuilder<'_> {
    fn descend(&mut self, parent: &Value, parent_before: Option<Option<&Value>>, matched: usize) {
        let is_filtered = self.only_changes || !self.terms.is_empty();
        for (position, (step, value)) in parent.children(self.id_fields).into_iter().enumerate() {
            let in_place =
                |old: &'_ Value| position < old.child_count() && old.identity_at(position, self.id_fields) == step;
            let before = parent_before
                .map(|old| old.and_then(|old| if in_place(old) { old.child_at(position) } else { old.child(&step) }));
            let has_term = |text: String, matched: usize| {
                matched + usize::from(self.terms.get(matched).is_some_and(|term| text.to_lowercase().contains(term)))
            };
            let matched = has_term(step.label(), matched);
            let is_match = matched == self.terms.len()
                || (!value.is_container() && has_term(value.brief(), matched) == self.terms.len());
            if is_filtered
                && (self.rows.len() >= MAX_RESULTS
                    || (self.only_changes && before.is_none_or(|old| old == Some(value))))
            {
                continue;
            }
            let label = step.label();
            self.path.push(step);
            let is_open = (value.child_count() > 0)
                .then(|| is_filtered || self.open.is_some_and(|open| open.contains(&Path(self.path.clone()))));
            if !is_filtered || (is_match && is_open.is_none()) {
                let path = Path(self.path.clone());
                let change = describe_change(Some(value), before);
                let (label, depth) = if is_filtered { (path.to_string(), 0) } else { (label, self.path.len() - 1) };
                self.rows.push(StateRow { path, label, depth, value: value.brief(), is_open, change });
            }
            if is_open == Some(true) {
                self.descend(value, before, matched);
            }
            self.path.pop();
        }
    }
}

/// Returns whether the row was clicked.
fn show_row(ui: &mut Ui, view: &mut View<'_>, row: &StateRow, rect: Rect) -> bool {
    let label = || {
        format!(
            "{} = {}{}",
            row.path,
            row.value,
            row.change.as_ref().map(|change| format!(" (changed: {change})")).unwrap_or_default()
        )
    };
    let response = widgets::labelled(ui, rect, Id::unique(("state", &row.path)), Sense::click(), label);
    widgets::highlight_row(ui, &response, view.work.selection.as_ref() == Some(&row.path));
    let left = rect.left() + 2.0 + row.depth as f32 * INDENT;
    if let Some(is_open) = row.is_open {
        Icon::fold(is_open).paint(
            ui.painter(),
            rect.left_center() + vec2(left - rect.left() + 7.0, 0.0),
            view.theme.weak,
        );
    }
    let quiet = row.is_open.is_some();
    value_row(ui, view, rect, left + 15.0, [&row.label, &row.value], row.change.as_deref(), quiet);
    if response.double_clicked() && row.is_open.is_none() && view.work.can_replay() {
        view.send(DialogKind::EditValue(row.path.clone()));
    }
    response.context_menu(|ui| view.value_menu(ui, &row.path.to_string()));
    let exact = |ui: &mut Ui| {
        let value =
            view.work.frame().and_then(|frame| frame.now.state.get(&row.path.0)).filter(|value| !value.is_container());
        ui.monospace(value.map_or_else(label, |value| format!("{} = {value}", row.path)));
        ui.weak("Right-click to watch, plot, edit or break on it.");
    };
    response.on_hover_ui(exact).clicked()
}

/// A name, its value, and how that changed.
pub fn value_row(
    ui: &Ui,
    view: &View<'_>,
    rect: Rect,
    left: f32,
    [name, value]: [&str; 2],
    change: Option<&str>,
    is_summary: bool,
) {
    let font = theme::code_font;
    let theme = view.theme;
    let painter = ui.painter();
    if change.is_some() {
        painter.rect_filled(
            Rect::from_min_size(rect.min + vec2(0.0, 3.0), vec2(2.0, ROW_HEIGHT - 6.0)),
            1.0,
            theme.changed,
        );
    }
    let name_limit = rect.right() - (value.len() as f32 * 7.3 + 10.0).min(rect.width() * 0.45);
    let name_end = widgets::path_in(painter, rect.with_min_x(left).with_max_x(name_limit), name, theme.text);
    let color = match change {
        _ if is_summary => theme.weak,
        Some(_) => theme.changed,
        None => theme.accent.lerp_to_gamma(theme.text, 0.45),
    };
    let value_end = text_in(
        painter,
        rect.with_min_x((name_end + 8.0).max(rect.left() + rect.width() * 0.42)),
        value,
        font(),
        color,
    );
    text_in(painter, rect.with_min_x(value_end + 7.0), change.unwrap_or_default(), theme::small_font(), theme.weak);
}
