//! Messages, in which what stands between backticks is shown as code.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align, Color32, FontId, Label, Response, TextFormat, TextStyle, Ui};

use crate::ui::theme;

pub fn prose(text: &str, font: &FontId, color: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    // An odd backtick is someone's own text.
    let is_marked_up = text.matches('`').count().is_multiple_of(2);
    for (index, part) in text.split(|c| c == '`' && is_marked_up).enumerate() {
        let font = if index % 2 == 0 { font.clone() } else { FontId::monospace(font.size * 0.9) };
        job.append(part, 0.0, TextFormat { valign: Align::Center, ..TextFormat::simple(font, color) });
    }
    job
}

pub fn message(ui: &mut Ui, color: Color32, text: impl ToString) -> Response {
    let font = TextStyle::Body.resolve(ui.style());
    ui.add(Label::new(prose(&text.to_string(), &font, color)).wrap())
}

pub fn footnote(ui: &mut Ui, color: Color32, text: impl ToString) -> Response {
    ui.add(Label::new(prose(&text.to_string(), &theme::small_font(), color)).wrap())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_backticks_in_pairs_are_markup() {
        let shown = |text| prose(text, &theme::small_font(), Color32::WHITE).text;
        assert_eq!(shown("no `player.z` here"), "no player.z here");
        assert_eq!(shown("the ` key opens nothing"), "the ` key opens nothing");
    }
}
