//! The steps of a path on the wire.

use serde::{Deserialize, Serialize};

use crate::inspect::{Name, Path, Segment};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WireSteps(Vec<WireStep>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum WireStep {
    Index(i64),
    Field(Name),
    Id { field: Name, id: Box<WireStep> },
}

impl WireSteps {
    pub fn of(path: &Path) -> Self {
        Self(path.0.iter().map(WireStep::of).collect())
    }

    pub fn path(&self) -> Path {
        Path(self.0.iter().map(WireStep::segment).collect())
    }
}

impl WireStep {
    fn of(segment: &Segment) -> Self {
        match segment {
            Segment::Number(index) => Self::Index(*index),
            Segment::Id { field, id } => Self::Id { field: field.clone(), id: Box::new(Self::of(id)) },
            other => Self::Field(other.label().into()),
        }
    }

    fn segment(&self) -> Segment {
        match self {
            Self::Index(index) => Segment::Number(*index),
            Self::Field(name) => Segment::Name(name.clone()),
            Self::Id { field, id } => Segment::Id { field: field.clone(), id: Box::new(id.segment()) },
        }
    }
}
