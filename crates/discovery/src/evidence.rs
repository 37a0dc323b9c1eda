//! Keeps apart the positions that a formula is fitted to and those that it is tested on.

use foldhash::HashMap;
use itertools::Itertools;
use sprague_core::{Grundy, Nimber, Outcome, Verdict};

use crate::family::Size;
use crate::formula::{Expr, Goal};
use crate::search::Sample;
use crate::survey::{Observation, Survey};

/// A formula tested on fewer positions is not offered.
const FEWEST_TESTS: usize = 8;
const MOST_FED_BACK: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Fitted,
    Tested,
    /// Never to be fitted. Some of each formula's counterexamples are, so memorising the others gains nothing.
    Sealed,
}

/// What a claim of this kind must give, if the position has such a value.
pub fn value(verdict: Verdict, goal: Goal) -> Option<i64> {
    match (goal, verdict.grundy) {
        (Goal::Wins, _) => Some((verdict.outcome == Outcome::Win).into()),
        (Goal::Grundy, Some(Grundy::Nimber(Nimber(size)))) => size.try_into().ok(),
        (Goal::Grundy, grundy) => grundy.map(|_| -1),
    }
}

/// The places of the observations, smallest position first.
pub fn by_size(survey: &Survey<'_, '_>) -> Vec<usize> {
    let (observations, inputs) = (&survey.found.observations, survey.family.signature.inputs);
    let sizes = observations.iter().map(|observation| Size::of(&observation.args[..inputs])).collect_vec();
    let order =
        |&a: &usize, &b: &usize| sizes[a].cmp(&sizes[b]).then_with(|| observations[a].args.cmp(&observations[b].args));
    (0..observations.len()).sorted_unstable_by(order).collect()
}

pub struct Evidence {
    pub goal: Goal,
    order: Vec<usize>,
    /// One for each observation that the survey had when this was made.
    roles: Vec<Role>,
}

impl Evidence {
    /// Fits the smaller half of what each frontier found, but not the longest rows or the larger parameters.
    pub fn new(survey: &Survey<'_, '_>, order: &[usize], goal: Goal) -> Self {
        let observations = &survey.found.observations;
        let mut shares: HashMap<usize, usize> = HashMap::default();
        observations.iter().for_each(|observation| *shares.entry(observation.frontier).or_default() += 1);
        shares.values_mut().for_each(|share| *share = share.div_ceil(2));
        shares.extend(survey.beyond.map(|beyond| (beyond, 0)));
        let length = |observation: &Observation| observation.args.iter().map(|arg| arg.numbers().len()).sum::<usize>();
        let lengths = observations.iter().map(length).unique().sorted().collect_vec();
        let longest = lengths[lengths.len() - 1 - lengths.len() / 4];
        let mut roles = vec![Role::Tested; observations.len()];
        for &place in order {
            let share = shares.entry(observations[place].frontier).or_default();
            if *share > 0 && length(&observations[place]) <= longest {
                (roles[place], *share) = (Role::Fitted, *share - 1);
            }
        }
        Self { goal, order: order.to_vec(), roles }
    }

    fn sample<'a>(&self, observation: &'a Observation) -> Option<Sample<'a>> {
        Some(Sample { args: &observation.args, value: value(observation.verdict, self.goal)? })
    }

    /// Every observation, unless some have no value of the kind wanted.
    pub fn all<'a>(&self, observations: &'a [Observation]) -> Option<Vec<Sample<'a>>> {
        self.order.iter().map(|&place| self.sample(&observations[place])).collect()
    }

    pub fn fitted<'a>(&self, observations: &'a [Observation]) -> Vec<Sample<'a>> {
        let fitted = self.order.iter().filter(|&&place| self.roles[place] == Role::Fitted);
        fitted.filter_map(|&place| self.sample(&observations[place])).collect()
    }

    pub fn fitted_count(&self) -> usize {
        self.roles.iter().filter(|&&role| role == Role::Fitted).count()
    }

    pub fn can_test(&self) -> bool {
        self.roles.len() - self.fitted_count() >= FEWEST_TESTS
    }

    pub fn is_right(&self, formula: &Expr, observation: &Observation) -> bool {
        self.sample(observation).is_some_and(|sample| formula.call(sample.args) == Some(sample.value))
    }

    /// The places in the order at which the formula fails its test.
    pub fn counterexamples(&self, formula: &Expr, observations: &[Observation]) -> Vec<usize> {
        let fails = |&place: &usize| self.roles[place] != Role::Fitted && !self.is_right(formula, &observations[place]);
        self.order.iter().positions(fails).collect()
    }

    /// Adds smaller counterexamples to the fit, each with a neighbour. It says whether it could add any.
    pub fn feed_back(&mut self, counterexamples: &[usize]) -> bool {
        let (smaller, largest) = counterexamples.split_at(counterexamples.len() * 3 / 4);
        for &rank in largest {
            self.roles[self.order[rank]] = Role::Sealed;
        }
        let open = smaller.iter().filter(|&&rank| self.roles[self.order[rank]] == Role::Tested).collect_vec();
        for &&rank in open.iter().step_by(open.len().div_ceil(MOST_FED_BACK).max(1)) {
            for &place in &self.order[rank.saturating_sub(1)..=rank] {
                if self.roles[place] == Role::Tested {
                    self.roles[place] = Role::Fitted;
                }
            }
        }
        !open.is_empty()
    }
}
