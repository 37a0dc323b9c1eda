//! The rule files that are built into the binary.

pub struct LibraryGame {
    pub name: &'static str,
    pub description: &'static str,
    /// Words that `solve` takes after the name.
    pub sample: &'static str,
    pub rules: &'static str,
}

pub const LIBRARY: &[LibraryGame] = &[];

/// The rule file of a game that is solved by a formula, under that game's name.
pub fn founding_rules(_name: &str) -> Option<&'static str> {
    None
}
