//! Solves any game that can list its moves.

use std::sync::Arc;

use sprague_core::rules::Rules;
use sprague_core::{Budget, Error, Game, Result};

/// The game with these rules, solved by search.
pub fn search_game(_rules: Arc<dyn Rules>, _misere: bool, _budget: &Budget) -> Result<Box<dyn Game>> {
    Err(Error::Input("the general solver is not built yet".into()))
}
