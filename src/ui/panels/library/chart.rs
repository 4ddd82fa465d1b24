//! What the library's charts share: a frame with its scales, and a measure's name and moment.

use eframe::egui::{Align2, Painter, Pos2, Rect, Stroke, Ui, pos2};

use crate::base::Tick;
use crate::condition::Unit;
use crate::inspect::{Number, Value};
use crate::model::{Library, NamedMeasure};
use crate::ui::theme::{self, Theme};
use crate::ui::time_axis::round_step;
use crate::ui::widgets;

const SCALE_WIDTH: f32 = 38.0;
const SCALE_HEIGHT: f32 = 16.0;
const LEAST_LINE_GAP: f32 = 26.0;
/// Far from zero, floats are too coarse to step by.
const MAX_LINES: i64 = 40;

/// Equal slots along x, and a scale of numbers along y.
pub struct Chart {
    pub area: Rect,
    slots: usize,
    range: [f64; 2],
}

impl Chart {
    pub fn new(rect: Rect, slots: usize, [least, most]: [f64; 2]) -> Self {
        let area = Rect::from_min_max(
            pos2(rect.left() + SCALE_WIDTH, rect.top() + 6.0),
            pos2(rect.right() - 8.0, rect.bottom() - SCALE_HEIGHT),
        );
        Self { area, slots: slots.max(1), range: if most > least { [least, most] } else { [least, least + 1.0] } }
    }

    pub fn slot(&self, index: usize) -> Rect {
        let width = self.area.width() / self.slots as f32;
        let left = self.area.left() + width * index as f32;
        self.area.with_min_x(left).with_max_x(left + width)
    }

    pub fn y(&self, value: f64) -> f32 {
        let [least, most] = self.range;
        self.area.bottom() - self.area.height() * ((value - least) / (most - least)) as f32
    }

    pub fn point(&self, slot: usize, value: f64) -> Pos2 {
        pos2(self.slot(slot).center().x, self.y(value))
    }

    /// No two lines are nearer in value than `least_step`.
    pub fn paint_scale(&self, painter: &Painter, theme: &Theme, least_step: f64) {
        let [least, most] = self.range;
        let span = most - least;
        let roomy = round_step(span * f64::from(LEAST_LINE_GAP / self.area.height().max(1.0)));
        // One line alone would be no scale.
        let step = roomy.min(round_step(span / 5.0)).max(least_step);
        let first = (least / step).ceil() as i64;
        for value in
            (first..=((most / step).floor() as i64).min(first.saturating_add(MAX_LINES))).map(|line| line as f64 * step)
        {
            painter.hline(self.area.x_range(), self.y(value), Stroke::new(1.0, theme.stripe));
            painter.text(
                pos2(self.area.left() - 5.0, self.y(value)),
                Align2::RIGHT_CENTER,
                brief(value),
                theme::scale_font(),
                theme.weak,
            );
        }
        painter.hline(self.area.x_range(), self.area.bottom(), Stroke::new(1.0, theme.line));
    }

    /// Each under its x, leaving out as many as would overlap.
    pub fn paint_labels<'a>(&self, painter: &Painter, theme: &Theme, labels: impl IntoIterator<Item = (f32, &'a str)>) {
        let lay_out =
            |(x, label): (f32, &str)| (x, painter.layout_no_wrap(label.to_owned(), theme::scale_font(), theme.weak));
        let labels: Vec<_> = labels.into_iter().map(lay_out).collect();
        let widest = labels.iter().map(|(_, galley)| galley.size().x).fold(0.0, f32::max);
        let stride = ((widest + 8.0) / self.slot(0).width().max(1.0)).ceil() as usize;
        for (x, galley) in labels.into_iter().step_by(stride.max(1)) {
            let left = (x - galley.size().x / 2.0).min(self.area.right() + 8.0 - galley.size().x);
            painter.galley(pos2(left, self.area.bottom() + 2.0), galley, theme.weak);
        }
    }
}

pub fn brief(value: f64) -> String {
    Number::Double(value).brief()
}

/// To about three digits, as a mean deserves.
pub fn rounded(value: f64) -> String {
    let scale = 10_f64.powi((2.0 - value.abs().log10().floor()).clamp(0.0, 6.0) as i32);
    if value.is_normal() { brief((value * scale).round() / scale) } else { brief(value) }
}

/// True is 1.
pub fn finite(value: &Value) -> Option<f64> {
    let number = if let Value::Bool(holds) = value { u8::from(*holds).into() } else { value.number()?.to_f64() };
    number.is_finite().then_some(number)
}

pub fn title_of(measure: &NamedMeasure) -> String {
    if measure.unit == Unit::Other { measure.name.clone() } else { format!("{}, in ticks", measure.name) }
}

/// The tick that the value is, if it is one.
pub fn tick_of(measure: &NamedMeasure, value: Option<&Value>) -> Option<Tick> {
    let tick = value?.number()?.to_i128()?.try_into().ok()?;
    (measure.unit == Unit::Moment).then_some(Tick(tick))
}

/// Where there is no run to draw, says why instead.
pub fn has_runs(ui: &mut Ui, library: &Library) -> bool {
    if library.charted().next().is_some() {
        return true;
    }
    let cause = match (library.runs().len(), library.rows().len()) {
        _ if library.is_inbox().is_none() && library.error().is_none() => "Reading the folder…",
        (0, _) => "This folder has no session or trace yet. Each appears here as it is saved.",
        (_, 0) => "No run passes the filter. Change it, at the top right.",
        _ => "None of these files can be replayed by this program. The table says why.",
    };
    widgets::empty_state(ui, cause);
    false
}
