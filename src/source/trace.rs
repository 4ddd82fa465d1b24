//! A JSON Lines file of states. Only a sparse index is kept in memory.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::trace_line::{self, TraceLine};
use crate::base::{Error, Job, Tick, TickRange, files};
use crate::condition::SymbolTable;
use crate::inspect::{Name, Schema, Value};
use crate::sim::Stop;

/// A seek parses at most about this much, and a gigabyte needs 16,000 index entries.
const INDEX_EVERY_BYTES: u64 = 64 << 10;
/// A parsed line takes several times its length, and must fit the memory budget.
const LINE_LIMIT_BYTES: u64 = 16 << 20;

#[derive(Clone)]
pub struct Trace {
    path: PathBuf,
    /// The UTF-8 form of a UTF-16 file.
    converted: Option<Arc<NamedTempFile>>,
    index: Vec<(Tick, LinePosition)>,
    /// Where the line after the last state begins.
    end: LinePosition,
    numbering: Numbering,
    /// The first and last state, with a hash of each, to tell a grown file from a replaced one.
    end_lines: [(LinePosition, u64); 2],
    /// Shared by the forms of one growing file.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    identity: Arc<()>,
    pub symbols: SymbolTable,
    pub warning: Option<String>,
}

#[derive(Clone, Copy, Debug, Default)]
struct LinePosition {
    offset: u64,
    lines_before: usize,
    states_before: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Numbering {
    NothingRead,
    ByPosition { last: Tick },
    ByField { last: Tick },
}

pub(super) fn blank_symbols() -> SymbolTable {
    SymbolTable {
        schema: Schema { id_fields: vec![Name::Borrowed("id")], ..Schema::default() },
        ..SymbolTable::default()
    }
}

impl Trace {
    pub fn open(path: &Path, job: &Job) -> Result<Self, Error> {
        let is_utf16 = !files::is_utf8(&files::read_start(path)?);
        let convert = || {
            let text = files::read_text(path)?;
            let written = NamedTempFile::new().and_then(|mut file| file.write_all(text.as_bytes()).map(|()| file));
            written.map(Arc::new).map_err(|error| files::write_error(&std::env::temp_dir(), &error))
        };
        let mut trace = Self {
            path: path.to_owned(),
            converted: is_utf16.then(convert).transpose()?,
            index: Vec::new(),
            end: LinePosition::default(),
            numbering: Numbering::NothingRead,
            end_lines: Default::default(),
            identity: Arc::new(()),
            symbols: blank_symbols(),
            warning: None,
        };
        trace.read_on(job).map_err(|error| error.in_file(path))?;
        if trace.index.is_empty() {
            return Err(Error::new("the trace holds no whole state")
                .help("Write one JSON object a line.")
                .in_file(path));
        }
        Ok(trace)
    }

    /// The trace as the file is now: read on where it has grown, and anew where it was replaced.
    #[cfg(feature = "window")]
    pub fn refreshed(&self, job: &Job) -> Result<Self, Error> {
        let mut grown = self.clone();
        if self.converted.is_none() && self.is_intact() && grown.read_on(job).is_ok() {
            Ok(grown)
        } else {
            Self::open(&self.path, job)
        }
    }

    /// Whether the file still has the first and last line that were read.
    #[cfg(feature = "window")]
    fn is_intact(&self) -> bool {
        let still_there = |(place, hash): &(LinePosition, u64)| {
            let mut lines = LineReader::new(self.readable_path(), *place).ok()?;
            lines.read().ok().map(|_| lines.fingerprint() == *hash)
        };
        self.end_lines.iter().all(|landmark| still_there(landmark) == Some(true))
    }

    fn readable_path(&self) -> &Path {
        self.converted.as_ref().map_or(&self.path, |file| file.path())
    }

    fn read_on(&mut self, job: &Job) -> Result<(), Error> {
        let mut lines = LineReader::new(self.readable_path(), self.end)?;
        job.begin(
            std::fs::metadata(self.readable_path())
                .map_or(0, |metadata| metadata.len())
                .saturating_sub(self.end.offset),
        );
        self.warning = None;
        loop {
            if job.is_cancelled() {
                return Err(Stop::Cancelled.into());
            }
            let place = lines.place;
            match lines.read() {
                Ok(None) => return Ok(()),
                Ok(Some(TraceLine::Blank)) => {}
                Ok(Some(TraceLine::State { tick, state })) => {
                    self.add(tick, &state, place).map_err(|error| error.at_line(place.lines_before + 1))?;
                    self.end_lines[usize::from(place.states_before > 0)..].fill((place, lines.fingerprint()));
                    self.end = lines.place;
                }
                Err(_) if lines.was_cut() => {
                    self.warning =
                        Some(format!("Line {}, the last, is cut short and was left out.", place.lines_before + 1));
                    return Ok(());
                }
                Err(error) => return Err(error),
            }
            job.advance(lines.place.offset - place.offset);
        }
    }

    fn add(&mut self, stated: Option<Tick>, state: &Value, place: LinePosition) -> Result<(), Error> {
        self.numbering = match (self.numbering, stated) {
            (Numbering::NothingRead | Numbering::ByPosition { .. }, None) => {
                Numbering::ByPosition { last: Tick(place.states_before) }
            }
            (Numbering::NothingRead, Some(tick)) => Numbering::ByField { last: tick },
            (Numbering::ByField { last }, Some(tick)) if tick > last => Numbering::ByField { last: tick },
            (Numbering::ByField { last }, Some(tick)) => {
                let error = Error::new(format!("tick {tick} comes after tick {last}"));
                return Err(error.help("Ticks must rise. Start a new file for each run."));
            }
            _ => {
                return Err(
                    Error::new("only some lines have a `tick` field").help("Give it to every line, or to none.")
                );
            }
        };
        if self.index.last().is_none_or(|(_, indexed)| place.offset - indexed.offset >= INDEX_EVERY_BYTES) {
            self.index.push((self.last_tick(), place));
        }
        self.symbols.schema.shape.learn(state);
        Ok(())
    }

    fn last_tick(&self) -> Tick {
        match self.numbering {
            Numbering::NothingRead => Tick::ZERO,
            Numbering::ByPosition { last } | Numbering::ByField { last } => last,
        }
    }

    pub fn span(&self) -> TickRange {
        TickRange::new(self.index.first().map_or(Tick::ZERO, |(tick, _)| *tick), self.last_tick())
    }

    pub fn state_count(&self) -> u32 {
        self.end.states_before
    }

    #[cfg(feature = "cli")]
    pub(super) fn continues(&self, earlier: &Self) -> bool {
        Arc::ptr_eq(&self.identity, &earlier.identity) && self.end.offset >= earlier.end.offset
    }

    fn entry_at_or_before(&self, tick: Tick) -> (Tick, LinePosition) {
        self.index[self.index.partition_point(|(own, _)| *own <= tick).saturating_sub(1)]
    }

    pub(super) fn entry_point(&self, range: TickRange) -> Option<Tick> {
        Some(self.entry_at_or_before(range.to).0).filter(|tick| range.contains(*tick))
    }

    pub(super) fn earlier(&self, tick: Tick, states: u32) -> Tick {
        if states == 0 || self.span().count() == self.state_count() {
            return tick - states;
        }
        let wanted = self.entry_at_or_before(tick).1.states_before.saturating_sub(states);
        self.index[self.index.partition_point(|(_, place)| place.states_before <= wanted).saturating_sub(1)].0
    }
}

struct LineReader {
    file: BufReader<File>,
    place: LinePosition,
    line: Vec<u8>,
}

impl LineReader {
    fn new(path: &Path, place: LinePosition) -> Result<Self, Error> {
        let mut file = files::open(path)?;
        file.seek(SeekFrom::Start(place.offset)).map_err(|error| files::read_error(path, &error))?;
        Ok(Self { file: BufReader::with_capacity(INDEX_EVERY_BYTES as usize, file), place, line: Vec::new() })
    }

    fn read(&mut self) -> Result<Option<TraceLine>, Error> {
        self.line.clear();
        let number = self.place.lines_before + 1;
        let length =
            (&mut self.file).take(LINE_LIMIT_BYTES).read_until(b'\n', &mut self.line).map_err(Error::new)? as u64;
        if length == LINE_LIMIT_BYTES {
            return Err(Error::new("the line is longer than the limit of 16 MiB")
                .at_line(number)
                .help("Write one state a line."));
        }
        let line = (length > 0).then(|| trace_line::parse(&self.line, number)).transpose()?;
        self.place.offset += length;
        self.place.lines_before += usize::from(self.line.ends_with(b"\n"));
        self.place.states_before += u32::from(matches!(line, Some(TraceLine::State { .. })));
        Ok(line)
    }

    fn was_cut(&self) -> bool {
        !self.line.ends_with(b"\n") && (self.line.len() as u64) < LINE_LIMIT_BYTES
    }

    fn fingerprint(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(self.line.trim_ascii_end())
    }
}

pub struct TraceReader {
    pub(super) trace: Arc<Trace>,
    pub(super) job: Job,
    lines: Option<LineReader>,
    pub(super) current: (Tick, Value),
    /// Read ahead, because only a line says which tick it is.
    next: Option<(Tick, Value)>,
}

impl TraceReader {
    pub(super) fn new(trace: &Arc<Trace>, job: &Job) -> Self {
        Self { trace: Arc::clone(trace), job: job.clone(), lines: None, current: (Tick::ZERO, Value::Null), next: None }
    }

    pub(super) fn seek(&mut self, tick: Tick) -> Result<(), Stop> {
        let (entry_tick, place) = self.trace.entry_at_or_before(tick);
        if self.lines.is_none() || !TickRange::new(entry_tick, tick).contains(self.current.0) {
            self.lines = Some(LineReader::new(self.trace.readable_path(), place)?);
            self.next = self.read_state()?;
            self.advance_within(Tick::LIMIT)?;
        }
        while self.advance_within(tick)? {}
        Ok(())
    }

    pub(super) fn advance_within(&mut self, limit: Tick) -> Result<bool, Stop> {
        if self.job.is_cancelled() {
            self.lines = None;
            return Err(Stop::Cancelled);
        }
        let Some(next) = self.next.take_if(|(tick, _)| *tick <= limit) else { return Ok(false) };
        self.current = next;
        self.next = self.read_state()?;
        Ok(true)
    }

    fn read_state(&mut self) -> Result<Option<(Tick, Value)>, Error> {
        while let Some(lines) = self.lines.as_mut().filter(|lines| lines.place.offset < self.trace.end.offset) {
            let by_position = Tick(lines.place.states_before);
            match lines.read().map_err(|error| error.in_file(&self.trace.path))? {
                Some(TraceLine::State { tick, state }) => return Ok(Some((tick.unwrap_or(by_position), state))),
                Some(TraceLine::Blank) => {}
                None => return Err(Error::new("the file became shorter while it was read").in_file(&self.trace.path)),
            }
        }
        Ok(None)
    }
}
