//! What the cells of a table mean: numbers under either decimal mark, truths, JSON, and text.

use std::borrow::Cow;

use csv::ByteRecord;

use super::options::DecimalMark;
use crate::base::Error;
use crate::inspect::Scanner;

/// What tools write for no value, in a column that is not of text.
const ABSENT: [&str; 6] = ["na", "n/a", "#n/a", "null", "none", "-"];

pub struct CellReader {
    /// In such a column `007` and `nan` are text too.
    is_text: Vec<bool>,
    mark: DecimalMark,
    is_mark_guessed: bool,
}

impl CellReader {
    /// By the first rows.
    pub fn new(rows: &[&ByteRecord], names: &[String], given: Option<DecimalMark>) -> Result<Self, Error> {
        let cells_of =
            |column: usize| rows.iter().filter_map(move |row| row.get(column)).filter(|cell| !cell.is_empty());
        let is_text = |column| {
            let (texts, others): (Vec<_>, Vec<_>) =
                cells_of(column).filter(|cell| !is_absent(cell)).partition(|cell| is_plain_text(cell));
            texts.len() > others.len()
                || others
                    .iter()
                    .any(|cell| matches!(cell, [b'0', b'0'..=b'9', ..]) && texts.is_empty() && is_code(names, column))
        };
        let is_text: Vec<_> = (0..names.len()).map(is_text).collect();
        let numeric = || {
            (0..names.len())
                .filter(|column| !is_text[*column])
                .flat_map(|column| cells_of(column).map(move |cell| (column, cell)))
        };
        let only_under =
            |own, other| numeric().any(|(_, cell)| number(cell, own).is_some() && number(cell, other).is_none());
        let mark = match given {
            Some(mark) => mark,
            None if only_under(DecimalMark::Point, DecimalMark::Comma) => DecimalMark::Point,
            None if only_under(DecimalMark::Comma, DecimalMark::Point) => DecimalMark::Comma,
            None => match numeric().find(|(_, cell)| cell.contains(&b',') && is_number(cell)) {
                Some((column, cell)) => return Err(ambiguous(&names[column], cell)),
                None => DecimalMark::Point,
            },
        };
        Ok(Self { is_text, mark, is_mark_guessed: given.is_none() })
    }

    pub fn warnings(&self) -> Vec<String> {
        let guess = "Commas in numbers were taken for decimal marks; --decimal comma says so.";
        (self.is_mark_guessed && self.mark == DecimalMark::Comma).then(|| guess.to_owned()).into_iter().collect()
    }

    /// A row of units, a note or a row of totals, in a table that has numbers.
    pub fn is_remark(&self, row: &ByteRecord) -> bool {
        let numeric = || {
            row.iter().zip(&self.is_text).filter(|(cell, is_text)| !**is_text && !cell.is_empty()).map(|(cell, _)| cell)
        };
        let has_label = self.is_text.first() == Some(&false)
            && row.get(0).is_some_and(|first| !first.is_empty() && !is_absent(first) && is_plain_text(first));
        let is_total = has_label && row[0].to_ascii_lowercase().windows(5).any(|word| word == b"total");
        let is_lone_text = row.len() == 1 && self.is_text.len() > 1 && is_plain_text(&row[0]);
        is_total
            || is_lone_text
            || (self.is_text.len() > 1
                && numeric().next().is_some()
                && numeric().all(|cell| !is_absent(cell) && is_plain_text(cell)))
    }

    /// As JSON. Returns whether the cell has a value.
    pub fn write(&self, column: usize, cell: &[u8], json: &mut Vec<u8>) -> bool {
        let is_text = self.is_text[column];
        if cell.is_empty() || (!is_text && is_absent(cell)) {
            return false;
        }
        let value = || number(cell, self.mark).or_else(|| literal(cell));
        match if is_text { None } else { value() } {
            Some(value) => json.extend(value.iter().map(|byte| if b"\r\n".contains(byte) { b' ' } else { *byte })),
            None => json.extend(serde_json::Value::from(String::from_utf8_lossy(cell)).to_string().bytes()),
        }
        true
    }
}

fn is_code(names: &[String], column: usize) -> bool {
    crate::base::words::in_name(&names[column])
        .last()
        .is_some_and(|word| ["id", "code", "name"].contains(&word.as_str()))
}

fn ambiguous(column: &str, cell: &[u8]) -> Error {
    let cell = String::from_utf8_lossy(cell);
    Error::new(format!(
        "`{cell}` in the column `{column}` may be {} or {}",
        cell.replace(',', "."),
        cell.replace(',', "")
    ))
    .help("Name the decimal mark with --decimal comma or --decimal point.")
}

fn is_absent(cell: &[u8]) -> bool {
    ABSENT.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

fn is_plain_text(cell: &[u8]) -> bool {
    !is_number(cell) && literal(cell).is_none()
}

pub fn is_number(cell: &[u8]) -> bool {
    [DecimalMark::Point, DecimalMark::Comma].into_iter().any(|mark| number(cell, mark).is_some())
}

fn literal(cell: &[u8]) -> Option<Cow<'_, [u8]>> {
    let mut scanner = Scanner::new(cell);
    let is_json =
        matches!(cell.first(), Some(b'[' | b'{')) && scanner.check_value().is_ok() && scanner.peek().is_none();
    let truth = [&b"true"[..], b"false"].into_iter().find(|word| cell.eq_ignore_ascii_case(word));
    truth.or(is_json.then_some(cell)).map(Cow::Borrowed)
}

/// With a point for its decimal mark, and without the marks between its thousands.
fn number(cell: &[u8], mark: DecimalMark) -> Option<Cow<'_, [u8]>> {
    let text = str::from_utf8(cell).ok()?;
    let (decimal, grouping) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    if text.parse::<f64>().is_ok() && (mark == DecimalMark::Point || !text.contains('.')) {
        return Some(Cow::Borrowed(cell));
    }
    let text = text.replace('\u{2212}', "-");
    let (whole, fraction) =
        text.split_once(decimal).map_or((&*text, None), |(whole, fraction)| (whole, Some(fraction)));
    let groups: Vec<_> = whole.split([grouping, ' ', '\u{A0}', '\u{202F}', '\'']).collect();
    let leading = groups[0].trim_start_matches(['-', '+']);
    let is_grouped = (1..=3).contains(&leading.len())
        && !leading.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let plain = groups.concat() + &fraction.map(|fraction| format!(".{fraction}")).unwrap_or_default();
    let has_one_mark = !whole.contains('.') || grouping == '.';
    ((groups.len() == 1 || is_grouped) && has_one_mark && plain.parse::<f64>().is_ok())
        .then(|| Cow::Owned(plain.into_bytes()))
}
