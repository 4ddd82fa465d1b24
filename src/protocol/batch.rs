//! A batch of steps: its inputs, what is to be gathered on each tick, and what was.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::value::Base64;
use super::{Decimal, PackedScene, WireFault, WireLog, WireScene, WireSteps, WireValue};
use crate::base::Error;
use crate::game::{Controls, Observation, PlayerInput, RawInput};
use crate::inspect::{FieldFilter, Name, Number, PACKED_VERSION, Projection, Value, pack_value};
#[cfg(feature = "cli")]
use crate::inspect::{Inspect, Packed};

/// Beyond this, an `f64` cannot hold every integer.
const MAX_EXACT_INTEGER: u64 = 1 << 53;

/// Ticks with the same input, which has an entry for each player.
#[derive(Serialize, Deserialize)]
pub struct HeldInputs {
    pub ticks: u32,
    pub inputs: Vec<WireInput>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WireInput {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    buttons: Vec<Name>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    axes: BTreeMap<Name, f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pointer: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    commands: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keys: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    motion: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wheel: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    dt: Option<f64>,
}

impl HeldInputs {
    pub fn of(inputs: &[PlayerInput], ticks: u32, controls: &Controls) -> Self {
        Self { ticks, inputs: inputs.iter().map(|input| WireInput::of(input, controls)).collect() }
    }

    /// Joins the ticks that repeat the one before.
    pub fn runs(ticks: &[&[PlayerInput]], controls: &Controls) -> Vec<Self> {
        ticks.chunk_by(|a, b| a == b).map(|run| Self::of(run[0], run.len() as u32, controls)).collect()
    }

    pub fn player_inputs(&self, controls: &Controls) -> Result<Vec<PlayerInput>, Error> {
        self.inputs.iter().map(|input| input.player_input(controls)).collect()
    }
}

impl WireInput {
    fn of(input: &PlayerInput, controls: &Controls) -> Self {
        let PlayerInput { controller, commands, .. } = input;
        let raw = input.raw();
        let unless_still = |pair: [f64; 2]| (pair != [0.0; 2]).then_some(pair);
        let held = controls.buttons.iter().enumerate().filter(|(index, _)| controller.is_held(*index));
        let axes = controls.axes.iter().enumerate().map(|(index, name)| (name.clone(), controller.axis(index)));
        Self {
            buttons: held.map(|(_, name)| name.clone()).collect(),
            axes: axes.filter(|(_, value)| *value != 0.0).collect(),
            pointer: controller.pointer(),
            commands: commands.clone(),
            keys: raw.keys().map(str::to_owned).collect(),
            motion: unless_still(raw.motion()),
            wheel: unless_still(raw.wheel()),
            text: raw.text.clone(),
            dt: raw.time_step(),
        }
    }

    fn player_input(&self, controls: &Controls) -> Result<PlayerInput, Error> {
        let mut input = PlayerInput { commands: self.commands.clone(), ..PlayerInput::default() };
        for name in &self.buttons {
            input.controller.hold(controls.button(name).ok_or_else(|| controls.unknown(name))?, true);
        }
        for (name, value) in &self.axes {
            input.controller.set_axis(controls.axis(name).ok_or_else(|| controls.unknown(name))?, *value);
        }
        input.controller.set_pointer(self.pointer);
        let mut raw = RawInput::default();
        self.keys.iter().try_for_each(|key| raw.hold(key, true))?;
        raw.set_motion(self.motion.unwrap_or_default());
        raw.set_wheel(self.wheel.unwrap_or_default());
        raw.text.clone_from(&self.text);
        raw.set_time_step(self.dt);
        input.set_raw(raw);
        Ok(input)
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gather {
    #[serde(flatten)]
    pub log: WireObservation,
    pub view: bool,
    pub scene: bool,
    /// The name of a hash.
    pub checksum: Option<String>,
    pub paths: Vec<WirePath>,
    /// The version of the packed form in which views, scenes and columns may be sent. A child may ignore it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub packed: Option<u32>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WirePath {
    steps: WireSteps,
    /// A child may leave out the other fields.
    keep: Option<FieldFilter>,
}

/// How much of each tick's log is wanted.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WireObservation {
    log: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    visual: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    stages: bool,
}

impl WireObservation {
    pub fn of(observation: Observation) -> Self {
        let stages = observation == Observation::WithStages;
        Self { log: observation.is_on(), visual: observation.has_visual_log(), stages }
    }

    pub fn is_on(self) -> bool {
        self.log
    }

    pub fn observation(self) -> Observation {
        match self {
            Self { log: false, .. } => Observation::Off,
            Self { stages: true, .. } => Observation::WithStages,
            Self { visual: true, .. } => Observation::WithVisualLog,
            _ => Observation::On,
        }
    }
}

impl Gather {
    pub fn accepts_packed(&self) -> bool {
        self.packed == Some(PACKED_VERSION)
    }

    /// The columns are in the order of its slots.
    pub fn with_paths(self, union: &Projection) -> Self {
        let mut slots = union.slots();
        slots.sort_by_key(|(slot, ..)| *slot);
        let paths = slots.iter().map(|(_, path, keep)| WirePath { steps: WireSteps::of(path), keep: keep.cloned() });
        Self { paths: paths.collect(), ..self }
    }

    pub fn projection(&self) -> Projection {
        let mut projection = Projection::default();
        for (slot, WirePath { steps, keep }) in self.paths.iter().enumerate() {
            projection.add(&steps.path().0, slot, keep.clone());
        }
        projection
    }
}

/// Each list that was asked for has an entry for every tick that was played.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Batch {
    pub ticks: u32,
    /// That of the tick after the last. The child then has no game.
    #[serde(alias = "error")]
    pub fault: Option<WireFault>,
    pub logs: Vec<WireLog>,
    pub views: Vec<WireValue>,
    /// `None` where drawing failed.
    pub scenes: Vec<Option<WireScene>>,
    pub checksums: Vec<Decimal<u64>>,
    pub columns: Vec<Column>,
    /// In place of `views`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub packed_views: Vec<ByteBuf>,
    /// In place of `scenes`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub packed_scenes: Vec<Option<PackedScene>>,
    /// The commands on offer, with the scenes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// One path's values. Numbers of one kind are packed, each as a little-endian `f64`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Column {
    F64(Base64),
    F32(Base64),
    Int(Base64),
    /// From a language with one kind of number. The whole ones are integers, as they are in its views.
    Number(Base64),
    /// Each in a list of its own, which is empty where the path leads nowhere.
    Values(Vec<Vec<WireValue>>),
    /// The same lists, for a debugger that accepts this form.
    Packed(ByteBuf),
}

impl Column {
    pub fn of(values: Vec<Option<Value>>, may_pack: bool) -> Self {
        let packed = |is_of_kind: fn(Number) -> bool| {
            let bytes = |value: &Option<Value>| {
                let number = value.as_ref()?.number().filter(|number| is_of_kind(*number))?;
                Some(number.to_f64().to_le_bytes())
            };
            Some(Base64(values.iter().map(bytes).collect::<Option<Vec<_>>>()?.into_flattened()))
        };
        if let Some(bytes) = packed(|number| matches!(number, Number::Double(_))) {
            Self::F64(bytes)
        } else if let Some(bytes) = packed(|number| matches!(number, Number::Single(_))) {
            Self::F32(bytes)
        } else if let Some(bytes) =
            packed(|number| matches!(number, Number::Int(int) if int.unsigned_abs() <= MAX_EXACT_INTEGER))
        {
            Self::Int(bytes)
        } else if may_pack {
            let lists = values.into_iter().map(|value| Value::List(value.into_iter().collect()));
            Self::Packed(pack_value(&Value::List(lists.collect())).into())
        } else {
            Self::Values(values.into_iter().map(|value| value.map(WireValue).into_iter().collect()).collect())
        }
    }

    #[cfg(feature = "cli")]
    pub fn into_values(self) -> Result<Vec<Option<Value>>, Error> {
        let unpacked = |Base64(bytes), number: fn(f64) -> Number| {
            let doubles = bytes.as_chunks().0.iter().map(|bytes| f64::from_le_bytes(*bytes));
            doubles.map(|double| Some(Value::Number(number(double)))).collect()
        };
        Ok(match self {
            Self::F64(bytes) => unpacked(bytes, Number::Double),
            Self::F32(bytes) => unpacked(bytes, |double| Number::Single(double as f32)),
            Self::Int(bytes) => unpacked(bytes, |double| Number::Int(double as i64)),
            Self::Number(bytes) => unpacked(bytes, whole_as_integer),
            Self::Values(values) => values.into_iter().map(|mut one| one.pop().map(|value| value.0)).collect(),
            Self::Packed(bytes) => {
                let lists = items_of(Packed::checked(bytes.into_vec())?.tree());
                lists.into_iter().map(|one| items_of(one).pop()).collect()
            }
        })
    }
}

#[cfg(feature = "cli")]
fn whole_as_integer(double: f64) -> Number {
    let int = double as i64;
    // By the bits, which keeps -0 a float.
    let is_whole = (int as f64).to_bits() == double.to_bits() && int.unsigned_abs() < MAX_EXACT_INTEGER;
    if is_whole { Number::Int(int) } else { Number::Double(double) }
}

#[cfg(feature = "cli")]
fn items_of(list: Value) -> Vec<Value> {
    if let Value::List(items) = list { items } else { Vec::new() }
}
