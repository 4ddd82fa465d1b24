//! How a child describes one of its games. Only the name is required.

use serde::{Deserialize, Serialize};

use super::Data;
use super::value::Real;
use crate::base::Error;
use crate::game::{Bindings, Control, Controls, GameInfo, Goal, KeyBinding, Pace, Spec, Terms, TuningHints};
use crate::inspect::{Name, Path, Schema, Shape};
use crate::sim::{Backend, Content, Start};

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Description {
    pub name: String,
    version: String,
    build: String,
    /// `None` for a turn-based game.
    ticks_per_second: Option<u32>,
    /// The fewest and the most.
    players: [usize; 2],

    buttons: Vec<Name>,
    axes: Vec<Name>,
    pointer: bool,
    raw_input: bool,
    keys: Vec<WireBinding>,
    unexplored: Vec<Name>,
    pub commands: Vec<String>,

    level: Data,
    tuning: Data,
    tuning_shape: Shape,
    tuning_ranges: Vec<(Path, Real, Real)>,
    tuning_help: Vec<(Path, String)>,
    presets: Vec<(String, Data)>,
    outside_presets: Vec<Path>,

    /// A phrase and a condition.
    goal: Option<(String, String)>,
    measures: Vec<(String, String)>,
    outcomes: Vec<(String, Vec<String>)>,

    shape: Shape,
    pub written_shape: Option<Shape>,
    aliases: Vec<(Name, Path)>,
    id_fields: Vec<Name>,
    unhashed: Vec<Path>,
    unordered: Vec<Path>,
    machines: Vec<Path>,

    restores: bool,
    has_view: bool,
    picture: bool,
    /// Whether a process can create a game after it has had another.
    pub reusable: bool,
    /// If not, the debugger hashes the views.
    pub hashes: bool,
    pub reads_cbor: bool,
    /// Whether a batch with scenes has the commands on offer too.
    pub batches_offers: bool,
}

#[derive(Serialize, Deserialize)]
struct WireBinding {
    #[serde(default)]
    player: usize,
    key: String,
    control: String,
}

impl Default for Description {
    fn default() -> Self {
        let mut info = Spec::<()>::new("").info;
        info.schema.shape = Shape::anything();
        info.tuning.shape = Shape::anything();
        Self::of_info(&GameInfo { restores: false, ..info })
    }
}

impl Description {
    pub fn of(backend: &dyn Backend) -> Result<Self, Error> {
        let info = backend.info();
        let start = backend.default_start()?;
        Ok(Self {
            commands: backend.command_names(),
            level: Data::cbor(&start.level.cbor),
            tuning: Data::cbor(&start.tuning.cbor),
            written_shape: Some(backend.written_shape().clone()),
            reusable: info.restores || !info.single_threaded,
            hashes: true,
            reads_cbor: true,
            batches_offers: true,
            ..Self::of_info(info)
        })
    }

    fn of_info(info: &GameInfo) -> Self {
        let GameInfo { controls, schema, tuning, terms, .. } = info.clone();
        let binding = |KeyBinding { player, key, control }: &KeyBinding| WireBinding {
            player: *player,
            key: key.clone(),
            control: control.label(&info.controls),
        };
        let ticks_per_second = match info.pace {
            Pace::TicksPerSecond(rate) => Some(rate),
            Pace::Turns => None,
        };
        Self {
            name: info.name.clone(),
            version: info.version.clone(),
            build: info.build.clone(),
            ticks_per_second,
            players: [*info.players.start(), *info.players.end()],
            unexplored: info.unexplored.iter().map(|button| controls.buttons[*button].clone()).collect(),
            buttons: controls.buttons,
            axes: controls.axes,
            pointer: controls.pointer,
            raw_input: controls.raw,
            keys: info.bindings.0.iter().map(binding).collect(),
            commands: Vec::new(),
            level: Data::default(),
            tuning: Data::default(),
            tuning_shape: tuning.shape,
            tuning_ranges: tuning
                .ranges
                .into_iter()
                .map(|(path, range)| (path, Real(*range.start()), Real(*range.end())))
                .collect(),
            tuning_help: tuning.help,
            presets: tuning.presets.into_iter().map(|(name, cbor)| (name, Data::cbor(&cbor))).collect(),
            outside_presets: tuning.outside_presets,
            goal: terms.goal.map(|goal| (goal.phrase, goal.condition)),
            measures: terms.measures,
            outcomes: terms.outcomes,
            shape: schema.shape,
            written_shape: None,
            aliases: schema.aliases,
            id_fields: schema.id_fields,
            unhashed: schema.unhashed,
            unordered: schema.unordered,
            machines: schema.machines,
            restores: info.restores,
            has_view: info.has_view,
            picture: info.has_picture,
            reusable: false,
            hashes: false,
            reads_cbor: false,
            batches_offers: false,
        }
    }

    pub fn default_start(&self) -> Result<Start, Error> {
        let content = |data: &Data| data.clone().into_cbor().map(|cbor| Content::new(String::new(), cbor));
        Ok(Start {
            seed: 1,
            players: self.players[0],
            level: content(&self.level)?,
            tuning: content(&self.tuning)?,
            snapshot: None,
        })
    }

    pub fn info(&self) -> Result<GameInfo, Error> {
        if self.name.is_empty() {
            return Err(Error::new("a game has no name"));
        }
        let [fewest, most] = self.players;
        if fewest == 0 || fewest > most || most > Spec::<()>::MAX_PLAYERS {
            return Err(Error::new(format!(
                "a game has 1 to {} players, not {fewest} to {most}",
                Spec::<()>::MAX_PLAYERS
            )));
        }
        let controls = self.controls()?;
        let binding = |WireBinding { player, key, control }: &WireBinding| {
            Ok(KeyBinding { player: *player, key: key.clone(), control: Control::parse(control, &controls)? })
        };
        let in_list = |key: &'static str| move |error: Error| error.during(format!("in `{key}` of its description"));
        let button = |name: &Name| controls.button(name).ok_or_else(|| controls.unknown(name));
        Ok(GameInfo {
            name: self.name.clone(),
            step_address: None,
            version: self.version.clone(),
            build: self.build.clone(),
            pace: self.ticks_per_second.map_or(Pace::Turns, Pace::TicksPerSecond),
            players: fewest..=most,
            bindings: Bindings(self.keys.iter().map(binding).collect::<Result<_, Error>>().map_err(in_list("keys"))?),
            unexplored: self.unexplored.iter().map(button).collect::<Result<_, _>>().map_err(in_list("unexplored"))?,
            schema: self.schema(),
            // Each copy has a process of its own.
            single_threaded: false,
            restores: self.restores,
            has_view: self.has_view,
            is_rust: self.written_shape.is_some(),
            has_picture: self.picture,
            tuning: self.tuning_hints()?,
            terms: Terms {
                goal: self.goal.clone().map(|(phrase, condition)| Goal { phrase, condition }),
                measures: self.measures.clone(),
                outcomes: self.outcomes.clone(),
            },
            controls,
        })
    }

    fn controls(&self) -> Result<Controls, Error> {
        let controls = Controls {
            buttons: self.buttons.clone(),
            axes: self.axes.clone(),
            pointer: self.pointer,
            raw: self.raw_input,
        };
        controls.check().map(|()| controls)
    }

    fn schema(&self) -> Schema {
        Schema {
            shape: self.shape.clone(),
            aliases: self.aliases.clone(),
            id_fields: self.id_fields.clone(),
            unhashed: self.unhashed.clone(),
            unordered: self.unordered.clone(),
            machines: self.machines.clone(),
            #[cfg(feature = "cli")]
            positions: Default::default(),
        }
    }

    fn tuning_hints(&self) -> Result<TuningHints, Error> {
        let preset = |(name, tuning): &(String, Data)| Ok((name.clone(), tuning.clone().into_cbor()?));
        Ok(TuningHints {
            shape: self.tuning_shape.clone(),
            ranges: self.tuning_ranges.iter().map(|(path, low, high)| (path.clone(), low.0..=high.0)).collect(),
            help: self.tuning_help.clone(),
            outside_presets: self.outside_presets.clone(),
            presets: self.presets.iter().map(preset).collect::<Result<_, Error>>()?,
        })
    }
}
