//! A sweep's results by setting, gathered once for each change of the library.

use crate::base::words;
use crate::inspect::Value;
use crate::library::Setting;
use crate::model::{Fate, Library, Moment, Run};
use crate::ui::library_view::LibraryView;
use crate::ui::panels::library::chart;

#[derive(Default)]
pub struct Results {
    version: u64,
    /// In the order of the sweep's.
    pub settings: Vec<SettingResults>,
    /// Indexes into the library's sessions, those that break most often first.
    pub run_order: Vec<usize>,
}

pub struct SettingResults {
    /// For each measure, the runs' values from the lowest.
    pub values: Vec<Vec<f64>>,
    pub finished: usize,
    pub broken: usize,
}

impl SettingResults {
    pub fn mean(&self, measure: usize) -> Option<f64> {
        let values = self.values.get(measure).filter(|values| !values.is_empty())?;
        Some(values.iter().sum::<f64>() / values.len() as f64)
    }
}

impl Results {
    pub fn update(&mut self, library: &Library) {
        if std::mem::replace(&mut self.version, library.version) == library.version {
            return;
        }
        let sweep = &library.sweep;
        let mut breaks = vec![0; library.sessions().count()];
        let gather = |setting: &Setting| {
            let values_of = |measure: usize| {
                let mut values: Vec<_> =
                    library.sessions().filter_map(|run| chart::finite(sweep.value(run, setting, measure)?)).collect();
                values.sort_by(f64::total_cmp);
                values
            };
            let mut results =
                SettingResults { values: (0..library.measures.len()).map(values_of).collect(), finished: 0, broken: 0 };
            for (run, breaks) in library.sessions().zip(&mut breaks) {
                let fate = sweep.fate(run, setting);
                let is_broken = usize::from(fate.as_ref().is_some_and(Fate::is_broken));
                results.finished += usize::from(fate.is_some());
                results.broken += is_broken;
                *breaks += is_broken;
            }
            results
        };
        self.settings = sweep.settings.iter().map(gather).collect();
        self.run_order = (0..breaks.len()).collect();
        self.run_order.sort_by_key(|index| std::cmp::Reverse(breaks[*index]));
    }
}

pub fn describe(fate: &Fate) -> String {
    match fate {
        Fate::Same => "plays as recorded".to_owned(),
        Fate::Left(tick) => format!("leaves its record at tick {tick}"),
        Fate::Broke(_, how) | Fate::Failed(how) => how.clone(),
    }
}

/// Where it begins to go another way.
pub fn moment_of(run: &Run, setting: &Setting, fate: &Fate) -> Moment {
    let tick = if let Fate::Left(tick) | Fate::Broke(tick, _) = fate { Some(*tick) } else { None };
    Moment { file: run.path().clone(), tick, setting: setting.clone() }
}

/// Lists the runs under this setting, those that break first.
pub fn select_fates(view: &mut LibraryView<'_>, setting: &Setting) {
    let library = view.library;
    let mut fates: Vec<_> =
        library.sessions().filter_map(|run| Some((run, library.sweep.fate(run, setting)?))).collect();
    fates.sort_by_key(|(_, fate)| !fate.is_broken());
    view.select(
        format!("With `{setting}`"),
        fates.iter().map(|(run, fate)| (moment_of(run, setting, fate), describe(fate))),
    );
}

/// Lists them by their value of this measure, the highest first.
pub fn select_values(view: &mut LibraryView<'_>, setting: &Setting, index: usize) {
    let library = view.library;
    let measure = &library.measures[index];
    let tried = library.sessions().filter_map(|run| Some((run, library.sweep.fate(run, setting)?)));
    let mut runs: Vec<_> = tried.map(|(run, fate)| (run, fate, library.sweep.value(run, setting, index))).collect();
    let number = |value: Option<&Value>| value.and_then(chart::finite).unwrap_or(f64::NEG_INFINITY);
    runs.sort_by(|(.., one), (.., other)| number(*other).total_cmp(&number(*one)));
    let entry = |(run, fate, value): (&Run, Fate, Option<&Value>)| {
        let parting = moment_of(run, setting, &fate);
        (
            Moment { tick: chart::tick_of(measure, value).or(parting.tick), ..parting },
            value.map_or("none".to_owned(), Value::brief),
        )
    };
    view.select(
        format!("{} with `{setting}`", words::capitalized(&chart::title_of(measure))),
        runs.into_iter().map(entry),
    );
}
