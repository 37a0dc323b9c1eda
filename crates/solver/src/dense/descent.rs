//! Depth-first search in a table by rank. It visits only what play reaches, in any order of ranks.
//!
//! Helpers search from the same root in orders of their own, and share the table. Nobody waits,
//! and a value is the same whoever finds it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use sprague_core::ranking::RankedMoves;
use sprague_core::rules::Rules;
use sprague_core::{Budget, Detail, Error, Player, Result};

use super::cells::{Cells, Codes, LOSS, Marks, UNKNOWN, with_codes};
use super::crew::with_crew;
use super::grid::Grid;
use super::ranker::{ranker, take_cell};
use super::shape::Dice;
use crate::memo::Key;
use crate::nimbers::{first_unmarked, mark};
use crate::walk::{Ending, Search, Sheet, Survey, Walk};

/// Where lines of play are longer than this, helpers would only pile up stacks.
const DEEPEST_HELP: usize = 1 << 16;

/// Why a search in the table cannot go on.
pub enum Setback {
    /// The rules fail on the component of this rank, or one of its moves leaves the table.
    Escape(usize, Player),
    /// A value is too large for its cell.
    Overflow,
    Cycle,
}

pub struct Descent {
    table: Table,
    worker: Worker,
    walk: Walk,
}

/// What the threads share.
struct Table {
    rules: Arc<dyn Rules>,
    grid: Arc<Grid>,
    /// Those of player 1, then those of player 2 if they differ.
    cells: Cells,
    partizan: bool,
    misere: bool,
    detail: Detail,
    budget: Budget,
}

struct Worker {
    ranker: Box<dyn RankedMoves>,
    slots: Vec<i64>,
    marks: Marks,
    unknown: Vec<u32>,
    setback: Option<Setback>,
}

impl Worker {
    fn new(table: &Table) -> Result<Self> {
        Ok(Self {
            ranker: ranker(&*table.rules, &table.grid, false, &table.budget)?,
            slots: vec![0; table.grid.ranking.slots.len()],
            marks: Marks::default(),
            unknown: Vec::new(),
            setback: None,
        })
    }

    fn give_up(&mut self, setback: Setback) -> Error {
        self.setback = Some(setback);
        abandoned()
    }
}

fn abandoned() -> Error {
    Error::Limit("the search in a table was abandoned".into())
}

impl Descent {
    pub fn new(
        rules: &Arc<dyn Rules>,
        grid: &Arc<Grid>,
        bits: usize,
        detail: Detail,
        misere: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let partizan = rules.is_partizan();
        let cells = Cells::new(grid.cells << usize::from(partizan), bits, budget)?;
        let table =
            Table { rules: rules.clone(), grid: grid.clone(), cells, partizan, misere, detail, budget: budget.clone() };
        Ok(Self { worker: Worker::new(&table)?, walk: Walk::new(budget), table })
    }

    /// Helpers are called in once the search has taken `solo_work`.
    pub fn value(&mut self, rank: usize, player: Player, solo_work: u64) -> Result<Result<u32, Setback>> {
        let Self { table, worker, walk } = self;
        let root = (rank + if table.partizan { player as usize * table.grid.cells } else { 0 }) as Key;
        // With cut-offs, what helpers found would decide which faults of the rules are met.
        let helpers = if table.detail == Detail::Grundy { table.budget.limits().threads - 1 } else { 0 };
        let mut ending = table.search(worker, walk, root, if helpers > 0 { solo_work } else { u64::MAX }, None);
        if let Ok(Ending::Paused) = ending {
            let (table, done) = (&*table, &AtomicBool::new(false));
            let help = |seed: usize| {
                move || {
                    let helper = Some(Helper { dice: Dice(seed as u64), done });
                    Worker::new(table).and_then(|mut worker| {
                        table.search(&mut worker, &mut Walk::new(&table.budget), root, u64::MAX, helper)
                    })
                }
            };
            ending = with_crew(&table.budget, (0..helpers).map(help), || {
                let ending = table.search(worker, walk, root, u64::MAX, None);
                done.store(true, Relaxed);
                ending
            })?;
        }
        match (ending, worker.setback.take()) {
            (_, Some(setback)) => Ok(Err(setback)),
            (Ok(Ending::Value(value)), _) => Ok(Ok(value)),
            (ending, _) => ending.map(|_| Err(Setback::Cycle)),
        }
    }
}

impl Table {
    fn search(
        &self,
        worker: &mut Worker,
        walk: &mut Walk,
        root: Key,
        allowance: u64,
        helper: Option<Helper<'_>>,
    ) -> Result<Ending> {
        with_codes!(self.cells, codes => walk.run(&mut Ranked { table: self, codes, worker, helper }, root, allowance))
    }
}

struct Helper<'a> {
    dice: Dice,
    done: &'a AtomicBool,
}

/// A key is a place in the cells.
struct Ranked<'a, C: ?Sized> {
    table: &'a Table,
    codes: &'a C,
    worker: &'a mut Worker,
    helper: Option<Helper<'a>>,
}

impl<C: Codes + ?Sized> Search for Ranked<'_, C> {
    #[inline]
    fn survey(&mut self, key: Key, _: usize, sheet: &mut Sheet) -> Result<Survey> {
        if self.helper.as_ref().is_some_and(|helper| helper.done.load(Relaxed)) {
            return Err(abandoned());
        }
        let (Self { table, codes, worker, .. }, place) = (self, key as usize);
        let (rank, player, opponent_offset) = match place.checked_sub(table.grid.cells) {
            Some(rank) => (rank, Player::Two, 0),
            None => (place, Player::One, if table.partizan { table.grid.cells } else { 0 }),
        };
        table.grid.unrank(rank, &mut worker.slots);
        let Some(mut words) = worker.ranker.ranks(&worker.slots, 0, 1, player)? else {
            return Err(worker.give_up(Setback::Escape(rank, player)));
        };
        let (_, children) = take_cell(&mut words);
        sheet.meter.spend(1, children.len())?;

        if table.detail == Detail::Outcome {
            for child in children.iter().map(|&child| child as usize + opponent_offset) {
                match codes.get(child) {
                    LOSS => return Ok(Survey::Settled(1)),
                    UNKNOWN => sheet.missing.push(child as Key)?,
                    _ => {}
                }
            }
            sheet.tally.push(0)?;
            let value = u32::from(children.is_empty() && table.misere);
            return Ok(if sheet.missing.is_empty() { Survey::Settled(value) } else { Survey::Tallied });
        }

        if worker.unknown.len() < children.len() {
            worker.unknown.resize(children.len(), 0);
        }
        let (marks, unknown) = (worker.marks.cleared(children.len()), &mut worker.unknown[..]);
        let (last, mut missing) = (marks.len() - 1, 0);
        for &child in children {
            let code = codes.get(child as usize);
            marks[last.min(code as usize)] = 1;
            unknown[missing] = child;
            missing += usize::from(code == UNKNOWN);
        }
        if missing == 0 {
            return Ok(Survey::Settled(Marks::mex_code(marks) - 1));
        }
        sheet.missing.resize(missing, 0)?;
        sheet.missing.iter_mut().zip(&*unknown).for_each(|(key, &rank)| *key = rank.into());
        // The tally has a bit for each code.
        marks[UNKNOWN as usize] = 1;
        sheet.tally.resize(marks.len().div_ceil(64), 0)?;
        for (at, &eight) in marks.as_chunks::<8>().0.iter().enumerate() {
            sheet.tally[at / 8] |= u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (at % 8 * 8);
        }
        Ok(Survey::Tallied)
    }

    #[inline]
    fn absorb(&self, tally: &mut [u64], value: u32) -> Option<u32> {
        mark(tally, value + 1);
        (self.table.detail == Detail::Outcome && value == 0).then_some(1)
    }

    #[inline]
    fn conclude(&self, tally: &[u64]) -> u32 {
        if self.table.detail == Detail::Outcome { 0 } else { first_unmarked(tally) - 1 }
    }

    #[inline]
    fn get(&self, key: Key, _: usize) -> Option<u32> {
        self.codes.get(key as usize).checked_sub(1)
    }

    #[inline]
    fn set(&mut self, key: Key, _: usize, value: u32) -> Result<()> {
        if value >= C::LARGEST {
            return Err(self.worker.give_up(Setback::Overflow));
        }
        self.codes.set(key as usize, value + 1);
        Ok(())
    }

    fn is_partizan(&self) -> bool {
        false
    }

    #[inline]
    fn arrange(&mut self, parent: Key, children: &mut [Key]) {
        match &mut self.helper {
            Some(helper) => (1..children.len()).for_each(|at| children.swap(at, helper.dice.below(at + 1))),
            None => {
                let parent =
                    parent % self.table.grid.cells as Key + (children[0] - children[0] % self.table.grid.cells as Key);
                children.sort_unstable_by_key(|child| child.abs_diff(parent));
            }
        }
    }

    fn check_line(&self, _: Key, _: Key, depth: usize) -> Result<()> {
        if self.helper.is_some() && depth > DEEPEST_HELP { Err(abandoned()) } else { Ok(()) }
    }
}
