//! A session whose game this program lacks. Only the states that it embeds can be read.

use crate::base::{Error, Tick};
use crate::condition::SymbolTable;
use crate::inspect::Value;
use crate::session::History;

/// The few states that a session carries with it.
pub struct KeyframeSource {
    pub states: Vec<(Tick, Value)>,
    pub last_tick: Tick,
    pub symbols: SymbolTable,
}

impl KeyframeSource {
    pub fn of(history: &History) -> Result<Self, Error> {
        let states = history.recorded_views().into_iter().map(|(tick, view)| Ok((tick, view.value()?)));
        let states: Vec<_> = states.collect::<Result<_, Error>>()?;
        let mut symbols = SymbolTable::default();
        symbols.schema.id_fields.push("id".into());
        for (_, state) in states.iter() {
            symbols.schema.shape.learn(state);
        }
        Ok(Self { states, last_tick: history.last_tick(), symbols })
    }
}
