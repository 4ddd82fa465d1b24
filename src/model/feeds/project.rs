//! Code reload: watching a project's files, and building and starting it after each change.

use std::path::PathBuf;
use std::sync::Arc;

use super::watched_file::WatchedFile;
use crate::base::Error;
use crate::model::job::BackgroundJob;
use crate::model::platform::Platform;
use crate::project::{Project, TrustedProjects};
use crate::sim::Catalog;

pub struct ProjectFeed {
    /// As its file was last read.
    pub project: Project,
    /// The user has yet to allow its commands.
    pub awaits_trust: bool,
    /// Until then, nothing is opened.
    pub has_been_built: bool,
    linked: Catalog,
    trusted: TrustedProjects,
    files: WatchedFile<(Project, u64)>,
    /// The fingerprint of the watched files, as last seen.
    sources: Option<u64>,
    needs_build: bool,
    building: Option<BackgroundJob<Catalog>>,
    build_error: Option<Error>,
}

impl ProjectFeed {
    pub fn start(project: Project, linked: Catalog, trust_folder: PathBuf, platform: &Arc<dyn Platform>) -> Self {
        let path = project.file.clone();
        let files = WatchedFile::start(&project.file, platform, move |seen| {
            let project = Project::load(&path)?;
            let sources = project.fingerprint_sources(seen)?;
            Ok((project, sources))
        });
        Self {
            project,
            awaits_trust: false,
            has_been_built: false,
            linked,
            trusted: TrustedProjects(trust_folder),
            files,
            sources: None,
            needs_build: false,
            building: None,
            build_error: None,
        }
    }

    pub fn is_building(&self) -> bool {
        self.building.is_some()
    }

    /// Why the files as they are now give no game.
    pub fn error(&self) -> Option<&Error> {
        self.files.error.as_ref().or(self.build_error.as_ref())
    }

    /// The commands are allowed for now, even if that cannot be remembered.
    pub fn trust(&mut self) -> Result<(), Error> {
        self.awaits_trust = false;
        self.trusted.add(&self.project)
    }

    pub fn rebuild(&mut self) {
        self.needs_build = true;
    }

    /// The games of a build that has just succeeded.
    pub fn poll(&mut self, platform: &Arc<dyn Platform>) -> Option<Catalog> {
        if let Some((project, sources)) = self.files.poll() {
            if self.sources.is_none() || project.commands() != self.project.commands() {
                self.awaits_trust = !self.trusted.includes(&project);
            }
            self.needs_build |= self.sources != Some(sources) || project != self.project;
            self.project = project;
            self.sources = Some(sources);
        }
        let built = BackgroundJob::finish(&mut self.building);
        // A build that was overtaken by another save is let finish, because killing it may corrupt its files.
        if self.needs_build {
            self.build_if_possible(platform);
            return None;
        }
        let built = built?;
        self.build_error = built.as_ref().err().cloned();
        built.ok()
    }

    fn build_if_possible(&mut self, platform: &Arc<dyn Platform>) {
        if self.awaits_trust || self.is_building() || self.sources.is_none() {
            return;
        }
        self.needs_build = false;
        let project = self.project.clone();
        let linked = self.linked.clone();
        self.building = Some(BackgroundJob::spawn("Building", platform, move |job| project.start(&linked, job)));
    }
}
