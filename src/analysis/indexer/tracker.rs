//! Following every state machine of a state, and keeping what the game reports.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{LineKind, LogLine};
use crate::base::{Tick, words};
use crate::game::{AiCommand, CallSite, Draw, OutputLine, TickLog, Transition};
use crate::inspect::{Leaf, LeafFilter, LeafKind, Name, Path, PathHash, Scalar, Schema, Segment, Value};
use crate::sim::TickContext;
use crate::source::Source;

#[derive(Default)]
pub struct OverviewPiece {
    pub(super) changes: Vec<StateChange>,
    /// Where what the AI tells an entity changes.
    pub(super) commands: Vec<(Tick, AiCommand)>,
    pub(super) lines: Vec<(Tick, LogLine)>,
    pub(super) draws: Vec<(Tick, Draw)>,
    /// More than 1 in a trace that skips ticks.
    pub(super) ticks_per_state: f64,
    /// For ticks that have no recorded checksum yet: the first of them, and their hashes.
    pub checksums: Option<(Tick, Vec<u64>)>,
}

pub(super) struct Machine {
    pub id: PathHash,
    pub path: Arc<Path>,
    /// The game has asked for its lane.
    pub is_declared: bool,
}

pub(super) struct StateChange {
    pub tick: Tick,
    pub machine: Arc<Machine>,
    /// `None` when the machine is gone.
    pub state: Option<Name>,
    pub reason: &'static str,
    pub site: Option<CallSite>,
}

pub(super) struct OverviewCollector {
    filter: LeafFilter,
    filter_with_paths: LeafFilter,
    schema: Schema,
    /// The machines of the previous state, in the order met, which the next usually repeats.
    machines: Vec<TrackedMachine>,
    ticks_per_state: f64,
    first_unrecorded: Option<Tick>,
    last_commands: Vec<AiCommand>,
    piece: OverviewPiece,
}

struct TrackedMachine {
    id: PathHash,
    state: Name,
    machine: Arc<Machine>,
}

/// Where one tick's changes go.
struct Changes<'a> {
    tick: Tick,
    changes: &'a mut Vec<StateChange>,
    moved: Vec<Moved>,
}

/// A change of state whose reason is yet to be found.
struct Moved {
    /// An index into the piece's changes.
    change: usize,
    address: usize,
    from: Name,
}

impl OverviewCollector {
    pub fn new(source: &Source) -> Self {
        let schema = source.schema();
        let has_enums = source.timeline().is_some_and(|timeline| timeline.backend().info().is_rust);
        let kind = if has_enums { LeafKind::Variants } else { LeafKind::Names };
        let recordable = source.timeline().filter(|timeline| !timeline.has_changed_shape());
        let filter = LeafFilter::new(kind, schema);
        Self {
            filter_with_paths: filter.with_paths(),
            filter,
            schema: schema.clone(),
            ticks_per_state: source
                .trace()
                .map_or(1.0, |trace| f64::from(trace.span().count()) / f64::from(trace.state_count())),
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
        OverviewPiece { ticks_per_state: self.ticks_per_state, ..std::mem::take(&mut self.piece) }
    }

    /// A quick walk follows the machines for as long as they come in the order of the tick before.
    fn follow_machines(&mut self, context: &TickContext<'_>) {
        let Self { filter, filter_with_paths, schema, machines, piece, .. } = self;
        let mut found = Changes { tick: context.tick, changes: &mut piece.changes, moved: Vec::new() };
        let mut met = 0;
        let mut is_in_order = true;
        context.state.leaves(filter, &mut |leaf| match machines.get_mut(met) {
            Some(tracked) if is_in_order && tracked.id == leaf.id => {
                met += 1;
                tracked.follow(leaf, &mut found);
            }
            _ => is_in_order = false,
        });
        if !is_in_order || met < machines.len() {
            let mut rest: HashMap<_, _> = machines.drain(met..).map(|tracked| (tracked.id, tracked)).collect();
            let mut to_skip = 0..met;
            context.state.leaves(filter_with_paths, &mut |leaf| {
                if to_skip.next().is_none() {
                    let tracked =
                        rest.remove(&leaf.id).unwrap_or_else(|| TrackedMachine::new(leaf, schema, &mut found));
                    machines.push_mut(tracked).follow(leaf, &mut found);
                }
            });
            let gone = |machine| StateChange { tick: context.tick, machine, state: None, reason: "", site: None };
            found.changes.extend(rest.into_values().map(|tracked| gone(tracked.machine)));
        }
        found.add_reasons(&context.log.transitions);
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
        if log.commands != self.last_commands {
            self.follow_commands(tick, &log.commands);
        }
        if log.events.is_empty() && log.breaks.is_empty() && log.output.is_empty() && log.draws.is_empty() {
            return;
        }
        let events = log.events.iter().map(|event| LogLine {
            kind: LineKind::Event,
            subject: event.name.to_owned(),
            detail: describe(&event.fields),
            site: event.site,
        });
        let breaks = log.breaks.iter().map(|found| LogLine {
            kind: if found.forced { LineKind::ForcedBreakpoint } else { LineKind::Breakpoint },
            subject: found.message.clone(),
            detail: String::new(),
            site: Some(found.site),
        });
        let printed = |line: &OutputLine| LogLine {
            kind: LineKind::Output,
            subject: words::printable(&line.text.replace('\t', " ")),
            detail: String::new(),
            site: line.site,
        };
        self.piece.lines.extend(events.chain(breaks).chain(log.output.iter().map(printed)).map(|line| (tick, line)));
        self.piece.draws.extend(log.draws.iter().map(|draw| (tick, draw.clone())));
    }
}

impl Changes<'_> {
    fn add_reasons(&mut self, transitions: &[Transition]) {
        let is_claimed = |address| self.moved.iter().any(|own| own.address == address);
        for Moved { change, address, from } in &self.moved {
            let change = &mut self.changes[*change];
            let arrivals = transitions.iter().rev().filter(|transition| Some(&transition.to) == change.state.as_ref());
            if let Some(transition) = transition_among(arrivals, *address, from, is_claimed) {
                change.reason = transition.reason;
                change.site = transition.site;
            }
        }
    }
}

impl TrackedMachine {
    fn new(leaf: &Leaf<'_>, schema: &Schema, found: &mut Changes<'_>) -> Self {
        let path = Arc::new(schema.shorten(&Path(leaf.path.to_vec())));
        let machine = Arc::new(Machine { id: leaf.id, path, is_declared: leaf.is_declared });
        let tracked = Self { id: leaf.id, state: state_of(leaf), machine };
        found.changes.push(tracked.arrival(found.tick));
        tracked
    }

    #[inline]
    fn follow(&mut self, leaf: &Leaf<'_>, found: &mut Changes<'_>) {
        if !is_in(leaf, &self.state) {
            self.change(leaf, found);
        }
    }

    #[cold]
    fn change(&mut self, leaf: &Leaf<'_>, found: &mut Changes<'_>) {
        let from = std::mem::replace(&mut self.state, state_of(leaf));
        found.moved.push(Moved { change: found.changes.len(), address: leaf.address, from });
        found.changes.push(self.arrival(found.tick));
    }

    fn arrival(&self, tick: Tick) -> StateChange {
        StateChange {
            tick,
            machine: Arc::clone(&self.machine),
            state: Some(self.state.clone()),
            reason: "",
            site: None,
        }
    }
}

#[inline]
fn is_in(leaf: &Leaf<'_>, state: &str) -> bool {
    match leaf.value {
        Scalar::Variant(name) | Scalar::Text(name) => std::ptr::eq(name, state) || name == state,
        _ => is_shown_as(leaf, state),
    }
}

#[inline(never)]
fn is_shown_as(leaf: &Leaf<'_>, state: &str) -> bool {
    state_of(leaf) == state
}

fn state_of(leaf: &Leaf<'_>) -> Name {
    match leaf.value {
        Scalar::Variant(name) => Name::Borrowed(name),
        other => other.to_value().plain().into(),
    }
}

/// The address tells machines apart, unless the game has since moved this one in memory.
fn transition_among<'a>(
    arrivals: impl Iterator<Item = &'a Transition> + Clone,
    address: usize,
    from: &str,
    is_claimed: impl Fn(usize) -> bool,
) -> Option<&'a Transition> {
    let own = arrivals.clone().find(|transition| transition.address == address);
    let mut alike = arrivals.filter(|transition| transition.from == from && !is_claimed(transition.address));
    let unambiguous = || alike.next().filter(|first| alike.all(|other| other.reason == first.reason));
    own.or_else(unambiguous)
}

fn describe(fields: &Value) -> String {
    let field = |(name, value): (Segment, &Value)| {
        format!("{}: {}", name.label(), if value.is_container() { value.to_string() } else { value.brief() })
    };
    fields.children(&[]).into_iter().map(field).collect::<Vec<_>>().join(", ")
}
