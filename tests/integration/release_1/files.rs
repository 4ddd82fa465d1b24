//! Files that a release saved. They are never regenerated: a change that fails here needs a migration.

use serde::{Deserialize, Serialize};
use serde_json::json;
use tickscope::{Game, Input, Setup, Spec, rng};

use crate::{Shell, released};

/// The game of `every-chunk.ticks`, which reads every kind of input. It must never change.
#[derive(Default, Serialize, Deserialize)]
struct Exhibit {
    total: f64,
    roll: i64,
    said: Vec<String>,
}

#[derive(Serialize, Deserialize)]
enum Order {
    Say(String),
}

impl Game for Exhibit {
    type Level = i32;
    type Tuning = f64;
    type Command = Order;

    fn spec() -> Spec<Self> {
        Spec::new("exhibit").players(2..=2).button("add", &[]).axis("tilt", &[], &[]).pointer()
    }

    fn new(_: &Setup<Self>) -> Self {
        Self::default()
    }

    fn step(&mut self, setup: &Setup<Self>, inputs: &[Input<Order>]) {
        self.roll = rng("dice").int(1..=6);
        for input in inputs {
            let added = if input.held("add") { f64::from(*setup.level()) } else { 0.0 };
            self.total += added + input.axis("tilt") * setup.tuning() + input.pointer().map_or(0.0, |[x, y]| x - y);
            self.said.extend(input.commands().iter().map(|Order::Say(words)| words.clone()));
        }
    }
}

#[test]
fn version_1_opens_whole_and_replays() {
    tickscope::verify::<Exhibit>(released("every-chunk.ticks")).unwrap();
    tickscope::verify::<Exhibit>(released("every-chunk.ron")).unwrap();

    let shell = Shell::new().with_released(&["every-chunk.ticks", "every-chunk.ron"]);
    let info = shell.json(0, "info every-chunk.ticks", &[]);
    assert_eq!((&info["complete"], &info["ticks"], &info["seed"]), (&json!(true), &json!(300), &json!(7)));
    assert_eq!(info["marks"], json!([{ "tick": 300, "text": "café", "screenshot": true }]));
    let lengths = ["edits", "branches"].map(|key| info[key].as_array().unwrap().len());
    assert_eq!(lengths, [3, 3]);

    let [of_binary, of_text] =
        ["ticks", "ron"].map(|extension| shell.ok(&format!("export every-chunk.{extension} --format ron"), &[]));
    assert_eq!(of_binary, of_text);
    for words in
        ["a note", "a title", "a breakpoint", "roll <= 6", "total + 1", "total + 2", "569.25", "a panic", "an excerpt"]
    {
        assert!(of_binary.contains(words), "{words}");
    }
}

#[test]
fn version_1_sessions_of_the_built_in_games_replay() {
    let shell = Shell::new().with_released(&["ladder-bug.ticks", "mine.ticks", "speedway.ticks"]);
    let verdicts = shell.json(1, "verify ladder-bug.ticks mine.ticks speedway.ticks", &[]);
    let statuses: Vec<_> = verdicts["results"].as_array().unwrap().iter().map(|result| &result["status"]).collect();
    assert_eq!(statuses, ["reproduces", "ok", "ok"]);
}

#[test]
fn a_version_1_session_with_a_marker_replays() {
    let shell = Shell::new().with_example("awkward").with_released(&["marker.ticks"]);
    assert_eq!(shell.verdict(0, "marker.ticks")["status"], "ok");
}
