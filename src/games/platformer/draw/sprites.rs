//! Pixel art, made into images once. Everything faces right.

use std::sync::LazyLock;

use tickscope::Image;

pub const SHIRTS: [u32; 4] = [0xFF8A3D, 0x4DB8FF, 0xB7E85C, 0xFF7AC8];

const FACING: [&str; 13] = [
    "...ssssss...",
    "..sssssssss.",
    "..hffffff...",
    "..hfffkff...",
    "..hfffkfff..",
    "...ffffff...",
    "....ffff....",
    "...ssssss...",
    "..ssssssss..",
    "..sssffsss..",
    "..sssffsss..",
    "...ssssss...",
    "...wwwwww...",
];
const REACHING: [&str; 13] = [
    "ff.ssssss.ff",
    "ffsssssssssf",
    "s.hffffff..s",
    "s.hfffkff..s",
    "s.hfffkfff.s",
    "ss.fffkff.ss",
    ".ss.ffff.ss.",
    "..ssssssss..",
    "...ssssss...",
    "...ssssss...",
    "...ssssss...",
    "...ssssss...",
    "...wwwwww...",
];
const FROM_BEHIND: [&str; 13] = [
    "...ssssss.ff",
    "...ssssss.ff",
    "...hhhhhh.ss",
    "...hhhhhh.ss",
    "ff.hhhhhh.ss",
    "ff.hhhhhh.ss",
    "ss..ffff.ss.",
    ".sssssssss..",
    "...ssssss...",
    "...ssssss...",
    "...ssssss...",
    "...ssssss...",
    "...wwwwww...",
];
const TOGETHER: [&str; 5] = ["...ww..ww...", "...ww..ww...", "...ww..ww...", "...bb..bb...", "...bbb.bbb.."];
const APART: [&str; 5] = ["..www..www..", ".www....ww..", "bww......ww.", "bb.......bb.", "b........bbb"];
const PASSING: [&str; 5] = ["....wwww....", "...wwwww....", ".bbww.ww....", ".b....bb....", "......bbb..."];
const TUCKED: [&str; 5] = ["...ww..www..", "...ww...ww..", "..ww....bbb.", "..bb........", "..bb........"];

const SHELL: [&str; 9] = [
    "....pppppp....",
    "..pppqqppppp..",
    ".ppqqpppwwpww.",
    ".pqpppppwkpwk.",
    "ppppppppwkpwkp",
    "pppppppppppppp",
    "pppppppppppppp",
    ".dddddddddddd.",
    "..dddddddddd..",
];
const SCUTTLES: [[&str; 3]; 2] =
    [["..d...d...d...", ".d...d.....d..", ".d...d.....d.."], ["...d...d...d..", "....d...d.d...", "....d...d.d..."]];
const FLATTENED: [&str; 3] = ["..pppppkpkpp..", "pppppppppppppp", "d.dddddddddd.d"];
const WINGS_UP: [&str; 8] = [
    "r..............r",
    "rr....r..r....rr",
    "rrr...rrrr...rrr",
    "rrrrr.wrrw.rrrrr",
    ".rrrrrrrrrrrrrr.",
    "..r.rrrrrrrr.r..",
    "......rrrr......",
    ".......rr.......",
];
const WINGS_DOWN: [&str; 8] = [
    "................",
    "......r..r......",
    "......rrrr......",
    "...rrrwrrwrrr...",
    ".rrrrrrrrrrrrrr.",
    "rrrrr.rrrr.rrrrr",
    "rrr...rrrr...rrr",
    "r......rr......r",
];
const HANGING: [&str; 11] = [
    "..r..r..", "..r..r..", ".rrrrrr.", "rrrrrrrr", "rrrrrrrr", "rrrrrrrr", "rrrrrrrr", ".rkrrkr.", ".rrrrrr.",
    ".rrrrrr.", ".r....r.",
];

pub struct Sprite {
    pub image: Image,
    pub size: [f64; 2],
}

pub struct Poses {
    pub idle: Sprite,
    pub run: [Sprite; 4],
    pub jump: Sprite,
    pub fall: Sprite,
    pub climb: Sprite,
}

pub static PLAYERS: LazyLock<[Poses; 4]> = LazyLock::new(|| {
    SHIRTS.map(|shirt| {
        let pose = |body: [&str; 13], legs: [&str; 5]| sprite(&[&body[..], &legs].concat(), shirt);
        Poses {
            idle: pose(FACING, TOGETHER),
            run: [APART, PASSING, TUCKED, PASSING].map(|legs| pose(FACING, legs)),
            jump: pose(FACING, TUCKED),
            fall: pose(REACHING, APART),
            climb: pose(FROM_BEHIND, TUCKED),
        }
    })
});
pub static BEETLE: LazyLock<[Sprite; 2]> =
    LazyLock::new(|| SCUTTLES.map(|legs| sprite(&[&SHELL[..], &legs].concat(), 0)));
pub static DEAD_BEETLE: LazyLock<Sprite> = LazyLock::new(|| sprite(&FLATTENED, 0));
pub static BAT: LazyLock<[Sprite; 2]> = LazyLock::new(|| [WINGS_UP, WINGS_DOWN].map(|rows| sprite(&rows, 0)));
pub static ROOSTING_BAT: LazyLock<Sprite> = LazyLock::new(|| sprite(&HANGING, 0));

fn sprite(rows: &[&str], shirt: u32) -> Sprite {
    let pixel = |letter: u8| {
        let rgb = match letter {
            b's' => shirt,
            b'f' => 0xFFE0C2,
            b'h' => 0x7A4A2B,
            b'k' => 0x1A1A2A,
            b'w' => 0xE9EEFB,
            b'b' => 0x9A6236,
            b'p' => 0xA982FF,
            b'q' => 0xD3BEFF,
            b'd' => 0x7854CC,
            b'r' => 0xF2668B,
            _ => return [0; 4],
        };
        (rgb << 8 | 0xFF).to_be_bytes()
    };
    let width = rows[0].len();
    let rgba = rows.iter().flat_map(|row| row.bytes()).flat_map(pixel).collect::<Vec<_>>();
    Sprite { image: Image::from_rgba(width, rows.len(), &rgba), size: [width as f64, rows.len() as f64] }
}
