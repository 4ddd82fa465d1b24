//! The whole run in one bar, with every hit on it.

use eframe::egui::{Role, Sense, Stroke, Ui, WidgetInfo, vec2};

use crate::base::TickRange;
use crate::model::QueryKey;
use crate::ui::buckets::{Cached, next_range_in, next_tick_in, occupied, paint_stretches};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;

const RULER_HEIGHT: f32 = 14.0;
const TRACK_HEIGHT: f32 = 14.0;

#[derive(Default)]
pub struct Scrubber {
    hits: Cached<QueryKey, Vec<TickRange>>,
}

impl Scrubber {
    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        let work = view.work;
        let theme = view.theme;
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), RULER_HEIGHT + TRACK_HEIGHT), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Scrubber"));
        let scale = axis.whole_scale(rect);
        let track = rect.with_min_y(rect.top() + RULER_HEIGHT);
        scale.paint_ruler(ui, rect);
        ui.painter().rect_filled(track, 3.0, theme.control);
        ui.painter().rect_filled(
            track.with_max_x(scale.middle(work.playhead())),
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

        let mut hits = |query_key: &QueryKey| {
            self.hits.get(query_key.clone(), work.indexer().generation, scale, || {
                match (work.indexer().hits(query_key), work.indexer().overview()) {
                    (Some(hits), _) => occupied(scale, next_range_in(&hits.ranges)),
                    (_, Some(overview)) if *query_key == QueryKey::Overview => {
                        occupied(scale, next_tick_in(&overview.code_breaks.ticks))
                    }
                    _ => Vec::new(),
                }
            })
        };
        let breakpoints = work.annotations().breakpoints.iter().zip(&work.queries.breakpoints).enumerate();
        let mut layers: Vec<_> = breakpoints
            .filter(|(_, (breakpoint, _))| breakpoint.enabled)
            .filter_map(|(index, (_, key))| Some((hits(key.as_ref().ok()?), theme.ink(index))))
            .collect();
        layers.extend(work.queries.draft.iter().map(|query_key| (hits(query_key), theme.accent)));
        layers.push((hits(&QueryKey::Overview), theme.error));
        layers.push((
            crate::ui::view::notes(work)
                .iter()
                .map(|(tick, _)| TickRange::new(*tick, *tick))
                .collect::<Vec<_>>()
                .into(),
            theme.changed,
        ));
        layers.retain(|(stretches, _)| !stretches.is_empty());
        let height = TRACK_HEIGHT / layers.len().max(1) as f32;
        for (row, (stretches, color)) in layers.iter().enumerate() {
            let top = track.top() + row as f32 * height;
            paint_stretches(ui, track.with_min_y(top).with_max_y(top + height), scale, stretches, *color);
        }

        axis.interact(ui, view, &response, scale);
        axis.paint_playhead(ui, view, rect, scale);
        ui.painter().circle(
            eframe::egui::pos2(scale.middle(work.playhead()), track.top()),
            4.0,
            theme.strong,
            (1.0, theme.bar),
        );
        if let Some(tick) = axis.hovered()
            && response.hovered()
        {
            response.on_hover_text_at_pointer(format!("tick {tick}"));
        }
    }
}
