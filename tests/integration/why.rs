//! `why` and `debug`. The ignored tests need gdb, or the debugger that `TICKSCOPE_DEBUGGER` names; `.ci/run` runs them.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::{ROOT, Shell, assert_says, example};

const SOURCE: &str = include_str!("../games/writes.rs");

fn line_of(comment: &str) -> u64 {
    SOURCE.lines().position(|line| line.ends_with(&format!("// {comment}"))).unwrap() as u64 + 1
}

/// It works in tick 4 of 9.
fn yard() -> Shell {
    let shell = Shell::new().with_example("writes");
    shell.record("3\n1 work\n5", "");
    shell
}

fn why_without_a_debugger(shell: &Shell, words: &str) -> Value {
    let mut command = shell.command(&format!("why {words} --json"), &[]);
    serde_json::from_slice(&command.env("TICKSCOPE_DEBUGGER", "no-such-debugger").output().unwrap().stdout).unwrap()
}

#[track_caller]
fn assert_writes(answer: &Value, expected: &[(Value, Value, &str)]) {
    let seen: Vec<_> = answer["writes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|write| json!([write["old"], write["new"], write["line"]]))
        .collect();
    let expected: Vec<_> = expected.iter().map(|(old, new, comment)| json!([old, new, line_of(comment)])).collect();
    assert_eq!(seen, expected, "{}", answer["missing"]);
}

#[test]
fn without_a_debugger_it_gives_the_change_its_stage_and_the_log() {
    let answer = why_without_a_debugger(&yard(), "run.ticks height");
    assert_eq!(answer["tick"], 4);
    let write =
        json!({ "old": 0.0, "new": 1.5, "system": "lifting", "file": null, "line": null, "code": null, "stack": [] });
    assert_eq!(answer["writes"], json!([write]));
    assert_says(&answer["missing"], "Install gdb or lldb");
    let probe = json!({
        "category": "probes", "text": "up to 2.5", "shape": { "ray": [[0.0, 0.0], [0.0, 2.5]] },
        "file": "tests/games/writes.rs", "line": line_of("probe"),
    });
    assert_eq!(answer["log"][0].to_string().replace("\\\\", "/"), probe.to_string());
    assert_eq!(answer["log"][1]["line"], line_of("walk"));
    assert_eq!(answer["log"][2]["line"], line_of("event"));
}

#[test]
fn a_value_that_never_changed_is_a_no_and_one_that_never_was_is_an_error() {
    let shell = yard();
    assert_eq!(shell.json(1, "why run.ticks height --tick 3", &[])["writes"], json!([]));
    shell.refuses("why run.ticks hieght", &[], &["height"]);
    shell.refuses("why run.ticks crates[id=9].load", &[], &["there is no `crates[id=9].load`"]);
    shell.refuses("why run.ticks height --tick 10", &[], &["--tick 10", "0 to 9"]);
    shell.refuses("debug run.ticks --tick 0", &[], &["--tick 0", "1 to 9"]);
    shell.refuses("debug run.ticks --tick 4 --at ../../etc/passwd:1", &[], &["passwd"]);
}

#[test]
fn a_change_long_ago_is_found_and_a_container_names_its_parts() {
    let shell = Shell::new();
    let answer = why_without_a_debugger(&shell, "ladder.ticks player --tick 232");
    assert_eq!(answer["path"], "player.y");
    assert_says(&answer["also_changed"], "player.vy");
    assert_says(&answer["log"], "does not land on [Ladder, Ladder]");

    // It changes on every tick.
    assert_eq!(why_without_a_debugger(&shell, "ladder.ticks patrols[0] --tick 220")["tick"], 220);

    let shell = yard();
    shell.record("3\n1 work\n500", "");
    assert_eq!(why_without_a_debugger(&shell, "run.ticks debt")["tick"], 4);
}

#[test]
fn a_trace_gives_the_change_across_a_gap() {
    let shell = Shell::new();
    shell.write("run.jsonl", "{\"tick\":0,\"hp\":5}\n{\"tick\":10,\"hp\":3}\n{\"tick\":20,\"hp\":3}\n");
    let answer = shell.json(0, "why run.jsonl hp", &[]);
    assert_eq!(json!([answer["tick"], answer["writes"][0]["old"], answer["writes"][0]["new"]]), json!([10, 5, 3]));
    assert_says(&answer["missing"], "no step to watch");
}

#[test]
fn a_debug_build_that_plays_another_game_is_not_believed() {
    let shell = Shell::new();
    shell.write("other.ron", format!("(debug_run: [{:?}])", example("writes")));
    let answer = shell.json(0, "why ladder.ticks player.y --project other.ron", &[]);
    assert_says(&answer["missing"], "serves no game `platformer`");
    assert_eq!(answer["writes"][0]["line"], Value::Null);
}

#[test]
#[cfg_attr(windows, ignore = "a cross build has no line table that Windows can read")]
fn a_panic_in_the_standard_library_names_the_games_line() {
    let shell = yard();
    shell.write("inputs.txt", "2\n1 slip");
    shell.run("run --inputs inputs.txt -o run.ticks", &[]);
    let verdict = shell.run("verify run.ticks", &[]).out;
    assert_says(&verdict, &format!("writes.rs:{}: `at` split index", line_of("slip")));
    assert_says(&verdict, "reproduces");
}

#[test]
#[ignore = "needs gdb or lldb"]
fn each_write_has_its_exact_line() {
    let shell = yard();
    let why = |path| shell.json(0, "why run.ticks", &[path]);

    let height = why("height");
    assert_writes(&height, &[(json!(0.0), json!(2.5), "lift"), (json!(2.5), json!(1.5), "drop")]);
    assert_eq!(height["missing"], json!([]));
    assert_eq!(height["writes"][0]["stack"][1]["line"], line_of("call of lift"));
    assert_eq!(height["writes"][0]["file"], "tests/games/writes.rs");
    assert_eq!(height["writes"][1]["code"], "self.height -= 1.0; // drop");
    assert_eq!(height["writes"][1]["system"], "lifting");

    assert_writes(&why("debt"), &[(json!(0), json!(-3), "borrow"), (json!(-3), json!(-2), "repay")]);
    assert_writes(&why("gait"), &[(json!("Stand"), json!("Walk"), "walk"), (json!("Walk"), json!("Run"), "run")]);
    assert_writes(&why("target"), &[(Value::Null, json!(7), "aim")]);
    assert_writes(&why("threaded"), &[(json!(0), json!(4), "on a thread")]);
    assert_writes(&why("stock"), &[(json!({}), json!({ "ore": 1 }), "stock")]);
    assert_says(&why("made_up")["missing"], "no address to watch");
}

#[test]
#[ignore = "needs gdb or lldb"]
fn a_value_is_followed_when_it_moves() {
    let shell = yard();
    let why = |path| shell.json(0, "why run.ticks", &[path]);
    assert_writes(
        &why("weights[0]"),
        &[(json!(1.0), json!(2.0), "before growing"), (json!(2.0), json!(3.0), "after growing")],
    );
    assert_writes(
        &why("crates[id=3].load"),
        &[(json!(30), json!(31), "before shifting"), (json!(31), json!(32), "after shifting")],
    );
    assert_writes(&why("crates[0].load"), &[(json!(10), json!(20), "shift")]);

    let appeared = why("weights[1]");
    assert_writes(&appeared, &[(json!([1.0]), Value::Null, "grow"), (Value::Null, json!([3.0, 0.5]), "shrink")]);
    assert_says(&appeared["missing"], "these are the writes to `weights`");
}

fn is_lldb() -> bool {
    std::env::var("TICKSCOPE_DEBUGGER").is_ok_and(|name| name.contains("lldb"))
}

fn answer_to(mut command: Command, typed: &str) -> String {
    let mut debugger = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    debugger.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    String::from_utf8(debugger.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
#[ignore = "needs gdb or lldb"]
fn a_debugger_stops_in_exactly_that_step() {
    let shell = yard();
    let typed = if is_lldb() { "bt 1\ndetach\nquit\n" } else { "bt 1\ndetach\n" };
    let at_start = answer_to(shell.command("debug run.ticks --tick 2", &[]), typed);
    assert_says(at_start, &format!("writes.rs:{}", line_of("first line")));

    // Only the step into tick 4 reaches that line.
    let line = format!("writes.rs:{}", line_of("drop"));
    let at_line = |tick: u32| shell.command(&format!("debug run.ticks --tick {tick} --at tests/games/{line}"), &[]);
    assert_says(answer_to(at_line(4), typed), "self.height -= 1.0;");
    for tick in [3, 5] {
        assert_says(answer_to(at_line(tick), typed), "exited");
    }
}

#[test]
#[ignore = "needs gdb or lldb"]
fn an_editor_attaches_by_the_script_that_is_left_for_it() {
    let shell = yard();
    shell.write_project("game", &shell.program, "");
    let mut waiting = shell
        .command("debug run.ticks --tick 4 --attach --project game.ron", &[])
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut notes = BufReader::new(waiting.stderr.take().unwrap()).lines();
    assert_says(notes.next().unwrap().unwrap(), "Waiting for a debugger");
    let (program, flag, script) =
        if is_lldb() { ("lldb", "-s", ".tickscope.lldb") } else { ("gdb", "-x", ".tickscope.gdb") };
    let mut editor = Command::new(program);
    editor.args(["--batch", flag]).arg(shell.path(script));
    assert_says(answer_to(editor, ""), "// first line");
    assert!(waiting.wait().unwrap().success());
    assert!(!shell.path(script).exists());
}

#[test]
#[ignore = "needs gdb or lldb, and builds the built-in games"]
fn the_project_of_the_built_in_games_shows_the_ladder_bug() {
    let answer = Shell::new().json(0, "why ladder.ticks player.y --tick 232", &["--project", ROOT]);
    assert_eq!(answer["missing"], json!([]));
    assert_eq!(answer["writes"][0]["code"], "player.y += player.vy;");
    assert!(Path::new(ROOT).join(answer["writes"][0]["file"].as_str().unwrap()).ends_with("classic.rs"));
}
