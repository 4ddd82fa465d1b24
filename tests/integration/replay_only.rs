//! Games that are shown by a view, linked and as children.

use crate::{Shell, assert_says, example};

const BOTH_WAYS: [&str; 2] = ["", "--project game.ron"];

fn shell() -> Shell {
    let shell = Shell::new().with_example("served");
    shell.write_project("game", &example("served"), "");
    shell
}

#[test]
fn raw_input_is_recorded_searched_exported_and_minimized() {
    let shell = shell();
    let script = "3 key=Enter key=W\n1 text=\"a | \\\"b\\\" # é\"\n2 motion=(1.5, -2) wheel=(0, 3) dt=0.25\n70\n";
    for flag in BOTH_WAYS {
        shell.record(script, &format!("--game typist {flag}"));
        let hits = |condition| shell.hits(&format!("run.ticks {flag}"), condition);
        assert_eq!(shell.ok("export run.ticks --format inputs", &[]), script);
        assert_eq!(hits("input.key.w && serial > 1"), [[2, 3]]);
        assert_eq!(hits("input.text == page && page == 'a | \"b\" # é'"), [[4, 4]]);
        assert_eq!(hits("input.motion.y == -2 && input.wheel.y == 3 && input.dt == 0.25"), [[5, 6]]);
        assert_eq!(hits("look[0] == 3 && scroll == 6 && seconds == 4.5"), [[6, 6]]);

        shell.write("run.ron", shell.ok("export run.ticks --format ron", &[]));
        shell.ok(&format!("verify --deep run.ticks run.ron {flag}"), &[]);
        shell.ok(&format!("minimize run.ticks serial==2 -o short.ticks {flag}"), &[]);
        assert_eq!(shell.ok("export short.ticks --format inputs", &[]), "2 key=Enter\n");
        shell.ok(&format!("render run.ticks --to 9 -o run.gif {flag}"), &[]);
    }
    shell.refuses("run --game fragile --inputs inputs.txt -o run.ticks", &[], &["inputs.txt, line 1", "raw input"]);
}

#[test]
fn explore_tries_the_usual_keys_on_a_game_that_declares_none() {
    let shell = shell();
    shell.ok("explore serial>=3 --game typist -o far.ticks", &[]);
    assert_says(shell.ok("export far.ticks --format inputs", &[]), "key=Enter");
}

#[test]
fn a_games_warning_and_the_stage_that_differs_are_reported() {
    let shell = shell();
    for flag in BOTH_WAYS {
        shell.record("5\n3 key=Clock", &format!("--game typist {flag}"));
        let ran = shell.run(&format!("verify --deep run.ticks {flag}"), &[]);
        assert_says(ran.out, "two runs first differ after timing");
        assert_eq!(ran.err.matches("The clock does not replay.").count(), 1);
    }
}

#[test]
fn a_game_in_statics_gets_a_process_for_each_copy() {
    let shell = shell();
    shell.write("faster.ron", "1");
    shell.record("300", "--game global --project game.ron");
    shell.ok("verify --deep run.ticks --project game.ron", &[]);
    assert_eq!(shell.json(1, "diff run.ticks --tuning faster.ron --project game.ron", &[])["first_tick"], 1);
    shell.refuses("diff run.ticks --tuning faster.ron", &[], &["--project"]);
}

#[test]
fn worker_threads_draw_and_report_and_a_view_hides_the_state() {
    let shell = shell();
    for flag in BOTH_WAYS {
        shell.record("200", &format!("--game flock {flag}"));
        let condition = "rng.draws == 2 && event(flew, e => e.bird == 'second') && total > prev(total) + 1";
        assert_eq!(shell.hits(&format!("run.ticks {flag}"), condition), [[1, 200]]);
        assert_says(shell.run(&format!("find run.ticks len(birds)>0 {flag}"), &[]).err, "`birds` was never present");
        shell.ok(&format!("export run.ticks --from 150 -o clip.ticks {flag}"), &[]);
        shell.ok(&format!("verify --deep run.ticks clip.ticks {flag}"), &[]);
    }
}
