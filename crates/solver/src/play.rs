//! A match of any game that can list its moves.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;
use sprague_core::rules::decode;
use sprague_core::{Error, Field, Match, Outcome, Result, Solution};

use crate::board::{Board, Change};
use crate::engine::Engine;
use crate::notation::{describe, is_heap, noun, picture, spell};
use crate::outcomes::Fate;
use crate::space::Space;
use crate::typed;

/// How many moves a message offers.
const EXAMPLES: usize = 6;
/// How many moves of a lost position are examined for traps.
const TRAPS_TRIED: usize = 24;

pub struct SearchedMatch<'a> {
    engine: &'a mut Engine,
    fields: Vec<Field>,
    board: Board,
    history: Vec<Board>,
    /// A legal move of the first position, as it is typed.
    example: Option<String>,
}

impl<'a> SearchedMatch<'a> {
    pub fn new(engine: &'a mut Engine, board: Board) -> Result<Self> {
        let fields = engine.rules.fields().to_vec();
        let mut game = Self { engine, fields, board, history: Vec::new(), example: None };
        for at in game.board.open() {
            if let Some(change) = game.changes(at)?.last() {
                game.example = Some(spell(&game.fields, &game.board, at, change));
                break;
            }
        }
        Ok(game)
    }

    fn changes(&mut self, at: usize) -> Result<BTreeSet<Change>> {
        let moves = self.engine.components.moves(&self.board.components[at], self.board.player)?;
        Ok(moves.map(|successor| Change::new(&self.fields, successor)).collect())
    }

    fn listed<'b>(&self, moves: impl ExactSizeIterator<Item = &'b (usize, Change)>) -> String {
        let more = moves.len().checked_sub(EXAMPLES).filter(|&more| more > 0);
        let shown =
            moves.take(EXAMPLES).map(|(at, change)| format!("`{}`", spell(&self.fields, &self.board, *at, change)));
        shown.chain(more.map(|more| format!("and {more} more"))).join(", ")
    }

    /// Every move of a board, with the opponent's fate after it. Equal components count once.
    fn weighed(&mut self, board: &Board) -> Result<Vec<(usize, Change, Fate)>> {
        let total = self.engine.total(board)?;
        let mut moves = Vec::new();
        for at in board.open().unique_by(|&at| &board.components[at]) {
            self.engine.weigh_moves(board, total, at, |successor, fate| {
                moves.push((at, Change::new(&self.fields, successor), fate));
                Ok(())
            })?;
        }
        moves.sort_unstable_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        moves.dedup();
        Ok(moves)
    }

    /// Of moves that are equally good in theory, the one after which most replies are mistakes.
    fn trap(&mut self, mut moves: Vec<(usize, Change, Fate)>) -> Result<(usize, Change)> {
        moves.reverse();
        moves.sort_by_key(|(_, _, fate)| Reverse(fate.distance()));
        let mut best: Option<(f64, usize, Change)> = None;
        for (at, change, fate) in moves.into_iter().take(TRAPS_TRIED) {
            let replies = self.weighed(&self.board.after(&self.fields, at, &change))?;
            let is_mistake = |reply: Fate| reply.before().outcome() != fate.outcome();
            let mistakes = replies.iter().filter(|(_, _, reply)| is_mistake(*reply)).count();
            let share = mistakes as f64 / replies.len().max(1) as f64;
            if best.as_ref().is_none_or(|(highest, ..)| share > *highest) {
                best = Some((share, at, change));
            }
        }
        best.map(|(_, at, change)| (at, change)).ok_or_else(|| Error::Input("the game is over".into()))
    }
}

impl Match for SearchedMatch<'_> {
    fn picture(&self) -> String {
        picture(&self.fields, &self.board)
    }

    fn instructions(&self) -> String {
        let example = self.example.as_ref().map_or(String::new(), |example| format!(", as in `{example}`"));
        let taking = match &self.fields[..] {
            fields if is_heap(fields) => "take 2 from pile 1".into(),
            [first, ..] if !first.is_row() => format!("take 2 from {}", first.name),
            _ => "take 2 from pile 1".into(),
        };
        format!("Type what the move leaves{example}, or what it takes, as in `{taking}`.")
    }

    fn result(&mut self) -> Result<Option<Outcome>> {
        Ok(self.engine.is_over(&self.board)?.then_some(Outcome::win_if(self.engine.misere)))
    }

    fn play(&mut self, typed: &str) -> Result<String> {
        let wish = typed::read(typed, &self.fields, &self.board)
            .map_err(|error| error.reworded(|problem| format!("{problem}. {}", self.instructions())))?;
        let open = match wish.component {
            Some(at) if !self.board.open().contains(&at) => {
                let (noun, forced) = (noun(&self.fields), self.board.open().start + 1);
                return Err(Error::Input(format!("the last move forces you to reply in {noun} {forced}")));
            }
            Some(at) => at..at + 1,
            None => self.board.open(),
        };
        let (mut legal, mut fits) = (Vec::new(), Vec::new());
        for at in open.unique_by(|&at| &self.board.components[at]).collect_vec() {
            let before = decode(&self.fields, &self.board.components[at]);
            for change in self.changes(at)? {
                fits.push(wish.fit(&self.fields, &before, &change));
                legal.push((at, change));
            }
        }
        let best = fits.iter().copied().max().flatten();
        let fitting = legal.iter().zip(&fits).filter(|(_, fit)| fit.is_some() && **fit == best);
        match fitting.map(|(found, _)| found).collect_vec()[..] {
            // A move that can be made with or without forcing forces only if that was typed.
            [(at, change)] | [(at, change @ Change { forced: false, .. }), _]
                if legal
                    .iter()
                    .zip(&fits)
                    .all(|(other, fit)| *fit != best || (other.0, &other.1.parts) == (*at, &change.parts)) =>
            {
                let text = describe(&self.fields, &self.board, *at, change);
                let after = self.board.after(&self.fields, *at, change);
                self.history.push(std::mem::replace(&mut self.board, after));
                Ok(text)
            }
            [] if legal.is_empty() => Err(Error::Input("there is no move there".into())),
            [] => Err(Error::Input(format!("the rules allow no such move; they allow {}", self.listed(legal.iter())))),
            ref several => Err(Error::Input(format!(
                "that fits several moves: type one of {}",
                self.listed(several.iter().copied())
            ))),
        }
    }

    fn best_move(&mut self) -> Result<String> {
        let mut moves = self.weighed(&self.board.clone())?;
        let quickest = moves.iter().filter(|(_, _, fate)| fate.is_loss()).min_by_key(|(_, _, fate)| fate.distance());
        let (at, change) = match quickest {
            Some((at, change, _)) => (*at, change.clone()),
            None => {
                if moves.iter().any(|(_, _, fate)| *fate == Fate::DRAW) {
                    moves.retain(|(_, _, fate)| *fate == Fate::DRAW);
                }
                self.trap(moves)?
            }
        };
        Ok(spell(&self.fields, &self.board, at, &change))
    }

    fn solve(&mut self, max_moves: usize) -> Result<Solution> {
        self.engine.solution(&self.board, max_moves)
    }

    fn undo(&mut self) -> bool {
        self.history.pop().map(|board| self.board = board).is_some()
    }
}
