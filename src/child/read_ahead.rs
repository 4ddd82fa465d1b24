//! The ticks that a child has played in one batch, and that its caller has yet to take one by one.

use std::collections::VecDeque;
use std::sync::Arc;

use super::process::Process;
use crate::base::Error;
use crate::game::{PlayerInput, TickLog};
use crate::inspect::{HashVersion, Inspect, Leaf, LeafFilter, PACKED_VERSION, Packed, Projection, Value};
use crate::protocol::{Batch, Gather, Images, PackedScene, WireObservation, WireScene};
use crate::sim::{BatchOptions, Fault, Phase, RouteKey};

/// What is known of one tick.
#[derive(Default)]
pub struct PlayedTick {
    pub view: Option<PlayedView>,
    /// The values of `paths`, where the whole view was not sent.
    values: Vec<Option<Value>>,
    paths: Arc<Projection>,
    pub log: TickLog,
    pub offers: Option<Vec<String>>,
    pub checksum: Option<(HashVersion, u64)>,
    pub scene: Option<(WireScene, Images)>,
    pub packed_scene: Option<(Vec<u8>, Images)>,
}

pub enum PlayedView {
    Tree(Value),
    Packed(Packed),
}

impl PlayedTick {
    fn whole_view(&self) -> &dyn Inspect {
        match &self.view {
            Some(PlayedView::Tree(tree)) => tree,
            Some(PlayedView::Packed(packed)) => packed,
            None => &Value::Null,
        }
    }
}

impl Inspect for PlayedTick {
    fn extract(&self, projection: &Projection, row: &mut [Option<Value>]) {
        match &self.view {
            Some(_) => self.whole_view().extract(projection, row),
            None => projection.copy_from(&self.paths, &self.values, row),
        }
    }

    fn tree(&self) -> Value {
        self.whole_view().tree()
    }

    fn leaves(&self, filter: &LeafFilter, visit: &mut dyn FnMut(&Leaf<'_>)) {
        self.whole_view().leaves(filter, visit);
    }

    fn pack(&self) -> Vec<u8> {
        self.whole_view().pack()
    }
}

/// What a batch is asked for.
#[derive(Clone, Default, PartialEq)]
pub struct Order {
    pub gather: Gather,
    paths: Arc<Projection>,
    hash: Option<HashVersion>,
}

impl Order {
    pub fn new(options: BatchOptions<'_>, child_hashes: bool) -> Self {
        let hash = options.checksum.filter(|_| child_hashes);
        let paths = options.paths.filter(|_| hash == options.checksum);
        let union = Projection::union(paths);
        let gather = Gather {
            log: WireObservation::of(options.log),
            view: paths.is_none(),
            scene: options.scenes,
            checksum: hash.map(|version| version.name().to_owned()),
            paths: Vec::new(),
            packed: Some(PACKED_VERSION),
        };
        Self { gather: gather.with_paths(&union), paths: Arc::new(union), hash }
    }
}

#[derive(Default)]
pub struct ReadAhead {
    order: Order,
    ticks: VecDeque<(RouteKey, Result<PlayedTick, Fault>)>,
}

impl ReadAhead {
    /// `steps` were sent to a game at `key`.
    pub fn of(
        batch: Batch,
        order: Order,
        key: RouteKey,
        steps: &[&[PlayerInput]],
        process: &mut Process,
    ) -> Result<Self, Error> {
        check_lengths(&batch, &order.gather, steps.len())?;
        let Batch {
            ticks, fault, logs, views, scenes, checksums, columns, packed_views, packed_scenes, offers, ..
        } = batch;
        let columns = columns.into_iter().map(|column| column.into_values().map(Vec::into_iter));
        let mut columns = columns.collect::<Result<Vec<_>, _>>()?;
        if columns.iter().any(|column| column.len() != ticks as usize) {
            return Err(Error::new(format!("a batch of {ticks} ticks has a column of another length")));
        }
        let mut output = if order.gather.log.is_on() { process.output_by_tick() } else { Vec::new() }.into_iter();
        let mut logs = logs.into_iter();
        let packed_views =
            packed_views.into_iter().map(|view| Packed::checked(view.into_vec()).map(PlayedView::Packed));
        let mut views = views.into_iter().map(|view| Ok(PlayedView::Tree(view.0))).chain(packed_views);
        let mut packed_scenes = packed_scenes.into_iter();
        let mut scenes = scenes.into_iter();
        let mut offers = offers.into_iter();
        let mut checksums = checksums.into_iter();
        let mut played = Vec::new();
        for _ in 0..ticks {
            let mut log = logs.next().unwrap_or_default().into_log()?;
            log.output.extend(output.next().unwrap_or_default());
            played.push(Ok(PlayedTick {
                view: views.next().transpose()?,
                values: columns.iter_mut().map(|column| column.next().flatten()).collect(),
                paths: Arc::clone(&order.paths),
                log,
                checksum: order.hash.zip(checksums.next().map(|checksum| checksum.0)),
                scene: scenes.next().flatten().map(|scene| with_images(scene, process)).transpose()?,
                packed_scene: packed_scenes
                    .next()
                    .flatten()
                    .map(|scene| packed_with_images(scene, process))
                    .transpose()?,
                offers: offers.next(),
            }));
        }
        played.extend(fault.map(|fault| Err(fault.into_fault(Phase::Step))));
        Ok(Self { order, ticks: keys_after(key, steps.iter().copied()).zip(played).collect() })
    }

    pub fn is_empty(&self) -> bool {
        self.ticks.is_empty()
    }

    /// How many of the upcoming steps from `key` it has played, for the same order.
    pub fn covers(&self, order: &Order, key: RouteKey, upcoming: &[&[PlayerInput]]) -> u32 {
        if self.is_empty() || self.order != *order {
            return 0;
        }
        let pairs = self.ticks.iter().zip(keys_after(key, upcoming.iter().copied()));
        pairs.take_while(|((played, _), wanted)| played == wanted).count() as u32
    }

    pub fn len(&self) -> u32 {
        self.ticks.len() as u32
    }

    pub fn next(&mut self) -> Option<Result<PlayedTick, Fault>> {
        self.ticks.pop_front().map(|(_, played)| played)
    }
}

pub fn with_images(mut scene: WireScene, process: &mut Process) -> Result<(WireScene, Images), Error> {
    process.images = scene.take_images(&process.images)?;
    Ok((scene, process.images.clone()))
}

fn packed_with_images(scene: PackedScene, process: &mut Process) -> Result<(Vec<u8>, Images), Error> {
    Ok((scene.bytes, with_images(scene.images, process)?.1))
}

fn keys_after<'a>(mut key: RouteKey, steps: impl Iterator<Item = &'a [PlayerInput]>) -> impl Iterator<Item = RouteKey> {
    steps.map(move |inputs| {
        key = key.after_step(inputs);
        key
    })
}

pub fn check_lengths(batch: &Batch, gather: &Gather, asked: usize) -> Result<(), Error> {
    let ticks = batch.ticks as usize;
    if !(1..=asked).contains(&(ticks + usize::from(batch.fault.is_some()))) {
        return Err(Error::new(format!("it was asked for 1 to {asked} ticks, and its reply's `ticks` is {ticks}")));
    }
    // A child may send views in place of columns.
    let needs_views = gather.view || batch.columns.len() != gather.paths.len();
    let lists = [
        ("logs", gather.log.is_on(), batch.logs.len()),
        ("views", needs_views, batch.views.len() + batch.packed_views.len()),
        ("checksums", gather.checksum.is_some(), batch.checksums.len()),
    ];
    match lists.into_iter().find(|(_, is_needed, length)| *is_needed && *length != ticks) {
        Some((name, _, length)) => Err(Error::new(format!("a batch of {ticks} ticks has {length} {name}"))),
        None => Ok(()),
    }
}
