//! The model with no window, and the platform and games that the window's tests share.

mod reloading;
mod state_machine;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use super::autosave::abandoned;
use super::{FileChoice, FilePurpose, Launch, Platform};
use crate::base::threads;
use crate::sim::{Catalog, NativeBackend};
use crate::tests::games::racer::Racer;
use crate::tests::stub::Stub;
use crate::timeline::Budget;

/// Only to end a test that is stuck; nothing is timed.
pub const TIMEOUT: Duration = Duration::from_secs(120);

/// It raises no dialog, starts no process and takes no well-known port.
pub struct TestPlatform {
    seconds: Box<dyn Fn() -> f64 + Send + Sync>,
}

impl TestPlatform {
    pub fn with_clock(seconds: impl Fn() -> f64 + Send + Sync + 'static) -> Arc<dyn Platform> {
        Arc::new(Self { seconds: Box::new(seconds) })
    }
}

impl Platform for TestPlatform {
    fn spawn(&self, name: &str, work: Box<dyn FnOnce() + Send>) {
        threads::spawn(name, work);
    }

    /// A test updates all the time.
    fn wake_after(&self, _: Duration) {}

    fn now(&self) -> Duration {
        Duration::from_secs_f64((self.seconds)())
    }

    fn choose_file(&self, _: FilePurpose, _: &Path) -> FileChoice {
        FileChoice::NoDialog
    }

    fn show_folder(&self, folder: &Path) -> Result<(), crate::Error> {
        Err(crate::Error::new(format!("a test has no file manager for {}", folder.display())))
    }

    fn start(&self, command: std::process::Command) -> Result<(), crate::Error> {
        Err(crate::Error::new(format!("a test starts nothing with {:?}", command.get_args().collect::<Vec<_>>())))
    }

    fn own_program(&self) -> Option<PathBuf> {
        None
    }

    fn usual_relay_port(&self) -> u16 {
        0
    }
}

pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-sessions").join(name)
}

pub fn launch(file: Option<&Path>) -> Launch {
    Launch {
        catalog: Catalog::of(vec![
            crate::tests::platformer(),
            NativeBackend::<Stub>::backend(),
            NativeBackend::<Racer>::backend(),
        ]),
        demo: Some(include_bytes!("../../../sample-sessions/play-through.ticks")),
        file: file.map(Path::to_owned),
        budget: Budget::megabytes(256),
        ..Launch::default()
    }
}
