//! The dialog that asks how to read a trace, and shows what each answer makes of it.

use eframe::egui::{Button, DragValue, Grid, Label, RichText, ScrollArea, Ui};

use crate::base::files;
use crate::inspect::Plane;
use crate::model::{Command, OpenTarget, TracePreview};
use crate::source::{DecimalMark, NO_TICK_FIELD, TraceChoices, TraceOptions};
use crate::ui::action::Message;
use crate::ui::{theme, widgets};

const WIDTH: f32 = 680.0;
const FIELD_WIDTH: f32 = 130.0;
const MAX_CHOICES: usize = 6;
const PREVIEW_HEIGHT: f32 = 230.0;

/// The answers as they are typed.
pub struct TraceDialog {
    states: String,
    tick_field: String,
    id_fields: String,
    position: String,
}

impl TraceDialog {
    pub fn new(options: &TraceOptions) -> Self {
        Self {
            states: options.states.clone().unwrap_or_default(),
            tick_field: options.tick_field.clone().unwrap_or_default(),
            id_fields: options.id_fields.join(","),
            position: options.position.join(","),
        }
    }

    /// Returns the message that opens the trace.
    pub fn show(&mut self, ui: &mut Ui, preview: &TracePreview, messages: &mut Vec<Message>) -> Option<Message> {
        ui.set_width(WIDTH);
        ui.heading(format!("How to read {}", files::name_of(&preview.path)));
        let options =
            Grid::new("answers").num_columns(2).spacing([12.0, 6.0]).show(ui, |ui| self.answers(ui, preview)).inner;
        if options != preview.options {
            messages.push(Command::PreviewTrace(preview.path.clone(), options.clone()).into());
        }
        ui.separator();
        ScrollArea::vertical()
            .auto_shrink(false)
            .max_height(PREVIEW_HEIGHT)
            .min_scrolled_height(PREVIEW_HEIGHT)
            .show(ui, |ui| outcome(ui, preview));
        ui.separator();
        let is_readable = !preview.is_reading() && preview.outcome.as_ref().is_some_and(|outcome| outcome.read.is_ok());
        let buttons = |ui: &mut Ui| {
            let is_confirmed = ui.add_enabled(is_readable, widgets::main_button(ui, "Open")).clicked();
            if ui.add(Button::new("Cancel").min_size([0.0, 24.0].into())).clicked() {
                ui.close();
            }
            ui.weak(if preview.is_reading() { "Reading…" } else { "The answers are remembered for this file." });
            is_confirmed
        };
        ui.horizontal(buttons).inner.then(|| Command::Open(OpenTarget::Trace(preview.path.clone(), options)).into())
    }

    fn answers(&mut self, ui: &mut Ui, preview: &TracePreview) -> TraceOptions {
        let none = TraceChoices::default();
        let choices = preview.outcome.as_ref().map_or(&none, |outcome| &outcome.choices);
        let mut options = preview.options.clone();
        if choices.states.iter().any(|path| path != "state") || !self.states.is_empty() {
            name_row(ui, ("States", "--states: the array that holds them"), &mut self.states, &choices.states);
        }
        let mut tick_fields: Vec<_> = choices.tick_fields.iter().take(MAX_CHOICES - 1).cloned().collect();
        tick_fields.push(NO_TICK_FIELD.to_owned());
        name_row(ui, ("Tick field", "--tick-field: what numbers the ticks"), &mut self.tick_field, &tick_fields);
        let help = "--id-field: what identifies a list's elements, or the rows of one tick";
        name_row(ui, ("Id field", help), &mut self.id_fields, &choices.id_fields);
        let help = "--position: the field that holds a position, or two with a comma between them";
        name_row(ui, ("Position", help), &mut self.position, &choices.positions);
        if choices.runs > 1 {
            row(ui, ("Run", "--run: the file holds several"), |ui| {
                run_choice(ui, &mut options.run_number, choices.runs)
            });
        }
        if choices.is_table {
            row(ui, ("Decimal mark", "--decimal"), |ui| {
                widgets::choose(ui, &mut options.decimal, Some(DecimalMark::Point), "1.5");
                widgets::choose(ui, &mut options.decimal, Some(DecimalMark::Comma), "1,5");
            });
        }
        if let Some(read) = preview.outcome.as_ref().and_then(|outcome| outcome.read.as_ref().ok()) {
            let shown = &read.positions;
            row(ui, ("View", "--plane and --y-up"), |ui| {
                for plane in [Plane::Xy, Plane::Xz, Plane::Yz, Plane::Zy].into_iter().filter(|_| choices.is_3d) {
                    if widgets::choice(ui, plane == shown.plane, plane.names().join(" and ")).clicked() {
                        options.plane = Some(plane);
                    }
                }
                let mut y_up = shown.y_up;
                if ui.checkbox(&mut y_up, format!("{} grows upwards", shown.plane.names()[1])).changed() {
                    options.y_up = Some(y_up);
                }
            });
        }
        let one = |text: &str| Some(text.trim().to_owned()).filter(|name| !name.is_empty());
        let several = |text: &str| text.split(',').filter_map(one).collect();
        TraceOptions {
            states: one(&self.states),
            tick_field: one(&self.tick_field),
            id_fields: several(&self.id_fields),
            position: several(&self.position),
            ..options
        }
    }
}

fn row(ui: &mut Ui, (label, help): (&str, &str), content: impl FnOnce(&mut Ui)) {
    ui.label(label).on_hover_text(help);
    ui.horizontal_wrapped(content);
    ui.end_row();
}

/// A second click on a choice takes it back.
fn name_row(ui: &mut Ui, (label, help): (&'static str, &str), text: &mut String, choices: &[String]) {
    row(ui, (label, help), |ui| {
        widgets::search_field(ui, text, "Automatic", FIELD_WIDTH).accessible_name(label);
        for name in choices.iter().take(MAX_CHOICES) {
            if widgets::choice(ui, name == text, name).clicked() {
                *text = if name == text { String::new() } else { name.clone() };
            }
        }
    });
}

fn run_choice(ui: &mut Ui, chosen: &mut Option<u32>, count: usize) {
    for number in (1..).take(count.min(MAX_CHOICES)) {
        widgets::choose(ui, chosen, Some(number), number.to_string());
    }
    let mut number = chosen.unwrap_or(1);
    if count > MAX_CHOICES && ui.add(DragValue::new(&mut number).range(1..=count)).accessible_name("Run").changed() {
        *chosen = Some(number);
    }
    ui.weak(format!("of {count}"));
}

fn outcome(ui: &mut Ui, preview: &TracePreview) {
    let Some(outcome) = &preview.outcome else { return };
    let theme = theme::of(ui);
    let code = |ui: &mut Ui, text: &str| ui.add(Label::new(RichText::new(text).font(theme::code_font())).truncate());
    ui.spacing_mut().item_spacing.y = 3.0;
    match &outcome.read {
        Ok(read) => {
            ui.strong(&read.summary);
            for (tick, state) in &read.states {
                code(ui, &format!("tick {tick}  {state}"));
            }
            for warning in &read.warnings {
                widgets::message(ui, theme.changed, warning);
            }
        }
        Err(error) => drop(widgets::message(
            ui,
            theme.changed,
            crate::base::words::capitalized(&crate::library::without_file(&preview.path, error)),
        )),
    }
    ui.add_space(4.0);
    ui.weak("The file begins");
    for line in &outcome.first_lines {
        code(ui, line);
    }
}
