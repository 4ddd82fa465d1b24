//! The window in a web page. The program's `main` prepares it, and `web/page/host.js` then starts it.

mod browser;
mod description;

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Context, Ui};
use eframe::web_sys::HtmlCanvasElement;
use wasm_bindgen::prelude::*;

use super::app::App;
use crate::base::{Error, disk, host, threads};
use crate::child;
use crate::model::{Command, Launch};
use crate::timeline::Budget;
use browser::Browser;

const MEMORY_MEGABYTES: usize = 256;

thread_local! {
    static LAUNCH: RefCell<Option<Launch>> = const { RefCell::new(None) };
    static CONTEXT: OnceCell<Context> = const { OnceCell::new() };
    /// What the page has been given to open since the last frame.
    static ARRIVALS: RefCell<Vec<Result<PathBuf, Error>>> = const { RefCell::new(Vec::new()) };
}

pub fn prepare(launch: Launch) {
    std::panic::set_hook(Box::new(|info| {
        host::fail(&format!(
            "The debugger has stopped, and will offer any unsaved play when it is reloaded. It {info}"
        ));
    }));
    let budget = Budget::megabytes(MEMORY_MEGABYTES);
    LAUNCH.set(Some(Launch { data_folder: disk::DATA_FOLDER.into(), budget, ..launch }));
}

#[wasm_bindgen(js_name = startPage)]
pub fn start_page(canvas: HtmlCanvasElement, address: String) {
    let Some(mut launch) = LAUNCH.take() else { return };
    let (page, fragment) = address.split_once('#').unwrap_or((&address, ""));
    launch.viewer = page.split('?').next().map(str::to_owned);
    launch.file = (!fragment.is_empty()).then(|| address.clone().into());
    threads::spawn_here(move || match child::in_workers(&launch.catalog) {
        Ok(catalog) => open_window(canvas, Launch { catalog, ..launch }),
        Err(error) => host::fail(&format!("The game cannot be started: {error}")),
    });
}

fn open_window(canvas: HtmlCanvasElement, launch: Launch) {
    let create = |creation: &eframe::CreationContext<'_>| {
        let ctx = CONTEXT.with(|ctx| ctx.get_or_init(|| creation.egui_ctx.clone()).clone());
        Ok(Box::new(Page { app: App::new(creation, launch, Arc::new(Browser(ctx))), description: String::new() }) as _)
    };
    js_sys::futures::spawn_local(async {
        match eframe::WebRunner::new().start(canvas, eframe::WebOptions::default(), Box::new(create)).await {
            Ok(()) => host::show(),
            Err(thrown) => host::fail(&format!("The window cannot be opened: {}", host::error_of(thrown))),
        }
    });
}

#[wasm_bindgen(js_name = addFile)]
pub fn add_file(path: &str, bytes: Vec<u8>, modified_milliseconds: f64) {
    disk::add(Path::new(path), bytes, Duration::from_millis(modified_milliseconds as u64));
}

/// A file that has been added, or a link.
#[wasm_bindgen]
pub fn open(target: String) {
    arrive(Ok(target.into()));
}

#[wasm_bindgen(js_name = showError)]
pub fn show_error(text: &str) {
    arrive(Err(Error::new(text)));
}

fn arrive(arrival: Result<PathBuf, Error>) {
    ARRIVALS.with_borrow_mut(|arrivals| arrivals.push(arrival));
    CONTEXT.with(|ctx| ctx.get().map(Context::request_repaint));
}

struct Page {
    app: App,
    description: String,
}

impl eframe::App for Page {
    fn logic(&mut self, ctx: &Context, frame: &mut eframe::Frame) {
        self.app.logic(ctx, frame);
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        for arrival in ARRIVALS.take() {
            match arrival {
                Ok(path) => self.app.handle(Command::open(path).into(), ui.ctx()),
                Err(error) => self.app.model.show_error(&error),
            }
        }
        self.app.ui(ui, frame);
        let description = description::of(&self.app.model);
        if description != self.description {
            host::describe(&description);
            self.description = description;
        }
        host::notify();
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.app.save(storage);
    }
}
