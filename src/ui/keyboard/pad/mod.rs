//! Gamepads. `device` reports them as [`PadEvent`]s, [`Pads`] keeps one for each player, and `defaults` binds them
//! for a game that has not.

mod defaults;
#[cfg(any(feature = "gamepad", windows, target_os = "macos"))]
mod device;
mod input;

pub use defaults::guess_bindings;
pub use input::{PadEvent, PadInput};

use std::sync::mpsc::Receiver;

use eframe::egui::Context;

/// An input goes down at the first and up at the second, so that a trembling stick presses once.
const PRESS_AT: f32 = 0.6;
const RELEASE_AT: f32 = 0.4;

#[derive(Clone, Copy, Default)]
struct InputState {
    value: f32,
    is_down: bool,
    /// The value with which it went down since the last tick, so that a tap between two is not lost.
    tap: Option<f32>,
}

pub struct Pad {
    id: usize,
    pub name: String,
    inputs: [InputState; PadInput::ALL.len()],
}

impl Pad {
    pub fn was_pressed(&self, input: PadInput) -> bool {
        self.inputs[input as usize].tap.is_some()
    }

    pub fn is_down(&self, input: PadInput) -> bool {
        self.inputs[input as usize].is_down || self.was_pressed(input)
    }

    pub fn value(&self, input: PadInput) -> f32 {
        let state = self.inputs[input as usize];
        state.tap.filter(|_| !state.is_down).unwrap_or(state.value)
    }

    fn set(&mut self, input: PadInput, value: f32) {
        let state = &mut self.inputs[input as usize];
        let is_down = value >= if state.is_down { RELEASE_AT } else { PRESS_AT };
        if is_down && !state.is_down {
            state.tap = Some(value);
        }
        state.value = value;
        state.is_down = is_down;
    }
}

#[derive(Default)]
pub struct Pads {
    /// By player. A pad that is unplugged leaves a gap, so that the others keep their players.
    seats: Vec<Option<Pad>>,
    events: Option<Receiver<PadEvent>>,
    /// Why there can be none.
    pub problem: Option<String>,
}

impl Pads {
    /// Each event wakes the window.
    #[cfg(any(feature = "gamepad", windows, target_os = "macos"))]
    pub fn of_system(ctx: &Context) -> Self {
        Self { events: Some(device::listen(ctx.clone())), ..Self::default() }
    }

    #[cfg(not(any(feature = "gamepad", windows, target_os = "macos")))]
    pub fn of_system(_: &Context) -> Self {
        let problem = "This build reads no gamepads. Install libudev-dev, and build with Tickscope's gamepad feature.";
        Self { problem: Some(problem.to_owned()), ..Self::default() }
    }

    #[cfg(test)]
    pub fn fed_by(events: Receiver<PadEvent>) -> Self {
        Self { events: Some(events), ..Self::default() }
    }

    pub fn of(&self, player: usize) -> Option<&Pad> {
        self.seats.get(player)?.as_ref()
    }

    pub fn receive(&mut self) {
        while let Some(event) = self.events.as_ref().and_then(|events| events.try_recv().ok()) {
            self.apply(event);
        }
    }

    fn apply(&mut self, event: PadEvent) {
        match event {
            PadEvent::Connected(id, name) => {
                let seat = self.seat_of(id).unwrap_or_else(|| self.first_free_seat());
                self.seats.resize_with(self.seats.len().max(seat + 1), || None);
                self.seats[seat] = Some(Pad { id, name, inputs: Default::default() });
            }
            PadEvent::Disconnected(id) => {
                if let Some(seat) = self.seat_of(id) {
                    self.seats[seat] = None;
                }
            }
            PadEvent::Moved(id, input, value) => {
                if let Some(pad) = self.seats.iter_mut().flatten().find(|pad| pad.id == id) {
                    pad.set(input, value);
                }
            }
            PadEvent::Failed(problem) => self.problem = Some(problem),
        }
    }

    /// Gives a spare pad to a player who has none.
    pub fn seat(&mut self, players: usize) {
        for spare in players..self.seats.len() {
            let free = self.first_free_seat();
            if free < players {
                self.seats.swap(free, spare);
            }
        }
    }

    /// Something that was just pressed, on any pad.
    pub fn pressed(&self) -> Option<PadInput> {
        let was_pressed = |input: &PadInput| self.seats.iter().flatten().any(|pad| pad.was_pressed(*input));
        PadInput::ALL.iter().copied().find(was_pressed)
    }

    pub fn forget_presses(&mut self) {
        for state in self.seats.iter_mut().flatten().flat_map(|pad| &mut pad.inputs) {
            state.tap = None;
        }
    }

    fn seat_of(&self, id: usize) -> Option<usize> {
        self.seats.iter().position(|seat| seat.as_ref().is_some_and(|pad| pad.id == id))
    }

    fn first_free_seat(&self) -> usize {
        self.seats.iter().position(Option::is_none).unwrap_or(self.seats.len())
    }
}
