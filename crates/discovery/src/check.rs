//! Holds a claim against the solver, smallest positions first.

use std::time::Duration;

use sprague_compiler::{Claim, ClaimKind};
use sprague_core::{
    Budget, Detail, Error, Move, Outcome, Player, Position, Question, Region, Result, Span, Value, Verdict,
};

use crate::ClaimFile;
use crate::evidence::{by_size, value};
use crate::family::{Family, Size, Variant, arguments, volume};
use crate::formula::Goal;
use crate::noticed::extent;
use crate::survey::Survey;

/// With no ranges given: how many positions are wanted, and the time that they may take.
const DEFAULT_POSITIONS: usize = 100_000;
const DEFAULT_TIME: Duration = Duration::from_secs(5);
/// Each pass covers this many times the positions of the last.
const GROWTH: f64 = 4.0;

#[derive(Clone, Debug)]
pub struct Check {
    pub kind: ClaimKind,
    pub checked: u64,
    /// How far the positions went, if the user gave no ranges.
    pub extent: Option<String>,
    pub counterexample: Option<Counterexample>,
}

#[derive(Clone, Debug)]
pub struct Counterexample {
    pub position: Position,
    /// The values of the parameters that vary.
    pub parameters: Vec<(String, i64)>,
    /// As a claim gives them: -1 for a moon, and 1 or 0 for a win or none.
    pub claimed: i128,
    pub actual: i128,
    pub outcome: Outcome,
    pub winning_move: Option<Move>,
}

struct Judge {
    claim: Claim,
    inputs: usize,
    checked: u64,
    /// The smallest so far.
    failure: Option<Failure>,
}

struct Failure {
    size: Size,
    args: Vec<Value>,
    claimed: i128,
    actual: i128,
    outcome: Outcome,
}

impl Judge {
    fn weigh(&mut self, args: Vec<Value>, size: Size, verdict: Verdict) -> Result<()> {
        if self.failure.as_ref().is_some_and(|failure| (failure.size, &failure.args) < (size, &args)) {
            return Ok(());
        }
        let goal = if self.claim.kind() == ClaimKind::Wins { Goal::Wins } else { Goal::Grundy };
        let Some(actual) = value(verdict, goal).map(i128::from) else {
            return Err(Error::Input(format!(
                "the claim defines `grundy`, but the position {} has no Grundy value, as none has in misère play, \
                 with different moves for the players or with a cycle in reach: define `wins` instead",
                Position::single(args[..self.inputs].to_vec())
            )));
        };
        let claimed = self.claim.evaluate(&args)?;
        self.checked += 1;
        if claimed != actual {
            self.failure = Some(Failure { size, args, claimed, actual, outcome: verdict.outcome });
        }
        Ok(())
    }
}

pub fn check(family: &mut Family<'_>, file: ClaimFile<'_>, budget: &Budget) -> Result<Check> {
    let claim = Claim::load(file.name, file.text, &family.signature.fields, budget)?;
    let mut judge = Judge { claim, inputs: family.signature.inputs, checked: 0, failure: None };
    let extent = if family.scope.ranges.is_empty() {
        Some(check_a_survey(family, &mut judge, budget)?)
    } else {
        check_the_ranges(family, &mut judge, budget).map(|()| None)?
    };
    if judge.checked == 0 {
        return Err(Error::Input("the ranges hold no valid position, so nothing was checked: widen them".into()));
    }
    let counterexample = judge.failure.map(|Failure { args, claimed, actual, outcome, .. }| {
        let (position, variant) = family.position(&args);
        let question = Question { player: Player::One, max_moves: 1 };
        // The claim stands refuted even if the move is out of reach.
        let solution = family.game(&variant).and_then(|game| game.solve(&position, question)).ok();
        let winning_move = solution.and_then(|solution| solution.winning_moves.into_iter().next());
        Counterexample { position, parameters: family.named(&variant), claimed, actual, outcome, winning_move }
    });
    Ok(Check { kind: judge.claim.kind(), checked: judge.checked, extent, counterexample })
}

fn check_a_survey(family: &mut Family<'_>, judge: &mut Judge, budget: &Budget) -> Result<String> {
    let mut survey = Survey::new(family, false, budget);
    survey.grow(DEFAULT_POSITIONS, budget.limits().time.map_or(DEFAULT_TIME, |time| time / 2))?;
    for place in by_size(&survey) {
        let observation = &survey.found.observations[place];
        judge.weigh(observation.args.clone(), Size::of(&observation.args[..judge.inputs]), observation.verdict)?;
    }
    Ok(extent(&survey))
}

/// Works outwards in passes, so that a small counterexample in a huge range turns up at once.
fn check_the_ranges(family: &mut Family<'_>, judge: &mut Judge, budget: &Budget) -> Result<()> {
    let (whole, variants) = (family.region.clone(), family.variants());
    let mut done: Option<u64> = None;
    while judge.failure.is_none() && done.and_then(|reach| within(&whole, reach)).as_ref() != Some(&whole) {
        let (reach, part) = next_pass(&whole, done);
        for variant in &variants {
            let checked = judge.checked;
            let mut passed = pass(family, judge, &part, variant, done);
            // The other variants may hold the memory that this one needs.
            if matches!(passed, Err(Error::Limit(_))) && budget.check().is_ok() && family.close_all() {
                judge.checked = checked;
                passed = pass(family, judge, &part, variant, done);
            }
            match passed {
                Err(Error::Limit(_)) if judge.failure.is_some() => return Ok(()),
                Err(Error::Limit(cause)) => {
                    return Err(Error::Limit(format!(
                        "{cause}\nThe claim held on the {} positions before.",
                        judge.checked
                    )));
                }
                passed => passed?,
            }
        }
        done = Some(reach);
    }
    Ok(())
}

fn pass(family: &mut Family<'_>, judge: &mut Judge, part: &Region, variant: &Variant, done: Option<u64>) -> Result<()> {
    family.game(variant)?.tabulate(part, Player::One, Detail::Grundy, &mut |position, verdict| {
        let args = arguments(part, position, variant);
        let size = Size::of(&args[..judge.inputs]);
        if Some(size.reach) > done { judge.weigh(args, size, verdict) } else { Ok(()) }
    })
}

/// The positions of the region up to a reach, if there are any.
fn within(whole: &Region, reach: u64) -> Option<Region> {
    let clipped = |span: Span| {
        let (first, step, reach) = (i128::from(span.first), i128::from(span.step), i128::from(reach));
        let low = first + ((-reach - first).max(0) + step - 1) / step * step;
        let high = first + (reach.min(span.last.into()) - first).div_euclid(step) * step;
        (low <= high).then_some(Span { first: low as i64, last: high as i64, ..span })
    };
    let piles = match whole.piles {
        Some(piles) => Some(clipped(piles)?),
        None => None,
    };
    Some(Region {
        inputs: whole.inputs.clone(),
        spans: whole.spans.iter().map(|&span| clipped(span)).collect::<Option<_>>()?,
        piles,
    })
}

/// The least reach that takes in several times as many positions, or all.
fn next_pass(whole: &Region, done: Option<u64>) -> (u64, Region) {
    let wanted = done.and_then(|reach| within(whole, reach)).map_or(1.0, |part| GROWTH * volume(&part));
    let enough = |reach| within(whole, reach).filter(|part| part == whole || volume(part) >= wanted);
    let (mut low, mut high) = (done.map_or(0, |reach| reach + 1), done.map_or(0, |reach| reach + 1));
    let mut part = loop {
        match enough(high) {
            Some(part) => break part,
            None => (low, high) = (high + 1, high.saturating_mul(2).max(1)),
        }
    };
    while low < high {
        let middle = low.midpoint(high);
        match enough(middle) {
            Some(smaller) => (high, part) = (middle, smaller),
            None => low = middle + 1,
        }
    }
    (high, part)
}
