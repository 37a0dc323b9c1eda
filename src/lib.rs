//! Solves Nim-like games: who wins a position, and with which moves.
//!
//! Open a game by its name or heap code, and type a position as `sprague solve` takes it:
//!
//! ```
//! use sprague::{Datum, Grundy, Nimber, Options, Outcome, Player};
//!
//! let mut game = Options::new().set("special", "3,7").open("following-nim")?;
//! assert_eq!(game.outcome("10 10", Player::One)?, Outcome::Loss);
//!
//! let solution = game.solve("2 1", Player::One, 10)?;
//! assert_eq!(solution.grundy(), Some(Grundy::Nimber(Nimber(3))));
//! assert_eq!(solution.winning_move_count(), 1);
//! assert_eq!(solution.winning_moves()[0].get("pile"), Some(&Datum::Int(1)));
//! # Ok::<(), sprague::Error>(())
//! ```
//!
//! Or write the moves in Python, which is compiled and needs no Python installed:
//!
//! ```
//! use sprague::{Datum, Options, Outcome, Player};
//!
//! let rules = "
//! MOST = 3
//!
//! def moves(n):
//!     return [n - take for take in range(1, MOST + 1) if take <= n]
//! ";
//! let mut game = Options::new().set("MOST", 4).compile(rules)?;
//! assert_eq!(game.outcome("100", Player::One)?, Outcome::Loss);
//!
//! let solution = game.solve("103", Player::One, 10)?;
//! assert_eq!(solution.winning_moves()[0].get("to"), Some(&Datum::List(vec![Datum::Int(100)])));
//! # Ok::<(), sprague::Error>(())
//! ```
//!
//! The three founding games also have their contests' own entry points: [`following_nim`], [`vertical_rooks`] and
//! [`same_nim`].
#![warn(missing_docs)]

mod game;
mod tasks;

pub use game::{Game, Move, Options, Solution};
pub use sprague_core::{Datum, Error, Grundy, Nimber, Outcome, Player};
pub use tasks::{following_nim, same_nim, vertical_rooks};
