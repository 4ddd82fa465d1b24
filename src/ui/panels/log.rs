//! The Log panel: the visual log of the tick on screen, and all else that its step reported.

use std::collections::BTreeSet;

use eframe::egui::{Id, Key, Rect, Response, RichText, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use crate::game::{CallSite, LogEntry};
use crate::ui::action::{Message, Signal};
use crate::ui::colors::ink_of_category;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::theme;
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, text_in};

pub const KIND: PanelKind = PanelKind::of::<LogPanel>("Log", Key::L, "What this tick's step tested and decided")
    .beside(&["Events", "Breakpoints", "Explore"])
    .when(|state| state.work_is(|work| work.source().symbols().has_log))
    .showing_one_tick();

const SWATCH: f32 = 8.0;

#[derive(Default)]
struct LogPanel {
    /// All that have been met, so that the switches keep their places from tick to tick.
    categories: BTreeSet<&'static str>,
    pointed_at: Option<usize>,
}

impl Panel for LogPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        let log = view.work.frame().map_or(&[][..], |frame| &frame.log);
        self.categories.extend(log.iter().map(|entry| entry.category));
        self.switches(ui, view);
        let entries: Vec<_> = view.log_entries().collect();
        let mut pointed_at = None;
        if log.is_empty() {
            let text = "This tick logged nothing. A game's `visual_log!` lists here what a step tested and \
                decided, and draws it over the picture.";
            widgets::empty_state(ui, text);
        } else if entries.is_empty() {
            widgets::empty_state(ui, "All that this tick logged is switched off.");
        }
        widgets::rows(ui, "log", entries.len(), None, |ui, row, rect| {
            let (index, entry) = entries[row];
            let response = show_entry(ui, view, index, entry, rect);
            if response.hovered() || response.has_focus() {
                pointed_at = Some(index);
            }
        });
        if std::mem::replace(&mut self.pointed_at, pointed_at) != pointed_at {
            view.send(Signal::PointedAtLogEntry(pointed_at));
        }
    }

    fn on_signal(&mut self, signal: &Signal) -> bool {
        *signal == Signal::AskedWhy
    }
}

impl LogPanel {
    fn switches(&self, ui: &mut Ui, view: &mut View<'_>) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for category in &self.categories {
                let is_on = !view.hidden_categories.contains(*category);
                let color = if is_on { view.theme.ink(ink_of_category(category)) } else { view.theme.weak };
                let label = format!("{} {category}", if is_on { "Hide" } else { "Show" });
                let switch = widgets::choice(ui, is_on, RichText::new(*category).small().color(color));
                if switch.accessible_name(&label).on_hover_text(&label).clicked() {
                    view.send(Message::SwitchCategory((*category).to_owned()));
                }
            }
        });
    }
}

fn show_entry(ui: &Ui, view: &mut View<'_>, index: usize, entry: &LogEntry, rect: Rect) -> Response {
    let place = entry.site.map(CallSite::source_line);
    let text = entry.description();
    let label = || {
        format!("{}: {text}{}", entry.category, place.as_ref().map(|place| format!(", at {place}")).unwrap_or_default())
    };
    let response = widgets::labelled(ui, rect, Id::unique(("log entry", index)), Sense::click(), label);
    let shown = view.window.model.source.as_ref().map(|shown| &shown.place);
    widgets::highlight_row(ui, &response, place.is_some() && shown == place.as_ref());

    // Hollow for a shape, as in the picture.
    let color = view.theme.ink(ink_of_category(entry.category));
    let swatch = Rect::from_center_size(rect.left_center() + vec2(SWATCH, 0.0), Vec2::splat(SWATCH));
    if entry.figure.is_some() {
        ui.painter().rect_stroke(swatch, 1.0, Stroke::new(1.5, color), StrokeKind::Inside);
    } else {
        ui.painter().circle_filled(swatch.center(), SWATCH / 2.0, color);
    }
    let mut room = rect.with_min_x(swatch.right() + 6.0);
    if let Some(place) = &place {
        room.max.x = widgets::site_in(ui.painter(), rect.with_min_x(rect.center().x), place, view.theme.weak);
        view.link_to_line(&response, place);
    }
    text_in(ui.painter(), room, &text, theme::small_font(), view.theme.text);
    response.on_hover_ui(|ui| {
        ui.label(label());
    })
}
