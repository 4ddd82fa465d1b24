//! A file of each kind that release 2 added. They are never regenerated: a change that fails here needs a migration.

use std::collections::HashSet;
use std::path::Path;

use crate::{ROOT, Shell, assert_says, example};

fn shell() -> Shell {
    let shell = Shell::new();
    for file in std::fs::read_dir(Path::new(ROOT).join("tests/released/2")).unwrap().flatten() {
        std::fs::copy(file.path(), shell.path(file.file_name().to_str().unwrap())).unwrap();
    }
    for name in ["awkward", "served", "mock_child"] {
        shell.write_project(name, &example(name), "");
    }
    shell
}

#[test]
fn each_kind_of_session_opens_whole_and_replays() {
    let shell = shell();
    for (words, code, told) in [
        ("marker.ticks --project awkward.ron", 0, "all 308 ticks match"),
        ("typist.ticks --project served.ron", 0, "all 107 ticks match"),
        ("death.ticks --project served.ron", 1, "at tick 4 the game died"),
        ("counter.ticks --project mock_child.ron", 0, "match at the 2 views"),
        ("counter.jsonl --project mock_child.ron", 0, "match at the 2 views"),
        ("art.ticks", 0, "all 40 ticks match"),
        ("browser.ticks", 0, "ticks match"),
    ] {
        assert_says(&shell.verdict(code, words)["message"], told);
    }
    assert_says(shell.ok("export typist.ticks --format inputs", &[]), "hé");
}

#[test]
fn both_versions_of_a_map_have_its_art() {
    let shell = shell();
    for branch in ["main", "set-up 1"] {
        shell.ok("render art.ticks --tick 0 --width 192 -o art.png --branch", &[branch]);
        let mut reader = png::Decoder::new(std::io::Cursor::new(shell.read("art.png"))).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let channels = reader.next_frame(&mut pixels).unwrap().color_type.samples();
        // The art is noise, and plain tiles have few colours.
        assert!(pixels.chunks(channels).collect::<HashSet<_>>().len() > 400, "{branch}");
    }
}
