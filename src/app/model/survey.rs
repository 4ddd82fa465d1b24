//! Keeping the whole-run answers up to date in the background.

use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use eframe::egui::Context;

use super::Questions;
use crate::analysis::survey::{Answer, Curve, Overview, Piece, Question, Spans, Surveyor};
use crate::analysis::{Collector, Hits, Split, scan, search};
use crate::base::{Direction, Job, Tick, TickRange};
use crate::sim::Stop;
use crate::source::Source;
use crate::timeline::Budget;

/// In live play the newest ticks are surveyed in batches this far apart.
const TAIL_INTERVAL: Duration = Duration::from_millis(80);
/// Merging results may take this much of a frame; the rest waits for the next.
const MERGE_TIME: Duration = Duration::from_millis(8);

/// Names a question, so that its answer survives as long as anyone asks it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Overview,
    Hits { condition: String, message: String },
    Curve(String),
    Lane(String),
}

struct Entry {
    subject: Subject,
    question: Question,
    answer: Answer,
    /// The last tick that the answer covers.
    covered: Option<Tick>,
}

pub struct Survey {
    entries: Vec<Entry>,
    pass: Option<Pass>,
    pub(super) job: Job,
    last_began: Instant,
    budget: Budget,
    /// The answers have filled their share of the budget, and only hits are still gathered.
    pub is_full: bool,
    /// Reading failed, and would fail again until the source changes.
    has_failed: bool,
    /// Changes whenever any answer does.
    pub revision: u64,
    /// Changes whenever ticks that were covered are dropped.
    pub cuts: u64,
}

struct Pass {
    job: Job,
    subjects: Vec<Subject>,
    messages: Receiver<Message>,
}

enum Message {
    Pieces(Tick, Vec<Piece>),
    End(Result<(), Stop>),
}

#[derive(Default)]
pub(super) struct News {
    pub checksums: Vec<(Tick, Vec<u64>)>,
    pub stop: Option<Stop>,
}

impl Survey {
    /// What the Events panel keeps for each entry of the journals.
    pub const LOG_ROW_BYTES: usize = 24;

    pub(super) fn new(budget: Budget) -> Self {
        Self {
            entries: Vec::new(),
            pass: None,
            job: Job::default(),
            last_began: Instant::now(),
            budget,
            is_full: false,
            has_failed: false,
            revision: 0,
            cuts: 0,
        }
    }

    /// For a second run, within what the first leaves of the budget.
    pub(super) fn another(&self) -> Self {
        Self::new(Budget(self.budget.0 / 4))
    }

    pub(super) fn give_up_if(&mut self, has_failed: bool) {
        self.has_failed |= has_failed;
    }

    fn entry(&self, subject: &Subject) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.subject == *subject)
    }

    pub fn overview(&self) -> Option<&Overview> {
        if let Answer::Overview(overview) = &self.entry(&Subject::Overview)?.answer { Some(overview) } else { None }
    }

    pub fn hits(&self, subject: &Subject) -> Option<&Hits> {
        if let Answer::Hits(hits) = &self.entry(subject)?.answer { Some(hits) } else { None }
    }

    pub fn curve(&self, subject: &Subject) -> Option<&Curve> {
        if let Answer::Curve(curve) = &self.entry(subject)?.answer { Some(curve) } else { None }
    }

    pub fn lane(&self, subject: &Subject) -> Option<&Spans> {
        if let Answer::Lane(spans) = &self.entry(subject)?.answer { Some(spans) } else { None }
    }

    pub fn covered(&self, subject: &Subject) -> Option<Tick> {
        self.entry(subject)?.covered
    }

    fn unfinished(&self, span: TickRange) -> impl Iterator<Item = &Entry> {
        let may_grow = |entry: &&Entry| !self.has_failed && (!self.is_full || matches!(entry.answer, Answer::Hits(_)));
        self.entries.iter().filter(may_grow).filter(move |entry| entry.covered < Some(span.to))
    }

    /// The share of the run that every answer covers, until that is all of it.
    pub fn progress(&self, span: TickRange) -> Option<f32> {
        let least = self.unfinished(span).map(|entry| entry.covered).min()?;
        Some(least.map_or(0, |tick| tick.since(span.from)) as f32 / span.count() as f32)
    }

    pub(super) fn truncate(&mut self, last_tick: Option<Tick>) {
        (self.pass, self.has_failed) = (None, false);
        for entry in self.entries.iter_mut().filter(|entry| entry.covered > last_tick) {
            match last_tick {
                Some(tick) => entry.answer.truncate(tick),
                None => entry.answer = Answer::blank(&entry.question),
            }
            (entry.covered, self.revision, self.cuts) = (last_tick, self.revision + 1, self.cuts + 1);
        }
    }

    pub(super) fn collect(&mut self) -> News {
        let (mut news, began) = (News::default(), Instant::now());
        while let Some(pass) = self.pass.as_ref().filter(|_| began.elapsed() < MERGE_TIME) {
            match pass.messages.try_recv() {
                Err(_) => break,
                Ok(Message::End(result)) => {
                    self.has_failed = match &result {
                        Err(Stop::Crashed(crash)) => crash.tick == Tick::ZERO,
                        other => matches!(other, Err(Stop::Failed(_))),
                    };
                    (self.pass, news.stop) = (None, result.err());
                }
                Ok(Message::Pieces(until, pieces)) => {
                    for (subject, mut piece) in pass.subjects.iter().zip(pieces) {
                        let Some(entry) = self.entries.iter_mut().find(|entry| entry.subject == *subject) else {
                            continue;
                        };
                        if let Piece::Overview(overview) = &mut piece {
                            news.checksums.extend(overview.checksums.take());
                        }
                        entry.answer.append(piece);
                        (entry.covered, self.revision) = (Some(until), self.revision + 1);
                    }
                }
            }
        }
        news
    }

    /// Keeps the answers to these questions alone, and works on whichever are furthest behind.
    pub(super) fn ask(&mut self, wanted: &[(Subject, Question)], source: &Source, span: TickRange, ctx: &Context) {
        let count_before = self.entries.len();
        self.entries.retain(|entry| wanted.iter().any(|(subject, _)| *subject == entry.subject));
        let mut has_changed = self.entries.len() != count_before;
        for (subject, question) in wanted {
            if self.entry(subject).is_none() {
                self.entries.push(Entry {
                    subject: subject.clone(),
                    question: question.clone(),
                    answer: Answer::blank(question),
                    covered: None,
                });
                has_changed = true;
            }
        }
        if self.account_for_memory(source) || has_changed {
            (self.pass, self.revision) = (None, self.revision + 1);
        }
        let Some(behind) = self.unfinished(span).map(|entry| entry.covered).min().filter(|_| self.pass.is_none())
        else {
            return;
        };
        if behind.is_none() || self.last_began.elapsed() >= TAIL_INTERVAL {
            // As far as the next ones, which then join in.
            let until =
                self.unfinished(span).filter_map(|entry| entry.covered.filter(|tick| Some(*tick) > behind)).min();
            let laggards = self.unfinished(span).filter(|entry| entry.covered == behind);
            let (subjects, questions) = laggards.map(|entry| (entry.subject.clone(), entry.question.clone())).unzip();
            let range = TickRange::new(behind.map_or(span.from, |tick| tick + 1), until.unwrap_or(span.to));
            (self.pass, self.last_began) = (
                Some(Pass::start(subjects, questions, source.clone(), range, self.job.sibling(), ctx.clone())),
                Instant::now(),
            );
        }
    }

    /// Answers may take half of the budget; snapshots get what they leave. True on filling up.
    fn account_for_memory(&mut self, source: &Source) -> bool {
        let log_bytes = self.overview().map_or(0, Overview::journal_entries) * Self::LOG_ROW_BYTES;
        let bytes = self.entries.iter().map(|entry| entry.answer.size_bytes()).sum::<usize>() + log_bytes;
        if let Some(timeline) = source.timeline() {
            timeline.store().reserve(bytes, &timeline.history);
        }
        let was_full = std::mem::replace(&mut self.is_full, bytes > self.budget.0 / 2);
        self.is_full && !was_full
    }

    /// The furthest tick from `from` up to which no alarm is known to fire.
    pub(super) fn clear_until(&self, questions: &Questions, from: Tick, direction: Direction) -> Tick {
        let nearest =
            |subject: &Subject, ticks: &mut dyn Iterator<Item = Tick>| match (direction, self.covered(subject)) {
                (Direction::Forwards, Some(covered)) => {
                    ticks.filter(|tick| *tick > from).min().map_or(covered, |tick| tick - 1).max(from)
                }
                (Direction::Backwards, Some(covered)) if covered >= from => {
                    ticks.filter(|tick| *tick < from).max().map_or(Tick::ZERO, |tick| tick + 1)
                }
                _ => from,
            };
        let in_code = nearest(
            &Subject::Overview,
            &mut self.overview().into_iter().flat_map(|overview| overview.code_breaks.ticks.iter().copied()),
        );
        let limits = questions.alarm_subjects.iter().map(|subject| {
            nearest(
                subject,
                &mut self.hits(subject).into_iter().flat_map(|hits| hits.ranges.iter().map(|range| range.from)),
            )
        });
        limits.fold(in_code, if direction == Direction::Forwards { Tick::min } else { Tick::max })
    }
}

impl Pass {
    fn start(
        subjects: Vec<Subject>,
        questions: Vec<Question>,
        source: Source,
        range: TickRange,
        job: Job,
        ctx: Context,
    ) -> Self {
        // Bounded, so that results cannot pile up behind a window that is not drawing.
        let (sender, messages) = mpsc::sync_channel(4);
        let own_job = job.clone();
        thread::spawn(move || {
            let send = |message| {
                let _ = sender.send(message);
                ctx.request_repaint();
            };
            send(Message::End(match &questions[..] {
                // A condition that is being typed is asked alone, again and again.
                [Question::Hits(condition, name)] if name.expressions().next().is_none() => {
                    search(&source, condition, range, &own_job, |until, hits| {
                        send(Message::Pieces(until, vec![Piece::Hits(hits)]))
                    })
                }
                _ => {
                    let surveyor = || Surveyor::new(&questions, &source);
                    let split = Split::for_all_cores(&source, range, surveyor().look_back());
                    scan(&source, range, &split, &own_job, surveyor, |until, pieces| {
                        send(Message::Pieces(until, pieces))
                    })
                }
            }));
        });
        Self { job, subjects, messages }
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        self.job.cancel();
    }
}
