//! The sky, and two ranges of hills that scroll slower than the level.

use tickscope::{Color, Point, Scene};

use super::swing;

pub const SKY: Color = Color::hex(0x1F2A4D);
const STEP_PIXELS: f64 = 10.0;
/// Zoomed out further than this, the hills are left out.
const MOST_STEPS: f64 = 600.0;

struct Range {
    color: Color,
    /// The share of the camera's movement that it follows.
    distance: f64,
    below_center: f64,
    wavelength: f64,
}

const RANGES: [Range; 2] = [
    Range { color: Color::hex(0x243157), distance: 0.8, below_center: -10.0, wavelength: 430.0 },
    Range { color: Color::hex(0x293862), distance: 0.5, below_center: 55.0, wavelength: 270.0 },
];

pub fn draw(scene: &mut Scene, size: Point, camera: Point, [least_x, greatest_x]: [f64; 2]) {
    scene.rect([0, 0], size, SKY);
    let left = least_x.max(0.0);
    let right = greatest_x.min(size.x);
    let is_close_enough = right - left < MOST_STEPS * STEP_PIXELS;
    if !is_close_enough {
        return;
    }
    for range in &RANGES {
        let shift = camera.x * range.distance;
        let horizon = size.y / 2.0 + (camera.y - size.y / 2.0) * range.distance + range.below_center;
        for step in ((left - shift) / STEP_PIXELS).floor() as i32..=((right - shift) / STEP_PIXELS) as i32 {
            let along = f64::from(step) * STEP_PIXELS;
            let top =
                (horizon - 26.0 * swing(along / range.wavelength) - 11.0 * swing(along / 97.0)).clamp(0.0, size.y);
            let from = (along + shift).max(0.0);
            let to = (along + shift + STEP_PIXELS + 0.5).min(size.x);
            if from < to {
                scene.rect([from, top], [to - from, size.y - top], range.color);
            }
        }
    }
}
