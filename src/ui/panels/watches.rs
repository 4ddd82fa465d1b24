//! The Watches panel: the values of the user's expressions on the tick on screen.

use eframe::egui::{Id, Key, Sense, Ui};

use super::state::{describe_change, value_row};
use crate::condition::Expression;
use crate::inspect::Value;
use crate::model::WorkspaceCommand;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::theme::ROW_HEIGHT;
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, ExpressionField, Icon};

pub const KIND: PanelKind =
    PanelKind::of::<WatchesPanel>("Watches", Key::W, "Expressions of your own, at the playhead")
        .beside(&["Inspector", "Compare"])
        .showing_one_tick();

#[derive(Default)]
struct WatchesPanel {
    draft: String,
}

impl Panel for WatchesPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        let work = view.work;
        let symbols = work.source().symbols();
        let width = ui.available_width();
        let entry = ExpressionField {
            label: "New watch",
            hint: "Watch an expression…",
            symbols,
            parse: Expression::parse,
            width,
        }
        .show(ui, &mut self.draft);
        if let Some(diagnostic) = &entry.diagnostic {
            widgets::show_diagnostic(ui, diagnostic);
        }
        if entry.is_submitted {
            view.send(WorkspaceCommand::AddWatch(std::mem::take(&mut self.draft).trim().to_owned()));
        }
        if work.annotations().watches.is_empty() {
            return widgets::empty_state(ui, "Or right-click any value to keep it in sight.");
        }
        widgets::rows(ui, "watches", work.annotations().watches.len(), None, |ui, index, rect| {
            let text = &work.annotations().watches[index];
            let now = work.frame().and_then(|frame| frame.now.watch(text));
            let change = now.and_then(|now| describe_change(now, work.frame()?.before.as_ref()?.watch(text)));
            let value = match (&work.queries.watches[index], now) {
                (Err(diagnostic), _) => format!("{}. {}", diagnostic.message, diagnostic.help),
                (Ok(_), Some(Some(value))) => value.brief(),
                (Ok(_), Some(None)) => "absent".to_owned(),
                (Ok(_), None) => "…".to_owned(),
            };
            let (row, button) = rect.split_left_right_at_x(rect.right() - ROW_HEIGHT);
            let response = widgets::labelled(ui, row, Id::unique(("watch", index)), Sense::click(), || {
                format!("Watch {text} = {value}")
            });
            widgets::highlight_row(ui, &response, false);
            value_row(ui, view, row, row.left() + 6.0, [text, &value], change.as_deref(), now.flatten().is_none());
            response.context_menu(|ui| view.value_menu(ui, text));
            response.on_hover_ui(|ui| {
                ui.monospace(format!("{text} = {:.600}", now.flatten().map_or(value, Value::to_string)));
            });
            let label = format!("Remove the watch {text}");
            if Icon::Close
                .button_at(ui, button, Id::unique(("unwatch", index)), &label, view.theme.weak)
                .on_hover_text(label)
                .clicked()
            {
                view.send(WorkspaceCommand::RemoveWatch(index));
            }
        });
    }
}
