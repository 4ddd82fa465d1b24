//! A driver that only gives commands: it aims down the road, and brakes for what is coming.

use tickscope::{DebugShape, visual_log};

use super::car::{Car, Commands, Motion};
use super::layout::Layout;
use super::track::{Surface, Track};
use super::tuning::Tuning;
use super::vector::{angle_of, wrapped};

/// It aims this far ahead, plus this many ticks' travel.
const AIM_PIXELS: f64 = 22.0;
const AIM_TICKS: f64 = 9.0;
const SIGHT_PIXELS: f64 = 300.0;
const JUMP_TICKS_AHEAD: f64 = 3.0;

pub fn drive(car: &Car, track: &Track, tuning: &Tuning) -> Commands {
    let layout = track.layout();
    // Keeping to its side of the grid spreads a field of ghosts over the road.
    let lane = Layout::grid_place(track.slot.unwrap_or(1)).1 * 0.5;
    let (target, _) = layout.place(car.progress + AIM_PIXELS + AIM_TICKS * car.speed, lane);
    let wanted = angle_of(if car.motion == Motion::Air { car.velocity() } else { target - car.position() });
    let steer = (wrapped(wanted - car.heading) / tuning.turn_rate / 4.0).clamp(-1.0, 1.0);

    let (first, along) = layout.piece_at(car.progress);
    let mut ahead = -along;
    let mut limit = f64::INFINITY;
    let mut jump = false;
    for piece in layout.pieces.iter().cycle().skip(first).take(layout.pieces.len()) {
        if ahead > SIGHT_PIXELS {
            break;
        }
        let in_the_bend = (tuning.grip_on(piece.surface) * piece.radius).sqrt().min(tuning.turn_rate * piece.radius)
            * tuning.autopilot_daring;
        limit = limit.min((in_the_bend * in_the_bend + 2.0 * tuning.brakes * ahead.max(0.0)).sqrt());
        jump |= piece.surface == Surface::Gap && ahead < JUMP_TICKS_AHEAD * car.speed;
        ahead += piece.length;
    }
    visual_log!("ai", DebugShape::ray(car.position(), target), "aims here, at a speed of up to {:.2}", { limit });
    Commands { throttle: car.speed < limit, brake: car.speed > limit * 1.04, jump, fire: false, steer }
}
