//! The inputs, one row a tick, to read and to edit.

use std::f32::consts::FRAC_PI_2;

use eframe::egui::epaint::TextShape;
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Align2, Button, DragValue, Id, Rect, Sense, Ui, pos2, vec2};

use crate::base::{Tick, TickRange};
use crate::game::{Controls, PlayerInput};
use crate::model::{Gesture, InputEdit, WorkspaceCommand};
use crate::session::Inputs;
use crate::ui::action::DialogKind;
use crate::ui::actions;
use crate::ui::panel::{DockArea, Panel, PanelKind};
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, text_in};

pub const KIND: PanelKind = PanelKind::of::<InputsPanel>("Inputs", DockArea::Left);

const TICK_WIDTH: f32 = 52.0;
const WIDEST_COLUMN: f32 = 64.0;
/// Fits `-0.25`.
const NARROWEST_AXIS: f32 = 40.0;
/// The columns' share of a row that also shows the pointer or commands.
const SHARE_BESIDE_TEXT: f32 = 0.7;
const SHARE_BESIDE_RAW_INPUT: f32 = 0.35;
const HEADING_HEIGHT: f32 = 14.0;
const LONGEST_UPRIGHT_HEADING: f32 = 60.0;

#[derive(Default)]
struct InputsPanel {
    player: usize,
    stroke: Option<Drag>,
    revealed_for: Option<Tick>,
}

/// A drag that paints one button on or off.
#[derive(Clone, Copy)]
struct Drag {
    button: usize,
    held: bool,
    from: Tick,
    reached: Tick,
}

impl Panel for InputsPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        let work = view.work;
        let Some(session) = work.session() else {
            return widgets::empty_state(ui, "A trace holds no inputs. Open a session to see and edit them.");
        };
        let history = session.history();
        let controls = &session.game.controls;
        self.player = self.player.min(history.start.players - 1);
        self.buttons(ui, view, history.start.players);
        if history.last_tick() == Tick::ZERO {
            return widgets::empty_state(
                ui,
                "Each tick that is played gets a row here. Click or drag in a column to change it; the future is replayed on a branch.",
            );
        }
        let share = match text_heading(view, controls) {
            None => 1.0,
            Some(_) if controls.raw => SHARE_BESIDE_RAW_INPUT,
            Some(_) => SHARE_BESIDE_TEXT,
        };
        let room = (ui.available_width() - TICK_WIDTH - 10.0) * share;
        let width = (room / controls.names().count().max(1) as f32).clamp(1.0, WIDEST_COLUMN);
        let is_cramped = controls.raw && !controls.axes.is_empty() && width < NARROWEST_AXIS;
        let without_columns = Controls { buttons: Vec::new(), axes: Vec::new(), ..controls.clone() };
        let controls = if is_cramped { &without_columns } else { controls };
        headings(ui, view, controls, width);

        self.stroke.take_if(|_| !ui.input(|input| input.pointer.primary_down()));
        let has_moved = self.revealed_for.replace(work.playhead()) != Some(work.playhead());
        let reveal = (has_moved && !ui.ui_contains_pointer()).then_some(work.playhead().index());
        widgets::rows(ui, "inputs", history.last_tick().index(), reveal, |ui, index, rect| {
            self.row(ui, view, axis, (controls, &history.inputs), Tick(index as u32 + 1), (rect, width));
        });
    }
}

impl InputsPanel {
    fn buttons(&mut self, ui: &mut Ui, view: &mut View<'_>, players: usize) {
        let work = view.work;
        let tick = view.work.playhead();
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (label, help, edit) in [
                ("Insert", "Repeats this tick's input", InputEdit::Insert(tick)),
                ("Delete", "Removes this tick's input", InputEdit::Delete(tick)),
            ] {
                if ui
                    .add_enabled(work.can_replay() && tick > Tick::ZERO, Button::new(label))
                    .on_hover_text(help)
                    .clicked()
                {
                    view.send(WorkspaceCommand::EditInputs(edit, Gesture::Begins));
                }
            }
            let edit = ui.add_enabled(work.can_replay() && tick > Tick::ZERO, Button::new("Edit…"));
            if edit.on_hover_text("Types this tick's input, as in a script").clicked() {
                view.send(DialogKind::EditInput(tick));
            }
            for action in [actions::edit::UNDO, actions::edit::REDO] {
                action.attach_to(
                    ui.add_enabled((action.is_available)(&view.window), Button::new(action.label)),
                    view.messages,
                );
            }
            if players > 1 {
                for player in 0..players {
                    ui.selectable_value(&mut self.player, player, format!("Player {}", player + 1));
                }
            }
        });
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        axis: &mut TimeAxis,
        (controls, inputs): (&Controls, &Inputs),
        tick: Tick,
        (rect, width): (Rect, f32),
    ) {
        let Some(input @ PlayerInput { controller, commands, .. }) = inputs.at(tick).get(self.player) else { return };
        let theme = view.theme;
        let player = self.player;
        let response = widgets::labelled(ui, rect, Id::unique(("input row", tick)), Sense::click(), || {
            format!("Input of tick {tick}")
        });
        widgets::highlight_row(ui, &response, tick == view.work.playhead());
        axis.link(view, &response, tick);
        if response.double_clicked() && view.work.can_replay() {
            view.send(DialogKind::EditInput(tick));
        }
        ui.painter().text(
            rect.left_center() + vec2(3.0, 0.0),
            Align2::LEFT_CENTER,
            tick,
            theme::code_font(),
            theme.weak,
        );
        for button in 0..controls.buttons.len() {
            self.button_cell(
                ui,
                view,
                &controls.buttons[button],
                (tick, button, controller.is_held(button)),
                cell(rect, button, width),
            );
        }
        for (index, name) in controls.axes.iter().enumerate() {
            let mut value = controller.axis(index);
            let field = DragValue::new(&mut value).range(-1.0..=1.0).speed(0.01).max_decimals(3);
            let field = ui
                .place(cell(rect, controls.buttons.len() + index, width), field)
                .accessible_name(format!("{name} at tick {tick}"));
            if field.changed() || field.drag_started() {
                let gesture =
                    if field.dragged() && !field.drag_started() { Gesture::Continues } else { Gesture::Begins };
                view.send(WorkspaceCommand::EditInputs(
                    InputEdit::Axis { ticks: TickRange::new(tick, tick), player, axis: index, value },
                    gesture,
                ));
            }
        }
        let mut rest = input.raw().words();
        if let Some(all) = view.work.session().map(|session| &session.game.controls) {
            // Those that have no column.
            let axes = all.axes.iter().enumerate().skip(controls.axes.len());
            let pushed = axes.filter(|(index, _)| controller.axis(*index) != 0.0);
            rest.extend(pushed.map(|(index, name)| format!("{name}={}", controller.axis(index))));
            let buttons = all.buttons.iter().enumerate().skip(controls.buttons.len());
            rest.extend(buttons.filter(|(index, _)| controller.is_held(*index)).map(|(_, name)| name.to_string()));
        }
        rest.extend(controller.pointer().map(|[x, y]| format!("({x}, {y})")));
        rest.extend(commands.iter().cloned());
        text_in(
            ui.painter(),
            rect.with_min_x(cell(rect, controls.names().count(), width).left()),
            &rest.join(" "),
            theme::small_font(),
            theme.text,
        );
    }

    fn button_cell(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        name: &str,
        (tick, button, held): (Tick, usize, bool),
        rect: Rect,
    ) {
        let label = || format!("{name} at tick {tick}: {}", if held { "held" } else { "free" });
        let response =
            widgets::labelled(ui, rect, Id::unique(("input cell", tick, button)), Sense::click_and_drag(), label);
        let free = if response.hovered() { view.theme.line } else { view.theme.inset };
        ui.painter().rect_filled(rect, 3.0, if held { theme::series(1) } else { free });
        let mut paint = |ticks, held, gesture| {
            view.send(WorkspaceCommand::EditInputs(
                InputEdit::Hold { ticks, player: self.player, button, held },
                gesture,
            ))
        };
        if response.clicked() || response.drag_started() {
            paint(TickRange::new(tick, tick), !held, Gesture::Begins);
            self.stroke = response.drag_started().then_some(Drag { button, held: !held, from: tick, reached: tick });
        }
        let is_level = ui.pointer_latest_pos().is_some_and(|pointer| rect.expand(1.0).y_range().contains(pointer.y));
        if let Some(stroke) =
            self.stroke.as_mut().filter(|stroke| is_level && stroke.button == button && stroke.reached != tick)
        {
            stroke.reached = tick;
            paint(TickRange::spanning(stroke.from, tick), stroke.held, Gesture::Continues);
        }
    }
}

/// Where the names are wider than their columns, they are turned upright.
fn headings(ui: &mut Ui, view: &View<'_>, controls: &Controls, width: f32) {
    let color = view.theme.weak;
    let galley = |name: &str| {
        let mut job = LayoutJob::simple_singleline(name.to_owned(), theme::small_font(), color);
        job.wrap = TextWrapping::truncate_at_width(LONGEST_UPRIGHT_HEADING);
        ui.painter().layout_job(job)
    };
    let names: Vec<_> = controls.names().map(galley).collect();
    let longest = names.iter().map(|name| name.size().x).fold(0.0, f32::max);
    let is_upright = longest > width - 2.0;

    let (_, header) = ui.allocate_space(vec2(ui.available_width(), if is_upright { longest } else { HEADING_HEIGHT }));
    let last_line = header.with_min_y(header.bottom() - HEADING_HEIGHT);
    text_in(ui.painter(), last_line.with_min_x(header.left() + 3.0), "tick", theme::small_font(), color);
    for (column, name) in names.into_iter().enumerate() {
        let middle = cell(header, column, width).center().x;
        ui.painter().add(if is_upright {
            TextShape::new(pos2(middle - name.size().y / 2.0, header.bottom()), name, color).with_angle(-FRAC_PI_2)
        } else {
            TextShape::new(pos2(middle - name.size().x / 2.0, header.top()), name, color)
        });
    }
    if let Some(heading) = text_heading(view, controls) {
        let rest = last_line.with_min_x(cell(header, controls.names().count(), width).left());
        text_in(ui.painter(), rest, heading, theme::small_font(), color);
    }
}

/// Of the last column, if there is anything but buttons and axes.
fn text_heading(view: &View<'_>, controls: &Controls) -> Option<&'static str> {
    let kinds = [
        (controls.raw, "keys and mouse"),
        (controls.pointer, "pointer"),
        (view.work.source().symbols().has_commands, "command"),
    ];
    kinds.into_iter().find_map(|(is_used, heading)| is_used.then_some(heading))
}

fn cell(row: Rect, column: usize, width: f32) -> Rect {
    Rect::from_min_size(
        row.min + vec2(TICK_WIDTH + column as f32 * width, 0.0),
        vec2(width, row.height().min(ROW_HEIGHT)),
    )
    .shrink(1.0)
}
