//! One player's input as a game reads it, by the names of its controls.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::scene::Point;
use super::{ControllerState, Controls, PlayerInput, RawInput};
use crate::base::Error;
use crate::inspect::ron_text;

/// One player's input for one tick. `C` is the game's [`Command`](crate::Game::Command).
///
/// # Panics
///
/// Methods panic on a button or axis that the game's [`Spec`](crate::Spec) does not declare. Those that
/// set raw input panic without [`Spec::raw_input`](crate::Spec::raw_input).
pub struct Input<C = ()> {
    controls: Arc<Controls>,
    controller: ControllerState,
    commands: Vec<C>,
    raw: Option<Box<RawInput>>,
}

impl<C> Input<C> {
    /// Whether the button is down in this tick.
    #[inline]
    #[track_caller]
    pub fn held(&self, button: &str) -> bool {
        self.controller.is_held(self.declared(self.controls.button(button), button))
    }

    /// The axis, from -1 to 1 in steps of 0.001.
    #[track_caller]
    pub fn axis(&self, axis: &str) -> f64 {
        self.controller.axis(self.declared(self.controls.axis(axis), axis))
    }

    /// Where the pointer is in the world, in steps of 0.001, if it is over the game.
    pub fn pointer(&self) -> Option<[f64; 2]> {
        self.controller.pointer()
    }

    /// The commands given in this tick.
    pub fn commands(&self) -> &[C] {
        &self.commands
    }

    /// Whether a key or mouse button is down, by a name such as `"A"`, `"Space"` or `"Click"`, in any case.
    pub fn key(&self, name: &str) -> bool {
        self.raw().is_held(name)
    }

    /// The names of the keys that are down, in alphabetical order.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.raw().keys()
    }

    /// How far the mouse moved in this tick, in steps of 0.001.
    pub fn motion(&self) -> [f64; 2] {
        self.raw().motion()
    }

    /// How many lines the wheel turned in this tick, in steps of 0.001.
    pub fn wheel(&self) -> [f64; 2] {
        self.raw().wheel()
    }

    /// What was typed in this tick.
    pub fn text(&self) -> &str {
        &self.raw().text
    }

    /// This tick's length in seconds, in whole microseconds, if it is not the usual one.
    pub fn time_step(&self) -> Option<f64> {
        self.raw().time_step()
    }

    /// Holds or releases a button.
    #[track_caller]
    pub fn set_held(&mut self, button: &str, held: bool) -> &mut Self {
        self.controller.hold(self.declared(self.controls.button(button), button), held);
        self
    }

    /// Moves an axis. The value is clamped and quantised at once, so live play and replay agree.
    #[track_caller]
    pub fn set_axis(&mut self, axis: &str, value: f64) -> &mut Self {
        self.controller.set_axis(self.declared(self.controls.axis(axis), axis), value);
        self
    }

    /// Places the pointer in the world.
    pub fn set_pointer(&mut self, at: impl Into<Point>) -> &mut Self {
        let Point { x, y } = at.into();
        self.controller.set_pointer(Some([x, y]));
        self
    }

    /// Gives a command.
    pub fn send(&mut self, command: C) -> &mut Self {
        self.commands.push(command);
        self
    }

    /// Holds or releases a key, whose name is of letters, digits and `_`.
    #[track_caller]
    pub fn set_key(&mut self, name: &str, held: bool) -> &mut Self {
        self.raw_mut().hold(name, held).unwrap_or_else(|error| panic!("{error}"));
        self
    }

    /// Moves the mouse.
    #[track_caller]
    pub fn set_motion(&mut self, motion: [f64; 2]) -> &mut Self {
        self.raw_mut().set_motion(motion);
        self
    }

    /// Turns the wheel.
    #[track_caller]
    pub fn set_wheel(&mut self, lines: [f64; 2]) -> &mut Self {
        self.raw_mut().set_wheel(lines);
        self
    }

    fn raw(&self) -> &RawInput {
        self.raw.as_deref().unwrap_or(RawInput::NONE)
    }

    #[track_caller]
    fn raw_mut(&mut self) -> &mut RawInput {
        assert!(self.controls.raw, "the game takes no raw input; declare it with `Spec::raw_input`");
        self.raw.get_or_insert_default()
    }

    #[inline]
    #[track_caller]
    fn declared(&self, index: Option<usize>, name: &str) -> usize {
        match index {
            Some(index) => index,
            None => panic!("{}", self.controls.unknown(name)),
        }
    }
}

impl<C: Serialize + DeserializeOwned> Input<C> {
    pub(crate) fn neutral(controls: &Arc<Controls>) -> Self {
        Self { controls: Arc::clone(controls), controller: ControllerState::default(), commands: Vec::new(), raw: None }
    }

    #[inline]
    pub(crate) fn load(&mut self, player_input: &PlayerInput) -> Result<(), Error> {
        self.controller = player_input.controller;
        self.raw.clone_from(&player_input.raw);
        self.commands.clear();
        for command in &player_input.commands {
            self.commands
                .push(ron_text::parse(command).map_err(|error| error.during(format!("the command `{command}`")))?);
        }
        Ok(())
    }

    /// Writes the input to `player_input` and reads it back, so that the game gets what a replay will.
    pub(crate) fn pass_through(&mut self, player_input: &mut PlayerInput) -> Result<(), Error> {
        player_input.controller = self.controller;
        player_input.raw = self.raw.take().filter(|raw| **raw != *RawInput::NONE);
        player_input.commands.clear();
        for command in &self.commands {
            player_input.commands.push(ron_text::one_line(command)?);
        }
        self.load(player_input)
    }

    /// Commands never count as repeated.
    #[inline]
    pub(crate) fn repeats(&self, player_input: &PlayerInput) -> bool {
        let has_commands = !self.commands.is_empty() || !player_input.commands.is_empty();
        self.controller == player_input.controller && self.raw == player_input.raw && !has_commands
    }

    #[inline]
    pub(crate) fn release(&mut self) {
        self.controller = ControllerState::default();
        self.raw = None;
        self.commands.clear();
    }
}
