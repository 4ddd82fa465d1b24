//! Each tick's view, shapes and log, filed under the route that led to it.
//!
//! Each is packed, and stored as its [`Delta`] from that of an earlier tick.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::blobs::{BlobId, Blobs};
use super::delta::{Delta, DeltaEncoder};
use super::pictures::Pictures;
use crate::base::{Error, lock};
use crate::game::{Observation, TickLog};
use crate::inspect::{Packed, pack};
use crate::protocol::{Images, WireLog, WireScene};
use crate::sim::RouteKey;

/// With the room that a hash map leaves free.
const ENTRY_BYTES: usize = 2 * size_of::<(RouteKey, Entry)>();

/// A tick as it goes in. Its parts are packed.
pub struct NewTick {
    pub checksum: u64,
    pub view: Vec<u8>,
    pub log: Vec<u8>,
    /// Apart, because a search of the events does not read it.
    pub visual_log: Vec<u8>,
    /// `None` where drawing failed, or its images did not fit.
    pub scene: Option<Vec<u8>>,
    pub offered_commands: Vec<String>,
}

impl NewTick {
    pub fn undrawn(checksum: u64, view: Vec<u8>, log: &TickLog) -> Self {
        let mut log = WireLog::of(log);
        let visual_log = pack(&log.split_off_visual());
        Self { checksum, view, log: pack(&log), visual_log, scene: None, offered_commands: Vec::new() }
    }
}

/// A tick as it is stored. The cache unpacks the parts that are asked for.
#[derive(Serialize, Deserialize)]
pub struct CachedTick {
    view: Delta,
    log: Delta,
    visual_log: Delta,
    scene: Option<Delta>,
    offered_commands: Vec<String>,
}

impl CachedTick {
    /// `None` for a tick that was not drawn.
    pub fn offered_commands(self) -> Option<Vec<String>> {
        self.scene.map(|_| self.offered_commands)
    }
}

pub struct ViewCache {
    limit_bytes: usize,
    store: Mutex<Store>,
    /// For a game that hands over its own, in place of its scenes and their images.
    pub pictures: Mutex<Pictures>,
}

struct Store {
    entries: HashMap<RouteKey, Entry>,
    blobs: Blobs,
    /// For the views, the logs, the visual logs and the scenes.
    encoders: [DeltaEncoder; 4],
    is_full: bool,
    images: Arc<Images>,
    image_bytes: usize,
    has_stopped_drawing: bool,
}

#[derive(Clone, Copy)]
struct Entry {
    tick: BlobId,
    checksum: u64,
}

impl ViewCache {
    pub fn new(limit_bytes: usize) -> Self {
        let store = Store {
            entries: HashMap::new(),
            blobs: Blobs::new(limit_bytes / 4),
            encoders: Default::default(),
            is_full: false,
            images: Arc::default(),
            image_bytes: 0,
            has_stopped_drawing: false,
        };
        Self { limit_bytes, store: Mutex::new(store), pictures: Mutex::new(Pictures::new(limit_bytes / 4)) }
    }

    /// By the newest hash. `None` for a tick that it does not have.
    pub fn checksum(&self, key: RouteKey) -> Option<u64> {
        lock(&self.store).entries.get(&key).map(|entry| entry.checksum)
    }

    pub fn get(&self, key: RouteKey) -> Option<CachedTick> {
        let mut store = lock(&self.store);
        let id = store.entries.get(&key)?.tick;
        postcard::from_bytes(&store.blobs.get(id)?).ok()
    }

    pub fn view(&self, tick: &CachedTick) -> Result<Packed, Error> {
        Packed::new(self.decode(&tick.view)?)
    }

    pub fn log(&self, tick: &CachedTick, observation: Observation) -> Result<TickLog, Error> {
        let read = |delta| Packed::new(self.decode(delta)?)?.decode::<WireLog>()?.into_log();
        let mut log = if observation.is_on() { read(&tick.log)? } else { TickLog::default() };
        if observation.has_visual_log() {
            log.visual = read(&tick.visual_log)?.visual;
        }
        Ok(log)
    }

    /// A child's scene is checked here, because it came in unread.
    pub fn scene(&self, tick: &CachedTick) -> Result<Option<WireScene>, Error> {
        tick.scene.as_ref().map(|scene| Packed::checked(self.decode(scene)?)?.decode()).transpose()
    }

    fn decode(&self, delta: &Delta) -> Result<Vec<u8>, Error> {
        let base = lock(&self.store).blobs.get(delta.base());
        base.and_then(|base| delta.decode(&base)).ok_or_else(|| Error::new("the view cache's file cannot be read"))
    }

    pub fn images(&self) -> Arc<Images> {
        Arc::clone(&lock(&self.store).images)
    }

    pub fn has_room(&self) -> bool {
        let store = lock(&self.store);
        !store.is_full && store.entries.len() * ENTRY_BYTES < self.limit_bytes / 2
    }

    pub fn keeps_scenes(&self) -> bool {
        !lock(&self.store).has_stopped_drawing
    }

    /// For a `draw` that dies or hangs, since each such costs a replay from tick 0.
    pub fn stop_drawing(&self) {
        lock(&self.store).has_stopped_drawing = true;
    }

    /// False if they do not fit their quarter of the limit.
    pub fn keep_images(&self, images: Images) -> bool {
        let mut store = lock(&self.store);
        let new: Vec<_> = images.into_iter().filter(|(id, _)| !store.images.contains_key(id)).collect();
        let bytes: usize = new.iter().map(|(_, image)| image.rgba.len()).sum();
        let fits = store.image_bytes + bytes <= self.limit_bytes / 4;
        if fits && bytes > 0 {
            store.image_bytes += bytes;
            Arc::make_mut(&mut store.images).extend(new);
        }
        fits
    }

    pub fn insert(&self, key: RouteKey, tick: NewTick) {
        let mut store = lock(&self.store);
        if !store.is_full
            && !store.entries.contains_key(&key)
            && let Err(error) = store.insert(key, tick)
        {
            tracing::warn!(%error, "the view cache takes no more ticks");
            store.is_full = true;
        }
    }
}

impl Store {
    fn insert(&mut self, key: RouteKey, new: NewTick) -> io::Result<()> {
        let [views, logs, visual_logs, scenes] = &mut self.encoders;
        let cached = CachedTick {
            view: views.encode(new.view, &mut self.blobs)?,
            log: logs.encode(new.log, &mut self.blobs)?,
            visual_log: visual_logs.encode(new.visual_log, &mut self.blobs)?,
            scene: new.scene.map(|scene| scenes.encode(scene, &mut self.blobs)).transpose()?,
            offered_commands: new.offered_commands,
        };
        let tick = self.blobs.add(&postcard::to_allocvec(&cached).map_err(io::Error::other)?)?;
        self.entries.insert(key, Entry { tick, checksum: new.checksum });
        Ok(())
    }
}
