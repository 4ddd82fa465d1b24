//! One-line fields for plain text.

use eframe::egui::{Key, Response, TextEdit, Ui, vec2};

pub fn search_field(ui: &mut Ui, text: &mut String, label: &'static str, width: f32) -> Response {
    ui.add(TextEdit::singleline(text).hint_text(label).desired_width(width).margin(vec2(5.0, 3.0)))
        .accessible_name(label)
}

pub fn was_submitted(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}
