//! The `@` keys by which a line carries a tick's events, log lines, random draws and input.

use std::collections::BTreeSet;

use crate::base::{Error, intern, words};
use crate::game::{CallSite, Controls, Distribution, Draw, Event, OutputLine, PlayerInput, TickLog};
use crate::inspect::{JsonText, Name, Segment, Shape, Value};
use crate::session::record::keys;

const POINTER: &str = "pointer";
const COMMANDS: &str = "commands";
const KEYS: &str = "keys";
/// The site of a draw that names none.
const NO_SITE: CallSite = CallSite { file: "the trace", line: 0, column: 0 };

/// What of its value could not be read.
pub fn doubt_about(key: &str, text: JsonText<'_>) -> Option<&'static str> {
    let is_beyond = |input: &Value| {
        input.children(&[]).iter().filter_map(|(_, value)| value.number()).any(|axis| axis.to_f64().abs() > 1.0)
    };
    match key {
        keys::RNG if each(&text.value()).iter().any(|draw| result_and_request(draw).is_none()) => {
            Some("a draw in `@rng` was left out. Write a number from 0 to 1, or an object with `result` and `asked`")
        }
        keys::INPUT if each(&text.value()).iter().any(is_beyond) => {
            Some("a number in `@input` was cut to the range of an axis, -1 to 1. Log other numbers in the state")
        }
        _ => None,
    }
}

/// One alone is as good as a list of one.
fn each(value: &Value) -> &[Value] {
    match value {
        Value::List(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

pub fn add_to_log(key: &str, value: &Value, log: &mut TickLog) -> Result<(), Error> {
    for item in each(value) {
        match key {
            keys::EVENTS => log.events.extend(events_in(item)?),
            keys::LOG => {
                let text = item.field("text").unwrap_or(item).plain();
                log.output.push(OutputLine { text, site: site_of(item)? });
            }
            _ => {
                let Some((result, asked)) = result_and_request(item) else { continue };
                let stream = intern(&item.field("stream").map_or("rng".to_owned(), Value::plain))?;
                let raw = item.field("raw").and_then(Value::number).and_then(|raw| raw.to_i128()?.try_into().ok());
                log.draws.push(Draw { stream, site: site_of(item)?.unwrap_or(NO_SITE), raw, result, asked });
            }
        }
    }
    Ok(())
}

/// A name; an object with a `name`, whose fields are its `fields` or else its other keys; or names with their fields.
fn events_in(item: &Value) -> Result<Vec<Event>, Error> {
    let event = |name: &str, fields: Value, site| Ok(Event { name: intern(name)?, fields, site });
    let Value::Struct(members) = item else { return Ok(vec![event(&item.plain(), Value::Null, None)?]) };
    let named = ["name", "type", "event"].into_iter().find_map(|key| Some((key, item.field(key)?.plain())));
    let Some((name_key, name)) = named else {
        return members.iter().map(|(name, fields)| event(name, fields.clone(), None)).collect();
    };
    let site = site_of(item)?;
    let is_field = |(key, _): &&(Name, Value)| key != name_key && (key != "site" || site.is_none());
    let others = || Value::Struct(members.iter().filter(is_field).cloned().collect());
    Ok(vec![event(&name, item.field("fields").cloned().unwrap_or_else(others), site)?])
}

fn site_of(item: &Value) -> Result<Option<CallSite>, Error> {
    let Some([Value::Text(file), place @ ..]) = item.field("site").map(each) else { return Ok(None) };
    let [line, column] = [0, 1].map(|index| place.get(index).and_then(real).unwrap_or(0.0) as u32);
    Ok(Some(CallSite { file: intern(file)?, line, column }))
}

fn real(value: &Value) -> Option<f64> {
    match value {
        Value::Bool(truth) => Some(u8::from(*truth).into()),
        Value::Text(digits) => digits.parse().ok(),
        other => other.number().map(|number| number.to_f64()),
    }
}

fn result_and_request(draw: &Value) -> Option<(f64, Distribution)> {
    let result = real(draw.field("result").unwrap_or(draw))?;
    let Some(asked) = draw.field("asked") else {
        return (0.0..=1.0).contains(&result).then_some((result, Distribution::Uniform { low: 0.0, high: 1.0 }));
    };
    let numbers: Vec<_> = each(asked.child_at(0)?).iter().map(real).collect::<Option<_>>()?;
    let asked = match (asked.name()?, &numbers[..]) {
        ("uniform", &[low, high]) => Distribution::Uniform { low, high },
        ("integer", &[low, high]) => Distribution::Integer { low: low as i64, high: high as i64 },
        ("chance", &[chance]) => Distribution::Chance(chance),
        ("weighted", [_, ..]) => Distribution::Weighted(numbers.into()),
        _ => return None,
    };
    Some((result, asked))
}

/// The controls that a trace's `@input` has been seen to use.
#[derive(Clone, Default)]
pub struct SeenControls {
    pub controls: Controls,
    pub keys: BTreeSet<Name>,
    pub left_out: Vec<Name>,
}

impl SeenControls {
    pub fn of(input: &Shape) -> Self {
        let mut seen = Self::default();
        seen.add_player(input);
        seen
    }

    fn add_player(&mut self, shape: &Shape) {
        match shape.as_seen() {
            Shape::List(element) => self.add_player(element),
            Shape::Text(held) => held.iter().flatten().for_each(|name| self.add(name, &Shape::Bool)),
            Shape::Struct(fields) => fields.iter().for_each(|(name, shape)| self.add(name, shape)),
            _ => {}
        }
    }

    fn add(&mut self, name: &Name, shape: &Shape) {
        let before = self.controls.clone();
        match (&**name, shape.as_seen()) {
            (_, Shape::Bool) => self.controls.buttons.push(name.clone()),
            (_, Shape::Number) => self.controls.axes.push(name.clone()),
            (POINTER, _) => self.controls.pointer = true,
            (KEYS, Shape::List(keys)) => {
                self.controls.raw = true;
                self.keys = keys.names().into_iter().map(|key| Name::Owned(key.to_owned())).collect();
            }
            (COMMANDS, _) | (_, Shape::Unseen) => {}
            _ => self.left_out.push(name.clone()),
        }
        if self.controls.check().is_err() {
            self.controls = before;
            self.left_out.push(name.clone());
        }
    }

    pub fn warning(&self) -> Option<String> {
        let names = words::listed(self.left_out.iter().map(|name| format!("`{name}`")));
        let rule = "It takes 64 buttons (true or false) and 8 axes (numbers), named with letters, digits and `_`.";
        (!names.is_empty()).then(|| format!("`@input` was read without {names}. {rule}"))
    }
}

/// An object, or a list of the buttons that are held. For several players, a list of those.
pub fn players_in(input: &Value) -> &[Value] {
    let is_of_several = input.child_at(0).is_some_and(Value::is_container) && matches!(input, Value::List(_));
    if is_of_several { each(input) } else { std::slice::from_ref(input) }
}

pub fn player_input(value: &Value, controls: &Controls) -> PlayerInput {
    let mut input = PlayerInput::default();
    let held = each(value)
        .iter()
        .filter_map(|name| Some((name.name().filter(|_| !name.is_container())?.to_owned(), &Value::Bool(true))));
    let members = value.children(&[]).into_iter().filter(|(step, _)| matches!(step, Segment::Name(_)));
    for (name, value) in held.chain(members.map(|(step, value)| (step.label(), value))) {
        let number = real(value).unwrap_or(0.0);
        match (controls.button(&name), controls.axis(&name), name.as_str()) {
            (Some(button), ..) => input.controller.hold(button, number != 0.0),
            (_, Some(axis), _) => input.controller.set_axis(axis, number),
            (.., POINTER) => {
                let [x, y] = [0, 1].map(|axis| value.child_at(axis).and_then(real));
                input.controller.set_pointer(x.zip(y).map(Into::into));
            }
            (.., COMMANDS) => input.commands = each(value).iter().map(Value::plain).collect(),
            (.., KEYS) => each(value).iter().for_each(|key| drop(input.change_raw(|raw| raw.hold(&key.plain(), true)))),
            _ => {}
        }
    }
    input
}
