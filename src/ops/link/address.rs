//! A link as text: `VIEWER#tick=N&select=PATH&run=LENGTH-DATA`, or with `file=URL` for the last part.
//!
//! A browser sends no fragment to the server. The run comes last and has its length, so that a cut is noticed.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::base::{Error, Tick};
use crate::inspect::{CborValue, Path};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'/').remove(b':');
/// Trackers take a final `_` or `-` for punctuation.
const LAST_LETTER: char = 'z';

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub target: Target,
    pub tick: Option<Tick>,
    pub selection: Option<Path>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Run(LinkedRun),
    /// Its URL.
    File(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LinkedRun {
    Session(LinkedSession),
    Views {
        /// JSON Lines, in LZMA2.
        #[serde(with = "serde_bytes")]
        trace: Vec<u8>,
        note: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkedSession {
    #[serde(with = "serde_bytes")]
    pub file: Vec<u8>,
    /// Before this tick, it has only the full checksums.
    pub thinned_before: Tick,
    /// The fingerprint of the first level, where the file only names it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub built_in_level: Option<u64>,
}

impl Link {
    pub fn url(&self, viewer: &str) -> Result<String, Error> {
        let escaped = |text: &str| utf8_percent_encode(text, ESCAPED).to_string();
        let target = match &self.target {
            Target::File(url) => format!("file={}", escaped(url)),
            Target::Run(run) => {
                let cbor = CborValue::of(run)?;
                let data = URL_SAFE_NO_PAD.encode([cbor.bytes(), &xxh3_64(cbor.bytes()).to_le_bytes()].concat());
                format!("run={}-{data}{LAST_LETTER}", data.len())
            }
        };
        let tick = self.tick.map(|tick| format!("tick={tick}&")).unwrap_or_default();
        let selection = self.selection.as_ref().map(|path| format!("select={}&", escaped(&path.to_string())));
        let page = viewer.split('#').next().unwrap_or_default();
        Ok(format!("{page}#{tick}{}{target}", selection.unwrap_or_default()))
    }
}

pub fn is_web_address(text: &str) -> bool {
    let scheme = text.split_once("://").map_or("", |(scheme, _)| scheme);
    ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
}

#[cfg(feature = "window")]
impl Link {
    pub fn parse(url: &str) -> Result<Self, Error> {
        // Mail and terminals break a long line.
        let url: String = url.split_whitespace().collect();
        let Some((_, fragment)) = url.split_once('#') else {
            return Err(Error::new("this address holds no run").help("A link has a `#`, and the run after it."));
        };
        let value = |key: &str| {
            let text = fragment.split('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))?;
            Some(percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned())
        };
        let target = match (value("run"), value("file")) {
            (Some(text), _) => Target::Run(parse_run(&text)?),
            (None, Some(url)) => Target::File(url),
            (None, None) => return Err(cut("before its run")),
        };
        let not_a_tick = |_| Error::new("the link's `tick` is not a whole number");
        let tick = value("tick").map(|text| text.parse().map(Tick).map_err(not_a_tick)).transpose()?;
        let selection = value("select").map(|text| Path::parse(&text)).transpose();
        Ok(Self { target, tick, selection: selection.map_err(|error| error.during("the link's `select`"))? })
    }
}

#[cfg(feature = "window")]
fn parse_run(text: &str) -> Result<LinkedRun, Error> {
    let (length, rest) = text.split_once('-').ok_or_else(|| cut("before its run"))?;
    let length: usize = length.parse().map_err(|_| changed())?;
    if rest.len() < length {
        return Err(cut(&format!("after {} of its run's {length} characters", rest.len())));
    }
    let bytes = URL_SAFE_NO_PAD.decode(&rest.as_bytes()[..length]).map_err(|_| changed())?;
    let is_intact = |(cbor, checksum): &(&[u8], &[u8; 8])| xxh3_64(cbor).to_le_bytes() == **checksum;
    let (cbor, _) = bytes.split_last_chunk().filter(is_intact).ok_or_else(changed)?;
    ciborium::from_reader(cbor).map_err(|_| changed())
}

#[cfg(feature = "window")]
fn cut(place: &str) -> Error {
    Error::new(format!("this link was cut {place}")).help("Copy all of it, or ask its sender for the file.")
}

#[cfg(feature = "window")]
pub fn changed() -> Error {
    Error::new("this link was changed on its way, or is from a newer Tickscope").help("Ask its sender for the file.")
}
