//! The whole run in one bar, with every hit on it.

use eframe::egui::{Color32, Mesh, Rect, Role, Sense, Stroke, Ui, WidgetInfo, vec2};

use super::buckets::{next_range_in, next_tick_in, occupied};
use super::{Memo, Scale, TimeAxis};
use crate::app::model::Subject;
use crate::app::panels::View;
use crate::base::TickRange;

const RULER_HEIGHT: f32 = 14.0;
const TRACK_HEIGHT: f32 = 14.0;

pub fn scrubber(ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, memo: &mut Memo<Subject, Vec<TickRange>>) {
    let (work, theme) = (view.work, view.theme);
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), RULER_HEIGHT + TRACK_HEIGHT), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Scrubber"));
    let (scale, track) = (axis.whole_scale(rect), rect.with_min_y(rect.top() + RULER_HEIGHT));
    scale.paint_ruler(ui, rect);
    ui.painter().rect_filled(track, 3.0, theme.control);
    ui.painter().rect_filled(
        track.with_max_x(scale.middle(work.cursor())),
        3.0,
        theme.control.lerp_to_gamma(theme.accent, 0.25),
    );
    if axis.is_zoomed() {
        let visible = axis.scale(rect).visible();
        ui.painter().hline(
            scale.x(visible.from)..=scale.x(visible.to + 1).max(scale.x(visible.from) + 3.0),
            track.bottom() + 2.0,
            Stroke::new(2.0, theme.accent),
        );
    }

    let mut hits = |subject: &Subject| {
        memo.get(subject.clone(), work.survey.revision, scale, || {
            match (work.survey.hits(subject), work.survey.overview()) {
                (Some(hits), _) => occupied(scale, next_range_in(&hits.ranges)),
                (_, Some(overview)) if *subject == Subject::Overview => {
                    occupied(scale, next_tick_in(&overview.code_breaks.ticks))
                }
                _ => Vec::new(),
            }
        })
    };
    let breakpoints = work.annotations.breakpoints.iter().zip(&work.questions.breakpoints).enumerate();
    let mut layers: Vec<_> = breakpoints
        .filter_map(|(index, (breakpoint, subject))| {
            Some((hits(subject.as_ref().ok().filter(|_| breakpoint.enabled)?), theme.ink(index)))
        })
        .collect();
    layers.extend(work.questions.draft.iter().map(|subject| (hits(subject), theme.accent)));
    layers.push((hits(&Subject::Overview), theme.error));
    layers.push((
        super::notes(work).iter().map(|(tick, _)| TickRange::new(*tick, *tick)).collect::<Vec<_>>().into(),
        theme.changed,
    ));
    layers.retain(|(stretches, _)| !stretches.is_empty());
    let height = TRACK_HEIGHT / layers.len().max(1) as f32;
    for (row, (stretches, color)) in layers.iter().enumerate() {
        let top = track.top() + row as f32 * height;
        paint_stretches(ui, track.with_min_y(top).with_max_y(top + height), scale, stretches, *color);
    }

    axis.interact(ui, view, &response, scale);
    axis.paint_cursor(ui, view, rect, scale);
    ui.painter().circle(
        eframe::egui::pos2(scale.middle(work.cursor()), track.top()),
        4.0,
        theme.strong,
        (1.0, theme.bar),
    );
    if let Some(tick) = axis.hovered().filter(|_| response.hovered()) {
        response.on_hover_text_at_pointer(format!("tick {tick}"));
    }
}

pub fn paint_stretches(ui: &Ui, rect: Rect, scale: Scale, stretches: &[TickRange], color: Color32) {
    const LEAST_WIDTH: f32 = 5.0;
    let mut mesh = Mesh::default();
    for stretch in stretches {
        let left =
            scale.x(stretch.from).min(scale.middle(stretch.from) - LEAST_WIDTH / 2.0).min(rect.right() - LEAST_WIDTH);
        mesh.add_colored_rect(rect.with_min_x(left).with_max_x(scale.x(stretch.to + 1).max(left + LEAST_WIDTH)), color);
    }
    ui.painter_at(rect).add(mesh);
}
