//! The zoom and the hover that all views of time share.

use eframe::egui::{Align2, PointerButton, Rect, Response, Stroke, Ui, pos2};

use crate::base::{Tick, TickRange};
use crate::model::WorkspaceCommand;
use crate::ui::theme;
use crate::ui::view::View;

const FEWEST_TICKS_SHOWN: f64 = 8.0;
const LEAST_LABEL_GAP: f64 = 70.0;

#[derive(Default)]
pub struct TimeAxis {
    /// The first tick shown and how many, unless all are.
    zoom: Option<(f64, f64)>,
    whole: (f64, f64),
    hover: Option<Tick>,
    next_hover: Option<Tick>,
    playhead: Tick,
}

/// Ticks laid along a strip of the screen. Tick *t* takes the room from *t* to *t* + 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub first: f64,
    pub count: f64,
    left: f32,
    width: f32,
}

impl TimeAxis {
    pub fn begin_frame(&mut self, span: TickRange, playhead: Tick) {
        self.whole = (span.from.0.into(), f64::from(span.count()).max(FEWEST_TICKS_SHOWN));
        self.hover = self.next_hover.take();
        if let Some((first, count)) = self.zoom {
            let at = f64::from(playhead.0);
            let has_left_the_view = self.playhead != playhead && !(first..first + count).contains(&at);
            self.zoom_to(if has_left_the_view { at - count / 4.0 } else { first }, count);
        }
        self.playhead = playhead;
    }

    pub fn fit(&mut self) {
        self.zoom = None;
    }

    pub fn is_zoomed(&self) -> bool {
        self.zoom.is_some()
    }

    pub fn hover_at(&mut self, tick: Tick) {
        self.next_hover = Some(tick);
    }

    /// Anything with a tick jumps there on click, and lights it up on hover.
    pub fn link(&mut self, view: &mut View<'_>, response: &Response, tick: Tick) {
        if response.hovered() {
            self.hover_at(tick);
        }
        if response.clicked() {
            view.send(WorkspaceCommand::Seek(tick));
        }
    }

    pub fn hovered(&self) -> Option<Tick> {
        self.next_hover.or(self.hover)
    }

    pub fn scale(&self, rect: Rect) -> Scale {
        Scale::new(self.zoom.unwrap_or(self.whole), rect)
    }

    pub fn whole_scale(&self, rect: Rect) -> Scale {
        Scale::new(self.whole, rect)
    }

    fn zoom_to(&mut self, first: f64, count: f64) {
        let (start, all) = self.whole;
        let count = count.max(FEWEST_TICKS_SHOWN);
        self.zoom = (count < all).then(|| (first.min(start + all - count).max(start), count));
    }

    /// Zooms by `factor` and keeps `tick` where it is.
    pub fn zoom_around(&mut self, tick: f64, factor: f64) {
        let (first, count) = self.zoom.unwrap_or(self.whole);
        let factor = factor.min(count / FEWEST_TICKS_SHOWN);
        self.zoom_to(tick - (tick - first) / factor, count / factor);
    }

    /// Click or drag to seek, Shift and drag to loop, Ctrl and the wheel to zoom, the middle button to pan.
    pub fn interact(&mut self, ui: &Ui, view: &mut View<'_>, response: &Response, scale: Scale) {
        let span = view.work.span();
        let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
        let tick = span.clamp(scale.tick(pointer.x));
        self.hover_at(tick);
        let (shift, origin, zoom, scroll) = ui.input(|input| {
            (input.modifiers.shift, input.pointer.press_origin(), input.zoom_delta(), input.smooth_scroll_delta().x)
        });
        match origin {
            Some(origin) if shift && response.dragged_by(PointerButton::Primary) => {
                view.send(WorkspaceCommand::SetLoop(Some(TickRange::spanning(span.clamp(scale.tick(origin.x)), tick))))
            }
            _ if response.clicked()
                || (response.dragged_by(PointerButton::Primary) && tick != view.work.playhead()) =>
            {
                view.send(WorkspaceCommand::Seek(tick))
            }
            _ => {}
        }
        let pan = scroll + if response.dragged_by(PointerButton::Middle) { response.drag_delta().x } else { 0.0 };
        if let Some((first, count)) = self.zoom
            && pan != 0.0
        {
            self.zoom_to(first - f64::from(pan / scale.width) * count, count);
        }
        if zoom != 1.0 {
            self.zoom_around(f64::from(tick.0) + 0.5, zoom.into());
        }
    }

    /// The loop, the hover and the playhead, over `rect`.
    pub fn paint_playhead(&self, ui: &Ui, view: &View<'_>, rect: Rect, scale: Scale) {
        let painter = ui.painter_at(rect);
        if let Some(range) = view.work.transport.looped {
            let wash = view.theme.gap.gamma_multiply(0.55);
            painter.rect_filled(rect.with_max_x(scale.x(range.from).max(rect.left())), 0.0, wash);
            painter.rect_filled(rect.with_min_x(scale.x(range.to + 1).min(rect.right())), 0.0, wash);
        }
        if let Some(tick) = self.hovered() {
            painter.vline(scale.middle(tick), rect.y_range(), Stroke::new(1.0, view.theme.weak));
        }
        let x = scale.middle(view.work.playhead());
        painter.vline(x, rect.y_range(), Stroke::new(3.0, view.theme.panel.gamma_multiply(0.6)));
        painter.vline(x, rect.y_range(), Stroke::new(1.5, view.theme.strong));
    }
}

impl Scale {
    fn new((first, count): (f64, f64), rect: Rect) -> Self {
        Self { first, count, left: rect.left(), width: rect.width().max(1.0) }
    }

    pub fn x(self, tick: Tick) -> f32 {
        // Far off screen, a float would lose the rectangle's visible end.
        self.left + ((f64::from(tick.0) - self.first) / self.count).clamp(-1.0, 2.0) as f32 * self.width
    }

    pub fn middle(self, tick: Tick) -> f32 {
        f32::midpoint(self.x(tick), self.x(tick + 1))
    }

    pub fn tick(self, x: f32) -> Tick {
        Tick((self.first + f64::from((x - self.left) / self.width) * self.count) as u32)
    }

    pub fn visible(self) -> TickRange {
        TickRange::new(Tick(self.first as u32), Tick((self.first + self.count).ceil() as u32) - 1)
    }

    /// How many ticks take up `points` of the screen; at least one.
    pub fn ticks_in(self, points: f32) -> u32 {
        (f64::from(points / self.width) * self.count).ceil().max(1.0) as u32
    }

    /// The ticks within `points` of `x`.
    pub fn near(self, x: f32, points: f32) -> TickRange {
        TickRange::new(self.tick(x - points), self.tick(x + points))
    }

    /// Round tick numbers along the top of `rect`.
    pub fn paint_ruler(self, ui: &Ui, rect: Rect) {
        let theme = theme::of(ui);
        let painter = ui.painter_at(rect);
        let step = round_step((LEAST_LABEL_GAP / f64::from(self.width) * self.count).max(1.0)) as u32;
        let visible = self.visible();
        for tick in (visible.from.0.next_multiple_of(step)..=visible.to.0).step_by(step as usize).map(Tick) {
            let x = self.middle(tick);
            painter.vline(x, rect.top()..=rect.top() + 13.0, Stroke::new(1.0, theme.line));
            if x + 8.0 * tick.to_string().len() as f32 <= rect.right() {
                painter.text(pos2(x + 3.0, rect.top()), Align2::LEFT_TOP, tick, theme::scale_font(), theme.weak);
            }
        }
    }
}

/// The least of 1, 2 and 5 times a power of ten that is at least this much.
pub fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|step| *step >= least).unwrap_or(10.0 * power)
}
