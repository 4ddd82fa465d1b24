//! Real processes on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{Shell, assert_says};

/// Only to end a test that is stuck.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// Killed when dropped, so that a failed test leaves nothing running.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < PATIENCE, "gave up waiting");
        thread::sleep(Duration::from_millis(30));
    }
}

impl Process {
    #[track_caller]
    pub fn finish(self, code: i32) -> Value {
        self.finish_with_warnings(code).0
    }

    #[track_caller]
    pub fn finish_with_warnings(mut self, code: i32) -> (Value, String) {
        wait_until(|| self.0.try_wait().unwrap().is_some());
        let mut out = String::new();
        let mut err = String::new();
        self.0.stdout.take().unwrap().read_to_string(&mut out).unwrap();
        self.0.stderr.take().unwrap().read_to_string(&mut err).unwrap();
        assert_eq!(self.0.wait().unwrap().code(), Some(code), "{out}{err}");
        (serde_json::from_str(&out).unwrap_or_default(), err)
    }
}

pub struct Relay {
    shell: Shell,
    pub address: String,
    server: Option<(Process, BufReader<ChildStdout>)>,
}

impl Relay {
    pub fn start(shell: Shell, flags: &str) -> Self {
        let mut server = Process(
            shell.command(&format!("serve --listen 127.0.0.1:0 {flags}"), &[]).stdout(Stdio::piped()).spawn().unwrap(),
        );
        let mut log = BufReader::new(server.0.stdout.take().unwrap());
        let mut line = String::new();
        log.read_line(&mut line).unwrap();
        Self { shell, address: line.trim().rsplit(' ').next().unwrap().to_owned(), server: Some((server, log)) }
    }

    /// Returns once the relay has let it in.
    fn join_at(&mut self, address: &str, name: &str, script: Option<&str>, flags: &str) -> Process {
        for script in script.iter() {
            self.shell.write(&format!("{name}.txt"), script);
        }
        let role = if script.is_some() { format!("--inputs {name}.txt") } else { "--watch".to_owned() };
        let mut command = self
            .shell
            .command(&format!("join {address} --name duel --as {name} {role} -o {name}.ticks --json {flags}"), &[]);
        let process = Process(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        wait_until(|| self.shell.path(&format!("{name}.ticks")).exists());
        process
    }

    fn join(&mut self, name: &str, script: &str, flags: &str) -> Process {
        self.join_at(&self.address.clone(), name, Some(script), flags)
    }

    fn pair(&mut self, first: &str, second: &str) -> [Process; 2] {
        [self.join("a", first, "--players 2"), self.join("b", second, "")]
    }

    pub fn games(&self) -> Value {
        self.shell.json(0, &format!("join {} --list", self.address), &[])["games"].clone()
    }

    fn await_tick(&self, tick: u64) {
        wait_until(|| self.games()[0]["ticks"].as_u64() >= Some(tick));
    }

    #[track_caller]
    fn assert_same(&self, names: &[&str]) {
        let text = |name: &str| self.shell.ok(&format!("export {name}.ticks --format ron"), &[]);
        for name in names.iter() {
            assert_eq!(text(name), text(names[0]), "{name}");
        }
        self.shell.ok(&format!("verify {}.ticks", names[0]), &[]);
    }
}

#[test]
fn scripted_players_and_a_late_watcher_end_with_the_same_session() {
    let mut relay = Relay::start(Shell::new(), "");
    let first = relay.join("a", "30 right\n1 jump\n59 left", "--players 2");
    let waiting = &relay.games()[0];
    assert!(waiting["name"] == "duel");
    assert!(waiting["is_waiting"] == true);
    assert!(waiting["seated"] == 1);
    let second = relay.join("b", "40 left", "");
    relay.await_tick(10);
    let watcher = relay.join_at(&relay.address.clone(), "c", None, "");
    assert_eq!([first, second, watcher].map(|process| process.finish(0)["ticks"].clone()), [90, 90, 90]);
    relay.assert_same(&["a", "b", "c"]);
    assert!(!relay.shell.hits("a.ticks", "input[0].right && input[1].left").is_empty());
    assert_eq!(relay.shell.hits("a.ticks", "input[0].jump").len(), 1);
}

#[test]
fn raw_input_reaches_a_child_and_a_linked_game_alike() {
    let shell = Shell::new().with_example("served");
    shell.write_project("served", &crate::example("served"), "");
    let mut relay = Relay::start(shell, "");
    let first = relay.join("a", "20 key=Enter\n1 text=\"é\"\n9", "--players 2 --game typist --project served.ron");
    let second = relay.join("b", "25\n1 text=\"b\" motion=(2, -1)", "--game typist");
    assert_eq!([first, second].map(|process| process.finish(0)["ticks"].clone()), [30, 30]);
    relay.assert_same(&["a", "b"]);
    assert_eq!(relay.shell.hits("a.ticks", "page == 'éb' && serial == 20 && look[0] == 2"), [[26, 30]]);
}

#[test]
fn a_peer_cannot_have_a_project_run() {
    let shell = Shell::new();
    shell.write_project("tickscope", &crate::example("mock_child"), "leaves-a-trace");
    let mut relay = Relay::start(shell, "");
    let peers = [relay.join("tickscope.ron", "9 right", "--players 2"), relay.join("b", "9", "")];
    assert_eq!(peers.map(|process| process.finish(0)["ticks"].clone()), [9, 9]);
    assert!(!relay.shell.path("ran").exists());
    relay.shell.run("info b.ticks --project .", &[]);
    assert!(relay.shell.path("ran").exists());
}

#[cfg(unix)]
#[test]
fn a_stalled_player_goes_neutral_and_catches_up() {
    let mut relay = Relay::start(Shell::new(), "");
    let [first, second] = relay.pair("150 right", "150 left");
    let signal = |name: &str| {
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &format!("kill -{name} {}", second.0.id())])
                .status()
                .unwrap()
                .success()
        )
    };
    relay.await_tick(5);
    signal("STOP");
    relay.await_tick(90);
    signal("CONT");
    for process in [first, second] {
        process.finish(0);
    }
    relay.assert_same(&["a", "b"]);
    assert!(!relay.shell.hits("a.ticks", "held(input[0].right && !input[1].left, 20)").is_empty());
    assert!(!relay.shell.hits("a.ticks", "tick == 150 && input[1].left").is_empty());
}

#[test]
fn a_cut_connection_is_made_again_and_a_killed_player_takes_its_seat_back() {
    let mut relay = Relay::start(Shell::new(), "");
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let target = relay.address.clone();
    let (opened, connections) = mpsc::channel();
    let through = proxy.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for near in proxy.incoming().take(2).flatten() {
            let far = TcpStream::connect(&target).unwrap();
            for (mut from, mut to) in
                [(&near, &far), (&far, &near)].map(|(from, to)| (from.try_clone().unwrap(), to.try_clone().unwrap()))
            {
                thread::spawn(move || std::io::copy(&mut from, &mut to));
            }
            let _ = opened.send(near);
        }
    });
    let first = relay.join_at(&through, "a", Some("150 right"), "--players 2");
    let doomed = relay.join("b", "150 left", "");
    relay.await_tick(10);
    connections.recv().unwrap().shutdown(Shutdown::Both).unwrap();
    connections.recv_timeout(PATIENCE).unwrap();
    relay.await_tick(40);
    drop(doomed);
    wait_until(|| relay.games()[0]["seated"] == 1);
    let returned = relay.join("c", "150 left", "");
    let (result, warnings) = first.finish_with_warnings(0);
    assert_eq!(result["seat"], 0);
    assert_says(&warnings, "and made again. This player held no key meanwhile");
    assert_says(&warnings, "b left or was dropped");
    assert_eq!(returned.finish(0)["seat"], 1);
    relay.assert_same(&["a", "c"]);
    assert!(!relay.shell.hits("a.ticks", "tick == 150 && input[0].right && input[1].left").is_empty());
}

#[test]
fn a_breakpoint_on_one_pauses_both_on_its_tick() {
    let mut relay = Relay::start(Shell::new(), "");
    let first = relay.join("a", "90 right", "--players 2 --break tick==20");
    let second = relay.join("b", "90", "--resume-after 0.5");
    for result in [first, second].map(|process| process.finish(0)) {
        assert!(result["ticks"] == 90, "{result}");
        assert!(result["pauses"] == serde_json::json!([{ "tick": 20, "by": "a", "reason": "tick==20" }]), "{result}");
    }
    relay.assert_same(&["a", "b"]);
}

#[test]
fn a_desync_names_its_tick_and_field() {
    let mut relay = Relay::start(Shell::new().with_example("pitfalls"), "");
    // Not the clock, which two processes that step on the same frame often read alike.
    let first = relay.join("a", "30", "--players 2 --set flaw=HashOrder");
    let second = relay.join("b", "30", "");
    for (result, peer) in [first, second].map(|process| process.finish(1)).iter().zip(["b", "a"]) {
        let desync = &result["desync"];
        assert!(desync["first_tick"] == 1, "{result}");
        assert!(desync["peer"] == peer, "{result}");
        assert!(desync["fields"][0]["path"].as_str().unwrap().starts_with("turn_order["), "{result}");
    }
}

#[test]
fn a_wrong_token_and_another_game_are_refused() {
    let mut relay = Relay::start(Shell::new(), "--token sesame");
    let join = format!("join {} --name duel -o x.ticks", relay.address);
    relay.shell.refuses(&join, &[], &["token is wrong or missing"]);
    relay.shell.refuses(&format!("{join} --token sesamE"), &[], &["token is wrong"]);
    let _waiting = relay.join("a", "9", "--players 2 --token sesame");
    relay.shell.refuses(&format!("{join} --token sesame --game racer"), &[], &["a game of platformer", "plays racer"]);
}

#[test]
fn garbage_disturbs_nobody() {
    let mut relay = Relay::start(Shell::new(), "");
    let players = relay.pair("60 right", "60 left");
    let upgrade = "GET / HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n";
    let noise = [0x82, 0x84, 0, 0, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF];
    let huge = [0x82, 0xFF, 0x7F, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0];
    let cases: [(String, &[u8], &str); 4] = [
        ("\u{1}\u{2}nonsense\r\n\r\n".to_owned(), &[], ""),
        (format!("{upgrade}\r\n"), &noise, "101"),
        (format!("{upgrade}\r\n"), &huge, "101"),
        (format!("{upgrade}Origin: http://page.invalid\r\n\r\n"), &[], "403"),
    ];
    for (request, then, answer) in cases {
        let mut stream = TcpStream::connect(&relay.address).unwrap();
        let mut line = String::new();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let _ = BufReader::new(&stream).read_line(&mut line);
        assert!(line.contains(answer), "{line}");
        let _ = stream.write_all(then);
        assert!(
            stream
                .read_to_end(&mut Vec::new())
                .map_or_else(|error| error.kind() == std::io::ErrorKind::ConnectionReset, |_| true)
        );
    }
    assert_eq!(players.map(|process| process.finish(0)["ticks"].clone()), [60, 60]);
    relay.assert_same(&["a", "b"]);
}

#[test]
fn clients_keep_their_sessions_when_the_server_dies() {
    let mut relay = Relay::start(Shell::new(), "");
    let players = relay.pair("900 right", "900 left");
    relay.await_tick(20);
    relay.server = None;
    assert!(
        players
            .map(|process| process.finish(2)["ticks"].as_u64().unwrap())
            .iter()
            .all(|ticks| (15..900).contains(ticks))
    );
    relay.shell.ok("verify a.ticks b.ticks", &[]);
}
