//! Pieces that several panels use. Each is labelled, so that tests and screen readers find it.

mod buttons;
mod code;
mod expression_field;
mod icons;
mod label;
mod prose;
mod text_field;

pub use buttons::{choice, choose, main_button};
pub use code::highlighted;
pub use expression_field::{ExpressionField, show_diagnostic};
pub use icons::Icon;
pub use label::labelled;
pub use prose::{footnote, message, prose};
pub use text_field::{search_field, was_submitted};

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Align2, Color32, FontId, Painter, PopupCloseBehavior, Rect, Response, ScrollArea, Sense, Ui, UiBuilder, pos2, vec2,
};
use egui_plot::{Plot, PlotTransform, PlotUi};

use super::theme::{self, ROW_HEIGHT};
use crate::base::SourceLine;

/// It clears the scroll bar.
const SITE_MARGIN: f32 = 10.0;

/// One line of text, cut with an ellipsis where it would leave `rect`. Returns where it ends.
pub fn text_in(painter: &Painter, rect: Rect, text: &str, font: FontId, color: Color32) -> f32 {
    // An ellipsis with no letter before it would only be noise.
    if rect.width() < font.size * text.len().min(3) as f32 * 0.6 {
        return rect.left();
    }
    let mut job = LayoutJob::simple_singleline(text[..text.floor_char_boundary(400)].replace('\n', " "), font, color);
    job.wrap = TextWrapping::truncate_at_width(rect.width());
    let galley = painter.layout_job(job);
    let end = rect.left() + galley.size().x;
    painter.galley(pos2(rect.left(), rect.center().y - galley.size().y / 2.0), galley, color);
    end
}

/// As [`text_in`] in the code font, but cut at the start, because paths differ at their ends.
pub fn path_in(painter: &Painter, rect: Rect, path: &str, color: Color32) -> f32 {
    let room = (rect.width() / painter.fonts_mut(|fonts| fonts.glyph_width(&theme::code_font(), '0'))) as usize;
    let excess = path.chars().count().saturating_sub(room);
    let shown = if excess == 0 {
        path.to_owned()
    } else {
        std::iter::once('…').chain(path.chars().skip(excess + 2)).collect()
    };
    text_in(painter, rect, &shown, theme::code_font(), color)
}

/// A file and line at the right end of `rect`, unless there is no room for it. Returns where the room before it ends.
pub fn site_in(painter: &Painter, rect: Rect, place: &SourceLine, color: Color32) -> f32 {
    let galley = painter.layout_no_wrap(place.brief(), theme::small_font(), color);
    let area = Align2::RIGHT_CENTER.anchor_size(rect.right_center() - vec2(SITE_MARGIN, 0.0), galley.size());
    if area.left() < rect.left() + SITE_MARGIN {
        return rect.right();
    }
    painter.galley(area.min, galley, color);
    area.left() - SITE_MARGIN / 2.0
}

/// A plot with fixed bounds, whose caller handles the pointer.
pub fn still_plot<'a>(
    ui: &mut Ui,
    name: &str,
    rect: Rect,
    [x, y]: [[f64; 2]; 2],
    fill: impl FnOnce(&mut PlotUi<'a>) + 'a,
) -> PlotTransform {
    let plot = Plot::new(name).width(rect.width()).height(rect.height()).min_size(vec2(1.0, 1.0)).sense(Sense::empty());
    let plot =
        plot.show_axes(false).show_grid(false).show_background(false).show_x(false).show_y(false).show_crosshair(false);
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let shown = plot.show(&mut ui.new_child(UiBuilder::new().max_rect(rect)), move |plot| {
        plot.set_plot_bounds_x(x[0]..=x[1]);
        plot.set_plot_bounds_y(y[0]..=y[1]);
        fill(plot);
    });
    shown.transform
}

/// What an empty panel is for, and what to do.
pub fn empty_state(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    message(ui, theme::of(ui).weak, text);
}

/// A menu that stays open on a click inside it, because it holds a field.
pub fn sticky_menu(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new(title).config(config).ui(ui, |ui| {
        ui.set_max_width(200.0);
        content(ui);
    });
}

/// Whether `text` has every word of `query`, in any case.
pub fn matches_query(text: &str, query: &str) -> bool {
    let text = text.to_lowercase();
    query.split_whitespace().all(|word| text.contains(&word.to_lowercase()))
}

/// A list that lays out only the rows in view. `reveal` scrolls a row to the middle.
pub fn rows(ui: &mut Ui, salt: &str, count: usize, reveal: Option<usize>, mut row: impl FnMut(&mut Ui, usize, Rect)) {
    let mut area = ScrollArea::vertical().id_salt(salt).auto_shrink(false).min_scrolled_height(ROW_HEIGHT);
    if let Some(index) = reveal {
        let height = ui.available_height();
        let last = count as f32 * ROW_HEIGHT;
        area =
            area.vertical_scroll_offset(((index as f32 + 0.5) * ROW_HEIGHT - height / 2.0).min(last - height).max(0.0));
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ROW_HEIGHT, count, |ui, visible| {
            for index in visible {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
                row(ui, index, rect);
            }
        });
    });
}

/// The background of a row in such a list.
pub fn highlight_row(ui: &Ui, response: &Response, is_current: bool) {
    let theme = theme::of(ui);
    if is_current || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(response.rect, 3.0, if is_current { theme.wash(theme.accent) } else { theme.stripe });
    }
}
