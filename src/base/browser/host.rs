//! What the page offers the program. `web/page/host.js` is the other side.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::Error;

#[wasm_bindgen(js_namespace = tickscopeHost)]
extern "C" {
    /// Has `runNextTask` called soon.
    #[wasm_bindgen(js_name = scheduleTask)]
    pub fn schedule_task();
    /// Until `notify`, or for this long.
    pub fn wait(milliseconds: Option<f64>) -> Promise;
    pub fn notify();
    /// Until the browser has had its turn.
    pub fn rest() -> Promise;

    #[wasm_bindgen(catch)]
    pub fn store(path: &str, bytes: &[u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(catch)]
    pub fn forget(path: &str) -> Result<(), JsValue>;
    pub fn download(name: &str, bytes: &[u8]);
    /// These two give the name of a file that they have added.
    #[wasm_bindgen(js_name = pickFile)]
    pub fn pick_file() -> Promise;
    #[wasm_bindgen(js_name = fetchFile)]
    pub fn fetch_file(url: &str) -> Promise;

    /// Takes the launcher away.
    pub fn show();
    pub fn fail(text: &str);
    pub fn describe(text: &str);

    #[wasm_bindgen(js_name = coreCount)]
    pub fn core_count() -> usize;
    #[wasm_bindgen(js_name = startWorker)]
    pub fn start_worker() -> GameWorker;
    /// In a worker: the fault, as JSON.
    #[wasm_bindgen(js_name = reportPanic)]
    pub fn report_panic(fault: &str);
}

#[wasm_bindgen]
extern "C" {
    pub type GameWorker;
    #[wasm_bindgen(method)]
    pub fn send(this: &GameWorker, request: &[u8]);
    #[wasm_bindgen(method, js_name = takeReply)]
    pub fn take_reply(this: &GameWorker) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, getter)]
    pub fn panic(this: &GameWorker) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn death(this: &GameWorker) -> Option<String>;
    #[wasm_bindgen(method)]
    pub fn terminate(this: &GameWorker);
}

pub fn error_of(thrown: JsValue) -> Error {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| error.message().into()).or(thrown.as_string());
    Error::new(message.unwrap_or_else(|| "the browser refused".to_owned()))
}
