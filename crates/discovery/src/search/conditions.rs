//! Comparisons of a bank's terms, with one kept for each way of parting the samples.

use foldhash::HashMap;
use itertools::iproduct;

use super::atoms::Atom;
use super::bank::{Bank, LANES, Lanes, Mask, fingerprint, mask, remainder, zip};
use crate::formula::{Binary, Expr, Relation, comparison_cost};

/// The moduli whose residues are tested, and what that adds to a term's cost.
const MODULI: [(i32, u32); 3] = [(2, 2), (3, 4), (4, 5)];
const DEAREST: u32 = 26;
const MOST_EQUATIONS: usize = 2000;

#[derive(Clone, Copy)]
enum Test {
    Compare(Relation, u32, u32),
    /// Bit r of `residues` stands for the residue r.
    Residue {
        term: u32,
        modulus: i32,
        residues: u32,
    },
}

/// A test or its negation.
#[derive(Clone, Copy)]
pub struct Condition {
    pub holds: Mask,
    pub cost: u32,
    test: Test,
    is_negated: bool,
}

impl Condition {
    pub fn negated(self) -> Self {
        Self { holds: !self.holds, is_negated: !self.is_negated, ..self }
    }

    pub fn expr(&self, bank: &Bank, atoms: &[Atom]) -> Expr {
        let term = |term: u32| bank.expr(atoms, term as usize);
        let test = match self.test {
            Test::Compare(relation, a, b) => term(a).is(relation, term(b)),
            Test::Residue { term: a, modulus, residues } => {
                let set: Vec<i64> = (0..modulus.into()).filter(|residue| residues >> residue & 1 == 1).collect();
                term(a).with(Binary::Mod, i64::from(modulus)).among(&set)
            }
        };
        if self.is_negated { test.negated() } else { test }
    }
}

#[derive(Default)]
pub struct Conditions {
    /// Cheapest first. The negations are left out.
    pub all: Vec<Condition>,
    places: HashMap<Mask, usize>,
}

impl Conditions {
    /// Starts again, and makes about `tries` comparisons. It looks deeper for an equation that holds
    /// throughout one of the `classes` of lanes.
    pub fn fill(&mut self, bank: &Bank, mut tries: usize, classes: &[Mask]) {
        self.all.clear();
        self.places.clear();
        for cost in 3..=DEAREST {
            for (modulus, extra) in MODULI {
                for term in bank.level(cost.saturating_sub(extra)) {
                    if tries > 0 || modulus == 2 {
                        tries = tries.saturating_sub(self.add_residues(bank, term, modulus, cost));
                    }
                }
            }
            for lesser in 1..=cost / 2 {
                let greater = (cost - lesser).saturating_sub(comparison_cost(lesser, lesser));
                for b in bank.level(lesser) {
                    let is_zero = bank.terms[b].is_constant() && bank.terms[b].low == 0;
                    for a in bank.level(greater).filter(|&a| a > b) {
                        if tries == 0 && !is_zero {
                            break;
                        }
                        tries = tries.saturating_sub(self.add_comparisons(bank, a, b, cost));
                    }
                }
            }
        }
        self.add_residue_sets(bank);
        for &class in classes {
            self.add_equations(bank, class);
        }
        self.all.sort_by_key(|condition| condition.cost);
    }

    fn add(&mut self, holds: Mask, cost: u32, test: Test) {
        if holds == 0 || holds == Mask::MAX {
            return;
        }
        let condition = Condition { holds, cost, test, is_negated: false };
        let place = *self.places.entry(if holds & 1 == 0 { holds } else { !holds }).or_insert(self.all.len());
        match self.all.get_mut(place) {
            None => self.all.push(condition),
            Some(known) if known.cost > cost => *known = condition,
            Some(_) => {}
        }
    }

    fn add_residues(&mut self, bank: &Bank, term: usize, modulus: i32, cost: u32) -> usize {
        if bank.terms[term].high - bank.terms[term].low < modulus {
            return 0;
        }
        let (values, divisor) = (&bank.values[term], &[modulus; LANES]);
        let rests =
            if modulus == 3 { zip(values, divisor, remainder) } else { zip(values, divisor, |x, m| x & (m - 1)) };
        for residue in 0..if modulus == 2 { 1 } else { modulus } {
            let holds = mask(&rests, &[residue; LANES], |x, r| x == r);
            self.add(holds, cost, Test::Residue { term: term as u32, modulus, residues: 1 << residue });
        }
        1
    }

    fn add_residue_sets(&mut self, bank: &Bank) {
        let cheapest = (0..bank.terms.len()).filter(|&term| !bank.terms[term].is_constant()).take(3);
        for (term, modulus) in iproduct!(cheapest, 4..=8) {
            let rests = zip(&bank.values[term], &[modulus; LANES], remainder);
            for residues in (1..1u32 << modulus).filter(|set| set.count_ones() <= modulus as u32 / 2) {
                let holds = mask(&rests, &rests, |rest, _| residues >> rest & 1 == 1);
                let cost = bank.terms[term].cost + 5 + residues.count_ones();
                self.add(holds, cost, Test::Residue { term: term as u32, modulus, residues });
            }
        }
    }

    fn add_comparisons(&mut self, bank: &Bank, a: usize, b: usize, cost: u32) -> usize {
        let (left, right) = (&bank.terms[a], &bank.terms[b]);
        if left.low > right.high || right.low > left.high {
            return 0;
        }
        let (x, y) = (&bank.values[a], &bank.values[b]);
        let (less, more) = (mask(x, y, |x, y| x < y), mask(x, y, |x, y| x > y));
        for (holds, relation) in [(!(less | more), Relation::Eq), (more, Relation::Gt), (less, Relation::Lt)] {
            self.add(holds, cost, Test::Compare(relation, a as u32, b as u32));
        }
        1
    }

    /// Terms that agree throughout a class collide when the other lanes are blanked.
    fn add_equations(&mut self, bank: &Bank, class: Mask) {
        let kept: Lanes = std::array::from_fn(|lane| -i32::from(class >> lane & 1 == 1));
        let mut first = HashMap::default();
        let enough = self.all.len() + MOST_EQUATIONS;
        for (a, values) in bank.values.iter().enumerate() {
            let b = *first.entry(fingerprint(&zip(values, &kept, |x, kept| x & kept))).or_insert(a);
            if b != a {
                let holds = mask(values, &bank.values[b], |x, y| x == y);
                let (left, right) = (bank.terms[a].cost, bank.terms[b].cost);
                let cost = left + right + comparison_cost(left, right);
                if self.all.len() < enough || holds == class {
                    self.add(holds, cost, Test::Compare(Relation::Eq, a as u32, b as u32));
                }
            }
        }
    }
}
