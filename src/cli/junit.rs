//! The results of `verify` as JUnit XML, which CI services show as tests.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::analysis::{Status, Verdict};
use crate::base::{Error, words};

const SUITE: &str = "tickscope";

pub fn write(cases: &[(String, &Verdict, Duration)]) -> Result<String, Error> {
    let time: Duration = cases.iter().map(|(_, _, time)| time).sum();
    let mut suite = TestSuite::new(SUITE);
    suite.set_time(time).add_test_cases(cases.iter().map(|(file, verdict, time)| test_case(file, verdict, *time)));
    let mut report = Report::new(SUITE);
    report.set_time(time).add_test_suite(suite);
    report.to_string().map_err(Error::new)
}

fn test_case(file: &str, verdict: &Verdict, time: Duration) -> TestCase {
    let details = text(&verdict.to_string());
    let mut status = match verdict.status {
        Status::Ok if !verdict.is_conclusive => TestCaseStatus::skipped(),
        Status::Ok | Status::Fixed => TestCaseStatus::success(),
        Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_type(verdict.status.word()).set_message(text(&verdict.summary)).set_description(&details);

    let mut case = TestCase::new(text(file), status);
    case.set_classname(SUITE).set_time(time);
    if verdict.status.passes() {
        case.set_system_out(details);
    }
    if !verdict.warnings.is_empty() {
        case.set_system_err(text(&verdict.warnings.join("\n")));
    }
    case
}

/// XML 1.0 cannot hold these, even as references.
fn text(raw: &str) -> String {
    words::printable(raw).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
