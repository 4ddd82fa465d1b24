//! The platformer's picture.

mod actors;
mod backdrop;
mod map_art;
mod sprites;
mod tiles;

use tickscope::{Color, MapArt, Meaning, Point, Scene, Setup};

use super::Platformer;
use super::grid::{TILE_PIXELS, Terrain, edge, lane};
use super::level::Level;
use super::standard::{Entity, MissileMotion};
use super::tuning::Tuning;

const VIEW_PIXELS: Point = Point { x: 600.0, y: 300.0 };
const BEYOND: Color = Color::hex(0x111526);

pub fn everything(game: &Platformer, setup: &Setup<Platformer>, scene: &mut Scene) {
    let level = setup.level().stage(game.stage);
    let tuning = setup.tuning();
    let size = Point { x: edge(level.tiles.columns()), y: edge(level.tiles.rows()) };
    let (center, view) = framing(game, size);
    scene.camera(center, view);
    scene.background(BEYOND);
    scene.place(&level.name, "stage");
    if game.missiles.iter().all(|missile| missile.motion != MissileMotion::Fly) {
        scene.pointer_only_on_click();
    }

    let (least, greatest) = scene.visible().unwrap_or((center - view, center + view));
    let has_own_ground = level.art.as_ref().is_some_and(MapArt::shows_terrain);
    if has_own_ground {
        scene.rect([0, 0], size, backdrop::SKY);
    } else {
        backdrop::draw(scene, size, center, [least.x, greatest.x]);
    }
    if let Some(art) = &level.art {
        map_art::draw(art, game, level, scene);
    }
    let terrain = Terrain::new(level, tuning.rules, &game.open_doors, &[]);
    let columns = lane(least.x).max(0)..=lane(greatest.x).min(level.tiles.columns() - 1);
    for row in (lane(least.y).max(0)..=lane(greatest.y).min(level.tiles.rows() - 1)).take_while(|_| !has_own_ground) {
        for column in columns.clone() {
            tiles::tile(scene, &terrain, column, row);
        }
    }
    fixtures(game, level, scene);
    entities(game, level, tuning, scene, |x, y| {
        (least.x..greatest.x).contains(&x) && (least.y..greatest.y).contains(&y)
    });
    status(game, level, tuning, scene);
    if game.won {
        scene.rounded_rect(center - [70, 16].into(), [140, 32], 6.0, BEYOND.with_opacity(0.85));
        scene.text(center, TILE_PIXELS * 0.75, "You made it", actors::GOLD);
    }
}

/// The centre and size of a view that holds whatever each person controls, and stays within the level.
fn framing(game: &Platformer, size: Point) -> (Point, Point) {
    let positions = || (0..game.players.len()).filter_map(|person| game.position_of(controlled(game, person), person));
    let ends = |axis: fn((f64, f64)) -> f64| {
        positions().map(axis).fold((f64::MAX, f64::MIN), |(least, most), at| (least.min(at), most.max(at)))
    };
    let across = ends(|at| at.0);
    let down = ends(|at| at.1);
    let zoom = ((across.1 - across.0) / VIEW_PIXELS.x).max((down.1 - down.0) / VIEW_PIXELS.y) * 1.4;
    let view = Point { x: size.x.min(VIEW_PIXELS.x * zoom.max(1.0)), y: size.y.min(VIEW_PIXELS.y * zoom.max(1.0)) };
    let centred =
        |(least, most): (f64, f64), view: f64, size: f64| ((least + most) / 2.0).max(view / 2.0).min(size - view / 2.0);
    (Point { x: centred(across, view.x, size.x), y: centred(down, view.y, size.y) }, view)
}

fn controlled(game: &Platformer, person: usize) -> Entity {
    game.pilots
        .get(person)
        .map(|pilot| pilot.entity)
        .filter(|entity| game.position_of(*entity, person).is_some())
        .unwrap_or_default()
}

fn player_path(index: usize) -> String {
    if index == 0 { "player".to_owned() } else { format!("players[{index}]") }
}

fn fixtures(game: &Platformer, level: &Level, scene: &mut Scene) {
    if let Some(cell) = level.exit.filter(|cell| !map_art::shows(level, Meaning::Exit, *cell)) {
        actors::exit(scene, cell);
    }
    if let Some(cell) = level.jetpack
        && game.players.iter().any(|player| player.jetpack.is_none())
    {
        actors::spare_jetpack(scene, cell);
    }
    let keys_taken = level.keys.len().saturating_sub(game.pickups.keys.len());
    for gate in level.gates.iter().filter(|gate| !game.open_doors.contains(&gate.at)) {
        actors::gate_sign(scene, gate, keys_taken);
    }
    for (index, platform) in game.platforms.iter().enumerate() {
        scene.entity(format_args!("platforms[{index}]"), (platform.x, platform.y), |scene| {
            actors::platform(scene, platform)
        });
    }
    for (index, coin) in game.pickups.coins.iter().enumerate() {
        scene.entity(format_args!("pickups.coins[{index}]"), coin.spawn_point(), |scene| {
            if map_art::shows(level, Meaning::Coin, *coin) {
                map_art::outline(scene, coin.spawn_point())
            } else {
                actors::coin(scene, *coin)
            }
        });
    }
    for (index, key) in game.pickups.keys.iter().enumerate() {
        scene.entity(format_args!("pickups.keys[{index}]"), key.at.spawn_point(), |scene| actors::key(scene, key.at));
    }
}

fn entities(
    game: &Platformer,
    level: &Level,
    tuning: &Tuning,
    scene: &mut Scene,
    is_in_view: impl Fn(f64, f64) -> bool,
) {
    for (index, patrol) in game.patrols.iter().enumerate().filter(|(_, patrol)| is_in_view(patrol.x, patrol.y)) {
        let is_shown = level.patrols.get(index).is_some_and(|start| map_art::shows(level, Meaning::Enemy, start.at));
        scene.entity(format_args!("patrols[{index}]"), (patrol.x, patrol.y), |scene| {
            if is_shown { map_art::outline(scene, (patrol.x, patrol.y)) } else { actors::patrol(scene, patrol) }
        });
    }
    for (index, bat) in game.bats.iter().enumerate().filter(|(_, bat)| is_in_view(bat.x, bat.y)) {
        scene.entity(format_args!("bats[{index}]"), (bat.x, bat.y), |scene| actors::bat(scene, bat));
    }
    for (index, missile) in
        game.missiles.iter().enumerate().filter(|(_, missile)| missile.motion != MissileMotion::Stowed)
    {
        scene
            .entity(format_args!("missiles[{index}]"), (missile.x, missile.y), |scene| actors::missile(scene, missile));
    }
    // The first player last, for the debugger follows what is drawn on top.
    for (index, player) in game.players.iter().enumerate().rev() {
        let elsewhere = Some(controlled(game, index)).filter(|entity| *entity != Entity::Player);
        if let Some(at) = elsewhere.and_then(|entity| game.position_of(entity, index)) {
            actors::control_mark(scene, at, index);
        }
        scene.entity(player_path(index), (player.x, player.y), |scene| actors::player(scene, player, index, tuning));
    }
}

/// The debug line: the active machines of whatever each person controls.
fn status(game: &Platformer, level: &Level, tuning: &Tuning, scene: &mut Scene) {
    for (person, player) in game.players.iter().enumerate() {
        let jetpack = player.jetpack.map(|jetpack| format!(", jetpack {:?}", jetpack.burner)).unwrap_or_default();
        scene.status(match controlled(game, person) {
            Entity::Player => format!("{}: {:?}, on {:?}{jetpack}", player_path(person), player.motion, player.surface),
            Entity::Missile => format!("missiles[{person}]: {:?}", game.missiles[person].motion),
            Entity::Patrol(index) => format!("patrols[{index}]: {:?}", game.patrols[index].motion),
            Entity::Bat(index) => format!("bats[{index}]: {:?}", game.bats[index].motion),
        });
    }
    let coins: u64 = game.players.iter().map(|player| u64::from(player.coins)).sum();
    scene.status(format_args!("coins {coins}, {} left", game.pickups.coins.len()));
    let whose = if level.imported_origin.is_some() { "Tickscope's physics, " } else { "" };
    scene.status(format_args!("{whose}{:?} rules", tuning.rules));
}

/// From 0 up to 1 and round again every `ticks`.
fn cycle(scene: &Scene, ticks: u32) -> f64 {
    f64::from(scene.tick().0 % ticks) / f64::from(ticks)
}

/// From -1 to 1 and back as `phase` goes from 0 to 1.
fn swing(phase: f64) -> f64 {
    1.0 - 4.0 * (phase.rem_euclid(1.0) - 0.5).abs()
}
