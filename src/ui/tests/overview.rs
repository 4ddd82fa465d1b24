use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;

use super::{Window, sample};

impl Window {
    fn place_on_lane(&self, lane: &str, tick: u32) -> Pos2 {
        let rect = self.0.get_by_label(&format!("Lane {lane}")).rect();
        rect.lerp_inside([(tick as f32 + 0.5) / self.work().span().count() as f32, 0.5])
    }

    fn drag(&mut self, points: &[Pos2]) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.0.hover_at(points[0]);
        self.0.event(button(points[0], true));
        for point in points[1..].iter() {
            self.0.hover_at(*point);
        }
        self.0.event(button(points[points.len() - 1], false));
        self.settle();
    }
}

#[test]
fn a_lane_tells_why_a_state_was_left_and_seeks_on_click() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    let jump = window.place_on_lane("player.motion", 214);
    window.0.hover_at(jump);
    window.expect("Left for Fall: reached the top of the jump");
    assert!(window.shows("ticks 209 to 219 (11 ticks, 0.37 s)"));
    assert!(window.shows("Entered: jumped"));
    window.drag(&[jump]);
    assert_eq!(window.tick(), 214);
    window.drag(&[window.place_on_lane("player.vy", 100)]);
    assert_eq!(window.tick(), 100);
    // Beside a hit is near enough.
    window.drag(&[window.place_on_lane("fell through", 233)]);
    assert_eq!(window.tick(), 232);
}

#[test]
fn lanes_can_be_added_filtered_and_pinned() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.submit("New lane", "player.x > 200");
    assert!(window.shows("Lane player.x > 200"));
    window.0.get_by_label("Label player.motion").hover();
    window.settle();
    window.click("Pin player.motion");
    window.type_into("Filter the lanes", "jump");
    assert!(window.shows("Lane input.jump"));
    assert!(window.shows("Lane player.motion"));
    assert!(!window.shows("Lane player.surface"));
}

#[test]
fn a_transition_in_the_diagram_seeks_and_breaks() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.go_to(200);
    window.click("Label player.motion");
    assert!(window.shows("State Idle (current)"));
    window.click_containing("Idle to Jump: ");
    assert!(window.tick() == 209);
    assert!(window.shows("State Jump (current)"));
    window.pick_from_menu_of("Jump to Fall: ", "Break on it");
    window.press(Key::F5);
    assert_eq!(window.tick(), 220);
}

#[test]
fn the_log_is_searched_folds_repeats_and_seeks() {
    let mut window = Window::open(&sample("unfair-loot.ticks"));
    window.click("Events");
    window.type_into("Search the log", "coin");
    window.expect("coin ×458");
    window.click_containing("coin ×458");
    assert!(window.tick() == 11);
    assert!(window.shows("player.coins = 1 (changed: +1)"));
}

#[test]
fn editing_inputs_replays_the_future_on_one_branch_and_undoes() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.go_to(209);
    window.click("Inputs");
    window.click("jump at tick 209: held");
    assert!(window.shows("0 hits"));
    assert!(window.work().session().unwrap().branch().name == "inputs 1");
    let cell = |window: &Window, tick| window.0.get_by_label(&format!("down at tick {tick}: free")).rect().center();
    window.drag(&[208, 209, 211].map(|tick| cell(&window, tick)));
    assert!((208..=211).all(|tick| window.shows(&format!("down at tick {tick}: held"))));
    window.click("Input of tick 209");
    window.press(Key::Insert);
    assert!(window.shows("/ 270"));
    assert!(window.shows("down at tick 212: held"));
    window.press(Key::Delete);
    window.press(Key::Delete);
    assert!(window.shows("/ 268"));
    assert!(window.work().session().unwrap().branches.len() == 2);
    for _ in 0..4 {
        window.command("undo");
    }
    assert!(window.shows("down at tick 208: free"));
    assert!(window.shows("0 hits"));
    window.command("undo");
    assert!(window.shows("1 hit"));
    assert!(window.work().session().unwrap().branches.len() == 1);
}

#[test]
fn the_unfair_roll_is_exposed_and_leads_to_its_draws_and_their_ticks() {
    let mut window = Window::open(&sample("unfair-loot.ticks"));
    window.command("show random");
    window.click("Show only loot item");
    assert!(window.shows("458 draws: not fair"));
    window.click_containing("Bar 0: 66 drawn");
    assert!(window.shows("66 draws in bar 0"));
    window.click("Draw 0 at tick 58");
    assert_eq!(window.tick(), 58);
    window.click("Lattice");
    assert!(window.shows("2 draws of that point"));
    window.click("Lane random draws");
    assert!(window.tick().abs_diff(1_800) < 60);

    window.click("Zoom in");
    window.click("Only the ticks in the timeline's view");
    assert!(!window.shows("458 draws"));
    assert!(window.shows("draws: not fair"));
}

#[test]
fn the_laboratory_fails_multiplier_ten_and_passes_the_standard_one() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.command("show random");
    assert!(window.shows("No random draws here"));
    window.click("Laboratory");
    assert!(window.shows("pairs: looks fair"));
    window.click("multiplier 10");
    assert!(window.shows("pairs: not fair"));
}
