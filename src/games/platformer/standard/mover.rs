//! The player: commands go through the player's state machine, which decides how it moves.

use tickscope::transition;

use super::super::commands::Commands;
use super::super::grid::{Corners, Terrain, Tile, edge};
use super::super::player::{Motion, Player, Surface};
use super::super::probes;
use super::super::tuning::Tuning;
use super::collision::{self, Contact, LadderTops};

const FASTEST_JET_CLIMB: f64 = 4.0;

/// A state to go to, and why.
type Next = Option<(Motion, &'static str)>;

pub fn step(player: &mut Player, commands: Commands, terrain: &Terrain<'_>, tuning: &Tuning) {
    // Classic rebuilds its flags from rest if the rules are switched back.
    player.classic = None;
    let mut mover = Mover { player, commands, terrain, tuning };
    mover.feel_surface();
    if let Some(cause) = mover.peril() {
        return kill(player, cause, terrain);
    }
    let obeyed = match mover.player.motion {
        Motion::Idle | Motion::Run => mover.on_foot(),
        Motion::Jump | Motion::Fall => mover.grab_ladder(),
        Motion::Climb | Motion::Hang => mover.on_ladder(),
    };
    mover.enter(obeyed);
    let lifted = mover.fly();
    mover.enter(lifted);
    let contact = mover.travel();
    mover.enter(mover.after(contact));
}

pub fn kill(player: &mut Player, cause: &'static str, terrain: &Terrain<'_>) {
    player.die(cause, terrain.level.player);
    player.vx = 0.0;
    player.vy = 0.0;
    transition(&mut player.motion, Motion::Idle, "died");
}

struct Mover<'a> {
    player: &'a mut Player,
    commands: Commands,
    terrain: &'a Terrain<'a>,
    tuning: &'a Tuning,
}

impl Mover<'_> {
    fn enter(&mut self, next: Next) {
        if let Some((motion, reason)) = next {
            transition(&mut self.player.motion, motion, reason);
        }
    }

    fn footing(&self) -> [Surface; 2] {
        collision::footing(self.player, self.terrain)
    }

    fn feel_surface(&mut self) {
        probes::under_feet(self.player, self.terrain);
        let surface = match self.footing() {
            [Surface::Air, Surface::Air] if matches!(self.player.motion, Motion::Climb | Motion::Hang) => {
                Surface::Ladder
            }
            [Surface::Air, surface] | [surface, _] => surface,
        };
        transition(&mut self.player.surface, surface, "the tile underfoot changed");
    }

    fn peril(&self) -> Option<&'static str> {
        let has_fallen_out = self.player.y - Corners::TOP > edge(self.terrain.level.tiles.rows());
        if has_fallen_out {
            Some("fell out of the level")
        } else if self.terrain.at(self.player.x, self.player.y) == Tile::Hazard {
            Some("a hazard")
        } else {
            (self.footing() == [Surface::Spikes; 2]).then_some("spikes")
        }
    }

    fn touches_ladder(&self) -> bool {
        self.terrain.touches_ladder(self.player.x, self.player.y)
    }

    fn grab_ladder(&self) -> Next {
        // A jump from a ladder must be able to leave it, even with `up` still held.
        let is_leaping = self.commands.jump && self.player.motion == Motion::Jump;
        ((self.commands.up || self.commands.down) && !is_leaping && self.touches_ladder())
            .then_some((Motion::Climb, "grabbed a ladder"))
    }

    fn jump(&mut self) -> Next {
        self.commands.jump.then(|| {
            self.player.vy = -self.tuning.jump_speed;
            (Motion::Jump, "jumped")
        })
    }

    fn on_foot(&mut self) -> Next {
        let footing = self.footing();
        if footing == [Surface::Air; 2] {
            return self.grab_ladder().or(Some((Motion::Fall, "walked off an edge")));
        }
        let only_ladder_below = footing.iter().all(|surface| matches!(surface, Surface::Ladder | Surface::Air));
        match self.commands {
            Commands { jump: true, .. } => self.jump(),
            Commands { down: true, .. } => only_ladder_below.then_some((Motion::Climb, "stepped down onto a ladder")),
            _ => self.grab_ladder(),
        }
    }

    fn on_ladder(&mut self) -> Next {
        let is_climbing = self.commands.up || self.commands.down;
        self.jump().or(Some(if is_climbing {
            (Motion::Climb, "climbed on")
        } else {
            (Motion::Hang, "let go of up and down")
        }))
    }

    /// The jetpack is a machine of its own, which runs beside `motion` and pushes on it.
    fn fly(&mut self) -> Next {
        let is_standing = matches!(self.player.motion, Motion::Idle | Motion::Run);
        let is_burning = self.player.jetpack.as_mut()?.step(self.commands, is_standing, self.tuning);
        is_burning.then(|| {
            self.player.vy = (self.player.vy - self.tuning.jet_thrust).max(self.player.vy.min(-FASTEST_JET_CLIMB));
            (Motion::Jump, "the jetpack lifted it")
        })
    }

    fn travel(&mut self) -> Contact {
        let player = &mut *self.player;
        let tuning = self.tuning;
        player.steer(self.commands, player.surface.grip(), tuning);
        player.vy = match player.motion {
            Motion::Idle | Motion::Run | Motion::Hang => 0.0,
            Motion::Jump | Motion::Fall => player.vy + tuning.gravity,
            Motion::Climb if self.commands.down => tuning.climb_speed,
            Motion::Climb => -tuning.climb_speed,
        };
        let ladder_tops = if self.commands.down { LadderTops::Open } else { LadderTops::Solid };
        let contact = if player.motion == Motion::Climb && player.vy < 0.0 {
            collision::climb(player, self.terrain)
        } else {
            collision::move_vertically(player, self.terrain, ladder_tops)
        };
        let is_grounded = contact == Contact::Floor || matches!(player.motion, Motion::Idle | Motion::Run);
        collision::move_horizontally(player, player.vx + player.surface.carry(tuning), is_grounded, self.terrain);
        contact
    }

    fn after(&self, contact: Contact) -> Next {
        let standing = |reason| Some((self.player.gait().0, reason));
        match (self.player.motion, contact) {
            (_, Contact::Bounced) => Some((Motion::Jump, "bounced")),
            (Motion::Climb, Contact::Floor) => standing("reached the end of the ladder"),
            (_, Contact::Floor) => standing("landed"),
            (Motion::Jump, Contact::Ceiling) => Some((Motion::Fall, "hit the ceiling")),
            (Motion::Jump, _) if self.player.vy >= 0.0 => Some((Motion::Fall, "reached the top of the jump")),
            (Motion::Climb | Motion::Hang, _)
                if !self.touches_ladder() && !self.footing().contains(&Surface::Ladder) =>
            {
                Some((Motion::Fall, "left the ladder"))
            }
            (Motion::Idle | Motion::Run, _) => Some(self.player.gait()),
            _ => None,
        }
    }
}
