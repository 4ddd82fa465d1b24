//! Copying a link, and opening one.

use std::path::Path;

use eframe::egui::{Key, OutputCommand};

use super::{Window, launch, sample};
use crate::base::{Job, Tick};
use crate::model::{Command, Launch, OpenTarget};
use crate::ops::link::{self, Link, LinkContent, LinkRequest, Linked, LinkedRun, Target};
use crate::session::{Session, file};
use crate::source::Recording;
use crate::timeline::Budget;

const VIEWER: &str = "https://example.com/";

fn link_to(session: &Session, content: LinkContent) -> String {
    let catalog = launch(None).catalog;
    let recording = Recording::of_session(session.clone(), &catalog, Budget::NONE).unwrap();
    let request = LinkRequest { viewer: VIEWER.to_owned(), content, ..LinkRequest::default() };
    match link::link(&recording, &request, &catalog, &Job::default()).unwrap() {
        Linked::Made { url, .. } => url,
        Linked::TooLong(reason) => panic!("{reason}"),
    }
}

fn load(name: &str) -> Session {
    file::load(&sample(name)).unwrap().0
}

impl Window {
    fn copy_link(&mut self) -> String {
        self.send(Command::CopyLink(LinkContent::WholeRun));
        loop {
            self.0.step();
            if let [OutputCommand::CopyText(text)] = &self.0.output().platform_output.commands[..] {
                return text.clone();
            }
            assert!(self.work().reporting.linking.is_some(), "nothing was copied");
        }
    }
}

#[test]
fn a_reports_link_opens_before_the_bug_with_its_verdict_and_selection() {
    let mut tester = Window::open(&sample("ladder-top.ticks"));
    tester.go_to(232);
    tester.press(Key::F8);
    tester.type_into("One sentence. Enter saves the report", "Falls & \"sinks\"");
    tester.submit("Failure condition", "player.y > 111 && prev(player.y) <= 111 && player.surface == Ladder");
    assert!(!tester.shows("Copy a link"));
    tester.0.state_mut().model.launch.viewer = Some(VIEWER.to_owned());
    let url = tester.copy_link();
    tester.expect("Paste it into the ticket");

    let developer = Window::open(Path::new(&url));
    assert!(developer.shows("Still in this build: Falls & \"sinks\", at tick 232"));
    assert_eq!((developer.tick(), developer.work().selection.as_ref().unwrap().to_string()), (172, "player".into()));
}

#[test]
fn a_cut_or_changed_link_says_so() {
    let url = link_to(&load("reports/ladder-bug.ticks"), LinkContent::WholeRun);
    let mut window = Window::open(&sample("ladder-top.ticks"));
    let middle = url.len() / 2;
    let changed =
        format!("{}{}{}", &url[..middle], if &url[middle..=middle] == "A" { "B" } else { "A" }, &url[middle + 1..]);
    for (broken, words) in [
        (&url[..VIEWER.len() + 3], "was cut before its run"),
        (&url[..url.len() - 2], "was cut after"),
        (&changed, "was changed on its way"),
        ("https://example.com/#file=https://example.com/a.ticks", "Download that"),
    ] {
        window.send(Command::Open(OpenTarget::Link(broken.to_owned())));
        window.expect(words);
    }
    window.send(Command::open(format!("{}\n  {}).", &url[..middle], &url[middle..]).into()));
    window.expect("Still in this build");
}

#[test]
fn the_checksums_that_a_link_leaves_out_come_back_or_a_change_is_told() {
    let whole = load("unfair-loot.ticks");
    assert!(whole.history().last_tick() > Tick(1_024));
    let window = Window::open(Path::new(&link_to(&whole, LinkContent::WholeRun)));
    assert_eq!(window.work().session().unwrap().history().checksums, whole.history().checksums);

    let mut rebuilt = whole.clone();
    rebuilt.game.build = "abc".to_owned();
    let start = &mut rebuilt.history_mut().start;
    let fair = ["loot_roll=Fair".parse().unwrap()];
    start.tuning = start.tuning.clone().with_values(&fair, &*crate::tests::platformer()).unwrap();
    let window = Window::open(Path::new(&link_to(&rebuilt, LinkContent::WholeRun)));
    assert!(window.shows("The first difference is within ticks 1 to 256") && window.shows("is not what was recorded"));
    assert!(window.shows("and the run was recorded with"));
}

#[test]
fn a_link_leaves_out_a_maps_art() {
    let folder = tempfile::tempdir().unwrap();
    let map = super::importing::write_map(folder.path(), [16, 8]);
    let mut window = Window::paused(Launch { viewer: Some(VIEWER.to_owned()), ..launch(Some(&map)) });
    window.step_on(3);
    let url = window.copy_link();
    window.expect("leaves out the map's art");
    assert!(url.len() < file::encode(window.work().session().unwrap()).unwrap().len());

    let mut linked = Window::open(Path::new(&url));
    linked.command("verify the recording");
    assert!(linked.shows("ok: all") && linked.tick() == window.tick());
}

#[test]
fn a_clip_of_views_opens_without_the_game() {
    let url = link_to(&load("reports/ladder-bug.ticks"), LinkContent::Views);
    let mut window = Window::start(Launch { catalog: Default::default(), ..launch(Some(Path::new(&url))) });
    window.settle();
    assert!(window.shows("Bug at tick 232: The player falls through the top of a ladder. In the sender's build"));
    window.go_to(232);
    assert!(window.value("player.surface").plain() == "Ladder" && !window.work().frame().unwrap().scene.is_sketch);
}

#[test]
fn the_links_of_release_2_open() {
    let links = include_str!("../../../tests/released/2/links.txt").lines();
    let told = [
        "Still in this build: The player falls",
        "In the sender's build",
        "A scripted run in which each coin",
        "Replays as it was recorded: The car slides",
    ];
    assert_eq!(links.clone().count(), told.len());
    for (url, words) in links.zip(told) {
        let window = Window::open(Path::new(url));
        assert!(window.shows(words) && !window.shows("is not what was recorded"), "{words}");
        assert!(!window.shows("is different in this build"), "{words}");
    }
}

#[test]
fn a_long_built_in_level_is_named_and_comes_back_or_a_change_is_told() {
    let whole = load("speedway.ticks");
    let url = link_to(&whole, LinkContent::WholeRun);
    let window = Window::open(Path::new(&url));
    assert_eq!(window.work().session().unwrap().history().start, whole.history().start);
    assert!(!window.shows("which is different in this build"));

    let mut link = Link::parse(&url).unwrap();
    let Target::Run(LinkedRun::Session(session)) = &mut link.target else { panic!("it holds no session") };
    *session.built_in_level.as_mut().unwrap() += 1;
    assert!(Window::open(Path::new(&link.url(VIEWER).unwrap())).shows("which is different in this build"));
}
