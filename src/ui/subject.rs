//! The thing that the panels put first: the selection's entity or, with none, the one drawn on top.

use crate::game::scene::likely_player;
use crate::inspect::{Path, Segment, Value};
use crate::model::Workspace;

pub fn subject(work: &Workspace) -> Option<Path> {
    let frame = work.frame()?;
    let drawn = |selection| frame.scene.featured(selection).map(|entity| entity.path.clone());
    let is_container = |path: &Path| frame.now.state.get(&path.0).is_some_and(Value::is_container);
    let selected = || {
        let selection = work.selection.as_ref()?;
        drawn(Some(selection)).or_else(|| Some(entity_of(selection)).filter(is_container))
    };
    let likeliest_struct = || {
        let children = frame.now.state.children(&work.source().schema().id_fields).into_iter();
        let structs = children.filter(|(_, value)| matches!(value, Value::Struct(fields) if !fields.is_empty()));
        let mut paths: Vec<_> = structs.map(|(step, _)| Path(vec![step])).collect();
        let player = likely_player(paths.iter().cloned())?;
        Some(paths.swap_remove(player))
    };
    selected().or_else(|| drawn(None)).or_else(likeliest_struct)
}

/// Up to the first element of a collection, or else the first field.
pub fn entity_of(path: &Path) -> Path {
    let element = path.0.iter().position(|step| !matches!(step, Segment::Name(_)));
    Path(path.0[..element.map_or(1, |position| position + 1).min(path.0.len())].to_vec())
}

/// What all the elements of a collection have in common, such as `patrols`.
pub fn kind_of(path: &Path) -> Path {
    Path(entity_of(path).0.into_iter().take_while(|step| matches!(step, Segment::Name(_))).collect())
}
