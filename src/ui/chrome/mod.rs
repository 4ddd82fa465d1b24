//! What surrounds the panels: menus, the transport, the scrubber, banners and dialogs.

mod banners;
mod dialogs;
mod help;
mod keys;
mod menus;
mod scrubber;
mod toolbar;
mod welcome;

pub use banners::banners;
pub use dialogs::Dialog;
pub use scrubber::Scrubber;
pub use toolbar::toolbar;
pub use welcome::welcome;
