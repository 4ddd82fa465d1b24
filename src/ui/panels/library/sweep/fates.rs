//! Which run breaks at which value, and how long each kept to its record.

use eframe::egui::{Align2, Color32, Id, Rect, Sense, Ui, vec2};

use super::results::{Results, describe, moment_of, select_fates};
use crate::base::words;
use crate::library::Setting;
use crate::model::{Command, Fate, OpenTarget, Run};
use crate::ui::library_view::LibraryView;
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::widgets::{self, text_in};

const NAME_WIDTH: f32 = 122.0;
const SCROLL_BAR_WIDTH: f32 = 8.0;
const MAX_LEVELS_SHOWN: usize = 6;

pub fn show(ui: &mut Ui, view: &mut LibraryView<'_>, results: &Results) {
    let LibraryView { library, theme, .. } = *view;
    let sweep = &library.sweep;
    let width = ui.available_width() - SCROLL_BAR_WIDTH;
    let count = sweep.settings.len();
    ui.spacing_mut().item_spacing.y = 0.0;
    let head_row = |ui: &mut Ui, name: &str| {
        let (_, rect) = ui.allocate_space(vec2(width, ROW_HEIGHT));
        row(ui, rect, name, theme.strong, count)
    };
    for (cell, value) in head_row(ui, &sweep.axes[0].field).into_iter().zip(&sweep.axes[0].values) {
        centred(ui, cell, value, theme.strong);
    }
    for ((cell, setting), gathered) in
        head_row(ui, "Runs that break").into_iter().zip(&sweep.settings).zip(&results.settings)
    {
        let label =
            format!("With {setting}, {} of {} break", gathered.broken, words::counted(gathered.finished, "run"));
        centred(ui, cell, &gathered.broken.to_string(), if gathered.broken > 0 { theme.error } else { theme.weak });
        if is_clicked(ui, cell, &label) {
            select_fates(view, setting);
        }
    }
    for (level, run) in library.levels().filter(|_| sweep.search_ticks.is_some()).take(MAX_LEVELS_SHOWN) {
        for (cell, setting) in head_row(ui, &format!("Finished: {level}")).into_iter().zip(&sweep.settings) {
            way(ui, view, (level, run), setting, cell);
        }
    }
    ui.add_space(2.0);
    widgets::footnote(ui, theme.weak, "A bar ends where the run leaves its record. × marks one that breaks.");
    ui.add_space(2.0);
    let sessions: Vec<_> = library.sessions().collect();
    widgets::rows(ui, "fates", results.run_order.len(), None, |ui, index, rect| {
        let Some(run) = sessions.get(results.run_order[index]) else { return };
        let cells = row(ui, rect.with_max_x(rect.left() + width), &run.name, theme.text, count);
        for (cell, setting) in cells.into_iter().zip(&sweep.settings) {
            fate(ui, view, run, setting, cell);
        }
    });
}

/// Writes its name, and returns its cells.
fn row(ui: &Ui, rect: Rect, name: &str, color: Color32, count: usize) -> Vec<Rect> {
    let (label, rest) = rect.split_left_right_at_x(rect.left() + NAME_WIDTH);
    text_in(ui.painter(), label, name, theme::small_font(), color);
    let width = rest.width() / count as f32;
    (0..count)
        .map(|index| {
            rest.with_min_x(rest.left() + width * index as f32)
                .with_max_x(rest.left() + width * (index + 1) as f32)
                .shrink(1.0)
        })
        .collect()
}

fn centred(ui: &Ui, cell: Rect, text: &str, color: Color32) {
    let galley = ui.painter().layout_no_wrap(text.to_owned(), theme::scale_font(), color);
    if galley.size().x <= cell.width() + 2.0 {
        ui.painter().galley(Align2::CENTER_CENTER.anchor_size(cell.center(), galley.size()).min, galley, color);
    } else {
        text_in(ui.painter(), cell, text, theme::scale_font(), color);
    }
}

fn is_clicked(ui: &Ui, cell: Rect, label: &str) -> bool {
    let response = widgets::labelled(ui, cell, Id::unique(("fate", label, cell.left() as i32)), Sense::click(), || {
        label.to_owned()
    });
    if response.hovered() {
        ui.painter().rect_filled(cell, 2.0, theme::of(ui).strong.gamma_multiply(0.12));
    }
    response.on_hover_ui(|ui| drop(widgets::message(ui, theme::of(ui).text, label))).clicked()
}

fn way(ui: &Ui, view: &mut LibraryView<'_>, (level, run): (&str, &Run), setting: &Setting, cell: Rect) {
    let theme = view.theme;
    let Some(found) = view.library.sweep.way(run, setting) else { return centred(ui, cell, "…", theme.weak) };
    let (word, color, outcome) = match found {
        Ok(Some(way)) => {
            ("yes", theme.success, format!("finished in {} ticks. A click opens that run.", way.last_tick))
        }
        Ok(None) => ("?", theme.changed, "no way was found, which does not prove that there is none.".to_owned()),
        Err(error) => ("×", theme.error, error.to_string()),
    };
    ui.painter().rect_filled(cell, 2.0, theme.wash(color));
    centred(ui, cell, word, color);
    if is_clicked(ui, cell, &format!("{level} with {setting}: {outcome}"))
        && let Ok(Some(way)) = found
    {
        view.send(Command::Open(OpenTarget::Found(way.session.clone(), format!("{level} with {setting}"))));
    }
}

fn fate(ui: &Ui, view: &mut LibraryView<'_>, run: &Run, setting: &Setting, cell: Rect) {
    let theme = view.theme;
    let Some(fate) = view.library.sweep.fate(run, setting) else { return };
    let kept = match fate {
        Fate::Same => 1.0,
        Fate::Left(tick) | Fate::Broke(tick, _) => tick.0 as f32 / run.last_tick().0.max(1) as f32,
        Fate::Failed(_) => 0.0,
    };
    let is_broken = fate.is_broken();
    let painter = ui.painter();
    painter.rect_filled(cell, 2.0, if is_broken { theme.wash(theme.error) } else { theme.stripe });
    painter.rect_filled(
        cell.with_max_x(cell.left() + (cell.width() * kept).max(1.5)),
        2.0,
        theme.accent.gamma_multiply(0.6),
    );
    if is_broken {
        painter.text(cell.center(), Align2::CENTER_CENTER, "×", theme::small_font(), theme.error);
    }
    let parting = if let Fate::Broke(tick, _) = fate { format!(", from tick {tick}") } else { String::new() };
    if is_clicked(ui, cell, &format!("{} with {setting}: {}{parting}", run.name, describe(&fate))) {
        view.open(moment_of(run, setting, &fate));
    }
}
