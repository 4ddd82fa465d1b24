//! What happens when a player or a missile meets an enemy.

use tickscope::{event, transition};

use super::super::Platformer;
use super::super::grid::Terrain;
use super::super::level::Level;
use super::super::patrol::PatrolMotion;
use super::super::player::{Motion, Player};
use super::super::tuning::{Rules, Tuning};
use super::flyers::{BatMotion, Missile, MissileMotion};
use super::mover;

/// From centre to centre. A little less than the boxes, so that a graze is forgiven.
const TOUCH_PIXELS: (f64, f64) = (10.0, 13.0);
/// The share of a jump with which a player leaves an enemy that it has landed on.
const STOMP_BOUNCE: f64 = 0.8;
const KILL_SCORE: u32 = 10;

impl Platformer {
    pub(super) fn resolve_encounters(&mut self, level: &Level, tuning: &Tuning) {
        let terrain = Terrain::new(level, Rules::Standard, &self.open_doors, &[]);
        for (player, missile) in self.players.iter_mut().zip(&mut self.missiles) {
            for patrol in self.patrols.iter_mut().filter(|patrol| patrol.motion != PatrolMotion::Dead) {
                let end = meet(player, missile, (patrol.x, patrol.y), "a patrol", &terrain, tuning);
                if let Some(reason) = end {
                    transition(&mut patrol.motion, PatrolMotion::Dead, reason);
                }
            }
            for bat in self.bats.iter_mut().filter(|bat| bat.motion != BatMotion::Dead) {
                let end = meet(player, missile, (bat.x, bat.y), "a bat", &terrain, tuning);
                if let Some(reason) = end {
                    transition(&mut bat.motion, BatMotion::Dead, reason);
                }
            }
        }
    }
}

/// Returns what killed the enemy, if anything did.
#[inline]
fn meet(
    player: &mut Player,
    missile: &mut Missile,
    (x, y): (f64, f64),
    enemy: &'static str,
    terrain: &Terrain<'_>,
    tuning: &Tuning,
) -> Option<&'static str> {
    let touches = |own_x: f64, own_y: f64| (own_x - x).abs() < TOUCH_PIXELS.0 && (own_y - y).abs() < TOUCH_PIXELS.1;
    let cause = if missile.motion == MissileMotion::Fly && touches(missile.x, missile.y) {
        missile.explode("hit an enemy");
        "shot"
    } else if !touches(player.x, player.y) {
        return None;
    } else if player.vy > 0.0 && player.y - player.vy < y {
        player.vy = -tuning.jump_speed * STOMP_BOUNCE;
        transition(&mut player.motion, Motion::Jump, "bounced off an enemy");
        "stomped"
    } else {
        mover::kill(player, enemy, terrain);
        return None;
    };
    player.score = player.score.saturating_add(KILL_SCORE);
    event!("killed", enemy = enemy, how = cause);
    Some(cause)
}
