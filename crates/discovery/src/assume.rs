//! Answers a position from a claim, at sizes that no search reaches.

use std::collections::BTreeSet;
use std::time::Duration;

use itertools::Itertools;
use sprague_compiler::{Claim, ClaimKind};
use sprague_core::error::quoted;
use sprague_core::game::require_valid;
use sprague_core::rules::{Mover, Rules, decode, encode};
use sprague_core::{
    Budget, Detail, Error, Field, Game, Grundy, Kind, Literal, Move, Outcome, Player, Position, Result, Solution,
    Value, Verdict,
};
use sprague_solver::talk::{Board, Change, describe};

use crate::ClaimFile;
use crate::family::as_row;

/// What trying the moves may take.
const MOVES_MEMORY: u64 = 128 << 20;
const MOVES_TIME: Duration = Duration::from_secs(5);
/// How far small copies of the position are held against the solver.
const PROBED_SIZE: i64 = 24;
const PROBE_TIME: Duration = Duration::from_millis(200);

/// What a solution says, as far as a claim can tell.
#[derive(Clone, Debug)]
pub struct Assumed {
    pub verdict: Verdict,
    /// `None` if the moves could not all be tried.
    pub winning_move_count: Option<u128>,
    pub winning_moves: Vec<Move>,
    pub reasons: Vec<String>,
    /// Says where the claim was seen to be wrong.
    pub warning: Option<String>,
}

impl From<Solution> for Assumed {
    fn from(Solution { verdict, winning_move_count, winning_moves, reasons }: Solution) -> Self {
        Self { verdict, winning_move_count: Some(winning_move_count), winning_moves, reasons, warning: None }
    }
}

/// A claim, with the values of the parameters that it takes.
struct Oracle {
    claim: Claim,
    inputs: Vec<Field>,
    parameters: Vec<Value>,
    /// Whether it takes all the heaps of a one-heap game as one row.
    takes_heaps: bool,
}

/// With no `max_moves`, the moves are not tried.
pub fn assume(
    game: &mut dyn Game,
    position: &Position,
    file: ClaimFile<'_>,
    player: Player,
    max_moves: Option<usize>,
    budget: &Budget,
) -> Result<Assumed> {
    require_valid(game, position)?;
    let mut oracle = Oracle::new(game, file, budget)?;
    let rules = game.rules();
    match oracle.claim.kind() {
        ClaimKind::Grundy if lacks_values(game, position, budget) => {
            return Err(Error::Input(format!(
                "{} defines `grundy`, but Grundy values do not apply to this game: define `wins` instead",
                file.name
            )));
        }
        ClaimKind::Wins if position.terms().len() > 1 && !oracle.takes_heaps => {
            return Err(Error::Input(format!(
                "{} says only who wins, which does not decide a sum of {} components: define `grundy` instead",
                file.name,
                position.terms().len()
            )));
        }
        ClaimKind::Wins if player == Player::Two && rules.as_ref().is_none_or(|rules| rules.is_partizan()) => {
            return Err(Error::Input("a claim speaks of player 1 to move: leave out --player 2".into()));
        }
        _ => {}
    }
    let verdict = oracle.verdict(position)?;
    let reasons = vec![format!("Conjectured: this follows from {}, not from a search.", file.name)];
    let warning = oracle.small_failure(game, position, budget).map(|small| {
        format!("{} is wrong about the position {small} of this game: test it with `sprague check`", file.name)
    });
    let count = (verdict.outcome == Outcome::Loss).then_some(0);
    let mut assumed = Assumed { verdict, winning_move_count: count, winning_moves: Vec::new(), reasons, warning };
    let Some(max_moves) = max_moves.filter(|_| verdict.outcome == Outcome::Win) else { return Ok(assumed) };

    // Holding the rest of the memory keeps a list of 10^18 moves from taking it all.
    let mut ballast = budget.reservation();
    ballast.resize(budget.memory_left().saturating_sub(MOVES_MEMORY))?;
    let tried = budget.trial(MOVES_TIME, u64::MAX, || {
        let Some(rules) = rules.filter(|rules| !rules.is_partizan()) else { return Ok(None) };
        oracle.winning_moves(&*rules, position, max_moves, budget)
    });
    match tried {
        Ok(Some((count, moves))) => (assumed.winning_move_count, assumed.winning_moves) = (Some(count), moves),
        Ok(None) => assumed.reasons.push("No moves are listed: some lead where the claim says nothing.".into()),
        Err(Error::Limit(_)) => assumed.reasons.push("There are too many moves to try.".into()),
        Err(cause) => assumed.reasons.push(format!("The moves could not all be tried: {cause}")),
    }
    Ok(assumed)
}

/// The first term of the position, with short rows and no number above `most`.
fn shrunk(position: &Position, most: i64) -> Position {
    let small = |value: &Value| match value {
        Value::Int(number) => Value::Int(most.min(*number)),
        Value::Row(row) => Value::Row(row.iter().take(2).map(|&number| most.min(number)).collect()),
    };
    Position::single(position.terms().take(1).flatten().map(small).collect())
}

/// Whether a small copy of the position turns out to have no Grundy value.
fn lacks_values(game: &mut dyn Game, position: &Position, budget: &Budget) -> bool {
    let verdict = budget.trial(PROBE_TIME, u64::MAX, || {
        let small = (1..=4).map(|most| shrunk(position, most)).find(|small| game.objection(small) == Ok(None))?;
        game.evaluate(&small, Player::One, Detail::Grundy).ok()
    });
    verdict.is_some_and(|verdict| verdict.grundy.is_none())
}

impl Oracle {
    fn new(game: &dyn Game, file: ClaimFile<'_>, budget: &Budget) -> Result<Self> {
        let (inputs, taken) = (game.inputs().to_vec(), Claim::parameters(file.name, file.text)?);
        let takes_heaps = matches!((&inputs[..], taken.first()), ([heap], Some(row)) if !heap.is_row() && row.is_row());
        let mut fields = if takes_heaps { vec![Field::new("heaps", Kind::Multiset)] } else { inputs.clone() };
        let numbers = game.parameters().into_iter().filter_map(|parameter| match parameter.value {
            Literal::Int(number) => Some((parameter.name, number)),
            _ => None,
        });
        let numbers = numbers.collect_vec();
        let mut parameters = Vec::new();
        for extra in taken.iter().skip(inputs.len()) {
            let named = numbers.iter().find(|(name, _)| name.to_lowercase() == extra.name.to_lowercase());
            let Some((_, number)) = named else {
                // It may have a default.
                if let Ok(claim) = Claim::load(file.name, file.text, &fields, budget) {
                    return Ok(Self { claim, inputs, parameters, takes_heaps });
                }
                let known = numbers.iter().map(|(name, _)| name).join(", ");
                return Err(Error::Input(format!(
                    "{} takes {} after the game's inputs: give it the name of one of the game's parameters ({})",
                    file.name,
                    quoted(&extra.name),
                    if known.is_empty() { "it has none that is a number" } else { &known }
                )));
            };
            fields.push(Field::new(&extra.name, Kind::Int));
            parameters.push(Value::Int(*number));
        }
        Ok(Self { claim: Claim::load(file.name, file.text, &fields, budget)?, inputs, parameters, takes_heaps })
    }

    /// A small copy of the position on which the claim names the wrong winner, as one made for other rules would.
    fn small_failure(&mut self, game: &mut dyn Game, position: &Position, budget: &Budget) -> Option<Position> {
        let mut is_wrong = |small: &Position| {
            let actual = game
                .objection(small)?
                .is_none()
                .then(|| game.evaluate(small, Player::One, Detail::Outcome))
                .transpose()?;
            let wins = |verdict: Verdict| verdict.outcome == Outcome::Win;
            actual.map_or(Ok(false), |actual| self.verdict(small).map(|claimed| wins(claimed) != wins(actual)))
        };
        let mut copies = (1..=PROBED_SIZE).map(|most| shrunk(position, most)).dedup();
        budget.trial(PROBE_TIME, u64::MAX, || copies.find(|small| is_wrong(small) == Ok(true)))
    }

    fn ask(&mut self, mut args: Vec<Value>) -> Result<Verdict> {
        args.extend_from_slice(&self.parameters);
        match (self.claim.kind(), self.claim.evaluate(&args)?) {
            (ClaimKind::Wins, wins) => Ok(Outcome::win_if(wins != 0).into()),
            (ClaimKind::Grundy, -1) => Ok(Grundy::Moon.into()),
            (ClaimKind::Grundy, value) => u64::try_from(value).map(|size| Grundy::of(size).into()).map_err(|_| {
                Error::Input(format!(
                    "the claim gives {value}: a Grundy value lies in 0..2^64 - 1, or is -1 for a moon"
                ))
            }),
        }
    }

    fn of_term(&mut self, term: &[Value]) -> Result<Verdict> {
        self.ask(decode(&self.inputs, &encode(&self.inputs, term)))
    }

    fn grundy<'t>(&mut self, terms: impl IntoIterator<Item = &'t [Value]>) -> Result<Grundy> {
        terms
            .into_iter()
            .try_fold(Grundy::ZERO, |sum, term| Ok(sum ^ self.of_term(term)?.grundy.unwrap_or(Grundy::ZERO)))
    }

    fn verdict(&mut self, position: &Position) -> Result<Verdict> {
        match self.claim.kind() {
            _ if self.takes_heaps => self.ask(vec![as_row(position)]),
            ClaimKind::Grundy => Ok(self.grundy(position.terms())?.into()),
            ClaimKind::Wins => self.of_term(position.values()),
        }
    }

    /// How many moves win, and the first of them. `None` if a move leads where the claim does not apply.
    fn winning_moves(
        &mut self,
        rules: &dyn Rules,
        position: &Position,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<(u128, Vec<Move>)>> {
        let (fields, mut mover, mut inspector) = (rules.fields(), rules.mover()?, rules.mover()?);
        let kinds = |fields: &[Field]| fields.iter().map(|field| field.kind).collect_vec();
        if kinds(fields) != kinds(&self.inputs) {
            return Ok(None);
        }
        let mut is_input = |term: &[Value]| Ok(!rules.has_start_or_valid() || is_input(&mut *inspector, fields, term)?);
        let components = position.terms().map(|term| encode(fields, term)).collect_vec();
        let board = Board { components, ..Board::default() };
        let total = self.verdict(position)?.grundy;
        let (mut count, mut listed, mut memory) = (0, Vec::new(), budget.reservation());
        for (at, component) in board.components.iter().enumerate() {
            let term = decode(fields, component);
            if !is_input(&term)? {
                return Ok(None);
            }
            let beside = match total.filter(|_| !self.takes_heaps) {
                Some(Grundy::Moon) => {
                    Some(self.grundy(position.terms().take(at).chain(position.terms().skip(at + 1)))?)
                }
                Some(total) => Some(total ^ self.grundy([&term[..]])?),
                None => None,
            };
            let mut winning = BTreeSet::new();
            for successor in mover.moves(component, Player::One)? {
                budget.advance(1)?;
                let change = Change::new(fields, successor);
                let covered = change.parts.iter().try_fold(!change.forced, |all, part| Ok(all && is_input(part)?))?;
                let after = match (beside, &change.parts[..]) {
                    _ if !covered => return Ok(None),
                    (Some(beside), parts) => (beside ^ self.grundy(parts.iter().map(Vec::as_slice))?).into(),
                    (None, parts) if self.takes_heaps => {
                        let mut heaps = position.values().to_vec();
                        heaps.splice(at..=at, parts.concat());
                        self.verdict(&Position::new(heaps, 1))?
                    }
                    (None, [only]) => self.of_term(only)?,
                    (None, _) => return Ok(None),
                };
                if after.outcome == Outcome::Loss {
                    memory.grow(128 + 8 * component.len() as u64)?;
                    winning.insert(change);
                }
            }
            count += winning.len() as u128;
            let shown = winning.iter().take(most - listed.len());
            listed
                .extend(shown.map(|change| Move { keys: change.keys(at), text: describe(fields, &board, at, change) }));
        }
        Ok(Some((count, listed)))
    }
}

/// Whether typing these values gives just the component that they are the fields of.
fn is_input(mover: &mut dyn Mover, fields: &[Field], values: &[Value]) -> Result<bool> {
    Ok(mover.is_valid(values)? && mover.start(values)? == [encode(fields, values)])
}
