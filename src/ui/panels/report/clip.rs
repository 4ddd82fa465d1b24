//! Trimming a report's clip: a strip of the seconds around the bug, with a handle at each end.

use eframe::egui::{DragValue, Id, Rect, Sense, Stroke, Ui, vec2};

use crate::base::{Tick, TickRange};
use crate::model::WorkspaceCommand;
use crate::session::Report;
use crate::ui::view::View;
use crate::ui::widgets;

const SECONDS_IN_THE_STRIP: [f64; 2] = [10.0, 3.0];
const HEIGHT: f32 = 22.0;
const HANDLE_WIDTH: f32 = 9.0;

pub fn show(ui: &mut Ui, view: &mut View<'_>, report: &mut Report) {
    let work = view.work;
    let Some(clip) = work.clip() else { return };
    let rate = work.pace().playback_ticks_per_second();
    let [before, after] = SECONDS_IN_THE_STRIP.map(|seconds| (seconds * rate) as u32);
    let reach =
        TickRange::new((report.tick - before).min(clip.from), work.span().clamp(report.tick + after).max(clip.to));
    let mut ends = [clip.from, clip.to];
    strip(ui, view, reach, report.tick, &mut ends);
    ui.horizontal_wrapped(|ui| {
        let is_playing = work.is_looping_clip() && !work.playback().is_paused();
        if ui.button(if is_playing { "Pause" } else { "Play the clip" }).clicked() {
            view.send(if is_playing { WorkspaceCommand::Pause } else { WorkspaceCommand::PlayClip });
        }
        let [from, to] = &mut ends;
        let ranges = [0..=to.0, from.0..=work.span().to.0];
        for ((tick, range), name) in [from, to].into_iter().zip(ranges).zip(["from", "to"]) {
            ui.add(DragValue::new(&mut tick.0).range(range).prefix(format!("{name} ")))
                .accessible_name(format!("Clip {name}"));
        }
        ui.weak(format!("{:.1} s", f64::from(clip.count() - 1) / rate));
    });
    if ends != [clip.from, clip.to] {
        report.clip = Some(ends.into());
    }
}

fn strip(ui: &mut Ui, view: &mut View<'_>, reach: TickRange, bug: Tick, ends: &mut [Tick; 2]) {
    let theme = view.theme;
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
    let track = rect.shrink2(vec2(HANDLE_WIDTH, 0.0));
    let length = reach.to.since(reach.from).max(1) as f32;
    let x = |tick: Tick| track.left() + track.width() * reach.clamp(tick).since(reach.from) as f32 / length;
    let painter = ui.painter();
    painter.rect_filled(rect, 4.0, theme.inset);
    painter.rect_filled(
        rect.with_min_x(x(ends[0])).with_max_x(x(ends[1])),
        0.0,
        theme.wash(theme.accent).lerp_to_gamma(theme.accent, 0.2),
    );
    painter.vline(x(bug), rect.y_range(), Stroke::new(2.0, theme.changed));
    painter.vline(x(view.work.playhead()), rect.y_range(), Stroke::new(1.5, theme.strong));
    for (end, name) in ["Start of the clip", "End of the clip"].into_iter().enumerate() {
        let left = x(ends[end]) - if end == 0 { HANDLE_WIDTH } else { 0.0 };
        let handle = Rect::from_x_y_ranges(left..=left + HANDLE_WIDTH, rect.y_range());
        let response = widgets::labelled(ui, handle, Id::unique(name), Sense::DRAG, || name.to_owned());
        painter.rect_filled(
            handle,
            3.0,
            if response.hovered() || response.dragged() { theme.strong } else { theme.accent },
        );
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            let tick = reach.clamp(reach.from + ((pointer.x - track.left()) / track.width() * length).round() as u32);
            ends[end] = if end == 0 { tick.min(ends[1]) } else { tick.max(ends[0]) };
            view.send(WorkspaceCommand::Seek(ends[end]));
        }
        response.on_hover_cursor(eframe::egui::CursorIcon::ResizeHorizontal).on_hover_text("Drag to trim the clip");
    }
}
