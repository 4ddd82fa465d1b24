//! The conditions by which a later build tells whether a report's bug is still there.

use eframe::egui::{Button, Ui};

use crate::condition::Expression;
use crate::model::QueryKey;
use crate::session::Report;
use crate::ui::view::View;
use crate::ui::widgets::{self, ExpressionField};

const MAX_OFFERS: usize = 3;

pub fn show(ui: &mut Ui, view: &View<'_>, report: &mut Report) {
    let [given, failure] = &view.work.queries.report;
    ui.label("It has gone wrong when");
    condition(ui, view, ("Failure condition", "Such as player.y > 400"), &mut report.failure, failure.as_ref());
    if report.failure.trim().is_empty() {
        offers(ui, view, report);
    }
    ui.label("The test counts only if the run first comes to");
    condition(
        ui,
        view,
        ("Situation condition", "Optional, such as player.motion == Climb"),
        &mut report.given,
        given.as_ref(),
    );
}

fn offers(ui: &mut Ui, view: &View<'_>, report: &mut Report) {
    for (tick, breakpoint) in view.work.fired_breakpoints(report.tick).into_iter().take(MAX_OFFERS) {
        let offer = Button::new(format!("Use the breakpoint of tick {tick}: {}", breakpoint.title()));
        if ui.add(offer.truncate()).clicked() {
            report.failure.clone_from(&breakpoint.condition);
        }
    }
    let advice = match &view.work.crash {
        Some(crash) => format!("The crash at tick {} is the failure.", crash.tick),
        None => "Optional. Or right-click a value and choose \"This value is wrong\".".to_owned(),
    };
    widgets::footnote(ui, view.theme.weak, advice);
}

fn condition(
    ui: &mut Ui,
    view: &View<'_>,
    (label, hint): (&str, &'static str),
    text: &mut String,
    query_key: Option<&QueryKey>,
) {
    let work = view.work;
    let symbols = work.source().symbols();
    let field = ExpressionField { label, hint, symbols, parse: Expression::condition, width: ui.available_width() };
    if let Some(diagnostic) = &field.show(ui, text).diagnostic {
        widgets::show_diagnostic(ui, diagnostic);
    }
    let indexed = query_key.filter(|query_key| work.indexer().covered(query_key) >= Some(work.span().to));
    if indexed.and_then(|query_key| work.indexer().hits(query_key)).is_some_and(|hits| hits.ranges.is_empty()) {
        ui.colored_label(view.theme.changed, "It never holds in this run.");
    }
}
