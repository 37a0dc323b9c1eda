//! Confirms guessed values: every rare value below a guess must be an option.
//!
//! A move that gave one heap an option of some value is likely to give it to others, so each one
//! that a search finds is kept as a *probe*, and tried first on a whole block of heaps at once.

use std::ops::Range;

use super::bitmaps::{Bitmaps, Block, LANES, Lookup, REACH};
use super::isa::Isa;
use super::mask::Mask;
use super::scan::{Splits, reductions};
use crate::code::Code;
use crate::values::Cell;

const EVEN_LANES: u64 = u64::MAX / 3;
/// How many probes are tried between two looks at the result.
const STRIDE: usize = 4;
/// For each value. Past that, the least promising one makes room.
const MOST_PROBES: usize = 4096;

/// A heap has the option if the lookup finds its value.
#[derive(Clone, Copy)]
struct Probe {
    lookup: Lookup,
    /// How often that value had occurred lately, when the probe was found.
    promise: u16,
}

/// The first heap whose guess is wrong, and its true value.
#[derive(Clone, Copy)]
pub struct Correction {
    pub heap: usize,
    pub value: usize,
}

/// The working state of one thread.
#[derive(Default)]
pub struct Verifier {
    /// For each value, the most promising first.
    probes: Vec<Vec<Probe>>,
}

/// Guesses, and what they are to be checked by.
pub struct Claim<'a, T> {
    pub isa: Isa,
    pub code: &'a Code,
    pub mask: Mask,
    pub cells: &'a [T],
    pub bitmaps: &'a Bitmaps,
    /// The heaps before this one are certain. It is past the last digit.
    pub certain: usize,
}

impl Verifier {
    pub fn bytes(&self) -> u64 {
        self.probes.iter().map(|probes| (probes.capacity() * size_of::<Probe>()) as u64).sum()
    }

    pub fn verify<T: Cell>(&mut self, claim: &Claim<'_, T>, heaps: Range<usize>) -> Option<Correction> {
        heaps.clone().step_by(LANES).find_map(|start| {
            claim.isa.run(
                #[inline(always)]
                || self.verify_block(claim, start..heaps.end.min(start + LANES)),
            )
        })
    }

    #[inline(always)]
    fn verify_block<T: Cell>(&mut self, claim: &Claim<'_, T>, heaps: Range<usize>) -> Option<Correction> {
        let (start, bitmaps) = (heaps.start, claim.bitmaps);
        let rare_lanes =
            |value, lane: usize| if claim.mask.is_rare(start + lane, value) { EVEN_LANES << lane } else { 0 };
        // The lanes whose guess is above the value at hand.
        let mut above = Block::first(heaps.len());
        let mut correction = None;
        for value in 0..=u16::MAX {
            above.remove(bitmaps.block(start, Lookup::new(value, 0)));
            if above.is_empty() {
                break;
            }
            let mut lacking = above.masked(rare_lanes(value.into(), 0) | rare_lanes(value.into(), 1));
            if lacking.is_empty() {
                continue;
            }
            self.probes.resize(self.probes.len().max(usize::from(value) + 1), Vec::new());
            let probes = &mut self.probes[usize::from(value)];
            try_probes(claim.isa, bitmaps, probes, start, &mut lacking);
            if lacking.is_empty() {
                continue;
            }
            while let Some(lane) = lacking.pop() {
                let Some((small, distance)) = find_option(claim, start + lane, T::of(value.into())) else {
                    correction = Some(Correction { heap: start + lane, value: value.into() });
                    // The later guesses rest on the wrong one.
                    above = above.within(Block::first(lane));
                    break;
                };
                // The small part must stay the smaller one for every heap that is still to come.
                if distance <= REACH && small + distance < claim.certain {
                    let partner = value ^ claim.cells[small].get() as u16;
                    let probe =
                        Probe { lookup: Lookup::new(partner, distance), promise: bitmaps.frequency(partner, start) };
                    probes.truncate(MOST_PROBES - 1);
                    probes.insert(probes.partition_point(|other| other.promise >= probe.promise), probe);
                    lacking.remove(bitmaps.block(start, probe.lookup));
                }
            }
        }
        correction
    }
}

/// Removes the lanes to which a probe gives the option.
#[inline(never)]
fn try_probes(isa: Isa, bitmaps: &Bitmaps, probes: &[Probe], start: usize, lacking: &mut Block) {
    *lacking = isa.run(
        #[inline(always)]
        || {
            let mut lacking = *lacking;
            for (index, probe) in probes.iter().enumerate() {
                lacking.remove(bitmaps.block(start, probe.lookup));
                if index % STRIDE == STRIDE - 1 && lacking.is_empty() {
                    break;
                }
            }
            lacking
        },
    );
}

/// A move to this value: its smaller part, or 0 if it leaves one heap, and how far below `heap` the larger one is.
fn find_option<T: Cell>(claim: &Claim<'_, T>, heap: usize, value: T) -> Option<(usize, usize)> {
    let Claim { isa, code, cells, .. } = *claim;
    if let Some(left) = reductions(code, heap).find(|&left| cells[left] == value) {
        return Some((0, heap - left));
    }
    // Some takes never give some values, so all get their turn before any is searched to the end.
    let mut unsearched: Vec<_> = Splits::of(code, heap, heap).collect();
    let mut count = 1 << 10;
    while unsearched.iter().any(|splits| !splits.smaller.is_empty()) {
        if let Some(found) = unsearched.iter_mut().find_map(|splits| splits.take_first(count).search(isa, cells, value))
        {
            let small = found.smaller.start + found.values(cells).position(|option| option == value)?;
            return Some((small, heap - (found.remainder - small)));
        }
        count *= 2;
    }
    None
}
