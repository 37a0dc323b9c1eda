//! Values by sparse space: guess a batch of heaps, verify it, and correct the first wrong guess.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rayon::prelude::*;
use sprague_core::{Budget, Reservation, Result};

use super::bitmaps::{self, Bitmaps};
use super::guess::Guesser;
use super::mask::Mask;
use super::verify::{Claim, Correction, Verifier};
use super::{Isa, WORTH_SHARING, taps};
use crate::code::Code;
use crate::pace::Pace;
use crate::values::{Values, with_cells};

const BATCHES: RangeInclusive<usize> = taps::LANES..=bitmaps::LARGEST_BATCH;
/// The cycles of work after which the limits are due a check.
const LONGEST_STEP: usize = 1 << 26;

pub struct Sparse {
    guesser: Guesser,
    checker: Checker,
    /// How many heaps to guess before verifying them.
    batch: usize,
    memory: Reservation,
}

struct Checker {
    code: Arc<Code>,
    isa: Isa,
    mask: Mask,
    bitmaps: Bitmaps,
    /// One for each thread.
    verifiers: Vec<Verifier>,
}

/// Why a stretch of guessing ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Reached,
    /// The last heap is a rare one.
    Corrected,
    /// The next value may reach the bound. This `Sparse` is of no more use.
    Outgrown,
}

impl Sparse {
    pub fn new(code: &Arc<Code>, isa: Isa, mask: Mask, values: &Values, budget: &Budget) -> Result<Self> {
        let bound = values.bound();
        let guesser = with_cells!(values.cells(), |cells| Guesser::new(code, mask, cells, bound, budget))?;
        let bitmaps = Bitmaps::new(bound, values.len(), budget)?;
        let checker = Checker { code: code.clone(), isa, mask, bitmaps, verifiers: Vec::new() };
        Ok(Self { guesser, checker, batch: *BATCHES.start(), memory: budget.reservation() })
    }

    pub fn mask(&self) -> Mask {
        self.checker.mask
    }

    pub fn taps(&self) -> usize {
        self.guesser.taps()
    }

    /// Appends values, up to `count` of them. After an error, this `Sparse` is of no more use.
    pub fn extend(&mut self, values: &mut Values, count: usize, threads: usize, pace: &mut Pace<'_>) -> Result<End> {
        let Self { guesser, checker, .. } = self;
        checker.verifiers.resize_with(threads, Verifier::default);
        let (isa, has_threads) = (checker.isa, threads > 1);
        let cost = guesser.taps() * values.bound().div_ceil(256) / 2 + 2 * values.bound() + 16;
        let (mut guesses, mut is_complete) = (Vec::new(), None);
        while values.len() < count {
            let certain = values.len();
            let guess_now = || guesser.guess(isa, self.batch.min(count - certain), has_threads, &mut guesses);
            let is_whole = is_complete.take().unwrap_or_else(guess_now)?;
            values.extend(&guesses)?;
            self.batch = (self.batch * 3 / 2).min(LONGEST_STEP / cost).clamp(*BATCHES.start(), *BATCHES.end());
            let next_batch = self.batch.min(count - values.len());
            let correction = if !has_threads || guesses.len() * cost < WORTH_SHARING {
                checker.verify(values, certain, false)
            } else {
                let guess_ahead = || is_whole.then(|| guesser.guess(isa, next_batch, true, &mut guesses));
                let correction;
                (is_complete, correction) = rayon::join(guess_ahead, || checker.verify(values, certain, true));
                correction
            };
            if let Some(Correction { heap, value }) = correction {
                with_cells!(values.cells(), |cells| checker.bitmaps.truncate(cells, heap));
                values.truncate(heap);
                values.push(value)?;
                with_cells!(values.cells(), |cells| guesser.correct(&checker.code, cells))?;
                self.batch = (self.batch / 3).max(*BATCHES.start());
            }
            self.memory.resize(checker.verifiers.iter().map(Verifier::bytes).sum())?;
            let done = values.len() - certain;
            pace.heaps(done, (done + bitmaps::LANES) * cost / 8)?;
            if correction.is_some() {
                return Ok(End::Corrected);
            }
            if !is_whole {
                return Ok(End::Outgrown);
            }
        }
        Ok(End::Reached)
    }
}

impl Checker {
    /// Checks the values from `certain` on.
    fn verify(&mut self, values: &Values, certain: usize, is_shared: bool) -> Option<Correction> {
        let Self { code, bitmaps, verifiers, .. } = self;
        let (isa, mask, end) = (self.isa, self.mask, values.len());
        with_cells!(values.cells(), |cells| {
            bitmaps.extend(cells, certain);
            let claim = Claim { isa, code, mask, cells, bitmaps, certain };
            if !is_shared {
                return verifiers[0].verify(&claim, certain..end);
            }
            let share = (end - certain).div_ceil(verifiers.len()).next_multiple_of(bitmaps::LANES);
            verifiers.par_iter_mut().enumerate().find_map_first(|(thread, verifier)| {
                let start = certain + thread * share;
                verifier.verify(&claim, start..end.min(start + share))
            })
        })
    }
}
