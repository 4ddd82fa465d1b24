use std::process::Stdio;

use serde_json::json;

use crate::Shell;

#[test]
fn find_trace_and_info_answer_about_the_ladder_bug() {
    let shell = Shell::new();
    assert_eq!(shell.hits("ladder.ticks", "tick > 200 && player.y > 111"), [[232, 269]]);
    assert_eq!(
        shell.ok("trace ladder.ticks --from 231 --to 232", &["player.motion", "max(prev(player.y), 0)"]),
        "tick,player.motion,\"max(prev(player.y), 0)\"\n231,Fall,105.5\n232,Fall,111\n"
    );
    assert_eq!(shell.json(0, "trace ladder.ticks player.y --to 1", &[])["rows"], json!([[0, 171.0], [1, 165.5]]));
    let info = shell.json(0, "info ladder.ticks", &[]);
    assert_eq!(
        (&info["game"], &info["ticks"], &info["breakpoints"][0]["name"]),
        (&json!("platformer"), &json!(269), &json!("fell through"))
    );
    let absent = shell.run("find ladder.ticks", &["patrols[7].x != 0"]);
    assert!(absent.code == 1);
    assert!(absent.err.contains("`patrols[7].x` was never present"));
}

#[test]
fn another_set_up_diverges_and_diff_names_the_fields_and_the_draw() {
    let shell = Shell::new();
    let result = &shell.json(1, "verify ladder.ticks --set gravity=0.4", &[])["results"][0];
    assert_eq!(
        (&result["status"], &result["first_tick"], &result["fields_tick"]),
        (&json!("diverged"), &json!(1), &json!(64))
    );
    let diff = shell.json(1, "diff ladder.ticks --set jump_speed=5", &[]);
    assert_eq!(
        (&diff["first_tick"], &diff["fields"][0]),
        (&json!(1), &json!({"path": "player.y", "a": 165.5, "b": 166.5}))
    );
    assert_eq!(
        shell.json(0, "diff ladder.ticks --set jump_speed=5 --ignore player --ignore pickups --ignore open_doors", &[])
            ["first_tick"],
        json!(null)
    );
    let draw = &shell.json(1, "diff loot.ticks --seed 2", &[])["first_draw"];
    assert!(draw["tick"] == 11);
    assert!(draw["a"]["site"].as_str().unwrap().contains("pickups.rs:"));
}

#[test]
fn exports_read_back_and_an_edited_one_is_not_taken_for_the_record() {
    let shell = Shell::new();
    shell.record("3 right | LEFT jump\r\n\r\n\t2 # rest\r\n4 | up", "--players 2");
    assert_eq!(shell.ok("export run.ticks --format inputs", &[]), "3 right | left jump\n2\n4 | up\n");
    let text = shell.ok("export ladder.ticks --format ron", &[]);
    shell.write("same.ron", &text);
    assert_eq!(shell.ok("export same.ron --format ron", &[]), text);
    shell.ok("verify same.ron", &[]);
    shell.write("edited.ron", text.replace("\"1 jump\"", "\"1\""));
    assert!(shell.run("find edited.ron won", &[]).err.contains("From tick 209 on, this is not what was recorded"));
    // Replayed here it would show nothing of the other machine; its record does.
    assert_eq!(shell.json(0, "diff ladder.ticks edited.ron", &[])["basis"], "checksums");
}

#[test]
fn rng_tests_the_generator_and_each_line_of_a_session() {
    let shell = Shell::new();
    let standard = shell.json(0, "rng --seed 1 --count 10000", &[]);
    assert!(standard["last"] == 1_043_618_065);
    assert!(standard["tests"].as_array().unwrap().iter().all(|test| test["p"].as_f64().unwrap() > 0.01));
    assert!(
        shell.json(1, "rng --seed 1 --count 10000 --multiplier 10 --strict", &[])["tests"][2]["p"].as_f64().unwrap()
            < 1e-9
    );
    assert_eq!(shell.json(0, "rng --seed 0 --count 5", &[])["verdict"], "too_few");
    let verdict = |stream| shell.json(0, "rng loot.ticks", &["--stream", stream])["verdict"].clone();
    assert_eq!([verdict("loot"), verdict("loot item")], ["fair", "unfair"]);
    assert_eq!(shell.json(0, "rng loot.ticks --set loot_roll=Fair", &["--stream", "loot item"])["verdict"], "fair");
}

#[test]
fn explore_finds_a_session_that_reaches_the_condition_or_says_how_far_it_looked() {
    let shell = Shell::new();
    shell.write("level.ron", "(tiles: [\"........\", \"....#...\", \"########\"], player: (0, 1), coins: [(7, 1)])");
    for by in ["", "--by player.x/10"] {
        let goal = "won && held(player.vx == 0, 5)";
        let ticks =
            shell.json(0, &format!("explore -o won.ticks --level level.ron {by}"), &[goal])["ticks"].as_u64().unwrap();
        assert_eq!(shell.hits("won.ticks", goal), [[ticks, ticks]]);
        shell.ok("verify won.ticks", &[]);
    }
    let ran = shell.run("explore won -o none.ticks --level level.ron --set jump_speed=4 --ticks 6000", &[]);
    assert!(ran.code == 1, "{}", ran.out);
    assert!(ran.out.starts_with("Not found in 60"), "{}", ran.out);
    assert!(!shell.path("none.ticks").exists(), "{}", ran.out);
}

#[test]
fn assertions_tell_which_runs_a_change_breaks() {
    let shell = Shell::new();
    shell.ok("assert ladder.ticks --by 46 --eventually", &["player.keys == 1"]);
    shell.ok("assert loot.ticks --always", &["player.x > 0"]);
    shell.ok("assert loot.ticks --never won", &[]);
    shell.ok("verify .", &[]);
    let results = &shell.json(1, "verify . --set jump_speed=4 --set treadmill_speed=1 --seed 5", &[])["results"];
    assert_eq!(
        [&results[0]["was"], &results[0]["status"], &results[0]["first_tick"], &results[1]["status"]],
        [&json!("ok"), &json!("failed"), &json!(46), &json!("ok")]
    );
    for (promise, condition, tick) in [
        ("--always", "tick < 9", 9),
        ("--always", "tick > 0", 0),
        ("--never", "tick > 7", 8),
        ("--by 5 --eventually", "tick == 6", 5),
    ] {
        assert_eq!(
            shell.json(1, "assert loot.ticks", &promise.split(' ').chain([condition]).collect::<Vec<_>>())["first_tick"],
            tick
        );
    }
    assert_eq!(shell.json(1, "verify loot.ticks", &[])["results"][0]["status"], "failed");
}

#[test]
fn bench_reports_every_figure() {
    let figures = Shell::new().json(0, "bench --ticks 1000 --seconds 0", &["player.y > 150", "player.y < 9"]);
    assert_eq!((&figures["ticks"], &figures["budget_bytes"]), (&json!(1_000), &json!(256 << 20)));
    let times = ["bare", "find", "find_indexed", "find_changed", "recording", "seek_99th_percentile", "step_back"];
    for key in times.into_iter().chain(["restore", "file_bytes", "cache_bytes"]) {
        assert!(figures[key].as_f64() > Some(0.0), "{key} in {figures}");
    }
    assert_eq!(figures["grown_bytes"].is_u64(), cfg!(target_os = "linux"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let shell = Shell::new();
    let mut child = shell
        .command("export loot.ticks --format jsonl", &[])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    assert!(output.stderr.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_it_points_to_the_commands() {
    Shell::new().refuses("", &[], &["no display", "find, verify"]);
}
