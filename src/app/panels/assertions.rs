//! The session's assertions, each with whether it holds on this branch.

use eframe::egui::{DragValue, Label, RichText, Ui};

use super::{TimeAxis, View};
use crate::app::action::Request;
use crate::app::model::Subject;
use crate::app::widgets::{self, ExpressionField, Icon};
use crate::condition::Expression;
use crate::session::{Assertion, Promise};

#[derive(Default)]
pub struct Assertions {
    promise: Promise,
    draft: String,
}

impl Assertions {
    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        let work = view.work;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let by = if let Promise::Eventually { by } = self.promise { by } else { Some(work.span().to) };
            for (promise, label) in
                [(Promise::Always, "Always"), (Promise::Never, "Never"), (Promise::Eventually { by }, "Eventually")]
            {
                ui.selectable_value(&mut self.promise, promise, label);
            }
            if let Promise::Eventually { by: Some(tick) } = &mut self.promise {
                ui.add(DragValue::new(&mut tick.0).prefix("by ")).accessible_name("By tick");
            }
        });
        let (vocabulary, width) = (work.source().vocabulary(), ui.available_width());
        let field = ExpressionField {
            label: "New assertion",
            hint: "Assert a condition, for verify to check…",
            vocabulary,
            parse: Expression::condition,
            width,
        };
        let entry = field.show(ui, &mut self.draft);
        entry.mistake.iter().for_each(|mistake| widgets::show_mistake(ui, mistake));
        if entry.is_submitted {
            view.ask(Request::AddAssertion(Assertion {
                promise: self.promise,
                condition: std::mem::take(&mut self.draft).trim().to_owned(),
            }));
        }
        for (index, (assertion, checked)) in
            work.annotations.assertions.iter().zip(&work.questions.assertions).enumerate()
        {
            ui.horizontal(|ui| {
                if Icon::Close.button(ui, &format!("Remove {assertion}")).clicked() {
                    view.ask(Request::RemoveAssertion(index));
                }
                let complete =
                    checked.as_ref().ok().filter(|subject| work.survey.covered(subject) >= Some(work.span().to));
                match complete
                    .and_then(|subject| work.survey.hits(subject))
                    .map(|hits| assertion.broken_at(hits, work.span()))
                {
                    Some(Some(tick)) => view.link_to_tick(
                        &ui.link(RichText::new(format!("broken at {tick}")).color(view.theme.error)),
                        tick,
                        axis,
                    ),
                    Some(None) => drop(ui.colored_label(view.theme.accent, "holds")),
                    None => drop(ui.weak("not yet known")),
                }
                ui.add(Label::new(RichText::new(assertion.to_string()).monospace()).truncate());
            });
            match checked {
                Ok(subject) => doubts(ui, view, &assertion.condition, subject),
                Err(mistake) => widgets::show_mistake(ui, mistake),
            }
        }
    }
}

/// An assertion about an event or a value that never occurs holds for the wrong reason.
fn doubts(ui: &mut Ui, view: &View<'_>, condition: &str, subject: &Subject) {
    let work = view.work;
    if work.survey.covered(subject) < Some(work.span().to) {
        return;
    }
    let (Some(hits), Ok(condition)) =
        (work.survey.hits(subject), Expression::condition(condition, work.source().vocabulary()))
    else {
        return;
    };
    for doubt in hits.sightings.doubts(&condition, work.shot.as_ref().map(|shot| &shot.now.state)) {
        ui.label(RichText::new(doubt.replace('`', "")).small().color(view.theme.changed));
    }
}
