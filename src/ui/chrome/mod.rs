//! What surrounds the panels: menus, the transport, banners, dialogs and the ways in.

mod banners;
mod dialogs;
mod help;
mod keys;
mod library_bar;
mod menus;
mod recent;
mod toolbar;
mod trace_dialog;
mod welcome;

pub use banners::banners;
pub use dialogs::Dialog;
pub use library_bar::LibraryBar;
pub use recent::Recent;
pub use toolbar::toolbar;
pub use trace_dialog::TraceDialog;
pub use welcome::{library_welcome, ways_in, welcome};
