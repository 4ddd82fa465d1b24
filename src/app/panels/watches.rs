//! Expressions whose values stay in sight.

use eframe::egui::{Id, Sense, Ui};

use super::View;
use super::state::{describe_change, value_row};
use crate::app::action::Request;
use crate::app::model::Reading;
use crate::app::theme::ROW_HEIGHT;
use crate::app::widgets::{self, ExpressionField, Icon};
use crate::condition::Expression;
use crate::inspect::Value;

#[derive(Default)]
pub struct Watches {
    draft: String,
}

impl Watches {
    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let work = view.work;
        let (vocabulary, width) = (work.source().vocabulary(), ui.available_width());
        let entry = ExpressionField {
            label: "New watch",
            hint: "Watch an expression…",
            vocabulary,
            parse: Expression::parse,
            width,
        }
        .show(ui, &mut self.draft);
        entry.mistake.iter().for_each(|mistake| widgets::show_mistake(ui, mistake));
        if entry.is_submitted {
            view.ask(Request::AddWatch(std::mem::take(&mut self.draft).trim().to_owned()));
        }
        if work.annotations.watches.is_empty() {
            return widgets::empty_state(ui, "Or right-click any value to keep it in sight.");
        }
        widgets::rows(ui, "watches", work.annotations.watches.len(), None, |ui, index, rect| {
            let text = &work.annotations.watches[index];
            let now = work.shot.as_ref().and_then(|shot| value_in(&shot.now, text));
            let change = now.and_then(|now| describe_change(now, value_in(work.shot.as_ref()?.before.as_ref()?, text)));
            let value = match (&work.questions.watches[index], now) {
                (Err(mistake), _) => format!("{}. {}", mistake.message, mistake.mend),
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
                drop(ui.monospace(format!("{text} = {:.600}", now.flatten().map_or(value, Value::to_string))))
            });
            let label = format!("Remove the watch {text}");
            if Icon::Close
                .button_at(ui, button, Id::unique(("unwatch", index)), &label, view.theme.weak)
                .on_hover_text(label)
                .clicked()
            {
                view.ask(Request::RemoveWatch(index));
            }
        });
    }
}

fn value_in<'a>(reading: &'a Reading, text: &str) -> Option<Option<&'a Value>> {
    reading.watches.iter().find(|(own, _)| own == text).map(|(_, value)| value.as_ref())
}
