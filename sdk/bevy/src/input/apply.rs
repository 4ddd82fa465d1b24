//! Showing a tick its input in place of the real devices'.
//!
//! A press is `just_pressed` on exactly one tick, however the ticks fall among the frames.

use std::hash::Hash;
use std::mem::replace;

use bevy::input::gamepad::GamepadInput;
use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseScrollUnit};
use bevy::prelude::*;
use bevy::window::WindowResized;

use super::{Button, Command, PAD_AXES, Pad, Sampler, TickInput};
use crate::draw::{Screen, primary_window};

/// The buttons as the last tick saw them.
#[derive(Resource, Default)]
struct TickDevices {
    keys: ButtonInput<KeyCode>,
    mouse: ButtonInput<MouseButton>,
    pads: Vec<ButtonInput<GamepadButton>>,
    /// A headless copy's own gamepads.
    virtual_pads: Vec<Entity>,
}

/// What [`apply`] displaced.
#[must_use]
pub struct RealDevices {
    keys: ButtonInput<KeyCode>,
    mouse: ButtonInput<MouseButton>,
    motion: AccumulatedMouseMotion,
    wheel: AccumulatedMouseScroll,
    /// The real position, and the one that the tick was shown.
    cursor: Option<[Option<Vec2>; 2]>,
    pads: Vec<(Entity, Gamepad)>,
}

pub fn apply(world: &mut World, input: &TickInput) -> RealDevices {
    let mut devices = std::mem::take(&mut *world.get_resource_or_init::<TickDevices>());
    let is_headless = !world.contains_resource::<Sampler>();
    if is_headless {
        resize_window(world, &input.commands);
        devices.plug_in_virtual_pads(world, &input.pads);
    }
    hold(&mut devices.keys, &input.held, |button| if let Button::Key(key) = button { Some(key) } else { None });
    hold(&mut devices.mouse, &input.held, |button| if let Button::Mouse(own) = button { Some(own) } else { None });
    let cursor = input.pointer.map(|[x, y]| Screen::of(world).to_window(vec2(x as f32, y as f32)));
    let real = RealDevices {
        keys: swap(world, devices.keys.clone()),
        mouse: swap(world, devices.mouse.clone()),
        motion: swap(world, AccumulatedMouseMotion { delta: input.motion }),
        wheel: swap(world, AccumulatedMouseScroll { unit: MouseScrollUnit::Line, delta: input.wheel }),
        cursor: with_window(world, |window| {
            let real = window.physical_cursor_position();
            window.set_cursor_position(cursor);
            [real, window.physical_cursor_position()]
        }),
        pads: devices.show_pads(world, &input.pads),
    };
    *world.resource_mut::<TickDevices>() = devices;
    real
}

impl RealDevices {
    pub fn restore(self, world: &mut World) {
        swap(world, self.keys);
        swap(world, self.mouse);
        swap(world, self.motion);
        swap(world, self.wheel);
        if let Some([real, shown]) = self.cursor {
            with_window(world, |window| {
                // Unless the tick has moved the cursor itself.
                if window.physical_cursor_position() == shown {
                    window.set_physical_cursor_position(real.map(|real| real.as_dvec2()));
                }
            });
        }
        for (entity, real) in self.pads {
            if let Some(mut gamepad) = world.get_mut::<Gamepad>(entity) {
                *gamepad = real;
            }
        }
    }
}

impl TickDevices {
    fn plug_in_virtual_pads(&mut self, world: &mut World, pads: &[Option<Pad>]) {
        self.virtual_pads.resize_with(pads.len(), || world.spawn_empty().id());
        for (entity, pad) in self.virtual_pads.iter().zip(pads) {
            let Ok(mut entity) = world.get_entity_mut(*entity) else { continue };
            match (pad, entity.contains::<Gamepad>()) {
                (Some(_), false) => drop(entity.insert(Gamepad::default())),
                (None, true) => drop(entity.remove::<Gamepad>()),
                _ => {}
            }
        }
    }

    /// A gamepad that has no player is shown at rest.
    fn show_pads(&mut self, world: &mut World, pads: &[Option<Pad>]) -> Vec<(Entity, Gamepad)> {
        let entities =
            world.get_resource::<Sampler>().map_or(self.virtual_pads.clone(), |own| own.gamepads().collect());
        self.pads.resize_with(entities.len(), default);
        let mut displaced = Vec::new();
        for (player, (entity, buttons)) in entities.into_iter().zip(&mut self.pads).enumerate() {
            let pad = pads.get(player).and_then(Option::as_ref);
            let held = pad.map_or(&[][..], |pad| &pad.held);
            hold(buttons, held, |button| if let Button::Pad(own) = button { Some(own) } else { None });
            if let Some(mut gamepad) = world.get_mut::<Gamepad>(entity) {
                displaced.push((entity, replace(&mut *gamepad, gamepad_with(buttons, pad))));
            }
        }
        displaced
    }
}

fn gamepad_with(buttons: &ButtonInput<GamepadButton>, pad: Option<&Pad>) -> Gamepad {
    let mut gamepad = Gamepad::default();
    *gamepad.digital_mut() = buttons.clone();
    for button in buttons.get_pressed() {
        gamepad.analog_mut().set(GamepadInput::Button(*button), 1.0);
    }
    for ((_, axis), value) in PAD_AXES.into_iter().zip(pad.map(|pad| pad.axes).unwrap_or_default()) {
        gamepad.analog_mut().set(axis, value);
    }
    gamepad
}

fn hold<T: Copy + Eq + Hash + Send + Sync>(device: &mut ButtonInput<T>, held: &[Button], own: fn(Button) -> Option<T>) {
    let held: Vec<_> = held.iter().copied().filter_map(own).collect();
    let released: Vec<_> = device.get_pressed().copied().filter(|button| !held.contains(button)).collect();
    device.clear();
    for button in released {
        device.release(button);
    }
    for button in held {
        device.press(button);
    }
}

fn swap<R: Resource<Mutability = bevy::ecs::component::Mutable>>(world: &mut World, value: R) -> R {
    replace(&mut *world.resource_mut::<R>(), value)
}

/// Unnoticed, or winit would move the real cursor.
fn with_window<T>(world: &mut World, change: impl FnOnce(&mut Window) -> T) -> Option<T> {
    let (entity, _) = primary_window(world)?;
    Some(change(world.get_mut::<Window>(entity)?.bypass_change_detection()))
}

fn resize_window(world: &mut World, commands: &[Command]) {
    for command in commands {
        if let Command::ResizeWindow { width, height, scale } = *command
            && let Some((entity, _)) = primary_window(world)
            && let Some(mut window) = world.get_mut::<Window>(entity)
        {
            window.resolution.set_scale_factor(scale);
            window.resolution.set_physical_resolution(width, height);
            let resized = WindowResized { window: entity, width: window.width(), height: window.height() };
            world.write_message(resized);
        }
    }
}
