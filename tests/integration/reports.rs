//! Bug reports from the command line: verify, minimize, render and export.

use std::fs;

use serde_json::Value;

use super::{ROOT, Shell};

fn shell() -> Shell {
    let shell = Shell::new();
    fs::copy(format!("{ROOT}/sample-sessions/reports/ladder-bug.ticks"), shell.path("bug.ticks")).unwrap();
    shell
}

#[track_caller]
fn verdict(shell: &Shell, code: i32, arguments: &str) -> Value {
    shell.json(code, &format!("verify {arguments}"), &[])["results"][0].clone()
}

#[test]
fn the_ladder_bug_reproduces_is_fixed_or_diverges() {
    let shell = shell();
    assert_eq!(verdict(&shell, 1, "bug.ticks")["status"], "reproduces");
    assert_eq!(verdict(&shell, 0, "bug.ticks --set rules=Standard")["status"], "fixed");
    let lost = verdict(&shell, 1, "bug.ticks --set jump_speed=4");
    assert_eq!(lost["status"], "diverged");
    assert!(lost["message"].as_str().unwrap().contains("from the embedded snapshot of tick 172"), "{lost}");

    for (code, flags) in [(1, ""), (0, "--set rules=Standard"), (125, "--set jump_speed=4"), (125, "--set nonsense=1")]
    {
        assert_eq!(shell.run(&format!("verify bug.ticks --bisect {flags}"), &[]).code, code, "{flags}");
    }
}

#[test]
fn without_its_situation_a_changed_run_is_never_called_fixed() {
    let shell = shell();
    shell.ok("report bug.ticks --given", &[""]);
    assert_eq!(verdict(&shell, 1, "bug.ticks --set rules=Standard")["status"], "diverged");
    shell.refuses("report bug.ticks --failure", &["player.y > 9000"], &["never holds in this run"]);
}

#[test]
fn an_intended_change_is_accepted_but_not_one_that_loses_a_bug() {
    let shell = shell();
    assert_eq!(verdict(&shell, 0, "ladder.ticks --accept --set gravity=0.4")["accepted"], true);
    assert_eq!(verdict(&shell, 0, "ladder.ticks")["status"], "ok");
    assert_eq!(shell.json(0, "info ladder.ticks", &[])["tuning"]["gravity"], 0.4);

    let before = fs::read(shell.path("bug.ticks")).unwrap();
    assert_eq!(verdict(&shell, 1, "bug.ticks --accept --set jump_speed=4")["accepted"], false);
    assert_eq!(fs::read(shell.path("bug.ticks")).unwrap(), before);
    shell.ok("verify bug.ticks --accept --set rules=Standard", &[]);
    assert_eq!(verdict(&shell, 0, "bug.ticks")["status"], "fixed");
}

#[test]
fn a_tester_s_text_stays_text_in_markdown_and_junit() {
    let shell = shell();
    let summary = shell
        .ok("report bug.ticks -o a&b.ticks --title", &["<b>@all</b> *x* [y](z)\n# no", "--expected", "```\n# heading"]);
    assert!(summary.starts_with("### `<b>@all</b>` \\*x\\* \\[y\\]\\(z\\) `#` no\n"), "{summary}");
    assert!(summary.contains("````text\n```\n# heading\n````"));
    assert!(summary.contains("- Verified: `reproduces`"));

    shell.write("broken.ticks", "?");
    assert_eq!(shell.run("verify . --junit out.xml", &[]).code, 2);
    let xml = fs::read_to_string(shell.path("out.xml")).unwrap();
    for part in [r#"tests="5""#, r#"failures="2""#, r#"errors="1""#, "a&amp;b.ticks"] {
        crate::assert_says(&xml, part);
    }
    assert!(!xml.contains("&&"), "{xml}");
}

#[test]
fn a_report_names_no_folder() {
    let shell = shell();
    shell.write("level.ron", "(tiles: [\"..\", \"##\"], player: (0, 0))");
    shell.write("inputs.txt", "5 right");
    shell.ok("run --inputs inputs.txt -o run.ticks --level", &[shell.path("level.ron").to_str().unwrap()]);
    shell.ok("report run.ticks --title odd", &[]);
    let text = shell.ok("export run.ticks --format ron", &[]);
    assert!(text.contains("\"level.ron\""));
    assert!(!text.contains("é and space"));
}

#[test]
fn minimize_finds_a_short_clean_run() {
    let shell = shell();
    let case = format!("{ROOT}/tests/classic/doors-and-keys-1");
    let files = ["inputs.txt", "level.ron", "tuning.ron"].map(|name| format!("{case}/{name}"));
    shell.ok("run -o long.ticks", &["--inputs", &files[0], "--level", &files[1], "--tuning", &files[2]]);
    let ticks = shell.json(0, "minimize long.ticks -o short.ticks", &["player.keys == 1"])["ticks"].as_u64().unwrap();
    assert!(ticks <= 60, "{ticks}");
    assert_eq!(shell.hits("short.ticks", "player.keys == 1"), [[ticks, ticks]]);
    shell.ok("verify short.ticks", &[]);
    // However far it gets in the time, the best so far still reaches the condition.
    shell.ok("minimize long.ticks -o early.ticks --seconds 2", &["player.keys == 1"]);
    assert_eq!(shell.hits("early.ticks", "player.keys == 1").len(), 1);
    assert_eq!(shell.json(1, "minimize long.ticks -o none.ticks", &["player.keys == 9"])["ticks"], Value::Null);
}

#[test]
fn a_range_is_a_session_of_its_own_and_a_report_reads_back_from_text() {
    let shell = shell();
    shell.ok("export bug.ticks --from 200 --to 250 -o part.ticks", &[]);
    let values = |arguments: &str| -> Vec<String> {
        let csv = shell.ok(&format!("trace {arguments} player.y patrols[0].x"), &[]);
        csv.lines().map(|line| line.split_once(',').unwrap().1.to_owned()).collect()
    };
    assert_eq!(values("part.ticks"), values("bug.ticks --from 200 --to 250"));
    assert_eq!(verdict(&shell, 1, "part.ticks")["first_tick"], 32);

    for name in ["bug", "part"] {
        let text = shell.ok(&format!("export {name}.ticks --format ron"), &[]);
        shell.write("text.ron", &text);
        shell.ok("export text.ron -o back.ticks", &[]);
        assert_eq!(shell.ok("export back.ticks --format ron", &[]), text);
        assert_eq!(verdict(&shell, 1, "back.ticks")["status"], "reproduces");
    }
}

#[test]
fn a_gif_has_a_frame_for_each_tick_and_ends_on_the_png() {
    let shell = shell();
    shell.ok("render ladder.ticks --from 209 --to 220 --width 320 -o jump.gif", &[]);
    shell.ok("render ladder.ticks --tick 220 --width 320 -o top.png", &[]);
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(fs::File::open(shell.path("jump.gif")).unwrap()).unwrap();
    let width = usize::from(decoder.width());
    let mut shown = vec![[0; 4]; 320 * usize::from(decoder.height())];
    let mut delays = Vec::new();
    let mut first = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        for (index, pixel) in frame.buffer.as_chunks::<4>().0.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            let row = index / usize::from(frame.width);
            let column = index % usize::from(frame.width);
            shown[(row + usize::from(frame.top)) * width + column + usize::from(frame.left)] = *pixel;
        }
        first = if delays.is_empty() { shown.clone() } else { first };
        delays.push(frame.delay);
    }
    assert_eq!((delays.len(), delays[..9].iter().sum::<u16>()), (12, 30));

    let mut png =
        png::Decoder::new(std::io::Cursor::new(fs::read(shell.path("top.png")).unwrap())).read_info().unwrap();
    let mut exact = vec![0; png.output_buffer_size().unwrap()];
    png.next_frame(&mut exact).unwrap();
    let far_off =
        |picture: &[[u8; 4]]| picture.as_flattened().iter().zip(&exact).filter(|(a, b)| a.abs_diff(**b) > 90).count();
    assert!(far_off(&shown) * 4 < far_off(&first), "{} against {}", far_off(&shown), far_off(&first));
    shell.refuses("render ladder.ticks -o a.jpg", &[], &[".png or .gif"]);
}
