//! The running game of a child, and the requests that are about it.

use std::io::{self, Write};
use std::iter;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::native_process::{end_of_step, open_to_debuggers};
use crate::base::{Error, Instant, Job, Tick};
use crate::game::scene::{Area, Scene};
use crate::game::{self, Observation, PlayerInput};
use crate::inspect::{HashVersion, Path, Projection, Value};
use crate::protocol::{
    Batch, Column, Created, DebugTarget, Decimal, END_OF_TICK, Gather, HeldInputs, Images, Located, PackedScene,
    WatchedStep, WireChange, WireFault, WireInput, WireLog, WireSavedState, WireScene, WireStage, WireValue,
};
use crate::sim::{Backend, BatchOptions, Runner, Start, Step, Stop};

/// A batch ends once it has this much. Both sides hold it whole, outside the memory budget.
const MAX_PACKED_BYTES: usize = 2 << 20;

pub struct ServedGame {
    backend: Arc<dyn Backend>,
    runner: Runner,
    sent_images: Images,
    sent_warnings: usize,
    has_commands: bool,
}

/// A batch that is being played.
struct Gathering<'a> {
    gather: &'a Gather,
    options: BatchOptions<'a>,
    projection: Projection,
    columns: Vec<Vec<Option<Value>>>,
    row: Vec<Option<Value>>,
    batch: Batch,
    packed_bytes: usize,
}

impl ServedGame {
    pub fn create(backend: Arc<dyn Backend>, start: &Start, log: Observation) -> Result<(Self, Created), Stop> {
        let mut runner = Runner::new(&backend, &Job::default());
        runner.start(start, log)?;
        let log = runner.read(&[], |context| WireLog::of(context.log))?;
        flush_output();
        let has_commands = !backend.command_names().is_empty();
        let mut game = Self { backend, runner, sent_images: Images::new(), sent_warnings: 0, has_commands };
        let warnings = game.new_warnings();
        Ok((game, Created { log, warnings }))
    }

    fn new_warnings(&mut self) -> Vec<String> {
        let new = game::warnings().split_off(self.sent_warnings);
        self.sent_warnings += new.len();
        new
    }

    pub fn edit(&mut self, change: WireChange) -> Result<(), Stop> {
        self.runner.apply(&change.into_change()?)
    }

    pub fn run(&mut self, steps: &[HeldInputs], gather: &Gather, milliseconds: u64) -> Result<Batch, Stop> {
        let began = Instant::now();
        let checksum = gather.checksum.as_deref().map(hash_named).transpose()?;
        let mut gathering = Gathering {
            gather,
            options: BatchOptions { log: gather.log.observation(), checksum, ..BatchOptions::default() },
            projection: gather.projection(),
            columns: vec![Vec::new(); gather.paths.len()],
            row: vec![None; gather.paths.len()],
            batch: Batch::default(),
            packed_bytes: 0,
        };
        'steps: for held in steps {
            let inputs = held.player_inputs(&self.backend.info().controls)?;
            for _ in 0..held.ticks {
                if let Err(stop) = self.play_tick(&inputs, &mut gathering) {
                    gathering.batch.fault = Some(WireFault::of(stop.into_fault()?));
                    break 'steps;
                }
                if began.elapsed() >= Duration::from_millis(milliseconds) || gathering.packed_bytes >= MAX_PACKED_BYTES
                {
                    break 'steps;
                }
            }
        }
        flush_output();
        let columns = gathering.columns.into_iter().map(|values| Column::of(values, gather.accepts_packed()));
        Ok(Batch { columns: columns.collect(), warnings: self.new_warnings(), ..gathering.batch })
    }

    fn play_tick(&mut self, player_inputs: &[PlayerInput], gathering: &mut Gathering<'_>) -> Result<(), Stop> {
        let Gathering { gather, options, projection, columns, row, batch, packed_bytes } = gathering;
        let _ = self.runner.run(iter::once(Step { edits: &[], player_inputs }), *options, |context| {
            // The game's `Serialize` may panic, so nothing is added until all is read.
            context.state.extract(projection, row);
            if gather.view && gather.accepts_packed() {
                let view = context.state.pack();
                *packed_bytes += view.len();
                batch.packed_views.push(view.into());
            } else if gather.view {
                batch.views.push(WireValue(context.state.tree()));
            }
            batch.logs.extend(gather.log.is_on().then(|| WireLog::of(context.log)));
            batch.checksums.extend(context.checksum.map(Decimal));
            for (column, value) in columns.iter_mut().zip(&mut *row) {
                column.push(value.take());
            }
            ControlFlow::Continue(())
        })?;
        batch.ticks += 1;
        if gather.scene && gather.accepts_packed() {
            let scene = self.scene(self.runner.tick(), None).ok();
            let packed = scene.map(|scene| PackedScene::of(&scene, &mut self.sent_images));
            *packed_bytes += packed.as_ref().map_or(0, |packed| packed.bytes.len());
            batch.packed_scenes.push(packed);
        } else if gather.scene {
            batch.scenes.push(self.draw(self.runner.tick().0, None).ok());
        }
        if gather.scene && self.has_commands {
            // A failure is met again, and reported, when the tick is drawn for the user.
            batch.offers.push(self.offer_commands().unwrap_or_default());
        }
        if gather.log.is_on() {
            print!("{END_OF_TICK}");
            flush_output();
        }
        Ok(())
    }

    pub fn view(&mut self) -> Result<WireValue, Stop> {
        self.runner.state().map(WireValue)
    }

    pub fn checksum(&mut self, hash: &str) -> Result<Decimal<u64>, Stop> {
        self.runner.checksum(hash_named(hash)?).map(Decimal)
    }

    pub fn draw(&mut self, tick: u32, visible: Option<[f64; 4]>) -> Result<WireScene, Stop> {
        let visible =
            visible.map(|[left, top, right, bottom]| Area::from_corners([left, top].into(), [right, bottom].into()));
        Ok(WireScene::of(&self.scene(Tick(tick), visible)?, &mut self.sent_images))
    }

    fn scene(&mut self, tick: Tick, visible: Option<Area>) -> Result<Scene, Stop> {
        let mut scene = Scene::new(tick, visible);
        self.runner.draw(&mut scene)?;
        Ok(scene)
    }

    pub fn offer_commands(&mut self) -> Result<Vec<String>, Stop> {
        self.runner.offered_commands()
    }

    pub fn save(&mut self) -> Result<WireSavedState, Stop> {
        Ok(WireSavedState::of(&self.runner.save()?, true)?)
    }

    /// The writes themselves are seen by the debugger that has attached.
    pub fn watch(&mut self, path: &Path, inputs: Vec<WireInput>) -> Result<WatchedStep, Stop> {
        let player_inputs = &HeldInputs { ticks: 1, inputs }.player_inputs(&self.backend.info().controls)?;
        let played = self.runner.play(iter::once(Step { edits: &[], player_inputs }), Observation::WithStageStates);
        end_of_step();
        played?;
        let stages = self.runner.read(&[], |context| context.log.stages.clone())?.into_iter().map(|stage| WireStage {
            name: stage.name,
            value: stage.state.and_then(|state| state.get(&path.0).cloned()).map(WireValue),
        });
        Ok(WatchedStep { stages: stages.collect(), ..WatchedStep::default() })
    }

    pub fn locate(&mut self, path: &Path) -> Result<Located, Stop> {
        let process = open_to_debuggers(self.backend.info());
        let stack_top = std::ptr::from_ref(&process).addr();
        Ok(Located { process, location: self.runner.read(&[], |context| context.state.locate(path, stack_top))? })
    }

    pub fn debug_target(&self) -> DebugTarget {
        DebugTarget::Native(open_to_debuggers(self.backend.info()))
    }
}

fn hash_named(name: &str) -> Result<HashVersion, Error> {
    HashVersion::named(name).ok_or_else(|| Error::new(format!("this game does not know the hash `{name}`")))
}

fn flush_output() {
    let _ = io::stdout().flush();
}
