use serde_json::json;

use crate::Shell;

#[test]
fn each_broken_game_is_caught_with_its_field_and_cause() {
    let shell = Shell::new().with_example("pitfalls");
    shell.record("100", "");
    shell.ok("verify --deep run.ticks", &[]);
    for (flaw, field, cause) in [
        ("HashOrder", "turn_order[", "hash_order"),
        ("Clock", "stamp", "clock"),
        ("Static", "serial", "static"),
        ("SkippedField", "score", "skipped_field"),
        ("Drawing", "blinks", "drawing"),
    ] {
        shell.record("100", &format!("--set flaw={flaw}"));
        let result = &shell.json(1, "verify --deep run.ticks", &[])["results"][0];
        assert_eq!((&result["status"], &result["likely_cause"]), (&json!("diverged"), &json!(cause)), "{result}");
        assert!(result["fields"][0]["path"].as_str().unwrap().starts_with(field), "{result}");
    }
}

#[test]
fn a_panic_is_recorded_reproduces_and_can_be_fixed() {
    let shell = Shell::new().with_example("pitfalls");
    shell.write("inputs.txt", "10\n5 poke");
    for (flaw, tick, told) in [("PanicInNew", 0, "no way to begin"), ("PanicInStep", 11, "poked at score 11")] {
        assert_eq!(
            shell.json(1, &format!("run --inputs inputs.txt -o run.ticks --set flaw={flaw}"), &[])["ticks"],
            tick
        );
        let result = &shell.json(1, "verify run.ticks", &[])["results"][0];
        let message = result["message"].as_str().unwrap();
        assert!(result["status"] == "reproduces", "{result}");
        assert!(message.contains(told), "{result}");
        assert!(message.contains("pitfalls.rs:"), "{result}");
    }
    assert_eq!(shell.hits("run.ticks", "score > 8"), [[9, 10]]);
    assert_eq!(shell.json(0, "verify run.ticks --set flaw=Sound", &[])["results"][0]["status"], "fixed");
    shell.record("10\n5 poke", "--set flaw=PanicInDraw");
    assert_eq!(shell.json(1, "verify --deep run.ticks", &[])["results"][0]["first_tick"], 11);
}

#[test]
fn sessions_from_two_machines_are_compared_by_their_records() {
    let shell = Shell::new().with_example("pitfalls");
    shell.record("100", "--set flaw=HashOrder");
    shell.ok("run --inputs inputs.txt -o other.ticks --set flaw=HashOrder", &[]);
    let diff = shell.json(1, "diff run.ticks other.ticks", &[]);
    // One byte a tick can miss the first difference, one time in 256.
    assert!(diff["basis"] == "checksums", "{diff}");
    assert!(diff["first_tick"].as_u64().unwrap() < 8, "{diff}");
    assert!(diff["fields_tick"] == 64, "{diff}");
    assert!(diff["fields"][0]["path"].as_str().unwrap().starts_with("turn_order"));
}

#[test]
fn the_minimal_game_has_every_command_and_is_named_where_it_is_missing() {
    let shell = Shell::new().with_example("minimal");
    shell.record("1 kick\n40 roll=-0.5", "--note hello");
    assert_eq!(shell.ok("trace run.ticks ball.x --from 41", &[]), "tick,ball.x\n41,-40\n");
    shell.ok("verify --deep run.ticks", &[]);
    shell.refuses("find ladder.ticks won", &[], &["`platformer 0.1.0`", "it has bounce"]);
    let info = shell.json(0, "info ladder.ticks", &[]);
    assert!(info["can_replay"] == false);
    assert!(info["note"].as_str().unwrap().contains("ladder"));
    assert!(shell.ok("export ladder.ticks --format inputs", &[]).ends_with("1 jump\n60\n"));
    assert_eq!(shell.ok("export ladder.ticks --format jsonl", &[]).lines().count(), 6);
}

#[test]
fn a_turn_based_game_takes_commands_and_keeps_identity_through_a_death() {
    let shell = Shell::new().with_example("skirmish");
    let script = "1 MoveTo(id: 2, to: (1, 2))\n6 Attack(id: 2, target: 3)\n2 Wait\n";
    shell.record(script, "");
    assert_eq!(shell.ok("export run.ticks --format inputs", &[]), script);
    let [[death, _]] = shell.hits("run.ticks", "event(died, e => e.id == 3)")[..] else { panic!("unit 3 dies once") };
    assert_eq!(shell.hits("run.ticks", "!exists(units[id=3])"), [[death, 9]]);
    assert!(shell.hits("run.ticks", "any(units, u => changed(u.id))").is_empty());
    assert_eq!(shell.hits("run.ticks", "input.command == Wait"), [[8, 9]]);
    shell.ok("explore -o won.ticks", &["all(units, u => u.side == Knights)"]);
    shell.write("inputs.txt", "1 Attack(id: 2, targt: 3)");
    shell.refuses("run --inputs inputs.txt -o run.ticks", &[], &["inputs.txt, line 1", "`target`"]);
}
