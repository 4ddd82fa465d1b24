//! The headless browser that runs a project's page. Each copy of the game has one, with a profile of its own.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::base::Error;

const BROWSER_VARIABLE: &str = "TICKSCOPE_BROWSER";
const USUAL_BROWSERS: [&str; 11] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
    r"C:\Program Files\Microsoft\Edge\Application\msedge.exe",
];
const FLAGS: [&str; 17] = [
    "--headless",
    "--window-size=1280,800",
    "--enable-logging=stderr",
    // It dials nobody, and asks for no password.
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-breakpad",
    "--password-store=basic",
    "--use-mock-keychain",
    // A game runs at full speed, in silence.
    "--disable-background-timer-throttling",
    "--autoplay-policy=no-user-gesture-required",
    "--mute-audio",
    // Pictures are read back often, which is slow from a graphics card. WebGL must work without one.
    "--disable-accelerated-2d-canvas",
    "--enable-unsafe-swiftshader",
    // A container has little shared memory.
    "--disable-dev-shm-usage",
];

pub fn find() -> Result<PathBuf, Error> {
    let help = format!("Install Chrome, Chromium or Edge, or set {BROWSER_VARIABLE} to one's program.");
    match std::env::var_os(BROWSER_VARIABLE) {
        Some(named) => which::which(&named)
            .map_err(|_| Error::new(format!("{BROWSER_VARIABLE} is `{}`, which is no program", named.display()))),
        None => USUAL_BROWSERS
            .iter()
            .find_map(|name| which::which(name).ok())
            .ok_or_else(|| Error::new("a `page` needs a browser, and none was found")),
    }
    .map_err(|error| error.help(help))
}

pub fn command(program: &Path, url: &str, profile: &Path) -> io::Result<Command> {
    let mut profile_flag = OsString::from("--user-data-dir=");
    profile_flag.push(profile);
    let mut command = Command::new(program);
    // It is killed, so its temporary files must go with the profile.
    command.args(FLAGS).arg(profile_flag).env("TMPDIR", profile);
    // It refuses to start with its sandbox as root.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&profile.metadata()?) == 0 {
        command.arg("--no-sandbox");
    }
    command.arg(url);
    Ok(command)
}

/// What the page wrote to its console, without the browser's own chatter.
pub fn console_lines(log: &str, origin: &str) -> String {
    let message = |line: &str| {
        let (_, text) = line.split_once(":CONSOLE")?.1.split_once("] ")?;
        Some(text.replace(&format!("{origin}/"), ""))
    };
    log.lines().filter_map(message).collect::<Vec<_>>().join("\n")
}
