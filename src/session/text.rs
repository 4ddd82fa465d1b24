//! A session as RON, to review and edit as text.

#[cfg(feature = "cli")]
use std::path::Path;
use std::sync::Arc;

#[cfg(feature = "cli")]
use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};

use super::annotations::StoredAnnotations;
use super::file::{FORMAT_VERSION, ForeignChunk, newer_format};
use super::script::ScriptParser;
#[cfg(feature = "cli")]
use super::script::{self};
use super::{Branch, BranchId, Checksums, Fork, GameHeader, History, Keyframe, Mark, Samples, Session};
use crate::base::Error;
use crate::base::files::EXPORT_SIGNATURE as SIGNATURE;
#[cfg(feature = "cli")]
use crate::base::files::{self};
use crate::inspect::ron_text;
use crate::sim::{Crash, Edit, Start};

#[derive(Serialize, Deserialize)]
struct SessionText {
    tickscope_session: u16,
    game: GameHeader,
    annotations: StoredAnnotations,
    head: BranchId,
    branches: Vec<BranchText>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    foreign: Vec<ForeignChunk>,
}

#[derive(Serialize, Deserialize)]
struct BranchText {
    name: String,
    fork: Option<Fork>,
    start: Start,
    /// Lines of an input script.
    inputs: Vec<String>,
    edits: Vec<Edit>,
    marks: Vec<Mark>,
    crash: Option<Crash>,
    checksums: Checksums,
    #[serde(default, skip_serializing_if = "Samples::is_none")]
    samples: Samples,
    keyframes: Vec<Keyframe>,
}

pub fn is_export(start_of_file: &str) -> bool {
    ron_text::offset_of_field(start_of_file, SIGNATURE).is_some()
}

#[cfg(feature = "cli")]
pub fn write(session: &Session) -> Result<String, Error> {
    /// Deep enough for a tuning value to have its own line.
    const LINES_TO_DEPTH: usize = 6;
    let branch_text = |Branch { name, fork, history, marks, .. }: &Branch| BranchText {
        name: name.clone(),
        fork: *fork,
        start: history.start.clone(),
        inputs: script::lines(&history.inputs, &session.game.controls).collect(),
        edits: history.edits().to_vec(),
        marks: marks.clone(),
        crash: history.crash.clone(),
        checksums: history.checksums.clone(),
        samples: history.samples.clone(),
        keyframes: history.keyframes.clone(),
    };
    let text = SessionText {
        tickscope_session: FORMAT_VERSION,
        game: session.game.clone(),
        annotations: StoredAnnotations::of(session).without_repeats(),
        head: session.head,
        branches: session.branches.iter().map(branch_text).collect(),
        foreign: session.foreign.clone(),
    };
    ron::ser::to_string_pretty(&text, PrettyConfig::new().depth_limit(LINES_TO_DEPTH).new_line("\n"))
        .map_err(Error::new)
}

/// The export at `path`, changed to hold `session`, with its comments and layout kept.
#[cfg(feature = "cli")]
pub fn patched_file(path: &Path, session: &Session) -> Result<String, Error> {
    let as_written = |text: &str| read(text).and_then(|session| write(&session));
    let old = as_written(&files::read_text(path)?).map_err(|error| error.in_file(path))?;
    let new = as_written(&write(session)?)?;
    ron_text::patched_file(path, &old, &new, |patched| as_written(patched).is_ok_and(|text| text == new))
}

pub fn read(text: &str) -> Result<Session, Error> {
    if let Some(version) = stated_version(text).filter(|version| *version > FORMAT_VERSION) {
        return Err(newer_format(version));
    }
    let SessionText { game, annotations, head, branches, foreign, .. } = ron_text::parse(text)?;
    game.check()?;
    if head.0 >= branches.len() {
        return Err(
            Error::new(format!("there is no branch {} to be the head", head.0)).help("Branches are counted from 0.")
        );
    }
    let read_branch = |(index, branch): (usize, BranchText)| {
        let context = format!("in the branch `{}`", branch.name);
        branch.into_branch(BranchId(index), &game).map_err(|error| error.during(context))
    };
    let branches = branches.into_iter().enumerate().map(read_branch).collect::<Result<_, _>>()?;
    Session::from_stored(game, branches, head, annotations, foreign)
}

fn stated_version(text: &str) -> Option<u16> {
    let after = &text[ron_text::offset_of_field(text, SIGNATURE)? + SIGNATURE.len()..];
    after.split([':', ',']).nth(1)?.trim().parse().ok()
}

impl BranchText {
    fn into_branch(self, id: BranchId, game: &GameHeader) -> Result<Branch, Error> {
        if self.fork.is_some_and(|fork| fork.parent.0 >= id.0) {
            return Err(Error::new("its parent must come before it"));
        }
        let mut history = History::checked(self.start)?;
        let parser = ScriptParser { controls: &game.controls, backend: None, players: history.start.players };
        history.inputs =
            parser.parse(&self.inputs.join("\n")).map_err(|error| Error::new(format!("`inputs`, {error}")))?;
        for edit in self.edits {
            history.restore_edit(edit);
        }
        for keyframe in self.keyframes {
            history.add_keyframe(keyframe);
        }
        history.checksums.append(&self.checksums)?;
        history.samples = self.samples;
        history.crash = self.crash;
        history.truncate(history.last_tick());
        Ok(Branch { name: self.name, fork: self.fork, history: Arc::new(history), marks: self.marks, report: None })
    }
}
