//! Why a condition holds or not: each of its parts, with its value on the tick on screen.

use eframe::egui::{Align2, Sense, Ui, vec2};

use crate::condition::Part;
use crate::inspect::Value;
use crate::ui::theme;
use crate::ui::view::View;
use crate::ui::widgets::{self, text_in};

const ROW_HEIGHT: f32 = 17.0;
const INDENT: f32 = 10.0;

pub fn show(ui: &mut Ui, view: &mut View<'_>, condition: &str) {
    let work = view.work;
    let (Some(parts), Some(frame)) = (work.queries.parts.get(condition), work.frame()) else { return };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for Part { expression, depth } in parts {
            let text = expression.text();
            let name = if *depth == 0 { format!("At tick {}", frame.tick) } else { text.to_owned() };
            let (value, color) = match frame.now.watch(text) {
                Some(Some(Value::Bool(true))) => ("true".to_owned(), view.theme.success),
                Some(Some(Value::Bool(false))) => ("false".to_owned(), view.theme.error),
                Some(Some(value)) => (value.brief(), view.theme.text),
                Some(None) => ("absent".to_owned(), view.theme.weak),
                None => ("…".to_owned(), view.theme.weak),
            };
            let (id, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
            let label = || format!("{text} is {value}");
            let response = widgets::labelled(ui, rect, id, Sense::click(), label);
            widgets::highlight_row(ui, &response, false);
            let shown = &value[..value.floor_char_boundary(24)];
            let painted =
                ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, shown, theme::code_font(), color);
            let room = rect.with_min_x(rect.left() + *depth as f32 * INDENT).with_max_x(painted.left() - 8.0);
            let font = if *depth == 0 { theme::small_font() } else { theme::code_font() };
            text_in(ui.painter(), room, &name, font, view.theme.weak);
            response.context_menu(|ui| view.value_menu(ui, text));
            response.on_hover_text(label());
        }
    });
}
