//! How a child is started and connects: a program by TCP, or a page by WebSocket.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

use super::connection::Connection;
use super::site::{self, Site};
use super::{CommandLine, OutputFile, browser, command_line};
use crate::base::{Error, files, words};
use crate::protocol::CONNECT_VARIABLE;

const DOTNET_DIAGNOSTICS: &str = "DOTNET_EnableDiagnostics";

#[derive(Clone)]
pub enum Launch {
    Program(CommandLine),
    Page(Arc<Page>),
}

pub struct Page {
    /// From the project's folder, perhaps with a query.
    address: String,
    site: Site,
    browser: PathBuf,
}

impl Page {
    /// `kept` holds files to serve as they are now, whatever becomes of them.
    pub fn serve(address: &str, folder: &Path, kept: HashMap<PathBuf, Vec<u8>>) -> Result<Self, Error> {
        let outside = || {
            Error::new(format!("the page `{address}` is hidden, or not in the project's folder"))
                .help("Put tickscope.ron in a folder that holds all of the game.")
        };
        files::open(&site::file_at(folder, address).ok_or_else(outside)?)?;
        let browser = browser::find()?;
        let site = Site::start(folder, kept).map_err(|error| Error::new(error).during("the page cannot be served"))?;
        Ok(Self { address: address.trim_start_matches('/').to_owned(), site, browser })
    }
}

impl Launch {
    /// For a child that is to connect with `PORT:TOKEN`, and a folder that must last as long as it does.
    pub(super) fn command(&self, port_and_token: &str) -> io::Result<(Command, Option<TempDir>)> {
        match self {
            Self::Program(line) => {
                let mut command = line.to_command();
                command.env(CONNECT_VARIABLE, port_and_token);
                // Otherwise each .NET process that is killed leaves three sockets in the temporary folder.
                if std::env::var_os(DOTNET_DIAGNOSTICS).is_none() {
                    command.env(DOTNET_DIAGNOSTICS, "0");
                }
                Ok((command, None))
            }
            Self::Page(page) => {
                let profile = tempfile::Builder::new().prefix("tickscope-").tempdir()?;
                let url = format!("{}/{}#tickscope={port_and_token}", page.site.origin(), page.address);
                Ok((browser::command(&page.browser, &url, profile.path())?, Some(profile)))
            }
        }
    }

    pub(super) fn has_terminal(&self) -> bool {
        matches!(self, Self::Program(line) if line.has_terminal)
    }

    pub(super) fn connect_timeout(&self) -> Duration {
        Duration::from_secs(if let Self::Page(_) = self { 30 } else { 10 })
    }

    pub(super) fn connection(&self, stream: TcpStream) -> io::Result<Connection> {
        match self {
            Self::Program(_) => Ok(Connection::Plain(stream)),
            Self::Page(page) => Connection::from_page(stream, &page.site.origin()),
        }
    }

    /// False once a new process would run another version of the game.
    pub(super) fn is_intact(&self) -> bool {
        match self {
            Self::Program(line) => line.build.as_ref().is_none_or(|build| build.is_intact()),
            Self::Page(_) => true,
        }
    }

    pub(super) fn last_output(&self, output: &mut OutputFile) -> String {
        let Self::Page(page) = self else { return output.tail() };
        let mut lines = vec![output.tail_of(|log| browser::console_lines(log, &page.site.origin()))];
        lines.extend(page.site.missing_files().iter().map(|file| format!("There is no {}.", words::printable(file))));
        lines.join("\n").trim().to_owned()
    }

    pub(super) fn error(&self, problem: impl Display, output: &str) -> Error {
        command_line::failure(self, problem, output)
    }

    pub(super) fn start_error(&self, error: &io::Error) -> Error {
        match self {
            Self::Program(line) => line.start_error(error),
            Self::Page(page) => Error::new(format!("{} cannot be started: {error}", page.browser.display())),
        }
    }

    pub(super) fn connect_error(&self, error: &io::Error, output: &mut OutputFile) -> Error {
        let has_ended = error.kind() == ErrorKind::BrokenPipe;
        match self {
            Self::Program(_) => self.error(error, &output.tail()).help(
                "`run` must start a program that serves a game, by an SDK's `serve` or by `Debugger::run`. \
                 Slow work, such as compiling, belongs in `build`.",
            ),
            Self::Page(page) if has_ended => command_line::failure(page.browser.display(), error, &output.tail()),
            Self::Page(_) => self
                .error(error, &self.last_output(output))
                .help("The page must load the JavaScript SDK, and serve or adapt its game."),
        }
    }
}

impl Display for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Program(line) => line.fmt(f),
            Self::Page(page) => page.address.fmt(f),
        }
    }
}
