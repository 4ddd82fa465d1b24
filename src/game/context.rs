//! The thread-local context of a step, through which game code at any depth reports events and draws random
//! numbers.

use std::cell::Cell;
use std::fmt::Display;

use serde::Serialize;

use super::random::Streams;
use super::{AiCommand, CallSite, CodeBreak, Event, Observation, StepHandle, TickLog, Transition};
use crate::inspect::{Name, Value, variant_name};

pub struct StepContext {
    pub streams: Streams,
    pub log: TickLog,
    observation: Observation,
}

thread_local! {
    /// Lent by the game that is running on this thread.
    static CURRENT: Cell<Option<Box<StepContext>>> = const { Cell::new(None) };
}

impl StepContext {
    pub fn new(streams: Streams) -> Box<Self> {
        Box::new(Self { streams, log: TickLog::default(), observation: Observation::Off })
    }

    #[inline]
    pub fn begin_tick(&mut self, observation: Observation) {
        if std::mem::replace(&mut self.observation, observation) == Observation::On {
            self.log.clear();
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

    #[inline]
    pub(super) fn observed_log(&mut self) -> Option<&mut TickLog> {
        (self.observation == Observation::On).then_some(&mut self.log)
    }

    #[inline]
    pub(super) fn report(write: impl FnOnce(&mut TickLog)) {
        Self::with(|context| context.observed_log().map(write));
    }
}

/// Moves a state machine to `next` and, if that changes it, records why.
///
/// The reason appears on the machine's lane and in the event log.
#[inline]
pub fn transition<S: Serialize + PartialEq>(machine: &mut S, next: S, reason: &'static str) {
    if *machine != next {
        StepContext::report(|log| {
            let address = std::ptr::from_ref(machine).addr();
            log.transitions.push(Transition { from: variant_name(machine), to: variant_name(&next), reason, address });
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
pub fn record_event(name: &'static str, given: &[(&'static str, &dyn EventField)]) {
    StepContext::report(|log| {
        let mut fields = EventFields(Vec::with_capacity(given.len()));
        for (name, value) in given.iter() {
            value.add_to(name, &mut fields);
        }
        log.events.push(Event { name, fields: Value::Struct(fields.0) });
    });
}
