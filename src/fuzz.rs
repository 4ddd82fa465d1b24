//! Each parser as a function of any bytes, which must return without a panic.
//! The targets in `fuzz/` and the seeded tests both call these. No other build contains them.

use std::sync::Arc;

use crate::base::{Job, Tick};
use crate::condition::{Expression, complete};
use crate::game::scene::Scene;
use crate::game::{Game, Loader};
use crate::session::file::{self, ChunkReader, ChunkWriter, Requirement};
use crate::session::script::{self, ScriptParser};
use crate::session::{Session, text};
use crate::sim::{Catalog, NativeBackend, Overrides};
use crate::source::{Reader, Recording, Source, Trace, TraceOptions};
use crate::timeline::{Budget, ReadOptions, Timeline};

pub use crate::protocol::fuzz::{protocol, protocol_seeds};
pub use crate::relay::fuzz::{relay, relay_seed};

const LONGEST_REPLAY: Tick = Tick(300);

/// A session's chunks without their packing and checksums, which no mutation would get past.
pub fn unframed(session: &[u8]) -> Vec<u8> {
    let mut reader = ChunkReader::new(session).ok();
    let chunks = std::iter::from_fn(|| reader.as_mut()?.next_chunk().ok());
    chunks
        .flat_map(|chunk| [&chunk.tag[..], &(chunk.payload.len() as u16).to_le_bytes(), &chunk.payload].concat())
        .collect()
}

/// The bytes as a session file, as its RON export, as an SDK's recording, and as what [`unframed`] gives.
pub fn session<G: Game>(bytes: &[u8]) {
    let mut framed = ChunkWriter::default();
    let mut rest = bytes;
    framed.begin_file();
    while let Some((&[a, b, c, d, low, high], after)) = rest.split_first_chunk() {
        let (payload, after) = after.split_at(after.len().min(u16::from_le_bytes([low, high]).into()));
        framed.write([a, b, c, d], Requirement::Optional, payload);
        rest = after;
    }
    let decoded = [bytes, &framed.bytes].into_iter().flat_map(file::parse).map(|(session, _)| session);
    for session in decoded.chain(text::read(&String::from_utf8_lossy(bytes))) {
        if session.branches.iter().any(|branch| branch.history.last_tick() > LONGEST_REPLAY) {
            continue;
        }
        let inputs = |session: &Session| session.history().inputs.clone();
        let saved = file::encode(&session).and_then(|bytes| file::decode(&bytes));
        assert_eq!(saved.map(|(saved, _)| inputs(&saved)), Ok(inputs(&session)), "what opens must save and open again");
        let _ = (text::write(&session), crate::analysis::markdown(&session, "", None));
        let catalog = Catalog::of(vec![NativeBackend::<G>::backend()]);
        if let Ok(Recording { source: Source::Replay(timeline), .. }) =
            Recording::of_session(session, &catalog, Budget::NONE)
        {
            let _ = timeline.finalized(&Job::default());
        }
    }
}

/// The text as an expression, evaluated over a few ticks, and as something to complete.
pub fn condition<G: Game>(bytes: &[u8]) {
    let backend = NativeBackend::<G>::backend();
    let text = String::from_utf8_lossy(bytes);
    let Ok((mut session, _)) = Session::begin(&*backend, &Overrides::default()) else { return };
    session.history_mut().inputs.push(&[], 3);
    let timeline = Timeline::new(backend, Arc::clone(session.history()), Budget::megabytes(1));
    complete(&text, timeline.symbols());
    match Expression::condition(&text, timeline.symbols()) {
        Err(diagnostic) => {
            diagnostic.explain(&text);
        }
        Ok(condition) => {
            // The second search reads the columns that the first left.
            let [first, second] =
                [(); 2].map(|()| crate::analysis::find(&Source::Replay(timeline.clone()), &condition, &Job::default()));
            assert_eq!((&first.0.ranges, first.1), (&second.0.ranges, None));
        }
    }
}

/// The text as an input script, which must then read back as it is written.
pub fn input_script<G: Game>(bytes: &[u8]) {
    let backend = NativeBackend::<G>::backend();
    let parser = ScriptParser { controls: &backend.info().controls, backend: Some(&*backend), players: 2 };
    if let Ok(inputs) = parser.parse(&String::from_utf8_lossy(bytes)) {
        assert_eq!(parser.parse(&script::lines(&inputs, parser.controls).collect::<Vec<_>>().join("\n")), Ok(inputs));
    }
}

/// The bytes as a trace in each form. Every state that it counts must be there to read, and to draw.
pub fn trace(bytes: &[u8]) {
    let Ok(folder) = tempfile::tempdir() else { return };
    let by_entity = TraceOptions { id_fields: vec!["id".to_owned()], run_number: Some(1), ..TraceOptions::default() };
    for (name, options) in [("log", &TraceOptions::default()), ("log.csv", &by_entity)] {
        let path = folder.path().join(name);
        let opened = std::fs::write(&path, bytes).map(|()| Trace::open(&path, options, Budget::NONE, &Job::default()));
        let Ok(Ok(trace)) = opened else { continue };
        let source = Source::Trace(Arc::clone(&trace));
        let mut reader = Reader::new(&source, ReadOptions::default(), &Job::default());
        assert_eq!(source.ticks(source.span()).count(), trace.state_count() as usize);
        for tick in source.ticks(source.span()) {
            assert_eq!(reader.seek(tick).map(|()| reader.tick()), Ok(tick));
            let _ = (reader.state(), reader.draw(&mut Scene::new(tick, None)));
        }
    }
}

/// The bytes as a level file of any format.
pub fn level<G: Game>(bytes: &[u8]) {
    let Ok(folder) = tempfile::tempdir() else { return };
    let path = folder.path().join("level");
    if std::fs::write(&path, bytes).is_ok() {
        let _ = G::load_level(&mut Loader::new(path));
    }
}
