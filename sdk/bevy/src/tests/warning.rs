use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;

use super::replaying::with_menus;
use super::{Count, Hero, Player};
use crate::TickscopePlugin;

fn add(mut count: ResMut<Count>) {
    count.0 += 1;
}

fn double(mut count: ResMut<Count>) {
    count.0 = count.0.wrapping_mul(2);
}

#[track_caller]
fn assert_warns(game: fn(&mut App), expected: &str) {
    let warnings = Player::of(game, 60).tap(KeyCode::Enter).frames(5).warnings();
    assert!(warnings.contains(expected), "{warnings}");
}

#[test]
fn a_sound_game_gets_no_warning() {
    let game = |app: &mut App| _ = app.init_resource::<Count>().add_systems(FixedUpdate, (add, double).chain());
    assert_eq!(Player::of(game, 60).frames(5).warnings(), "");
}

#[test]
fn gameplay_in_update() {
    assert_warns(|app| _ = app.init_resource::<Count>().add_systems(Update, add), "no system in FixedUpdate");
    let split =
        |app: &mut App| _ = app.init_resource::<Count>().add_systems(Update, add).add_systems(FixedUpdate, double);
    assert_warns(split, "`add` in Update changes `Count`");
    assert_warns(
        |app| _ = app.add_systems(Update, |mut commands: Commands| _ = commands.spawn(Hero)),
        "`Hero` is spawned",
    );
    assert_warns(with_menus, "register_type_mutable_state::<Screen>");
}

#[test]
fn an_ambiguous_order() {
    assert_warns(|app| _ = app.init_resource::<Count>().add_systems(FixedUpdate, (add, double)), "`add` with `double`");
}

#[test]
fn real_time_and_unrecorded_input() {
    fn clock(_: Res<Time<Real>>) {}
    fn typing(_: MessageReader<KeyboardInput>) {}

    assert_warns(|app| _ = app.add_systems(FixedUpdate, clock), "`clock` reads `Time<Real>`");
    assert_warns(|app| _ = app.add_systems(FixedUpdate, typing), "`typing` reads `Messages<KeyboardInput>`");
}

#[test]
fn a_type_without_reflection_is_listed_unless_it_is_ignored() {
    #[derive(Resource, Default)]
    struct Secret(#[expect(dead_code)] u8);

    let game = |app: &mut App| _ = app.init_resource::<Secret>().add_systems(FixedUpdate, || {});
    assert_warns(game, "for want of reflection: `Secret`.");
    assert_eq!(Player::with(TickscopePlugin::new("test", game).ignore::<Secret>(), 60).warnings(), "");
}

#[test]
fn an_asset_that_loads_late() {
    #[derive(Resource)]
    struct Kept(#[expect(dead_code)] Handle<Image>);

    let assets = tempfile::tempdir().unwrap();
    std::fs::write(assets.path().join("map.png"), "").unwrap();
    let file_path = assets.path().display().to_string();
    let game = |app: &mut App| {
        let load =
            |mut commands: Commands, server: Res<AssetServer>| commands.insert_resource(Kept(server.load("map.png")));
        app.add_systems(FixedUpdate, load.run_if(run_once));
    };
    let engine = move || DefaultPlugins.set(AssetPlugin { file_path: file_path.clone(), ..default() });
    let warnings = Player::with(TickscopePlugin::new("test", game).engine(engine), 60).frames(5).warnings();
    assert!(warnings.contains("`map.png` loads after the game has started"), "{warnings}");
}
