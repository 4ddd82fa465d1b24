//! Hosting, joining, and who is in the game.

use eframe::egui::{Button, DragValue, Grid, Key, ScrollArea, TextEdit, Ui};

use crate::base::words;
use crate::model::{Command, Hosting, OpenTarget, RelayFeed, RelaySetup, WorkspaceCommand};
use crate::relay::{Connection, DEFAULT_PORT, GameListing, RelayAddress, Role, RoomPhase};
use crate::ui::action::Signal;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::{actions, widgets};

pub const KIND: PanelKind =
    PanelKind::of::<RelayPanel>("Relay", Key::Y, "One game, played and debugged from several machines")
        .beside(&["Inspector", "Compare"])
        .for_replays()
        .desktop_only();

const FIELD_WIDTH: f32 = 200.0;

struct RelayPanel {
    relay_address: RelayAddress,
    game_name: String,
    own_name: String,
    /// `None` until the user chooses.
    seats: Option<usize>,
}

impl Default for RelayPanel {
    fn default() -> Self {
        let relay_address = RelayAddress { address: format!("127.0.0.1:{DEFAULT_PORT}"), token: String::new() };
        Self { relay_address, game_name: String::new(), own_name: String::new(), seats: None }
    }
}

impl Panel for RelayPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match &view.work.relay {
            Some(relay) => membership(ui, view, relay),
            None => {
                self.form(ui, view);
                ui.separator();
                self.games(ui, view);
            }
        });
    }

    fn on_signal(&mut self, signal: &Signal) -> bool {
        *signal == Signal::JoinedRelay
    }
}

impl RelayPanel {
    fn form(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        ui.weak("Play one game from several machines. A pause or a breakpoint on any stops all on the same tick.");
        Grid::new("relay").num_columns(2).spacing([12.0, 5.0]).show(ui, |ui| {
            let fields = [
                ("Your name", "What the others see", &mut self.own_name),
                ("Game's name", "Any name for this match", &mut self.game_name),
                ("Relay's address", "host:port; hosting uses the port", &mut self.relay_address.address),
                ("Join token", "If the host gave one", &mut self.relay_address.token),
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
                ("Host on this computer", Some(Hosting::ThisComputer), "Other windows on this computer can join"),
                (
                    "Host on the network",
                    Some(Hosting::Network),
                    "Other machines can join, with a token. Nothing is encrypted",
                ),
                ("Create on that relay", None, "Joins the game of this name there, or creates it from the open set-up"),
            ];
            for (label, hosting, help) in offers {
                if ui.add_enabled(view.work.can_replay(), Button::new(label)).on_hover_text(help).clicked() {
                    let mut setup = self.relay_setup(view, hosting);
                    if !self.game_name.trim().is_empty() {
                        setup.join_options.game_name.clone_from(&self.game_name);
                    }
                    view.send(Command::Open(OpenTarget::Relay(Box::new(setup))));
                }
            }
        });
    }

    fn seats(&mut self, ui: &mut Ui, view: &View<'_>) {
        let (Some(backend), Some(start)) = (view.work.backend(), self.relay_setup(view, None).join_options.start)
        else {
            return;
        };
        let mut seats = start.players;
        let name = ui.label("Seats");
        let field = DragValue::new(&mut seats).range(backend.info().players.clone()).speed(0.05);
        if ui.add(field).labelled_by(name.id).on_hover_text("The game begins when all are taken").changed() {
            self.seats = Some(seats);
        }
        ui.end_row();
    }

    fn relay_setup(&self, view: &View<'_>, hosting: Option<Hosting>) -> RelaySetup {
        let mut setup = view.work.relay_setup(hosting);
        setup.join_options.relay_address = self.relay_address.clone();
        setup.join_options.own_name = self.own_name.clone();
        if let (Some(start), Some(seats)) = (&mut setup.join_options.start, self.seats) {
            start.players = seats;
        }
        setup
    }

    fn games(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        if ui
            .add_enabled(view.window.model.listing_relay_games.is_none(), Button::new("List that relay's games"))
            .clicked()
        {
            view.send(Command::ListRelayGames(self.relay_address.clone()));
        }
        match &view.window.model.relay_games {
            None => widgets::empty_state(
                ui,
                "Games that wait for players, and games in progress, are listed here to join or watch.",
            ),
            Some(Err(error)) => {
                widgets::message(ui, view.theme.error, error);
            }
            Some(Ok(games)) if games.is_empty() => widgets::empty_state(ui, "It has no game yet."),
            Some(Ok(games)) => {
                for game in games.iter() {
                    ui.horizontal_wrapped(|ui| self.offer(ui, view, game));
                }
            }
        }
    }

    fn offer(&self, ui: &mut Ui, view: &mut View<'_>, game: &GameListing) {
        for (label, role, is_open) in [("Join", Role::Play, game.seated < game.seats), ("Watch", Role::Watch, true)] {
            if ui.add_enabled(is_open, Button::new(label)).clicked() {
                let mut setup = RelaySetup { game: Some(game.game.clone()), ..self.relay_setup(view, None) };
                setup.join_options.game_name = game.name.clone();
                setup.join_options.role = role;
                setup.join_options.start = None;
                view.send(Command::Open(OpenTarget::Relay(Box::new(setup))));
            }
        }
        ui.strong(&game.name);
        ui.weak(game.describe());
    }
}

fn membership(ui: &mut Ui, view: &mut View<'_>, relay: &RelayFeed) {
    let (status, own_seat, connection) = {
        let client_state = relay.client.state();
        (client_state.status.clone(), client_state.seat, client_state.connection.clone())
    };
    let missing = status.seats.iter().filter(|seat| seat.is_none()).count();
    ui.horizontal_wrapped(|ui| {
        ui.strong(&relay.game_name);
        ui.label(match &status.phase {
            _ if connection != Connection::Connected => "is out of reach".to_owned(),
            RoomPhase::Waiting => format!("waits for {}", words::counted(missing, "more player")),
            RoomPhase::Running => "is running".to_owned(),
            RoomPhase::Paused { at, by, reason } => format!("was stopped at tick {at} by {by}: {reason}"),
            RoomPhase::Ended => "has ended".to_owned(),
        });
    });
    ui.horizontal(|ui| {
        if ui.add_enabled(matches!(status.phase, RoomPhase::Paused { .. }), Button::new("Resume for all")).clicked() {
            view.send(WorkspaceCommand::ResumeAll);
        }
        let is_away = view.work.shared_relay().is_none() && view.work.is_on_a_relay();
        actions::debug::GO_LIVE.attach_to(ui.add_enabled(is_away, Button::new("Back to the others")), view.messages);
        actions::file::LEAVE_RELAY
            .attach_to(ui.button(if relay.server.is_some() { "Stop hosting" } else { "Leave" }), view.messages);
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
        let RelayAddress { address, token } = &relay.relay_address;
        let open = relay.server.as_ref().map(|server| server.address).filter(|address| !address.ip().is_loopback());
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
