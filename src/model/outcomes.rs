//! What a run comes to: whether it meets the game's goal and the session's assertions, and its measures.
//!
//! [`Questions`] are the same for all runs, and are all put as measures. Each run's [`Outcomes`] answers them in the
//! background, and only while someone looks.

use std::sync::Arc;

use super::job::BackgroundJob;
use super::platform::Platform;
use crate::analysis::{self, Measured};
use crate::base::{Error, Tick};
use crate::condition::{Diagnostic, Measure, SymbolTable};
use crate::game::Terms;
use crate::inspect::Value;
use crate::session::{Annotations, Assertion, AssertionKind};
use crate::sim::Crash;
use crate::source::Source;

#[derive(Default)]
pub struct Questions(pub Vec<Question>);

pub struct Question {
    pub kind: QuestionKind,
    pub name: String,
    pub text: String,
    pub measure: Result<Measure, Diagnostic>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum QuestionKind {
    /// Its name is the goal's phrase, and its answer the tick on which that is reached.
    Goal,
    /// Its answer is the first tick that bears on it.
    Assertion(Assertion),
    Declared,
    /// With its index among the session's measures.
    Added(usize),
}

impl Questions {
    pub(super) fn new(terms: &Terms, notes: &Annotations, symbols: &SymbolTable) -> Self {
        let goal = terms
            .goal
            .iter()
            .map(|goal| (QuestionKind::Goal, goal.phrase.clone(), format!("first({})", goal.condition)));
        let assertions = notes.assertions.iter().map(|assertion| {
            let not = if assertion.kind == AssertionKind::Always { "!" } else { "" };
            let text = format!("first({not}({}))", assertion.condition);
            (QuestionKind::Assertion(assertion.clone()), assertion.to_string(), text)
        });
        let declared = terms.measures.iter().map(|(name, text)| (QuestionKind::Declared, name.clone(), text.clone()));
        let added = notes
            .measures
            .iter()
            .enumerate()
            .map(|(index, text)| (QuestionKind::Added(index), text.clone(), text.clone()));
        let question =
            |(kind, name, text): (_, _, String)| Question { kind, name, measure: Measure::parse(&text, symbols), text };
        Self(goal.chain(assertions).chain(declared).chain(added).map(question).collect())
    }

    fn texts(&self) -> impl Iterator<Item = &String> {
        self.0.iter().map(|question| &question.text)
    }
}

pub struct Answers {
    /// By the text of the measure. One that is not understood in this run is left out.
    values: Vec<(String, Option<Value>)>,
    pub crash: Option<Crash>,
    last_tick: Tick,
}

impl Answers {
    /// The outer `None` is a question that was not put.
    pub fn value(&self, question: &Question) -> Option<Option<&Value>> {
        self.values.iter().find(|(text, _)| *text == question.text).map(|(_, value)| value.as_ref())
    }

    pub fn tick(&self, question: &Question) -> Option<Tick> {
        Some(Tick(self.value(question)??.number()?.to_f64() as u32))
    }

    /// The tick on which the question's assertion is broken.
    pub fn broken_at(&self, question: &Question) -> Option<Tick> {
        let QuestionKind::Assertion(assertion) = &question.kind else { return None };
        self.value(question)?;
        let first = self.tick(question);
        let AssertionKind::Eventually { by } = assertion.kind else { return first };
        let deadline = by.unwrap_or(self.last_tick).min(self.last_tick);
        first.is_none_or(|first| first > deadline).then_some(deadline)
    }
}

#[derive(Default)]
pub struct Outcomes {
    /// They stay on screen while the next are computed.
    pub latest: Option<Result<Answers, Error>>,
    /// The run and the texts of the newest job.
    asked: Option<(Source, Vec<String>)>,
    job: Option<BackgroundJob<Answers>>,
}

impl Outcomes {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn answers(&self) -> Option<&Answers> {
        self.latest.as_ref()?.as_ref().ok()
    }

    pub fn is_asked(&self, source: &Source, questions: &Questions) -> bool {
        self.asked.as_ref().is_some_and(|(known, texts)| {
            let is_same_run = known.span() == source.span() && source.shared_until(known) == Some(source.span().to);
            is_same_run && texts.iter().eq(questions.texts())
        })
    }

    pub(super) fn ask(&mut self, source: &Source, questions: &Questions, platform: &Arc<dyn Platform>) {
        if self.is_asked(source, questions) {
            return;
        }
        let texts: Vec<_> = questions.texts().cloned().collect();
        self.asked = Some((source.clone(), texts.clone()));
        let source = source.clone();
        self.job = Some(BackgroundJob::spawn("Measuring", platform, move |job| {
            // Another build or file may have other names.
            let understood = |text: String| Some((Measure::parse(&text, source.symbols()).ok()?, text));
            let (measures, texts): (Vec<_>, Vec<_>) = texts.into_iter().filter_map(understood).unzip();
            let Measured { values, crash } = analysis::measure(&source, &measures, job)?;
            let last_tick = crash.as_ref().map_or(source.span().to, |crash| crash.tick - 1);
            Ok(Answers { values: texts.into_iter().zip(values).collect(), crash, last_tick })
        }));
    }

    pub(super) fn collect(&mut self) {
        if let Some(answers) = BackgroundJob::finish(&mut self.job) {
            self.latest = Some(answers);
        }
    }
}
