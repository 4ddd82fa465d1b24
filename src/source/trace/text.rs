//! A trace's text as UTF-8 that can be read from any place: the file itself, or a temporary copy.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::base::disk::{self, File};
use crate::base::{Error, Job, files, lock};
use crate::sim::Stop;

pub const BUFFER_BYTES: usize = 64 << 10;
/// A state in the window takes several times its line.
pub const LINE_LIMIT_BYTES: usize = 32 << 20;
/// For the forms that are held in memory while they are turned into lines.
pub const WHOLE_LIMIT_BYTES: usize = 1 << 30;

#[derive(Clone)]
pub enum Text {
    File(PathBuf),
    Copy(Arc<Mutex<File>>),
}

pub struct Unpacked {
    pub text: Text,
    /// A gzip file whose writer did not close it.
    pub is_cut: bool,
}

impl Text {
    pub fn of(path: &Path, job: &Job) -> Result<Unpacked, Error> {
        let mut text = if files::is_stream(path) { Self::of_stream(path, job)? } else { Self::File(path.to_owned()) };
        let mut is_cut = false;
        if files::is_gzip(&text.start(2)?) {
            (text, is_cut) = Self::copy_of(MultiGzDecoder::new(text.read_from(0)?), job)?;
        }
        if let Some(encoding) = files::other_encoding(&text.start(4)?) {
            let decoded = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(text.read_from(0)?);
            text = Self::copy_of(decoded, job)?.0;
        }
        Ok(Unpacked { text, is_cut })
    }

    /// A pipe can be read only once, and the user may want it read another way.
    fn of_stream(path: &Path, job: &Job) -> Result<Self, Error> {
        static READ: Mutex<BTreeMap<PathBuf, Text>> = Mutex::new(BTreeMap::new());
        let mut read = lock(&READ);
        if !read.contains_key(path) {
            let stream: Box<dyn Read> =
                if path == files::STANDARD_INPUT { Box::new(io::stdin()) } else { Box::new(files::open(path)?) };
            read.insert(path.to_owned(), Self::copy_of(stream, job)?.0);
        }
        Ok(read[path].clone())
    }

    fn copy_of(mut from: impl Read, job: &Job) -> Result<(Self, bool), Error> {
        let mut copy = TextWriter::new(job)?;
        let mut buffer = vec![0; BUFFER_BYTES];
        let mut unbroken = 0;
        loop {
            let piece = match from.read(&mut buffer) {
                Ok(0) => return Ok((copy.finish()?, false)),
                Ok(length) => &buffer[..length],
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok((copy.finish()?, true)),
                Err(error) => return Err(unreadable(error)),
            };
            unbroken = if memchr::memchr2(b'\n', b'\r', piece).is_some() { 0 } else { unbroken + piece.len() };
            if unbroken > WHOLE_LIMIT_BYTES {
                return Err(too_large_to_hold());
            }
            copy.write(piece)?;
        }
    }

    pub fn size_bytes(&self) -> u64 {
        match self {
            Self::File(path) => File::open(path).map_or(0, |file| disk::size_of(&file)),
            Self::Copy(file) => disk::size_of(&lock(file)),
        }
    }

    pub fn read_from(&self, offset: u64) -> Result<Box<dyn Read + Send>, Error> {
        let file = match self {
            Self::File(path) => Arc::new(Mutex::new(files::open(path)?)),
            Self::Copy(file) => Arc::clone(file),
        };
        Ok(Box::new(SharedFile { file, offset }))
    }

    pub fn start(&self, length: usize) -> Result<Vec<u8>, Error> {
        let mut start = Vec::with_capacity(length.min(self.size_bytes() as usize));
        self.read_from(0)?.take(length as u64).read_to_end(&mut start).map_err(unreadable)?;
        Ok(start)
    }

    pub fn whole(&self) -> Result<Vec<u8>, Error> {
        if self.size_bytes() > WHOLE_LIMIT_BYTES as u64 {
            Err(too_large_to_hold())
        } else {
            self.start(WHOLE_LIMIT_BYTES)
        }
    }

    /// The first place in the range that follows the end of a line. The range does not begin at 0.
    pub fn line_start_within(&self, range: std::ops::Range<u64>) -> Result<Option<u64>, Error> {
        let near = Box::new(self.read_from(range.start - 1)?.take(range.end - range.start + 2));
        let mut lines = Lines::new(near, range.start - 1);
        lines.advance()?;
        Ok(Some(lines.offset).filter(|start| lines.has_ending && *start < range.end))
    }

    pub fn lines_from(&self, offset: u64) -> Result<Lines, Error> {
        Ok(Lines::new(self.read_from(offset)?, offset))
    }
}

pub fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the file cannot be read: {cause}"))
}

pub fn too_large_to_hold() -> Error {
    Error::new("the limit is 1 GiB for one JSON document, or for a file with a row for each entity")
        .help("Write one state a line, which may be of any size.")
}

pub fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text)
}

struct SharedFile {
    file: Arc<Mutex<File>>,
    offset: u64,
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(self.offset))?;
        file.read(buffer).inspect(|length| self.offset += *length as u64)
    }
}

/// Makes a temporary text.
pub struct TextWriter {
    file: BufWriter<File>,
    lines: usize,
    job: Job,
}

impl TextWriter {
    pub fn new(job: &Job) -> Result<Self, Error> {
        Ok(Self { file: BufWriter::new(disk::temporary().map_err(unwritable)?), lines: 0, job: job.clone() })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if self.job.is_cancelled() {
            return Err(Stop::Cancelled.into());
        }
        self.job.give_way();
        self.file.write_all(bytes).map_err(unwritable)
    }

    pub fn end_line(&mut self) -> Result<(), Error> {
        self.lines += 1;
        self.write(b"\n")
    }

    /// Leaves lines blank, so that what follows has the number that it has in the user's file.
    pub fn go_to_line(&mut self, number: usize) -> Result<(), Error> {
        (self.lines + 1..number).try_for_each(|_| self.end_line())
    }

    pub fn finish(self) -> Result<Text, Error> {
        let file = self.file.into_inner().map_err(|error| unwritable(error.into_error()))?;
        Ok(Text::Copy(Arc::new(Mutex::new(file))))
    }
}

fn unwritable(error: io::Error) -> Error {
    if cfg!(browser) {
        return Error::new("the trace is too large for a page").help("Open it in the desktop program.");
    }
    files::write_error(&std::env::temp_dir(), &error)
}

/// A line ends in LF, CRLF or CR.
pub struct Lines {
    reader: BufReader<Box<dyn Read + Send>>,
    /// Without its ending. One that is past the limit is cut just after it.
    pub line: Vec<u8>,
    /// Of the line after it.
    pub offset: u64,
    pub has_ending: bool,
}

impl Lines {
    fn new(source: Box<dyn Read + Send>, offset: u64) -> Self {
        Self { reader: BufReader::with_capacity(BUFFER_BYTES, source), line: Vec::new(), offset, has_ending: false }
    }

    /// Returns whether there was another line.
    pub fn advance(&mut self) -> Result<bool, Error> {
        self.line.clear();
        self.has_ending = false;
        while !self.has_ending && !self.is_too_long() {
            let buffer = self.reader.fill_buf().map_err(unreadable)?;
            if buffer.is_empty() {
                break;
            }
            let ending = memchr::memchr2(b'\n', b'\r', buffer);
            let is_return = ending.is_some_and(|at| buffer[at] == b'\r');
            let length = ending.unwrap_or(buffer.len());
            self.line.extend_from_slice(&buffer[..length]);
            self.has_ending = ending.is_some();
            self.consume(length + usize::from(self.has_ending));
            if is_return && self.reader.fill_buf().map_err(unreadable)?.first() == Some(&b'\n') {
                self.consume(1);
            }
        }
        Ok(self.has_ending || !self.line.is_empty())
    }

    /// As [`Self::advance`], past blank lines.
    pub fn advance_to_text(&mut self) -> Result<bool, Error> {
        while self.advance()? {
            if !self.trimmed().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn trimmed(&self) -> &[u8] {
        without_bom(&self.line).trim_ascii()
    }

    pub fn is_too_long(&self) -> bool {
        self.line.len() > LINE_LIMIT_BYTES
    }

    /// Returns false if the place is not among the bytes that have been read ahead.
    pub fn skip_to(&mut self, offset: u64) -> bool {
        let ahead = offset.checked_sub(self.offset).filter(|ahead| *ahead <= self.reader.buffer().len() as u64);
        ahead.inspect(|ahead| self.consume(*ahead as usize)).is_some()
    }

    fn consume(&mut self, length: usize) {
        self.reader.consume(length);
        self.offset += length as u64;
    }
}
