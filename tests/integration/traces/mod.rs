mod extras;
mod forms;
mod lines;

use serde_json::json;

use crate::Shell;

#[test]
fn an_exported_trace_answers_as_its_session_does() {
    let shell = Shell::new();
    shell.ok("export loot.ticks --format jsonl -o loot.jsonl", &[]);
    for condition in [
        "entered(player.motion, Idle)",
        "any(patrols, p => held(p.motion == Pause, 30))",
        "held(player.vx == 3, 100) && prev(player.x) > 400",
    ] {
        let hits = shell.hits("loot.ticks", condition);
        assert!(hits.len() > 5, "{condition}");
        assert!(hits == shell.hits("loot.jsonl", condition), "{condition}");
    }
    assert_eq!(
        shell.ok("trace loot.jsonl player.x --from 3000", &[]),
        shell.ok("trace loot.ticks player.x --from 3000", &[])
    );
    assert_eq!(shell.json(0, "info loot.jsonl", &[])["ticks"], 3600);
    shell.ok("diff loot.ticks loot.jsonl", &[]);
    shell.refuses("find loot.jsonl", &["player.vz > 0"], &["`player.vy`"]);
    shell.write("mixed.jsonl", "{\"foes\":[{\"mood\":\"Charge\"},{\"mood\":{\"Flee\":3}}]}\n");
    assert!(
        shell
            .run("find mixed.jsonl", &["any(foes, f => f.mood == chrage)"])
            .err
            .contains("was never `chrage`. Did you mean `Charge`?")
    );
    shell.refuses("verify loot.jsonl", &[], &["this is a trace"]);
}

#[test]
fn two_traces_give_exact_fields_within_a_tolerance() {
    let shell = Shell::new();
    shell.write("a.jsonl", "{\"p\":{\"x\":1},\"t\":0}\n{\"p\":{\"x\":2},\"t\":1}\n{\"p\":{\"x\":NaN},\"t\":2}\n");
    shell.write(
        "b.jsonl",
        "\u{FEFF}{\"t\":0,\"p\":{\"x\":1.0}}\r\n\r\n{\"p\":{\"x\":2.001},\"t\":1}\r\n{\"p\":{\"x\":\"NaN\"},\"t\":9}",
    );
    assert_eq!(shell.json(1, "diff a.jsonl b.jsonl", &[])["fields"], json!([{"path": "p.x", "a": 2, "b": 2.001}]));
    assert_eq!(shell.json(1, "diff a.jsonl b.jsonl --tolerance 0.01", &[])["first_tick"], 2);
    shell.ok("diff a.jsonl b.jsonl --tolerance 0.01 --ignore t", &[]);
}

#[test]
fn ticks_may_skip_and_the_last_line_may_be_cut() {
    let shell = Shell::new();
    shell.write("gaps.jsonl", "{\"tick\":10,\"x\":1}\n{\"tick\":20,\"x\":5}\n{\"tick\":30,\"x\":5}\n{\"tick\":40,\"x");
    assert_eq!(shell.hits("gaps.jsonl", "x > 2"), [[20, 30]]);
    assert!(shell.run("info gaps.jsonl", &[]).err.contains("Line 4, the last, is cut short"));
}

#[test]
fn the_trace_writer_keeps_what_json_and_spreadsheets_would_mangle() {
    #[derive(serde::Serialize)]
    struct World {
        tick: u32,
        id: u128,
        speed: f64,
        name: &'static str,
    }
    let shell = Shell::new();
    let mut writer = tickscope::TraceWriter::create(shell.path("run.jsonl")).unwrap();
    writer.write(&World { tick: 70, id: u128::MAX, speed: f64::INFINITY, name: "=1+1" }).unwrap();
    assert_eq!(
        shell.ok("trace run.jsonl state.tick id speed name", &[]),
        format!("tick,state.tick,id,speed,name\n0,70,{},inf,'=1+1\n", u128::MAX)
    );
}
