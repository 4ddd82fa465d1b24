//! What was changed to make one history of another, in a few words each.

use super::History;
use super::history::last_agreeing;
use crate::base::{Tick, words};
use crate::inspect::{Differ, Difference, Value};
use crate::sim::Change;

impl History {
    /// Such as "gravity 0.3 to 0.4" or "other inputs from tick 120".
    pub fn changes_from(&self, old: &Self) -> Vec<String> {
        let [before, after] = [old, self].map(|history| history.setup_at(Tick::LIMIT));
        let [old_tuning, new_tuning] = [&before, &after].map(|start| start.tuning.cbor.value().unwrap_or_default());
        let brief = |value: Option<Value>| value.map_or("none".to_owned(), |value| value.brief());
        let retuned = |Difference { path, a, b }| {
            let name = if path.0.is_empty() { "tuning".to_owned() } else { path.to_string() };
            format!("{name} {} to {}", brief(a), brief(b))
        };
        let mut changes: Vec<_> =
            Differ::default().differences(&old_tuning, &new_tuning).into_iter().map(retuned).collect();
        if before.level.cbor != after.level.cbor {
            changes.push(format!("another level ({})", after.level.label()));
        }
        if before.seed != after.seed {
            changes.push(format!("seed {} to {}", before.seed, after.seed));
        }
        if before.players != after.players {
            changes.push(words::counted(after.players, "player"));
        }
        for edit in self.edits().iter().filter(|edit| !old.edits().contains(edit)) {
            match (&edit.change, changes.last_mut()) {
                (Change::State { .. }, _) | (_, None) => changes.push(format!("{} at tick {}", edit.change, edit.tick)),
                (_, Some(last)) => *last += &format!(", from tick {}", edit.tick),
            }
        }
        changes.extend(self.input_change_from(old));
        changes
    }

    fn input_change_from(&self, old: &Self) -> Option<String> {
        let end = self.last_tick().min(old.last_tick());
        let agreed = last_agreeing(end, |tick| self.inputs.lineage(tick) == old.inputs.lineage(tick));
        match agreed.filter(|tick| *tick < end) {
            Some(tick) => Some(format!("other inputs from tick {}", tick + 1)),
            None if self.last_tick() > end => Some(format!("played on from tick {end}")),
            None => (old.last_tick() > end).then(|| format!("ends at tick {end}")),
        }
    }
}
