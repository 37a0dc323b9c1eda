//! Valid Python that cannot be what its author meant.

use crate::diagnostic::{Result, mistake};
use crate::op::{Comparison, Op};
use crate::signature::Constant;
use crate::syntax::{Action, Expr, Form, Function, Node, Relation};

pub const MISERE: &str = "MISERE";

pub fn misspelt_misere(file: &Function, constants: &[Constant]) -> Result<()> {
    let is_misspelt = |name: &str| name != MISERE && ["misere", "misère"].contains(&name.to_lowercase().as_str());
    let is_read = |name: &String| file.definitions().any(|function| function.free.contains(name));
    match constants.iter().find(|constant| is_misspelt(&constant.name) && !is_read(&constant.name)) {
        Some(constant) if !file.locals.contains_key(MISERE) => {
            Err(mistake(format!("`{}` has no effect", constant.name))
                .help("write `MISERE = True`, in capitals")
                .at(file.body[constant.statement].span))
        }
        _ => Ok(()),
    }
}

/// Finds tests that take the players for 0 and 1.
pub fn player_from_zero(moves: &Function) -> Result<()> {
    let is_player = |expression: &Expr| expression.name() == Some("player");
    let is_zero = |expression: &Expr| matches!(expression.form, Form::Int(0));
    let (mut found, mut bindings) = (None, 0);
    moves.visit(&mut |node| {
        let suspect = match node {
            Node::Function(function) => return bindings += function.locals.get("player").unwrap_or(&0),
            Node::Stmt(statement) => match &statement.action {
                Action::If { test, .. } => Some(test).filter(|test| is_player(test)),
                _ => None,
            },
            Node::Expr(it) => Some(it).filter(|_| match &it.form {
                Form::If | Form::Apply(Op::Not) => is_player(&it.parts[0]),
                Form::Compare(relations) => {
                    matches!(relations[..], [Relation::Compare(Comparison::Eq | Comparison::Ne)])
                        && it.parts.iter().any(is_player)
                        && it.parts.iter().any(is_zero)
                }
                _ => false,
            }),
        };
        found = found.or(suspect.map(|suspect| suspect.span));
    });
    match found.filter(|_| bindings == 1) {
        Some(span) => {
            Err(mistake("`player` is 1 or 2, and never 0").help("write `player == 1` or `player == 2`").at(span))
        }
        None => Ok(()),
    }
}
