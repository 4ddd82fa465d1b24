use crate::Shell;

#[test]
fn a_mistake_in_a_text_file_names_the_place_and_the_mend() {
    let shell = Shell::new();
    shell.write("inputs.txt", "5 right");
    for (flag, content, told) in [
        ("level", "(tiles: [\n\"###\",\n\"##\",\n], player: (1, 0))", ["line 3", "same length"]),
        ("level", "(tiles: [\"#x#\"], player: (1, 0))", ["'x' at column 1", "`H` Ladder"]),
        ("level", "(tiles: [\"...\"],\nplayer: (0, 4))", ["line 2", "(column, row)"]),
        ("level", "(tiles: [\"...\"], player: (0, 0),\ncoin: [])", ["line 2", "`coins`"]),
        ("tuning", "(\n  gravty: 1,\n)", ["line 2, column 3", "`gravity`"]),
        ("tuning", "(rules: classic)", ["line 1", "`Classic`"]),
        ("inputs", "3 right\n4 jmup", ["line 2, column 3", "`jump`"]),
        ("inputs", "right", ["line 1", "`20 right`"]),
        ("inputs", "1 left | right", ["line 1", "--players 2"]),
        ("inputs", "99999999999999 left", ["line 1", "limit"]),
    ] {
        shell.write("bad.txt", content);
        let inputs = if flag == "inputs" { "" } else { "--inputs inputs.txt" };
        shell.refuses(&format!("run -o out.ticks {inputs} --{flag} bad.txt"), &[], &["bad.txt", told[0], told[1]]);
    }
    assert!(!shell.path("out.ticks").exists());
}

#[test]
fn a_mistake_on_the_command_line_gets_a_suggestion() {
    let shell = Shell::new();
    shell.refuses("find ladder.ticks", &["player.vz > 1"], &["column 7", "^^^", "`player.vy`"]);
    shell.refuses("find ladder.ticks won --set gravty=1", &[], &["`gravity`"]);
    shell.refuses("find ladder.ticks won --set rules=Clasic", &[], &["Classic"]);
    shell.refuses("find ladder.ticks won --branch mian", &[], &["`main`"]);
    shell.refuses("diff ladder.ticks --seed 2 --ignore plyer", &[], &["--ignore plyer"]);
    shell.refuses("info laddr.ticks", &[], &["`ladder.ticks`"]);
    shell.refuses("fnid ladder.ticks won", &[], &["`find`"]);
    shell.refuses("export ladder.ticks --format jsonl -o ./ladder.ticks", &[], &["would replace"]);
    shell.refuses("run --inputs loot.ticks -o loot.ticks", &[], &["would replace"]);
}

#[test]
fn a_damaged_or_newer_session_never_passes() {
    let shell = Shell::new();
    let bytes = std::fs::read(shell.path("ladder.ticks")).unwrap();
    shell.write("cut.ticks", &bytes[..bytes.len() - 30]);
    assert!(shell.run("info cut.ticks", &[]).err.contains("good up to tick 269"));
    shell.refuses("verify cut.ticks", &[], &["cut.ticks", "cut short"]);
    shell.write("stub.ticks", &bytes[..60]);
    shell.refuses("info stub.ticks", &[], &["stub.ticks", "Copy it again"]);
    shell.write("newer.ticks", [&bytes[..10], &[9, 0], &bytes[12..]].concat());
    shell.refuses("info newer.ticks", &[], &["format 9", "newer Tickscope"]);
    assert_eq!(shell.json(2, "verify ladder.ticks newer.ticks", &[])["results"][1]["status"], "error");
}

#[test]
fn text_files_as_windows_saves_them_give_the_same_run() {
    let shell = Shell::new();
    let record = |save: &dyn Fn(&str) -> Vec<u8>| {
        shell.write("level.ron", save("(\n\ttiles: [\"....\", \"####\"],\n\n\tplayer: (0, 0),\n)\n"));
        shell.write("tuning.ron", save("(\n\tgravity: 1,\n)\n"));
        shell.write("inputs.txt", save("5\tright\n\n3 jump\n"));
        shell.ok("run --level level.ron --tuning tuning.ron --inputs inputs.txt -o run.ticks", &[]);
        std::fs::read(shell.path("run.ticks")).unwrap()
    };
    let plain = record(&|text| text.into());
    let windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    assert_eq!(record(&|text| windows(text).into()), plain);
    assert_eq!(record(&|text| windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect()), plain);
}
