//! Finds a formula: survey, fit, test on what the fit never saw, and go round again with more effort.

use std::time::Duration;

use itertools::Itertools;
use sprague_core::{Budget, Detail, Error, Period, Player, Region, Result, Span, Value};

use crate::evidence::{Evidence, by_size, value};
use crate::family::Family;
use crate::formula::{Expr, Fold, Function, Goal, Listing, Row};
use crate::noticed::{extent, noticed};
use crate::search::{Effort, Sequence, Task, search};
use crate::survey::Survey;

const DEFAULT_TIME: Duration = Duration::from_secs(30);
/// How many positions are solved before the first fit, and before any answer.
const FIRST_SURVEY: usize = 30_000;
const FULL_SURVEY: usize = 200_000;
const MOST_REFITS: usize = 5;
/// A formula that costs more is worth a harder look for a shorter one.
const SHORT: u32 = 24;
/// How far the proof of a period is sought. A longer one would not make a readable table.
const PROOF_HEAPS: u64 = 1 << 16;

#[derive(Clone, Debug)]
pub struct Formula {
    /// A claim file.
    pub python: String,
    pub cpp: String,
    /// Whether a theorem proves it.
    pub is_proved: bool,
}

#[derive(Clone, Debug)]
pub struct Guess {
    pub formula: Option<Formula>,
    pub fitted: usize,
    /// How many positions the formula was tested on but not fitted to.
    pub verified: usize,
    /// How far it was checked or, with no formula, what was noticed.
    pub notes: Vec<String>,
}

struct Conjecture {
    body: Expr,
    goal: Goal,
    fitted: usize,
}

struct Guesser<'a, 'g> {
    survey: Survey<'a, 'g>,
    /// For the Grundy value, and for the winner.
    evidence: [Evidence; 2],
    is_survey_full: bool,
    time: Duration,
    budget: &'a Budget,
}

pub fn guess(family: &mut Family<'_>, budget: &Budget) -> Result<Guess> {
    let time = budget.limits().time.unwrap_or(DEFAULT_TIME).min(Duration::from_secs(1 << 24));
    // Some time is kept back for the last test of a formula, and for the report.
    budget.trial(time.mul_f64(0.92).saturating_sub(budget.elapsed()), u64::MAX, || {
        match budget.trial(time / 10, u64::MAX, || proved(family)) {
            Ok(Some(guess)) => return Ok(guess),
            Ok(None) | Err(Error::Limit(_)) => {}
            Err(error) => return Err(error),
        }
        let mut survey = Survey::new(family, true, budget);
        survey.grow(FIRST_SURVEY, time / 15)?;
        let mut guesser = Guesser { evidence: split(&survey), survey, is_survey_full: false, time, budget };
        let conjecture = guesser.best()?;
        Ok(guesser.report(conjecture))
    })
}

fn split(survey: &Survey<'_, '_>) -> [Evidence; 2] {
    let order = by_size(survey);
    [Goal::Grundy, Goal::Wins].map(|goal| Evidence::new(survey, &order, goal))
}

impl Guesser<'_, '_> {
    fn best(&mut self) -> Result<Option<Conjecture>> {
        let mut best: Option<Conjecture> = None;
        for (level, effort) in Effort::LEVELS.into_iter().enumerate() {
            // Past the first look the winner comes first, as the easier of the two.
            for goal in if level == 0 { [Goal::Grundy, Goal::Wins] } else { [Goal::Wins, Goal::Grundy] } {
                let limit = match &best {
                    Some(best) if best.goal == goal && best.body.cost() > SHORT => best.body.cost(),
                    Some(best) if best.goal == goal || goal == Goal::Wins => continue,
                    _ => u32::MAX,
                };
                let share = self.time / if best.is_some() { [8, 10, 8] } else { [8, 6, 3] }[level];
                best = self.conjecture(goal, effort, limit, share)?.or(best);
            }
            self.fill_survey()?;
        }
        Ok(best)
    }

    /// Says whether there is anything new.
    fn fill_survey(&mut self) -> Result<bool> {
        let before = self.survey.found.observations.len();
        if !std::mem::replace(&mut self.is_survey_full, true) {
            self.survey.grow(FULL_SURVEY, self.time / 8)?;
            self.survey.family.close_all();
        }
        let has_grown = self.survey.found.observations.len() > before;
        if has_grown {
            self.evidence = split(&self.survey);
        }
        Ok(has_grown)
    }

    /// A formula that holds for every observation of the full survey.
    fn conjecture(&mut self, goal: Goal, effort: Effort, limit: u32, mut time: Duration) -> Result<Option<Conjecture>> {
        for _ in 0..MOST_REFITS {
            let (evidence, observations) = (&mut self.evidence[goal as usize], &self.survey.found.observations);
            let Some(known) = evidence.all(observations).filter(|_| evidence.can_test()) else { break };
            let (Family { signature, constants, .. }, budget) = (&*self.survey.family, self.budget);
            let samples = evidence.fitted(observations);
            let task = Task { signature, samples: &samples, known: &known, goal, constants, effort, limit, budget };
            let started = budget.elapsed();
            let body = budget.trial(time, u64::MAX, || search(&task));
            time = time.saturating_sub(budget.elapsed() - started);
            let outcome =
                body.as_ref().map_or("no formula".into(), |body| format!("a formula of cost {}", body.cost()));
            let took = (budget.elapsed() - started).as_secs_f64();
            budget.note(format!("{goal:?}, {effort}, on {} positions: {outcome} in {took:.1} s", samples.len()));
            let Some(body) = body else { break };

            let (fitted, tested) = (samples.len(), observations.len());
            let counterexamples = evidence.counterexamples(&body, observations);
            if !counterexamples.is_empty() {
                if !evidence.feed_back(&counterexamples) && !self.fill_survey()? {
                    break;
                }
                continue;
            }
            self.fill_survey()?;
            let (evidence, new) = (&self.evidence[goal as usize], &self.survey.found.observations[tested..]);
            if new.iter().all(|observation| evidence.is_right(&body, observation)) {
                return Ok(Some(Conjecture { body, goal, fitted }));
            }
        }
        Ok(None)
    }

    fn report(&self, conjecture: Option<Conjecture>) -> Guess {
        let observations = &self.survey.found.observations;
        let reach = extent(&self.survey);
        let Some(Conjecture { body, goal, fitted }) = conjecture else {
            let mut notes = vec![format!("No formula was found. Positions solved: {}, {reach}.", observations.len())];
            if self.evidence[1].can_test() {
                notes.extend(noticed(&self.survey));
            } else {
                notes.push("That is too few to test a formula on: widen the ranges, or raise --time.".into());
            }
            return Guess { formula: None, fitted: self.evidence[1].fitted_count(), verified: 0, notes };
        };
        let args = || observations.iter().flat_map(|observation| &observation.args);
        let listing = Listing {
            body: &body,
            goal,
            signature: &self.survey.family.signature,
            negative_inputs: args().flat_map(Value::numbers).any(|&number| number < 0),
            empty_rows: args().any(|arg| arg.numbers().is_empty()),
        };
        let verified = observations.len() - fitted;
        let mut notes = vec![
            format!("Conjectured, not proved: fitted to {fitted} positions, and it held on {verified} others."),
            format!("Checked {reach}."),
        ];
        if goal == Goal::Wins && observations.iter().all(|observation| observation.verdict.grundy.is_some()) {
            notes.push("No formula was found for the Grundy values, so this cannot answer a sum of games.".into());
        }
        if goal == Goal::Grundy && observations.iter().any(|observation| value(observation.verdict, goal) == Some(-1)) {
            notes.push("-1 stands for a moon, which wins whatever lies beside it.".into());
        }
        let formula = Formula { python: listing.python(), cpp: listing.cpp(), is_proved: false };
        Guess { formula: Some(formula), fitted, verified, notes }
    }
}

/// The formula of a game of one heap whose period a theorem proves.
fn proved(family: &mut Family<'_>) -> Result<Option<Guess>> {
    const EXTRA_HEAPS: u64 = 1000;
    if !family.scope.varied.is_empty() || family.region.spans[0].first < 0 {
        return Ok(None);
    }
    let game = family.game(&Vec::new())?;
    let Some(Period::Proved { repetition, theorem }) = game.period(PROOF_HEAPS)?.map(|search| search.period) else {
        return Ok(None);
    };
    let fitted = repetition.preperiod + repetition.period;
    let heaps = Region::new(game.inputs(), vec![Span::new(0, (2 * fitted + EXTRA_HEAPS) as i64)], None)?;
    let mut points = Vec::new();
    game.tabulate(&heaps, Player::One, Detail::Grundy, &mut |position, verdict| {
        points.extend(value(verdict, Goal::Grundy).map(|value| (position.values()[0].numbers()[0], value)));
        Ok(())
    })?;
    let heap = Expr::Arg(0);
    let body = Sequence::new(&heap, points.iter().copied().take(fitted as usize), Goal::Grundy)
        .and_then(|sequence| sequence.repeating(repetition))
        .filter(|body| points.iter().all(|&(n, value)| body.call(&[Value::Int(n)]) == Some(value)));
    let Some(mut body) = body else { return Ok(None) };
    if family.region.is_of_sums() {
        let of_heap = Expr::applied(Function { names: vec!["n".into()], body }, vec![Expr::Item]);
        body = Expr::fold(Fold::Xor, &Row::Arg(0), of_heap);
    }
    let signature = &family.signature;
    let listing = Listing { body: &body, goal: Goal::Grundy, signature, negative_inputs: false, empty_rows: true };
    let climb = (repetition.saltus > 0).then(|| format!(", rising by {} each time", repetition.saltus));
    let notes = vec![
        format!(
            "Proved: the values have the period {} from heap {}{}.",
            repetition.period,
            repetition.preperiod,
            climb.iter().format("")
        ),
        format!("The proof: {}", theorem.lines().join(" ")),
    ];
    let formula = Formula { python: listing.python(), cpp: listing.cpp(), is_proved: true };
    Ok(Some(Guess { formula: Some(formula), fitted: fitted as usize, verified: points.len() - fitted as usize, notes }))
}
