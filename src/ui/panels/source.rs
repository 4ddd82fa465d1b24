//! The Source panel: a file of the game, with what this tick wrote and logged beside the lines that did it.

use std::path::Path;

use eframe::egui::{Align2, Color32, Id, Key, Label, Rect, RichText, Sense, TextEdit, Ui, pos2};

use crate::base::SourceLine;
use crate::game::CallSite;
use crate::model::{EDITORS, Tools};
use crate::ui::action::{Message, Signal};
use crate::ui::colors::ink_of_category;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::theme;
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, text_in};

pub const KIND: PanelKind =
    PanelKind::of::<SourcePanel>("Source", Key::F, "The game's code, at a line that you have picked")
        .beside(&["Timeline"])
        .for_replays()
        .desktop_only();

const GUTTER: f32 = 44.0;
/// What follows a line tells more of it than what came before.
const LINES_ABOVE_MIDDLE: u32 = 2;
/// A note covers the end of a line that leaves it less.
const LEAST_NOTE_WIDTH: f32 = 340.0;
const NOTE_GAP: f32 = 18.0;

#[derive(Default)]
struct SourcePanel {
    /// The line that has been scrolled to, or that was clicked here.
    revealed: Option<SourceLine>,
}

/// What is written after a line's code.
struct Note {
    place: SourceLine,
    text: String,
    color: Color32,
}

impl Panel for SourcePanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        let Some(shown) = &view.window.model.source else {
            return widgets::empty_state(ui, "Click a line of the Log, or ask Why? of a value, to see the code here.");
        };
        let lines = match &shown.lines {
            None => return,
            Some(Err(error)) => return widgets::empty_state(ui, &error.as_sentences()),
            Some(Ok(lines)) => lines,
        };
        let current = &shown.place;
        let notes = notes_in(&current.file, view);
        let is_new = self.revealed.replace(current.clone()).as_ref() != Some(current);
        let reveal = is_new.then_some((current.line + LINES_ABOVE_MIDDLE).saturating_sub(1) as usize);
        widgets::rows(ui, "source", lines.len(), reveal, |ui, index, rect| {
            let place = SourceLine { file: current.file.clone(), line: index as u32 + 1 };
            let notes: Vec<_> = notes.iter().filter(|note| note.place.line == place.line).collect();
            let label = || {
                let notes: String = notes.iter().map(|note| format!(" ({})", note.text)).collect();
                format!("Line {}: {}{notes}", place.line, lines[index].trim())
            };
            let response = widgets::labelled(ui, rect, Id::unique(("source line", index)), Sense::click(), label);
            widgets::highlight_row(ui, &response, place == *current);
            paint_line(ui, view, &place, &lines[index], &notes, rect);
            view.link_to_line(&response, &place);
            if response.clicked() {
                self.revealed = Some(place.clone());
            }
            if !notes.is_empty() {
                response.on_hover_text(notes.iter().map(|note| note.text.as_str()).collect::<Vec<_>>().join("\n"));
            }
        });
    }

    fn show_beside_tab(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        ui.add_space(6.0);
        ui.spacing_mut().item_spacing.x = 6.0;
        widgets::sticky_menu(ui, "Tools", |ui| tools_menu(ui, view));
        if let Some(shown) = &view.window.model.source {
            view.line_menu(ui, &shown.place);
            ui.add(Label::new(RichText::new(shown.place.to_string()).small().weak()).truncate());
        }
    }

    fn on_signal(&mut self, signal: &Signal) -> bool {
        *signal == Signal::ShowedSource
    }
}

fn notes_in(file: &str, view: &View<'_>) -> Vec<Note> {
    let writes = view.work.why.iter().flat_map(|why| {
        why.writes_in(view.work.tick_shown()).iter().filter_map(|write| {
            let text = format!("{} → {}", write.old.brief(), write.new.brief());
            Some(Note { place: write.place()?.clone(), text, color: view.theme.changed })
        })
    });
    let entries = view.log_entries().filter_map(|(_, entry)| {
        let color = view.theme.ink(ink_of_category(entry.category));
        Some(Note { place: entry.site.map(CallSite::source_line)?, text: entry.description(), color })
    });
    // One may be named from the project's folder, and the other from a workspace above it.
    let is_in_file =
        |note: &Note| Path::new(&note.place.file).ends_with(file) || Path::new(file).ends_with(&note.place.file);
    writes.chain(entries).filter(is_in_file).collect()
}

fn paint_line(ui: &Ui, view: &View<'_>, place: &SourceLine, code: &str, notes: &[&Note], rect: Rect) {
    let painter = ui.painter();
    let number_color = notes.first().map_or(view.theme.weak, |note| note.color);
    let gutter_end = pos2(rect.left() + GUTTER - 10.0, rect.center().y);
    painter.text(gutter_end, Align2::RIGHT_CENTER, place.line, theme::code_font(), number_color);
    let galley = painter.layout_job(widgets::highlighted(ui, code, &place.file));
    let limit = if notes.is_empty() { rect.right() } else { (rect.right() - LEAST_NOTE_WIDTH).max(rect.center().x) };
    let mut end = (rect.left() + GUTTER + galley.size().x).min(limit);
    painter.with_clip_rect(rect.with_max_x(limit)).galley(
        pos2(rect.left() + GUTTER, rect.center().y - galley.size().y / 2.0),
        galley,
        view.theme.text,
    );
    for note in notes {
        end = text_in(
            painter,
            rect.with_min_x(end + NOTE_GAP),
            &format!("◀ {}", note.text),
            theme::code_font(),
            note.color,
        );
    }
}

fn tools_menu(ui: &mut Ui, view: &mut View<'_>) {
    let mut tools = view.tools.clone();
    let Tools { editor, terminal } = &mut tools;
    ui.set_max_width(280.0);
    ui.strong("Editor");
    ui.horizontal_wrapped(|ui| {
        for (name, command) in EDITORS {
            widgets::choose(ui, editor, command.to_owned(), name);
        }
    });
    ui.add(TextEdit::singleline(editor).hint_text("Or any command, with {file} and {line}"))
        .accessible_name("Editor command");
    ui.strong("Terminal for a debugger");
    ui.add(TextEdit::singleline(terminal).hint_text("Such as xterm -e")).accessible_name("Terminal command");
    widgets::footnote(ui, view.theme.weak, "Where none is named, the first that is installed is used.");
    if tools != *view.tools {
        view.send(Message::SetTools(tools));
    }
}
