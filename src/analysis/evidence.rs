//! Comparing a replay with the states that a session embeds.

use crate::base::{Job, Tick};
use crate::inspect::{Differ, Difference, Segment, Shape};
use crate::sim::Stop;
use crate::timeline::{Cursor, ReadOptions, Timeline};

/// The fields in which the record (`a`) and the replay (`b`) differ at an embedded snapshot.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    pub tick: Tick,
    pub fields: Vec<Difference>,
}

impl Evidence {
    /// The first embedded snapshot or sample at or after `from` that the replay contradicts.
    pub fn first(timeline: &Timeline, from: Tick, job: &Job) -> Result<Option<Self>, Stop> {
        let schema = &timeline.symbols().schema;
        let mut cursor = Cursor::new(timeline, ReadOptions::default(), job);
        let comparison = Differ { ignores_markers: !timeline.history.hash.sees_markers(), ..schema.comparison() };
        for (&tick, recorded) in timeline.history.recorded_views().range(from..) {
            cursor.seek(tick)?;
            // Both through CBOR, so that neither side has a form that the other lacks.
            let replayed = cursor.runner().save()?;
            let mut fields = schema.differences(&comparison, recorded.value()?, replayed.shown().value()?);
            if timeline.has_changed_shape() {
                fields.retain(|field| {
                    let parent = schema.expand(&field.path).parent();
                    let is_struct_field = matches!(field.path.0.last(), Some(Segment::Name(_)))
                        && !matches!(parent.0.iter().try_fold(&schema.shape, Shape::child), Some(Shape::Map(_)));
                    !is_struct_field || (field.a.is_some() && field.b.is_some())
                });
            }
            if !fields.is_empty() {
                return Ok(Some(Self { tick, fields }));
            }
        }
        Ok(None)
    }
}
