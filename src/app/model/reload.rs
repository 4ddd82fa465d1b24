//! The level, tuning and bindings files that the run is linked to, and taking in their changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::Context;

use super::{Gesture, Workspace};
use crate::app::keyboard::{Binding, Keyboard, bindings};
use crate::base::{Error, files};
use crate::game::{LevelReport, LevelRequest};
use crate::inspect::{self, Value};
use crate::session::Revision;
use crate::sim::{Assignment, Content, Engine};
use crate::watch::FileWatch;

/// Only files that the user named. Those that a session names are never read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Links {
    pub level: Option<LevelRequest>,
    pub tuning: Option<PathBuf>,
    pub bindings: Option<PathBuf>,
    pub library: Option<PathBuf>,
}

pub struct Linked<T, Known> {
    watch: Option<FileWatch<T>>,
    /// What the file said when it was last good.
    pub known: Option<Known>,
    /// Why the file as it is now cannot be used.
    pub error: Option<Error>,
}

#[derive(Default)]
pub struct Reloader {
    pub links: Links,
    pub level: Linked<(Content, LevelReport), Content>,
    pub level_report: LevelReport,
    pub tuning: Linked<(Content, Value), Value>,
    /// The tuning's fields that were last changed in its file, and not in the window.
    pub(super) changed_in_file: Vec<inspect::Path>,
    pub bindings: Linked<Vec<Binding>, ()>,
}

impl<T, Known> Default for Linked<T, Known> {
    fn default() -> Self {
        Self { watch: None, known: None, error: None }
    }
}

impl<T: Send + 'static, Known> Linked<T, Known> {
    fn start(
        path: &Path,
        known: Option<Known>,
        ctx: &Context,
        read: impl FnMut(&mut Vec<PathBuf>) -> Result<T, Error> + Send + 'static,
    ) -> Self {
        let ctx = ctx.clone();
        match FileWatch::start(path, read, move || ctx.request_repaint()) {
            Ok(watch) => Self { watch: Some(watch), known, error: None },
            Err(error) => Self { watch: None, known, error: Some(error) },
        }
    }

    fn news(&mut self) -> Option<T> {
        let news = self.watch.as_ref()?.news()?;
        self.error = news.as_ref().err().cloned();
        news.ok()
    }
}

impl Reloader {
    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        [&self.level.error, &self.tuning.error, &self.bindings.error].into_iter().flatten()
    }
}

impl Workspace {
    pub fn engine(&self) -> Option<Arc<dyn Engine>> {
        self.source().timeline().map(|timeline| Arc::clone(timeline.engine()))
    }

    /// Watches the files that the run was started with.
    pub(super) fn link(&mut self, Links { level, tuning, bindings, library }: Links, ctx: &Context) {
        self.reloader.links.library = library;
        level.into_iter().for_each(|request| self.link_level(request, ctx));
        tuning.into_iter().for_each(|path| self.watch_tuning(path, None, ctx));
        bindings.into_iter().for_each(|path| self.link_bindings(path, ctx));
    }

    /// Plays on with this level, and with whatever it is later saved as.
    pub fn link_level(&mut self, mut request: LevelRequest, ctx: &Context) {
        let (Some(engine), Some(session)) = (self.engine(), self.session()) else { return };
        let in_force = session.history().level_at(self.now()).content.clone();
        (request.seed, request.library) = (session.history().start.seed, self.reloader.links.library.clone());
        self.reloader.links.level = Some(request.clone());
        if request.is_built_in() {
            return;
        }
        self.reloader.level = Linked::start(&request.path.clone(), Some(in_force), ctx, move |needed| {
            let (level, report) = engine.load_level(&request);
            needed.extend_from_slice(&report.files);
            Ok((level?, report))
        });
    }

    /// Plays on with this tuning, and with whatever it is later saved as.
    pub fn link_tuning(&mut self, path: PathBuf, ctx: &Context) {
        self.reloader.changed_in_file.clear();
        self.watch_tuning(path, self.tuning_values(), ctx);
    }

    /// Without `known`, what the file says at first is taken to be in force already.
    fn watch_tuning(&mut self, path: PathBuf, known: Option<Value>, ctx: &Context) {
        let (Some(engine), mut had_values) = (self.engine(), false) else { return };
        self.reloader.links.tuning = Some(path.clone());
        self.reloader.tuning = Linked::start(&path.clone(), known, ctx, move |_| {
            // Blank means every default, but it is also how a file looks while it is being saved.
            let text = files::read_text(&path)?;
            let is_blank = crate::inspect::ron_text::is_blank(&text);
            if is_blank && had_values {
                return Err(Error::new("the file has no values")
                    .at(1, 1)
                    .mend("Write `()` for every default.")
                    .in_file(&path));
            }
            had_values |= !is_blank;
            let document = engine.parse_tuning(&text).map_err(|error| error.in_file(&path))?;
            let values = engine.tuning_value(&document)?;
            Ok((Content::new(files::name_of(&path), document), values))
        });
    }

    pub fn link_bindings(&mut self, path: PathBuf, ctx: &Context) {
        let Some(engine) = self.engine() else { return };
        self.reloader.links.bindings = Some(path.clone());
        self.reloader.bindings =
            Linked::start(&path.clone(), None, ctx, move |_| bindings::load(engine.facts(), &path));
    }

    pub fn save_bindings(&self, wanted: &[Binding]) -> Result<(), Error> {
        let (Some(path), Some(engine)) = (&self.reloader.links.bindings, self.engine()) else { return Ok(()) };
        bindings::save(engine.facts(), path, wanted)
    }

    pub(super) fn take_reloads(&mut self, keyboard: &mut Keyboard) {
        if let Some((level, report)) = self.reloader.level.news() {
            self.reloader.level_report = report;
            if self.reloader.level.known.replace(level.clone()).is_none_or(|known| known != level) {
                self.reloader.level.error = self.revise(&Revision::Level(level), Gesture::Begins).err();
            }
        }
        if let Some((tuning, values)) = self.reloader.tuning.news() {
            self.take_tuning(tuning, values);
        }
        if let Some(bindings) = self.reloader.bindings.news() {
            keyboard.rebind(bindings);
        }
    }

    /// Only what changed in the file, so that values dragged since are not lost.
    fn take_tuning(&mut self, tuning: Content, values: Value) {
        let Some(known) = self.reloader.tuning.known.replace(values.clone()) else { return };
        let changes = Assignment::between(&known, &values);
        let in_force = self.tuning_values().unwrap_or_default();
        // The window's own Save comes back as a change.
        if changes.iter().all(|change| in_force.get(&change.field.0) == Some(&change.value)) {
            return;
        }
        self.reloader.changed_in_file.extend(changes.iter().map(|change| change.field.clone()));
        self.reloader.tuning.error = self.revise(&Revision::Tuning(changes, Some(tuning)), Gesture::Begins).err();
    }
}
