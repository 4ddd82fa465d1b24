//! Importing maps. Every map here is one room: a floor with a wall, a one-way ledge, and a start.

use std::io::Write;

use base64::Engine;
use serde_json::{Value, json};

use super::Shell;

const IDS: [u32; 15] = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0x8000_0001, 1, 1, 1, 1, 1];
const ROOM: [&str; 3] = ["..-..", "....#", "#####"];

fn csv(ids: &[u32]) -> String {
    ids.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

fn packed(compression: &str) -> String {
    let bytes = IDS.map(u32::to_le_bytes).concat();
    let level = flate2::Compression::default();
    let mut out = Vec::new();
    match compression {
        "zlib" => flate2::write::ZlibEncoder::new(&mut out, level).write_all(&bytes).unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut out, level).write_all(&bytes).unwrap(),
        // As the reference encoder writes them.
        "zstd" => return "KLUv/QRYtQAAYAAAAgABAACAAQAAAAMAO4QDizGABdE2dmg=".to_owned(),
        _ => out = bytes,
    }
    base64::engine::general_purpose::STANDARD.encode(out)
}

fn tmx(data: &str) -> String {
    format!(
        r#"<?xml version="1.0"?>
<map orientation="orthogonal" width="5" height="3" tilewidth="16" tileheight="16">
 <tileset firstgid="1" source="tiles.tsj"/>
 <layer name="Terrain" width="5" height="3">{data}</layer>
 <objectgroup><object name="enemy spawn" x="50" y="30"/><object template="hero.tx" x="16" y="32"/></objectgroup>
</map>"#
    )
}

fn shell() -> Shell {
    let shell = Shell::new();
    let tiles =
        json!([{ "id": 1, "properties": [{ "name": "oneWay", "value": true }, { "name": "ladder", "value": false }] }]);
    shell.write("tiles.tsj", json!({ "tilewidth": 16, "tiles": tiles }).to_string());
    shell.write("hero.tx", r#"<template><tileset firstgid="1" source="tiles.tsj"/><object name="Hero" gid="5" width="16" height="16"/></template>"#);
    shell
}

/// The rows of the level that a session embeds, and where the player starts.
#[track_caller]
pub fn imported(shell: &Shell, level: &str) -> (Vec<String>, String) {
    shell.record("1", &format!("--level {level}"));
    let text = shell.ok("export run.ticks --format ron", &[]);
    let rows = text.split_once("tiles").unwrap().1.split_once('[').unwrap().1.split_once(']').unwrap().0;
    let start = shell.ok("trace run.ticks player.x player.y --from 1", &[]).lines().last().unwrap().to_owned();
    (rows.split('"').skip(1).step_by(2).map(str::to_owned).collect(), start)
}

#[track_caller]
fn assert_is_the_room(shell: &Shell, level: &str) {
    assert_eq!(imported(shell, level), (ROOM.map(str::to_owned).into(), "1,30,31".to_owned()), "{level}");
    let layer = &shell.json(0, "check", &[level])["levels"][0]["layers"][0];
    assert_eq!([&layer["width"], &layer["height"], &layer["filled"]], [5, 3, 7]);
}

#[test]
fn every_tiled_encoding_gives_the_same_room() {
    let shell = shell();
    let elements: String =
        IDS.iter().map(|id| if *id == 0 { "<tile/>".to_owned() } else { format!("<tile gid=\"{id}\"/>") }).collect();
    let mut forms =
        vec![format!("<data>{elements}</data>"), format!("<data encoding=\"csv\">\n{}\n</data>", csv(&IDS))];
    let mut layers = vec![json!({ "data": IDS })];
    for compression in ["", "zlib", "gzip", "zstd"] {
        forms.push(format!(
            "<data encoding=\"base64\" compression=\"{compression}\">\n {}\n</data>",
            packed(compression)
        ));
        layers.push(json!({ "data": packed(compression), "encoding": "base64", "compression": compression }));
    }
    for data in forms {
        shell.write("map.tmx", format!("\u{FEFF}{}", tmx(&data).replace('\n', "\r\n")));
        assert_is_the_room(&shell, "map.tmx");
    }
    for mut layer in layers {
        layer.as_object_mut().unwrap().extend(
            [("type", json!("tilelayer")), ("name", json!("x")), ("width", json!(5)), ("height", json!(3))]
                .map(|(key, value)| (key.to_owned(), value)),
        );
        let objects = json!({ "type": "objectgroup", "objects": [{ "name": "", "class": "PlayerStart", "x": 20, "y": 3, "point": true }] });
        let layers = json!([{ "type": "group", "layers": [layer] }, objects]);
        let map = json!({ "width": 5, "height": 3, "tilewidth": 16, "tileheight": 16, "layers": layers, "tilesets": [{ "firstgid": 1, "source": "tiles.tsj" }] });
        shell.write("map.json", format!("\u{FEFF}{map}"));
        assert_is_the_room(&shell, "map.json");
    }
}

#[test]
fn an_ldtk_level_is_picked_by_name() {
    let shell = shell();
    let grid = json!({ "__identifier": "Cells", "__type": "IntGrid", "__cWid": 5, "__cHei": 3, "__gridSize": 8, "layerDefUid": 4, "intGridCsv": IDS.map(|id| id & 3) });
    let player = json!({ "__identifier": "Player", "__pivot": [0.5, 1], "px": [12, 16], "width": 8, "height": 16 });
    let level = |name: &str, layers: Value| json!({ "identifier": name, "pxWid": 40, "pxHei": 24, "layerInstances": layers, "externalRelPath": "b.ldtkl" });
    shell.write(
        "b.ldtkl",
        level("Cave", json!([{ "__type": "Entities", "entityInstances": [player] }, grid])).to_string(),
    );
    let values = json!([{ "value": 1, "identifier": null }, { "value": 2, "identifier": "one_way" }]);
    let levels = [level("Void", json!([])), level("Cave", Value::Null)];
    shell.write("w.ldtk", json!({ "jsonVersion": "1.5", "defs": { "layers": [{ "uid": 4, "intGridValues": values }] }, "levels": levels }).to_string());
    assert_is_the_room(&shell, "w.ldtk#cave");
    let all = shell.json(0, "check w.ldtk", &[]);
    assert!(all["levels"][0]["warnings"][0].as_str().unwrap().contains("Nothing in the map is solid"));
    assert!(all["levels"][1]["name"] == "Cave");
    shell.refuses("check w.ldtk#Caev", &[], &["Did you mean `Cave`?"]);
}

#[test]
fn a_csv_is_tiled_s_if_it_has_minus_one_and_a_mapping_overrules_the_guess() {
    let shell = shell();
    shell.write("own.csv", "0;0;5;0;0\r\n0;0;0;0;1\r\n1;1;1;1;1\r\n\r\n");
    assert_is_the_room(&shell, "own.csv");
    shell.write("tiled.csv", "-1,-1,5,-1,-1\n-1,-1,-1,-1,-2147483648\n0,0,0,0,0\n");
    assert_eq!(imported(&shell, "tiled.csv").0[0], "..#..");
    shell.write("tiled.mapping.ron", "(tiles: {5: OneWay}, layers: {\"tiled\": Solid, \"Tlied\": Ice}, start: (1, 0))");
    assert_is_the_room(&shell, "tiled.csv");
    assert!(shell.run("check tiled.csv", &[]).err.contains("Did you mean `tiled`?"));
}

#[test]
fn collision_objects_and_negative_chunks_are_laid_on_the_grid() {
    let shell = shell();
    let chunk = format!(
        "<chunk x=\"-16\" y=\"-16\" width=\"16\" height=\"16\">{}</chunk>",
        csv(&[&[0; 254][..], &[1, 1]].concat())
    );
    let objects = "<object x=\"-64\" y=\"0\" width=\"64\" height=\"15\"/><object type=\"platform\" x=\"-64\" y=\"-32\"><polyline points=\"0,0 32,0\"/></object>";
    let map = tmx(&format!("<data encoding=\"csv\">{chunk}</data>"))
        .replace("<objectgroup>", &format!("<objectgroup name=\"Collision\">{objects}</objectgroup><objectgroup>"));
    shell.write("map.tmx", map.replace("<map ", "<map infinite=\"1\" ").replace("Terrain", "Solid"));
    assert_eq!(imported(&shell, "map.tmx").0[3..6], ["..--......", "....##....", "..####...."]);
}

#[test]
fn a_bad_map_is_refused_with_its_place() {
    let shell = shell();
    let good = tmx(&format!("<data encoding=\"csv\">{}</data>", csv(&IDS)));
    let cases = [
        (good.replace("orthogonal", "staggered"), "line 2, column 1: this map is staggered"),
        (good.replace(",1</data>", "</data>"), "line 4, column 2: the layer has too few tiles"),
        (good.replace("width=\"5\" height=\"3\">", "width=\"99999\" height=\"99999\">"), "more than the limit"),
        (good.replace("hero.tx", "hreo.tx"), "Did you mean"),
        (good.replace("hero.tx", "map.tmx"), "map.tmx"),
        (good[..good.len() - 9].to_owned(), "line 5"),
        (format!("<map>{}", "<group>".repeat(100_000)), "nested deeper"),
        (format!("{{\"layers\": {}", "[{\"layers\":".repeat(1_000)), "deeper than the limit of 128"),
        ("{\"layers\": [\n  1,,".to_owned(), "line 2, column 5"),
        ("1,2\n3,x\n".to_owned(), "line 2, column 3: `x` is not a tile id"),
    ];
    for (text, told) in cases {
        shell.write("map.tmx", text);
        shell.refuses("check map.tmx", &[], &[told]);
    }
    shell.write("deep.ron", format!("({}", "following: [(".repeat(1_000)));
    shell.refuses("check deep.ron", &[], &["deeper than the limit of 128"]);
}

#[test]
fn what_is_asked_for_and_not_used_is_told() {
    let shell = Shell::new();
    shell.write("room.csv", "0,0,0\n1,1,1\n");
    shell.refuses("check room.csv#Cave", &[], &["only one level", "#Cave"]);
    shell.write("room.mapping.ron", "(start: (4, 12))");
    assert!(shell.run("check room.csv", &[]).err.contains("`start` is outside the map"));

    let layer = |name| json!({ "type": "tilelayer", "name": name, "width": 1, "height": 1, "data": [1] });
    let tileset = json!({ "firstgid": 1, "name": "t", "tilewidth": 8, "tileheight": 8, "tilecount": 1, "columns": 1 });
    let map = json!({
        "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8,
        "tilesets": [tileset], "layers": [layer("Ground"), layer("Vines")],
    });
    shell.write("map.tmj", map.to_string());
    assert!(shell.ok("check map.tmj", &[]).contains("Vines: left out"));
}

#[test]
fn a_level_picks_the_game_that_can_load_it() {
    let shell = Shell::new();
    let track = format!("{}/levels/racer/speedway.ron", super::ROOT);
    assert_eq!(shell.json(0, "check", &[&track])["game"], "racer");
    shell.refuses("check --game platformer", &[&track], &["no field `laps`"]);
}
