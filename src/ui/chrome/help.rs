//! The help dialog: the shortcuts, and the condition language by example.

use eframe::egui::{Grid, ScrollArea, Ui};

use crate::ui::action::shortcut_text;
use crate::ui::actions;
use crate::ui::panels::PANELS;

const CONDITIONS: [(&str, &str); 14] = [
    ("player.y > 150 && player.vy >= 5", "also and, or, not, + - * / %"),
    ("abs(player.vx) > 2", "also min, max, sqrt, len, is_nan, exists"),
    ("floor(player.x / 16) == 3", "also ceil, round, and number of a text"),
    ("ram[0x75] & 0b100 != 0", "bits; also |, <<, >> and xor"),
    ("player.motion == Climb", "a variant, by its bare name"),
    ("entered(player.motion, Fall)", "also exited"),
    ("changed(player.coins)", "differs from the tick before"),
    ("player.y > prev(player.y)", "a value one tick earlier"),
    ("held(input.right, 30)", "true for the last 30 ticks"),
    ("any(patrols, p => p.x > 100)", "also all and count"),
    ("units[id=7].hp < 2", "an element by its id, index or key"),
    ("event(\"died\")", "an event of this tick"),
    ("event(\"hit\", e => e.damage > 3)", "an event, by its fields"),
    ("rng.draws > 3 || tick == 500", "this tick's draws and number"),
];

pub fn show(ui: &mut Ui) {
    let height = ui.content_rect().height() - 120.0;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            let with_keys = actions::all().filter(|action| !action.shortcuts.is_empty());
            let shortcuts =
                with_keys.map(|action| (shortcut_text(ui, action.shortcuts), action.label.to_owned())).collect();
            table(ui, "Keys", shortcuts);
            ui.add_space(20.0);
            let panels = PANELS
                .iter()
                .filter(|kind| kind.is_offered)
                .map(|kind| (shortcut_text(ui, &[kind.shortcut]), kind.title.to_owned()))
                .collect();
            table(ui, "Panels", panels);
            ui.add_space(20.0);
            table(
                ui,
                "Conditions",
                CONDITIONS.map(|(example, meaning)| (example.to_owned(), meaning.to_owned())).into(),
            );
        });
    });
    if ui.button("Close").clicked() {
        ui.close();
    }
}

fn table(ui: &mut Ui, title: &str, rows: Vec<(String, String)>) {
    ui.vertical(|ui| {
        ui.heading(title);
        Grid::new(title).striped(true).spacing([14.0, 1.0]).min_row_height(17.0).show(ui, |ui| {
            for (code, meaning) in rows {
                ui.monospace(code);
                ui.label(meaning);
                ui.end_row();
            }
        });
    });
}
