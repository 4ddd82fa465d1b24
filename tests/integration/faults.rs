//! No command is killed or kept for ever by the game's code.

use std::process::Stdio;

use crate::relay::Process;
use crate::{Shell, assert_says};

/// With a limit on its time, so that a command that never returns fails its test.
fn start(shell: &Shell, words: &str) -> Process {
    Process(
        shell.command(&format!("{words} --json"), &[]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap(),
    )
}

/// All at once, for each waits ten seconds.
#[test]
fn every_command_returns_from_a_hang() {
    let shell = Shell::new().with_example("awkward");
    shell.record("5\n1 a", "--game hasty");
    shell.write("hasty.txt", "3 a");
    shell.write("edited.ron", shell.ok("export run.ticks --format ron", &[]).replace("\"5\",", "\"5 a\","));
    shell.ok("report run.ticks --failure presses==1", &[]);
    shell.write("report.ron", shell.ok("export run.ticks --format ron", &[]).replace("\"5\",", "\"5 a\","));

    let minimize = start(&shell, "minimize run.ticks presses==1 -o short.ticks");
    let explore = start(&shell, "explore ticks<0 --game hasty -o found.ticks");
    let run = start(&shell, "run --game hasty --inputs hasty.txt -o hung.ticks");
    let verify = start(&shell, "verify report.ron");
    let find = start(&shell, "find edited.ron presses==1");

    let hung = "the game hung in `step`";
    assert_says(minimize.finish_with_warnings(0).1, hung);
    assert_eq!(shell.hits("short.ticks", "presses == 1").len(), 1);
    assert_says(explore.finish_with_warnings(1).1, hung);
    assert_eq!(run.finish(1)["crash"]["fault"]["cause"], "Hang");
    assert_says(&verify.finish(1)["results"][0]["message"], hung);
    assert_says(find.finish_with_warnings(2).1, "at tick 1 the game hung");
    shell.refuses("minimize hung.ticks -o short.ticks", &[], &["a hang cannot be minimized"]);
}

#[test]
fn a_panic_in_serialize_is_a_fault_at_its_tick() {
    let shell = Shell::new().with_example("awkward");
    shell.write("inputs.txt", "9");
    let recorded = shell.json(1, "run --game unwritable --inputs inputs.txt -o run.ticks", &[]);
    assert_eq!(recorded["crash"]["tick"], 5);
    assert_eq!(shell.verdict(1, "run.ticks")["status"], "reproduces");

    let traced = shell.run("trace run.ticks ticks --from 3", &[]);
    assert_eq!(traced.out, "tick,ticks\n3,3\n4,4\n");
    assert_says(traced.err, "at tick 5 the game panicked while its state was read");
    for command in [
        "export run.ticks --format jsonl",
        "render run.ticks -o run.gif",
        "minimize run.ticks -o short.ticks --seconds 1",
        "explore ticks<0 --game unwritable --ticks 999 -o found.ticks",
        "diff run.ticks --seed 2",
        "verify --deep run.ticks",
    ] {
        let ran = shell.run(command, &[]);
        assert!(ran.code <= 2, "{command}: {}", ran.err);
    }
}
