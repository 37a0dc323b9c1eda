//! Heap codes and their periods.

use sprague_core::{Budget, Game, Result};

/// The heap games that have names: the name, its code, a line of description and a sample position.
pub const NAMED: &[(&str, &str, &str, &str)] = &[];

/// The game of a heap code, or `None` if the text does not look like one.
pub fn open(_code: &str, _misere: bool, _budget: &Budget) -> Option<Result<Box<dyn Game>>> {
    None
}
