//! A search for inputs, run from the window. What it finds becomes a branch.

use std::sync::Arc;

use eframe::egui::Context;

use super::Workspace;
use crate::analysis::explore::{Exploration, Heat, Quest, explore};
use crate::app::task::Task;
use crate::base::{Error, Tick, TickRange};
use crate::condition::Expression;
use crate::session::History;

/// The heat map's cells across what the game shows.
const HEAT_CELLS_ACROSS: f64 = 64.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Errand {
    pub goal: String,
    pub features: Vec<String>,
    pub most_ticks: u64,
    pub from: Departure,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Departure {
    /// A new game, on the level and tuning that are in force.
    #[default]
    Start,
    Cursor,
}

pub struct Expedition {
    pub goal: String,
    pub heat: Option<Arc<Heat>>,
    pub task: Option<Task<Exploration>>,
    pub result: Option<Result<Exploration, Error>>,
    base: Arc<History>,
}

impl Workspace {
    pub(super) fn explore(&mut self, errand: &Errand, ctx: &Context) -> Result<(), Error> {
        self.seek(self.cursor());
        let Some(timeline) = self.source().timeline() else { return Ok(()) };
        let (vocabulary, history) = (timeline.vocabulary(), &timeline.history);
        let base = Arc::new(match errand.from {
            Departure::Start => History::new(history.start_in_force(self.cursor() + 1), timeline.shape()),
            Departure::Cursor => history.until(self.cursor()),
        });
        let seen = self.shot.as_ref().and_then(|shot| shot.scene.camera.or_else(|| shot.scene.bounds()));
        let cell =
            seen.map(|area| area.size().x.max(area.size().y) / HEAT_CELLS_ACROSS).filter(|cell| cell.is_normal());
        let heat =
            self.questions.course.as_deref().map(|position| Arc::new(Heat::new(position.clone(), cell.unwrap_or(1.0))));
        let feature = |text: &String| Expression::parse(text, vocabulary).map_err(|mistake| mistake.explain(text));
        let quest = Quest {
            goal: Expression::condition(&errand.goal, vocabulary).map_err(|mistake| mistake.explain(&errand.goal))?,
            features: errand.features.iter().map(feature).collect::<Result<_, _>>()?,
            most_ticks: errand.most_ticks,
            most_time: None,
            heat: heat.clone(),
        };
        let timeline = timeline.with_history(Arc::clone(&base));
        let task = Some(Task::spawn(ctx, move |job| explore(&timeline, &quest, job)));
        self.expedition = Some(Expedition { goal: errand.goal.clone(), heat, task, result: None, base });
        Ok(())
    }

    pub(super) fn collect_exploration(&mut self) {
        let Some(expedition) = &mut self.expedition else { return };
        let Some(result) = Task::finish(&mut expedition.task) else { return };
        let found = expedition.result.insert(result).as_ref().ok().and_then(|found| found.inputs.as_ref());
        let Some(inputs) = found else { return };
        let mut history = History::clone(&expedition.base);
        let tick = history.last_tick();
        history.inputs.append(inputs, TickRange::new(Tick::ZERO, Tick::LIMIT));
        self.seek(self.cursor());
        self.stamp.play += 1;
        self.change_undoably("exploring".to_owned(), |session| session.fork("found", tick, history));
        self.seek(self.span().to);
    }
}
