//! Commands on a folder of runs.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::{ROOT, Shell, assert_says};

const MEASURES: [&str; 3] = ["times(event(died))", "highest(player.x) - lowest(player.x)", "first(player.coins > 0)"];

/// With copies of these samples in the folder `runs`.
fn with_runs(samples: &[&str]) -> Shell {
    let shell = Shell::new();
    fs::create_dir(shell.path("runs")).unwrap();
    for sample in samples {
        let path = Path::new(ROOT).join("sample-sessions").join(sample).with_extension("ticks");
        fs::copy(&path, shell.path("runs").join(path.file_name().unwrap())).unwrap();
    }
    shell
}

/// The list under `key`, whatever the exit status.
fn listed(shell: &Shell, words: &str, whole: &[&str], key: &str) -> Vec<Value> {
    let ran = shell.run(words, &[whole, &["--json"]].concat());
    let mut json: Value = serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{words}: {}", ran.err));
    json[key].take().as_array().unwrap().clone()
}

fn script() -> impl Strategy<Value = String> {
    let held = prop::sample::select(&["", "right", "right", "left", "right jump", "jump"][..]);
    let line = (1..40, held).prop_map(|(ticks, held)| format!("{ticks} {held}\n"));
    prop::collection::vec(line, 1..10).prop_map(|lines| lines.concat())
}

proptest! {
    #![proptest_config(Config { cases: 8, rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_folder_gives_the_results_of_its_files_however_it_is_sharded(
        scripts in prop::collection::vec(script(), 1..6),
        shards in 1..5_usize,
        condition in prop::sample::select(&["player.vy > 1", "event(died) || changed(player.coins)", "held(input.right, 5)"][..]),
    ) {
        let shell = with_runs(&[]);
        let mut files = Vec::new();
        for (seed, script) in scripts.iter().enumerate() {
            shell.record(script, &format!("--seed {seed}"));
            let file = Path::new("runs").join(format!("{seed}.ticks")).display().to_string();
            shell.write(&file, shell.read("run.ticks"));
            files.push(file);
        }
        let sharded = |command: &str, whole: &[&str], key: &str| {
            let shard = |number| listed(&shell, &command.replace("PATH", &format!("runs --shard {number}/{shards}")), whole, key);
            let mut results: Vec<_> = (1..=shards).flat_map(shard).collect();
            results.sort_by_key(|result| result["file"].to_string());
            results
        };
        let one_by_one = |command: &str, whole: &[&str], key: &str| -> Vec<_> {
            files.iter().map(|file| listed(&shell, &command.replace("PATH", file), whole, key)).collect()
        };

        let hits: Vec<_> = sharded("find PATH", &[condition], "results").iter().map(|result| result["hits"].as_array().unwrap().clone()).collect();
        prop_assert_eq!(hits, one_by_one("find PATH", &[condition], "hits"));
        let sweep = "measure PATH --vary gravity=0.4,0.5 --of";
        prop_assert_eq!(sharded(sweep, &MEASURES, "rows"), one_by_one(sweep, &MEASURES, "rows").concat());
        prop_assert_eq!(sharded("verify PATH", &[], "results"), one_by_one("verify PATH", &[], "results").concat());
    }
}

#[test]
fn a_sweep_gives_what_each_value_gives_alone_and_says_when_a_run_left_its_record() {
    let shell = with_runs(&["play-through"]);
    let rows = listed(
        &shell,
        "measure runs --vary gravity=0.4..0.6:3 --vary seed=0,7 --of",
        &["times(event(coin))", "finish time"],
        "rows",
    );
    assert_eq!(rows.len(), 6);
    for row in &rows {
        let flags = format!("--set gravity={} --seed {}", row["set"]["gravity"], row["set"]["seed"]);
        let alone = shell.hits(&format!("runs/play-through.ticks {flags}"), "event(coin)");
        assert_eq!(row["values"][0], alone.len(), "{flags}");
    }
    let parting = shell.json(1, "diff runs/play-through.ticks --set gravity=0.4", &[])["first_tick"].clone();
    let rows = listed(&shell, "measure runs --vary gravity=0.4,0.5 --of", &["finish time"], "rows");
    assert_eq!(rows[0]["left_record_at"], parting);
    assert_eq!([&rows[0]["values"], &rows[1]["values"]], [&json!([null]), &json!([428])]);
    assert_eq!(rows[1]["left_record_at"], Value::Null);
    shell.refuses("measure runs --vary gravty=1,2", &[], &["gravity"]);
}

#[test]
fn a_search_for_each_value_tells_which_still_reach_the_goal() {
    let shell = with_runs(&["play-through"]);
    let rows = listed(&shell, "measure runs --vary jump_speed=0,6 --ticks 5000 --explore", &["player.vy < -4"], "rows");
    assert_eq!(rows[0]["explored_ticks"], Value::Null);
    assert!(rows[1]["explored_ticks"].is_u64());
}

#[test]
fn a_file_that_cannot_be_searched_is_named_and_stops_no_other() {
    let shell = with_runs(&["ladder-top", "speedway"]);
    shell.write("runs/cut.ticks", &shell.read("ladder.ticks")[..20]);
    shell.write("runs/log.jsonl", "{\"player\":{\"y\":1}}\n{\"player\":{\"y\":200}}\n");
    let results = shell.json(0, "find runs", &["player.y > 150"])["results"].take();
    let summary = |result: &Value| (result["hits"].as_array().unwrap().is_empty(), result["error"].is_string());
    let summaries: Vec<_> = results.as_array().unwrap().iter().map(summary).collect();
    assert_eq!(summaries, [(true, true), (false, false), (false, false), (true, true)]);
    // "No" would be a guess.
    shell.refuses("find runs", &["player.y > 9999"], &["cut.ticks", "speedway.ticks"]);
    shell.refuses("find runs --shard 3/2", &["won"], &["K from 1 to N"]);
}

#[test]
fn triage_groups_reports_and_keeps_a_title_as_text() {
    let shell = with_runs(&["reports/ladder-bug", "reports/ladder-again", "reports/sank", "mine"]);
    shell.ok("report runs/sank.ticks --title", &["=1+1, \"said\" Ann"]);
    let triage = shell.json(0, "triage runs", &[]);
    let [ladder, sank] = &triage["groups"].as_array().unwrap()[..] else { panic!("{triage}") };
    assert_eq!(ladder["status"], "reproduces");
    assert_eq!(ladder["files"].as_array().unwrap().len(), 2);
    assert_says(&ladder["keep"], "ladder-bug.ticks");
    assert_says(&ladder["reasons"], "the same failure");
    assert_eq!(sank["suggestions"][0]["title"], ladder["title"]);
    assert_eq!(sank["suggestions"][0]["tick"], 262);
    assert_eq!(triage["without_report"], 1);
    assert_says(shell.ok("triage runs --csv", &[]), r#","'=1+1, ""said"" Ann","#);
    assert_says(shell.run("verify runs/ladder-bug.ticks", &[]).out, "The player falls through the top of a ladder");
}

#[test]
fn reports_of_one_crash_site_go_together() {
    let shell = with_runs(&[]).with_example("awkward");
    for ticks in [6, 9] {
        shell.write("inputs.txt", format!("{ticks}"));
        shell.run(&format!("run --game unwritable --seed {ticks} --inputs inputs.txt -o runs/{ticks}.ticks"), &[]);
    }
    let groups = listed(&shell, "triage runs", &[], "groups");
    assert_eq!(groups.len(), 1);
    assert_says(&groups[0]["reasons"], "the same crash site");
}

#[test]
fn draws_pool_across_runs_and_a_copy_counts_once() {
    let shell = with_runs(&["playtests/meadow-05", "playtests/meadow-11"]);
    let draws = |path: &str| {
        let sites = listed(&shell, &format!("rng {path}"), &[], "sites");
        sites.iter().map(|site| site["draws"].as_u64().unwrap()).sum::<u64>()
    };
    let apart = draws("runs/meadow-05.ticks") + draws("runs/meadow-11.ticks");
    assert!(apart > 0);
    shell.write("runs/copy.ticks", shell.read("runs/meadow-05.ticks"));
    assert_eq!(draws("runs"), apart);
}

#[test]
fn a_child_gives_a_folder_the_results_of_the_linked_game() {
    let shell = with_runs(&["reports/ladder-bug", "reports/sank", "playtests/meadow-09"]);
    shell.write_project("game", &shell.program, "");
    for command in [
        "find runs event(died)",
        "measure runs --vary gravity=0.4,0.5",
        "triage runs",
        "rng runs",
        "verify runs --shard 1/2",
    ] {
        let [linked, child] = ["", "--project game.ron"].map(|flag| shell.run(&format!("{command} {flag}"), &[]));
        assert!(linked.code < 2, "{command}: {}", linked.err);
        assert_eq!((child.code, child.out), (linked.code, linked.out), "{command}");
    }
}
