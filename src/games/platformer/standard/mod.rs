//! The Standard rules. Every entity is moved by commands, which come from whoever controls it or else from the AI.

mod ai;
mod collision;
mod encounters;
mod flyers;
mod jetpack;
mod mover;
mod pilot;
mod platform;

pub use flyers::{Bat, BatMotion, Missile, MissileMotion};
pub use jetpack::{Burner, Jetpack};
pub use pilot::{Entity, Pilot};
pub use platform::Platform;

use tickscope::{Input, Setup, event, report_command};

use super::Platformer;
use super::commands::Commands;
use super::grid::{Cell, Terrain};
use super::level::Level;
use super::player::Player;
use super::probes;
use super::tuning::{Rules, Tuning};

const GATE_REACH_PIXELS: f64 = 26.0;
const TOUCH_PIXELS: f64 = 12.0;

impl Platformer {
    pub(super) fn step_standard(&mut self, setup: &Setup<Self>, inputs: &[Input]) {
        let level = setup.level().stage(self.stage);
        let tuning = setup.tuning();
        let deaths = |game: &Self| game.players.iter().map(|player| u64::from(player.deaths)).sum::<u64>();
        let deaths_before = deaths(self);
        for (index, input) in inputs.iter().enumerate() {
            self.switch_control(index, input);
        }
        self.move_platforms(level);
        self.move_entities(level, tuning, inputs);
        self.resolve_encounters(level, tuning);
        if level.coins_reset_on_death && deaths(self) > deaths_before {
            self.pickups.restore_coins(level);
        }
        self.use_fixtures(setup, level);
    }

    fn move_entities(&mut self, level: &Level, tuning: &Tuning, inputs: &[Input]) {
        let Self { players, patrols, bats, missiles, pilots, platforms, open_doors, .. } = self;
        let terrain = Terrain::new(level, Rules::Standard, open_doors, platforms);
        let from_a_person = |entity| {
            pilots.iter().zip(inputs).find(|(pilot, _)| pilot.entity == entity).map(|(_, input)| Commands::of(input))
        };
        let from_the_ai = |collection, index, commands: Commands| {
            report_command(collection, index, commands.label());
            commands
        };

        for (index, ((player, missile), (pilot, input))) in
            players.iter_mut().zip(missiles).zip(pilots.iter().zip(inputs)).enumerate()
        {
            let own = |entity| (pilot.entity == entity).then(|| Commands::of(input));
            let commands = own(Entity::Player).unwrap_or_default();
            mover::step(player, commands, &terrain, tuning);
            let steering = own(Entity::Missile)
                .unwrap_or_else(|| from_the_ai("missiles", index, ai::guide(missile, input.pointer())));
            missile.step(Commands { fire: commands.fire, ..steering }, player, &terrain, tuning);
        }
        probes::patrols(patrols, &terrain);
        for (index, patrol) in patrols.iter_mut().enumerate() {
            let commands = from_a_person(Entity::Patrol(index))
                .unwrap_or_else(|| from_the_ai("patrols", index, ai::patrol(patrol, &terrain)));
            patrol.step(commands, &terrain, tuning);
        }
        for (index, (bat, roost)) in bats.iter_mut().zip(&level.bats).enumerate() {
            let commands = from_a_person(Entity::Bat(index))
                .unwrap_or_else(|| from_the_ai("bats", index, ai::hunt(bat, *roost, players)));
            bat.step(commands, *roost, &terrain, tuning);
        }
    }

    /// Gates, the jetpack and the exit.
    fn use_fixtures(&mut self, setup: &Setup<Self>, level: &Level) {
        let is_near = |player: &Player, cell: Cell, reach: f64| {
            let (x, y) = cell.spawn_point();
            (player.x - x).abs().max((player.y - y).abs()) <= reach
        };
        let keys_taken = level.keys.len().saturating_sub(self.pickups.keys.len());
        for gate in level.gates.iter().filter(|gate| gate.keys <= keys_taken) {
            if !self.open_doors.contains(&gate.at)
                && self.players.iter().any(|player| is_near(player, gate.at, GATE_REACH_PIXELS))
            {
                self.open_doors.push(gate.at);
                event!("gate", at = gate.at);
            }
        }
        for player in self.players.iter_mut().filter(|player| player.jetpack.is_none()) {
            if level.jetpack.is_some_and(|cell| is_near(player, cell, TOUCH_PIXELS)) {
                player.jetpack = Some(Jetpack::full(setup.tuning()));
                event!("jetpack");
            }
        }
        if !self.won
            && level.exit.is_some_and(|exit| self.players.iter().any(|player| is_near(player, exit, TOUCH_PIXELS)))
        {
            event!("exit", level = level.name);
            match setup.level().following.get(usize::from(self.stage)) {
                Some(next) => self.enter(next),
                None => self.win(),
            }
        }
    }

    fn enter(&mut self, level: &Level) {
        self.stage += 1;
        self.populate(level);
        self.pilots.fill(Pilot::default());
        self.missiles.fill(Missile::default());
        for player in &mut self.players {
            let Player { coins, keys, deaths, score, .. } = *player;
            *player = Player { coins, keys, deaths, score, ..Player::at(level.player) };
        }
    }
}
