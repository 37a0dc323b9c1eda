//! Rules as a [`Game`].

use std::borrow::Cow;
use std::sync::Arc;

use sprague_core::game::{Visit, require_valid};
use sprague_core::rules::{Rules, decode, encode};
use sprague_core::{
    Detail, Field, Game, Kind, Match, Parameter, Player, Position, Question, Region, Result, Solution, Value, Verdict,
};

use crate::board::Board;
use crate::engine::Engine;
use crate::notation::show_values;
use crate::play::SearchedMatch;

pub struct SearchedGame {
    pub engine: Engine,
}

impl SearchedGame {
    /// The values of a term, with each `Multiset` ascending.
    fn normalised<'a>(&self, term: &'a [Value]) -> Cow<'a, [Value]> {
        let mut values = Cow::Borrowed(term);
        for (at, input) in self.inputs().iter().enumerate() {
            if input.kind == Kind::Multiset
                && !term[at].numbers().is_sorted()
                && let Value::Row(row) = &mut values.to_mut()[at]
            {
                row.sort_unstable();
            }
        }
        values
    }

    pub fn board(&mut self, position: &Position, player: Player) -> Result<Board> {
        let mut components = Vec::new();
        for term in position.terms() {
            if self.engine.rules.has_start() {
                let inputs = self.normalised(term);
                let mut started = self.engine.components.mover.start(&inputs)?;
                started.sort_by_cached_key(|component| decode(self.engine.rules.fields(), component));
                components.append(&mut started);
            } else {
                components.push(encode(self.engine.rules.fields(), term));
            }
        }
        Ok(Board { components, forced: None, player })
    }
}

impl Game for SearchedGame {
    fn inputs(&self) -> &[Field] {
        self.engine.rules.inputs()
    }

    fn parameters(&self) -> Vec<Parameter> {
        self.engine.rules.parameters()
    }

    fn objection(&mut self, position: &Position) -> Result<Option<String>> {
        if !self.engine.rules.has_start_or_valid() {
            return Ok(None);
        }
        for term in position.terms() {
            let inputs = self.normalised(term);
            self.engine.walk.meter().spend(0, 16)?;
            if !self.engine.components.mover.is_valid(&inputs)? {
                return Ok(Some(format!(
                    "{} is not a position of this game: its `valid` refuses it",
                    show_values(term)
                )));
            }
        }
        Ok(None)
    }

    fn evaluate(&mut self, position: &Position, player: Player, detail: Detail) -> Result<Verdict> {
        let board = self.board(position, player)?;
        self.engine.verdict(&board, detail)
    }

    fn solve(&mut self, position: &Position, question: Question) -> Result<Solution> {
        require_valid(self, position)?;
        let board = self.board(position, question.player)?;
        self.engine.solution(&board, question.max_moves)
    }

    fn begin(&mut self, position: &Position, player: Player) -> Result<Box<dyn Match + '_>> {
        require_valid(self, position)?;
        let board = self.board(position, player)?;
        self.engine.dense.keep_distances();
        Ok(Box::new(SearchedMatch::new(&mut self.engine, board)?))
    }

    fn tabulate(&mut self, region: &Region, player: Player, detail: Detail, visit: &mut Visit<'_>) -> Result<()> {
        crate::tabulate::tabulate(self, region, player, detail, visit)
    }

    fn rules(&self) -> Option<Arc<dyn Rules>> {
        Some(self.engine.rules.clone())
    }
}
