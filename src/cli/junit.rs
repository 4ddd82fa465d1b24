//! The results of `verify` as JUnit XML, which CI services show as tests.

use std::time::Duration;

use crate::analysis::{Status, Verdict};

pub fn write(cases: &[(String, &Verdict, Duration)]) -> String {
    let count =
        |is_counted: fn(Status) -> bool| cases.iter().filter(|(_, verdict, _)| is_counted(verdict.status)).count();
    let (failures, errors) =
        (count(|status| !status.passes() && status != Status::Error), count(|status| status == Status::Error));
    let totals = format!(r#"name="tickscope" tests="{}" failures="{failures}" errors="{errors}""#, cases.len());
    let mut lines = vec![
        r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned(),
        format!("<testsuites {totals}>"),
        format!("  <testsuite {totals}>"),
    ];
    for (file, verdict, time) in cases {
        let (word, message, details) =
            (verdict.status.word(), escaped(&verdict.summary), escaped(&verdict.to_string()));
        lines.push(format!(
            r#"    <testcase classname="tickscope" name="{}" time="{:.3}">"#,
            escaped(file),
            time.as_secs_f64()
        ));
        lines.push(match verdict.status {
            status if status.passes() => format!("      <system-out>{details}</system-out>"),
            Status::Error => format!(r#"      <error type="{word}" message="{message}">{details}</error>"#),
            _ => format!(r#"      <failure type="{word}" message="{message}">{details}</failure>"#),
        });
        lines.push("    </testcase>".to_owned());
    }
    lines.join("\n") + "\n  </testsuite>\n</testsuites>\n"
}

/// XML 1.0 cannot hold most control characters, even as references.
fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '&' | '<' | '>' | '"' | '\n' => format!("&#{};", u32::from(character)),
        _ if character.is_control() || matches!(character, '\u{FFFE}' | '\u{FFFF}') => {
            char::REPLACEMENT_CHARACTER.to_string()
        }
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}
