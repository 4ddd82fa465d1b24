//! The Why panel: each write to a value in the tick of its last change.

use eframe::egui::{CollapsingHeader, Frame, Key, Label, RichText, ScrollArea, Sense, Ui};

use crate::analysis::LastChange;
use crate::base::{StackFrame, words};
use crate::debuggee::{Seen, Write};
use crate::model::{Command, Why, WorkspaceCommand};
use crate::ui::action::Signal;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets;

pub const KIND: PanelKind =
    PanelKind::of::<WhyPanel>("Why", Key::Q, "The lines of code that wrote a value").beside(&["Inspector", "Compare"]);

const MAX_OTHERS_OFFERED: usize = 12;

#[derive(Default)]
struct WhyPanel;

impl Panel for WhyPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        let Some(why) = &view.work.why else {
            return widgets::empty_state(
                ui,
                "Right-click a value and pick Why? to see the lines of code that wrote it.",
            );
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match &why.change {
            None => progress(ui, &format!("Looking for the last change of {}", why.path)),
            Some(Err(error)) => drop(widgets::message(ui, view.theme.error, error.as_sentences())),
            Some(Ok(None)) => {
                let text = format!("`{}` has had this value since the start, so no step wrote it.", why.path);
                widgets::message(ui, view.theme.text, text);
            }
            Some(Ok(Some(change))) => show_change(ui, view, axis, why, change),
        });
    }

    fn on_signal(&mut self, signal: &Signal) -> bool {
        *signal == Signal::AskedWhy
    }
}

fn progress(ui: &mut Ui, text: &str) {
    ui.horizontal(|ui| {
        ui.spinner();
        ui.add(Label::new(RichText::new(format!("{text}…")).weak()).wrap());
    });
}

fn show_change(ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, why: &Why, change: &LastChange) {
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(change.path.to_string()).monospace().size(14.0).color(view.theme.accent));
        ui.weak("last changed in");
        axis.link(view, &ui.link(format!("tick {}", change.tick)), change.tick);
    });
    let writes = why.writes.as_ref().map_or(&[][..], |writes| &writes.writes);
    if writes.len() != 1 {
        ui.horizontal_wrapped(|ui| {
            values(ui, view, &change.old.clone().into(), &change.new.clone().into());
            if !writes.is_empty() {
                ui.weak(format!("in {}", words::counted(writes.len(), "write")));
            }
        });
    }
    if let Some(job) = &why.watching {
        progress(ui, &job.status());
    }
    for (index, write) in writes.iter().enumerate() {
        let card = Frame::new().fill(view.theme.stripe).corner_radius(5).inner_margin(6);
        let asked = view.messages.len();
        ui.push_id(index, |ui| card.show(ui, |ui| show_write(ui, view, write)));
        // What a card offers is about its own tick.
        if view.messages.len() > asked && view.work.now() != change.tick {
            view.messages.insert(asked, WorkspaceCommand::Seek(change.tick).into());
        }
    }
    for sentence in why.writes.iter().flat_map(|writes| &writes.missing) {
        widgets::footnote(ui, view.theme.changed, sentence);
    }
    if !change.also_changed.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.weak("Also changed:");
            for path in change.also_changed.iter().take(MAX_OTHERS_OFFERED) {
                if ui.small_button(path.to_string()).on_hover_text("Why?").clicked() {
                    view.send(Command::AskWhy(path.clone()));
                }
            }
        });
    }
}

fn values(ui: &mut Ui, view: &View<'_>, old: &Seen, new: &Seen) {
    ui.label(RichText::new(format!("{} → {}", old.brief(), new.brief())).monospace().color(view.theme.changed))
        .on_hover_text(format!("From {old} to {new}"));
}

fn show_write(ui: &mut Ui, view: &mut View<'_>, write: &Write) {
    ui.set_width(ui.available_width());
    ui.horizontal_wrapped(|ui| {
        values(ui, view, &write.old, &write.new);
        if let Some(place) = write.place() {
            view.link_to_line(&ui.link(place.brief()).on_hover_text(place.to_string()), place);
        }
    });
    if let Some(stage) = &write.stage {
        widgets::message(ui, view.theme.text, format!("By {stage}"));
    }
    if let (Some(code), Some(place)) = (&write.code, write.place()) {
        let code = ui.add(Label::new(widgets::highlighted(ui, code, &place.file)).wrap().sense(Sense::click()));
        view.link_to_line(&code, place);
    }
    if let Some(first) = write.stack.first() {
        let title = format!("Stack: in {}", short_name(first));
        CollapsingHeader::new(RichText::new(title).small()).id_salt("stack").show(ui, |ui| {
            for frame in &write.stack {
                show_frame(ui, view, frame);
            }
        });
    }
    if let Some(place) = write.place() {
        ui.horizontal(|ui| view.line_menu(ui, place));
    }
}

fn show_frame(ui: &mut Ui, view: &mut View<'_>, frame: &StackFrame) {
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(short_name(frame)).small()).on_hover_text(&frame.function);
        if let Some(place) = &frame.place {
            view.link_to_line(&ui.link(RichText::new(place.brief()).small()), place);
        }
    });
}

/// Without its module and its type arguments. A closure has the name of the function that it is in.
fn short_name(frame: &StackFrame) -> &str {
    let function = frame.function.as_str();
    let path = if function.starts_with('<') { function } else { function.split('<').next().unwrap_or(function) };
    path.rsplit("::").find(|part| !part.is_empty() && !part.starts_with('{')).unwrap_or("a nameless function")
}
