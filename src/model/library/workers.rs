//! Threads that answer the library's questions in order of urgency.

use std::collections::{HashSet, VecDeque};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::folder::Listed;
use super::question::{Answer, Question};
use crate::base::lock;
use crate::model::job::BackgroundJob;
use crate::model::platform::Platform;
use crate::sim::Catalog;

/// Answers that come within this time of each other share a frame.
const WAKE_DELAY: Duration = Duration::from_millis(50);

pub type Task = (Listed, Question);

pub struct Workers {
    waiting: Arc<Mutex<VecDeque<Task>>>,
    /// Waiting, under way, or answered and not yet collected.
    unanswered: HashSet<Task>,
    jobs: Vec<Option<BackgroundJob<()>>>,
    sender: Sender<(Task, Answer)>,
    answers: Receiver<(Task, Answer)>,
    /// Since they were last idle.
    answered_lately: usize,
    /// In all.
    pub answered: usize,
}

impl Workers {
    pub fn new(count: usize) -> Self {
        let (sender, answers) = mpsc::channel();
        Self {
            waiting: Arc::default(),
            unanswered: HashSet::new(),
            jobs: (0..count).map(|_| None).collect(),
            sender,
            answers,
            answered_lately: 0,
            answered: 0,
        }
    }

    /// In place of those that are waiting. One that is under way is not begun again.
    pub fn ask(&mut self, tasks: Vec<Task>) {
        let mut waiting = lock(&self.waiting);
        for task in waiting.drain(..) {
            self.unanswered.remove(&task);
        }
        waiting.extend(tasks.into_iter().filter(|task| self.unanswered.insert(task.clone())));
        if self.unanswered.is_empty() {
            self.answered_lately = 0;
        }
    }

    pub fn keep_working(&mut self, catalog: &Catalog, platform: &Arc<dyn Platform>) {
        for slot in &mut self.jobs {
            BackgroundJob::finish(slot);
            if slot.is_some() || lock(&self.waiting).is_empty() {
                continue;
            }
            let waiting = Arc::clone(&self.waiting);
            let sender = self.sender.clone();
            let catalog = catalog.clone();
            let waker = Arc::clone(platform);
            *slot = Some(BackgroundJob::spawn("Replaying", platform, move |job| {
                let next = || lock(&waiting).pop_front().filter(|_| !job.is_cancelled());
                while let Some((file, question)) = next() {
                    let answer = question.clone().answer(&file.path, &catalog, job);
                    let _ = sender.send(((file, question), answer));
                    waker.wake_after(WAKE_DELAY);
                }
                Ok(())
            }));
        }
    }

    pub fn collect(&mut self) -> Option<(Listed, Answer)> {
        let (task, answer) = self.answers.try_recv().ok()?;
        self.unanswered.remove(&task);
        self.answered += 1;
        self.answered_lately += 1;
        Some((task.0, answer))
    }

    /// `None` when there is nothing to do.
    pub fn progress(&self) -> Option<f32> {
        let left = self.unanswered.len();
        (left > 0).then(|| self.answered_lately as f32 / (self.answered_lately + left) as f32)
    }
}
