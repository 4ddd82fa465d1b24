//! Keeping up with a file that is still being written.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::Context;

use super::{Halt, Mode, Workspace};
use crate::base::{Error, Job};
use crate::session::Session;
use crate::session::file::{self, Ending};
use crate::source::{Source, Trace};
use crate::watch::FileWatch;

pub(super) struct Follower {
    watch: FileWatch<Update>,
    /// Until it has, the file may be merely cut short.
    has_grown: bool,
}

enum Update {
    Trace(Arc<Trace>),
    Session(Box<Session>, Ending),
}

impl Follower {
    pub fn start(path: &Path, source: &Source, ctx: &Context) -> Result<Self, Error> {
        let (file, ctx) = (path.to_owned(), ctx.clone());
        let mut trace = if let Source::Trace(trace) = source { Some(Arc::clone(trace)) } else { None };
        let read = move |_: &mut Vec<_>| match &mut trace {
            Some(trace) => trace.refreshed(&Job::default()).map(|grown| {
                *trace = Arc::new(grown);
                Update::Trace(Arc::clone(trace))
            }),
            None => file::load(&file).map(|(session, ending)| Update::Session(Box::new(session), ending)),
        };
        Ok(Self { watch: FileWatch::start(path, read, move || ctx.request_repaint())?, has_grown: false })
    }
}

impl Workspace {
    pub fn is_following_a_file(&self) -> bool {
        let is_finished = self.session().is_some() && self.recording.ending == Ending::Complete;
        self.is_on_a_relay() || (self.follower.as_ref().is_some_and(|follower| follower.has_grown) && !is_finished)
    }

    /// That the file is cut short or damaged. While it grows, a cut end is no news.
    pub fn file_warning(&self) -> Option<&str> {
        self.recording.warning.as_deref().filter(|_| !self.is_following_a_file())
    }

    pub(super) fn follow_file(&mut self) {
        if self.is_on_a_relay() {
            return self.rejoin_the_others();
        }
        self.seek(self.span().to);
        self.transport.begin(Mode::Following);
    }

    pub(super) fn take_file_updates(&mut self) {
        let Some(update) = self.follower.as_ref().and_then(|follower| follower.watch.news()) else { return };
        let before = self.source().clone();
        let was_watching = self.transport.mode == Mode::Following || matches!(self.transport.halt, Some(Halt::Hit(_)));
        self.trouble = update.and_then(|update| self.adopt(update, &before)).err();
        // The game has begun again, and its breakpoints are looked for from its first tick.
        if was_watching && self.source().shared_until(&before) < Some(before.span().to) {
            self.seek(self.span().from);
            self.transport.begin(Mode::Following);
        }
        let has_grown = self.source().span() != before.span();
        let is_untouched = self.transport.mode == Mode::Paused && self.cursor() == before.span().from;
        if let Some(follower) = self.follower.as_mut().filter(|follower| has_grown && !follower.has_grown) {
            follower.has_grown = true;
            if is_untouched {
                // From where it ended, so that a breakpoint fires in the first new ticks too.
                self.seek(self.source().shared_until(&before).unwrap_or_default());
                self.transport.begin(Mode::Following);
            }
        }
    }

    fn adopt(&mut self, update: Update, before: &Source) -> Result<(), Error> {
        match update {
            Update::Trace(trace) => {
                self.recording.warning.clone_from(&trace.warning);
                self.recording.source = Source::Trace(trace);
                self.source_changed(before);
            }
            Update::Session(mut newer, ending) => {
                let Some(game) = self
                    .session()
                    .map(|session| &session.game)
                    .filter(|game| game.name == newer.game.name && game.hash == newer.game.hash)
                else {
                    return Err(Error::new("the file was replaced by a session of another game or release")
                        .mend("Open it again."));
                };
                newer.adopt_controls(&game.controls)?;
                (self.recording.ending, self.recording.warning) = (ending, ending.warning(newer.history()));
                let recorded = newer.branches.swap_remove(0);
                // The user's own branches and marks stay.
                self.change_session(|session| {
                    let main = &mut session.branches[0];
                    let new_marks: Vec<_> =
                        recorded.marks.into_iter().filter(|mark| !main.marks.contains(mark)).collect();
                    main.marks.extend(new_marks);
                    main.history = recorded.history;
                });
            }
        }
        Ok(())
    }
}
