use std::io::Write;
use std::process::Stdio;

use flate2::write::GzEncoder;
use serde_json::json;

use crate::{Shell, assert_says};

const LINES: &str = "{\"hero\":{\"y\":8.5},\"name\":\"é\"}\n{\"hero\":{\"y\":7},\"name\":\"a, b\"}\n{\"hero\":{\"y\":6.5},\"name\":\"007\"}\n";
const TABLE: &str = "hero.y,name\n8.5,é\n7,\"a, b\"\n6.5,007\n";

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn every_form_of_one_run_gives_the_same_states() {
    let shell = Shell::new();
    shell.write("plain.jsonl", LINES);
    let states: Vec<serde_json::Value> = LINES.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let each = |form: &dyn Fn(&serde_json::Value) -> String| states.iter().map(form).collect::<String>().into_bytes();
    let forms: [(&str, Vec<u8>); 17] = [
        ("cr.jsonl", LINES.replace('\n', "\r").into()),
        ("wide.jsonl", utf16(&LINES.replace('\n', "\r\n"))),
        ("packed.jsonl.gz", gzipped(LINES.as_bytes())),
        ("prefixed.log", each(&|state| format!("[12:00:01] {{main}} INFO state: {state}\u{1b}[0m\nsaving\n"))),
        ("pretty.json", each(&|state| format!("{state:#}\n"))),
        ("banner.txt", [b"Engine 2.1\n".to_vec(), each(&|state| format!("{state:#}\n"))].concat()),
        ("glued.json", each(&|state| state.to_string())),
        ("array.json", json!(states).to_string().into()),
        ("pretty-array.json", format!("{:#}", json!(states)).into()),
        ("unclosed.json", [b"[\n".to_vec(), each(&|state| format!("{state},\n"))].concat()),
        ("document.json", format!("{:#}", json!({"version": 2, "game": {"frames": states}})).into()),
        ("table.csv", TABLE.into()),
        ("table.csv.gz", gzipped(&utf16(TABLE))),
        ("table.tsv", "hero.y\tname\r\n8.5\té\r\n7\ta, b\r\n6.5\t007\r\n".into()),
        ("german.csv", "sep=;\nhero.y;name\n8,5;é\n7;a, b\n6,5;007\n".into()),
        ("titled.csv", format!("Run 12,\n,\n{}\nTotal,\n", TABLE.replacen('\n', "\nm,\n", 1)).into()),
        ("unnamed", TABLE.into()),
    ];
    for (name, bytes) in forms {
        shell.write(name, bytes);
        assert_says(shell.ok("diff plain.jsonl", &[name]), "the same up to their end at tick 2");
    }
}

#[test]
fn standard_input_is_a_trace() {
    let shell = Shell::new();
    for bytes in [LINES.into(), gzipped(TABLE.as_bytes())] {
        let mut find = shell.command("find -", &["hero.y < 7"]);
        let mut child = find.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(&bytes).unwrap();
        assert_eq!(child.wait_with_output().unwrap().stdout, b"tick 2\n1 hit in ticks 0 to 2\n");
    }
}

#[test]
fn a_document_with_a_choice_of_arrays_names_the_flag() {
    let shell = Shell::new();
    let document = json!({"players": [{"n": 1}, {"n": 2}], "frames": [{"hp": 3}, {"hp": 2}, {"hp": 1}]});
    shell.write("pretty.json", format!("{document:#}"));
    shell.refuses("info pretty.json", &[], &["several arrays", "`frames` (3 elements)", "--states frames"]);
    shell.refuses("info pretty.json --states frame", &[], &["Did you mean `frames`?"]);
    shell.write("line.json", document.to_string());
    assert_says(shell.run("info line.json", &[]).err, "give --states frames");
    assert_eq!(shell.hits("line.json", "len(frames) == 3"), [[0, 0]]);
    for file in ["pretty.json", "line.json"] {
        assert_eq!(shell.hits(&format!("{file} --states frames"), "hp < 3"), [[1, 2]]);
    }
    shell.write("broken.json", "[\n {\"hp\": 3},\n {\"hp\" 2}\n]");
    shell.refuses("info broken.json", &[], &["line 3, column 8", "expected `:`"]);
    shell.write("array.json", "[\n {\"hp\": 3},\n {\"hp\": 2}\n]");
    shell.refuses("check array.json", &[], &["this is a trace"]);
}

#[test]
fn rows_of_entities_become_the_states_of_their_ticks() {
    let shell = Shell::new();
    let hurt = "any(entities, e => e.hp < prev(e.hp))";
    shell.write("by-tick.csv", "frame,unit_id,hp\n5,1,90\n5,2,20\n6,2,20\n6,1,90\n7,1,80\n7,2,20\n");
    assert_eq!(shell.hits("by-tick.csv", hurt), [[7, 7]]);
    assert_says(shell.run("info by-tick.csv", &[]).err, "--id-field unit_id");

    shell.write("named.csv", "tick,who,hp\n5,a,90\n5,b,90\n6,b,90\n6,a,90\n7,a,80\n7,b,90\n");
    shell.refuses("info named.csv", &[], &["several rows have the same `tick`", "--id-field who"]);
    shell.write("by-entity.csv", "tick,who,hp\n5,a,90\n6,a,90\n7,a,80\n5,b,90\n6,b,90\n7,b,90\n");
    shell.refuses("info by-entity.csv", &[], &["2 runs", "--id-field who"]);
    for file in ["named.csv", "by-entity.csv"] {
        assert_eq!(shell.hits(&format!("{file} --id-field who"), hurt), [[7, 7]]);
    }

    let row = |(tick, id, hp): (u8, u8, u8)| format!("{}\n", json!({"tick": tick, "id": id, "hp": hp}));
    shell.write(
        "rows.jsonl",
        [(0, 1, 9), (0, 2, 9), (1, 1, 9), (1, 2, 9), (2, 1, 9), (2, 2, 9), (1, 2, 3)].map(row).concat(),
    );
    assert_eq!(shell.hits("rows.jsonl", hurt), [[1, 1]]);
}

#[test]
fn a_table_says_what_it_cannot_tell() {
    let shell = Shell::new();
    shell.write("gold.csv", "tick;gold\n0;1,234\n1;2,500\n");
    shell.refuses("info gold.csv", &[], &["`1,234`", "--decimal"]);
    assert_eq!(shell.hits("gold.csv --decimal point", "gold > 2000"), [[1, 1]]);
    assert_eq!(shell.hits("gold.csv --decimal comma", "gold == 2.5"), [[1, 1]]);

    shell.write("wide.csv", "x,up\n1.5,True\n\n2,5,False\n3.5,FALSE\n");
    assert_eq!(shell.hits("wide.csv", "!up"), [[2, 2]]);
    shell.refuses("find wide.csv", &["x == 2.5"], &["Line 4: the row has 3 cells", "1 damaged line"]);
    shell.write("latin.csv", b"x,name\n1,caf\xE9\n");
    shell.refuses("info latin.csv", &[], &["line 2", "UTF-8"]);
    shell.write("bare.csv.gz", gzipped(b"1,2\n3,4\n"));
    shell.refuses("info bare.csv.gz", &[], &["no row of column names"]);
}
