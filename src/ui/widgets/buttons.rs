//! Buttons that look like buttons, chosen or not.

use eframe::egui::{Button, Response, RichText, Ui, WidgetText, vec2};

use crate::ui::theme;

/// One of a few choices, or a switch.
pub fn choice(ui: &mut Ui, is_chosen: bool, text: impl Into<WidgetText>) -> Response {
    ui.add(Button::new(text.into()).selected(is_chosen))
}

pub fn choose<T: PartialEq>(ui: &mut Ui, chosen: &mut T, value: T, text: impl Into<WidgetText>) -> Response {
    let response = choice(ui, *chosen == value, text);
    if response.clicked() {
        *chosen = value;
    }
    response
}

/// The one thing that most people have come to do.
pub fn main_button(ui: &Ui, text: &str) -> Button<'static> {
    let theme = theme::of(ui);
    Button::new(RichText::new(text).color(theme.panel)).fill(theme.accent).min_size(vec2(0.0, 24.0))
}
