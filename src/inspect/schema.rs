//! What a game declares about its state: its shape, aliases, id fields, sets and unhashed paths.

use super::{Differ, Difference, Name, Path, Segment, Shape, Value};

/// What is known about a state besides its values.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub shape: Shape,
    /// Short names for deep paths.
    pub aliases: Vec<(Name, Path)>,
    /// The fields by which an element of a list is known.
    pub id_fields: Vec<Name>,
    /// Left out of checksums and comparisons.
    pub unhashed: Vec<Path>,
    /// Sets, whose order means nothing.
    pub unordered: Vec<Path>,
    /// State machines that are not enums.
    pub machines: Vec<Path>,
    #[cfg(feature = "cli")]
    pub positions: super::PositionRule,
}

impl Schema {
    pub fn alias(&self, name: &str) -> Option<&Path> {
        self.aliases.iter().find(|(alias, _)| alias == name).map(|(_, path)| path)
    }

    /// Replaces a leading alias by what it stands for.
    pub fn expand(&self, path: &Path) -> Path {
        match path.0.split_first() {
            Some((Segment::Name(name), rest)) => self.alias(name).map(|target| target.extended(rest)),
            _ => None,
        }
        .unwrap_or_else(|| path.clone())
    }

    /// The path through the alias that shortens it most.
    pub fn shorten(&self, path: &Path) -> Path {
        let covering = self.aliases.iter().filter(|(_, target)| target.covers(&path.0));
        match covering.max_by_key(|(_, target)| target.0.len()) {
            Some((alias, target)) => Path(vec![Segment::Name(alias.clone())]).extended(&path.0[target.0.len()..]),
            None => path.clone(),
        }
    }

    pub fn sorted(&self, mut tree: Value) -> Value {
        tree.sort(&self.unordered);
        tree
    }

    /// The state as users see it: in a stable order, with the aliases as its first fields.
    #[cfg(feature = "cli")]
    pub fn present(&self, tree: Value) -> Value {
        let mut tree = self.sorted(tree);
        let aliased = |(alias, path): &(Name, Path)| Some((alias.clone(), tree.get(&path.0)?.clone()));
        let aliases: Vec<_> = self.aliases.iter().filter_map(aliased).collect();
        if let Value::Struct(fields) = &mut tree {
            fields.splice(0..0, aliases);
        }
        tree
    }

    /// The comparison that agrees with the checksum.
    pub fn comparison(&self) -> Differ {
        Differ { ignored: self.unhashed.clone(), id_fields: self.id_fields.clone(), ..Differ::default() }
    }

    /// Compares two raw states, and names the fields as users know them.
    pub fn differences(&self, comparison: &Differ, a: Value, b: Value) -> Vec<Difference> {
        let mut found = comparison.differences(&self.sorted(a), &self.sorted(b));
        for difference in found.iter_mut() {
            difference.path = self.shorten(&difference.path);
        }
        found
    }
}
