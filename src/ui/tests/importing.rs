use std::fs;
use std::path::{Path, PathBuf};

use eframe::egui::{Key, Pos2};
use egui_kittest::kittest::Queryable;

use super::Window;
use super::piano_roll::drag;
use crate::Image;
use crate::game::Meaning;
use crate::model::tests::launch;
use crate::session::file;

/// A floor that is guessed from its layer's name, and a wall on a layer whose name says nothing.
pub fn write_map(folder: &Path, [columns, rows]: [usize; 2]) -> PathBuf {
    let mut random = fastrand::Rng::with_seed(2);
    let pixel = |index: usize| [60 + (index % 64 / 32) as u8 * 110, 110 + random.u8(..40), 70 + random.u8(..9), 255];
    let pixels: Vec<_> = (0..64 * 32).flat_map(pixel).collect();
    fs::write(folder.join("tiles.png"), Image::from_rgba(64, 32, &pixels).to_png().unwrap()).unwrap();
    let layer = |name: &str, id: &dyn Fn(usize, usize) -> u8| {
        let ids: Vec<_> = (0..columns * rows).map(|index| id(index % columns, index / columns).to_string()).collect();
        format!(
            r#"<layer name="{name}" width="{columns}" height="{rows}"><data encoding="csv">{}</data></layer>"#,
            ids.join(",")
        )
    };
    let layers = [
        layer("Background", &|_, _| 1).replace("<layer", r#"<layer opacity="0.2""#),
        layer("Ground", &|_, row| u8::from(row % 8 == 7)),
        layer("Tubes", &|column, row| 2 * u8::from(column % 16 == 8 && row % 8 < 7)),
    ];
    let tileset =
        r#"<tileset firstgid="1" name="t" tilewidth="32" tileheight="32"><image source="tiles.png"/></tileset>"#;
    let text = format!(
        r#"<map width="{columns}" height="{rows}" tilewidth="32" tileheight="32">{tileset}{}</map>"#,
        layers.concat()
    );
    fs::write(folder.join("cave.tmx"), text).unwrap();
    folder.join("cave.tmx")
}

impl Window {
    /// Of a map of 16 by 8 cells, which is in view whole.
    fn middle_of_cell(&self, column: u8, row: u8) -> Pos2 {
        let picture = self.0.get_by_label("Game picture").rect();
        let side = (picture.width() / 16.0).min(picture.height() / 8.0);
        picture.center() + eframe::egui::vec2(f32::from(column) - 7.5, f32::from(row) - 3.5) * side
    }

    fn meaning_at(&self, column: i32, row: usize) -> Option<Meaning> {
        let runs = &self.work().map_report().unwrap().rows[row];
        runs.iter().find(|run| (run.first..run.first + run.count).contains(&column)).map(|run| run.meaning)
    }
}

#[test]
fn a_wrong_guess_is_put_right_in_two_clicks_and_the_files_comments_stay() {
    let folder = tempfile::tempdir().unwrap();
    let map = write_map(folder.path(), [16, 8]);
    let shared = "// For every map.\n(\n    names: {\"Goo\": Hazard}, // green\n)\n";
    fs::write(folder.path().join("mapping.ron"), shared).unwrap();
    let mut window = Window::paused(launch(Some(&map)));
    assert!(window.panel("Import").is_some() && window.shows("Tubes: 7 tiles") && window.meaning_at(8, 3).is_none());

    let wall = window.middle_of_cell(8, 3);
    drag(&mut window, wall, wall);
    window.click("Climbable");
    window.until("the map has reloaded", |window| window.meaning_at(8, 3) == Some(Meaning::Ladder));
    let saved = fs::read_to_string(folder.path().join("cave.mapping.ron")).unwrap();
    assert_eq!(saved, shared.replace("green\n", "green\n    layers: {\"Tubes\": Ladder},\n"));
    assert_eq!(fs::read_to_string(folder.path().join("mapping.ron")).unwrap(), shared);

    window.click("Meaning of Tubes: 7 tiles");
    window.click("Leave it to the map");
    window.until("the choice is taken back", |window| window.meaning_at(8, 3).is_none());
}

#[test]
fn the_start_is_dragged_and_the_art_is_saved_once() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::paused(launch(Some(&write_map(folder.path(), [16, 8]))));
    window.press(Key::F10);
    let size = |window: &Window| file::encode(window.work().session().unwrap()).unwrap().len();
    let with_one_version = size(&window);
    let [column, row] = window.work().map_report().unwrap().start.map(|index| index as u8);
    let (from, to) = (window.middle_of_cell(column, row), window.middle_of_cell(12, 2));
    drag(&mut window, from, to);
    window.until("the player is there", |window| window.value("player.x").to_string() == "250");
    assert!(fs::read_to_string(folder.path().join("cave.mapping.ron")).unwrap().contains("(12, 2)"));

    let session = window.work().session().unwrap();
    assert_eq!(session.history().edits().len(), 1);
    assert!(
        with_one_version > 3_000 && size(&window) < with_one_version + 1_000,
        "{with_one_version}, {}",
        size(&window)
    );
    let (saved, _) = file::decode(&file::encode(session).unwrap()).unwrap();
    assert_eq!(saved.history().edits(), session.history().edits());
}

#[test]
fn a_map_reloads_with_its_images() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::paused(launch(Some(&write_map(folder.path(), [16, 8]))));
    let level = |window: &Window| window.work().current_setup().unwrap().level;
    let before = level(&window);
    fs::write(folder.path().join("tiles.png"), Image::from_rgba(64, 32, &[200; 64 * 32 * 4]).to_png().unwrap())
        .unwrap();
    window.until("the art is new", |window| level(window) != before);
}
