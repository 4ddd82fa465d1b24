//! Rebinding the game's keys. Each change is written to the bindings file, which is then reloaded.

use std::collections::BTreeMap;

use eframe::egui::{Button, Event, Grid, Key, Ui};

use super::Shell;
use crate::app::action::Action;
use crate::app::keyboard::{BindingsFile, key_label};
use crate::game::{Control, KeyBinding};
use crate::inspect::ron_text;

/// More columns than this would not fit, nor more people at one keyboard.
const MOST_PLAYERS: usize = 4;

#[derive(Default)]
pub struct Rebinding {
    /// The player and control that the next key is for.
    awaited: Option<(usize, Control)>,
}

impl Rebinding {
    pub fn show(&mut self, ui: &mut Ui, shell: &Shell<'_>, actions: &mut Vec<Action>) {
        let Some(engine) = shell.workspace.and_then(|work| work.engine()) else { return };
        let (controls, players) = (&shell.keyboard.controls, MOST_PLAYERS.min(*engine.facts().players.end()));
        let axes = (0..controls.axes.len()).flat_map(|axis| [Control::AxisDown(axis), Control::AxisUp(axis)]);
        let all: Vec<_> = (0..controls.buttons.len()).map(Control::Button).chain(axes).collect();
        let mut bindings: Vec<_> = shell.keyboard.bindings().cloned().collect();
        let mut has_changed = self.take_key(ui, &mut bindings);

        ui.heading("The game's keys");
        Grid::new("keys").striped(true).min_col_width(84.0).show(ui, |ui| {
            ui.label("");
            (1..=players).for_each(|number| drop(ui.strong(format!("Player {number}"))));
            ui.end_row();
            for &control in &all {
                ui.monospace(control.label(controls));
                for player in 0..players {
                    let is_awaited = self.awaited == Some((player, control));
                    let keys: Vec<_> = keys_of(&bindings, player, control).map(key_label).collect();
                    let text = if is_awaited {
                        "Press a key".to_owned()
                    } else if keys.is_empty() {
                        "none".to_owned()
                    } else {
                        keys.join(", ")
                    };
                    let name = format!("{} of player {}", control.label(controls), player + 1);
                    let button = ui
                        .add(Button::new(text).selected(is_awaited).min_size([84.0, 0.0].into()))
                        .accessible_name(name);
                    self.awaited = button.clicked().then_some((player, control)).or(self.awaited);
                }
                ui.end_row();
            }
        });
        ui.weak("Click a key, then press its replacement. Backspace unbinds it.");
        ui.horizontal(|ui| {
            if ui.button("Close").clicked() {
                ui.close();
            }
            if ui.button("Use the game's own keys").clicked() {
                (bindings, has_changed) = (engine.facts().bindings.0.clone(), true);
            }
        });
        if has_changed {
            // Only what differs from the game's own, so that its other keys can change with it.
            let table = |player| -> BTreeMap<_, _> {
                let changed = all.iter().filter(|control| {
                    !keys_of(&bindings, player, **control).eq(keys_of(&engine.facts().bindings.0, player, **control))
                });
                changed
                    .map(|control| {
                        (control.label(controls), keys_of(&bindings, player, *control).map(str::to_owned).collect())
                    })
                    .collect()
            };
            actions.extend(
                ron_text::pretty(&BindingsFile { players: (0..players).map(table).collect() }).map(Action::Rebind),
            );
        }
    }

    /// Returns whether a key was pressed for the awaited control. It is taken from any other.
    fn take_key(&mut self, ui: &Ui, bindings: &mut Vec<KeyBinding>) -> bool {
        let Some((player, control)) = self.awaited else { return false };
        let pressed = |event: Event| if let Event::Key { key, pressed: true, .. } = event { Some(key) } else { None };
        let key = ui.input_mut(|input| {
            input.events.extract_if(.., |event| matches!(event, Event::Key { .. })).filter_map(pressed).last()
        });
        self.awaited.take_if(|_| key.is_some());
        let Some(key) = key.filter(|key| *key != Key::Escape) else { return false };
        bindings.retain(|binding| {
            (binding.player, binding.control) != (player, control) && Key::from_name(&binding.key) != Some(key)
        });
        bindings.extend((key != Key::Backspace).then(|| KeyBinding { player, key: key.name().to_owned(), control }));
        true
    }
}

fn keys_of(bindings: &[KeyBinding], player: usize, control: Control) -> impl Iterator<Item = &str> {
    bindings
        .iter()
        .filter(move |binding| (binding.player, binding.control) == (player, control))
        .map(|binding| binding.key.as_str())
}
