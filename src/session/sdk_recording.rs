//! Reading the JSON Lines that an SDK writes during real play. `docs/protocol.md` has the format.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::file::Ending;
use super::samples::{Sample, Samples};
use super::{GameHeader, Mark, Screenshot, Session};
use crate::base::{Error, Tick, words};
use crate::inspect::{CborValue, HashRules, Value, state_hash};
use crate::protocol::{Base64, Description, HeldInputs, WireChange, WireFault, WireInput, WireSetup, WireValue};
use crate::sim::{Crash, Edit, Phase};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Version {
    tickscope_recording: u32,
}

#[derive(Deserialize)]
struct FirstLine {
    game: Description,
    setup: WireSetup,
    #[serde(default)]
    system: String,
}

/// Any later line. Its keys say which kind it is.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    ticks: Option<u32>,
    inputs: Vec<WireInput>,
    tick: Option<Tick>,
    view: WireValue,
    edit: Option<WireChange>,
    mark: Option<String>,
    png: Option<Base64>,
    fault: Option<WireFault>,
    end: bool,
}

struct Reader {
    session: Session,
    hash_rules: HashRules,
    samples: Vec<Sample>,
    has_ended: bool,
}

pub fn read(text: &str) -> Result<(Session, Ending), Error> {
    let mut lines = (1..).zip(text.split_inclusive('\n')).filter(|(_, line)| !line.trim().is_empty());
    let (number, first) = lines.next().unwrap_or_default();
    let mut reader = Reader::new(first).map_err(|error| error.at_line(number))?;
    let mut at_byte = first.len();
    for (number, text) in lines {
        match parse(text) {
            Err(_) if !text.ends_with('\n') && !reader.has_ended => break,
            line => line.and_then(|line| reader.absorb(line)).map_err(|error| error.at_line(number))?,
        }
        at_byte += text.len();
    }
    let Reader { mut session, samples, has_ended, .. } = reader;
    let history = session.history_mut();
    history.samples = Samples { views: samples.into(), played_until: Some(history.last_tick()) };
    Ok((session, if has_ended { Ending::Complete } else { Ending::Open { at_byte } }))
}

fn parse<T: DeserializeOwned>(line: &str) -> Result<T, Error> {
    serde_json::from_str(line).map_err(|error| {
        Error::new(format!("this is not a line of a recording: {}", words::json_problem(&error)))
            .help("Copy the file again, or delete this line and all after it to open the rest.")
    })
}

impl Reader {
    fn new(first_line: &str) -> Result<Self, Error> {
        let Version { tickscope_recording: version } = parse(first_line)?;
        if version != VERSION {
            let problem = format!("it is a recording of version {version}, and this program reads version {VERSION}");
            return Err(Error::new(problem).help("Open it with a newer Tickscope."));
        }
        let FirstLine { game, setup, system } = parse(first_line)?;
        let info = game.info()?;
        let start = setup.into_start(None)?;
        if !info.players.contains(&start.players) {
            return Err(Error::new(format!("{} cannot be played by {}", info.name, start.players)));
        }
        let session = Session::starting(&info, start);
        Ok(Self {
            session: Session { game: GameHeader { system, ..session.game }, ..session },
            hash_rules: HashRules::new(&info.schema.unhashed, &info.schema.unordered),
            samples: Vec::new(),
            has_ended: false,
        })
    }

    fn absorb(&mut self, line: Line) -> Result<(), Error> {
        if self.has_ended {
            return Err(Error::new("the recording goes on after its end").help("Keep each recording in its own file."));
        }
        let now = self.session.history().last_tick();
        match line {
            Line { ticks: Some(ticks), inputs, .. } => self.add_steps(&HeldInputs { ticks, inputs })?,
            Line { tick: Some(tick), view: WireValue(view), .. } => self.add_sample(tick, &view)?,
            Line { edit: Some(change), .. } => {
                self.session.history_mut().restore_edit(Edit { tick: now, change: change.into_change()? });
            }
            Line { mark: Some(text), png, .. } => {
                let screenshot = png.map(|Base64(png)| Screenshot::from_png(png));
                self.session.branch_mut().marks.push(Mark { tick: now, text, screenshot });
            }
            Line { fault: Some(fault), .. } => {
                let phase = if now == Tick::ZERO { Phase::New } else { Phase::Step };
                self.session.history_mut().crash = Some(Crash { tick: now, fault: fault.into_fault(phase) });
            }
            Line { end, .. } => self.has_ended = end,
        }
        Ok(())
    }

    fn add_steps(&mut self, steps: &HeldInputs) -> Result<(), Error> {
        let inputs = steps.player_inputs(&self.session.game.controls)?;
        let history = self.session.history_mut();
        if inputs.len() != history.start.players {
            let players = words::counted(history.start.players, "player");
            return Err(Error::new(format!("it has {} for {players}", words::counted(inputs.len(), "input"))));
        }
        if history.crash.is_some() {
            return Err(Error::new("it has steps after its fault"));
        }
        history.inputs.push_checked(&inputs, steps.ticks)
    }

    fn add_sample(&mut self, tick: Tick, view: &Value) -> Result<(), Error> {
        let history = self.session.history();
        let now = history.last_tick();
        if tick != now {
            return Err(Error::new(format!("this view is of tick {tick}, but the steps before it reach tick {now}"))
                .help("Lines are missing or repeated. Copy the file again."));
        }
        // After an edit, the state is no longer the one that this tick's step led to.
        let is_new = self.samples.last().is_none_or(|last| last.tick < tick);
        if is_new && history.edits_at(tick).is_empty() {
            let checksum = state_hash(view, &self.hash_rules, history.hash);
            self.samples.push(Sample { tick, checksum, view: CborValue::of(view)? });
        }
        Ok(())
    }
}
