//! A member of a relay's game that has a script in place of a window.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use serde_json::json;

use super::JoinArgs;
use crate::analysis::{ArmedBreakpoint, ArmedBreakpoints, BreakpointSearch, CodeBreaks, Template};
use crate::base::{Direction, Error, Job, Tick, TickRange, files};
use crate::cli::console::{
    CommandResult, fields_json, print_message, say, say_json, ticks_and_time, warn, warn_of_all,
};
use crate::cli::open::parse_expression;
use crate::condition::Expression;
use crate::relay::{Client, ClientMessage, Connection, RoomPhase};
use crate::session::file::GrowingFile;
use crate::session::script::ScriptParser;
use crate::session::{GameHeader, History, Inputs, Session};
use crate::sim::{Backend, Catalog};
use crate::source::{Recording, Source};
use crate::timeline::{Budget, Timeline};

/// A script's inputs are sent this far ahead, so that each lands on its own tick.
const LOOK_AHEAD_SECONDS: f64 = 0.5;
const WRITE_INTERVAL: Duration = Duration::from_millis(250);
/// After the end, for the others' last checksums and states.
const SETTLING_TIMEOUT: Duration = Duration::from_secs(3);

pub fn play(args: &JoinArgs, output: &Path, catalog: &Catalog) -> CommandResult {
    let (join_options, backend) = args.join_options(catalog)?;
    let asked_for = join_options.start.clone();
    // All that can be wrong with the arguments is found before a seat is taken.
    let script = args.inputs.as_ref().map(|path| read_script(path, &*backend)).transpose()?;
    let blank = Session::begin(&*backend, &args.setup.for_new_game(catalog))?.0;
    let mut timeline = Recording::of_session(blank, catalog, Budget::NONE)?.replay(catalog)?.clone();
    let armed_breakpoints = Arc::new(armed_breakpoints(&args.breakpoints, &timeline)?);

    let (wake, changes) = mpsc::sync_channel(1);
    let client = Client::join(join_options, Arc::clone(&backend), move || {
        let _ = wake.try_send(());
    })?;
    if client.state().seat.is_none() && script.is_some() {
        return Err(Error::new("every seat in that game is taken")
            .help("Create it with more --players, or join with --watch.")
            .into());
    }
    if !args.setup.overrides().is_empty()
        && !asked_for.is_some_and(|start| start.plays_like(&client.state().history.start))
    {
        warn("The game existed, so its own set-up is used, not the one given.");
    }
    let search = BreakpointSearch::new(&Source::Replay(timeline.clone()));
    let mut member = HeadlessPlayer {
        args,
        client,
        script,
        planned: (0, Tick::ZERO),
        search,
        searched: None,
        pauses: Vec::new(),
        paused: None,
        warned: 0,
    };
    let session_of = |history: &History| Session::new(GameHeader::of(backend.info()), history.clone());
    let mut file = GrowingFile::new(output);
    let mut written = None::<Instant>;
    let mut ended = None;
    while !member.is_over(&mut ended) {
        member.client.look_for_hang();
        timeline = timeline.with_history(Arc::clone(&member.client.state().history));
        member.attend(&timeline, &armed_breakpoints)?;
        if written.is_none_or(|written| written.elapsed() >= WRITE_INTERVAL) {
            file.update(&session_of(&timeline.history), Tick::LIMIT)?;
            written = Some(Instant::now());
        }
        let _ = changes.recv_timeout(WRITE_INTERVAL / 5);
    }
    let mut session = session_of(&member.client.state().history);
    timeline.finalize(&mut session, &Job::default()).map_err(Error::from)?;
    file.finish(&session)?;
    member.report(&session, output)
}

fn read_script(path: &Path, backend: &dyn Backend) -> Result<Inputs, Error> {
    let parser = ScriptParser {
        controls: &backend.info().controls,
        backend: Some(backend),
        players: *backend.info().players.end(),
    };
    parser.parse(&files::read_text(path)?).map_err(|error| error.in_file(path))
}

fn armed_breakpoints(conditions: &[String], timeline: &Timeline) -> Result<ArmedBreakpoints, Error> {
    let armed_breakpoint = |text: &String| {
        let condition = parse_expression(text, |text| Expression::condition(text, timeline.symbols()))?;
        Ok(ArmedBreakpoint { condition, name: Template::plain(text.clone()), from_hit: 1 })
    };
    Ok(ArmedBreakpoints {
        conditions: conditions.iter().map(armed_breakpoint).collect::<Result<_, Error>>()?,
        code: CodeBreaks::None,
    })
}

struct HeadlessPlayer<'a> {
    args: &'a JoinArgs,
    client: Client,
    script: Option<Inputs>,
    /// On which connection, and up to which tick, the script has been sent.
    planned: (u32, Tick),
    search: BreakpointSearch,
    searched: Option<Tick>,
    pauses: Vec<serde_json::Value>,
    paused: Option<(RoomPhase, Instant)>,
    warned: usize,
}

impl HeadlessPlayer<'_> {
    fn is_over(&self, ended: &mut Option<Instant>) -> bool {
        let client_state = self.client.state();
        let is_explained = client_state.desync.as_ref().is_none_or(|desync| desync.against.is_some());
        let has_ended = client_state.status.phase == RoomPhase::Ended;
        let has_waited = has_ended && ended.get_or_insert_with(Instant::now).elapsed() > SETTLING_TIMEOUT;
        matches!(client_state.connection, Connection::Lost(_))
            || client_state.history.crash.is_some()
            || has_waited
            || (client_state.status.is_settled && is_explained)
    }

    fn attend(&mut self, timeline: &Timeline, armed_breakpoints: &Arc<ArmedBreakpoints>) -> Result<(), Error> {
        let (phase, seat, connection) = {
            let client_state = self.client.state();
            warn_of_all(client_state.warnings.iter().skip(self.warned));
            self.warned = client_state.warnings.len();
            (client_state.status.phase.clone(), client_state.seat, client_state.connection_count)
        };
        if let Some(seat) = seat {
            self.send_plan(timeline, seat, connection);
        }

        // What was played before this member came is not for its breakpoints to stop.
        let last = timeline.history.last_good_tick();
        let searched = self.searched.replace(last);
        let is_armed = !armed_breakpoints.conditions.is_empty() && phase == RoomPhase::Running;
        let from = if is_armed { searched } else { None };
        if self.client.state().status.seats.is_empty() {
            self.searched = None;
        }
        if let Some(from) = from {
            self.search.prepare(&Source::Replay(timeline.clone()), armed_breakpoints, &Job::default());
            if let Some(hit) =
                self.search.search(TickRange::new(from + 1, last), Direction::Forwards, &[], &mut |_| {})?
            {
                self.client.send(ClientMessage::Pause { at: Some(hit.tick), reason: hit.reasons.join("; ") });
            }
        }

        self.paused.take_if(|(known, _)| *known != phase);
        if let RoomPhase::Paused { at, by, reason } = &phase {
            let (_, since) = self.paused.get_or_insert_with(|| {
                print_message("paused", &format!("at tick {at} by {by}: {reason}"));
                self.pauses.push(json!({ "tick": at, "by": by, "reason": reason }));
                (phase.clone(), Instant::now())
            });
            if self.args.resume_after.is_some_and(|patience| since.elapsed() >= patience) {
                self.client.send(ClientMessage::Resume);
            }
        }
        Ok(())
    }

    /// A script for several players gives each seat its own column.
    fn send_plan(&mut self, timeline: &Timeline, seat: usize, connection: u32) {
        let last = timeline.history.last_tick();
        let is_new_connection = self.planned.0 != connection + 1;
        let end = self.script.as_ref().map_or(Tick::ZERO, Inputs::last_tick);
        if is_new_connection && self.client.send(ClientMessage::DoneAt(end)) {
            self.planned = (connection + 1, last);
        }
        let Some(script) = &self.script else { return };
        let ahead = (LOOK_AHEAD_SECONDS * timeline.backend().info().pace.playback_ticks_per_second()) as u32;
        let from = self.planned.1.max(last - ahead) + 1;
        let until = end.min(last + ahead.max(2));
        let has_columns = || {
            script.runs().any(|(_, player_inputs)| {
                player_inputs[1..].iter().any(|player_input| *player_input != Default::default())
            })
        };
        if from <= until {
            let column = if seat > 0 && has_columns() { seat } else { 0 };
            let player_inputs =
                (from.0..=until.0).map(|tick| script.at(Tick(tick)).get(column).cloned().unwrap_or_default());
            if self.client.send(ClientMessage::Plan(from, player_inputs.collect())) {
                self.planned.1 = until;
            }
        }
    }

    fn report(&self, session: &Session, output: &Path) -> CommandResult {
        let client_state = self.client.state();
        let history = session.history();
        let lost = if let (Connection::Lost(error), false) =
            (&client_state.connection, client_state.status.phase == RoomPhase::Ended)
        {
            Some(error)
        } else {
            None
        };
        if self.args.json {
            let desync = client_state.desync.as_ref().map(|desync| {
                let (peer, fields) = desync.against.as_ref().map(|(peer, fields)| (peer, fields_json(fields))).unzip();
                json!({ "first_tick": desync.tick, "peer": peer, "fields": fields.unwrap_or_default() })
            });
            let file = output.display().to_string();
            let seat = client_state.seat;
            say_json(
                &json!({ "file": file, "ticks": history.last_tick(), "seat": seat, "pauses": self.pauses, "desync": desync, "crash": history.crash }),
            )?;
        } else {
            say(format!(
                "Recorded {} to {}",
                ticks_and_time(history.last_tick().0, session.game.pace),
                output.display()
            ))?;
            client_state.desync.iter().try_for_each(say)?;
            history.crash.iter().try_for_each(say)?;
        }
        match lost {
            Some(error) => Err(error
                .clone()
                .help(format!("The session up to tick {} is saved in {}.", history.last_tick(), output.display()))
                .into()),
            None => Ok((client_state.desync.is_none() && history.crash.is_none()).into()),
        }
    }
}
