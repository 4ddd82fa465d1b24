//! The jetpack, its fuel and its burner.

use serde::{Deserialize, Serialize};
use tickscope::transition;

use super::super::commands::Commands;
use super::super::tuning::Tuning;

const FUEL_GAINED_EACH_TICK: u16 = 2;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Jetpack {
    pub burner: Burner,
    /// In ticks of burning.
    pub fuel: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Burner {
    Ready,
    Burning,
    Empty,
    Refuelling,
}

impl Jetpack {
    pub fn full(tuning: &Tuning) -> Self {
        Self { burner: Burner::Ready, fuel: tuning.jet_fuel_ticks }
    }

    /// Returns whether it burns in this tick.
    pub fn step(&mut self, commands: Commands, is_standing: bool, tuning: &Tuning) -> bool {
        let (next, reason) = match self.burner {
            _ if commands.jet && self.fuel > 0 => (Burner::Burning, "told to burn"),
            _ if is_standing && !commands.jet && self.fuel < tuning.jet_fuel_ticks => {
                (Burner::Refuelling, "on the ground")
            }
            _ if self.fuel == 0 => (Burner::Empty, "ran out of fuel"),
            Burner::Refuelling if is_standing => (Burner::Ready, "full"),
            Burner::Refuelling => (Burner::Ready, "left the ground"),
            _ => (Burner::Ready, "told to stop"),
        };
        transition(&mut self.burner, next, reason);
        match next {
            Burner::Burning => self.fuel -= 1,
            Burner::Refuelling => {
                self.fuel = self.fuel.saturating_add(FUEL_GAINED_EACH_TICK).min(tuning.jet_fuel_ticks)
            }
            Burner::Ready | Burner::Empty => {}
        }
        next == Burner::Burning
    }
}
