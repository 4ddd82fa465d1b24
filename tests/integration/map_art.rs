//! A map's art, judged by the pixels that `render` gives.

use serde_json::json;

use crate::map_rules::{layer, tmx};
use crate::{Shell, assert_says};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];
const START: &str = r#"<objectgroup><object name="Player" x="88" y="32"/></objectgroup>"#;

fn write_png(shell: &Shell, name: &str, [width, height]: [u32; 2], mut pixel: impl FnMut(u32, u32) -> [u8; 3]) {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let pixels: Vec<_> = (0..width * height).flat_map(|index| pixel(index % width, index / width)).collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    shell.write(name, bytes);
}

/// Tile 0 has a colour in each quarter, and tile 1 is white. Tile 2 shows them in turn.
fn sheet(shell: &Shell) -> &'static str {
    write_png(shell, "t.png", [48, 16], |x, y| {
        if x >= 16 { WHITE } else { [RED, GREEN, BLUE, BLACK][(x / 8 + y / 8 * 2) as usize] }
    });
    r#"<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><image source="t.png" width="48" height="16"/>
    <tile id="2"><animation><frame tileid="0" duration="100"/><frame tileid="1" duration="100"/></animation></tile></tileset>"#
}

/// The colour at each of a 96 by 48 map's pixels.
fn picture(shell: &Shell, level: &str, tick: u32) -> impl Fn(usize, usize) -> [u8; 3] + use<> {
    shell.record("5", &format!("--level {level}"));
    shell.ok(&format!("render run.ticks --tick {tick} --width 384 -o out.png"), &[]);
    let mut reader = png::Decoder::new(std::io::Cursor::new(shell.read("out.png"))).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let channels = reader.next_frame(&mut pixels).unwrap().color_type.samples();
    move |x, y| std::array::from_fn(|channel| pixels[((y * 4 + 2) * 384 + x * 4 + 2) * channels + channel])
}

#[test]
fn flips_tint_animation_and_image_layers_are_drawn_as_in_tiled() {
    let shell = Shell::new();
    let tileset = sheet(&shell);
    write_png(&shell, "sky.png", [10, 48], |x, _| if x < 5 { GREEN } else { BLUE });
    let sky = r#"<imagelayer repeatx="1"><image source="sky.png"/></imagelayer>"#;
    let flips = layer("collision", "1abcd3 000000 222222");
    let flips = [('a', 0x8_u32), ('b', 0x4), ('c', 0x2), ('d', 0xA)]
        .iter()
        .fold(flips, |text, (mark, bits)| text.replace(&format!(",{mark},"), &format!(",{},", bits << 28 | 1)));
    let tinted = layer("x", "000000 200000 000000").replace("<layer", r##"<layer tintcolor="#ff0000" offsetx="16""##);
    let hidden = layer("y", "222222 222222 222222").replace("<layer", r#"<layer visible="0""#);
    let turned = r#"<objectgroup><object gid="1" x="48" y="16" width="16" height="16" rotation="90"/></objectgroup>"#;
    shell.write("m.tmx", tmx(tileset, &[sky, &flips, &tinted, &hidden, turned, START].concat()));

    let at = picture(&shell, "m.tmx", 0);
    let top_half = |column: usize, y| [at(column * 16 + 3, y), at(column * 16 + 12, y)];
    assert_eq!(
        [0, 1, 2, 3, 4].map(|column| top_half(column, 3)),
        [[RED, GREEN], [GREEN, RED], [BLUE, BLACK], [RED, BLUE], [BLUE, RED]]
    );
    assert_eq!([at(2, 24), at(7, 24), at(42, 24), at(24, 24)], [GREEN, BLUE, GREEN, RED]);
    assert_eq!(top_half(3, 19), [BLUE, RED]);
    assert_eq!([at(83, 3), picture(&shell, "m.tmx", 4)(83, 3)], [RED, WHITE]);
}

#[test]
fn an_ldtk_auto_layer_is_drawn() {
    let shell = Shell::new();
    sheet(&shell);
    let tiles = json!([{"px": [0, 0], "src": [16, 0], "t": 1}, {"px": [0, 0], "src": [0, 0], "f": 1}]);
    let mut values = vec![0; 12];
    values.extend([1; 6]);
    let layer = json!({
        "__identifier": "Walls", "__type": "IntGrid", "__cWid": 6, "__cHei": 3, "__gridSize": 16, "__tilesetDefUid": 1,
        "intGridCsv": values, "autoLayerTiles": tiles,
    });
    let level =
        json!({"identifier": "One", "pxWid": 96, "pxHei": 48, "__bgColor": "#0000FF", "layerInstances": [layer]});
    let defs = json!({"tilesets": [{"uid": 1, "identifier": "t", "relPath": "t.png", "tileGridSize": 16}]});
    shell.write("m.ldtk", json!({"jsonVersion": "1.5", "defs": defs, "levels": [level]}).to_string());
    let at = picture(&shell, "m.ldtk", 0);
    assert_eq!([at(3, 3), at(12, 3), at(70, 3)], [GREEN, RED, BLUE]);
}

#[test]
fn a_missing_image_gives_plain_tiles_and_a_warning() {
    let shell = Shell::new();
    let layers = layer("collision", "000000 000000 222222") + START;
    shell.write("m.tmx", tmx(sheet(&shell), &layers));
    assert_eq!(picture(&shell, "m.tmx", 0)(8, 46), WHITE);
    std::fs::remove_file(shell.path("t.png")).unwrap();
    // The session holds its own copy.
    shell.ok("render run.ticks --tick 0 -o again.png", &[]);
    assert_says(shell.run("check m.tmx", &[]).err, "without 1 image that cannot be found: `t.png`");
    assert_eq!(picture(&shell, "m.tmx", 0)(8, 46), [0x4A, 0x42, 0x5E]);
    shell.write("t.png", "GIF89a");
    assert_says(shell.run("check m.tmx", &[]).err, "Export it as PNG");
}

#[test]
fn a_session_holds_only_the_tiles_in_use_and_reads_back_from_text() {
    let shell = Shell::new();
    let mut random = fastrand::Rng::with_seed(1);
    write_png(&shell, "noise.png", [512, 512], |_, _| [random.u8(..), random.u8(..), random.u8(..)]);
    let tileset = r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="noise.png"/></tileset>"#;
    shell.write("m.tmx", tmx(tileset, &(layer("collision", "000000 000000 121212") + START)));
    shell.record("5", "--level m.tmx");
    assert!(shell.read("run.ticks").len() < 5_000 && shell.read("noise.png").len() > 700_000);
    shell.ok("export run.ticks --format ron -o run.ron", &[]);
    shell.ok("render run.ticks -o a.png", &[]);
    shell.ok("render run.ron -o b.png", &[]);
    assert!(shell.read("a.png") == shell.read("b.png"));
}
