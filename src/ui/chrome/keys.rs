//! Rebinding the game's keys and gamepads. Each change is written to the bindings file, which is then reloaded.

use eframe::egui::{Button, Event, Grid, Key, Label, Modifiers, RichText, ScrollArea, Ui};

use crate::game::Control;
use crate::ui::keyboard::bindings::{self, all_controls, triggers_of};
use crate::ui::keyboard::{Binding, Device, Focus, Keyboard, Keystroke, PhysicalInput, is_function_key};
use crate::ui::theme;

/// More columns than this would not fit, nor more people at one keyboard.
const MAX_PLAYERS: usize = 4;
const COLUMN_WIDTH: f32 = 84.0;
/// For a stick and the D-pad together.
const PAD_COLUMN_WIDTH: f32 = 190.0;
const ROOM_AROUND_TABLE: f32 = 220.0;

#[derive(Default)]
pub struct Rebinding {
    device: Device,
    /// The player and control that the next key is for.
    awaited: Option<(usize, Control)>,
    /// What the last key took away, or why it was refused.
    remarks: Vec<String>,
}

impl Rebinding {
    pub fn show(&mut self, ui: &mut Ui, keyboard: &Keyboard) {
        let Some(info) = keyboard.game() else { return };
        if let Some(bindings) = self.take_key(ui, keyboard) {
            self.save(keyboard, &bindings);
        }

        ui.heading("The game's keys");
        ui.horizontal(|ui| {
            for (device, label) in [(Device::Keyboard, "Keyboard"), (Device::Pad, "Gamepad")] {
                if ui.add(Button::new(label).selected(self.device == device)).clicked() {
                    *self = Self { device, ..Self::default() };
                }
            }
        });
        let height = ui.content_rect().height() - ROOM_AROUND_TABLE;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            self.table(ui, keyboard, MAX_PLAYERS.min(*info.players.end()));
        });
        match (self.device, &keyboard.pads.problem) {
            (Device::Keyboard, _) => ui.weak("Click a key, then press its replacement. Backspace unbinds it."),
            (Device::Pad, None) => ui.weak("Click one, then press its replacement on any pad. Backspace unbinds it."),
            (Device::Pad, Some(problem)) => ui.colored_label(theme::of(ui).changed, problem),
        };
        for remark in &self.remarks {
            ui.colored_label(theme::of(ui).changed, remark);
        }
        ui.horizontal(|ui| {
            if ui.button("Close").clicked() {
                ui.close();
            }
            if ui.button("Use the game's own keys").clicked() {
                self.remarks.clear();
                self.save(keyboard, &bindings::defaults(info).unwrap_or_default());
            }
        });
    }

    fn save(&mut self, keyboard: &Keyboard, bindings: &[Binding]) {
        if let Err(error) = keyboard.save(bindings) {
            self.remarks = vec![error.to_string()];
        }
    }

    fn table(&mut self, ui: &mut Ui, keyboard: &Keyboard, players: usize) {
        Grid::new(("keys", self.device as u8)).striped(true).min_col_width(COLUMN_WIDTH).show(ui, |ui| {
            ui.label("");
            for number in 1..=players {
                ui.strong(format!("Player {number}"));
            }
            ui.end_row();
            if self.device == Device::Pad {
                ui.label("");
                for player in 0..players {
                    let name = keyboard.pads.of(player).map_or("no pad", |pad| &pad.name);
                    ui.add(Label::new(RichText::new(name).small().weak()).truncate());
                }
                ui.end_row();
            }
            for control in all_controls(&keyboard.controls) {
                ui.monospace(control.label(&keyboard.controls));
                for player in 0..players {
                    self.key_button(ui, keyboard, player, control);
                }
                ui.end_row();
            }
        });
    }

    fn key_button(&mut self, ui: &mut Ui, keyboard: &Keyboard, player: usize, control: Control) {
        let is_awaited = self.awaited == Some((player, control));
        let triggers = triggers_of(&keyboard.bindings, player, control, self.device);
        let text = if is_awaited {
            if self.device == Device::Pad { "Press a button" } else { "Press a key" }.to_owned()
        } else if triggers.is_empty() {
            "none".to_owned()
        } else {
            triggers.iter().map(|trigger| trigger.label(&keyboard.layout)).collect::<Vec<_>>().join(", ")
        };
        let width = if self.device == Device::Pad { PAD_COLUMN_WIDTH } else { COLUMN_WIDTH };
        let button = Button::new(text).selected(is_awaited).min_size([width, 0.0].into());
        if ui.add(button).accessible_name(name_of(keyboard, player, control)).clicked() {
            self.awaited = Some((player, control));
        }
    }

    /// The new bindings, if a key was pressed for the awaited control. It is taken from any other.
    fn take_key(&mut self, ui: &Ui, keyboard: &Keyboard) -> Option<Vec<Binding>> {
        let (player, control) = self.awaited?;
        let stroke = last_keystroke(ui);
        let mut bindings = keyboard.bindings.clone();
        bindings.retain(|binding| !binding.is_for(player, control, self.device));
        if let Some(key @ (Key::Escape | Key::Backspace)) = stroke.map(|stroke| stroke.key) {
            self.remarks.clear();
            self.awaited = None;
            return (key == Key::Backspace).then_some(bindings);
        }

        let (trigger, taken) = match self.device {
            Device::Keyboard => (self.accept_key(stroke?, keyboard)?, keyboard.bindings_of(stroke?)),
            Device::Pad => {
                let trigger = PhysicalInput::Pad(keyboard.pads.pressed()?);
                self.remarks.clear();
                let is_taken = |binding: &Binding| binding.player == player && binding.trigger == trigger;
                (trigger, bindings.iter().copied().filter(is_taken).collect())
            }
        };
        self.awaited = None;
        for lost in bindings.extract_if(.., |binding| taken.contains(binding)).collect::<Vec<_>>() {
            let result = match self.device {
                _ if !triggers_of(&bindings, lost.player, lost.control, self.device).is_empty() => "",
                Device::Keyboard => ", which now has no key",
                Device::Pad => ", which now has nothing on the pad",
            };
            let label = trigger.label(&keyboard.layout);
            self.remarks
                .push(format!("{label} is taken from {}{result}.", name_of(keyboard, lost.player, lost.control)));
        }
        bindings.push(Binding { player, control, trigger });
        Some(bindings)
    }

    /// `None` for a key that a game cannot have.
    fn accept_key(&mut self, stroke: Keystroke, keyboard: &Keyboard) -> Option<PhysicalInput> {
        let label = stroke.trigger().label(&keyboard.layout);
        self.remarks.clear();
        if is_function_key(stroke.key) {
            self.remarks.push(format!("{label} stays with the debugger, as all function keys do. Press another key."));
            return None;
        }
        if let Some(action) = Focus::Game.action_for(stroke.key, Modifiers::NONE) {
            self.remarks.push(format!("While you play, {label} is no longer the shortcut for \"{}\".", action.label));
        }
        Some(stroke.trigger())
    }
}

/// Takes every key event, so that none works a button.
fn last_keystroke(ui: &Ui) -> Option<Keystroke> {
    let pressed = |event| match event {
        Event::Key { key, physical_key, pressed: true, .. } => Some(Keystroke::new(key, physical_key)),
        _ => None,
    };
    ui.input_mut(|input| {
        input.events.extract_if(.., |event| matches!(event, Event::Key { .. })).filter_map(pressed).last()
    })
}

fn name_of(keyboard: &Keyboard, player: usize, control: Control) -> String {
    format!("{} of player {}", control.label(&keyboard.controls), player + 1)
}
