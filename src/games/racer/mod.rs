//! A top-down racer on a road in the void, against the ghosts of earlier runs.

mod autopilot;
mod car;
mod draw;
mod ghost;
mod layout;
mod library;
mod rival;
mod track;
mod tuning;
mod vector;

use serde::{Deserialize, Serialize};
use tickscope::{Error, Game, Input, Keepsake, Loader, Scene, Setup, Spec, event, report_command, transition};

use car::{Car, Commands};
use rival::{Rival, Shot};
use track::Track;
use tuning::Tuning;

const TICKS_PER_SECOND: u32 = 60;
const COUNTDOWN_TICKS: u32 = 90;
/// The mean of the laps that were completed.
const LAP_TIME: &str = "(highest(tick, event(lap) || event(finished)) - first(race.phase == Racing)) \
    / times(event(lap) || event(finished))";

#[derive(Clone, Serialize, Deserialize)]
pub struct Racer {
    car: Car,
    race: Race,
    ghosts: Vec<Rival>,
    shot: Shot,
}

#[derive(Clone, Serialize, Deserialize)]
struct Race {
    phase: Phase,
    /// Since the start; it runs on after the finish, for the ghosts.
    clock: u32,
    countdown: u32,
    /// From 1.
    place: usize,
    finish_ticks: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Phase {
    Countdown,
    Racing,
    Finished,
}

impl Game for Racer {
    type Level = Track;
    type Tuning = Tuning;
    type Command = ();

    fn spec() -> Spec<Self> {
        let spec = Spec::new("racer")
            .version(env!("CARGO_PKG_VERSION"))
            .ticks_per_second(TICKS_PER_SECOND)
            .button("throttle", &["Up"])
            .button("brake", &["Down"])
            .button("jump", &["Space"])
            .button("fire", &["X"])
            .axis("steer", &["Left"], &["Right"])
            .goal("crosses the finish line", "event(finished)")
            .measure("finish time", "first(event(finished)) - first(race.phase == Racing)")
            .measure("lap time", LAP_TIME)
            .measure("place", "final(race.place)")
            .measure("falls", "times(event(fell))")
            .measure("top speed", "highest(car.speed)")
            .measure("air time", "ticks(car.motion == Air)");
        tuning::describe(spec).clone_snapshots()
    }

    fn new(setup: &Setup<Self>) -> Self {
        let track = setup.level();
        let race = Race { phase: Phase::Countdown, clock: 0, countdown: COUNTDOWN_TICKS, place: 1, finish_ticks: None };
        let ghosts = track.ghosts.iter().map(Rival::new).collect();
        let mut game = Self { car: Car::on_the_grid(track), race, ghosts, shot: Shot::default() };
        game.rank(track);
        game
    }

    fn step(&mut self, setup: &Setup<Self>, inputs: &[Input]) {
        let track = setup.level();
        let tuning = setup.tuning();
        if self.race.phase == Phase::Countdown {
            self.race.countdown = self.race.countdown.saturating_sub(1);
            if self.race.countdown == 0 {
                transition(&mut self.race.phase, Phase::Racing, "the lights went out");
            }
            return;
        }
        self.race.clock = self.race.clock.saturating_add(1);
        let commands = if tuning.autopilot || self.race.phase == Phase::Finished {
            let commands = autopilot::drive(&self.car, track, tuning);
            report_command("cars", 0, commands.label());
            commands
        } else {
            Commands::of(&inputs[0])
        };
        self.car.step(commands, track, tuning);
        for (rival, ghost) in self.ghosts.iter_mut().zip(&track.ghosts) {
            rival.step(ghost, self.race.clock, track);
        }
        self.shot.step(commands.fire, &self.car, &mut self.ghosts);
        if self.race.phase == Phase::Racing {
            self.rank(track);
            if self.car.progress >= track.race_length() {
                self.race.finish_ticks = Some(self.race.clock);
                transition(&mut self.race.phase, Phase::Finished, "crossed the line");
                event!("finished", place = self.race.place, seconds = seconds(self.race.clock));
            }
        }
    }

    fn draw(&self, setup: &Setup<Self>, scene: &mut Scene) {
        draw::everything(self, setup, scene);
    }

    fn load_level(loader: &mut Loader) -> Result<Track, Error> {
        let track = loader.ron::<Track>()?.checked().map_err(|(field, error)| loader.blame(field, error))?;
        Ok(library::deal(track, loader))
    }

    fn built_in_level(loader: &mut Loader) -> Result<Track, Error> {
        let track = loader.choose(&track::BUILT_IN.map(|(name, _)| name)).map(Track::built_in)?;
        Ok(library::deal(track, loader))
    }

    fn level_changed(&mut self, setup: &Setup<Self>, previous: &Track) {
        let track = setup.level();
        if track.ghosts != previous.ghosts {
            self.ghosts = track.ghosts.iter().map(Rival::new).collect();
        }
        self.car.move_to(track, previous);
    }

    fn keepsake(setup: &Setup<Self>, inputs: &[Vec<Input>]) -> Result<Option<Keepsake>, Error> {
        library::keep(setup, inputs).map(Some)
    }
}

impl Racer {
    fn rank(&mut self, track: &Track) {
        let own = self.car.progress.min(track.race_length());
        self.race.place = 1 + self.ghosts.iter().filter(|rival| rival.is_ahead_of(own)).count();
    }
}

fn seconds(ticks: u32) -> f64 {
    f64::from(ticks) / f64::from(TICKS_PER_SECOND)
}
