//! The game in a small window at a given frame rate, for `.ci/bevy-window`. F8 also prints the rate that it reached.

use std::time::{Duration, Instant};

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy::window::PresentMode;
use bevy::winit::WinitSettings;
use orchard::{Tuning, game};
use tickscope_bevy::TickscopePlugin;

/// Shaders compile during the first frames.
const WARM_UP: Duration = Duration::from_secs(3);

#[derive(Resource, Default)]
struct WarmFrames(u32);

fn main() -> Result {
    let rate: u32 = std::env::args().nth(1).ok_or("give a frame rate")?.parse()?;
    let engine = || {
        let window = Window { resolution: (160, 90).into(), present_mode: PresentMode::AutoNoVsync, ..default() };
        DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() })
    };
    let mut due = Instant::now();
    let wait = move |time: Res<Time<Real>>, mut frames: ResMut<WarmFrames>| {
        due = (due + Duration::from_secs(1) / rate).max(Instant::now() - Duration::from_millis(50));
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        frames.0 += u32::from(time.elapsed() > WARM_UP);
    };
    let print_rate = |time: Res<Time<Real>>, frames: Res<WarmFrames>| {
        println!("{:.0} frames a second", f64::from(frames.0) / time.elapsed().saturating_sub(WARM_UP).as_secs_f64());
    };
    App::new()
        .add_plugins(TickscopePlugin::new("orchard", game).engine(engine).tuning::<Tuning>())
        .insert_resource(WinitSettings::continuous())
        .init_resource::<WarmFrames>()
        // A software renderer must keep up.
        .add_systems(PostStartup, |mut samples: Single<&mut Msaa>| **samples = Msaa::Off)
        .add_systems(Last, (wait, print_rate.run_if(input_just_pressed(KeyCode::F8))))
        .run();
    Ok(())
}
