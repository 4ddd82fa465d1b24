//! From a file to a surveyed text of one state a line, with all that was skipped or guessed on the way.

use std::path::Path;

use super::document::{self, flag};
use super::form::{self, Converted, Form};
use super::identity::id_rank;
use super::line::{Class, TickField};
use super::options::{NO_TICK_FIELD, TraceChoices, TraceOptions};
use super::picture::View;
use super::rows::{self, ENTITIES, FirstRows, is_counter};
use super::survey::{Survey, Tally};
use super::text::Text;
use crate::base::{Error, Job, words};
use crate::inspect;
use crate::session::record::{OWN_TICK_KEY, TICK_KEY};

pub struct Surveyed {
    pub text: Text,
    pub survey: Survey,
    pub view: View,
    pub reading: Reading,
    /// Whether an earlier survey was read on.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub has_grown: bool,
}

/// How a file was read.
#[derive(Clone, Debug)]
pub struct Reading {
    pub form: Form,
    /// `None` where the states are counted.
    pub tick_field: Option<String>,
    /// What identifies a row, where each is an entity.
    pub row_id: Option<String>,
    pub skipped: usize,
    pub damaged: usize,
    pub repeated: usize,
    /// That the last line is not whole, which a growing file's often is.
    pub cut: Option<String>,
    /// That some lines could not be read, and why.
    pub damage: Option<String>,
    pub warnings: Vec<String>,
    /// It opened as one state, and is more likely a document of many.
    pub is_doubtful: bool,
}

pub enum Basis<'a> {
    /// The paths whose values are to be kept on the way.
    New(&'a [inspect::Path]),
    /// It is read on if the text still begins as it did.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    Earlier(&'a Survey),
}

pub fn survey(
    path: &Path,
    options: &TraceOptions,
    basis: Basis<'_>,
    choices: &mut TraceChoices,
    job: &Job,
) -> Result<Surveyed, Error> {
    let Converted { text, form, damage, mut warnings } = form::convert(path, options, choices, job)?;
    let first_rows = FirstRows::of(&text)?;
    choices.tick_fields = first_rows.rising_fields();
    let tick_field = choose_tick_field(options, form, &first_rows, &choices.tick_fields, &mut warnings);
    let row_id = choose_row_id(options, &tick_field, &first_rows, choices, &mut warnings)?;

    let (earlier, wanted) = match basis {
        Basis::New(wanted) => (None, wanted),
        Basis::Earlier(survey) => (Some(survey), &[][..]),
    };
    let earlier = earlier
        .filter(|earlier| row_id.is_none() && *earlier.tick_field() == tick_field && earlier.is_intact_in(&text));
    let mut survey = earlier.cloned().unwrap_or_else(|| Survey::new(tick_field.clone()).prefetching(wanted));
    survey.read_on(&text, job)?;
    let first_damage = damage.or(survey.first_damage.clone()).filter(|_| survey.damaged.count > 0);
    if survey.runs().is_empty() {
        return Err(no_states(&tick_field, &first_rows, first_damage));
    }
    let view = survey.view_line.map(|offset| View::read(&text, offset)).transpose();
    let view = view.inspect_err(|error| warnings.push(error.as_sentences())).ok().flatten().unwrap_or_default();
    let is_timed = survey.class() == Class::Timed;
    let unit = form.unit();
    warnings.extend(skipped_warning(survey.skipped(), unit, is_timed.then(|| tick_field.name())));
    warnings.extend(survey.first_doubt.map(|(line, doubt)| format!("On {unit} {line}, {doubt}.")));
    if !is_timed && options.tick_field.is_none() {
        warnings.extend(counter_hint(&first_rows, &choices.tick_fields));
    }
    let mut reading = Reading {
        form,
        tick_field: is_timed.then(|| tick_field.name().to_owned()),
        row_id: row_id.filter(|_| is_timed),
        skipped: survey.skipped().count,
        damaged: survey.damaged.count,
        repeated: 0,
        cut: survey.cut_line.map(|line| format!("Line {line}, the last, is cut short and was left out.")),
        damage: first_damage.map(|cause| damage_warning(survey.damaged, unit, &cause)),
        warnings,
        is_doubtful: false,
    };
    let has_grown = earlier.is_some();
    let Some(id_field) = &reading.row_id else {
        note_repeats(&survey, &mut reading);
        note_single_document(&text, &survey, choices, &mut reading)?;
        return Ok(Surveyed { text, survey, view, reading, has_grown });
    };
    let (text, replaced) = rows::gather(&text, &tick_field, id_field, job)?;
    if replaced.count > 0 {
        let rows = words::counted(replaced.count, "row");
        let tick = replaced.first;
        reading
            .warnings
            .push(format!("{rows} gave way to a later one of the same tick and `{id_field}`, first at tick {tick}."));
    }
    reading.repeated = replaced.count;
    let mut survey = Survey::new(TickField::Usual);
    survey.read_on(&text, job)?;
    Ok(Surveyed { text, survey, view, reading, has_grown })
}

/// JSON Lines without `tick` have always been numbered by their order, so for them a guess is only a hint.
fn choose_tick_field(
    options: &TraceOptions,
    form: Form,
    rows: &FirstRows,
    rising: &[String],
    warnings: &mut Vec<String>,
) -> TickField {
    if options.tick_field.is_some() || form == Form::Lines || rows.has(TICK_KEY) || rows.has(OWN_TICK_KEY) {
        return TickField::of(options.tick_field.as_deref());
    }
    let counts_rows = |name: &str| {
        rows.ticks(name).is_some_and(|ticks| {
            ticks.iter().zip(0..).all(|((tick, _), row)| tick.0 == row) && rows.are_all(ticks.len())
        })
    };
    if let Some(name) =
        rising.iter().find(|name| name.eq_ignore_ascii_case(TICK_KEY) || (is_counter(name) && counts_rows(name)))
    {
        return TickField::Named(name.clone());
    }
    let are_rows_entities = |name: &str| {
        options.id_fields.iter().any(|id| rows.has(id)) || rows.identities(name).is_some_and(|ids| !ids.is_empty())
    };
    let Some(name) = rising.iter().find(|name| is_counter(name) && are_rows_entities(name)) else {
        return TickField::Usual;
    };
    warnings.push(format!("`{name}` was taken for the tick; {} says so.", flag("tick-field", name)));
    TickField::Named(name.clone())
}

fn choose_row_id(
    options: &TraceOptions,
    tick_field: &TickField,
    rows: &FirstRows,
    choices: &mut TraceChoices,
    warnings: &mut Vec<String>,
) -> Result<Option<String>, Error> {
    let tick_name =
        if *tick_field == TickField::Usual && rows.has(OWN_TICK_KEY) { OWN_TICK_KEY } else { tick_field.name() };
    let candidates = rows.identities(tick_name).filter(|_| *tick_field != TickField::None).unwrap_or_default();
    let named_like_one =
        rows.field_names().into_iter().filter(|name| rows.has(name) && id_rank(name, ENTITIES).is_some());
    choices.id_fields = candidates.iter().cloned().chain(rows.identities_in_turn(tick_name)).collect();
    if choices.id_fields.is_empty() {
        choices.id_fields.extend(named_like_one);
    }
    let is_of_rows = |name: &&String| rows.has(name) && (candidates.contains(name) || !rows.has_in_a_list(name));
    if let Some(given) = options.id_fields.iter().find(is_of_rows) {
        return Ok(Some(given.clone()));
    }
    match candidates.first() {
        Some(name) if id_rank(name, ENTITIES).is_some() => {
            let said = flag("id-field", name);
            warnings.push(format!("Each row was taken for one of the `{ENTITIES}` of its tick; {said} says so."));
            Ok(Some(name.clone()))
        }
        Some(_) => Err(rows::ask_for_identity(tick_name, &candidates)),
        None => Ok(None),
    }
}

fn no_states(tick_field: &TickField, rows: &FirstRows, damage: Option<Error>) -> Error {
    let names = rows.field_names();
    match (tick_field, damage) {
        (TickField::Named(name), _) if !names.is_empty() && !names.contains(name) => {
            Error::new(format!("--tick-field {name}: no state has that field"))
                .help(words::suggest(name, names.iter().map(String::as_str)))
        }
        (_, Some(damage)) => damage,
        (_, None) => Error::new("this is neither a session nor a trace: it holds no whole state")
            .help("Give a .ticks file, its RON export, or a log of states as JSON Lines, JSON or CSV."),
    }
}

/// "Line 4", or "12 lines, from line 4,".
fn lines_told(lines: Tally, unit: &str) -> (String, &'static str) {
    match lines.count {
        1 => (words::capitalized(&format!("{unit} {}", lines.first)), "was"),
        count => (format!("{count} {unit}s, from {unit} {},", lines.first), "were"),
    }
}

fn skipped_warning(lines: Tally, unit: &str, tick_field: Option<&str>) -> Option<String> {
    let (subject, was) = lines_told(lines, unit);
    let wanted = tick_field.map_or("state".to_owned(), |name| format!("state with a `{name}`"));
    (lines.count > 0).then(|| format!("{subject} had no {wanted} and {was} left out."))
}

fn damage_warning(lines: Tally, unit: &str, cause: &Error) -> String {
    let (subject, was) = lines_told(lines, unit);
    format!("{subject} {was} damaged and left out. {}", cause.as_sentences())
}

fn counter_hint(rows: &FirstRows, rising: &[String]) -> Option<String> {
    let name = rising.iter().find(|name| is_counter(name))?;
    let id = rows.identities(name).into_iter().flatten().chain(rows.identities_in_turn(name)).next();
    let flags = [Some(flag("tick-field", name)), id.map(|id| flag("id-field", id))];
    let flags = flags.into_iter().flatten().collect::<Vec<_>>().join(" ");
    Some(format!(
        "The states are numbered by their order, although `{name}` rises. To number them by it, give {flags}."
    ))
}

fn note_repeats(survey: &Survey, reading: &mut Reading) {
    reading.repeated = survey.runs().iter().map(|run| run.index.repeats as usize).sum();
    let Some(first) = survey.first_repeat.filter(|_| reading.repeated > 0) else { return };
    let (subject, _) = lines_told(Tally { count: reading.repeated, first }, reading.form.unit());
    reading.warnings.push(format!(
        "{subject} went back to an earlier tick, as in a rollback. The last state of each tick counts; \
         --tick-field {NO_TICK_FIELD} keeps all."
    ));
}

fn note_single_document(
    text: &Text,
    survey: &Survey,
    choices: &mut TraceChoices,
    reading: &mut Reading,
) -> Result<(), Error> {
    let is_one_state = matches!(survey.runs(), [only] if only.index.state_count == 1);
    if reading.form != Form::Lines || !is_one_state || reading.tick_field.is_some() || reading.skipped > 0 {
        return Ok(());
    }
    let (mut arrays, _) = document::search(super::text::without_bom(&text.whole()?));
    arrays.retain(|array| array.length > 1);
    choices.states = arrays.iter().map(|array| array.path.to_string()).collect();
    if let Some(largest) = arrays.first() {
        reading.is_doubtful = true;
        reading.warnings.push(format!(
            "The file is one line, and was read as one tick. If the {} of `{}` are the states, give {}.",
            words::counted(largest.length, "element"),
            largest.path,
            flag("states", &largest.path)
        ));
    }
    Ok(())
}
