//! An editor for each value of any tuning type.

use std::ops::RangeInclusive;

use eframe::egui::{
    Align, Checkbox, CollapsingHeader, ComboBox, DragValue, FocusDirection, Layout, Rect, Response, Sense, TextEdit,
    Ui, UiBuilder, vec2,
};

use crate::game::TuningHints;
use crate::inspect::{Number, Path, Shape, Value};
use crate::sim::Assignment;
use crate::ui::theme::{ROW_HEIGHT, Theme};
use crate::ui::widgets::{self, Icon};

const EDITOR_WIDTH: f32 = 92.0;
/// Dragging this far covers a value's range or, without one, doubles it.
const DRAG_POINTS: f64 = 300.0;
const MAX_ELEMENTS: usize = 200;

pub struct Fields<'a> {
    pub guide: &'a TuningHints,
    pub baseline: &'a Value,
    pub theme: &'a Theme,
    pub query: &'a str,
    /// Whether the first field that is shown should take the keyboard.
    pub wants_first: bool,
    pub edit: Option<Assignment>,
}

impl Fields<'_> {
    pub fn show(&mut self, ui: &mut Ui, path: &Path, value: &Value) {
        if !value.is_container() {
            return self.row(ui, path, value);
        }
        for (step, child) in value.children(&[]).into_iter().take(MAX_ELEMENTS) {
            let path = path.join(step.clone());
            if child.is_container() && !self.query.trim().is_empty() {
                self.show(ui, &path, child);
            } else if child.is_container() {
                let header = CollapsingHeader::new(step.label()).id_salt(&path).default_open(path.0.len() == 1);
                header.show(ui, |ui| self.show(ui, &path, child));
            } else if widgets::matches_query(&path.to_string(), self.query) {
                self.row(ui, &path, child);
            }
        }
    }

    fn row(&mut self, ui: &mut Ui, path: &Path, value: &Value) {
        let (id, rect) = ui.allocate_space(vec2(ui.available_width() - 6.0, ROW_HEIGHT));
        let (name, editor) = rect.split_left_right_at_x(rect.right() - EDITOR_WIDTH);
        let label = match path.0.last() {
            Some(_) if !self.query.trim().is_empty() => path.to_string(),
            last => last.map_or("value".to_owned(), |step| step.label()),
        };
        let base = self.baseline.get(&path.0);
        let differing = base.filter(|base| *base != value);

        let (text, revert) =
            name.split_left_right_at_x(name.right() - if differing.is_some() { ROW_HEIGHT + 2.0 } else { 2.0 });
        widgets::path_in(
            ui.painter(),
            text,
            &label,
            if differing.is_some() { self.theme.changed } else { self.theme.text },
        );
        ui.interact(text, id, Sense::hover()).on_hover_ui(|ui| {
            ui.monospace(if path.0.is_empty() { label.clone() } else { path.to_string() });
            if let Some(help) = described(&self.guide.help, path) {
                ui.label(help);
            }
        });
        let reverted = differing.filter(|base| {
            let offer = format!("Revert {label} to {}", base.brief());
            Icon::Revert
                .button_at(ui, revert.shrink(1.0), id.with("revert"), &offer, self.theme.changed)
                .on_hover_text(offer)
                .clicked()
        });

        let layout =
            Layout::centered_and_justified(eframe::egui::Direction::LeftToRight).with_cross_align(Align::Center);
        if std::mem::take(&mut self.wants_first) {
            ui.memory_mut(|memory| memory.move_focus(FocusDirection::Next));
        }
        let edited = self.editor(
            &mut ui.new_child(UiBuilder::new().max_rect(editor).id_salt(path).layout(layout)),
            path,
            value,
            &label,
        );
        if let Some(value) = edited.or(reverted.cloned()) {
            self.edit = Some(Assignment { field: path.clone(), value });
        }
    }

    fn editor(&self, ui: &mut Ui, path: &Path, value: &Value, label: &str) -> Option<Value> {
        match (value, path.0.iter().try_fold(&self.guide.shape, Shape::child)) {
            (Value::Number(number), _) => {
                let scale = self.baseline.get(&path.0).and_then(Value::number).map_or(1.0, |base| base.to_f64().abs());
                self.number(ui, *number, described(&self.guide.ranges, path), scale, label)
            }
            (Value::Bool(is_on), _) => ui
                .add(Checkbox::without_text(&mut { *is_on }))
                .accessible_name(label)
                .changed()
                .then_some(Value::Bool(!is_on)),
            (Value::Variant(current, _), Some(Shape::Enum(variants))) => {
                let mut chosen = *current;
                let names: Vec<_> = variants
                    .iter()
                    .filter(|(_, payload)| *payload == Shape::Unseen)
                    .map(|(name, _)| name.as_ref())
                    .collect();
                let list = |ui: &mut Ui| {
                    for name in names.iter() {
                        ui.selectable_value(&mut chosen, name, *name);
                    }
                };
                ComboBox::from_id_salt(path)
                    .selected_text(*current)
                    .width(EDITOR_WIDTH)
                    .show_ui(ui, list)
                    .response
                    .accessible_name(label);
                (chosen != *current).then(|| Value::Text(chosen.to_owned().into()))
            }
            _ => {
                let id = ui.scope_id().with("draft");
                let mut draft = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| value.plain());
                let field = ui.add(TextEdit::singleline(&mut draft)).accessible_name(label);
                let typed = if matches!(value, Value::Text(_)) {
                    Value::Text(draft.clone().into())
                } else {
                    Value::parse_literal(&draft)
                };
                let has_focus = field.has_focus();
                ui.data_mut(|data| {
                    if has_focus {
                        data.insert_temp(id, draft);
                    } else {
                        data.remove::<String>(id)
                    }
                });
                (field.lost_focus() && typed != *value).then_some(typed)
            }
        }
    }

    fn number(
        &self,
        ui: &mut Ui,
        number: Number,
        range: Option<&RangeInclusive<f64>>,
        scale: f64,
        label: &str,
    ) -> Option<Value> {
        let before = number.to_f64();
        let mut now = number.to_f64();
        let span = range
            .map(|range| range.end() - range.start())
            .or(Some(scale))
            .filter(|span| span.is_normal())
            .unwrap_or(1.0);
        let drag = DragValue::new(&mut now)
            .update_while_editing(false)
            .custom_formatter(|value, _| Number::Double(value).brief());
        let drag = if number.is_float() {
            drag.speed(span / DRAG_POINTS)
        } else {
            drag.speed((span / DRAG_POINTS).max(0.05)).fixed_decimals(0)
        };
        let response = ui.add(drag).accessible_name(label);
        if let Some(range) = range {
            now = if response.dragged() { now.max(*range.start()).min(*range.end()) } else { now };
            self.gauge(ui, &response, (now - range.start()) / span);
        }
        // JavaScript cannot say that a whole number is a float, so a typed fraction is for the game to refuse.
        let is_float = number.is_float() || (now.fract() != 0.0 && !response.dragged());
        (response.changed() && now != before)
            .then(|| if is_float { Value::float(now) } else { Value::int(now.round() as i64) })
    }

    /// A bar along the foot of the field: where the value lies in its range.
    fn gauge(&self, ui: &Ui, field: &Response, share: f64) {
        let track = field.rect.shrink2(vec2(3.0, 1.0));
        let filled = Rect::from_min_size(
            track.left_bottom() - vec2(0.0, 2.0),
            vec2(track.width() * share.clamp(0.0, 1.0) as f32, 2.0),
        );
        if filled.is_finite() {
            ui.painter().rect_filled(filled, 1.0, self.theme.accent);
        }
    }
}

fn described<'a, T>(table: &'a [(Path, T)], path: &Path) -> Option<&'a T> {
    table
        .iter()
        .filter(|(pattern, _)| pattern.covers(&path.0))
        .max_by_key(|(pattern, _)| pattern.0.len())
        .map(|(_, entry)| entry)
}
