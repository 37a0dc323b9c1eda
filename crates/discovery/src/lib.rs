//! Guesses formulas and checks claims.

mod assume;
mod check;
mod evidence;
mod family;
mod formula;
mod guess;
mod noticed;
mod search;
mod survey;

pub use assume::{Assumed, assume};
pub use check::{Check, Counterexample, check};
pub use family::{Family, Open, Scope};
pub use guess::{Formula, Guess, guess};
pub use sprague_compiler::ClaimKind;

/// A claim file: how messages refer to it, and its text.
#[derive(Clone, Copy)]
pub struct ClaimFile<'a> {
    pub name: &'a str,
    pub text: &'a str,
}
