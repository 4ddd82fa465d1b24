//! Whatever was not checked is said, and nothing passes by default.

use std::io::pipe;

use serde_json::json;

use crate::{Shell, assert_says};

#[test]
fn a_reader_that_leaves_early_does_not_change_the_exit_status() {
    let shell = Shell::new().with_released(&["ladder-bug.ticks"]);
    for command in [
        "verify .",
        "verify . --json",
        "find ladder.ticks tick<0",
        "diff ladder.ticks --set gravity=0.4",
        "rng loot.ticks --strict",
    ] {
        let (reader, writer) = pipe().unwrap();
        drop(reader);
        assert_eq!(shell.command(command, &[]).stdout(writer).status().unwrap().code(), Some(1), "{command}");
    }
}

#[test]
fn an_assertion_gives_the_warnings_of_find() {
    let shell = Shell::new();
    let warning = "No event \"coins\" happened";
    assert_says(shell.run("assert loot.ticks --never event(coins)", &[]).err, warning);
    assert_says(
        shell.run("verify loot.ticks ladder.ticks", &[]).err,
        &format!("loot.ticks: `never event(coins)`: {warning}"),
    );
    assert_says(shell.verdict(0, "loot.ticks")["warnings"][0].as_str().unwrap(), warning);
    assert_says(shell.run("minimize loot.ticks event(coins) -o short.ticks", &[]).err, warning);
    shell.refuses("report loot.ticks --failure event(coins)", &[], &[warning]);
}

fn trace(ticks: impl Iterator<Item = u32>) -> String {
    ticks.map(|tick| format!("{{\"tick\":{tick},\"hp\":5}}\n")).collect()
}

#[test]
fn traces_that_share_few_ticks_are_not_the_same() {
    let shell = Shell::new();
    shell.write("all.jsonl", trace(0..1000));
    shell.write("last.jsonl", trace(999..1000));
    shell.write("odd.jsonl", trace((1..1000).step_by(2)));
    shell.write("even.jsonl", trace((0..1000).step_by(2).chain([999])));
    for pair in ["all.jsonl last.jsonl", "last.jsonl all.jsonl", "odd.jsonl even.jsonl"] {
        let found = shell.json(1, &format!("diff {pair}"), &[]);
        assert_eq!(found["compared_ticks"], 1, "{pair}");
        assert_says(&found["notes"], "too little to call the runs equal");
    }
    let sampled = shell.ok("diff all.jsonl odd.jsonl", &[]);
    assert_says(&sampled, "Only 500 ticks could be compared: 500 more are in A alone, and 0 in B alone.");
    assert!(!sampled.contains("the same"), "{sampled}");
}

#[test]
fn a_tolerance_is_exact_on_large_integers() {
    let shell = Shell::new();
    shell.write("a.jsonl", "{\"id\":18446744073709550000}\n");
    shell.write("b.jsonl", "{\"id\":18446744073709550512}\n");
    assert_eq!(shell.json(1, "diff a.jsonl b.jsonl --tolerance 511", &[])["first_tick"], 0);
    shell.ok("diff a.jsonl b.jsonl --tolerance 512", &[]);
}

#[test]
fn a_report_with_only_a_mark_cannot_tell() {
    let shell = Shell::new();
    let filed = shell.json(0, "report ladder.ticks --title odd --tick 100", &[]);
    assert_says(&filed["markdown"], "cannot tell");
    let verdict = shell.verdict(0, "ladder.ticks");
    assert_eq!(verdict["status"], "ok");
    assert_eq!(verdict["conclusive"], false);
    assert_says(&verdict["message"], "cannot tell");

    assert_says(shell.ok("verify . --junit results.xml", &[]), "1 of 2 sessions pass; 1 cannot tell");
    let xml = String::from_utf8(shell.read("results.xml")).unwrap();
    assert_eq!(xml.matches("<skipped").count(), 1, "{xml}");
    assert_says(xml.lines().find(|line| line.contains("<testsuite ")).unwrap(), " time=\"");
}

/// Saved by release 1's window, after the player of `ladder-bug.ticks` was moved away at tick 220.
#[test]
fn a_branch_that_avoids_a_bug_does_not_fix_it() {
    let shell = Shell::new().with_released(&["ladder-bug-avoided.ticks"]);
    let verdict = shell.verdict(1, "ladder-bug-avoided.ticks");
    assert_eq!(verdict["status"], "reproduces");
    assert_says(&verdict["message"], "on the branch `main`");
}

#[test]
fn a_clip_of_a_report_still_shows_its_bug() {
    let shell = Shell::new();
    shell.ok("report ladder.ticks --failure", &["tick == 200 && !won"]);
    shell.ok("export ladder.ticks --from 150 -o clip.ticks", &[]);
    assert_eq!(shell.verdict(1, "clip.ticks")["first_tick"], 50);

    shell.ok("report ladder.ticks --given tick==3", &[]);
    shell.refuses("export ladder.ticks --from 150 -o clip.ticks", &[], &["`tick==3` would not hold in the clip"]);
}

#[test]
fn a_changed_tuning_is_not_called_built_in() {
    let shell = Shell::new();
    shell.record("9", "--set gravity=0.4");
    assert_says(shell.ok("info run.ticks", &[]), "built in, with gravity=0.4");
    assert_says(shell.ok("report run.ticks", &[]), "built in, with gravity=0.4");
}

#[test]
fn a_tuning_that_is_not_a_number_draws_a_warning() {
    let shell = Shell::new();
    shell.write("inputs.txt", "9");
    for command in ["run --inputs inputs.txt -o run.ticks --set gravity=NaN", "verify run.ticks", "find run.ticks won"]
    {
        assert_says(shell.run(command, &[]).err, "`gravity` is NaN");
    }
}

#[test]
fn strict_fairness_allows_for_the_number_of_call_sites() {
    let shell = Shell::new().with_example("awkward");
    shell.record("200", "--game casino --seed 1");
    let fair = shell.json(0, "rng run.ticks --strict", &[]);
    let tests = fair["sites"].as_array().unwrap().iter().flat_map(|site| site["tests"].as_array().unwrap());
    let least = tests.filter_map(|test| test["p"].as_f64()).fold(1.0, f64::min);
    assert!(least < 0.001, "by itself, no site would have failed");

    shell.record("200 a", "--game casino");
    assert_eq!(shell.json(1, "rng run.ticks --strict", &[])["verdict"], json!("unfair"));
}
