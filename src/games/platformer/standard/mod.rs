//! The Standard rules: commands go through the player's state machine, which decides how it moves.

mod collision;

use tickscope::transition;

use super::grid::{Corners, Terrain, Tile, edge, lane};
use super::player::{Commands, Motion, Player, Surface};
use super::tuning::Tuning;
use collision::{Contact, LadderTops};

/// A state to go to, and why.
type Next = Option<(Motion, &'static str)>;

pub fn step(player: &mut Player, commands: Commands, terrain: &Terrain<'_>, tuning: &Tuning) {
    // Classic rebuilds its flags from rest if the rules are switched back.
    player.classic = None;
    let mut mover = Mover { player, commands, terrain, tuning };
    mover.feel_surface();
    if let Some(cause) = mover.peril() {
        mover.player.die(cause, terrain.level.player);
        (mover.player.vx, mover.player.vy) = (0.0, 0.0);
        return transition(&mut mover.player.motion, Motion::Idle, "died");
    }
    let obeyed = match mover.player.motion {
        Motion::Idle | Motion::Run => mover.on_foot(),
        Motion::Jump | Motion::Fall => mover.grab_ladder(),
        Motion::Climb | Motion::Hang => mover.on_ladder(),
    };
    mover.enter(obeyed);
    let contact = mover.travel();
    mover.enter(mover.after(contact));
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

    /// The tiles that bear the player's weight: those whose top its feet are on.
    fn footing(&self) -> [Tile; 2] {
        let Player { x, y, .. } = *self.player;
        let (corners, row) = (Corners::around(x, y), lane(y + Corners::FEET));
        let bears = |column| row > corners.bottom && collision::is_floor(self.terrain, column, row, LadderTops::Solid);
        [corners.left, corners.right]
            .map(|column| if bears(column) { self.terrain.tile(column, row) } else { Tile::Empty })
    }

    fn feel_surface(&mut self) {
        let surface = match self.footing() {
            [Tile::Empty, Tile::Empty] if matches!(self.player.motion, Motion::Climb | Motion::Hang) => Surface::Ladder,
            [Tile::Empty, tile] | [tile, _] => Surface::of(tile).unwrap_or(Surface::Ground),
        };
        transition(&mut self.player.surface, surface, "the tile underfoot changed");
    }

    fn peril(&self) -> Option<&'static str> {
        let has_fallen_out = self.player.y - Corners::TOP > edge(self.terrain.level.tiles.rows());
        if has_fallen_out {
            Some("fell out of the level")
        } else {
            (self.footing() == [Tile::Spikes; 2]).then_some("spikes")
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
        if footing == [Tile::Empty; 2] {
            return self.grab_ladder().or(Some((Motion::Fall, "walked off an edge")));
        }
        let only_ladder_below = footing.iter().all(|tile| matches!(tile, Tile::Ladder | Tile::Empty));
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

    fn travel(&mut self) -> Contact {
        let (player, tuning) = (&mut *self.player, self.tuning);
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
        collision::move_horizontally(player, player.vx + player.surface.carry(tuning), self.terrain);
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
            (Motion::Climb | Motion::Hang, _) if !self.touches_ladder() && !self.footing().contains(&Tile::Ladder) => {
                Some((Motion::Fall, "left the ladder"))
            }
            (Motion::Idle | Motion::Run, _) => Some(self.player.gait()),
            _ => None,
        }
    }
}
