//! The Inbox panel: the folder's bug reports with their verdicts in this build, duplicates together.

use std::path::Path;

use eframe::egui::{Frame, Key, Label, Margin, RichText, ScrollArea, Ui};

use super::runs::verdict_color;
use crate::analysis::Status;
use crate::base::{Tick, words};
use crate::library::{Bug, BugGroup, Setting, without_file};
use crate::model::{Moment, TableKind};
use crate::ui::library_view::LibraryView;
use crate::ui::panel::{LibraryPanel, PanelKind};
use crate::ui::widgets;

pub const KIND: PanelKind = PanelKind::of_library::<InboxPanel>(
    "Inbox",
    Key::Num7,
    "Which reports still reproduce, and which are the same bug",
);

#[derive(Default)]
struct InboxPanel;

impl LibraryPanel for InboxPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        let library = view.library;
        if library.bugs.is_empty() {
            let none =
                "None of these runs has a bug report. Press F8 while playing, and save the report into this folder.";
            return widgets::empty_state(ui, if library.is_busy() { "Reading the reports…" } else { none });
        }
        ui.label(RichText::new(headline(&library.bugs)).size(15.0).strong());
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for group in &library.bugs {
                Frame::new().fill(view.theme.stripe).corner_radius(6).inner_margin(8).show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    ui.spacing_mut().item_spacing.y = 1.0;
                    show_group(ui, view, group);
                });
            }
        });
    }

    fn show_beside_tab(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        ui.add_space(6.0);
        view.export_button(ui, TableKind::Inbox);
    }
}

fn headline(groups: &[BugGroup]) -> String {
    let reports = words::counted(groups.iter().map(|group| group.bugs.len()).sum::<usize>(), "report");
    let count = |status| groups.iter().filter(|group| group.status() == status && group.is_conclusive()).count();
    let [open, fixed] = [Status::Reproduces, Status::Fixed].map(count);
    let parts = [(open, "still in this build"), (fixed, "fixed"), (groups.len() - open - fixed, "to look at")];
    let parts = parts.into_iter().filter(|(count, _)| *count > 0).map(|(count, state)| format!("{count} {state}"));
    format!("{} in {reports}: {}", words::counted(groups.len(), "bug"), words::listed(parts))
}

fn show_group(ui: &mut Ui, view: &mut LibraryView<'_>, group: &BugGroup) {
    let theme = view.theme;
    ui.horizontal(|ui| {
        ui.colored_label(verdict_color(theme, group.word()), group.word());
        ui.add(Label::new(RichText::new(group.title().replace('\n', " ")).strong()).truncate());
    });
    for bug in &group.bugs {
        show_report(ui, view, group, bug);
    }
    if !group.reasons.is_empty() {
        widgets::footnote(ui, theme.weak, format!("They have {}.", group.reasons.join("; ")));
    }
    for suggestion in &group.suggestions {
        let link = ui.link(RichText::new(suggestion.to_string()).small().color(theme.changed));
        if link.on_hover_text(&suggestion.failure).clicked() {
            open(view, &suggestion.file, Some(suggestion.tick));
        }
    }
}

fn show_report(ui: &mut Ui, view: &mut LibraryView<'_>, group: &BugGroup, bug: &Bug) {
    let theme = view.theme;
    let summary = words::capitalized(&without_file(&bug.file, &bug.verdict.summary));
    ui.horizontal(|ui| {
        ui.add_space(12.0);
        let name = bug.file.strip_prefix(&view.library.folder).unwrap_or(&bug.file).display().to_string();
        if ui.link(name).on_hover_ui(|ui| drop(widgets::message(ui, theme.text, &summary))).clicked() {
            open(view, &bug.file, None);
        }
        if bug.verdict.word() != group.word() {
            ui.colored_label(verdict_color(theme, bug.verdict.word()), bug.verdict.word());
        }
        let played =
            (!bug.game.is_empty()).then(|| format!("{}, build {}", words::counted(bug.last_tick.0, "tick"), bug.build));
        ui.weak(words::listed(played.into_iter().chain(bug.age().map(words::ago))));
        if group.keeper().is_some_and(|keeper| keeper.file == bug.file) {
            ui.colored_label(theme.success, "the shortest: keep this one");
        }
        if bug.title != group.title() {
            ui.add(Label::new(format!("“{}”", bug.title.replace('\n', " "))).truncate());
        }
    });
    if bug.verdict.status > Status::Reproduces || !bug.verdict.is_conclusive {
        let indented = Frame::new().inner_margin(Margin { left: 24, ..Margin::ZERO });
        indented.show(ui, |ui| widgets::footnote(ui, theme.weak, summary.replace('\n', " ")));
    }
}

fn open(view: &mut LibraryView<'_>, file: &Path, tick: Option<Tick>) {
    view.open(Moment { file: file.to_owned(), tick, setting: Setting::default() });
}
