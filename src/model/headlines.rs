//! What a change did to a run, in the game's own terms: "no longer reaches the exit".

use super::notice::Severity;
use super::outcomes::{Answers, Question, QuestionKind, Questions};
use crate::base::{Tick, words};

#[derive(Debug, PartialEq)]
pub struct Headline {
    pub severity: Severity,
    /// It follows the run's name.
    pub text: String,
    pub tick: Option<Tick>,
}

/// The gravest first. `before` is the run that this one is compared with.
pub fn headlines(questions: &Questions, now: &Answers, before: Option<&Answers>) -> Vec<Headline> {
    let crash = now.crash.as_ref().map(|crash| Headline {
        severity: Severity::Error,
        text: format!("crashes at tick {}", crash.tick),
        tick: Some(crash.tick - 1),
    });
    let answered = questions.0.iter().filter(|question| now.value(question).is_some());
    let of_questions = answered.filter_map(|question| {
        let before = before.filter(|before| before.value(question).is_some());
        match question.kind {
            QuestionKind::Goal => {
                Some(of_goal(&question.name, now.tick(question), before.map(|before| before.tick(question))))
            }
            QuestionKind::Assertion(_) => of_assertion(question, now, before),
            QuestionKind::Declared | QuestionKind::Added(_) => None,
        }
    });
    let mut headlines: Vec<_> = crash.into_iter().chain(of_questions).collect();
    headlines.sort_by_key(|headline| headline.severity != Severity::Error);
    headlines
}

fn of_goal(phrase: &str, tick: Option<Tick>, before: Option<Option<Tick>>) -> Headline {
    let ticks = |later: Tick, sooner: Tick| words::counted(later.since(sooner), "tick");
    let (severity, text) = match (tick, before) {
        (None, Some(Some(_))) => (Severity::Error, format!("no longer {phrase}")),
        (None, Some(None)) => (Severity::Hint, format!("never {phrase} either")),
        (None, None) => (Severity::Hint, format!("never {phrase}")),
        (Some(now), Some(None)) => (Severity::Success, format!("now {phrase}, at tick {now}")),
        (Some(now), Some(Some(before))) if now < before => {
            (Severity::Success, format!("{phrase} {} sooner", ticks(before, now)))
        }
        (Some(now), Some(Some(before))) if now > before => {
            (Severity::Warning, format!("{phrase} {} later", ticks(now, before)))
        }
        (Some(_), Some(Some(_))) => (Severity::Hint, format!("{phrase} on the same tick")),
        (Some(now), None) => (Severity::Success, format!("{phrase} at tick {now}")),
    };
    Headline { severity, text, tick }
}

fn of_assertion(question: &Question, now: &Answers, before: Option<&Answers>) -> Option<Headline> {
    let name = &question.name;
    let tick = now.broken_at(question);
    let was_broken = before.is_some_and(|before| before.broken_at(question).is_some());
    let (severity, text) = match tick {
        Some(tick) if was_broken => (Severity::Warning, format!("still breaks `{name}`, at tick {tick}")),
        Some(tick) => (Severity::Error, format!("breaks `{name}` at tick {tick}")),
        None if was_broken => (Severity::Success, format!("no longer breaks `{name}`")),
        None => return None,
    };
    Some(Headline { severity, text, tick })
}
