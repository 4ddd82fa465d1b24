//! The panels. Each reads the workspace through a [`View`](super::view::View), and pushes messages.
//!
//! A panel is one module with a `KIND`. Once that is in [`PANELS`], it has its shortcut, and is in the View menu,
//! the palette and the image tests.

mod branches;
mod breakpoints;
mod compare;
mod condition_parts;
mod entities;
mod events;
mod explore;
mod import;
mod inputs;
mod inspector;
mod library;
mod log;
mod machine;
mod odds;
mod random;
mod relay;
mod report;
mod session;
mod source;
mod state;
mod timeline;
mod tuning;
mod viewport;
mod watches;
mod why;

use super::panel::PanelKind;

/// In the menu's order.
pub const PANELS: &[PanelKind] = &[
    viewport::KIND,
    timeline::KIND,
    entities::KIND,
    inspector::KIND,
    state::KIND,
    watches::KIND,
    breakpoints::KIND,
    events::KIND,
    log::KIND,
    why::KIND,
    source::KIND,
    machine::KIND,
    inputs::KIND,
    tuning::KIND,
    import::KIND,
    compare::KIND,
    branches::KIND,
    explore::KIND,
    odds::KIND,
    random::KIND,
    report::KIND,
    session::KIND,
    relay::KIND,
    library::runs::KIND,
    library::map::KIND,
    library::sweep::KIND,
    library::funnel::KIND,
    library::histogram::KIND,
    library::draws::KIND,
    library::inbox::KIND,
    library::moments::KIND,
];
