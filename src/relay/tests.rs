//! The relay's rules, with a clock that the test turns; and its load benchmark.

use std::net::TcpStream;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use super::hub::{Hub, HubEvent, PeerId};
use super::protocol::{ClientMessage, Greeting, JoinRequest, Role, ServerMessage, VERSION};
use super::server::{check_exposure, resolve};
use super::wire::{SharedStream, Socket};
use super::{Server, limits};
use crate::base::Tick;
use crate::game::PlayerInput;
use crate::sim::{NativeBackend, Start};
use crate::tests::stub::Stub;

fn joining(game_name: &str, players: usize) -> ClientMessage {
    let backend = NativeBackend::<Stub>::backend();
    let start = Some(Start { players, ..backend.default_start().unwrap() });
    ClientMessage::Join(Box::new(JoinRequest::new(
        game_name.to_owned(),
        String::new(),
        backend.info(),
        Role::Play,
        start,
    )))
}

fn holding(button: usize) -> PlayerInput {
    let mut player_input = PlayerInput::default();
    player_input.controller.hold(button, true);
    player_input
}

struct Fixture {
    hub: Hub,
    now: Instant,
}

impl Fixture {
    fn new() -> Self {
        Self { hub: Hub::new(Box::new(|_| {})), now: Instant::now() }
    }

    fn connect(&mut self, peer: u64, message: ClientMessage, queue: usize) -> Receiver<ServerMessage> {
        let (outbox, inbox) = mpsc::sync_channel(queue);
        self.hub.handle(HubEvent::Connected(PeerId(peer), outbox), self.now);
        self.message(peer, message);
        inbox
    }

    fn message(&mut self, peer: u64, message: ClientMessage) {
        self.hub.handle(HubEvent::Received(PeerId(peer), message), self.now);
    }

    fn pass(&mut self, milliseconds: u64) {
        for _ in 0..milliseconds {
            self.now += Duration::from_millis(1);
            self.hub.update(self.now);
        }
    }
}

/// Whether the first player holds the first button, for each tick that has come.
fn first_button(message: &Receiver<ServerMessage>) -> Vec<bool> {
    let runs = message
        .try_iter()
        .flat_map(|message| if let ServerMessage::Ticks { runs, .. } = message { runs } else { Vec::new() });
    runs.flat_map(|(ticks, player_inputs)| vec![player_inputs[0].controller.is_held(0); ticks as usize]).collect()
}

fn refusal(message: &Receiver<ServerMessage>) -> String {
    message
        .try_iter()
        .find_map(|message| if let ServerMessage::Refused { problem, .. } = message { Some(problem) } else { None })
        .unwrap()
}

#[test]
fn a_tap_between_ticks_is_kept_and_a_stalled_hold_is_let_go() {
    let mut bench = Fixture::new();
    let message = bench.connect(0, joining("a", 1), 1_000);
    bench.pass(305);
    assert_eq!(first_button(&message), [false]);
    bench.message(0, ClientMessage::Input(holding(0)));
    bench.message(0, ClientMessage::Input(PlayerInput::default()));
    bench.pass(33);
    assert_eq!(first_button(&message), [true, false]);
    bench.message(0, ClientMessage::Input(holding(0)));
    bench.pass(1_000);
    assert_eq!(first_button(&message), [[true; 30], [false; 30]].concat());
}

#[test]
fn a_slow_member_only_falls_behind() {
    let mut bench = Fixture::new();
    let quick = bench.connect(0, joining("a", 2), 1_000);
    let slow = bench.connect(1, joining("a", 2), 3);
    bench.pass(2_295);
    let mut seen = first_button(&slow).len();
    assert_eq!((first_button(&quick).len(), seen), (120, 1));
    bench.pass(1);
    seen += first_button(&slow).len();
    assert_eq!(seen, 120);
}

#[test]
fn limits_and_mismatches_are_refused_by_name() {
    let mut bench = Fixture::new();
    let _kept: Vec<_> =
        (0..limits::GAMES as u64).map(|peer| bench.connect(peer, joining(&peer.to_string(), 2), 9)).collect();
    assert!(refusal(&bench.connect(1_000, joining("one more", 2), 9)).contains("limit of 100 games"));

    let ClientMessage::Join(mut newer) = joining("0", 2) else { unreachable!() };
    newer.game.version = "2.0".to_owned();
    assert!(
        refusal(&bench.connect(1_001, ClientMessage::Join(newer), 9))
            .contains("a game of stub, and this program plays stub 2.0")
    );

    let liar = bench.connect(1_002, joining("1", 2), 9);
    bench.message(1_002, ClientMessage::Checksums(Tick(9), vec![1]));
    assert!(refusal(&liar).contains("has not been sent"));
}

#[test]
fn any_address_but_loopback_needs_a_token() {
    let open = ["0.0.0.0:1".parse().unwrap()];
    assert!(check_exposure(&open, "").unwrap_err().to_string().contains("needs a join token"));
    assert!(check_exposure(&open, "secret").is_ok());
    assert!(check_exposure(&resolve("7").unwrap(), "").is_ok());
}

fn greet(server: &Server, protocol: u32) -> (Socket, ServerMessage) {
    let pipe = SharedStream::new(TcpStream::connect(server.address).unwrap()).unwrap();
    let mut socket = Socket(tungstenite::client(format!("ws://{}/", server.address), pipe).unwrap().0);
    socket.send_now(&Greeting { protocol, token: String::new() }).unwrap();
    let answer = socket.receive().unwrap().0.unwrap();
    (socket, answer)
}

#[test]
fn another_protocol_a_flood_and_silence_end_a_connection() {
    let server = Server::start("127.0.0.1:0", "", |_| {}).unwrap();
    assert!(
        matches!(greet(&server, 9).1, ServerMessage::Refused { problem, .. } if problem.contains("protocol 1") && problem.contains("protocol 9"))
    );

    let last_words = |mut socket: Socket| {
        let mut all = std::iter::from_fn(|| socket.receive::<ServerMessage>().ok()?.0);
        all.find_map(|message| if let ServerMessage::Refused { problem, .. } = message { Some(problem) } else { None })
    };
    let (mut silent, _) = greet(&server, VERSION);
    let (mut flooding, _) = greet(&server, VERSION);
    silent.send_now(&joining("a", 2)).unwrap();
    assert!((0..10_000_000).any(|_| flooding.send_now(&ClientMessage::Heartbeat).is_err()));
    assert!(last_words(silent).unwrap().contains("nothing came for"));
}

#[test]
fn a_full_relay_says_so() {
    let server = Server::start_for(2, "127.0.0.1:0", "", |_| {}).unwrap();
    let _admitted = [greet(&server, VERSION), greet(&server, VERSION)];
    let ServerMessage::Refused { problem, .. } = greet(&server, VERSION).1 else { panic!("a third was let in") };
    assert_eq!(problem, "the relay is full: it has its limit of 2 connections");
}

#[test]
fn members_that_differ_only_in_a_marker_are_told() {
    let mut bench = Fixture::new();
    let message = bench.connect(0, joining("a", 2), 9);
    let _other = bench.connect(1, joining("a", 2), 9);
    bench.message(0, ClientMessage::BothChecksums(Tick::ZERO, vec![[7, 7]]));
    bench.message(1, ClientMessage::BothChecksums(Tick::ZERO, vec![[7, 8]]));
    bench.pass(1);
    let Some(ServerMessage::Status(status)) = message.try_iter().last() else { panic!("no status came") };
    assert_eq!(status.mismatch, Some(Tick::ZERO));
    assert!(status.is_marker_mismatch);
}

/// `cargo test --release --lib relay_load -- --ignored --nocapture`
#[test]
#[ignore = "a benchmark"]
fn relay_load() {
    const GAMES: usize = 50;
    const PLAYERS: usize = 4;
    const TICKS: usize = 1_800;
    let server = Server::start("127.0.0.1:0", "", |_| {}).unwrap();
    // Each player changes its input and sends a checksum on every tick, which is the most that real play does.
    let play = |player: usize| {
        let mut socket = greet(&server, VERSION).0;
        let mut arrivals = Vec::new();
        socket.send_now(&joining(&(player / PLAYERS).to_string(), PLAYERS)).unwrap();
        socket.send_now(&ClientMessage::Checksums(Tick::ZERO, vec![0])).unwrap();
        while arrivals.len() < TICKS {
            if let Some(ServerMessage::Ticks { after, runs, .. }) = socket.receive().unwrap().0 {
                let ticks = runs.iter().map(|(ticks, _)| *ticks as usize).sum();
                arrivals.extend(vec![Instant::now(); ticks]);
                socket.send_now(&ClientMessage::Input(holding(arrivals.len() % 4))).unwrap();
                socket.send_now(&ClientMessage::Checksums(after + 1, vec![0; ticks])).unwrap();
            }
        }
        arrivals
    };
    let all: Vec<_> = std::thread::scope(|scope| {
        let players: Vec<_> = (0..GAMES * PLAYERS).map(|player| scope.spawn(move || play(player))).collect();
        players.into_iter().map(|player| player.join().unwrap()).collect()
    });
    let rates = all.iter().map(|arrivals| (TICKS - 1) as f64 / (arrivals[TICKS - 1] - arrivals[0]).as_secs_f64());
    let mut gaps: Vec<_> = all.iter().flat_map(|arrivals| arrivals.array_windows().map(|[a, b]| *b - *a)).collect();
    gaps.sort();
    let slowest = rates.fold(f64::MAX, f64::min);
    println!(
        "{GAMES} games of {PLAYERS} players, {TICKS} ticks at 60 a second: the slowest player got {slowest:.2} a second"
    );
    println!(
        "time between ticks: median {:.1?}, 99th percentile {:.1?}, longest {:.1?}",
        gaps[gaps.len() / 2],
        gaps[gaps.len() * 99 / 100],
        gaps[gaps.len() - 1]
    );
    assert!(slowest / 60.0 > 0.99);
}
