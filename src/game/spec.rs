//! How a game describes itself. The [`Spec`] is the builder, and [`GameInfo`] the part of it that needs no game
//! type.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Bindings, Control, Controls, Game, KeyBinding, View};
use super::{Goal, Terms};
use crate::base::Error;
use crate::inspect::{CborValue, Name, Path, Schema, Shape};

/// How ticks relate to time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pace {
    TicksPerSecond(u32),
    /// One command is one tick.
    Turns,
}

#[cfg(feature = "cli")]
impl Pace {
    /// A trace does not say how fast it was written.
    pub const OF_A_TRACE: Self = Self::TicksPerSecond(60);
    /// Slow enough to follow each turn of a replay.
    const TURNS_PER_SECOND: f64 = 4.0;

    pub fn playback_ticks_per_second(self) -> f64 {
        match self {
            Self::TicksPerSecond(rate) => rate.max(1).into(),
            Self::Turns => Self::TURNS_PER_SECOND,
        }
    }

    pub fn seconds(self, ticks: u32) -> Option<f64> {
        (self != Self::Turns).then(|| f64::from(ticks) / self.playback_ticks_per_second())
    }
}

/// All that a [`Spec`] says that does not depend on the game's type.
#[derive(Clone, Debug)]
pub struct GameInfo {
    pub name: String,
    pub version: String,
    pub build: String,
    pub pace: Pace,
    pub players: RangeInclusive<usize>,
    pub controls: Controls,
    pub bindings: Bindings,
    pub schema: Schema,
    pub single_threaded: bool,
    /// False for a replay-only game.
    pub restores: bool,
    /// Whether what is shown differs from what is restored.
    pub has_view: bool,
    /// If not, it keeps its state machines as text.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub is_rust: bool,
    /// Whether its scenes hold its own picture, which is too large to keep for every tick.
    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    pub has_picture: bool,
    /// Of a linked game's `step`, for a native debugger to stop at.
    pub step_address: Option<usize>,
    /// Buttons that a search for inputs leaves alone.
    pub unexplored: Vec<usize>,
    pub tuning: TuningHints,
    pub terms: Terms,
}

impl GameInfo {
    pub fn shows_its_state(&self) -> bool {
        self.restores && !self.has_view
    }

    pub fn check_restores(&self) -> Result<(), Error> {
        if self.restores { Ok(()) } else { Err(Error::new("a replay-only game cannot be restored")) }
    }

    pub fn check_state_is_editable(&self) -> Result<(), Error> {
        if self.shows_its_state() {
            return Ok(());
        }
        Err(Error::new("this game shows a view of its state, which cannot be edited")
            .help("Change the tuning, the level or the inputs instead."))
    }
}

/// What the Tuning panel knows besides the values. Paths may be patterns.
#[derive(Clone, Debug, Default)]
pub struct TuningHints {
    pub shape: Shape,
    pub ranges: Vec<(Path, RangeInclusive<f64>)>,
    pub help: Vec<(Path, String)>,
    pub presets: Vec<(String, CborValue)>,
    /// The values that a preset leaves as they are.
    pub outside_presets: Vec<Path>,
}

/// A game's name, controls and options, returned by [`Game::spec`](crate::Game::spec).
///
/// Paths are written as in conditions, with `[*]` for every element.
///
/// # Panics
///
/// Methods panic on a malformed path, a control named twice or past its limit, or a key for a
/// control that was not declared: mistakes in the program, which show on its first start.
#[must_use]
pub struct Spec<G> {
    pub(crate) info: GameInfo,
    pub(crate) copying: SnapshotMethod<G>,
    pub(crate) view: Option<Arc<dyn View<G>>>,
}

/// How the snapshots in memory are taken. Those in files are always CBOR.
pub enum SnapshotMethod<G> {
    SelfDescribing,
    Compact,
    Clone(fn(&G) -> G),
}

impl<G> Spec<G> {
    /// The most players that a game can have.
    pub(crate) const MAX_PLAYERS: usize = 64;

    /// A one-player game at 60 ticks a second. Sessions find their game by `name`.
    pub fn new(name: &str) -> Self {
        let info = GameInfo {
            name: name.to_owned(),
            version: String::new(),
            build: String::new(),
            pace: Pace::TicksPerSecond(60),
            players: 1..=1,
            controls: Controls::default(),
            bindings: Bindings::default(),
            schema: Schema::default(),
            single_threaded: false,
            restores: true,
            has_view: false,
            is_rust: true,
            has_picture: false,
            step_address: None,
            terms: Terms::default(),
            unexplored: Vec::new(),
            tuning: TuningHints::default(),
        };
        Self { info, copying: SnapshotMethod::SelfDescribing, view: None }
    }

    /// The game's version, kept in its sessions: usually `env!("CARGO_PKG_VERSION")`.
    pub fn version(mut self, version: &str) -> Self {
        version.clone_into(&mut self.info.version);
        self
    }

    /// What tells this build from others of the same version, such as a commit hash.
    pub fn build(mut self, build: &str) -> Self {
        build.clone_into(&mut self.info.build);
        self
    }

    /// The fixed rate of the simulation.
    pub fn ticks_per_second(mut self, rate: u32) -> Self {
        self.info.pace = Pace::TicksPerSecond(rate);
        self
    }

    /// The game has no tick rate: it steps once for each command or key press.
    pub fn turn_based(mut self) -> Self {
        self.info.pace = Pace::Turns;
        self
    }

    /// How many can play, from 1 to 64.
    pub fn players(mut self, players: RangeInclusive<usize>) -> Self {
        let allowed = 1..=Self::MAX_PLAYERS;
        assert!(allowed.contains(players.start()), "a game has {allowed:?} players");
        assert!(allowed.contains(players.end()), "a game has {allowed:?} players");
        self.info.players = players;
        self
    }

    /// Declares a button, up to 64, and the first player's keys for it: `"A"`, `"Space"`, `"Left"`, `"Click"`,
    /// or a part of a gamepad, `"PadSouth"`.
    /// A letter, digit or sign names a position, by what a US keyboard has there.
    pub fn button(mut self, name: &'static str, keys: &[&str]) -> Self {
        self.info.controls.declare_button(name);
        self.keys(0, name, keys)
    }

    /// Declares an axis from -1 to 1, up to 8, and the first player's keys for its two ends.
    pub fn axis(mut self, name: &'static str, negative_keys: &[&str], positive_keys: &[&str]) -> Self {
        self.info.controls.declare_axis(name);
        self.keys(0, &format!("-{name}"), negative_keys).keys(0, &format!("+{name}"), positive_keys)
    }

    /// Binds keys of a player (from 0) to a button, or to an end of an axis: `"-steer"`, `"+steer"`.
    pub fn keys(mut self, player: usize, control: &str, keys: &[&str]) -> Self {
        let control = Control::parse(control, &self.info.controls).unwrap_or_else(|error| panic!("{error}"));
        self.info.bindings.0.extend(keys.iter().map(|&key| KeyBinding { player, key: key.to_owned(), control }));
        self
    }

    /// Buttons that `explore` never presses, such as those that pause or open a menu.
    pub fn unexplored(mut self, buttons: &[&str]) -> Self {
        let controls = &self.info.controls;
        self.info.unexplored.extend(
            buttons.iter().map(|name| controls.button(name).unwrap_or_else(|| panic!("{}", controls.unknown(name)))),
        );
        self
    }

    /// The game reads the pointer's position in the world.
    pub fn pointer(mut self) -> Self {
        self.info.controls.pointer = true;
        self
    }

    /// The game also reads keys that it has not declared, mouse motion, the wheel, text or a time step: see
    /// [`Input::key`](crate::Input::key). In live play it then gets every key but the function keys.
    pub fn raw_input(mut self) -> Self {
        self.info.controls.declare_raw_input();
        self
    }

    /// Takes snapshots with `Clone`, which is far cheaper than the default, a serde round trip.
    pub fn clone_snapshots(mut self) -> Self
    where
        G: Clone,
    {
        self.copying = SnapshotMethod::Clone(G::clone);
        self
    }

    /// For a large state that is not `Clone`: snapshots leave out the field names, and are several times
    /// smaller and faster. The state must not use serde's `untagged`, `tag`, `flatten` or `skip_serializing_if`.
    pub fn compact_snapshots(mut self) -> Self {
        self.copying = SnapshotMethod::Compact;
        self
    }

    /// Shows, searches and checksums what `view` makes of the state, instead of the state itself. That suits a
    /// large or opaque state. Paths are then those of the view, and values cannot be edited.
    pub fn view<V: Serialize + 'static>(mut self, view: fn(&G) -> V) -> Self
    where
        G: 'static,
    {
        self.info.has_view = true;
        self.view = Some(Arc::new(view));
        self
    }

    /// Gives a deep path a short name.
    pub fn alias(mut self, name: &str, path: &str) -> Self {
        let path = self.path(path);
        self.info.schema.aliases.push((name.to_owned().into(), path));
        self
    }

    /// Elements of a list that have this field are known by it, not by their index.
    pub fn id_field(mut self, field: &'static str) -> Self {
        self.info.schema.id_fields.push(Name::Borrowed(field));
        self
    }

    /// Gives a lane to a state machine that is a string or a number. Enums get one without asking.
    pub fn machine(mut self, path: &str) -> Self {
        let path = self.path(path);
        self.info.schema.machines.push(path);
        self
    }

    /// Leaves a cache or a cosmetic value out of checksums, comparisons and automatic lanes.
    pub fn unhashed(mut self, path: &str) -> Self {
        let path = self.path(path);
        self.info.schema.unhashed.push(path);
        self
    }

    /// Declares a set, whose order the checksum ignores. Maps need no declaring.
    pub fn unordered(mut self, path: &str) -> Self {
        let path = self.path(path);
        self.info.schema.unordered.push(path);
        self
    }

    /// For a game with process-wide state: only one thread runs it at a time, and
    /// [`Game::restored`](crate::Game::restored) is called whenever another copy ran in between.
    pub fn single_threaded(mut self) -> Self {
        self.info.single_threaded = true;
        self
    }

    /// The range of a tuning value's slider. A typed value may lie outside it.
    pub fn tuning_range(mut self, field: &str, range: RangeInclusive<f64>) -> Self {
        self.info.tuning.ranges.push((parse_path(field), range));
        self
    }

    /// What a tuning value does, for its tooltip.
    pub fn tuning_help(mut self, field: &str, help: &str) -> Self {
        self.info.tuning.help.push((parse_path(field), help.to_owned()));
        self
    }

    /// A whole tuning that the Tuning panel and `--preset` offer by name.
    pub fn tuning_preset(mut self, name: &str, tuning: G::Tuning) -> Self
    where
        G: Game,
    {
        let cbor = CborValue::of(&tuning).unwrap_or_else(|error| panic!("{error}"));
        self.info.tuning.presets.push((name.to_owned(), cbor));
        self
    }

    /// A tuning value that presets leave as it is, such as a switch for testing.
    pub fn tuning_outside_presets(mut self, field: &str) -> Self {
        self.info.tuning.outside_presets.push(parse_path(field));
        self
    }

    /// What it is to finish a level: a condition, and what a run then does, such as `"reaches the exit"`.
    ///
    /// The window tells whether each variant of a run still does, and searches for a way to.
    pub fn goal(mut self, phrase: &str, condition: &str) -> Self {
        self.info.terms.goal = Some(Goal { phrase: phrase.to_owned(), condition: condition.to_owned() });
        self
    }

    /// One value for a whole run, such as `"times(event(died))"`, by which the window compares runs.
    pub fn measure(mut self, name: &str, measure: &str) -> Self {
        self.info.terms.measures.push((name.to_owned(), measure.to_owned()));
        self
    }

    /// Names for the results of a random stream or a [reported outcome](crate::report_outcome), from the lowest.
    pub fn outcome_names(mut self, stream: &str, names: &[&str]) -> Self {
        self.info.terms.outcomes.push((stream.to_owned(), names.iter().map(|name| (*name).to_owned()).collect()));
        self
    }

    fn path(&self, text: &str) -> Path {
        self.info.schema.expand(&parse_path(text))
    }
}

fn parse_path(text: &str) -> Path {
    Path::parse(text).unwrap_or_else(|error| panic!("{error}"))
}
