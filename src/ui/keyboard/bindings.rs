//! Which key or mouse button works which control, and the file in which users change that.
//!
//! A game's own keys are positions, so that WASD is the same shape on every keyboard. In a file, `@W`
//! is that position, and a plain `W` is whichever key types a W.

use std::collections::BTreeMap;
use std::path::Path;

use eframe::egui::{Key, PointerButton};
use serde::{Deserialize, Serialize};

use super::layout::{self, KeyboardLayout};
use crate::base::{Error, Output, files, words};
use crate::game::{Control, Controls, GameInfo};
use crate::inspect::ron_text;

const MOUSE_BUTTONS: [(&str, PointerButton); 2] =
    [("Click", PointerButton::Primary), ("RightClick", PointerButton::Secondary)];
const POSITION_PREFIX: char = '@';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhysicalInput {
    Position(Key),
    Label(Key),
    Mouse(PointerButton),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub player: usize,
    pub control: Control,
    pub trigger: PhysicalInput,
}

impl PhysicalInput {
    fn named(name: &str) -> Result<Self, Error> {
        if let Some(position) = name.strip_prefix(POSITION_PREFIX).filter(|rest| !rest.is_empty()) {
            return Self::named(position).map(Self::as_position);
        }
        let keys = || Key::ALL.iter().map(|key| (key.name(), Self::Label(*key)));
        let all = || keys().chain(MOUSE_BUTTONS.map(|(name, button)| (name, Self::Mouse(button))));
        let found = all().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, trigger)| trigger);
        found.or(Key::from_name(name).map(Self::Label)).ok_or_else(|| {
            let help = words::closest(name, all().map(|(name, _)| name)).map(|best| format!("Did you mean `{best}`?"));
            Error::new(format!("there is no key `{name}`"))
                .help(help.as_deref().unwrap_or("Keys are named like A, 1, Space, Left, Enter and Click."))
        })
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
        }
    }

    pub fn label(self, layout: &KeyboardLayout) -> String {
        match self {
            Self::Position(key) => layout.label_at(key),
            Self::Label(key) => layout::label(key),
            Self::Mouse(_) => self.name(),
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
    Ok(bindings)
}

pub fn triggers_of(bindings: &[Binding], player: usize, control: Control) -> Vec<PhysicalInput> {
    let own = bindings.iter().filter(|binding| binding.player == player && binding.control == control);
    own.map(|binding| binding.trigger).collect()
}

pub fn all_controls(controls: &Controls) -> impl Iterator<Item = Control> {
    let axes = (0..controls.axes.len()).flat_map(|axis| [Control::AxisDown(axis), Control::AxisUp(axis)]);
    (0..controls.buttons.len()).map(Control::Button).chain(axes)
}

/// The game's own keys, with those of each control that the file names replaced. The file need not exist.
pub fn load(info: &GameInfo, path: &Path) -> Result<Vec<Binding>, Error> {
    let mut bindings = defaults(info)?;
    if !path.exists() {
        return Ok(bindings);
    }
    let text = files::read_text(path)?;
    let place = |word: &str, error: Error| match text.find(&format!("\"{word}\"")) {
        Some(offset) => error.at_offset(&text, offset).in_file(path),
        None => error.in_file(path),
    };
    let file: BindingsFile = ron_text::parse(&text).map_err(|error| error.in_file(path))?;
    for (player, table) in file.players.into_iter().enumerate() {
        for (name, keys) in table {
            let control = Control::parse(&name, &info.controls).map_err(|error| place(&name, error))?;
            bindings.retain(|binding| binding.player != player || binding.control != control);
            for key in keys {
                bindings.push(Binding {
                    player,
                    control,
                    trigger: PhysicalInput::named(&key).map_err(|error| place(&key, error))?,
                });
            }
        }
    }
    Ok(bindings)
}

/// Changes only the entries that must change. A control that has the game's own keys gets none, so that
/// it can change with the game.
pub fn save(info: &GameInfo, path: &Path, wanted: &[Binding]) -> Result<(), Error> {
    let in_file = load(info, path)?;
    let usual = defaults(info)?;
    let old: BindingsFile =
        if path.exists() { ron_text::parse(&files::read_text(path)?)? } else { BindingsFile::default() };
    let mut new = old.clone();
    for player in 0..*info.players.end() {
        for control in all_controls(&info.controls) {
            let triggers = triggers_of(wanted, player, control);
            if triggers == triggers_of(&in_file, player, control) {
                continue;
            }
            new.players.resize(new.players.len().max(player + 1), BTreeMap::new());
            let table = &mut new.players[player];
            table.retain(|name, _| Control::parse(name, &info.controls) != Ok(control));
            if triggers != triggers_of(&usual, player, control) {
                table.insert(control.label(&info.controls), triggers.into_iter().map(PhysicalInput::name).collect());
            }
        }
    }

    let mut text = ron_text::pretty(&new)?;
    if path.exists() {
        let says_it = |patched: &str| ron_text::parse(patched).is_ok_and(|file: BindingsFile| file == new);
        text = ron_text::patched_file(path, &ron_text::pretty(&old)?, &text, says_it)?;
    }
    files::create_folder(files::folder_of(path))?;
    Output::file(path).write(text.as_bytes())
}
