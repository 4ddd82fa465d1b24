//! Each tick's view, shapes and log, filed under the route that led to it.
//!
//! Ticks are compressed in chunks. The chunks stay in memory up to a limit, and later ones go to a temporary file.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use crate::base::lock;
use crate::protocol::{Images, WireLog, WireScene, WireValue};
use crate::sim::RouteKey;

/// Small enough to inflate within a frame.
const CHUNK_BYTES: usize = 256 << 10;
const COMPRESSION_LEVEL: u8 = 1;
/// Past this, ticks are replayed instead.
const MAX_FILE_BYTES: u64 = 8 << 30;
/// With the room that a hash map leaves free.
const ENTRY_BYTES: usize = 2 * size_of::<(RouteKey, Entry)>();

#[derive(Serialize, Deserialize)]
pub struct CachedTick {
    pub view: WireValue,
    pub log: WireLog,
    /// `None` where drawing failed, or its images did not fit.
    pub scene: Option<WireScene>,
    pub offered_commands: Vec<String>,
}

pub struct ViewCache {
    limit_bytes: usize,
    store: Mutex<Store>,
}

#[derive(Default)]
struct Store {
    entries: HashMap<RouteKey, Entry>,
    chunks: Vec<Chunk>,
    /// The chunk after the last, as yet uncompressed.
    open_chunk: Vec<u8>,
    last_inflated: Option<(u32, Vec<u8>)>,
    chunk_bytes: usize,
    file: Option<File>,
    is_full: bool,
    images: Arc<Images>,
    image_bytes: usize,
    has_stopped_drawing: bool,
}

#[derive(Clone, Copy)]
struct Entry {
    chunk: u32,
    start: u32,
    length: u32,
    checksum: u64,
}

enum Chunk {
    InMemory(Box<[u8]>),
    InFile { offset: u64, length: usize },
}

impl ViewCache {
    pub fn new(limit_bytes: usize) -> Self {
        Self { limit_bytes, store: Mutex::default() }
    }

    /// By the newest hash. `None` for a tick that it does not have.
    pub fn checksum(&self, key: RouteKey) -> Option<u64> {
        lock(&self.store).entries.get(&key).map(|entry| entry.checksum)
    }

    pub fn get(&self, key: RouteKey) -> Option<CachedTick> {
        let json = lock(&self.store).json_of(key)?;
        serde_json::from_slice(&json).ok()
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

    pub fn insert(&self, key: RouteKey, checksum: u64, tick: &CachedTick) {
        let Ok(json) = serde_json::to_vec(tick) else { return };
        let mut store = lock(&self.store);
        if store.is_full || store.entries.contains_key(&key) {
            return;
        }
        let entry = Entry {
            chunk: store.chunks.len() as u32,
            start: store.open_chunk.len() as u32,
            length: json.len() as u32,
            checksum,
        };
        store.entries.insert(key, entry);
        store.open_chunk.extend(json);
        if store.open_chunk.len() >= CHUNK_BYTES
            && let Err(error) = store.close_chunk(self.limit_bytes / 4)
        {
            tracing::warn!(%error, "the view cache takes no more ticks");
            store.is_full = true;
        }
    }
}

impl Store {
    fn close_chunk(&mut self, room_in_memory: usize) -> io::Result<()> {
        let deflated = miniz_oxide::deflate::compress_to_vec(&self.open_chunk, COMPRESSION_LEVEL);
        let chunk = if self.chunk_bytes + deflated.len() <= room_in_memory {
            self.chunk_bytes += deflated.len();
            Chunk::InMemory(deflated.into())
        } else {
            self.write_to_file(&deflated)?
        };
        self.chunks.push(chunk);
        self.open_chunk.clear();
        Ok(())
    }

    fn write_to_file(&mut self, deflated: &[u8]) -> io::Result<Chunk> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        let offset = file.seek(SeekFrom::End(0))?;
        if offset > MAX_FILE_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        file.write_all(deflated)?;
        Ok(Chunk::InFile { offset, length: deflated.len() })
    }

    fn json_of(&mut self, key: RouteKey) -> Option<Vec<u8>> {
        let Entry { chunk, start, length, .. } = *self.entries.get(&key)?;
        let range = start as usize..(start + length) as usize;
        if chunk as usize == self.chunks.len() {
            return self.open_chunk.get(range).map(<[u8]>::to_vec);
        }
        if self.last_inflated.as_ref().is_none_or(|(last, _)| *last != chunk) {
            self.last_inflated = Some((chunk, self.inflate(chunk)?));
        }
        self.last_inflated.as_ref()?.1.get(range).map(<[u8]>::to_vec)
    }

    fn inflate(&self, chunk: u32) -> Option<Vec<u8>> {
        match &self.chunks[chunk as usize] {
            Chunk::InMemory(deflated) => miniz_oxide::inflate::decompress_to_vec(deflated).ok(),
            Chunk::InFile { offset, length } => {
                let mut file = self.file.as_ref()?;
                let mut deflated = vec![0; *length];
                file.seek(SeekFrom::Start(*offset)).and_then(|_| file.read_exact(&mut deflated)).ok()?;
                miniz_oxide::inflate::decompress_to_vec(&deflated).ok()
            }
        }
    }
}
