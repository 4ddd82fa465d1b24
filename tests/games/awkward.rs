//! Small games whose states are hard to read, hash or restore. The integration tests run them.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, DefaultHasher};

use serde::{Deserialize, Serialize};
use tickscope::{Debugger, Game, Input, Setup, Spec, report_outcome, rng};

/// A game with one button and no set-up.
macro_rules! game {
    ($type:ty, $spec:expr, $new:expr, |$game:ident, $is_held:pat_param| $step:block) => {
        impl Game for $type {
            type Level = ();
            type Tuning = ();
            type Command = ();

            fn spec() -> Spec<Self> {
                $spec.button("a", &["Z"])
            }

            fn new(_: &Setup<Self>) -> Self {
                $new
            }

            fn step(&mut self, _: &Setup<Self>, inputs: &[Input]) {
                let $game = self;
                let $is_held = inputs[0].held("a");
                $step
            }
        }
    };
}

#[derive(Serialize, Deserialize)]
struct Poisoned;

/// The game of the released `marker.ticks`. It must never change.
#[derive(Serialize, Deserialize)]
struct Marker {
    hp: i32,
    poisoned: Option<Poisoned>,
}

game!(Marker, Spec::new("marker"), Self { hp: 1000, poisoned: None }, |game, is_held| {
    if is_held {
        game.poisoned = Some(Poisoned);
    }
    game.hp -= i32::from(game.poisoned.is_some());
});

#[derive(Default, Serialize, Deserialize)]
struct Nested {
    score: u32,
    flag: Option<()>,
    target: Option<Option<u32>>,
}

game!(Nested, Spec::new("nested"), Self::default(), |game, is_held| {
    if is_held {
        game.flag = Some(());
        game.target = Some(None);
    }
    game.score += u32::from(game.flag.is_some()) + 10 * u32::from(game.target.is_some());
});

#[derive(Clone, Serialize, Deserialize)]
enum Skill {
    Jump,
}

/// Written as a struct, and read from a short form.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Skill")]
struct Slot {
    skill: Skill,
    cooldown: u32,
}

impl From<Skill> for Slot {
    fn from(skill: Skill) -> Self {
        Self { skill, cooldown: 0 }
    }
}

/// It does not read back, and depends on the order of its map.
#[derive(Clone, Serialize, Deserialize)]
struct Squad {
    slot: Slot,
    units: HashMap<u32, i32>,
}

game!(
    Squad,
    Spec::new("squad").clone_snapshots(),
    Self { slot: Skill::Jump.into(), units: (0..99).map(|id| (id, 100)).collect() },
    |game, _| {
        game.slot.cooldown += 1;
        if let Some(hp) = game.units.values_mut().next() {
            *hp -= 1;
        }
    }
);

/// It is deterministic, but does not read back.
#[derive(Serialize, Deserialize)]
struct Unreadable {
    slot: Slot,
}

game!(Unreadable, Spec::new("unreadable"), Self { slot: Skill::Jump.into() }, |game, _| {
    game.slot.cooldown += 1;
});

/// It reads back as another state.
#[derive(Default, Serialize, Deserialize)]
struct Lossy {
    #[serde(skip_deserializing)]
    ticks: u32,
}

game!(Lossy, Spec::new("lossy"), Self::default(), |game, _| {
    game.ticks += 1;
});

/// It reads back as the same state, and then plays differently.
#[derive(Default, Serialize, Deserialize)]
struct Forgetful {
    score: u32,
    #[serde(skip)]
    combo: u32,
}

game!(Forgetful, Spec::new("forgetful"), Self::default(), |game, is_held| {
    game.combo += u32::from(is_held);
    game.score += game.combo;
});

/// Half of all runs agree.
#[derive(Serialize, Deserialize)]
struct Pair {
    rivals: HashMap<u8, u8>,
    winner: u8,
}

game!(Pair, Spec::new("pair"), Self { rivals: [(1, 0), (2, 0)].into(), winner: 0 }, |game, is_held| {
    if is_held {
        game.winner = game.rivals.keys().copied().next().unwrap_or_default();
    }
});

/// Its set is declared unordered, and yet its order matters.
#[derive(Serialize, Deserialize)]
struct Crowd {
    present: HashSet<u8>,
    first: u8,
}

game!(Crowd, Spec::new("crowd").unordered("present"), Self { present: (0..9).collect(), first: 0 }, |game, _| {
    game.first = game.present.iter().copied().next().unwrap_or_default();
});

/// Its hasher is fixed, but the order of a map also depends on its capacity.
#[derive(Serialize, Deserialize)]
struct Roomy {
    units: HashMap<u8, u8, BuildHasherDefault<DefaultHasher>>,
    first: u8,
}

impl Roomy {
    fn with_spare_room() -> Self {
        let mut units = HashMap::with_capacity_and_hasher(4096, BuildHasherDefault::default());
        units.extend((0..99).map(|id| (id, 0)));
        Self { units, first: 0 }
    }
}

game!(Roomy, Spec::new("roomy"), Self::with_spare_room(), |game, _| {
    game.first = game.units.keys().copied().next().unwrap_or_default();
});

/// Tosses 300 coins on each tick. The first is loaded while the button is held.
#[derive(Serialize, Deserialize)]
struct Casino {}

game!(Casino, Spec::new("casino"), Self {}, |_game, is_held| {
    static NAMES: std::sync::LazyLock<Vec<String>> =
        std::sync::LazyLock::new(|| (0..300).map(|coin| format!("coin {coin}")).collect());
    for (coin, name) in NAMES.iter().enumerate() {
        let odds = if coin == 0 && is_held { 0.9 } else { 0.5 };
        report_outcome(name, rng("tosses").chance(odds).into(), &[1.0, 1.0]);
    }
});

/// Its `Serialize` panics from tick 5 on.
#[derive(Default, Serialize, Deserialize)]
struct Unwritable {
    #[serde(serialize_with = "below_five")]
    ticks: u32,
}

fn below_five<S: serde::Serializer>(ticks: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    assert!(*ticks < 5, "too many to write");
    ticks.serialize(serializer)
}

game!(Unwritable, Spec::new("unwritable"), Self::default(), |game, _| {
    game.ticks += 1;
});

/// It hangs if the button is held on the first tick.
#[derive(Default, Serialize, Deserialize)]
struct Hasty {
    ticks: u32,
    presses: u32,
}

game!(Hasty, Spec::new("hasty"), Self::default(), |game, is_held| {
    if is_held && game.ticks == 0 {
        loop {
            std::thread::park();
        }
    }
    game.ticks += 1;
    game.presses += u32::from(is_held);
});

fn main() -> std::process::ExitCode {
    Debugger::new()
        .game::<Marker>()
        .game::<Nested>()
        .game::<Squad>()
        .game::<Unreadable>()
        .game::<Lossy>()
        .game::<Forgetful>()
        .game::<Pair>()
        .game::<Crowd>()
        .game::<Roomy>()
        .game::<Casino>()
        .game::<Unwritable>()
        .game::<Hasty>()
        .run()
}
