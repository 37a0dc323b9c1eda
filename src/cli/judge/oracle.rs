//! Any game as the judge's oracle, at each chosen value of its varied parameters.

use std::time::Duration;

use itertools::Itertools;
use rand::{Rng, RngExt};
use sprague_core::{
    Budget, Detail, Error, Field, Game, Literal, Outcome, Parameter, Player, Position, Region, Result, Setting, Value,
};
use sprague_games::Source;

use crate::cli::options::{GameArgs, Vary};

/// Each variant compiles the rules anew.
const MAX_VARIANTS: usize = 48;
/// What the solver answers "at once". The count keeps cases the same on every machine, and the time is for rules whose
/// every position is slow.
const QUICK_POSITIONS: u64 = 500_000;
const QUICK_TIME: Duration = Duration::from_secs(2);

/// A position of one variant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Case {
    /// The numbers of each input. Several numbers in a game of one heap are heaps side by side.
    pub inputs: Vec<Vec<i64>>,
    pub variant: usize,
}

struct Variant {
    game: Box<dyn Game>,
    parameters: Vec<Parameter>,
    /// The values of the varied parameters, as flags.
    flags: String,
}

pub struct Oracle {
    pub inputs: Vec<Field>,
    variants: Vec<Variant>,
    /// Whether the judge chose the ranges, and so passes over positions that are slow or that the rules fail on.
    pub is_lenient: bool,
    pub passed_over: Vec<Error>,
    pub budget: Budget,
}

impl Oracle {
    pub fn open(
        source: &Source,
        args: &GameArgs,
        varied: &[Vary],
        rng: &mut impl Rng,
        budget: &Budget,
    ) -> Result<Self> {
        let open = |values: Vec<i64>| {
            let pairs = || varied.iter().zip(&values);
            let settings = pairs().map(|(vary, &value)| Setting::new(&vary.name, Literal::Int(value)));
            let game =
                source.open(&args.settings.iter().cloned().chain(settings).collect_vec(), args.misere, budget)?;
            let flags = pairs().map(|(vary, value)| format!(" --set {}={value}", vary.name)).join("");
            Ok(Variant { parameters: game.parameters(), game, flags })
        };
        let variants = choose_values(varied, rng).into_iter().map(open).collect::<Result<Vec<_>>>()?;
        let inputs = variants[0].game.inputs().to_vec();
        Ok(Self { inputs, variants, is_lenient: false, passed_over: Vec::new(), budget: budget.clone() })
    }

    pub fn variant_count(&self) -> usize {
        self.variants.len()
    }

    pub fn parameters(&self, variant: usize) -> &[Parameter] {
        &self.variants[variant].parameters
    }

    fn position(&self, case: &Case) -> Position {
        let mut values = Vec::new();
        for (input, numbers) in self.inputs.iter().zip(&case.inputs) {
            if input.is_row() {
                values.push(Value::Row(numbers.clone()));
            } else {
                values.extend(numbers.iter().copied().map(Value::Int));
            }
        }
        Position::new(values, self.inputs.len())
    }

    /// The words that `solve` takes for the case.
    pub fn words(&self, case: &Case) -> String {
        format!("{}{}", self.position(case), self.variants[case.variant].flags)
    }

    /// Who wins, or `None` if the position is not valid or is passed over.
    pub fn outcome(&mut self, case: &Case) -> Result<Option<Outcome>> {
        self.budget.check()?;
        let position = self.position(case);
        let game = &mut self.variants[case.variant].game;
        let mut solve = || match game.objection(&position)? {
            None => game.evaluate(&position, Player::One, Detail::Outcome).map(|verdict| Some(verdict.outcome)),
            Some(_) => Ok(None),
        };
        if !self.is_lenient {
            return solve();
        }
        self.budget.trial(QUICK_TIME, QUICK_POSITIONS, solve).or_else(|error| {
            self.budget.check()?;
            self.passed_over.push(error.reworded(|cause| format!("at {}: {cause}", self.words(case))));
            Ok(None)
        })
    }

    /// Gives the solver a while to fill one table for the region, where it would otherwise fill many in part. No answer
    /// depends on it, and an error that matters shows again when its position is asked about.
    pub fn survey(&mut self, region: &Region) {
        const TIME: Duration = Duration::from_secs(10);
        self.budget.trial(TIME, u64::MAX, || {
            for Variant { game, .. } in &mut self.variants {
                let _ = game.tabulate(region, Player::One, Detail::Outcome, &mut |_, _| Ok(()));
            }
        });
    }

    /// How many positions were passed over for being slow.
    pub fn slow_count(&self) -> usize {
        self.passed_over.iter().filter(|error| matches!(error, Error::Limit(_))).count()
    }
}

/// Every combination of values or, where they are many, the first few, the last and some at random. Ascending.
fn choose_values(varied: &[Vary], rng: &mut impl Rng) -> Vec<Vec<i64>> {
    let mut chosen =
        varied.iter().map(|vary| vary.span.numbers()).multi_cartesian_product().take(MAX_VARIANTS + 1).collect_vec();
    if chosen.len() > MAX_VARIANTS {
        chosen.truncate(MAX_VARIANTS / 4);
        chosen.push(varied.iter().map(|vary| vary.span.last).collect());
        while chosen.len() < MAX_VARIANTS {
            let random = |Vary { span, .. }: &Vary| span.number_at(rng.random_range(0..=span.index_of(span.last)));
            chosen.push(varied.iter().map(random).collect());
        }
    }
    chosen.into_iter().sorted().dedup().collect()
}
