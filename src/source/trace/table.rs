//! Turning CSV or TSV into lines: finding the delimiter and the row of names, and making an object of each row.

use csv::{ByteRecord, ReaderBuilder, Trim};

use super::cells::{CellReader, is_number};
use super::form::{Converted, Form};
use super::options::DecimalMark;
use super::text::{LINE_LIMIT_BYTES, Lines, Text, TextWriter, unreadable};
use crate::base::{Error, Job, words};

const DELIMITERS: [u8; 4] = [b',', b'\t', b';', b'|'];
const SAMPLE_ROWS: usize = 2_000;
/// How many dots of a column's name make objects.
const DEEPEST: usize = 16;
/// What stands for a row that the survey is to count as skipped, and as damaged.
const OTHER_LINE: &[u8] = b"#";
const DAMAGED_LINE: &[u8] = b"{";

#[derive(Clone, Copy)]
pub struct Dialect {
    delimiter: u8,
    /// How many rows, such as a title, come before the names.
    rows_above: usize,
    width: usize,
}

impl Dialect {
    /// The one under which most rows are as wide as the names. A text that is not named as a table must fit it well.
    pub fn of(head: &[u8], is_named_as_table: bool) -> Option<Self> {
        let candidates = DELIMITERS.into_iter().rev().filter_map(|delimiter| {
            let rows = sample(head, delimiter);
            let fullest = most_common(rows.iter().map(filled).filter(|count| *count > 0))?;
            let is_names = |row: &ByteRecord| {
                let names = row.iter().filter(|cell| !cell.is_empty() && !is_number(cell)).count();
                names * 2 > filled(row) && filled(row) + 1 >= fullest && filled(row) >= fullest.min(2)
            };
            let rows_above = rows.iter().position(|row| is_names(row) && !is_comment(row))?;
            let width = rows[rows_above].len();
            let fitting = rows[rows_above..].iter().filter(|row| row.len() == width).count();
            let fits_well = width > 1 && fitting > 1 && fitting * 10 >= (rows.len() - 1) * 7;
            let score = (width > 1 && fitting * 2 > rows.len() - rows_above, fitting, width);
            (is_named_as_table || fits_well).then_some((score, Self { delimiter, rows_above, width }))
        });
        candidates.max_by_key(|(score, _)| *score).map(|(_, dialect)| dialect)
    }
}

fn reader_builder(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    builder
}

fn sample(head: &[u8], delimiter: u8) -> Vec<ByteRecord> {
    reader_builder(delimiter).from_reader(head).into_byte_records().take(SAMPLE_ROWS).map_while(Result::ok).collect()
}

fn filled(row: &ByteRecord) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

fn is_comment(row: &ByteRecord) -> bool {
    row.get(0).is_some_and(|first| first.starts_with(b"# ") || first.starts_with(b"//"))
}

fn most_common(counts: impl Iterator<Item = usize>) -> Option<usize> {
    let mut counts: Vec<_> = counts.collect();
    counts.sort_unstable();
    counts.chunk_by(usize::eq).max_by_key(|same| same.len()).map(|same| same[0])
}

/// A column, or the columns whose names begin alike, as `hero.x` and `hero.y` do.
enum Field {
    Column(usize),
    Object(Vec<(String, Field)>),
}

impl Field {
    fn of(columns: Vec<(&str, usize)>, depth: usize) -> Self {
        let is_whole_name = |name: &str| columns.iter().any(|(own, _)| *own == name);
        let mut groups: Vec<(&str, Vec<(&str, usize)>)> = Vec::new();
        for &(name, column) in &columns {
            let parts = name.split_once('.').filter(|(first, rest)| {
                words::is_identifier(first) && !rest.is_empty() && depth < DEEPEST && !is_whole_name(first)
            });
            let (first, rest) = parts.unwrap_or((name, ""));
            match parts.and_then(|_| groups.iter_mut().rfind(|(own, _)| *own == first)) {
                Some((_, members)) => members.push((rest, column)),
                None => groups.push((first, vec![(rest, column)])),
            }
        }
        let field = |(name, members): (&str, Vec<(&str, usize)>)| {
            let field =
                if let [("", column)] = members[..] { Self::Column(column) } else { Self::of(members, depth + 1) };
            (serde_json::Value::from(name).to_string(), field)
        };
        Self::Object(groups.into_iter().map(field).collect())
    }

    /// Returns whether there was anything to write. An empty cell is an absent field.
    fn write(&self, row: &ByteRecord, cells: &CellReader, json: &mut Vec<u8>) -> bool {
        let fields = match self {
            Self::Column(column) => return cells.write(*column, row.get(*column).unwrap_or_default(), json),
            Self::Object(fields) => fields,
        };
        let start = json.len();
        for (key, field) in fields {
            let before = json.len();
            json.push(if before == start { b'{' } else { b',' });
            json.extend(key.bytes().chain([b':']));
            if !field.write(row, cells, json) {
                json.truncate(before);
            }
        }
        let is_written = json.len() > start;
        json.extend(is_written.then_some(b'}'));
        is_written
    }
}

/// An empty or repeated name gets its column's number.
fn column_names(header: &ByteRecord) -> Vec<String> {
    let mut taken = std::collections::HashSet::new();
    let name = |(cell, number): (&[u8], usize)| match String::from_utf8_lossy(cell).trim() {
        "" => format!("column_{number}"),
        name if taken.insert(name.to_owned()) => name.to_owned(),
        name => format!("{name}_{number}"),
    };
    header.iter().zip(1..).map(name).collect()
}

pub fn convert(
    text: &Text,
    head: &[u8],
    Dialect { delimiter, rows_above, width }: Dialect,
    decimal: Option<DecimalMark>,
    job: &Job,
) -> Result<Converted, Error> {
    let rows = sample(head, delimiter);
    let header = &rows[rows_above];
    let names = column_names(header);
    let values: Vec<_> = rows[rows_above..].iter().filter(|row| row.len() == width && *row != header).collect();
    let cells = CellReader::new(&values, &names, decimal)?;
    let root = Field::of(names.iter().map(String::as_str).zip(0..).collect(), 0);

    let mut out = TextWriter::new(job)?;
    let mut reader = reader_builder(delimiter).from_reader(text.read_from(0)?);
    let (mut row, mut json, mut damage) = (ByteRecord::new(), Vec::new(), None);
    let mut numbers = LineNumbers { lines: text.lines_from(0)?, count: 0 };
    for index in 0.. {
        if !reader.read_byte_record(&mut row).map_err(unreadable)? {
            break;
        }
        let line = numbers.of_row_ending_at(reader.position().byte())?;
        if row.as_slice().len() > LINE_LIMIT_BYTES || str::from_utf8(row.as_slice()).is_err() {
            return Err(unfit(&row).at_line(line));
        }
        out.go_to_line(line)?;
        json.clear();
        if index == rows_above || filled(&row) == 0 {
            continue;
        } else if index < rows_above || row == *header || is_comment(&row) || cells.is_remark(&row) {
            out.write(OTHER_LINE)?;
        } else if let Some(problem) = misfit(&row, width) {
            damage.get_or_insert_with(|| problem.at_line(line));
            out.write(DAMAGED_LINE)?;
            if reader.position().byte() == text.size_bytes() && row.len() < width {
                break;
            }
        } else {
            let is_written = root.write(&row, &cells, &mut json);
            out.write(if is_written { &json } else { b"{}" })?;
        }
        out.end_line()?;
    }
    Ok(Converted { damage, warnings: cells.warnings(), ..Converted::new(out.finish()?, Form::Table) })
}

/// The crate's own count is off after a blank line, and for any line ending but LF.
struct LineNumbers {
    lines: Lines,
    count: usize,
}

impl LineNumbers {
    fn of_row_ending_at(&mut self, end: u64) -> Result<usize, Error> {
        let mut first = None;
        while self.lines.offset < end && self.lines.advance()? {
            self.count += 1;
            first = first.or((!self.lines.line.is_empty()).then_some(self.count));
        }
        Ok(first.unwrap_or(self.count))
    }
}

fn unfit(row: &ByteRecord) -> Error {
    if row.as_slice().len() > LINE_LIMIT_BYTES {
        Error::new(format!("the row is longer than the limit of {} MiB", LINE_LIMIT_BYTES >> 20))
            .help("Look for a quote that is not closed.")
    } else {
        Error::new("this is not UTF-8 text").help("Save the file as UTF-8.")
    }
}

fn misfit(row: &ByteRecord, width: usize) -> Option<Error> {
    // A quote that is not closed takes the rows after it into its cell.
    let has_swallowed_rows = row.iter().any(|cell| memchr::memchr_iter(b'\n', cell).count() > SAMPLE_ROWS / 100);
    let (problem, help) = if row.len() < width || row.iter().skip(width).any(|cell| !cell.is_empty()) {
        let problem = format!("the row has {} and the names have {width}", words::counted(row.len(), "cell"));
        (problem, "Put a cell that holds the delimiter, such as a decimal comma, in quotes.")
    } else if has_swallowed_rows {
        ("a cell goes on over many lines".to_owned(), "Close its quote.")
    } else {
        return None;
    };
    Some(Error::new(problem).help(help))
}
