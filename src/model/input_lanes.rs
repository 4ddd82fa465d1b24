//! Which of a game's controls get a lane on the timeline.

use crate::base::TickRange;
use crate::game::Control;
use crate::inspect::{Path, Segment};
use crate::session::Session;
use crate::source::Source;

/// As they follow `input.` in a condition. An engine declares more than its game reads, so a game that takes raw
/// input gets the keys and axes that the run uses, and the buttons that a player can press.
pub fn controls_with_lanes(source: &Source, session: Option<&Session>) -> Vec<String> {
    let Some(controls) = source.symbols().controls.as_ref().or(session.map(|session| &session.game.controls)) else {
        return Vec::new();
    };
    let Some((session, timeline)) = session.zip(source.timeline()).filter(|_| controls.raw) else {
        let keys = source.trace().into_iter().flat_map(|trace| &trace.key_names).map(|name| lane_of_key(name));
        return keys.chain(controls.names().map(str::to_owned)).collect();
    };
    let inputs = &session.history().inputs;
    let bindings = &timeline.backend().info().bindings.0;
    let is_bound = |button| bindings.iter().any(|binding| binding.control == Control::Button(button));
    let buttons = controls.buttons.iter().enumerate().filter(|(button, _)| is_bound(*button));
    let axes = controls.axes.iter().enumerate().filter(|(axis, _)| inputs.ever_moves(*axis));
    inputs
        .key_names()
        .iter()
        .map(|name| lane_of_key(name))
        .chain(buttons.chain(axes).map(|(_, name)| name.to_string()))
        .collect()
}

/// Whether these ticks use a key or an axis that is not among `lanes`.
pub fn needs_more_lanes(session: &Session, range: TickRange, lanes: &[String]) -> bool {
    let is_new = |name: &str| lanes.iter().all(|lane| lane != name);
    let axes = || session.game.controls.axes.iter().enumerate();
    session.history().inputs.runs_in(range).flat_map(|(_, inputs)| inputs).any(|input| {
        input.raw().keys().any(|key| is_new(&lane_of_key(key)))
            || axes().any(|(axis, name)| input.controller.axis(axis) != 0.0 && is_new(name))
    })
}

fn lane_of_key(name: &str) -> String {
    Path(vec![Segment::Name("key".into()), Segment::Name(name.to_owned().into())]).to_string()
}
