//! A project's folder, served on loopback to the browsers that run its page. A connection serves one request.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use percent_encoding::percent_decode_str;

use crate::base::{files, lock, threads};

const MAX_MISSING_FILES: usize = 8;
const MAX_REQUEST_BYTES: u64 = 64 << 10;
const MAX_HEADERS: usize = 64;
/// A browser opens connections that it may never use, and may stop reading a sound halfway.
const IDLE_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Site(Arc<Files>);

struct Files {
    address: SocketAddr,
    folder: PathBuf,
    /// The sources as they were built, so that an edit does not reach the pages of this build.
    kept: HashMap<PathBuf, Vec<u8>>,
    missing: Mutex<BTreeSet<String>>,
    is_closed: AtomicBool,
}

impl Site {
    pub fn start(folder: &Path, kept: HashMap<PathBuf, Vec<u8>>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let files = Arc::new(Files {
            address: listener.local_addr()?,
            folder: folder.to_owned(),
            kept,
            missing: Mutex::default(),
            is_closed: false.into(),
        });
        let site = Self(Arc::clone(&files));
        threads::spawn("page server", move || {
            for stream in listener.incoming().take_while(|_| !files.is_closed.load(Ordering::SeqCst)).flatten() {
                let files = Arc::clone(&files);
                threads::spawn("page request", move || files.answer(&stream));
            }
        });
        Ok(site)
    }

    pub fn origin(&self) -> String {
        format!("http://{}", self.0.address)
    }

    /// The first few that were asked for.
    pub fn missing_files(&self) -> Vec<String> {
        lock(&self.0.missing).iter().cloned().collect()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.0.is_closed.store(true, Ordering::SeqCst);
        // Wakes its thread.
        let _ = TcpStream::connect(self.0.address);
    }
}

impl Files {
    fn answer(&self, mut stream: &TcpStream) -> io::Result<()> {
        stream.set_read_timeout(Some(IDLE_TIMEOUT))?;
        stream.set_write_timeout(Some(IDLE_TIMEOUT))?;
        let head = read_head(stream)?;
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(&head).map_err(io::Error::other)?;
        // Any other name is that of a web site whose address has been pointed here.
        let host = self.address.to_string();
        let is_allowed = request.headers.iter().any(|header| header.name == "Host" && header.value == host.as_bytes());
        let url = request.path.unwrap_or_default();
        let (status, (kind, body)) = match is_allowed.then(|| self.read(url)) {
            Some(Some(file)) => ("200 OK", file),
            Some(None) => ("404 Not Found", Default::default()),
            None => ("403 Forbidden", Default::default()),
        };
        // A browser lasts no longer than its build, and loads the page again for each new game.
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nCache-Control: max-age=86400\r\n\
             Connection: close\r\n\r\n",
            body.len()
        );
        stream.write_all(&[head.as_bytes(), &body].concat())
    }

    /// The media type and the content.
    fn read(&self, url: &str) -> Option<(String, Cow<'_, [u8]>)> {
        let read = |path: PathBuf| {
            let content = match self.kept.get(&path) {
                Some(kept) => Cow::Borrowed(&kept[..]),
                None if path.is_file() => Cow::Owned(files::read_bytes(&path).ok()?),
                None => return None,
            };
            Some((mime_guess::from_path(path).first_or_octet_stream().to_string(), content))
        };
        let file = file_at(&self.folder, url).and_then(read);
        let mut missing = lock(&self.missing);
        if file.is_none() && missing.len() < MAX_MISSING_FILES && url != "/favicon.ico" {
            missing.insert(url.trim_start_matches('/').to_owned());
        }
        file
    }
}

/// Up to the empty line.
fn read_head(stream: &TcpStream) -> io::Result<Vec<u8>> {
    let mut reader = BufReader::new(stream.take(MAX_REQUEST_BYTES));
    let mut head = Vec::new();
    while reader.read_until(b'\n', &mut head)? > "\r\n".len() {}
    Ok(head)
}

/// `None` for a hidden file, and for a path that could lead out of the folder.
pub fn file_at(folder: &Path, url: &str) -> Option<PathBuf> {
    let path = percent_decode_str(url.split(['?', '#']).next()?).decode_utf8().ok()?;
    let mut file = folder.to_owned();
    for name in path.split('/').filter(|name| !["", "."].contains(name)) {
        if name.starts_with('.') || name.contains(['\\', ':']) {
            return None;
        }
        file.push(name);
    }
    Some(if file.is_dir() { file.join("index.html") } else { file })
}
