//! Comparing and carrying over states between two builds whose fields differ.

#[cfg(feature = "window")]
use super::Value;
use super::{Path, Segment, Shape};

impl Shape {
    /// The struct fields that only one of the two has, as patterns.
    pub fn unshared_fields(&self, other: &Self) -> Vec<Path> {
        let mut paths = Vec::new();
        self.add_fields_not_in(other, &Path::default(), &mut paths);
        other.add_fields_not_in(self, &Path::default(), &mut paths);
        paths
    }

    fn add_fields_not_in(&self, other: &Self, at: &Path, paths: &mut Vec<Path>) {
        match (self.as_seen(), other.as_seen()) {
            (Self::Struct(fields), theirs @ Self::Struct(_)) | (Self::Enum(fields), theirs @ Self::Enum(_)) => {
                for (name, shape) in fields {
                    let step = Segment::Name(name.clone());
                    match theirs.child(&step) {
                        Some(same) => shape.add_fields_not_in(same, &at.join(step), paths),
                        None if matches!(theirs, Self::Struct(_)) => paths.push(at.join(step)),
                        None => {}
                    }
                }
            }
            (Self::List(ours), Self::List(theirs)) | (Self::Map(ours), Self::Map(theirs)) => {
                ours.add_fields_not_in(theirs, &at.join(Segment::Every), paths);
            }
            _ => {}
        }
    }

    /// Gives `state` the struct fields that this shape has and it lacks, with their values in `example`.
    /// An element of a list takes them from the example's element in its place, or else from its first.
    #[cfg(feature = "window")]
    pub fn fill_in(&self, state: &mut Value, example: &Value) {
        match (self, state) {
            (Self::Struct(shapes), Value::Struct(fields)) => {
                for (name, shape) in shapes {
                    let Some(example) = example.field(name) else { continue };
                    match fields.iter_mut().find(|(own, _)| own == name) {
                        Some((_, field)) => shape.fill_in(field, example),
                        None => fields.push((name.clone(), example.clone())),
                    }
                }
            }
            (Self::List(shape), Value::List(items)) => {
                for (index, item) in items.iter_mut().enumerate() {
                    if let Some(example) = example.child_at(index).or(example.child_at(0)) {
                        shape.fill_in(item, example);
                    }
                }
            }
            _ => {}
        }
    }
}
