//! The one ruler, under a bar that has the whole run and every hit in it.

use eframe::egui::{Id, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2};

use crate::base::TickRange;
use crate::model::QueryKey;
use crate::ui::buckets::{Cached, next_range_in, next_tick_in, occupied, paint_stretches};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets;

const RULER_HEIGHT: f32 = 17.0;
const TRACK_HEIGHT: f32 = 12.0;

#[derive(Default)]
pub struct Scrubber {
    hits: Cached<QueryKey, Vec<TickRange>>,
}

impl Scrubber {
    pub const HEIGHT: f32 = TRACK_HEIGHT + RULER_HEIGHT;

    pub fn show(&mut self, ui: &Ui, view: &mut View<'_>, axis: &mut TimeAxis, rect: Rect) {
        let (track, ruler) = rect.split_top_bottom_at_y(rect.top() + TRACK_HEIGHT);
        self.whole_run(ui, view, axis, track);
        let scale = axis.scale(ruler);
        scale.paint_ruler(ui, ruler.with_min_y(ruler.top() + 2.0));
        let response =
            widgets::labelled(ui, ruler, Id::unique("ruler"), Sense::CLICK | Sense::DRAG, || "Ruler".to_owned());
        axis.interact(ui, view, &response, scale);
        axis.paint_playhead(ui, view, ruler, scale);
    }

    fn whole_run(&mut self, ui: &Ui, view: &mut View<'_>, axis: &mut TimeAxis, track: Rect) {
        let work = view.work;
        let theme = view.theme;
        let response = ui.interact(track, Id::unique("whole run"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Scrubber"));
        let scale = axis.whole_scale(track);
        ui.painter().rect_filled(track, 3.0, theme.control);
        ui.painter().rect_filled(
            track.with_max_x(scale.middle(work.playhead())),
            3.0,
            theme.control.lerp_to_gamma(theme.accent, 0.25),
        );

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

        if axis.is_zoomed() {
            let visible = axis.scale(track).visible();
            let left = scale.x(visible.from);
            let window = track.with_min_x(left).with_max_x(scale.x(visible.to + 1).max(left + 4.0));
            ui.painter().rect_stroke(window, 2.0, Stroke::new(1.5, theme.accent), StrokeKind::Outside);
        }
        axis.interact(ui, view, &response, scale);
        axis.paint_playhead(ui, view, track, scale);
        ui.painter().circle(pos2(scale.middle(work.playhead()), track.center().y), 5.0, theme.strong, (1.0, theme.bar));
        if let Some(tick) = axis.hovered()
            && response.hovered()
        {
            response.on_hover_text_at_pointer(format!("tick {tick}"));
        }
    }
}
