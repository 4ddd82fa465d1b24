//! What a tile or an object of an imported map is for.

use serde::{Deserialize, Serialize};

/// What a cell of an imported map is, or what stands in it.
///
/// In a CSV without −1, the ids 0 to 12 are the variants from `Empty` to `Hazard`, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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

#[cfg(feature = "import")]
impl Meaning {
    pub(crate) const BY_ID: [Self; 13] = {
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
    pub(crate) fn is_thing(self) -> bool {
        self >= Self::Start
    }

    pub(crate) fn is_block(self) -> bool {
        use Meaning::*;
        matches!(self, Solid | Ice | TreadmillLeft | TreadmillRight | Spikes | Door)
    }
}
