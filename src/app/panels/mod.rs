//! The panels. Each reads the workspace, keeps only its own view state, and pushes actions.

mod assertions;
mod branches;
mod breakpoints;
mod compare;
mod events;
mod explore;
mod inputs;
mod machine;
mod random;
mod relay;
mod report;
mod session;
mod state;
mod timeline;
mod tuning;
mod viewport;
mod watches;

pub use viewport::Overlays;

use std::sync::Arc;

use eframe::egui::{Response, Ui};

use super::action::{Action, Request};
use super::keyboard::Keyboard;
use super::layout::Pane;
use super::model::{Subject, Workspace};
use super::theme::Theme;
use crate::base::{Tick, TickRange};
use crate::inspect::{Number, Path, Value};
use crate::session::{Breakpoint, Version};
use timeline::{Memo, TimeAxis};

const OUTDATED_OPACITY: f32 = 0.4;

/// What every panel is handed.
pub struct View<'a> {
    pub work: &'a Workspace,
    pub actions: &'a mut Vec<Action>,
    pub theme: &'static Theme,
    pub overlays: Overlays,
    pub keyboard: &'a Keyboard,
    pub presets: &'a super::Presets,
    pub report_folder: &'a str,
}

impl View<'_> {
    fn ask(&mut self, request: Request) {
        self.actions.push(request.into());
    }

    /// Anything with a tick jumps there on click, and lights it up on hover.
    fn link_to_tick(&mut self, response: &Response, tick: Tick, axis: &mut TimeAxis) {
        if response.hovered() {
            axis.hover_at(tick);
        }
        if response.clicked() {
            self.ask(Request::Seek(tick));
        }
    }

    /// What anything with a value offers on right-click.
    fn value_menu(&mut self, ui: &mut Ui, expression: &str) {
        let offers = [
            ("Watch", Request::AddWatch(expression.to_owned())),
            ("Plot on the timeline", Request::AddTrack(expression.to_owned())),
            ("Break when it changes", Request::AddBreakpoint(Breakpoint::on(&format!("changed({expression})")))),
            ("Go to its last change", Request::GoToLastChange(expression.to_owned())),
        ];
        offers.into_iter().filter(|(label, _)| ui.button(*label).clicked()).for_each(|(_, request)| self.ask(request));
        let shot = self.work.shot.as_ref().filter(|_| self.work.can_replay());
        if let Some((path, shot, value)) = Path::parse(expression)
            .ok()
            .zip(shot)
            .and_then(|(path, shot)| Some((path.clone(), shot, shot.now.state.get(&path.0)?)))
        {
            if !value.is_container() && ui.button("This value is wrong").on_hover_text("Begins a bug report").clicked()
            {
                let test = match value {
                    Value::Null => format!("!exists({path})"),
                    _ if value.number().is_some_and(Number::is_nan) => format!("is_nan({path})"),
                    _ => format!("{path} == {value}"),
                };
                self.actions.push(Action::WrongValue(format!("tick == {} && {test}", shot.tick)));
            }
            self.actions.extend(ui.button("Edit its value…").clicked().then_some(Action::EditValue(path)));
        }
        if ui.button("Copy its path").clicked() {
            ui.copy_text(expression.to_owned());
        }
    }
}

fn describe_version(Version { content, number, since }: Version<'_>) -> String {
    if number == 1 { content.label() } else { format!("{}, version {number}, since tick {since}", content.label()) }
}

#[derive(Default)]
pub struct Panels {
    /// One zoom and one hover for every view of time.
    axis: TimeAxis,
    scrubber_marks: Memo<Subject, Vec<TickRange>>,
    viewport: viewport::Viewport,
    state: state::StateTree,
    watches: watches::Watches,
    inputs: inputs::InputEditor,
    breakpoints: breakpoints::Breakpoints,
    session: session::SessionPanel,
    events: events::EventLog,
    machine: machine::Diagram,
    timeline: timeline::Lanes,
    random: random::RandomPanel,
    tuning: tuning::TuningPanel,
    explorer: explore::Explorer,
    report: report::ReportPanel,
    relay: relay::RelayPanel,
}

impl Panels {
    pub fn begin_frame(&mut self, work: &Workspace) {
        self.axis.begin_frame(work.span(), work.cursor());
    }

    pub fn scrubber(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        timeline::scrubber(ui, view, &mut self.axis, &mut self.scrubber_marks);
    }

    pub fn show(&mut self, pane: Pane, ui: &mut Ui, view: &mut View<'_>) {
        // These still show another tick.
        if view.work.is_catching_up()
            && matches!(pane, Pane::Viewport | Pane::State | Pane::Watches | Pane::Machine | Pane::Compare)
        {
            ui.multiply_opacity(OUTDATED_OPACITY);
        }
        let axis = &mut self.axis;
        match pane {
            Pane::Viewport => self.viewport.show(ui, view),
            Pane::State => self.state.show(ui, view),
            Pane::Watches => self.watches.show(ui, view),
            Pane::Inputs => self.inputs.show(ui, view, axis),
            Pane::Breakpoints => self.breakpoints.show(ui, view, axis),
            Pane::Branches => branches::show(ui, view, axis),
            Pane::Session => self.session.show(ui, view, axis),
            Pane::Events => self.events.show(ui, view, axis),
            Pane::Machine => self.machine.show(ui, view),
            Pane::Timeline => self.timeline.show(ui, view, axis),
            Pane::Report => self.report.show(ui, view, axis),
            Pane::Relay => self.relay.show(ui, view),
            Pane::Tuning => self.tuning.show(ui, view),
            Pane::Compare => compare::show(ui, view, axis),
            Pane::Explore => self.explorer.show(ui, view),
            Pane::Random => self.random.show(ui, view, axis),
        }
    }

    pub fn show_machine(&mut self, machine: Arc<Path>) {
        self.machine.chosen = Some(machine);
    }

    pub fn focus_new_breakpoint(&mut self) {
        self.breakpoints.wants_focus = true;
    }

    pub fn focus_report(&mut self) {
        self.report.wants_focus = true;
    }

    pub fn reset_camera(&mut self) {
        self.viewport.camera = Default::default();
    }

    pub fn recenter_camera(&mut self) {
        self.viewport.camera.pinned_center = None;
    }

    pub fn fit_timeline(&mut self) {
        self.axis.fit();
    }

    /// Whether a panel is waiting for work of its own.
    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.random.is_busy() || self.relay.asking.is_some()
    }
}
