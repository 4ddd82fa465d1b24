//! The first minute: the ways in beside the demo, and what is shown while nothing is open.

use eframe::egui::{Button, Frame, Margin, Panel, RichText, ScrollArea, Ui};

use super::recent::Recent;
use crate::model::ProjectFeed;
use crate::ui::action::{Action, Message, WindowState, shortcut_text};
use crate::ui::actions::{file, help, library};
use crate::ui::{theme, widgets};

const WIDTH: f32 = 330.0;
const MAX_RECENT_SHOWN: usize = 5;
const WAYS_IN: [(&str, Action); 3] = [
    ("For developers", help::START_DEBUGGING),
    ("For designers", help::START_TUNING),
    ("For testers", help::START_TESTING),
];

pub fn ways_in(ui: &mut Ui, state: &WindowState<'_>, recent: Recent<'_>, messages: &mut Vec<Message>) {
    let theme = theme::of(ui);
    let frame = Frame::new().fill(theme.panel).inner_margin(Margin::symmetric(16, 12));
    Panel::left("ways in").exact_size(WIDTH).resizable(false).frame(frame).show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.label(RichText::new("Tickscope").size(22.0).strong());
            ui.weak("Every tick of a recorded game can be seen again. This one is a demo: drag along the ruler.");
            for (who, action) in WAYS_IN {
                ui.add_space(6.0);
                way_in(ui, who, action, messages);
            }
            if (library::OPEN_SAMPLES.is_available)(state) {
                ui.add_space(6.0);
                way_in(ui, "For leads", library::OPEN_SAMPLES, messages);
            }
            ui.add_space(10.0);
            things_to_open(ui, state, recent, messages);
        });
    });
}

fn way_in(ui: &mut Ui, who: &str, action: Action, messages: &mut Vec<Message>) {
    let theme = theme::of(ui);
    Frame::new().fill(theme.stripe).corner_radius(6).inner_margin(10).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(RichText::new(who).small().weak());
        action.attach_to(ui.add(widgets::main_button(ui, action.label)), messages);
        ui.label(action.help);
    });
}

fn things_to_open(ui: &mut Ui, state: &WindowState<'_>, recent: Recent<'_>, messages: &mut Vec<Message>) {
    ui.horizontal(|ui| {
        for action in [file::OPEN, file::NEW_GAME].into_iter().filter(|action| (action.is_available)(state)) {
            let button = Button::new(action.label).shortcut_text(shortcut_text(ui, action.shortcuts));
            action.attach_to(ui.add(button), messages);
        }
    });
    let hint = if cfg!(browser) {
        "Or drop a session, a trace, or a map with its images on the page. Nothing is uploaded."
    } else {
        "Or drop a session, a trace, a level, a project or a folder on the window."
    };
    ui.label(RichText::new(hint).small().weak());
    for (heading, entries) in recent.lists().into_iter().filter(|(_, entries)| !entries.is_empty()) {
        ui.add_space(6.0);
        ui.strong(heading);
        for entry in entries.iter().take(MAX_RECENT_SHOWN) {
            entry.attach_to(ui.link(&entry.name), messages);
        }
    }
}

fn waiting_for_project(ui: &mut Ui, feed: &ProjectFeed) {
    let (heading, detail) = if feed.awaits_trust {
        ("Nothing has been run", "Answer the question above. It is asked again when the commands change.".to_owned())
    } else if feed.error().is_some() && !feed.is_building() {
        ("The project does not start", "It is built again when you save a watched file.".to_owned())
    } else {
        ("Building…", feed.project.commands().join("\n"))
    };
    ui.heading(heading);
    ui.weak(detail);
}

pub fn welcome(ui: &mut Ui, state: &WindowState<'_>, recent: Recent<'_>, messages: &mut Vec<Message>) {
    ui.vertical_centered(|ui| {
        ui.add_space(ui.available_height() / 4.0);
        if state.model.file_jobs.progress().is_some() {
            ui.heading("Opening…");
            return;
        }
        if let Some(feed) = state.model.project.as_ref().filter(|feed| !feed.has_been_built) {
            return waiting_for_project(ui, feed);
        }
        ui.set_max_width(WIDTH);
        ui.vertical(|ui| {
            ui.heading("Nothing is open");
            things_to_open(ui, state, recent, messages);
        });
    });
}

pub fn library_welcome(ui: &mut Ui, state: &WindowState<'_>, messages: &mut Vec<Message>) {
    ui.vertical_centered(|ui| {
        ui.add_space(ui.available_height() / 4.0);
        if let Some(feed) = state.model.project.as_ref().filter(|feed| !feed.has_been_built) {
            return waiting_for_project(ui, feed);
        }
        ui.set_max_width(WIDTH);
        ui.vertical(|ui| {
            ui.heading("No folder is open");
            ui.label("Open a folder of playtests or bug reports. See where players die, try a value on every run, and find the reports that are one bug.");
            ui.add_space(6.0);
            library::OPEN_FOLDER.attach_to(ui.add(widgets::main_button(ui, library::OPEN_FOLDER.label)), messages);
            if (library::OPEN_SAMPLES.is_available)(state) {
                library::OPEN_SAMPLES.attach_to(ui.button("Open the sample playtests"), messages);
            }
        });
    });
}
