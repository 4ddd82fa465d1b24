//! Conditions to stop on, each with all the places where it holds.

use eframe::egui::{Align, Button, Checkbox, DragValue, Frame, Label, Layout, RichText, ScrollArea, Ui};

use super::{TimeAxis, View};
use crate::analysis::Hits;
use crate::app::action::Request;
use crate::app::chrome::wire;
use crate::app::command::Command;
use crate::app::model::Subject;
use crate::app::widgets::{self, ExpressionField, Icon};
use crate::base::words;
use crate::condition::Expression;
use crate::session::{Breakpoint, OnHit};

/// Of the hits nearest the cursor; the timeline shows them all.
const MOST_HITS_LISTED: usize = 10;

#[derive(Default)]
pub struct Breakpoints {
    draft: String,
    editing: Option<usize>,
    pub wants_focus: bool,
}

impl Breakpoints {
    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        let work = view.work;
        let entry = condition_field("New breakpoint condition", ui, view).show(ui, &mut self.draft);
        if std::mem::take(&mut self.wants_focus) {
            entry.response.request_focus();
        }
        if entry.is_submitted {
            view.ask(Request::AddBreakpoint(Breakpoint::on(&std::mem::take(&mut self.draft))));
        }
        if entry.has_changed || entry.is_submitted {
            view.ask(Request::Draft(self.draft.clone()));
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if let Some(mistake) = &entry.mistake {
                widgets::show_mistake(ui, mistake);
            } else if let Some(subject) = &work.questions.draft {
                ui.colored_label(view.theme.accent, format!("{}. Press Enter to add it.", hit_count(view, subject)));
                hits(ui, view, axis, &self.draft, subject);
            }
            for (index, breakpoint) in work.annotations.breakpoints.iter().enumerate() {
                let card = Frame::new().fill(view.theme.stripe).corner_radius(5).inner_margin(5);
                ui.push_id(index, |ui| card.show(ui, |ui| self.card(ui, view, axis, index, breakpoint)));
            }
            if work.annotations.breakpoints.is_empty() && self.draft.is_empty() {
                widgets::empty_state(ui, "A breakpoint stops time when its condition becomes true. Start typing the name of a value; F1 shows examples.");
            }
            wire(ui.add(Checkbox::new(&mut !work.questions.is_silenced, Command::ToggleBreakpoints.label())), Command::ToggleBreakpoints, view.actions);
        });
    }

    fn card(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, index: usize, saved: &Breakpoint) {
        let (mut breakpoint, checked, is_editing) =
            (saved.clone(), &view.work.questions.breakpoints[index], self.editing == Some(index));
        let title = saved.title();
        ui.horizontal(|ui| {
            ui.add(Checkbox::without_text(&mut breakpoint.enabled))
                .accessible_name(format!("Enable {title}"))
                .on_hover_text("Enabled");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if Icon::Close.button(ui, &format!("Remove {title}")).clicked() {
                    view.ask(Request::RemoveBreakpoint(index));
                    self.editing = None;
                }
                if ui
                    .add(Button::new("Edit").small().selected(is_editing))
                    .accessible_name(format!("Edit {title}"))
                    .clicked()
                {
                    self.editing = (!is_editing).then_some(index);
                }
                checked.iter().for_each(|subject| drop(ui.weak(hit_count(view, subject))));
                let color = if saved.enabled { view.theme.ink(index) } else { view.theme.weak };
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(title).color(color)).truncate())
                });
            });
        });
        if is_editing {
            editor(ui, view, &mut breakpoint);
        } else if title != saved.condition {
            ui.label(RichText::new(&saved.condition).monospace().size(11.0).weak());
        }
        match checked {
            Ok(subject) => hits(ui, view, axis, &saved.condition, subject),
            Err(mistake) => widgets::show_mistake(ui, mistake),
        }
        if breakpoint != *saved {
            view.ask(Request::EditBreakpoint(index, breakpoint));
        }
    }
}

fn condition_field<'a>(label: &'a str, ui: &Ui, view: &View<'a>) -> ExpressionField<'a> {
    let (vocabulary, width) = (view.work.source().vocabulary(), ui.available_width());
    ExpressionField { label, hint: "Stop when…", vocabulary, parse: Expression::condition, width }
}

fn editor(ui: &mut Ui, view: &View<'_>, breakpoint: &mut Breakpoint) {
    let width = ui.available_width();
    widgets::search_field(ui, &mut breakpoint.name, "Name", width)
        .on_hover_text("An expression in {braces} is filled in at each hit");
    condition_field("Condition", ui, view).show(ui, &mut breakpoint.condition);
    ui.horizontal(|ui| {
        ui.selectable_value(&mut breakpoint.on_hit, OnHit::Stop, "Stop");
        ui.selectable_value(&mut breakpoint.on_hit, OnHit::Log, "Only log")
            .on_hover_text("Lists each hit under Events, and plays on");
        let label =
            ui.label("from hit").on_hover_text("Earlier hits, counted from the start of the run, are passed over");
        ui.add(DragValue::new(&mut breakpoint.from_hit).range(1..=u32::MAX).speed(0.1)).labelled_by(label.id);
    });
}

fn complete_hits<'a>(view: &View<'a>, subject: &Subject) -> Option<&'a Hits> {
    view.work.survey.hits(subject).filter(|_| view.work.survey.covered(subject) >= Some(view.work.span().to))
}

fn hit_count(view: &View<'_>, subject: &Subject) -> String {
    let count = words::counted(view.work.survey.hits(subject).map_or(0, |hits| hits.ranges.len()), "hit");
    if complete_hits(view, subject).is_some() || view.work.is_live() { count } else { format!("{count} so far") }
}

fn hits(ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, condition: &str, subject: &Subject) {
    let work = view.work;
    let Some(hits) = work.survey.hits(subject) else { return };
    let first = hits
        .begun_by(work.cursor())
        .saturating_sub(MOST_HITS_LISTED / 2)
        .min(hits.ranges.len().saturating_sub(MOST_HITS_LISTED));
    if !hits.ranges.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for range in hits.ranges.iter().skip(first).take(MOST_HITS_LISTED) {
                let text =
                    if range.count() == 1 { range.from.to_string() } else { format!("{}-{}", range.from, range.to) };
                let chip =
                    ui.add(Button::new(RichText::new(text).small()).small().selected(range.contains(work.cursor())));
                view.link_to_tick(
                    &chip.accessible_name(format!("Hit at {range}")).on_hover_text(format!("Go to {range}")),
                    range.from,
                    axis,
                );
            }
            if hits.ranges.len() > MOST_HITS_LISTED {
                ui.weak(format!("and {} more", hits.ranges.len() - MOST_HITS_LISTED));
            }
        });
    } else if let (Some(hits), Ok(expression)) =
        (complete_hits(view, subject), Expression::condition(condition, work.source().vocabulary()))
    {
        for doubt in hits.sightings.doubts(&expression, work.shot.as_ref().map(|shot| &shot.now.state)) {
            ui.colored_label(view.theme.changed, doubt);
        }
    }
}
