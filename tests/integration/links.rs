//! What `link` prints. The window's tests and the browser's open such links.

use crate::{Shell, assert_says};

const VIEWER: &str = "--viewer https://example.com/viewer/";

const RUNNING: [&str; 8] = ["right", "left", "right, jump", "left, jump", "up", "down", "jump", ""];
const DRIVING: [&str; 5] = ["throttle", "throttle, steer=1", "throttle, steer=-1", "brake", "throttle, jump"];

/// Two changes of keys in every twelve ticks.
fn busy_play(moves: &[&str], ticks: usize) -> String {
    let mut random = fastrand::Rng::with_seed(4);
    let runs = (0..ticks / 12).map(|_| (random.usize(2..=10), [(); 2].map(|()| moves[random.usize(..moves.len())])));
    runs.map(|(first, [a, b])| format!("{first} {a}\n{} {b}\n", 12 - first)).collect()
}

#[test]
fn a_report_after_a_minute_on_a_built_in_level_is_under_8000_characters() {
    let shell = Shell::new();
    let (running, driving) = (busy_play(&RUNNING, 1_800), busy_play(&DRIVING, 3_600));
    for (level, play) in [
        ("Meadow", &running),
        ("Mine", &running),
        ("Tower", &running),
        ("Speedway", &driving),
        ("Switchback", &driving),
    ] {
        shell.record(play, &format!("--level #{level}"));
        shell.ok("report run.ticks --title", &["The player is stuck in the wall by the door"]);
        let url = shell.json(0, &format!("link run.ticks {VIEWER}"), &[])["url"].as_str().unwrap().to_owned();
        assert!(url.starts_with("https://example.com/viewer/#run=") && url.len() < 8_000, "{level}: {}", url.len());
    }
}

#[test]
fn a_run_that_is_too_long_is_refused_with_the_ways_that_work() {
    let shell = Shell::new();
    shell.record(&busy_play(&RUNNING, 150_000), "--level #Tower --set rules=Classic");
    shell.refuses(&format!("link run.ticks {VIEWER}"), &[], &["the limit is 32000", "--clip", "--file-at"]);
    let clip = shell.run(&format!("link run.ticks {VIEWER} --clip --tick 1000"), &[]);
    assert!(clip.out.contains("#tick=90&run=") && clip.out.len() < 8_000, "{}", clip.err);
    let by_url = shell.ok(&format!("link run.ticks {VIEWER} --tick 7 --file-at https://example.com/a?b=c&d"), &[]);
    assert_eq!(by_url, "https://example.com/viewer/#tick=7&file=https://example.com/a%3Fb%3Dc%26d\n");
}

#[test]
fn the_viewer_is_the_flags_or_the_projects() {
    let shell = Shell::new();
    shell.refuses("link ladder.ticks", &[], &["--viewer"]);
    shell.refuses("link ladder.ticks --viewer example.com", &[], &["`example.com` is not a web address"]);
    shell.refuses(&format!("link ladder.ticks {VIEWER} --tick 999"), &[], &["no tick 999"]);
    shell.refuses("info https://example.com/#run=1", &[], &["A link opens in the window"]);
    shell.write("tickscope.ron", r#"(viewer: "http://example.com/own/#old")"#);
    assert_says(shell.ok("link ladder.ticks --project . --tick 3", &[]), "http://example.com/own/#tick=3&run=");
}

#[test]
fn a_game_that_cannot_be_restored_links_its_views() {
    let shell = Shell::new().with_example("served");
    shell.record("200 key=A", "--game typist");
    assert_says(shell.run(&format!("link run.ticks {VIEWER}"), &[]).err, "The link holds the views of ticks");
}
