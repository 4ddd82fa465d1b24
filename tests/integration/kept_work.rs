//! No command loses what the user made.

use std::fs;
use std::process::Stdio;

use serde_json::Value;

use crate::{Shell, assert_says};

/// `two.ticks` has the branches `main` and, as its head, `set-up 1`.
fn with_two_branches() -> Shell {
    let shell = Shell::new();
    shell.ok("export ladder.ticks --set gravity=0.4 -o two.ticks", &[]);
    shell
}

fn info(shell: &Shell, file: &str) -> Value {
    shell.json(0, &format!("info {file}"), &[])
}

#[test]
fn a_report_written_over_its_session_keeps_the_other_branches() {
    let shell = with_two_branches();
    shell.ok("report two.ticks --title odd -o ./two.ticks", &[]);
    let info = info(&shell, "two.ticks");
    assert_eq!(info["branches"].as_array().unwrap().len(), 2);
    assert_eq!(info["report"]["title"], "odd");
}

#[test]
fn work_on_another_branch_leaves_the_head() {
    let shell = with_two_branches();
    assert_eq!(shell.verdict(0, "two.ticks --accept --branch main --set gravity=0.3")["accepted"], true);
    assert_eq!(info(&shell, "two.ticks")["head"], "set-up 1");

    shell.ok("report two.ticks --branch main --title odd", &[]);
    assert_eq!(info(&shell, "two.ticks")["head"], "set-up 1");
    assert_eq!(info(&shell, "two.ticks")["report_branch"], "main");
}

#[test]
fn a_session_is_replaced_by_nothing_but_a_session() {
    let shell = Shell::new();
    shell.ok("export ladder.ticks --format ron -o ladder.ron", &[]);
    shell.write("ladder.png", shell.read("ladder.ticks"));
    for (command, file) in [
        ("verify --junit ladder.ticks loot.ticks", "ladder.ticks"),
        ("verify --junit ladder.ron loot.ticks", "ladder.ron"),
        ("export loot.ticks --format jsonl -o ladder.ticks", "ladder.ticks"),
        ("export loot.ticks --format inputs -o ladder.ron", "ladder.ron"),
        ("render loot.ticks -o ladder.png", "ladder.png"),
    ] {
        let before = shell.read(file);
        shell.refuses(command, &[], &[file, "session"]);
        assert!(shell.read(file) == before, "{command}");
    }
}

#[test]
fn no_output_replaces_a_file_that_the_level_refers_to() {
    let shell = Shell::new();
    shell.write("inputs.txt", "9");
    shell.write("map.csv", "0,0\n1,1\n");
    shell.write("mapping.ron", "()");
    for command in ["run --inputs inputs.txt", "explore won", "export ladder.ticks", "minimize ladder.ticks won"] {
        shell.refuses(&format!("{command} --level map.csv -o mapping.ron"), &[], &["a file that it is made from"]);
    }
}

#[test]
fn assertions_added_at_once_are_all_kept() {
    let shell = Shell::new();
    let add = |number| {
        shell.command(&format!("assert loot.ticks --never tick==-{number}"), &[]).stdout(Stdio::null()).spawn().unwrap()
    };
    for mut child in [1, 2, 3, 4, 5, 6].map(add) {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(info(&shell, "loot.ticks")["assertions"].as_array().unwrap().len(), 6);
}

#[test]
fn a_read_only_file_is_left_alone() {
    let shell = Shell::new();
    shell.write("inputs.txt", "9");
    let before = shell.read("loot.ticks");
    let writable = fs::metadata(shell.path("loot.ticks")).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(shell.path("loot.ticks"), read_only).unwrap();
    for command in [
        "run --inputs inputs.txt -o loot.ticks",
        "export ladder.ticks -o loot.ticks",
        "report ladder.ticks -o loot.ticks",
        "report loot.ticks --title odd",
        "assert loot.ticks --never won",
    ] {
        shell.refuses(command, &[], &["loot.ticks", "read-only"]);
    }
    assert!(shell.read("loot.ticks") == before);
    fs::set_permissions(shell.path("loot.ticks"), writable).unwrap();
}

#[test]
fn a_ron_export_keeps_its_comments_and_line_endings() {
    let shell = Shell::new();
    let export = shell.ok("export ladder.ticks --format ron", &[]);
    let commented = export
        .replace("    annotations: (", "    // Ours.\n    annotations: ( /* all of them */")
        .replacen("seed: 1,", "seed: 1, // lucky", 1);
    shell.write("run.ron", format!("// Reviewed.\n{commented}").replace('\n', "\r\n"));
    for command in [
        "assert run.ron --never won",
        "assert run.ron --always tick>=0",
        "report run.ron --title odd",
        "verify run.ron --accept --set gravity=0.4",
    ] {
        shell.ok(command, &[]);
        let text = String::from_utf8(shell.read("run.ron")).unwrap();
        for comment in ["// Reviewed.\r\n", "// Ours.\r\n", "/* all of them */", "// lucky\r\n"] {
            assert!(text.contains(comment), "`{command}` lost {comment}");
        }
        assert_eq!(text.matches('\n').count(), text.matches("\r\n").count(), "{command}");
    }
    assert_says(shell.ok("verify run.ron", &[]), "2 assertions held");
}

/// Linux alone shows which files a process has open.
#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_write_leaves_nothing_behind() {
    let shell = Shell::new();
    shell.record("200000", "");
    fs::create_dir(shell.path("out")).unwrap();
    let mut child = shell.command("export run.ticks --format jsonl -o out/states.jsonl", &[]).spawn().unwrap();
    let folder = shell.path("out").canonicalize().unwrap();
    let descriptors = format!("/proc/{}/fd", child.id());
    let is_writing = || {
        let mut open =
            fs::read_dir(&descriptors).unwrap().flatten().filter_map(|entry| fs::read_link(entry.path()).ok());
        open.any(|file| file.starts_with(&folder))
    };
    while !is_writing() {
        assert!(child.try_wait().unwrap().is_none(), "it ended before it was seen writing");
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
