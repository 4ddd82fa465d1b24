use bevy::prelude::*;
use serde_json::json;

use super::{Count, Hero, Player};

#[derive(Component)]
struct Solid;

#[derive(Component)]
struct Wall;

#[derive(Component, Reflect)]
enum Mood {
    Calm,
    Chasing { prey: Entity, patience: Option<std::time::Duration> },
}

#[test]
fn entities_are_named_by_name_or_by_their_rarest_marker() {
    let game = |app: &mut App| {
        let spawn = |mut commands: Commands| {
            let prey = commands.spawn((Hero, Solid)).id();
            commands.spawn_batch([(Wall, Solid), (Wall, Solid)]);
            commands.spawn((Name::new("Big bad wolf"), Mood::Chasing { prey, patience: Some(default()) }));
            commands.spawn_batch([1, 2].map(|number| (Name::new(format!("Pig {number}")), Mood::Calm)));
            commands.spawn((Camera2d, Hero));
        };
        app.init_resource::<Count>().add_systems(Startup, spawn);
    };
    let expected = json!({
        "Count": 0,
        "Big_bad_wolf": {"Name": "Big bad wolf", "Mood": {"Chasing": {"prey": "Hero", "patience": 0.0}}},
        "Hero": {"Solid": true},
        "Pig": [{"id": 0, "Name": "Pig 1", "Mood": "Calm"}, {"id": 1, "Name": "Pig 2", "Mood": "Calm"}],
        "Wall": [{"id": 0, "Solid": true}, {"id": 1, "Solid": true}],
    });
    assert_eq!(Player::of(game, 64).view(), expected);
}

#[test]
fn an_entity_keeps_its_path_as_others_come_and_go() {
    let game = |app: &mut App| {
        let change = |mut commands: Commands, walls: Query<Entity, With<Wall>>| {
            let walls: Vec<_> = walls.iter().collect();
            commands.entity(walls[0]).despawn();
            commands.entity(walls[1]).insert(Solid);
            commands.spawn(Wall);
            commands.spawn(Hero);
        };
        app.add_systems(Startup, |mut commands: Commands| {
            commands.spawn_batch([Wall, Wall]);
            commands.spawn(Hero);
        });
        app.add_systems(FixedUpdate, change);
    };
    let walls = json!([{"id": 1, "Solid": true}, {"id": 2, "Solid": false}]);
    assert_eq!(Player::of(game, 64).frames(1).view(), json!({"Hero": {}, "Hero_others": [{"id": 0}], "Wall": walls}));
}

#[test]
fn what_only_frames_change_is_left_out() {
    #[derive(Component, Reflect)]
    struct Blink(f32);

    #[derive(Component)]
    struct Spark;

    let game = |app: &mut App| {
        app.add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Hero, Blink(0.0), Transform::default())));
        let walk = |mut commands: Commands, mut hero: Single<&mut Transform, With<Hero>>| {
            hero.translation.x += 1.0;
            commands.spawn((Spark, *hero.as_ref()));
        };
        let blink = |mut blink: Single<&mut Blink>, time: Res<Time>| blink.0 += time.delta_secs();
        let rise = |sparks: Query<&mut Transform, With<Spark>>, time: Res<Time>| {
            for mut spark in sparks {
                spark.translation.y += time.delta_secs();
            }
        };
        app.add_systems(FixedUpdate, walk).add_systems(Update, (blink, rise));
    };
    let mut player = Player::of(game, 144);
    let view = player.frames(30).view();
    assert_eq!(view.as_object().unwrap().keys().collect::<Vec<_>>(), ["Hero"]);
    assert_eq!(view["Hero"].as_object().unwrap().keys().collect::<Vec<_>>(), ["Transform"]);
    assert!(player.warnings().contains("only frames change them: `Blink`."), "{}", player.warnings());
    player.verify().unwrap();
}
