//! The window, driven by widget label with no display.

mod benchmark;
mod clicking;
mod debugging;
mod designing;
mod gamepads;
mod hex_view;
mod honesty;
mod images;
mod importing;
mod keeping_work;
mod keyboard_alone;
mod keys;
mod layouts;
mod library;
mod links;
mod noise;
mod other_games;
mod overview;
mod piano_roll;
mod playing;
mod rasterizer;
mod relay_session;
mod reporting;
mod traces;
mod variants;
mod why;

use std::path::Path;
use std::time::Instant;

use eframe::egui::{Key, Modifiers, Rect};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::inspect::Value;
use crate::model::tests::{TIMEOUT, TestPlatform, launch, sample};
use crate::model::{Launch, Workspace};
use crate::project::LayoutKind;
use crate::ui::action::Message;
use crate::ui::app::App;

/// With the folder for its journals and presets, unless the test gave one.
struct Window(
    Harness<'static, App>,
    #[expect(dead_code, reason = "kept until the window is dropped")] tempfile::TempDir,
    rasterizer::Rasterizer,
);

fn new_app(creation: &eframe::CreationContext<'_>, launch: Launch) -> App {
    let ctx = creation.egui_ctx.clone();
    App::new(creation, launch, TestPlatform::with_clock(move || ctx.input(|input| input.time)))
}

impl Window {
    fn start(mut launch: Launch) -> Self {
        let folder = tempfile::tempdir().unwrap();
        launch.data_folder = folder.path().join(launch.data_folder);
        let rasterizer = rasterizer::Rasterizer::default();
        let builder =
            Harness::builder().renderer(rasterizer.clone()).with_size([1280.0, 720.0]).with_step_dt(1.0 / 30.0);
        let mut window = Self(builder.build_eframe(|creation| new_app(creation, launch)), folder, rasterizer);
        window.until("something is open", |window| {
            window.0.state().model.workspace.is_some() || window.0.state().model.library.is_some()
        });
        window
    }

    fn open(path: &Path) -> Self {
        let mut window = Self::start(launch(Some(path)));
        window.settle();
        window
    }

    /// A new game, paused.
    fn paused(launch: Launch) -> Self {
        let mut window = Self::start(Launch { demo: None, ..launch });
        window.press(Key::F6);
        window
    }

    fn work(&self) -> &Workspace {
        self.0.state().model.workspace.as_ref().unwrap()
    }

    fn tick(&self) -> u32 {
        self.work().frame().unwrap().tick.0
    }

    #[track_caller]
    fn until(&mut self, what: &str, is_done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_done(self) {
            assert!(began.elapsed() < TIMEOUT, "gave up waiting until {what}");
            self.0.step();
        }
    }

    /// Runs until it is paused and every worker is done.
    #[track_caller]
    fn settle(&mut self) {
        for _ in 0..2 {
            self.0.run_steps(2);
            self.until("it is at rest", |window| {
                let app = window.0.state();
                let is_still = |work: &Workspace| {
                    (work.playback().is_paused() || work.playback().is_following()) && !work.is_busy()
                };
                app.model.workspace.as_ref().is_none_or(is_still)
                    && app.model.library.as_ref().is_none_or(|library| !library.is_busy())
                    && app.model.listing_relay_games.is_none()
                    && app.model.file_jobs.progress().is_none()
            });
        }
    }

    /// What stands between backticks is shown as code, without them.
    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(&text.replace('`', "")).next().is_some()
    }

    #[track_caller]
    fn expect(&mut self, text: &str) {
        self.until(text, |window| window.shows(text));
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.0.get_all_by_label(label).next().unwrap().click();
        self.settle();
    }

    /// Also where the button is scrolled out of sight.
    #[track_caller]
    fn activate(&mut self, label: &str) {
        self.0.get_by_label(label).click_accesskit();
        self.0.run_steps(2);
    }

    #[track_caller]
    fn click_containing(&mut self, text: &str) {
        self.0.get_all_by_label_contains(text).next().unwrap().click();
        self.settle();
    }

    #[track_caller]
    fn pick_from_menu_of(&mut self, text: &str, entry: &str) {
        self.0.get_all_by_label_contains(text).next().unwrap().click_secondary();
        self.settle();
        self.click(entry);
    }

    #[track_caller]
    fn type_into(&mut self, label: &str, text: &str) {
        self.0.get_by_label(label).focus();
        self.0.run_steps(2);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.get_by_label(label).type_text(text);
        self.0.run_steps(2);
    }

    #[track_caller]
    fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    #[track_caller]
    fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn send(&mut self, message: impl Into<Message>) {
        let ctx = self.0.ctx.clone();
        self.0.state_mut().handle(message.into(), &ctx);
    }

    fn layout(&self) -> Option<LayoutKind> {
        self.0.state().preferences.layouts.kind()
    }

    /// `None` unless it is in front.
    fn panel(&mut self, title: &'static str) -> Option<Rect> {
        let arrangement = self.0.state_mut().preferences.layouts.current();
        arrangement.rect_of(title).filter(|_| arrangement.is_in_front(title))
    }

    #[track_caller]
    fn submit(&mut self, label: &str, text: &str) {
        self.type_into(label, text);
        self.press(Key::Enter);
    }

    #[track_caller]
    fn command(&mut self, words: &str) {
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::P);
        self.0.run_steps(3);
        self.submit("Type a command", words);
    }

    fn value(&self, path: &str) -> Value {
        let path = crate::inspect::Path::parse(path).unwrap();
        self.work().frame().unwrap().now.state.get(&path.0).unwrap().clone()
    }

    fn tuned(&self, field: &str) -> String {
        self.work().tuning_values().unwrap().field(field).unwrap().plain()
    }

    fn branches(&self) -> Vec<&str> {
        self.work().session().unwrap().branches.iter().map(|branch| branch.name.as_str()).collect()
    }

    /// Plays a paused live game on.
    fn step_on(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.press(Key::F10);
        }
    }

    fn go_to(&mut self, tick: u32) {
        self.command("go to tick");
        self.submit("Tick number", &tick.to_string());
    }

    fn save_to(&mut self, path: &Path) {
        self.command("save to a typed");
        self.submit("Path", &path.display().to_string());
    }
}
