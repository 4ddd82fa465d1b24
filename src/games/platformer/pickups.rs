//! Coins, keys and the loot that coins drop.

use serde::{Deserialize, Serialize};
use tickscope::{event, report_outcome, rng};

use super::grid::Cell;
use super::level::{Key, Level};
use super::player::Player;
use super::tuning::{LootRoll, Rules, Tuning};

const CLASSIC_REACH_PIXELS: f64 = 6.0;
/// Whatever the player is seen to touch.
const REACH_PIXELS: f64 = 10.0;

/// Each is meant to be as likely as the others.
pub const LOOT: [(&str, u32); 4] = [("copper", 1), ("silver", 5), ("gold", 20), ("gem", 100)];
pub const LOOT_OUTCOME: &str = "loot item";

/// What is still to be collected.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Pickups {
    pub coins: Vec<Cell>,
    pub keys: Vec<Key>,
}

impl Pickups {
    pub fn of(level: &Level) -> Self {
        Self { coins: level.coins.clone(), keys: level.keys.clone() }
    }

    pub fn restore_coins(&mut self, level: &Level) {
        self.coins.clone_from(&level.coins);
    }

    pub fn collect(&mut self, player: &mut Player, open_doors: &mut Vec<Cell>, tuning: &Tuning) {
        let x = player.x;
        let y = player.y;
        let reach = if tuning.rules == Rules::Classic { CLASSIC_REACH_PIXELS } else { REACH_PIXELS };
        let is_in_reach = |cell: Cell| {
            let (cell_x, cell_y) = cell.spawn_point();
            ((cell_x - x) * (cell_x - x) + (cell_y - y) * (cell_y - y)).sqrt() <= reach
        };
        for _ in self.coins.extract_if(.., |coin| is_in_reach(*coin)) {
            player.coins += 1;
            event!("coin");
            if tuning.rules == Rules::Standard {
                let (item, worth) = roll_loot(tuning.loot_roll);
                player.score = player.score.saturating_add(worth);
                event!("loot", item = item);
            }
        }
        for key in self.keys.extract_if(.., |key| is_in_reach(key.at)) {
            player.keys += 1;
            open_doors.extend(key.door);
            event!("key", door = key.door);
        }
    }
}

fn roll_loot(roll: LootRoll) -> (&'static str, u32) {
    let fraction = rng("loot").float();
    let index = match roll {
        LootRoll::Fair => fraction * LOOT.len() as f64,
        // Rounding gives the first and last item half a share each.
        LootRoll::Rounded => (fraction * (LOOT.len() - 1) as f64).round(),
    } as usize;
    report_outcome(LOOT_OUTCOME, index, &[1.0; LOOT.len()]);
    LOOT[index]
}
