//! Changing the level, the tuning or the state of a run that has been played.

use super::History;
use crate::base::{Error, Tick};
use crate::inspect::CborValue;
use crate::sim::{Assignment, Backend, Change, Content, Edit};

#[derive(Clone, Debug, PartialEq)]
pub enum Revision {
    Level(Content),
    /// With the file or preset that the values came from, if they did.
    Tuning(Vec<Assignment>, Option<Content>),
    State(Vec<Assignment>),
}

/// How far back a new level or tuning applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RevisionScope {
    #[default]
    FromNowOn,
    WholeRun,
}

/// The level or tuning in force at some tick.
#[derive(Clone, Copy)]
pub struct ContentVersion<'a> {
    pub content: &'a Content,
    /// From 1.
    pub number: usize,
    pub since: Tick,
}

impl Revision {
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Level(_) => "level",
            Self::Tuning(..) => "tuning",
            Self::State(_) => "state",
        }
    }
}

impl std::fmt::Display for ContentVersion<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { content, number, since } = self;
        f.write_str(&content.label())?;
        if *number > 1 {
            write!(f, ", version {number}, since tick {since}")?;
        }
        Ok(())
    }
}

impl History {
    /// The level with which the input after `tick` is played.
    pub fn level_at(&self, tick: Tick) -> ContentVersion<'_> {
        self.version(
            tick,
            &self.start.level,
            |change| if let Change::Level(level) = change { Some(level) } else { None },
        )
    }

    pub fn tuning_at(&self, tick: Tick) -> ContentVersion<'_> {
        self.version(
            tick,
            &self.start.tuning,
            |change| if let Change::Tuning(tuning) = change { Some(tuning) } else { None },
        )
    }

    fn version<'a>(
        &'a self,
        tick: Tick,
        first: &'a Content,
        pick: fn(&Change) -> Option<&Content>,
    ) -> ContentVersion<'a> {
        self.edits_before(tick + 1).iter().fold(
            ContentVersion { content: first, number: 1, since: Tick::ZERO },
            |old, edit| {
                pick(&edit.change).map_or(old, |content| ContentVersion {
                    content,
                    number: old.number + 1,
                    since: edit.tick,
                })
            },
        )
    }

    /// The same inputs with the revision made at `now`. It takes the place of an edit of the same
    /// thing on that tick, so that a drag leaves one edit, and it prevails over later ones.
    pub fn revised(
        &self,
        revision: &Revision,
        scope: RevisionScope,
        now: Tick,
        backend: &dyn Backend,
    ) -> Result<Self, Error> {
        let mut new = self.clone();
        // From tick 0 on is the whole run, and the game can then begin with it.
        let is_whole = scope == RevisionScope::WholeRun || now == Tick::ZERO;
        let from = if is_whole { Tick::ZERO } else { now };
        match revision {
            Revision::Level(level) => {
                new.edits.retain(|edit| edit.tick < from || !matches!(edit.change, Change::Level(_)));
                if is_whole {
                    new.start.level = level.clone();
                } else if new.level_at(now).content != level {
                    new.restore_edit(Edit { tick: now, change: Change::Level(level.clone()) });
                }
            }
            Revision::Tuning(values, origin) => {
                let retune = |old: &Content| {
                    let changed = old.clone().with_values(values, backend)?;
                    match origin {
                        Some(origin) => changed.named_after(origin, backend),
                        None => Ok(changed),
                    }
                };
                for edit in new.edits.iter_mut().filter(|edit| edit.tick >= from) {
                    if let Change::Tuning(tuning) = &mut edit.change {
                        *tuning = retune(tuning)?;
                    }
                }
                if is_whole {
                    new.start.tuning = retune(&self.start.tuning)?;
                } else {
                    let tuning = retune(self.tuning_at(now).content)?;
                    new.edits.retain(|edit| edit.tick != now || !matches!(edit.change, Change::Tuning(_)));
                    if new.tuning_at(now).content.cbor != tuning.cbor {
                        new.restore_edit(Edit { tick: now, change: Change::Tuning(tuning) });
                    }
                }
            }
            Revision::State(values) => {
                for Assignment { field, value } in values {
                    new.edits.retain(|edit| {
                        edit.tick != now || !matches!(&edit.change, Change::State { path, .. } if path == field)
                    });
                    new.restore_edit(Edit { tick: now, change: Change::state(field.clone(), CborValue::of(value)?) });
                }
            }
        }
        new.forget_from(new.shared_until(self).map_or(Tick::ZERO, |tick| tick + 1));
        Ok(new)
    }
}
