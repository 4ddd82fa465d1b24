use crate::base::{Error, Tick};
use crate::condition::Vocabulary;
use crate::inspect::Value;
use crate::session::History;

/// The few states that a session carries with it.
pub struct Stills {
    pub states: Vec<(Tick, Value)>,
    pub last_tick: Tick,
    pub vocabulary: Vocabulary,
}

impl Stills {
    pub fn of(history: &History) -> Result<Self, Error> {
        let states = history.keyframes.iter().map(|keyframe| Ok((keyframe.tick, keyframe.saved.state.value()?)));
        let states: Vec<_> = states.collect::<Result<_, Error>>()?;
        let mut vocabulary = super::trace::blank_vocabulary();
        states.iter().for_each(|(_, state)| vocabulary.schema.shape.learn(state));
        Ok(Self { states, last_tick: history.last_tick(), vocabulary })
    }
}
