//! Solving one run of cells in a sweep, given their moves.
//!
//! A cell that a sweep has not reached is still unknown, and so is every cell with an unknown child.
//! That makes a sweep sound whatever the order of ranks.

use sprague_core::{Budget, Result};

use super::cells::{Cells, Codes, LOSS, Marks, Quarters, UNKNOWN, WIN, Width, with_codes};
use super::grid::{Grid, Run};
use super::lines::{Cursor, Direction};
use super::ranker::take_cell;
use crate::account::Tracked;

pub trait Kernel {
    /// Takes the run's moves off the front of `words`, and returns how many of its cells stay unknown.
    fn solve(&mut self, grid: &Grid, run: &Run<'_>, words: &mut &[u32], cells: &Cells) -> usize;

    /// Whether a cell stayed unknown because its value was too large.
    fn overflowed(&self) -> bool {
        false
    }
}

/// Grundy values where there are no lines.
#[derive(Default)]
pub struct Lookups {
    marks: Marks,
    overflowed: bool,
}

impl Lookups {
    fn solve_in<C: Codes + ?Sized>(&mut self, run: &Run<'_>, words: &mut &[u32], codes: &C) -> usize {
        let mut unknown = 0;
        for rank in run.rank..run.rank + run.count {
            let (_, children) = take_cell(words);
            let mut code = if children.len() < 16 {
                let seen = children.iter().fold(0u32, |seen, &child| seen | 1 << codes.get(child as usize).min(31));
                if seen & 1 << UNKNOWN == 0 { (seen | 1).trailing_ones() } else { UNKNOWN }
            } else {
                let marks = self.marks.cleared(children.len());
                let last = marks.len() - 1;
                children.iter().for_each(|&child| marks[last.min(codes.get(child as usize) as usize)] = 1);
                Marks::mex_code(marks)
            };
            if code > C::LARGEST {
                (code, self.overflowed) = (UNKNOWN, true);
            }
            unknown += usize::from(code == UNKNOWN);
            codes.set(rank, code);
        }
        unknown
    }
}

impl Kernel for Lookups {
    fn solve(&mut self, _: &Grid, run: &Run<'_>, words: &mut &[u32], cells: &Cells) -> usize {
        with_codes!(cells, codes => self.solve_in(run, words, codes))
    }

    fn overflowed(&self) -> bool {
        self.overflowed
    }
}

/// What a sweep remembers of each line, in `width` items a line.
struct Lines<T> {
    directions: Vec<Direction>,
    /// Where the lines of each direction begin, counted in lines. Line 0 stays empty.
    starts: Vec<usize>,
    items: Tracked<T>,
    width: usize,
}

impl<T: Copy + Default> Lines<T> {
    fn new(directions: Vec<Direction>, width: usize, budget: &Budget) -> Result<Self> {
        let mut lines = 1;
        let starts = directions
            .iter()
            .map(|direction| {
                lines += direction.lines;
                lines - direction.lines
            })
            .collect();
        Ok(Self { directions, starts, items: Tracked::filled(T::default(), lines * width, budget)?, width })
    }

    /// The cursor of one direction, whose lines are emptied if they start afresh here.
    #[inline]
    fn enter(&mut self, index: usize, grid: &Grid, run: &Run<'_>) -> Cursor {
        let direction = &self.directions[index];
        if run.rank > 0 && (run.rank as u32).is_multiple_of(direction.period as u32) {
            self.items[self.starts[index] * self.width..][..direction.lines * self.width].fill(T::default());
        }
        direction.cursor(grid, run.slots)
    }
}

/// Grundy values, with a bitset of the values on each line: the mex is the first zero of their union.
///
/// A line's first word says where its first word with a zero is, less one. It is past every word if
/// the line holds an unknown cell.
pub struct Bitsets {
    lines: Lines<u64>,
    /// The values of the children that lie on no line, in the same form.
    others: Vec<u64>,
    overflowed: bool,
}

/// A [`Cursor`] in words of the lines.
#[derive(Clone, Copy, Default)]
struct Pointer {
    at: usize,
    start: usize,
    end: usize,
    bit: u32,
}

const HOLDS_UNKNOWN: u64 = u64::MAX / 2;

impl Bitsets {
    pub fn words_a_line(largest_value: usize) -> usize {
        largest_value / 64 + 2
    }

    pub fn new(directions: Vec<Direction>, largest_value: usize, budget: &Budget) -> Result<Self> {
        let width = Self::words_a_line(largest_value);
        Ok(Self { lines: Lines::new(directions, width, budget)?, others: vec![0; width], overflowed: false })
    }

    /// `pointers` is an array where it can be, so that the loops over it unroll.
    #[inline(never)]
    fn solve_in<C: Codes + ?Sized, P: AsMut<[Pointer]> + Clone>(
        &mut self,
        mut pointers: P,
        grid: &Grid,
        run: &Run<'_>,
        all_words: &mut &[u32],
        codes: &C,
    ) -> usize {
        let width = self.lines.width;
        for (index, pointer) in pointers.as_mut().iter_mut().enumerate() {
            let (Cursor { first, end }, start) = (self.lines.enter(index, grid, run), self.lines.starts[index]);
            let bit = 1 << self.lines.directions[index].bit;
            *pointer = Pointer { at: (start + first) * width, start: start * width, end: (start + end) * width, bit };
        }
        let (lines, others) = (&mut self.lines.items[..], &mut self.others[..width]);
        let (pointers, mut words, mut unknown) = (pointers.as_mut(), *all_words, 0);
        for rank in run.rank..run.rank + run.count {
            let (mask, children) = take_cell(&mut words);
            let place = |child: u32| (codes.get(child as usize) as usize).wrapping_sub(1).wrapping_add(64);
            for bit in children.iter().map(|&child| place(child)) {
                if let Some(word) = others.get_mut(bit / 64) {
                    // An unknown child sets the top bit of the first word.
                    *word |= 1 << (bit % 64);
                }
            }
            let line = |pointer: &Pointer| if mask & pointer.bit == 0 { 0 } else { pointer.at };
            let skipped = pointers.iter().fold(others[0], |skipped, pointer| skipped.max(lines[line(pointer)]));
            let mut found = None;
            for word in skipped.min(width as u64) as usize + 1..width {
                let union = pointers.iter().fold(others[word], |union, pointer| union | lines[line(pointer) + word]);
                if union != u64::MAX {
                    found = Some((word, union.trailing_ones()));
                    break;
                }
            }
            for bit in children.iter().map(|&child| place(child)) {
                if let Some(word) = others.get_mut(bit / 64) {
                    *word = 0;
                }
            }
            let code = |(word, bit): (usize, u32)| (word as u32 - 1) * 64 + bit + 1;
            match found.filter(|&found| code(found) <= C::LARGEST) {
                Some((word, bit)) => {
                    codes.set(rank, code((word, bit)));
                    for pointer in pointers.iter() {
                        lines[pointer.at + word] |= 1 << bit;
                        if lines[pointer.at + word] == u64::MAX {
                            skip_full_words(&mut lines[pointer.at..][..width]);
                        }
                    }
                }
                None => {
                    self.overflowed |= skipped < HOLDS_UNKNOWN;
                    unknown += 1;
                    pointers.iter().for_each(|pointer| lines[pointer.at] = HOLDS_UNKNOWN);
                }
            }
            for pointer in pointers.iter_mut() {
                pointer.at = if pointer.at + width == pointer.end { pointer.start } else { pointer.at + width };
            }
        }
        *all_words = words;
        unknown
    }
}

#[cold]
fn skip_full_words(line: &mut [u64]) {
    if line[0] < HOLDS_UNKNOWN {
        line[0] += line[line[0] as usize + 1..].iter().take_while(|&&word| word == u64::MAX).count() as u64;
    }
}

impl Kernel for Bitsets {
    fn solve(&mut self, grid: &Grid, run: &Run<'_>, words: &mut &[u32], cells: &Cells) -> usize {
        let blank = Pointer::default();
        with_codes!(cells, codes => match self.lines.directions.len() {
            1 => self.solve_in([blank; 1], grid, run, words, codes),
            2 => self.solve_in([blank; 2], grid, run, words, codes),
            3 => self.solve_in([blank; 3], grid, run, words, codes),
            4 => self.solve_in([blank; 4], grid, run, words, codes),
            count => self.solve_in(vec![blank; count], grid, run, words, codes),
        })
    }

    fn overflowed(&self) -> bool {
        self.overflowed
    }
}

/// Outcomes, with a byte for each line: which codes are on it, as bits.
pub struct Flags {
    lines: Lines<u8>,
    misere: bool,
    masks: Vec<u32>,
    /// For each cell of the run: the codes of its children as bits, and then its own code.
    seen: Vec<u8>,
    cursors: Vec<Cursor>,
}

impl Flags {
    pub fn new(directions: Vec<Direction>, misere: bool, budget: &Budget) -> Result<Self> {
        let lines = Lines::new(directions, 1, budget)?;
        Ok(Self { lines, misere, masks: Vec::new(), seen: Vec::new(), cursors: Vec::new() })
    }

    fn solve_in(&mut self, grid: &Grid, run: &Run<'_>, all_words: &mut &[u32], codes: &Quarters) -> usize {
        self.cursors.clear();
        for index in 0..self.lines.directions.len() {
            self.cursors.push(self.lines.enter(index, grid, run));
        }
        let Self { lines: Lines { directions, starts, items, .. }, masks, seen, cursors, .. } = self;
        let code_by_seen: [u8; 8] = std::array::from_fn(|seen| match seen {
            0 if self.misere => WIN as u8,
            _ if seen & 1 << UNKNOWN != 0 => UNKNOWN as u8,
            _ if seen & 1 << LOSS != 0 => WIN as u8,
            _ => LOSS as u8,
        });
        // Lines across the run meet it once each, so they are read and written for the whole run at once.
        let mut words = *all_words;
        masks.clear();
        masks.extend((0..run.count).map(|_| take_cell(&mut words).0));
        let has_lookups = all_words.len() - words.len() > 2 * run.count;
        seen.clear();
        seen.resize(run.count, 0);
        let lines = || directions.iter().zip(&*starts).zip(&*cursors);
        let across = || lines().filter(|((direction, _), _)| !direction.is_along_axis());
        for ((direction, start), cursor) in across() {
            for ((seen, &mask), &line) in seen.iter_mut().zip(&*masks).zip(&items[start + cursor.first..]) {
                *seen |= if mask >> direction.bit & 1 == 1 { line } else { 0 };
            }
        }
        let mut along: Vec<_> = lines()
            .filter(|((direction, _), _)| direction.is_along_axis())
            .map(|((direction, &start), cursor)| (direction.bit, start, *cursor))
            .collect();
        match (has_lookups, &along[..]) {
            (false, &[(bit, start, Cursor { end: 1, .. })]) => {
                let mut line = items[start];
                for (seen, &mask) in seen.iter_mut().zip(&*masks) {
                    *seen = code_by_seen[usize::from(*seen | if mask >> bit & 1 == 1 { line } else { 0 }) % 8];
                    if line & 1 << *seen == 0 {
                        std::hint::cold_path();
                        line |= 1 << *seen;
                    }
                }
                items[start] = line;
                codes.set_run(run.rank, seen);
            }
            _ => {
                let mut words = *all_words;
                for (rank, seen) in (run.rank..).zip(seen.iter_mut()) {
                    let (mask, children) = take_cell(&mut words);
                    let lines = along.iter().filter(|(bit, ..)| mask >> bit & 1 == 1);
                    let on_lines = lines.fold(*seen, |seen, (_, start, cursor)| seen | items[start + cursor.first]);
                    let all = children.iter().fold(on_lines, |seen, &child| seen | 1 << codes.get(child as usize));
                    *seen = code_by_seen[usize::from(all) % 8];
                    codes.set(rank, (*seen).into());
                    for (_, start, cursor) in &mut along {
                        items[*start + cursor.first] |= 1 << *seen;
                        cursor.first = if cursor.first + 1 == cursor.end { 0 } else { cursor.first + 1 };
                    }
                }
            }
        }
        *all_words = words;
        let unknown = seen.iter().filter(|&&code| u32::from(code) == UNKNOWN).count();
        // The codes 0, 1 and 2 as bits, without a shift that would not vectorise.
        seen.iter_mut().for_each(|code| *code = (*code + *code).max(1));
        for ((_, start), cursor) in across() {
            items[start + cursor.first..].iter_mut().zip(&*seen).for_each(|(line, &bit)| *line |= bit);
        }
        unknown
    }
}

impl Kernel for Flags {
    fn solve(&mut self, grid: &Grid, run: &Run<'_>, words: &mut &[u32], cells: &Cells) -> usize {
        let Width::Quarters(codes) = &cells.width else { unreachable!("outcomes are swept into quarters") };
        self.solve_in(grid, run, words, codes)
    }
}
