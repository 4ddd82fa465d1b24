use std::fs;
use std::path::Path;

use crate::{ROOT, Shell};

const NONE: [[u64; 2]; 0] = [];

fn play(tiles: &[&str], player: (u32, u32), script: &str, flags: &str) -> Shell {
    let shell = Shell::new();
    shell.write("level.ron", format!("(tiles: {tiles:?}, player: {player:?})"));
    shell.record(script, &format!("--level level.ron {flags}"));
    shell
}

#[test]
fn classic_reproduces_the_reference_traces() {
    let shell = Shell::new();
    let cases = fs::read_dir(Path::new(ROOT).join("tests/classic")).unwrap().collect::<Vec<_>>();
    assert_eq!(cases.len(), 4);
    for case in cases.into_iter().map(|case| case.unwrap().path()) {
        let [level, tuning, inputs] =
            ["level.ron", "tuning.ron", "inputs.txt"].map(|name| case.join(name).display().to_string());
        shell.ok("run -o run.ticks", &["--level", &level, "--tuning", &tuning, "--inputs", &inputs]);
        let expected = fs::read_to_string(case.join("trace.csv")).unwrap();
        let columns: Vec<_> = expected.lines().next().unwrap().split(',').skip(1).collect();
        assert!(shell.ok("trace run.ticks", &columns).lines().eq(expected.lines()), "{}", case.display());
    }
}

#[test]
fn the_samples_are_their_scripts_and_verify() {
    let shell = Shell::new();
    let samples = Path::new(ROOT).join("sample-sessions");
    let verified = shell.json(1, "verify", &[samples.to_str().unwrap()]);
    for result in verified["results"].as_array().unwrap() {
        let is_the_bug = ["ladder-bug.ticks", "ladder-again.ticks"]
            .iter()
            .any(|name| result["file"].as_str().unwrap().ends_with(name));
        assert_eq!(result["status"], if is_the_bug { "reproduces" } else { "ok" }, "{result}");
    }
    for name in ["ladder-top", "play-through", "unfair-loot", "mine", "tower"] {
        shell.record(&fs::read_to_string(samples.join(name).join("inputs.txt")).unwrap(), "");
        let sample = samples.join(name).with_extension("ticks");
        assert_eq!(
            shell.ok("export run.ticks --format inputs", &[]),
            shell.ok("export --format inputs", &[sample.to_str().unwrap()])
        );
    }
    let finishes = [
        ("play-through", "stage == 1 && player.coins == 7"),
        ("mine", "stage == 1"),
        ("tower", "won"),
        ("speedway", "event(finished)"),
        ("switchback", "event(finished)"),
    ];
    for (name, condition) in finishes {
        shell.ok("find", &[samples.join(name).with_extension("ticks").to_str().unwrap(), condition]);
    }
}

const LADDER: [&str; 6] = ["...", "...", "#H#", ".H.", ".H.", "###"];

#[test]
fn a_ladder_top_holds_a_jump_and_only_down_goes_through() {
    let script = "5\n1 jump\n40\n30 down\n20\n60 up";
    assert_ne!(
        play(&LADDER, (1, 1), script, "--set rules=Classic").hits("run.ticks", "player.y > 31 && tick < 47"),
        NONE
    );
    let standard = play(&LADDER, (1, 1), script, "");
    assert_eq!(standard.hits("run.ticks", "player.y > 31")[0][0], 47);
    assert_eq!(standard.hits("run.ticks", "player.motion == Hang && !changed(player.y)"), [[77, 96]]);
    assert_eq!(standard.hits("run.ticks", "tick == 156 && player.y == 31 && player.motion == Idle"), [[156, 156]]);
}

#[test]
fn a_ladder_top_holds_a_bounce_from_a_trampoline() {
    let shell =
        play(&["...", "...", "...", "...", ".H#", "TH#", "###"], (0, 0), "22\n12 right\n60", "--set max_speed=1.5");
    assert_eq!(shell.hits("run.ticks", "entered(player.motion, Jump)").len(), 1);
    assert_eq!(shell.hits("run.ticks", "tick == 94 && player.y == 71 && player.surface == Ladder"), [[94, 94]]);
}

#[test]
fn no_speed_passes_through_a_tile() {
    let room = [".......", ".#####.", ".#...#.", ".#...#.", ".#####.", "......."];
    let fast = "--set gravity=90 --set jump_speed=300 --set max_speed=500 --set ground_acceleration=70 --set air_acceleration=70";
    let script = "5 right jump\n5 left\n9 left jump";
    let outside = "player.x < 46 || player.x > 95 || player.y < 49 || player.y >= 92";
    assert_eq!(play(&room, (3, 2), script, fast).hits("run.ticks", outside), NONE);
    assert_ne!(play(&room, (3, 2), script, &format!("{fast} --set rules=Classic")).hits("run.ticks", outside), NONE);
}

#[test]
fn spikes_and_falling_out_kill_and_reset_the_velocity() {
    for (floor, cause) in [("#^^^", "spikes"), ("#...", "fell out of the level")] {
        let shell = play(&["....", floor], (0, 0), "40 right", "");
        assert_ne!(
            shell.hits(
                "run.ticks",
                &format!(
                    "event(died, e => e.cause == '{cause}') && player.x == 10 && player.vx == 0 && player.vy == 0"
                )
            ),
            NONE
        );
    }
}

#[test]
fn absurd_tuning_neither_hangs_nor_crashes() {
    for (rules, value) in
        ["Classic", "Standard"].into_iter().flat_map(|rules| ["NaN", "1e300", "-5", "inf"].map(|value| (rules, value)))
    {
        let flags = ["gravity", "max_speed", "climb_speed", "air_acceleration"]
            .map(|field| format!("--set {field}={value}"))
            .join(" ");
        play(&LADDER, (1, 3), "9 up\n9 right jump\n9 left down", &format!("--set rules={rules} {flags}"))
            .ok("verify run.ticks", &[]);
    }
}
