//! Threads in a page: tasks that take turns on its one thread, and are suspended by JSPI while they wait.
//!
//! A frame of the window is no task and cannot wait, so there each wait ends at once. A suspended task's stack is
//! moved away, so no other task may borrow from it: there are no scoped threads.

#![expect(deprecated, reason = "wasm-bindgen marks JSPI as experimental")]

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TryRecvError, TrySendError};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::{Instant, host};

/// A third of a frame.
const LONGEST_TURN: Duration = Duration::from_millis(6);

thread_local! {
    static NOT_BEGUN: RefCell<VecDeque<Box<dyn FnOnce()>>> = RefCell::default();
    /// When the running task's turn began; `None` outside a task.
    static TURN: Cell<Option<Instant>> = const { Cell::new(None) };
}

pub struct JoinHandle<T>(Receiver<T>);

impl<T> JoinHandle<T> {
    pub fn join(self) -> std::thread::Result<T> {
        receive(&self.0).ok_or_else(|| Box::new("a frame cannot wait for a task") as _)
    }
}

pub fn spawn<T: Send + 'static>(_name: &str, work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    let (sender, result) = mpsc::channel();
    spawn_here(move || drop(sender.send(work())));
    JoinHandle(result)
}

/// For work that holds things of the page.
pub fn spawn_here(work: impl FnOnce() + 'static) {
    NOT_BEGUN.with_borrow_mut(|tasks| tasks.push_back(Box::new(work)));
    host::schedule_task();
}

#[wasm_bindgen(jspi, js_name = runNextTask)]
pub fn run_next_task() {
    TURN.set(Some(Instant::now()));
    if let Some(task) = NOT_BEGUN.with_borrow_mut(VecDeque::pop_front) {
        task();
    }
    TURN.set(None);
    host::notify();
}

/// For a task alone.
pub fn block_on(promise: &Promise) -> Result<JsValue, JsValue> {
    TURN.set(None);
    let settled = js_sys::futures::jspi_block_on_promise(promise);
    TURN.set(Some(Instant::now()));
    settled
}

/// Polls again after each frame, each message from a worker, and each turn in which a task did more than poll.
pub fn wait_for<T>(timeout: Option<Duration>, mut poll: impl FnMut() -> Option<T>) -> Option<T> {
    let mut found = poll();
    if found.is_some() || TURN.get().is_none() {
        return found;
    }
    host::notify();
    let began = Instant::now();
    while found.is_none() && timeout.is_none_or(|timeout| began.elapsed() < timeout) {
        let left = timeout.map(|timeout| timeout.saturating_sub(began.elapsed()).as_secs_f64() * 1e3);
        let _ = block_on(&host::wait(left));
        found = poll();
    }
    found
}

#[inline]
pub fn let_others_run() {
    if TURN.get().is_some_and(|began| began.elapsed() > LONGEST_TURN) {
        host::notify();
        let _ = block_on(&host::rest());
    }
}

pub fn sleep(time: Duration) {
    wait_for(Some(time), || None::<()>);
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    wait_for(None, || mutex.try_lock().ok()).expect("no task waits while it holds a lock that a frame needs")
}

pub fn wait_for_signal<'a, T>(
    _: &Condvar,
    mutex: &'a Mutex<T>,
    held: MutexGuard<'a, T>,
    timeout: Duration,
) -> MutexGuard<'a, T> {
    drop(held);
    if TURN.get().is_some() {
        let _ = block_on(&host::wait(Some(timeout.as_secs_f64() * 1e3)));
    }
    lock(mutex)
}

fn poll_for<T>(receiver: &Receiver<T>) -> Option<Result<T, RecvTimeoutError>> {
    match receiver.try_recv() {
        Err(TryRecvError::Empty) => None,
        received => Some(received.map_err(|_| RecvTimeoutError::Disconnected)),
    }
}

pub fn receive<T>(receiver: &Receiver<T>) -> Option<T> {
    wait_for(None, || poll_for(receiver))?.ok()
}

pub fn receive_within<T>(receiver: &Receiver<T>, timeout: Duration) -> Result<T, RecvTimeoutError> {
    wait_for(Some(timeout), || poll_for(receiver)).unwrap_or(Err(RecvTimeoutError::Timeout))
}

pub fn send<T>(sender: &SyncSender<T>, message: T) {
    let mut unsent = Some(message);
    wait_for(None, || {
        if let Err(TrySendError::Full(message)) = sender.try_send(unsent.take()?) {
            unsent = Some(message);
        }
        unsent.is_none().then_some(())
    });
}

pub fn core_count() -> usize {
    1
}

/// Each runs in a worker. The page's own thread reads all that they send, so it keeps a core, and more would only wait.
pub fn games_at_once() -> usize {
    host::core_count().saturating_sub(1).clamp(1, 4)
}

pub fn in_parallel<T: Sync, R: Send>(_name: &str, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    items.iter().map(work).collect()
}
