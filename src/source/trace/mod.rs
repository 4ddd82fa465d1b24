//! A log of states that any engine can write.
//!
//! Every form becomes a [`text`] of one JSON state a line: [`form`] tells which it is, and `document`, `table` and
//! `rows` convert theirs. The [`survey`] then reads each line once, and keeps only a sparse `index`. `sampling`
//! guesses the rest from a few states, and a [`TraceReader`] reads the line of any tick.

mod cells;
mod document;
mod extras;
mod form;
mod identity;
mod index;
mod line;
mod opening;
mod options;
mod picture;
mod prefetch;
mod reader;
mod rows;
mod sampling;
mod survey;
mod table;
mod text;

pub use opening::Reading;
#[cfg(feature = "window")]
pub use options::{DecimalMark, NO_TICK_FIELD};
pub use options::{TraceChoices, TraceOptions};
pub use reader::TraceReader;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::base::{Error, Job, Tick, TickRange, lock, words};
use crate::condition::SymbolTable;
use crate::game::Pace;
use crate::inspect::{self, Schema, Segment, Shape};
use crate::session::record::{OWN_TICK_KEY, TICK_KEY, keys};
use crate::timeline::{Budget, Changes, Columns, Past};
use extras::SeenControls;
use index::Index;
use line::{Class, TickField};
use opening::{Basis, Surveyed};
use picture::{Painter, View};
use sampling::Samples;
use survey::Survey;
use text::Text;

pub struct Trace {
    pub path: PathBuf,
    pub options: TraceOptions,
    pub reading: Reading,
    pub symbols: SymbolTable,
    /// The keys that `@input` holds at some tick.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub key_names: Vec<String>,
    /// Of the positions in a few states, to frame the viewport by.
    #[cfg(feature = "window")]
    pub extent: Option<crate::game::scene::Area>,
    view: View,
    text: Text,
    survey: Survey,
    /// An index into the survey's runs.
    run: usize,
    painter: Painter,
    /// Shared by the forms of one growing file.
    identity: Arc<()>,
    budget: Budget,
    columns: Mutex<Columns<OneForm>>,
}

/// Each form of a growing trace has columns of its own.
struct OneForm;

impl Past for OneForm {
    fn shared_until(&self, _: &Self) -> Option<Tick> {
        Some(Tick::LIMIT)
    }
}

impl Trace {
    pub fn open(path: &Path, options: &TraceOptions, budget: Budget, job: &Job) -> Result<Arc<Self>, Error> {
        Self::open_with_choices(path, options, budget, &mut TraceChoices::default(), job)
    }

    /// For one search, which then needs no second pass over the file if it reads only these paths.
    pub fn open_to_search(
        path: &Path,
        options: &TraceOptions,
        paths: &[inspect::Path],
        job: &Job,
    ) -> Result<Arc<Self>, Error> {
        let choices = &mut TraceChoices::default();
        let mut open = || {
            let mut surveyed = opening::survey(path, options, Basis::New(paths), choices, job)?;
            let mut columns = surveyed.survey.take_prefetched();
            let trace = Self::new(path, options, surveyed, choices)?;
            // Only an object's members are met in passing.
            columns.retain(|_| matches!(trace.symbols.schema.shape, Shape::Struct(_) | Shape::Map(_)));
            let trace = Self { budget: if columns.is_empty() { Budget::NONE } else { prefetch::BUDGET }, ..trace };
            columns.into_iter().for_each(|(path, changes)| trace.extend_column(&path, trace.span(), changes));
            trace.sampled(choices, job)
        };
        open().map_err(|error| error.in_file(path))
    }

    /// `choices` is filled even if the file is then refused.
    pub fn open_with_choices(
        path: &Path,
        options: &TraceOptions,
        budget: Budget,
        choices: &mut TraceChoices,
        job: &Job,
    ) -> Result<Arc<Self>, Error> {
        let surveyed = opening::survey(path, options, Basis::New(&[]), choices, job);
        let trace = surveyed.and_then(|surveyed| Self::new(path, options, surveyed, choices));
        trace.and_then(|trace| Self { budget, ..trace }.sampled(choices, job)).map_err(|error| error.in_file(path))
    }

    /// The trace as the file is now: read on where it has grown, and anew where it was replaced.
    #[cfg(feature = "window")]
    pub fn refreshed(&self, job: &Job) -> Result<Arc<Self>, Error> {
        let choices = &mut TraceChoices::default();
        let mut refresh = || {
            let surveyed = opening::survey(&self.path, &self.options, Basis::Earlier(&self.survey), choices, job)?;
            let has_grown = surveyed.has_grown && surveyed.survey.class() == self.survey.class();
            let identity = if has_grown { Arc::clone(&self.identity) } else { Arc::default() };
            Self { identity, budget: self.budget, ..Self::new(&self.path, &self.options, surveyed, choices)? }
                .sampled(choices, job)
        };
        refresh().map_err(|error| error.in_file(&self.path))
    }

    /// As they are in the file, each cut short.
    #[cfg(feature = "window")]
    pub fn first_lines(path: &Path, count: usize, job: &Job) -> Result<Vec<String>, Error> {
        const LONGEST: usize = 300;
        let mut lines = Text::of(path, job)?.text.lines_from(0)?;
        let mut first = Vec::new();
        while first.len() < count && lines.advance_to_text()? {
            let line = lines.trimmed();
            first
                .push(words::printable(&String::from_utf8_lossy(&line[..line.len().min(LONGEST)]).replace('\t', "  ")));
        }
        Ok(first)
    }

    fn new(path: &Path, options: &TraceOptions, surveyed: Surveyed, choices: &mut TraceChoices) -> Result<Self, Error> {
        let Surveyed { text, survey, view, mut reading, .. } = surveyed;
        choices.runs = survey.runs().len();
        let run = choose_run(&survey, options.run_number, &reading, choices)?;
        let shape = shape_of(&survey);
        let key = |name: &'static str| shape.child(&Segment::named(name)).filter(|_| matches!(shape, Shape::Struct(_)));
        let seen = key(keys::INPUT).map(SeenControls::of);
        reading.warnings.extend(seen.as_ref().and_then(SeenControls::warning));
        reading.warnings.extend(mixed_warning(&survey));
        Ok(Self {
            path: path.to_owned(),
            options: options.clone(),
            reading,
            key_names: seen.iter().flat_map(|seen| &seen.keys).map(ToString::to_string).collect(),
            symbols: SymbolTable {
                has_log: [keys::EVENTS, keys::LOG, keys::RNG].into_iter().any(|name| key(name).is_some()),
                controls: seen.map(|seen| seen.controls),
                schema: Schema { shape, ..Schema::default() },
                ..SymbolTable::default()
            },
            #[cfg(feature = "window")]
            extent: None,
            painter: Painter::new(path, &view, &text, survey.image_lines.clone()),
            view,
            text,
            survey,
            run,
            identity: Arc::default(),
            budget: Budget::NONE,
            columns: Mutex::default(),
        })
    }

    fn sampled(self, choices: &mut TraceChoices, job: &Job) -> Result<Arc<Self>, Error> {
        let mut shared = Arc::new(self);
        let samples = Samples::of(&shared, job)?;
        if let Some(Self { options, view, reading, symbols, .. }) = Arc::get_mut(&mut shared) {
            let warnings = &mut reading.warnings;
            let given: Vec<_> =
                view.id_fields.unless(&options.id_fields).into_iter().chain(reading.row_id.clone()).collect();
            let known = symbols.schema.shape.field_names();
            for name in options.id_fields.iter().filter(|name| !known.contains(&name.as_str())) {
                warnings.push(format!(
                    "No state has the id field `{name}`. {}",
                    words::suggest(name, known.iter().copied())
                ));
            }
            symbols.schema.id_fields = samples.id_fields(&given, choices, warnings);
            let axes = (options.plane.or(view.plane), options.y_up.or(view.y_up));
            symbols.schema.positions =
                samples.position_rule(view.position.unless(&options.position), axes, choices, warnings);
            symbols.players = samples.players;
        }
        #[cfg(feature = "window")]
        if let Some(trace) = Arc::get_mut(&mut shared) {
            trace.extent = samples.extent(&trace.symbols.schema.positions);
        }
        Ok(shared)
    }

    fn index(&self) -> &Index {
        &self.survey.runs()[self.run].index
    }

    pub fn span(&self) -> TickRange {
        self.index().span()
    }

    /// `None` where the file does not say.
    pub fn pace(&self) -> Option<Pace> {
        self.view.pace()
    }

    pub fn state_count(&self) -> u32 {
        self.index().state_count
    }

    /// Whether some line has this `@` key.
    pub fn carries(&self, key: &str) -> bool {
        self.symbols.schema.shape.names().contains(&key)
    }

    /// Those of the state, without the `@` keys.
    pub fn field_names(&self) -> Vec<&str> {
        self.symbols.schema.shape.names().into_iter().filter(|name| !keys::ALL.contains(name)).collect()
    }

    /// How it was read, as labels and texts.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let Reading { form, tick_field, row_id, .. } = &self.reading;
        let schema = &self.symbols.schema;
        let known = schema.shape.field_names();
        let mut ids: Vec<_> = schema.id_fields.iter().filter(|name| known.contains(&&***name)).collect();
        ids.dedup();
        let rows = if row_id.is_some() { ", a row for each entity" } else { "" };
        let carried = keys::ALL.into_iter().filter(|key| self.carries(key));
        vec![
            ("trace", format!("{}, {}", words::counted(self.state_count(), "state"), self.span())),
            ("form", format!("{}{rows}", form.name())),
            ("ticks", tick_field.as_ref().map_or("counted".to_owned(), |name| format!("by {name}"))),
            ("identity", words::listed(ids)),
            ("fields", words::listed(self.field_names())),
            ("carries", words::listed(carried)),
        ]
    }

    /// The last tick up to which it has the states of an older form of it.
    pub(super) fn shared_until(&self, earlier: &Self) -> Option<Tick> {
        if !Arc::ptr_eq(&self.identity, &earlier.identity) || self.survey.end < earlier.survey.end {
            return None;
        }
        let has_rolled_back = self.index().repeats != earlier.index().repeats;
        match has_rolled_back.then(|| self.index().first_written_since(earlier.survey.end)).flatten() {
            Some(tick) if tick <= self.span().from => None,
            Some(tick) => Some(earlier.span().to.min(self.index().earlier(tick, 1))),
            None => Some(earlier.span().to),
        }
    }

    pub(super) fn entry_point(&self, range: TickRange) -> Option<Tick> {
        self.index().stretch_at(range.to).map(|stretch| stretch.first).filter(|tick| range.contains(*tick))
    }

    pub(super) fn earlier(&self, tick: Tick, states: u32) -> Tick {
        if states == 0 { tick } else { self.index().earlier(tick - 1, states - 1) }
    }

    /// Those that have a state.
    pub fn ticks(&self, range: TickRange) -> impl Iterator<Item = Tick> {
        self.index().ticks(range)
    }

    pub(super) fn keeps_columns(&self) -> bool {
        self.budget.0 > 0
    }

    pub(super) fn column(&self, path: &inspect::Path, until: Tick) -> Option<Arc<Changes>> {
        lock(&self.columns).get(path, &OneForm, until)
    }

    pub(super) fn extend_column(&self, path: &inspect::Path, range: TickRange, changes: Changes) {
        let from = if range.from <= self.span().from { Tick::ZERO } else { range.from };
        lock(&self.columns).extend(
            path,
            &Arc::new(OneForm),
            TickRange::new(from, range.to),
            changes,
            self.budget.0 / 2,
        );
    }
}

fn choose_run(survey: &Survey, number: Option<u32>, reading: &Reading, choices: &TraceChoices) -> Result<usize, Error> {
    let runs = survey.runs();
    let count = runs.len();
    match number.map(|number| number as usize) {
        None if count == 1 => Ok(0),
        Some(number @ 1..) if number <= count => Ok(number - 1),
        Some(number) => Err(Error::new(format!("--run {number}: the file holds {}", words::counted(count, "run")))),
        None => {
            let (unit, second) = (reading.form.unit(), &runs[1]);
            let place =
                if reading.row_id.is_some() { "it".to_owned() } else { format!("{unit} {}", second.first_line) };
            let problem =
                format!("the file holds {count} runs: {place} goes back to tick {}", second.index.span().from);
            let id = choices.id_fields.first().filter(|_| reading.row_id.is_none());
            let other = id.map(|id| format!(" If each row is an entity, give {}.", document::flag("id-field", id)));
            Err(Error::new(problem)
                .help(format!("Pick one with --run 1 to --run {count}.{}", other.unwrap_or_default())))
        }
    }
}

fn shape_of(survey: &Survey) -> Shape {
    let mut shape = survey.outline().shape();
    if let (Shape::Struct(fields), TickField::Usual, Class::Timed) = (&mut shape, survey.tick_field(), survey.class()) {
        let key = if fields.iter().any(|(name, _)| name == OWN_TICK_KEY) { OWN_TICK_KEY } else { TICK_KEY };
        fields.retain(|(name, _)| name != key);
    }
    shape
}

fn mixed_warning(survey: &Survey) -> Option<String> {
    let mut places = survey.outline().mixed_places();
    // A row such as `["Move", 3, 4]` mixes them on purpose.
    places.retain(|path| {
        let is_extra = path.0.first().is_some_and(|first| first.label().starts_with('@'));
        !is_extra && !matches!(path.0.last(), Some(Segment::Every) | None)
    });
    let names = words::listed(places.iter().map(|path| format!("`{path}`")));
    let help = "A comparison with a number passes over the text; `number(…)` reads both.";
    (!places.is_empty()).then(|| format!("Both numbers and text were found in {names}. {help}"))
}
