//! Following every state machine of a state, and keeping what the game reports.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{LineKind, LogLine};
use crate::base::{Tick, words};
use crate::game::{AiCommand, Draw, TickLog, Transition};
use crate::inspect::{Leaf, LeafFilter, LeafKind, Name, Path, Scalar, Schema, Segment, Value};
use crate::sim::TickContext;
use crate::source::Source;

#[derive(Default)]
pub struct OverviewPiece {
    pub(super) changes: Vec<StateChange>,
    /// Where what the AI tells an entity changes.
    pub(super) commands: Vec<(Tick, AiCommand)>,
    pub(super) lines: Vec<(Tick, LogLine)>,
    pub(super) draws: Vec<(Tick, Draw)>,
    /// For ticks that have no recorded checksum yet: the first of them, and their hashes.
    pub checksums: Option<(Tick, Vec<u64>)>,
}

pub(super) struct StateChange {
    pub tick: Tick,
    pub path: Arc<Path>,
    /// `None` when the machine is gone.
    pub state: Option<Name>,
    pub reason: &'static str,
}

pub(super) struct OverviewCollector {
    filter: LeafFilter,
    schema: Schema,
    /// The machines of the previous state, in the order met, which the next usually repeats.
    machines: Vec<TrackedMachine>,
    first_unrecorded: Option<Tick>,
    last_commands: Vec<AiCommand>,
    piece: OverviewPiece,
}

struct TrackedMachine {
    steps: Vec<Segment>,
    path: Arc<Path>,
    state: Name,
}

impl OverviewCollector {
    pub fn new(source: &Source) -> Self {
        let schema = source.schema();
        let kind = if source.timeline().is_some() { LeafKind::Variants } else { LeafKind::Names };
        let recordable = source.timeline().filter(|timeline| !timeline.has_changed_shape());
        Self {
            filter: LeafFilter {
                kind,
                always: schema.machines.clone(),
                never: schema.unhashed.clone(),
                id_fields: schema.id_fields.clone(),
            },
            schema: schema.clone(),
            machines: Vec::new(),
            last_commands: Vec::new(),
            first_unrecorded: recordable.map(|timeline| timeline.history.checksums.next_tick()),
            piece: OverviewPiece::default(),
        }
    }

    pub fn warm_up(&mut self, context: &TickContext<'_>) {
        self.follow_machines(context);
        self.piece.changes.clear();
        self.last_commands.clone_from(&context.log.commands);
    }

    pub fn visit(&mut self, context: &TickContext<'_>) {
        self.follow_machines(context);
        let tick = context.tick;
        self.keep_reports(tick, context.log);
        if let Some(checksum) = context.checksum
            && self.first_unrecorded.is_some_and(|first| tick >= first)
        {
            self.piece.checksums.get_or_insert((tick, Vec::new())).1.push(checksum);
        }
    }

    pub fn take(&mut self) -> OverviewPiece {
        std::mem::take(&mut self.piece)
    }

    fn follow_machines(&mut self, context: &TickContext<'_>) {
        let mut met = 0;
        let tick = context.tick;
        let changes = &mut self.piece.changes;
        // From the first machine that is out of place, the rest are looked up by path.
        let mut displaced: HashMap<Vec<Segment>, TrackedMachine> = HashMap::new();
        let mut moved = Vec::new();
        context.state.leaves(&self.filter, &mut |leaf| {
            if self.machines.get(met).is_none_or(|machine| machine.steps != leaf.path) {
                displaced.extend(self.machines.drain(met..).map(|machine| (machine.steps.clone(), machine)));
                self.machines.push(displaced.remove(leaf.path).unwrap_or_else(|| {
                    let path = Arc::new(self.schema.shorten(&Path(leaf.path.to_vec())));
                    let state = state_of(leaf);
                    changes.push(StateChange { tick, path: Arc::clone(&path), state: Some(state.clone()), reason: "" });
                    TrackedMachine { steps: leaf.path.to_vec(), path, state }
                }));
            }
            let machine = &mut self.machines[met];
            met += 1;
            if !is_in(leaf, &machine.state) {
                let from = std::mem::replace(&mut machine.state, state_of(leaf));
                moved.push((changes.len(), leaf.address, from));
                changes.push(StateChange {
                    tick,
                    path: Arc::clone(&machine.path),
                    state: Some(machine.state.clone()),
                    reason: "",
                });
            }
        });
        let is_claimed = |address| moved.iter().any(|(_, own, _)| *own == address);
        for (index, address, from) in &moved {
            let change = &mut changes[*index];
            let arrivals =
                context.log.transitions.iter().rev().filter(|transition| Some(&transition.to) == change.state.as_ref());
            change.reason = reason_among(arrivals, *address, from, is_claimed);
        }
        let gone = self.machines.drain(met..).chain(displaced.into_values());
        changes.extend(gone.map(|machine| StateChange { tick, path: machine.path, state: None, reason: "" }));
    }

    fn follow_commands(&mut self, tick: Tick, now: &[AiCommand]) {
        let who = |command: &AiCommand| (command.collection, command.index);
        if self.last_commands.iter().map(who).eq(now.iter().map(who)) {
            let changed = self.last_commands.iter().zip(now).filter(|(before, now)| before != now);
            self.piece.commands.extend(changed.map(|(_, now)| (tick, *now)));
        } else {
            let ended = self.last_commands.iter().map(|before| (who(before), AiCommand { command: "", ..*before }));
            let all: BTreeMap<_, _> = ended.chain(now.iter().map(|now| (who(now), *now))).collect();
            self.piece.commands.extend(all.into_values().map(|command| (tick, command)));
        }
        now.clone_into(&mut self.last_commands);
    }

    fn keep_reports(&mut self, tick: Tick, log: &TickLog) {
        self.follow_commands(tick, &log.commands);
        let events = log.events.iter().map(|event| LogLine {
            kind: LineKind::Event,
            subject: event.name.to_owned(),
            detail: describe(&event.fields),
        });
        let breaks = log.breaks.iter().map(|found| LogLine {
            kind: if found.forced { LineKind::ForcedBreakpoint } else { LineKind::Breakpoint },
            subject: found.message.clone(),
            detail: found.site.to_string(),
        });
        let printed = |line: &String| LogLine {
            kind: LineKind::Output,
            subject: words::printable(&line.replace('\t', " ")),
            detail: String::new(),
        };
        self.piece.lines.extend(events.chain(breaks).chain(log.output.iter().map(printed)).map(|line| (tick, line)));
        self.piece.draws.extend(log.draws.iter().map(|draw| (tick, draw.clone())));
    }
}

fn is_in(leaf: &Leaf<'_>, state: &str) -> bool {
    match leaf.value {
        Scalar::Variant(name) | Scalar::Text(name) => name == state,
        _ => state_of(leaf) == state,
    }
}

fn state_of(leaf: &Leaf<'_>) -> Name {
    match leaf.value {
        Scalar::Variant(name) => Name::Borrowed(name),
        other => other.to_value().plain().into(),
    }
}

/// The address tells machines apart, unless the game has since moved this one in memory.
fn reason_among<'a>(
    arrivals: impl Iterator<Item = &'a Transition> + Clone,
    address: usize,
    from: &str,
    is_claimed: impl Fn(usize) -> bool,
) -> &'static str {
    let own = arrivals.clone().find(|transition| transition.address == address);
    let mut alike = arrivals.filter(|transition| transition.from == from && !is_claimed(transition.address));
    let unambiguous = || alike.next().filter(|first| alike.all(|other| other.reason == first.reason));
    own.or_else(unambiguous).map_or("", |transition| transition.reason)
}

fn describe(fields: &Value) -> String {
    let field = |(name, value): (Segment, &Value)| {
        format!("{}: {}", name.label(), if value.is_container() { value.to_string() } else { value.brief() })
    };
    fields.children(&[]).into_iter().map(field).collect::<Vec<_>>().join(", ")
}
