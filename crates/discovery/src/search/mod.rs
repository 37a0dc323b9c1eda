//! The search for a short formula that fits given samples. It knows nothing of games.

mod atoms;
mod bank;
mod cases;
mod conditions;
mod periodic;
mod proposals;
mod separable;
#[cfg(test)]
mod tests;

use foldhash::HashMap;
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sprague_core::{Budget, Value};

use crate::formula::{Expr, Goal, Signature};
use cases::Cases;
pub use periodic::Sequence;

/// The case splits look at this many samples, and at any other that a formula gets wrong.
const WORKING_SAMPLES: usize = 2000;
const REFITS: usize = 4;
/// Anything longer that is made of cases is more likely to memorise than to explain.
const DEAREST_CASES: u32 = 130;
const BYTES_PER_TERM: u64 = 1500;

#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    pub args: &'a [Value],
    pub value: i64,
}

/// How hard to look.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The size of a bank of expressions.
    terms: usize,
    dearest_atom: u32,
    /// How many choices are tried for the first case, the second, and so on.
    widths: &'static [usize],
}

impl Effort {
    pub const LEVELS: [Self; 3] = [
        Self { terms: 1500, dearest_atom: 8, widths: &[2, 2, 1, 1] },
        Self { terms: 10_000, dearest_atom: 9, widths: &[3, 2, 1, 1, 1] },
        Self { terms: 60_000, dearest_atom: 11, widths: &[2, 2, 1, 1, 1] },
    ];
}

impl std::fmt::Display for Effort {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "from {} expressions", self.terms)
    }
}

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub signature: &'a Signature,
    /// Smallest first.
    pub samples: &'a [Sample<'a>],
    /// The values that a recursion may read.
    pub known: &'a [Sample<'a>],
    pub goal: Goal,
    /// Numbers that the game itself mentions.
    pub constants: &'a [i64],
    pub effort: Effort,
    /// Only a formula that costs less is of use.
    pub limit: u32,
    pub budget: &'a Budget,
}

/// A formula that gives every sample's value. It gives up when the budget runs out.
pub fn search(task: &Task<'_>) -> Option<Expr> {
    let fits = |formula: &Expr| task.samples.iter().all(|sample| formula.call(sample.args) == Some(sample.value));
    let by_shape = periodic(task).or_else(|| (task.goal == Goal::Grundy).then(|| separable::separable(task))?);
    let by_shape = by_shape.filter(fits);
    let limit = match &by_shape {
        // A table is plainer than an expression that is only a little shorter.
        Some(formula) => (formula.cost() * 2 / 3).min(32),
        None => DEAREST_CASES,
    };
    by_cases(task, limit.min(task.limit)).or(by_shape).filter(|formula| formula.cost() < task.limit)
}

fn periodic(task: &Task<'_>) -> Option<Expr> {
    let signature = task.signature;
    let formulas = signature.numbers(0..signature.inputs).into_iter().filter_map(|key| {
        let points = task.samples.iter().filter_map(|sample| Some((key.call(sample.args)?, sample.value)));
        let sequence = Sequence::new(&key, points, task.goal)?;
        let (first, last) = (sequence.points.first()?.0, sequence.points.last()?.0);
        // Exceptions are believed to have ended only if they did so far below the largest sample.
        Some(sequence.periodic(i64::MAX, first + (last - first) / 4)?.1)
    });
    formulas.min_by_key(Expr::cost)
}

fn by_cases(task: &Task<'_>, limit: u32) -> Option<Expr> {
    if task.samples.is_empty() || task.samples.iter().any(|sample| sample.value.abs() > bank::LARGEST_VALUE.into()) {
        return None;
    }
    let capacity = task.effort.terms.min((task.budget.memory_left() / 2 / BYTES_PER_TERM) as usize);
    let mut memory = task.budget.reservation();
    memory.resize(capacity as u64 * BYTES_PER_TERM).ok()?;
    let readable = if task.signature.rows().is_empty() { task.known } else { &[] };
    let values: HashMap<&[Value], i64> = readable.iter().map(|sample| (sample.args, sample.value)).collect();
    let known = |args: &[Value]| values.get(args).copied();
    let mut random = ChaCha8Rng::seed_from_u64(capacity as u64);
    let all = (0..task.samples.len()).collect_vec();
    let mut chosen = spread(&all, WORKING_SAMPLES, |&place| task.samples[place].value, &mut random);
    chosen.extend(all.iter().take(WORKING_SAMPLES / 8));
    let of_one_pile = separable::of_one_pile(task);
    for _ in 0..REFITS {
        let samples = chosen.iter().sorted().dedup().map(|&place| task.samples[place]).collect_vec();
        let atoms = atoms::atoms(task, &samples, &known, of_one_pile.as_ref());
        let mut cases = Cases {
            task,
            samples: &samples,
            atoms: &atoms,
            known: &known,
            random: random.clone(),
            bank: Default::default(),
            conditions: Default::default(),
            capacity,
            steps: Default::default(),
        };
        let formula = cases.solve(&(0..samples.len() as u32).collect_vec(), limit, true)?;
        let misses = task.samples.iter().positions(|sample| formula.call(sample.args) != Some(sample.value));
        let misses = misses.collect_vec();
        if misses.is_empty() {
            return Some(formula);
        }
        chosen.extend(misses.iter().step_by(misses.len().div_ceil(WORKING_SAMPLES / 16)));
    }
    None
}

/// Up to `count` of the items, which come smallest first. Rare values get as large a share as
/// common ones, and small items a larger one than large ones.
fn spread<T: Copy>(items: &[T], count: usize, value: impl Fn(&T) -> i64, random: &mut ChaCha8Rng) -> Vec<T> {
    const MOST_CLASSES: i64 = 6;
    let mut classes: std::collections::BTreeMap<i64, Vec<T>> = Default::default();
    for item in items {
        // Large values share a class, which gets several turns.
        classes.entry(value(item).clamp(-1, MOST_CLASSES - 2)).or_default().push(*item);
    }
    let mut chosen = Vec::new();
    while chosen.len() < count.min(items.len()) {
        for (&class, members) in &mut classes {
            for _ in 0..if class == MOST_CLASSES - 2 { MOST_CLASSES } else { 1 } {
                if !members.is_empty() {
                    let share = random.random::<f64>().powi(random.random_range(1..=3));
                    chosen.push(members.remove((share * members.len() as f64) as usize));
                }
            }
        }
    }
    chosen.truncate(count);
    chosen
}
