//! Conditions to stop on, each with all the places where it holds, and why it does or does not here.

use eframe::egui::{Align, Button, Checkbox, DragValue, Frame, Key, Label, Layout, RichText, ScrollArea, Ui};

use super::condition_parts;
use crate::analysis::Hits;
use crate::base::words;
use crate::condition::Expression;
use crate::model::{QueryKey, WorkspaceCommand};
use crate::session::{Breakpoint, OnHit};
use crate::ui::action::Signal;
use crate::ui::actions;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, ExpressionField, Icon};

pub const KIND: PanelKind =
    PanelKind::of::<BreakpointsPanel>("Breakpoints", Key::B, "Conditions to stop on").beside(&["Events", "Compare"]);

/// Of the hits nearest the playhead; the timeline shows them all.
const MAX_HITS_LISTED: usize = 10;

#[derive(Default)]
struct BreakpointsPanel {
    draft: String,
    editing: Option<usize>,
    wants_focus: bool,
}

impl Panel for BreakpointsPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        let work = view.work;
        let entry = condition_field("New breakpoint condition", ui, view).show(ui, &mut self.draft);
        if std::mem::take(&mut self.wants_focus) {
            entry.response.request_focus();
        }
        if entry.is_submitted {
            view.send(WorkspaceCommand::AddBreakpoint(Breakpoint::on(&std::mem::take(&mut self.draft))));
        }
        if entry.has_changed || entry.is_submitted {
            view.send(WorkspaceCommand::SetDraftCondition(self.draft.clone()));
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if let Some(diagnostic) = &entry.diagnostic {
                widgets::show_diagnostic(ui, diagnostic);
            } else if let Some(query_key) = &work.queries.draft {
                ui.colored_label(view.theme.accent, format!("{}. Press Enter to add it.", hit_count(view, query_key)));
                hits(ui, view, axis, &self.draft, query_key);
                condition_parts::show(ui, view, &self.draft);
            }
            for (index, breakpoint) in work.annotations().breakpoints.iter().enumerate() {
                let card = Frame::new().fill(view.theme.stripe).corner_radius(5).inner_margin(5);
                ui.push_id(index, |ui| card.show(ui, |ui| self.card(ui, view, axis, index, breakpoint)));
            }
            if work.annotations().breakpoints.is_empty() && self.draft.is_empty() {
                widgets::empty_state(ui, "A breakpoint stops time when its condition becomes true. Start typing the name of a value; F1 shows examples.");
            }
            actions::debug::STOP_AT_BREAKPOINTS.attach_to(ui.add(Checkbox::new(&mut !work.queries.are_breakpoints_off, actions::debug::STOP_AT_BREAKPOINTS.label)), view.messages);
        });
    }

    fn on_signal(&mut self, signal: &Signal) -> bool {
        let is_wanted = *signal == Signal::NewBreakpoint;
        self.wants_focus |= is_wanted;
        is_wanted
    }
}

impl BreakpointsPanel {
    fn card(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, index: usize, saved: &Breakpoint) {
        let mut breakpoint = saved.clone();
        let checked = &view.work.queries.breakpoints[index];
        let is_editing = self.editing == Some(index);
        let title = saved.title();
        ui.horizontal(|ui| {
            ui.add(Checkbox::without_text(&mut breakpoint.enabled))
                .accessible_name(format!("Enable {title}"))
                .on_hover_text("Enabled");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if Icon::Close.button(ui, &format!("Remove {title}")).clicked() {
                    view.send(WorkspaceCommand::RemoveBreakpoint(index));
                    self.editing = None;
                }
                if ui
                    .add(Button::new("Edit").small().selected(is_editing))
                    .accessible_name(format!("Edit {title}"))
                    .clicked()
                {
                    self.editing = (!is_editing).then_some(index);
                }
                for query_key in checked.iter() {
                    ui.weak(hit_count(view, query_key));
                }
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
            Ok(query_key) => hits(ui, view, axis, &saved.condition, query_key),
            Err(diagnostic) => widgets::show_diagnostic(ui, diagnostic),
        }
        if saved.enabled {
            condition_parts::show(ui, view, &saved.condition);
        }
        if breakpoint != *saved {
            view.send(WorkspaceCommand::EditBreakpoint(index, breakpoint));
        }
    }
}

fn condition_field<'a>(label: &'a str, ui: &Ui, view: &View<'a>) -> ExpressionField<'a> {
    let symbols = view.work.source().symbols();
    let width = ui.available_width();
    ExpressionField { label, hint: "Stop when…", symbols, parse: Expression::condition, width }
}

fn editor(ui: &mut Ui, view: &View<'_>, breakpoint: &mut Breakpoint) {
    let width = ui.available_width();
    widgets::search_field(ui, &mut breakpoint.name, "Name", width)
        .on_hover_text("An expression in {braces} is filled in at each hit");
    condition_field("Condition", ui, view).show(ui, &mut breakpoint.condition);
    ui.horizontal(|ui| {
        widgets::choose(ui, &mut breakpoint.on_hit, OnHit::Stop, "Stop");
        widgets::choose(ui, &mut breakpoint.on_hit, OnHit::Log, "Only log")
            .on_hover_text("Lists each hit under Events, and plays on");
        let label =
            ui.label("from hit").on_hover_text("Earlier hits, counted from the start of the run, are passed over");
        ui.add(DragValue::new(&mut breakpoint.from_hit).range(1..=u32::MAX).speed(0.1)).labelled_by(label.id);
    });
}

fn complete_hits<'a>(view: &View<'a>, query_key: &QueryKey) -> Option<&'a Hits> {
    if view.work.indexer().covered(query_key) >= Some(view.work.span().to) {
        view.work.indexer().hits(query_key)
    } else {
        None
    }
}

fn hit_count(view: &View<'_>, query_key: &QueryKey) -> String {
    let count = words::counted(view.work.indexer().hits(query_key).map_or(0, |hits| hits.ranges.len()), "hit");
    if complete_hits(view, query_key).is_some() || view.work.is_live() { count } else { format!("{count} so far") }
}

fn hits(ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, condition: &str, query_key: &QueryKey) {
    let work = view.work;
    let Some(hits) = work.indexer().hits(query_key) else { return };
    let first = hits
        .begun_by(work.playhead())
        .saturating_sub(MAX_HITS_LISTED / 2)
        .min(hits.ranges.len().saturating_sub(MAX_HITS_LISTED));
    if !hits.ranges.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for range in hits.ranges.iter().skip(first).take(MAX_HITS_LISTED) {
                let text =
                    if range.count() == 1 { range.from.to_string() } else { format!("{}-{}", range.from, range.to) };
                let chip =
                    ui.add(Button::new(RichText::new(text).small()).small().selected(range.contains(work.playhead())));
                axis.link(
                    view,
                    &chip.accessible_name(format!("Hit at {range}")).on_hover_text(format!("Go to {range}")),
                    range.from,
                );
            }
            if hits.ranges.len() > MAX_HITS_LISTED {
                ui.weak(format!("and {} more", hits.ranges.len() - MAX_HITS_LISTED));
            }
        });
    } else if let (Some(hits), Ok(expression)) =
        (complete_hits(view, query_key), Expression::condition(condition, work.source().symbols()))
    {
        for warning in hits.seen_names.warnings(&expression, work.frame().map(|frame| &frame.now.state)) {
            widgets::message(ui, view.theme.changed, warning);
        }
    }
}
