//! A tick's input. `sample` takes it from the real devices, and `apply` shows it to the tick in their place.

mod apply;
mod names;
mod sample;

pub use apply::apply;
pub use sample::{Sampler, sample, take_sample};

use bevy::input::gamepad::GamepadInput;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use tickscope::{Input, Spec};

use names::Button;

/// Held on a tick that another follows within the same frame.
const MID_FRAME: &str = "mid_frame";
/// The key that is held while a player's gamepad is connected.
const PAD_CONNECTED: &str = "Pad";
const PAD_AXES: [(&str, GamepadInput); 6] = [
    ("left_x", GamepadInput::Axis(GamepadAxis::LeftStickX)),
    ("left_y", GamepadInput::Axis(GamepadAxis::LeftStickY)),
    ("right_x", GamepadInput::Axis(GamepadAxis::RightStickX)),
    ("right_y", GamepadInput::Axis(GamepadAxis::RightStickY)),
    ("left_trigger", GamepadInput::Button(GamepadButton::LeftTrigger2)),
    ("right_trigger", GamepadInput::Button(GamepadButton::RightTrigger2)),
];

/// What reaches a tick from outside, besides the devices.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Command {
    /// `to` is RON.
    SetState { state: String, to: String },
    /// In physical pixels.
    ResizeWindow { width: u32, height: u32, scale: f32 },
}

#[derive(Default)]
pub struct TickInput {
    /// Keys and mouse buttons.
    held: Vec<Button>,
    /// In the world.
    pointer: Option<[f64; 2]>,
    motion: Vec2,
    /// In lines.
    wheel: Vec2,
    /// One for each player.
    pub pads: Vec<Option<Pad>>,
    pub commands: Vec<Command>,
    pub is_mid_frame: bool,
}

pub struct Pad {
    held: Vec<Button>,
    axes: [f32; PAD_AXES.len()],
}

pub fn declare<G>(spec: Spec<G>) -> Spec<G> {
    let spec = spec.raw_input().pointer().button(MID_FRAME, &[]).unexplored(&[MID_FRAME]);
    PAD_AXES.iter().fold(spec, |spec, (name, _)| spec.axis(name, &[], &[]))
}

impl TickInput {
    pub fn of(inputs: &[Input<Command>]) -> Self {
        let held = |input: &Input<Command>| input.keys().filter_map(Button::named).collect();
        let pad = |input: &Input<Command>| {
            let axes = PAD_AXES.map(|(name, _)| input.axis(name) as f32);
            let held: Vec<_> = held(input);
            // A script need not say that it has a gamepad.
            let is_used = axes != [0.0; PAD_AXES.len()] || held.iter().any(|button| matches!(button, Button::Pad(_)));
            (is_used || input.key(PAD_CONNECTED)).then_some(Pad { held, axes })
        };
        let first = &inputs[0];
        Self {
            held: held(first),
            pointer: first.pointer(),
            motion: Vec2::from_array(first.motion().map(|delta| delta as f32)),
            wheel: Vec2::from_array(first.wheel().map(|delta| delta as f32)),
            pads: inputs.iter().map(pad).collect(),
            commands: first.commands().to_vec(),
            is_mid_frame: first.held(MID_FRAME),
        }
    }

    pub fn write(&self, player: usize, input: &mut Input<Command>) {
        if let Some(pad) = &self.pads[player] {
            hold(&pad.held, input.set_key(PAD_CONNECTED, true));
            for ((name, _), value) in PAD_AXES.iter().zip(pad.axes) {
                input.set_axis(name, value.into());
            }
        }
        if player > 0 {
            return;
        }
        hold(&self.held, input);
        input.set_motion(self.motion.as_dvec2().into()).set_wheel(self.wheel.as_dvec2().into());
        input.set_held(MID_FRAME, self.is_mid_frame);
        if let Some(pointer) = self.pointer {
            input.set_pointer(pointer);
        }
        for command in &self.commands {
            input.send(command.clone());
        }
    }
}

fn hold(buttons: &[Button], input: &mut Input<Command>) {
    for name in buttons.iter().filter_map(|button| button.name()) {
        input.set_key(name, true);
    }
}
