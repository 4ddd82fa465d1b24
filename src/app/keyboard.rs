//! Keys: through the bindings table to the game's controls, or else to the debugger's commands.

use std::collections::BTreeMap;
use std::path::Path;

use eframe::egui::{Context, Event, Key, KeyboardShortcut, Modifiers, PointerButton};
use serde::{Deserialize, Serialize};

use super::command::Command;
use crate::base::{Error, files, words};
use crate::game::{Control, Controls, Facts, Frame, KeyBinding};
use crate::inspect::ron_text;

const MOUSE_BUTTONS: [(&str, PointerButton); 2] =
    [("Click", PointerButton::Primary), ("RightClick", PointerButton::Secondary)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Trigger {
    Key(Key),
    Mouse(PointerButton),
}

impl Trigger {
    fn named(name: &str) -> Result<Self, Error> {
        let keys = || Key::ALL.iter().map(|key| (key.name(), Self::Key(*key)));
        let all = || keys().chain(MOUSE_BUTTONS.map(|(name, button)| (name, Self::Mouse(button))));
        let found = all().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, trigger)| trigger);
        found.or(Key::from_name(name).map(Self::Key)).ok_or_else(|| {
            let mend = words::closest(name, all().map(|(name, _)| name)).map(|best| format!("Did you mean `{best}`?"));
            Error::new(format!("there is no key `{name}`"))
                .mend(mend.as_deref().unwrap_or("Keys are named like A, 1, Space, Left, Enter and Click."))
        })
    }
}

/// Who the keys are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    Dialog,
    TextField,
    Game,
    /// A button or the like, reached with Tab, which needs Space and the arrows.
    Widget,
    Debugger,
}

impl Focus {
    pub fn of(ctx: &Context, has_dialog: bool, is_live: bool) -> Self {
        match () {
            () if has_dialog => Self::Dialog,
            () if ctx.text_edit_focused() => Self::TextField,
            () if is_live => Self::Game,
            () if ctx.egui_wants_keyboard_input() => Self::Widget,
            () => Self::Debugger,
        }
    }

    fn allows(self, key: Key, modifiers: Modifiers) -> bool {
        let is_function_key = key.name().starts_with('F') && key != Key::F;
        match self {
            Self::Dialog => false,
            Self::TextField => is_function_key || (modifiers.command && !matches!(key, Key::Z | Key::Y)),
            Self::Widget | Self::Game => !matches!(key, Key::Space | Key::ArrowLeft | Key::ArrowRight),
            Self::Debugger => true,
        }
    }
}

struct Bound {
    trigger: Trigger,
    binding: KeyBinding,
    is_down: bool,
    /// Pressed since the last tick. Without this, a tap between two ticks would be lost.
    is_latched: bool,
}

#[derive(Default)]
pub struct Keyboard {
    bound: Vec<Bound>,
    pub controls: Controls,
    /// The keys of players who are not in the run are free for shortcuts.
    players: usize,
    /// In the world, while it is over the game.
    pub pointer: Option<[f64; 2]>,
}

#[derive(Serialize, Deserialize)]
pub struct BindingsFile {
    /// For each player, the keys of each control.
    pub players: Vec<BTreeMap<String, Vec<String>>>,
}

/// A misnamed default key is the programmer's mistake, and should show on the first start.
pub fn check_names(facts: &Facts) -> Result<(), Error> {
    Keyboard::new(facts, None).map(drop).map_err(|error| error.during(format!("in the spec of `{}`", facts.name)))
}

impl Keyboard {
    /// The game's default keys, with those of each control that `file` names replaced.
    pub fn new(facts: &Facts, file: Option<&Path>) -> Result<Self, Error> {
        let mut bindings = facts.bindings.0.clone();
        if let Some(path) = file {
            rebind(&mut bindings, &files::read_text(path)?, &facts.controls).map_err(|error| error.in_file(path))?;
        }
        let bind = |binding: KeyBinding| {
            Ok(Bound { trigger: Trigger::named(&binding.key)?, binding, is_down: false, is_latched: false })
        };
        Ok(Self {
            bound: bindings.into_iter().map(bind).collect::<Result<_, Error>>()?,
            controls: facts.controls.clone(),
            pointer: None,
            players: 1,
        })
    }

    pub fn keep_players(&mut self, players: usize) {
        self.players = players;
    }

    /// Takes the other's bindings, unless they are the same, in which case keys stay held.
    pub fn adopt(&mut self, other: Self) {
        if !self.bindings().eq(other.bindings()) {
            self.bound = other.bound;
        }
    }

    pub fn bindings(&self) -> impl Iterator<Item = &KeyBinding> {
        self.bound.iter().map(|bound| &bound.binding)
    }

    /// Takes this frame's key events for the game or for commands, and leaves the rest to the widgets.
    pub fn read(&mut self, ctx: &Context, focus: Focus) -> Vec<Command> {
        let mut commands = Vec::new();
        ctx.input_mut(|input| {
            input.events.retain(|event| match *event {
                Event::Key { key, pressed, modifiers, repeat, .. } => {
                    let is_for_game = focus == Focus::Game && !modifiers.command;
                    let is_bound =
                        (is_for_game || !pressed) && self.set(Trigger::Key(key), pressed, pressed && !repeat);
                    if is_bound && is_for_game {
                        return false;
                    }
                    let command = command_for(key, modifiers).filter(|_| pressed && focus.allows(key, modifiers));
                    commands.extend(command.filter(|command| {
                        !repeat || matches!(command, Command::Step(_) | Command::Undo | Command::Redo)
                    }));
                    command.is_none()
                }
                Event::PointerButton { button, pressed, .. } => {
                    let is_down = pressed && self.pointer.is_some();
                    self.set(Trigger::Mouse(button), is_down, is_down);
                    true
                }
                Event::WindowFocused(false) => {
                    self.release_all();
                    true
                }
                _ => true,
            });
        });
        if focus != Focus::Game {
            self.release_all();
        }
        commands
    }

    /// Returns whether the trigger is bound.
    fn set(&mut self, trigger: Trigger, is_down: bool, is_fresh: bool) -> bool {
        let mut is_bound = false;
        for bound in
            self.bound.iter_mut().filter(|bound| bound.trigger == trigger && bound.binding.player < self.players)
        {
            (bound.is_down, is_bound) = (is_down, true);
            bound.is_latched |= is_fresh;
        }
        is_bound
    }

    fn release_all(&mut self) {
        self.bound.iter_mut().for_each(|bound| (bound.is_down, bound.is_latched) = (false, false));
    }

    pub fn has_fresh_press(&self) -> bool {
        self.bound.iter().any(|bound| bound.is_latched)
    }

    pub fn uses_the_mouse(&self) -> bool {
        self.bound.iter().any(|bound| matches!(bound.trigger, Trigger::Mouse(_)))
    }

    /// The input for one tick.
    pub fn take_frames(&mut self, players: usize, needs_pointer: bool) -> Vec<Frame> {
        let is_clicking = self
            .bound
            .iter()
            .any(|bound| matches!(bound.trigger, Trigger::Mouse(_)) && (bound.is_down || bound.is_latched));
        let (mut frames, mut pressed) = (vec![Frame::default(); players], Vec::new());
        for bound in &mut self.bound {
            let control = (bound.binding.player, bound.binding.control);
            if (std::mem::take(&mut bound.is_latched) | bound.is_down) && !pressed.contains(&control) {
                pressed.push(control);
            }
        }
        for (player, control) in pressed.into_iter().filter(|(player, _)| *player < players) {
            control.press(&mut frames[player].pad);
        }
        frames[0].pad.set_pointer(self.pointer.filter(|_| self.controls.pointer && (needs_pointer || is_clicking)));
        frames
    }

    /// The keys of each player in the run who has any.
    pub fn legends(&self) -> Vec<String> {
        let describe = |binding: &KeyBinding| match (binding.control.label(&self.controls), key_label(&binding.key)) {
            (label, key) if label.eq_ignore_ascii_case(key) => key.to_owned(),
            (label, key) => format!("{key} ({label})"),
        };
        let of_player = |player| {
            self.bindings().filter(|binding| binding.player == player).map(describe).collect::<Vec<_>>().join(", ")
        };
        (0..self.players).map(of_player).filter(|legend| !legend.is_empty()).collect()
    }
}

/// Punctuation as it is printed on the key.
pub fn key_label(name: &str) -> &str {
    Key::from_name(name).map(Key::symbol_or_name).filter(|symbol| symbol.is_ascii()).unwrap_or(name)
}

fn command_for(key: Key, modifiers: Modifiers) -> Option<Command> {
    let is_pressed =
        |shortcut: &KeyboardShortcut| shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers);
    Command::all().find(|command| command.shortcuts().iter().any(is_pressed))
}

fn rebind(bindings: &mut Vec<KeyBinding>, text: &str, controls: &Controls) -> Result<(), Error> {
    let place = |word: &str, error: Error| match text.find(&format!("\"{word}\"")) {
        Some(offset) => error.at_offset(text, offset),
        None => error,
    };
    for (player, table) in ron_text::parse::<BindingsFile>(text)?.players.into_iter().enumerate() {
        for (name, keys) in table {
            let control = Control::parse(&name, controls).map_err(|error| place(&name, error))?;
            keys.iter().try_for_each(|key| Trigger::named(key).map(drop).map_err(|error| place(key, error)))?;
            bindings.retain(|binding| (binding.player, binding.control) != (player, control));
            bindings.extend(keys.into_iter().map(|key| KeyBinding { player, key, control }));
        }
    }
    Ok(())
}
