//! What each named command does.

use eframe::egui::{Context, Theme, ViewportCommand};

use crate::app::App;
use crate::app::chrome::{self, Dialog};
use crate::app::command::Command;
use crate::app::filing::Purpose;
use crate::app::joining::{Meeting, Reach};
use crate::app::layout::{Layout, Pane};
use crate::app::model::Workspace;
use crate::app::opening::Target;
use crate::sim::Overrides;

impl App {
    pub(super) fn run_command(&mut self, command: Command, ctx: &Context) {
        let (overlays, work) = (&mut self.preferences.overlays, self.workspace.as_ref());
        if !chrome::is_available(command, work, &self.launch.catalog) {
            return;
        }
        if matches!(command, Command::Save | Command::SaveAs | Command::SaveToTypedPath) {
            self.filing.after_saving = None;
        }
        match command {
            Command::NewGame | Command::NewSeed | Command::AddPlayer => {
                let start = work.and_then(Workspace::session).map(|session| &session.history().start);
                let seed = start.filter(|_| command == Command::NewSeed).map(|start| start.seed.wrapping_add(1));
                let players = start.filter(|_| command == Command::AddPlayer).map(|start| start.players + 1);
                self.filing.open(
                    Target::like(work, Overrides { seed, players, ..Overrides::default() }),
                    &self.launch,
                    ctx,
                );
            }
            Command::Host if let Some(work) = work => self.filing.open(
                Target::Relay(Box::new(Meeting::like(work, Some(Reach::ThisComputer)))),
                &self.launch,
                ctx,
            ),
            Command::Rebind => {
                self.workspace.iter_mut().for_each(Workspace::pause);
                self.dialog = Some(Dialog::Keys(Default::default()));
            }
            // A second save would take the first one's file for another program's.
            Command::Save if self.filing.is_saving() => self.filing.after_saving = Some(Command::Save.into()),
            Command::Save if let Some((work, (path, as_read))) = work.zip(work.and_then(Workspace::save_path)) => {
                self.filing.save(work, path.to_owned(), Some(as_read), ctx)
            }
            Command::Open => self.choose_file(Purpose::Open, ctx),
            Command::Save | Command::SaveAs => self.choose_file(Purpose::Save, ctx),
            Command::UseLevel => self.choose_file(Purpose::UseLevel, ctx),
            Command::UseTuning => self.choose_file(Purpose::UseTuning, ctx),
            Command::SaveTuning if let Some(path) = work.and_then(|work| work.reloader.links.tuning.clone()) => {
                self.use_file(Purpose::SaveTuning, path, ctx)
            }
            Command::SaveTuning | Command::SaveTuningAs => self.choose_file(Purpose::SaveTuning, ctx),
            Command::CompareWithFile => self.choose_file(Purpose::Compare, ctx),
            Command::ExportRange => self.choose_file(Purpose::ExportRange, ctx),
            Command::SavePicture => self.choose_file(Purpose::Picture, ctx),
            Command::OpenTypedPath => self.ask_for_path(Purpose::Open),
            Command::SaveToTypedPath => self.ask_for_path(Purpose::Save),
            Command::Quit => {
                self.workspace = None;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Command::ToggleHitBoxes => overlays.hit_boxes ^= true,
            Command::ToggleTrail => overlays.trail ^= true,
            Command::ToggleFollow => {
                overlays.follow ^= true;
                self.panels.recenter_camera();
            }
            Command::ResetCamera => self.panels.reset_camera(),
            Command::FitTimeline => self.panels.fit_timeline(),
            Command::Show(pane) => self.preferences.layout.bring_to_front(pane),
            Command::ResetLayout => self.preferences.layout = Layout::default(),
            Command::SwitchTheme => ctx.set_theme(if ctx.theme() == Theme::Dark { Theme::Light } else { Theme::Dark }),
            Command::Palette => self.dialog = Some(Dialog::palette()),
            Command::Help => self.dialog = Some(Dialog::Help),
            Command::GoToTick => self.dialog = Some(Dialog::GoToTick(String::new())),
            Command::AddBreakpoint => {
                self.panels.focus_new_breakpoint();
                self.preferences.layout.bring_to_front(Pane::Breakpoints);
            }
            _ => {
                if matches!(command, Command::AddMark | Command::CheckDeterminism) {
                    self.preferences.layout.bring_to_front(Pane::Session);
                }
                if command == Command::ReportBug {
                    self.panels.focus_report();
                    self.preferences.layout.bring_to_front(Pane::Report);
                }
                self.workspace.iter_mut().for_each(|work| work.obey(command, ctx));
            }
        }
    }
}
