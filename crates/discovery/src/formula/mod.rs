//! Formulas: what they are made of, what they cost and what they mean.

mod arithmetic;
mod cpp;
mod layout;
mod python;
mod row;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::rc::Rc;

use sprague_core::{Field, Value};

pub use arithmetic::{Binary, Relation, Unary};
pub use layout::Listing;
pub use row::{Fold, Row, View};

/// A number, or a condition that counts as 1 or 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Const(i64),
    Arg(usize),
    /// The item that the enclosing fold is at, and its place from 0.
    Item,
    Index,
    Unary(Unary, Rc<Expr>),
    Binary(Binary, Rc<Expr>, Rc<Expr>),
    Compare(Relation, Rc<Expr>, Rc<Expr>),
    /// Both sides are always evaluated, so a part of either may be computed ahead.
    Both(Rc<Expr>, Rc<Expr>),
    Either(Rc<Expr>, Rc<Expr>),
    /// Whether being in the set is as the flag says.
    Among(Rc<Expr>, Rc<[i64]>, bool),
    Lookup(Rc<[i64]>, Rc<Expr>),
    /// Stands only at the top of a function, or in a branch of another `If`.
    If(Rc<Expr>, Rc<Expr>, Rc<Expr>),
    Len(Row),
    /// A negative place counts from the end.
    At(Row, Rc<Expr>),
    Fold(Fold, Row, Rc<Expr>),
    /// The enclosing function, on smaller numbers.
    Recur(Rc<[Expr]>),
    Call(Rc<Function>, Rc<[Expr]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    /// The names of its arguments, which are all numbers.
    pub names: Vec<String>,
    pub body: Expr,
}

/// What an expression is evaluated in.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    args: &'a [Value],
    recur: &'a dyn Fn(&[Value]) -> Option<i64>,
    item: i64,
    index: i64,
}

impl<'a> Context<'a> {
    pub fn new(args: &'a [Value], recur: &'a dyn Fn(&[Value]) -> Option<i64>) -> Self {
        Self { args, recur, item: 0, index: 0 }
    }

    pub fn at(self, index: usize, item: i64) -> Self {
        Self { item, index: index as i64, ..self }
    }
}

impl From<i64> for Expr {
    fn from(number: i64) -> Self {
        Self::Const(number)
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

pub fn constant_cost(number: i64) -> u32 {
    match number {
        0..=2 => 2,
        -1 | 3 | 4 => 3,
        5..=10 => 4,
        _ => 2 + number.unsigned_abs().ilog2(),
    }
}

/// What a comparison adds to the costs of its sides. One of two long sides is mostly a cryptic way to write cases.
pub fn comparison_cost(a: u32, b: u32) -> u32 {
    2 * a.min(b).saturating_sub(4)
}

impl Expr {
    pub fn unary(&self, op: Unary) -> Self {
        Self::Unary(op, Rc::new(self.clone()))
    }

    /// The operation on this and `other`, left out where it changes nothing.
    pub fn with(&self, op: Binary, other: impl Into<Self>) -> Self {
        match (op, self, other.into()) {
            (Binary::Add | Binary::Sub | Binary::Xor, _, Self::Const(0)) => self.clone(),
            (Binary::Mul | Binary::Div, _, Self::Const(1)) => self.clone(),
            (Binary::Add | Binary::Xor, Self::Const(0), other) | (Binary::Mul, Self::Const(1), other) => other,
            (Binary::Add, _, Self::Const(number)) if number < 0 => self.with(Binary::Sub, -number),
            (Binary::Add, _, other) if *self == other => Self::Const(2).with(Binary::Mul, other),
            (Binary::Mul, _, other @ Self::Const(_)) => Self::Binary(op, Rc::new(other), Rc::new(self.clone())),
            (_, Self::Const(_), other) if op.commutes() && op != Binary::Mul && !matches!(other, Self::Const(_)) => {
                other.with(op, self)
            }
            (_, _, other) => Self::Binary(op, Rc::new(self.clone()), Rc::new(other)),
        }
    }

    pub fn is(&self, relation: Relation, other: impl Into<Self>) -> Self {
        match (self, relation, other.into()) {
            (Self::Const(_), _, other) if !matches!(other, Self::Const(_)) => other.is(relation.mirrored(), self),
            (Self::Binary(Binary::Mod, _, two), Relation::Ne, Self::Const(bit @ (0 | 1))) if **two == 2.into() => {
                self.is(Relation::Eq, 1 - bit)
            }
            (_, _, other) => Self::Compare(relation, Rc::new(self.clone()), Rc::new(other)),
        }
    }

    pub fn and(&self, other: Self) -> Self {
        Self::Both(Rc::new(self.clone()), Rc::new(other))
    }

    pub fn or(&self, other: Self) -> Self {
        Self::Either(Rc::new(self.clone()), Rc::new(other))
    }

    pub fn among(&self, set: &[i64]) -> Self {
        match set {
            [] => 0.into(),
            [only] => self.is(Relation::Eq, *only),
            _ => Self::Among(Rc::new(self.clone()), set.into(), true),
        }
    }

    /// `then` where this condition holds, and `otherwise` elsewhere.
    pub fn choose(&self, then: Self, otherwise: Self) -> Self {
        match (self, &then, &otherwise) {
            (Self::Const(0), ..) => otherwise,
            (Self::Const(_), ..) => then,
            (_, Self::Const(1), Self::Const(0)) => self.clone(),
            (_, Self::Const(0), Self::Const(1)) => self.negated(),
            _ => Self::If(Rc::new(self.clone()), Rc::new(then), Rc::new(otherwise)),
        }
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Const(number) => i64::from(*number == 0).into(),
            Self::Compare(relation, a, b) => a.is(relation.negated(), &**b),
            Self::Both(a, b) => a.negated().or(b.negated()),
            Self::Either(a, b) => a.negated().and(b.negated()),
            Self::Among(key, set, inside) => Self::Among(key.clone(), set.clone(), !inside),
            _ => self.is(Relation::Eq, 0),
        }
    }

    pub fn fold(fold: Fold, row: &Row, item: impl Into<Self>) -> Self {
        Self::Fold(fold, row.clone(), Rc::new(item.into()))
    }

    pub fn is_condition(&self) -> bool {
        matches!(self, Self::Compare(..) | Self::Both(..) | Self::Either(..) | Self::Among(..))
    }

    /// The expressions directly inside this one, less the bodies of functions.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Const(_) | Self::Arg(_) | Self::Item | Self::Index | Self::Len(_) => vec![],
            Self::Unary(_, a) | Self::Among(a, ..) | Self::Lookup(_, a) | Self::At(_, a) | Self::Fold(_, _, a) => {
                vec![a]
            }
            Self::Binary(_, a, b) | Self::Compare(_, a, b) | Self::Both(a, b) | Self::Either(a, b) => vec![a, b],
            Self::If(a, b, c) => vec![a, b, c],
            Self::Recur(args) | Self::Call(_, args) => args.iter().collect(),
        }
    }

    /// Whether this or anything in it, the functions that it calls included, passes the test.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || self.parts().iter().any(|part| part.contains(test))
            || matches!(self, Self::Call(function, _) if function.body.contains(test))
    }

    /// How long it is to read, which is also how unlikely it is to be the answer.
    pub fn cost(&self) -> u32 {
        let own = match self {
            Self::Const(number) => constant_cost(*number),
            Self::Arg(_) | Self::Index => 2,
            Self::Item => 0,
            // Parity is the commonest test of all.
            Self::Binary(Binary::Mod, a, two) if **two == 2.into() => return a.cost() + 2,
            Self::Compare(_, a, b) if matches!(**b, Self::Const(0 | 1)) => return a.cost() + 1,
            Self::Compare(_, a, b) => comparison_cost(a.cost(), b.cost()),
            Self::Unary(op, _) => op.cost(),
            Self::Binary(op, ..) => op.cost(),
            Self::Both(..) | Self::Either(..) | Self::If(..) | Self::Recur(_) => 2,
            Self::Among(_, numbers, _) | Self::Lookup(numbers, _) => 2 + 2 * numbers.len() as u32,
            Self::Len(row) => 3 + row.cost(),
            Self::At(row, _) => 1 + row.cost(),
            Self::Fold(fold, row, _) => fold.cost() + row.cost(),
            Self::Call(function, _) => function.body.cost(),
        };
        own + self.parts().iter().map(|part| part.cost()).sum::<u32>()
    }

    /// The value of a whole function with this body. `None` where it has none.
    pub fn call(&self, args: &[Value]) -> Option<i64> {
        // Printed code names a call that it needs twice, and so makes it once.
        let last: Cell<(Vec<Value>, Option<i64>)> = Cell::default();
        self.evaluate(&Context::new(args, &|smaller| {
            let (before, value) = last.take();
            let value = if before == smaller { value } else { self.call(smaller) };
            last.set((smaller.to_vec(), value));
            value
        }))
    }

    pub fn evaluate(&self, context: &Context<'_>) -> Option<i64> {
        let of = |part: &Self| part.evaluate(context);
        let all = |parts: &[Self]| parts.iter().map(|part| of(part).map(Value::Int)).collect::<Option<Vec<_>>>();
        match self {
            Self::Const(number) => Some(*number),
            Self::Arg(arg) => Some(context.args[*arg].numbers()[0]),
            Self::Item => Some(context.item),
            Self::Index => Some(context.index),
            Self::Unary(op, a) => op.apply(of(a)?),
            Self::Binary(op, a, b) => op.apply(of(a)?, of(b)?),
            Self::Compare(relation, a, b) => Some(relation.holds(of(a)?, of(b)?).into()),
            Self::Both(a, b) => Some(of(a)? & of(b)?),
            Self::Either(a, b) => Some(of(a)? | of(b)?),
            Self::Among(key, set, inside) => Some((set.contains(&of(key)?) == *inside).into()),
            Self::Lookup(table, key) => table.get(usize::try_from(of(key)?).ok()?).copied(),
            Self::If(condition, then, otherwise) => of(if of(condition)? != 0 { then } else { otherwise }),
            Self::Len(row) => Some(row.items(context.args)?.len() as i64),
            Self::At(row, place) => {
                let (items, place) = (row.items(context.args)?, of(place)?);
                let place = if place < 0 { place + items.len() as i64 } else { place };
                items.get(usize::try_from(place).ok()?).copied()
            }
            Self::Fold(fold, row, item) if **item == Self::Item => fold.apply(&row.items(context.args)?),
            Self::Fold(fold, row, item) => {
                let mut items = row.items(context.args)?.into_owned();
                for (index, number) in items.iter_mut().enumerate() {
                    *number = item.evaluate(&context.at(index, *number))?;
                }
                fold.apply(&items)
            }
            Self::Recur(args) => {
                let args = all(args)?;
                let within =
                    args.iter().zip(context.args).all(|(new, old)| new == old || (&Value::Int(0)..old).contains(&new));
                (within && args != context.args).then(|| (context.recur)(&args))?
            }
            Self::Call(function, args) => function.body.call(&all(args)?),
        }
    }

    /// The function of these arguments, written in place if it is one plain expression.
    pub fn applied(function: Function, args: Vec<Self>) -> Self {
        function.body.substituted(&args).unwrap_or_else(|| Self::Call(Rc::new(function), args.into()))
    }

    fn substituted(&self, args: &[Self]) -> Option<Self> {
        match self {
            Self::Const(_) => Some(self.clone()),
            Self::Arg(arg) => Some(args[*arg].clone()),
            Self::Unary(op, a) => Some(a.substituted(args)?.unary(*op)),
            Self::Binary(op, a, b) => Some(a.substituted(args)?.with(*op, b.substituted(args)?)),
            Self::Compare(relation, a, b) => Some(a.substituted(args)?.is(*relation, b.substituted(args)?)),
            Self::Among(key, set, inside) => Some(Self::Among(key.substituted(args)?.into(), set.clone(), *inside)),
            Self::Lookup(table, key) => Some(Self::Lookup(table.clone(), key.substituted(args)?.into())),
            _ => None,
        }
    }
}

/// What a formula gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The Grundy value, with -1 for a moon.
    Grundy,
    /// Whether the player to move wins.
    Wins,
}

/// The arguments of a formula: the game's inputs, then the parameters that vary.
#[derive(Clone, Debug)]
pub struct Signature {
    pub fields: Vec<Field>,
    pub inputs: usize,
}

impl Signature {
    /// The arguments in the range that are numbers.
    pub fn numbers(&self, range: std::ops::Range<usize>) -> Vec<Expr> {
        range.filter(|&arg| !self.fields[arg].is_row()).map(Expr::Arg).collect()
    }

    pub fn rows(&self) -> Vec<usize> {
        (0..self.inputs).filter(|&arg| self.fields[arg].is_row()).collect()
    }
}
