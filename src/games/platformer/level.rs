//! The level file.

use serde::{Deserialize, Serialize};
use tickscope::{Error, Loader, MapArt};

use super::grid::{Cell, TILE_PIXELS, Tile};
use super::tiles::Tiles;

pub const BUILT_IN: [(&str, &str); 3] = [
    ("Meadow", include_str!("../../../levels/platformer/meadow.ron")),
    ("Mine", include_str!("../../../levels/platformer/mine.ron")),
    ("Tower", include_str!("../../../levels/platformer/tower.ron")),
];
const MOST_STAGES: usize = 64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Level {
    #[serde(default)]
    pub name: String,
    pub tiles: Tiles,
    pub player: Cell,
    #[serde(default)]
    pub patrols: Vec<PatrolStart>,
    #[serde(default)]
    pub coins: Vec<Cell>,
    #[serde(default)]
    pub keys: Vec<Key>,
    #[serde(default)]
    pub coins_reset_on_death: bool,
    #[serde(default)]
    pub gates: Vec<Gate>,
    #[serde(default)]
    pub bats: Vec<Cell>,
    #[serde(default)]
    pub platforms: Vec<Route>,
    #[serde(default)]
    pub jetpack: Option<Cell>,
    #[serde(default)]
    pub exit: Option<Cell>,
    /// The file of the level that the exit leads to.
    #[serde(default)]
    pub next: Option<String>,
    /// The levels that `next` leads through, which loading embeds.
    #[serde(default)]
    pub following: Vec<Level>,
    /// For an imported map, its editor's coordinates of the cell (0, 0).
    #[serde(default)]
    pub imported_origin: Option<Cell>,
    /// Whether a reload that moves the start takes the players there.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub follows_start: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub art: Option<MapArt>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PatrolStart {
    pub at: Cell,
    pub speed: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    pub at: Cell,
    /// Opened as soon as the key is taken.
    #[serde(default)]
    pub door: Option<Cell>,
}

/// A door that opens for a player who comes up to it once enough of the level's keys are taken.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Gate {
    pub at: Cell,
    pub keys: usize,
}

/// Where a moving platform goes. Its cells are those of its left end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub from: Cell,
    pub to: Cell,
    pub width: u8,
    pub speed: f64,
    #[serde(default)]
    pub kind: PlatformKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PlatformKind {
    /// Goes to and fro.
    #[default]
    Shuttle,
    /// Goes out while it is stood on, and back when it is not.
    Lift,
}

impl Default for Level {
    fn default() -> Self {
        Self::built_in(0)
    }
}

impl Level {
    pub fn bare(tiles: Tiles, player: Cell) -> Self {
        Self {
            name: String::new(),
            tiles,
            player,
            patrols: Vec::new(),
            coins: Vec::new(),
            keys: Vec::new(),
            coins_reset_on_death: false,
            gates: Vec::new(),
            bats: Vec::new(),
            platforms: Vec::new(),
            jetpack: None,
            exit: None,
            next: None,
            following: Vec::new(),
            imported_origin: None,
            follows_start: false,
            art: None,
        }
    }

    /// This one, leading to those after it.
    pub fn built_in(first: usize) -> Self {
        let options = ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
        let parse = |(_, text): &(&str, &str)| options.from_str::<Self>(text).expect("the built-in levels are valid");
        Self { following: BUILT_IN[first + 1..].iter().map(parse).collect(), ..parse(&BUILT_IN[first]) }
    }

    /// The level after this many exits, or the last one.
    #[inline]
    pub fn stage(&self, exits: u16) -> &Self {
        self.following[..usize::from(exits).min(self.following.len())].last().unwrap_or(self)
    }

    pub fn load(loader: &mut Loader) -> Result<Self, Error> {
        if let Some(map) = loader.tile_map()? {
            loader.set_cell_size([TILE_PIXELS; 2]);
            return Ok(super::import::level(&map));
        }
        let mut level: Self = loader.ron()?;
        level.check().map_err(|(field, error)| loader.blame(field, error))?;
        loader.report_layer(
            "tiles",
            [level.tiles.columns(), level.tiles.rows()].map(|side| side as usize),
            level.tiles.filled(),
        );
        if level.tiles.get(level.player).is_some_and(Tile::is_wall) {
            loader.warn("The player starts inside a wall.");
        }
        while let Some(file) = level.following.last().unwrap_or(&level).next.clone() {
            if level.following.len() == MOST_STAGES {
                let error = Error::new(format!("`next` leads through more than {MOST_STAGES} levels"));
                return Err(loader.blame("next", error.help("Leave it out of the last level, so that the chain ends.")));
            }
            let following: Self = loader.read_ron(&file)?;
            following.check().map_err(|(_, error)| error.in_file(loader.path().with_file_name(&file)))?;
            loader.note(format!("An exit leads on to {file}."));
            level.following.push(following);
        }
        Ok(level)
    }

    /// An error comes with the field that it is about.
    fn check(&self) -> Result<(), (&'static str, Error)> {
        let placed: [(&str, Vec<Cell>); 9] = [
            ("player", vec![self.player]),
            ("patrols", self.patrols.iter().map(|patrol| patrol.at).collect()),
            ("coins", self.coins.clone()),
            ("keys", self.keys.iter().flat_map(|key| key.door.into_iter().chain([key.at])).collect()),
            ("gates", self.gates.iter().map(|gate| gate.at).collect()),
            ("bats", self.bats.clone()),
            ("platforms", self.platforms.iter().flat_map(|route| [route.from, route.to]).collect()),
            ("jetpack", self.jetpack.into_iter().collect()),
            ("exit", self.exit.into_iter().collect()),
        ];
        for (field, cells) in placed {
            if let Some(Cell(column, row)) = cells.into_iter().find(|cell| self.tiles.get(*cell).is_none()) {
                let last_column = self.tiles.columns() - 1;
                let last_row = self.tiles.rows() - 1;
                let error = Error::new(format!("`{field}` has ({column}, {row}), which is outside the level"));
                return Err((
                    field,
                    error.help(format!("Write (column, row), from (0, 0) to ({last_column}, {last_row}).")),
                ));
            }
        }
        if let Some(gate) = self.gates.iter().find(|gate| gate.keys > self.keys.len()) {
            let error = Error::new(format!("a gate needs {} keys, and the level has {}", gate.keys, self.keys.len()));
            return Err(("gates", error.help("Add keys, or ask for fewer.")));
        }
        match (&self.next, self.exit) {
            (Some(_), None) => {
                Err(("next", Error::new("there is no exit to lead to `next`").help("Add `exit: (column, row)`.")))
            }
            _ => Ok(()),
        }
    }
}
