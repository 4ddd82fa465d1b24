//! The [`Library`]: what the user has asked of a folder, and what follows from the answers so far.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::columns::{self, Column, NamedMeasure};
use super::command::LibraryCommand;
use super::filter::Filter;
use super::folder::{self, Listed};
use super::maps::Maps;
use super::pool::Pool;
use super::run::{Run, RunSetup};
use super::sweep::Sweep;
use super::workers::Workers;
use crate::base::{Error, Instant, threads};
use crate::condition::{Measure, Unit};
use crate::game::Terms;
use crate::library::{BugGroup, group_bugs};
use crate::model::feeds::WatchedFile;
use crate::model::platform::Platform;
use crate::sim::{Backend, Catalog};

/// While answers keep coming, what follows from them is renewed this often.
const RENEWAL_INTERVAL: Duration = Duration::from_millis(200);

pub struct Library {
    pub folder: PathBuf,
    /// In order of path. `None` until the folder has been listed.
    runs: Option<Vec<Run>>,
    pub catalog: Catalog,
    listing: WatchedFile<Vec<Listed>>,
    pub(super) workers: Workers,
    /// One, since a search takes all cores. It lasts for seconds, and must not hold up the other questions.
    pub(super) explorer: Workers,

    pub condition: String,
    pub funnel: Vec<String>,
    pub filter: String,
    /// With whether it is descending.
    pub order: (Column, bool),
    chosen_game: Option<String>,
    pub added_measures: Vec<String>,
    pub sweep: Sweep,

    /// Those of this program that the folder has, the one with the most runs first.
    pub games: Vec<String>,
    pub terms: Terms,
    pub measures: Vec<NamedMeasure>,
    pub filter_error: Option<Error>,
    /// Indexes into the runs, in the table's order.
    rows: Vec<usize>,
    pub maps: Maps,
    pub pool: Pool,
    pub bugs: Vec<BugGroup>,
    /// When the above are next to be worked out, if anything has changed.
    renewal: Option<Instant>,
    /// Counts those times, for a panel that keeps something of its own.
    pub version: u64,
}

impl Library {
    pub(in crate::model) fn open(folder: PathBuf, catalog: Catalog, platform: &Arc<dyn Platform>) -> Self {
        Self {
            listing: folder::watch(&folder, platform),
            folder,
            runs: None,
            catalog,
            workers: Workers::new(threads::core_count()),
            explorer: Workers::new(1),
            condition: String::new(),
            funnel: Vec::new(),
            filter: String::new(),
            order: (Column::File, false),
            chosen_game: None,
            added_measures: Vec::new(),
            sweep: Sweep::default(),
            games: Vec::new(),
            terms: Terms::default(),
            measures: Vec::new(),
            filter_error: None,
            rows: Vec::new(),
            maps: Maps::default(),
            pool: Pool::default(),
            bugs: Vec::new(),
            renewal: None,
            version: 0,
        }
    }

    pub fn runs(&self) -> &[Run] {
        self.runs.as_deref().unwrap_or_default()
    }

    /// Those that pass the filter, in the table's order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &Run> + Clone {
        self.rows.iter().map(|index| &self.runs()[*index])
    }

    /// Those of the rows that the charts are about: the sessions of one game, and the traces.
    pub fn charted(&self) -> impl Iterator<Item = &Run> + Clone {
        self.rows().filter(|run| self.is_charted(run))
    }

    /// Those of them that can be played again.
    pub fn sessions(&self) -> impl Iterator<Item = &Run> + Clone {
        self.charted().filter(|run| run.game().is_some())
    }

    pub(super) fn is_charted(&self, run: &Run) -> bool {
        run.facts().is_some() && run.game().is_none_or(|game| Some(game) == self.game())
    }

    /// For each level, the first session on it.
    pub fn levels(&self) -> impl Iterator<Item = (&str, &Run)> {
        let mut first = BTreeMap::<&str, &Run>::new();
        for (facts, run) in self.sessions().filter_map(|run| Some((run.facts()?, run))) {
            let known = first.entry(&facts.level).or_insert(run);
            if run.path() < known.path() {
                *known = run;
            }
        }
        first.into_iter()
    }

    pub fn game(&self) -> Option<&str> {
        let chosen = self.chosen_game.as_ref().filter(|game| self.games.contains(game));
        chosen.or(self.games.first()).map(String::as_str)
    }

    pub fn backend(&self) -> Option<Arc<dyn Backend>> {
        self.catalog.find(self.game()?)
    }

    /// The run whose names a condition can use: the first of the game's that opens.
    pub(super) fn model_run(&self) -> Option<&Run> {
        let opens = |run: &&Run| run.facts().is_some() && run.setup.as_ref().is_none_or(Result::is_ok);
        self.runs().iter().filter(opens).find(|run| run.game() == self.game())
    }

    pub fn setup(&self) -> Option<&RunSetup> {
        self.model_run()?.setup.as_ref()?.as_deref().ok()
    }

    pub fn columns(&self) -> Vec<Column> {
        let mut columns =
            vec![Column::File, Column::Game, Column::Build, Column::Level, Column::Length, Column::Verdict];
        columns.extend((!self.condition.is_empty()).then(|| Column::Hits(self.condition.clone())));
        columns.extend(self.measures.iter().cloned().map(Column::Measure));
        columns.push(Column::Note);
        columns
    }

    /// Why the folder cannot be listed.
    pub fn error(&self) -> Option<&Error> {
        self.listing.error.as_ref()
    }

    /// Of the replays that are wanted. `None` when there are none.
    pub fn progress(&self) -> Option<f32> {
        self.workers.progress().or(self.explorer.progress())
    }

    pub fn is_busy(&self) -> bool {
        let is_listing = self.runs.is_none() && self.error().is_none();
        is_listing || self.renewal.is_some() || self.progress().is_some() || self.maps.is_busy() || self.pool.is_busy()
    }

    /// Whether most of its runs are bug reports. `None` until all have been read.
    pub fn is_inbox(&self) -> Option<bool> {
        let runs = self.runs.as_ref().filter(|runs| runs.iter().all(|run| run.info.is_some()))?;
        Some(2 * runs.iter().filter(|run| run.facts().is_some_and(|facts| facts.title.is_some())).count() > runs.len())
    }

    /// How often a file has been read or replayed.
    #[cfg(test)]
    pub fn answers(&self) -> usize {
        self.workers.answered
    }

    pub(in crate::model) fn run_command(&mut self, command: LibraryCommand) -> Result<(), Error> {
        match command {
            LibraryCommand::Search(text) => self.condition = text.trim().to_owned(),
            LibraryCommand::Filter(text) => self.filter = text,
            LibraryCommand::SortBy(column) => {
                let is_descending = if self.order.0 == column { !self.order.1 } else { column.is_numeric() };
                self.order = (column, is_descending);
            }
            LibraryCommand::ChooseGame(game) => {
                self.chosen_game = Some(game);
                self.sweep.vary(Vec::new())?;
            }
            LibraryCommand::AddMeasure(text) => self.added_measures.push(text),
            LibraryCommand::RemoveMeasure(text) => self.added_measures.retain(|added| *added != text),
            LibraryCommand::SetFunnel(steps) => self.funnel = steps,
            LibraryCommand::Sweep(axes) => self.sweep.vary(axes)?,
            LibraryCommand::Explore(ticks) => self.sweep.search_ticks = ticks,
            LibraryCommand::ShowPlace(place) => self.maps.chosen = Some(place),
            LibraryCommand::PoolDraws => self.pool.is_wanted = true,
        }
        if self.sweep.search_ticks.is_none() {
            self.explorer = Workers::new(1);
        }
        self.renewal = Some(Instant::now());
        Ok(())
    }

    /// Another build may answer every question differently.
    pub(in crate::model) fn use_build(&mut self, catalog: Catalog) {
        self.catalog = catalog;
        self.workers = Workers::new(threads::core_count());
        self.explorer = Workers::new(1);
        self.maps.forget_pictures();
        for run in self.runs.iter_mut().flatten() {
            *run = Run { info: run.info.take(), ..Run::new(run.file.clone(), &self.folder) };
        }
        self.renewal = Some(Instant::now());
    }

    /// Takes in files and answers. Returns whether what is shown has been worked out anew.
    pub(super) fn collect(&mut self, platform: &Arc<dyn Platform>) -> bool {
        if let Some(files) = self.listing.poll() {
            self.take_in(files);
        }
        while let Some((file, answer)) = self.workers.collect().or_else(|| self.explorer.collect()) {
            let runs = self.runs.get_or_insert_default();
            if let Ok(index) = runs.binary_search_by(|run| run.path().cmp(&file.path))
                && runs[index].file == file
            {
                answer(&mut runs[index]);
            }
            self.renewal.get_or_insert_with(|| Instant::now() + RENEWAL_INTERVAL);
        }
        let Some(due) = self.renewal else { return false };
        let wait = due.saturating_duration_since(Instant::now());
        if !wait.is_zero() && self.progress().is_some() {
            platform.wake_after(wait);
            return false;
        }
        self.renewal = None;
        self.renew();
        true
    }

    /// A file that has not changed keeps its answers.
    fn take_in(&mut self, files: Vec<Listed>) {
        let mut known: BTreeMap<_, _> =
            self.runs.take().into_iter().flatten().map(|run| (run.path().clone(), run)).collect();
        let run_of = |file: Listed| {
            known.remove(&file.path).filter(|run| run.file == file).unwrap_or_else(|| Run::new(file, &self.folder))
        };
        self.runs = Some(files.into_iter().map(run_of).collect());
        self.rows.clear();
        self.renewal = Some(Instant::now());
    }

    fn renew(&mut self) {
        self.version += 1;
        self.games = self.count_games();
        self.terms = self.catalog.terms_of(self.backend().as_ref());
        self.measures = self.name_measures();
        self.sweep.take(&self.measures, self.terms.goal.clone());
        self.choose_rows();

        let mut maps = std::mem::take(&mut self.maps);
        let mut in_order: Vec<_> = self.charted().collect();
        in_order.sort_by_key(|run| run.path());
        maps.gather(in_order.iter().copied(), &self.condition);
        let draws = in_order.iter().filter_map(|run| run.draws.clone()?.ok()).collect();
        let reports: BTreeMap<_, _> =
            self.rows().filter(|run| run.reported_bug().is_some()).map(|run| (run.path(), run)).collect();
        let bugs: Vec<_> = reports.values().filter_map(|run| run.reported_bug()).collect();
        self.bugs = group_bugs(&bugs, |bug, failure| *reports[&bug.file].near_mark.get(failure)?);
        self.pool.runs = draws;
        self.maps = maps;
    }

    fn count_games(&self) -> Vec<String> {
        let runs_of = |game: &str| self.runs().iter().filter(|run| run.game() == Some(game)).count();
        let mut games: Vec<_> = self.catalog.names().filter(|game| runs_of(game) > 0).collect();
        games.sort_by_key(|game| std::cmp::Reverse(runs_of(game)));
        games.into_iter().map(str::to_owned).collect()
    }

    fn name_measures(&self) -> Vec<NamedMeasure> {
        let added = self.added_measures.iter().map(|text| (text, text));
        let mut measures = Vec::<NamedMeasure>::new();
        for (name, text) in self.terms.measures.iter().map(|(name, text)| (name, text)).chain(added) {
            let parsed = self.setup().and_then(|setup| Measure::parse(text, &setup.symbols).ok());
            if measures.iter().all(|known| known.name != *name) {
                let unit = parsed.map_or(Unit::Other, |measure| measure.unit);
                measures.push(NamedMeasure { name: name.clone(), text: text.clone(), unit });
            }
        }
        measures
    }

    fn choose_rows(&mut self) {
        let columns = self.columns();
        let parsed = Filter::parse(&self.filter, &columns);
        self.filter_error = parsed.as_ref().err().cloned();
        let filter = parsed.unwrap_or_default();
        let (sorted_by, is_descending) = &self.order;
        let column = columns.iter().find(|column| column.name() == sorted_by.name()).unwrap_or(&Column::File);
        let shown = self.runs().iter().enumerate().filter(|(_, run)| filter.shows(run, &columns, &self.catalog));
        let mut rows: Vec<_> = shown.map(|(index, run)| (index, column.value(run, &self.catalog))).collect();
        rows.sort_by(|(_, one), (_, other)| match (one, other) {
            (Some(one), Some(other)) if *is_descending => columns::compare(other, one),
            (Some(one), Some(other)) => columns::compare(one, other),
            _ => one.is_none().cmp(&other.is_none()),
        });
        self.rows = rows.into_iter().map(|(index, _)| index).collect();
    }
}
