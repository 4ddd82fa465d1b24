//! A recorded session: its branches, its file, and the recorder.
//!
//! A [`Session`] has one or more [`Branch`]es, of which one is the head. Each names a [`History`]. Histories are
//! shared and never changed in place, so a copy of a session is cheap.

mod annotations;
#[cfg(feature = "window")]
mod changes;
mod checksums;
pub mod file;
mod history;
mod inputs;
pub mod record;
#[cfg(feature = "window")]
mod revision;
mod samples;
pub mod script;
#[cfg(feature = "cli")]
mod sdk_recording;
pub mod text;

#[cfg(feature = "cli")]
pub use annotations::Breakpoint;
#[cfg(feature = "window")]
pub use annotations::OnHit;
pub use annotations::{Annotations, Assertion, AssertionKind, Mark, Report, Screenshot};
pub use checksums::Checksums;
pub use history::{History, Keyframe, Lineage};
pub use inputs::Inputs;
#[cfg(feature = "window")]
pub use revision::{Revision, RevisionScope};
pub use samples::Samples;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[cfg(feature = "cli")]
use crate::base::words;
use crate::base::{Error, Tick};
#[cfg(feature = "cli")]
use crate::game::LevelReport;
use crate::game::{Controls, GameInfo, Pace};
use crate::inspect::HashVersion;
use crate::sim::Start;
#[cfg(feature = "cli")]
use crate::sim::{Backend, Overrides};
use annotations::StoredAnnotations;

#[derive(Clone, Debug, PartialEq)]
pub struct Session {
    pub game: GameHeader,
    /// Never empty. A parent comes before its children.
    pub branches: Vec<Branch>,
    pub head: BranchId,
    pub annotations: Annotations,
    /// Optional chunks from a later version, kept as they are.
    pub foreign: Vec<file::ForeignChunk>,
}

/// The game that made a session.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameHeader {
    pub name: String,
    pub version: String,
    pub build: String,
    /// The operating system and processor.
    pub system: String,
    pub pace: Pace,
    pub controls: Controls,
    pub hash: String,
}

impl GameHeader {
    pub fn of(info: &GameInfo) -> Self {
        Self {
            name: info.name.clone(),
            version: info.version.clone(),
            build: info.build.clone(),
            system: format!(
                "{} {}",
                if cfg!(browser) { "browser" } else { std::env::consts::OS },
                std::env::consts::ARCH
            ),
            pace: info.pace,
            controls: info.controls.clone(),
            hash: HashVersion::NEWEST.name().to_owned(),
        }
    }

    /// The name, version and build, as far as they are known.
    pub fn title(&self) -> String {
        let parts = [&self.name, &self.version, &self.build].into_iter().filter(|part| !part.is_empty());
        parts.cloned().collect::<Vec<_>>().join(" ")
    }

    /// Returns the hash that it names.
    pub fn check(&self) -> Result<HashVersion, Error> {
        if !self.controls.fit_a_controller() {
            return Err(Error::new("it names more controls than a game can have"));
        }
        HashVersion::named(&self.hash).ok_or_else(|| {
            let newest = HashVersion::NEWEST.name();
            Error::new(format!("its checksums are `{}`, and this program knows up to `{newest}`", self.hash))
                .help("Open it with a newer Tickscope.")
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct BranchId(pub usize);

#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    pub name: String,
    pub fork: Option<Fork>,
    /// From tick 0, the part shared with the parent included.
    pub history: Arc<History>,
    pub marks: Vec<Mark>,
    pub report: Option<Report>,
}

impl Branch {
    /// The ticks whose keyframes are kept however long it grows.
    pub fn pinned_keyframe_ticks(&self) -> Vec<Tick> {
        self.marks.iter().map(|mark| mark.tick).chain(self.report.as_ref().map(|report| report.lead_in)).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fork {
    pub parent: BranchId,
    pub tick: Tick,
}

impl Session {
    pub fn new(game: GameHeader, history: History) -> Self {
        let game = GameHeader { hash: history.hash.name().to_owned(), ..game };
        let main =
            Branch { name: "main".to_owned(), fork: None, history: Arc::new(history), marks: Vec::new(), report: None };
        Self { game, branches: vec![main], head: BranchId(0), annotations: Annotations::default(), foreign: Vec::new() }
    }

    fn from_stored(
        game: GameHeader,
        mut branches: Vec<Branch>,
        head: BranchId,
        annotations: StoredAnnotations,
        foreign: Vec<file::ForeignChunk>,
    ) -> Result<Self, Error> {
        let hash = game.check()?;
        for branch in &mut branches {
            Arc::make_mut(&mut branch.history).hash = hash;
        }
        let annotations = annotations.unpack(&mut branches, head);
        Ok(Self { game, branches, head, annotations, foreign })
    }

    /// A session with no ticks yet, and the level loader's report.
    #[cfg(feature = "cli")]
    pub fn begin(backend: &dyn Backend, overrides: &Overrides) -> Result<(Self, LevelReport), Error> {
        let overrides = Overrides { level: Some(overrides.level.clone().unwrap_or_default()), ..overrides.clone() };
        let (start, report) = overrides.apply(backend, backend.default_start()?)?;
        Ok((Self::starting(backend.info(), start), report))
    }

    pub fn starting(info: &GameInfo, start: Start) -> Self {
        Self::new(GameHeader::of(info), History::new(start, info.schema.shape.fingerprint()))
    }

    pub fn branch(&self) -> &Branch {
        &self.branches[self.head.0]
    }

    #[inline]
    /// The head's report, or else a new one at its end.
    #[cfg(feature = "cli")]
    pub fn report_or_new(&mut self) -> &mut Report {
        let tick = self.history().last_tick();
        self.branch_mut().report.get_or_insert(Report { tick, ..Report::default() })
    }

    pub fn branch_mut(&mut self) -> &mut Branch {
        &mut self.branches[self.head.0]
    }

    pub fn history(&self) -> &Arc<History> {
        &self.branch().history
    }

    #[inline]
    pub fn history_mut(&mut self) -> &mut History {
        Arc::make_mut(&mut self.branch_mut().history)
    }

    /// The head as the only branch.
    #[cfg(feature = "cli")]
    pub fn head_alone(&self) -> Self {
        Self {
            branches: vec![Branch { name: "main".to_owned(), fork: None, ..self.branch().clone() }],
            head: BranchId(0),
            ..self.clone()
        }
    }

    /// The head's.
    pub fn report(&self) -> Option<&Report> {
        self.branch().report.as_ref()
    }

    /// Every branch's, the head's first.
    pub fn reports(&self) -> impl Iterator<Item = (BranchId, &Report)> {
        let others = (0..self.branches.len()).map(BranchId).filter(|id| *id != self.head);
        [self.head].into_iter().chain(others).filter_map(|id| Some((id, self.branches[id.0].report.as_ref()?)))
    }

    #[cfg(feature = "cli")]
    pub fn branch_named(&self, name: &str) -> Option<BranchId> {
        self.branches.iter().position(|branch| branch.name == name).map(BranchId)
    }

    /// `purpose` with the first number that no branch has.
    #[cfg(feature = "cli")]
    pub fn unused_branch_name(&self, purpose: &str) -> String {
        (1..)
            .map(|number| format!("{purpose} {number}"))
            .find(|name| self.branch_named(name).is_none())
            .unwrap_or_default()
    }

    #[cfg(feature = "cli")]
    pub fn switch_to(&mut self, name: &str) -> Result<(), Error> {
        let names = self.branches.iter().map(|branch| branch.name.as_str());
        let unknown = || Error::new(format!("there is no branch `{name}`")).help(words::suggest(name, names));
        self.head = self.branch_named(name).ok_or_else(unknown)?;
        Ok(())
    }

    /// Makes `history`, which leaves the head at `tick`, the new head. It has the marks and the report of
    /// the past that they share.
    #[cfg(feature = "cli")]
    pub fn fork(&mut self, purpose: &str, tick: Tick, mut history: History) {
        // A file names one hash for all its branches.
        if history.hash != self.history().hash {
            history.forget_from(Tick::ZERO);
            history.hash = self.history().hash;
        }
        let name = self.unused_branch_name(purpose);
        let shared_until = history.shared_until(self.history());
        let report = self.report().filter(|report| Some(report.tick) <= shared_until).cloned();
        let marks = self.branch().marks.iter().filter(|mark| mark.tick <= tick).cloned().collect();
        self.branches.push(Branch {
            name,
            fork: Some(Fork { parent: self.head, tick }),
            history: Arc::new(history),
            marks,
            report,
        });
        self.head = BranchId(self.branches.len() - 1);
    }

    /// Children of the branch pass to its parent. The first branch cannot go.
    #[cfg(feature = "window")]
    pub fn remove_branch(&mut self, id: BranchId) {
        let Some(removed) = self.branches.get(id.0).and_then(|branch| branch.fork) else { return };
        self.branches.remove(id.0);
        let renumber = |other: BranchId| {
            if other == id { removed.parent } else { BranchId(other.0 - usize::from(other.0 > id.0)) }
        };
        for fork in self.branches.iter_mut().filter_map(|branch| branch.fork.as_mut()) {
            let tick = if fork.parent == id { fork.tick.min(removed.tick) } else { fork.tick };
            *fork = Fork { parent: renumber(fork.parent), tick };
        }
        self.head = renumber(self.head);
    }

    /// Rewrites the inputs for the controls that the game has now, matching them by name.
    pub fn adopt_controls(&mut self, controls: &Controls) -> Result<(), Error> {
        if *controls == self.game.controls {
            return Ok(());
        }
        if !controls.raw && self.branches.iter().any(|branch| branch.history.inputs.has_raw_input()) {
            return Err(Error::new("its inputs cannot be replayed: the game no longer takes raw input"));
        }
        for branch in &mut self.branches {
            let inputs = branch
                .history
                .inputs
                .try_map_controllers(|controller| controls.translate(controller, &self.game.controls));
            Arc::make_mut(&mut branch.history).inputs =
                inputs.map_err(|error| error.during("its inputs cannot be replayed"))?;
        }
        self.game.controls = controls.clone();
        Ok(())
    }
}
