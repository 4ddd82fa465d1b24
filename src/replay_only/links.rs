//! A route one step or edit at a time, and making a live copy of the game follow it.

use std::sync::atomic::Ordering;

use super::LIVE_STEPS;
use crate::game::{Observation, PlayerInput};
use crate::sim::{BatchOptions, CallError, Change, Instance, Monitor, Move, Route, RouteKey};

pub const MAX_STRETCH_TICKS: usize = 1_024;

/// One link of a route.
#[derive(Clone, Copy)]
pub enum Link<'a> {
    Step(&'a [PlayerInput]),
    Edit(&'a Change),
}

pub fn step_live(
    live: &mut dyn Instance,
    inputs: &[PlayerInput],
    log: Observation,
    monitor: &mut Monitor,
) -> Result<(), CallError> {
    LIVE_STEPS.fetch_add(1, Ordering::Relaxed);
    live.step(inputs, log, monitor)
}

pub fn links_of(route: &Route) -> Vec<Link<'_>> {
    let mut links = Vec::new();
    for next in route.moves() {
        match next {
            Move::Hold { inputs, ticks } => links.extend(std::iter::repeat_n(Link::Step(inputs), *ticks as usize)),
            Move::Edit(change) => links.push(Link::Edit(change)),
        }
    }
    links
}

/// Before the first link, and after each.
pub fn keys_along(route: &Route, links: &[Link<'_>]) -> Vec<RouteKey> {
    let mut keys = vec![RouteKey::of_start(&route.start)];
    for (index, link) in links.iter().enumerate() {
        keys.push(match link {
            Link::Step(inputs) => keys[index].after_step(inputs),
            Link::Edit(change) => keys[index].after_edit(change),
        });
    }
    keys
}

/// Follows an edit or a batch of steps, and returns how many links that was.
pub fn follow_some(live: &mut dyn Instance, links: &[Link<'_>], monitor: &mut Monitor) -> Result<usize, CallError> {
    if let Link::Edit(change) = links[0] {
        return live.apply(change, monitor).map(|()| 1);
    }
    let inputs_of = |link| if let Link::Step(inputs) = link { Some(inputs) } else { None };
    let steps: Vec<_> = links.iter().copied().map_while(inputs_of).take(MAX_STRETCH_TICKS).collect();
    let prepared = live.prepare(&mut steps.iter().copied(), BatchOptions::NOTHING, monitor)?;
    let count = steps.len().min(prepared as usize);
    for inputs in &steps[..count] {
        step_live(live, inputs, Observation::Off, monitor)?;
        monitor.note_progress();
    }
    Ok(count)
}
