//! What panels and commands ask of the workspace.

use std::sync::Arc;

use eframe::egui::Context;

use super::stage::Motion;
use super::{Halt, Mode, Workspace};
use crate::analysis::{self, Alarm, Alarms, CodeBreaks, Template};
use crate::app::action::Request;
use crate::app::command::Command;
use crate::app::task::Task;
use crate::base::{Direction, Error, TickRange};
use crate::condition::Expression;
use crate::game::Frame;
use crate::net::Order;
use crate::session::{Annotations, Branch, Mark};

impl Workspace {
    pub fn handle(&mut self, request: Request, ctx: &Context) -> Result<(), Error> {
        match request {
            Request::Seek(tick) => self.seek(tick),
            Request::SetSpeed(speed) => self.transport.speed = speed,
            Request::SetLoop(range) => self.transport.looped = range,
            Request::GoToLastChange(text) => self.go_to_last_change(&text)?,
            Request::Select(path) => self.selection = path,
            Request::Draft(text) => {
                self.questions.draft_text = text;
                self.recheck();
            }
            Request::AddBreakpoint(breakpoint) => self.annotate(|notes| add_once(&mut notes.breakpoints, breakpoint)),
            Request::EditBreakpoint(index, new) => {
                self.annotate(|notes| change_at(&mut notes.breakpoints, index, |old| *old = new))
            }
            Request::RemoveBreakpoint(index) => self.annotate(|notes| remove(&mut notes.breakpoints, index)),
            Request::AddAssertion(assertion) => self.annotate(|notes| add_once(&mut notes.assertions, assertion)),
            Request::RemoveAssertion(index) => self.annotate(|notes| remove(&mut notes.assertions, index)),
            Request::AddWatch(text) => self.annotate(|notes| add_once(&mut notes.watches, text)),
            Request::RemoveWatch(index) => self.annotate(|notes| remove(&mut notes.watches, index)),
            Request::AddTrack(text) => self.annotate(|notes| add_once(&mut notes.tracks, text)),
            Request::RemoveTrack(index) => self.annotate(|notes| remove(&mut notes.tracks, index)),
            Request::SetNote(text) => self.annotate(|notes| notes.note = text),
            Request::SetMarkText(index, text) => {
                self.change_marks(|marks| change_at(marks, index, |mark| mark.text = text))
            }
            Request::RemoveMark(index) => self.change_marks(|marks| remove(marks, index)),
            Request::SwitchBranch(id) => self.switch_branch(id),
            Request::RemoveBranch(id) => self.remove_branch(id),
            Request::EditInputs(edit, gesture) => self.edit_inputs(&edit, gesture),
            Request::Revise(revision, gesture) => {
                self.revise(&revision, gesture)?;
                self.reloader.note_change_by_user(&revision);
            }
            Request::SetReach(reach) => self.set_reach(reach),
            Request::CompareWith(Some(id)) => self.compare_with_branch(id),
            Request::CompareWith(None) => self.rival = None,
            Request::Explore(errand) => self.explore(&errand, ctx)?,
            Request::StopExploring => {
                self.expedition.iter().flat_map(|expedition| &expedition.task).for_each(|task| task.job.cancel())
            }
            Request::ForgetExploration => self.expedition = None,
            Request::SetReport(report) => self.set_report(report),
            Request::GoToReport(id) => {
                self.switch_branch(id);
                self.seek(self.report().map_or(self.cursor(), |report| report.tick));
            }
            Request::FileReport(folder) => self.file_report(folder, ctx),
            Request::ResumeAll => self.together.iter().for_each(|together| {
                together.client.send(Order::Resume);
            }),
            Request::DismissRelayWarnings(count) => {
                if let Some(together) = &mut self.together {
                    together.warnings_read = count;
                }
            }
            Request::Minimize => self.minimize(ctx)?,
            Request::StopMinimizing => self.reporting.minimizing.iter().for_each(|task| task.job.cancel()),
            Request::Play(command) => self.play_command(&command)?,
            Request::Cover(area) => (self.covered_area, self.transport.wants_shot) = (Some(area), true),
            Request::Abandon => self.abandon(),
        }
        Ok(())
    }

    pub fn obey(&mut self, command: Command, ctx: &Context) {
        let (span, cursor, looped) = (self.span(), self.cursor(), self.transport.looped);
        let bounds = looped.unwrap_or(span);
        match command {
            Command::PlayOrPause => self.play_or_pause(Direction::Forwards),
            Command::PlayInReverse => self.play_or_pause(Direction::Backwards),
            Command::Step(direction) => self.step(direction),
            Command::NextHit(direction) => self.continue_to_hit(direction),
            Command::ToEnd(direction) => self.seek(direction.end_of(span)),
            Command::Faster => self.transport.speed = self.transport.speed.doubled(1),
            Command::Slower => self.transport.speed = self.transport.speed.doubled(-1),
            Command::TakeOver if self.is_live() => self.seek(span.to),
            Command::TakeOver => self.take_over(),
            Command::ToggleLoop => self.transport.looped = looped.xor(Some(span)),
            Command::LoopFromHere => {
                self.transport.looped =
                    Some(TickRange::new(cursor, if bounds.to > cursor { bounds.to } else { span.to }))
            }
            Command::LoopToHere => {
                self.transport.looped =
                    Some(TickRange::new(if bounds.from < cursor { bounds.from } else { span.from }, cursor))
            }
            Command::ToggleBreakpoints => {
                self.questions.is_silenced ^= true;
                self.recheck();
            }
            Command::ReportBug => self.begin_report(),
            Command::Leave => {
                self.seek(self.cursor());
                self.together = None;
            }
            Command::FollowFile => self.follow_file(),
            Command::Undo => self.undo(Direction::Backwards),
            Command::Redo => self.undo(Direction::Forwards),
            Command::AddMark => self.change_marks(|marks| {
                marks.insert(
                    marks.partition_point(|mark| mark.tick <= cursor),
                    Mark { tick: cursor, text: String::new(), screenshot: None },
                );
            }),
            Command::CheckDeterminism => self.check_determinism(ctx),
            _ => debug_assert!(false, "{command:?} is the window's to obey"),
        }
    }

    pub(super) fn annotate(&mut self, change: impl FnOnce(&mut Annotations)) {
        change(&mut self.annotations);
        self.stamp.notes += 1;
        // It was said of other breakpoints.
        self.transport.halt.take_if(|halt| matches!(halt, Halt::NoHit(_)));
        self.recheck();
    }

    pub(super) fn annotate_branch(&mut self, change: impl FnOnce(&mut Branch)) {
        self.stamp.notes += 1;
        self.change_session(|session| change(session.branch_mut()));
        if let Some(session) = &self.recording.session {
            self.undo.note_annotation(session.branch());
        }
    }

    fn change_marks(&mut self, change: impl FnOnce(&mut Vec<Mark>)) {
        self.annotate_branch(|branch| change(&mut branch.marks));
    }

    fn play_command(&mut self, command: &str) -> Result<(), Error> {
        let Some(timeline) = self.source().timeline() else { return Ok(()) };
        let command = timeline
            .engine()
            .parse_command(command)
            .map_err(|error| error.during(format!("the command `{command}`")))?;
        if self.tell_the_others(|_| Order::Input(Frame { commands: vec![command.clone()], ..Frame::default() })) {
            return Ok(());
        }
        if !self.is_live() {
            self.take_over();
        }
        self.transport.single_steps.push(Some(command));
        Ok(())
    }

    fn go_to_last_change(&mut self, text: &str) -> Result<(), Error> {
        // An alarm fires on the first of consecutive changes; with odd and even ticks apart, each is a first.
        let alarm = |parity: u32| {
            let condition = format!("(changed({text}) || changed(exists({text}))) && tick % 2 == {parity}");
            let condition = Expression::condition(&condition, self.source().vocabulary())
                .map_err(|mistake| mistake.explain(&condition))?;
            Ok::<_, Error>(Alarm { condition, name: Template::plain(format!("{text} changed")), from_hit: 1 })
        };
        let alarms = Arc::new(Alarms { conditions: vec![alarm(0)?, alarm(1)?], code: CodeBreaks::None });
        let (home, to) = (self.cursor(), self.span().from);
        self.seek(home);
        self.transport.begin(Mode::Searching(Direction::Backwards));
        self.search = Some((Motion::Search { from: home, to, home }, alarms));
        Ok(())
    }

    fn check_determinism(&mut self, ctx: &Context) {
        let Some(timeline) = self.source().timeline().cloned() else { return };
        // A test program would not answer as a debugger.
        let program = std::env::current_exe().ok().filter(|_| !cfg!(test));
        self.pause();
        self.verdict = None;
        self.check = Some(Task::spawn(ctx, move |job| Ok(analysis::verify_deeply(&timeline, program.as_deref(), job))));
    }
}

/// An index comes from a frame that may since have changed.
fn remove<T>(items: &mut Vec<T>, index: usize) {
    if index < items.len() {
        items.remove(index);
    }
}

fn change_at<T>(items: &mut [T], index: usize, change: impl FnOnce(&mut T)) {
    if let Some(item) = items.get_mut(index) {
        change(item);
    }
}

fn add_once<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}
