//! Depth-first search on a stack of its own. Only finished values reach the memo, so a search that
//! fails or pauses leaves nothing to clean up.

use sprague_core::rules::Moves;
use sprague_core::{Budget, Player, Result};

use crate::account::{Meter, Tracked};
use crate::memo::{Key, Memo};
use crate::runaway::Line;
use crate::space::Space;

/// A way to get the value of a state from the values of its children.
pub trait Valuation {
    /// Looks the children up in `memo`. Unless that settles it, lists those not found in `sheet`.
    fn survey(&mut self, key: Key, moves: Moves<'_>, memo: &mut Memo, sheet: &mut Sheet) -> Result<Survey>;

    /// Adds a child's value to a tally, and returns the parent's value if that settles it.
    fn absorb(tally: &mut [u64], value: u32) -> Option<u32>;

    /// The value, once the tally holds every child.
    fn conclude(&self, tally: &[u64]) -> u32;
}

pub enum Survey {
    Settled(u32),
    /// The sheet's tally holds the children that were found, and can absorb the others.
    Tallied,
    /// The state must be surveyed again once the missing children are solved.
    Postponed,
}

pub struct Sheet {
    pub tally: Tracked<u64>,
    pub missing: Tracked<Key>,
}

pub enum Ending {
    Value(u32),
    /// The states of a cycle, each once.
    Cycle(Vec<Vec<i64>>),
    /// The allowance of work ran out.
    Paused,
}

/// A state that waits for children. On the stack lie its tally and then their keys.
#[derive(Clone, Copy)]
struct Frame {
    key: Key,
    waiting: u32,
    /// Zero if the state must be surveyed again.
    tally_words: u16,
    surveys: u8,
}

/// Past this many words on the stack, a frame keeps few children and finds the others again later.
const ROOMY_STACK: usize = if cfg!(test) { 8 } else { 1 << 19 };
const FEW_CHILDREN: usize = if cfg!(test) { 1 } else { 4 };
const DEPTH_BETWEEN_CHECKS: usize = 1 << 12;

pub struct Walk {
    frames: Tracked<Frame>,
    stack: Tracked<u64>,
    sheet: Sheet,
    state: Vec<i64>,
    pub meter: Meter,
}

/// Where a search starts. With two memos, one for each player, the players alternate.
pub struct Start<'a> {
    pub memos: &'a mut [Memo],
    pub key: Key,
    pub player: Player,
}

impl Start<'_> {
    fn player_at(&self, depth: usize) -> Player {
        if self.memos.len() == 2 && depth % 2 == 1 { self.player.other() } else { self.player }
    }

    fn memo_at(&mut self, depth: usize) -> &mut Memo {
        &mut self.memos[(self.player as usize + depth) & (self.memos.len() - 1)]
    }
}

impl Walk {
    pub fn new(budget: &Budget) -> Self {
        Self {
            frames: Tracked::new(budget),
            stack: Tracked::new(budget),
            sheet: Sheet { tally: Tracked::new(budget), missing: Tracked::new(budget) },
            state: Vec::new(),
            meter: Meter::new(budget),
        }
    }

    /// Solves a state that the memo lacks, with at most about `allowance` work.
    /// If there is a cycle, every state on the way to it gets the value `cyclic`, if that is given.
    pub fn run(
        &mut self,
        space: &mut impl Space,
        valuation: &mut impl Valuation,
        mut start: Start<'_>,
        allowance: u64,
        cyclic: Option<u32>,
    ) -> Result<Ending> {
        let mut ending = self.descend(space, valuation, &mut start, self.meter.work().saturating_add(allowance));
        if let (Ok(Ending::Cycle(_)), Some(cyclic)) = (&ending, cyclic) {
            let marked = self.frames.iter().try_for_each(|frame| start.memos[0].set(frame.key, cyclic));
            ending = marked.and(ending);
        }
        let ending = ending.map_err(|error| match self.line(space, &mut start) {
            Some(line) => line.explain(error),
            None => error,
        });
        self.frames.release();
        self.stack.release();
        ending
    }

    fn line<'a>(&self, space: &'a impl Space, start: &mut Start<'_>) -> Option<Line<'a>> {
        let moves = self.frames.len().checked_sub(1)?;
        let mut components = |depth: usize| space.components(&start.memo_at(depth).state(self.frames[depth].key));
        Some(Line { fields: space.fields(), first: components(0), last: components(moves), moves })
    }

    fn descend<V: Valuation>(
        &mut self,
        space: &mut impl Space,
        valuation: &mut V,
        start: &mut Start<'_>,
        pause_at: u64,
    ) -> Result<Ending> {
        let mut next_check = DEPTH_BETWEEN_CHECKS;
        let mut solved = self.open(space, valuation, start, start.key, 0)?;
        while let Some(&Frame { key, waiting, tally_words, surveys }) = self.frames.last() {
            let depth = self.frames.len();
            let tally_end = self.stack.len() - waiting as usize;
            let tally = tally_end - usize::from(tally_words)..tally_end;
            let settled = if waiting > 0 {
                let child = self.stack[self.stack.len() - 1];
                let Some(value) = solved.take().or_else(|| start.memo_at(depth).get(child)) else {
                    if let Some(cycle) = self.cycle_closed_by(child, start) {
                        return Ok(Ending::Cycle(cycle));
                    }
                    if self.meter.work() > pause_at {
                        return Ok(Ending::Paused);
                    }
                    if depth >= next_check {
                        next_check += DEPTH_BETWEEN_CHECKS;
                        self.line(space, start).map_or(Ok(()), |line| line.check())?;
                    }
                    solved = self.open(space, valuation, start, child, 0)?;
                    continue;
                };
                self.stack.pop();
                self.frames[depth - 1].waiting -= 1;
                let absorbed = (tally_words > 0).then(|| V::absorb(&mut self.stack[tally.clone()], value));
                let Some(settled) = absorbed.flatten() else { continue };
                settled
            } else if tally_words > 0 {
                valuation.conclude(&self.stack[tally.clone()])
            } else {
                self.frames.pop();
                solved = self.open(space, valuation, start, key, surveys + 1)?;
                continue;
            };
            self.frames.pop();
            self.stack.truncate(tally.start);
            start.memo_at(depth - 1).set(key, settled)?;
            solved = Some(settled);
        }
        Ok(Ending::Value(solved.expect("the last frame to close is the first")))
    }

    /// Solves a state if its children are known, and else pushes a frame for it.
    #[inline]
    fn open(
        &mut self,
        space: &mut impl Space,
        valuation: &mut impl Valuation,
        start: &mut Start<'_>,
        key: Key,
        surveys: u8,
    ) -> Result<Option<u32>> {
        let depth = self.frames.len();
        start.memo_at(depth).read_state(key, &mut self.state);
        let moves = space.moves(&self.state, start.player_at(depth))?;
        self.meter.spend(1, moves.0.len())?;
        self.sheet.tally.clear();
        self.sheet.missing.clear();
        let mut tally_words = match valuation.survey(key, moves, start.memo_at(depth + 1), &mut self.sheet)? {
            Survey::Settled(value) => return start.memo_at(depth).set(key, value).map(|()| Some(value)),
            Survey::Tallied => u16::try_from(self.sheet.tally.len()).unwrap_or(0),
            Survey::Postponed => 0,
        };
        // The child least like its parent is likely nearest the end of play. Solving it first keeps
        // the stack shallow, and lets most states find all their children known.
        let mut missing = &mut self.sheet.missing[..];
        missing.sort_unstable_by_key(|child| child.abs_diff(key));
        let kept = if self.stack.len() > ROOMY_STACK { FEW_CHILDREN << surveys.min(28) } else { u32::MAX as usize };
        if let Some(dropped @ 1..) = missing.len().checked_sub(kept) {
            (missing, tally_words) = (&mut missing[dropped..], 0);
        }
        self.stack.extend(&self.sheet.tally[..usize::from(tally_words)])?;
        self.stack.extend(missing)?;
        self.frames.push(Frame { key, waiting: missing.len() as u32, tally_words, surveys })?;
        Ok(None)
    }

    /// Brent's method: a search caught in a cycle goes round it for ever, so it is enough to watch
    /// for the frame at the last power of two.
    #[inline]
    fn cycle_closed_by(&self, child: Key, start: &mut Start<'_>) -> Option<Vec<Vec<i64>>> {
        let depth = self.frames.len();
        let watched = (1 << depth.ilog2()) - 1;
        (self.frames[watched].key == child && start.player_at(watched) == start.player_at(depth))
            .then(|| (watched..depth).map(|depth| start.memo_at(depth).state(self.frames[depth].key)).collect())
    }
}
