//! What the debugger draws over the game's picture: trails, the other run's ghost, and the heat map.

use eframe::egui::{Align2, Color32, Mesh, Pos2, Shape, Stroke, StrokeKind, vec2};

use super::camera::PICK_MARGIN;
use super::canvas::Canvas;
use crate::analysis::explore::Heat;
use crate::base::Tick;
use crate::game::scene::{Entity, Point};
use crate::model::{Comparison, Frame, Indexer, QueryKey, Workspace};
use crate::ui::panels::compare::own_name;
use crate::ui::theme::{self, COMPARISON_ON_PICTURE, ON_PICTURE};

const TRAIL_TICKS: u32 = 90;
const GHOST_OPACITY: f32 = 0.45;

pub fn trails(canvas: &Canvas<'_>, work: &Workspace, frame: &Frame, entity: &Entity) {
    let Some((_, query_keys)) = work.queries.trail.as_ref().filter(|(path, _)| *path == entity.path) else { return };
    let ahead = if work.comparison.is_some() { TRAIL_TICKS * 2 } else { TRAIL_TICKS / 2 };
    let own = trajectory(frame, work.indexer(), query_keys, frame.tick, ahead);
    // A game that draws in other units than its state's would get a trail in the wrong place.
    let is_edited = work.session().is_some_and(|session| !session.history().edits_at(frame.tick).is_empty());
    let drawn_at = canvas.transform.rect(entity.bounds).expand(PICK_MARGIN);
    if !is_edited
        && own.iter().any(|(tick, point)| *tick == frame.tick && !drawn_at.contains(canvas.transform.pos(*point)))
    {
        return;
    }
    if let Some((comparison, theirs)) =
        work.comparison.as_ref().and_then(|comparison| Some((comparison, comparison.view.frame.as_ref()?)))
    {
        trail(
            canvas,
            &trajectory(theirs, &comparison.view.indexer, query_keys, frame.tick, ahead),
            frame.tick,
            COMPARISON_ON_PICTURE,
            2.6,
        );
    }
    trail(canvas, &own, frame.tick, ON_PICTURE, 1.6);
}

fn trajectory(
    frame: &Frame,
    indexer: &Indexer,
    query_keys: &[QueryKey; 2],
    now: Tick,
    ahead: u32,
) -> Vec<(Tick, Point)> {
    match (query_keys.each_ref().map(|query_key| indexer.curve(query_key)), indexer.covered(&query_keys[0])) {
        ([Some(x), Some(y)], Some(covered)) if frame.trajectory.is_empty() => {
            let ticks = ((now - TRAIL_TICKS).0..=(now + ahead).min(covered).0).map(Tick);
            ticks.filter_map(|tick| Some((tick, [x.at(tick)?, y.at(tick)?].into()))).collect()
        }
        _ => frame.trajectory.clone(),
    }
}

/// A line up to `now`, and dots after it.
fn trail(canvas: &Canvas<'_>, trajectory: &[(Tick, Point)], now: Tick, color: Color32, width: f32) {
    let transform = canvas.transform;
    let reach = trajectory.last().map_or(0, |(last, _)| last.since(now)).max(TRAIL_TICKS);
    for &[(_, from), (tick, to)] in trajectory.array_windows() {
        let fade = if tick <= now {
            now.since(tick) as f32 / TRAIL_TICKS as f32
        } else {
            0.7 * tick.since(now) as f32 / reach as f32
        };
        let [from, to] = [from, to].map(|point| transform.pos(point));
        let color = color.gamma_multiply(1.0 - 0.85 * fade.min(1.0));
        if tick > now {
            canvas.painter.circle_filled(to, width * 0.9, color);
        } else if from.distance(to) < transform.screen.size().length() / 8.0 {
            canvas.painter.add(Shape::line_segment([from, to], (width, color)));
        }
    }
}

/// Whatever stands elsewhere in the other run, and a key to the colours.
pub fn ghost(canvas: &mut Canvas<'_>, work: &Workspace, frame: &Frame, comparison: &Comparison) {
    let mut corner = canvas.transform.screen.left_top() + vec2(10.0, 8.0);
    for (name, color) in [(own_name(work), ON_PICTURE), (&comparison.name, COMPARISON_ON_PICTURE)] {
        corner.x = key_entry(canvas, corner, name, color);
    }
    let Some(theirs) = comparison.view.frame.as_ref().map(|frame| &frame.scene) else { return };
    let same = |entity: &Entity| frame.scene.entities.iter().any(|own| own.at == entity.at);
    let is_apart = |(index, entity): (usize, &Entity)| {
        frame.scene.entities.get(index).is_none_or(|own| own.at != entity.at) && !same(entity)
    };
    let apart: Vec<_> = theirs.entities.iter().enumerate().map(is_apart).collect();
    // A game's own picture has no parts, so all of it is laid over this run's.
    let has_picture = work.source().timeline().is_some_and(|timeline| timeline.backend().info().has_picture);
    let shows_picture = has_picture && theirs.stale_from() == frame.scene.stale_from();
    canvas.ghosts(theirs, |item| item.owner.map_or(shows_picture, |owner| apart[owner]), GHOST_OPACITY);
    for (entity, _) in theirs.entities.iter().zip(apart).filter(|(_, is_apart)| *is_apart) {
        canvas.painter.rect_stroke(
            canvas.transform.rect(entity.bounds).expand(2.0),
            3.0,
            Stroke::new(1.0, COMPARISON_ON_PICTURE),
            StrokeKind::Outside,
        );
    }
}

/// Returns where the next may begin.
fn key_entry(canvas: &Canvas<'_>, corner: Pos2, name: &str, color: Color32) -> f32 {
    let galley = canvas.painter.layout_no_wrap(name.to_owned(), theme::small_font(), color);
    let rect = Align2::LEFT_TOP.anchor_size(corner, galley.size() + vec2(24.0, 6.0));
    canvas.painter.rect_filled(rect, 4.0, Color32::from_black_alpha(190));
    canvas.painter.circle_filled(rect.left_center() + vec2(9.0, 0.0), 3.5, color);
    canvas.painter.galley(rect.min + vec2(17.0, 3.0), galley, color);
    rect.right() + 4.0
}

/// From violet for a place that was seldom reached to yellow for the most.
pub fn heat(canvas: &Canvas<'_>, heat: &Heat) {
    let cells = heat.cells();
    let mut mesh = Mesh::default();
    let most = cells.iter().map(|(_, visits)| *visits).max().unwrap_or(1);
    for (rect, visits) in cells.into_iter().map(|(area, visits)| (canvas.transform.rect(area), visits)) {
        let warmth = (visits as f32).ln_1p() / (most as f32).ln_1p();
        let color = Color32::from_rgb(120, 60, 230).lerp_to_gamma(Color32::from_rgb(255, 225, 60), warmth * warmth);
        if rect.intersects(canvas.transform.screen) {
            mesh.add_colored_rect(rect, color.gamma_multiply(0.5));
        }
    }
    canvas.painter.add(mesh);
}
