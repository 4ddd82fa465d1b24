//! What can be done to the selected ticks. The clipboard holds them as lines of an input script.

use eframe::egui::Ui;

use crate::base::{Error, TickRange};
use crate::model::{Gesture, InputEdit, WorkspaceCommand};
use crate::session::Inputs;
use crate::session::script::{self, ScriptParser};
use crate::ui::view::View;

#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    Copy,
    Cut,
    /// Over the ticks from the selection's first on.
    Paste(String),
    /// Before the selection.
    PasteBetween(String),
    Repeat,
    Clear,
    Delete,
}

impl Operation {
    /// Returns the ticks that are selected afterwards.
    pub fn apply(self, ui: &Ui, view: &mut View<'_>, ticks: TickRange) -> Result<TickRange, Error> {
        let (Some(session), backend) = (view.work.session(), view.work.backend()) else { return Ok(ticks) };
        let history = session.history();
        let controls = &session.game.controls;
        let players = history.start.players;
        let mut selected = Inputs::new(players);
        selected.append(&history.inputs, ticks);
        if matches!(self, Self::Copy | Self::Cut) {
            ui.copy_text(script::lines(&selected, controls).collect::<Vec<_>>().join("\n"));
        }
        let parse = |text: &str| {
            let parser = ScriptParser { controls, backend: backend.as_deref(), players };
            let inputs = parser.parse(text).map_err(|error| error.during("the clipboard holds no inputs"))?;
            history.inputs.check_room_for(inputs.last_tick().0).map(|()| inputs)
        };
        let mut inputs = Inputs::new(players);
        let removed = match self {
            Self::Copy => return Ok(ticks),
            Self::Cut | Self::Delete => ticks.count(),
            Self::Paste(text) => {
                inputs = parse(&text)?;
                inputs.last_tick().0
            }
            Self::PasteBetween(text) => {
                inputs = parse(&text)?;
                0
            }
            Self::Repeat => {
                inputs = selected;
                0
            }
            Self::Clear => {
                inputs.push(&[], ticks.count());
                ticks.count()
            }
        };
        let now_selected = TickRange::new(ticks.from, ticks.from + inputs.last_tick().0.saturating_sub(1));
        view.send(WorkspaceCommand::EditInputs(
            InputEdit::Splice { first: ticks.from, removed, inputs },
            Gesture::Begins,
        ));
        Ok(now_selected)
    }
}
