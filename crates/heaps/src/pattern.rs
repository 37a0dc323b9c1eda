//! Finds the repetition that a sequence ends in, in linear time and constant memory.

use std::ops::Range;

use sprague_core::Repetition;

use crate::values::Cell;

/// Fewer values than this show no pattern worth reporting.
const FEWEST_VALUES: usize = 16;

/// The least shift, at most `most`, that brings equal symbols under all of the window.
pub fn least_shift(symbol: impl Fn(usize) -> u64, window: Range<usize>, most: usize) -> Option<usize> {
    const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
    let wanted = window.clone().rfold(0u64, |hash, index| hash.wrapping_mul(BASE).wrapping_add(symbol(index)));
    let weight_past_end = (0..usize::BITS).rfold(1u64, |power, bit| {
        power.wrapping_mul(power).wrapping_mul(if window.len() >> bit & 1 == 1 { BASE } else { 1 })
    });
    let mut hash = wanted;
    (1..=most).find(|&shift| {
        let change =
            symbol(window.start - shift).wrapping_sub(symbol(window.end - shift).wrapping_mul(weight_past_end));
        hash = hash.wrapping_mul(BASE).wrapping_add(change);
        hash == wanted && window.clone().all(|index| symbol(index) == symbol(index - shift))
    })
}

/// The least period by which the values from `start` on repeat earlier ones, none before heap `lowest`.
pub fn repetition<T: Cell>(cells: &[T], start: usize, lowest: usize, allow_saltus: bool) -> Option<Repetition> {
    let most = start.checked_sub(lowest).filter(|_| start < cells.len())?;
    let value = |heap: usize| u64::from(cells[heap].get());
    let period = if allow_saltus {
        least_shift(|heap| value(heap).wrapping_sub(value(heap - 1)), start + 1..cells.len(), most)
    } else {
        least_shift(value, start..cells.len(), most)
    }?;
    let saltus = value(start).checked_sub(value(start - period))?;
    let exception = (0..start - period).rfind(|&heap| value(heap + period) != value(heap) + saltus);
    Some(Repetition { period: period as u64, preperiod: exception.map_or(0, |heap| heap as u64 + 1), saltus })
}

/// Among this many values, a conjecture must have predicted all from this heap on.
pub fn first_predicted(count: usize) -> Option<usize> {
    (count >= FEWEST_VALUES).then_some(count / 2)
}

pub fn conjecture<T: Cell>(cells: &[T]) -> Option<Repetition> {
    repetition(cells, first_predicted(cells.len())?, 0, true)
}
