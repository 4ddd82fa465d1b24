//! Hosting, joining, and who is in the game.

use eframe::egui::{Button, DragValue, Grid, ScrollArea, TextEdit, Ui};

use super::View;
use crate::app::action::{Action, Request};
use crate::app::chrome::wire;
use crate::app::command::Command;
use crate::app::joining::{Meeting, Reach};
use crate::app::model::Together;
use crate::app::opening::Target;
use crate::app::task::Task;
use crate::app::widgets;
use crate::base::{Error, words};
use crate::net::{self, DEFAULT_PORT, Destination, Link, Listing, Phase, Wish};

const FIELD_WIDTH: f32 = 200.0;

pub struct RelayPanel {
    destination: Destination,
    game_name: String,
    own_name: String,
    /// `None` until the user chooses.
    seats: Option<usize>,
    pub asking: Option<Task<Vec<Listing>>>,
    games: Option<Result<Vec<Listing>, Error>>,
}

impl Default for RelayPanel {
    fn default() -> Self {
        let destination = Destination { address: format!("127.0.0.1:{DEFAULT_PORT}"), token: String::new() };
        Self { destination, game_name: String::new(), own_name: String::new(), seats: None, asking: None, games: None }
    }
}

impl RelayPanel {
    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        self.games = Task::finish(&mut self.asking).or(self.games.take());
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match &view.work.together {
            Some(together) => membership(ui, view, together),
            None => ui.columns(2, |columns| {
                // A column would stretch its buttons and its lines of text.
                columns[0].vertical(|ui| self.form(ui, view));
                columns[1].vertical(|ui| self.games(ui, view));
            }),
        });
    }

    fn form(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        ui.weak("Play one game from several machines. A pause or a breakpoint on any stops all on the same tick.");
        Grid::new("relay").num_columns(2).spacing([12.0, 5.0]).show(ui, |ui| {
            let fields = [
                ("Your name", "What the others see", &mut self.own_name),
                ("Game's name", "Any name for this match", &mut self.game_name),
                ("Relay's address", "host:port; hosting uses the port", &mut self.destination.address),
                ("Join token", "If the host gave one", &mut self.destination.token),
            ];
            for (label, hint, text) in fields {
                let name = ui.label(label);
                ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(FIELD_WIDTH)).labelled_by(name.id);
                ui.end_row();
            }
            self.seats(ui, view);
        });
        ui.horizontal_wrapped(|ui| {
            let offers = [
                ("Host on this computer", Some(Reach::ThisComputer), "Other windows on this computer can join"),
                (
                    "Host on the network",
                    Some(Reach::Network),
                    "Other machines can join, with a token. Nothing is encrypted",
                ),
                ("Create on that relay", None, "Joins the game of this name there, or creates it from the open set-up"),
            ];
            for (label, hosting, help) in offers {
                if ui.add_enabled(view.work.can_replay(), Button::new(label)).on_hover_text(help).clicked() {
                    let mut meeting = self.meeting(view, hosting);
                    if !self.game_name.trim().is_empty() {
                        meeting.application.game_name.clone_from(&self.game_name);
                    }
                    view.actions.push(Action::Open(Target::Relay(Box::new(meeting))));
                }
            }
        });
    }

    fn seats(&mut self, ui: &mut Ui, view: &View<'_>) {
        let (Some(engine), Some(start)) = (view.work.engine(), self.meeting(view, None).application.start) else {
            return;
        };
        let mut seats = start.players;
        let name = ui.label("Seats");
        let field = DragValue::new(&mut seats).range(engine.facts().players.clone()).speed(0.05);
        if ui.add(field).labelled_by(name.id).on_hover_text("The game begins when all are taken").changed() {
            self.seats = Some(seats);
        }
        ui.end_row();
    }

    fn meeting(&self, view: &View<'_>, hosting: Option<Reach>) -> Meeting {
        let mut meeting = Meeting::like(view.work, hosting);
        (meeting.application.destination, meeting.application.own_name) =
            (self.destination.clone(), self.own_name.clone());
        if let (Some(start), Some(seats)) = (&mut meeting.application.start, self.seats) {
            start.players = seats;
        }
        meeting
    }

    fn games(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        if ui.add_enabled(self.asking.is_none(), Button::new("List that relay's games")).clicked() {
            let destination = self.destination.clone();
            self.asking = Some(Task::spawn(ui.ctx(), move |_| net::list_games(&destination)));
        }
        match &self.games {
            None => widgets::empty_state(
                ui,
                "Games that wait for players, and games in progress, are listed here to join or watch.",
            ),
            Some(Err(error)) => drop(ui.colored_label(view.theme.error, error.to_string())),
            Some(Ok(games)) if games.is_empty() => widgets::empty_state(ui, "It has no game yet."),
            Some(Ok(games)) => {
                games.iter().for_each(|game| drop(ui.horizontal_wrapped(|ui| self.offer(ui, view, game))))
            }
        }
    }

    fn offer(&self, ui: &mut Ui, view: &mut View<'_>, game: &Listing) {
        for (label, wish, is_open) in [("Join", Wish::Play, game.seated < game.seats), ("Watch", Wish::Watch, true)] {
            if ui.add_enabled(is_open, Button::new(label)).clicked() {
                let mut meeting = Meeting { game: Some(game.game.clone()), ..self.meeting(view, None) };
                (meeting.application.game_name, meeting.application.wish, meeting.application.start) =
                    (game.name.clone(), wish, None);
                view.actions.push(Action::Open(Target::Relay(Box::new(meeting))));
            }
        }
        ui.strong(&game.name);
        ui.weak(game.describe());
    }
}

fn membership(ui: &mut Ui, view: &mut View<'_>, together: &Together) {
    let (status, own_seat, link) = {
        let board = together.client.board();
        (board.status.clone(), board.seat, board.link.clone())
    };
    let missing = status.seats.iter().filter(|seat| seat.is_none()).count();
    ui.horizontal_wrapped(|ui| {
        ui.strong(&together.game_name);
        ui.label(match &status.phase {
            _ if link != Link::Connected => "is out of reach".to_owned(),
            Phase::Waiting => format!("waits for {}", words::counted(missing, "more player")),
            Phase::Running => "is running".to_owned(),
            Phase::Paused { at, by, reason } => format!("was stopped at tick {at} by {by}: {reason}"),
            Phase::Ended => "has ended".to_owned(),
        });
    });
    ui.horizontal(|ui| {
        if ui.add_enabled(matches!(status.phase, Phase::Paused { .. }), Button::new("Resume for all")).clicked() {
            view.actions.extend([Command::FollowFile.into(), Request::ResumeAll.into()]);
        }
        let is_away = together.is_private && view.work.is_on_a_relay();
        wire(ui.add_enabled(is_away, Button::new("Back to the others")), Command::FollowFile, view.actions);
        wire(ui.button(if together.server.is_some() { "Stop hosting" } else { "Leave" }), Command::Leave, view.actions);
    });
    ui.separator();
    Grid::new("members").num_columns(2).spacing([12.0, 3.0]).show(ui, |ui| {
        for (seat, name) in status.seats.iter().enumerate() {
            let you = if own_seat == Some(seat) { " (you)" } else { "" };
            ui.weak(format!("Seat {}", seat + 1));
            ui.label(name.as_ref().map_or("free".to_owned(), |name| format!("{name}{you}")));
            ui.end_row();
        }
        if !status.watchers.is_empty() {
            ui.weak("Watching");
            ui.label(words::listed(&status.watchers));
            ui.end_row();
        }
        let Destination { address, token } = &together.destination;
        let open = together.server.as_ref().map(|server| server.address).filter(|address| !address.ip().is_loopback());
        let address =
            open.map_or(address.clone(), |open| format!("this computer's name or address, port {}", open.port()));
        for (label, text) in [("Address", &address), ("Token", token)].into_iter().filter(|(_, text)| !text.is_empty())
        {
            ui.weak(label);
            ui.horizontal(|ui| {
                ui.monospace(text);
                if (label == "Token" || open.is_none())
                    && ui.button("Copy").accessible_name(format!("Copy the {label}")).clicked()
                {
                    ui.copy_text(text.clone());
                }
            });
            ui.end_row();
        }
    });
}
