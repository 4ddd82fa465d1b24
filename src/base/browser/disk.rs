//! A page's files, which are held in memory. Those under [`DATA_FOLDER`] are also stored in the browser. The user's
//! come without folders, so they are known by their names alone.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{files, host, lock};

pub const DATA_FOLDER: &str = "/tickscope";
/// The program has 4 GiB in all.
const LIMIT_BYTES: usize = 512 << 20;

static FILES: Mutex<BTreeMap<PathBuf, Arc<Mutex<Content>>>> = Mutex::new(BTreeMap::new());

#[derive(Default)]
struct Content {
    bytes: Vec<u8>,
    modified: Duration,
}

#[derive(Default)]
pub struct File {
    content: Arc<Mutex<Content>>,
    position: u64,
    stored_as: Option<PathBuf>,
}

pub fn is_stored(path: &Path) -> bool {
    path.starts_with(DATA_FOLDER)
}

fn key(path: &Path) -> PathBuf {
    if is_stored(path) { path.to_owned() } else { files::name_of(path).into() }
}

pub fn add(path: &Path, bytes: Vec<u8>, modified: Duration) {
    lock(&FILES).insert(key(path), Arc::new(Mutex::new(Content { bytes, modified })));
}

impl File {
    pub fn open(path: &Path) -> io::Result<Self> {
        let content = lock(&FILES).get(&key(path)).cloned().ok_or(ErrorKind::NotFound)?;
        Ok(Self { content, position: 0, stored_as: is_stored(path).then(|| path.to_owned()) })
    }

    pub fn create(path: &Path) -> io::Result<Self> {
        add(path, Vec::new(), now());
        Self::open(path)
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let content = lock(&self.content);
        let length = content.bytes.get(self.position as usize..).unwrap_or_default().read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}

/// Files are only ever appended to.
impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut content = lock(&self.content);
        if content.bytes.len() + bytes.len() > LIMIT_BYTES {
            return Err(ErrorKind::FileTooLarge.into());
        }
        content.bytes.extend(bytes);
        content.modified = now();
        if let Some(path) = &self.stored_as {
            host::store(&path.to_string_lossy(), &content.bytes).map_err(|_| ErrorKind::StorageFull)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::End(offset) => size_of(self).saturating_add_signed(offset),
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
        };
        Ok(self.position)
    }
}

pub fn temporary() -> io::Result<File> {
    Ok(File::default())
}

pub fn create_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    Ok(key(path))
}

pub fn remove(path: &Path) -> io::Result<()> {
    lock(&FILES).remove(&key(path));
    host::forget(&path.to_string_lossy()).map_err(|_| ErrorKind::PermissionDenied.into())
}

pub fn exists(path: &Path) -> bool {
    lock(&FILES).contains_key(&key(path))
}

pub use exists as is_file;

pub fn size_of(file: &File) -> u64 {
    lock(&file.content).bytes.len() as u64
}

pub fn list(folder: &Path) -> Vec<PathBuf> {
    let is_inside = |path: &&PathBuf| if is_stored(folder) { path.parent() == Some(folder) } else { !is_stored(path) };
    lock(&FILES).keys().filter(is_inside).cloned().collect()
}

pub fn stamp(path: &Path) -> Option<(u64, Duration)> {
    let file = File::open(path).ok()?;
    let modified = lock(&file.content).modified;
    Some((size_of(&file), modified))
}

pub fn now() -> Duration {
    Duration::from_secs_f64(js_sys::Date::now() / 1e3)
}

/// The page is never given a journal that another tab is writing.
pub struct Lock;

impl Lock {
    pub fn take(_: &Path) -> io::Result<Self> {
        Ok(Self)
    }
}

pub fn keep_received(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let name = PathBuf::from(files::name_of(path));
    add(&name, bytes.to_owned(), now());
    Ok(name)
}
