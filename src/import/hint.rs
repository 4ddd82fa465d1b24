//! The words by which maps say what a tile or an object is for.

use crate::base::words;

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
    /// Of nothing that it names, so perhaps the player's.
    Spawn,
    /// Solid, unless the map says more plainly what is.
    Terrain,
}

const SYMBOLS: [(Hint, &str); 15] = [
    (
        Hint::Scenery,
        "background bg back backdrop foreground fg deco decor decoration detail scenery sky shadow shading parallax overlay water route path camera destination",
    ),
    (Hint::Hazard, "hazard spike lava acid kill killing killzone death deadly lethal damage danger hurt trap"),
    (Hint::Ladder, "ladder climb climbable"),
    (Hint::OneWay, "oneway semisolid unisolid jumpthrough jumpthru passthrough"),
    (Hint::Slope, "slope ramp"),
    (Hint::Trampoline, "trampoline bouncepad bouncy jumppad springboard"),
    (Hint::Enemy, "enemy enemie mob monster slime patrol"),
    (Hint::Coin, "coin gem diamond gold silver collectable collectible pickup"),
    (Hint::Exit, "exit goal finish win victory"),
    (Hint::Platform, "platform"),
    (Hint::Collision, "solid collision collide collider collidable blocked blocking impassable obstacle"),
    (Hint::Ice, "ice slippery"),
    (Hint::Player, "player hero"),
    (Hint::Spawn, "spawn start spawnpoint"),
    (Hint::Terrain, "terrain ground floor wall main world block dirt stone rock metal brick grass wood sand earth"),
];

/// A `Spike_Trigger` sets spikes off, and is none.
const MARKER_WORDS: &str = "trigger sensor detector marker switch button";
/// With any other word, as in `Wolf Spawn`, it is something else that spawns.
const SPAWN_WORDS: &str =
    "spawn spawns spawnpoint spawnpoints start point points pos position location level default initial first p";

impl Hint {
    pub fn of(name: &str) -> Option<Self> {
        let mut words = words::in_name(name);
        // `one_way` and `OneWay` are also `oneway`.
        words.extend(words.windows(2).map(<[String]>::concat).collect::<Vec<_>>());
        let is_used = |known: &str| words.iter().any(|word| word == known || word.strip_suffix('s') == Some(known));
        let is_negated = ["no", "non", "not"].into_iter().any(|word| words.iter().any(|own| own == word));
        let hint = SYMBOLS.iter().find(|(_, known)| known.split(' ').any(is_used)).map(|(hint, _)| *hint)?;
        let has = |list: &str| list.split(' ').any(is_used);
        let is_of_another = || words::in_name(name).iter().any(|word| !SPAWN_WORDS.split(' ').any(|own| own == word));
        match hint {
            _ if is_negated => Some(Self::Scenery),
            Self::Spawn if is_of_another() => None,
            Self::Exit | Self::Player | Self::Spawn | Self::Enemy => Some(hint),
            _ if has(MARKER_WORDS) && !has("kill death") => Some(Self::Scenery),
            _ => Some(hint),
        }
    }

    /// Whether it says what an object is, which beats what its properties say that it does.
    pub fn is_identity(self) -> bool {
        matches!(self, Self::Player | Self::Enemy | Self::Coin | Self::Exit)
    }

    /// Whether a game could as well mean something else by it.
    pub fn is_vague(self) -> bool {
        matches!(self, Self::Terrain | Self::Platform | Self::Spawn)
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
            ("Wolf Spawn", None),
            ("SpawnPoint1", Some(Hint::Spawn)),
            ("Spike_Trigger", Some(Hint::Scenery)),
            ("KillTrigger", Some(Hint::Hazard)),
        ];
        for (name, hint) in cases {
            assert_eq!(Hint::of(name), hint, "{name}");
        }
    }
}
