//! Moving platforms and lifts. They hold from above, and carry whoever stands on them.

use serde::{Deserialize, Serialize};
use tickscope::transition;

use super::super::Platformer;
use super::super::grid::{Corners, Terrain, edge};
use super::super::level::{Level, PlatformKind, Route};
use super::super::player::{Motion, Player};
use super::super::tuning::Rules;
use super::collision::{self, LadderTops};

/// A shuttle rests this long at each end, and a lift before it goes back.
const REST_TICKS: u16 = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Platform {
    /// Its top left corner.
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub motion: PlatformMotion,
    /// From 0 at the start of its route to 1 at the end.
    progress: f64,
    rest_ticks_left: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PlatformMotion {
    Rest,
    Out,
    Back,
}

impl Platform {
    pub fn new(route: &Route) -> Self {
        let x = edge(route.from.0);
        let y = edge(route.from.1);
        let width = edge(route.width.into());
        Self { x, y, width, motion: PlatformMotion::Rest, progress: 0.0, rest_ticks_left: 0 }
    }

    pub fn spans(&self, x: f64) -> bool {
        self.x <= x && x < self.x + self.width
    }

    fn bears(&self, player: &Player) -> bool {
        let is_over = self.spans(player.x - Corners::LEFT) || self.spans(player.x + Corners::RIGHT);
        is_over && (player.y + Corners::FEET - self.y).abs() < 1.0 && player.vy >= 0.0
    }

    fn step(&mut self, route: &Route, is_ridden: bool) {
        use PlatformMotion::{Back, Out, Rest};
        let is_lift = route.kind == PlatformKind::Lift;
        self.rest_ticks_left = if is_lift && is_ridden { REST_TICKS } else { self.rest_ticks_left.saturating_sub(1) };
        let (next, reason) = match self.motion {
            Out if self.progress >= 1.0 => (Rest, "reached the end"),
            Back if self.progress <= 0.0 => (Rest, "reached the start"),
            _ if is_lift && is_ridden && self.progress < 1.0 => (Out, "stood on"),
            Out if is_lift => (Rest, "left empty"),
            Rest if self.rest_ticks_left == 0 && self.progress > 0.0 => (Back, "rested"),
            Rest if self.rest_ticks_left == 0 && !is_lift => (Out, "rested"),
            same => (same, ""),
        };
        if next == Rest && self.motion != Rest {
            self.rest_ticks_left = REST_TICKS;
        }
        transition(&mut self.motion, next, reason);

        let across = edge(route.to.0 - route.from.0);
        let down = edge(route.to.1 - route.from.1);
        let share = (route.speed.abs() / (across * across + down * down).sqrt()).min(1.0);
        self.progress = (self.progress
            + match next {
                Out => share,
                Back => -share,
                Rest => 0.0,
            })
        .clamp(0.0, 1.0);
        self.x = edge(route.from.0) + across * self.progress;
        self.y = edge(route.from.1) + down * self.progress;
    }
}

impl Platformer {
    pub(super) fn move_platforms(&mut self, level: &Level) {
        let walls = Terrain::new(level, Rules::Standard, &self.open_doors, &[]);
        for (platform, route) in self.platforms.iter_mut().zip(&level.platforms) {
            let before = platform.clone();
            platform.step(route, self.players.iter().any(|player| before.bears(player)));
            for player in &mut self.players {
                // A rising platform also catches one who is falling just above it.
                let is_caught =
                    player.motion == Motion::Fall && (platform.y..before.y).contains(&(player.y + Corners::BOTTOM));
                if before.bears(player) || (is_caught && platform.spans(player.x)) {
                    let speed = (player.vx, player.vy);
                    player.vy = platform.y - Corners::FEET - player.y;
                    collision::move_vertically(player, &walls, LadderTops::Solid);
                    collision::move_horizontally(player, platform.x - before.x, false, &walls);
                    (player.vx, player.vy) = speed;
                }
            }
        }
    }
}
