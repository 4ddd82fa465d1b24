//! The lines under the picture: the game's status, the keys, and its own commands.

use eframe::egui::{Align, Label, Layout, Panel, RichText, ScrollArea, Ui};

use crate::base::files;
use crate::game::{LevelRequest, Pace};
use crate::model::{Command, WorkspaceCommand};
use crate::sim::Overrides;
use crate::source::Source;
use crate::ui::view::View;
use crate::ui::{actions, widgets};

const MAX_OFFERS: usize = 12;

#[derive(Default)]
pub struct Strip {
    typed_command: String,
}

impl Strip {
    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let work = view.work;
        Panel::bottom("strip").frame(view.theme.bar_frame()).show_separator_line(false).show(ui, |ui| {
            if let Some(fault) = work.frame().and_then(|frame| frame.draw_fault.as_ref()) {
                let cause = if work.can_replay() { fault.to_string() } else { fault.message.clone() };
                widgets::message(ui, view.theme.error, format!("The picture is incomplete: {cause}"));
            }
            level_line(ui, view);
            tuning_line(ui, view);
            if work.game_has_keyboard() {
                self.live_controls(ui, view);
            }
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let switches = [actions::view::HIT_BOXES, actions::view::TRAIL, actions::view::FOLLOW];
                    for action in switches.into_iter().filter(|_| !view.window.is_for_playing()) {
                        let switch =
                            widgets::choice(ui, (action.is_on)(&view.window), RichText::new(action.label).small());
                        action.attach_to(switch, view.messages);
                    }
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(Label::new(RichText::new(status(view)).small()).truncate())
                    });
                })
            });
        });
    }

    fn live_controls(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let work = view.work;
        let legends = view.keyboard.legends();
        for (number, legend) in (1..).zip(&legends) {
            let text = if legends.len() == 1 {
                let state = if work.edits_go_to_relay() {
                    "Your keys:"
                } else if work.playback().is_paused() {
                    "Paused; F6 plays on."
                } else {
                    "You are playing; F6 pauses."
                };
                format!("{state}  {legend}")
            } else {
                format!("Player {number}:  {legend}")
            };
            ui.label(RichText::new(text).small().color(view.theme.accent));
        }
        let offers = work.frame().map_or(&[][..], |frame| &frame.offered_commands);
        if work.pace() == Pace::Turns || !offers.is_empty() {
            ui.horizontal_wrapped(|ui| {
                if widgets::was_submitted(&widgets::search_field(ui, &mut self.typed_command, "Type a move", 130.0)) {
                    view.send(WorkspaceCommand::SendGameCommand(self.typed_command.clone()));
                }
                for offer in
                    offers.iter().take(MAX_OFFERS).filter(|offer| ui.button(RichText::new(*offer).small()).clicked())
                {
                    view.send(WorkspaceCommand::SendGameCommand(offer.clone()));
                }
            });
        }
    }
}

const WATCHING: &str = if cfg!(browser) { "" } else { "; reloads when saved" };

/// Which version of the level is in force, once there is more than one, and the file's other levels.
fn level_line(ui: &mut Ui, view: &mut View<'_>) {
    let work = view.work;
    let report = &view.work.reloader.level_report;
    let Some(version) = work.session().map(|session| session.history().level_at(work.now())) else { return };
    let request = work.reloader.links.level.as_ref();
    let is_watched = request.is_some_and(|request| !request.is_built_in());
    let is_all_in_the_menu = version.number == 1 && !is_watched;
    if is_all_in_the_menu && report.parts.len() < 2 {
        return;
    }
    ui.horizontal(|ui| {
        if let Some(request) = request
            && report.parts.len() > 1
        {
            ui.menu_button(RichText::new(format!("Level {}", report.name)).small(), |ui| {
                ScrollArea::vertical().show(ui, |ui| {
                    for part in
                        report.parts.iter().filter(|part| ui.selectable_label(**part == report.name, *part).clicked())
                    {
                        let level = Some(LevelRequest { part: Some(part.clone()), ..request.clone() });
                        view.send(Command::Open(work.new_game(Overrides { level, ..Overrides::default() })));
                    }
                })
            });
        }
        let watching = if is_watched { WATCHING } else { "" };
        let text = if is_all_in_the_menu { "built in".to_owned() } else { format!("{version}{watching}") };
        let line = ui.add(footnote(text));
        let told: Vec<_> = report.warnings.iter().chain(&report.notes).cloned().collect();
        if !told.is_empty() {
            line.on_hover_text(told.join("\n"));
        }
    });
}

fn tuning_line(ui: &mut Ui, view: &View<'_>) {
    let (work, Some(session)) = (view.work, view.work.session()) else { return };
    // Only for a linked file, so that dragging a value does not move the viewport.
    if let Some(file) = &work.reloader.links.tuning {
        let version = session.history().tuning_at(work.now());
        let name = files::name_of(file);
        let text = if version.content.name == name {
            format!("{version}{WATCHING}")
        } else {
            format!("Tuning: {name}{WATCHING}")
        };
        ui.add(footnote(text));
    }
}

fn footnote(text: String) -> Label {
    Label::new(RichText::new(text).small().weak()).truncate()
}

fn status(view: &View<'_>) -> String {
    match (view.work.frame(), view.work.source()) {
        (None, _) => String::new(),
        (Some(frame), Source::Keyframes(_)) => format!("The embedded snapshot of tick {}", frame.tick),
        (Some(frame), Source::Trace(_)) if frame.tick != view.work.playhead() => {
            format!("The line of tick {}", frame.tick)
        }
        (Some(frame), _) if let Some(tick) = frame.scene.stale_from() => {
            format!("The picture of tick {tick}, until a replay brings that of tick {}", frame.tick)
        }
        (Some(frame), _) => frame.scene.status.join("  ·  "),
    }
}
