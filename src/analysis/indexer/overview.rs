//! What is indexed of every run, whatever the user asks: its state machines, its log and its random draws.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::tracker::{OverviewPiece, StateChange};
use super::{EventLog, LineKind, LogLine, Spans, StateId};
use crate::analysis::random::DrawLog;
use crate::base::Tick;
use crate::game::{AiCommand, CallSite};
use crate::inspect::{Name, Path, PathHash};

/// A game that puts a number in its events' names would otherwise get a lane for each.
const MAX_EVENT_KINDS: usize = 24;

/// What can be learnt of a run without asking for anything in particular.
#[derive(Default)]
pub struct Overview {
    pub machines: BTreeMap<Arc<Path>, Spans>,
    /// Grows whenever a machine appears, changes for the first time or is left out, or the past is cut.
    pub machines_revision: u64,
    /// What the AI told each element of each collection.
    pub commands: BTreeMap<(&'static str, usize), Spans>,
    pub transitions: EventLog,
    pub events: EventLog,
    /// The same events by name, for the first few names.
    pub event_ticks: BTreeMap<String, Vec<Tick>>,
    pub code_breaks: EventLog,
    pub output: EventLog,
    pub draws: Arc<DrawLog>,
    noisy: BTreeMap<Arc<Path>, NoisyMachine>,
    /// Indices into the lines of `transitions`, so that a repeat need not be written out again.
    transition_lines: HashMap<TransitionKey, u32>,
    machine_bytes: usize,
}

/// A machine, the state that it left, the one that it entered, why, and where.
type TransitionKey = (PathHash, StateId, Name, &'static str, Option<CallSite>);

struct NoisyMachine {
    /// The tick on which it was left out.
    since: Tick,
    /// Until then, in case the past is cut before it.
    spans: Spans,
}

impl Overview {
    pub(super) fn append(&mut self, piece: OverviewPiece) {
        for change in piece.changes {
            self.apply(change, piece.ticks_per_state);
        }
        for (tick, AiCommand { collection, index, command }) in piece.commands {
            let spans = self.commands.entry((collection, index)).or_default();
            self.machines_revision += u64::from(!spans.has_changed());
            spans.push(tick, Some(command).filter(|command| !command.is_empty()), "");
        }
        for (tick, line) in piece.lines {
            if line.kind == LineKind::Event {
                self.note_event(tick, &line.subject);
            }
            let event_log = match line.kind {
                LineKind::Event => &mut self.events,
                LineKind::Transition => &mut self.transitions,
                LineKind::Breakpoint | LineKind::ForcedBreakpoint => &mut self.code_breaks,
                LineKind::Output => &mut self.output,
            };
            event_log.push(tick, line);
        }
        if !piece.draws.is_empty() {
            let draws = Arc::make_mut(&mut self.draws);
            for (tick, draw) in piece.draws {
                draws.push(tick, draw);
            }
        }
    }

    fn note_event(&mut self, tick: Tick, name: &str) {
        if let Some(ticks) = self.event_ticks.get_mut(name) {
            ticks.extend((ticks.last() != Some(&tick)).then_some(tick));
        } else if self.event_ticks.len() < MAX_EVENT_KINDS {
            self.event_ticks.insert(name.to_owned(), vec![tick]);
        }
    }

    fn apply(&mut self, StateChange { tick, machine, state, reason, site }: StateChange, ticks_per_state: f64) {
        if self.noisy.contains_key(&machine.path) {
            return;
        }
        let spans = self.machines.entry(Arc::clone(&machine.path)).or_insert_with(|| {
            self.machine_bytes += Spans::default().size_bytes();
            Spans::default()
        });
        if let (Some(before), Some(after)) = (spans.latest_state(), &state) {
            let line =
                self.transition_lines.entry((machine.id, before, after.clone(), reason, site)).or_insert_with(|| {
                    let because = if reason.is_empty() { String::new() } else { format!(": {reason}") };
                    let detail = format!("{} to {after}{because}", spans.name(before));
                    let subject = machine.path.to_string();
                    self.transitions.index_of(LogLine { kind: LineKind::Transition, subject, detail, site })
                });
            self.transitions.push_known(tick, *line);
        }
        self.machines_revision += u64::from(!spans.has_changed());
        let bytes_before = spans.size_bytes();
        spans.push(tick, state.as_deref(), reason);
        self.machine_bytes += spans.size_bytes() - bytes_before;
        if spans.is_noisy(ticks_per_state) && !machine.is_declared {
            self.leave_out(&machine.path, tick);
        }
    }

    fn leave_out(&mut self, path: &Arc<Path>, since: Tick) {
        if let Some(spans) = self.machines.remove(path) {
            self.noisy.insert(Arc::clone(path), NoisyMachine { since, spans });
            self.machines_revision += 1;
        }
    }

    /// The machines that have no lane because they change on nearly every tick. The log of transitions still has
    /// their first few, which are not to be shown.
    pub fn noisy_machines(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.noisy.keys().map(|path| &**path)
    }

    pub(super) fn truncate(&mut self, last_tick: Tick) {
        let in_doubt = self.noisy.extract_if(.., |_, noisy| noisy.since > last_tick);
        self.machines.extend(in_doubt.map(|(path, noisy)| (path, noisy.spans)));
        // A machine that is dropped below numbers its states anew.
        self.transition_lines.clear();
        for spans in self.machines.values_mut() {
            spans.truncate(last_tick);
        }
        for spans in self.commands.values_mut() {
            spans.truncate(last_tick);
        }
        self.machines.retain(|_, spans| spans.at(last_tick, last_tick).is_some());
        let left_out = self.noisy.values().map(|noisy| &noisy.spans);
        self.machine_bytes = self.machines.values().chain(left_out).map(Spans::size_bytes).sum();
        self.machines_revision += 1;
        for event_log in [&mut self.transitions, &mut self.events, &mut self.code_breaks, &mut self.output] {
            event_log.truncate(last_tick);
        }
        self.event_ticks.retain(|_, ticks| {
            ticks.truncate(ticks.partition_point(|tick| *tick <= last_tick));
            !ticks.is_empty()
        });
        Arc::make_mut(&mut self.draws).truncate(last_tick);
    }

    pub fn event_logs(&self) -> [&EventLog; 4] {
        [&self.events, &self.transitions, &self.code_breaks, &self.output]
    }

    pub fn log_entries(&self) -> usize {
        self.event_logs().iter().map(|event_log| event_log.ticks.len()).sum()
    }

    pub(super) fn size_bytes(&self) -> usize {
        let event_logs = self.event_logs().map(EventLog::size_bytes);
        self.commands.values().map(Spans::size_bytes).sum::<usize>()
            + self.machine_bytes
            + self.event_ticks.values().map(|ticks| size_of_val(&ticks[..])).sum::<usize>()
            + self.transition_lines.capacity() * size_of::<(TransitionKey, u32)>()
            + event_logs.iter().sum::<usize>()
            + self.draws.size_bytes()
    }
}
