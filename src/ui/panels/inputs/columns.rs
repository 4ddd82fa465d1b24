//! The columns of the piano roll: one for each control that fits, and one of text for all the rest.

use std::f32::consts::FRAC_PI_2;

use eframe::egui::epaint::TextShape;
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Rangef, Rect, Ui, pos2, vec2};

use crate::game::{Controls, PlayerInput};
use crate::model::{Stroke, Workspace};
use crate::session::script;
use crate::ui::theme;
use crate::ui::widgets::text_in;

pub const TICK_WIDTH: f32 = 48.0;
const BUTTON_WIDTHS: [f32; 2] = [17.0, 64.0];
/// In buttons' widths, so that it fits `-0.25`.
const AXIS_SHARE: f32 = 2.5;
const LEAST_TEXT_WIDTH: f32 = 70.0;
const HEADING_HEIGHT: f32 = 14.0;
const LONGEST_UPRIGHT_HEADING: f32 = 70.0;

pub struct Column {
    pub name: String,
    /// What leaves its control at rest.
    pub neutral: Stroke,
    /// From the row's left end.
    pub span: Rangef,
}

pub struct Columns {
    pub all: Vec<Column>,
    text_heading: Option<&'static str>,
}

impl Column {
    /// Its control's value in this input, as the stroke that would give it.
    pub fn read(&self, input: &PlayerInput) -> Stroke {
        match &self.neutral {
            Stroke::Button(button, _) => Stroke::Button(*button, input.controller.is_held(*button)),
            Stroke::Axis(axis, _) => Stroke::Axis(*axis, input.controller.axis(*axis)),
            Stroke::Key(name, _) => Stroke::Key(name.clone(), input.raw().is_held(name)),
        }
    }

    pub fn cell(&self, row: Rect) -> Rect {
        Rect::from_x_y_ranges(row.left() + self.span.min..=row.left() + self.span.max, row.y_range()).shrink(1.0)
    }
}

impl Columns {
    /// The controls are those that have lanes, which for an engine leaves out what the run never uses.
    pub fn new(work: &Workspace, controls: &Controls, width: f32) -> Self {
        let control = |name: &String| match (controls.button(name), controls.axis(name)) {
            (Some(button), _) => (name.clone(), Stroke::Button(button, false)),
            (_, Some(axis)) => (name.clone(), Stroke::Axis(axis, 0.0)),
            _ => {
                let key = name.trim_start_matches("key").trim_matches(['.', '[', ']', '"']);
                (key.to_owned(), Stroke::Key(key.to_owned(), false))
            }
        };
        let wanted: Vec<_> = work.queries.controls.iter().map(control).collect();
        let share = |stroke: &Stroke| if let Stroke::Axis(..) = stroke { AXIS_SHARE } else { 1.0 };
        let shares: f32 = wanted.iter().map(|(_, stroke)| share(stroke)).sum();
        let kinds = [
            (controls.raw, "mouse and time"),
            (controls.pointer, "pointer"),
            (work.source().symbols().has_commands, "command"),
        ];
        let overflows = TICK_WIDTH + shares * BUTTON_WIDTHS[0] > width;
        let text_heading = if overflows {
            Some("the rest")
        } else {
            kinds.into_iter().find_map(|(is_used, name)| is_used.then_some(name))
        };
        let end = width - text_heading.map_or(0.0, |_| LEAST_TEXT_WIDTH);
        let unit = ((end - TICK_WIDTH) / shares).clamp(BUTTON_WIDTHS[0], BUTTON_WIDTHS[1]);
        let mut left = TICK_WIDTH;
        let mut all = Vec::new();
        for (name, neutral) in wanted {
            let right = left + (unit * share(&neutral)).min(BUTTON_WIDTHS[1]);
            if right > end + 0.5 {
                break;
            }
            all.push(Column { name, neutral, span: Rangef::new(left, right) });
            left = right;
        }
        let text_heading =
            text_heading.map(|heading| if all.len() < work.queries.controls.len() { "the rest" } else { heading });
        Self { all, text_heading }
    }

    pub fn text_cell(&self, row: Rect) -> Rect {
        row.with_min_x(row.left() + self.all.last().map_or(TICK_WIDTH, |last| last.span.max) + 3.0)
    }

    /// All of the input that has no column, as a script has it.
    pub fn the_rest(&self, input: &PlayerInput, controls: &Controls) -> String {
        let mut rest = input.clone();
        for column in &self.all {
            column.neutral.apply(&mut rest);
        }
        script::describe(&[rest], controls)
    }

    /// Where the names are wider than their columns, they are turned upright.
    pub fn show_headings(&self, ui: &mut Ui) {
        let theme = theme::of(ui);
        let galley = |column: &Column| {
            let mut job = LayoutJob::simple_singleline(column.name.clone(), theme::small_font(), theme.text);
            job.wrap = TextWrapping::truncate_at_width(LONGEST_UPRIGHT_HEADING);
            ui.painter().layout_job(job)
        };
        let names: Vec<_> = self.all.iter().map(galley).collect();
        let is_upright = names.iter().zip(&self.all).any(|(name, column)| name.size().x > column.span.span() - 2.0);
        let longest = names.iter().map(|name| name.size().x).fold(HEADING_HEIGHT, f32::max);
        let (_, header) =
            ui.allocate_space(vec2(ui.available_width(), if is_upright { longest } else { HEADING_HEIGHT }));
        let last_line = header.with_min_y(header.bottom() - HEADING_HEIGHT);
        text_in(ui.painter(), last_line.with_min_x(header.left() + 3.0), "tick", theme::small_font(), theme.weak);
        for (name, column) in names.into_iter().zip(&self.all) {
            let middle = header.left() + column.span.center();
            ui.painter().add(if is_upright {
                TextShape::new(pos2(middle - name.size().y / 2.0, header.bottom()), name, theme.text)
                    .with_angle(-FRAC_PI_2)
            } else {
                TextShape::new(pos2(middle - name.size().x / 2.0, header.top()), name, theme.text)
            });
        }
        let heading = self.text_heading.unwrap_or_default();
        text_in(ui.painter(), self.text_cell(last_line), heading, theme::small_font(), theme.weak);
    }
}
