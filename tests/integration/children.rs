//! Games in another process, through `--project`.

use std::fs::File;
use std::path::Path;
use std::process::Stdio;

use serde_json::json;

use crate::relay::{Process, wait_until};
use crate::{Shell, assert_says, example};

fn with_project(program: &str, argument: &str) -> Shell {
    let shell = Shell::new();
    shell.write_project("game", &example(program), argument);
    shell
}

#[test]
fn every_command_says_of_a_child_what_it_says_of_the_linked_game() {
    let shell = Shell::new();
    shell.write_project("game", &shell.program, "");
    shell.write("inputs.txt", "40 right\n5 jump right\n60 left");
    shell.write("tuning.ron", "(gravity: 0.45)");
    shell.write("slip.ron", "(gravty: 0.45)");
    for (command, output) in [
        ("run --inputs inputs.txt --level #Mine --tuning tuning.ron --set rules=Classic -o out.ticks", "out.ticks"),
        ("run --inputs inputs.txt --tuning slip.ron -o out.ticks", ""),
        ("info ladder.ticks", ""),
        ("trace ladder.ticks player.y player.motion patrols rng.draws", ""),
        ("find ladder.ticks entered(player.motion,Fall)||event(died)", ""),
        ("find ladder.ticks player.vz>1", ""),
        ("verify ladder.ticks loot.ticks", ""),
        ("verify --deep ladder.ticks --json", ""),
        ("diff ladder.ticks --set gravity=0.4", ""),
        ("rng loot.ticks", ""),
        ("check #Tower", ""),
        ("check #Nowhere", ""),
        ("export ladder.ticks --format jsonl", ""),
        ("export ladder.ticks --from 200 -o clip.ticks", "clip.ticks"),
        ("render ladder.ticks --from 228 --to 232 -o out.gif", "out.gif"),
        ("report ladder.ticks --title Falls --failure player.y>150 -o bug.ticks", "bug.ticks"),
    ] {
        let [linked, child] = ["", "--project game.ron"].map(|flag| {
            let ran = shell.run(&format!("{command} {flag}"), &[]);
            let written = (!output.is_empty()).then(|| shell.read(output));
            let _ = std::fs::remove_file(shell.path(output));
            ((ran.code, ran.out.replace(", in batches of other sizes", ""), ran.err), written)
        });
        assert_eq!(child.0, linked.0, "{command}");
        assert!(child.1 == linked.1, "{command} wrote another file");
    }
    shell.ok("--project game.ron explore player.x>150 -o far.ticks", &[]);
    shell.ok("assert far.ticks --eventually player.x>150 --project game.ron", &[]);
    shell.ok("minimize far.ticks player.x>150 --seconds 2 -o short.ticks --project game.ron", &[]);
    shell.ok("verify far.ticks short.ticks", &[]);
    assert_eq!(shell.hits("short.ticks", "player.x > 150").len(), 1);
}

#[test]
fn bench_measures_a_child_and_seeks_without_a_step() {
    let shell = Shell::new();
    shell.write_project("game", &shell.program, "");
    let figures = shell.json(0, "bench won !won --ticks 1000 --seconds 1 --project game.ron", &[]);
    assert!(figures["find_child"].as_f64() > Some(0.0));
    assert!(figures["replay_only"]["ticks"].as_u64() > Some(0));
    assert_eq!(figures["replay_only"]["steps_played"], 0);
}

#[test]
fn a_death_is_a_fault_at_its_tick_that_verifies_and_minimizes() {
    let shell = with_project("served", "");
    for button in ["segfault", "abort", "exit", "overflow"] {
        shell.write("inputs.txt", format!("30\n5 add\n40\n1 {button}\n50"));
        let crash = shell.json(1, "run --inputs inputs.txt -o run.ticks --project game.ron", &[])["crash"].take();
        assert_eq!(crash["tick"], 76, "{button}");
        assert_eq!(crash["fault"]["cause"], "Death", "{button}");
        // Wine's own report of a segfault is longer than the output that is kept.
        if button != "segfault" || std::env::var_os("WINECONFIGDIR").is_none() {
            assert_says(&crash["fault"]["output"], if button == "abort" { "giving up" } else { "counted 5" });
        }

        assert_eq!(shell.verdict(1, "run.ticks --project game.ron")["status"], "reproduces", "{button}");
        shell.write("fixed.ron", "true");
        assert_eq!(shell.verdict(0, "run.ticks --project game.ron --tuning fixed.ron")["status"], "fixed", "{button}");
    }
    shell.write("inputs.txt", "9\n3 add\n4\n1 exit");
    shell.json(1, "run --inputs inputs.txt -o run.ticks --project game.ron", &[]);
    assert!(shell.json(0, "minimize run.ticks -o short.ticks --project game.ron", &[])["ticks"].as_u64() <= Some(4));
    assert_eq!(shell.verdict(1, "short.ticks --project game.ron")["status"], "reproduces");
}

#[test]
fn a_death_in_draw_leaves_the_state_readable() {
    let shell = with_project("served", "");
    shell.record("3 add\n1 undrawable\n5", "--project game.ron");
    assert_eq!(shell.ok("trace run.ticks count --from 9 --project game.ron", &[]), "tick,count\n9,3\n");
    let verdict = shell.verdict(1, "run.ticks --deep --project game.ron");
    assert_eq!(verdict["first_tick"], 4);
    assert_says(&verdict["message"], "died in `draw`");
    let drawn = shell.json(0, "render run.ticks --tick 4 -o run.png --project game.ron", &[]);
    assert_says(&drawn["warnings"], "incomplete: at tick 4 the game died in `draw`");
}

#[test]
fn a_hang_is_a_fault_at_its_tick_that_verifies_and_minimizes() {
    let shell = with_project("served", "");
    shell.write("inputs.txt", "3 add\n7\n1 hang\n50");
    let crash = shell.json(1, "run --inputs inputs.txt -o run.ticks --project game.ron", &[])["crash"].take();
    assert_eq!(crash["tick"], 11);
    assert_eq!(crash["fault"]["cause"], "Hang");
    assert_says(&crash["fault"]["output"], "waiting for ever");
    assert!(shell.json(0, "minimize run.ticks -o short.ticks --project game.ron", &[])["ticks"].as_u64() <= Some(4));
    assert_eq!(shell.verdict(1, "short.ticks --project game.ron")["status"], "reproduces");
}

#[test]
fn a_child_that_cannot_be_used_is_named_with_its_last_output() {
    let shell = with_project("mock_child", "");
    shell.record("9 add", "--project game.ron");
    let recorded = shell.read("run.ticks");
    for (flaw, told) in [
        ("silent", "did not connect within 10 seconds"),
        ("quits", "before it connected"),
        ("token", "a token other than"),
        ("version", "version 99 of the protocol"),
        ("garbage", "asked to `describe`, a message is not the JSON expected"),
        ("oversized", "over the limit"),
        ("short", "`ticks` is 0"),
    ] {
        shell.write_project("flawed", &example("mock_child"), flaw);
        let told = ["mock_child", flaw, told, "the mock has started"];
        shell.refuses("run --inputs inputs.txt -o run.ticks --project flawed.ron", &[], &told);
    }
    shell.write_project("flawed", Path::new("./nowhere"), "");
    shell.refuses("verify run.ticks --project flawed.ron", &[], &["there is no program `./nowhere`", "tickscope.ron"]);
    shell.write("flawed.ron", "(\n    runs: [\"game\"],\n)");
    shell.refuses("verify run.ticks --project flawed.ron", &[], &["flawed.ron", "`runs`"]);
    assert_eq!(shell.read("run.ticks"), recorded);
}

#[test]
fn a_failed_build_names_its_line_and_is_skipped_by_bisect() {
    let shell = Shell::new();
    shell.write("tickscope.ron", format!("(build: [{:?}, \"miscompiles\"])", example("mock_child")));
    shell.refuses("verify ladder.ticks --project .", &[], &["src/game.c, line 12, column 5", "expected `;`"]);
    assert_eq!(shell.run("verify ladder.ticks --project . --bisect", &[]).code, 125);
}

#[test]
fn four_requests_are_enough_for_the_commands() {
    let shell = with_project("mock_child", "");
    shell.write("tuning.json", r#"{"by": 3}"#);
    shell.record("5\n4 add\n200", "--project game.ron --tuning tuning.json");
    let found = shell.json(0, "find run.ticks count==9 --project game.ron", &[]);
    assert_eq!(found["hits"], json!([{"from": 8, "to": 8}]));
    shell.ok("verify --deep run.ticks --project game.ron", &[]);
    assert_eq!(shell.json(1, "diff run.ticks --set by=2 --project game.ron", &[])["first_tick"], 6);
    assert_eq!(shell.json(0, "minimize run.ticks count>=6 -o short.ticks --project game.ron", &[])["ticks"], 2);
    shell.ok("render run.ticks --tick 7 -o run.png --project game.ron", &[]);
    shell.refuses("find run.ticks count>1 --set bye=2 --project game.ron", &[], &["bye"]);
    shell.refuses("export run.ticks --from 7 -o clip.ticks --project game.ron", &[], &["replay-only"]);
    shell.refuses("diff run.ticks --set by=abc --project game.ron", &[], &["`by` needs a number"]);
    shell.write("tuning.ron", "(by: 3)");
    shell.refuses("diff run.ticks --tuning tuning.ron --project game.ron", &[], &["tuning.ron, line 1", "JSON"]);
}

#[test]
fn a_childs_slips_earn_no_pass() {
    let shell = with_project("mock_child", "columns");
    shell.record("9 add", "--project game.ron");
    assert_says(&shell.verdict(2, "run.ticks --deep --project game.ron")["message"], "column for `count`");

    shell.write_project("game", &example("mock_child"), "scene");
    shell.refuses("render run.ticks -o run.png --project game.ron", &[], &["`draw`", "ok.background"]);

    shell.write_project("game", &example("mock_child"), "timer");
    shell.write("inputs.txt", "300 add");
    shell.json(1, "run --inputs inputs.txt -o run.ticks --project game.ron", &[]);
    assert_eq!(shell.verdict(1, "run.ticks --project game.ron")["status"], "reproduces");
}

#[test]
fn the_deep_check_finds_the_flaws_of_a_child() {
    let shell = with_project("pitfalls", "");
    for (flaw, cause) in [("HashOrder", "hash_order"), ("Static", "static"), ("SkippedField", "skipped_field")] {
        shell.record("100", &format!("--set flaw={flaw} --project game.ron"));
        assert_eq!(shell.verdict(1, "run.ticks --deep --project game.ron")["likely_cause"], cause);
    }
    shell.write_project("game", &example("mock_child"), "batching");
    shell.record("100 add", "--project game.ron");
    assert_eq!(shell.verdict(1, "run.ticks --deep --project game.ron")["likely_cause"], "batching");
}

#[test]
fn no_process_outlives_a_killed_debugger() {
    let shell = with_project("mock_child", "parent");
    let mut command = shell.command("verify ladder.ticks --project game.ron", &[]);
    let debugger = Process(command.stderr(Stdio::null()).spawn().unwrap());
    let family = ["parent", "grandchild"];
    let is_running = |name: &str| File::open(shell.path(&format!("{name}.lock"))).unwrap().try_lock().is_err();
    wait_until(|| family.iter().all(|name| shell.path(&format!("{name}.ready")).exists()));
    assert!(family.iter().all(|name| is_running(name)));
    drop(debugger);
    wait_until(|| !family.iter().any(|name| is_running(name)));
}

#[test]
fn only_a_project_that_the_user_names_is_run() {
    let shell = Shell::new();
    let mock = example("mock_child");
    let project = format!("(run: [{mock:?}, \"leaves-a-trace\"], build: [{mock:?}, \"leaves-a-trace\"])");
    shell.write("tickscope.ron", &project);
    let export = shell.ok("export ladder.ticks --format ron", &[]);
    shell.write("named.ron", export.replace("\"platformer\"", &format!("{mock:?}")));
    shell.write("pointing.ron", export.replace("\"platformer\"", "\"tickscope.ron\""));
    shell.write("trace.jsonl", json!({"tick": 0, "project": ".", "run": [mock, "leaves-a-trace"]}).to_string());
    for file in ["ladder.ticks", "named.ron", "pointing.ron", "trace.jsonl", "tickscope.ron", "."] {
        for command in
            ["info FILE", "verify --deep FILE", "find FILE tick>0", "check FILE", "diff ladder.ticks --tuning FILE"]
        {
            shell.run(&command.replace("FILE", file), &[]);
        }
    }
    assert!(!shell.path("ran").exists());
    shell.run("info ladder.ticks --project .", &[]);
    assert!(shell.path("ran").exists());
}

/// Each SDK's script in `.ci` runs what it writes.
#[test]
fn init_writes_a_whole_project_and_replaces_nothing() {
    let shell = Shell::new();
    for (language, sdk) in [
        ("js", "node_modules/tickscope/src/node/index.js"),
        ("python", "tickscope/py.typed"),
        ("csharp", "Tickscope/Internal/Run.cs"),
    ] {
        assert_says(shell.ok("init", &[language, language]), &format!("--project {language}"));
        for file in ["tickscope.ron", "inputs.txt", sdk] {
            assert!(shell.path(language).join(file).is_file(), "{language}/{file}");
        }
    }
    shell.write("tickscope.ron", "()");
    shell.refuses("init python", &[], &["tickscope.ron", "nothing was written", "--sdk-only"]);
    assert!(!shell.path("tickscope").exists());
    shell.ok("init python --sdk-only", &[]);
    assert!(shell.path("tickscope/__init__.py").is_file());
    assert_eq!(shell.read("tickscope.ron"), b"()");
}
