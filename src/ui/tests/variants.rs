//! What a designer reads in the Tune layout: variants, their measures, the odds, and whether a level can be finished.

use eframe::egui::{Key, Modifiers};

use super::{Window, launch, sample};
use crate::model::Command;

fn tuning(session: &str) -> Window {
    let mut window = Window::open(&sample(session));
    window.press_with(Modifiers::COMMAND, Key::Num2);
    window
}

fn use_preset(window: &mut Window, name: &str) {
    window.send(Command::UsePreset(name.to_owned()));
    window.settle();
}

#[test]
fn each_preset_is_a_variant_with_a_column_and_leaves_the_autopilot_alone() {
    let mut window = tuning("speedway.ticks");
    let autopilot = window.tuned("autopilot");
    use_preset(&mut window, "Dart");
    use_preset(&mut window, "Rally");
    assert_eq!(window.branches(), ["main", "Dart", "Rally"]);
    assert_eq!((autopilot.as_str(), window.tuned("autopilot").as_str()), ("true", "true"));
    for name in ["main", "Dart", "Rally"] {
        assert!(window.shows(&format!("lap time of {name}: ")), "{name}");
    }
    assert!(window.shows("Rally crosses the finish line on the same tick"));
}

#[test]
fn a_kept_variant_stays_as_it_is_and_says_what_it_changed() {
    let mut window = tuning("ladder-top.ticks");
    window.submit("gravity", "0.4");
    window.submit("gravity", "0.45");
    assert_eq!(window.branches(), ["main", "tuning 1"]);
    window.click("Keep as a variant…");
    window.submit("Name", "main");
    assert!(window.shows("Another branch has that name"));
    window.submit("Name", "light");
    window.submit("gravity", "0.7");
    assert_eq!(window.branches(), ["main", "light", "tuning 1"]);
    assert_eq!(window.work().comparisons.len(), 2);
    window.click("Variant light");
    assert_eq!(window.tuned("gravity"), "0.45");
    window.command("show branches");
    assert!(window.shows("gravity"));
}

#[test]
fn a_measure_can_be_added_and_an_assertion_that_a_change_breaks_is_told() {
    let mut window = tuning("ladder-top.ticks");
    window.type_into("New measure", "player.y + 1");
    assert!(window.shows("Write final(player.y)"));
    window.submit("New measure", "final(tick) + 1");
    assert!(window.shows("Measure final(tick) + 1"));
    window.command("show session");
    window.submit("New assertion", "player.vy > -9");
    window.command("show compare");
    window.submit("jump_speed", "12");
    window.expect("tuning 1 breaks ");
}

#[test]
fn the_odds_are_named_and_the_worst_verdict_is_the_headline() {
    let mut window = tuning("unfair-loot.ticks");
    for panel in ["show odds", "show random"] {
        window.command(panel);
        assert!(window.shows("loot item: not fair"), "{panel}");
        assert!(!window.shows("draws: looks fair"), "{panel}");
    }
    assert!(window.shows("gem: ") && window.shows("meant 25%"));
}

#[test]
fn one_button_finds_a_way_through_this_level_and_not_the_next() {
    let folder = tempfile::tempdir().unwrap();
    for (name, rest) in [("first.ron", r#"exit: (4, 1), next: "endless.ron""#), ("endless.ron", "")] {
        let level = format!(r#"(tiles: [".......", ".......", "{}"], player: (1, 1), {rest})"#, "#".repeat(7));
        std::fs::write(folder.path().join(name), level).unwrap();
    }
    let mut window = Window::paused(launch(Some(&folder.path().join("first.ron"))));
    window.click("Tune layout");
    window.click("Can this level be finished?");
    assert!(window.shows("Yes. A run that reaches the exit"));
    let events = &window.work().indexer().overview().unwrap().event_ticks;
    assert_eq!(events["exit"], [window.work().span().to]);
    assert_eq!(window.value("stage").plain(), "0", "the level that was searched stays in view");
}
