//! The ghost library: a folder for each track, and a file for each finished run.

use include_dir::{Dir, include_dir};
use tickscope::{Error, Game, Input, Keepsake, Loader, Setup};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::ghost::{Driver, Ghost, Pose, TICKS_A_SAMPLE};
use super::track::{SLOTS, Track};
use super::{Phase, Racer, seconds};

/// Driven by the autopilot.
static STARTER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/levels/racer/ghosts");
/// Which third of a slot's runs each opponent comes from, fastest first: a race can be won, but not easily.
const MIX: [usize; SLOTS as usize - 1] = [0, 0, 1, 1, 1, 2, 2, 2];

fn folder_of(track: &Track) -> String {
    track.name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-")
}

/// Gives the player a slot, and each other slot a ghost, by the seed.
pub fn deal(mut track: Track, loader: &mut Loader) -> Track {
    let seed = loader.seed();
    let runs = usable_runs(&track, loader);
    let draw = |purpose: &str, slot: u8| xxh3_64_with_seed(&[purpose.as_bytes(), &[slot]].concat(), seed) % (1 << 30);
    let own = *track.slot.get_or_insert(1 + (draw("slot", 0) % u64::from(SLOTS)) as u8);
    let mut others: Vec<_> = (1..=SLOTS).filter(|slot| *slot != own).collect();
    others.sort_by_key(|slot| draw("pace", *slot));

    let pick = |(slot, third): (u8, usize)| {
        let of_slot: Vec<_> = runs.iter().filter(|ghost| ghost.slot == slot).collect();
        let within = (third as f64 + draw("run", slot) as f64 / f64::from(1 << 30)) / 3.0;
        of_slot.get((within * of_slot.len() as f64) as usize).copied().cloned()
    };
    track.ghosts = others.into_iter().zip(MIX).filter_map(pick).collect();
    track.ghosts.sort_by_key(|ghost| ghost.slot);
    loader.note(format!(
        "{} segments, {:.0} pixels a lap. The player starts in slot {own}.",
        track.segments.len(),
        track.layout().length
    ));
    for ghost in &track.ghosts {
        let driver = if ghost.driver == Driver::Ai { "the AI" } else { "a player" };
        loader.note(format!(
            "Slot {}: a ghost of {:.2} s, driven by {driver}.",
            ghost.slot,
            seconds(ghost.finish_ticks)
        ));
    }
    track
}

/// Fastest first. What is left out is told, with the reason.
fn usable_runs(track: &Track, loader: &mut Loader) -> Vec<Ghost> {
    let starter = STARTER.get_dir(folder_of(track)).into_iter().flat_map(Dir::files);
    let starter =
        starter.map(|file| Keepsake::new(file.path().display().to_string(), file.contents_utf8().unwrap_or_default()));
    let mut runs = Vec::new();
    let mut outdated = 0;
    let mut slow = 0;
    for Keepsake { path, text, .. } in starter.chain(loader.library(&folder_of(track))) {
        match ron::from_str::<Ghost>(&text) {
            Err(error) => loader.warn(format!("The ghost {path} is left out, because it cannot be read: {error}")),
            Ok(ghost) if ghost.track != track.fingerprint() => outdated += 1,
            Ok(ghost) if seconds(ghost.finish_ticks) > track.par_seconds => slow += 1,
            Ok(ghost) => runs.push(ghost),
        }
    }
    if outdated > 0 {
        loader.warn(format!("Ghosts left out because the track has changed since they were driven: {outdated}."));
    }
    if slow > 0 {
        loader.note(format!("Ghosts left out for being over par: {slow}."));
    }
    runs.sort_by_key(|ghost| ghost.finish_ticks);
    runs
}

/// The file for a run that ends on its finish.
pub fn keep(setup: &Setup<Racer>, inputs: &[Vec<Input>]) -> Result<Keepsake, Error> {
    let track = setup.level();
    let mut game = Racer::new(setup);
    let mut samples = vec![Pose::of(&game.car)];
    for inputs in inputs {
        game.step(setup, inputs);
        if game.race.clock > 0 && (game.race.clock.is_multiple_of(TICKS_A_SAMPLE) || game.race.phase == Phase::Finished)
        {
            samples.push(Pose::of(&game.car));
        }
    }
    let ticks = game.race.finish_ticks.ok_or_else(|| Error::new("it did not finish"))?;
    if seconds(ticks) > track.par_seconds {
        return Err(Error::new(format!("{:.2} s is over the par of {} s", seconds(ticks), track.par_seconds)));
    }
    let (driver, label) = if setup.tuning().autopilot { (Driver::Ai, "-ai") } else { (Driver::Player, "") };
    let ghost = Ghost::new(driver, track.fingerprint(), track.slot.unwrap_or(1), ticks, &samples);
    let name = format!("{}/slot-{}-{:06.2}s{label}.ron", folder_of(track), ghost.slot, seconds(ticks));
    Ok(Keepsake::new(name, ron::to_string(&ghost).map_err(Error::new)? + "\n"))
}
