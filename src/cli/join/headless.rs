//! A member of a relay's game that has a script in place of a window.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use serde_json::json;

use super::Options;
use crate::analysis::{Alarm, Alarms, CodeBreaks, Searcher, Template};
use crate::base::{Direction, Error, Job, Tick, TickRange, files};
use crate::cli::console::{complain, fields_json, say, say_json, warn};
use crate::cli::{Outcome, parse_expression, ticks_and_time};
use crate::condition::Expression;
use crate::net::{Client, Link, Order, Phase};
use crate::session::file::GrowingFile;
use crate::session::script::Dialect;
use crate::session::{GameInfo, History, Inputs, Session};
use crate::sim::{Catalog, Engine};
use crate::source::{Recording, Source};
use crate::timeline::{Budget, Timeline};

/// A script's frames are sent this far ahead, so that each lands on its own tick.
const LOOK_AHEAD_SECONDS: f64 = 0.5;
const WRITE_INTERVAL: Duration = Duration::from_millis(250);
/// After the end, for the others' last checksums and states.
const SETTLING_PATIENCE: Duration = Duration::from_secs(3);

pub fn play(options: &Options, output: &Path, catalog: &Catalog) -> Outcome {
    let (application, engine) = options.application(catalog)?;
    let asked_for = application.start.clone();
    // All that can be wrong with the arguments is found before a seat is taken.
    let script = options.inputs.as_ref().map(|path| read_script(path, &*engine)).transpose()?;
    let blank = Session::begin(&*engine, &options.setup.overrides())?.0;
    let mut timeline = Recording::of_session(blank, catalog, Budget::NONE)?.replay(catalog)?.clone();
    let alarms = Arc::new(alarms(&options.breakpoints, &timeline)?);

    let (wake, changes) = mpsc::sync_channel(1);
    let client = Client::join(application, Arc::clone(&engine), move || {
        let _ = wake.try_send(());
    })?;
    if client.board().seat.is_none() && script.is_some() {
        return Err(Error::new("every seat in that game is taken")
            .mend("Create it with more --players, or join with --watch.")
            .into());
    }
    if !options.setup.overrides().is_empty()
        && !asked_for.is_some_and(|start| start.plays_like(&client.board().history.start))
    {
        warn("The game existed, so its own set-up is used, not the one given.");
    }
    let searcher = Searcher::new(&Source::Replay(timeline.clone()));
    let mut member = Member {
        options,
        client,
        script,
        planned: (0, Tick::ZERO),
        searcher,
        searched: None,
        pauses: Vec::new(),
        paused: None,
        warned: 0,
    };
    let session_of = |history: &History| Session::new(GameInfo::of(engine.facts()), history.clone());
    let (mut file, mut written, mut ended) = (GrowingFile::new(output), None::<Instant>, None);
    while !member.is_over(&mut ended) {
        member.client.look_for_hang();
        timeline = timeline.with_history(Arc::clone(&member.client.board().history));
        member.attend(&timeline, &alarms)?;
        if written.is_none_or(|written| written.elapsed() >= WRITE_INTERVAL) {
            file.update(&session_of(&timeline.history), Tick::LIMIT)?;
            written = Some(Instant::now());
        }
        let _ = changes.recv_timeout(WRITE_INTERVAL / 5);
    }
    let mut session = session_of(&member.client.board().history);
    timeline.seal(&mut session, &Job::default()).map_err(Error::from)?;
    file.finish(&session)?;
    member.report(&session, output)
}

fn read_script(path: &Path, engine: &dyn Engine) -> Result<Inputs, Error> {
    let dialect =
        Dialect { controls: &engine.facts().controls, engine: Some(engine), players: *engine.facts().players.end() };
    dialect.parse(&files::read_text(path)?).map_err(|error| error.in_file(path))
}

fn alarms(conditions: &[String], timeline: &Timeline) -> Result<Alarms, Error> {
    let alarm = |text: &String| {
        let condition = parse_expression(text, |text| Expression::condition(text, timeline.vocabulary()))?;
        Ok(Alarm { condition, name: Template::plain(text.clone()), from_hit: 1 })
    };
    Ok(Alarms { conditions: conditions.iter().map(alarm).collect::<Result<_, Error>>()?, code: CodeBreaks::None })
}

struct Member<'a> {
    options: &'a Options,
    client: Client,
    script: Option<Inputs>,
    /// On which connection, and up to which tick, the script has been sent.
    planned: (u32, Tick),
    searcher: Searcher,
    searched: Option<Tick>,
    pauses: Vec<serde_json::Value>,
    paused: Option<(Phase, Instant)>,
    warned: usize,
}

impl Member<'_> {
    fn is_over(&self, ended: &mut Option<Instant>) -> bool {
        let board = self.client.board();
        let is_explained = board.desync.as_ref().is_none_or(|desync| desync.against.is_some());
        let has_ended = board.status.phase == Phase::Ended;
        let has_waited = has_ended && ended.get_or_insert_with(Instant::now).elapsed() > SETTLING_PATIENCE;
        matches!(board.link, Link::Lost(_))
            || board.history.crash.is_some()
            || has_waited
            || (board.status.is_settled && is_explained)
    }

    fn attend(&mut self, timeline: &Timeline, alarms: &Arc<Alarms>) -> Result<(), Error> {
        let (phase, seat, connection) = {
            let board = self.client.board();
            board.warnings.iter().skip(std::mem::replace(&mut self.warned, board.warnings.len())).for_each(warn);
            (board.status.phase.clone(), board.seat, board.connection)
        };
        seat.into_iter().for_each(|seat| self.send_plan(timeline, seat, connection));

        // What was played before this member came is not for its breakpoints to stop.
        let last = timeline.history.last_good_tick();
        let from = self.searched.replace(last).filter(|_| !alarms.conditions.is_empty() && phase == Phase::Running);
        self.searched = self.searched.filter(|_| !self.client.board().status.seats.is_empty());
        if let Some(from) = from {
            self.searcher.prepare(&Source::Replay(timeline.clone()), alarms, &Job::default());
            if let Some(firing) =
                self.searcher.search(TickRange::new(from + 1, last), Direction::Forwards, &mut |_| {})?
            {
                self.client.send(Order::Pause { at: Some(firing.tick), reason: firing.reasons.join("; ") });
            }
        }

        self.paused.take_if(|(known, _)| *known != phase);
        if let Phase::Paused { at, by, reason } = &phase {
            let (_, since) = self.paused.get_or_insert_with(|| {
                complain("paused", &format!("at tick {at} by {by}: {reason}"));
                self.pauses.push(json!({ "tick": at, "by": by, "reason": reason }));
                (phase.clone(), Instant::now())
            });
            if self.options.resume_after.is_some_and(|patience| since.elapsed() >= patience) {
                self.client.send(Order::Resume);
            }
        }
        Ok(())
    }

    /// A script for several players gives each seat its own column.
    fn send_plan(&mut self, timeline: &Timeline, seat: usize, connection: u32) {
        let last = timeline.history.last_tick();
        let is_new_connection = self.planned.0 != connection + 1;
        let end = self.script.as_ref().map_or(Tick::ZERO, Inputs::last_tick);
        if is_new_connection && self.client.send(Order::DoneAt(end)) {
            self.planned = (connection + 1, last);
        }
        let Some(script) = &self.script else { return };
        let ahead = (LOOK_AHEAD_SECONDS * timeline.engine().facts().pace.playback_ticks_per_second()) as u32;
        let (from, until) = (self.planned.1.max(last - ahead) + 1, end.min(last + ahead.max(2)));
        let has_columns =
            || script.runs().any(|(_, frames)| frames[1..].iter().any(|frame| *frame != Default::default()));
        if from <= until {
            let column = if seat > 0 && has_columns() { seat } else { 0 };
            let frames = (from.0..=until.0).map(|tick| script.at(Tick(tick)).get(column).cloned().unwrap_or_default());
            if self.client.send(Order::Plan(from, frames.collect())) {
                self.planned.1 = until;
            }
        }
    }

    fn report(&self, session: &Session, output: &Path) -> Outcome {
        let (board, history) = (self.client.board(), session.history());
        let lost = if let (Link::Lost(error), false) = (&board.link, board.status.phase == Phase::Ended) {
            Some(error)
        } else {
            None
        };
        if self.options.json {
            let desync = board.desync.as_ref().map(|desync| {
                let (peer, fields) = desync.against.as_ref().map(|(peer, fields)| (peer, fields_json(fields))).unzip();
                json!({ "first_tick": desync.tick, "peer": peer, "fields": fields.unwrap_or_default() })
            });
            let (file, seat) = (output.display().to_string(), board.seat);
            say_json(
                &json!({ "file": file, "ticks": history.last_tick(), "seat": seat, "pauses": self.pauses, "desync": desync, "crash": history.crash }),
            )?;
        } else {
            say(format!(
                "Recorded {} to {}",
                ticks_and_time(history.last_tick().0, session.game.pace),
                output.display()
            ))?;
            board.desync.iter().try_for_each(say)?;
            history.crash.iter().try_for_each(say)?;
        }
        match lost {
            Some(error) => Err(error
                .clone()
                .mend(format!("The session up to tick {} is saved in {}.", history.last_tick(), output.display()))
                .into()),
            None => Ok((board.desync.is_none() && history.crash.is_none()).into()),
        }
    }
}
