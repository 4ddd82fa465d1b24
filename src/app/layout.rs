//! Where the panels are docked.

use eframe::egui::{Color32, Frame, Id, Stroke, Style, Ui, Visuals, WidgetText};
use egui_tiles::{
    Behavior, Linear, LinearDir, ResizeState, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree, UiResponse,
};
use serde::{Deserialize, Serialize};

use super::panels::{Panels, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pane {
    Viewport,
    State,
    Watches,
    Inputs,
    Breakpoints,
    Branches,
    Session,
    Events,
    Machine,
    Timeline,
    Random,
    Tuning,
    Compare,
    Explore,
    Report,
    Relay,
}

impl Pane {
    pub fn title(self) -> &'static str {
        match self {
            Self::Viewport => "Viewport",
            Self::State => "State",
            Self::Watches => "Watches",
            Self::Inputs => "Inputs",
            Self::Breakpoints => "Breakpoints",
            Self::Branches => "Branches",
            Self::Session => "Session",
            Self::Events => "Events",
            Self::Machine => "Machine",
            Self::Timeline => "Timeline",
            Self::Random => "Random",
            Self::Tuning => "Tuning",
            Self::Compare => "Compare",
            Self::Explore => "Explore",
            Self::Report => "Report",
            Self::Relay => "Relay",
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Layout(Tree<Pane>);

impl Default for Layout {
    fn default() -> Self {
        use LinearDir::{Horizontal, Vertical};
        let mut tiles = Tiles::default();
        let groups: [&[Pane]; 6] = [
            &[Pane::State, Pane::Tuning, Pane::Inputs],
            &[Pane::Viewport],
            &[Pane::Timeline, Pane::Random, Pane::Compare, Pane::Explore, Pane::Report, Pane::Relay],
            &[Pane::Breakpoints, Pane::Branches, Pane::Session],
            &[Pane::Watches],
            &[Pane::Events, Pane::Machine],
        ];
        let [state, viewport, timeline, breakpoints, watches, events] = groups.map(|panes| {
            let tabs = panes.iter().map(|pane| tiles.insert_pane(*pane)).collect();
            tiles.insert_tab_tile(tabs)
        });
        let mut split =
            |direction, halves, first_share| tiles.insert_container(Linear::new_binary(direction, halves, first_share));
        let upper = split(Horizontal, [state, viewport], 0.29);
        let main = split(Vertical, [upper, timeline], 0.55);
        let questions = split(Vertical, [breakpoints, watches], 0.68);
        let side = split(Vertical, [questions, events], 0.55);
        let root = split(Horizontal, [main, side], 0.745);
        Self(Tree::new(Id::unique("layout"), root, tiles))
    }
}

impl Layout {
    /// A layout remembered from another version may lack a panel.
    pub fn repair(&mut self) {
        let usual = Self::default();
        let is_missing = |tile: &Tile<Pane>| matches!(tile, Tile::Pane(pane) if self.0.tiles.find_pane(pane).is_none());
        if usual.0.tiles.tiles().any(is_missing) {
            *self = usual;
        }
    }

    #[cfg(test)]
    pub fn rect_of(&self, pane: Pane) -> Option<eframe::egui::Rect> {
        self.0.tiles.rect(self.0.tiles.find_pane(&pane)?)
    }

    pub fn bring_to_front(&mut self, pane: Pane) {
        self.0.make_active(|_, tile| *tile == Tile::Pane(pane));
    }

    pub fn show(&mut self, ui: &mut Ui, panels: &mut Panels, view: &mut View<'_>) {
        ui.painter().rect_filled(ui.max_rect(), 0.0, view.theme.panel);
        self.0.ui(&mut Dock { panels, view }, ui);
    }
}

struct Dock<'a, 'view> {
    panels: &'a mut Panels,
    view: &'a mut View<'view>,
}

impl Behavior<Pane> for Dock<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        ui.shrink_clip_rect(ui.max_rect());
        let margin = if *pane == Pane::Viewport { 0 } else { 6 };
        Frame::new().inner_margin(margin).show(ui, |ui| self.panels.show(*pane, ui, self.view));
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        pane.title().into()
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

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        11.0
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        self.view.theme.bar
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, state: &TabState) -> Color32 {
        if state.active { self.view.theme.strong } else { self.view.theme.weak }
    }

    fn resize_stroke(&self, style: &Style, state: ResizeState) -> Stroke {
        Stroke::new(
            self.gap_width(style),
            if state == ResizeState::Idle { self.view.theme.gap } else { self.view.theme.accent },
        )
    }
}
