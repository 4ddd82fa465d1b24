//! Every layout, every panel, full and empty, and the scene as the window and the exporter paint it, against `tests/images`.
//!
//! A picture that differs is written beside the old one as `NAME.new.png`. Look at it, and rename it to accept it.

use std::fs;
use std::path::Path;

use eframe::egui::{Event, Key, Modifiers, Rect, Theme, vec2};
use egui_kittest::kittest::Queryable;
use serde::{Deserialize, Serialize};

use super::library::{Folder, PLAYTESTS, REPORTS};
use super::{Window, launch, sample};
use crate::base::{Job, Tick, TickRange};
use crate::model::{Command, Launch, LibraryCommand, WorkspaceCommand};
use crate::render::{self, ImageFormat};
use crate::session::{Screenshot, Session, file};
use crate::sim::{Backend, Catalog, NativeBackend, Overrides};
use crate::ui::action::Message;
use crate::ui::panels::PANELS;
use crate::{Color, Game, Image, Input, Scene, Setup, Spec, Sprite};

/// Systems round a little differently, but a changed letter is more than this.
const MAX_DIFFERING_PIXELS: usize = 8;
const CHANNEL_TOLERANCE: u8 = 24;

/// Collects the names of the pictures that differ, so that one run writes them all.
#[derive(Default)]
struct Gallery(Vec<String>);

impl Gallery {
    fn compare(&mut self, name: &str, png: Vec<u8>) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/images").join(name.to_lowercase());
        let decode = |png: Vec<u8>| Screenshot::from_png(png).image();
        let new = decode(png.clone()).unwrap();
        let old = fs::read(path.with_extension("png")).ok().and_then(decode).filter(|old| old.size == new.size);
        let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > CHANNEL_TOLERANCE);
        if old
            .is_none_or(|old| old.rgba.chunks(4).zip(new.rgba.chunks(4)).filter(differs).count() > MAX_DIFFERING_PIXELS)
        {
            fs::write(path.with_extension("new.png"), png).unwrap();
            self.0.push(name.to_owned());
        }
    }

    fn add(&mut self, name: &str, window: &mut Window, area: Rect) {
        window.0.event(Event::PointerGone);
        window.0.ctx.memory_mut(|memory| memory.stop_text_input());
        // Until the animations have ended.
        window.0.run_steps(20);
        let primitives = window.0.ctx.tessellate(window.0.output().shapes.clone(), 1.0);
        let pixels = window.2.paint(&primitives, area);
        let rgba: Vec<u8> = pixels.pixels.iter().flat_map(|pixel| pixel.to_array()).collect();
        self.compare(
            name,
            Screenshot::of(&Image::from_rgba(pixels.width(), pixels.height(), &rgba)).unwrap().into_png(),
        );
    }

    fn add_panel(&mut self, name: &str, window: &mut Window, title: &'static str) {
        window.send(Message::ShowPanel(title));
        window.settle();
        let area = window.panel(title).unwrap();
        self.add(name, window, area);
    }

    fn add_every_panel(&mut self, state: &str, window: &mut Window, but: &[&str]) {
        for title in
            PANELS.iter().filter(|kind| !kind.is_of_library).map(|kind| kind.title).filter(|title| !but.contains(title))
        {
            self.add_panel(&format!("{title}-{state}"), window, title);
            // The source takes its place.
            window.send(Message::ShowPanel("Timeline"));
        }
    }

    fn add_window(&mut self, name: &str, window: &mut Window) {
        let area = window.0.ctx.content_rect();
        self.add(name, window, area);
    }

    fn add_layout(&mut self, name: &str, window: &mut Window) {
        for [width, height] in [[1280.0, 720.0], [1920.0, 1080.0]] {
            window.0.set_size(vec2(width, height));
            for (theme, shade) in [(Theme::Dark, "dark"), (Theme::Light, "light")] {
                window.0.ctx.set_theme(theme);
                window.settle();
                self.add_window(&format!("layout-{name}-{height}-{shade}"), window);
            }
        }
    }

    #[track_caller]
    fn check(self) {
        assert!(self.0.is_empty(), "these differ from tests/images: {:?}", self.0);
    }
}

/// A session with no ticks, as if from one particular system.
fn unplayed(backend: std::sync::Arc<dyn Backend>) -> Window {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new.ticks");
    let (mut session, _) = Session::begin(&*backend, &Overrides::default()).unwrap();
    session.game.system = "linux x86_64".to_owned();
    file::save(&session, &path).unwrap();
    let mut window = Window::start(Launch { catalog: Catalog::of(vec![backend]), ..launch(Some(&path)) });
    window.settle();
    window
}

#[test]
fn every_panel_with_nothing_to_show() {
    let mut gallery = Gallery::default();
    gallery.add_every_panel("empty", &mut unplayed(NativeBackend::<Blank>::backend()), &["Import"]);
    gallery.check();
}

#[test]
fn every_panel_on_a_bug_report() {
    let mut window = Window::open(&sample("reports/ladder-bug.ticks"));
    window.go_to(205);
    window.command("show tuning");
    window.submit("gravity", "0.4");
    window.command("show session");
    window.submit("New assertion", "player.deaths == 0");
    window.press(Key::Escape);
    window.go_to(232);
    window.press(Key::M);
    window.press(Key::F8);
    window.submit("Failure condition", "player.y > 100");
    window.type_into("One sentence. Enter saves the report", "Falls through the ladder");
    let mut gallery = Gallery::default();
    gallery.add_every_panel(
        "full",
        &mut window,
        &["Explore", "Import", "Inputs", "Odds", "Random", "Relay", "Log", "Source", "Why"],
    );
    window.go_to(166);
    gallery.add_panel("inputs-full", &mut window, "Inputs");
    gallery.check();
}

#[test]
fn the_panels_that_a_bug_report_leaves_empty() {
    let mut gallery = Gallery::default();
    let mut window = Window::open(&sample("unfair-loot.ticks"));
    gallery.add_panel("random-full", &mut window, "Random");
    gallery.add_panel("odds-full", &mut window, "Odds");

    // Only a search that ends at once is the same every time.
    window.command("show explore");
    window.click("Search for something else");
    window.submit("Goal", "player.deaths == 0");
    gallery.add_panel("explore-full", &mut window, "Explore");

    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::paused(launch(Some(&super::importing::write_map(folder.path(), [16, 8]))));
    gallery.add_panel("import-full", &mut window, "Import");

    let mut window = Window::open(&sample("play-through.ticks"));
    window.command("host a game");
    window.expect("waits for 1 more player");
    let panel = window.panel("Relay").unwrap();
    // Above the port, which is whichever was free.
    let above = window.0.get_by_label("Address").rect().top();
    gallery.add("relay-full", &mut window, panel.with_max_y(above));
    gallery.check();
}

#[test]
fn memory_in_hex() {
    let mut gallery = Gallery::default();
    let mut window = super::hex_view::console();
    window.press(Key::S);
    window.click_containing("ram = ");
    window.click_containing("ram[0x12]");
    gallery.add_panel("state-hex", &mut window, "State");
    gallery.check();
}

#[test]
fn the_bindings_of_two_pads() {
    let mut gallery = Gallery::default();
    let window = &mut super::gamepads::rebinding().window;
    let dialog = window.0.get_by_label("The game's keys").rect().union(window.0.get_by_label("Close").rect());
    let right = window.0.get_by_label("+run of player 2").rect().right();
    gallery.add("keys-gamepad", window, dialog.with_max_x(right).expand(8.0));
    gallery.check();
}

#[test]
fn the_debug_layout() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.press(Key::F5);
    let mut gallery = Gallery::default();
    gallery.add_layout("debug", &mut window);
    gallery.check();
}

#[test]
fn the_answer_to_why() {
    let mut gallery = Gallery::default();
    let mut window = super::why::asked();
    // Not the Source panel or the Log, whose lines move with every edit of the game.
    for title in ["Why", "Viewport"] {
        gallery.add_panel(&format!("{title}-asked"), &mut window, title);
    }
    gallery.check();
}

#[test]
fn the_tune_layout() {
    let mut window = Window::open(&sample("mine.ticks"));
    window.press_with(Modifiers::COMMAND, Key::Num2);
    window.send(WorkspaceCommand::AddTrack("player.y".to_owned()));
    window.send(Command::UsePreset("Floaty".to_owned()));
    window.settle();
    window.submit("gravity", "0.4");
    window.go_to(70);
    let mut gallery = Gallery::default();
    gallery.add_layout("tune", &mut window);
    gallery.check();
}

#[test]
fn the_play_layout_before_and_after_a_report() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.press_with(Modifiers::COMMAND, Key::Num3);
    window.go_to(232);
    let mut gallery = Gallery::default();
    gallery.add_window("layout-play-alone", &mut window);
    window.0.key_press(Key::F8);
    window.expect("Back to the game");
    window.type_into("One sentence. Enter saves the report", "Falls through the ladder");
    window.send(WorkspaceCommand::Pause);
    window.go_to(232);
    gallery.add_layout("play", &mut window);
    gallery.check();
}

#[test]
fn every_panel_of_the_library_full_with_one_run_and_empty() {
    let mut gallery = Gallery::default();
    for (state, samples) in [("full", &PLAYTESTS[..]), ("one", &PLAYTESTS[1..2]), ("empty", &[])] {
        let folder = Folder::of(samples);
        let window = &mut folder.open();
        if !samples.is_empty() {
            window.send(LibraryCommand::Search("event(died)".to_owned()));
            window.send(LibraryCommand::SetFunnel(
                ["event(coin)", "event(died)", "event(exit)"].map(str::to_owned).into(),
            ));
            window.command("show sweep");
            window.submit("Values", "0.4..0.6:3");
        }
        for title in PANELS.iter().filter(|kind| kind.is_of_library).map(|kind| kind.title) {
            // The Draws name lines that move with every edit of the game, and these runs have no report.
            if samples.is_empty() || !["Draws", "Inbox"].contains(&title) {
                gallery.add_panel(&format!("library-{title}-{state}"), window, title);
            }
        }
        if state == "full" {
            window.command("show sweep");
            window.click("Add a field");
            window.submit("Values of the second field", "5, 6");
            gallery.add_panel("library-grid", window, "Sweep");
            window.command("show map");
            gallery.add_layout("library", window);
        }
    }
    let folder = Folder::of(&REPORTS);
    let three_days_ago = std::time::SystemTime::now() - std::time::Duration::from_hours(80);
    for file in fs::read_dir(folder.path("")).unwrap() {
        fs::File::options().write(true).open(file.unwrap().path()).unwrap().set_modified(three_days_ago).unwrap();
    }
    gallery.add_panel("library-inbox-full", &mut folder.open(), "Inbox");
    gallery.check();
}

#[test]
fn the_first_minute_and_a_trace() {
    let mut gallery = Gallery::default();
    let mut window = Window::start(launch(None));
    window.send(WorkspaceCommand::Pause);
    window.go_to(120);
    gallery.add_window("window-first-minute", &mut window);

    let folder = tempfile::tempdir().unwrap();
    let line = |tick: u32| {
        format!(
            r#"{{"hero":{{"x":{tick},"y":{},"mode":"{}"}},"bats":[{{"x":20,"y":9}},{{"x":21,"y":9}}],"door":{{"x":35,"y":0}}}}"#,
            tick % 7,
            ["Walk", "Swim"][tick as usize / 20]
        )
    };
    fs::write(folder.path().join("run.jsonl"), (0..40).map(line).collect::<Vec<_>>().join("\n")).unwrap();
    let mut window = Window::open(&folder.path().join("run.jsonl"));
    window.go_to(25);
    gallery.add_window("window-trace", &mut window);
    gallery.check();
}

#[test]
fn every_figure_in_the_window_and_in_the_exporter() {
    let mut gallery = Gallery::default();
    let ladder = Window::open(&sample("ladder-top.ticks"));
    for (name, mut window) in [("figures", unplayed(NativeBackend::<Figures>::backend())), ("platformer", ladder)] {
        gallery.add_panel(&format!("scene-{name}-window"), &mut window, "Viewport");
        let first_tick = TickRange::new(Tick::ZERO, Tick::ZERO);
        let png = render::render(window.work().source(), None, first_tick, ImageFormat::Png, 640, &Job::default())
            .unwrap()
            .file;
        gallery.compare(&format!("scene-{name}-export"), png);
    }
    gallery.check();
}

#[derive(Serialize, Deserialize)]
struct Drawing<const HAS_FIGURES: bool> {}

type Blank = Drawing<false>;
type Figures = Drawing<true>;

impl<const HAS_FIGURES: bool> Game for Drawing<HAS_FIGURES> {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("drawing")
    }

    fn new(_: &Setup<Self>) -> Self {
        Self {}
    }

    fn step(&mut self, _: &Setup<Self>, _: &[Input]) {}

    fn draw(&self, _: &Setup<Self>, scene: &mut Scene) {
        if !HAS_FIGURES {
            return;
        }
        let [red, green, blue] = [0xE5534B, 0x57AB5A, 0x539BF5].map(Color::hex);
        scene.background(Color::hex(0x22272E));
        scene.camera([50, 25], [100, 50]);
        scene.y_up();
        scene.rect([4, 30], [16, 14], red);
        scene.rounded_rect([24, 30], [16, 14], 4.0, green);
        scene.circle([52, 37], 7.0, blue);
        scene.circle([58, 37], 7.0, red.with_opacity(0.5));
        scene.polygon([[72, 30], [94, 30], [83, 45]], green);
        scene.line([[4, 6], [14, 22], [24, 6], [34, 22]], 1.5, blue);
        scene.text([48, 18], 7.0, "Text", Color::hex(0xFFFFFF));
        let pixels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 128]];
        let image = Image::from_rgba(2, 2, pixels.as_flattened());
        scene.image([76, 12], [10, 10], &image);
        scene.sprite([88, 12], [10, 10], Sprite::new(&image).flip(false, true));
        scene.sprite([76, 2], [10, 6], Sprite::new(&image).region([0, 1], [2, 1]).tint(Color::hex(0xFFC080)));
        scene.rotated([93, 5], 0.5, |scene| scene.sprite([90, 2], [6, 6], Sprite::new(&image)));
        scene.rotated([50, 5], 0.3, |scene| {
            scene.rounded_rect([40, 2], [20, 6], 2.0, blue);
            scene.text([50, 5], 4.0, "Turned", Color::hex(0xFFFFFF));
        });
        scene.mesh([[([62, 2], [0, 1]), ([74, 2], [1, 1]), ([62, 14], [0, 0])]], Some(&image), Color::hex(0xFFFFFF));
        scene.mesh([[[62, 18], [74, 18], [74, 26]].map(|corner| (corner, [0, 0]))], None, red);
    }
}
