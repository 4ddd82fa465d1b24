//! Where the panels are docked, and drawing each in its place.
//!
//! The [`Layout`] is remembered between runs. [`OpenPanels`] has the panels' own state, which lasts
//! as long as the workspace.

use eframe::egui::{Color32, Frame, Id, Stroke, Style, Ui, Visuals, WidgetText};
use egui_tiles::{
    Behavior, Linear, LinearDir, ResizeState, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree, UiResponse,
};
use serde::de::{self, EnumAccess, VariantAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::action::Signal;
use super::panel::{DockArea, Panel, PanelKind};
use super::panels::PANELS;
use super::time_axis::TimeAxis;
use super::view::View;

const OUTDATED_OPACITY: f32 = 0.4;

/// A panel's title. It is saved as an enum's variant would be.
#[derive(Clone, Copy, PartialEq, Eq)]
struct PanelId(&'static str);

impl Serialize for PanelId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit_variant("PanelId", 0, self.0)
    }
}

impl<'de> Deserialize<'de> for PanelId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("PanelId", &[], PanelIdVisitor)
    }
}

struct PanelIdVisitor;

#[derive(Deserialize)]
#[serde(field_identifier)]
enum SavedTitle {
    Any(String),
}

impl<'de> de::Visitor<'de> for PanelIdVisitor {
    type Value = PanelId;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a panel's title")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, saved: A) -> Result<PanelId, A::Error> {
        let (SavedTitle::Any(title), variant) = saved.variant()?;
        variant.unit_variant()?;
        let kind = PANELS.iter().find(|kind| kind.title == title);
        kind.map(|kind| PanelId(kind.title)).ok_or_else(|| de::Error::unknown_variant(&title, &[]))
    }
}

pub struct OpenPanels(Vec<(PanelKind, Box<dyn Panel>)>);

impl Default for OpenPanels {
    fn default() -> Self {
        Self(PANELS.iter().map(|kind| (*kind, (kind.new)())).collect())
    }
}

impl OpenPanels {
    pub fn signal(&mut self, signal: &Signal, layout: &mut Layout) {
        for (kind, panel) in &mut self.0 {
            if panel.on_signal(signal) {
                layout.bring_to_front(kind.title);
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Layout(Tree<PanelId>);

impl Default for Layout {
    fn default() -> Self {
        use LinearDir::{Horizontal, Vertical};
        let mut tiles = Tiles::default();
        let mut tabs_of = |area: DockArea| {
            let kinds = PANELS.iter().filter(|kind| kind.area == area);
            let tabs = kinds.map(|kind| tiles.insert_pane(PanelId(kind.title))).collect();
            tiles.insert_tab_tile(tabs)
        };
        let upper = [DockArea::Left, DockArea::Center].map(&mut tabs_of);
        let bottom = tabs_of(DockArea::Bottom);
        let upper_right = [DockArea::TopRight, DockArea::MiddleRight].map(&mut tabs_of);
        let bottom_right = tabs_of(DockArea::BottomRight);
        let mut split =
            |direction, halves, first_share| tiles.insert_container(Linear::new_binary(direction, halves, first_share));
        let upper = split(Horizontal, upper, 0.29);
        let main = split(Vertical, [upper, bottom], 0.55);
        let upper_right = split(Vertical, upper_right, 0.68);
        let side = split(Vertical, [upper_right, bottom_right], 0.55);
        let root = split(Horizontal, [main, side], 0.745);
        Self(Tree::new(Id::unique("layout"), root, tiles))
    }
}

impl Layout {
    /// A layout remembered from another version may lack a panel.
    pub fn repair(&mut self) {
        if PANELS.iter().any(|kind| self.0.tiles.find_pane(&PanelId(kind.title)).is_none()) {
            *self = Self::default();
        }
    }

    #[cfg(test)]
    pub fn rect_of(&self, title: &'static str) -> Option<eframe::egui::Rect> {
        self.0.tiles.rect(self.0.tiles.find_pane(&PanelId(title))?)
    }

    pub fn bring_to_front(&mut self, title: &'static str) {
        self.0.make_active(|_, tile| *tile == Tile::Pane(PanelId(title)));
    }

    pub fn show(&mut self, ui: &mut Ui, panels: &mut OpenPanels, view: &mut View<'_>, axis: &mut TimeAxis) {
        ui.painter().rect_filled(ui.max_rect(), 0.0, view.theme.panel);
        self.0.ui(&mut Dock { panels, view, axis }, ui);
    }
}

struct Dock<'a, 'view> {
    panels: &'a mut OpenPanels,
    view: &'a mut View<'view>,
    axis: &'a mut TimeAxis,
}

impl Behavior<PanelId> for Dock<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, panel_id: &mut PanelId) -> UiResponse {
        let Some((kind, panel)) = self.panels.0.iter_mut().find(|(kind, _)| kind.title == panel_id.0) else {
            return UiResponse::None;
        };
        ui.shrink_clip_rect(ui.max_rect());
        if kind.shows_one_tick && self.view.work.is_catching_up() {
            ui.multiply_opacity(OUTDATED_OPACITY);
        }
        Frame::new().inner_margin(kind.margin).show(ui, |ui| panel.show(ui, self.view, self.axis));
        UiResponse::None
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

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        11.0
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        self.view.theme.bar
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<PanelId>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<PanelId>, _: TileId, state: &TabState) -> Color32 {
        if state.active { self.view.theme.strong } else { self.view.theme.weak }
    }

    fn resize_stroke(&self, style: &Style, state: ResizeState) -> Stroke {
        Stroke::new(
            self.gap_width(style),
            if state == ResizeState::Idle { self.view.theme.gap } else { self.view.theme.accent },
        )
    }
}
