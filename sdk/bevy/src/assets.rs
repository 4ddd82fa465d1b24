//! Waiting for assets, so that their loading takes no ticks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy::asset::io::{AssetSourceId, ErasedAssetReader};
use bevy::asset::{AssetPath, UntypedAssetId, handle_internal_asset_events, publish_asset_server_diagnostics};
use bevy::diagnostic::DiagnosticsStore;
use bevy::ecs::system::BoxedSystem;
use bevy::prelude::*;
use bevy::tasks::futures_lite::StreamExt;
use bevy::tasks::{block_on, tick_global_task_pools_on_main_thread};

use crate::checks::warn;

/// Less than the debugger takes for a hang.
const LONGEST_WAIT: Duration = Duration::from_secs(6);
const POLL_INTERVAL: Duration = Duration::from_micros(200);
/// Sounds are often loaded as they are played, and no gameplay reads them.
const SOUND_EXTENSIONS: [&str; 8] = ["aac", "flac", "m4a", "mp3", "oga", "ogg", "spx", "wav"];

/// The asset server does not list its loads, so it is asked about each file that it could load.
#[derive(Resource)]
struct AssetFiles {
    all: Vec<PathBuf>,
    loaded_at_start: BTreeSet<PathBuf>,
    started_loads: f64,
    /// Bevy's own runs only at the start of a frame. It is taken out while it runs.
    publish_count: Option<BoxedSystem>,
    has_warned: bool,
}

pub fn await_first_loads(world: &mut World) {
    let Some(server) = world.get_resource::<AssetServer>().cloned() else { return };
    let mut all = Vec::new();
    if let Ok(source) = server.get_source(AssetSourceId::Default) {
        list_files(source.reader(), Path::new(""), &mut all);
    }
    all.sort();
    let mut publish_count: BoxedSystem = Box::new(IntoSystem::into_system(publish_asset_server_diagnostics));
    publish_count.initialize(world);
    let publish_count = world.contains_resource::<DiagnosticsStore>().then_some(publish_count);
    world.insert_resource(AssetFiles {
        all,
        loaded_at_start: default(),
        started_loads: 0.0,
        publish_count,
        has_warned: false,
    });
    await_loads(world);
    let started_loads = started_loads(world);
    let mut files = world.resource_mut::<AssetFiles>();
    files.loaded_at_start = requested(&server, &files.all).cloned().collect();
    files.started_loads = started_loads;
}

/// Returns whether any load has begun since the last call.
pub fn check_for_late_loads(world: &mut World) -> bool {
    let started_loads = started_loads(world);
    if world.get_resource::<AssetFiles>().is_none_or(|files| files.started_loads == started_loads) {
        return false;
    }
    let server = world.resource::<AssetServer>().clone();
    let mut files = world.resource_mut::<AssetFiles>();
    files.started_loads = started_loads;
    let is_late = |path: &&PathBuf| !files.loaded_at_start.contains(*path) && !is_sound(path);
    let late = requested(&server, &files.all).find(is_late).cloned();
    if let Some(path) = late
        && !std::mem::replace(&mut files.has_warned, true)
    {
        let warning = format!(
            "The asset `{}` loads after the game has started. A replay waits for it and real play does not, so \
             gameplay that reads it may not replay. Load it in Startup, and keep its handle.",
            path.display()
        );
        warn(world, warning);
    }
    true
}

pub fn await_loads(world: &mut World) {
    let server = world.resource::<AssetServer>().clone();
    let began = Instant::now();
    loop {
        tick_global_task_pools_on_main_thread();
        handle_internal_asset_events(world);
        let files = &world.resource::<AssetFiles>().all;
        let Some(path) = files.iter().find(|path| is_loading(&server, path)) else { return };
        if began.elapsed() > LONGEST_WAIT {
            let warning = format!("The asset `{}` is slow to load, so the game goes on without it.", path.display());
            return warn(world, warning);
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}

fn started_loads(world: &mut World) -> f64 {
    if let Some(mut publish) = world.get_resource_mut::<AssetFiles>().and_then(|mut files| files.publish_count.take()) {
        let _ = publish.run((), world);
        world.resource_mut::<AssetFiles>().publish_count = Some(publish);
    }
    let store = world.get_resource::<DiagnosticsStore>();
    store.and_then(|store| store.get_measurement(&AssetServer::STARTED_LOAD_COUNT)).map_or(0.0, |count| count.value)
}

fn requested<'a>(server: &AssetServer, files: &'a [PathBuf]) -> impl Iterator<Item = &'a PathBuf> {
    files.iter().filter(|path| !assets_in(server, path).is_empty())
}

fn is_loading(server: &AssetServer, path: &Path) -> bool {
    assets_in(server, path).into_iter().any(|id| server.load_state(id).is_loading())
}

/// A model is asked for by its scene, and the file itself is known only once the load is under way.
fn assets_in(server: &AssetServer, file: &Path) -> Vec<UntypedAssetId> {
    let whole = AssetPath::from_path(file);
    [server.get_path_ids(&whole), server.get_path_ids(whole.clone_owned().with_label("Scene0"))].concat()
}

fn is_sound(path: &Path) -> bool {
    path.extension().is_some_and(|own| SOUND_EXTENSIONS.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

fn list_files(reader: &dyn ErasedAssetReader, folder: &Path, files: &mut Vec<PathBuf>) {
    let Ok(entries) = block_on(reader.read_directory(folder)) else { return };
    for path in block_on(entries.collect::<Vec<_>>()) {
        if block_on(reader.is_directory(&path)).unwrap_or(false) {
            list_files(reader, &path, files);
        } else {
            files.push(path);
        }
    }
}
