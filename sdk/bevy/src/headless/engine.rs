//! Bevy without its window, GPU, sound and gamepads.

use std::sync::Once;

use bevy::app::PluginGroupBuilder;
use bevy::log::{LogPlugin, tracing_subscriber};
use bevy::prelude::*;

pub fn add(app: &mut App, plugins: PluginGroupBuilder) {
    app.add_plugins(without_devices(plugins));
    #[cfg(feature = "audio")]
    silent_audio(app);
    #[cfg(feature = "window")]
    super::render_sync::imitate(app);
}

fn without_devices(mut plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    // A process has one logger. The debugger shows its lines at their ticks.
    static LOGGER: Once = Once::new();
    plugins = without::<LogPlugin>(plugins);
    LOGGER.call_once(|| {
        let plain = |_: &mut App| Some(Box::new(tracing_subscriber::fmt::layer().without_time().with_ansi(false)) as _);
        let filter =
            "bevy_render=off,bevy_diagnostic=off,bevy_gltf=error,bevy_gizmos_render=off,bevy_pbr=off".to_owned();
        App::empty().add_plugins(LogPlugin { filter, fmt_layer: plain, ..default() });
    });
    #[cfg(any(unix, windows))]
    let plugins = without::<bevy::app::TerminalCtrlCHandlerPlugin>(plugins);
    #[cfg(feature = "audio")]
    let plugins = without::<bevy::audio::AudioPlugin>(plugins);
    #[cfg(feature = "gamepad")]
    let plugins = without::<bevy::gilrs::GilrsPlugin>(plugins);
    #[cfg(feature = "window")]
    let plugins = {
        use bevy::render::{RenderPlugin, settings::WgpuSettings};
        let no_gpu = RenderPlugin { render_creation: WgpuSettings { backends: None, ..default() }.into(), ..default() };
        without::<bevy::winit::WinitPlugin>(plugins).try_set(no_gpu).unwrap_or_else(|(plugins, _)| plugins)
    };
    plugins
}

fn without<P: Plugin>(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    if plugins.contains::<P>() { plugins.disable::<P>() } else { plugins }
}

/// Sounds can be loaded and started, and nothing is heard.
#[cfg(feature = "audio")]
fn silent_audio(app: &mut App) {
    use bevy::audio::{AudioLoader, Pitch};
    if app.is_plugin_added::<AssetPlugin>() {
        app.init_asset::<AudioSource>().init_asset::<Pitch>().init_asset_loader::<AudioLoader>();
    }
    app.init_resource::<GlobalVolume>();
}
