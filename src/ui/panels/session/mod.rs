//! What the session is: its note, its marks, its set-up, and whether it is deterministic.

mod assertions;

use std::collections::HashMap;

use eframe::egui::{
    ColorImage, Grid, Image, Key, Label, ProgressBar, ScrollArea, TextEdit, TextureHandle, TextureOptions, Ui,
};

use crate::base::{Tick, words};
use crate::model::WorkspaceCommand;
use crate::session::{Mark, Session};
use crate::ui::action::Signal;
use crate::ui::actions;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, Icon};
use assertions::Assertions;

pub const KIND: PanelKind =
    PanelKind::of::<SessionPanel>("Session", Key::A, "About this file: its notes, marks, assertions and checks")
        .beside(&["Inspector", "Compare"]);

#[derive(Default)]
struct SessionPanel {
    assertions: Assertions,
    /// By the tick of the mark; `None` for one that cannot be decoded.
    screenshots: HashMap<Tick, Option<TextureHandle>>,
}

impl Panel for SessionPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        let work = view.work;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.horizontal(|ui| {
                for action in [actions::edit::ADD_MARK, actions::debug::CHECK_DETERMINISM, actions::file::READ_TRACE_AS]
                {
                    if (action.is_available)(&view.window) {
                        action.attach_to(ui.button(action.label), view.messages);
                    }
                }
            });
            determinism(ui, view, axis);
            for (index, mark) in work.document.marks().iter().enumerate() {
                ui.push_id(index, |ui| self.mark(ui, view, axis, index, mark));
            }
            if work.can_replay() {
                self.assertions.show(ui, view, axis);
            }
            let mut note = work.annotations().note.clone();
            let field = TextEdit::multiline(&mut note)
                .hint_text("A note for whoever opens this")
                .desired_rows(2)
                .desired_width(f32::INFINITY);
            if ui.add(field).accessible_name("Note").changed() {
                view.send(WorkspaceCommand::SetNote(note));
            }
            if let Some(session) = work.session() {
                facts(ui, session_facts(session));
            } else if let Some(trace) = work.source().trace() {
                facts(ui, trace.facts());
                for warning in work.document.recording().warnings() {
                    widgets::footnote(ui, view.theme.changed, warning);
                }
            }
        });
    }

    fn on_signal(&mut self, signal: &Signal) -> bool {
        matches!(signal, Signal::MarkAdded | Signal::CheckBegun)
    }
}

impl SessionPanel {
    fn mark(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, index: usize, mark: &Mark) {
        ui.horizontal(|ui| {
            axis.link(view, &ui.link(format!("tick {}", mark.tick)), mark.tick);
            let mut text = mark.text.clone();
            let width = ui.available_width() - 28.0;
            if widgets::search_field(ui, &mut text, "What happened here?", width).on_hover_text(&mark.text).changed() {
                view.send(WorkspaceCommand::SetMarkText(index, text));
            }
            if Icon::Close.button(ui, "Remove the mark").clicked() {
                view.send(WorkspaceCommand::RemoveMark(index));
            }
        });
        let Some(screenshot) = &mark.screenshot else { return };
        let largest = ui.input(|input| input.max_texture_side);
        let texture = self.screenshots.entry(mark.tick).or_insert_with(|| {
            let image = screenshot.image().filter(|image| image.size.iter().all(|side| *side <= largest))?;
            Some(ui.load_texture(
                "screenshot",
                ColorImage::from_rgba_unmultiplied(image.size, &image.rgba),
                TextureOptions::LINEAR,
            ))
        });
        match texture {
            Some(texture) => {
                ui.add(Image::new(&*texture).max_width(ui.available_width()).alt_text("The game's screenshot"))
            }
            None => ui.weak("Its screenshot cannot be shown."),
        };
    }
}

fn determinism(ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
    if let Some(job) = &view.work.determinism_check {
        ui.add(ProgressBar::new(job.fraction()).text("Checking")).accessible_name("Checking");
    }
    if let Some(verdict) = &view.work.verdict {
        widgets::message(
            ui,
            if verdict.status.passes() { view.theme.accent } else { view.theme.error },
            verdict.to_string(),
        );
        if let Some(tick) = verdict.tick {
            axis.link(view, &ui.link(format!("Go to tick {tick}")), tick);
        }
    }
}

fn session_facts(session: &Session) -> Vec<(&'static str, String)> {
    let history = session.history();
    vec![
        ("Game", session.game.title()),
        ("Recorded on", session.game.system.clone()),
        ("Level", history.start.level.label()),
        ("Tuning", history.start.tuning.label()),
        ("Seed", history.start.seed.to_string()),
        ("Players", history.start.players.to_string()),
        ("Snapshots", words::listed(history.keyframes.iter().map(|keyframe| keyframe.tick))),
    ]
}

fn facts(ui: &mut Ui, facts: Vec<(&str, String)>) {
    Grid::new("facts").num_columns(2).min_row_height(16.0).show(ui, |ui| {
        for (name, value) in facts.into_iter().filter(|(_, value)| !value.is_empty()) {
            ui.weak(words::capitalized(name));
            ui.add(Label::new(value).truncate());
            ui.end_row();
        }
    });
}
