//! Input scripts: each line is a number of ticks and what is held for them.

#[cfg(feature = "cli")]
use std::fmt::Write;

use super::Inputs;
use crate::base::{Error, words};
use crate::game::{Controls, PlayerInput, RAW_INPUT_NAMES, RawInput};
use crate::sim::Backend;

/// In seconds: as many microseconds as 32 bits hold.
const MAX_TIME_STEP: f64 = u32::MAX as f64 / 1e6;

pub struct ScriptParser<'a> {
    pub controls: &'a Controls,
    /// Checks commands. Without it, whatever is not a control is taken for one.
    pub backend: Option<&'a dyn Backend>,
    pub players: usize,
}

impl ScriptParser<'_> {
    pub fn parse(&self, script: &str) -> Result<Inputs, Error> {
        let mut inputs = Inputs::new(self.players);
        let commands = self.backend.map(Backend::command_names).unwrap_or_default();
        for (index, line) in script.lines().enumerate() {
            let placed = |(offset, error): (usize, Error)| error.at(index + 1, line[..offset].chars().count() + 1);
            self.parse_line(line, &commands, &mut inputs).map_err(placed)?;
        }
        Ok(inputs)
    }

    /// A line without its number of ticks.
    #[cfg(feature = "window")]
    pub fn parse_tick(&self, text: &str) -> Result<Vec<PlayerInput>, Error> {
        let mut inputs = Inputs::new(self.players);
        let commands = self.backend.map(Backend::command_names).unwrap_or_default();
        self.parse_line(&format!("1 {text}"), &commands, &mut inputs).map_err(|(_, error)| error)?;
        Ok(inputs.at(inputs.last_tick()).to_vec())
    }

    fn parse_line(&self, line: &str, commands: &[String], inputs: &mut Inputs) -> Result<(), (usize, Error)> {
        let mut words = split(line).into_iter();
        let Some((offset, count)) = words.next() else { return Ok(()) };
        let ticks = count.parse::<u64>().map_err(|_| {
            let error = Error::new(format!("a line starts with a whole number of ticks, not `{count}`"));
            (offset, error.help("Write it like `20 right`."))
        })?;
        let mut player_inputs = vec![PlayerInput::default(); self.players];
        let mut player = 0;
        for (offset, word) in words {
            match (word, player_inputs.get_mut(player)) {
                ("|", _) => player += 1,
                (_, Some(player_input)) => {
                    self.parse_word(word, commands, player_input).map_err(|error| (offset, error))?
                }
                (_, None) => {
                    let error =
                        Error::new(format!("this is for player {}, but the run has {}", player + 1, self.players));
                    return Err((offset, error.help(format!("Add --players {}, or remove a `|`.", player + 1))));
                }
            }
        }
        inputs.push_checked(&player_inputs, ticks.try_into().unwrap_or(u32::MAX)).map_err(|error| (offset, error))
    }

    fn parse_word(&self, word: &str, commands: &[String], player_input: &mut PlayerInput) -> Result<(), Error> {
        let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let is_command = commands.iter().any(|command| command == word);
        let in_any_case = || self.controls.names().find(|own| !is_command && own.eq_ignore_ascii_case(name));
        let control =
            self.controls.names().find(|own| *own == name).or_else(|| self.backend.and_then(|_| in_any_case()));
        match (control.and_then(|name| self.controls.button(name)), control.and_then(|name| self.controls.axis(name))) {
            (Some(button), _) if value.is_none() => player_input.controller.hold(button, true),
            (Some(_), _) => return Err(Error::new(format!("`{name}` is a button")).help("Write its name alone.")),
            (_, Some(axis)) => player_input.controller.set_axis(axis, parse_axis(name, value)?),
            _ if name == "pointer" && self.controls.pointer => {
                player_input.controller.set_pointer(Some(parse_point(name, value)?))
            }
            _ if self.controls.raw && RAW_INPUT_NAMES.contains(&name) => {
                player_input.change_raw(|raw| parse_raw(name, value, raw))?
            }
            _ => player_input.commands.push(self.parse_command(word, name, commands)?),
        }
        Ok(())
    }

    fn parse_command(&self, word: &str, name: &str, commands: &[String]) -> Result<String, Error> {
        let Some(backend) = self.backend else { return Ok(word.to_owned()) };
        backend.parse_command(word).map_err(|error| {
            if RAW_INPUT_NAMES.contains(&name) && word != name {
                Error::new(format!("`{name}=` is raw input, which the game does not take"))
                    .help("Declare raw input with its other controls; in Rust, by `Spec::raw_input`.")
            } else if words::is_identifier(name) && !commands.iter().any(|command| command == name) {
                let known = self.controls.names().chain(commands.iter().map(String::as_str));
                let known = known.chain(self.controls.other_names().map(|name| -> &str { name }));
                Error::new(format!("the game has no command `{name}`")).help(words::suggest(name, known))
            } else {
                error.during(format!("the command `{word}`"))
            }
        })
    }
}

fn parse_axis(name: &str, value: Option<&str>) -> Result<f64, Error> {
    let invalid = || {
        Error::new(format!("`{name}` is an axis, and needs a value from -1 to 1"))
            .help(format!("Write it like `{name}=-0.5`."))
    };
    value.and_then(|value| value.parse().ok()).filter(|value| (-1.0..=1.0).contains(value)).ok_or_else(invalid)
}

fn parse_raw(name: &str, value: Option<&str>, raw: &mut RawInput) -> Result<(), Error> {
    let needs = |what: &str, example: &str| {
        Error::new(format!("`{name}` needs {what}")).help(format!("Write it like `{name}={example}`."))
    };
    match name {
        "key" => raw.hold(value.ok_or_else(|| needs("a name", "Space"))?, true)?,
        "motion" => raw.set_motion(parse_point(name, value)?),
        "wheel" => raw.set_wheel(parse_point(name, value)?),
        "text" => {
            let text: Option<String> = value.and_then(|value| serde_json::from_str(value).ok());
            raw.text += &text.ok_or_else(|| needs("a string as JSON writes it", "\"hello\""))?;
        }
        _ => {
            let seconds =
                value.and_then(|value| value.parse().ok()).filter(|seconds| (0.0..=MAX_TIME_STEP).contains(seconds));
            raw.set_time_step(Some(seconds.ok_or_else(|| needs("a number of seconds from 0 to 4294", "0.016"))?));
        }
    }
    Ok(())
}

fn parse_point(name: &str, value: Option<&str>) -> Result<[f64; 2], Error> {
    let coordinate = |text: &str| text.trim().parse().ok().filter(|value: &f64| value.is_finite());
    let pair = value.and_then(|value| value.strip_prefix('(')?.strip_suffix(')')?.split_once(','));
    pair.and_then(|(x, y)| Some([coordinate(x)?, coordinate(y)?])).ok_or_else(|| {
        Error::new(format!("the {name} needs two coordinates")).help(format!("Write it like `{name}=(40, 12.5)`."))
    })
}

/// The words of a line with their offsets, up to its comment. Brackets and quotes hold a word together.
fn split(line: &str) -> Vec<(usize, &str)> {
    let mut words = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut quote = None;
    let mut escaped = false;
    for (offset, character) in line.char_indices() {
        match (quote, character) {
            (Some(_), _) if escaped => escaped = false,
            (Some(_), '\\') => escaped = true,
            (Some(open), _) if character == open => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) if depth == 0 && (character.is_whitespace() || matches!(character, '#' | '|' | ',' | ';')) => {
                words.push((start, &line[start..offset]));
                if character == '|' {
                    words.push((offset, "|"));
                }
                start = if character == '#' { line.len() } else { offset + character.len_utf8() };
                if character == '#' {
                    break;
                }
            }
            _ => {}
        }
    }
    words.push((start, &line[start..]));
    words.retain(|(_, word)| !word.is_empty());
    words
}

#[cfg(feature = "cli")]
pub fn lines<'a>(inputs: &'a Inputs, controls: &'a Controls) -> impl Iterator<Item = String> + 'a {
    inputs.runs().map(|(run, player_inputs)| {
        format!("{} {}", run.count(), describe(player_inputs, controls)).trim_end().to_owned()
    })
}

/// One tick's input as a script writes it.
#[cfg(feature = "cli")]
pub fn describe(player_inputs: &[PlayerInput], controls: &Controls) -> String {
    let mut text = String::new();
    for (player, player_input @ PlayerInput { controller, commands, .. }) in player_inputs.iter().enumerate() {
        let buttons = controls
            .buttons
            .iter()
            .enumerate()
            .filter(|(index, _)| controller.is_held(*index))
            .map(|(_, name)| name.to_string());
        let axes = controls.axes.iter().enumerate().filter(|(index, _)| controller.axis(*index) != 0.0);
        let axes = axes.map(|(index, name)| format!("{name}={}", controller.axis(index)));
        let pointer = controller.pointer().map(|[x, y]| format!("pointer=({x}, {y})"));
        let separator = (player > 0).then(|| "|".to_owned());
        let controls = separator.into_iter().chain(buttons).chain(axes).chain(pointer);
        for word in controls.chain(player_input.raw().words()).chain(commands.iter().cloned()) {
            let _ = write!(text, "{word} ");
        }
    }
    text.trim_end_matches([' ', '|']).to_owned()
}
