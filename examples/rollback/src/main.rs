//! Two scripted GGRS peers that each record the match from their own loop, through rollbacks.
//!
//! `cargo run -- FOLDER` writes `peer-0.ticks` and `peer-1.ticks` there, and verifies them.

mod wire;

use std::error::Error;
use std::path::{Path, PathBuf};

use ggrs::{Config, GgrsRequest, P2PSession, PlayerType, PredictRepeatLast, SessionBuilder, SessionState};
use rollback_example::Tug;
use tickscope::{Checkpoint, Recorder, Setup, Tick};
use wire::Wire;

const MATCH_TICKS: Tick = Tick(600);
const MOST_LOOPS: usize = 10_000;

struct Netcode;

impl Config for Netcode {
    type Input = bool;
    type InputPredictor = PredictRepeatLast;
    type State = Checkpoint<Tug>;
    type Address = usize;
}

struct Peer {
    player: usize,
    netcode: P2PSession<Netcode>,
    game: Recorder<Tug>,
    confirmed: Tick,
    rollbacks: u32,
}

impl Peer {
    fn new(player: usize, wire: Wire, folder: &Path) -> Result<Self, Box<dyn Error>> {
        let builder = SessionBuilder::new().add_player(PlayerType::Local, player)?;
        let netcode = builder.add_player(PlayerType::Remote(1 - player), 1 - player)?.start_p2p_session(wire)?;
        let game = Recorder::create(folder.join(format!("peer-{player}.ticks")), Setup::default())?;
        Ok(Self { player, netcode, game, confirmed: Tick::ZERO, rollbacks: 0 })
    }

    fn update(&mut self) -> Result<(), Box<dyn Error>> {
        self.netcode.poll_remote_clients();
        if self.netcode.current_state() != SessionState::Running {
            return Ok(());
        }
        let is_pulling = (self.game.tick().0 / [7, 11][self.player]).is_multiple_of(2);
        self.netcode.add_local_input(self.player, is_pulling)?;
        for request in self.netcode.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checkpoint = self.game.checkpoint()?;
                    let checksum = checkpoint.checksum().into();
                    cell.save(frame, Some(checkpoint), Some(checksum));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    self.game.roll_back(&cell.load().ok_or("GGRS has no such state")?)?;
                    self.rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    for (player, (is_pulling, _)) in inputs.into_iter().enumerate() {
                        self.game.input(player).set_held("pull", is_pulling);
                    }
                    self.game.step()?;
                }
            }
        }
        // GGRS's input n leads to tick n + 1.
        self.confirmed = Tick((self.netcode.confirmed_frame() + 1).try_into()?).min(self.game.tick()).min(MATCH_TICKS);
        self.game.confirm(self.confirmed);
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).map_or_else(|| PathBuf::from("."), PathBuf::from);
    let [near, far] = Wire::pair();
    let mut peers = [Peer::new(0, near, &folder)?, Peer::new(1, far, &folder)?];
    for _ in 0..MOST_LOOPS {
        if peers.iter().all(|peer| peer.confirmed == MATCH_TICKS) {
            break;
        }
        peers.iter_mut().try_for_each(Peer::update)?;
    }
    for Peer { player, game, confirmed, rollbacks, .. } in peers {
        game.finish()?;
        tickscope::verify::<Tug>(folder.join(format!("peer-{player}.ticks")))?;
        println!("peer {player}: {confirmed} ticks recorded through {rollbacks} rollbacks, and verified");
        if confirmed < MATCH_TICKS || rollbacks == 0 {
            return Err("the match did not run its course with rollbacks".into());
        }
    }
    Ok(())
}
