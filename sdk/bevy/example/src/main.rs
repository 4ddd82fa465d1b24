//! Catch the apples. The arrow keys or a stick move the basket, Space starts, and F8 saves a replay.

use bevy::prelude::*;
use orchard::{Tuning, game};
use tickscope_bevy::TickscopePlugin;

fn main() -> AppExit {
    App::new().add_plugins(TickscopePlugin::new("orchard", game).tuning::<Tuning>()).run()
}
