use bevy::input::ButtonState;
use bevy::input::mouse::MouseMotion;
use bevy::prelude::*;
use tickscope::ReplayOnly;

use super::{Count, Hero, Player};
use crate::headless::HeadlessGame;
use crate::{TickscopePlugin, rng};

const FRAME_RATES: [u32; 3] = [20, 60, 144];

#[derive(Component, Reflect)]
struct Shot(u32);

/// Frames move each new shot to another table, and its random steps depend on the order of the query.
fn shooter(app: &mut App) {
    #[derive(Component)]
    struct Seen;

    let fire = |mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, mut count: ResMut<Count>| {
        count.0 += u32::from(keys.just_pressed(KeyCode::Space));
        commands.spawn((Shot(0), Transform::default()));
    };
    let fly = |mut commands: Commands, shots: Query<(Entity, &mut Shot)>| {
        for (entity, mut shot) in shots {
            shot.0 += rng("flight").int(1..=9) as u32;
            if shot.0 > 40 {
                commands.entity(entity).despawn();
            }
        }
    };
    let notice = |mut commands: Commands, new: Query<Entity, Added<Shot>>| {
        // As sounds do, these take ids in real time.
        commands.spawn_empty();
        for entity in new {
            commands.entity(entity).insert(Visibility::Visible).insert(Seen).remove::<Seen>();
        }
    };
    app.init_resource::<Count>().add_systems(FixedUpdate, (fire, fly).chain()).add_systems(Update, notice);
}

#[test]
fn each_press_reaches_one_tick_and_replays_at_any_frame_rate() {
    for rate in FRAME_RATES {
        let mut player = Player::of(shooter, rate);
        for _ in 0..7 {
            player.tap(KeyCode::Space).frames(rate / 5);
        }
        assert_eq!(player.view()["Count"], 7, "at {rate} frames a second");
        player.verify().unwrap();
    }
}

#[test]
fn the_mouse_and_a_gamepad_replay() {
    fn game(app: &mut App) {
        let steer = |mut hero: Single<&mut Transform, With<Hero>>,
                     window: Single<&Window>,
                     motion: Res<bevy::input::mouse::AccumulatedMouseMotion>,
                     gamepads: Query<&Gamepad>| {
            hero.translation.x += motion.delta.x;
            hero.translation.y = window.cursor_position().map_or(0.0, |cursor| cursor.y / window.height());
            for gamepad in gamepads {
                hero.translation.z += gamepad.left_stick().x;
                hero.scale.x += f32::from(gamepad.just_pressed(GamepadButton::South));
            }
        };
        app.add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Hero, Transform::default())));
        app.add_systems(FixedUpdate, steer);
    }

    for rate in FRAME_RATES {
        let mut player = Player::of(game, rate);
        let world = player.app.world_mut();
        let mut gamepad = Gamepad::default();
        gamepad.analog_mut().set(GamepadAxis::LeftStickX, 0.123_456);
        gamepad.digital_mut().press(GamepadButton::South);
        world.spawn(gamepad);
        world.write_message(MouseMotion { delta: vec2(3.0, 0.0) });
        let mut window = world.query::<&mut Window>().single_mut(world).unwrap();
        window.resolution.set(800.0, 400.0);
        window.set_cursor_position(Some(vec2(10.0, 100.0)));
        player.frames(rate);

        let hero = &player.view()["Hero"]["Transform"];
        assert_eq!(hero["translation"]["x"], 3.0);
        assert_eq!(hero["translation"]["y"], 0.25);
        assert!(hero["translation"]["z"].as_f64().unwrap() > 7.0);
        assert_eq!(hero["scale"]["x"], 2.0);
        player.verify().unwrap();
    }
}

#[derive(States, Reflect, Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Menu,
    Playing,
    Paused,
}

/// Its menus are in `Update`, and its pause stops virtual time.
pub fn with_menus(app: &mut App) {
    let menu = |keys: Res<ButtonInput<KeyCode>>, screen: Res<State<Screen>>, mut next: ResMut<NextState<Screen>>| {
        if keys.just_pressed(KeyCode::Enter) {
            next.set(if *screen == Screen::Playing { Screen::Paused } else { Screen::Playing });
        }
    };
    app.init_state::<Screen>().init_resource::<Count>().add_systems(Update, menu);
    app.add_systems(OnEnter(Screen::Paused), |mut time: ResMut<Time<Virtual>>| time.pause());
    app.add_systems(OnExit(Screen::Paused), |mut time: ResMut<Time<Virtual>>| time.unpause());
    let count = |mut count: ResMut<Count>, time: Res<Time>| count.0 += time.elapsed().as_millis() as u32;
    app.add_systems(FixedUpdate, count.run_if(in_state(Screen::Playing)));
}

#[test]
fn a_menu_and_a_pause_replay() {
    for rate in FRAME_RATES {
        let mut player = Player::of(|app| with_menus(app.register_type_mutable_state::<Screen>()), rate);
        for expected in ["Playing", "Paused", "Playing"] {
            player.frames(7).tap(KeyCode::Enter).frames(10);
            assert_eq!(player.view()["Screen"], expected);
        }
        assert_eq!(player.warnings(), "");
        player.verify().unwrap();
    }
}

#[test]
fn a_tuning_that_is_edited_during_play_replays() {
    #[derive(Resource, Reflect)]
    struct Tuning {
        steps: Vec<u32>,
    }

    let game = |app: &mut App| {
        app.insert_resource(Tuning { steps: vec![1, 2] }).init_resource::<Count>();
        app.add_systems(FixedUpdate, |mut count: ResMut<Count>, tuning: Res<Tuning>| {
            count.0 += tuning.steps.iter().sum::<u32>();
        });
    };
    let mut player = Player::with(TickscopePlugin::new("test", game).tuning::<Tuning>(), 64);
    player.frames(5).app.insert_resource(Tuning { steps: vec![100] });
    assert_eq!(player.frames(2).view()["Count"], 215);
    player.verify().unwrap();
}

#[test]
fn a_game_that_differs_does_not_verify() {
    let game = |app: &mut App| {
        let roll = |mut count: ResMut<Count>| count.0 = crate::report::fresh_seed() as u32;
        app.init_resource::<Count>().add_systems(FixedUpdate, roll);
    };
    let error = Player::of(game, 60).frames(5).verify().unwrap_err().to_string();
    assert!(error.contains("tick 1 is not what was recorded"), "{error}");
}

#[test]
fn a_panic_is_in_the_last_run_and_happens_again() {
    let game = |app: &mut App| {
        let fall = |keys: Res<ButtonInput<KeyCode>>| assert!(!keys.pressed(KeyCode::KeyX), "fell at {}", crate::tick());
        app.add_systems(FixedUpdate, fall);
    };
    let mut player = Player::of(game, 64);
    player.frames(4);
    let played = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| _ = player.tap(KeyCode::KeyX)));
    assert!(played.is_err());
    player.app = App::empty();
    let error = tickscope::verify::<ReplayOnly<HeadlessGame>>(player.file("last-run.ticks")).unwrap_err().to_string();
    assert!(error.contains("reproduces: at tick 5"), "{error}");
    assert!(error.contains("fell at 5"), "{error}");
}

#[test]
fn a_game_that_is_all_in_update_does_not_verify() {
    let game =
        |app: &mut App| _ = app.init_resource::<Count>().add_systems(Update, |mut count: ResMut<Count>| count.0 += 1);
    assert!(Player::of(game, 144).frames(9).verify().is_err());
}

#[test]
fn a_trace_has_gameplay_that_is_still_in_update() {
    let game = |app: &mut App| {
        let count = |mut count: ResMut<Count>, keys: Res<ButtonInput<KeyCode>>| {
            count.0 += u32::from(keys.pressed(KeyCode::KeyA));
        };
        app.init_resource::<Count>().add_systems(Update, count);
    };
    let mut player = Player::with(TickscopePlugin::new("test", game).trace(), 64);
    player.key(KeyCode::KeyA, ButtonState::Pressed).frames(3).tap(KeyCode::F8);
    let trace = std::fs::read_to_string(player.file("bug-1.jsonl")).unwrap();
    assert_eq!(trace.lines().last(), Some(r#"{"tick":4,"Count":3}"#));
}
