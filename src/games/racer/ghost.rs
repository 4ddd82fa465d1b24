//! A recorded run. It holds the path, not the inputs, so that no later tuning or rule can move it.

use std::f64::consts::TAU;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::car::Car;
use super::vector::wrapped;

pub const TICKS_A_SAMPLE: u32 = 6;
/// How finely x, y, height, heading and progress are kept.
const UNITS: [f64; 5] = [0.5, 0.5, 1.0, TAU / 128.0, 2.0];
/// A longer move between samples is a car being put back on the road, and is not smoothed.
const LONGEST_MOVE_PIXELS: f64 = 120.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Driver {
    Player,
    Ai,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ghost {
    pub driver: Driver,
    /// The fingerprint of the track that it was driven on.
    pub track: String,
    pub slot: u8,
    pub finish_ticks: u32,
    /// For each sample, how much each quantity's step differs from its last. Nearly all fit one byte.
    path: Vec<i32>,
    #[serde(skip)]
    poses: OnceLock<Vec<Pose>>,
}

impl PartialEq for Ghost {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Pose {
    pub x: f64,
    pub y: f64,
    pub height: f64,
    pub heading: f64,
    pub progress: f64,
}

impl Pose {
    pub fn of(car: &Car) -> Self {
        Self { x: car.x, y: car.y, height: car.height, heading: car.heading, progress: car.progress }
    }

    fn to_array(self) -> [f64; 5] {
        [self.x, self.y, self.height, self.heading, self.progress]
    }

    fn from_array([x, y, height, heading, progress]: [f64; 5]) -> Self {
        Self { x, y, height, heading, progress }
    }
}

impl Ghost {
    /// `samples` are [`TICKS_A_SAMPLE`] apart, from the start.
    pub fn new(driver: Driver, track: String, slot: u8, finish_ticks: u32, samples: &[Pose]) -> Self {
        let mut path = Vec::new();
        let mut values = [0_i32; 5];
        let mut steps = [0_i32; 5];
        let mut heading = 0.0;
        for sample in samples {
            // Unwound, so that a turn past π is a small step.
            heading += wrapped(sample.heading - heading);
            for (index, exact) in (Pose { heading, ..*sample }).to_array().into_iter().enumerate() {
                let step = ((exact / UNITS[index]).round() as i32).wrapping_sub(values[index]);
                path.push(step.wrapping_sub(steps[index]));
                values[index] = values[index].wrapping_add(step);
                steps[index] = step;
            }
        }
        Self { driver, track, slot, finish_ticks, path, poses: OnceLock::new() }
    }

    pub fn pose_at(&self, clock: u32) -> Pose {
        let poses = self.poses.get_or_init(|| self.decode());
        let index = (clock / TICKS_A_SAMPLE) as usize;
        let Some([before, after]) = poses.get(index..).and_then(<[Pose]>::first_chunk) else {
            return poses.last().copied().unwrap_or_default();
        };
        let is_put_back = (after.x - before.x).abs() + (after.y - before.y).abs() > LONGEST_MOVE_PIXELS;
        let share = if is_put_back { 0.0 } else { f64::from(clock % TICKS_A_SAMPLE) / f64::from(TICKS_A_SAMPLE) };
        let before = before.to_array();
        let after = after.to_array();
        Pose::from_array(std::array::from_fn(|index| before[index] + (after[index] - before[index]) * share))
    }

    fn decode(&self) -> Vec<Pose> {
        let mut values = [0_i32; 5];
        let mut steps = [0_i32; 5];
        let next = |changes: &[i32; 5]| {
            Pose::from_array(std::array::from_fn(|index| {
                steps[index] = steps[index].wrapping_add(changes[index]);
                values[index] = values[index].wrapping_add(steps[index]);
                f64::from(values[index]) * UNITS[index]
            }))
        };
        self.path.as_chunks().0.iter().map(next).collect()
    }
}
