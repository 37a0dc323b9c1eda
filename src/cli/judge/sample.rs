//! Chooses the cases of any game. Most random positions are wins, so the losses are searched for.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rand::seq::{IndexedRandom, index};
use rand::{Rng, RngExt};
use sprague_core::{Field, Outcome, Region, Result, Span};

use super::oracle::{Case, Oracle};
use super::space::Space;

/// A space with at most this many cases is solved whole.
const SMALL_SPACE: usize = 3000;
/// How far one number is varied in search of a loss.
const LINE_LENGTH: u64 = 2000;
/// The search ends after positions with this many numbers in all, or after more than this many that were too slow.
const MAX_NUMBERS: usize = 24_000_000;
const MAX_SLOW: usize = 2;
/// A search that has taken this long asks for the whole table, if that has at most this many positions.
const SURVEY_AFTER: Duration = Duration::from_millis(300);
const MAX_SURVEYED: u128 = 1 << 28;

/// Ranges for a user who gave none, and their cases. Single heaps are often nearly all wins, so they then go side by
/// side, if `may_sum`.
pub fn default_pool(
    oracle: &mut Oracle,
    piles: Option<Span>,
    may_sum: bool,
    count: usize,
    rng: &mut impl Rng,
) -> Result<(Space, Pool)> {
    const ENOUGH_LOSSES: usize = 25;
    let mut space = default_space(oracle, piles, false, rng)?;
    let mut pool = Pool::gather(oracle, &space, count, rng)?;
    let is_one_heap = space.region.piles.is_none() && oracle.inputs.len() == 1;
    if may_sum && is_one_heap && oracle.slow_count() == 0 && pool.with_outcome(Outcome::Loss).len() < ENOUGH_LOSSES {
        space = default_space(oracle, piles, true, rng)?;
        pool = Pool::gather(oracle, &space, count, rng)?;
    }
    Ok((space, pool))
}

/// The widest ranges, up to sizes that any brute force manages, in which the solver answers at once.
fn default_space(oracle: &mut Oracle, piles: Option<Span>, sums: bool, rng: &mut impl Rng) -> Result<Space> {
    const PROBES: usize = 8;
    let inputs = oracle.inputs.clone();
    let (most, most_piles) = match inputs.len() {
        _ if inputs.iter().any(Field::is_row) => (9, Some(5)),
        1 if sums || piles.is_some() => (30, Some(4)),
        1 => (200, None),
        2 => (100, None),
        _ => (20, None),
    };
    let variants = oracle.variant_count();
    let space = |largest: i64| {
        let piles = piles.or(most_piles.map(|most: i64| Span::new(1, most.min(largest))));
        Ok(Space { region: Region::new(&inputs, vec![Span::new(0, largest); inputs.len()], piles)?, variants })
    };
    let mut largest = 2;
    while largest < most {
        let wider = (largest + largest / 2).min(most);
        let probed: Space = space(wider)?;
        for case in std::iter::repeat_with(|| probed.random(rng)).take(PROBES).chain([probed.largest()]) {
            oracle.outcome(&case)?;
            if oracle.slow_count() > 0 {
                return space(largest);
            }
        }
        largest = wider;
    }
    space(largest)
}

/// Distinct valid cases, by outcome.
#[derive(Default)]
pub struct Pool {
    cases: [Vec<Case>; 3],
    members: HashSet<Case>,
}

const OUTCOMES: [Outcome; 3] = [Outcome::Win, Outcome::Loss, Outcome::Draw];

impl Pool {
    /// Collects enough cases to choose `count` balanced ones from, as far as the space has them.
    pub fn gather(oracle: &mut Oracle, space: &Space, count: usize, rng: &mut impl Rng) -> Result<Self> {
        let cells = space.region.spans.iter().fold(1, |cells, span| span.count().saturating_mul(cells));
        let is_one_table = space.region.piles.is_none() && cells <= MAX_SURVEYED && !oracle.is_lenient;
        let survey_at = is_one_table.then(|| Instant::now() + SURVEY_AFTER);
        let mut search = Search { pool: Self::default(), oracle, space, numbers: 0, survey_at };
        let longest = space.largest().inputs.concat().len().max(1);
        match space.all(SMALL_SPACE.max(2 * count).min(MAX_NUMBERS / 8 / longest)) {
            Some(cases) => {
                for case in cases {
                    if search.oracle.slow_count() <= MAX_SLOW {
                        search.visit(case)?;
                    }
                }
            }
            None => search.sample(count, rng)?,
        }
        let mut pool = search.pool;
        pool.cases.iter_mut().for_each(|cases| cases.sort_by_cached_key(|case| space.size(case)));
        Ok(pool)
    }

    /// Ascending by size.
    pub fn with_outcome(&self, outcome: Outcome) -> &[Case] {
        &self.cases[outcome as usize]
    }

    /// At most `count` cases, ascending by size, with each outcome as near to an equal share as it has cases for.
    pub fn choose(&self, space: &Space, count: usize, rng: &mut impl Rng) -> Vec<(Case, Outcome)> {
        let mut chosen = Vec::new();
        let rarest_first = OUTCOMES.into_iter().sorted_by_key(|&outcome| self.with_outcome(outcome).len());
        for (outcome, sharers) in rarest_first.zip([3, 2, 1]) {
            let cases = self.with_outcome(outcome);
            let share = ((count - chosen.len()) / sharers).min(cases.len());
            // The exceptions to a pattern are mostly among the smallest positions, and overflows among the largest.
            let (smallest, largest) = (share / 4, share.div_ceil(10));
            let others = index::sample(rng, cases.len() - smallest - largest, share - smallest - largest);
            let places = (0..smallest).chain(others.iter().map(|other| smallest + other));
            let places = places.chain(cases.len() - largest..cases.len());
            chosen.extend(places.map(|place| (space.shuffled(cases[place].clone(), rng), outcome)));
        }
        chosen.sort_by_cached_key(|(case, _)| space.size(case));
        chosen
    }

    fn add(&mut self, case: Case, outcome: Outcome) {
        if self.members.insert(case.clone()) {
            self.cases[outcome as usize].push(case);
        }
    }
}

struct Search<'a> {
    pool: Pool,
    oracle: &'a mut Oracle,
    space: &'a Space,
    numbers: usize,
    survey_at: Option<Instant>,
}

impl Search<'_> {
    fn is_spent(&self) -> bool {
        self.numbers > MAX_NUMBERS || self.oracle.slow_count() > MAX_SLOW
    }

    fn outcome(&mut self, case: &Case) -> Result<Option<Outcome>> {
        if self.survey_at.take_if(|time| Instant::now() > *time).is_some() {
            self.oracle.survey(&self.space.region);
        }
        // Even the shortest position costs as much as many numbers.
        self.numbers += case.inputs.iter().map(Vec::len).sum::<usize>().max(32);
        self.oracle.outcome(case)
    }

    fn visit(&mut self, case: Case) -> Result<Option<Outcome>> {
        let outcome = self.outcome(&case)?;
        if let Some(outcome) = outcome {
            self.pool.add(self.space.sorted(case), outcome);
        }
        Ok(outcome)
    }

    fn sample(&mut self, count: usize, rng: &mut impl Rng) -> Result<()> {
        // The largest first: a solver that fills a table then fills it once.
        self.visit(self.space.largest())?;
        let (wanted, mut fruitless) = (count.max(20), 0);
        while let Some(scarce) =
            [Outcome::Loss, Outcome::Win].into_iter().find(|&it| self.pool.with_outcome(it).len() < wanted)
        {
            if self.is_spent() || fruitless > 1000 {
                break;
            }
            let before = self.pool.with_outcome(scarce).len();
            if let Some(start) = self.valid_case(rng)? {
                self.follow_line(start, scarce, rng)?;
            }
            fruitless = if self.pool.with_outcome(scarce).len() > before { 0 } else { fruitless + 1 };
        }
        Ok(())
    }

    /// A random case or, if that is not valid, a neighbour of one that is.
    fn valid_case(&mut self, rng: &mut impl Rng) -> Result<Option<Case>> {
        let random = self.space.random(rng);
        if self.visit(random.clone())?.is_some() {
            return Ok(Some(random));
        }
        let Some(known) = self.pool.cases[rng.random_range(0..2)].choose(rng) else { return Ok(None) };
        let Some(neighbour) = self.space.line(known, 3, rng).last() else { return Ok(None) };
        Ok(self.visit(neighbour.clone())?.map(|_| neighbour))
    }

    /// Varies one number until the outcome is the wanted one. A neighbour joins it, as a case that a rough formula
    /// does not tell from it.
    fn follow_line(&mut self, start: Case, wanted: Outcome, rng: &mut impl Rng) -> Result<()> {
        for case in self.space.line(&start, LINE_LENGTH, rng) {
            if self.is_spent() {
                break;
            }
            if self.outcome(&case)? == Some(wanted) {
                for neighbour in self.space.line(&case, 1, rng) {
                    self.visit(neighbour)?;
                }
                self.pool.add(self.space.sorted(case), wanted);
                break;
            }
        }
        Ok(())
    }
}
