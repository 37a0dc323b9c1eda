//! Following Nim and Vertical Rooks as problems, in their contests' formats.

use itertools::Itertools;
use sprague_core::{Budget, Result, Span};
use sprague_founding::following::cases::{Bounds, Case};
use sprague_founding::following::count_winning_moves;
use sprague_founding::rooks::cases::{Board, boards};

use super::Draw;
use super::problem::Problem;
use crate::cli::contest::winner_name;

pub struct FollowingNim {
    pub bounds: Bounds,
    pub draw: Draw,
    pub budget: Budget,
}

impl Problem for FollowingNim {
    type Question = Case;

    fn run_count(&self) -> usize {
        self.draw.cases
    }

    fn run(&self, index: usize) -> Result<Vec<Case>> {
        Ok(vec![self.bounds.case(index, self.draw.cases, &mut self.draw.rng(index), &self.budget)?])
    }

    fn input(&self, run: &[Case]) -> String {
        let lists = run.iter().flat_map(|case| [&case.piles, &case.special]);
        lists.map(|list| format!("{{{}}}\n", list.iter().format(", "))).join("")
    }

    fn answer(&self, case: &Case) -> Result<String> {
        count_winning_moves(&case.piles, &case.special, &self.budget).map(|count| count.to_string())
    }

    fn smaller(&mut self, case: &Case) -> Result<Vec<Case>> {
        Ok(self.bounds.smaller(case))
    }

    fn position(&self, case: &Case) -> String {
        let special = if case.special.is_empty() { "[]".into() } else { case.special.iter().join(",") };
        format!("{} --set special={special}", case.piles.iter().format(" "))
    }
}

pub struct VerticalRooks {
    pub sides: Span,
    pub draw: Draw,
}

impl Problem for VerticalRooks {
    type Question = Board;

    fn run_count(&self) -> usize {
        self.draw.cases
    }

    fn run(&self, index: usize) -> Result<Vec<Board>> {
        Ok(boards(self.sides, index, self.draw.cases, &mut self.draw.rng(index)))
    }

    fn input(&self, run: &[Board]) -> String {
        let board = |Board(columns): &Board| {
            let rows = [0, 1].into_iter().flat_map(|player| columns.iter().map(move |column| column[player]));
            format!("{}\n{}\n", columns.len(), rows.format("\n"))
        };
        format!("{}\n{}", run.len(), run.iter().map(board).format(""))
    }

    fn answer(&self, board: &Board) -> Result<String> {
        Ok(winner_name(board.winner()).into())
    }

    fn smaller(&mut self, board: &Board) -> Result<Vec<Board>> {
        Ok(board.smaller(self.sides))
    }

    fn position(&self, board: &Board) -> String {
        format!("{} --player 2", board.0.iter().flatten().format(" "))
    }
}
