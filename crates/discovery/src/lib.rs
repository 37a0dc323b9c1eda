//! Guesses formulas and checks claims.
