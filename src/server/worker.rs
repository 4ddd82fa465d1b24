//! Serving the games in a Web Worker. A panic cannot be caught there: it is reported, and ends the worker.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;

use super::Server;
use crate::base::host;
use crate::protocol::{MAX_MESSAGE_BYTES, read_message};
use crate::sim::{Catalog, Fault, Phase};

thread_local! {
    static SERVER: RefCell<Option<Server>> = const { RefCell::new(None) };
}

pub fn is_this() -> bool {
    js_sys::Reflect::has(&js_sys::global(), &"WorkerGlobalScope".into()) == Ok(true)
}

pub fn serve(catalog: Catalog) {
    // The page knows what it asked for, and so the phase.
    std::panic::set_hook(Box::new(|info| {
        host::report_panic(&serde_json::to_string(&Fault::of_panic(Phase::Step, info)).unwrap_or_default());
    }));
    SERVER.set(Some(Server { catalog, game: None }));
}

#[wasm_bindgen]
pub fn answer(request: &[u8]) -> Result<Vec<u8>, JsError> {
    SERVER.with_borrow_mut(|server| {
        let server = server.as_mut().ok_or_else(|| JsError::new("the program did not run a `Debugger`"))?;
        Ok(server.answer(read_message(request, MAX_MESSAGE_BYTES)?)?)
    })
}
