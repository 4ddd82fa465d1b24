//! Every public item of release 1, with its signature. Most of this is a test of whether it compiles.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tickscope::{
    Checkpoint, Color, Debugger, Error, Game, Image, Input, Keepsake, Loader, MapObject, Meaning, Point, Recorder,
    Scene, Setup, Spec, Stream, Tick, TileMap, TraceWriter,
};

use crate::Shell;

/// Each type has at least these traits.
macro_rules! assert_traits {
    ($($type:ty: [$($bounds:tt)+];)+) => {$({
        fn check<T: $($bounds)+>() {}
        check::<$type>();
    })+};
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Everything {
    total: f64,
    mood: u8,
    units: Vec<Unit>,
    tags: Vec<u8>,
    cache: u8,
}

#[derive(Clone, Serialize, Deserialize)]
struct Unit {
    key: u8,
}

#[derive(Default, Serialize, Deserialize)]
struct Tuning {
    gain: f64,
}

#[derive(Serialize, Deserialize)]
enum Order {
    Add(f64),
}

impl Game for Everything {
    type Level = u8;
    type Tuning = Tuning;
    type Command = Order;

    fn spec() -> Spec<Self> {
        let _: [fn(Spec<Self>) -> Spec<Self>; 3] = [Spec::turn_based, Spec::compact_snapshots, Spec::single_threaded];
        Spec::new("everything")
            .version("1")
            .build("a")
            .ticks_per_second(30_u32)
            .players(RangeInclusive::<usize>::new(1, 2))
            .button("add", &["A"])
            .axis("tilt", &["Left"], &["Right"])
            .keys(1_usize, "add", &["B"])
            .unexplored(&["add"])
            .pointer()
            .clone_snapshots()
            .alias("first", "units[0]")
            .id_field("key")
            .machine("mood")
            .unhashed("cache")
            .unordered("tags")
            .tuning_range("gain", RangeInclusive::<f64>::new(0.0, 9.0))
            .tuning_help("gain", "For each tick")
            .tuning_preset("Double", Tuning { gain: 2.0 })
    }

    fn new(_: &Setup<Self>) -> Self {
        Self::default()
    }

    fn step(&mut self, setup: &Setup<Self>, inputs: &[Input<Order>]) {
        let input = &inputs[0];
        let pointer: Option<[f64; 2]> = input.pointer();
        let orders: &[Order] = input.commands();
        self.total +=
            f64::from(input.held("add")) * setup.tuning().gain + input.axis("tilt") + f64::from(*setup.level());
        self.total += pointer.map_or(0.0, |[x, _]| x) + orders.iter().map(|Order::Add(amount)| amount).sum::<f64>();

        let mut dice: Stream = tickscope::rng("dice");
        let _: [f64; 2] = [dice.float(), dice.between(0.0..1.0)];
        let _: (i64, i64, bool, usize) =
            (dice.int(1..=6), dice.int(0..6), dice.chance(0.5), dice.weighted(&[1.0, 2.0]));
        let _: u32 = rand_core::Rng::next_u32(&mut dice);
        tickscope::transition(&mut self.mood, 1, "it began");
        tickscope::event!("bare");
        tickscope::event!("stepped", total = self.total, name = "text",);
        tickscope::breakpoint(self.total);
        tickscope::forced_breakpoint("always");
    }

    fn draw(&self, _: &Setup<Self>, scene: &mut Scene) {
        const COLOR: Color = Color::hex(0xFF_u32).with_opacity(0.5_f32);
        let _: (Tick, Option<(Point, Point)>) = (scene.tick(), scene.visible());
        scene.background(COLOR);
        scene.camera([0_i32, 0], (9.0_f32, 9.0));
        scene.y_up();
        scene.pointer_only_on_click();
        scene.rect([0, 0], [1, 1], COLOR);
        scene.rounded_rect([0, 0], [1, 1], 0.1_f64, COLOR);
        scene.circle([0, 0], 1.0_f64, COLOR);
        scene.polygon([[0, 0], [1, 0], [0, 1]], COLOR);
        scene.line(vec![(0, 0), (1, 1)], 1.0_f64, COLOR);
        scene.text([0, 0], 1.0_f64, self.total, COLOR);
        scene.image([0, 0], [1, 1], &Image::from_rgba(1_usize, 1_usize, &[0; 4]));
        scene.status(self.total);
        scene.entity("first", [0, 0], |scene: &mut Scene| scene.hit_box([0, 0], [1, 1]));
    }

    fn offer_commands(&self, _: &Setup<Self>) -> Vec<Order> {
        vec![Order::Add(1.0)]
    }

    fn load_level(loader: &mut Loader) -> Result<u8, Error> {
        loader.ron()
    }

    fn built_in_level(_: &mut Loader) -> Result<u8, Error> {
        Ok(0)
    }

    fn keepsake(_: &Setup<Self>, _: &[Vec<Input<Order>>]) -> Result<Option<Keepsake>, Error> {
        Ok(Some(Keepsake::new("a", String::new())))
    }

    fn level_changed(&mut self, _: &Setup<Self>, _: &u8) {}

    fn tuning_changed(&mut self, _: &Setup<Self>) {}

    fn restored(&mut self, _: &Setup<Self>) {}
}

/// A game needs no more than this, and need not be `Clone` or `Sync`.
#[derive(Serialize, Deserialize)]
struct Least(std::cell::Cell<u8>);

impl Game for Least {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("least")
    }

    fn new(_: &Setup<Self>) -> Self {
        Self(0.into())
    }

    fn step(&mut self, _: &Setup<Self>, _: &[Input]) {}
}

#[test]
fn a_game_records_and_verifies() -> Result<(), Error> {
    let shell = Shell::new();
    let setup = Setup::default().with_level(1).with_tuning(Tuning { gain: 2.0 }).with_seed(7_u64).with_players(2_usize);
    let mut recorder: Recorder<Everything> = Recorder::create(shell.path("run.ticks"), setup.clone())?;
    let _: Recorder<Everything> = Recorder::in_memory(setup)?;
    let _: (u64, usize) = (recorder.setup().seed(), recorder.setup().players());

    let checkpoint: Checkpoint<Everything> = recorder.checkpoint()?;
    let _: (Tick, u64) = (checkpoint.tick(), checkpoint.checksum());
    recorder.step()?;
    recorder.roll_back(&checkpoint)?;
    recorder.input(0_usize).set_held("add", true).set_axis("tilt", 0.5).set_pointer([10, 0]).send(Order::Add(100.0));
    recorder.step()?;
    assert_eq!(recorder.state().total, 113.5);
    recorder.confirm(recorder.tick());
    recorder.set_level(&2)?;
    recorder.set_tuning(&Tuning::default())?;
    recorder.step()?;
    recorder.report_bug(shell.path("bug.ticks"), "a note", Some(&Image::from_rgba(1, 1, &[0; 4])))?;
    assert_eq!(recorder.write_error(), None::<Error>);

    let mut trace = TraceWriter::create(shell.path("run.jsonl"))?;
    trace.write(recorder.state())?;
    assert_eq!(shell.hits("run.jsonl", "mood == 1"), [[0, 0]]);
    recorder.finish()?;
    tickscope::verify::<Everything>(shell.path("run.ticks"))?;
    tickscope::verify::<Everything>(&shell.path("bug.ticks") as &Path)
}

#[test]
fn a_loader_reads_levels_and_maps() -> Result<(), Error> {
    let shell = Shell::new();
    shell.write("level.ron", "7");
    let mut loader = Loader::new(shell.path("level.ron"));
    let _: (PathBuf, u64) = (loader.path().to_owned(), loader.seed());
    assert_eq!(loader.choose(&["first", "second"])?, 0_usize);
    assert_eq!(loader.text()?, "7");
    assert_eq!(loader.ron::<u8>()?, 7);
    assert_eq!(loader.read("level.ron")?, b"7".to_vec());
    assert_eq!(loader.read_ron::<u8>("level.ron")?, 7);
    let _: Vec<(String, String)> =
        loader.library("ghosts").into_iter().map(|Keepsake { path, text, .. }| (path, text)).collect();
    loader.warn("a warning");
    loader.note(1);
    loader.report_layer("ground", [1_usize, 1], 1_usize);
    let _: Error = loader.blame("field", Error::new("wrong"));

    shell.write("map.csv", "0,0\n1,1\n");
    let map: TileMap = Loader::new(shell.path("map.csv")).tile_map()?.unwrap();
    let _: (&str, [i32; 2], [i32; 2], Point) = (map.name(), map.origin(), map.start(), map.cell_size());
    assert_eq!(map.size(), [2_i32, 2]);
    assert_eq!(map.meaning([0_i32, 1]), Meaning::Solid);
    let _: Vec<[i32; 2]> = map.things(Meaning::Coin).collect();
    let _: Vec<([i32; 2], u32)> = map.tiles("map").collect();
    for MapObject { name, class, layer, corner, size, .. } in map.objects() {
        let _: ([&String; 3], [&Point; 2]) = ([name, class, layer], [corner, size]);
    }
    Ok(())
}

#[test]
fn the_small_types_keep_their_operators_and_text() {
    assert_eq!(Tick::ZERO + 3_u32 - 1_u32, Tick(2_u32));
    assert_eq!(
        (Point::from([1, 2]) + Point::from((1.0, 1.0)) - Point::default()) * 2.0_f64,
        Point { x: 4.0_f64, y: 6.0 }
    );
    assert_eq!(
        Error::new("wrong").at(1_usize, 2_usize).in_file("a").mend("Mend it.").to_string(),
        "a, line 1, column 2: wrong\nMend it."
    );

    use Meaning::*;
    let tiles = [
        Empty,
        Solid,
        Ice,
        TreadmillLeft,
        TreadmillRight,
        OneWay,
        Ladder,
        Trampoline,
        Spikes,
        Door,
        SlopeUp,
        SlopeDown,
        Hazard,
    ];
    assert!(tiles.into_iter().chain([Start, Coin, Enemy, Exit]).is_sorted());

    let _: fn(&'static str, f64, Range<f64>) = tickscope::report_draw;
    let _: fn(&'static str, usize, &[f64]) = tickscope::report_outcome;
    let _: fn(&'static str, usize, &'static str) = tickscope::report_command;
    let _: fn(Debugger) -> ExitCode = Debugger::run;
    let _: Debugger = Debugger::new().game::<Everything>().game::<Least>().demo(b"");
    assert_traits! {
        Tick: [Copy + Debug + Display + Default + Ord + Hash + Serialize + DeserializeOwned + Send + Sync];
        Error: [Clone + Eq + std::error::Error + Send + Sync];
        Point: [Copy + Debug + Default + PartialEq + Send + Sync];
        Color: [Copy + Debug + Eq + Send + Sync];
        Image: [Clone + Debug + Send + Sync];
        Scene: [Clone + Debug + Send + Sync];
        Stream: [Copy + Debug + rand_core::Rng + Send + Sync];
        Keepsake: [Clone + Debug + Eq + Send + Sync];
        Meaning: [Copy + Debug + Ord + Hash + DeserializeOwned + Send + Sync];
        MapObject: [Clone + Debug + PartialEq + Send + Sync];
        TileMap: [Clone + Debug + Send + Sync];
        Loader: [Send + Sync];
        Debugger: [Default + Send];
        TraceWriter: [Send + Sync];
        Input: [Send + Sync];
        Spec<Least>: [Send + Sync];
        Setup<Least>: [Clone + Default + Send + Sync];
        Recorder<Least>: [Send];
        Checkpoint<Least>: [Clone + Send + Sync];
    }
}
