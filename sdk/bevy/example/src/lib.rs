//! A small game in Bevy's own style. Only its random numbers come from Tickscope.

use bevy::prelude::*;
use tickscope_bevy::rng;

const HALF_WIDTH: f32 = 400.0;
const GROUND: f32 = -260.0;
const BRANCHES: f32 = 260.0;
const BASKET_SIZE: Vec2 = Vec2::new(110.0, 24.0);
const APPLE_SIZE: Vec2 = Vec2::splat(22.0);
const MISSES_ALLOWED: u32 = 5;

#[derive(Resource, Reflect)]
pub struct Tuning {
    #[reflect(@100.0..=900.0_f32)]
    basket_speed: f32,
    #[reflect(@50.0..=1000.0_f32)]
    gravity: f32,
    #[reflect(@0.1..=3.0_f32)]
    seconds_between_apples: f32,
}

#[derive(States, Reflect, Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Phase {
    #[default]
    Waiting,
    Playing,
}

#[derive(Resource, Reflect, Default)]
struct Score {
    caught: u32,
    missed: u32,
}

#[derive(Component)]
struct Basket;

#[derive(Component, Reflect)]
enum Apple {
    Ripening(f32),
    Falling { speed: f32 },
}

#[derive(Component)]
struct ScoreText;

#[derive(Message, Reflect)]
struct Landed {
    in_basket: bool,
}

#[derive(Event, Reflect)]
struct GameOver {
    caught: u32,
}

pub fn game(app: &mut App) {
    let play = (move_basket, grow_apples, drop_apples, land_apples, keep_score).chain();
    app.insert_resource(Tuning { basket_speed: 450.0, gravity: 300.0, seconds_between_apples: 0.8 })
        .insert_resource(ClearColor(Color::srgb(0.55, 0.76, 0.92)))
        .init_resource::<Score>()
        .init_state::<Phase>()
        .add_message::<Landed>()
        .register_type::<Messages<Landed>>()
        .add_observer(end_game)
        .add_systems(Startup, plant_orchard)
        .add_systems(OnEnter(Phase::Playing), |mut score: ResMut<Score>| *score = Score::default())
        .add_systems(
            FixedUpdate,
            (start.run_if(in_state(Phase::Waiting)), play.run_if(in_state(Phase::Playing))).chain(),
        )
        .add_systems(Update, show_score);
}

fn plant_orchard(mut commands: Commands) {
    let band = |color, y| (Sprite::from_color(color, vec2(4.0 * HALF_WIDTH, 120.0)), Transform::from_xyz(0.0, y, -1.0));
    commands.spawn(Camera2d);
    commands.spawn(band(Color::srgb(0.18, 0.45, 0.2), BRANCHES + 40.0));
    commands.spawn(band(Color::srgb(0.4, 0.62, 0.27), GROUND - 60.0));
    commands.spawn((
        Basket,
        Sprite::from_color(Color::srgb(0.5, 0.3, 0.12), BASKET_SIZE),
        Transform::from_xyz(0.0, GROUND, 1.0),
    ));
    commands.spawn((ScoreText, Text2d::default(), Transform::from_xyz(0.0, GROUND - 60.0, 2.0)));
}

fn start(keys: Res<ButtonInput<KeyCode>>, mut next: ResMut<NextState<Phase>>) {
    if keys.pressed(KeyCode::Space) {
        next.set(Phase::Playing);
    }
}

fn move_basket(
    mut basket: Single<&mut Transform, With<Basket>>,
    keys: Res<ButtonInput<KeyCode>>,
    gamepads: Query<&Gamepad>,
    tuning: Res<Tuning>,
    time: Res<Time>,
) {
    let by_keys = f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    let by_stick: f32 = gamepads.iter().map(|gamepad| gamepad.left_stick().x).sum();
    let step = (by_keys + by_stick) * tuning.basket_speed * time.delta_secs();
    basket.translation.x = (basket.translation.x + step).clamp(-HALF_WIDTH, HALF_WIDTH);
}

fn grow_apples(mut commands: Commands, mut until_next: Local<f32>, tuning: Res<Tuning>, time: Res<Time>) {
    *until_next -= time.delta_secs();
    if *until_next > 0.0 {
        return;
    }
    *until_next = tuning.seconds_between_apples;
    let x = rng("apples").between(-1.0..1.0) as f32 * HALF_WIDTH;
    let sprite = Sprite::from_color(Color::srgb(0.85, 0.15, 0.12), APPLE_SIZE);
    commands.spawn((
        Apple::Ripening(0.0),
        sprite,
        Transform::from_xyz(x, BRANCHES, 0.0),
        DespawnOnExit(Phase::Playing),
    ));
}

fn drop_apples(apples: Query<(&mut Apple, &mut Transform)>, tuning: Res<Tuning>, time: Res<Time>) {
    for (mut apple, mut transform) in apples {
        match &mut *apple {
            Apple::Ripening(ripeness) if *ripeness < 1.0 => *ripeness += time.delta_secs(),
            Apple::Ripening(_) => *apple = Apple::Falling { speed: 0.0 },
            Apple::Falling { speed } => {
                *speed += tuning.gravity * time.delta_secs();
                transform.translation.y -= *speed * time.delta_secs();
                transform.rotate_z(2.0 * time.delta_secs());
            }
        }
    }
}

fn land_apples(
    mut commands: Commands,
    apples: Query<(Entity, &Transform), With<Apple>>,
    basket: Single<&Transform, With<Basket>>,
    mut landed: MessageWriter<Landed>,
) {
    for (apple, transform) in apples.iter().filter(|(_, transform)| transform.translation.y < GROUND) {
        let in_basket = (transform.translation.x - basket.translation.x).abs() < (BASKET_SIZE.x + APPLE_SIZE.x) / 2.0;
        landed.write(Landed { in_basket });
        commands.entity(apple).despawn();
    }
}

fn keep_score(mut commands: Commands, mut landed: MessageReader<Landed>, mut score: ResMut<Score>) {
    for apple in landed.read() {
        if apple.in_basket { score.caught += 1 } else { score.missed += 1 }
    }
    if score.missed >= MISSES_ALLOWED {
        commands.trigger(GameOver { caught: score.caught });
    }
}

fn end_game(game_over: On<GameOver>, mut next: ResMut<NextState<Phase>>) {
    info!("Game over, with {} caught", game_over.caught);
    next.set(Phase::Waiting);
}

fn show_score(mut text: Single<&mut Text2d, With<ScoreText>>, score: Res<Score>, phase: Res<State<Phase>>) {
    let hint = if *phase == Phase::Waiting { ". Space starts." } else { "" };
    text.0 = format!("{} caught, {} missed{hint}", score.caught, score.missed);
}
