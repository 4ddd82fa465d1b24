//! A tile platformer with two rule sets: Classic, bugs included, and Standard.

mod classic;
mod draw;
mod grid;
mod import;
mod level;
mod patrol;
mod pickups;
mod player;
mod reload;
mod standard;
mod tuning;

use serde::{Deserialize, Serialize};
use tickscope::{Error, Game, Input, Loader, Scene, Setup, Spec};

use grid::{Cell, Terrain};
use level::Level;
use patrol::Patrol;
use pickups::Pickups;
use player::{Commands, Player};
use tuning::{Rules, Tuning};

#[derive(Clone, Serialize, Deserialize)]
pub struct Platformer {
    players: Vec<Player>,
    patrols: Vec<Patrol>,
    pickups: Pickups,
    open_doors: Vec<Cell>,
    won: bool,
}

impl Game for Platformer {
    type Level = Level;
    type Tuning = Tuning;
    type Command = ();

    fn spec() -> Spec<Self> {
        let spec = Spec::new("platformer")
            .version(env!("CARGO_PKG_VERSION"))
            .ticks_per_second(30)
            .players(1..=4)
            .button("left", &["Left"])
            .button("right", &["Right"])
            .button("up", &["Up"])
            .button("down", &["Down"])
            .button("jump", &["Space"])
            .keys(1, "left", &["A"])
            .keys(1, "right", &["D"])
            .keys(1, "up", &["W"])
            .keys(1, "down", &["S"])
            .keys(1, "jump", &["Q"])
            .alias("player", "players[0]")
            .clone_snapshots();
        tuning::describe(spec)
    }

    fn new(setup: &Setup<Self>) -> Self {
        let level = setup.level();
        Self {
            players: vec![Player::at(level.player); setup.players()],
            patrols: level.patrols.iter().map(Patrol::new).collect(),
            pickups: Pickups::of(level),
            open_doors: Vec::new(),
            won: false,
        }
    }

    fn step(&mut self, setup: &Setup<Self>, inputs: &[Input]) {
        let (level, tuning) = (setup.level(), setup.tuning());
        let terrain = Terrain::new(level, tuning.rules, &self.open_doors);
        let deaths_before = deaths(&self.players);
        for (player, input) in self.players.iter_mut().zip(inputs) {
            match tuning.rules {
                Rules::Classic => classic::step(player, Commands::from(input), &terrain, tuning),
                Rules::Standard => standard::step(player, Commands::from(input), &terrain, tuning),
            }
        }
        self.patrols.iter_mut().for_each(|patrol| patrol.step(&terrain, tuning));
        if tuning.rules == Rules::Standard && level.coins_reset_on_death && deaths(&self.players) > deaths_before {
            self.pickups.restore_coins(level);
        }
        for player in &mut self.players {
            self.pickups.collect(player, &mut self.open_doors, tuning);
        }
        if !self.won && self.pickups.coins.is_empty() && !level.coins.is_empty() {
            self.won = true;
            tickscope::event!("won");
        }
    }

    fn draw(&self, setup: &Setup<Self>, scene: &mut Scene) {
        draw::everything(self, setup, scene);
    }

    fn level_changed(&mut self, setup: &Setup<Self>, previous: &Level) {
        self.adopt(setup.level(), previous, setup.tuning().rules);
    }

    fn load_level(loader: &mut Loader) -> Result<Level, Error> {
        Level::load(loader)
    }
}

fn deaths(players: &[Player]) -> u32 {
    players.iter().map(|player| player.deaths).sum()
}
