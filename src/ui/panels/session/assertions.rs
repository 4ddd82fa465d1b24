//! The session's assertions, each with whether it holds on this branch.

use eframe::egui::{DragValue, Label, RichText, Ui};

use crate::condition::Expression;
use crate::model::{QueryKey, WorkspaceCommand};
use crate::session::{Assertion, AssertionKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, ExpressionField, Icon};

#[derive(Default)]
pub struct Assertions {
    kind: AssertionKind,
    draft: String,
}

impl Assertions {
    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        let work = view.work;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let by = if let AssertionKind::Eventually { by } = self.kind { by } else { Some(work.span().to) };
            for (kind, label) in [
                (AssertionKind::Always, "Always"),
                (AssertionKind::Never, "Never"),
                (AssertionKind::Eventually { by }, "Eventually"),
            ] {
                widgets::choose(ui, &mut self.kind, kind, label);
            }
            if let AssertionKind::Eventually { by: Some(tick) } = &mut self.kind {
                ui.add(DragValue::new(&mut tick.0).prefix("by ")).accessible_name("By tick");
            }
        });
        let symbols = work.source().symbols();
        let width = ui.available_width();
        let field = ExpressionField {
            label: "New assertion",
            hint: "Assert a condition, for verify to check…",
            symbols,
            parse: Expression::condition,
            width,
        };
        let entry = field.show(ui, &mut self.draft);
        if let Some(diagnostic) = &entry.diagnostic {
            widgets::show_diagnostic(ui, diagnostic);
        }
        if entry.is_submitted {
            view.send(WorkspaceCommand::AddAssertion(Assertion {
                kind: self.kind,
                condition: std::mem::take(&mut self.draft).trim().to_owned(),
            }));
        }
        for (index, (assertion, checked)) in
            work.annotations().assertions.iter().zip(&work.queries.assertions).enumerate()
        {
            ui.horizontal(|ui| {
                if Icon::Close.button(ui, &format!("Remove {assertion}")).clicked() {
                    view.send(WorkspaceCommand::RemoveAssertion(index));
                }
                let complete =
                    checked.as_ref().ok().filter(|query_key| work.indexer().covered(query_key) >= Some(work.span().to));
                match complete
                    .and_then(|query_key| work.indexer().hits(query_key))
                    .map(|hits| assertion.broken_at(hits, work.span()))
                {
                    Some(Some(tick)) => axis.link(
                        view,
                        &ui.link(RichText::new(format!("broken at {tick}")).color(view.theme.error)),
                        tick,
                    ),
                    Some(None) => {
                        ui.colored_label(view.theme.accent, "holds");
                    }
                    None => {
                        ui.weak("not yet known");
                    }
                }
                ui.add(Label::new(RichText::new(assertion.to_string()).monospace()).truncate());
            });
            match checked {
                Ok(query_key) => warnings(ui, view, &assertion.condition, query_key),
                Err(diagnostic) => widgets::show_diagnostic(ui, diagnostic),
            }
        }
    }
}

/// An assertion about an event or a value that never occurs holds for the wrong reason.
fn warnings(ui: &mut Ui, view: &View<'_>, condition: &str, query_key: &QueryKey) {
    let work = view.work;
    if work.indexer().covered(query_key) < Some(work.span().to) {
        return;
    }
    let (Some(hits), Ok(condition)) =
        (work.indexer().hits(query_key), Expression::condition(condition, work.source().symbols()))
    else {
        return;
    };
    for warning in hits.seen_names.warnings(&condition, work.frame().map(|frame| &frame.now.state)) {
        ui.label(RichText::new(warning.replace('`', "")).small().color(view.theme.changed));
    }
}
