//! Each mechanic of the platformer's Standard rules, by input script.

use super::Shell;

const HALL: &str = "tiles: ['............', '............', '............', '............', '............', '############'], player: (1, 4)";

/// Single quotes stand for double ones.
fn ron(fields: &str) -> String {
    format!("({})", fields.replace('\'', "\""))
}

fn play(level: &str, script: &str, flags: &str) -> Shell {
    let shell = Shell::new();
    shell.write("level.ron", ron(level));
    shell.record(script, &format!("--level level.ron {flags}"));
    shell
}

fn hall(more: &str, script: &str) -> Shell {
    play(&format!("{HALL}, {more}"), script, "")
}

impl Shell {
    #[track_caller]
    pub fn first(&self, condition: &str) -> u64 {
        self.hits("run.ticks", condition).first().unwrap_or_else(|| panic!("`{condition}` never holds"))[0]
    }

    #[track_caller]
    pub fn never(&self, condition: &str) {
        assert_eq!(self.hits("run.ticks", condition), [[0; 2]; 0], "{condition}");
    }
}

#[test]
fn slopes_are_walked_up_and_down_without_leaving_the_ground() {
    let hill = "tiles: ['.........', '..../`...', '.../##`..', '#########'], player: (1, 2)";
    for flags in ["", "--set max_speed=7 --set ground_acceleration=7"] {
        let shell = play(hill, "60 right\n70 left", flags);
        shell.never("player.motion == Fall");
        assert!(shell.first("player.y == 11") < shell.first("player.x == 174 && player.y == 51"));
        assert!(shell.first("player.x == 6 && player.y == 51") > 60);
    }
    let cliff = play("tiles: ['.....', './...', '#####'], player: (4, 1)", "40 left", "");
    cliff.first("tick == 40 && player.x == 46 && player.y == 31");
    play(hill, "14 right\n1 jump\n40", "").first("tick == 55 && player.surface == Slope && player.motion == Idle");
}

#[test]
fn a_shuttle_carries_its_rider_and_a_lift_moves_only_when_stood_on() {
    let level = |route: &str| {
        format!(
            "tiles: ['......', '......', '......', '......'], player: (0, 2), platforms: [(from: (0, 3), width: 1, speed: 1, {route})]"
        )
    };
    let shuttle = play(&level("to: (4, 2)"), "200", "");
    assert!(
        shuttle.first("abs(player.x - 90) < 0.01 && player.y == 31")
            < shuttle.first("tick > 150 && abs(player.x - 10) < 0.01")
    );
    shuttle.never("player.motion == Fall");

    let lift = hall(
        "platforms: [(from: (3, 5), to: (3, 2), width: 2, speed: 2, kind: Lift)]",
        "30\n14 right\n60\n30 right\n80",
    );
    assert!(lift.first("platforms[0].y < 100") > 30);
    assert!(lift.first("player.y == 31") < lift.first("platforms[0].motion == Back"));
    lift.first("tick == 214 && platforms[0].y == 100 && player.y == 91");
}

#[test]
fn a_gate_needs_all_its_keys_and_an_exit_leads_on_and_then_wins() {
    let level = |keys: &str| {
        format!(
            "tiles: ['......D..', '#########'], player: (2, 0), keys: [{keys}], gates: [(at: (6, 0), keys: 2)], exit: (8, 0), next: 'two.ron'"
        )
    };
    let shell = Shell::new();
    shell.write("one.ron", ron(&level("(at: (3, 0)), (at: (0, 0))")));
    shell.write("two.ron", ron(&format!("{HALL}, exit: (5, 4)")));
    shell.record("50 right\n50 left\n120 right", "--level one.ron");
    std::fs::remove_file(shell.path("two.ron")).unwrap();
    shell.first("tick == 50 && player.x == 114 && player.keys == 1");
    assert!(shell.first("event(gate)") > 100);
    shell.first("stage == 1 && player.x == 30 && player.keys == 2 && !won");
    shell.first("won && stage == 1");

    shell.write("two.ron", ron(&level("(at: (3, 0)), (at: (0, 0))")));
    shell.refuses("check one.ron", &[], &["more than 64 levels"]);
    shell.write("one.ron", ron(&level("(at: (3, 0))")));
    shell.refuses("check one.ron", &[], &["needs 2 keys"]);
}

#[test]
fn a_patrol_kills_on_touch_is_stomped_from_above_and_turns_after_a_pause() {
    hall("patrols: [(at: (4, 4), speed: -1)]", "60").first("event(died, e => e.cause == \"a patrol\")");
    let stomp = hall("patrols: [(at: (4, 4), speed: 0)]", "3 right\n1 right jump\n20 right\n30");
    stomp.first("event(killed, e => e.how == \"stomped\") && player.vy < 0 && patrols[0].motion == Dead");
    stomp.never("player.deaths > 0");
    let walk = hall("patrols: [(at: (10, 4), speed: 2)]", "80");
    let order = ["patrols[0].motion == Pause && rng.draws == 1", "patrols[0].motion == Turn", "patrols[0].x < 200"]
        .map(|step| walk.first(step));
    assert!(order.is_sorted(), "{order:?}");
    assert!((10..=39).contains(&(order[1] - order[0])), "{order:?}");
}

#[test]
fn a_hazard_kills_and_coins_can_come_back() {
    let shell = play(
        "tiles: ['....*..', '#######'], player: (0, 0), coins: [(2, 0), (6, 0)], coins_reset_on_death: true",
        "45 right",
        "",
    );
    assert!(
        shell.first("event(died, e => e.cause == \"a hazard\")") < shell.first("player.coins == 2 && player.x < 60")
    );
}

#[test]
fn control_switches_by_key_or_click_and_the_entity_obeys() {
    let others = "patrols: [(at: (8, 4), speed: 1)], bats: [(10, 0)]";
    let shell =
        hall(others, "5 next\n30 left\n1 next\n20 down\n1 previous\n1\n1 previous\n5 right\n1 pick pointer=(210, 35)");
    shell.first("tick == 5 && pilots[0].entity == Patrol && patrols[0].motion == Pause");
    shell.first("tick == 35 && patrols[0].x < 150 && player.x == 30");
    shell.first("tick == 56 && pilots[0].entity == Bat && bats[0].y > 25");
    shell.first("tick == 64 && pilots[0].entity == Player && player.x > 30");
    shell.first("tick == 65 && pilots[0].entity == Bat");
    assert!(shell.ok("export run.ticks --format inputs", &[]).starts_with("5 next\n30 left\n"));
}

#[test]
fn one_chase_serves_the_bat_and_the_missile() {
    let bat = hall("bats: [(6, 1)]", "20\n14 right\n200");
    assert!(bat.first("bats[0].motion == Fly") > 20);
    assert!(bat.first("event(died, e => e.cause == \"a bat\")") > 34);

    let guided = hall("bats: [(8, 0)]", "1 fire\n80 pointer=(170, 11)");
    guided.first("event(killed, e => e.how == \"shot\") && missiles[0].motion == Blast");
    hall("bats: [(8, 0)]", "1 fire\n80").never("missiles[0].motion == Fly && missiles[0].y != 91");
    let steered = hall("coins: []", "1 fire\n1 next\n10 up\n130");
    assert!(
        steered.first("pilots[0].entity == Missile && missiles[0].y < 80")
            < steered.first("entered(pilots[0].entity, Player)")
    );
}

#[test]
fn the_jetpack_is_a_second_machine_that_burns_fuel_and_refills_on_the_ground() {
    let shell = hall("jetpack: (2, 4)", "5 jet\n6 right\n60 jet\n120");
    shell.never("tick <= 11 && player.y < 91");
    let steps = [
        "Burning && player.motion == Jump",
        "Empty && player.y < -40",
        "Empty && player.motion == Fall",
        "Refuelling",
        "Ready && tick > 71 && player.jetpack.fuel == 45",
    ];
    assert!(steps.map(|step| shell.first(&format!("player.jetpack.burner == {step}"))).is_sorted());
}

#[test]
fn two_players_move_apart_and_cannot_take_the_same_patrol() {
    let shell =
        play(&format!("{HALL}, patrols: [(at: (9, 4), speed: 1)]"), "10 right | left\n1 next | next", "--players 2");
    shell.first("tick == 11 && players[0].x > 50 && players[1].x == 6 && pilots[0].entity == Patrol && pilots[1].entity == Player");
}
