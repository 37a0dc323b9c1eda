//! Compiles rule and claim files to machine code.

use std::sync::Arc;

use sprague_core::rules::Rules;
use sprague_core::{Budget, Error, Field, Result, Setting, Value};

/// A file past this many bytes is refused.
pub const MAX_SOURCE_BYTES: usize = 1 << 20;

/// A rule file that has been loaded.
pub struct RuleFile {
    pub rules: Arc<dyn Rules>,
    /// Whether it sets `MISERE`.
    pub misere: bool,
}

impl RuleFile {
    /// `name` is how errors refer to the file.
    pub fn load(_name: &str, _text: &str, _settings: &[Setting], _budget: &Budget) -> Result<Self> {
        Err(Error::Input("the compiler is not built yet".into()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimKind {
    Grundy,
    Wins,
}

/// A claim file that has been loaded.
pub struct Claim(ClaimKind);

impl Claim {
    /// `arguments` are what its function will be called with.
    pub fn load(_name: &str, _text: &str, _arguments: &[Field], _budget: &Budget) -> Result<Self> {
        Err(Error::Input("the compiler is not built yet".into()))
    }

    pub fn kind(&self) -> ClaimKind {
        self.0
    }

    /// The claimed Grundy value (-1 for a moon), or 1 for a claimed win and else 0.
    pub fn evaluate(&mut self, _arguments: &[Value]) -> Result<i128> {
        Err(Error::Input("the compiler is not built yet".into()))
    }
}
