//! Where the panels of one layout are docked.

use eframe::egui::Id;
use egui_tiles::LinearDir::{Horizontal, Vertical};
use egui_tiles::{Container, Linear, LinearDir, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};

use super::panel_id::PanelId;
use crate::project::LayoutKind;
use crate::ui::panels::PANELS;

#[derive(Serialize, Deserialize)]
pub struct Arrangement(pub(super) Tree<PanelId>);

#[derive(Default)]
struct Builder(Tiles<PanelId>);

impl Builder {
    fn tabs(&mut self, titles: &[&'static str]) -> TileId {
        let panes = titles.iter().map(|title| self.0.insert_pane(PanelId(title))).collect();
        self.0.insert_tab_tile(panes)
    }

    /// Each part has its share of the room.
    fn split<const N: usize>(&mut self, direction: LinearDir, parts: [(TileId, f32); N]) -> TileId {
        let mut linear = Linear::new(direction, parts.map(|(tile, _)| tile).into());
        for (tile, share) in parts {
            linear.shares.set_share(tile, share);
        }
        self.0.insert_container(linear)
    }

    fn column(&mut self, upper: &[&'static str], lower: &[&'static str], upper_share: f32) -> TileId {
        let parts = [(self.tabs(upper), upper_share), (self.tabs(lower), 1.0 - upper_share)];
        self.split(Vertical, parts)
    }

    fn over_timeline(&mut self, upper: TileId, timeline_share: f32) -> TileId {
        let timeline = self.tabs(&["Timeline"]);
        self.split(Vertical, [(upper, 1.0 - timeline_share), (timeline, timeline_share)])
    }

    fn finish(self, name: &str, root: TileId) -> Arrangement {
        Arrangement(Tree::new(Id::unique(("layout", name)), root, self.0))
    }
}

impl Arrangement {
    pub fn usual(kind: LayoutKind) -> Self {
        let mut tiles = Builder::default();
        match kind {
            LayoutKind::Debug => {
                let viewport = tiles.tabs(&["Viewport"]);
                let things = tiles.column(&["Entities", "State", "Inputs"], &["Watches"], 0.68);
                let upper = tiles.split(Horizontal, [(things, 0.3), (viewport, 0.7)]);
                let left = tiles.over_timeline(upper, 0.37);
                let right = tiles.column(&["Inspector"], &["Breakpoints", "Events", "Log", "Machine"], 0.57);
                let root = tiles.split(Horizontal, [(left, 0.73), (right, 0.27)]);
                tiles.finish("debug", root)
            }
            LayoutKind::Tune => {
                let viewport = tiles.tabs(&["Viewport"]);
                let tuning = tiles.tabs(&["Tuning"]);
                let upper = tiles.split(Horizontal, [(tuning, 0.325), (viewport, 0.675)]);
                let left = tiles.over_timeline(upper, 0.24);
                let right = tiles.column(&["Compare"], &["Explore", "Odds", "Branches"], 0.66);
                let root = tiles.split(Horizontal, [(left, 0.675), (right, 0.325)]);
                tiles.finish("tune", root)
            }
            LayoutKind::Play => {
                let viewport = tiles.tabs(&["Viewport"]);
                let report = tiles.tabs(&["Report"]);
                let root = tiles.split(Horizontal, [(viewport, 0.68), (report, 0.32)]);
                tiles.finish("play", root)
            }
            LayoutKind::Library => {
                let charts = tiles.tabs(&["Map", "Sweep", "Funnel", "Histogram", "Draws", "Inbox"]);
                let moments = tiles.tabs(&["Moments"]);
                let upper = tiles.split(Horizontal, [(charts, 0.77), (moments, 0.23)]);
                let runs = tiles.tabs(&["Runs"]);
                let root = tiles.split(Vertical, [(upper, 0.7), (runs, 0.3)]);
                tiles.finish("library", root)
            }
        }
    }

    pub(super) fn first_minute() -> Self {
        let mut tiles = Builder::default();
        let viewport = tiles.tabs(&["Viewport"]);
        let root = tiles.over_timeline(viewport, 0.27);
        tiles.finish("first minute", root)
    }

    fn find(&self, title: &'static str) -> Option<TileId> {
        self.0.tiles.find_pane(&PanelId(title))
    }

    pub fn has(&self, title: &'static str) -> bool {
        self.find(title).is_some()
    }

    pub fn is_in_front(&self, title: &'static str) -> bool {
        self.find(title).is_some_and(|tile| self.0.active_tiles().contains(&tile))
    }

    #[cfg(test)]
    pub fn rect_of(&self, title: &'static str) -> Option<eframe::egui::Rect> {
        self.0.tiles.rect(self.find(title)?)
    }

    pub(super) fn bring_to_front(&mut self, title: &'static str) {
        let neighbours = PANELS.iter().find(|kind| kind.title == title).map_or(&[][..], |kind| kind.neighbours);
        self.add_beside(title, neighbours.iter().find(|other| self.has(other)).unwrap_or(&"Viewport"));
        if let Some(tile) = self.find(title) {
            self.0.set_visible(tile, true);
        }
        self.0.make_active(|_, tile| *tile == Tile::Pane(PanelId(title)));
    }

    /// As another tab, unless it has a place already.
    pub(super) fn add_beside(&mut self, title: &'static str, neighbour: &'static str) {
        if self.has(title) {
            return;
        }
        let pane = self.0.tiles.insert_pane(PanelId(title));
        let parent = self.find(neighbour).and_then(|tile| self.0.tiles.parent_of(tile)).or(self.0.root);
        match parent.and_then(|parent| self.0.tiles.get_mut(parent)) {
            Some(Tile::Container(container)) => Container::add_child(container, pane),
            _ => self.0.root = Some(pane),
        }
    }
}
