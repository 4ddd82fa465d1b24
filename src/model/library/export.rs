//! The library's results as tables, to be written as CSV or JSON.

use super::run::Run;
use super::state::Library;
use super::sweep::Fate;
use crate::inspect::Value;
use crate::library::{BugGroup, Setting, Table};
use crate::model::platform::TableKind;

impl Library {
    pub fn has_table(&self, kind: TableKind) -> bool {
        match kind {
            TableKind::Runs => self.rows().len() > 0,
            TableKind::Hits => !self.condition.is_empty(),
            TableKind::Sweep => !self.sweep.settings.is_empty(),
            TableKind::Inbox => !self.bugs.is_empty(),
        }
    }

    /// Of the runs that are shown, in their order.
    pub fn table(&self, kind: TableKind) -> Table {
        match kind {
            TableKind::Runs => {
                let columns = self.columns();
                let row = |run| columns.iter().map(|column| column.value(run, &self.catalog)).collect();
                Table {
                    columns: columns.iter().map(|column| column.name().to_owned()).collect(),
                    rows: self.rows().map(row).collect(),
                }
            }
            TableKind::Hits => Table {
                columns: ["file", "from", "to", "level", "x", "y"].map(str::to_owned).into(),
                rows: self.charted().flat_map(|run| self.rows_of_hits(run)).collect(),
            },
            TableKind::Sweep => {
                let fields = self.sweep.axes.iter().map(|axis| axis.field.as_str());
                let measures = self.measures.iter().map(|measure| measure.name.as_str());
                let columns = ["file"].into_iter().chain(fields).chain(measures).chain(["left_record_at", "broken"]);
                let rows_of = |run| self.sweep.settings.iter().map(move |setting| self.row_of_trial(run, setting));
                Table {
                    columns: columns.map(str::to_owned).collect(),
                    rows: self.sessions().flat_map(rows_of).collect(),
                }
            }
            TableKind::Inbox => BugGroup::table(&self.bugs),
        }
    }

    fn rows_of_hits(&self, run: &Run) -> Vec<Vec<Option<Value>>> {
        let Some(found) = run.found(&self.condition) else { return Vec::new() };
        let rows = found.hits.iter().map(|hit| {
            let place = found.places.iter().find(|(tick, ..)| *tick == hit.from);
            vec![
                Table::text(&run.name),
                Table::count(hit.from.0),
                Table::count(hit.to.0),
                place
                    .and_then(|(_, key, _)| self.maps.places.iter().find(|place| place.key == *key))
                    .and_then(|place| Table::text(self.maps.name_of(place))),
                place.map(|(.., point)| Value::float(point.x)),
                place.map(|(.., point)| Value::float(point.y)),
            ]
        });
        rows.collect()
    }

    fn row_of_trial(&self, run: &Run, setting: &Setting) -> Vec<Option<Value>> {
        let trial = self.sweep.trial(run, setting).and_then(|trial| trial.as_ref().ok());
        let mut row = vec![Table::text(&run.name)];
        row.extend(setting.values().map(Some));
        row.extend((0..self.measures.len()).map(|measure| self.sweep.value(run, setting, measure).cloned()));
        row.push(trial.and_then(|trial| Table::count(trial.left_record_at?.0)));
        row.push(match self.sweep.fate(run, setting) {
            Some(Fate::Broke(_, how) | Fate::Failed(how)) => Table::text(how),
            _ => None,
        });
        row
    }
}
