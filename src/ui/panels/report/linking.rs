//! A report as a link for a ticket, and what to do where the run is too long for one.

use eframe::egui::{Button, Ui};

use crate::base::words;
use crate::model::{Command, WorkspaceCommand};
use crate::ops::link::{LinkContent, Linked};
use crate::ui::actions::file::COPY_LINK;
use crate::ui::view::View;
use crate::ui::widgets;

pub fn show(ui: &mut Ui, view: &mut View<'_>, file_url: &mut String) {
    if !(COPY_LINK.is_available)(&view.window) {
        return;
    }
    let reporting = &view.work.reporting;
    ui.horizontal(|ui| {
        let button = ui.add_enabled(reporting.linking.is_none(), widgets::main_button(ui, COPY_LINK.label));
        COPY_LINK.attach_to(button, view.messages);
        if reporting.linking.is_some() {
            ui.spinner();
        }
    });
    match &reporting.linked {
        Some(Ok(Linked::Made { url, warnings })) => {
            let copied = format!("Copied, {} characters. Paste it into the ticket.", url.len());
            widgets::message(ui, view.theme.success, copied);
            warnings.iter().for_each(|warning| drop(widgets::message(ui, view.theme.changed, warning)));
        }
        Some(Ok(Linked::TooLong(reason))) => {
            widgets::message(ui, view.theme.changed, format!("{}.", words::capitalized(reason)));
            shorter_links(ui, view, file_url);
        }
        Some(Err(error)) => drop(widgets::message(ui, view.theme.error, error)),
        None => {}
    }
    ui.add_space(4.0);
}

fn shorter_links(ui: &mut Ui, view: &mut View<'_>, file_url: &mut String) {
    let work = view.work;
    ui.horizontal_wrapped(|ui| {
        if ui.button("Link the clip").clicked() {
            view.send(Command::CopyLink(LinkContent::Clip));
        }
        let minimize = ui
            .add_enabled(work.can_minimize() && work.reporting.minimizing.is_none(), Button::new("Minimize it first"));
        if minimize.on_disabled_hover_text("Needs a failure condition or a crash").clicked() {
            view.send(WorkspaceCommand::Minimize);
        }
        if work.reporting.minimizing.is_some() {
            ui.spinner();
        }
    });
    let field = widgets::search_field(ui, file_url, "Or upload the file, and enter its URL", ui.available_width());
    if widgets::was_submitted(&field) {
        view.send(Command::CopyLink(LinkContent::File(file_url.trim().to_owned())));
    }
}
