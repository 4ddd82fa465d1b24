#![allow(dead_code, unused_imports)]
mod base;
mod condition;
mod game;
mod inspect;
mod sim;
