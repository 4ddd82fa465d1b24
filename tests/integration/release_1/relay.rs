//! Release 1's messages, spelt out: its client against this relay, and its relay against this client.

use std::net::{TcpListener, TcpStream};
use std::process::Stdio;

use ciborium::{Value, cbor};
use serde::Serialize;
use serde_json::json;
use tungstenite::{Message, WebSocket};

use super::commands::assert_form;
use crate::Shell;
use crate::relay::{PATIENCE, Process, Relay};

/// Release 1's checksums of the game `marker` on ticks 0 to 2, with its button held.
const MARKER_CHECKSUMS: [u64; 3] = [14528954664605009924, 13650940126102652919, 16682881596020276870];

struct Peer(WebSocket<TcpStream>);

impl Peer {
    fn greeting(address: &str, protocol: u32) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut peer = Self(tungstenite::client(format!("ws://{address}/"), stream).unwrap().0);
        peer.send(json!({ "protocol": protocol, "token": "" }));
        peer
    }

    fn joining(address: &str, name: &str, resumption: serde_json::Value) -> Self {
        let mut peer = Self::greeting(address, 1);
        assert_eq!(peer.receive(), "Heartbeat".into());
        let game = json!({
            "name": "any", "version": "", "build": "", "system": "linux x86_64", "pace": { "TicksPerSecond": 60 },
            "controls": { "buttons": ["a"], "axes": [], "pointer": false }, "hash": "xxh3-serde-1",
        });
        let start = cbor!({ "seed" => 1, "players" => 2, "level" => content(), "tuning" => content() }).unwrap();
        let joining = cbor!({
            "game_name" => "duel", "own_name" => name, "game" => game, "wish" => "Play", "start" => start, "resumption" => resumption,
        });
        peer.send(cbor!({ "Join" => joining.unwrap() }).unwrap());
        peer
    }

    fn send(&mut self, message: impl Serialize) {
        let mut bytes = Vec::new();
        ciborium::into_writer(&message, &mut bytes).unwrap();
        self.0.send(Message::binary(bytes)).unwrap();
    }

    fn receive(&mut self) -> Value {
        ciborium::from_reader(&self.0.read().unwrap().into_data()[..]).unwrap()
    }

    /// The body of the next message of this kind that is wanted.
    #[track_caller]
    fn next_where(&mut self, kind: &str, is_wanted: impl Fn(&serde_json::Value) -> bool) -> serde_json::Value {
        let began = std::time::Instant::now();
        loop {
            assert!(began.elapsed() < PATIENCE, "no such {kind} came");
            let message = json!(self.receive());
            if let Some(body) = message.get(kind).filter(|body| is_wanted(body)) {
                return body.clone();
            }
        }
    }

    #[track_caller]
    fn next(&mut self, kind: &str) -> serde_json::Value {
        self.next_where(kind, |_| true)
    }
}

/// A number from 0 to 23, as a document.
fn document(number: u8) -> Value {
    Value::Bytes(vec![number])
}

fn content() -> Value {
    cbor!({ "name" => "", "document" => document(0) }).unwrap()
}

#[test]
fn its_client_plays_on_this_relay() {
    let relay = Relay::start(Shell::new(), "");
    assert_form(&Peer::greeting(&relay.address, 0).next("Refused"), &json!({ "problem": "", "mend": "" }), "Refused");

    let mut first = Peer::joining(&relay.address, "one", json!(null));
    let welcome = first.next("Welcome");
    let content_form = json!({ "name": "", "document": [0] });
    let start_form = json!({ "seed": 0, "players": 0, "level": content_form, "tuning": content_form });
    assert_form(&welcome, &json!({ "start": start_form, "game": { "hash": "" }, "seat": 0, "ticket": 0 }), "Welcome");
    let waiting = json!({ "phase": "", "seats": [""], "watchers": [], "mismatch": null, "is_settled": false });
    assert_form(&first.next("Status"), &waiting, "Status");

    let mut lobby = Peer::greeting(&relay.address, 1);
    lobby.send("List");
    let listing = json!([{ "name": "", "game": "", "seats": 0, "seated": 0, "is_waiting": false, "ticks": 0 }]);
    assert_form(&lobby.next("Games"), &listing, "Games");
    assert_form(&relay.games(), &listing, "join --list");

    first.send(json!({ "Plan": [1, [{ "p": { "b": 1 }, "c": ["Wait"] }]] }));
    let mut second = Peer::joining(&relay.address, "two", json!(null));
    assert_eq!(second.next("Welcome")["seat"], 1);
    let ticks = second.next("Ticks");
    assert_eq!(ticks["after"], 0);
    assert_eq!(ticks["runs"][0], json!([1, [{ "p": { "b": 1 }, "c": ["Wait"] }, {}]]));
    second.send(json!({ "Input": { "p": { "a": [500, 0, 0, 0, 0, 0, 0, 0], "p": [1, 2] } } }));
    first.next_where("Ticks", |ticks| {
        ticks["runs"].as_array().unwrap().iter().any(|run| run[1][1]["p"]["p"] == json!([1, 2]))
    });

    first.send(json!({ "Pause": { "at": 1, "reason": "look" } }));
    let paused = second.next_where("Status", |status| status["phase"].is_object());
    assert_eq!(paused["phase"], json!({ "Paused": { "at": 1, "by": "one", "reason": "look" } }));
    first.send("Step");
    second.next_where("Status", |status| status["phase"]["Paused"]["reason"] == "one step");

    let state_edit = cbor!({ "State" => { "path" => "hp", "value" => document(5) } }).unwrap();
    for change in [cbor!({ "Level" => content() }).unwrap(), cbor!({ "Tuning" => content() }).unwrap(), state_edit] {
        first.send(cbor!({ "Edit" => change }).unwrap());
        let ticks = second.next_where("Ticks", |ticks| ticks["edits"] != json!([]));
        assert_form(&ticks["edits"], &json!([{ "tick": 0, "change": change }]), "edits");
    }

    first.send(json!({ "Checksums": [0, [7, 8]] }));
    second.send(json!({ "Checksums": [0, [7, 9]] }));
    first.next_where("Status", |status| status["mismatch"] == 1);
    first.send(cbor!({ "State" => [1, document(3)] }).unwrap());
    assert_eq!(second.next("State"), json!({ "from": "one", "state": [3] }));

    let mut first = Peer::joining(&relay.address, "one", json!({ "ticket": welcome["ticket"], "tick": 0, "edits": 0 }));
    assert_eq!(first.next("Welcome")["seat"], 0);
    for peer in [&mut first, &mut second] {
        peer.send("Heartbeat");
        peer.send(json!({ "DoneAt": 1 }));
    }
    first.send("Resume");
    second.next_where("Status", |status| status["phase"] == "Ended");
}

#[test]
fn this_client_plays_on_its_relay() {
    let shell = Shell::new().with_example("awkward");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let join = format!("join {} --game marker --name duel -o run.ticks --json", listener.local_addr().unwrap());
    let client = Process(shell.command(&join, &[]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut relay = Peer(tungstenite::accept(listener.accept().unwrap().0).unwrap());

    assert_eq!(json!(relay.receive()), json!({ "protocol": 1, "token": "" }));
    relay.send("Heartbeat");
    let joining = relay.receive().into_map().unwrap().remove(0).1;
    let field =
        |name: &str| joining.as_map().unwrap().iter().find(|(key, _)| key.as_text() == Some(name)).unwrap().1.clone();
    assert_form(&json!(joining), &json!({ "game_name": "", "own_name": "", "wish": "", "resumption": null }), "Join");
    assert_eq!(json!(field("game"))["hash"], "xxh3-serde-1");
    relay.send(
        cbor!({ "Welcome" => { "start" => field("start"), "game" => field("game"), "seat" => 0, "ticket" => 1 } })
            .unwrap(),
    );
    relay.send(json!({ "Ticks": { "after": 0, "runs": [[2, [{ "p": { "b": 1 } }]]], "edits": [] } }));

    let mut checksums = Vec::new();
    while checksums.len() < MARKER_CHECKSUMS.len() {
        checksums.extend(relay.next("Checksums")[1].as_array().unwrap().clone());
    }
    assert_eq!(checksums, MARKER_CHECKSUMS);
    relay.send(json!({ "Status": { "phase": "Ended", "seats": ["one"], "watchers": [], "mismatch": null, "is_settled": true } }));
    let result = json!({ "file": "", "ticks": 0, "seat": 0, "pauses": [], "desync": null, "crash": null });
    assert_form(&client.finish(0), &result, "join");
    shell.ok("verify run.ticks", &[]);
}
