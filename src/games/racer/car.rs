//! The car: one large tyre that rolls freely and resists moving sideways, up to its grip.
//! Slides and bad landings are what happens past that limit; nothing else makes them.

use serde::{Deserialize, Serialize};
use tickscope::{DebugShape, Input, Point, event, transition, visual_log};

use super::layout::Layout;
use super::track::{Surface, Track};
use super::tuning::Tuning;
use super::vector::{across, dot, length, unit, wrapped};

/// A car steers at its full rate from this speed up.
const FULL_LOCK_SPEED: f64 = 1.5;
const FASTEST_REVERSE: f64 = 1.2;
/// Sideways speed that counts as a slide.
const SLIDE_SPEED: f64 = 0.35;
pub const FALL_DEPTH: f64 = 60.0;
/// A car that has fallen comes back at most this far before where it left the road.
const RUN_UP_PIXELS: f64 = 260.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Commands {
    pub throttle: bool,
    pub brake: bool,
    pub jump: bool,
    pub fire: bool,
    pub steer: f64,
}

impl Commands {
    pub fn of(input: &Input) -> Self {
        let [throttle, brake, jump, fire] = ["throttle", "brake", "jump", "fire"].map(|button| input.held(button));
        Self { throttle, brake, jump, fire, steer: input.axis("steer") }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self { jump: true, .. } => "jump",
            Self { brake: true, .. } => "brake",
            Self { throttle: true, .. } => "throttle",
            _ => "",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Car {
    pub x: f64,
    pub y: f64,
    pub height: f64,
    pub vx: f64,
    pub vy: f64,
    pub climb: f64,
    pub heading: f64,
    pub speed: f64,
    pub motion: Motion,
    /// These four are of the road that it last touched.
    pub surface: Surface,
    pub segment: usize,
    /// Along the road from the line, over all laps; negative on the grid.
    pub progress: f64,
    /// From 1.
    pub lap: u32,
    pub falls: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    Grip,
    Slide,
    Air,
    Fall,
}

impl Car {
    pub fn on_the_grid(track: &Track) -> Self {
        let (distance, share) = Layout::grid_place(track.slot.unwrap_or(1));
        Self::at_rest(track.layout(), distance, share)
    }

    fn at_rest(layout: &Layout, progress: f64, share_to_the_right: f64) -> Self {
        let (Point { x, y }, heading) = layout.place(progress, share_to_the_right);
        let piece = &layout.pieces[layout.piece_at(progress).0];
        let surface = piece.surface;
        let segment = piece.segment;
        let lap = lap_at(progress, layout);
        Self {
            x,
            y,
            height: 0.0,
            vx: 0.0,
            vy: 0.0,
            climb: 0.0,
            heading,
            speed: 0.0,
            motion: Motion::Grip,
            surface,
            segment,
            progress,
            lap,
            falls: 0,
        }
    }

    pub fn position(&self) -> Point {
        Point { x: self.x, y: self.y }
    }

    pub fn velocity(&self) -> Point {
        Point { x: self.vx, y: self.vy }
    }

    pub fn step(&mut self, commands: Commands, track: &Track, tuning: &Tuning) {
        match self.motion {
            Motion::Grip | Motion::Slide => self.roll(commands, tuning),
            Motion::Air => self.heading = wrapped(self.heading + commands.steer * tuning.turn_rate),
            Motion::Fall => {}
        }
        if matches!(self.motion, Motion::Air | Motion::Fall) {
            self.climb -= tuning.gravity;
            self.height += self.climb;
        }
        self.x += self.vx;
        self.y += self.vy;
        self.speed = length(self.velocity());
        match self.motion {
            Motion::Air if self.height > 0.0 => {}
            Motion::Fall if self.height > -FALL_DEPTH => {}
            Motion::Fall => self.come_back(track.layout()),
            _ => self.touch_down(track),
        }
    }

    fn roll(&mut self, commands: Commands, tuning: &Tuning) {
        let lock = (dot(self.velocity(), unit(self.heading)) / FULL_LOCK_SPEED).clamp(-1.0, 1.0);
        self.heading = wrapped(self.heading + commands.steer * tuning.turn_rate * lock);
        let forwards = unit(self.heading);
        let drag = tuning.drag + if self.surface == Surface::Dirt { tuning.dirt_drag } else { 0.0 };
        let mut rolling = dot(self.velocity(), forwards);
        let mut sideways = dot(self.velocity(), across(forwards));

        rolling += if commands.throttle { tuning.power } else { 0.0 } - rolling * drag;
        if commands.brake && rolling > -FASTEST_REVERSE {
            rolling -= tuning.brakes;
        }
        sideways -= sideways.abs().min(tuning.grip_on(self.surface)).copysign(sideways);
        Point { x: self.vx, y: self.vy } = forwards * rolling + across(forwards) * sideways;

        let (next, reason) = match sideways.abs() {
            _ if commands.jump => (Motion::Air, "jumped"),
            slip if slip > SLIDE_SPEED => (Motion::Slide, "asked more than the tyre's grip"),
            _ => (Motion::Grip, "the tyre bit"),
        };
        self.climb = if commands.jump { tuning.jump_speed } else { 0.0 };
        transition(&mut self.motion, next, reason);
    }

    fn touch_down(&mut self, track: &Track) {
        let layout = track.layout();
        let Some((piece, distance)) = layout.road_under(self.position(), self.progress) else {
            visual_log!("probes", DebugShape::point(self.position()), "no road here");
            event!("fell", segment = self.segment);
            return transition(&mut self.motion, Motion::Fall, "no road under it");
        };
        visual_log!("probes", DebugShape::point(self.position()), "on {:?}, segment {}", piece.surface, piece.segment);
        // The shorter way round: so a cut counts, and so does driving backwards over the line.
        self.progress +=
            (distance - self.progress + layout.length / 2.0).rem_euclid(layout.length) - layout.length / 2.0;
        let lap = lap_at(self.progress, layout).min(track.laps);
        if lap > self.lap {
            event!("lap", number = lap);
        }
        self.lap = lap;
        self.segment = piece.segment;
        self.height = 0.0;
        self.climb = 0.0;
        transition(&mut self.surface, piece.surface, "the road changed");
        if self.motion == Motion::Air {
            let is_crooked = dot(self.velocity(), across(unit(self.heading))).abs() > SLIDE_SPEED;
            let (next, reason) = if is_crooked { (Motion::Slide, "landed crooked") } else { (Motion::Grip, "landed") };
            transition(&mut self.motion, next, reason);
        }
    }

    /// To the segment that it last touched, with room for a run-up.
    fn come_back(&mut self, layout: &Layout) {
        let start =
            layout.pieces.iter().find(|piece| piece.segment == self.segment).map_or(0.0, |piece| piece.distance);
        let into_segment = (self.progress - start).rem_euclid(layout.length);
        let progress = self.progress - (into_segment - 1.0).clamp(0.0, RUN_UP_PIXELS);
        *self = Self {
            motion: self.motion,
            falls: self.falls.saturating_add(1),
            lap: self.lap,
            ..Self::at_rest(layout, progress, 0.0)
        };
        transition(&mut self.motion, Motion::Grip, "put back on the road");
    }

    /// Keeps its place if there is still road there, and else its share of the lap.
    pub fn move_to(&mut self, track: &Track, previous: &Track) {
        self.progress *= track.layout().length / previous.layout().length;
        if matches!(self.motion, Motion::Grip | Motion::Slide)
            && track.layout().road_under(self.position(), self.progress).is_none()
        {
            *self = Self { falls: self.falls, ..Self::at_rest(track.layout(), self.progress, 0.0) };
        }
        self.segment = track.layout().pieces[track.layout().piece_at(self.progress).0].segment;
    }
}

fn lap_at(progress: f64, layout: &Layout) -> u32 {
    ((progress / layout.length) as u32).saturating_add(1)
}

impl Tuning {
    pub fn grip_on(&self, surface: Surface) -> f64 {
        if surface == Surface::Ice { self.grip * self.ice_grip } else { self.grip }
    }
}
