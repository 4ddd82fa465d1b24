//! Both sides' readers, fed with any bytes.

use std::ops::ControlFlow;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{
    Batch, Column, Description, Games, Gather, HeldInputs, Hello, Images, LoadedLevel, Reply, Request, WireLog,
    WireSavedState, WireScene, WireSetup, WireValue, read_message,
};
use crate::base::{Error, Job, Tick};
use crate::game::scene::Scene;
use crate::game::{Game, Observation, PlayerInput};
use crate::inspect::{Inspect, Packed, Value};
use crate::sim::{BatchOptions, NativeBackend, Phase, Runner, Step};

const LIMIT: usize = 1 << 20;

/// One message of each large kind, without its length.
pub fn protocol_seeds<G: Game>() -> Result<Vec<Vec<u8>>, Error> {
    fn json(message: &impl Serialize) -> Result<Vec<u8>, Error> {
        serde_json::to_vec(message).map_err(Error::new)
    }
    let backend = NativeBackend::<G>::backend();
    let start = backend.default_start()?;
    let inputs = [PlayerInput::default()];
    let mut runner = Runner::started(&backend, &start, &Job::default())?;
    let mut batch = Batch { ticks: 1, columns: vec![Column::of(vec![Some(Value::int(3))], false)], ..Batch::default() };
    let mut packed = Batch { ticks: 1, ..Batch::default() };
    let options = BatchOptions { log: Observation::On, ..BatchOptions::default() };
    let _ = runner.run(std::iter::once(Step { edits: &[], player_inputs: &inputs }), options, |context| {
        batch.logs.push(WireLog::of(context.log));
        batch.views.push(WireValue(context.state.tree()));
        packed.packed_views.push(context.state.pack().into());
        ControlFlow::Continue(())
    })?;
    let mut scene = Scene::new(Tick::ZERO, None);
    runner.draw(&mut scene)?;
    scene.items.truncate(20);
    let from = Some(WireSavedState::of(&runner.save()?, false)?);
    let steps = vec![HeldInputs::of(&inputs, 9, &backend.info().controls)];
    let mut cbor = Vec::new();
    ciborium::into_writer(&Reply::Ok(packed), &mut cbor).map_err(Error::new)?;
    Ok(vec![
        cbor,
        json(&Reply::Ok(Games { games: vec![Description::of(&*backend)?] }))?,
        json(&Reply::Ok(batch))?,
        json(&Reply::Ok(WireScene::of(&scene, &mut Images::new())))?,
        json(&Request::Create {
            game: String::new(),
            setup: WireSetup::of(&start, false)?,
            from,
            log: super::WireObservation::of(Observation::On),
        })?,
        json(&Request::Run { steps, gather: Gather::default(), milliseconds: 100 })?,
    ])
}

/// The bytes as a stream, and as the JSON of each kind of message, which is then converted.
pub fn protocol<G: Game>(bytes: &[u8]) {
    let _ = read_message::<Hello>(bytes, LIMIT);
    let framed = [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
    if let Some(Games { games }) = reply(&framed) {
        for game in games {
            let _ = (game.info(), game.default_start());
        }
    }
    if let Some(Batch { logs, columns, packed_views, .. }) = reply(&framed) {
        packed_views.into_iter().flat_map(|view| Packed::checked(view.into_vec())).for_each(|view| drop(view.tree()));
        logs.into_iter().for_each(|log| drop(log.into_log()));
        columns.into_iter().for_each(|column| drop(column.into_values()));
    }
    if let Some(mut scene) = reply::<WireScene>(&framed)
        && let Ok(images) = scene.take_images(&Images::new())
    {
        let _ = scene.draw_into(&mut Scene::new(Tick::ZERO, None), &images);
    }
    let _ = reply(&framed).map(LoadedLevel::into_parts);
    let _ = reply::<WireSavedState>(&framed).map(|saved| saved.into_saved(1));
    match read_message(&framed[..], LIMIT) {
        Ok(Request::Create { setup, from, .. }) => drop(setup.into_start(from)),
        Ok(Request::Edit { change }) => drop(change.into_change()),
        Ok(Request::Run { steps, gather, .. }) => {
            gather.projection();
            steps.iter().for_each(|held| drop(held.player_inputs(&G::spec().info.controls)));
        }
        _ => {}
    }
}

fn reply<T: DeserializeOwned>(framed: &[u8]) -> Option<T> {
    match read_message(framed, LIMIT).ok()? {
        Reply::Ok(value) => return Some(value),
        Reply::Error(details) => drop(Error::from_details(details).to_string()),
        Reply::Fault(fault) => drop(fault.into_fault(Phase::Step)),
        Reply::Unsupported => {}
    }
    None
}
