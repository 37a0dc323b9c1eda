//! Tables of a region, which share one search.

use sprague_core::game::Visit;
use sprague_core::{Detail, Game, Grundy, Kind, Player, Position, Region, Result, Span, Value, Verdict};

use crate::dice::Dice;
use crate::game::SearchedGame;

/// How many positions of a region stand for it when a table is chosen.
const SAMPLES: usize = 48;

struct Tabulation<'a, 'b> {
    game: &'a mut SearchedGame,
    region: &'a Region,
    player: Player,
    detail: Detail,
    visit: &'a mut Visit<'b>,
    /// The count of work at which a table by rank is next considered.
    prepare_at: u64,
    /// The lengths of the rows for which one has been.
    prepared: Option<Vec<usize>>,
}

pub fn tabulate(
    game: &mut SearchedGame,
    region: &Region,
    player: Player,
    detail: Detail,
    visit: &mut Visit<'_>,
) -> Result<()> {
    let prepare_at = game.engine.walk.meter().work() + game.engine.dense.small_work();
    let is_direct = region.piles.is_none() && !game.engine.rules.has_start();
    let mut table = Tabulation { game, region, player, detail, visit, prepare_at, prepared: None };
    match region.spans.last() {
        Some(&last) if is_direct && detail == Detail::Outcome && last.step == 1 => table.skipping_wins(last),
        _ => region.try_for_each(|position| table.add(position)),
    }
}

fn lengths(position: &Position) -> impl Iterator<Item = usize> {
    position.terms().take(1).flatten().map(|value| value.numbers().len())
}

impl Tabulation<'_, '_> {
    /// For inputs that are numbers, and are themselves the component.
    fn skipping_wins(&mut self, last: Span) -> Result<()> {
        let mut starts = self.region.clone();
        let at = starts.spans.len() - 1;
        starts.spans[at].last = last.first;
        starts.try_for_each(|start| {
            let mut position = start.clone();
            let mut component: Vec<i64> = start.values().iter().flat_map(Value::numbers).copied().collect();
            let mut next = Some(last.first);
            while let Some(number) = next.filter(|&number| number <= last.last) {
                component[at] = number;
                let wins = self.game.engine.dense.wins_ahead(&component, last.last);
                self.game.engine.walk.meter().spend(0, wins / 16 + 1)?;
                if wins == 0 {
                    position.values_mut()[at] = Value::Int(number);
                    self.add(&position)?;
                }
                next = number.checked_add(wins.max(1) as i64);
            }
            Ok(())
        })
    }

    fn add(&mut self, position: &Position) -> Result<()> {
        if self.game.objection(position)?.is_some() {
            return Ok(());
        }
        let engine = &mut self.game.engine;
        if engine.walk.meter().work() >= self.prepare_at
            && engine.dense.applies()
            && self.prepared.as_ref().is_none_or(|prepared| !lengths(position).eq(prepared.iter().copied()))
        {
            self.prepared = Some(lengths(position).collect());
            self.prepare(position)?;
        }
        let verdict = self.verdict(position)?;
        (self.visit)(position, verdict)
    }

    /// A loss comes with its Grundy value wherever it has one, which a search with cut-offs cannot tell.
    fn verdict(&mut self, position: &Position) -> Result<Verdict> {
        let board = self.game.board(position, self.player)?;
        let engine = &mut self.game.engine;
        match (self.detail, &board.components[..]) {
            (Detail::Outcome, [only]) if engine.has_values() => match engine.dense.swept_win(only) {
                Some(false) => Ok(Grundy::ZERO.into()),
                Some(true) => Ok(sprague_core::Outcome::Win.into()),
                None => engine.verdict(&board, Detail::Grundy),
            },
            _ => engine.verdict(&board, self.detail),
        }
    }

    /// Makes a table for the positions of the region whose rows are as long as in this one.
    fn prepare(&mut self, like: &Position) -> Result<()> {
        let (mut dice, mut seeds, mut count) = (Dice(0), Vec::new(), 1u128);
        let term = like.terms().next().unwrap_or_default();
        for ((value, span), input) in term.iter().zip(&self.region.spans).zip(&self.region.inputs) {
            for place in 0..value.numbers().len() as u128 {
                let sorted = if input.kind == Kind::Multiset { place } else { 0 };
                count = count.saturating_mul(span.count() + sorted) / (sorted + 1);
            }
        }
        for sample in 0..SAMPLES {
            // The corners come first.
            let mut number = |span: &Span| match (sample, dice.below(4)) {
                (0, _) | (2.., 0) => span.last,
                (1, _) | (2.., 1) => span.first,
                _ => span.number_at(dice.below(span.count().min(u32::MAX.into()) as usize) as u64),
            };
            let values = term.iter().zip(&self.region.spans).map(|(value, span)| match value {
                Value::Int(_) => Value::Int(number(span)),
                Value::Row(row) => Value::Row(row.iter().map(|_| number(span)).collect()),
            });
            let position = Position::single(values.collect());
            // A fault of the rules is reported when the table comes to it.
            if let Ok(None) = self.game.objection(&position) {
                seeds.extend(self.game.board(&position, self.player).into_iter().flat_map(|board| board.components));
            }
        }
        let engine = &mut self.game.engine;
        let is_sum = self.region.is_of_sums();
        if seeds.is_empty() || is_sum && !engine.has_values() {
            return Ok(());
        }
        let wants_values = engine.has_values() && (is_sum || self.detail == Detail::Grundy);
        engine.dense.prepare(
            &seeds,
            self.player,
            if wants_values { Detail::Grundy } else { Detail::Outcome },
            count,
        )?;
        self.prepare_at = engine.walk.meter().work() + engine.dense.small_work();
        Ok(())
    }
}
