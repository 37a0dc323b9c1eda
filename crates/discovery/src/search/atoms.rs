//! The leaves that expressions are built from: arguments, small constants, features of rows and
//! values at smaller positions. Their costs say how often real formulas hold them.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;
use itertools::{Itertools, iproduct};
use sprague_core::{Kind, Value};

use super::bank::LARGEST_VALUE;
use super::{Sample, Task};
use crate::formula::{Binary, Context, Expr, Fold, Relation, Row, Signature, Unary, View, constant_cost};

pub struct Atom {
    pub expr: Expr,
    pub cost: u32,
    pub uses: Uses,
    /// Its value at each sample, or 0 where it has none.
    pub column: Vec<i32>,
}

/// The operations that an expression may go into. The others would only give cryptic ways to write comparisons.
#[derive(Clone, Copy)]
pub struct Uses {
    pub as_divisor: bool,
    pub in_function: bool,
}

impl Uses {
    fn of(expr: &Expr, signature: &Signature) -> Self {
        let is_tally = expr.contains(&|part| {
            matches!(
                part,
                Expr::Recur(_) | Expr::Fold(Fold::Sum | Fold::Xor | Fold::Count | Fold::Leading | Fold::Mex, ..)
            )
        });
        let is_whole = |part: &Expr| {
            matches!(part, Expr::Fold(Fold::Max, ..) | Expr::Len(_)) || signature.inputs == 1 && *part == Expr::Arg(0)
        };
        let has_function = expr.contains(&|part| matches!(part, Expr::Unary(..)));
        Self { as_divisor: !is_tally && !expr.contains(&is_whole), in_function: !is_tally && !has_function }
    }
}

type Priced<T> = Vec<(T, u32)>;

/// The atoms that differ on the samples, cheapest first. `of_one_pile` is the answer for a row of one item.
pub fn atoms(
    task: &Task<'_>,
    samples: &[Sample<'_>],
    known: &dyn Fn(&[Value]) -> Option<i64>,
    of_one_pile: Option<&Expr>,
) -> Vec<Atom> {
    let signature = task.signature;
    let (mut atoms, dearest) = (Vec::new(), task.effort.dearest_atom);
    let mut add = |expr: Expr, cost: u32, values: &mut dyn Iterator<Item = Option<i64>>| {
        let narrow = |value: Option<i64>| Some(value.unwrap_or(0)).filter(|v| v.unsigned_abs() <= LARGEST_VALUE as u64);
        if let Some(column) = values.map(|value| narrow(value).map(|value| value as i32)).collect() {
            atoms.push(Atom { uses: Uses::of(&expr, signature), expr, cost, column });
        }
    };
    let constants = (-1..=16).map(|number| (number, constant_cost(number)));
    let constants = constants.chain(task.constants.iter().map(|&number| (number, 3)));
    let mut plain = constants.map(|(number, cost)| (Expr::Const(number), cost)).collect_vec();
    plain.extend(of_numbers(signature));
    plain.extend(recursions(signature));
    for base in bases(signature) {
        plain.extend(of_row(signature, &base));
    }
    for (expr, cost) in plain.into_iter().filter(|(_, cost)| *cost <= dearest) {
        add(expr.clone(), cost, &mut samples.iter().map(|sample| expr.evaluate(&Context::new(sample.args, known))));
    }

    let (mut functions, mut tests) = of_item(task);
    if let Some(value) = of_one_pile {
        let wins = if value.is_condition() { value.clone() } else { value.is(Relation::Ne, 0) };
        functions.push((value.clone(), 2));
        tests.extend([(wins.negated(), 4), (wins, 4)]);
    }
    for (row, row_cost, is_plain_order) in bases(signature).iter().flat_map(|base| views(signature, base)) {
        let rows = samples.iter().map(|sample| row.items(sample.args).unwrap_or_default()).collect_vec();
        let sums = [Fold::Sum, Fold::Xor, Fold::Max, Fold::Min, Fold::Gcd, Fold::Mex];
        let counts = &[Fold::Count, Fold::Leading][..1 + usize::from(is_plain_order)];
        for (item, item_cost) in functions.iter().chain(&tests) {
            let folds = match item {
                _ if item.is_condition() => counts,
                Expr::Item => &sums,
                Expr::Binary(Binary::Mod, ..) | Expr::Lookup(..) | Expr::Call(..) => &sums[..4],
                _ => &sums[..2],
            };
            let cost = |fold: &Fold| row_cost + item_cost + fold.cost();
            let is_bound_to_order = item.contains(&|part| *part == Expr::Index);
            if folds.iter().all(|fold| cost(fold) > dearest) || is_bound_to_order && !is_plain_order {
                continue;
            }
            let (mut mapped, mut ranges) = (Vec::new(), Vec::new());
            for (sample, items) in samples.iter().zip(&rows) {
                let (context, start) = (Context::new(sample.args, known), mapped.len());
                mapped.extend(items.iter().enumerate().map(|(i, &x)| item.evaluate(&context.at(i, x)).unwrap_or(0)));
                ranges.push(start..mapped.len());
            }
            for fold in folds.iter().filter(|fold| cost(fold) <= dearest) {
                let mut values = ranges.iter().map(|range| fold.apply(&mapped[range.clone()]));
                add(Expr::fold(*fold, &row, item), cost(fold), &mut values);
            }
        }
    }
    atoms.sort_by_key(|atom| atom.cost);
    let mut seen = HashSet::default();
    atoms.retain(|atom| seen.insert(FixedState::default().hash_one(&atom.column)));
    atoms
}

/// The numbers that the others are likely to be divided by: the parameters, and those beside a row.
fn moduli(signature: &Signature) -> Priced<Expr> {
    let first = if signature.rows().is_empty() { signature.inputs } else { 0 };
    let numbers = signature.numbers(first..signature.fields.len());
    let alone = numbers.iter().flat_map(|k| [(k.clone(), 2), (k.with(Binary::Add, 1), 3)]);
    alone.chain(numbers.iter().tuple_combinations().map(|(a, b)| (a.with(Binary::Add, b), 3))).collect()
}

fn of_numbers(signature: &Signature) -> Priced<Expr> {
    let (inputs, moduli) = (signature.numbers(0..signature.inputs), moduli(signature));
    let mut atoms = inputs.iter().map(|n| (n.clone(), 2)).chain(moduli.clone()).collect_vec();
    for n in &inputs {
        atoms.extend([(n.with(Binary::Sub, 1), 4), (n.with(Binary::Add, 1), 4), (n.with(Binary::Mul, 2), 5)]);
        atoms.push((n.with(Binary::Mul, 2).with(Binary::Add, 1), 7));
        for (op, (k, cost)) in iproduct!([Binary::Mod, Binary::Div], &moduli) {
            atoms.push((n.with(op, k), cost + 2));
            atoms.push((n.with(Binary::Sub, 1).with(op, k), cost + 4));
        }
    }
    for (a, b) in inputs.iter().tuple_combinations() {
        let ops = [Binary::Min, Binary::Max, Binary::Distance, Binary::Add, Binary::Xor];
        atoms.extend(ops.map(|op| (a.with(op, b), if inputs.len() == 2 { 4 } else { 6 })));
    }
    atoms
}

/// The function's own value where its inputs have shrunk by a ratio, so that it ends in few steps.
fn recursions(signature: &Signature) -> Priced<Expr> {
    if !signature.rows().is_empty() {
        return Vec::new();
    }
    let all = signature.numbers(0..signature.fields.len());
    let divided = |n: &Expr, add: i64, by: i64| n.with(Binary::Add, add).with(Binary::Div, by);
    let mut calls = Vec::new();
    for (arg, n) in all.iter().enumerate().take(signature.inputs) {
        let mut shrunk = vec![(divided(n, 0, 2), 5), (divided(n, -1, 2), 7), (divided(n, 1, 2), 7)];
        shrunk
            .extend((3..=20).flat_map(|by| [(divided(n, 0, by), 7 + u32::from(by > 4)), (divided(n, by - 1, by), 8)]));
        shrunk.extend([(n.with(Binary::Sub, n.unary(Unary::HighBit)), 8), (n.unary(Unary::Isqrt), 8)]);
        shrunk.extend(moduli(signature).iter().map(|(k, cost)| (n.with(Binary::Div, k), cost + 4)));
        for (smaller, cost) in shrunk {
            let mut args = all.clone();
            args[arg] = smaller;
            calls.push((Expr::Recur(args.into()), cost));
        }
    }
    for add in [0, 1] {
        let halved = |(arg, n): (usize, &Expr)| if arg < signature.inputs { divided(n, add, 2) } else { n.clone() };
        calls.push((Expr::Recur(all.iter().enumerate().map(halved).collect()), 7));
    }
    calls
}

/// The rows, and three or more numbers taken as one.
fn bases(signature: &Signature) -> Vec<Row> {
    let rows = signature.rows();
    if rows.is_empty() && signature.inputs >= 3 {
        return vec![Row::Numbers(signature.inputs)];
    }
    rows.into_iter().map(Row::Arg).collect()
}

/// The orders in which a row may be read. A `Multiset` is always sorted first, for callers that do not.
pub fn orders(signature: &Signature, base: &Row) -> Priced<Row> {
    match base {
        Row::Arg(arg) if signature.fields[*arg].kind == Kind::Row => {
            vec![(base.clone(), 0), (base.view(View::Sorted), 2)]
        }
        _ => vec![(base.view(View::Sorted), 0)],
    }
}

/// Each view, its cost, and whether it is the whole row in some order.
fn views(signature: &Signature, base: &Row) -> Vec<(Row, u32, bool)> {
    let counted = base.view(View::NonZero).view(View::Multiplicities);
    let mut views = vec![(base.clone(), 0, false), (counted, 4, false)];
    views.extend([View::Distinct, View::Multiplicities, View::BitColumns].map(|view| (base.view(view), 2, false)));
    if matches!(base, Row::Numbers(_)) {
        return views;
    }
    let mut orders = orders(signature, base);
    orders.push((base.view(View::Distinct), 3));
    for (order, cost) in orders {
        views.extend([(order.clone(), cost, true), (order.view(View::REVERSED), cost + 1, true)]);
        let gaps = [(None, 2), (Some(0), 1), (Some(-1), 2)];
        let gaps = gaps.map(|(front, extra)| (order.view(View::Gaps(front)), cost + extra));
        views.extend(gaps.iter().map(|(gaps, cost)| (gaps.clone(), cost + 1, true)));
        for (row, cost) in gaps.into_iter().chain([(order, cost)]) {
            for (step, skip, from_end) in iproduct!(1..=3, 0..3, [false, true]) {
                if skip < step && step > 1 || (step, skip) == (1, 1) {
                    let extra = if step == 2 { 2 } else { 4 };
                    views.push((row.view(View::Every { step, skip, from_end }), cost + extra, false));
                }
            }
        }
    }
    views
}

/// Functions of one item, and conditions on it.
fn of_item(task: &Task<'_>) -> (Priced<Expr>, Priced<Expr>) {
    let (x, moduli) = (Expr::Item, moduli(task.signature));
    let mut functions = vec![(x.clone(), 0), (x.with(Binary::Sub, 1), 2)];
    let mut tests = Vec::new();
    functions.extend([Binary::Sub, Binary::Add].map(|op| (x.with(op, Expr::Index), 4)));
    functions.extend(Unary::ALL.map(|op| (x.unary(op), op.cost() + 1)));
    let own = task.constants.iter().flat_map(|&k| [k, k.saturating_add(1)]).filter(|&m| m > 4).take(4);
    let divisors = (2..=4).chain(own).map(|m| (Expr::Const(m), m.min(4) as u32)).chain(moduli.clone());
    for (m, cost) in divisors {
        let rest = x.with(Binary::Mod, &m);
        functions.extend([(rest.clone(), cost + 1), (x.with(Binary::Div, &m), cost + 2)]);
        tests.extend([(rest.is(Relation::Ne, 0), cost + 1), (rest.is(Relation::Eq, 0), cost + 2)]);
        tests.extend([1, 2, 3].map(|r| (rest.is(Relation::Eq, r), cost + 3)));
        for (k, _) in moduli.iter().filter(|(k, _)| *k != m && matches!(k, Expr::Arg(_))) {
            tests.extend([Relation::Lt, Relation::Ge].map(|relation| (rest.is(relation, k), cost + 3)));
        }
    }
    let mut marks: Priced<Expr> = vec![(1.into(), 2), (0.into(), 3), (2.into(), 4), (3.into(), 6), (Expr::Index, 5)];
    marks.extend(moduli.into_iter().map(|(k, cost)| (k, cost + 1)));
    for (mark, cost) in marks {
        let relations = [(Relation::Eq, 0), (Relation::Gt, 1), (Relation::Lt, 2)];
        tests.extend(relations.map(|(relation, extra)| (x.is(relation, &mark), cost + extra)));
    }
    (functions, tests)
}

/// Lengths, single items, and items compared with the whole.
fn of_row(signature: &Signature, base: &Row) -> Priced<Expr> {
    let (x, length) = (Expr::Item, Expr::Len(base.clone()));
    let mut atoms = vec![(length.clone(), 3), (Expr::Len(base.view(View::Distinct)), 5)];
    let whole = |fold| Expr::fold(fold, base, &x);
    atoms.push((whole(Fold::Sum).with(Binary::Mod, 2), 4));
    for less in [length.clone(), whole(Fold::Max)] {
        atoms.push((whole(Fold::Sum).with(Binary::Sub, less), 5));
    }
    for (fold, cost) in [(Fold::Min, 5), (Fold::Max, 5), (Fold::Xor, 7)] {
        atoms.push((Expr::fold(Fold::Count, base, x.is(Relation::Eq, whole(fold))), cost));
    }
    let mut orders = orders(signature, base);
    if orders.len() > 1 {
        for fold in [Fold::Min, Fold::Max] {
            atoms.push((Expr::fold(Fold::Leading, base, x.is(Relation::Ne, whole(fold))), 6));
        }
    }
    orders.extend([(base.view(View::Distinct), 3), (base.view(View::Multiplicities), 3)]);
    let middle = |less| length.with(Binary::Sub, less).with(Binary::Div, 2);
    let places = [(0.into(), 4), ((-1).into(), 4), (1.into(), 5), ((-2).into(), 5), (middle(0), 6), (middle(1), 7)];
    for ((row, cost), (place, extra)) in iproduct!(&orders, places) {
        atoms.push((Expr::At(row.clone(), place.into()), cost + extra));
    }
    // The first number from 1 that is missing.
    atoms.push((Expr::fold(Fold::Mex, base, x.with(Binary::Sub, 1)), 6));
    atoms
}
