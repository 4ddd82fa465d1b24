use serde_json::json;

use crate::{Shell, assert_says};

#[test]
fn an_export_with_extras_answers_and_looks_like_its_session() {
    let shell = Shell::new();
    shell.ok("export loot.ticks --format jsonl --with events,input,rng -o loot.jsonl", &[]);
    for condition in ["event(coin)", "input.right && !prev(input.right)", "rng.draws > 0"] {
        let hits = shell.hits("loot.ticks", condition);
        assert!(!hits.is_empty() && hits == shell.hits("loot.jsonl", condition), "{condition}");
    }
    assert_eq!(shell.json(0, "rng loot.jsonl", &[]), shell.json(0, "rng loot.ticks", &[]));
    assert_eq!(shell.run("diff loot.ticks loot.jsonl", &[]).err, "");

    shell.ok("export loot.ticks --format jsonl --with all --from 200 --to 205 -o drawn.jsonl", &[]);
    shell.ok("render drawn.jsonl --tick 204 -o trace.png", &[]);
    shell.ok("render loot.ticks --tick 204 -o session.png", &[]);
    assert!(shell.read("trace.png") == shell.read("session.png"));
}

#[test]
fn the_short_forms_of_the_keys_are_read() {
    let shell = Shell::new();
    let text = r#"{"@view": {"rate": 50}}
{"hp": 3, "@events": "spawn", "@input": ["left"], "@rng": 0.5}
{"hp": 2, "@events": [{"name": "hit", "damage": 4}, {"heal": {"by": 1}}], "@input": ["left", "fire"], "@rng": [{"result": 9}]}
"#;
    shell.write("t.jsonl", text);
    assert_eq!(shell.hits("t.jsonl", "event(spawn) && input.left && !input.fire && rng.draws == 1"), [[0, 0]]);
    assert_eq!(shell.hits("t.jsonl", "event(hit, e => e.damage == 4) && event(heal, e => e.by == 1)"), [[1, 1]]);
    assert_eq!(shell.hits("t.jsonl", "state[\"@events\"] == spawn"), [[0, 0]]);
    assert_says(shell.run("info t.jsonl", &[]).err, "On line 3, a draw in `@rng` was left out");
    shell.write("t.jsonl", "{\"@view\": {\"rtae\": 50}}\n{\"hp\": 3}\n");
    assert_says(shell.run("info t.jsonl", &[]).err, "`@view` was left out: unknown field `rtae`");
}

#[test]
fn the_trace_writer_writes_the_keys() {
    let shell = Shell::new();
    let mut writer = tickscope::TraceWriter::create(shell.path("t.jsonl")).unwrap();
    writer.view(&json!({"rate": 30}));
    writer.write(&json!({"hp": 3})).unwrap();
    writer.event("hit", &json!({"damage": 1}));
    writer.input(&json!({"move": -0.5}));
    writer.log("ouch");
    writer.random("loot", 0.25);
    writer.random("loot", 0.75);
    writer.shape(&json!({"shape": "circle", "center": [1, 2], "radius": 3}));
    writer.write(&json!({"hp": 2})).unwrap();
    writer.write(&json!({"hp": 2})).unwrap();
    assert_eq!(shell.hits("t.jsonl", "event(hit, e => e.damage == 1) && input.move < 0 && rng.draws == 2"), [[1, 1]]);
    assert_says(shell.ok("info t.jsonl", &[]), "@events, @input, @log, @rng, @draw, @view");
    assert_eq!(shell.json(0, "render t.jsonl --tick 1 -o t.png", &[])["warnings"], json!([]));
}

#[test]
fn any_logged_value_is_tested_for_fairness() {
    let shell = Shell::new();
    let mut random = fastrand::Rng::with_seed(5);
    let roll = |tick: u32| {
        let drop = if random.u8(..4) == 0 { "Gem" } else { "Gold" };
        format!(
            "{}\n",
            json!({"fair": random.u8(1..=6), "loaded": random.u8(1..=7).min(6), "drop": drop, "slow": tick / 100})
        )
    };
    shell.write("t.jsonl", (0..900).map(roll).collect::<String>());
    let code = |flags: &str| shell.run(&format!("rng t.jsonl --strict --of {flags}"), &[]).code;
    assert_eq!([code("fair"), code("loaded"), code("drop"), code("drop --weights Gold=3,Gem=1")], [0, 1, 1, 0]);
    assert_eq!(code("loaded --weights 1=1,2=1,3=1,4=1,5=1,6=2"), 0);
    assert_eq!(shell.json(0, "rng t.jsonl --of drop", &[])["histogram"][0]["label"], "Gem");
    assert_eq!(shell.json(0, "rng t.jsonl --of slow --when changed(slow)", &[])["draws"], 8);
    assert_says(shell.run("rng t.jsonl --of slow", &[]).err, "--when");
    shell.refuses("rng t.jsonl --of drop --weights Gold=1", &[], &["--weights has no `Gem`"]);
    shell.refuses("rng t.jsonl", &[], &["--of"]);
}
