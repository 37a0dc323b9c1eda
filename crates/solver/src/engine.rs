//! Picks the method for a question, and keeps what every method has found.

use std::sync::Arc;

use sprague_core::rules::Rules;
use sprague_core::{Budget, Detail, Grundy, Outcome, Player, Result, Verdict};

use crate::board::Board;
use crate::memo::{Key, Memo};
use crate::nimbers::{CYCLIC, Nimbers, grundy_of};
use crate::outcomes::{Fate, Outcomes};
use crate::space::{Components, Space};
use crate::sums::Sums;
use crate::walk::{Ending, Start, Walk};

pub struct Engine {
    pub rules: Arc<dyn Rules>,
    pub misere: bool,
    pub budget: Budget,
    pub components: Components,
    pub walk: Walk,
    values: Memo,
    nimbers: Nimbers,
    /// The last cycle that kept a component from having a Grundy value.
    cycle: Vec<Vec<Vec<i64>>>,
    /// The outcomes of single components, for rules that never split.
    alone: Outcomes,
    together: Option<(Sums, Outcomes)>,
}

/// The Grundy value of some components, in a form from which one can be taken out again.
#[derive(Clone, Copy, Default)]
pub struct Total {
    xor: u64,
    moons: isize,
}

impl Total {
    pub fn add(&mut self, value: Grundy, times: isize) {
        match value {
            Grundy::Nimber(size) => self.xor ^= size.0,
            Grundy::Moon => self.moons += times,
        }
    }

    pub fn value(self) -> Grundy {
        if self.moons > 0 { Grundy::Moon } else { Grundy::of(self.xor) }
    }
}

impl Engine {
    pub fn new(rules: Arc<dyn Rules>, misere: bool, budget: &Budget) -> Result<Self> {
        Ok(Self {
            misere,
            budget: budget.clone(),
            components: Components::new(&*rules)?,
            walk: Walk::new(budget),
            values: Memo::new(rules.fields(), budget),
            nimbers: Nimbers::new(rules.may_force(), budget),
            cycle: Vec::new(),
            alone: Outcomes::new(rules.fields(), rules.is_partizan(), misere, budget),
            together: None,
            rules,
        })
    }

    /// Whether Grundy values apply wherever no cycle is within reach.
    pub fn has_values(&self) -> bool {
        !self.misere && !self.rules.is_partizan()
    }

    /// Whether play stays within one component.
    pub fn is_alone(&self, board: &Board) -> bool {
        board.components.len() == 1 && !self.rules.may_split()
    }

    /// A cycle that has been met, as the components of each of its positions; or nothing.
    pub fn cycle(&self) -> &[Vec<Vec<i64>>] {
        let together = self.together.iter().map(|(_, outcomes)| &outcomes.cycle);
        [&self.cycle, &self.alone.cycle]
            .into_iter()
            .chain(together)
            .find(|cycle| !cycle.is_empty())
            .unwrap_or(&self.cycle)
    }

    pub fn verdict(&mut self, board: &Board, detail: Detail) -> Result<Verdict> {
        self.walk.meter.spend(0, 16 + board.components.len())?;
        if (detail == Detail::Grundy || !self.is_alone(board))
            && let Some(mut total) = self.total(board)?
        {
            let Some(forced) = board.forced.map(|forced| &board.components[forced]) else {
                return Ok(total.value().into());
            };
            total.add(self.known_grundy(forced)?, -1);
            return Ok(Outcome::win_if(!self.loses_beside(forced, total.value())?).into());
        }
        let forced = board.forced.map(|forced| &board.components[forced][..]);
        let fate = if self.is_alone(board) {
            self.fate_alone(&board.components[0], board.player)?
        } else {
            self.fate_together(forced, board.others(board.forced), board.player)?
        };
        Ok(fate.outcome().into())
    }

    /// The sum of the components' Grundy values, if they have them.
    pub fn total(&mut self, board: &Board) -> Result<Option<Total>> {
        if !self.has_values() {
            return Ok(None);
        }
        let mut total = Total::default();
        for component in &board.components {
            let Some(value) = self.grundy(component)? else { return Ok(None) };
            total.add(value, 1);
        }
        Ok(Some(total))
    }

    /// `None` if a cycle is within reach.
    pub fn grundy(&mut self, component: &[i64]) -> Result<Option<Grundy>> {
        Ok(grundy_of(self.search_value(component)?.1))
    }

    /// The value of a component from which no cycle can be reached.
    pub fn known_grundy(&mut self, component: &[i64]) -> Result<Grundy> {
        Ok(self.grundy(component)?.expect("no cycle is within reach"))
    }

    /// Whether the player who must move in this component loses, given the value of the others.
    pub fn loses_beside(&mut self, component: &[i64], others: Grundy) -> Result<bool> {
        let (key, value) = self.search_value(component)?;
        Ok(self.nimbers.loses_beside(key, value, others))
    }

    fn search_value(&mut self, component: &[i64]) -> Result<(Key, u32)> {
        let key = self.values.key(component)?;
        if let Some(value) = self.values.get(key) {
            return Ok((key, value));
        }
        let start = Start { memos: std::slice::from_mut(&mut self.values), key, player: Player::One };
        match self.walk.run(&mut self.components, &mut self.nimbers, start, u64::MAX, Some(CYCLIC))? {
            Ending::Value(value) => Ok((key, value)),
            Ending::Cycle(states) => {
                self.cycle = states.iter().map(|state| self.components.components(state)).collect();
                Ok((key, CYCLIC))
            }
            Ending::Paused => unreachable!("the allowance has no end"),
        }
    }

    pub fn fate_alone(&mut self, component: &[i64], player: Player) -> Result<Fate> {
        let fate = self.alone.fate(&mut self.walk, &mut self.components, component, player, u64::MAX)?;
        Ok(fate.expect("the allowance has no end"))
    }

    pub fn fate_together<'a>(
        &mut self,
        forced: Option<&[i64]>,
        free: impl Iterator<Item = &'a [i64]>,
        player: Player,
    ) -> Result<Fate> {
        let (sums, outcomes) = match &mut self.together {
            Some(together) => together,
            empty => {
                self.budget.note("a search of all components together, since their Grundy values do not apply");
                let outcomes = Outcomes::new(&[], self.rules.is_partizan(), self.misere, &self.budget);
                empty.insert((Sums::new(&*self.rules, &self.budget)?, outcomes))
            }
        };
        let state = sums.state(forced, free)?;
        Ok(outcomes.fate(&mut self.walk, sums, &state, player, u64::MAX)?.expect("the allowance has no end"))
    }
}
