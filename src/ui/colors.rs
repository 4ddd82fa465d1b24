//! The colours of a game's own things. Each follows from a name, so it is the same in every session.

use eframe::egui::Color32;
use xxhash_rust::xxh3::xxh3_64;

use super::theme::{self, Theme};
use crate::game::scene::Scene;
use crate::inspect::{Path, Schema, Segment, Shape};

const HARM: [&str; 13] =
    ["die", "died", "dead", "death", "hurt", "damage", "lost", "lose", "fell", "crash", "crashed", "over", "gameover"];
const SUCCESS: [&str; 8] = ["won", "win", "exit", "finish", "finished", "goal", "lap", "cleared"];
const REWARD: [&str; 8] = ["coin", "loot", "key", "pickup", "score", "scored", "collected", "caught"];

fn index_of(name: &str) -> usize {
    xxh3_64(name.as_bytes()) as u16 as usize
}

fn has_any(name: &str, words: &[&str]) -> bool {
    name.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
}

/// Such an event is also drawn taller, so that no one need tell red from green.
pub fn is_harm(event: &str) -> bool {
    has_any(event, &HARM)
}

pub fn of_event(theme: &Theme, name: &str) -> Color32 {
    match name {
        _ if is_harm(name) => theme.error,
        _ if has_any(name, &SUCCESS) => theme.success,
        _ if has_any(name, &REWARD) => theme.changed,
        _ => [theme.ink(1), theme.ink(4), theme.accent][index_of(name) % 3],
    }
}

/// From violet for the least, at 0, to yellow for the most, at 1.
pub fn heat(warmth: f32) -> Color32 {
    Color32::from_rgb(120, 60, 230).lerp_to_gamma(Color32::from_rgb(255, 225, 60), warmth * warmth)
}

/// For a figure written on that.
pub fn on_heat(warmth: f32) -> Color32 {
    if warmth > 0.62 { theme::ON_SERIES } else { Color32::WHITE }
}

/// Of a category of the visual log.
pub fn ink_of_category(name: &str) -> usize {
    const USUAL: [&str; 5] = ["collision", "ai", "tiles", "probes", "states"];
    USUAL.iter().position(|usual| *usual == name).unwrap_or_else(|| index_of(name))
}

/// The colours of the kinds of entity in a scene, such as `patrols`. Two share one only when all are taken.
pub struct KindColors<'a> {
    theme: &'a Theme,
    inks: Vec<(&'a [Segment], usize)>,
}

impl<'a> KindColors<'a> {
    pub fn of(scene: &'a Scene, theme: &'a Theme) -> Self {
        let mut inks = Vec::<(&[Segment], usize)>::new();
        for kind in scene.entities.iter().map(|entity| kind(&entity.path)).filter(|kind| !is_player(kind)) {
            if inks.len() < Theme::INKS && inks.iter().all(|(known, _)| *known != kind) {
                let mut candidates = (usual_ink(kind)..).map(|ink| ink % Theme::INKS);
                let free = candidates.find(|ink| inks.iter().all(|(_, taken)| taken != ink));
                inks.extend(free.map(|ink| (kind, ink)));
            }
        }
        Self { theme, inks }
    }

    pub fn get(&self, entity: &Path) -> Color32 {
        let kind = kind(entity);
        if is_player(kind) {
            return self.theme.accent;
        }
        let own = self.inks.iter().find(|(known, _)| *known == kind);
        self.theme.ink(own.map_or_else(|| usual_ink(kind), |(_, ink)| *ink))
    }
}

fn kind(entity: &Path) -> &[Segment] {
    entity.0.split(|step| !matches!(step, Segment::Name(_))).next().unwrap_or_default()
}

fn is_player(kind: &[Segment]) -> bool {
    matches!(kind.last(), Some(Segment::Name(name)) if name.starts_with("player"))
}

fn usual_ink(kind: &[Segment]) -> usize {
    kind.last().map_or(0, |step| index_of(&step.label()))
}

/// The colours of one machine's states. An enum's go by their place in it, which keeps them apart.
#[derive(Default)]
pub struct StateColors<'a>(Vec<&'a str>);

impl<'a> StateColors<'a> {
    pub fn of(machine: &Path, schema: &'a Schema) -> Self {
        match schema.expand(machine).0.iter().try_fold(&schema.shape, Shape::child) {
            Some(variants @ Shape::Enum(_)) => Self(variants.names()),
            _ => Self(Vec::new()),
        }
    }

    /// `None` for false, which is left blank.
    pub fn get(&self, state: &str) -> Option<Color32> {
        match state {
            "false" => None,
            "true" => Some(theme::series(1)),
            _ => Some(theme::series(self.0.iter().position(|own| *own == state).unwrap_or_else(|| index_of(state)))),
        }
    }
}
