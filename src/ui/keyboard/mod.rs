//! Keys and gamepads: through the bindings to the game's controls, or else to the debugger's actions.
//!
//! [`Keyboard`] takes the key events of each frame. It knows a held key by its position, because what a key
//! types changes with Shift, and its release would then not match its press.

pub mod bindings;
mod layout;
pub mod pad;
mod raw;
mod shortcuts;

pub use bindings::{Binding, Device, PhysicalInput};
pub use layout::KeyboardLayout;
pub use shortcuts::{Focus, is_function_key};

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{Context, Event, Key, Modifiers, PointerButton, ViewportCommand};

use super::action::Message;
use crate::base::Error;
use crate::game::{Control, Controls, GameInfo, PlayerInput, RawInput};
use crate::model::{InputDevice, Model, WatchedFile};
use crate::sim::Backend;
use pad::{Pad, PadInput, Pads};
use raw::RawEvents;
use shortcuts::PanelKey;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keystroke {
    position: Key,
    /// What it typed.
    pub key: Key,
}

impl Keystroke {
    pub fn new(key: Key, physical_key: Option<Key>) -> Self {
        Self { position: physical_key.unwrap_or(key), key }
    }

    /// How a binding made from it finds it again.
    pub fn trigger(self) -> PhysicalInput {
        // Without NumLock, the keypad's digits are arrows.
        if layout::is_position(self.position) && layout::is_character(self.key) {
            PhysicalInput::Position(self.position)
        } else {
            PhysicalInput::Label(self.key)
        }
    }
}

#[derive(Default)]
pub struct Keyboard {
    pub bindings: Vec<Binding>,
    pub controls: Controls,
    pub layout: KeyboardLayout,
    pub pads: Pads,
    panel_keys: Vec<PanelKey>,
    /// Whether the pads are the game's, as the keys are.
    is_playing: bool,
    file: Option<BindingsSource>,
    /// The keys of players who are not in the run are free for shortcuts.
    players: usize,
    /// In the world, while it is over the game.
    pub pointer: Option<[f64; 2]>,
    /// The position of every key that is down, whoever it is for.
    down: Vec<Key>,
    /// The game's, each with the key or button that holds it.
    held: Vec<(Holder, Binding)>,
    /// Pressed since the last tick. Without these, a tap between two ticks would be lost.
    tapped: Vec<Binding>,
    /// Only for a game that takes raw input.
    raw: RawEvents,
}

/// The file in which the user binds keys for the open game.
struct BindingsSource {
    backend: Arc<dyn Backend>,
    path: PathBuf,
    watch: WatchedFile<Vec<Binding>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holder {
    Key(Key),
    Mouse(PointerButton),
}

impl Keyboard {
    pub fn new(panel_keys: Vec<PanelKey>) -> Self {
        Self { panel_keys, ..Self::default() }
    }

    /// It has the game's own keys until the bindings file is read.
    pub fn use_game(&mut self, backend: Option<Arc<dyn Backend>>, model: &Model) {
        let Self { layout, pads, panel_keys, .. } = std::mem::take(self);
        *self = Self { layout, pads, panel_keys, players: 1, ..Self::default() };
        let Some(backend) = backend else { return };
        // A misnamed key was refused when the program started.
        self.bindings = bindings::defaults(backend.info()).unwrap_or_default();
        self.controls = backend.info().controls.clone();
        let path = model.launch.bindings_file(&backend.info().name);
        let watch = WatchedFile::start(&path, &model.platform, {
            let backend = Arc::clone(&backend);
            let path = path.clone();
            move |_| bindings::load(backend.info(), &path)
        });
        self.file = Some(BindingsSource { backend, path, watch });
    }

    pub fn game(&self) -> Option<&GameInfo> {
        Some(self.file.as_ref()?.backend.info())
    }

    pub fn file_error(&self) -> Option<&Error> {
        self.file.as_ref()?.watch.error.as_ref()
    }

    /// They take effect when the file is read again.
    pub fn save(&self, wanted: &[Binding]) -> Result<(), Error> {
        let Some(file) = &self.file else { return Ok(()) };
        bindings::save(file.backend.info(), &file.path, wanted)
    }

    /// Takes in a changed bindings file. Keys stay held if the bindings are the same.
    pub fn update(&mut self, players: usize) {
        self.players = players;
        self.pads.seat(players);
        if let Some(bindings) = self.file.as_mut().and_then(|file| file.watch.poll())
            && bindings != self.bindings
        {
            self.bindings = bindings;
            self.release_all();
        }
    }

    /// Takes this frame's key events for the game or for actions, and leaves the rest to the widgets.
    pub fn read(&mut self, ctx: &Context, focus: Focus) -> Vec<Message> {
        let mut actions = Vec::new();
        let mut for_widgets = Vec::new();
        for event in ctx.input_mut(|input| std::mem::take(&mut input.events)) {
            if self.controls.raw && focus == Focus::Game {
                self.raw.note(&event, self.pointer.is_some());
            }
            match event {
                Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
                    if self.press(Keystroke::new(key, physical_key), modifiers, focus, &mut actions) {
                        continue;
                    }
                    match shortcuts::clipboard_event(key, modifiers) {
                        Some(Event::Paste(_)) => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
                        other => for_widgets.push(other.unwrap_or(event)),
                    }
                    continue;
                }
                Event::Key { key, physical_key, .. } => {
                    let position = physical_key.unwrap_or(key);
                    self.down.retain(|down| *down != position);
                    self.raw.hold(position.name(), false);
                    self.held.retain(|(holder, _)| *holder != Holder::Key(position));
                }
                // Alt with a letter also types it.
                Event::Text(_) if matches!(actions.last(), Some(Message::FocusPanel(_))) => continue,
                Event::PointerButton { button, pressed, .. } => self.click(button, pressed && self.pointer.is_some()),
                Event::WindowFocused(true) => self.layout = KeyboardLayout::of_system(),
                Event::WindowFocused(false) => {
                    self.down.clear();
                    self.release_all();
                }
                _ => {}
            }
            for_widgets.push(event);
        }
        ctx.input_mut(|input| input.events = for_widgets);
        if focus != Focus::Game {
            self.release_all();
        }
        // Until the next frame's are received, a dialog can ask what was pressed.
        if !self.is_playing {
            self.pads.forget_presses();
        }
        self.is_playing = focus == Focus::Game;
        self.pads.receive();
        actions
    }

    /// Returns whether the game or an action took it.
    fn press(&mut self, stroke: Keystroke, modifiers: Modifiers, focus: Focus, actions: &mut Vec<Message>) -> bool {
        let is_repeat = self.down.contains(&stroke.position);
        if !is_repeat {
            self.down.push(stroke.position);
        }
        if modifiers.is_none() {
            self.layout.learn(stroke.position, stroke.key);
        }

        let holder = Holder::Key(stroke.position);
        let action = focus.action_for(stroke.key, modifiers);
        // Ctrl+S saves, unless Ctrl is one of the game's keys or S was held before it.
        let is_shortcut =
            modifiers.command && action.is_some() && !self.holds_for_the_game([Key::ControlLeft, Key::ControlRight]);
        if self.held.iter().any(|(own, _)| *own == holder) {
            return true;
        }
        let is_alt_for_the_game =
            focus == Focus::Game && (self.controls.raw || self.holds_for_the_game([Key::AltLeft, Key::AltRight]));
        if let Some(title) = focus.panel_for(stroke.key, modifiers, &self.panel_keys).filter(|_| !is_alt_for_the_game) {
            actions.push(Message::FocusPanel(title));
            return true;
        }
        if focus == Focus::Game && !is_shortcut {
            let is_raw = self.controls.raw && !is_function_key(stroke.key);
            if is_raw {
                self.raw.hold(stroke.position.name(), true);
            }
            let mut bindings = self.bindings_of(stroke);
            bindings.retain(|binding| binding.player < self.players);
            if is_raw || !bindings.is_empty() {
                self.hold(holder, &bindings, !is_repeat);
                return true;
            }
        }
        let Some(action) = action else { return false };
        if action.repeats || !is_repeat {
            actions.push(Message::Run(action));
        }
        true
    }

    fn holds_for_the_game(&self, keys: [Key; 2]) -> bool {
        self.held.iter().any(|(holder, _)| matches!(holder, Holder::Key(key) if keys.contains(key)))
    }

    /// The bindings that the keystroke triggers, for all players.
    pub fn bindings_of(&self, stroke: Keystroke) -> Vec<Binding> {
        let unshifted = match stroke.trigger() {
            PhysicalInput::Position(position) => self.layout.key_at(position),
            _ => stroke.key,
        };
        let by_label = |binding: &Binding| [stroke.key, unshifted].map(PhysicalInput::Label).contains(&binding.trigger);
        // A binding by label wins over the binding of the position that the key has in this layout.
        let is_claimed = unshifted != stroke.position && self.bindings.iter().any(by_label);
        let by_position = |binding: &Binding| binding.trigger == stroke.trigger() && !is_claimed;
        self.bindings.iter().copied().filter(|binding| by_label(binding) || by_position(binding)).collect()
    }

    fn click(&mut self, button: PointerButton, is_down: bool) {
        self.held.retain(|(holder, _)| *holder != Holder::Mouse(button));
        if self.controls.raw && matches!(button, PointerButton::Primary | PointerButton::Secondary) {
            self.raw.hold(&PhysicalInput::Mouse(button).name(), is_down);
        }
        if is_down {
            let is_bound =
                |binding: &Binding| binding.trigger == PhysicalInput::Mouse(button) && binding.player < self.players;
            let bindings: Vec<_> = self.bindings.iter().copied().filter(is_bound).collect();
            self.hold(Holder::Mouse(button), &bindings, true);
        }
    }

    fn hold(&mut self, holder: Holder, bindings: &[Binding], is_fresh: bool) {
        for &binding in bindings {
            self.held.push((holder, binding));
            if is_fresh && !self.tapped.contains(&binding) {
                self.tapped.push(binding);
            }
        }
    }

    fn release_all(&mut self) {
        self.held.clear();
        self.tapped.clear();
        self.raw = RawEvents::default();
    }

    pub fn uses_the_mouse(&self) -> bool {
        self.controls.raw || self.bindings.iter().any(|binding| matches!(binding.trigger, PhysicalInput::Mouse(_)))
    }

    /// Each player's pad, while the game has them.
    fn pads_in_play(&self) -> impl Iterator<Item = (usize, &Pad)> {
        (0..self.players).filter(|_| self.is_playing).filter_map(|player| Some((player, self.pads.of(player)?)))
    }

    fn hold_pad_keys(&self, player: usize, raw: &mut RawInput) {
        let Some(pad) = self.pads.of(player) else { return };
        let held = PadInput::ALL.iter().filter(|input| self.is_playing && input.is_button() && pad.is_down(**input));
        for name in held.map(|input| input.name()).chain([PadInput::CONNECTED]) {
            let _ = raw.hold(name, true);
        }
    }

    /// From 0 to 1.
    fn depth_on_pad(&self, player: usize, control: Control) -> f64 {
        let Some(pad) = self.pads.of(player).filter(|_| self.is_playing) else { return 0.0 };
        let depth = |binding: &Binding| match (binding.trigger, control) {
            (PhysicalInput::Pad(input), Control::Button(_)) => u8::from(pad.is_down(input)).into(),
            (PhysicalInput::Pad(input), _) => pad.value(input).into(),
            _ => 0.0,
        };
        self.bindings
            .iter()
            .filter(|binding| binding.is_for(player, control, Device::Pad))
            .map(depth)
            .fold(0.0, f64::max)
    }

    /// The keys of each player in the run who has any, and the pad of each who has one.
    pub fn legends(&self) -> Vec<String> {
        let describe =
            |binding: &Binding| match (binding.control.label(&self.controls), binding.trigger.label(&self.layout)) {
                (label, key) if label.eq_ignore_ascii_case(&key) => key,
                (label, key) => format!("{key} ({label})"),
            };
        let of_player = |player| {
            let is_own_key = |binding: &&Binding| binding.player == player && !binding.trigger.is_pad();
            let bound = self.bindings.iter().filter(is_own_key).map(describe);
            let raw = (self.controls.raw && player == 0).then(|| "any key but F1 to F12, and the mouse".to_owned());
            let keys = bound.chain(raw).collect::<Vec<_>>().join(", ");
            match self.pad_legend(player) {
                Some(pad) if keys.is_empty() => pad,
                Some(pad) => format!("{keys}\n{pad}"),
                None => keys,
            }
        };
        (0..self.players).map(of_player).filter(|legend| !legend.is_empty()).collect()
    }

    /// Only the first part of the pad for each control, to keep it short.
    fn pad_legend(&self, player: usize) -> Option<String> {
        let pad = self.pads.of(player)?;
        let describe = |control: Control| {
            let first = self.bindings.iter().find(|binding| binding.is_for(player, control, Device::Pad))?;
            Some(format!("{} ({})", first.trigger.label(&self.layout), control.label(&self.controls)))
        };
        let parts: Vec<_> = if self.controls.raw {
            vec!["any button".to_owned()]
        } else {
            bindings::all_controls(&self.controls).filter_map(describe).collect()
        };
        (!parts.is_empty()).then(|| format!("{}:  {}", pad.name, parts.join(", ")))
    }
}

impl InputDevice for Keyboard {
    fn has_fresh_press(&self) -> bool {
        let is_for_the_game = |player, input: PadInput| {
            let is_bound = |binding: &Binding| binding.player == player && binding.trigger == PhysicalInput::Pad(input);
            (self.controls.raw && input.is_button()) || self.bindings.iter().any(is_bound)
        };
        let has_pad_press = self.pads_in_play().any(|(player, pad)| {
            PadInput::ALL.iter().any(|input| pad.was_pressed(*input) && is_for_the_game(player, *input))
        });
        !self.tapped.is_empty() || self.raw.has_fresh_press() || has_pad_press
    }

    fn take_inputs(&mut self, players: usize, needs_pointer: bool) -> Vec<PlayerInput> {
        let mut active = std::mem::take(&mut self.tapped);
        active.extend(self.held.iter().map(|(_, binding)| *binding));
        let mut player_inputs = vec![PlayerInput::default(); players];
        for (player, player_input) in player_inputs.iter_mut().enumerate() {
            for control in bindings::all_controls(&self.controls) {
                let has_key = active.iter().any(|binding| binding.player == player && binding.control == control);
                let depth = if has_key { 1.0 } else { self.depth_on_pad(player, control) };
                control.press(&mut player_input.controller, depth);
            }
        }
        player_inputs[0].set_raw(self.raw.take());
        if self.controls.raw {
            for (player, player_input) in player_inputs.iter_mut().enumerate() {
                player_input.change_raw(|raw| self.hold_pad_keys(player, raw));
            }
        }
        self.pads.forget_presses();
        let is_clicking = active.iter().any(|binding| matches!(binding.trigger, PhysicalInput::Mouse(_)));
        if self.controls.pointer && (needs_pointer || is_clicking) {
            player_inputs[0].controller.set_pointer(self.pointer);
        }
        player_inputs
    }
}
