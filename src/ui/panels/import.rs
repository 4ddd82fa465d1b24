//! The Import panel: how each part of a map was read, the guesses first, and a menu on each to put it right.

use eframe::egui::containers::menu::MenuButton;
use eframe::egui::{Align, Button, Key, Label, Layout, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};

use crate::base::files;
use crate::game::{Finding, MapReport};
use crate::import::MapChoice;
use crate::model::WorkspaceCommand;
use crate::ui::action::{Message, Signal};
use crate::ui::overlays::Overlays;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::{meanings, theme, widgets};

pub const KIND: PanelKind =
    PanelKind::of::<ImportPanel>("Import", Key::G, "What each layer, tile and object of the map means")
        .beside(&["Inspector", "Compare"])
        .when(|state| state.work_is(|work| work.map_report().is_some()));

const ROW_HEIGHT: f32 = 36.0;
const MENU_WIDTH: f32 = 92.0;

#[derive(Default)]
struct ImportPanel {
    pointed: Option<usize>,
}

impl Panel for ImportPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        let Some(map) = view.work.map_report() else { return };
        let mut pointed = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let file = files::name_of(&map.mapping_file);
            widgets::footnote(
                ui,
                view.theme.weak,
                format!("Click what is wrong, here or in the picture. It is saved in {file}."),
            );
            for warning in view
                .work
                .reloader
                .level_report
                .warnings
                .iter()
                .filter(|warning| !map.told_by_findings.contains(warning))
            {
                widgets::footnote(ui, view.theme.changed, warning);
            }
            start_row(ui, view, map);
            let mut last_heading = "";
            for (index, finding) in map.findings.iter().enumerate() {
                let heading = heading_of(finding);
                if std::mem::replace(&mut last_heading, heading) != heading {
                    let color = if finding.is_guess { view.theme.changed } else { view.theme.strong };
                    ui.add_space(4.0);
                    ui.label(RichText::new(heading).color(color));
                }
                if ui.push_id((&finding.layer, &finding.name, index), |ui| finding_row(ui, view, finding)).inner {
                    pointed = Some(index);
                }
            }
        });
        if std::mem::replace(&mut self.pointed, pointed) != pointed {
            view.send(Signal::PointedAtFinding(pointed));
        }
    }

    fn show_beside_tab(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        let overlays = view.window.overlays;
        let switch = widgets::choice(ui, overlays.meanings, RichText::new("Overlay").small());
        if switch.on_hover_text("Colours what is solid, deadly and climbable").clicked() {
            view.send(Message::SetOverlays(Overlays { meanings: !overlays.meanings, ..overlays }));
        }
    }

    fn on_signal(&mut self, signal: &Signal) -> bool {
        *signal == Signal::OpenedMap
    }
}

fn heading_of(finding: &Finding) -> &'static str {
    match finding.meaning {
        _ if finding.is_guess => "Guessed",
        Some(_) => "Stated by the map or by you",
        None => "Left out",
    }
}

fn start_row(ui: &mut Ui, view: &mut View<'_>, map: &MapReport) {
    let [column, row] = [0, 1].map(|axis| map.start[axis] + map.origin[axis]);
    let color = if map.is_start_guessed { view.theme.changed } else { view.theme.text };
    ui.horizontal_wrapped(|ui| {
        widgets::message(
            ui,
            color,
            format!("Start: ({column}, {row}), {}. Drag its flag to move it.", map.start_reason),
        );
        if map.is_start_mapped && ui.small_button("Leave it to the map").clicked() {
            view.send(WorkspaceCommand::ChooseInMap(MapChoice::Start(None)));
        }
    });
}

/// Returns whether the user is at it.
fn finding_row(ui: &mut Ui, view: &mut View<'_>, finding: &Finding) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
    if !ui.is_rect_visible(rect) {
        return false;
    }
    let is_pointed = ui.rect_contains_pointer(rect);
    if is_pointed {
        ui.painter().rect_filled(response.rect, 3.0, view.theme.stripe);
    }
    let swatch = rect.with_max_x(rect.left() + 3.0).shrink2(vec2(0.0, 4.0));
    ui.painter().rect_filled(swatch, 1.0, finding.meaning.map_or(view.theme.line, meanings::color));

    let title = format!("{}: {}", finding.layer, meanings::title(finding));
    let mut text = ui.new_child(
        UiBuilder::new().max_rect(rect.shrink2(vec2(8.0, 1.0)).with_max_x(rect.right() - MENU_WIDTH - 14.0)),
    );
    text.spacing_mut().item_spacing.y = 0.0;
    text.spacing_mut().interact_size.y = 0.0;
    text.add(Label::new(&title).truncate());
    text.add(Label::new(widgets::prose(&finding.reason, &theme::small_font(), view.theme.weak)).truncate());

    let mut side = ui.new_child(
        UiBuilder::new().max_rect(rect.shrink2(vec2(10.0, 0.0))).layout(Layout::right_to_left(Align::Center)),
    );
    let button = Button::new(finding.meaning.map_or("Left out", meanings::label)).min_size(vec2(MENU_WIDTH, 22.0));
    let (button, menu) =
        MenuButton::from_button(button).ui(&mut side, |ui| meanings::pick(ui, finding.meaning, finding.is_mapped));
    button.accessible_name(format!("Meaning of {title}"));
    let is_open = menu.is_some();
    if let Some(meaning) = menu.and_then(|menu| menu.inner) {
        view.send(WorkspaceCommand::ChooseInMap(MapChoice::Meaning(finding.subjects.clone(), meaning)));
    }
    is_pointed || is_open
}
