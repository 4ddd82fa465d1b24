//! Two windows on one relay.

use eframe::egui::Key;

use super::{Window, launch, sample};
use crate::base::Tick;
use crate::model::Launch;
use crate::relay::{JoinOptions, Role};

#[track_caller]
fn until(windows: &mut [Window; 2], what: &str, is_done: impl Fn(&Window) -> bool) {
    let began = std::time::Instant::now();
    while !windows.iter().all(&is_done) {
        assert!(began.elapsed() < super::TIMEOUT, "gave up waiting until {what}");
        for window in windows.iter_mut() {
            window.0.step();
        }
    }
}

#[test]
fn a_breakpoint_stops_both_on_its_tick_and_an_edit_reaches_both() {
    let mut host = Window::open(&sample("play-through.ticks"));
    host.command("host a game");
    host.expect("waits for 1 more player");
    host.submit("New breakpoint condition", "players[1].x > 70");
    let relay_address = host.work().relay.as_ref().unwrap().relay_address.clone();
    let join_options = JoinOptions {
        relay_address,
        game_name: "platformer".to_owned(),
        own_name: "<b>tester".to_owned(),
        role: Role::Play,
        start: None,
    };
    let mut guest = Window::start(Launch { join_options: Some(Box::new(join_options)), ..launch(None) });
    guest.0.run_steps(2);
    guest.0.key_down(Key::ArrowRight);

    let mut windows = [host, guest];
    until(&mut windows, "both have stopped", |window| window.shows("was stopped at tick") && !window.work().is_busy());
    let hit = windows[0].work().fired_breakpoints(Tick::LIMIT)[0].0;
    assert_eq!([windows[0].tick(), windows[1].tick()], [hit.0; 2]);
    assert!(windows[0].shows("<b>tester"));

    windows[1].0.key_up(Key::ArrowRight);
    windows[1].press(Key::Home);
    assert_eq!([windows[0].tick(), windows[1].tick()], [hit.0, 0]);
    windows[1].command("show tuning");
    windows[1].submit("gravity", "0.3");
    until(&mut windows, "both have the edit", |window| window.work().session().unwrap().history().edits().len() == 1);

    let newest = windows[0].work().span().to;
    windows[0].0.key_press(Key::F10);
    until(&mut windows, "both have stepped", |window| window.work().playhead() == newest + 1);
    windows[1].0.key_press(Key::F6);
    until(&mut windows, "both run", |window| {
        window.work().playback().is_following() && window.work().playhead() > newest + 5
    });
    windows[0].0.key_press(Key::F6);
    until(&mut windows, "both have paused", |window| window.shows("by player 1: a pause"));
    let [host, mut guest] = windows;
    assert_eq!(host.work().session().unwrap().history(), guest.work().session().unwrap().history());

    drop(host);
    guest.expect("The session so far is kept");
    assert!(guest.work().span().to > newest);
    assert!(guest.work().document.has_unsaved_work());
}

#[test]
fn a_player_who_finds_no_free_seat_is_told() {
    let mut host = Window::open(&sample("play-through.ticks"));
    host.command("show relay");
    host.submit("Seats", "1");
    host.click("Host on this computer");
    host.until("it hosts", |host| host.work().relay.is_some());
    let join_options = JoinOptions {
        relay_address: host.work().relay.as_ref().unwrap().relay_address.clone(),
        game_name: "platformer".to_owned(),
        own_name: "late".to_owned(),
        role: Role::Play,
        start: None,
    };
    let mut guest = Window::start(Launch { join_options: Some(Box::new(join_options)), ..launch(None) });
    guest.until("it has joined", |guest| guest.0.state().model.workspace.is_some());
    guest.0.run_steps(2);
    guest.expect("Every seat in this game is taken");
}

#[test]
fn the_form_hosts_on_its_port_with_its_seats() {
    let free_port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut host = Window::open(&sample("play-through.ticks"));
    host.command("show relay");
    host.submit("Relay's address", &free_port.to_string());
    host.submit("Seats", "3");
    host.click("Host on this computer");
    host.expect("waits for 2 more players");
    assert_eq!(host.work().relay.as_ref().unwrap().server.as_ref().unwrap().address, free_port);
}
