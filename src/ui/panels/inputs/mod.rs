//! The Inputs panel: a piano roll, with a row for each tick and a column for each control.
//!
//! One area takes the pointer and the keys for all its rows, so a drag is followed however fast or far it goes.

mod clipboard;
mod columns;

use eframe::egui::{
    Align2, Button, DragValue, Event, EventFilter, Id, Key, Modifiers, Rect, Response, ScrollArea, Sense, StrokeKind,
    Ui, ViewportCommand, vec2,
};

use crate::base::{Error, Tick, TickRange};
use crate::model::{Gesture, InputEdit, Stroke, WorkspaceCommand};
use crate::session::Session;
use crate::ui::action::DialogKind;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, text_in};
use clipboard::Operation;
use columns::{Column, Columns};

pub const KIND: PanelKind =
    PanelKind::of::<InputsPanel>("Inputs", Key::I, "Each tick's input, to read, paint, copy and paste")
        .beside(&["State", "Tuning"])
        .for_sessions();

const SCROLL_BAR_WIDTH: f32 = 10.0;
/// Of how far a drag is beyond the panel, on each frame.
const SCROLL_SHARE: f32 = 0.25;

#[derive(Default)]
struct InputsPanel {
    player: usize,
    /// Where the selection began, and where it has been taken.
    selection: Option<[Tick; 2]>,
    painting: Option<Painting>,
    /// The paste that has been asked of the system goes between the ticks.
    pastes_between: bool,
    error: Option<Error>,
    revealed_for: Option<Tick>,
}

struct Painting {
    stroke: Stroke,
    /// All the ticks that the drag has crossed.
    ticks: TickRange,
}

/// The rows in the scrolled area, of which most are out of sight.
struct Roll<'a> {
    session: &'a Session,
    columns: Columns,
    rect: Rect,
}

impl Roll<'_> {
    fn row(&self, tick: Tick) -> Rect {
        Rect::from_min_size(
            self.rect.min + vec2(0.0, (tick.0 - 1) as f32 * ROW_HEIGHT),
            vec2(self.rect.width(), ROW_HEIGHT),
        )
    }

    fn tick_at(&self, y: f32) -> Tick {
        Tick(((y - self.rect.top()) / ROW_HEIGHT) as u32 + 1).min(self.session.history().last_tick())
    }

    fn column_at(&self, x: f32) -> Option<&Column> {
        self.columns.all.iter().find(|column| column.span.contains(x - self.rect.left()))
    }
}

impl Panel for InputsPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        let work = view.work;
        let Some(session) = work.session() else { return };
        let history = session.history();
        if history.last_tick() == Tick::ZERO {
            return widgets::empty_state(
                ui,
                "Each tick that is played gets a row here. Click or drag in a column to change it; the future is replayed on a branch.",
            );
        }
        self.player = self.player.min(history.start.players - 1);
        self.selection.take_if(|ends| ends.iter().any(|tick| *tick > history.last_tick()));
        self.buttons(ui, view, history.start.players);
        let width = ui.available_width() - SCROLL_BAR_WIDTH;
        let columns = Columns::new(work, &session.game.controls, width);
        columns.show_headings(ui);

        let mut area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(ROW_HEIGHT);
        let height = history.last_tick().0 as f32 * ROW_HEIGHT;
        if self.revealed_for.replace(work.playhead()) != Some(work.playhead())
            && !ui.rect_contains_pointer(ui.max_rect())
        {
            let centred = (work.playhead().0 as f32 - 0.5) * ROW_HEIGHT - ui.available_height() / 2.0;
            area = area.vertical_scroll_offset(centred.min(height - ui.available_height()).max(0.0));
        }
        area.show_viewport(ui, |ui, _| {
            let (_, rect) = ui.allocate_space(vec2(width, height));
            let roll = Roll { session, columns, rect };
            let shown = rect.intersect(ui.clip_rect());
            let response = widgets::labelled(ui, shown, Id::unique("piano roll"), Sense::click_and_drag(), || {
                "Piano roll".to_owned()
            });
            self.follow_pointer(ui, view, axis, &roll, &response);
            self.follow_keys(ui, view, &roll, &response);
            response.context_menu(|ui| self.menu(ui, view));
            for tick in (roll.tick_at(shown.top()).0..=roll.tick_at(shown.bottom()).0).map(Tick) {
                self.show_row(ui, view, &roll, tick);
            }
            if response.has_focus() {
                ui.painter().rect_stroke(shown, 2.0, (1.0, view.theme.accent.gamma_multiply(0.6)), StrokeKind::Inside);
            }
        });
    }
}

impl InputsPanel {
    /// With nothing selected, the playhead's tick.
    fn selected(&self, view: &View<'_>) -> TickRange {
        let [from, to] = self.selection.unwrap_or([view.work.playhead().max(Tick(1)); 2]);
        TickRange::spanning(from, to)
    }

    fn buttons(&mut self, ui: &mut Ui, view: &mut View<'_>, players: usize) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let ticks = self.selected(view);
            ui.menu_button(format!("Change {ticks}"), |ui| self.menu(ui, view));
            for player in (0..players).filter(|_| players > 1) {
                widgets::choose(ui, &mut self.player, player, format!("Player {}", player + 1));
            }
        });
        if let Some(error) = &self.error {
            widgets::footnote(ui, view.theme.error, error);
        }
    }

    fn menu(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let can_edit = view.work.can_replay();
        let entry = |ui: &mut Ui, label: &str, keys: &str, is_enabled| {
            ui.add_enabled(is_enabled, Button::new(label).shortcut_text(keys)).clicked()
        };
        for (label, keys, operation) in [("Copy", "Ctrl+C", Operation::Copy), ("Cut", "Ctrl+X", Operation::Cut)] {
            if entry(ui, label, keys, can_edit || operation == Operation::Copy) {
                self.operate(ui, view, operation);
            }
        }
        for (label, keys, is_between) in [("Paste over", "Ctrl+V", false), ("Paste before", "", true)] {
            if entry(ui, label, keys, can_edit) {
                self.pastes_between = is_between;
                ui.memory_mut(|memory| memory.request_focus(Id::unique("piano roll")));
                ui.send_viewport_cmd(ViewportCommand::RequestPaste);
            }
        }
        let edits = [
            ("Repeat", "Insert", Operation::Repeat),
            ("Clear", "Backspace", Operation::Clear),
            ("Delete", "Delete", Operation::Delete),
        ];
        for (label, keys, operation) in edits {
            if entry(ui, label, keys, can_edit) {
                self.operate(ui, view, operation);
            }
        }
        if entry(ui, "Type the first as text…", "Enter", can_edit) {
            view.send(DialogKind::EditInput(self.selected(view).from));
        }
    }

    fn operate(&mut self, ui: &Ui, view: &mut View<'_>, operation: Operation) {
        let ticks = self.selected(view);
        let result = operation.apply(ui, view, ticks);
        self.selection = result.as_ref().map_or(self.selection, |ticks| Some([ticks.from, ticks.to]));
        self.error = result.err();
    }

    fn paint(&self, view: &mut View<'_>, ticks: TickRange, stroke: Stroke, gesture: Gesture) {
        view.send(WorkspaceCommand::EditInputs(InputEdit::Paint { ticks, player: self.player, stroke }, gesture));
    }

    /// A button is turned over, and an axis has its value spread.
    fn stroke_from(&self, roll: &Roll<'_>, column: &Column, tick: Tick) -> Stroke {
        match column.read(&roll.session.history().inputs.at(tick)[self.player]) {
            Stroke::Button(button, held) => Stroke::Button(button, !held),
            Stroke::Key(name, held) => Stroke::Key(name, !held),
            axis @ Stroke::Axis(..) => axis,
        }
    }

    fn follow_pointer(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        axis: &mut TimeAxis,
        roll: &Roll<'_>,
        response: &Response,
    ) {
        let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
        let tick = roll.tick_at(pointer.y);
        axis.hover_at(tick);
        let is_clicked = response.clicked_by(eframe::egui::PointerButton::Primary);
        if is_clicked || response.drag_started() {
            response.request_focus();
            let (origin, extends) =
                ui.input(|input| (input.pointer.press_origin().unwrap_or(pointer), input.modifiers.shift));
            let first = roll.tick_at(origin.y);
            let stroke = roll.column_at(origin.x).map(|column| self.stroke_from(roll, column, first));
            let stroke =
                stroke.filter(|stroke| view.work.can_replay() && !(is_clicked && matches!(stroke, Stroke::Axis(..))));
            self.painting = stroke.map(|stroke| Painting { stroke, ticks: TickRange::new(first, first) });
            match &self.painting {
                Some(Painting { stroke, ticks }) => self.paint(view, *ticks, stroke.clone(), Gesture::Begins),
                None if extends => {
                    self.selection = Some([self.selection.map_or(self.selected(view).from, |ends| ends[0]), first])
                }
                None => {
                    self.selection = Some([first; 2]);
                    view.send(WorkspaceCommand::Seek(first));
                }
            }
        }
        if response.dragged() || response.drag_stopped() {
            self.drag_to(view, tick);
            let beyond = pointer.y - ui.clip_rect().y_range().clamp(pointer.y);
            if beyond != 0.0 {
                ui.scroll_with_delta_animation(
                    vec2(0.0, -beyond * SCROLL_SHARE),
                    eframe::egui::style::ScrollAnimation::none(),
                );
                ui.request_repaint();
            }
        }
        if response.secondary_clicked() && !self.selected(view).contains(tick) {
            self.selection = Some([tick; 2]);
        }
        if response.double_clicked() && view.work.can_replay() && roll.column_at(pointer.x).is_none() {
            view.send(DialogKind::EditInput(tick));
        }
    }

    fn drag_to(&mut self, view: &mut View<'_>, tick: Tick) {
        match (&mut self.painting, &mut self.selection) {
            (Some(painting), _) if !painting.ticks.contains(tick) => {
                painting.ticks = TickRange::new(painting.ticks.from.min(tick), painting.ticks.to.max(tick));
                let Painting { stroke, ticks } = painting;
                let edit = InputEdit::Paint { ticks: *ticks, player: self.player, stroke: stroke.clone() };
                view.send(WorkspaceCommand::EditInputs(edit, Gesture::Continues));
            }
            (None, Some([_, end])) => *end = tick,
            _ => {}
        }
    }

    fn follow_keys(&mut self, ui: &Ui, view: &mut View<'_>, roll: &Roll<'_>, response: &Response) {
        if !response.has_focus() {
            return;
        }
        let arrows = EventFilter { vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        for event in ui.input(|input| input.events.clone()) {
            let operation = match event {
                Event::Copy => Some(Operation::Copy),
                Event::Cut => Some(Operation::Cut),
                Event::Paste(text) if std::mem::take(&mut self.pastes_between) => Some(Operation::PasteBetween(text)),
                Event::Paste(text) => Some(Operation::Paste(text)),
                Event::Key { key, pressed: true, modifiers, .. } => self.press(ui, view, roll, key, modifiers),
                _ => None,
            };
            if let Some(operation) =
                operation.filter(|operation| view.work.can_replay() || *operation == Operation::Copy)
            {
                self.operate(ui, view, operation);
            }
        }
    }

    /// The arrows move the selection, and a digit turns that column over in it.
    fn press(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        roll: &Roll<'_>,
        key: Key,
        modifiers: Modifiers,
    ) -> Option<Operation> {
        let ticks = self.selected(view);
        let [anchor, end] = self.selection.unwrap_or([ticks.from; 2]);
        let column = key.name().parse::<usize>().ok().and_then(|digit| roll.columns.all.get(digit.checked_sub(1)?));
        match (key, column) {
            (Key::ArrowUp | Key::ArrowDown, _) => {
                let next = if key == Key::ArrowUp { end - 1 } else { end + 1 };
                let next = next.clamp(Tick(1), roll.session.history().last_tick());
                self.selection = Some([if modifiers.shift { anchor } else { next }, next]);
                ui.scroll_to_rect(roll.row(next), None);
                view.send(WorkspaceCommand::Seek(next));
            }
            (_, Some(column)) => self.paint(view, ticks, self.stroke_from(roll, column, ticks.from), Gesture::Begins),
            (Key::Enter, _) if view.work.can_replay() => view.send(DialogKind::EditInput(ticks.from)),
            (Key::Insert, _) => return Some(Operation::Repeat),
            (Key::Backspace, _) => return Some(Operation::Clear),
            (Key::Delete, _) => return Some(Operation::Delete),
            _ => {}
        }
        None
    }

    fn show_row(&self, ui: &mut Ui, view: &mut View<'_>, roll: &Roll<'_>, tick: Tick) {
        let theme = view.theme;
        let rect = roll.row(tick);
        let input = &roll.session.history().inputs.at(tick)[self.player];
        let number = rect.with_max_x(rect.left() + columns::TICK_WIDTH);
        widgets::labelled(ui, number, Id::unique(("input row", tick)), Sense::hover(), || {
            format!("Input of tick {tick}")
        });
        if self.selection.is_some() && self.selected(view).contains(tick) {
            ui.painter().rect_filled(rect, 0.0, ui.visuals().selection.bg_fill);
        }
        let is_playhead = tick == view.work.playhead();
        if is_playhead {
            ui.painter().rect_stroke(rect, 3.0, (1.0, theme.strong), StrokeKind::Inside);
        }
        let color = if is_playhead { theme.strong } else { theme.weak };
        ui.painter().text(rect.left_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER, tick, theme::code_font(), color);
        for column in &roll.columns.all {
            self.show_cell(ui, view, column, (tick, column.read(input)), column.cell(rect));
        }
        let rest = roll.columns.the_rest(input, &roll.session.game.controls);
        text_in(ui.painter(), roll.columns.text_cell(rect), &rest, theme::small_font(), theme.text);
    }

    fn show_cell(&self, ui: &mut Ui, view: &mut View<'_>, column: &Column, (tick, value): (Tick, Stroke), rect: Rect) {
        let theme = view.theme;
        let name = &column.name;
        let ticks = self.selected(view);
        match value {
            Stroke::Button(_, held) | Stroke::Key(_, held) => {
                let label = || format!("{name} at tick {tick}: {}", if held { "held" } else { "free" });
                widgets::labelled(ui, rect, Id::unique(("input cell", tick, name)), Sense::hover(), label);
                let free = if ui.rect_contains_pointer(rect) { theme.line } else { theme.inset };
                ui.painter().rect_filled(rect, 3.0, if held { theme::series(1) } else { free });
                if held {
                    let initial = name.chars().next().unwrap_or_default().to_uppercase();
                    ui.painter().text(
                        rect.center(),
                        Align2::CENTER_CENTER,
                        initial,
                        theme::small_font(),
                        theme::ON_SERIES,
                    );
                }
            }
            // The first selected row sets the axis for them all.
            Stroke::Axis(axis, mut value)
                if tick == ticks.from && view.work.can_replay() && self.selection.is_some() =>
            {
                let field = DragValue::new(&mut value).range(-1.0..=1.0).speed(0.01).max_decimals(3);
                let field = ui.place(rect, field).accessible_name(format!("{name} at tick {tick}"));
                if field.changed() || field.drag_started() {
                    let gesture =
                        if field.dragged() && !field.drag_started() { Gesture::Continues } else { Gesture::Begins };
                    self.paint(view, ticks, Stroke::Axis(axis, value), gesture);
                }
            }
            Stroke::Axis(_, value) => {
                widgets::labelled(ui, rect, Id::unique(("input cell", tick, name)), Sense::hover(), || {
                    format!("{name} at tick {tick}: {value}")
                });
                let [middle, end] = [0.0, value as f32].map(|value| rect.center().x + value * rect.width() / 2.0);
                ui.painter().rect_filled(rect, 3.0, theme.inset);
                ui.painter().rect_filled(
                    rect.with_min_x(middle.min(end)).with_max_x(middle.max(end)),
                    2.0,
                    theme.wash(theme.accent).lerp_to_gamma(theme.accent, 0.3),
                );
                if value != 0.0 {
                    ui.painter().text(rect.center(), Align2::CENTER_CENTER, value, theme::small_font(), theme.text);
                }
            }
        }
    }
}
