//! Snapshots without field names.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::game::{Observation, PlayerInput};
use crate::sim::{NativeBackend, Runner, Step, Stop};
use crate::{Game, Input, Setup, Spec, rng};

#[derive(Default, Serialize, Deserialize)]
struct Holder<T> {
    rolls: Vec<i64>,
    #[serde(skip)]
    sum: i64,
    last_sum: i64,
    held: T,
}

impl<T: Default + Serialize + DeserializeOwned + Send + 'static> Game for Holder<T> {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("holder").compact_snapshots()
    }

    fn new(_: &Setup<Self>) -> Self {
        Self::default()
    }

    fn step(&mut self, _: &Setup<Self>, _: &[Input]) {
        let roll = rng("dice").int(1..=1_000);
        self.rolls.push(roll);
        self.sum += roll;
        self.last_sum = self.sum;
    }

    fn restored(&mut self, _: &Setup<Self>) {
        self.sum = self.rolls.iter().sum();
    }
}

fn step(runner: &mut Runner) -> Result<u64, Stop> {
    runner.play([Step { edits: &[], player_inputs: &[PlayerInput::default()] }].into_iter(), Observation::Off)?;
    runner.newest_checksum()
}

/// The checksums, one tick on, of a game and of its copy.
fn both_go_on<G: Game>() -> Result<[u64; 2], Stop> {
    let backend = NativeBackend::<G>::backend();
    let mut own = Runner::started(&backend, &backend.default_start()?, &Default::default())?;
    step(&mut own)?;
    let mut copy = Runner::new(&backend, own.job());
    copy.restore(&own.snapshot()?)?;
    Ok([step(&mut own)?, step(&mut copy)?])
}

#[test]
fn a_copy_has_the_random_streams_and_what_serde_skips() {
    let [own, copied] = both_go_on::<Holder<(f32, Option<String>)>>().unwrap();
    assert_eq!(own, copied);
}

#[test]
fn a_state_that_needs_its_names_is_told_the_mend() {
    #[derive(Default, Serialize, Deserialize)]
    struct Sparse {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        rare: Option<u8>,
    }
    for outcome in [both_go_on::<Holder<Sparse>>(), both_go_on::<Holder<serde_json::Value>>()] {
        assert!(outcome.unwrap_err().into_fault().unwrap().message.contains("Remove `compact_snapshots`"));
    }
}
