//! Where a run's subject went, and where it was when a condition became true.

use super::searching::condition_in;
use crate::analysis::explore::point_at;
use crate::analysis::{self, Collector, HitCollector, Hits, Template, scan};
use crate::base::{Error, Job, Tick, TickRange};
use crate::condition::{Evaluator, Expression};
use crate::game::scene::{Area, Point, Scene};
use crate::inspect::{Projection, Segment};
use crate::sim::{Stop, TickContext};
use crate::source::{Reader, Recording};
use crate::timeline::ReadOptions;

/// For one run. These two bound the memory of a large folder.
const MAX_TRAIL_POINTS: usize = 1_500;
const MAX_PLACED_HITS: usize = 1_000;
/// In parts of what the game shows: a point of a trail is this far from the last, and a longer step is a teleport.
const POINT_SPACING: f64 = 1.0 / 150.0;
const LONGEST_STEP: f64 = 1.0 / 12.0;

/// One level or room, in whichever run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlaceKey {
    pub game: String,
    pub level: String,
    /// The value that the scene's place goes by.
    pub part: Option<Segment>,
}

#[derive(Clone, Debug)]
pub struct Trail {
    pub place: PlaceKey,
    pub entered_at: Tick,
    pub area: Area,
    /// Each is unbroken.
    pub lines: Vec<Vec<(Tick, Point)>>,
}

#[derive(Clone, Debug)]
pub struct Moments {
    pub hits: Vec<TickRange>,
    /// Where the step into each began, since a death may well end somewhere else.
    pub places: Vec<(Tick, PlaceKey, Point)>,
    pub doubts: Vec<String>,
}

/// Follows the thing that the viewport would feature.
struct Subject {
    position: [Evaluator; 2],
    part: Option<Evaluator>,
    paths: Projection,
    place: PlaceKey,
    /// Of what the game shows; 0 if that is not known.
    view_size: f64,
}

impl Subject {
    /// A game that opens on a menu has none on its first tick.
    fn of(recording: &Recording, job: &Job) -> Option<Self> {
        let span = recording.span_with_states();
        [span.from, span.to].into_iter().find_map(|tick| Self::at(recording, tick, job))
    }

    fn at(recording: &Recording, tick: Tick, job: &Job) -> Option<Self> {
        let source = &recording.source;
        let mut reader = Reader::new(source, ReadOptions::default(), job);
        reader.seek(tick).ok()?;
        let state = reader.state().ok()?;
        let mut scene = Scene::new(tick, None);
        if let Some(cursor) = reader.cursor() {
            let _ = cursor.runner().draw(&mut scene);
        }
        let view_size = scene.camera.or_else(|| scene.bounds()).map_or(0.0, |area| area.size().length());
        if scene.entities.is_empty() {
            scene.mark_positions(&state, source.schema());
        }
        let path = source.schema().expand(&scene.featured(None)?.path);
        let parse = |path: &crate::inspect::Path| Expression::parse(&path.to_string(), source.symbols()).ok();
        let [x, y] = source.schema().positions.at(&state, &path)?.paths.each_ref().map(parse);
        let position = [x?, y?];
        let part = scene.place.and_then(|place| parse(&place.path));
        let named = recording
            .session
            .as_ref()
            .map(|session| (session.game.name.clone(), session.history().start.level.label()));
        let (game, level) = named.unwrap_or_default();
        Some(Self {
            paths: Projection::union(position.iter().chain(&part).map(Expression::projection)),
            position: position.each_ref().map(Evaluator::new),
            part: part.as_ref().map(Evaluator::new),
            place: PlaceKey { game, level, part: None },
            view_size,
        })
    }

    /// Leaves `place` as it is on this tick.
    fn follow(&mut self, context: &TickContext<'_>) -> Option<Point> {
        if let Some(part) = &mut self.part {
            part.push(context);
            self.place.part = part.value().to_value().map(|value| value.as_key());
        }
        point_at(&mut self.position, context)
    }
}

pub fn moments_of(recording: &Recording, text: &str, job: &Job) -> Result<Moments, Error> {
    let source = &recording.source;
    let condition = condition_in(source, text)?;
    let collector = MomentCollector {
        hits: HitCollector::new(&condition, &Template::default()),
        subject: Subject::of(recording, job),
        last_point: None,
        places: Vec::new(),
    };
    let mut hits = Hits::default();
    let mut places = Vec::new();
    let scanned = scan(source, source.span(), job, collector, |_, (new_hits, new_places)| {
        hits.append(new_hits);
        places.extend(new_places.into_iter().take(MAX_PLACED_HITS - places.len()));
    });
    match scanned {
        // A crash only ends the run.
        Ok(()) | Err(Stop::Crashed(_)) => {}
        Err(stop) => return Err(stop.into()),
    }
    Ok(Moments { doubts: analysis::warnings(source, &condition, &hits.seen_names), hits: hits.ranges, places })
}

struct MomentCollector {
    hits: HitCollector,
    subject: Option<Subject>,
    last_point: Option<Point>,
    places: Vec<(Tick, PlaceKey, Point)>,
}

impl Collector for MomentCollector {
    type Piece = (Hits, Vec<(Tick, PlaceKey, Point)>);

    fn read_options(&self) -> ReadOptions {
        self.hits.read_options()
    }

    fn paths(&self) -> Option<Projection> {
        Some(Projection::union(self.hits.paths().iter().chain(self.subject.iter().map(|subject| &subject.paths))))
    }

    /// It begins at the first tick.
    fn look_back(&self) -> u32 {
        0
    }

    fn warm_up(&mut self, _: &TickContext<'_>) {}

    fn visit(&mut self, context: &TickContext<'_>) {
        self.hits.visit(context);
        let Some(subject) = &mut self.subject else { return };
        let is_hit = self.hits.latest_hit() == Some(context.tick);
        let before = self.last_point.filter(|_| is_hit).map(|point| (subject.place.clone(), point));
        self.last_point = subject.follow(context);
        if is_hit && let Some((place, point)) = before.or_else(|| Some((subject.place.clone(), self.last_point?))) {
            self.places.push((context.tick, place, point));
        }
    }

    fn take(&mut self) -> Self::Piece {
        (self.hits.take(), std::mem::take(&mut self.places))
    }
}

/// One for each place that the subject was in.
pub fn trails_of(recording: &Recording, job: &Job) -> Result<Vec<Trail>, Error> {
    let Some(mut subject) = Subject::of(recording, job) else { return Ok(Vec::new()) };
    let mut reader = Reader::new(&recording.source, ReadOptions::default(), job);
    reader.limit_to(Some(subject.paths.clone()));
    let mut builder =
        TrailBuilder { trails: Vec::new(), last: None, points: 0, spacing: subject.view_size * POINT_SPACING };
    let read = reader.read_range(recording.source.span(), |context| {
        let point = subject.follow(context);
        builder.add(context.tick, point, &subject);
        std::ops::ControlFlow::Continue(())
    });
    read.err().map(Stop::into_fault).transpose()?;
    Ok(builder.trails)
}

struct TrailBuilder {
    /// The one that the subject is in comes last.
    trails: Vec<Trail>,
    last: Option<Point>,
    points: usize,
    spacing: f64,
}

impl TrailBuilder {
    fn add(&mut self, tick: Tick, point: Option<Point>, subject: &Subject) {
        let last = std::mem::replace(&mut self.last, point);
        let Some(point) = point else { return };
        let has_moved_on = self.trails.last().is_none_or(|trail| trail.place.part != subject.place.part);
        if has_moved_on {
            let known = self.trails.iter().position(|trail| trail.place == subject.place);
            let trail = known.map_or_else(
                || Trail { place: subject.place.clone(), entered_at: tick, area: Area::at(point), lines: Vec::new() },
                |index| self.trails.remove(index),
            );
            self.trails.push(trail);
        }
        let is_step =
            |last: Point| subject.view_size == 0.0 || (point - last).length() <= subject.view_size * LONGEST_STEP;
        let Some(trail) = self.trails.last_mut() else { return };
        trail.area = trail.area.union(Area::at(point));
        match trail.lines.last_mut().filter(|_| !has_moved_on && last.is_some_and(is_step)) {
            Some(line) if line.last().is_some_and(|(_, kept)| (point - *kept).length() <= self.spacing) => return,
            Some(line) => line.push((tick, point)),
            None => trail.lines.push(vec![(tick, point)]),
        }
        self.points += 1;
        if self.points > MAX_TRAIL_POINTS {
            self.thin();
        }
    }

    /// Drops every other point, and takes the next ones as far apart as these now are.
    fn thin(&mut self) {
        let mut length = 0.0;
        self.points = 0;
        for trail in &mut self.trails {
            for line in &mut trail.lines {
                *line = line.iter().copied().step_by(2).collect();
                length += line.array_windows().map(|[(_, from), (_, to)]| (*to - *from).length()).sum::<f64>();
            }
            let newest = trail.lines.pop();
            trail.lines.retain(|line| line.len() > 1);
            trail.lines.extend(newest);
            self.points += trail.lines.iter().map(Vec::len).sum::<usize>();
        }
        self.spacing = self.spacing.max(length / self.points as f64);
    }
}
