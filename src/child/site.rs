//! A project's folder, served on loopback to the browsers that run its page.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use percent_encoding::percent_decode_str;
use tiny_http::{Header, Request, Response, ResponseBox, Server};

use crate::base::{lock, threads};

const MAX_MISSING_FILES: usize = 8;

pub struct Site {
    server: Arc<Server>,
    files: Arc<Files>,
}

struct Files {
    /// `127.0.0.1:PORT`
    host: String,
    folder: PathBuf,
    /// The sources as they were built, so that an edit does not reach the pages of this build.
    kept: HashMap<PathBuf, Vec<u8>>,
    missing: Mutex<BTreeSet<String>>,
}

impl Site {
    pub fn start(folder: &Path, kept: HashMap<PathBuf, Vec<u8>>) -> io::Result<Self> {
        let server = Arc::new(Server::http((Ipv4Addr::LOCALHOST, 0)).map_err(io::Error::other)?);
        let host = server.server_addr().to_string();
        let files = Arc::new(Files { host, folder: folder.to_owned(), kept, missing: Mutex::default() });
        let site = Self { server: Arc::clone(&server), files: Arc::clone(&files) };
        threads::spawn("page server", move || {
            for request in server.incoming_requests() {
                let files = Arc::clone(&files);
                // A browser may stop reading a sound halfway.
                threads::spawn("page request", move || {
                    let response = files.answer(&request);
                    let _ = request.respond(response);
                });
            }
        });
        Ok(site)
    }

    pub fn origin(&self) -> String {
        format!("http://{}", self.files.host)
    }

    /// The first few that were asked for.
    pub fn missing_files(&self) -> Vec<String> {
        lock(&self.files.missing).iter().cloned().collect()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Files {
    fn answer(&self, request: &Request) -> ResponseBox {
        // Any other name is that of a web site whose address has been pointed here.
        let is_own_host = |header: &Header| header.field.equiv("Host") && header.value == self.host.as_str();
        if !request.headers().iter().any(is_own_host) {
            return Response::empty(403).boxed();
        }
        file_at(&self.folder, request.url()).and_then(|path| self.read(&path)).unwrap_or_else(|| {
            let mut missing = lock(&self.missing);
            if missing.len() < MAX_MISSING_FILES && request.url() != "/favicon.ico" {
                missing.insert(request.url().trim_start_matches('/').to_owned());
            }
            Response::empty(404).boxed()
        })
    }

    fn read(&self, path: &Path) -> Option<ResponseBox> {
        let response = match self.kept.get(path) {
            Some(bytes) => Response::from_data(bytes.clone()).boxed(),
            None if path.is_file() => Response::from_file(File::open(path).ok()?).boxed(),
            None => return None,
        };
        let kind = mime_guess::from_path(path).first_or_octet_stream();
        let response = response.with_header(Header::from_bytes("Content-Type", kind.as_ref()).ok()?);
        // A browser lasts no longer than its build, and loads the page again for each new game.
        Some(response.with_header(Header::from_bytes("Cache-Control", "max-age=86400").ok()?))
    }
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
