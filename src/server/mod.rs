//! The child's side of the protocol: serving this program's games to the debugger that started it.
//!
//! A [`Server`] answers each request from the program's backends, and holds the one running game as a `ServedGame`.

mod native_process;
mod served_game;
#[cfg(browser)]
pub mod worker;

use std::io::{self, BufReader, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::Arc;

use serde::Serialize;

use crate::base::{Error, threads};
use crate::protocol::{
    CONNECT_VARIABLE, Data, Description, Encoding, Games, HeldInputs, Hello, LoadedLevel, MAX_MESSAGE_BYTES, Reply,
    Request, VERSION, WireFault, WireKeepsake, WireSetup, WireValue, framed, read_message, write_message,
};
use crate::sim::{Backend, Catalog, Stop};
use served_game::ServedGame;

/// Returns when the debugger hangs up. `address` is `PORT:TOKEN`.
pub fn serve(catalog: &Catalog, address: &str) -> Result<(), Error> {
    let parts = address.split_once(':').and_then(|(port, token)| Some((port.parse::<u16>().ok()?, token.to_owned())));
    let (port, token) = parts.ok_or_else(|| {
        Error::new(format!("{CONNECT_VARIABLE} is set, but not to PORT:TOKEN"))
            .help("Only the debugger sets it. Unset it.")
    })?;
    let catalog = catalog.clone();
    // On a stack of the size that a linked game gets.
    let served = threads::spawn("game server", move || {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        stream.set_nodelay(true)?;
        write_message(&stream, &Hello { protocol: VERSION, token })?;
        Server { catalog, game: None }.run(&stream)
    });
    match served.join() {
        Ok(Err(error)) if error.kind() == ErrorKind::UnexpectedEof => Ok(()),
        Ok(result) => result.map_err(|error| Error::new(error).during("serving the debugger failed")),
        Err(panic) => std::panic::resume_unwind(panic),
    }
}

struct Server {
    catalog: Catalog,
    game: Option<ServedGame>,
}

impl Server {
    fn run(&mut self, mut stream: &TcpStream) -> io::Result<()> {
        let mut requests = BufReader::new(stream);
        loop {
            stream.write_all(&self.answer(read_message(&mut requests, MAX_MESSAGE_BYTES)?)?)?;
        }
    }

    /// The reply, framed.
    fn answer(&mut self, request: Request) -> io::Result<Vec<u8>> {
        match request {
            Request::Describe => self.reply(self.describe().map_err(Stop::Failed)),
            Request::LoadLevel { game, level } => self.ask_backend(&game, |backend| {
                let (level, report) = backend.load_level(&level.into_request());
                Ok(LoadedLevel::of(level, report))
            }),
            Request::ParseTuning { game, text } => {
                self.ask_backend(&game, |backend| Ok(Data::cbor(&backend.parse_tuning(&text)?)))
            }
            Request::EncodeTuning { game, value } => {
                self.ask_backend(&game, |backend| Ok(Data::cbor(&backend.encode_tuning(&value.0)?)))
            }
            Request::DecodeTuning { game, tuning } => {
                self.ask_backend(&game, |backend| backend.tuning_value(&tuning.into_cbor()?).map(WireValue))
            }
            Request::FormatTuning { game, tuning } => {
                self.ask_backend(&game, |backend| backend.tuning_text(&tuning.into_cbor()?))
            }
            Request::CheckState { game, value } => self.ask_backend(&game, |backend| backend.check_state(&value.0)),
            Request::ParseCommand { game, text } => self.ask_backend(&game, |backend| backend.parse_command(&text)),
            Request::Keepsake { game, setup, steps } => {
                self.ask_backend(&game, |backend| keepsake(backend, setup, &steps))
            }

            Request::Create { game, setup, from, log } => {
                self.game = None;
                let created = self.backend(&game).map_err(Stop::Failed).and_then(|backend| {
                    let (game, created) = ServedGame::create(backend, &setup.into_start(from)?, log.observation())?;
                    self.game = Some(game);
                    Ok(created)
                });
                self.reply(created)
            }
            Request::Edit { change } => self.ask_game(|game| game.edit(change)),
            Request::Run { steps, gather, milliseconds } => {
                let batch = self.running_game().and_then(|game| game.run(&steps, &gather, milliseconds));
                self.reply_as(if gather.accepts_packed() { Encoding::Cbor } else { Encoding::Json }, batch)
            }
            Request::View => self.ask_game(ServedGame::view),
            Request::Checksum { hash } => self.ask_game(|game| game.checksum(&hash)),
            Request::Draw { tick, visible } => self.ask_game(|game| game.draw(tick, visible)),
            Request::OfferCommands => self.ask_game(ServedGame::offer_commands),
            Request::Save => self.ask_game(ServedGame::save),
            Request::Watch { path, inputs } => self.ask_game(|game| game.watch(&path.path(), inputs)),
            Request::Locate { path } => self.ask_game(|game| game.locate(&path.path())),
            Request::Debug { .. } => self.ask_game(|game| Ok(game.debug_target())),
        }
    }

    fn describe(&self) -> Result<Games, Error> {
        Ok(Games {
            games: self.catalog.games.iter().map(|backend| Description::of(&**backend)).collect::<Result<_, _>>()?,
        })
    }

    fn backend(&self, name: &str) -> Result<Arc<dyn Backend>, Error> {
        self.catalog.find(name).ok_or_else(|| Error::new(format!("this program has no game `{name}`")))
    }

    fn ask_backend<T: Serialize>(
        &self,
        game: &str,
        ask: impl FnOnce(&dyn Backend) -> Result<T, Error>,
    ) -> io::Result<Vec<u8>> {
        self.reply(self.backend(game).and_then(|backend| ask(&*backend)).map_err(Stop::Failed))
    }

    fn ask_game<T: Serialize>(&mut self, ask: impl FnOnce(&mut ServedGame) -> Result<T, Stop>) -> io::Result<Vec<u8>> {
        let answer = self.running_game().and_then(ask);
        self.reply(answer)
    }

    fn running_game(&mut self) -> Result<&mut ServedGame, Stop> {
        self.game.as_mut().ok_or_else(|| Error::new("no game has been created").into())
    }

    fn reply<T: Serialize>(&self, answer: Result<T, Stop>) -> io::Result<Vec<u8>> {
        self.reply_as(Encoding::Json, answer)
    }

    fn reply_as<T: Serialize>(&self, encoding: Encoding, answer: Result<T, Stop>) -> io::Result<Vec<u8>> {
        let reply = match answer {
            Ok(value) => Reply::Ok(value),
            Err(Stop::Crashed(crash)) => Reply::Fault(WireFault::of(crash.fault)),
            Err(stop) => Reply::Error(Error::from(stop).into_details()),
        };
        match framed(encoding, &reply) {
            Err(error) if error.kind() == ErrorKind::InvalidData => self.reply::<()>(Err(Error::new(error).into())),
            written => written,
        }
    }
}

fn keepsake(backend: &dyn Backend, setup: WireSetup, steps: &[HeldInputs]) -> Result<Option<WireKeepsake>, Error> {
    let run = |held: &HeldInputs| Ok((held.player_inputs(&backend.info().controls)?, held.ticks as usize));
    let runs = steps.iter().map(run).collect::<Result<Vec<_>, Error>>()?;
    let mut ticks = runs.iter().flat_map(|(inputs, ticks)| std::iter::repeat_n(&inputs[..], *ticks));
    let keepsake = backend.keepsake(&setup.into_start(None)?, &mut ticks)?;
    Ok(keepsake.map(|keepsake| WireKeepsake { path: keepsake.path, text: keepsake.text }))
}
