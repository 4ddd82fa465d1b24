//! The one place where commands are matched with what they do.

use super::command::{Command, WorkspaceCommand};
use super::feeds::ProjectFeed;
use super::platform::FilePurpose;
use super::random_statistics::StatisticsSource;
use super::state::{Model, ModelEvent};
use super::workspace::Workspace;
use crate::base::Error;

impl Model {
    /// A command that fails leaves a notice.
    pub fn apply(&mut self, command: impl Into<Command>) {
        let command = command.into();
        if matches!(command, Command::Open(_) | Command::OpenProject(_) | Command::Quit) && self.has_unsaved_work() {
            self.pause();
            self.events.push(ModelEvent::AskToSave(command));
        } else if let Err(error) = self.run_command(command) {
            self.show_error(&error);
        }
    }

    fn run_command(&mut self, command: Command) -> Result<(), Error> {
        match command {
            // No page offers these, and so its program is without their code.
            Command::OpenProject(_)
            | Command::Library(_)
            | Command::ListRelayGames(_)
            | Command::TrustProject
            | Command::ShowSource(_)
            | Command::OpenInEditor(..)
            | Command::StartDebugger(..)
                if cfg!(browser) => {}
            Command::Open(target) => self.file_jobs.open(target, &self.launch, &self.platform),
            Command::OpenProject(path) => self.open_project(&path)?,
            Command::OpenLibrary(folder) => self.open_library(folder),
            Command::SetRunAside => self.set_run_aside(),
            Command::Quit => self.close(),
            Command::SaveThen(next) => self.save_then(Some(*next)),
            Command::DiscardThen(next) => self.run_command(*next)?,
            Command::Save => self.save_then(None),
            Command::SaveTuning => match self.workspace.as_ref().and_then(|work| work.reloader.links.tuning.clone()) {
                Some(path) => self.use_file(FilePurpose::SaveTuning, path),
                None => self.choose_file(FilePurpose::SaveTuning),
            },
            Command::ChooseFile(purpose) => {
                self.clear_after_saving(purpose);
                self.choose_file(purpose);
            }
            Command::AskForPath(purpose) => {
                self.clear_after_saving(purpose);
                self.ask_for_path(purpose);
            }
            Command::UseFile(purpose, path) => self.use_file(purpose, path),
            Command::PreviewTrace(path, options) => self.preview_trace(path, options),
            Command::KeepPreset(name) => self.keep_preset(&name)?,
            Command::UsePreset(name) => self.use_preset(&name)?,
            Command::DropPreset(name) => self.drop_preset(&name)?,
            Command::CopyLink(content) => self.begin_link(content),
            Command::ShowFolder(folder) => self.platform.show_folder(&folder)?,
            Command::DismissNotice(index) => remove(&mut self.notices, index),
            Command::DiscardJournal(path) => self.discard_journal(&path),
            Command::ListRelayGames(address) => self.list_relay_games(address),
            Command::TrustProject => self.project.iter_mut().try_for_each(ProjectFeed::trust)?,
            Command::DistrustProject => self.distrust_project(),
            Command::RebuildProject => self.project.iter_mut().for_each(ProjectFeed::rebuild),
            Command::AskWhy(path) => self.ask_why(path),
            Command::ShowSource(place) => self.show_source(place),
            Command::OpenInEditor(place, tools) => self.open_in_editor(&place, &tools)?,
            Command::StartDebugger(at, tools) => self.start_debugger(at, &tools)?,
            Command::Library(command) => {
                if let Some(library) = &mut self.library {
                    library.run_command(command)?;
                }
            }
            Command::Workspace(command) => {
                if let Some(work) = &mut self.workspace {
                    work.run_command(command)?;
                }
            }
        }
        Ok(())
    }
}

impl Workspace {
    fn run_command(&mut self, command: WorkspaceCommand) -> Result<(), Error> {
        use WorkspaceCommand::*;
        match command {
            Seek(tick) => self.seek(tick),
            Pause => self.pause(),
            PlayOrPause(direction) => self.play_or_pause(direction),
            Step(direction) => self.step(direction),
            ContinueToHit(direction) => self.continue_to_hit(direction),
            GoToLastChange(expression) => self.go_to_last_change(&expression)?,
            SetSpeed(speed) => self.transport.speed = speed,
            SetLoop(range) => self.transport.looped = range,
            TakeOver => self.take_over(),
            SendGameCommand(command) => self.play_command(&command)?,
            GoLive => self.go_live(),
            AbandonHang => self.abandon_hang(),

            Select(path) => self.selection = path,
            SetVisibleArea(area) => self.cover(area),
            SetLastTickShown(tick) => self.index_first_until(tick),
            SetDraftCondition(text) => self.change_queries(|queries| queries.draft_text = text),
            ToggleBreakpoints => {
                self.change_queries(|queries| queries.are_breakpoints_off = !queries.are_breakpoints_off)
            }
            ShowVisualLog(is_shown) => {
                self.shows_visual_log = is_shown;
                self.view.invalidate_frame();
            }
            TestRandomDraws(source) => self.random_statistics.ask(source),
            CountOdds => self.odds.ask(StatisticsSource::ALL_DRAWS),
            MeasureRuns => self.measure_runs(),

            AddBreakpoint(breakpoint) => self.annotate(|notes| add_once(&mut notes.breakpoints, breakpoint)),
            EditBreakpoint(index, new) => {
                self.annotate(|notes| change(&mut notes.breakpoints, index, |old| *old = new))
            }
            RemoveBreakpoint(index) => self.annotate(|notes| remove(&mut notes.breakpoints, index)),
            AddAssertion(assertion) => self.annotate(|notes| add_once(&mut notes.assertions, assertion)),
            RemoveAssertion(index) => self.annotate(|notes| remove(&mut notes.assertions, index)),
            AddWatch(text) => self.annotate(|notes| add_once(&mut notes.watches, text)),
            RemoveWatch(index) => self.annotate(|notes| remove(&mut notes.watches, index)),
            AddTrack(text) => self.annotate(|notes| add_once(&mut notes.tracks, text)),
            RemoveTrack(index) => self.annotate(|notes| remove(&mut notes.tracks, index)),
            AddMeasure(text) => self.annotate(|notes| add_once(&mut notes.measures, text)),
            RemoveMeasure(index) => self.annotate(|notes| remove(&mut notes.measures, index)),
            SetNote(text) => self.annotate(|notes| notes.note = text),
            AddMark => self.add_mark(),
            SetMarkText(index, text) => self.change_marks(|marks| change(marks, index, |mark| mark.text = text)),
            RemoveMark(index) => self.change_marks(|marks| remove(marks, index)),

            ChooseInMap(choice) => self.map_report().map_or(Ok(()), |report| choice.save(report))?,

            SwitchBranch(id) => self.switch_branch(id),
            RemoveBranch(id) => self.remove_branch(id),
            RenameBranch(id, name) => self.rename_branch(id, &name)?,
            EditInputs(edit, gesture) => self.edit_inputs(&edit, gesture),
            Revise(revision, gesture) => {
                self.revise(&revision, gesture)?;
                self.reloader.note_change_by_user(&revision);
            }
            SetRevisionScope(scope) => self.set_revision_scope(scope),
            Undo(direction) => self.undo(direction),

            BeginReport(failure) => self.begin_report(failure),
            SetReport(report) => self.set_report(report),
            GoToReport(id) => self.go_to_report(id),
            PlayClip => self.play_clip(),
            PlayOn => self.play_on(),
            DismissReportVerdict => self.reporting.dismiss_verdict(),
            FileReport(folder) => self.file_report(folder),
            Minimize => self.minimize(),
            StopMinimizing => self.reporting.stop_minimizing(),
            Verify => self.verify(),
            CheckDeterminism => self.check_determinism(),
            Resume(from) => self.resume_from(from),
            DismissBuildVerdict => self.builds.dismiss_verdict(),
            CompareWith(id) => self.compare_with_branch(id),
            StopComparing(name) => self.stop_comparing(name.as_deref()),
            Explore(request, from) => self.explore(request, from),
            StopExploring => self.stop_exploring(),
            ForgetExploration => self.exploration = None,

            ResumeAll => self.resume_all(),
            DismissRelayWarnings(count) => self.dismiss_relay_warnings(count),
            LeaveRelay => self.leave_relay(),
        }
        Ok(())
    }
}

/// An index comes from a frame that may since have changed, so one that is out of range is ignored.
fn remove<T>(items: &mut Vec<T>, index: usize) {
    if index < items.len() {
        items.remove(index);
    }
}

fn change<T>(items: &mut [T], index: usize, change: impl FnOnce(&mut T)) {
    if let Some(item) = items.get_mut(index) {
        change(item);
    }
}

fn add_once<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}
