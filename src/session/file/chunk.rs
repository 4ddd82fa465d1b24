//! The framing: a signature, then chunks whose checksums form a chain.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::base::Error;
use crate::base::files::SESSION_SIGNATURE as SIGNATURE;

pub const FORMAT_VERSION: u16 = 1;

const HEAD_BYTES: usize = 9;
const REQUIRED: u8 = 1;
const DEFLATED: u8 = 2;
/// What all the chunks of a file may expand to.
const EXPANDED_LIMIT_BYTES: usize = 1 << 30;

pub type Tag = [u8; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Requirement {
    /// A reader that does not know the chunk must refuse the file.
    Required,
    /// A reader that does not know the chunk keeps it.
    Optional,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ForeignChunk {
    pub tag: Tag,
    #[serde(with = "serde_bytes")]
    pub payload: Vec<u8>,
}

pub fn is_session(bytes: &[u8]) -> bool {
    bytes.get(1..6) == Some(&SIGNATURE[1..6])
}

pub fn newer_format(version: u16) -> Error {
    Error::new(format!("this session is in format {version}, and this program reads up to format {FORMAT_VERSION}"))
        .help("Open it with a newer Tickscope.")
}

#[derive(Default)]
pub struct ChunkWriter {
    pub bytes: Vec<u8>,
    chain: u64,
}

impl ChunkWriter {
    pub fn begin_file(&mut self) {
        self.bytes.extend(SIGNATURE);
        self.bytes.extend(FORMAT_VERSION.to_le_bytes());
        self.chain = FORMAT_VERSION.into();
    }

    pub fn write(&mut self, tag: Tag, need: Requirement, payload: &[u8]) {
        const LEVEL: u8 = 6;
        let deflated = miniz_oxide::deflate::compress_to_vec(payload, LEVEL);
        let (stored, packing) =
            if deflated.len() < payload.len() { (deflated.as_slice(), DEFLATED) } else { (payload, 0) };
        let start = self.bytes.len();
        self.bytes.extend(tag);
        self.bytes.push(packing | if need == Requirement::Required { REQUIRED } else { 0 });
        self.bytes.extend((stored.len() as u32).to_le_bytes());
        self.bytes.extend(stored);
        self.chain = xxh3_64_with_seed(&self.bytes[start..], self.chain);
        self.bytes.extend(self.chain.to_le_bytes());
    }
}

pub struct Chunk {
    pub tag: Tag,
    pub need: Requirement,
    pub payload: Vec<u8>,
}

pub enum Damage {
    /// The file ends here, or inside the chunk that begins here.
    Cut,
    Damaged,
    TooLarge,
}

pub struct ChunkReader<'a> {
    bytes: &'a [u8],
    pub offset: usize,
    chain: u64,
    expanded: usize,
}

impl<'a> ChunkReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        match bytes.strip_prefix(SIGNATURE).and_then(<[u8]>::first_chunk).copied().map(u16::from_le_bytes) {
            Some(version) if version > FORMAT_VERSION => Err(newer_format(version)),
            Some(version) => Ok(Self { bytes, offset: SIGNATURE.len() + 2, chain: version.into(), expanded: 0 }),
            None if bytes.is_empty() => Err(Error::new("the file is empty").help("Copy it again from where it came.")),
            None if is_session(bytes) => Err(Error::new("the session's first bytes are cut or changed")
                .help("Copy it again as a binary file; in git, mark `*.ticks binary` in .gitattributes.")),
            None => Err(Error::new("this is not a session").help("Give a .ticks file, or the RON export of one.")),
        }
    }

    pub fn next_chunk(&mut self) -> Result<Chunk, Damage> {
        let rest = &self.bytes[self.offset..];
        let [a, b, c, d, flags, length @ ..] = *rest.first_chunk::<HEAD_BYTES>().ok_or(Damage::Cut)?;
        let framed_length = HEAD_BYTES.saturating_add(u32::from_le_bytes(length) as usize);
        let (framed, after) = rest.split_at_checked(framed_length).ok_or(Damage::Cut)?;
        let checksum = u64::from_le_bytes(*after.first_chunk().ok_or(Damage::Cut)?);
        if checksum != xxh3_64_with_seed(framed, self.chain) {
            return Err(Damage::Damaged);
        }
        let stored = &framed[HEAD_BYTES..];
        let room = EXPANDED_LIMIT_BYTES.saturating_sub(self.expanded);
        let payload = if flags & DEFLATED == 0 {
            stored.to_vec()
        } else {
            miniz_oxide::inflate::decompress_to_vec_with_limit(stored, room).map_err(|error| match error.status {
                miniz_oxide::inflate::TINFLStatus::HasMoreOutput => Damage::TooLarge,
                _ => Damage::Damaged,
            })?
        };
        self.offset += framed.len() + size_of::<u64>();
        self.chain = checksum;
        self.expanded += payload.len();
        Ok(Chunk {
            tag: [a, b, c, d],
            need: if flags & REQUIRED == 0 { Requirement::Optional } else { Requirement::Required },
            payload,
        })
    }
}
