//! Checks the limits often enough, without reading the clock in inner loops.

use sprague_core::{Budget, Result};

pub struct Pace<'a> {
    budget: &'a Budget,
    steps: usize,
    heaps: u64,
}

impl<'a> Pace<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, steps: 0, heaps: 0 }
    }

    /// Accounts for steps of a few nanoseconds each.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps < 1 << 16 {
            return Ok(());
        }
        self.steps = 0;
        self.budget.advance(std::mem::take(&mut self.heaps))
    }

    /// Accounts for heaps whose values took this many steps in all.
    #[inline]
    pub fn heaps(&mut self, heaps: usize, steps: usize) -> Result<()> {
        self.heaps += heaps as u64;
        self.spend(steps)
    }
}
