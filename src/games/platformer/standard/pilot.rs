//! Which entity each person controls.

use serde::{Deserialize, Serialize};
use tickscope::{Input, transition};

use super::super::Platformer;
use super::super::patrol::PatrolMotion;
use super::flyers::{BatMotion, MissileMotion};

const PICK_PIXELS: f64 = 16.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Pilot {
    pub entity: Entity,
    /// A held button switches once.
    was_switching: bool,
}

/// A person's own player or missile, or anyone's enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entity {
    #[default]
    Player,
    Missile,
    Patrol(usize),
    Bat(usize),
}

impl Platformer {
    /// Where the entity is, if it is in play.
    pub fn position_of(&self, entity: Entity, person: usize) -> Option<(f64, f64)> {
        match entity {
            Entity::Player => self.players.get(person).map(|player| (player.x, player.y)),
            Entity::Missile => self
                .missiles
                .get(person)
                .filter(|missile| missile.motion == MissileMotion::Fly)
                .map(|missile| (missile.x, missile.y)),
            Entity::Patrol(index) => self
                .patrols
                .get(index)
                .filter(|patrol| patrol.motion != PatrolMotion::Dead)
                .map(|patrol| (patrol.x, patrol.y)),
            Entity::Bat(index) => {
                self.bats.get(index).filter(|bat| bat.motion != BatMotion::Dead).map(|bat| (bat.x, bat.y))
            }
        }
    }

    /// What is in play and is not someone else's.
    fn on_offer(&self, person: usize) -> impl DoubleEndedIterator<Item = (Entity, (f64, f64))> {
        let enemies = (0..self.patrols.len()).map(Entity::Patrol).chain((0..self.bats.len()).map(Entity::Bat));
        let is_free = move |entity: &Entity| {
            self.pilots.iter().enumerate().all(|(other, pilot)| other == person || pilot.entity != *entity)
        };
        let all = [Entity::Player, Entity::Missile].into_iter().chain(enemies.filter(is_free));
        all.filter_map(move |entity| Some((entity, self.position_of(entity, person)?)))
    }

    pub(super) fn switch_control(&mut self, person: usize, input: &Input) {
        let Some(Pilot { entity: current, was_switching }) = self.pilots.get(person).copied() else { return };
        let [previous, next, pick] = ["previous", "next", "pick"].map(|button| input.held(button));
        let offers = || self.on_offer(person);
        let is_other = |(entity, _): &(Entity, (f64, f64))| *entity != current;
        let picked_point = if pick { input.pointer() } else { None };
        let chosen = match picked_point {
            _ if self.position_of(current, person).is_none() => Some((Entity::Player, "it is out of play")),
            _ if was_switching => None,
            Some([x, y]) => {
                let distances = offers().map(|(entity, at)| (entity, (at.0 - x).abs().max((at.1 - y).abs())));
                let nearest =
                    distances.filter(|(_, distance)| *distance <= PICK_PIXELS).min_by(|a, b| a.1.total_cmp(&b.1));
                nearest.map(|(entity, _)| (entity, "clicked"))
            }
            None if next => offers().chain(offers()).skip_while(is_other).nth(1).map(|(entity, _)| (entity, "next")),
            None if previous => {
                offers().chain(offers()).rev().skip_while(is_other).nth(1).map(|(entity, _)| (entity, "previous"))
            }
            None => None,
        };
        let pilot = &mut self.pilots[person];
        pilot.was_switching = previous || next || pick;
        if let Some((entity, reason)) = chosen {
            transition(&mut pilot.entity, entity, reason);
        }
    }
}
