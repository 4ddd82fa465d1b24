//! Which key, mouse button or part of a gamepad works which control, and the file in which users change that.
//!
//! A game's own keys are positions, so that WASD is the same shape on every keyboard. In a file, `@W`
//! is that position, and a plain `W` is whichever key types a W. A player's pad bindings are for that player's own pad.

use std::collections::BTreeMap;
use std::path::Path;

use eframe::egui::{Key, PointerButton};
use serde::{Deserialize, Serialize};

use super::layout::{self, KeyboardLayout};
use super::pad::{self, PadInput};
use crate::base::{Error, Output, disk, files, words};
use crate::game::{Control, Controls, GameInfo};
use crate::inspect::ron_text;

const MOUSE_BUTTONS: [(&str, PointerButton); 2] =
    [("Click", PointerButton::Primary), ("RightClick", PointerButton::Secondary)];
const POSITION_PREFIX: char = '@';
/// In a file, a control that is not given a part of a pad keeps the game's own, unless it is given this.
const NO_PAD: &str = "NoPad";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhysicalInput {
    Position(Key),
    Label(Key),
    Mouse(PointerButton),
    Pad(PadInput),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub player: usize,
    pub control: Control,
    pub trigger: PhysicalInput,
}

/// The mouse counts with the keyboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    #[default]
    Keyboard,
    Pad,
}

impl Binding {
    pub fn is_for(&self, player: usize, control: Control, device: Device) -> bool {
        self.player == player && self.control == control && self.trigger.is_pad() == (device == Device::Pad)
    }
}

impl PhysicalInput {
    fn named(name: &str) -> Result<Self, Error> {
        if let Some(position) = name.strip_prefix(POSITION_PREFIX).filter(|rest| !rest.is_empty()) {
            return Self::named(position).map(Self::as_position);
        }
        let keys = || Key::ALL.iter().map(|key| (key.name(), Self::Label(*key)));
        let pad = || PadInput::ALL.iter().map(|input| (input.name(), Self::Pad(*input)));
        let all = || keys().chain(MOUSE_BUTTONS.map(|(name, button)| (name, Self::Mouse(button)))).chain(pad());
        let found = all().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, trigger)| trigger);
        found.or(Key::from_name(name).map(Self::Label)).ok_or_else(|| {
            let help = words::closest(name, all().map(|(name, _)| name)).map(|best| format!("Did you mean `{best}`?"));
            let examples =
                "Keys are named like A, 1, Space, Left, Enter and Click, and a pad's like PadSouth and PadDPadUp.";
            Error::new(format!("there is no key `{name}`")).help(help.as_deref().unwrap_or(examples))
        })
    }

    pub fn is_pad(self) -> bool {
        matches!(self, Self::Pad(_))
    }

    /// Space, the arrows and their like are wherever the user has put them.
    fn as_position(self) -> Self {
        match self {
            Self::Label(key) if layout::is_position(key) => Self::Position(key),
            other => other,
        }
    }

    pub(super) fn name(self) -> String {
        match self {
            Self::Position(key) => format!("{POSITION_PREFIX}{}", key.name()),
            Self::Label(key) => key.name().to_owned(),
            Self::Mouse(button) => MOUSE_BUTTONS[usize::from(button != PointerButton::Primary)].0.to_owned(),
            Self::Pad(input) => input.name().to_owned(),
        }
    }

    pub fn label(self, layout: &KeyboardLayout) -> String {
        match self {
            Self::Position(key) => layout.label_at(key),
            Self::Label(key) => layout::label(key),
            Self::Mouse(_) => self.name(),
            Self::Pad(input) => input.label().to_owned(),
        }
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct BindingsFile {
    /// For each player, the keys of each control.
    players: Vec<BTreeMap<String, Vec<String>>>,
}

pub fn defaults(info: &GameInfo) -> Result<Vec<Binding>, Error> {
    let mut bindings = Vec::new();
    for binding in &info.bindings.0 {
        let trigger = PhysicalInput::named(&binding.key)
            .map_err(|error| error.during(format!("in the spec of `{}`", info.name)))?;
        bindings.push(Binding { player: binding.player, control: binding.control, trigger: trigger.as_position() });
    }
    let (pads, keys): (Vec<_>, Vec<_>) = bindings.into_iter().partition(|binding| binding.trigger.is_pad());
    let pads = (0..*info.players.end()).flat_map(|player| pad_bindings(info, player, &pads, &keys));
    Ok(keys.iter().copied().chain(pads).collect())
}

/// What the game declares for this player, or else for the first, or else a guess.
fn pad_bindings(info: &GameInfo, player: usize, declared: &[Binding], keys: &[Binding]) -> Vec<Binding> {
    let declared_for = |player| {
        declared.iter().filter(move |binding| binding.player == player).filter_map(|binding| match binding.trigger {
            PhysicalInput::Pad(input) => Some((binding.control, input)),
            _ => None,
        })
    };
    let own: Vec<_> = declared_for(player).collect();
    let inherited = declared_for(0).filter(|first| own.iter().all(|own| own.0 != first.0 && own.1 != first.1));
    let bound = own.iter().copied().chain(inherited).collect();

    let first_players = || keys.iter().filter(|binding| binding.player == 0);
    let key_of = |binding: &Binding| match binding.trigger {
        PhysicalInput::Position(key) | PhysicalInput::Label(key) => Some((binding.control, key)),
        _ => None,
    };
    let keys: Vec<_> = first_players().filter_map(key_of).collect();
    // A pad cannot point at what such a button would click.
    let needs_pointer = |control: &Control| {
        let is_clicked = first_players().any(|binding| binding.control == *control);
        info.controls.pointer && is_clicked && keys.iter().all(|(own, _)| own != control)
    };
    let controls: Vec<_> = all_controls(&info.controls).filter(|control| !needs_pointer(control)).collect();
    let guessed = pad::guess_bindings(info, &controls, &keys, bound);
    guessed
        .into_iter()
        .map(|(control, input)| Binding { player, control, trigger: PhysicalInput::Pad(input) })
        .collect()
}

pub fn triggers_of(bindings: &[Binding], player: usize, control: Control, device: Device) -> Vec<PhysicalInput> {
    let own = bindings.iter().filter(|binding| binding.is_for(player, control, device));
    own.map(|binding| binding.trigger).collect()
}

pub fn all_controls(controls: &Controls) -> impl Iterator<Item = Control> {
    let axes = (0..controls.axes.len()).flat_map(|axis| [Control::AxisDown(axis), Control::AxisUp(axis)]);
    (0..controls.buttons.len()).map(Control::Button).chain(axes)
}

/// The game's own keys, with those of each control that the file names replaced. The file need not exist.
pub fn load(info: &GameInfo, path: &Path) -> Result<Vec<Binding>, Error> {
    let mut bindings = defaults(info)?;
    if !disk::exists(path) {
        return Ok(bindings);
    }
    let text = files::read_text(path)?;
    let place = |word: &str, error: Error| match text.find(&format!("\"{word}\"")) {
        Some(offset) => error.at_offset(&text, offset).in_file(path),
        None => error.in_file(path),
    };
    let file: BindingsFile = ron_text::parse(&text).map_err(|error| error.in_file(path))?;
    for (player, table) in file.players.into_iter().enumerate() {
        let mut named = Vec::new();
        for (name, keys) in table {
            let control = Control::parse(&name, &info.controls).map_err(|error| place(&name, error))?;
            bindings.retain(|binding| !binding.is_for(player, control, Device::Keyboard));
            named.retain(|binding: &Binding| binding.control != control);
            for key in keys {
                let trigger = (!key.eq_ignore_ascii_case(NO_PAD)).then(|| PhysicalInput::named(&key));
                let trigger = trigger.transpose().map_err(|error| place(&key, error))?;
                if trigger.is_none_or(PhysicalInput::is_pad) {
                    // The game's own binding of this part of the pad may be a guess, and must not fire too.
                    let is_taken = |binding: &Binding| binding.player == player && Some(binding.trigger) == trigger;
                    bindings.retain(|binding| !binding.is_for(player, control, Device::Pad) && !is_taken(binding));
                }
                named.extend(trigger.map(|trigger| Binding { player, control, trigger }));
            }
        }
        bindings.extend(named);
    }
    Ok(bindings)
}

/// Changes only the entries that must change. A control that has the game's own keys gets none, so that
/// it can change with the game.
pub fn save(info: &GameInfo, path: &Path, wanted: &[Binding]) -> Result<(), Error> {
    let in_file = load(info, path)?;
    let usual = defaults(info)?;
    let old: BindingsFile =
        if disk::exists(path) { ron_text::parse(&files::read_text(path)?)? } else { BindingsFile::default() };
    let mut new = old.clone();
    for player in 0..*info.players.end() {
        for control in all_controls(&info.controls) {
            let triggers_in =
                |bindings| [Device::Keyboard, Device::Pad].map(|device| triggers_of(bindings, player, control, device));
            if triggers_in(wanted) == triggers_in(&in_file) {
                continue;
            }
            new.players.resize(new.players.len().max(player + 1), BTreeMap::new());
            let table = &mut new.players[player];
            table.retain(|name, _| Control::parse(name, &info.controls) != Ok(control));
            if let Some(names) = entry(triggers_in(wanted), triggers_in(&usual)) {
                table.insert(control.label(&info.controls), names);
            }
        }
    }

    let mut text = ron_text::pretty(&new)?;
    if disk::exists(path) {
        let says_it = |patched: &str| ron_text::parse(patched).is_ok_and(|file: BindingsFile| file == new);
        text = ron_text::patched_file(path, &ron_text::pretty(&old)?, &text, says_it)?;
    }
    files::create_folder(files::folder_of(path))?;
    Output::file(path).write(text.as_bytes())
}

/// What a file must say of a control, given its keys and its parts of a pad.
fn entry(
    [keys, pad]: [Vec<PhysicalInput>; 2],
    [usual_keys, usual_pad]: [Vec<PhysicalInput>; 2],
) -> Option<Vec<String>> {
    let mut names: Vec<_> = keys.iter().map(|key| key.name()).collect();
    if pad == usual_pad {
        return (keys != usual_keys).then_some(names);
    }
    names.extend(pad.iter().map(|input| input.name()));
    names.extend(pad.is_empty().then(|| NO_PAD.to_owned()));
    Some(names)
}
