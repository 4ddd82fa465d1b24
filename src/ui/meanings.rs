//! The meanings of an imported map's parts as a designer sees them: their words, their colours, and picking one.

use eframe::egui::{Button, Color32, Grid, Rect, Ui, vec2};

use super::theme;
use crate::game::{Finding, Meaning};

/// The commonest first.
const CHOICES: [Meaning; 16] = {
    use Meaning::*;
    [
        Solid,
        OneWay,
        Hazard,
        Ladder,
        Empty,
        Start,
        Coin,
        Enemy,
        Exit,
        Ice,
        Trampoline,
        Spikes,
        SlopeUp,
        SlopeDown,
        TreadmillLeft,
        TreadmillRight,
    ]
};
const BUTTON_WIDTH: f32 = 112.0;

pub fn label(meaning: Meaning) -> &'static str {
    match meaning {
        Meaning::Empty => "Art only",
        Meaning::Solid => "Solid",
        Meaning::Ice => "Ice",
        Meaning::TreadmillLeft => "Belt to the left",
        Meaning::TreadmillRight => "Belt to the right",
        Meaning::OneWay => "One-way",
        Meaning::Ladder => "Climbable",
        Meaning::Trampoline => "Bouncy",
        Meaning::Spikes => "Deadly block",
        Meaning::Door => "Door",
        Meaning::SlopeUp => "Slope up",
        Meaning::SlopeDown => "Slope down",
        Meaning::Hazard => "Deadly",
        Meaning::Start => "Start",
        Meaning::Coin => "Coin",
        Meaning::Enemy => "Enemy",
        Meaning::Exit => "Exit",
    }
}

pub fn color(meaning: Meaning) -> Color32 {
    match meaning {
        Meaning::Empty => theme::series(0),
        Meaning::Solid | Meaning::SlopeUp | Meaning::SlopeDown | Meaning::Door => theme::ON_PICTURE,
        Meaning::OneWay | Meaning::Ice => theme::series(8),
        Meaning::Hazard | Meaning::Spikes | Meaning::Enemy => Color32::from_rgb(255, 84, 60),
        Meaning::Ladder | Meaning::Coin => theme::series(5),
        Meaning::Trampoline | Meaning::TreadmillLeft | Meaning::TreadmillRight => theme::series(3),
        Meaning::Start | Meaning::Exit => theme::series(4),
    }
}

/// What its parts are called, without their layer.
pub fn title(finding: &Finding) -> String {
    let count = crate::base::words::counted(finding.count, finding.piece.noun());
    finding.name.as_ref().map_or(count, |name| format!("{name} × {}", finding.count))
}

/// The inner `None` leaves it to the rules again.
pub fn pick(ui: &mut Ui, current: Option<Meaning>, is_mapped: bool) -> Option<Option<Meaning>> {
    let mut picked = None;
    Grid::new("meanings").spacing([4.0, 4.0]).show(ui, |ui| {
        for pair in CHOICES.chunks(2) {
            for &meaning in pair {
                let button =
                    Button::new(format!("    {}", label(meaning))).right_text("").selected(current == Some(meaning));
                let response = ui.add_sized([BUTTON_WIDTH, 20.0], button).accessible_name(label(meaning));
                let swatch = Rect::from_center_size(response.rect.left_center() + vec2(10.0, 0.0), vec2(8.0, 8.0));
                ui.painter().rect_filled(swatch, 2.0, color(meaning));
                picked = picked.or(response.clicked().then_some(Some(meaning)));
            }
            ui.end_row();
        }
    });
    if is_mapped
        && ui.button("Leave it to the map").on_hover_text("Takes this choice out of the mapping file").clicked()
    {
        picked = Some(None);
    }
    picked
}
