//! A game's controls, and one player's use of them for one tick.

use serde::{Deserialize, Serialize};

use super::{RAW_INPUT_NAMES, RawInput};
use crate::base::{Error, words};
use crate::inspect::Name;

const MAX_BUTTONS: usize = u64::BITS as usize;
const MAX_AXES: usize = 8;
/// Axes and the pointer are kept in thousandths, so that scripts hold them exactly.
pub(super) const STEPS_PER_UNIT: f64 = 1000.0;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Controls {
    pub buttons: Vec<Name>,
    pub axes: Vec<Name>,
    pub pointer: bool,
    /// Whether the game takes a [`RawInput`] too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub raw: bool,
}

impl Controls {
    pub(super) fn declare_button(&mut self, name: &'static str) {
        self.buttons.push(Name::Borrowed(name));
        self.assert_valid();
    }

    pub(super) fn declare_axis(&mut self, name: &'static str) {
        self.axes.push(Name::Borrowed(name));
        self.assert_valid();
    }

    pub(super) fn declare_raw_input(&mut self) {
        self.raw = true;
        self.assert_valid();
    }

    fn assert_valid(&self) {
        self.check().unwrap_or_else(|error| panic!("{error}"));
    }

    pub fn check(&self) -> Result<(), Error> {
        if !self.fit_a_controller() {
            return Err(Error::new(format!("a game has at most {MAX_BUTTONS} buttons and {MAX_AXES} axes")));
        }
        for name in self.names() {
            let problem = if !words::is_identifier(name) {
                "needs a name of letters, digits and `_`"
            } else if self.names().filter(|own| *own == name).count() > 1 {
                "is declared twice"
            } else if self.raw && RAW_INPUT_NAMES.contains(&name) {
                "has the name of a part of the raw input"
            } else {
                continue;
            };
            return Err(Error::new(format!("the control `{name}` {problem}")));
        }
        Ok(())
    }

    /// Of what is neither a button nor an axis, as scripts and conditions call it.
    pub fn other_names(&self) -> impl Iterator<Item = &'static str> {
        let raw: &[&str] = if self.raw { &RAW_INPUT_NAMES } else { &[] };
        self.pointer.then_some("pointer").into_iter().chain(raw.iter().copied())
    }

    pub fn fit_a_controller(&self) -> bool {
        self.buttons.len() <= MAX_BUTTONS && self.axes.len() <= MAX_AXES
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.buttons.iter().chain(&self.axes).map(AsRef::as_ref)
    }

    #[inline]
    pub fn button(&self, name: &str) -> Option<usize> {
        self.buttons.iter().position(|own| own == name)
    }

    #[inline]
    pub fn axis(&self, name: &str) -> Option<usize> {
        self.axes.iter().position(|own| own == name)
    }

    pub fn unknown(&self, name: &str) -> Error {
        Error::new(format!("the game has no control `{name}`")).help(words::suggest(name, self.names()))
    }

    /// Moves a controller state recorded with `recorded` to these controls, by name.
    pub fn translate(&self, controller: ControllerState, recorded: &Self) -> Result<ControllerState, Error> {
        let mut moved = ControllerState { pointer: controller.pointer, ..ControllerState::default() };
        for (_, name) in recorded.buttons.iter().enumerate().filter(|&(index, _)| controller.is_held(index)) {
            moved.hold(self.button(name).ok_or_else(|| self.unknown(name))?, true);
        }
        for (name, &value) in recorded.axes.iter().zip(&controller.axes).filter(|&(_, &value)| value != 0) {
            moved.axes[self.axis(name).ok_or_else(|| self.unknown(name))?] = value;
        }
        Ok(moved)
    }
}

/// Buttons, axes and pointer, by their position in [`Controls`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct ControllerState {
    #[serde(rename = "b", skip_serializing_if = "is_default")]
    buttons: u64,
    #[serde(rename = "a", skip_serializing_if = "is_default")]
    axes: [i16; MAX_AXES],
    #[serde(rename = "p", skip_serializing_if = "is_default")]
    pointer: Option<[i32; 2]>,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl ControllerState {
    #[inline]
    pub fn is_held(&self, button: usize) -> bool {
        self.buttons >> button & 1 == 1
    }

    #[inline]
    pub fn hold(&mut self, button: usize, held: bool) {
        self.buttons = self.buttons & !(1 << button) | u64::from(held) << button;
    }

    pub fn buttons(&self) -> u64 {
        self.buttons
    }

    pub fn with_buttons(self, buttons: u64) -> Self {
        Self { buttons, ..self }
    }

    pub fn axis(&self, axis: usize) -> f64 {
        f64::from(self.axes[axis]) / STEPS_PER_UNIT
    }

    pub fn set_axis(&mut self, axis: usize, value: f64) {
        self.axes[axis] = (value.clamp(-1.0, 1.0) * STEPS_PER_UNIT).round() as i16;
    }

    pub fn pointer(&self) -> Option<[f64; 2]> {
        self.pointer.map(|point| point.map(|coordinate| f64::from(coordinate) / STEPS_PER_UNIT))
    }

    pub fn set_pointer(&mut self, point: Option<[f64; 2]>) {
        self.pointer = point.map(|point| point.map(|coordinate| (coordinate * STEPS_PER_UNIT).round() as i32));
    }

    /// With the other's buttons too, and its axes and pointer where this has none.
    #[cfg(feature = "cli")]
    pub fn over(self, other: Self) -> Self {
        let axes = std::array::from_fn(|axis| if self.axes[axis] == 0 { other.axes[axis] } else { self.axes[axis] });
        Self { buttons: self.buttons | other.buttons, axes, pointer: self.pointer.or(other.pointer) }
    }

    /// What is new since `before`. The pointer stays only with a new button.
    #[cfg(feature = "cli")]
    pub fn without(self, before: Self) -> Self {
        let buttons = self.buttons & !before.buttons;
        let axes = std::array::from_fn(|axis| if self.axes[axis] == before.axes[axis] { 0 } else { self.axes[axis] });
        Self { buttons, axes, pointer: if buttons != 0 { self.pointer } else { None } }
    }

    /// How much there is to say of it: an axis at one of its ends is simpler than one in between.
    #[cfg(feature = "cli")]
    pub fn effort(&self) -> usize {
        let axes =
            (0..MAX_AXES).map(|axis| usize::from(self.axis(axis) != 0.0) + usize::from(self.axis(axis).fract() != 0.0));
        self.buttons.count_ones() as usize + axes.sum::<usize>() + usize::from(self.pointer.is_some())
    }

    pub fn to_bytes(self) -> [u8; 33] {
        let mut bytes = [0; 33];
        bytes[..8].copy_from_slice(&self.buttons.to_le_bytes());
        bytes[8..24].copy_from_slice(self.axes.map(i16::to_le_bytes).as_flattened());
        bytes[24..32].copy_from_slice(self.pointer.unwrap_or_default().map(i32::to_le_bytes).as_flattened());
        bytes[32] = self.pointer.is_some().into();
        bytes
    }
}

/// One player's input for one tick. Keyboard, script and replay all produce these.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct PlayerInput {
    #[serde(rename = "p", skip_serializing_if = "is_default")]
    pub controller: ControllerState,
    /// The game's own commands, each in RON.
    #[serde(rename = "c", skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<String>,
    /// `None` where it would be empty.
    #[serde(rename = "r", skip_serializing_if = "Option::is_none")]
    pub raw: Option<Box<RawInput>>,
}

impl PlayerInput {
    pub fn raw(&self) -> &RawInput {
        self.raw.as_deref().unwrap_or(RawInput::NONE)
    }

    pub fn change_raw<T>(&mut self, change: impl FnOnce(&mut RawInput) -> T) -> T {
        let result = change(self.raw.get_or_insert_default());
        self.raw.take_if(|raw| **raw == *RawInput::NONE);
        result
    }

    #[cfg(feature = "serve")]
    pub fn set_raw(&mut self, raw: RawInput) {
        self.raw = (raw != *RawInput::NONE).then(|| Box::new(raw));
    }

    /// What lasts until it is released. Commands, motion and text happen once.
    #[cfg(feature = "cli")]
    pub fn held_part(&self) -> Self {
        let mut held = Self { controller: self.controller, ..Self::default() };
        held.set_raw(self.raw().held_part());
        held
    }

    /// Besides its own size.
    pub fn heap_bytes(&self) -> usize {
        let commands: usize = self.commands.iter().map(|command| command.len() + size_of::<String>()).sum();
        commands + self.raw.as_ref().map_or(0, |raw| size_of::<RawInput>() + raw.heap_bytes())
    }
}

/// What a key can work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Button(usize),
    AxisDown(usize),
    AxisUp(usize),
}

impl Control {
    pub fn parse(text: &str, controls: &Controls) -> Result<Self, Error> {
        let name = text.trim_start_matches(['-', '+']);
        match (controls.button(text), controls.axis(name), text.chars().next()) {
            (Some(button), ..) => Ok(Self::Button(button)),
            (_, Some(axis), Some('-')) => Ok(Self::AxisDown(axis)),
            (_, Some(axis), Some('+')) => Ok(Self::AxisUp(axis)),
            (_, Some(_), _) => {
                Err(Error::new(format!("`{name}` is an axis")).help(format!("Bind `-{name}` or `+{name}`.")))
            }
            _ => Err(controls.unknown(text)),
        }
    }

    #[cfg(feature = "serve")]
    pub fn label(self, controls: &Controls) -> String {
        match self {
            Self::Button(button) => controls.buttons[button].to_string(),
            Self::AxisDown(axis) => format!("-{}", controls.axes[axis]),
            Self::AxisUp(axis) => format!("+{}", controls.axes[axis]),
        }
    }

    /// `depth` is from 0 to 1. A button is held by any.
    #[cfg(feature = "window")]
    pub fn press(self, controller: &mut ControllerState, depth: f64) {
        match self {
            Self::Button(button) => controller.hold(button, depth > 0.0),
            Self::AxisDown(axis) => controller.set_axis(axis, controller.axis(axis) - depth),
            Self::AxisUp(axis) => controller.set_axis(axis, controller.axis(axis) + depth),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyBinding {
    pub player: usize,
    pub key: String,
    pub control: Control,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bindings(pub Vec<KeyBinding>);
