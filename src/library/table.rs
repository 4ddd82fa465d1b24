//! Results as CSV or JSON, in which a person's text stays text.

use std::borrow::Cow;

use crate::base::words;
use crate::inspect::Value;

#[derive(Default)]
pub struct Table {
    pub columns: Vec<String>,
    /// `None` is an empty cell.
    pub rows: Vec<Vec<Option<Value>>>,
}

impl Table {
    pub fn text(text: impl ToString) -> Option<Value> {
        Some(Value::Text(text.to_string().into()))
    }

    pub fn count(count: impl TryInto<i64>) -> Option<Value> {
        count.try_into().ok().map(Value::int)
    }

    pub fn to_csv(&self) -> String {
        let header: Vec<_> = self.columns.iter().map(Self::text).collect();
        [&header].into_iter().chain(&self.rows).map(|row| csv_line(row)).collect::<Vec<_>>().join("\n")
    }

    #[cfg(feature = "window")]
    pub fn to_json(&self) -> serde_json::Result<String> {
        #[derive(serde::Serialize)]
        struct Document<'a> {
            columns: &'a [String],
            rows: Vec<Vec<Option<crate::inspect::Json<'a>>>>,
        }
        let rows = self.rows.iter().map(|row| row.iter().map(|cell| cell.as_ref().map(crate::inspect::Json)).collect());
        serde_json::to_string_pretty(&Document { columns: &self.columns, rows: rows.collect() })
    }
}

pub fn csv_line(values: &[Option<Value>]) -> String {
    let cell = |value: &Option<Value>| match value {
        None => String::new(),
        // A spreadsheet would run such text as a formula.
        Some(Value::Text(text)) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => {
            quoted(&format!("'{text}")).into_owned()
        }
        Some(value) => quoted(&value.plain()).into_owned(),
    };
    words::printable(&values.iter().map(cell).collect::<Vec<_>>().join(","))
}

pub fn quoted(text: &str) -> Cow<'_, str> {
    if text.contains([',', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text.into()
    }
}
