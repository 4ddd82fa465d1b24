//! The file of the game's source that the user is looking at.

use std::sync::Arc;

use super::job::BackgroundJob;
use super::platform::Platform;
use crate::base::{Error, SourceLine};
use crate::project::SourceFolder;

pub struct ShownSource {
    pub place: SourceLine,
    /// `None` until the file has been read.
    pub lines: Option<Result<Vec<String>, Error>>,
    reading: Option<BackgroundJob<Vec<String>>>,
}

impl ShownSource {
    /// The file is read each time, since it may have been edited. Meanwhile the lines of `last` do, if they are its.
    pub(super) fn read(
        place: SourceLine,
        folder: SourceFolder,
        last: Option<Self>,
        platform: &Arc<dyn Platform>,
    ) -> Self {
        let file = place.file.clone();
        let reading = BackgroundJob::spawn("Reading", platform, move |_| {
            Ok(folder.read(&file)?.lines().map(|line| line.replace('\t', "    ")).collect())
        });
        let lines = last.filter(|last| last.place.file == place.file).and_then(|last| last.lines);
        Self { place, lines, reading: Some(reading) }
    }

    pub(super) fn collect(&mut self) {
        if let Some(lines) = BackgroundJob::finish(&mut self.reading) {
            self.lines = Some(lines);
        }
    }
}
