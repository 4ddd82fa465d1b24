//! Notices across the top. Those with a cause stay until it is gone; the rest can be dismissed.

use eframe::egui::{Align, Frame, Label, Layout, Margin, Panel, RichText, ScrollArea, TextStyle, Ui};

use crate::model::{Command, Notice, Severity, persistent_notices};
use crate::ui::action::{Message, WindowState};
use crate::ui::keyboard::Keyboard;
use crate::ui::theme;
use crate::ui::widgets::{self, Icon};

/// About eight lines.
const OUTPUT_HEIGHT: f32 = 120.0;

pub fn banners(ui: &mut Ui, window: &WindowState<'_>, keyboard: &Keyboard, messages: &mut Vec<Message>) {
    let model = window.model;
    let mut standing = persistent_notices(model, window.work());
    if let Some(cause) = keyboard.file_error() {
        standing.push(Notice::new(Severity::Error, format!("{cause}\nThe last good version is still in use.")));
    }
    if standing.is_empty() && model.notices.is_empty() {
        return;
    }
    Panel::top("banners").frame(Frame::NONE).show_separator_line(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for notice in &standing {
            banner(ui, notice, None, messages);
        }
        for (index, notice) in model.notices.iter().enumerate() {
            banner(ui, notice, Some(Command::DismissNotice(index)), messages);
        }
    });
}

fn banner(ui: &mut Ui, notice: &Notice, dismiss: Option<Command>, messages: &mut Vec<Message>) {
    let theme = theme::of(ui);
    let color = theme.of_severity(notice.severity);
    Frame::new().fill(theme.wash(color)).inner_margin(Margin::symmetric(10, 4)).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if let Some(dismiss) = dismiss
                && Icon::Close.button(ui, "Dismiss").clicked()
            {
                messages.push(dismiss.into());
            }
            for (label, command) in notice.offers.iter().rev() {
                if ui.button(*label).clicked() {
                    messages.push(command.clone().into());
                }
            }
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.add_space(2.0);
                let text = widgets::prose(&notice.text, &TextStyle::Body.resolve(ui.style()), theme.text);
                ui.add(Label::new(text).wrap().selectable(true));
                if !notice.output.is_empty() {
                    ui.add_space(4.0);
                    let area = ScrollArea::vertical().id_salt(&notice.text).auto_shrink([false, true]);
                    area.max_height(OUTPUT_HEIGHT).min_scrolled_height(OUTPUT_HEIGHT).show(ui, |ui| {
                        ui.add(Label::new(RichText::new(&notice.output).monospace()).wrap().selectable(true));
                    });
                }
            });
        });
    });
}
