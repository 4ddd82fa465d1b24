//! Telling the user what will not replay.
//!
//! `usage` reads from each system's parameters what it touches. The checks here need only that; the view's census
//! makes those that depend on which entities exist.

mod usage;

pub use usage::Usage;

use std::collections::{BTreeSet, HashSet};

use bevy::ecs::component::ComponentInfo;
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

use crate::simulation::{Role, Simulation};
use crate::types;

/// More would hide the advice at the end.
const MAX_LISTED: usize = 5;
const CLOCKS: [&str; 3] = ["Time<Real>", "Time<Virtual>", "FrameCount"];
const UNRECORDED_INPUTS: [&str; 4] = ["ButtonInput<Key>", "Interaction", "PickingInteraction", "Touches"];
const DEVICE_CRATES: [&str; 3] = ["bevy_input::", "bevy_window::", "bevy_picking::"];

#[derive(Resource)]
pub struct Warnings {
    is_headless: bool,
    pub given: HashSet<String>,
}

impl Warnings {
    pub fn new(role: &Role) -> Self {
        Self { is_headless: matches!(role, Role::Headless), given: HashSet::new() }
    }
}

/// Once: in the game's log, or else in the debugger.
pub fn warn(world: &mut World, warning: String) {
    let mut warnings = world.resource_mut::<Warnings>();
    if warnings.is_headless {
        tickscope::warn_once(warning);
    } else if warnings.given.insert(warning.clone()) {
        warn!(target: "tickscope", "{warning}");
    }
}

/// One warning for all the `items`, if there are any.
pub fn warn_of(world: &mut World, problem: &str, items: BTreeSet<String>, advice: &str) {
    if items.is_empty() {
        return;
    }
    let more = items.len().saturating_sub(MAX_LISTED);
    let mut listed: Vec<_> = items.into_iter().take(MAX_LISTED).collect();
    listed.extend((more > 0).then(|| format!("and {more} more")));
    warn(world, format!("{problem}: {}. {advice}", listed.join(", ")));
}

pub fn check_systems(world: &mut World, usage: &Usage, fixed: &[InternedScheduleLabel]) {
    if !usage.has_ticks() {
        let warning = "The game has no system in FixedUpdate, so none of its gameplay will replay. \
                       Move that there from Update, or call `.trace()` on the plugin.";
        warn(world, warning.to_owned());
    }

    let clocks = readers(world, usage, |info| CLOCKS.contains(&&*types::short_name(&info.name())));
    warn_of(world, "Real time does not replay", clocks, "Use `Res<Time>`, which is the fixed time in FixedUpdate.");

    let inputs = readers(world, usage, is_unrecorded_input);
    let advice = "Read `ButtonInput`, `AccumulatedMouseMotion`, `AccumulatedMouseScroll`, `Gamepad` or the cursor.";
    warn_of(world, "This input is not recorded", inputs, advice);

    let is_game_message = |info: &&ComponentInfo| {
        types::wrapped_by("Messages", &info.name()).is_some_and(|message| !types::is_engine(message))
    };
    let messages = world.components().iter_registered().filter(is_game_message);
    let sent_by_frames = messages.filter(|info| usage.ticks.iter().any(|system| system.names(info.id())));
    let senders =
        sent_by_frames.flat_map(|info| usage.frame_writers(info.id(), None).map(|system| system.changing(info)));
    warn_of_frame_gameplay(world, senders.collect());

    let pairs = fixed.iter().flat_map(|label| ambiguous_pairs(world, *label)).collect();
    let advice =
        "Their order may change with the next build, and then old replays break. Use `.chain()` or `.after(..)`.";
    warn_of(world, "These systems touch the same data, in no set order", pairs, advice);
}

pub fn warn_of_frame_gameplay(world: &mut World, changes: BTreeSet<String>) {
    let advice =
        "Move that to FixedUpdate. If it is only for show, `.ignore::<T>()` on the plugin leaves the type out.";
    warn_of(world, "Gameplay outside FixedUpdate does not replay", changes, advice);
}

fn is_unrecorded_input(info: &ComponentInfo) -> bool {
    let path = info.name();
    let message = types::wrapped_by("Messages", &path);
    UNRECORDED_INPUTS.contains(&&*types::short_name(&path))
        || message.is_some_and(|message| DEVICE_CRATES.iter().any(|prefix| message.starts_with(prefix)))
}

/// The ticks' systems that read such types of Bevy's. One that writes a clock is pausing it.
fn readers(world: &World, usage: &Usage, is_wanted: impl Fn(&ComponentInfo) -> bool) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for info in world.components().iter_registered().filter(|info| types::is_engine(&info.name()) && is_wanted(info)) {
        let systems = usage.ticks.iter().filter(|system| !system.is_librarys && system.only_reads_by_name(info.id()));
        found.extend(systems.map(|system| format!("`{}` reads `{}`", system.name, types::short_name(&info.name()))));
    }
    found
}

fn ambiguous_pairs(world: &mut World, label: InternedScheduleLabel) -> Vec<String> {
    let own = world.resource::<Simulation>().systems.clone();
    let game_crate = world.resource::<Simulation>().options.game_crate;
    let found = world.try_schedule_scope(label, |world, schedule| {
        // Bevy reports a schedule that cannot be built when it runs.
        let _ = schedule.initialize(world);
        let name = |wanted| {
            let (_, system) = schedule.systems().ok()?.find(|(key, _)| *key == wanted && own.contains(label, *key))?;
            Some(system.name().to_string())
        };
        let is_gameplay = |id: &_| world.components().get_info(*id).is_some_and(crate::view::is_shown_type);
        let conflicts = schedule.graph().conflicting_systems().iter();
        let of_gameplay = conflicts.filter(|(.., shared)| shared.is_empty() || shared.iter().any(is_gameplay));
        let pair = |a, b| {
            let paths = [name(a)?, name(b)?];
            let is_users = paths.iter().any(|path| !types::is_library(path, game_crate));
            let mut names = paths.map(|path| types::short_name(&path));
            names.sort();
            is_users.then(|| format!("`{}` with `{}`", names[0], names[1]))
        };
        of_gameplay.filter_map(|(a, b, _)| pair(*a, *b)).collect()
    });
    found.unwrap_or_default()
}
