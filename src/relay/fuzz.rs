//! The relay's two sides, fed with any bytes.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::hub::{Hub, HubEvent, PeerId};
use super::protocol::{ClientMessage, JoinRequest, Role, ServerMessage};
use super::replica::Replica;
use super::wire::{decode, encode};
use crate::base::Tick;
use crate::game::{Game, PlayerInput};
use crate::inspect::{CborValue, Path};
use crate::sim::{Backend, Change, NativeBackend, Start};

fn joining(backend: &dyn Backend) -> ClientMessage {
    let start = backend.default_start().ok().map(|start| Start { players: 2, ..start });
    ClientMessage::Join(Box::new(JoinRequest::new("game".to_owned(), String::new(), backend.info(), Role::Play, start)))
}

/// One of each message, each after its length.
pub fn relay_seed() -> Vec<u8> {
    let edit = Path::parse("player.x").and_then(|path| Ok(Change::state(path, CborValue::of(&90)?)));
    let messages = [
        ClientMessage::Input(PlayerInput::default()),
        ClientMessage::Plan(Tick(3), vec![PlayerInput { commands: vec!["()".to_owned()], ..PlayerInput::default() }]),
        ClientMessage::Checksums(Tick::ZERO, vec![1, 2]),
        ClientMessage::BothChecksums(Tick::ZERO, vec![[1, 2]]),
        ClientMessage::State(Tick::ZERO, CborValue::from_bytes(vec![0xA0])),
        ClientMessage::Pause { at: Some(Tick(1)), reason: "why".to_owned() },
        ClientMessage::Step,
        ClientMessage::Resume,
        ClientMessage::DoneAt(Tick(9)),
    ];
    let message =
        ServerMessage::Ticks { after: Tick::ZERO, runs: vec![(2, vec![PlayerInput::default(); 2])], edits: Vec::new() };
    let messages = edit
        .map(ClientMessage::Edit)
        .into_iter()
        .chain(messages)
        .map(|message| encode(&message))
        .chain([encode(&message)]);
    messages
        .map(tungstenite::Message::into_data)
        .flat_map(|bytes| [&[bytes.len() as u8], &bytes[..]].concat())
        .collect()
}

/// Each message goes to a relay from one player. Whatever it is, the other player must be able to follow.
/// It also goes to a client, as if from a relay.
pub fn relay<G: Game>(mut bytes: &[u8]) {
    let backend = NativeBackend::<G>::backend();
    let mut hub = Hub::new(Box::new(|_| {}));
    let mut now = Instant::now();
    let [honest, _rogue] = [0, 1].map(PeerId).map(|id| {
        let (outbox, message) = mpsc::sync_channel(1_000);
        hub.handle(HubEvent::Connected(id, outbox), now);
        hub.handle(HubEvent::Received(id, joining(&*backend)), now);
        message
    });
    let Ok(ServerMessage::Welcome(welcome)) = honest.try_recv() else { panic!("the first player was not let in") };
    let [Ok(mut replica), Ok(mut misled)] = [(); 2]
        .map(|()| Replica::new(Arc::clone(&backend), (*welcome).clone(), Arc::default(), &crate::base::Job::default()))
    else {
        return;
    };
    while let Some((message, rest)) =
        bytes.split_first().and_then(|(length, rest)| rest.split_at_checked((*length).into()))
    {
        if let Ok(message) = decode(message) {
            hub.handle(HubEvent::Received(PeerId(1), message), now);
        }
        let is_brief = |message: &ServerMessage| !matches!(message, ServerMessage::Ticks { runs, .. } if runs.iter().any(|(ticks, _)| *ticks > 100));
        let _ = decode(message).ok().filter(is_brief).map(|message| misled.handle(message));
        bytes = rest;
        now += Duration::from_millis(200);
        hub.update(now);
        assert!(
            honest
                .try_iter()
                .all(|message| !matches!(message, ServerMessage::Refused { .. }) && replica.handle(message).is_ok())
        );
    }
}
