//! Reading files as people save them, and naming them. [`Output`](super::Output) writes them.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::disk::{self, File};
use super::{Error, words};

/// The largest file that is read whole. Traces are streamed and have no such limit.
const SIZE_LIMIT_BYTES: u64 = 1 << 30;

/// Levels, tunings and scripts, which take many times their size to parse.
const TEXT_LIMIT_BYTES: u64 = 128 << 20;

/// Like PNG's, it shows when a transfer has treated the file as text.
pub const SESSION_SIGNATURE: &[u8; 10] = b"\x89TICKS\r\n\x1A\n";
/// The first field of a session's RON export.
pub const EXPORT_SIGNATURE: &str = "tickscope_session";
/// The first key of an SDK's recording.
const RECORDING_SIGNATURE: &str = "\"tickscope_recording\"";
pub const STANDARD_INPUT: &str = "-";
/// Enough to tell a file's kind by.
const START_BYTES: usize = 1_024;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    read_up_to(path, SIZE_LIMIT_BYTES)
}

fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let file = open(path)?;
    let too_large = || Error::new(format!("the file is larger than the limit of {} MiB", limit >> 20)).in_file(path);
    if disk::size_of(&file) > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(|error| read_error(path, &error))?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

pub fn open(path: &Path) -> Result<File, Error> {
    if path.is_dir() {
        return Err(Error::new("this is a folder").help("Name a file inside it.").in_file(path));
    }
    File::open(path).map_err(|error| read_error(path, &error))
}

/// The first bytes of a file, by which its kind is told.
pub fn read_start(path: &Path) -> Result<Vec<u8>, Error> {
    let mut start = Vec::new();
    open(path)?.take(START_BYTES as u64).read_to_end(&mut start).map_err(|error| read_error(path, &error))?;
    Ok(start)
}

pub fn read_text(path: &Path) -> Result<String, Error> {
    decode_text(&read_up_to(path, TEXT_LIMIT_BYTES)?).map_err(|error| error.in_file(path))
}

/// By the byte-order mark. UTF-16 without one is known by the zero beside its first letter.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=0x7F, 0, ..]) => UTF_16LE,
        (None, [0, 1..=0x7F, ..]) => UTF_16BE,
        (None, _) => UTF_8,
    }
}

#[cfg(feature = "cli")]
pub fn other_encoding(start: &[u8]) -> Option<&'static Encoding> {
    Some(encoding_of(start)).filter(|encoding| *encoding != UTF_8)
}

pub fn is_gzip(start: &[u8]) -> bool {
    start.starts_with(&[0x1F, 0x8B])
}

/// The name that a gzip file has once it is unpacked.
#[cfg(feature = "cli")]
pub fn without_gz(path: &Path) -> PathBuf {
    if has_extension(path, &["gz"]) { path.with_extension("") } else { path.to_owned() }
}

/// Standard input or a pipe, which can be read only once.
pub fn is_stream(path: &Path) -> bool {
    path == STANDARD_INPUT || path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Whatever is not text, such as a letter that is cut in two, becomes U+FFFD.
pub fn decode_start(start: &[u8]) -> Cow<'_, str> {
    encoding_of(start).decode(start).0
}

/// UTF-8 or UTF-16, with or without a byte-order mark; every line ending becomes `\n`.
pub fn decode_text(bytes: &[u8]) -> Result<String, Error> {
    let (text, encoding, has_errors) = encoding_of(bytes).decode(bytes);
    if has_errors && encoding == UTF_8 {
        let valid = String::from_utf8_lossy(&bytes[..Encoding::utf8_valid_up_to(bytes)]);
        return Err(Error::new("this is not UTF-8 text")
            .at_offset(&valid, valid.len())
            .help("Save the file as UTF-8."));
    }
    // A UTF-16 file that is still being written may end in half a letter.
    let text = if has_errors { text.trim_end_matches(char::REPLACEMENT_CHARACTER) } else { &text };
    Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// Goes by the first bytes and not by the name, so that a damaged or renamed session is protected too.
pub fn holds_a_session(path: &Path) -> bool {
    let Ok(start) = read_start(path) else { return false };
    let export_field = format!("{EXPORT_SIGNATURE}:");
    start.get(1..6) == Some(&SESSION_SIGNATURE[1..6])
        || decode_start(&start).contains(&export_field)
        || is_sdk_recording(&start)
}

pub fn is_sdk_recording(bytes: &[u8]) -> bool {
    let start = decode_start(&bytes[..bytes.len().min(START_BYTES)]);
    start.trim_start().strip_prefix('{').is_some_and(|keys| keys.trim_start().starts_with(RECORDING_SIGNATURE))
}

pub struct Tree {
    /// In order of name.
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
}

/// What is in a folder and below. No link to a folder is followed.
pub fn in_tree(root: &Path) -> Result<Tree, Error> {
    let mut tree = Tree { files: Vec::new(), folders: vec![root.to_owned()] };
    let mut next = 0;
    while let Some(folder) = tree.folders.get(next).cloned() {
        for entry in std::fs::read_dir(&folder).map_err(|error| read_error(&folder, &error))? {
            let entry = entry.map_err(|error| read_error(&folder, &error))?;
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder { &mut tree.folders } else { &mut tree.files }.push(entry.path());
        }
        next += 1;
    }
    tree.files.sort();
    Ok(tree)
}

/// The file itself, or the wanted files in a folder and below, in order of name. `kinds` names those for an error.
pub fn named_by(path: &Path, kinds: &str, is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let found: Vec<_> = in_tree(path)?.files.into_iter().filter(|file| is_wanted(file)).collect();
    if found.is_empty() {
        return Err(Error::new(format!("the folder holds no {kinds} file")).help("Check the path.").in_file(path));
    }
    Ok(found)
}

/// Whether both name one plain file that exists.
#[cfg(feature = "cli")]
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// `stem.extension` in the folder or, if any of the extensions is taken, the same with a number.
#[cfg(feature = "window")]
pub fn unused_path(folder: &Path, stem: &str, extensions: &[&str]) -> PathBuf {
    let path = |stem: &str, extension: &str| folder.join(format!("{stem}.{extension}"));
    let mut stems = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}-{number}")));
    path(
        &stems
            .find(|stem| !extensions.iter().any(|extension| disk::exists(&path(stem, extension))))
            .unwrap_or_default(),
        extensions[0],
    )
}

#[cfg(feature = "cli")]
pub fn create_folder(folder: &Path) -> Result<(), Error> {
    disk::create_folder(folder).map_err(|error| write_error(folder, &error))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The last part of a path: all that a session keeps of it.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

pub fn read_error(path: &Path, error: &io::Error) -> Error {
    if error.kind() != io::ErrorKind::NotFound {
        return Error::new(format!("the file cannot be read: {error}")).in_file(path);
    }
    if path.to_string_lossy().contains("://") {
        return Error::new("this is a web address, and no file").help("A link opens in the window: `tickscope LINK`.");
    }
    let neighbours: Vec<_> = disk::list(folder_of(path)).iter().map(|path| name_of(path)).collect();
    let help = match words::closest(&name_of(path), neighbours.iter().map(String::as_str)) {
        Some(name) => format!("Did you mean `{}`?", path.with_file_name(name).display()),
        None => "Check the path.".to_owned(),
    };
    Error::new("there is no such file").help(help).in_file(path)
}

pub fn write_error(path: &Path, error: &io::Error) -> Error {
    let help = match error.kind() {
        io::ErrorKind::NotFound => "Create its folder first, or choose another.",
        io::ErrorKind::StorageFull => "Free some space, or choose another disk.",
        _ => "Choose a file in a folder that you can write to.",
    };
    Error::new(format!("the file cannot be written: {}", error.kind())).help(help).in_file(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_the_same_in_every_encoding() {
        let windows = "\u{FEFF}20 é\r\n1 jump\r\n";
        let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [windows.as_bytes(), &little, &big, &little[2..]] {
            assert_eq!(decode_text(bytes).unwrap(), "20 é\n1 jump\n");
        }
        assert!(decode_text(b"ok\ncaf\xE9").unwrap_err().to_string().starts_with("line 2, column 4"));
    }
}
