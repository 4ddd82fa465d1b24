//! What release 1 promised. These tests pass on release 1 too, and are never changed to fit the code.

mod commands;
mod files;
mod library;
mod relay;
