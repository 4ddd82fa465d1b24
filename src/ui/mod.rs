//! The window: it shows the [`Model`](crate::model::Model), and sends it commands.
//!
//! Each frame, `App` reads the keyboard, updates the model, and draws the `chrome` around the docked
//! `panels`. None of those changes anything but its own view state. They push `Message`s, which `App`
//! handles when the frame is drawn.

mod action;
mod actions;
mod app;
mod buckets;
mod chrome;
mod colors;
#[cfg(not(browser))]
mod desktop;
mod keyboard;
mod layout;
mod library_view;
mod meanings;
mod overlays;
#[cfg(browser)]
mod page;
mod panel;
mod panels;
mod preferences;
mod scrubber;
mod subject;
mod theme;
mod time_axis;
mod view;
mod widgets;
#[cfg(not(browser))]
mod window;

#[cfg(browser)]
pub use page::prepare;
#[cfg(not(browser))]
pub use window::{data_folder, run};

#[cfg(test)]
mod tests;
