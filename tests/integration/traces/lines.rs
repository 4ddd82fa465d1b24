use serde_json::json;

use crate::{Shell, assert_says};

fn lines(states: impl IntoIterator<Item = serde_json::Value>) -> String {
    states.into_iter().map(|state| format!("{state}\n")).collect()
}

#[test]
fn what_godot_writes_is_read() {
    let shell = Shell::new();
    shell.write("t.jsonl", "{\"v\":2.5,\"p\":\"(3, 4.5)\"}\n{\"v\":inf,\"p\":\"(9, 4.5)\"}\n{\"v\":nan,\"p\":\"(9, 1)\"}\n{\"v\":-1e99999,\"foes\":[{\"at\":\"(1, 2, 3)\"}]}\n");
    assert_eq!(shell.hits("t.jsonl", "is_nan(v)"), [[2, 2]]);
    assert_eq!(shell.hits("t.jsonl", "abs(v) == inf"), [[1, 1], [3, 3]]);
    assert_eq!(shell.hits("t.jsonl", "p.x > 5"), [[1, 2]]);
    assert_eq!(shell.hits("t.jsonl", "p == \"(9, 4.5)\""), [[1, 1]]);
    assert_eq!(shell.hits("t.jsonl", "any(foes, f => f.at.z == 3)"), [[3, 3]]);
    shell.refuses("find t.jsonl", &["p.z > 0"], &["`p` has no `z`"]);
}

#[test]
fn what_is_left_out_is_counted_and_damage_forbids_no() {
    let shell = Shell::new();
    shell.write("t.jsonl", "Engine 2.1\n{\"build\":3}\n{\"tick\":0,\"hp\":5}\n{\"tick\":1,\"hp\":4}\n{\"winner\":1}\n");
    let info = shell.json(0, "info t.jsonl", &[]);
    assert_eq!((&info["skipped"], &info["fields"]), (&json!(3), &json!(["hp"])));
    assert_says(shell.run("find t.jsonl", &["hp == 4"]).err, "3 lines, from line 1,");
    assert_eq!(shell.run("find t.jsonl", &["hp == 9"]).code, 1);

    shell.write("hurt.jsonl", "{\"hp\":5}\n{\"lost\":1,5}\n{\"hp\":3}\n");
    assert_eq!(shell.hits("hurt.jsonl", "hp == 3"), [[2, 2]]);
    assert_eq!(shell.json(0, "info hurt.jsonl", &[])["fields"], json!(["hp"]));
    shell.refuses("find hurt.jsonl", &["hp == 4"], &["Line 2, column 11: this is not JSON", "1 damaged line"]);
    shell.refuses("find hurt.jsonl --csv", &["hp == 4"], &["1 damaged line"]);
    shell.refuses("diff hurt.jsonl hurt.jsonl", &[], &["1 damaged line"]);
    shell.write("hurt.jsonl", "{\"tick\":0.5}\n");
    shell.refuses("info hurt.jsonl", &[], &["line 1", "not a whole number", "--tick-field none"]);
}

#[test]
fn the_last_line_of_each_tick_wins_over_many_blocks() {
    let shell = Shell::new();
    let mut random = fastrand::Rng::with_seed(3);
    let (mut text, mut expected, mut tick) = (String::new(), std::collections::BTreeMap::new(), 10);
    for line in 0..9_000 {
        expected.insert(tick, line);
        let ending = ["\n", "\r\n", "\r", "\n\n", "\nsaving\n"][random.usize(..40).saturating_sub(35)];
        text += &format!("{}{ending}", json!({"tick": tick, "line": line, "pad": "x".repeat(300)}));
        tick = if random.u8(..30) == 0 { (tick - random.u32(..9)).max(11) } else { tick + 1 + random.u32(..20) / 18 };
    }
    shell.write("t.jsonl", text);
    let rows: Vec<_> = expected.iter().map(|(tick, line)| json!([tick, line])).collect();
    assert_eq!(shell.json(0, "trace t.jsonl line", &[])["rows"], json!(rows));
    let info = shell.json(0, "info t.jsonl", &[]);
    assert_eq!(info["states"], expected.len());
    let ticks: Vec<_> = expected.iter().collect();
    let falls = ticks.windows(2).filter(|pair| pair[1].1 < pair[0].1).map(|pair| u64::from(*pair[1].0));
    let begins: Vec<_> = shell.hits("t.jsonl", "line < prev(line)").iter().map(|hit| hit[0]).collect();
    assert!(begins.len() > 10 && begins.iter().all(|tick| falls.clone().any(|own| own == *tick)));
}

#[test]
fn a_return_to_the_first_tick_is_another_run() {
    let shell = Shell::new();
    shell.write(
        "t.jsonl",
        lines([(3, 9), (4, 8), (5, 7), (3, 1), (4, 0)].map(|(tick, hp)| json!({"tick": tick, "hp": hp}))),
    );
    shell.refuses("find t.jsonl", &["hp == 0"], &["2 runs", "line 4", "--run"]);
    assert_eq!(shell.hits("t.jsonl --run 2", "hp < 8"), [[3, 4]]);
    assert_eq!(shell.hits("t.jsonl --run 1", "hp < 8"), [[5, 5]]);
    assert_eq!(shell.hits("t.jsonl --tick-field none", "state.tick == 3"), [[0, 0], [3, 3]]);
}

#[test]
fn a_rising_frame_draws_a_hint_that_works() {
    let shell = Shell::new();
    let run = |frames: &[(u8, u8)]| lines(frames.iter().map(|(frame, hp)| json!({"game": {"frame": frame}, "hp": hp})));
    shell.write("a.jsonl", run(&[(40, 60), (41, 59), (42, 58), (43, 57)]));
    shell.write("b.jsonl", run(&[(41, 59), (42, 58), (43, 56)]));
    assert_says(shell.run("diff a.jsonl b.jsonl", &[]).err, "give --tick-field game.frame");
    assert_eq!(shell.json(1, "diff a.jsonl b.jsonl --tick-field game.frame", &[])["first_tick"], 43);
    shell.refuses("info a.jsonl --tick-field game.frme", &[], &["Did you mean `game.frame`?"]);
}

#[test]
fn elements_are_followed_by_their_ids_or_with_a_warning() {
    let shell = Shell::new();
    let hurt = "any(crew, c => c.hp < prev(c.hp))";
    let write = |key: &str| {
        let crew = |ids: Vec<u32>| json!({"crew": ids.iter().map(|id| json!({key: id, "hp": id * 10, "teamId": 1})).collect::<Vec<_>>()});
        shell
            .write("t.jsonl", lines([crew((0..40).collect()), crew((0..40).rev().collect()), crew((0..39).collect())]));
    };
    for key in ["Id", "unitId", "entity_id", "crewID"] {
        write(key);
        let ran = shell.run("find t.jsonl", &[hurt]);
        assert_eq!((ran.code, ran.err.as_str()), (1, ""), "{key}");
    }
    write("badge");
    assert_says(shell.run("find t.jsonl", &[hurt]).err, "`crew` seems to be reordered");
    let ran = shell.run("find t.jsonl --id-field badge", &[hurt]);
    assert_eq!((ran.code, ran.err.as_str()), (1, ""));
}

#[test]
fn odd_keys_and_mixed_values_get_help_that_works() {
    let shell = Shell::new();
    shell.write("t.jsonl", "{\"ball.vx\":1,\"p\":{\"max hp\":2},\"ping\":40}\n{\"ball.vx\":7,\"ping\":\"250\"}\n");
    shell.refuses("find t.jsonl", &["ball.vx > 5"], &["Did you mean `state[\"ball.vx\"]`?"]);
    shell.refuses("find t.jsonl", &["p.max_hp > 5"], &["Did you mean `p[\"max hp\"]`?"]);
    assert_eq!(shell.hits("t.jsonl", "state[\"ball.vx\"] > 5 || p[\"max hp\"] > 2"), [[1, 1]]);
    assert_says(shell.run("find t.jsonl", &["ping > 100"]).err, "Both numbers and text were found in `ping`");
    assert_eq!(shell.hits("t.jsonl", "number(ping) > 100"), [[1, 1]]);
}

#[test]
fn a_line_past_the_limit_is_refused() {
    let shell = Shell::new();
    shell.write("t.jsonl", format!("{{}}\n{{\"a\":\"{}\"}}\n", "x".repeat(32 << 20)));
    shell.refuses("info t.jsonl", &[], &["line 2", "32 MiB"]);
}
