//! Revisions of the loops of ranked code.

mod affine;
mod conditions;
mod lanes;
mod lines;
mod shape;

use sprague_core::ranking::Ranking;

use crate::ir::Code;

/// With `directions`, finds lines too, and adds theirs to those already there.
pub fn revise(code: &mut Code, ranking: &Ranking, directions: Option<&mut Vec<Vec<i64>>>) {
    if let Some(directions) = directions {
        lines::find(code, ranking, directions);
    }
    lanes::vectorise(code);
    code.prune();
}
