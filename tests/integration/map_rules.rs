//! What a map states beats what a name suggests, and each guess is told. Every map here is 6 by 3 cells of 16 pixels.

use serde_json::json;

use crate::levels::imported;
use crate::{Shell, assert_says};

const PLAYER: &str = r#"<objectgroup name="things"><object name="Player" x="8" y="32"><point/></object></objectgroup>"#;
const FLOOR: &str = "000000 000000 111111";

pub fn layer(name: &str, rows: &str) -> String {
    let ids: Vec<_> = rows.chars().filter(|id| *id != ' ').map(String::from).collect();
    format!(r#"<layer name="{name}" width="6" height="3"><data encoding="csv">{}</data></layer>"#, ids.join(","))
}

pub fn tmx(tilesets: &str, layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="6" height="3" tilewidth="16" tileheight="16">{tilesets}{layers}</map>"#
    )
}

fn tileset(content: &str) -> String {
    format!(r#"<tileset firstgid="1" name="t" tilewidth="16" tileheight="16">{content}</tileset>"#)
}

fn flagged(id: u8, property: &str) -> String {
    format!(r#"<tile id="{id}"><properties><property {property}/></properties></tile>"#)
}

/// Its rows, and all that `check` says.
#[track_caller]
fn read(shell: &Shell, tilesets: &str, layers: &[&str]) -> (String, String) {
    shell.write("m.tmx", tmx(tilesets, &layers.concat()));
    let ran = shell.run("check m.tmx", &[]);
    (imported(shell, "m.tmx").0.join(" "), ran.out + &ran.err)
}

#[test]
fn where_a_map_states_its_collision_the_rest_is_art() {
    let shell = Shell::new();
    let colliders = r#"<objectgroup name="collision"><object x="0" y="32" width="96" height="16"/></objectgroup>"#;
    let things = r#"<objectgroup><object name="main" type="door" x="48" y="16" width="16" height="16"/></objectgroup>"#;
    let (rows, told) =
        read(&shell, &tileset(""), &[&layer("grass", "000000 001100 000000"), colliders, things, PLAYER]);
    assert_eq!(rows, "...... ...... ######");
    assert_says(&told, "A guess: in `grass`, 2 tiles read as Empty");
    assert_says(&told, "left out 1 `door`");

    let layers = [&*layer("Mist", "022200 000000 000000"), &layer("Background", FLOOR), PLAYER];
    let (rows, told) = read(&shell, &tileset(r#"<tile id="0" type="Collision"/>"#), &layers);
    assert_eq!((rows.as_str(), told.contains("warning")), ("...... ...... ######", false));
}

#[test]
fn each_guess_about_ground_or_start_is_a_warning() {
    let shell = Shell::new();
    let others = r#"<objectgroup name="Tubes"><object x="48" y="16" width="16" height="16"/></objectgroup>
        <objectgroup name="Spawns"><object type="Wolf Spawn" x="80" y="32"/><object type="Cherry" x="9" y="9"/><object type="Cherry" x="1" y="9"/></objectgroup>"#;
    let behind = format!(r#"<group name="Background">{}</group>"#, layer("Wall", "111111 111111 000000"));
    let (rows, told) = read(&shell, &tileset(""), &[&layer("Ground", FLOOR), &behind, others]);
    assert_eq!(rows, "...... ...... ######");
    for words in [
        "warning: m: A guess: in `Ground`, 6 tiles read as Solid",
        "warning: m: Left out of `Tubes`, and perhaps solid: 1 object",
        "warning: m: The map has no start",
        "warning: m: These objects do nothing in play: `Cherry`, `Wolf Spawn`.",
        "Spawns: left out 1 `Wolf Spawn`, 2 `Cherry`",
    ] {
        assert_says(&told, words);
    }
    let level = &shell.json(0, "check m.tmx", &[])["levels"][0];
    assert_eq!((&level["findings"][0]["guess"], &level["start"]["guess"]), (&json!(true), &json!(true)));

    shell.write("m.mapping.ron", r#"(layers: {"Ground": Solid, "Tubes": Solid, "Spawns": Empty}, start: (0, 1))"#);
    assert_eq!(shell.run("check m.tmx", &[]).err, "");
}

#[test]
fn properties_are_read_by_their_types_members_and_class_defaults() {
    let shell = Shell::new();
    let member = r#"<tile id="0"><properties><property name="physics" type="class" propertytype="Body"><properties>
        <property name="solid" type="bool" value="true"/></properties></property></properties></tile>"#;
    let tiles =
        [member, &flagged(1, r#"name="damage" type="int" value="1""#), r#"<tile id="2" type="Thorn"/>"#].concat();
    let overridden = r#"<tile id="3" type="Thorn"><properties><property name="deadly" type="bool" value="false"/></properties></tile>"#;
    let tiles = tileset(&(tiles + overridden));
    let layers = [&*layer("one", "000000 002340 111111"), PLAYER];
    let (rows, told) = read(&shell, &tiles, &layers);
    assert_eq!(rows, "...... ...... ######");
    assert_says(told, "not understood: `Thorn`, `damage = 1`");

    let thorn =
        json!({"name": "Thorn", "type": "class", "members": [{"name": "deadly", "type": "bool", "value": true}]});
    shell.write("game.tiled-project", json!({"propertyTypes": [thorn]}).to_string());
    assert_eq!(read(&shell, &tiles, &layers).0, "...... ...*.. ######");
    shell.write("m.mapping.ron", r#"(names: {"damage": Hazard}, defaults: {"one": Ladder})"#);
    assert_eq!(read(&shell, &tiles, &layers).0, "...... ..**H. ######");
}

#[test]
fn tiles_lie_where_tiled_draws_them() {
    let shell = Shell::new();
    let large = r#"<tileset firstgid="2" name="large" tilewidth="32" tileheight="32"/>"#;
    let lowered =
        r#"<tileset firstgid="3" name="low" tilewidth="16" tileheight="16"><tileoffset x="0" y="16"/></tileset>"#;
    let layers = [&*layer("collision", "000003 002000 111111"), PLAYER];
    assert_eq!(read(&shell, &(tileset("") + large + lowered), &layers).0, "..##.. ..##.# ######");
}

#[test]
fn sloped_shapes_and_lines_are_slopes_at_any_angle() {
    let shell = Shell::new();
    let shape = |id: u8, points: &str| {
        format!(
            r#"<tile id="{id}"><objectgroup><object x="0" y="0"><polygon points="{points}"/></object></objectgroup></tile>"#
        )
    };
    let tiles =
        tileset(&[shape(1, "0,16 16,0 16,16"), shape(2, "0,16 16,8 16,16"), shape(3, "0,8 16,0 16,16 0,16")].concat());
    let flipped = layer("Ground", "000000 034190 111111").replace('9', "2147483650");
    assert_eq!(read(&shell, &tiles, &[&flipped, PLAYER]).0, "...... ../#`. ######");

    let line = r#"<objectgroup name="collision"><object x="0" y="32"><polyline points="0,0 32,0 48,-16 96,-16"/></object></objectgroup>"#;
    assert_eq!(read(&shell, "", &[line, PLAYER]).0, "...... ../### ###...");
}

#[test]
fn an_ldtk_tag_counts_and_a_trigger_is_harmless() {
    let shell = Shell::new();
    let sized = |mut layer: serde_json::Value| {
        layer
            .as_object_mut()
            .unwrap()
            .extend([("__cWid", 3), ("__cHei", 2), ("__gridSize", 8)].map(|(key, value)| (key.into(), value.into())));
        layer
    };
    let entity = |name: &str, x: u8| json!({"__identifier": name, "px": [x, 0], "width": 8, "height": 8});
    let layers = [
        json!({"__type": "Entities", "entityInstances": [entity("Player", 0), entity("Spike_Trigger", 8)]}),
        json!({"__identifier": "Art", "__type": "Tiles", "__tilesetDefUid": 5, "gridTiles": [{"px": [16, 0], "t": 1}, {"px": [8, 0], "t": 2}]}),
        json!({"__identifier": "Walls", "__type": "IntGrid", "intGridCsv": [0, 0, 0, 1, 1, 1]}),
    ];
    let tags = json!([{"enumValueId": "Spike", "tileIds": [1]}, {"enumValueId": "Stone", "tileIds": [2]}]);
    let level = json!({"identifier": "One", "pxWid": 24, "pxHei": 16, "layerInstances": layers.map(sized)});
    let defs = json!({"tilesets": [{"uid": 5, "identifier": "Set", "enumTags": tags}]});
    shell.write("m.ldtk", json!({"jsonVersion": "1.5", "defs": defs, "levels": [level]}).to_string());
    assert_eq!(imported(&shell, "m.ldtk").0, ["..*", "###"]);
}

#[test]
fn a_collision_mask_of_several_tiles_is_a_warning() {
    let shell = Shell::new();
    let tilesets = r#"<tileset firstgid="1" name="art" tilewidth="16" tileheight="16" tilecount="4" columns="4"/>
        <tileset firstgid="5" name="mask" tilewidth="16" tileheight="16" tilecount="4" columns="4"/>"#;
    let art = layer("Art", "120000 000000 343434");
    let warning = "`Collision` has 3 different tiles, all read as Solid";
    assert_says(read(&shell, tilesets, &[&art, &layer("Collision", "000000 000000 555567")]).1, warning);
    assert!(!read(&shell, tilesets, &[&art, &layer("Collision", "000000 000000 111123")]).1.contains(warning));
}
