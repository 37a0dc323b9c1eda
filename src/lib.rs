//! Solves Nim-like games.

pub use sprague_core::{Error, Player};
