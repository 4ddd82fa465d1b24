//! The JSON Lines that an SDK records, here of the mock's counter.

use serde_json::{Value, json};

use crate::{Shell, assert_says, example};

fn first_line() -> Value {
    let game = json!({"name": "counter", "buttons": ["add"]});
    json!({"game": game, "setup": {"seed": "1", "players": 1, "level": {"json": null}, "tuning": {"json": {"by": 1}}}})
}

fn adding(ticks: u32) -> Value {
    json!({"ticks": ticks, "inputs": [{"buttons": ["add"]}]})
}

fn view(tick: u32, count: u32) -> Value {
    json!({"tick": tick, "view": {"count": count}})
}

fn text_of(lines: &[Value]) -> String {
    let first = first_line().to_string().replacen('{', r#"{"tickscope_recording": 1, "#, 1);
    lines.iter().fold(first + "\n", |text, line| format!("{text}{line}\n"))
}

/// Its view at tick 128 has this count, which should be 128.
fn whole(count: u32) -> String {
    let mark = json!({"mark": "too many"});
    let end = json!({"end": true});
    text_of(&[
        view(0, 0),
        adding(64),
        view(64, 64),
        mark,
        adding(64),
        view(128, count),
        adding(2),
        view(130, count + 2),
        end,
    ])
}

fn with_recording(text: impl AsRef<[u8]>) -> Shell {
    let shell = Shell::new();
    shell.write_project("tickscope", &example("mock_child"), "");
    shell.write("run.ticks", text);
    shell
}

#[test]
fn a_recording_is_a_session_whatever_its_name_or_encoding() {
    let shell = with_recording(whole(128));
    let verdict = shell.verdict(0, "run.ticks --deep --project .");
    assert_says(&verdict["message"], "130 ticks match at the 4 views sampled during play");
    assert_eq!(shell.hits("run.ticks --project .", "count == 100 && input.add"), [[100, 100]]);
    assert_says(shell.ok("info run.ticks", &[]), "tick 64: too many");
    assert_says(shell.ok("export run.ticks --format jsonl", &[]), r#"{"tick":128,"count":128}"#);

    let windows = format!("\u{FEFF}{}", whole(128).replace('\n', "\r\n"));
    std::fs::create_dir(shell.path("inbox")).unwrap();
    shell.write("inbox/utf-8.jsonl", &windows);
    shell.write("inbox/utf-16.ticks", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    shell.write("inbox/trace.jsonl", r#"{"count": 1}"#);
    assert_eq!(shell.json(0, "verify inbox --project .", &[])["results"].as_array().unwrap().len(), 2);
    shell.refuses("export ladder.ticks --format jsonl -o inbox/utf-8.jsonl", &[], &["session"]);
}

#[test]
fn a_view_that_the_replay_contradicts_is_named_in_every_form_of_the_session() {
    let shell = with_recording(whole(999));
    shell.ok("export run.ticks -o binary.ticks --project .", &[]);
    shell.ok("export binary.ticks --format ron -o text.ron --project .", &[]);
    for file in ["run.ticks", "binary.ticks", "text.ron"] {
        let verdict = shell.verdict(1, &format!("{file} --project ."));
        assert_eq!((&verdict["status"], &verdict["first_tick"]), (&json!("diverged"), &json!(128)), "{file}");
        assert_says(&verdict["message"], "matches until tick 64;");
        assert_eq!(verdict["fields"][0], json!({"path": "count", "a": 999, "b": 128}));
    }
    assert_says(shell.run("find run.ticks count>1 --project .", &[]).err, "not what was recorded");
}

#[test]
fn checksums_that_a_replay_filled_in_earn_no_pass() {
    let shell = with_recording(text_of(&[view(0, 0), adding(64), view(64, 64), adding(9), json!({"end": true})]));
    shell.ok("report run.ticks --title Slow -o saved.ticks --project .", &[]);
    for file in ["run.ticks", "saved.ticks"] {
        let verdict = shell.verdict(2, &format!("{file} --project ."));
        assert_says(&verdict["message"], "ticks 65 to 73 come after the last view");
    }
    shell.write("run.ticks", text_of(&[adding(5), json!({"end": true})]));
    assert_says(&shell.verdict(2, "run.ticks --project .")["message"], "ticks 0 to 5");
}

#[test]
fn a_cut_recording_opens_up_to_its_last_whole_line() {
    let text = whole(128);
    let shell = with_recording(&text[..text.find(r#"{"tick":128"#).unwrap() + 5]);
    let found = shell.run("find run.ticks count==128 --project .", &[]);
    assert_eq!(found.code, 0);
    assert_says(found.err, "It is good up to tick 128");
    assert_eq!(shell.verdict(2, "run.ticks --project .")["status"], "error");
}

#[test]
fn a_recorded_exception_keeps_its_place_and_stack_without_folders() {
    let fault = json!({"message": "boom", "location": "game.js:7", "stack": "at step (/home/ann/game.js:7:3)"});
    let shell = with_recording(text_of(&[view(0, 0), adding(3), json!({"fault": fault}), json!({"end": true})]));
    let info = shell.ok("info run.ticks", &[]);
    assert_says(&info, "at tick 3 the game threw an exception in `step` at game.js:7: boom");
    assert_says(&info, "at step (game.js:7:3)");
    assert_eq!(shell.verdict(0, "run.ticks --project .")["status"], "fixed");
}

#[test]
fn a_bad_line_is_refused_by_its_number() {
    let unknown_button = json!({"ticks": 1, "inputs": [{"buttons": ["ad"]}]});
    for (text, told) in [
        (text_of(&[adding(3), view(4, 4)]), ["line 3", "the steps before it reach tick 3"]),
        (text_of(&[unknown_button]), ["line 2", "no control `ad`"]),
        (text_of(&[json!({"ticks": 1})]), ["line 2", "0 inputs for 1 player"]),
        (text_of(&[adding(u32::MAX)]), ["line 2", "limit"]),
        (text_of(&[]) + "<<<<<<< HEAD\n", ["line 2", "not a line of a recording"]),
        (whole(128).repeat(2), ["line 11", "after its end"]),
        (whole(128).replacen(": 1,", ": 2,", 1), ["version 2", "newer Tickscope"]),
    ] {
        with_recording(text).refuses("info run.ticks", &[], &told);
    }
}
