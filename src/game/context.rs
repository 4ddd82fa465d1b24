//! The thread-local context of a step, through which game code at any depth reports events and draws random
//! numbers.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::Location;
use std::sync::Arc;

use serde::Serialize;

use super::random::Streams;
use super::{AiCommand, CallSite, CodeBreak, Event, Observation, Stage, StepHandle, TickLog, Transition};
use crate::base::Tick;
use crate::inspect::{HashRules, HashVersion, Name, Value, state_hash, variant_name};

pub struct StepContext {
    pub streams: Streams,
    pub log: TickLog,
    observation: Observation,
    /// Only while stages are observed.
    stage_rules: Option<Arc<HashRules>>,
}

thread_local! {
    /// Lent by the game that is running on this thread.
    static CURRENT: Cell<Option<Box<StepContext>>> = const { Cell::new(None) };
}

impl StepContext {
    pub fn new(streams: Streams) -> Box<Self> {
        Box::new(Self { streams, log: TickLog::default(), observation: Observation::Off, stage_rules: None })
    }

    #[inline]
    pub fn observe(&mut self, observation: Observation, rules: &Arc<HashRules>) {
        if std::mem::replace(&mut self.observation, observation).is_on() {
            self.log.clear();
            self.stage_rules = None;
        }
        if observation >= Observation::WithStages {
            self.stage_rules = Some(Arc::clone(rules));
        }
    }

    /// Makes the context in `home` current while `work` runs, and takes it back even on a panic.
    #[inline]
    pub fn lend<R>(home: &mut Option<Box<Self>>, work: impl FnOnce() -> R) -> R {
        struct ContextGuard<'a>(&'a mut Option<Box<StepContext>>);

        impl Drop for ContextGuard<'_> {
            #[inline]
            fn drop(&mut self) {
                *self.0 = CURRENT.replace(self.0.take());
            }
        }

        *home = CURRENT.replace(home.take());
        let _loan = ContextGuard(home);
        work()
    }

    #[inline]
    pub(super) fn with<R>(work: impl FnOnce(&mut Self) -> R) -> Option<R> {
        let Some(mut context) = CURRENT.take() else { return StepHandle::with_entered(work) };
        let result = work(&mut context);
        CURRENT.set(Some(context));
        Some(result)
    }

    pub(super) fn swap_current(context: Option<Box<Self>>) -> Option<Box<Self>> {
        CURRENT.replace(context)
    }

    /// Takes out the order in which threads happened to run, as far as their names tell them apart.
    pub(super) fn sort(&mut self) {
        self.streams.sort();
        self.log.draws.sort_by_key(|draw| draw.stream);
        self.log.events.sort_by_cached_key(|event| (event.name, event.fields.to_string()));
    }

    pub(super) fn observation(&self) -> Observation {
        self.observation
    }

    #[inline]
    pub(super) fn observed_log(&mut self) -> Option<&mut TickLog> {
        self.observation.is_on().then_some(&mut self.log)
    }

    #[inline]
    pub(super) fn report(write: impl FnOnce(&mut TickLog)) {
        Self::with(|context| context.observed_log().map(write));
    }
}

/// The tick that is being computed: 0 in `new`, and 1 in the first `step`. A run that starts from a snapshot, as a
/// clip does, counts on from the snapshot's tick.
///
/// # Panics
///
/// Outside the game's `new`, `step` and change hooks. To draw, use [`Scene::tick`](crate::Scene::tick).
#[track_caller]
pub fn tick() -> Tick {
    StepContext::with(|context| context.streams.tick)
        .expect("`tickscope::tick` is known only inside the game's `new`, `step` and change hooks")
}

/// Marks the end of a part of the step, such as one system, so that the determinism check can name the part after
/// which two runs first differ. `why` names the part too, if `state` is the whole view. Only those two call `state`.
///
/// ```
/// # fn step(bodies: &mut Vec<f64>) {
/// tickscope::report_stage("physics", || &*bodies);
/// # }
/// ```
#[inline]
pub fn report_stage<S: Serialize>(name: impl Display, state: impl FnOnce() -> S) {
    if let Some(rules) = StepContext::with(|context| context.stage_rules.clone()).flatten() {
        let state = state();
        let is_kept = StepContext::with(|context| context.observation) == Some(Observation::WithStageStates);
        let stage = Stage {
            name: name.to_string(),
            checksum: state_hash(&state, &rules, HashVersion::NEWEST),
            state: is_kept.then(|| Value::of(&state)),
        };
        StepContext::report(|log| log.stages.push(stage));
    }
}

/// Moves a state machine to `next` and, if that changes it, records why.
///
/// The reason appears on the machine's lane and in the event log.
#[inline]
#[track_caller]
pub fn transition<S: Serialize + PartialEq>(machine: &mut S, next: S, reason: &'static str) {
    if *machine != next {
        let site = Some(CallSite::of_caller());
        StepContext::report(|log| {
            let address = std::ptr::from_ref(machine).addr();
            log.transitions.push(Transition {
                from: variant_name(machine),
                to: variant_name(&next),
                reason,
                address,
                site,
            });
        });
        *machine = next;
    }
}

/// Shows what the game's AI tells `collection[index]` to do in this tick, as a lane beside the inputs.
///
/// It is not stored: a replay runs the AI again. An empty command leaves the lane blank.
#[inline]
pub fn report_command(collection: &'static str, index: usize, command: &'static str) {
    StepContext::report(|log| log.commands.push(AiCommand { collection, index, command }));
}

/// Stops the debugger on this tick with a message, unless breakpoints are switched off.
#[track_caller]
pub fn breakpoint(message: impl Display) {
    let site = CallSite::of_caller();
    StepContext::report(|log| log.breaks.push(CodeBreak { message: message.to_string(), forced: false, site }));
}

/// Stops the debugger on this tick with a message, even when breakpoints are switched off.
#[track_caller]
pub fn forced_breakpoint(message: impl Display) {
    let site = CallSite::of_caller();
    StepContext::report(|log| log.breaks.push(CodeBreak { message: message.to_string(), forced: true, site }));
}

/// Reports that something happened in this tick, with any `Serialize` fields.
///
/// Conditions see it as `event("hit", e => e.damage > 3)`.
///
/// ```
/// let damage = 4;
/// tickscope::event!("hit", damage = damage, by = "imp");
/// tickscope::event!("died");
/// ```
#[macro_export]
macro_rules! event {
    ($name:expr $(, $field:ident = $value:expr)* $(,)?) => {
        $crate::__private::record_event($name, &[$((stringify!($field), &$value as &dyn $crate::__private::EventField)),*])
    };
}

/// As [`event!`], for an event that is a struct already. Anything else becomes the field `value`.
#[track_caller]
pub fn report_event(name: &'static str, event: &impl Serialize) {
    report_event_from(Some(Location::caller()), name, event);
}

#[doc(hidden)]
pub fn report_event_from(site: Option<&'static Location<'static>>, name: &'static str, event: &impl Serialize) {
    StepContext::report(|log| {
        let fields = match Value::of(event) {
            fields @ Value::Struct(_) => fields,
            Value::Null => Value::Struct(Vec::new()),
            value => Value::Struct(vec![(Name::Borrowed("value"), value)]),
        };
        log.events.push(Event { name, fields, site: site.map(CallSite::from) });
    });
}

#[doc(hidden)]
pub trait EventField {
    fn add_to(&self, name: &'static str, fields: &mut EventFields);
}

pub struct EventFields(Vec<(Name, Value)>);

impl<T: Serialize> EventField for T {
    fn add_to(&self, name: &'static str, fields: &mut EventFields) {
        fields.0.push((Name::Borrowed(name), Value::of(self)));
    }
}

#[doc(hidden)]
#[inline]
#[track_caller]
pub fn record_event(name: &'static str, given: &[(&'static str, &dyn EventField)]) {
    let site = Some(CallSite::of_caller());
    StepContext::report(|log| {
        let mut fields = EventFields(Vec::with_capacity(given.len()));
        for (name, value) in given.iter() {
            value.add_to(name, &mut fields);
        }
        log.events.push(Event { name, fields: Value::Struct(fields.0), site });
    });
}
