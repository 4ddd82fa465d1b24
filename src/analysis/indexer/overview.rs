//! What is indexed of every run, whatever the user asks: its state machines, its log and its random draws.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::tracker::{OverviewPiece, StateChange};
use super::{EventLog, LineKind, LogLine, Spans};
use crate::analysis::random::DrawLog;
use crate::base::Tick;
use crate::game::AiCommand;
use crate::inspect::Path;

/// What can be learnt of a run without asking for anything in particular.
#[derive(Default)]
pub struct Overview {
    pub machines: BTreeMap<Arc<Path>, Spans>,
    /// Grows whenever a machine appears or changes for the first time, or the past is cut.
    pub machines_revision: u64,
    /// What the AI told each element of each collection.
    pub commands: BTreeMap<(&'static str, usize), Spans>,
    pub transitions: EventLog,
    pub events: EventLog,
    pub code_breaks: EventLog,
    pub output: EventLog,
    pub draws: Arc<DrawLog>,
    machine_bytes: usize,
}

impl Overview {
    pub(super) fn append(&mut self, piece: OverviewPiece) {
        for change in piece.changes {
            self.apply(change);
        }
        for (tick, AiCommand { collection, index, command }) in piece.commands {
            let spans = self.commands.entry((collection, index)).or_default();
            self.machines_revision += u64::from(!spans.has_changed());
            spans.push(tick, Some(command).filter(|command| !command.is_empty()), "");
        }
        for (tick, line) in piece.lines {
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

    fn apply(&mut self, StateChange { tick, path, state, reason }: StateChange) {
        let spans = self.machines.entry(Arc::clone(&path)).or_default();
        let before = spans.at(tick, tick).and_then(|span| span.state);
        if let (Some(before), Some(after)) = (before, &state) {
            let because = if reason.is_empty() { String::new() } else { format!(": {reason}") };
            let detail = format!("{} to {after}{because}", spans.name(before));
            self.transitions.push(tick, LogLine { kind: LineKind::Transition, subject: path.to_string(), detail });
        }
        self.machines_revision += u64::from(!spans.has_changed());
        self.machine_bytes = self.machine_bytes.saturating_sub(if before.is_some() { spans.size_bytes() } else { 0 });
        spans.push(tick, state.as_deref(), reason);
        self.machine_bytes += spans.size_bytes();
    }

    pub(super) fn truncate(&mut self, last_tick: Tick) {
        for spans in self.machines.values_mut() {
            spans.truncate(last_tick);
        }
        for spans in self.commands.values_mut() {
            spans.truncate(last_tick);
        }
        self.machines.retain(|_, spans| spans.at(last_tick, last_tick).is_some());
        self.machine_bytes = self.machines.values().map(Spans::size_bytes).sum();
        self.machines_revision += 1;
        for event_log in [&mut self.transitions, &mut self.events, &mut self.code_breaks, &mut self.output] {
            event_log.truncate(last_tick);
        }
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
            + event_logs.iter().sum::<usize>()
            + self.draws.size_bytes()
    }
}
