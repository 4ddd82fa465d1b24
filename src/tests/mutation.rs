//! The fuzz targets, on a few thousand seeded mutations of good input.

use std::fs;
use std::path::Path;

use super::games::platformer::Platformer;
use crate::fuzz;
use crate::session::{file, text};

const RECORDING: &str = r#"{"tickscope_recording": 1, "game": {"name": "a", "buttons": ["b"], "raw_input": true}, "setup": {"seed": "1", "players": 1, "level": {"json": null}, "tuning": {"json": {}}}}
{"tick": 0, "view": {"x": {"$f64": "NaN"}}}
{"ticks": 3, "inputs": [{"buttons": ["b"], "keys": ["A"], "dt": 0.02}]}
{"edit": {"tuning": {"json": {"g": 2}}}}
{"mark": "here", "png": "AAAA"}
{"fault": {"message": "no"}}
{"end": true}
"#;

const TRACES: [&str; 5] = [
    r#"banner
{"@view": {"rate": 30, "plane": "xz", "backdrop": [{"shape": "rect", "corners": [[0, 0], [4, 4]]}]}}
{"tick": 4, "a": [{"unitId": 1, "pos": "(1, 2, 3)"}], "v": nan, "@events": [{"name": "x", "site": ["f", 1]}], "@input": {"keys": ["A"], "m": 0.5}}
[INFO] {"tick": 6, "a": [], "@rng": [{"result": 1, "asked": {"weighted": [1, 2]}}], "@draw": [{"shape": "circle", "center": [1, 1], "radius": 2}]}
{"tick": 5, "ball_x": 1e99999, "ball_y": "\u00e9"}"#,
    "{\n \"v\": 1,\n \"frames\": [\n  {\"turn\": 0, \"x\": 1, \"y\": 2},\n  {\"turn\": 1}\n ]\n}\n",
    "start\n{\n \"hp\": [3]\n}\n{\n \"hp\": 2\n}\n",
    "Run 1;;\r\nframe;id;pos.x;pos.y\r\n0;1;1,5;\"[1]\"\r\n0;2;1.000,5;N/A\r\n1;1;2;True\r\n1;2;3;4\r\n",
    "tick,id,x\n3,a,1\n4,a,2\n3,b,\"1,000.5\"\n4,b,\n",
];

struct Target {
    name: &'static str,
    parse: fn(&[u8]),
    seeds: Vec<Vec<u8>>,
}

fn targets() -> [Target; 7] {
    let read = |path: &str| fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    let texts = |texts: &[&str]| texts.iter().map(|text| text.as_bytes().to_vec()).collect::<Vec<_>>();
    let report = read("sample-sessions/reports/ladder-bug.ticks");
    let export = text::write(&file::decode(&report).unwrap().0).unwrap().into_bytes();
    let conditions = [
        "held(player.y > prev(player.y) * -2.5e1 && !input.jump, 2) or tick % 3 == 0",
        "count(patrols, p => abs(p.x - player.x) < min(12, len(pickups.coins))) >= 1",
        "entered(player.motion, Fall) || changed(pickups.keys[0].at.1) || event(\"died\", e => e.cause != \"é\")",
    ];
    let levels =
        ["tests/maps/room.tmx", "tests/maps/room.tmj", "tests/maps/room.ldtk", "levels/platformer/tower.ron"].map(read);
    [
        Target {
            name: "session",
            parse: fuzz::session::<Platformer>,
            seeds: vec![fuzz::unframed(&report), export, report, RECORDING.into()],
        },
        Target { name: "condition", parse: fuzz::condition::<Platformer>, seeds: texts(&conditions) },
        Target {
            name: "script",
            parse: fuzz::input_script::<Platformer>,
            seeds: texts(&["20 right, Jump | left # note\n3 pick pointer=(4, -2.5)\n\n1 ()"]),
        },
        Target {
            name: "level",
            parse: fuzz::level::<Platformer>,
            seeds: [&levels[..], &texts(&["0,0,6\n1,-1,1\n"])].concat(),
        },
        Target { name: "trace", parse: fuzz::trace, seeds: texts(&TRACES) },
        Target { name: "relay", parse: fuzz::relay::<Platformer>, seeds: vec![fuzz::relay_seed()] },
        Target {
            name: "protocol",
            parse: fuzz::protocol::<Platformer>,
            seeds: fuzz::protocol_seeds::<Platformer>().unwrap(),
        },
    ]
}

fn mutated(seed: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    const AWKWARD: [&str; 9] = ["-1", "0", "4294967295", "99999999999999999999", "1e308", "NaN", "((((", "\"", "é"];
    let mut bytes = seed.to_vec();
    for _ in 0..random.usize(1..4) {
        let from = random.usize(..=bytes.len());
        let span = from..(from + random.usize(..4)).min(bytes.len());
        let replacement = match random.u8(..4) {
            0 => Vec::new(),
            1 => span.clone().map(|_| random.u8(..)).collect(),
            2 => AWKWARD[random.usize(..AWKWARD.len())].into(),
            _ => seed.iter().skip(random.usize(..seed.len())).take(12).copied().collect(),
        };
        bytes.splice(span, replacement);
    }
    bytes
}

fn mutate(Target { name, parse, seeds }: Target, count: usize, random: &mut fastrand::Rng) {
    for seed in &seeds {
        for bytes in (0..count).map(|_| mutated(seed, random)).chain([seed.clone()]) {
            assert!(std::panic::catch_unwind(|| parse(&bytes)).is_ok(), "{name}: {}", bytes.escape_ascii());
        }
    }
}

#[test]
fn no_mutation_of_good_input_makes_a_parser_panic() {
    let mut random = fastrand::Rng::with_seed(9);
    targets().into_iter().for_each(|target| mutate(target, 250, &mut random));
}

#[test]
#[ignore = "takes minutes"]
fn many_mutations_of_traces_and_levels() {
    let mut random = fastrand::Rng::with_seed(10);
    let of_other_tools = targets().into_iter().filter(|target| ["trace", "level"].contains(&target.name));
    of_other_tools.for_each(|target| mutate(target, 6_000, &mut random));
}

#[test]
#[ignore = "run by fuzz/run"]
fn write_fuzz_seeds() {
    for Target { name, seeds, .. } in targets() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/corpus").join(name);
        fs::create_dir_all(&folder).unwrap();
        for (index, seed) in seeds.iter().enumerate() {
            fs::write(folder.join(format!("seed-{index}")), seed).unwrap();
        }
    }
}
