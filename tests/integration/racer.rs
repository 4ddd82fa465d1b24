//! The racer, by input script.

use std::fs;

use super::Shell;

/// Two long straights 200 apart. The first begins at the line and runs to the right.
fn oval(first_straight: &str) -> String {
    format!(
        "(name: \"Oval\", laps: 2, par_seconds: 60, width: 120, slot: 2, segments: [{first_straight}, \
         (to: (900, 200), bend: 180), (to: (-300, 200)), (to: (-300, 0), bend: 180), (to: (0, 0))])"
    )
}

fn race(first_straight: &str, script: &str, flags: &str) -> Shell {
    let shell = Shell::new();
    shell.write("oval.ron", oval(first_straight));
    shell.record(&format!("90\n{script}"), &format!("--game racer --level oval.ron {flags}"));
    shell
}

const PLAIN: &str = "(to: (900, 0))";

#[test]
fn the_tyre_grips_in_a_gentle_turn_and_slides_in_a_hard_one_or_on_ice() {
    race(PLAIN, "120 throttle\n15 throttle steer=0.4", "").never("car.motion == Slide");
    race(PLAIN, "120 throttle\n15 throttle steer=1", "").first("car.motion == Slide");
    race("(to: (900, 0), surface: Ice)", "120 throttle\n25 throttle steer=0.5", "").first("car.motion == Slide");
}

#[test]
fn a_crooked_landing_costs_speed() {
    let straight = race(PLAIN, "120 throttle\n1 jump\n70", "");
    straight.never("car.motion == Slide");
    straight.first("tick == 281 && car.speed > 2.5");
    let crooked = race(PLAIN, "120 throttle\n1 jump\n28 steer=1\n42", "");
    crooked.first("entered(car.motion, Slide) && prev(car.motion) == Air");
    crooked.first("tick == 281 && car.speed < 1");
}

#[test]
fn a_gap_is_jumped_and_a_fall_returns_to_the_last_segment_touched() {
    let gap = "(to: (400, 0)), (to: (470, 0), surface: Gap), (to: (900, 0))";
    let jumped = race(gap, "135 throttle\n1 jump\n60 throttle", "");
    jumped.never("car.motion == Air && car.segment != 0");
    jumped.first("car.segment == 2 && car.falls == 0");
    let fell = race(gap, "220 throttle", "");
    assert!(
        fell.first("event(fell)") < fell.first("car.falls == 1 && car.segment == 0 && car.speed == 0 && car.x < 200")
    );
}

#[test]
fn a_jump_cuts_across_to_a_later_segment() {
    let cut = race(
        PLAIN,
        "100 throttle\n10 throttle steer=1\n1 jump\n60",
        "--set grip=1 --set turn_rate=0.157 --set jump_speed=2.6",
    );
    cut.first("car.segment == 2 && prev(car.segment) == 0 && prev(car.motion) == Air && car.falls == 0");
}

#[test]
fn laps_come_from_the_segments_and_reversing_over_the_line_gains_none() {
    let shell = race(PLAIN, "2400", "--set autopilot=true");
    assert!(
        shell.first("event(lap) && car.lap == 2 && car.segment == 0")
            < shell.first("event(finished) && race.place == 1")
    );
    let cheat = race(PLAIN, "40 throttle\n120 brake\n120 throttle", "");
    cheat.first("tick > 200 && car.progress < 0");
    cheat.never("car.lap > 1");
}

#[test]
fn no_car_is_best_on_both_tracks() {
    let shell = Shell::new();
    let winner = |track: &str| {
        let finish = |car: &&str| {
            shell.record("3600", &format!("--game racer --level #{track} --preset {car} --set autopilot=true"));
            shell.first("event(finished)")
        };
        ["Rally", "Dart", "Rocket"].into_iter().min_by_key(finish).unwrap()
    };
    assert_eq!([winner("Speedway"), winner("Switchback")], ["Rocket", "Dart"]);
}

#[test]
fn a_kept_run_is_a_ghost_whatever_the_tuning_until_the_track_changes() {
    let shell = race(PLAIN, "2400", "--set autopilot=true --library kept");
    let path = |file: &str, who: &str| -> Vec<f64> {
        let csv = shell.ok(&format!("trace {file} {who}.x {who}.y --from 100 --to 1200"), &[]);
        csv.lines().skip(1).flat_map(|line| line.split(',').skip(1)).map(|number| number.parse().unwrap()).collect()
    };
    let driven = path("run.ticks", "car");
    shell.write("oval.ron", oval(PLAIN).replace("slot: 2", "slot: 5"));
    shell.record("1300", "--game racer --level oval.ron --library kept --preset Rocket");
    assert!(driven.iter().zip(path("run.ticks", "ghosts[0]")).all(|(car, ghost)| (car - ghost).abs() < 1.5));
    shell.first("race.place == 2");

    shell.write("inputs.txt", "5000");
    let slow = shell.ok("run --game racer --level oval.ron --library kept --inputs inputs.txt -o slow.ticks --set autopilot=true --set power=0.018", &[]);
    assert!(slow.contains("over the par of 60 s"), "{slow}");
    assert!(fs::read_dir(shell.path("kept/oval")).unwrap().count() == 1, "{slow}");

    shell.write("oval.ron", oval("(to: (900, 0), surface: Dirt)"));
    let changed = shell.run("run --game racer --level oval.ron --library kept --inputs inputs.txt -o other.ticks", &[]);
    assert!(changed.err.contains("the track has changed"), "{}", changed.err);
    fs::remove_dir_all(shell.path("kept")).unwrap();
    shell.ok("verify run.ticks", &[]);
}

#[test]
fn the_seed_deals_eight_ghosts_of_mixed_pace_in_under_fifty_kilobytes() {
    let shell = Shell::new();
    let deal = |seed: u32| {
        shell.record("4400", &format!("--game racer --seed {seed}"));
        [0, 1, 2, 3, 4, 5, 6, 7].map(|ghost| shell.first(&format!("ghosts[{ghost}].motion == Finished")))
    };
    let mut finishes = deal(1);
    assert!(fs::metadata(shell.path("run.ticks")).unwrap().len() < 50_000);
    shell.never("car.speed > 0 || len(ghosts) != 8");
    assert!(deal(1) == finishes);
    assert!(deal(2) != finishes);
    finishes.sort();
    assert!(finishes[1] + 60 < finishes[3], "{finishes:?}");
    assert!(finishes[3] + 60 < finishes[7], "{finishes:?}");
}

#[test]
fn a_ghost_that_is_shot_spins_off_in_a_straight_line() {
    let shell = Shell::new();
    shell.write(
        "track.ron",
        fs::read_to_string(format!("{}/levels/racer/speedway.ron", super::ROOT))
            .unwrap()
            .replace("laps:", "slot: 8, laps:"),
    );
    shell.record("90\n1 fire\n900", "--game racer --level track.ron");
    let bend = "abs(ghosts[4].y - prev(ghosts[4].y) - prev(ghosts[4].y - prev(ghosts[4].y))) > 0.000001";
    assert!(shell.first("event(hit, e => e.ghost == 4)") < shell.first("ghosts[4].motion == Out"));
    shell.never(&format!("held(ghosts[4].motion == Spinning, 3) && {bend}"));
}

#[test]
fn explore_and_minimize_work_on_the_racer() {
    let shell = Shell::new();
    shell.write("oval.ron", oval(PLAIN));
    let found = shell.json(0, "explore --game racer --level oval.ron -o far.ticks", &["car.progress > 150"])["ticks"]
        .as_u64()
        .unwrap();
    let shortest =
        shell.json(0, "minimize far.ticks -o short.ticks", &["car.progress > 150"])["ticks"].as_u64().unwrap();
    assert!(shortest < found, "{found} to {shortest}");
    assert!(shortest > 150, "{found} to {shortest}");
}

#[test]
fn a_bad_track_is_refused_and_absurd_tuning_does_no_harm() {
    let shell = Shell::new();
    shell.write("bad.ron", oval("(to: (0, 0))"));
    shell.refuses(
        "check bad.ron --game racer",
        &[],
        &["bad.ron, line 1", "segment 0, counted from 0, ends where it begins"],
    );
    for field in ["power", "drag", "grip", "turn_rate", "gravity", "jump_speed"] {
        for value in ["NaN", "1e308", "-5"] {
            shell.record(
                "100 throttle\n20 throttle steer=1 fire\n1 jump\n60 brake",
                &format!("--game racer --set {field}={value}"),
            );
        }
    }
    shell.ok("render run.ticks -o end.png --width 160", &[]);
}
