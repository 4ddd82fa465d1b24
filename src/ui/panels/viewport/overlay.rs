//! What the debugger draws over the game's picture: trails, the other runs' ghosts, the heat map, and a report's
//! title.

use eframe::egui::{Color32, FontId, Mesh, Shape, Stroke, StrokeKind, vec2};

use super::camera::PICK_MARGIN;
use super::canvas::Canvas;
use super::legend::Legend;
use crate::base::{Tick, words};
use crate::game::scene::{Entity, Point, Scene};
use crate::model::{Frame, Indexer, QueryKey, Workspace};
use crate::ui::colors;
use crate::ui::theme::{ON_PICTURE, comparison_on_picture};
use crate::ui::view::own_name;
use crate::ui::widgets::text_in;

const HEAD_WIDTH: f32 = 2.6;
const COMPARISON_WIDTH: f32 = 1.6;
const TITLE_HEIGHT: f32 = 32.0;
const RING: Color32 = Color32::from_rgb(255, 196, 87);
const TRAIL_TICKS: u32 = 90;
const GHOST_OPACITY: f32 = 0.45;

pub fn trails(canvas: &Canvas<'_>, work: &Workspace, frame: &Frame, entity: &Entity) {
    let Some((_, query_keys)) = work.queries.trail.as_ref().filter(|(path, _)| *path == entity.path) else { return };
    let ahead = if work.comparisons.is_empty() { TRAIL_TICKS / 2 } else { TRAIL_TICKS * 2 };
    let own = trajectory(work, frame, work.indexer(), query_keys, ahead);
    // A game that draws in other units than its state's would get a trail in the wrong place.
    let is_edited = work.session().is_some_and(|session| !session.history().edits_at(frame.tick).is_empty());
    let drawn_at = canvas.transform.rect(entity.bounds).expand(PICK_MARGIN);
    if !is_edited
        && own.iter().any(|(tick, point)| *tick == frame.tick && !drawn_at.contains(canvas.transform.pos(*point)))
    {
        return;
    }
    for comparison in &work.comparisons {
        if let Some(theirs) = comparison.view.frame.as_ref().filter(|theirs| is_same_place(&frame.scene, &theirs.scene))
        {
            let points = trajectory(work, theirs, &comparison.view.indexer, query_keys, ahead);
            trail(canvas, &points, frame.tick, comparison_on_picture(comparison.color), COMPARISON_WIDTH);
        }
    }
    trail(
        canvas,
        &own,
        frame.tick,
        ON_PICTURE,
        if work.comparisons.is_empty() { COMPARISON_WIDTH } else { HEAD_WIDTH },
    );
}

fn is_same_place(own: &Scene, theirs: &Scene) -> bool {
    own.place.as_ref().map(|place| &place.name) == theirs.place.as_ref().map(|place| &place.name)
}

/// Only the part of it that lies in the frame's level or room.
fn trajectory(
    work: &Workspace,
    frame: &Frame,
    indexer: &Indexer,
    query_keys: &[QueryKey; 2],
    ahead: u32,
) -> Vec<(Tick, Point)> {
    let now = frame.tick;
    let mut points =
        match (query_keys.each_ref().map(|query_key| indexer.curve(query_key)), indexer.covered(&query_keys[0])) {
            ([Some(x), Some(y)], Some(covered)) if frame.trajectory.is_empty() => {
                let ticks = ((now - TRAIL_TICKS).0..=(now + ahead).min(covered).0).map(Tick);
                ticks.filter_map(|tick| Some((tick, [x.at(tick)?, y.at(tick)?].into()))).collect()
            }
            _ => frame.trajectory.clone(),
        };
    if let Some(here) = work.ticks_in_place(indexer, now) {
        points.retain(|(tick, _)| here.contains(*tick));
    }
    points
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

pub fn ghosts(canvas: &mut Canvas<'_>, legend: &mut Legend<'_>, work: &Workspace, frame: &Frame) {
    let mut entries = Vec::new();
    for comparison in &work.comparisons {
        let color = comparison_on_picture(comparison.color);
        let mut name = comparison.name.clone();
        match comparison.view.frame.as_ref().map(|frame| &frame.scene) {
            Some(theirs) if is_same_place(&frame.scene, theirs) => ghost(canvas, work, frame, theirs, color),
            Some(Scene { place: Some(place), .. }) => name += &format!(" (in {})", place.name),
            _ => {}
        }
        entries.push((name, color));
    }
    if !entries.is_empty() {
        legend.run(own_name(work), ON_PICTURE);
    }
    for (name, color) in entries {
        legend.run(&name, color);
    }
}

/// Whatever stands elsewhere in the other run.
fn ghost(canvas: &mut Canvas<'_>, work: &Workspace, frame: &Frame, theirs: &Scene, color: Color32) {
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
            Stroke::new(1.0, color),
            StrokeKind::Outside,
        );
    }
}

pub fn heat(canvas: &Canvas<'_>, legend: &mut Legend<'_>, work: &Workspace, frame: &Frame) {
    let level = work.session().map(|session| &session.history().level_at(frame.tick).content.name);
    let Some(heat) =
        work.exploration.as_ref().filter(|run| Some(&run.level) == level).and_then(|run| run.heat.as_ref())
    else {
        return;
    };
    let place = frame.scene.place.as_ref().and_then(|place| frame.now.state.get(&place.path.0));
    let cells = heat.cells(place.map(|value| value.as_key()).as_ref());
    let Some(most) = cells.iter().map(|(_, visits)| *visits).max() else { return };
    let mut mesh = Mesh::default();
    for (rect, visits) in cells.into_iter().map(|(area, visits)| (canvas.transform.rect(area), visits)) {
        if rect.intersects(canvas.transform.screen) {
            // Over a dark ground, so that it shows on a level of any colour.
            mesh.add_colored_rect(rect, Color32::from_black_alpha(90));
            mesh.add_colored_rect(
                rect.shrink(0.5),
                colors::heat((visits as f32).ln_1p() / (most as f32).ln_1p()).gamma_multiply(0.55),
            );
        }
    }
    canvas.painter.add(mesh);
    legend.ramp(&format!("Where the search has been, for up to {}", words::counted(most, "tick")), colors::heat);
}

/// As the report's GIF will show it: the title, and a ring round the subject.
pub fn report(canvas: &Canvas<'_>, work: &Workspace, frame: &Frame) {
    let is_in_clip = !work.is_live() && work.clip().is_some_and(|clip| clip.contains(frame.tick));
    let Some(report) = work.report().filter(|_| is_in_clip) else { return };
    if let Some(entity) = frame.scene.entities.iter().find(|entity| Some(&entity.path) == report.subject.as_ref()) {
        let rect = canvas.transform.rect(entity.bounds);
        canvas.painter.circle_stroke(rect.center(), rect.size().length() / 2.0 + 10.0, (2.5, RING));
    }
    if !report.title.is_empty() {
        let screen = canvas.transform.screen;
        let bar = screen.with_max_y(screen.top() + TITLE_HEIGHT);
        canvas.painter.rect_filled(bar, 0.0, Color32::from_black_alpha(200));
        text_in(
            canvas.painter,
            bar.shrink2(vec2(10.0, 0.0)),
            &report.title,
            FontId::proportional(17.0),
            Color32::WHITE,
        );
    }
}
