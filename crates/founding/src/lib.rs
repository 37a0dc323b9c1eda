//! Following Nim, Vertical Rooks and Same Nim.
