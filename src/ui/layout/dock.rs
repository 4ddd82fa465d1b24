//! Drawing each panel in its place.

use eframe::egui::{Color32, FocusDirection, Frame, Response, Stroke, Style, Ui, Visuals, WidgetText};
use egui_tiles::{Behavior, ResizeState, SimplificationOptions, TabState, Tabs, Tile, TileId, Tiles, UiResponse};

use super::arrangement::Arrangement;
use super::panel_id::PanelId;
use crate::project::LayoutKind;
use crate::ui::action::{Signal, WindowState, shortcut_text};
use crate::ui::library_view::LibraryView;
use crate::ui::panel::{AnyPanel, PanelKind};
use crate::ui::panels::PANELS;
use crate::ui::theme::{self, Theme};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;

const OUTDATED_OPACITY: f32 = 0.4;

pub struct OpenPanels {
    panels: Vec<(PanelKind, AnyPanel)>,
    /// The panel whose first control is to get the keyboard.
    pub focus: Option<&'static str>,
}

impl Default for OpenPanels {
    fn default() -> Self {
        Self { panels: PANELS.iter().map(|kind| (*kind, (kind.new)())).collect(), focus: None }
    }
}

impl OpenPanels {
    /// Returns the titles of those that should come to the front.
    pub fn signal(&mut self, signal: &Signal) -> Vec<&'static str> {
        let tell = |panel: &mut AnyPanel| match panel {
            AnyPanel::OfRun(panel) => panel.on_signal(signal),
            AnyPanel::OfLibrary(panel) => panel.on_signal(signal),
        };
        self.panels.iter_mut().filter_map(|(kind, panel)| tell(panel).then_some(kind.title)).collect()
    }

    pub fn renew(&mut self, is_outdated: fn(&PanelKind) -> bool) {
        for (kind, panel) in self.panels.iter_mut().filter(|(kind, _)| is_outdated(kind)) {
            *panel = (kind.new)();
        }
    }

    fn get(&mut self, id: PanelId) -> Option<&mut (PanelKind, AnyPanel)> {
        self.panels.iter_mut().find(|(kind, _)| kind.title == id.0)
    }
}

/// What the panels of a layout are about.
pub enum Shown<'a, 'view> {
    Run(&'a mut View<'view>, &'a mut TimeAxis),
    Library(&'a mut LibraryView<'view>),
}

impl Arrangement {
    /// Hides the tabs that cannot apply.
    pub fn prepare(&mut self, window: &WindowState<'_>) {
        for kind in PANELS {
            if let Some(tile) = self.0.tiles.find_pane(&PanelId(kind.title)) {
                self.0.set_visible(tile, (kind.applies)(window));
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, panels: &mut OpenPanels, shown: Shown<'_, '_>) {
        let theme = theme::of(ui);
        ui.painter().rect_filled(ui.max_rect(), 0.0, theme.panel);
        let viewport = self.0.tiles.find_pane(&PanelId("Viewport"));
        let mut dock = Dock { panels, shown, theme, viewport, closed: None };
        self.0.ui(&mut dock, ui);
        if let Some(tile) = dock.closed {
            self.0.remove_recursively(tile);
        }
    }
}

struct Dock<'a, 'view> {
    panels: &'a mut OpenPanels,
    shown: Shown<'a, 'view>,
    theme: &'static Theme,
    viewport: Option<TileId>,
    closed: Option<TileId>,
}

impl Behavior<PanelId> for Dock<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, panel_id: &mut PanelId) -> UiResponse {
        let wants_focus = self.panels.focus.take_if(|title| *title == panel_id.0).is_some();
        let Some((kind, panel)) = self.panels.get(*panel_id) else { return UiResponse::None };
        ui.shrink_clip_rect(ui.max_rect());
        if kind.shows_one_tick && matches!(&self.shown, Shown::Run(view, _) if view.work.is_catching_up()) {
            ui.multiply_opacity(OUTDATED_OPACITY);
        }
        if wants_focus {
            // As Tab does with nothing in focus: the next control to be drawn takes it.
            ui.memory_mut(|memory| {
                memory.stop_text_input();
                memory.move_focus(if kind.takes_focus { FocusDirection::Next } else { FocusDirection::None });
            });
        }
        Frame::new().inner_margin(kind.margin).show(ui, |ui| match (panel, &mut self.shown) {
            (AnyPanel::OfRun(panel), Shown::Run(view, axis)) => panel.show(ui, view, axis),
            (AnyPanel::OfLibrary(panel), Shown::Library(view)) => panel.show(ui, view),
            _ => {}
        });
        UiResponse::None
    }

    fn top_bar_right_ui(&mut self, tiles: &Tiles<PanelId>, ui: &mut Ui, _: TileId, tabs: &Tabs, _: &mut f32) {
        if let Some(Tile::Pane(active)) = tabs.active.and_then(|tile| tiles.get(tile))
            && let Some((_, panel)) = self.panels.get(*active)
        {
            match (panel, &mut self.shown) {
                (AnyPanel::OfRun(panel), Shown::Run(view, axis)) => panel.show_beside_tab(ui, view, axis),
                (AnyPanel::OfLibrary(panel), Shown::Library(view)) => panel.show_beside_tab(ui, view),
                _ => {}
            }
        }
    }

    /// Outside Debug and Tune, the game has no tab unless it shares its place.
    fn is_tab_bar_visible(&self, _: TileId, tabs: &Tabs) -> bool {
        let is_bare =
            matches!(&self.shown, Shown::Run(view, _) if matches!(view.window.layout, None | Some(LayoutKind::Play)));
        !(is_bare && tabs.children.iter().copied().eq(self.viewport))
    }

    fn on_tab_button(&mut self, tiles: &mut Tiles<PanelId>, tile: TileId, response: Response) -> Response {
        let Some((kind, _)) = tiles.get_pane(&tile).and_then(|id| self.panels.get(*id)) else { return response };
        let kind = *kind;
        if Some(tile) != self.viewport && kind.title != "Runs" {
            response.context_menu(|ui| {
                if ui.button("Close this panel").on_hover_text("View > Panels brings it back").clicked() {
                    self.closed = Some(tile);
                }
            });
        }
        response.on_hover_ui(|ui| {
            ui.label(kind.help);
            ui.weak(shortcut_text(ui, &[kind.shortcut]));
        })
    }

    fn tab_title_for_pane(&mut self, panel_id: &PanelId) -> WidgetText {
        panel_id.0.into()
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..SimplificationOptions::default() }
    }

    fn gap_width(&self, _: &Style) -> f32 {
        2.0
    }

    fn min_size(&self) -> f32 {
        80.0
    }

    fn tab_bar_height(&self, _: &Style) -> f32 {
        26.0
    }

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        11.0
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        self.theme.bar
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<PanelId>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<PanelId>, _: TileId, state: &TabState) -> Color32 {
        if state.active { self.theme.strong } else { self.theme.weak }
    }

    fn resize_stroke(&self, style: &Style, state: ResizeState) -> Stroke {
        Stroke::new(self.gap_width(style), if state == ResizeState::Idle { self.theme.gap } else { self.theme.accent })
    }
}
