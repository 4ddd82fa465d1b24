//! The panels. Each reads the workspace through a [`View`](super::view::View), and pushes messages.
//!
//! A panel is one module with a `KIND`. Once that is in [`PANELS`], it is docked, and is in the View menu,
//! the palette and the image tests.

mod branches;
mod breakpoints;
mod compare;
mod events;
mod explore;
mod inputs;
mod machine;
mod random;
mod relay;
mod report;
mod session;
mod state;
mod timeline;
mod tuning;
mod viewport;
mod watches;

use super::panel::PanelKind;

/// Those of one area have their tabs in this order.
pub const PANELS: &[PanelKind] = &[
    viewport::KIND,
    state::KIND,
    tuning::KIND,
    inputs::KIND,
    timeline::KIND,
    random::KIND,
    compare::KIND,
    explore::KIND,
    report::KIND,
    relay::KIND,
    breakpoints::KIND,
    branches::KIND,
    session::KIND,
    watches::KIND,
    events::KIND,
    machine::KIND,
];
