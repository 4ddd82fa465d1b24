//! Gathering the real devices' input, frame by frame, for the next tick.

use std::collections::HashSet;
use std::hash::Hash;

use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseScrollUnit};
use bevy::prelude::*;

use super::{Button, Command, PAD_AXES, Pad, TickInput};
use crate::checks::warn;
use crate::draw::{Screen, primary_window};
use crate::plugin::Options;
use crate::simulation::Simulation;

#[derive(Resource, Default)]
pub struct Sampler {
    buttons: Latch,
    /// In the order of the players. A gamepad keeps its place while it is unplugged.
    pads: Vec<(Entity, Latch)>,
    motion: Vec2,
    wheel: Vec2,
    /// As the ticks know it: its width and height in physical pixels, and its scale.
    window: Option<(UVec2, f32)>,
}

/// Turns the presses of any number of frames into what is held on each tick, and loses none.
#[derive(Default)]
struct Latch {
    down: HashSet<Button>,
    pressed_since_tick: HashSet<Button>,
    held_on_last_tick: HashSet<Button>,
}

impl Latch {
    fn add<T: Copy + Eq + Hash + Send + Sync>(&mut self, device: &ButtonInput<T>, button: fn(T) -> Button) {
        self.down.extend(device.get_pressed().copied().map(button));
        self.pressed_since_tick.extend(device.get_just_pressed().copied().map(button));
    }

    fn take(&mut self) -> Vec<Button> {
        // A second press needs a tick with the button up before it.
        let pressed_again = &self.pressed_since_tick & &self.held_on_last_tick;
        self.held_on_last_tick = &(&self.down | &self.pressed_since_tick) - &pressed_again;
        self.pressed_since_tick = pressed_again;
        self.held_on_last_tick.iter().copied().collect()
    }
}

pub fn sample(
    mut sampler: ResMut<Sampler>,
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
    wheel: Res<AccumulatedMouseScroll>,
    gamepads: Query<(Entity, &Gamepad)>,
) {
    sampler.buttons.down.clear();
    sampler.buttons.add(&keys, Button::Key);
    sampler.buttons.add(&mouse, Button::Mouse);
    sampler.motion += motion.delta;
    sampler.wheel += match wheel.unit {
        MouseScrollUnit::Line => wheel.delta,
        MouseScrollUnit::Pixel => wheel.delta / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR,
    };
    for (entity, gamepad) in &gamepads {
        let place = sampler.pads.iter().position(|(own, _)| *own == entity).unwrap_or_else(|| {
            let vacant = sampler.pads.iter().position(|(own, _)| !gamepads.contains(*own));
            vacant.unwrap_or_else(|| {
                sampler.pads.push((entity, default()));
                sampler.pads.len() - 1
            })
        });
        let (own, latch) = &mut sampler.pads[place];
        *own = entity;
        latch.down.clear();
        latch.add(gamepad.digital(), Button::Pad);
    }
}

pub fn take_sample(world: &mut World, mut commands: Vec<Command>) -> TickInput {
    let mut sampler = std::mem::take(&mut *world.resource_mut::<Sampler>());
    let window = primary_window(world).map(|(_, window)| window);
    if let Some(now @ (size, scale)) = window.map(measure)
        && sampler.window.replace(now) != Some(now)
    {
        commands.push(Command::ResizeWindow { width: size.x, height: size.y, scale });
    }
    let cursor = window.and_then(Window::cursor_position);
    let clock = world.resource::<Time<Fixed>>();
    let Options { players, report_key, .. } = world.resource::<Simulation>().options;
    let mut held = sampler.buttons.take();
    held.retain(|button| *button != Button::Key(report_key));
    let input = TickInput {
        held,
        pointer: cursor.map(|cursor| Screen::of(world).to_world(cursor).as_dvec2().into()),
        motion: std::mem::take(&mut sampler.motion),
        wheel: std::mem::take(&mut sampler.wheel),
        pads: (0..players).map(|player| sampler.take_pad(player, world)).collect(),
        commands,
        is_mid_frame: clock.overstep() >= clock.timestep(),
    };
    if sampler.pads.len() > players {
        let warning = format!("Only {players} of the gamepads reach FixedUpdate. Ask for more with `.gamepads(..)`.");
        warn(world, warning);
    }
    *world.resource_mut::<Sampler>() = sampler;
    input
}

fn measure(window: &Window) -> (UVec2, f32) {
    (window.physical_size(), window.scale_factor())
}

impl Sampler {
    /// The window is still the one that the game asked for, which is what a headless copy starts with.
    pub fn new(world: &World) -> Self {
        Self { window: primary_window(world).map(|(_, window)| measure(window)), ..default() }
    }

    /// The entities of the players' gamepads.
    pub fn gamepads(&self) -> impl Iterator<Item = Entity> {
        self.pads.iter().map(|(entity, _)| *entity)
    }

    fn take_pad(&mut self, player: usize, world: &World) -> Option<Pad> {
        let (entity, latch) = self.pads.get_mut(player)?;
        let gamepad = world.get::<Gamepad>(*entity)?;
        Some(Pad { held: latch.take(), axes: PAD_AXES.map(|(_, axis)| gamepad.get(axis).unwrap_or_default()) })
    }
}

#[test]
fn no_press_is_lost_between_ticks() {
    let space = Button::Key(KeyCode::Space);
    let mut latch = Latch::default();
    latch.pressed_since_tick.insert(space);
    assert_eq!(latch.take(), [space], "a tap that was over before the tick");
    latch.pressed_since_tick.insert(space);
    latch.down.insert(space);
    assert_eq!(latch.take(), [], "a second press at once");
    assert_eq!(latch.take(), [space]);
    assert_eq!(latch.take(), [space]);
}
