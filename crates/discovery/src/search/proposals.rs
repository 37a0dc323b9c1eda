//! What a bank suggests for a target: whole answers, and single cases that answer a part of it.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};

use super::atoms::Atom;
use super::bank::{Bank, LANES, Lanes, Mask, divide, mask, remainder, unary, zip};
use super::conditions::Condition;
use crate::formula::{Binary, Expr, Goal, Unary};

const MOST_ANSWERS: usize = 12;
const MOST_CASES: usize = 40;
/// The conditions that are tried as guards of every result, and in pairs.
const CHEAP_GUARDS: usize = 48;
const PARTNERS: usize = 20_000;

/// `guard` implies that the target is `result`.
pub struct Case {
    pub guard: Expr,
    pub result: Expr,
    /// The lanes that it answers, less those that a case of its cost might answer by chance.
    pub score: i32,
}

pub struct Proposals<'a> {
    pub bank: &'a Bank,
    pub atoms: &'a [Atom],
    pub conditions: &'a [Condition],
    pub target: &'a Lanes,
    /// The lanes that are not repeats.
    pub live: Mask,
    /// The target's values, if it has just two.
    pub pair: Option<(i64, i64)>,
    pub goal: Goal,
}

/// Something that gives the target in some lanes.
#[derive(Clone, Copy)]
struct Partial {
    right: Mask,
    cost: u32,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    Constant(i32),
    Term(usize),
    Choice(Condition),
}

struct Sketch {
    guard: (Condition, Option<Condition>),
    result: Partial,
    score: i32,
}

impl Proposals<'_> {
    fn term(&self, term: usize) -> Expr {
        self.bank.expr(self.atoms, term)
    }

    fn count(&self, lanes: Mask) -> i32 {
        (lanes & self.live).count_ones() as i32
    }

    fn lanes_with(&self, value: i32) -> Mask {
        mask(self.target, &[value; LANES], |x, y| x == y)
    }

    fn result(&self, partial: &Partial) -> Expr {
        match (partial.source, self.pair) {
            (Source::Constant(value), _) => i64::from(value).into(),
            (Source::Term(term), _) => self.term(term),
            (Source::Choice(condition), pair) => {
                let (low, high) = pair.unwrap_or((0, 1));
                condition.expr(self.bank, self.atoms).choose(high.into(), low.into())
            }
        }
    }

    /// Everything that is right in more lanes than not, or for values in at least a few.
    fn partials(&self) -> Vec<Partial> {
        let mut partials = Vec::new();
        if self.goal == Goal::Grundy {
            partials.extend(self.bank.values.iter().enumerate().filter_map(|(term, values)| {
                let (right, cost) = (mask(values, self.target, |x, y| x == y), self.bank.terms[term].cost);
                let is_useful = !self.bank.terms[term].is_constant() && right.count_ones() >= 8;
                is_useful.then_some(Partial { right, cost, source: Source::Term(term) })
            }));
        }
        if let Some((_, high)) = self.pair {
            let truth = self.lanes_with(high as i32);
            partials.extend(self.conditions.iter().map(|&condition| {
                let is_backwards = (condition.holds ^ truth).count_ones() as usize > LANES / 2;
                let condition = if is_backwards { condition.negated() } else { condition };
                Partial { right: !(condition.holds ^ truth), cost: condition.cost, source: Source::Choice(condition) }
            }));
        }
        partials
    }

    /// Expressions that give the target in every lane, cheapest first. They reach one operation past the bank.
    pub fn answers(&self) -> Vec<Expr> {
        let whole = self.partials().into_iter().filter(|partial| partial.right == Mask::MAX);
        let mut answers = whole.map(|partial| self.result(&partial)).collect_vec();
        if self.goal == Goal::Grundy && answers.is_empty() {
            answers.extend(self.by_undoing().take(8 * MOST_ANSWERS));
            answers.extend(self.by_one_more_step().take(8 * MOST_ANSWERS));
        }
        answers.into_iter().k_smallest_by_key(MOST_ANSWERS, Expr::cost).collect()
    }

    /// An operation that can be undone needs only one operand to be guessed.
    fn by_undoing(&self) -> impl Iterator<Item = Expr> {
        let terms = 0..self.bank.terms.len() / 4;
        iproduct!(terms, [Binary::Add, Binary::Sub, Binary::Xor]).filter_map(|(b, op)| {
            let wanted = match op {
                Binary::Add => zip(self.target, &self.bank.values[b], i32::wrapping_sub),
                Binary::Sub => zip(self.target, &self.bank.values[b], i32::wrapping_add),
                _ => zip(self.target, &self.bank.values[b], |x, y| x ^ y),
            };
            Some(self.term(self.bank.find(&wanted)?).with(op, self.term(b)))
        })
    }

    /// Nearly every try fails in its first lanes, so these cost far less than terms that are kept.
    fn by_one_more_step(&self) -> impl Iterator<Item = Expr> {
        const CHEAP_OPERANDS: usize = 24;
        let (bank, target) = (self.bank, self.target);
        let peak = (0..LANES).max_by_key(|&lane| target[lane]).unwrap_or(0);
        let gives = move |value: &dyn Fn(usize) -> i32| (0..LANES).all(|lane| value(lane) == target[lane]);
        (0..bank.terms.len()).flat_map(move |a| {
            let (x, mut found) = (&bank.values[a], Vec::new());
            for op in Unary::ALL {
                if bank.takes(op, a) && unary(op, x[peak]) == target[peak] && gives(&|lane| unary(op, x[lane])) {
                    found.push(self.term(a).unary(op));
                }
            }
            for (b, y) in bank.values.iter().enumerate().take(CHEAP_OPERANDS) {
                let mut step = |op: Binary, apply: fn(i32, i32) -> i32| {
                    if apply(x[peak], y[peak]) == target[peak]
                        && bank.degree(op, a, b).is_some()
                        && gives(&|lane| apply(x[lane], y[lane]))
                    {
                        found.push(self.term(a).with(op, self.term(b)));
                    }
                };
                step(Binary::Div, divide);
                step(Binary::Mod, remainder);
                step(Binary::Mul, i32::wrapping_mul);
                step(Binary::Min, i32::min);
                step(Binary::Max, i32::max);
            }
            found
        })
    }

    /// Residues of one cheap term, or of two, that decide the target; each with how many values it has.
    pub fn keys(&self) -> Vec<(Expr, usize)> {
        const CELLS: usize = 64;
        let decides = |key: &dyn Fn(usize) -> i32| {
            let mut cells = [None; CELLS];
            (0..LANES).all(|lane| *cells[key(lane) as usize].get_or_insert(self.target[lane]) == self.target[lane])
        };
        let (bank, most) = (self.bank, self.count(Mask::MAX) / 2);
        let varying = || (0..bank.terms.len()).filter(|&term| !bank.terms[term].is_constant());
        let rest = |term: usize, modulus: i32, lane: usize| bank.values[term][lane].rem_euclid(modulus);
        let residue = |term: usize, modulus: i32| self.term(term).with(Binary::Mod, i64::from(modulus));
        let singles = iproduct!(varying().take(bank.terms.len() / 8), 2..=12.min(most / 3))
            .filter(|&(a, p)| decides(&|lane| rest(a, p, lane)))
            .map(|(a, p)| (residue(a, p), p as usize));
        let pairs = iproduct!(varying().take(8).tuple_combinations(), 2..=8, 2..=8)
            .filter(|&((a, b), p, q)| p * q <= most && decides(&|lane| rest(a, p, lane) * q + rest(b, q, lane)))
            .map(|((a, b), p, q)| {
                (residue(a, p).with(Binary::Mul, i64::from(q)).with(Binary::Add, residue(b, q)), (p * q) as usize)
            });
        singles.take(50).chain(pairs).k_smallest_by_key(4, |(key, cells)| key.cost() as usize + 2 * cells).collect()
    }

    /// The most promising cases, best first.
    pub fn cases(&self) -> Vec<Case> {
        let partials = self.partials();
        let common = self.target.iter().counts().into_iter().sorted_by_key(|&(value, count)| (Reverse(count), value));
        let constant =
            |(&value, _)| Partial { right: self.lanes_with(value), cost: 1, source: Source::Constant(value) };
        let mut results = common.take(4).map(constant).collect_vec();
        let constants = results.len();
        let worth = |partial: &Partial| self.count(partial.right) - partial.cost as i32;
        for partial in partials.iter().k_largest_relaxed_by_key(200, |partial| worth(partial)) {
            let is_new = |known: &Partial| known.cost > partial.cost || self.count(partial.right & !known.right) > 2;
            if results.len() < 16 && results.iter().all(is_new) {
                results.push(*partial);
            }
        }

        let mut sketches = Vec::new();
        for (place, result) in results.iter().enumerate() {
            sketches.extend(self.guards(result, None, self.conditions).take(3));
            if place < constants + 2 {
                sketches.extend(self.paired_guards(result));
            }
        }
        for guard in self.conditions.iter().take(CHEAP_GUARDS).flat_map(|&guard| [guard, guard.negated()]) {
            let covering = partials.iter().filter(|partial| guard.holds & !partial.right == 0);
            sketches.extend(covering.min_by_key(|partial| partial.cost).map(|result| self.sketch(result, guard, None)));
        }
        sketches.sort_by_key(|sketch| Reverse(sketch.score));
        let case = |sketch: &Sketch| {
            let expr = |condition: Condition| condition.expr(self.bank, self.atoms);
            let (last, first) = sketch.guard;
            let guard = first.map_or(expr(last), |first| expr(first).and(expr(last)));
            Case { guard, result: self.result(&sketch.result), score: sketch.score }
        };
        sketches.iter().take(MOST_CASES).map(case).collect()
    }

    fn sketch(&self, result: &Partial, guard: Condition, first: Option<Condition>) -> Sketch {
        let (within, extra) = first.map_or((Mask::MAX, 0), |first| (first.holds, first.cost + 2));
        // Among few samples, chance explains few lanes.
        let chance = (guard.cost + extra + result.cost) as i32 * self.count(Mask::MAX) / LANES as i32;
        Sketch { guard: (guard, first), result: *result, score: self.count(guard.holds & within) - chance }
    }

    /// The best guards, best first, under which the result is always right.
    fn guards(&self, result: &Partial, first: Option<Condition>, among: &[Condition]) -> impl Iterator<Item = Sketch> {
        let within = first.map_or(Mask::MAX, |first| first.holds);
        let (wrong, mut best) = (within & !result.right, Vec::<Sketch>::new());
        for &condition in among {
            let guard = match condition.holds & wrong {
                0 => condition,
                hit if hit == wrong => condition.negated(),
                _ => continue,
            };
            let sketch = self.sketch(result, guard, first);
            if guard.holds & within != 0 && best.get(2).is_none_or(|third| sketch.score > third.score) {
                best.insert(best.partition_point(|known| known.score >= sketch.score), sketch);
                best.truncate(3);
            }
        }
        best.into_iter()
    }

    fn paired_guards(&self, result: &Partial) -> impl Iterator<Item = Sketch> {
        let partners = &self.conditions[..self.conditions.len().min(PARTNERS)];
        let promise = |first: &Condition| {
            self.count(first.holds & result.right) - self.count(first.holds & !result.right) - first.cost as i32
        };
        let firsts = partners.iter().take(PARTNERS / 8).flat_map(|&first| [first, first.negated()]);
        let firsts = firsts.filter(|first| first.holds & !result.right != 0).k_largest_relaxed_by_key(12, promise);
        let sketches = firsts.filter_map(|first| self.guards(result, Some(first), partners).next());
        sketches.k_largest_by_key(3, |sketch| sketch.score)
    }
}
