//! What an imported map means, over its art: a colour for each meaning, and stripes on what was guessed.

use std::collections::BTreeSet;

use eframe::egui::{Color32, Painter, Rect, Shape, Stroke, StrokeKind, pos2};

use super::camera::ViewTransform;
use super::legend::Legend;
use crate::game::scene::{Area, Point};
use crate::game::{CellRun, MapReport, Meaning, Part, Piece};
use crate::ui::meanings;

const OPACITY: f32 = 0.38;
const STRIPE_GAP: f32 = 9.0;
/// Smaller cells have no room for stripes, and there would be very many.
const LEAST_STRIPED_CELL: f32 = 5.0;

pub fn rect_of(transform: ViewTransform, map: &MapReport, [left, top, width, height]: [i32; 4]) -> Rect {
    let in_world = |[across, down]: [i32; 2]| Point {
        x: f64::from(across) * map.cell_size[0],
        y: f64::from(down) * map.cell_size[1],
    };
    transform.rect(Area::from_corner(in_world([left, top]), in_world([width, height])))
}

pub fn cell_at(map: &MapReport, point: Point) -> [i32; 2] {
    [point.x / map.cell_size[0], point.y / map.cell_size[1]].map(|along| along.floor() as i32)
}

pub fn paint(painter: &Painter, transform: ViewTransform, map: &MapReport, legend: &mut Legend<'_>) {
    let seen = transform.area();
    let [[left, top], [right, bottom]] = [seen.min, seen.max].map(|corner| cell_at(map, corner));
    let has_stripes = transform.length(map.cell_size[0]) >= LEAST_STRIPED_CELL;
    let (mut shown, mut has_guesses) = (BTreeSet::new(), false);
    for (row, runs) in (0..).zip(&map.rows).skip(top.max(0) as usize).take_while(|(row, _)| *row <= bottom) {
        let first = runs.partition_point(|run| run.first + run.count <= left);
        for run in runs[first..].iter().take_while(|run| run.first <= right) {
            let rect = rect_of(transform, map, [run.first, row, run.count, 1]);
            paint_run(painter, rect, run);
            if run.is_guess && has_stripes {
                stripes(painter, rect.intersect(transform.screen));
            }
            shown.insert(if matches!(run.meaning, Meaning::SlopeUp | Meaning::SlopeDown) {
                Meaning::Solid
            } else {
                run.meaning
            });
            has_guesses |= run.is_guess;
        }
    }
    let doubtful = map
        .findings
        .iter()
        .filter(|finding| finding.is_guess && finding.meaning.is_none() && finding.piece == Piece::Object);
    for area in doubtful.flat_map(|finding| &finding.parts).flat_map(|part| &part.areas) {
        stripes(painter, rect_of(transform, map, *area).intersect(transform.screen));
        has_guesses = true;
    }
    for meaning in shown {
        legend.swatch(meanings::label(meaning), |rect| {
            painter.rect_filled(rect, 2.0, meanings::color(meaning));
        });
    }
    if has_guesses {
        legend.swatch("Guessed", |rect| stripes(painter, rect));
    }
}

fn paint_run(painter: &Painter, rect: Rect, run: &CellRun) {
    let color = meanings::color(run.meaning);
    let fill = color.gamma_multiply(OPACITY);
    let width = rect.width() / run.count as f32;
    let cells = (0..run.count).map(|index| {
        rect.with_min_x(rect.left() + index as f32 * width).with_max_x(rect.left() + (index + 1) as f32 * width)
    });
    match run.meaning {
        Meaning::SlopeUp | Meaning::SlopeDown => painter.extend(cells.map(|cell| {
            let peak = if run.meaning == Meaning::SlopeUp { cell.right_top() } else { cell.left_top() };
            Shape::convex_polygon(vec![cell.left_bottom(), peak, cell.right_bottom()], fill, Stroke::NONE)
        })),
        Meaning::OneWay => {
            painter.rect_filled(rect.with_max_y(rect.top() + rect.height() * 0.4), 0.0, fill);
            painter.hline(rect.x_range(), rect.top(), (2.0, color));
        }
        _ => {
            painter.rect_filled(rect, 0.0, fill);
        }
    }
}

/// They lie on one lattice, so those of neighbouring rows join.
fn stripes(painter: &Painter, rect: Rect) {
    if !rect.is_positive() {
        return;
    }
    let [first, last] =
        [rect.left() + rect.top(), rect.right() + rect.bottom()].map(|sum| (sum / STRIPE_GAP).ceil() as i32);
    painter.extend((first..last).map(|index| {
        let sum = index as f32 * STRIPE_GAP;
        let ends = [rect.bottom(), rect.top()].map(|y| rect.x_range().clamp(sum - y)).map(|x| pos2(x, sum - x));
        Shape::line_segment(ends, (1.0, Color32::from_white_alpha(150)))
    }));
}

/// Lights up the parts that a choice would change.
pub fn outline(painter: &Painter, transform: ViewTransform, map: &MapReport, parts: &[Part]) {
    let rects = parts.iter().flat_map(|part| &part.areas).map(|area| rect_of(transform, map, *area));
    for rect in rects.filter(|rect| rect.intersects(transform.screen)) {
        painter.rect(rect, 0.0, Color32::from_white_alpha(70), (1.0, Color32::WHITE), StrokeKind::Inside);
    }
}
