//! One process of a child: starting it, waiting for its replies, and telling how it was lost.

use std::io::{self, ErrorKind, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::{CommandLine, OutputFile, Tethered};

use crate::protocol::{
    CONNECT_VARIABLE, Hello, Images, MAX_HELLO_BYTES, MAX_MESSAGE_BYTES, Reply, Request, VERSION, read_message,
    write_message,
};
use crate::sim::{CallError, Cause, Fault, Monitor, Phase};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const CONNECT_INTERVAL: Duration = Duration::from_millis(1);
const READ_INTERVAL: Duration = Duration::from_millis(50);
/// A read that took longer was interrupted, as when the computer sleeps, and the child had no time either.
const LONGEST_COUNTED_WAIT: Duration = Duration::from_millis(500);
/// Cancelling a call costs its process, so one that is about to return is left to.
const WORTH_CANCELLING: Duration = Duration::from_millis(250);
/// For a process that has closed its connection to end.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);
/// Linux refuses to run a file that was just written while a fork of this process still has it open.
const ATTEMPTS_WHILE_BUSY: u32 = 100;

pub struct Process {
    // First, so that it is killed before its connection closes.
    child: Tethered,
    stream: TcpStream,
    command: CommandLine,
    pub output: OutputFile,
    /// Those of the last scene that it sent.
    pub images: Images,
}

/// How long to wait for a reply.
#[derive(Clone, Copy)]
pub enum Wait {
    /// The watchdog sees the wait, so the window can offer to abandon it.
    UntilHang,
    /// For work that is not one tick's, which the watchdog would blame on the wrong tick.
    Unwatched(Duration),
}

impl Process {
    pub fn start(command: &CommandLine, monitor: &mut Monitor) -> Result<Self, CallError> {
        let cannot_start = |error: io::Error| CallError::Failed(command.start_error(&error));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(cannot_start)?;
        let port = listener.local_addr().map_err(cannot_start)?.port();
        let token = new_token().map_err(cannot_start)?;
        let mut launch = command.to_command();
        launch.env(CONNECT_VARIABLE, format!("{port}:{token}"));
        let mut output = OutputFile::capture(&mut launch).map_err(cannot_start)?;
        let mut child = spawn(&mut launch).map_err(cannot_start)?;
        tracing::debug!(%command, "started a child");
        let stream = accept(&listener, &mut child, monitor).map_err(|error| match error.kind() {
            ErrorKind::Interrupted => CallError::Cancelled,
            _ => CallError::Failed(command.error(error, &output.tail()).help(
                "`run` must start a program that serves a game, such as one that calls `Debugger::run`. \
                 Slow work, such as compiling, belongs in `build`.",
            )),
        })?;
        let mut process = Self { child, stream, command: command.clone(), output, images: Images::new() };
        process.check_hello(&token, monitor)?;
        Ok(process)
    }

    fn check_hello(&mut self, token: &str, monitor: &mut Monitor) -> Result<(), CallError> {
        let problem = match self.receive(MAX_HELLO_BYTES, Wait::Unwatched(CONNECT_TIMEOUT), monitor) {
            Ok(Hello { token: given, .. }) if given != token => {
                format!("it connected with a token other than the one in {CONNECT_VARIABLE}")
            }
            Ok(Hello { protocol: VERSION, .. }) => return Ok(()),
            Ok(Hello { protocol, .. }) => format!(
                "it speaks version {protocol} of the protocol, and this debugger version {VERSION}; update the older one"
            ),
            Err(_) if monitor.is_cancelled() => return Err(CallError::Cancelled),
            Err(error) if error.kind() == ErrorKind::InvalidData => error.to_string(),
            Err(_) => "it connected, but sent no greeting".to_owned(),
        };
        Err(self.broke_protocol(problem))
    }

    pub fn is_running(&mut self) -> bool {
        self.child.exit_status().is_none()
    }

    /// After an error the process is of no more use. Its death or silence is a fault in `phase`.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        phase: Phase,
        wait: Wait,
        monitor: &mut Monitor,
    ) -> Result<Reply<T>, CallError> {
        self.output.skip();
        let reply = write_message(&self.stream, request).and_then(|()| self.receive(MAX_MESSAGE_BYTES, wait, monitor));
        monitor.note_progress();
        reply.map_err(|error| {
            let fault = match error.kind() {
                ErrorKind::InvalidData => {
                    return self.broke_protocol(format!("asked to `{}`, {error}", request.name()));
                }
                _ if monitor.is_cancelled() => return CallError::Cancelled,
                ErrorKind::TimedOut | ErrorKind::WouldBlock => Fault::hang(phase),
                _ => Fault::new(Cause::Death, phase, self.manner_of_death()),
            };
            CallError::Fault(Box::new(Fault { output: self.output.tail(), ..fault }))
        })
    }

    pub fn broke_protocol(&mut self, problem: impl std::fmt::Display) -> CallError {
        CallError::Failed(self.command.error(problem, &self.output.tail()))
    }

    fn receive<T: DeserializeOwned>(&mut self, limit: usize, wait: Wait, monitor: &mut Monitor) -> io::Result<T> {
        read_message(Waiting { process: self, wait, monitor, waited: Duration::ZERO }, limit)
    }

    fn manner_of_death(&mut self) -> String {
        for _ in 0..EXIT_TIMEOUT.div_duration_f32(CONNECT_INTERVAL) as u32 {
            if let Some(status) = self.child.exit_status() {
                return format!("its process ended with {status}");
            }
            thread::sleep(CONNECT_INTERVAL);
        }
        "its process closed the connection".to_owned()
    }
}

/// Reads a reply, for as long as its `Wait` allows.
struct Waiting<'a> {
    process: &'a mut Process,
    wait: Wait,
    monitor: &'a mut Monitor,
    waited: Duration,
}

impl Read for Waiting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let began = Instant::now();
            match self.process.stream.read(buffer) {
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                result => return result,
            }
            self.waited += began.elapsed().min(LONGEST_COUNTED_WAIT);
            self.process.output.limit_size();
            let timeout = match self.wait {
                Wait::UntilHang => self.monitor.hang_timeout,
                Wait::Unwatched(timeout) => {
                    self.monitor.note_progress();
                    timeout
                }
            };
            if self.waited >= timeout || (self.waited >= WORTH_CANCELLING && self.monitor.is_cancelled()) {
                return Err(ErrorKind::TimedOut.into());
            }
            // A process that it started may hold the connection open.
            if !self.process.is_running() {
                return Ok(0);
            }
        }
    }
}

fn new_token() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

fn spawn(command: &mut std::process::Command) -> io::Result<Tethered> {
    for _ in 1..ATTEMPTS_WHILE_BUSY {
        match Tethered::spawn(command) {
            Err(error) if error.kind() == ErrorKind::ExecutableFileBusy => thread::sleep(CONNECT_INTERVAL),
            result => return result,
        }
    }
    Tethered::spawn(command)
}

fn accept(listener: &TcpListener, child: &mut Tethered, monitor: &mut Monitor) -> io::Result<TcpStream> {
    listener.set_nonblocking(true)?;
    for _ in 0..CONNECT_TIMEOUT.div_duration_f32(CONNECT_INTERVAL) as u32 {
        // Asked first, so that a connection made just before the end is still found.
        let status = child.exit_status();
        if let Ok((stream, _)) = listener.accept() {
            stream.set_nonblocking(false)?;
            stream.set_nodelay(true)?;
            stream.set_read_timeout(Some(READ_INTERVAL))?;
            stream.set_write_timeout(Some(CONNECT_TIMEOUT))?;
            return Ok(stream);
        }
        if let Some(status) = status {
            return Err(io::Error::other(format!("it ended with {status} before it connected")));
        }
        if monitor.is_cancelled() {
            return Err(ErrorKind::Interrupted.into());
        }
        monitor.note_progress();
        thread::sleep(CONNECT_INTERVAL);
    }
    Err(io::Error::other(format!("it did not connect within {} seconds", CONNECT_TIMEOUT.as_secs())))
}
