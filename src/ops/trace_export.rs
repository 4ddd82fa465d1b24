//! Writing a run as a trace, with the `@` keys that make it look and answer like the run.

use std::collections::HashSet;
use std::io::{self, Write};

use serde_json::{Value as JsonValue, json};

use crate::base::{Error, Job, Tick};
use crate::game::scene::Scene;
use crate::game::{Controls, Pace, PlayerInput};
use crate::inspect::{Json, Value};
use crate::protocol::{Images, WireLog, WireScene};
use crate::session::record::{keys, write_trace_line};
use crate::sim::TickContext;
use crate::source::{Reader, Source};
use crate::timeline::ReadOptions;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Extra {
    Events,
    Input,
    Log,
    Rng,
    Draw,
    /// Each of these
    All,
}

pub struct TraceExport<'a> {
    source: &'a Source,
    extras: &'a [Extra],
    /// Drawing needs a game of its own, since the pass holds the other while it shows a tick.
    painter: Option<Reader>,
    is_first: bool,
    written_images: HashSet<String>,
}

impl<'a> TraceExport<'a> {
    pub fn new(source: &'a Source, extras: &'a [Extra]) -> Self {
        let export = Self { source, extras, painter: None, is_first: true, written_images: HashSet::new() };
        let painter = export.has(Extra::Draw).then(|| Reader::new(source, ReadOptions::default(), &Job::default()));
        Self { painter, ..export }
    }

    fn has(&self, extra: Extra) -> bool {
        self.extras.contains(&extra) || self.extras.contains(&Extra::All)
    }

    pub fn write(&mut self, out: &mut impl Write, context: &TickContext<'_>) -> io::Result<()> {
        let scene = self.painter.as_mut().map(|painter| scene_at(painter, context.tick)).transpose()?;
        let mut carried = Vec::new();
        if std::mem::take(&mut self.is_first) && !self.extras.is_empty() {
            carried.push((keys::VIEW, self.view()));
        }
        let event = |event: &crate::game::Event| json!({ "name": event.name, "fields": Json(&event.fields), "site": event.site.map(|site| (site.file, site.line, site.column)) });
        let mut log = serde_json::to_value(WireLog::of(context.log))?;
        let controls = self.source.symbols().controls.as_ref();
        let inputs =
            controls.iter().flat_map(|controls| context.player_inputs.iter().map(|input| input_json(input, controls)));
        let parts = [
            (Extra::Events, keys::EVENTS, context.log.events.iter().map(event).collect()),
            (Extra::Input, keys::INPUT, inputs.collect()),
            (Extra::Log, keys::LOG, log["output"].take()),
            (Extra::Rng, keys::RNG, log["draws"].take()),
        ];
        // An empty list on the first line tells that there could be some.
        let is_first = !carried.is_empty();
        let is_kept = |value: &JsonValue| is_first || value.as_array().is_some_and(|items| !items.is_empty());
        carried.extend(
            parts
                .into_iter()
                .filter(|(extra, _, value)| self.has(*extra) && is_kept(value))
                .map(|(_, key, value)| (key, value)),
        );
        if let Some(scene) = scene.filter(|scene| !scene.is_sketch && !scene.is_blank()) {
            carried.extend(self.picture(&scene)?);
        }
        let state = self.source.schema().present(context.state.tree());
        write_trace_line(out, context.tick, state, carried.into_iter().map(|(key, value)| (key, Value::of(&value))))
    }

    fn view(&self) -> JsonValue {
        let schema = self.source.schema();
        let rate = self.source.pace().map(|pace| if let Pace::TicksPerSecond(rate) = pace { rate } else { 0 });
        let rule = &schema.positions;
        json!({ "rate": rate, "id_fields": schema.id_fields, "position": rule.fields, "plane": rule.plane, "y_up": rule.y_up })
    }

    /// Each image is written with the first scene that uses it.
    fn picture(&mut self, scene: &Scene) -> serde_json::Result<Vec<(&'static str, JsonValue)>> {
        let (_, used) = WireScene::without_pixels(scene);
        let mut known: Images = used.into_iter().filter(|(id, _)| !self.written_images.insert(id.clone())).collect();
        let mut drawn = serde_json::to_value(WireScene::of(scene, &mut known))?;
        let images =
            drawn.as_object_mut().and_then(|drawn| drawn.remove("images")).filter(|images| *images != json!({}));
        Ok(images.map(|images| (keys::IMAGES, images)).into_iter().chain([(keys::DRAW, drawn)]).collect())
    }
}

fn scene_at(reader: &mut Reader, tick: Tick) -> io::Result<Scene> {
    let mut scene = Scene::new(tick, None);
    let drawn = reader.seek(tick).and_then(|()| reader.draw(&mut scene));
    drawn.map(|()| scene).map_err(|stop| io::Error::other(Error::from(stop)))
}

fn input_json(input: &PlayerInput, controls: &Controls) -> JsonValue {
    let controller = input.controller;
    let buttons = controls.buttons.iter().enumerate().map(|(index, name)| (&**name, json!(controller.is_held(index))));
    let axes = controls.axes.iter().enumerate().map(|(index, name)| (&**name, json!(controller.axis(index))));
    let others = [
        controller.pointer().map(|point| ("pointer", json!(point))),
        controls.raw.then(|| ("keys", input.raw().keys().collect())),
        (!input.commands.is_empty()).then(|| ("commands", json!(input.commands))),
    ];
    buttons.chain(axes).chain(others.into_iter().flatten()).collect()
}
