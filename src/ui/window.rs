//! Opening the native window, or saying on the terminal why that cannot be done.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui;

use super::app::{App, TITLE};
use super::desktop::Desktop;
use super::keyboard::pad::Pads;
use super::keyboard::{self, KeyboardLayout};
use crate::base::{Error, files};
use crate::game::LevelRequest;
use crate::model::{Launch, OpenTarget};

pub fn data_folder() -> PathBuf {
    eframe::storage_dir(TITLE).unwrap_or_else(|| std::env::temp_dir().join(TITLE))
}

pub fn run(launch: Launch) -> Result<(), Error> {
    const NO_WINDOW: &str =
        "These commands need no display: run, info, find, verify, diff, render and the others in --help.";
    // A misnamed default key is the programmer's mistake, and should show on the first start.
    for backend in &launch.catalog.games {
        keyboard::bindings::defaults(backend.info())?;
    }
    let is_plain_file =
        |path: &&PathBuf| !path.is_dir() && !files::is_stream(path) && OpenTarget::link_in(path).is_none();
    for file in launch.file.iter().filter(is_plain_file).chain(&launch.bindings) {
        // Better told on the terminal where it was typed than in a window.
        files::open(&LevelRequest::new(file).path)?;
    }
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
    {
        return Err(Error::new("there is no display to open the window on").help(NO_WINDOW));
    }
    let viewport = egui::ViewportBuilder::default()
        .with_title(TITLE)
        .with_inner_size([1400.0, 860.0])
        .with_min_inner_size([1100.0, 600.0]);
    let options = eframe::NativeOptions { viewport, clipboard_shortcuts: false, ..Default::default() };
    let create = |creation: &eframe::CreationContext<'_>| {
        close_own_console();
        let mut app = App::new(creation, launch, Arc::new(Desktop(creation.egui_ctx.clone())));
        app.keyboard.layout = KeyboardLayout::of_system();
        app.keyboard.pads = Pads::of_system(&creation.egui_ctx);
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    eframe::run_native(TITLE, options, Box::new(create))
        .map_err(|error| Error::new(format!("the window cannot be opened on this display: {error}")).help(NO_WINDOW))
}

/// The commands need a console program, so that a shell waits for them. Before version 24H2, Windows
/// gives such a program a console even when it is started from the desktop.
fn close_own_console() {
    #[cfg(windows)]
    #[expect(unsafe_code, reason = "the standard library has no call for it")]
    {
        use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
        let mut processes = [0; 2];
        // SAFETY: the list has the length that is given, and nothing holds the console's handles.
        unsafe {
            if GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) == 1 {
                FreeConsole();
            }
        }
    }
}
