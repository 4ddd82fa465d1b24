//! Byte strings that are only ever added. They stay in memory up to a limit, and later ones go to a temporary file.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::Ordering;

use serde::{Deserialize, Serialize};

use super::CACHED_BYTES;
use crate::base::disk::{self, File};

const MAX_FILE_BYTES: u64 = 8 << 30;
/// What the allocator and the list add to each.
const OVERHEAD_BYTES: usize = 48;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum BlobId {
    InMemory { index: u32 },
    InFile { offset: u64, length: u32 },
}

pub struct Blobs {
    in_memory: Vec<Box<[u8]>>,
    room_in_memory: usize,
    file: Option<File>,
}

impl Blobs {
    pub fn new(room_in_memory: usize) -> Self {
        Self { in_memory: Vec::new(), room_in_memory, file: None }
    }

    pub fn add(&mut self, bytes: &[u8]) -> io::Result<BlobId> {
        CACHED_BYTES.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        if let Some(room) = self.room_in_memory.checked_sub(bytes.len() + OVERHEAD_BYTES) {
            self.room_in_memory = room;
            self.in_memory.push(bytes.into());
            return Ok(BlobId::InMemory { index: self.in_memory.len() as u32 - 1 });
        }
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(disk::temporary()?),
        };
        let offset = file.seek(SeekFrom::End(0))?;
        if offset > MAX_FILE_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        file.write_all(bytes)?;
        Ok(BlobId::InFile { offset, length: bytes.len() as u32 })
    }

    pub fn get(&mut self, id: BlobId) -> Option<Vec<u8>> {
        match id {
            BlobId::InMemory { index } => Some(self.in_memory.get(index as usize)?.to_vec()),
            BlobId::InFile { offset, length } => {
                let file = self.file.as_mut()?;
                let mut bytes = vec![0; length as usize];
                file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
                Some(bytes)
            }
        }
    }
}
