//! What a tile or an object is for, and the words by which maps say so.

use serde::Deserialize;

/// What a cell of an imported map is, or what stands in it.
///
/// In a CSV without −1, the ids 0 to 12 are the variants from `Empty` to `Hazard`, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[non_exhaustive]
pub enum Meaning {
    /// Nothing, or scenery.
    Empty,
    /// Blocks from every side.
    Solid,
    /// Solid and slippery.
    Ice,
    /// Solid, and carries to the left.
    TreadmillLeft,
    /// Solid, and carries to the right.
    TreadmillRight,
    /// Holds from above alone.
    OneWay,
    /// Can be climbed.
    Ladder,
    /// Bounces what lands on it.
    Trampoline,
    /// A block that is deadly to stand on.
    Spikes,
    /// A block that a key opens.
    Door,
    /// A floor that rises to the right.
    SlopeUp,
    /// A floor that falls to the right.
    SlopeDown,
    /// Deadly to touch, and no obstacle.
    Hazard,
    /// Where the player begins.
    Start,
    /// Something to collect.
    Coin,
    /// An opponent.
    Enemy,
    /// Where the level ends.
    Exit,
}

impl Meaning {
    pub(super) const BY_ID: [Self; 13] = {
        use Meaning::*;
        [
            Empty,
            Solid,
            Ice,
            TreadmillLeft,
            TreadmillRight,
            OneWay,
            Ladder,
            Trampoline,
            Spikes,
            Door,
            SlopeUp,
            SlopeDown,
            Hazard,
        ]
    };

    /// Whether it stands in a cell, instead of being the cell.
    pub(super) fn is_thing(self) -> bool {
        self >= Self::Start
    }

    pub(super) fn is_block(self) -> bool {
        use Meaning::*;
        matches!(self, Solid | Ice | TreadmillLeft | TreadmillRight | Spikes | Door)
    }
}

/// What a name suggests. Where it suggests several things, the first of these wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    Scenery,
    Hazard,
    Ladder,
    OneWay,
    Slope,
    Trampoline,
    Enemy,
    Coin,
    Exit,
    /// One-way where the map has something else that is solid.
    Platform,
    Collision,
    Ice,
    Player,
    /// May be an enemy's, so a `Player` is preferred.
    Spawn,
    /// Solid, unless the map says more plainly what is.
    Terrain,
}

const SYMBOLS: [(Hint, &str); 15] = [
    (
        Hint::Scenery,
        "background bg back backdrop foreground fg deco decor decoration detail scenery sky shadow shading parallax overlay water route path camera destination",
    ),
    (Hint::Hazard, "hazard spike lava acid kill killzone death deadly lethal damage danger hurt trap"),
    (Hint::Ladder, "ladder climb climbable"),
    (Hint::OneWay, "oneway semisolid jumpthrough jumpthru passthrough"),
    (Hint::Slope, "slope ramp"),
    (Hint::Trampoline, "trampoline bouncepad bouncy jumppad springboard"),
    (Hint::Enemy, "enemy enemie mob monster slime patrol"),
    (Hint::Coin, "coin gem diamond gold silver collectable collectible pickup"),
    (Hint::Exit, "exit goal finish"),
    (Hint::Platform, "platform"),
    (Hint::Collision, "solid collision collide collider collidable blocked blocking impassable obstacle"),
    (Hint::Ice, "ice slippery"),
    (Hint::Player, "player hero"),
    (Hint::Spawn, "spawn start spawnpoint"),
    (Hint::Terrain, "terrain ground floor wall main world block dirt stone rock metal brick grass wood sand earth"),
];

impl Hint {
    pub fn of(name: &str) -> Option<Self> {
        let mut words = crate::base::words::in_name(name);
        // `one_way` and `OneWay` are also `oneway`.
        words.extend(words.windows(2).map(<[String]>::concat).collect::<Vec<_>>());
        let is_used = |known: &str| words.iter().any(|word| word == known || word.strip_suffix('s') == Some(known));
        let is_negated = ["no", "non", "not"].into_iter().any(|word| words.iter().any(|own| own == word));
        let hint = SYMBOLS.iter().find(|(_, known)| known.split(' ').any(is_used)).map(|(hint, _)| *hint)?;
        Some(if is_negated { Self::Scenery } else { hint })
    }
}

#[cfg(test)]
mod tests {
    use super::Hint;

    #[test]
    fn names_are_read_by_their_words() {
        let cases = [
            ("OneWayTopPlatform", Some(Hint::OneWay)),
            ("isSpike", Some(Hint::Hazard)),
            ("Player Death Zones", Some(Hint::Hazard)),
            ("Ground Decoration", Some(Hint::Scenery)),
            ("background", Some(Hint::Scenery)),
            ("ENEMY_SPAWN2", Some(Hint::Enemy)),
            ("no-collision", Some(Hint::Scenery)),
            ("mainPlayer", Some(Hint::Player)),
            ("Police", None),
        ];
        for (name, hint) in cases {
            assert_eq!(Hint::of(name), hint, "{name}");
        }
    }
}
