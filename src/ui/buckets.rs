//! Turning any number of ticks into about as many shapes as there are pixels.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use eframe::egui::{Color32, Mesh, Rect, Ui};

use crate::analysis::indexer::{Curve, Spans};
use crate::base::{Tick, TickRange};
use crate::ui::time_axis::Scale;

/// The narrowest thing drawn, in screen points. A single tick is never less.
const BUCKET_POINTS: f32 = 2.0;

/// A stretch of a lane: one state, or several too brief to draw apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub ticks: TickRange,
    /// One bit for each state in it.
    pub states: u64,
}

fn shown(scale: Scale, end: Tick) -> TickRange {
    TickRange::new(scale.visible().from, scale.visible().to.min(end))
}

pub fn blocks(spans: &Spans, scale: Scale, end: Tick) -> Vec<Block> {
    let shown = shown(scale, end);
    let bucket = scale.ticks_in(BUCKET_POINTS);
    let mut blocks = Vec::<Block>::new();
    let mut from = shown.from;
    while from <= shown.to {
        let bucket_end = from + (bucket - 1);
        let ticks = TickRange::new(
            from,
            spans.at(from, end).map_or(bucket_end, |span| span.ticks.to.max(bucket_end)).min(shown.to),
        );
        let states = spans.states_in(ticks);
        match blocks.last_mut().filter(|last| last.states == states) {
            Some(last) => last.ticks.to = ticks.to,
            None => blocks.push(Block { ticks, states }),
        }
        from = ticks.to + 1;
    }
    blocks
}

/// The stretches in which something happens. `next` gives the first that ends at or after a tick.
pub fn occupied(scale: Scale, next: impl Fn(Tick) -> Option<TickRange>) -> Vec<TickRange> {
    let shown = scale.visible();
    let bucket = scale.ticks_in(BUCKET_POINTS);
    let mut stretches = Vec::<TickRange>::new();
    let mut from = shown.from;
    while let Some(found) = next(from).filter(|found| found.from <= shown.to && from <= shown.to) {
        let to = found.to.max(found.from.max(from) + (bucket - 1));
        match stretches.last_mut().filter(|last| found.from <= last.to + 1 && bucket > 1) {
            Some(last) => last.to = to,
            None => stretches.push(TickRange::new(found.from, to)),
        }
        from = to + 1;
    }
    stretches
}

pub fn next_tick_in(ticks: &[Tick]) -> impl Fn(Tick) -> Option<TickRange> {
    |from| ticks.get(ticks.partition_point(|tick| *tick < from)).map(|&tick| TickRange::new(tick, tick))
}

pub fn next_range_in(ranges: &[TickRange]) -> impl Fn(Tick) -> Option<TickRange> {
    |from| ranges.get(ranges.partition_point(|range| range.to < from)).copied()
}

/// Unbroken lines through each bucket's least and greatest value, so that spikes survive.
pub fn outline(curve: &Curve, scale: Scale, end: Tick) -> Vec<Vec<[f64; 2]>> {
    let shown = shown(scale, end);
    let bucket = scale.ticks_in(BUCKET_POINTS);
    let mut lines = vec![Vec::<[f64; 2]>::new()];
    for from in (shown.from.0..=shown.to.0).step_by(bucket as usize).map(Tick) {
        let ticks = TickRange::new(from, (from + (bucket - 1)).min(shown.to));
        let x = |share: f64| f64::from(from.0) + f64::from(bucket) * share;
        match (curve.extent(ticks), lines.last_mut()) {
            (Some([low, high]), Some(line)) if low == high => line.push([x(0.5), low]),
            (Some([low, high]), Some(line)) => {
                let is_falling = line.last().is_some_and(|[_, last]| *last > f64::midpoint(low, high));
                let [first, second] = if is_falling { [high, low] } else { [low, high] };
                // Apart, so that a slope is a line and not a stair.
                line.extend([[x(0.25), first], [x(0.75), second]]);
            }
            (None, Some(line)) if !line.is_empty() => lines.push(Vec::new()),
            _ => {}
        }
    }
    lines
}

/// Keeps results until the index or the zoom change, so that a frame costs the same at any length.
pub struct Cached<K, V> {
    valid_for: Option<(u64, Scale)>,
    results: HashMap<K, Arc<V>>,
}

impl<K, V> Default for Cached<K, V> {
    fn default() -> Self {
        Self { valid_for: None, results: HashMap::new() }
    }
}

impl<K: Hash + Eq, V> Cached<K, V> {
    pub fn get(&mut self, key: K, revision: u64, scale: Scale, compute: impl FnOnce() -> V) -> Arc<V> {
        if self.valid_for.replace((revision, scale)) != Some((revision, scale)) {
            self.results.clear();
        }
        Arc::clone(self.results.entry(key).or_insert_with(|| Arc::new(compute())))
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

#[cfg(test)]
mod tests {
    use eframe::egui::{Rect, pos2};

    use super::*;
    use crate::analysis::indexer::{PartialResult, QueryResult, Sample};
    use crate::ui::time_axis::TimeAxis;

    #[test]
    fn one_tick_in_ten_hours_survives_as_a_state_and_as_a_spike() {
        let end = Tick(1_080_000);
        let mut axis = TimeAxis::default();
        axis.begin_frame(TickRange::new(Tick::ZERO, end), Tick::ZERO);
        let scale = axis.scale(Rect::from_min_max(pos2(0.0, 0.0), pos2(800.0, 20.0)));
        for odd_tick in [1, 2_700, 2_701, 777_777, 1_079_999].map(Tick) {
            let blip = |usual: Sample, odd| {
                PartialResult::Values(vec![(Tick::ZERO, usual.clone()), (odd_tick, odd), (odd_tick + 1, usual)])
            };
            let mut answers = [QueryResult::Lane(Spans::default()), QueryResult::Curve(Curve::default())];
            answers[0].append(blip(Sample::Label("Idle".into()), Sample::Label("Hurt".into())));
            answers[1].append(blip(Sample::Number(0), Sample::Number(9_f64.to_bits())));
            let [QueryResult::Lane(spans), QueryResult::Curve(curve)] = &answers else {
                panic!("appending keeps the kind")
            };

            let blocks = blocks(spans, scale, end);
            let hurt: Vec<_> = blocks.iter().filter(|block| block.states & 0b10 != 0).collect();
            assert!(hurt.len() == 1);
            assert!(hurt[0].ticks.contains(odd_tick));
            assert!(hurt[0].ticks.count() <= scale.ticks_in(BUCKET_POINTS));
            let points = outline(curve, scale, end).concat();
            assert!(points.len() <= 802);
            assert!(points.iter().any(|[_, y]| *y == 9.0));
        }
    }
}
