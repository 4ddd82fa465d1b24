//! A tile platformer with two rule sets: Classic, bugs included, and Standard.

mod classic;
mod commands;
mod draw;
mod grid;
mod import;
mod level;
mod patrol;
mod pickups;
mod player;
mod probes;
mod reload;
mod standard;
mod tiles;
mod tuning;

use serde::{Deserialize, Serialize};
use tickscope::{Error, Game, Input, Loader, Scene, Setup, Spec};

use commands::Commands;
use grid::{Cell, Terrain};
use level::Level;
use patrol::Patrol;
use pickups::Pickups;
use player::Player;
use standard::{Bat, Missile, Pilot, Platform};
use tuning::{Rules, Tuning};

const TICKS_PER_SECOND: u32 = 30;

#[derive(Clone, Serialize, Deserialize)]
pub struct Platformer {
    players: Vec<Player>,
    patrols: Vec<Patrol>,
    pickups: Pickups,
    open_doors: Vec<Cell>,
    won: bool,
    /// How many exits have been gone through.
    stage: u16,
    bats: Vec<Bat>,
    platforms: Vec<Platform>,
    /// One of each for each player, under Standard rules.
    pilots: Vec<Pilot>,
    missiles: Vec<Missile>,
}

impl Game for Platformer {
    type Level = Level;
    type Tuning = Tuning;
    type Command = ();

    fn spec() -> Spec<Self> {
        let spec = Spec::new("platformer")
            .version(env!("CARGO_PKG_VERSION"))
            .ticks_per_second(TICKS_PER_SECOND)
            .players(1..=4);
        tuning::describe(commands::declare(spec))
            .alias("player", "players[0]")
            .goal("reaches the exit", "event(exit) || won")
            .measure("finish time", "first(event(exit) || won)")
            .measure("deaths", "final(player.deaths)")
            .measure("coins", "final(player.coins)")
            .measure(
                "jump height",
                "total(prev(player.y) - player.y, player.motion == Jump) / times(player.motion == Jump)",
            )
            .measure("air time", "ticks(player.surface == Air)")
            .outcome_names(pickups::LOOT_OUTCOME, &pickups::LOOT.map(|(name, _)| name))
            .clone_snapshots()
    }

    fn new(setup: &Setup<Self>) -> Self {
        let players = vec![Player::at(setup.level().player); setup.players()];
        let mut game = Self {
            players,
            patrols: Vec::new(),
            pickups: Default::default(),
            open_doors: Default::default(),
            won: false,
            stage: 0,
            bats: Vec::new(),
            platforms: Vec::new(),
            pilots: Vec::new(),
            missiles: Vec::new(),
        };
        game.populate(setup.level());
        game.tuning_changed(setup);
        game
    }

    fn step(&mut self, setup: &Setup<Self>, inputs: &[Input]) {
        let level = setup.level().stage(self.stage);
        let tuning = setup.tuning();
        match tuning.rules {
            Rules::Classic => {
                let terrain = Terrain::new(level, Rules::Classic, &self.open_doors, &[]);
                for (player, input) in self.players.iter_mut().zip(inputs) {
                    classic::step(player, Commands::of_movement(input), &terrain, tuning);
                }
                probes::patrols(&self.patrols, &terrain);
                for patrol in &mut self.patrols {
                    patrol.step_classic(&terrain);
                }
            }
            Rules::Standard => self.step_standard(setup, inputs),
        }
        let level = setup.level().stage(self.stage);
        for player in &mut self.players {
            self.pickups.collect(player, &mut self.open_doors, tuning);
        }
        let is_won_by_coins = tuning.rules == Rules::Classic || level.exit.is_none();
        if is_won_by_coins && self.pickups.coins.is_empty() && !level.coins.is_empty() {
            self.win();
        }
    }

    fn draw(&self, setup: &Setup<Self>, scene: &mut Scene) {
        draw::everything(self, setup, scene);
    }

    fn load_level(loader: &mut Loader) -> Result<Level, Error> {
        Level::load(loader)
    }

    fn built_in_level(loader: &mut Loader) -> Result<Level, Error> {
        loader.choose(&level::BUILT_IN.map(|(name, _)| name)).map(Level::built_in)
    }

    fn level_changed(&mut self, setup: &Setup<Self>, previous: &Level) {
        self.adopt(setup.level().stage(self.stage), previous.stage(self.stage), setup.tuning().rules);
    }

    fn tuning_changed(&mut self, setup: &Setup<Self>) {
        let count = if setup.tuning().rules == Rules::Standard { self.players.len() } else { 0 };
        self.pilots.resize(count, Pilot::default());
        self.missiles.resize(count, Missile::default());
    }
}

impl Platformer {
    /// Puts everything but the players where the level says.
    fn populate(&mut self, level: &Level) {
        self.patrols = level.patrols.iter().map(Patrol::new).collect();
        self.bats = level.bats.iter().copied().map(Bat::new).collect();
        self.platforms = level.platforms.iter().map(Platform::new).collect();
        self.pickups = Pickups::of(level);
        self.open_doors = Vec::with_capacity(level.keys.len() + level.gates.len());
    }

    fn win(&mut self) {
        if !std::mem::replace(&mut self.won, true) {
            tickscope::event!("won");
        }
    }
}
