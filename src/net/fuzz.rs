//! The relay's two sides, fed with any bytes.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::follower::Follower;
use super::hub::{Event, Hub, PeerId};
use super::protocol::{Joining, News, Order, Wish};
use super::wire::{decode, encode};
use crate::base::Tick;
use crate::game::{Frame, Game};
use crate::inspect::{Document, Path};
use crate::sim::{Change, Engine, Hosted, Start};

fn joining(engine: &dyn Engine) -> Order {
    let start = engine.default_start().ok().map(|start| Start { players: 2, ..start });
    Order::Join(Box::new(Joining::new("game".to_owned(), String::new(), engine.facts(), Wish::Play, start)))
}

/// One of each message, each after its length.
pub fn relay_seed() -> Vec<u8> {
    let edit = Path::parse("player.x").and_then(|path| Ok(Change::state(path, Document::of(&90)?)));
    let orders = [
        Order::Input(Frame::default()),
        Order::Plan(Tick(3), vec![Frame { commands: vec!["()".to_owned()], ..Frame::default() }]),
        Order::Checksums(Tick::ZERO, vec![1, 2]),
        Order::BothChecksums(Tick::ZERO, vec![[1, 2]]),
        Order::State(Tick::ZERO, Document::from_bytes(vec![0xA0])),
        Order::Pause { at: Some(Tick(1)), reason: "why".to_owned() },
        Order::Step,
        Order::Resume,
        Order::DoneAt(Tick(9)),
    ];
    let news = News::Ticks { after: Tick::ZERO, runs: vec![(2, vec![Frame::default(); 2])], edits: Vec::new() };
    let messages = edit.map(Order::Edit).into_iter().chain(orders).map(|order| encode(&order)).chain([encode(&news)]);
    messages
        .map(tungstenite::Message::into_data)
        .flat_map(|bytes| [&[bytes.len() as u8], &bytes[..]].concat())
        .collect()
}

/// Each message goes to a relay from one player. Whatever it is, the other player must be able to follow.
/// It also goes to a client, as if from a relay.
pub fn relay<G: Game>(mut bytes: &[u8]) {
    let (engine, mut hub, mut now) = (Hosted::<G>::engine(), Hub::new(Box::new(|_| {})), Instant::now());
    let [honest, _rogue] = [0, 1].map(PeerId).map(|id| {
        let (outlet, news) = mpsc::sync_channel(1_000);
        hub.hear(Event::Came(id, outlet), now);
        hub.hear(Event::Ordered(id, joining(&*engine)), now);
        news
    });
    let Ok(News::Welcome(welcome)) = honest.try_recv() else { panic!("the first player was not let in") };
    let [Ok(mut follower), Ok(mut misled)] = [(); 2]
        .map(|()| Follower::new(Arc::clone(&engine), (*welcome).clone(), Arc::default(), &crate::base::Job::default()))
    else {
        return;
    };
    while let Some((message, rest)) =
        bytes.split_first().and_then(|(length, rest)| rest.split_at_checked((*length).into()))
    {
        decode(message).into_iter().for_each(|order| hub.hear(Event::Ordered(PeerId(1), order), now));
        let is_brief =
            |news: &News| !matches!(news, News::Ticks { runs, .. } if runs.iter().any(|(ticks, _)| *ticks > 100));
        let _ = decode(message).ok().filter(is_brief).map(|news| misled.hear(news));
        (bytes, now) = (rest, now + Duration::from_millis(200));
        hub.look(now);
        assert!(honest.try_iter().all(|news| !matches!(news, News::Refused { .. }) && follower.hear(news).is_ok()));
    }
}
