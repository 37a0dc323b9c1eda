//! Any game as a problem: who wins this position?

use std::io::{self, Write};

use itertools::Itertools;
use sprague_core::{Budget, Error, Outcome, Region, Result};
use sprague_games::Source;

use super::Args;
use super::layout::{self, Answers, Layout};
use super::oracle::{Case, Oracle};
use super::problem::Problem;
use super::sample::{Pool, default_pool};
use super::space::Space;

const MAX_BATCH: usize = 1000;

pub struct AnyGame {
    oracle: Oracle,
    space: Space,
    pool: Pool,
    cases: Vec<(Case, Outcome)>,
    layout: Layout,
    answers: Answers,
    /// How many cases follow the leading count, if there is one.
    batch: Option<usize>,
}

impl AnyGame {
    pub fn new(source: &Source, args: &Args, budget: &Budget) -> Result<Self> {
        let (count, mut rng) = (args.draw().cases, args.draw().rng(0));
        let mut oracle = Oracle::open(source, &args.game, &args.vary, &mut rng, budget)?;
        let layout =
            Layout::parse(args.layout.as_deref().unwrap_or(layout::DEFAULT), &oracle.inputs, oracle.parameters(0))?;
        if let (Some(vary), false) = (args.vary.first(), layout.has_parameter()) {
            return Err(Error::Input(format!(
                "--vary {0}: the program must be told its value, so add a layout such as --layout '{{{0}}} {{values}}'",
                vary.name
            )));
        }
        oracle.is_lenient = args.ranges.is_empty();
        let (space, pool) = if oracle.is_lenient {
            default_pool(&mut oracle, args.piles, layout.has_count(), count, &mut rng)?
        } else {
            let region = Region::new(&oracle.inputs, args.ranges.clone(), args.piles)?;
            let space = Space { region, variants: oracle.variant_count() };
            let pool = Pool::gather(&mut oracle, &space, count, &mut rng)?;
            (space, pool)
        };
        let cases = pool.choose(&space, count, &mut rng);
        let broken = oracle.passed_over.iter().find(|error| matches!(error, Error::Input(_)));
        if cases.is_empty() {
            let none = format!("no valid position was found in {}: give ranges that hold some", ranges(&space.region));
            let unsolved =
                |error: &Error| error.clone().reworded(|cause| format!("no small position was solved, as {cause}"));
            return Err(broken.or(oracle.passed_over.first()).map_or(Error::Input(none), unsolved));
        }
        if let Some(error) = broken {
            let _ = writeln!(io::stderr(), "warning: positions on which the rules fail are left out, as {error}");
        }
        let batch = args.batch.then(|| cases.len().div_ceil(4).clamp(10, MAX_BATCH));
        Ok(Self { oracle, space, pool, cases, layout, answers: args.answers.clone().unwrap_or_default(), batch })
    }

    /// Where the cases come from, and how they end.
    pub fn summary(&self) -> String {
        let count = |outcome| self.cases.iter().filter(|case| case.1 == outcome).count();
        let draws = Some(count(Outcome::Draw)).filter(|&draws| draws > 0).map(|draws| format!(", {draws} drawn"));
        let (wins, losses) = (count(Outcome::Win), count(Outcome::Loss));
        let region = &self.space.region;
        let is_one_heap = region.piles.is_none() && region.inputs.len() == 1 && self.layout.has_count();
        let advice = if is_one_heap { " (one heap each; --piles 1..4 sends several)" } else { "" };
        format!("{wins} won, {losses} lost{}, from {}{advice}", draws.unwrap_or_default(), ranges(region))
    }
}

fn ranges(region: &Region) -> String {
    let piles = region.piles.map(|piles| format!(" --piles {piles}")).unwrap_or_default();
    format!("{}{piles}", region.spans.iter().format(" "))
}

impl Problem for AnyGame {
    type Question = (Case, Outcome);

    const IGNORES_CASE: bool = true;

    fn run_count(&self) -> usize {
        self.cases.len().div_ceil(self.batch.unwrap_or(1))
    }

    fn run(&self, index: usize) -> Result<Vec<Self::Question>> {
        Ok(self.cases.chunks(self.batch.unwrap_or(1)).nth(index).unwrap_or_default().to_vec())
    }

    fn case_count(&self, run: &[Self::Question]) -> usize {
        run.len()
    }

    fn input(&self, run: &[Self::Question]) -> String {
        let cases = run.iter().map(|(case, _)| self.layout.write(&case.inputs, self.oracle.parameters(case.variant)));
        self.batch.map(|_| format!("{}\n", run.len())).into_iter().chain(cases).collect()
    }

    fn answer(&self, &(_, outcome): &Self::Question) -> Result<String> {
        Ok(self.answers.of(outcome).into())
    }

    fn smaller(&mut self, (case, outcome): &Self::Question) -> Result<Vec<Self::Question>> {
        const FROM_POOL: usize = 24;
        let mut smaller = Vec::new();
        for candidate in self.space.smaller(case) {
            smaller.extend(self.oracle.outcome(&candidate)?.map(|outcome| (candidate, outcome)));
        }
        // The neighbours of a loss are wins, so a fault that shows only on losses needs a longer step.
        let alike = self.pool.with_outcome(*outcome);
        let below = &alike[..alike.partition_point(|other| self.space.size(other) < self.space.size(case))];
        let spread = below.iter().rev().step_by(below.len() / FROM_POOL + 1).rev();
        smaller.extend(spread.map(|other| (other.clone(), *outcome)));
        Ok(smaller)
    }

    fn position(&self, (case, _): &Self::Question) -> String {
        self.oracle.words(case)
    }
}
