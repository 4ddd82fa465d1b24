//! `cargo test --release --lib frame_cost -- --ignored --nocapture`. A measurement to read, so no part of the test suite.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::App as _;
use eframe::egui::{Context, RawInput, Rect, pos2};

use super::launch;
use crate::base::{Job, Tick};
use crate::model::Launch;
use crate::model::{Gesture, WorkspaceCommand};
use crate::project::LayoutKind;
use crate::session::{Breakpoint, Revision, Session, file};
use crate::sim::Overrides;
use crate::timeline::{Budget, Timeline};
use crate::ui::action::Message;
use crate::ui::app::App;

const MINUTE: u32 = 1_800;
const FRAMES: usize = 301;
const TARGET_RATIO: f64 = 1.5;

struct Bench {
    ctx: Context,
    app: App,
}

impl Bench {
    fn new(ticks: u32, level: Option<String>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let backend = crate::tests::platformer();
        let path = folder.path().join("run.ticks");
        let level_path = folder.path().join("level.ron");
        let level = level.map(|text| {
            std::fs::write(&level_path, text).map(|()| crate::game::LevelRequest::new(&level_path)).unwrap()
        });
        let (mut session, _) = Session::begin(&*backend, &Overrides { level, ..Overrides::default() }).unwrap();
        crate::tests::push_random(&mut session.history_mut().inputs, &mut fastrand::Rng::with_seed(1), ticks);
        session.annotations.breakpoints.push(Breakpoint::on("player.vy > 5"));
        session.annotations.tracks.push("player.vy".to_owned());
        Timeline::new(backend, Arc::clone(session.history()), Budget::NONE)
            .finalize(&mut session, &Job::default())
            .unwrap();
        file::save(&session, &path).unwrap();

        let mut bench = Self::of(Launch { data_folder: folder.path().to_owned(), ..launch(Some(&path)) });
        bench.after(Message::ShowPanel("Timeline"));
        bench.after(WorkspaceCommand::Seek(Tick(ticks / 2)).into());
        bench
    }

    fn of(launch: Launch) -> Self {
        let ctx = Context::default();
        Self { app: super::new_app(&eframe::CreationContext::_new_kittest(ctx.clone()), launch), ctx }
    }

    /// The Tune layout, with the head and three other variants in view.
    fn add_variants(&mut self) {
        self.after(Message::ChooseLayout(LayoutKind::Tune));
        for gravity in ["0.3", "0.4", "0.6"] {
            let revision = Revision::Tuning(vec![format!("gravity={gravity}").parse().unwrap()], None);
            self.after(WorkspaceCommand::Revise(revision, Gesture::Begins).into());
            let head = self.app.model.workspace.as_ref().unwrap().session().unwrap().head;
            self.after(WorkspaceCommand::RenameBranch(head, gravity.to_owned()).into());
        }
        assert_eq!(self.app.model.workspace.as_ref().unwrap().comparisons.len(), 3);
    }

    fn after(&mut self, message: Message) {
        self.app.handle(message, &self.ctx);
        for _ in 0..40 {
            while {
                self.frame();
                self.app.model.workspace.as_ref().is_none_or(|work| work.is_busy())
            } {}
        }
    }

    /// Laying out and tessellating one frame.
    fn frame(&mut self) -> Duration {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(1400.0, 860.0))),
            ..RawInput::default()
        };
        let began = Instant::now();
        let mut output = self.ctx.run_ui(input, |ui| self.app.ui(ui, &mut eframe::Frame::_new_kittest()));
        std::hint::black_box(self.ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        output.drop_without_applying_deltas();
        began.elapsed()
    }
}

/// In seconds. The windows take turns, so that a busy moment slows them all.
fn median_frames<const N: usize>(mut benches: [&mut Bench; N]) -> [f64; N] {
    let frames: Vec<_> = (0..FRAMES).map(|_| benches.each_mut().map(|bench| bench.frame())).collect();
    std::array::from_fn(|bench| {
        let mut times: Vec<_> = frames.iter().map(|frame| frame[bench]).collect();
        times.select_nth_unstable(FRAMES / 2).1.as_secs_f64()
    })
}

fn crowded_level() -> String {
    let floors = format!("\"{}\", \"{}\",", ".".repeat(100), "####.".repeat(20)).repeat(50);
    let patrols: String =
        (0..1_000).map(|index| format!("(at: ({}, {}), speed: 1.0),", index % 20 * 5 + 1, index / 20 * 2)).collect();
    format!("(tiles: [{floors}], player: (2, 0), patrols: [{patrols}])")
}

#[test]
#[ignore = "a benchmark"]
fn frame_cost() {
    let mut benches =
        [Bench::new(MINUTE, None), Bench::new(600 * MINUTE, None), Bench::new(MINUTE, Some(crowded_level()))];
    let mut ratios = Vec::new();
    for titles in [["Timeline", "Events", "State"], ["Random", "Machine", "Inputs"]] {
        for bench in benches.iter_mut() {
            for title in titles {
                bench.after(Message::ShowPanel(title));
            }
        }
        let [minute, ten_hours, crowd] = median_frames(benches.each_mut());
        println!(
            "{titles:?}: one minute {:.2} ms; ten hours {:.2}×; 1,000 patrols {:.2}×",
            minute * 1e3,
            ten_hours / minute,
            crowd / minute
        );
        ratios.push(ten_hours / minute);
    }

    let [minute, ten_hours, _] = &mut benches;
    let mut alone = Bench::new(MINUTE, None);
    alone.after(Message::ChooseLayout(LayoutKind::Tune));
    minute.add_variants();
    ten_hours.add_variants();
    let [alone, minute, ten_hours] = median_frames([&mut alone, minute, ten_hours]);
    println!(
        "Tune with four variants: one minute {:.2} ms, which is {:.2}× one run; ten hours {:.2}×",
        minute * 1e3,
        minute / alone,
        ten_hours / minute
    );
    ratios.push(ten_hours / minute);
    assert!(ratios.iter().all(|ratio| *ratio <= TARGET_RATIO), "{ratios:?}");
}

#[test]
#[ignore = "a benchmark"]
fn frame_cost_of_a_large_map() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut benches = [(0, 64), (1, 512)].map(|(index, side)| {
        let folder = folders[index].path();
        let map = super::importing::write_map(folder, [side, side]);
        // With no wall in the way, the player runs on along a floor in the middle of the map.
        std::fs::write(map.with_extension("mapping.ron"), format!("(start: (4, {}))", side / 2 + 6)).unwrap();
        let mut bench = Bench::of(Launch { data_folder: folder.to_owned(), ..launch(Some(&map)) });
        while bench.app.model.workspace.is_none() {
            bench.frame();
        }
        bench.after(WorkspaceCommand::Pause.into());
        bench
    });
    // Each frame has a new picture, from the game's `draw` to the triangles on screen.
    let scroll = |bench: &mut Bench, step: usize| {
        let began = cpu_time::ProcessTime::now();
        let x = crate::inspect::Value::float(300.0 + 2.0 * step as f64);
        let moved = crate::sim::Assignment { field: crate::inspect::Path::parse("player.x").unwrap(), value: x };
        let pictures = |bench: &Bench| bench.app.model.workspace.as_ref().unwrap().view.frames_received;
        let before = pictures(bench);
        bench.app.handle(WorkspaceCommand::Revise(Revision::State(vec![moved]), Gesture::Continues).into(), &bench.ctx);
        while pictures(bench) == before {
            bench.frame();
            std::thread::sleep(Duration::from_millis(16));
        }
        began.elapsed()
    };
    let steps: Vec<_> = (0..FRAMES).map(|step| benches.each_mut().map(|bench| scroll(bench, step))).collect();
    let median = |index: usize| {
        steps.iter().map(|step| step[index]).collect::<Vec<_>>().select_nth_unstable(FRAMES / 2).1.as_secs_f64()
    };
    let [still_small, still_large] = median_frames(benches.each_mut());
    println!("64 by 64 cells: a frame {:.2} ms; 512 by 512: {:.2}×", still_small * 1e3, still_large / still_small);
    println!("with a new picture: {:.2} ms of CPU time; {:.2}×", median(0) * 1e3, median(1) / median(0));
    assert!(still_large / still_small <= TARGET_RATIO);
}
