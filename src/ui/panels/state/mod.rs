//! The state as a tree, with what changed in the last tick marked, and its lists of bytes in hex.

mod hex;
mod rows;

pub use rows::describe_change;

use std::sync::Arc;

use eframe::egui::{self, Key, Rect, Response, Sense, Ui, vec2};

use crate::base::Tick;
use crate::inspect::{Name, Number, Path, Value};
use crate::model::{Frame, QueryKey, TickValues, Workspace, WorkspaceCommand};
use crate::ui::action::DialogKind;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, Icon, text_in};
use hex::HexLine;
use rows::{Filter, Row, ValueRow};

pub const KIND: PanelKind = PanelKind::of::<StatePanel>("State", Key::S, "The whole state, as a tree")
    .beside(&["Entities", "Tuning"])
    .showing_one_tick();

const INDENT: f32 = 12.0;
const SCROLL_BAR_WIDTH: f32 = 10.0;

#[derive(Default)]
pub struct StatePanel {
    filter: Filter,
    /// Whether a state has been shown, whose first container was then expanded.
    has_begun: bool,
    rows: Vec<Row>,
    /// What `rows` was made from, and for what width.
    shown: Option<(Arc<TickValues>, f32)>,
    revealed: Option<Path>,
}

enum RowEvent {
    Clicked(Path),
    ShowInHex(Path, bool),
}

impl Panel for StatePanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        let has_new_filter = self.filter_bar(ui);
        self.tree(ui, view, has_new_filter);
    }
}

impl StatePanel {
    /// Only what is inside `root`, with no search.
    pub fn show_part(&mut self, ui: &mut Ui, view: &mut View<'_>, root: Path) {
        let has_moved = self.filter.root != root;
        self.filter.root = root;
        self.tree(ui, view, has_moved);
    }

    fn tree(&mut self, ui: &mut Ui, view: &mut View<'_>, has_new_filter: bool) {
        if has_new_filter {
            self.shown = None;
        }
        let work = view.work;
        let Some(frame) = work.frame() else {
            return widgets::empty_state(ui, "The state of the current tick appears here.");
        };
        let width = ui.available_width() - SCROLL_BAR_WIDTH;
        let reveal = self.update_rows(frame, &work.source().schema().id_fields, work.selection.as_ref(), width);
        if self.rows.is_empty() {
            let text = if self.filter.only_changes {
                "Nothing like that changed in this tick."
            } else {
                "The state has no such value."
            };
            return widgets::empty_state(ui, text);
        }

        if let Some(byte) = work.selection.as_ref().and_then(|path| self.byte_at(path)) {
            egui::Panel::bottom(ui.scope_id().with("byte")).frame(egui::Frame::NONE).show(ui, |ui| {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT + 4.0));
                show_selected_byte(ui, view, &byte, rect.with_min_y(rect.top() + 4.0));
            });
        }
        let mut event = None;
        let reveal = if has_new_filter { Some(self.row_after_filtering(work.selection.as_ref())) } else { reveal };
        widgets::rows(
            ui,
            "state",
            self.rows.len(),
            reveal.map(|row| if row == 0 { 0 } else { row + 4 }),
            |ui, index, rect| match &self.rows[index] {
                Row::Value(row) => show_row(ui, view, row, rect, &mut event),
                Row::Bytes { array, addresses, found } => {
                    let selected = work.selection.as_ref().and_then(|path| array.address_of(path));
                    let line = HexLine { array, addresses: addresses.clone(), width, selected, found: *found };
                    show_bytes(ui, view, &line, rect, &mut event);
                }
            },
        );
        if let Some(event) = event {
            self.handle(event, view);
        }
    }

    /// Returns whether the filter changed.
    fn filter_bar(&mut self, ui: &mut Ui) -> bool {
        let bar = ui.horizontal(|ui| {
            let width = ui.available_width() - 86.0;
            widgets::search_field(ui, &mut self.filter.query, "Search the state", width).changed()
                | ui.checkbox(&mut self.filter.only_changes, "Changed")
                    .on_hover_text("Only what changed in the last tick")
                    .changed()
        });
        bar.inner
    }

    /// Returns the row of a value that has just been selected elsewhere.
    fn update_rows(
        &mut self,
        frame: &Frame,
        id_fields: &[Name],
        selection: Option<&Path>,
        width: f32,
    ) -> Option<usize> {
        if !std::mem::replace(&mut self.has_begun, true) {
            let first = frame.now.state.children(id_fields).into_iter().find(|(_, value)| value.is_container());
            self.filter.open.extend(first.map(|(step, _)| Path(vec![step])));
        }
        let newly_selected = selection.filter(|path| self.revealed.as_ref() != Some(path));
        if let Some(path) = newly_selected {
            self.filter.open.extend((1..=path.0.len()).map(|depth| Path(path.0[..depth].to_vec())));
            self.shown = None;
        }
        self.revealed = selection.cloned();
        if self.shown.as_ref().is_none_or(|shown| !Arc::ptr_eq(&shown.0, &frame.now) || shown.1 != width) {
            self.rows = self.filter.rows(frame, id_fields, width);
            self.shown = Some((Arc::clone(&frame.now), width));
        }
        newly_selected.and_then(|path| self.rows.iter().position(|row| row.shows(path)))
    }

    /// A search shows its first result, and the whole tree comes back at the selection.
    fn row_after_filtering(&self, selection: Option<&Path>) -> usize {
        let selection = selection.filter(|_| self.filter.query.trim().is_empty());
        selection.and_then(|path| self.rows.iter().position(|row| row.shows(path))).unwrap_or(0)
    }

    fn byte_at(&self, path: &Path) -> Option<ValueRow> {
        self.rows.iter().find_map(|row| match row {
            Row::Bytes { array, .. } => Some(ValueRow::of_byte(array, array.address_of(path)?)),
            Row::Value(_) => None,
        })
    }

    fn handle(&mut self, event: RowEvent, view: &mut View<'_>) {
        match event {
            RowEvent::Clicked(path) => {
                if !self.filter.open.remove(&path) {
                    self.filter.open.insert(path.clone());
                }
                self.revealed = Some(path.clone());
                view.send(WorkspaceCommand::Select(Some(path)));
            }
            RowEvent::ShowInHex(path, is_hex) => {
                self.filter.open.insert(path.clone());
                self.filter.is_hex.insert(path, is_hex);
            }
        }
        self.shown = None;
    }
}

fn show_row(ui: &mut Ui, view: &mut View<'_>, row: &ValueRow, rect: Rect, event: &mut Option<RowEvent>) {
    let response = widgets::labelled(ui, rect, ui.scope_id().with(&row.path), Sense::click(), || row.description());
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
    let end = value_row(ui, view, rect, left + 15.0, [&row.label, &row.value], row.change.as_deref(), quiet);
    if let Some(since) = in_state_since(view.work, &row.path).filter(|_| row.change.is_none()) {
        text_in(
            ui.painter(),
            rect.with_min_x(end),
            &format!("since tick {since}"),
            theme::small_font(),
            view.theme.weak,
        );
    }
    respond(view, row, response, event);
}

/// For a state machine that has changed.
fn in_state_since(work: &Workspace, path: &Path) -> Option<Tick> {
    let spans = work.indexer().overview()?.machines.get(path)?;
    let span = spans.at(work.tick_shown(), work.indexer().covered(&QueryKey::Overview)?)?;
    Some(span.ticks.from).filter(|since| *since > work.span().from)
}

fn show_bytes(ui: &mut Ui, view: &mut View<'_>, line: &HexLine<'_>, rect: Rect, event: &mut Option<RowEvent>) {
    let byte = |address| ValueRow::of_byte(line.array, address);
    for (address, response) in line.show(ui, rect, |address| byte(address).description()) {
        respond(view, &byte(address), response, event);
    }
}

/// In decimal, and in view however far the list is scrolled.
fn show_selected_byte(ui: &mut Ui, view: &mut View<'_>, byte: &ValueRow, rect: Rect) {
    let label = || format!("Selected: {}", byte.description());
    let response = widgets::labelled(ui, rect, ui.scope_id().with("selected byte"), Sense::click(), label);
    value_row(ui, view, rect, rect.left() + 6.0, [&byte.label, &byte.value], byte.change.as_deref(), false);
    respond(view, byte, response, &mut None);
}

/// What the pointer can do with any value.
fn respond(view: &mut View<'_>, row: &ValueRow, response: Response, event: &mut Option<RowEvent>) {
    if response.clicked() {
        *event = Some(RowEvent::Clicked(row.path.clone()));
    }
    if response.double_clicked() && row.is_open.is_none() && view.work.can_replay() {
        view.send(DialogKind::EditValue(row.path.clone()));
    }
    response.context_menu(|ui| {
        if let Some(is_hex) = row.is_hex
            && ui.button(if is_hex { "Show as a list" } else { "Show in hex" }).clicked()
        {
            *event = Some(RowEvent::ShowInHex(row.path.clone(), !is_hex));
        }
        view.value_menu(ui, &row.expression);
    });
    response.on_hover_ui(|ui| {
        let value =
            view.work.frame().and_then(|frame| frame.now.state.get(&row.path.0)).filter(|value| !value.is_container());
        ui.monospace(value.map_or_else(|| row.description(), |value| format!("{} = {value}", row.expression)));
        if let Some(Number::Int(byte @ 0..=255)) = value.and_then(Value::number) {
            ui.monospace(format!("{byte:#04X}  {byte:#010b}"));
        }
        ui.weak("Right-click to watch, plot, edit or break on it.");
    });
}

/// A name, its value, and how that changed. Returns where the text ends.
pub fn value_row(
    ui: &Ui,
    view: &View<'_>,
    rect: Rect,
    left: f32,
    [name, value]: [&str; 2],
    change: Option<&str>,
    is_summary: bool,
) -> f32 {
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
    text_in(painter, rect.with_min_x(value_end + 7.0), change.unwrap_or_default(), theme::small_font(), theme.weak)
}
