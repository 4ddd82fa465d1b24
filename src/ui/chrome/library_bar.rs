//! The row above the library's panels: its condition, how often that holds, and which runs count.

use eframe::egui::{Align, ComboBox, Label, Layout, RichText, Ui};

use crate::analysis::Status;
use crate::base::{files, words};
use crate::condition::Expression;
use crate::library::without_file;
use crate::model::{Library, LibraryCommand};
use crate::ui::library_view::LibraryView;
use crate::ui::widgets::{self, ExpressionField};

const FIELD_WIDTH: f32 = 330.0;
const FILTER_WIDTH: f32 = 230.0;

#[derive(Default)]
pub struct LibraryBar {
    draft: String,
    /// The library's condition when the draft was last set to it.
    adopted: String,
}

impl LibraryBar {
    pub fn show(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        let library = view.library;
        if self.adopted != library.condition {
            self.adopted.clone_from(&library.condition);
            self.draft.clone_from(&library.condition);
        }
        let mut diagnostic = None;
        ui.horizontal(|ui| {
            ui.strong(files::name_of(&library.folder)).on_hover_text(library.folder.display().to_string());
            game_chooser(ui, view);
            if let Some(setup) = library.setup() {
                let field = ExpressionField {
                    label: "Condition for all runs",
                    hint: "A condition for all runs, such as event(died)",
                    symbols: &setup.symbols,
                    parse: Expression::condition,
                    width: FIELD_WIDTH,
                };
                let typed = field.show(ui, &mut self.draft);
                if typed.is_submitted || (typed.has_changed && self.draft.trim().is_empty()) {
                    view.send(LibraryCommand::Search(self.draft.clone()));
                }
                diagnostic = typed.diagnostic;
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                filter(ui, view);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let is_unsent = self.draft.trim() != library.condition;
                    let text = if is_unsent { RichText::new("Enter searches").weak() } else { summary(library).into() };
                    ui.add(Label::new(text).truncate());
                });
            });
        });
        if let Some(diagnostic) = diagnostic {
            widgets::show_diagnostic(ui, &diagnostic);
        }
        for error in library.error().into_iter().chain(&library.filter_error) {
            widgets::message(ui, view.theme.error, error.as_sentences());
        }
        for warning in warnings(library) {
            widgets::footnote(ui, view.theme.changed, warning);
        }
    }
}

fn game_chooser(ui: &mut Ui, view: &mut LibraryView<'_>) {
    let library = view.library;
    let Some(shown) = library.game().filter(|_| library.games.len() > 1) else { return };
    let chooser = ComboBox::from_id_salt("game").selected_text(shown).show_ui(ui, |ui| {
        for game in &library.games {
            if ui.selectable_label(game == shown, game).clicked() {
                view.send(LibraryCommand::ChooseGame(game.clone()));
            }
        }
    });
    chooser.response.on_hover_text("The game that the charts are about");
}

fn filter(ui: &mut Ui, view: &mut LibraryView<'_>) {
    let mut text = view.library.filter.clone();
    let field = widgets::search_field(ui, &mut text, "Filter the runs", FILTER_WIDTH);
    let help = "Words, -words to leave out, and comparisons: mine -diverged length > 600";
    if field.on_hover_text(help).changed() {
        view.send(LibraryCommand::Filter(text));
    }
}

fn summary(library: &Library) -> String {
    let all = library.runs().len();
    let shown = library.rows().len();
    if library.condition.is_empty() {
        let runs = words::counted(all, "run");
        return if shown == all { runs } else { format!("{shown} of {runs}") };
    }
    let counts: Vec<_> = library.charted().filter_map(|run| Some(run.found(&library.condition)?.hits.len())).collect();
    let is_unfinished = library.charted().any(|run| !run.moments.contains_key(&library.condition));
    let rest = match shown - counts.len() {
        _ if is_unfinished => " so far".to_owned(),
        0 => String::new(),
        left_out => format!("; {left_out} not searched"),
    };
    format!(
        "{} in {} of {}{rest}",
        words::counted(counts.iter().sum::<usize>(), "hit"),
        counts.iter().filter(|count| **count > 0).count(),
        words::counted(counts.len(), "run")
    )
}

fn warnings(library: &Library) -> Vec<String> {
    let results = || library.charted().filter_map(|run| Some((run, run.moments.get(&library.condition)?)));
    let failed = results().find_map(|(run, found)| Some((run, found.as_ref().err()?)));
    let failure = failed.map(|(run, error)| {
        let cause = without_file(run.path(), error);
        format!("{} cannot be searched: {}", run.name, cause.lines().next().unwrap_or_default())
    });
    // What no run has ever had is probably misspelt.
    let doubts = || results().filter_map(|(_, found)| Some(&found.as_ref().ok()?.doubts));
    let is_doubted = doubts().all(|doubts| !doubts.is_empty());
    let doubt = doubts().next().and_then(|doubts| doubts.first()).filter(|_| is_doubted).cloned();
    let diverged =
        library.charted().filter(|run| run.verdict.as_ref().is_some_and(|verdict| verdict.status == Status::Diverged));
    let diverged = Some(diverged.count()).filter(|count| *count > 0).map(|count| {
        let runs = words::counted(count, "run");
        format!("This build plays {runs} differently from the recording. The filter `-diverged` leaves such runs out.")
    });
    [failure, doubt, diverged].into_iter().flatten().collect()
}
