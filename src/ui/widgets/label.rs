//! Naming what is drawn by hand, for screen readers and for tests.

use eframe::egui::{Id, Rect, Response, Role, Sense, Ui, WidgetInfo};

/// A custom-drawn area with a name.
pub fn labelled(ui: &Ui, rect: Rect, id: Id, sense: Sense, label: impl Fn() -> String) -> Response {
    let response = ui.interact(rect, id, sense);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), label()));
    response
}
