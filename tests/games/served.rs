//! Games that need a process of their own, or that are shown by a view. The integration tests run them.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};
use tickscope::{
    Color, Debugger, Game, Input, ReplayGame, ReplayOnly, Scene, Setup, Spec, StepHandle, event, report_stage, rng,
    transition, warn_once,
};

/// Each of its buttons but the first ends its process in another way, once three have been added.
#[derive(Default, Serialize, Deserialize)]
struct Fragile {
    count: u32,
    is_undrawable: bool,
}

fn overflow(depth: u64) -> u64 {
    if black_box(true) { overflow(depth + 1) + black_box([depth; 64])[0] } else { 0 }
}

impl Game for Fragile {
    type Level = ();
    type Tuning = bool;
    type Command = ();

    fn spec() -> Spec<Self> {
        let buttons = ["add", "segfault", "abort", "exit", "overflow", "hang", "undrawable"];
        buttons.into_iter().fold(Spec::new("fragile"), |spec, name| spec.button(name, &[]))
    }

    fn new(_: &Setup<Self>) -> Self {
        Self::default()
    }

    fn step(&mut self, setup: &Setup<Self>, inputs: &[Input]) {
        if inputs[0].held("add") {
            self.count += 1;
            println!("counted {}", self.count);
        }
        let is_fixed = *setup.tuning();
        let is_fatal = |button| inputs[0].held(button) && self.count >= 3 && !is_fixed;
        if is_fatal("segfault") {
            // SAFETY: none. Nothing is mapped there, and the process is meant to die.
            unsafe { std::ptr::without_provenance_mut::<u8>(8).write_volatile(1) };
        }
        if is_fatal("abort") {
            eprintln!("giving up");
            std::process::abort();
        }
        if is_fatal("exit") {
            std::process::exit(0);
        }
        if is_fatal("overflow") {
            overflow(0);
        }
        while is_fatal("hang") {
            println!("waiting for ever");
            std::thread::park();
        }
        self.is_undrawable = is_fatal("undrawable");
    }

    fn draw(&self, _: &Setup<Self>, scene: &mut Scene) {
        scene.circle([self.count, 0], 1.0, Color::hex(0xFFFFFF));
        if self.is_undrawable {
            std::process::abort();
        }
    }
}

/// It takes raw input, and keeps part of its state in a closure. It must go on replaying the released `typist.ticks`.
struct Typist {
    next_serial: Box<dyn FnMut() -> u32 + Send>,
    desk: Desk,
}

#[derive(Default, Serialize)]
struct Desk {
    serial: u32,
    page: String,
    look: [f64; 2],
    scroll: f64,
    seconds: f64,
}

impl ReplayGame for Typist {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<ReplayOnly<Self>> {
        Spec::new("typist").raw_input().players(1..=2)
    }

    fn new(_: &Setup<ReplayOnly<Self>>) -> Self {
        let mut serials = 1..;
        Self { next_serial: Box::new(move || serials.next().unwrap_or_default()), desk: Desk::default() }
    }

    fn step(&mut self, _: &Setup<ReplayOnly<Self>>, inputs: &[Input]) {
        let desk = &mut self.desk;
        for input in inputs {
            if input.key("Enter") {
                desk.serial = (self.next_serial)();
            }
            desk.page.push_str(input.text());
            desk.look = [0, 1].map(|axis| desk.look[axis] + input.motion()[axis]);
            desk.scroll += input.wheel()[1];
        }
        report_stage("typing", || &*desk);
        desk.seconds += inputs[0].time_step().unwrap_or(1.0);
        if inputs[0].key("Clock") {
            warn_once("The clock does not replay.");
            desk.seconds = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        }
        report_stage("timing", || &*desk);
    }

    fn view(&self) -> impl Serialize {
        &self.desk
    }

    fn draw(&self, _: &Setup<ReplayOnly<Self>>, scene: &mut Scene) {
        scene.text([0, 0], 10.0, &self.desk.page, Color::hex(0xFFFFFF));
    }
}

static TICKS: AtomicU32 = AtomicU32::new(0);

/// Its state is a static that nothing resets.
struct Global;

impl ReplayGame for Global {
    type Level = ();
    type Tuning = u32;
    type Command = ();

    fn spec() -> Spec<ReplayOnly<Self>> {
        Spec::new("global").single_threaded()
    }

    fn new(_: &Setup<ReplayOnly<Self>>) -> Self {
        Self
    }

    fn step(&mut self, setup: &Setup<ReplayOnly<Self>>, _: &[Input]) {
        TICKS.fetch_add(1 + setup.tuning(), Ordering::Relaxed);
    }

    fn view(&self) -> impl Serialize {
        BTreeMap::from([("ticks", TICKS.load(Ordering::Relaxed))])
    }
}

/// Each bird is moved on a thread of its own. Only their total is shown.
#[derive(Default, Serialize, Deserialize)]
struct Flock {
    birds: [(i64, Wings); 2],
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
enum Wings {
    #[default]
    Up,
    Down,
}

#[derive(Serialize)]
struct FlockView {
    total: i64,
}

impl Game for Flock {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("flock").view(|flock: &Self| FlockView { total: flock.birds.iter().map(|(x, _)| x).sum() })
    }

    fn new(_: &Setup<Self>) -> Self {
        Self::default()
    }

    fn step(&mut self, _: &Setup<Self>, _: &[Input]) {
        let fly = |stream: &'static str, (x, wings): &mut (i64, Wings)| {
            *x += rng(stream).int(1..=3);
            transition(wings, if *x % 2 == 0 { Wings::Up } else { Wings::Down }, "a beat");
            event!("flew", bird = stream);
        };
        StepHandle::share(|step| {
            std::thread::scope(|scope| {
                for (stream, bird) in ["first", "second"].into_iter().zip(&mut self.birds) {
                    scope.spawn(move || step.enter(|| fly(stream, bird)));
                }
            });
        });
    }
}

fn main() -> std::process::ExitCode {
    Debugger::new().game::<Fragile>().game::<ReplayOnly<Typist>>().game::<ReplayOnly<Global>>().game::<Flock>().run()
}
