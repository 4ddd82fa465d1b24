//! Taking the step with a value watched, and making one honest list of what was seen.

use super::native_debugger::NativeDebugger;
use super::raw_value::RawValue;
use super::watchpoints::{Watch, follow_writes};
use super::{Debuggee, Seen, Write, Writes};
use crate::analysis::LastChange;
use crate::base::{Error, Job, SourceLine, StackFrame};
use crate::child::HeldGame;
use crate::inspect::{Path, Value};
use crate::protocol::{Located, WatchedStep, WireStage, WireValue};
use crate::timeline::{Cursor, ReadOptions, Timeline};

const NO_LINES: &str = "The game's program has no line table. Open a project whose `debug_run` is a debug build; \
    for the built-in games, that is `--project .` in Tickscope's folder.";
const OPTIMISED: &str = "This does not seem to be a debug build, so a line may be off. Give the project a `debug_run`.";

/// The step that is watched.
struct Step<'a> {
    game: HeldGame,
    timeline: &'a Timeline,
    change: &'a LastChange,
    /// The state that it begins with.
    before: Value,
    /// Without an alias.
    path: Path,
    missing: Vec<String>,
}

impl Debuggee {
    pub fn watch(&self, timeline: &Timeline, change: &LastChange, job: &Job) -> Result<Writes, Error> {
        let mut game = self.hold_before(timeline, change.tick, job)?;
        job.set_status("Watching the step");
        let schema = &timeline.symbols().schema;
        let before = game.view()?;
        let mut step = Step { game, timeline, change, before, path: schema.expand(&change.path), missing: Vec::new() };
        let edited = Seen::from(step.before.get(&step.path.0).cloned());
        let mut writes = step.take(job)?;

        let mut cursor = Cursor::new(timeline, ReadOptions::default(), job);
        cursor.seek(change.tick)?;
        if step.game.checksum(timeline.history.hash)? != cursor.checksum()? {
            return Err(self.disagreement(change.tick));
        }
        for write in &mut writes.writes {
            for place in write.stack.iter_mut().filter_map(|frame| frame.place.as_mut()) {
                *place = self.sources.shorten(place);
            }
            write.code = write.place().and_then(|place| self.sources.line_at(place));
        }
        if edited != change.old.clone().into() && writes.path == change.path {
            let stage = Some("an edit of the session".to_owned());
            writes.writes.insert(0, Write { stage, ..Write::new(change.old.clone(), edited) });
        }
        Ok(writes)
    }
}

impl Step<'_> {
    fn take(&mut self, job: &Job) -> Result<Writes, Error> {
        let (seen, stages) = match self.game.locate(&Path::default())? {
            Some(_) => self.take_under_watchpoints(job)?,
            None => (self.take_in_sdk()?, Vec::new()),
        };
        let [old, new] = [&self.before, &self.change.state].map(|state| Seen::from(state.get(&self.path.0).cloned()));
        let by_stage = writes_by_stage(stages, &old, &new);
        let path = self.timeline.symbols().schema.shorten(&self.path);
        let mut writes = Writes { path, writes: seen, missing: std::mem::take(&mut self.missing) };
        let has_gaps = writes.fill_gaps(&old, &new);
        if has_gaps && !by_stage.is_empty() {
            writes.writes = by_stage;
        } else {
            writes.name_stages(&by_stage);
        }
        if has_gaps && writes.missing.is_empty() {
            writes.missing.push("Not every write could be watched, so some have no line.".to_owned());
        }
        Ok(writes)
    }

    fn play(&mut self, meanwhile: impl FnOnce()) -> Result<Option<WatchedStep>, Error> {
        Ok(self.game.watch(&self.path, self.timeline.history.inputs.at(self.change.tick), meanwhile)?)
    }

    fn take_in_sdk(&mut self) -> Result<Vec<Write>, Error> {
        let Some(watched) = self.play(|| ())? else {
            return Err(Error::new("this game's SDK cannot watch a step, so the lines that wrote it are not known")
                .help("The tick's log shows what the step reported."));
        };
        self.missing.extend(watched.missing);
        let value = |value: Option<WireValue>| value.map(|value| value.0);
        let writes = watched.writes.into_iter().map(|write| {
            let stack = write.stack.into_iter().map(|frame| StackFrame {
                function: frame.function.unwrap_or_default(),
                place: Some(SourceLine { file: frame.file, line: frame.line }),
            });
            Write { stack: stack.collect(), ..Write::new(value(write.old), value(write.new)) }
        });
        Ok(writes.collect())
    }

    /// Without a debugger the step is still taken, for its stages.
    fn take_under_watchpoints(&mut self, job: &Job) -> Result<(Vec<Write>, Vec<WireStage>), Error> {
        self.retreat_to_what_lasts();
        let attached = self.plan_watch().and_then(|watch| Ok((NativeDebugger::attach(watch.process.id, job)?, watch)));
        let mut followed = Ok(Vec::new());
        let watched =
            self.play(|| followed = attached.and_then(|(debugger, watch)| follow_writes(debugger, &watch)))?;
        let writes = followed.unwrap_or_else(|error| {
            self.missing = vec![error.as_sentences()];
            Vec::new()
        });
        if writes.iter().any(|write| write.place().is_none()) {
            self.missing.retain(|sentence| sentence != OPTIMISED);
            self.missing.push(NO_LINES.to_owned());
        }
        Ok((writes, watched.unwrap_or_default().stages))
    }

    /// A value has an address only while it exists.
    fn retreat_to_what_lasts(&mut self) {
        let asked = self.path.clone();
        while [&self.before, &self.change.state].iter().any(|state| state.get(&self.path.0).is_none()) {
            self.path = self.path.parent();
        }
        if self.path != asked {
            let holder = self.timeline.symbols().schema.shorten(&self.path);
            let path = &self.change.path;
            self.missing.push(format!("`{path}` came or went in this step, so these are the writes to `{holder}`."));
        }
    }

    fn plan_watch(&mut self) -> Result<Watch, Error> {
        let [old_slot, new_slot] = [&self.before, &self.change.state].map(|state| state.by_index(&self.path));
        let mut locate = |slot: Option<Path>| self.game.locate(&slot.unwrap_or_default());
        let Some(Located { process, location: Some(location) }) = locate(old_slot)? else {
            return Err(Error::new(format!(
                "`{}` is made anew whenever the state is read, so it has no address to watch",
                self.change.path
            ))
            .help("Ask about a field that it is made from."));
        };
        let destination = locate(new_slot)?.and_then(|located| located.location);
        let shift = destination.map_or(0, |destination| destination.whole.address.wrapping_sub(location.whole.address));
        if !process.is_debug_build {
            self.missing.push(OPTIMISED.to_owned());
        }
        let [old, new] =
            [&self.before, &self.change.state].map(|state| state.get(&self.path.0).cloned().unwrap_or_default());
        let shape = self.path.0.iter().try_fold(&self.timeline.symbols().schema.shape, |shape, step| shape.child(step));
        Ok(Watch { process, value: RawValue::new(&location, old, new, shape), parents: location.parents, shift })
    }
}

/// One for each stage that changed the value, unless the stages show some other state than the view.
fn writes_by_stage(stages: Vec<WireStage>, old: &Seen, new: &Seen) -> Vec<Write> {
    let mut writes = Vec::new();
    let mut value = old.clone();
    for stage in stages {
        let after = Seen::from(stage.value.map(|value| value.0));
        if after != value {
            writes.push(Write { stage: Some(stage.name), ..Write::new(value, after.clone()) });
        }
        value = after;
    }
    if value == *new { writes } else { Vec::new() }
}
