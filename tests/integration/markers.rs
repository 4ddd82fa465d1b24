//! What `Serialize` writes is the truth: markers such as `Some(())`, and types that are read in another form.

use serde_json::json;

use crate::{Shell, assert_says};

pub fn recorded(game: &str) -> Shell {
    let shell = Shell::new().with_example("awkward");
    shell.record("1 a\n99", &format!("--game {game}"));
    shell
}

#[test]
fn a_marker_is_not_none() {
    let shell = recorded("marker").with_released(&["marker.ticks"]);
    for file in ["run.ticks", "marker.ticks"] {
        assert_eq!(shell.hits(file, "poisoned != None"), [[1, 100]]);
        assert_eq!(shell.hits(file, "changed(poisoned)"), [[1, 1]]);
        shell.ok(&format!("verify --deep {file}"), &[]);
        shell.ok(&format!("export {file} --from 50 -o clip.ticks"), &[]);
        assert_eq!(shell.hits("clip.ticks", "hp == 900"), [[50, 50]]);
    }
    shell.ok("diff run.ticks marker.ticks", &[]);
}

#[test]
fn a_unit_and_a_none_inside_some_are_markers_too() {
    let shell = recorded("nested");
    assert_eq!(shell.hits("run.ticks", "flag != None && target != None"), [[1, 100]]);
    shell.ok("verify --deep run.ticks", &[]);
    shell.ok("export run.ticks --from 50 --format ron -o clip.ron", &[]);
    shell.ok("verify clip.ron", &[]);
    assert_eq!(shell.hits("clip.ron", "score == 1100"), [[50, 50]]);
    shell.ok("export run.ticks --format jsonl -o run.jsonl", &[]);
    assert_eq!(shell.hits("run.jsonl", "flag != None"), [[1, 100]]);
}

#[test]
fn a_new_recording_has_the_new_hash_and_an_old_one_keeps_its_own() {
    let shell = recorded("marker").with_released(&["marker.ticks"]);
    let hash = |file: &str| shell.json(0, &format!("info {file}"), &[])["hash"].take();
    assert_eq!(hash("run.ticks"), "xxh3-serde-2");

    shell.ok("assert marker.ticks --always hp>0", &[]);
    shell.ok("explore hp<850 --after marker.ticks -o longer.ticks", &[]);
    for file in ["marker.ticks", "longer.ticks"] {
        assert_eq!(hash(file), "xxh3-serde-1");
        shell.ok(&format!("verify {file}"), &[]);
    }
}

#[test]
fn the_hashes_differ_only_where_there_is_a_marker() {
    let shell = Shell::new().with_released(&["mine.ticks"]);
    let old = shell.ok("export mine.ticks --format ron", &[]);
    shell.write("renamed.ron", old.replace("xxh3-serde-1", "xxh3-serde-2"));
    shell.ok("verify renamed.ron", &[]);

    let shell = shell.with_example("awkward").with_released(&["marker.ticks"]);
    let old = shell.ok("export marker.ticks --format ron", &[]);
    shell.write("renamed.ron", old.replace("xxh3-serde-1", "xxh3-serde-2"));
    assert_eq!(shell.verdict(1, "renamed.ron")["first_tick"], 1);
}

#[test]
fn a_field_that_is_written_can_be_asked_for() {
    let shell = recorded("unreadable");
    assert_eq!(shell.hits("run.ticks", "slot.cooldown > 5"), [[6, 100]]);
    assert_says(shell.run("find run.ticks slot.cooldwn>5", &[]).err, "Did you mean `cooldown`");
    shell.record("9", "--game unreadable --break slot.cooldown>5");
}

#[test]
fn a_clip_that_would_be_another_run_is_refused() {
    for (game, reason) in
        [("forgetful", "at tick 51 it differs in `score`"), ("lossy", "`ticks`"), ("unreadable", "at `slot`")]
    {
        let shell = recorded(game);
        shell.refuses("export run.ticks --from 50 -o clip.ticks", &[], &["would be another run", reason]);
        assert!(!shell.path("clip.ticks").exists());
        shell.ok("export run.ticks --to 50 -o clip.ticks", &[]);
        assert_eq!(shell.ok("export run.ticks --from 50 --format inputs", &[]), "50\n");
    }
    recorded("squad").refuses("export run.ticks --from 50 -o clip.ticks", &[], &["as it was recorded"]);
}

#[test]
fn a_report_whose_snapshot_does_not_restore_says_so() {
    let shell = Shell::new().with_example("awkward");
    shell.record("1 a\n299", "--game forgetful");
    let filed = shell.json(0, "report run.ticks --failure score==290", &[]);
    assert_eq!(filed["status"], "reproduces");
    assert_says(&filed["warnings"], "does not restore this run (at tick 171 it differs in `score`)");
}

#[test]
fn deep_checks_say_what_could_not_run() {
    let shell = recorded("squad");
    let verdict = shell.verdict(1, "--deep run.ticks");
    assert_eq!(verdict["likely_cause"], "hash_order");
    assert_eq!(verdict["skipped"][0]["check"], "serde_round_trip");
    assert_says(
        shell.run("verify --deep run.ticks", &[]).out,
        "could not be checked from saved states, from tick 0 on: the state does not read back: at `slot`",
    );

    let shell = recorded("unreadable");
    shell.refuses(
        "verify --deep run.ticks",
        &[],
        &["in other processes; but not every check could run", "from snapshots, from tick 0 on", "`slot`"],
    );
    assert_eq!(shell.verdict(2, "--deep run.ticks")["likely_cause"], json!(null));
}

#[test]
fn deep_checks_name_the_right_cause() {
    let causes =
        [("lossy", "lossy_serde"), ("forgetful", "skipped_field"), ("crowd", "hash_order"), ("roomy", "hash_order")];
    // By chance alone, a pair would be missed or misnamed in one run of a few.
    for (game, cause) in causes.into_iter().chain([("pair", "hash_order"); 8]) {
        assert_eq!(recorded(game).verdict(1, "--deep run.ticks")["likely_cause"], cause, "{game}");
    }
}

#[test]
fn a_search_is_not_misled_by_a_bad_restore() {
    for (game, condition) in [("forgetful", "score>=40"), ("unreadable", "slot.cooldown>=40")] {
        let shell = recorded(game);
        shell.ok(&format!("minimize run.ticks {condition} -o short.ticks --seconds 1"), &[]);
        assert_eq!(shell.hits("short.ticks", condition).len(), 1, "{game}");
    }
}
