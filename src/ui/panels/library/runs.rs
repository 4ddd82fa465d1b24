//! The Runs panel: a row for each file, which fills in as its results come.

use eframe::egui::{Align, Button, Color32, Key, Label, Layout, RichText, ScrollArea, Sense, Shape, Stroke, Ui, vec2};
use egui_extras::TableBuilder;

use super::chart;
use crate::base::words;
use crate::condition::Measure;
use crate::inspect::Value;
use crate::model::{Column, LibraryCommand, Run, TableKind};
use crate::ui::library_view::{LibraryView, moment};
use crate::ui::panel::{LibraryPanel, PanelKind};
use crate::ui::theme::{self, ROW_HEIGHT, Theme};
use crate::ui::widgets::{self, ExpressionField};

pub const KIND: PanelKind =
    PanelKind::of_library::<RunsPanel>("Runs", Key::Num1, "Each file of the folder, with its verdict and its measures");

#[derive(Default)]
struct RunsPanel {
    new_measure: String,
    is_adding: bool,
}

impl LibraryPanel for RunsPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        if self.is_adding {
            self.measure_field(ui, view);
        }
        if view.library.rows().len() == 0 {
            chart::has_runs(ui, view.library);
            return;
        }
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| table(ui, view));
    }

    fn show_beside_tab(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        ui.add_space(6.0);
        view.export_button(ui, TableKind::Runs);
        if view.library.setup().is_some() {
            self.is_adding ^= ui.add(Button::new("Add a measure").small().selected(self.is_adding)).clicked();
        }
    }
}

impl RunsPanel {
    fn measure_field(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        let Some(setup) = view.library.setup() else { return };
        let field = ExpressionField {
            label: "New measure",
            hint: "times(event(died)), highest(player.y), first(won)",
            symbols: &setup.symbols,
            parse: Measure::parse,
            width: 420.0,
        };
        let typed = field.show(ui, &mut self.new_measure);
        if ui.memory(|memory| memory.focused().is_none()) && self.new_measure.is_empty() {
            typed.response.request_focus();
        }
        if let Some(diagnostic) = typed.diagnostic {
            widgets::show_diagnostic(ui, &diagnostic);
        }
        if typed.is_submitted {
            view.send(LibraryCommand::AddMeasure(std::mem::take(&mut self.new_measure).trim().to_owned()));
            self.is_adding = false;
        }
    }
}

fn table(ui: &mut Ui, view: &mut LibraryView<'_>) {
    let library = view.library;
    let columns = library.columns();
    let rows: Vec<_> = library.rows().collect();
    let names: Vec<_> = columns.iter().map(Column::name).collect();
    ui.spacing_mut().item_spacing.y = 0.0;
    let builder = TableBuilder::new(ui).id_salt(names).striped(true).resizable(true).sense(Sense::click());
    let builder =
        builder.auto_shrink(false).min_scrolled_height(ROW_HEIGHT).cell_layout(Layout::left_to_right(Align::Center));
    let builder = columns.iter().fold(builder, |builder, column| builder.column(width_of(column).clip(true)));
    let table = builder.header(ROW_HEIGHT + 2.0, |mut header| {
        for column in &columns {
            header.col(|ui| heading(ui, view, column));
        }
    });
    table.body(|body| {
        body.rows(ROW_HEIGHT, rows.len(), |mut row| {
            let run = rows[row.index()];
            let mut tick = None;
            for column in &columns {
                let value = column.value(run, &library.catalog);
                let (_, cell) = row.col(|ui| show_cell(ui, view.theme, run, column, value.as_ref()));
                if cell.clicked() {
                    tick = match column {
                        Column::Hits(condition) => {
                            run.found(condition).and_then(|found| Some(found.hits.first()?.from))
                        }
                        Column::Measure(measure) => chart::tick_of(measure, value.as_ref()),
                        Column::Verdict => run.verdict.as_ref().and_then(|verdict| verdict.tick),
                        _ => None,
                    };
                }
                if let Some(verdict) = run.verdict.as_ref().filter(|_| *column == Column::Verdict) {
                    cell.on_hover_ui(|ui| {
                        drop(widgets::message(ui, view.theme.text, words::capitalized(&verdict.summary)))
                    });
                }
            }
            if row.response().clicked() {
                view.open(moment(run, tick));
            }
        });
    });
}

fn width_of(column: &Column) -> egui_extras::Column {
    egui_extras::Column::initial(match column {
        Column::File => 175.0,
        Column::Game | Column::Level => 72.0,
        Column::Build => 56.0,
        Column::Length => 100.0,
        Column::Verdict => 86.0,
        Column::Hits(_) => 50.0,
        Column::Measure(measure) => (measure.name.chars().count() as f32 * 6.5 + 22.0).clamp(50.0, 200.0),
        Column::Note => return egui_extras::Column::remainder().at_least(160.0),
    })
}

fn heading(ui: &mut Ui, view: &mut LibraryView<'_>, column: &Column) {
    let (sorted_by, is_descending) = &view.library.order;
    let name = match column {
        Column::Measure(measure) if measure.name == measure.text => measure.name.clone(),
        _ => words::capitalized(&format!("{} ", column.name())).trim_end().to_owned(),
    };
    let help = match column {
        Column::Measure(measure) => format!("{}\n{}\nA click sorts by it", chart::title_of(measure), measure.text),
        _ => "A click sorts by it".to_owned(),
    };
    let response = ui.add(Button::new(RichText::new(name).strong()).frame(false).truncate());
    let response = response.accessible_name(format!("Sort by {}", column.name())).on_hover_text(help);
    if sorted_by.name() == column.name() {
        let tip = if *is_descending { 3.0 } else { -3.0 };
        let corners = [vec2(-4.0, -tip), vec2(4.0, -tip), vec2(0.0, tip)];
        let center = response.rect.right_center() + vec2(8.0, 0.0);
        ui.painter().add(Shape::convex_polygon(
            corners.map(|corner| center + corner).into(),
            view.theme.accent,
            Stroke::NONE,
        ));
    }
    if response.clicked() {
        view.send(LibraryCommand::SortBy(column.clone()));
    }
    if let Column::Measure(measure) = column
        && view.library.added_measures.contains(&measure.text)
    {
        response.context_menu(|ui| {
            if ui.button("Remove this measure").clicked() {
                view.send(LibraryCommand::RemoveMeasure(measure.text.clone()));
            }
        });
    }
}

fn show_cell(ui: &mut Ui, theme: &Theme, run: &Run, column: &Column, value: Option<&Value>) {
    let (text, color) = match (column, value) {
        (Column::Measure(measure), None) if run.measures.contains_key(&measure.text) => ("none".to_owned(), theme.weak),
        (_, None) => return,
        (Column::Length, Some(ticks)) => {
            let session = run.facts().filter(|facts| facts.game.is_some());
            let time = session.and_then(|facts| facts.pace.seconds(facts.last_tick.0)).map(words::clock_time);
            (time.map_or_else(|| ticks.plain(), |time| format!("{ticks} ({time})")), theme.text)
        }
        (Column::Verdict, Some(word)) => (word.plain(), verdict_color(theme, &word.plain())),
        (_, Some(Value::Number(number))) => (number.brief(), theme.text),
        (Column::Game | Column::Build, Some(value)) => (value.plain(), theme.weak),
        (_, Some(value)) => (value.plain().replace('\n', " "), theme.text),
    };
    // A title is someone's own text, in which a backtick is no markup.
    let is_message = *column == Column::Note && run.facts().is_none_or(|facts| facts.title.is_none());
    let label = if is_message {
        Label::new(widgets::prose(&text, &theme::small_font(), color))
    } else {
        Label::new(RichText::new(text).font(theme::small_font()).color(color))
    };
    ui.add(label.truncate());
}

pub(super) fn verdict_color(theme: &Theme, word: &str) -> Color32 {
    match word {
        "ok" | "fixed" => theme.success,
        "cannot tell" | "no record" | "another game" => theme.weak,
        "diverged" => theme.changed,
        _ => theme.error,
    }
}
