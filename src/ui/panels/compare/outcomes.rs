//! The answer first: a sentence for each run, and then a row for each measure with a column for each run.

use eframe::egui::{Align2, Color32, Id, Rect, Response, Sense, Ui, vec2};

use crate::base::Tick;
use crate::condition::Unit;
use crate::inspect::{Number, Value};
use crate::model::{Answers, Headline, Outcomes, Question, QuestionKind, WorkspaceCommand, headlines};
use crate::ui::panels::branches::branch_menu;
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::{View, own_name};
use crate::ui::widgets::{self, Icon, text_in};

const NAME_WIDTHS: [f32; 2] = [86.0, 170.0];
const USUAL_COLUMN: f32 = 96.0;
/// A narrower column has no room for the difference beside its value.
const ROOM_FOR_A_DIFFERENCE: f32 = 92.0;
const OUTDATED_OPACITY: f32 = 0.55;

struct Run<'a> {
    name: &'a str,
    color: Color32,
    outcomes: &'a Outcomes,
    is_head: bool,
}

pub fn show(ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
    let work = view.work;
    let others = work.comparisons.iter().map(|comparison| Run {
        name: &comparison.name,
        color: view.theme.comparison(comparison.color),
        outcomes: &comparison.outcomes,
        is_head: false,
    });
    let head = Run { name: own_name(work), color: view.theme.accent, outcomes: &work.outcomes, is_head: true };
    let runs: Vec<_> = others.chain([head]).collect();
    ui.scope(|ui| {
        if work.is_recording() || runs.iter().any(|run| run.outcomes.is_busy()) {
            ui.multiply_opacity(OUTDATED_OPACITY);
        }
        sentences(ui, view, axis, &runs);
        table(ui, view, axis, &runs);
    });
}

/// The head's first. The first run is what the others are measured against, so it has a sentence only when alone.
fn sentences(ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, runs: &[Run<'_>]) {
    let baseline = runs[0].outcomes.answers().filter(|_| runs.len() > 1);
    for run in runs.iter().skip(usize::from(runs.len() > 1)).rev() {
        let answers = match &run.outcomes.latest {
            None => continue,
            Some(Ok(answers)) => answers,
            Some(Err(error)) => {
                widgets::message(ui, view.theme.error, format!("{} cannot be measured: {error}", run.name));
                continue;
            }
        };
        for Headline { severity, text, tick } in headlines(&view.work.questions, answers, baseline) {
            let name = if runs.len() == 1 { "This run" } else { run.name };
            let response = sentence(ui, run, &format!("{name} {text}"), view.theme.of_severity(severity));
            if let Some(tick) = tick {
                axis.link(view, &response, tick);
            }
        }
    }
}

fn sentence(ui: &mut Ui, run: &Run<'_>, text: &str, color: Color32) -> Response {
    let row = ui.horizontal(|ui| {
        let (_, dot) = ui.allocate_space(vec2(10.0, ROW_HEIGHT));
        ui.painter().circle_filled(dot.center(), 4.0, run.color);
        let font = eframe::egui::FontId::proportional(if run.is_head { 15.0 } else { 13.0 });
        ui.add(eframe::egui::Label::new(widgets::prose(text, &font, color)).wrap().sense(Sense::click()))
    });
    row.inner
}

fn table(ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, runs: &[Run<'_>]) {
    let work = view.work;
    let questions: Vec<_> = work.questions.0.iter().filter(|question| question.kind != QuestionKind::Goal).collect();
    if questions.is_empty() && runs.len() == 1 {
        return;
    }
    let width = ui.available_width();
    let name_width = (width - USUAL_COLUMN * runs.len() as f32).clamp(NAME_WIDTHS[0], NAME_WIDTHS[1]);
    let column = (width - name_width) / runs.len() as f32;
    let cell = |row: Rect, index: usize| {
        let left = row.left() + name_width + column * index as f32;
        Rect::from_x_y_ranges(left..=left + column - 4.0, row.y_range())
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(4.0);
    let (_, header) = ui.allocate_space(vec2(width, ROW_HEIGHT + 2.0));
    for (index, run) in runs.iter().enumerate() {
        heading(ui, view, run, cell(header, index));
    }
    for (number, question) in questions.into_iter().enumerate() {
        let (_, row) = ui.allocate_space(vec2(width, ROW_HEIGHT));
        if number % 2 == 0 {
            ui.painter().rect_filled(row, 3.0, view.theme.stripe);
        }
        question_name(ui, view, question, row.with_max_x(row.left() + name_width - 4.0));
        if let Err(diagnostic) = &question.measure {
            widgets::show_diagnostic(ui, diagnostic);
        }
        for (index, run) in runs.iter().enumerate() {
            let baseline = runs[0].outcomes.answers().filter(|_| index > 0);
            let Some(figure) = run.outcomes.answers().and_then(|answers| Figure::of(view, question, answers, baseline))
            else {
                continue;
            };
            figure.show(ui, view, axis, (question, run), cell(row, index));
        }
    }
    ui.add_space(6.0);
}

fn heading(ui: &Ui, view: &mut View<'_>, run: &Run<'_>, rect: Rect) {
    let id = Id::unique(("variant", run.name, run.is_head));
    let response = widgets::labelled(ui, rect, id, Sense::click(), || format!("Variant {}", run.name));
    widgets::highlight_row(ui, &response, run.is_head);
    text_in(ui.painter(), rect.shrink2(vec2(3.0, 0.0)), run.name, theme::small_font(), run.color);
    ui.painter().hline(rect.x_range(), rect.bottom() - 1.5, (if run.is_head { 2.5 } else { 1.5 }, run.color));
    let is_branch = run.is_head || view.work.comparison_with_branch(run.name).is_some();
    let session = view.work.session().filter(|_| is_branch);
    let Some((session, id)) = session.map(|session| (session, session.branch_named(run.name).unwrap_or(session.head)))
    else {
        response.context_menu(|ui| {
            if !run.is_head && ui.button("Stop comparing with it").clicked() {
                view.send(WorkspaceCommand::StopComparing(Some(run.name.to_owned())));
            }
        });
        return;
    };
    response.context_menu(|ui| branch_menu(ui, view, id));
    if response.clicked() {
        view.send(WorkspaceCommand::SwitchBranch(id));
    }
    response.on_hover_ui(|ui| {
        ui.strong(run.name);
        for change in session.branches[id.0].history.changes_from(&session.branches[0].history) {
            ui.label(change);
        }
        ui.weak(if run.is_head { "This is the open run." } else { "Click to open it." });
    });
}

fn question_name(ui: &Ui, view: &mut View<'_>, question: &Question, rect: Rect) {
    let mut text = rect.with_min_x(rect.left() + 4.0);
    let id = Id::unique(("question", &question.name, &question.text));
    let about = if let QuestionKind::Assertion(_) = question.kind { &question.name } else { &question.text };
    widgets::labelled(ui, rect, id, Sense::hover(), || format!("Measure {}", question.name)).on_hover_text(about);
    if let QuestionKind::Added(index) = question.kind {
        let button;
        (text, button) = text.split_left_right_at_x(rect.right() - ROW_HEIGHT);
        let label = format!("Remove the measure {}", question.name);
        if Icon::Close.button_at(ui, button, id.with("remove"), &label, view.theme.weak).on_hover_text(label).clicked()
        {
            view.send(WorkspaceCommand::RemoveMeasure(index));
        }
    }
    text_in(ui.painter(), text, &question.name, theme::small_font(), view.theme.text);
}

/// One run's answer to one question.
struct Figure {
    text: String,
    color: Color32,
    /// From the first run's.
    difference: Option<String>,
    /// In full, for the hover.
    detail: String,
    tick: Option<Tick>,
}

impl Figure {
    fn of(view: &View<'_>, question: &Question, answers: &Answers, baseline: Option<&Answers>) -> Option<Self> {
        let theme = view.theme;
        let value = answers.value(question)?;
        if let QuestionKind::Assertion(_) = question.kind {
            let tick = answers.broken_at(question);
            let (text, color) = if tick.is_some() { ("broken", theme.error) } else { ("holds", theme.text) };
            let detail = tick.map_or(text.to_owned(), |tick| format!("broken at tick {tick}"));
            return Some(Self { text: text.to_owned(), color, difference: None, detail, tick });
        }
        let unit = question.measure.as_ref().ok()?.unit;
        let rate = view.work.known_pace().and_then(|pace| pace.seconds(1)).filter(|_| unit != Unit::Other);
        let written = |number: f64| match rate {
            Some(seconds) => format!("{:.2} s", number * seconds),
            None => Number::Double((number * 100.0).round() / 100.0).brief(),
        };
        let number = value.and_then(Value::number).map(Number::to_f64);
        let before = baseline.and_then(|baseline| baseline.value(question));
        let difference =
            number.zip(before.flatten().and_then(Value::number)).map(|(now, before)| now - before.to_f64());
        let absent = if unit == Unit::Other { "none" } else { "never" };
        let exact = value.map_or(absent.to_owned(), Value::plain);
        Some(Self {
            text: number.map_or_else(|| exact.clone(), written),
            color: if before.is_some_and(|before| before != value) { theme.changed } else { theme.text },
            difference: difference.filter(|change| *change != 0.0).map(|change| {
                format!("{}{}", if change > 0.0 { "+" } else { "" }, written(change).trim_end_matches(" s"))
            }),
            detail: if unit != Unit::Other && number.is_some() { format!("{exact} ticks") } else { exact },
            tick: answers.tick(question).filter(|_| unit == Unit::Moment),
        })
    }

    fn show(
        &self,
        ui: &Ui,
        view: &mut View<'_>,
        axis: &mut TimeAxis,
        (question, run): (&Question, &Run<'_>),
        rect: Rect,
    ) {
        let id = Id::unique(("figure", &question.name, &question.text, run.name, run.is_head));
        let sense = if self.tick.is_some() { Sense::click() } else { Sense::hover() };
        let response =
            widgets::labelled(ui, rect, id, sense, || format!("{} of {}: {}", question.name, run.name, self.text));
        let end =
            text_in(ui.painter(), rect.with_min_x(rect.left() + 3.0), &self.text, theme::small_font(), self.color);
        if let Some(difference) = self.difference.as_ref().filter(|_| rect.width() >= ROOM_FOR_A_DIFFERENCE) {
            let place = rect.left_center() + vec2(end - rect.left() + 5.0, 0.0);
            ui.painter_at(rect).text(place, Align2::LEFT_CENTER, difference, theme::small_font(), view.theme.weak);
        }
        if let Some(tick) = self.tick {
            axis.link(view, &response, tick);
        }
        response.on_hover_text(&self.detail);
    }
}
