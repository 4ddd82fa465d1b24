//! A line of a game's source, in colour.

use eframe::egui::Ui;
use eframe::egui::text::LayoutJob;
use egui_extras::syntax_highlighting::{CodeTheme, highlight};

/// A minified script is one line.
const MAX_LINE_BYTES: usize = 400;

pub fn highlighted(ui: &Ui, line: &str, file: &str) -> LayoutJob {
    // JavaScript and C# are near enough to C++.
    let language = file.rsplit('.').next().filter(|extension| ["rs", "py"].contains(extension)).unwrap_or("cpp");
    let colors = CodeTheme::from_style(ui.style());
    highlight(ui.ctx(), ui.style(), &colors, &line[..line.floor_char_boundary(MAX_LINE_BYTES)], language)
}
