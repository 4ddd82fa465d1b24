//! A rapier2d world of 200 bodies: a stack of crates, a wrecking ball on a chain, and a pusher.

use rapier2d::prelude::*;
use serde::{Deserialize, Serialize};
use tickscope::{Color, Debugger, Game, Input, Scene, Setup, Spec, event};

const BODIES: &str = "world.bodies.bodies.items";
const PUSHER_SLOT: usize = 1;
const BALL_SLOT: usize = 2;
const CHAIN_LINKS: usize = 6;
const CRATE_COLUMNS: usize = 19;
const CRATE_ROWS: usize = 10;
/// What falls below this height has left the floor for good.
const ABYSS_METRES: f32 = -8.0;
/// After a despawn and a serde round trip these can differ, while the motion stays the same.
const SOLVER_INTERNALS: [&str; 6] =
    ["islands", "broad_phase", "narrow_phase", "colliders", "impulse_joints", "bodies.modified_bodies"];
/// All of a body but its pose and velocity. A difference here shows in those once it moves the body, and
/// hashing it all would cost several steps of a world at rest.
#[rustfmt::skip]
const BODY_DETAILS: [&str; 19] = [
    "ids", "pos.next_position", "mprops", "forces", "damping", "ccd", "ccd_vels", "colliders", "activation", "changes",
    "body_type", "dominance", "enabled", "additional_solver_iterations", "additional_pgs_iterations", "soft_body",
    "soft_cluster", "soft_motion_margin", "user_data",
];

/// rapier's world is not `Clone`, so snapshots go through serde.
#[derive(Serialize, Deserialize)]
struct Yard {
    world: PhysicsWorld,
    pusher_handle: RigidBodyHandle,
    lost: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(default)]
struct Tuning {
    push_impulse: f32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { push_impulse: 20.0 }
    }
}

fn body_path(slot: usize) -> String {
    format!("{BODIES}[{slot}].Occupied.value")
}

impl Game for Yard {
    type Level = ();
    type Tuning = Tuning;
    type Command = ();

    fn spec() -> Spec<Self> {
        let spec = Spec::new("yard")
            .axis("push", &["Left"], &["Right"])
            .button("lift", &["Up"])
            .compact_snapshots()
            .alias("pusher", &body_path(PUSHER_SLOT))
            .alias("ball", &body_path(BALL_SLOT))
            .alias("ball_height", "ball.pos.position.translation[1]");
        let spec = SOLVER_INTERNALS.iter().fold(spec, |spec, part| spec.unhashed(&format!("world.{part}")));
        BODY_DETAILS.iter().fold(spec, |spec, part| spec.unhashed(&format!("{BODIES}[*].Occupied.value.{part}")))
    }

    fn new(_: &Setup<Self>) -> Self {
        let mut world = PhysicsWorld::new();
        let at = |x: f32, y: f32| RigidBodyBuilder::dynamic().translation(Vector::new(x, y));
        world.insert(RigidBodyBuilder::fixed().translation(Vector::new(0.0, -0.5)), ColliderBuilder::cuboid(19.0, 0.5));
        let (pusher_handle, _) =
            world.insert(at(-16.0, 1.5).lock_rotations(), ColliderBuilder::cuboid(1.2, 1.5).density(8.0));
        let (ball, _) =
            world.insert(at(-8.0 - CHAIN_LINKS as f32 * 1.5 - 1.5, 15.0), ColliderBuilder::ball(1.1).density(12.0));
        let (mut previous, _) =
            world.insert(RigidBodyBuilder::fixed().translation(Vector::new(-8.0, 15.0)), ColliderBuilder::ball(0.2));
        let links: Vec<_> = (1..=CHAIN_LINKS)
            .map(|link| world.insert(at(-8.0 - link as f32 * 1.5, 15.0), ColliderBuilder::ball(0.25).density(40.0)).0)
            .collect();
        for next in links.into_iter().chain([ball]) {
            world.insert_impulse_joint(
                previous,
                next,
                RevoluteJointBuilder::new().local_anchor2(Vector::new(1.5, 0.0)),
            );
            previous = next;
        }
        for index in 0..CRATE_COLUMNS * CRATE_ROWS {
            let column = (index % CRATE_COLUMNS) as f32;
            let row = (index / CRATE_COLUMNS) as f32;
            world.insert(at(-3.0 + column * 1.1, 0.5 + row), ColliderBuilder::cuboid(0.5, 0.5));
        }
        Self { world, pusher_handle, lost: 0 }
    }

    fn step(&mut self, setup: &Setup<Self>, inputs: &[Input]) {
        let direction = Vector::new(inputs[0].axis("push") as f32, u8::from(inputs[0].held("lift")).into());
        if let Some(pusher) = self.world.bodies.get_mut(self.pusher_handle) {
            pusher.apply_impulse(direction * setup.tuning().push_impulse, direction != Vector::ZERO);
        }
        self.world.step();
        let fallen: Vec<_> = self
            .world
            .bodies
            .iter()
            .filter(|(_, body)| body.translation().y < ABYSS_METRES)
            .map(|(handle, _)| handle)
            .collect();
        for handle in fallen {
            self.world.remove_body(handle);
            self.lost += 1;
            event!("lost", slot = handle.into_raw_parts().0);
        }
    }

    fn draw(&self, _: &Setup<Self>, scene: &mut Scene) {
        scene.y_up();
        scene.camera([0, 7], [44, 20]);
        scene.status(format_args!("{} bodies, {} lost", self.world.bodies.len(), self.lost));
        let mut bodies: Vec<_> =
            self.world.bodies.iter().map(|(handle, body)| (handle.into_raw_parts().0 as usize, body)).collect();
        // What is drawn last gets the trail.
        bodies.sort_by_key(|(slot, _)| *slot == BALL_SLOT);
        for (slot, body) in bodies {
            let color = Color::hex(match slot {
                PUSHER_SLOT => 0x62B6EA,
                _ if slot <= BALL_SLOT + 1 + CHAIN_LINKS => 0x8791A5,
                _ => [0xEEB044, 0xD99A32][slot % 2],
            });
            scene.entity(body_path(slot), body.translation().to_array(), |scene| {
                for collider in body.colliders().iter() {
                    draw_collider(scene, &self.world.colliders[*collider], color);
                }
            });
        }
    }
}

fn draw_collider(scene: &mut Scene, collider: &Collider, color: Color) {
    if let Some(ball) = collider.shape().as_ball() {
        scene.circle(collider.translation().to_array(), ball.radius.into(), color);
    } else if let Some(cuboid) = collider.shape().as_cuboid() {
        let corners =
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| Vector::new(x, y) * cuboid.half_extents);
        scene.polygon(corners.map(|corner| collider.position().transform_point(corner).to_array()), color);
    }
}

fn main() -> std::process::ExitCode {
    Debugger::new().game::<Yard>().run()
}
