//! The folder of recordings, and the key that saves one there.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use tickscope::Error;

use crate::plugin::Options;
use crate::simulation::Simulation;

const NOTICE_TIME: Duration = Duration::from_secs(4);

/// While the window's title says what was saved.
#[derive(Resource)]
struct Notice {
    own_title: String,
    until: Duration,
}

pub fn fresh_seed() -> u64 {
    // Short enough to type after `--seed`.
    RandomState::new().hash_one(()) % 1_000_000_000
}

/// Makes the folder if need be.
pub fn file_in_folder(options: &Options, name: &str) -> Result<PathBuf, Error> {
    std::fs::create_dir_all(&options.folder).map_err(|error| Error::new(error).in_file(&options.folder))?;
    Ok(options.folder.join(name))
}

pub fn install(app: &mut App, extension: &'static str, save: fn(&mut World, PathBuf) -> Result<(), Error>) {
    let on_key = move |world: &mut World| {
        let options = &world.resource::<Simulation>().options;
        if !world.get_resource::<ButtonInput<KeyCode>>().is_some_and(|keys| keys.just_pressed(options.report_key)) {
            return;
        }
        let mut paths = (1_u64..).map(|number| options.folder.join(format!("bug-{number}.{extension}")));
        let path = paths.find(|path| !path.exists()).unwrap_or_default();
        let outcome = match save(world, path.clone()) {
            Ok(()) => format!("Saved {}", path.display()),
            Err(error) => format!("Not saved: {error}"),
        };
        info!("{outcome}");
        show_notice(world, outcome);
    };
    app.add_systems(Last, (on_key, end_notice).chain());
}

fn show_notice(world: &mut World, text: String) {
    let until = world.resource::<Time<Real>>().elapsed() + NOTICE_TIME;
    let Some(title) = swap_title(world, text) else { return };
    world.get_resource_or_insert_with(|| Notice { own_title: title, until }).until = until;
}

fn end_notice(world: &mut World) {
    let now = world.resource::<Time<Real>>().elapsed();
    if world.get_resource::<Notice>().is_some_and(|notice| now > notice.until)
        && let Some(notice) = world.remove_resource::<Notice>()
    {
        swap_title(world, notice.own_title);
    }
}

fn swap_title(world: &mut World, title: String) -> Option<String> {
    let mut window = world.query_filtered::<&mut Window, With<PrimaryWindow>>().single_mut(world).ok()?;
    Some(std::mem::replace(&mut window.title, title))
}
