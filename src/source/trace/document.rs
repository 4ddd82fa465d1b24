//! Turning JSON that is not one state a line into lines: an array, an array inside an object, or objects that are
//! printed over several lines each.

use super::form::{Converted, Form};
use super::options::{TraceChoices, TraceOptions};
use super::text::{Text, TextWriter, without_bom};
use crate::base::{Error, Job, words};
use crate::inspect::{Path, Scanner, Segment, SyntaxError, Token};

/// How many objects deep an array of states is looked for.
const DEEPEST: usize = 4;
const MAX_CANDIDATES: usize = 1_000;
/// An array is taken for the states if it is this many times as large as any other.
const DOMINANCE: usize = 10;

/// An array whose elements are objects or arrays.
pub struct Candidate {
    pub path: Path,
    pub length: usize,
    start: usize,
    size_bytes: usize,
}

pub fn convert(text: &Text, options: &TraceOptions, choices: &mut TraceChoices, job: &Job) -> Result<Converted, Error> {
    let whole = text.whole()?;
    let json = without_bom(&whole);
    let (candidates, ending) = search(json);
    let is_one_value =
        json.trim_ascii_start().starts_with(b"[") || matches!(ending, Ok(true) | Err((SyntaxError::EndsTooSoon, _)));
    if !is_one_value && options.states.is_none() {
        return objects(json, job);
    }
    choices.states = candidates.iter().map(|candidate| candidate.path.to_string()).collect();
    let mut warnings = Vec::new();
    match ending {
        Ok(true) => {}
        Ok(false) => warnings.push("What follows the first JSON value of the file was left out.".to_owned()),
        Err((SyntaxError::EndsTooSoon, _)) if !candidates.is_empty() => {
            warnings.push("The JSON ends too soon, and was read as far as it is whole.".to_owned())
        }
        Err((error, at)) => return Err(not_json(json, error, at)),
    }
    let chosen = match (&options.states, &candidates[..]) {
        (Some(name), _) => named(name, &candidates)?,
        (None, []) => return objects(json, job),
        (None, [only]) if only.path.0.is_empty() => only,
        (None, [largest, rest @ ..]) if rest.iter().all(|other| other.size_bytes * DOMINANCE <= largest.size_bytes) => {
            let path = &largest.path;
            warnings
                .push(format!("The elements of `{path}` were taken for the states; {} says so.", flag("states", path)));
            largest
        }
        (None, [largest, ..]) => {
            let all =
                candidates.iter().map(|own| format!("`{}` ({})", own.path, words::counted(own.length, "element")));
            let problem = format!("this is one JSON document, with several arrays: {}", words::listed(all));
            let help = format!("Name the one that holds the states, as in {}.", flag("states", &largest.path));
            return Err(Error::new(problem).help(help));
        }
    };
    Ok(Converted { warnings, ..Converted::new(elements(json, chosen, job)?, Form::Array) })
}

/// As it is typed in a shell.
pub fn flag(name: &str, value: impl ToString) -> String {
    let value = value.to_string();
    let is_plain = value.chars().all(|c| words::is_word_character(c) || ".,".contains(c));
    if is_plain { format!("--{name} {value}") } else { format!("--{name} '{value}'") }
}

fn named<'a>(name: &str, candidates: &'a [Candidate]) -> Result<&'a Candidate, Error> {
    let paths = [Path::parse(name).ok(), Some(Path(vec![Segment::named(name.to_owned())]))];
    let is_it = |own: &&Candidate| paths.iter().flatten().any(|path| *path == own.path) || own.path.to_string() == name;
    candidates.iter().find(is_it).ok_or_else(|| {
        let known: Vec<_> = candidates.iter().map(|candidate| candidate.path.to_string()).collect();
        let help = if known.is_empty() {
            "Leave out --states.".to_owned()
        } else {
            words::suggest(name, known.iter().map(String::as_str))
        };
        Error::new(format!("--states {name}: there is no such array of objects")).help(help)
    })
}

/// The candidates in the first value, the largest first, and whether the text ends with that value.
pub fn search(json: &[u8]) -> (Vec<Candidate>, Result<bool, (SyntaxError, usize)>) {
    let mut scanner = Scanner::new(json);
    let mut found = Vec::new();
    let walked = search_in(&mut scanner, &mut Path::default(), &mut found);
    found.sort_by_key(|candidate| std::cmp::Reverse(candidate.size_bytes));
    (found, walked.map(|()| scanner.peek().is_none()).map_err(|error| (error, scanner.at)))
}

fn search_in(scanner: &mut Scanner<'_>, path: &mut Path, found: &mut Vec<Candidate>) -> Result<(), SyntaxError> {
    let mut is_first = true;
    match scanner.peek() {
        Some(b'{') if path.0.len() < DEEPEST => {
            scanner.token()?;
            while scanner.has_next(b'}', std::mem::take(&mut is_first))? {
                path.0.push(Segment::named(scanner.key()?.text().into_owned()));
                search_in(scanner, path, found)?;
                path.0.pop();
            }
            Ok(())
        }
        Some(b'[') => {
            let start = scanner.at;
            scanner.token()?;
            let holds_states = path.0.is_empty() || matches!(scanner.peek(), Some(b'{' | b'['));
            let mut length = 0;
            let mut count = || {
                while scanner.has_next(b']', length == 0)? {
                    scanner.check_value()?;
                    length += 1;
                }
                Ok(())
            };
            let counted = count();
            if holds_states && length > 0 && found.len() < MAX_CANDIDATES {
                found.push(Candidate { path: path.clone(), length, start, size_bytes: scanner.at - start });
            }
            counted
        }
        _ => scanner.check_value(),
    }
}

fn elements(json: &[u8], array: &Candidate, job: &Job) -> Result<Text, Error> {
    let mut out = TextWriter::new(job)?;
    let mut scanner = Scanner::new(&json[array.start..]);
    let is_array = matches!(scanner.token(), Ok(Token::List));
    for index in (0..array.length).take_while(|_| is_array) {
        let element = scanner.has_next(b']', index == 0).and_then(|_| scanner.skip_value()).map_err(Error::new)?;
        write_as_one_line(&mut out, element)?;
        out.end_line()?;
    }
    out.finish()
}

/// What is no JSON is passed on, up to the next line that begins an object, for the survey to count.
fn objects(json: &[u8], job: &Job) -> Result<Converted, Error> {
    let mut out = TextWriter::new(job)?;
    let mut damage = None;
    let (mut start, mut line) = (0, 1);
    while start < json.len() {
        let rest = &json[start..];
        let mut scanner = Scanner::new(rest);
        let length = match rest[0] {
            b' ' | b'\t' | b'\n' | b'\r' | b',' => {
                line += usize::from(rest[0] == b'\n' || (rest[0] == b'\r' && rest.get(1) != Some(&b'\n')));
                start += 1;
                continue;
            }
            b'{' => scanner.check_value().map(|()| scanner.at).unwrap_or_else(|error| {
                damage.get_or_insert_with(|| not_json(json, error, start + scanner.at));
                memchr::memmem::find(rest, b"\n{").unwrap_or(rest.len())
            }),
            _ => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
        };
        out.go_to_line(line)?;
        write_as_one_line(&mut out, &rest[..length])?;
        start += length;
        line += memchr::memchr_iter(b'\n', &rest[..length]).count();
        if start < json.len() {
            out.end_line()?;
        }
    }
    Ok(Converted { damage, ..Converted::new(out.finish()?, Form::Objects) })
}

fn write_as_one_line(out: &mut TextWriter, json: &[u8]) -> Result<(), Error> {
    json.split(|byte| b"\r\n".contains(byte)).try_for_each(|line| out.write(line.trim_ascii()))
}

fn not_json(json: &[u8], error: SyntaxError, at: usize) -> Error {
    let before = String::from_utf8_lossy(&json[..at]);
    Error::new(format!("this is not JSON: {error}")).at_offset(&before, before.len()).help("Mend the file there.")
}
