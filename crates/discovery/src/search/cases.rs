//! Joins expressions by case splits: each case answers some samples, and the rest are searched anew.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use itertools::Itertools;
use rand_chacha::ChaCha8Rng;
use sprague_core::Value;

use super::atoms::Atom;
use super::bank::{Bank, LANES, Lanes, Mask, mask};
use super::conditions::Conditions;
use super::periodic::{Sequence, table};
use super::proposals::{Case, Proposals};
use super::{Sample, Task, spread};
use crate::formula::{Binary, Context, Expr, Fold, Goal, Relation, Row};

/// How often a bank is built again with the samples on which its proposals failed.
const ROUNDS: usize = 4;
/// A formula this short is not worth improving on.
const SHORT: u32 = 14;
/// The least that anything but a constant costs.
const LEAST_RESULT: u32 = 3;

/// Places in the list of samples, ascending.
type Subset = [u32];

pub struct Cases<'a> {
    pub task: &'a Task<'a>,
    pub samples: &'a [Sample<'a>],
    pub atoms: &'a [Atom],
    /// The values that a recursion may read.
    pub known: &'a dyn Fn(&[Value]) -> Option<i64>,
    pub random: ChaCha8Rng,
    pub bank: Bank,
    pub conditions: Conditions,
    pub capacity: usize,
    /// What has been found for each subset so far.
    pub steps: HashMap<u64, std::rc::Rc<Step>>,
}

/// An answer for a whole subset, and cases with the samples that each leaves.
pub struct Step {
    answer: Option<Expr>,
    cases: Vec<(Case, Vec<u32>)>,
}

/// The cheapest formula seen, and the cost that another must stay under.
struct Best {
    formula: Option<Expr>,
    limit: u32,
}

impl Best {
    fn offer(&mut self, formula: Option<Expr>) {
        if let Some(formula) = formula.filter(|formula| formula.cost() < self.limit && recursive_calls(formula) <= 1) {
            self.limit = formula.cost();
            self.formula = Some(formula);
        }
    }

    fn is_settled(&self) -> bool {
        self.limit <= SHORT && self.formula.is_some()
    }
}

/// The most distinct calls on one path. Two would take time exponential in the number of digits.
fn recursive_calls(formula: &Expr) -> usize {
    fn most<'a>(expr: &'a Expr, mut seen: Vec<&'a Expr>) -> usize {
        let mut pending = vec![if let Expr::If(condition, ..) = expr { &**condition } else { expr }];
        while let Some(part) = pending.pop() {
            if matches!(part, Expr::Recur(_)) && !seen.contains(&part) {
                seen.push(part);
            }
            pending.extend(part.parts());
        }
        match expr {
            Expr::If(_, then, otherwise) => most(then, seen.clone()).max(most(otherwise, seen)),
            _ => seen.len(),
        }
    }
    most(formula, Vec::new())
}

impl Cases<'_> {
    fn value(&self, place: u32) -> i64 {
        self.samples[place as usize].value
    }

    fn evaluate(&self, expr: &Expr, place: u32) -> Option<i64> {
        expr.evaluate(&Context::new(self.samples[place as usize].args, self.known))
    }

    fn misses<'s>(&'s self, expr: &'s Expr, subset: &'s Subset) -> impl Iterator<Item = u32> + 's {
        subset.iter().copied().filter(move |&place| self.evaluate(expr, place) != Some(self.value(place)))
    }

    /// The samples where the condition holds, and the others. `None` if it has no value at one.
    fn parted(&self, condition: &Expr, subset: &Subset) -> Option<(Vec<u32>, Vec<u32>)> {
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        for &place in subset {
            if self.evaluate(condition, place)? != 0 { &mut inside } else { &mut outside }.push(place);
        }
        Some((inside, outside))
    }

    fn sequence<'k>(&self, key: &'k Expr, subset: &Subset) -> Option<Sequence<'k>> {
        let point = |&place: &u32| Some((self.evaluate(key, place)?, self.value(place)));
        Sequence::new(key, subset.iter().map(point).collect::<Option<Vec<_>>>()?.into_iter(), self.task.goal)
    }

    /// The cheapest formula found for the samples that costs less than `limit`.
    pub fn solve(&mut self, subset: &Subset, limit: u32, may_split: bool) -> Option<Expr> {
        let mut best = Best { formula: None, limit };
        let widths = self.task.effort.widths;
        best.offer(self.list(subset, &[], limit, None));
        for (size, small) in self.measures(subset) {
            if !best.is_settled() {
                best.offer(self.small_ones_last(subset, &size, small, best.limit));
            }
        }
        if !best.is_settled() {
            best.offer(self.list(subset, widths, best.limit, None));
        }
        for split in if may_split { self.splits(subset) } else { Vec::new() } {
            if !best.is_settled() {
                best.offer(self.both_sides(&split, subset, best.limit));
            }
        }
        best.formula
    }

    /// Measures of size, each with a bound up to which positions may be exceptions.
    fn measures(&self, subset: &Subset) -> Vec<(Expr, i64)> {
        let signature = self.task.signature;
        let numbers = signature.numbers(0..signature.inputs);
        let extreme = |op| numbers.iter().cloned().reduce(|a, b| a.with(op, b));
        let measures = match signature.rows().first() {
            Some(&row) => vec![(Expr::fold(Fold::Sum, &Row::Arg(row), Expr::Item), 3)],
            None if numbers.len() == 1 => vec![(numbers[0].clone(), 12)],
            None => extreme(Binary::Max)
                .map(|size| (size, 4))
                .into_iter()
                .chain(extreme(Binary::Min).zip(Some(1)))
                .collect(),
        };
        let bounded = measures.into_iter().filter_map(|(size, small)| {
            let largest = subset.iter().filter_map(|&place| self.evaluate(&size, place)).max()?;
            Some((size, small.min(largest / 4)))
        });
        bounded.collect()
    }

    /// Small positions often break a pattern, so this finds the pattern without them and then mends it.
    fn small_ones_last(&mut self, subset: &Subset, size: &Expr, small: i64, limit: u32) -> Option<Expr> {
        let (aside, large) = self.parted(&size.is(Relation::Le, small), subset)?;
        if aside.is_empty() || large.len() < 16 {
            return None;
        }
        let body = self.list(&large, self.task.effort.widths, limit, None)?;
        let misses = self.misses(&body, &aside).collect_vec();
        let Some(last) = misses.iter().filter_map(|&place| self.evaluate(size, place)).max() else { return Some(body) };
        let guard = size.is(Relation::Le, last);
        let (inside, _) = self.parted(&guard, &aside)?;
        let mut best = Best { formula: None, limit };
        if let Some(sequence) = self.sequence(size, &inside) {
            best.offer(Some(sequence.with_exceptions(&self.sequence(size, &misses)?.points, body.clone())));
        }
        if best.formula.is_none() || !matches!(size, Expr::Arg(_)) {
            let room = best.limit.checked_sub(body.cost() + guard.cost())?;
            let patch = self.list(&inside, &[2, 1, 1, 1], room, Some(size));
            best.offer(patch.map(|patch| guard.choose(patch, body)));
        }
        best.formula
    }

    /// Conditions on a parameter that leave, on one side, a game that it has no effect on; and
    /// the parity of a row's length.
    fn splits(&self, subset: &Subset) -> Vec<Expr> {
        let signature = self.task.signature;
        let ignores_parameters = |side: &Subset| {
            let mut values = HashMap::default();
            let agrees = side
                .iter()
                .map(|&place| self.samples[place as usize])
                .all(|sample| *values.entry(&sample.args[..signature.inputs]).or_insert(sample.value) == sample.value);
            agrees && side.len() > values.len()
        };
        let parameters = signature.numbers(signature.inputs..signature.fields.len());
        let residues = parameters.iter().cartesian_product([(2, 0), (3, 0), (3, 1), (3, 2), (4, 0)]);
        let mut splits = residues.map(|(k, (m, r))| k.with(Binary::Mod, m).is(Relation::Eq, r)).collect_vec();
        splits.extend(parameters.iter().cartesian_product(1..=3).map(|(k, most)| k.is(Relation::Le, most)));
        for (a, b) in parameters.iter().tuple_combinations() {
            splits.extend([Relation::Eq, Relation::Lt, Relation::Gt].map(|relation| a.is(relation, b)));
        }
        splits.retain(|split| {
            self.parted(split, subset).is_some_and(|(a, b)| ignores_parameters(&a) || ignores_parameters(&b))
        });
        splits.truncate(2);
        let length = signature.rows().first().map(|&row| Expr::Len(Row::Arg(row)));
        splits.extend(length.map(|length| length.with(Binary::Mod, 2).is(Relation::Eq, 0)));
        splits
    }

    fn both_sides(&mut self, split: &Expr, subset: &Subset, limit: u32) -> Option<Expr> {
        let (inside, outside) = self.parted(split, subset).filter(|(a, b)| !a.is_empty() && !b.is_empty())?;
        let room = limit.checked_sub(split.cost())?;
        let then = self.solve(&inside, room, false)?;
        let otherwise = self.solve(&outside, room - then.cost(), false)?;
        Some(split.choose(then, otherwise))
    }

    /// A chain of cases, with `widths[i]` choices tried for the i-th. Where a guard keeps a size
    /// `bounded`, the values may simply be listed by it.
    fn list(&mut self, subset: &Subset, widths: &[usize], limit: u32, bounded: Option<&Expr>) -> Option<Expr> {
        let mut best = Best { formula: None, limit };
        if let Ok(value) = subset.iter().map(|&place| self.value(place)).all_equal_value() {
            best.offer(Some(value.into()));
            return best.formula;
        }
        if let Some(sequence) = bounded.and_then(|size| self.sequence(size, subset)) {
            best.offer(sequence.listed());
        }
        if limit < LEAST_RESULT || self.task.budget.check().is_err() {
            return best.formula;
        }
        let key = FixedState::default().hash_one(subset);
        let step = self.steps.get(&key).cloned().unwrap_or_else(|| self.step(subset).into());
        self.steps.insert(key, step.clone());
        best.offer(step.answer.clone());
        if let Some((&width, widths)) = widths.split_first() {
            for (Case { guard, result, .. }, rest) in step.cases.iter().take(width) {
                let room = best.limit.saturating_sub(guard.cost() + result.cost() + 2);
                let otherwise = self.list(rest, widths, room, bounded);
                best.offer(otherwise.map(|otherwise| guard.choose(result.clone(), otherwise)));
            }
        }
        best.formula
    }

    fn step(&mut self, subset: &Subset) -> Step {
        let values = subset.iter().map(|&place| self.value(place)).unique().take(3).sorted();
        let pair = values.collect_tuple();
        let mut best = Best { formula: None, limit: u32::MAX };
        for n in self.task.signature.numbers(0..self.task.signature.fields.len()) {
            best.offer(self.sequence(&n, subset).and_then(|sequence| Some(sequence.periodic(24, i64::MIN)?.1)));
        }
        let mut hard = Vec::new();
        let mut cases: Vec<(Case, Vec<u32>)> = Vec::new();
        for _ in 0..ROUNDS {
            let (target, live) = self.build(subset, &hard);
            let (bank, atoms, conditions, goal) = (&self.bank, self.atoms, &self.conditions.all, self.task.goal);
            let proposals = Proposals { bank, atoms, conditions, target: &target, live, pair, goal };
            let known_hard = hard.len();
            let tables = proposals.keys().into_iter().map(|(key, cells)| self.tabled(&key, cells, subset));
            for answer in proposals.answers().into_iter().chain(tables.flatten()) {
                let misses = self.misses(&answer, subset).take(64).collect_vec();
                if misses.is_empty() {
                    best.offer(Some(answer));
                } else if hard.len() < known_hard + 8 {
                    hard.extend(misses.iter().step_by(misses.len().div_ceil(8)));
                }
            }
            if best.is_settled() {
                break;
            }
            let mut wants_another_round = hard.len() > known_hard;
            let proposed = proposals.cases();
            let top_score = proposed.first().map_or(0, |case| case.score);
            let mut sound = Vec::new();
            for case in proposed {
                match self.left_by(&case, subset) {
                    Ok(rest) if sound.iter().all(|(_, other)| *other != rest) => sound.push((case, rest)),
                    Err(miss) if sound.is_empty() && hard.len() < known_hard + 16 => hard.push(miss),
                    _ => {}
                }
                if sound.len() == 4 {
                    break;
                }
            }
            let is_promising = top_score >= LANES as i32 / 8;
            wants_another_round |= is_promising && sound.first().is_none_or(|(case, _)| 5 * case.score < 4 * top_score);
            // A case that answers little more than chance would is the start of memorising.
            sound.retain(|(case, _)| case.score * 12 >= live.count_ones() as i32);
            for (case, rest) in cases {
                if sound.iter().all(|(_, other)| *other != rest) {
                    sound.push((case, rest));
                }
            }
            cases = sound;
            if !wants_another_round
                || best.formula.is_some()
                || subset.len() <= LANES
                || self.task.budget.check().is_err()
            {
                break;
            }
        }
        cases.sort_by_key(|(case, _)| -case.score);
        Step { answer: best.formula, cases }
    }

    /// Fills the bank and the conditions from the hard samples and a spread of the others.
    /// It gives the target, and the lanes that are not repeats.
    fn build(&mut self, subset: &Subset, hard: &[u32]) -> (Lanes, Mask) {
        let samples = self.samples;
        let others = spread(subset, LANES, |&place| samples[place as usize].value, &mut self.random);
        let chosen = hard.iter().copied().chain(others).unique().take(LANES).collect_vec();
        let places: [u32; LANES] = std::array::from_fn(|lane| chosen[lane % chosen.len()]);
        let target = places.map(|place| self.value(place) as i32);
        // Few samples cannot tell many expressions apart.
        let capacity = self.capacity.min(64 << (chosen.len() / 4).min(16));
        self.bank.fill(self.atoms, &places, capacity);
        let losses = mask(&target, &[0; LANES], |value, zero| value == zero);
        let classes = if self.task.goal == Goal::Wins { vec![losses, !losses] } else { vec![losses] };
        let classes = classes.into_iter().filter(|class| class.count_ones() >= 6).collect_vec();
        self.conditions.fill(&self.bank, 2 * capacity, &classes);
        (target, Mask::MAX >> (LANES - chosen.len()))
    }

    /// The samples that a case leaves unanswered, or one that it gets wrong.
    fn left_by(&self, case: &Case, subset: &Subset) -> Result<Vec<u32>, u32> {
        let mut rest = Vec::new();
        for &place in subset {
            match self.evaluate(&case.guard, place) {
                Some(0) => rest.push(place),
                Some(_) if self.evaluate(&case.result, place) == Some(self.value(place)) => {}
                _ => return Err(place),
            }
        }
        Ok(rest)
    }

    /// The table with a sample's value at each value of the key.
    fn tabled(&self, key: &Expr, cells: usize, subset: &Subset) -> Option<Expr> {
        let mut values = vec![0; cells];
        for &place in subset {
            values[self.evaluate(key, place)? as usize] = self.value(place);
        }
        Some(table(key, &values, self.task.goal))
    }
}
