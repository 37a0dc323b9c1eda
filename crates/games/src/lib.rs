//! Finds a game by its name, code or rule file.

pub mod library;

pub use sprague_compiler::MAX_SOURCE_BYTES;
use sprague_compiler::RuleFile;
use sprague_core::{Budget, Game, Result, Setting};

/// What the user named as the game.
#[derive(Clone, Debug)]
pub enum Source {
    /// A built-in name or a heap code.
    Name(String),
    RuleFile {
        name: String,
        text: String,
    },
}

impl Source {
    pub fn open(&self, settings: &[Setting], misere: bool, budget: &Budget) -> Result<Box<dyn Game>> {
        match self {
            Self::RuleFile { name, text } => open_rules(name, text, settings, misere, budget),
            Self::Name(name) => {
                if let Some(game) = library::LIBRARY.iter().find(|game| game.name == name) {
                    return open_rules(name, game.rules, settings, misere, budget);
                }
                let named = sprague_heaps::NAMED.iter().find(|named| named.0 == name);
                sprague_heaps::open(named.map_or(name, |named| named.1), misere, budget)
                    .unwrap_or_else(|| Err(sprague_core::Error::Input(format!("there is no game `{name}`"))))
            }
        }
    }
}

fn open_rules(name: &str, text: &str, settings: &[Setting], misere: bool, budget: &Budget) -> Result<Box<dyn Game>> {
    let file = RuleFile::load(name, text, settings, budget)?;
    sprague_solver::search_game(file.rules, misere || file.misere, budget)
}
