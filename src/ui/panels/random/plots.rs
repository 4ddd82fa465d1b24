//! The two plots. Each returns the draws that a click picked.

use eframe::egui::{Align2, Id, Mesh, Rect, Sense, Ui, Vec2, pos2, vec2};
use egui_plot::{Bar, BarChart};

use crate::analysis::random::FairnessReport;
use crate::ui::theme;
use crate::ui::widgets::{self, text_in};

/// More points than this would fill the square and hide its pattern.
const MAX_POINTS: usize = 4_000;
const CAPTION_HEIGHT: f32 = 16.0;

type Picked = Option<(String, Vec<usize>)>;

/// Writes a caption over an inset area, and returns the area.
fn captioned(ui: &Ui, caption: &str, rect: Rect) -> Rect {
    let (above, inset) = rect.split_top_bottom_at_y(rect.top() + CAPTION_HEIGHT);
    text_in(ui.painter(), above, caption, theme::small_font(), theme::of(ui).weak);
    ui.painter().rect_filled(inset, 3.0, theme::of(ui).inset);
    inset
}

pub fn histogram(ui: &mut Ui, report: &FairnessReport, rect: Rect) -> Picked {
    let theme = theme::of(ui);
    let asked = report.asked.as_ref().map_or("pooled".to_owned(), ToString::to_string);
    let inset = captioned(ui, &format!("Results and the fair band: {asked}"), rect);
    let (area, labels) = inset.shrink(3.0).split_top_bottom_at_y(inset.bottom() - CAPTION_HEIGHT);
    let tallest = report.bars.iter().map(|bar| bar.band[1].max(bar.count as f64)).fold(1.0, f64::max);
    let mut counts = Vec::new();
    let mut bands = Vec::new();
    for (x, bar) in (0..).map(f64::from).zip(&report.bars) {
        let color =
            if (bar.band[0]..=bar.band[1]).contains(&(bar.count as f64)) { theme::series(1) } else { theme::series(2) };
        counts.push(Bar::new(x, bar.count as f64).width(0.7).fill(color).stroke((0.0, color)));
        bands.push(
            Bar::new(x, bar.band[1] - bar.band[0])
                .base_offset(bar.band[0])
                .width(1.0)
                .fill(theme.text.gamma_multiply(0.2))
                .stroke((0.0, color)),
        );
    }
    let transform = widgets::still_plot(
        ui,
        "histogram",
        area,
        [[-0.5, report.bars.len() as f64 - 0.5], [0.0, tallest * 1.05]],
        |plot| {
            for bars in [counts, bands] {
                plot.bar_chart(BarChart::new("", bars).allow_hover(false));
            }
        },
    );
    ui.painter().text(area.left_top(), Align2::LEFT_TOP, format!("{tallest:.0}"), theme::scale_font(), theme.weak);
    let width = area.width() / report.bars.len() as f32;
    let label_every = (38.0 / width).ceil() as usize;
    let mut picked = None;
    for (index, bar) in report.bars.iter().enumerate() {
        let column = Rect::from_center_size(
            pos2(transform.position_from_point_x(index as f64), inset.center().y),
            vec2(width, inset.height()),
        );
        if index % label_every.max(1) == 0 {
            ui.painter_at(inset).text(
                pos2(column.center().x, labels.center().y),
                Align2::CENTER_CENTER,
                &bar.label,
                theme::small_font(),
                theme.weak,
            );
        }
        let label =
            format!("Bar {}: {} drawn, {:.0} to {:.0} expected", bar.label, bar.count, bar.band[0], bar.band[1]);
        if widgets::labelled(ui, column, Id::unique(("bar", index)), Sense::click(), || label.clone())
            .on_hover_text_at_pointer(&label)
            .clicked()
        {
            let members =
                report.bar_of.iter().enumerate().filter(|(_, own)| usize::from(**own) == index).map(|(draw, _)| draw);
            picked = Some((format!("in bar {}", bar.label), members.collect()));
        }
    }
    picked
}

pub fn lattice(ui: &mut Ui, report: &FairnessReport, rect: Rect) -> Picked {
    let theme = theme::of(ui);
    let inset = captioned(ui, "Each against the next", rect);
    let square = inset.shrink(3.0);
    let place = |pair: &[f64]| square.lerp_inside([pair[0] as f32, 1.0 - pair[1] as f32]);
    let points: Vec<_> = report.fractions.windows(2).take(MAX_POINTS).map(place).collect();
    // One mesh, because thousands of circles would cost more than the rest of the window.
    let mut dots = Mesh::default();
    let size = Vec2::splat(if points.len() > 1_000 { 1.5 } else { 2.5 });
    for point in &points {
        dots.add_colored_rect(Rect::from_center_size(*point, size), theme.accent);
    }
    ui.painter().add(dots);
    let response = widgets::labelled(ui, inset, Id::unique("lattice points"), Sense::click(), || "Lattice".to_owned());
    let response = response.on_hover_text("Fair draws fill the square evenly. Click a point for its two draws.");
    if !response.clicked() {
        return None;
    }
    let pointer = response.interact_pointer_pos()?;
    let distance = |index: &usize| points[*index].distance(pointer);
    let nearest = (0..points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    Some(("of that point".to_owned(), vec![nearest, nearest + 1]))
}
