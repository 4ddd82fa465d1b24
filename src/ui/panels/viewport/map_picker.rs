//! Correcting an imported map in the picture: a click offers meanings for what is in that cell, and the start is dragged.

use eframe::egui::{
    Align2, Button, CursorIcon, Id, Painter, PointerButton, Popup, PopupCloseBehavior, Pos2, Rect, Response, Shape,
    Stroke, Ui, vec2,
};

use super::camera::ViewTransform;
use super::map_overlay::{self, cell_at, rect_of};
use crate::game::{Finding, MapReport, Meaning, Part, Subject};
use crate::import::MapChoice;
use crate::model::WorkspaceCommand;
use crate::ui::view::View;
use crate::ui::{meanings, theme, widgets};

const MENU_WIDTH: f32 = 228.0;
const FLAG_HEIGHT: f32 = 26.0;

#[derive(Default)]
pub struct MapPicker {
    menu: Option<Menu>,
    /// As it was when the drag began.
    dragging_start: Option<ViewTransform>,
}

struct Menu {
    at: Pos2,
    targets: Vec<Target>,
    chosen: usize,
}

/// Something in the cell that can be given a meaning.
struct Target {
    label: String,
    finding: Finding,
}

impl MapPicker {
    /// Returns whether it has taken the pointer.
    pub fn show(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        response: &Response,
        map: &MapReport,
        (painter, transform): (&Painter, ViewTransform),
    ) -> bool {
        if self.drag_start(ui, view, response, map, (painter, transform)) {
            return true;
        }
        let pointer = response.interact_pointer_pos().filter(|_| response.clicked() && self.menu.is_none());
        if let Some(at) = pointer {
            let targets = targets_at(map, cell_at(map, transform.point(at)));
            self.menu = (!targets.is_empty()).then_some(Menu { at, targets, chosen: 0 });
        }
        let Some(menu) = &mut self.menu else { return false };
        map_overlay::outline(painter, transform, map, &menu.targets[menu.chosen].finding.parts);
        let mut is_open = true;
        let popup = Popup::new(Id::unique("map menu"), ui.ctx().clone(), menu.at + vec2(6.0, 6.0), ui.layer_id())
            .open_bool(&mut is_open);
        let behavior =
            if pointer.is_some() { PopupCloseBehavior::IgnoreClicks } else { PopupCloseBehavior::CloseOnClickOutside };
        let choice = popup.close_behavior(behavior).show(|ui| menu.show(ui)).and_then(|shown| shown.inner);
        self.menu.take_if(|_| !is_open || choice.is_some());
        view.messages.extend(choice.map(|choice| WorkspaceCommand::ChooseInMap(choice).into()));
        true
    }

    fn drag_start(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        response: &Response,
        map: &MapReport,
        (painter, transform): (&Painter, ViewTransform),
    ) -> bool {
        let cell_rect = |[column, row]: [i32; 2]| rect_of(transform, map, [column, row, 1, 1]);
        let handle = flag(painter, cell_rect(map.start), map.is_start_guessed);
        if response.hover_pos().is_some_and(|at| handle.contains(at)) {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        let is_grabbed = ui.input(|input| input.pointer.press_origin()).is_some_and(|at| handle.contains(at));
        if response.drag_started_by(PointerButton::Primary) && is_grabbed {
            self.dragging_start = Some(transform);
        }
        let Some((held, at)) = self.dragging_start.zip(ui.ctx().pointer_latest_pos()) else { return false };
        let [column, row] = cell_at(map, held.point(at));
        let cell = [column.clamp(0, map.size[0] - 1), row.clamp(0, map.size[1] - 1)];
        flag(painter, cell_rect(cell), false);
        if !response.dragged() {
            self.dragging_start = None;
            view.send(WorkspaceCommand::ChooseInMap(MapChoice::Start(Some(cell))));
        }
        true
    }
}

/// Returns where it can be grabbed.
fn flag(painter: &Painter, cell: Rect, is_guess: bool) -> Rect {
    let color = meanings::color(Meaning::Start);
    let top = cell.left_top() - vec2(0.0, FLAG_HEIGHT * 0.7);
    let galley = painter.layout_no_wrap(
        if is_guess { "Start?" } else { "Start" }.to_owned(),
        theme::small_font(),
        theme::ON_SERIES,
    );
    let cloth = Align2::LEFT_TOP.anchor_size(top, galley.size() + vec2(8.0, 2.0));
    painter.add(Shape::line_segment([top, cell.left_bottom()], Stroke::new(2.0, color)));
    painter.rect_filled(cloth, 2.0, color);
    painter.galley(cloth.min + vec2(4.0, 1.0), galley, theme::ON_SERIES);
    cloth.union(cell)
}

impl Menu {
    fn show(&mut self, ui: &mut Ui) -> Option<MapChoice> {
        ui.set_width(MENU_WIDTH);
        for (index, target) in self.targets.iter().enumerate() {
            let button = Button::selectable(index == self.chosen, &target.label).truncate().right_text("");
            if ui.add_sized([MENU_WIDTH, 20.0], button).accessible_name(&target.label).clicked() {
                self.chosen = index;
            }
        }
        let finding = &self.targets[self.chosen].finding;
        ui.separator();
        let now = finding.meaning.map_or("Left out", meanings::label);
        let doubt = if finding.is_guess { " (a guess)" } else { "" };
        widgets::footnote(ui, theme::of(ui).weak, format!("{now}{doubt}, {}.", finding.reason));
        let meaning = meanings::pick(ui, finding.meaning, finding.is_mapped)?;
        Some(MapChoice::Meaning(finding.subjects.clone(), meaning))
    }
}

/// What decides the cell comes first. Each finding is followed by the one tile or object of it that is here.
fn targets_at(map: &MapReport, [column, row]: [i32; 2]) -> Vec<Target> {
    let has_cell = |part: &&Part| {
        part.areas.iter().any(|&[left, top, width, height]| {
            (left..left + width).contains(&column) && (top..top + height).contains(&row)
        })
    };
    let mut found: Vec<_> =
        map.findings.iter().filter_map(|finding| Some((finding, finding.parts.iter().rfind(has_cell)?))).collect();
    found.sort_by_key(|(finding, _)| finding.meaning.is_none_or(|meaning| meaning == Meaning::Empty));
    let targets = found.into_iter().flat_map(|(finding, part)| {
        let all =
            Target { label: format!("{}: {}", finding.layer, meanings::title(finding)), finding: finding.clone() };
        let only = |subject: &Subject| Finding {
            subjects: vec![subject.clone()],
            parts: vec![part.clone()],
            is_mapped: false,
            ..finding.clone()
        };
        let subject = part.subject.as_ref().filter(|_| finding.parts.len() > 1);
        [Some(all), subject.map(|subject| Target { label: format!("    Only {}", part.label), finding: only(subject) })]
    });
    targets.flatten().collect()
}
