//! Values that depend on one number: periodic or linear in each residue class, after some exceptions.

use itertools::Itertools;
use sprague_core::Repetition;

use crate::formula::{Binary, Expr, Goal, Relation};

/// The most entries in the tables of a formula that was only seen to hold.
const LARGEST_TABLE: i64 = 4096;

/// A value for each of some numbers, in ascending order of the numbers.
pub struct Sequence<'a> {
    pub key: &'a Expr,
    pub points: Vec<(i64, i64)>,
    pub goal: Goal,
}

/// The value at `residue + period * laps` is `start + slope * laps`.
#[derive(Clone, Copy, PartialEq)]
struct Line {
    start: i64,
    slope: i64,
}

impl<'a> Sequence<'a> {
    /// `None` if two values share a number.
    pub fn new(key: &'a Expr, points: impl Iterator<Item = (i64, i64)>, goal: Goal) -> Option<Self> {
        let points = points.sorted_unstable().dedup().collect_vec();
        let is_function = points.iter().tuple_windows().all(|(a, b)| a.0 != b.0);
        (is_function && !points.is_empty()).then_some(Self { key, points, goal })
    }

    /// The least period whose exceptions end by `last_exception`, and its formula.
    pub fn periodic(&self, longest_period: i64, last_exception: i64) -> Option<(i64, Expr)> {
        let longest = longest_period.min(LARGEST_TABLE).min(self.points.len() as i64 / 3);
        (1..=longest).find_map(|period| {
            let (lines, held) = self.lines(period);
            let unknowns: usize = lines.iter().flatten().map(|line| 1 + usize::from(line.slope != 0)).sum();
            let last_miss = self.points.len().checked_sub(held + 1).map(|miss| self.points[miss].0);
            if held < 2 * unknowns + 5 || last_miss.is_some_and(|miss| miss > last_exception) {
                return None;
            }
            let lines = lines.into_iter().map(|line| line.unwrap_or(Line { start: 0, slope: 0 })).collect_vec();
            Some((period, self.with_lines(&lines)))
                .filter(|(_, formula)| i64::from(formula.cost()) <= 2 * LARGEST_TABLE)
        })
    }

    /// The formula of a known repetition. The points must run from 0 to the end of its first period.
    pub fn repeating(&self, repetition: Repetition) -> Option<Expr> {
        let (period, slope) = (repetition.period as i64, repetition.saltus as i64);
        let lap = self.points.get(repetition.preperiod as usize..)?.get(..period as usize)?;
        let by_residue = lap.iter().sorted_by_key(|(n, _)| n % period);
        let lines = by_residue.map(|(n, value)| Line { start: value - n / period * slope, slope });
        Some(self.with_lines(&lines.collect_vec()))
    }

    /// The line of each residue class, read from the far end, and how many points they hold for.
    fn lines(&self, period: i64) -> (Vec<Option<Line>>, usize) {
        let mut last = vec![None; period as usize];
        let mut lines = vec![None; period as usize];
        let fits = |&&(n, value): &&(i64, i64)| {
            let (residue, laps) = (n.rem_euclid(period) as usize, n.div_euclid(period));
            let &mut (last_laps, last_value) = last[residue].get_or_insert((laps, value));
            if laps == last_laps {
                return true;
            }
            let line = lines[residue].get_or_insert_with(|| {
                let slope =
                    if self.goal == Goal::Wins { 0 } else { ((last_value - value) / (last_laps - laps)).max(0) };
                Line { start: last_value - slope * last_laps, slope }
            });
            line.start + line.slope * laps == value
        };
        let held = self.points.iter().rev().take_while(fits).count();
        let is_settled = last.iter().zip(&lines).all(|(last, line)| last.is_none() || line.is_some());
        (lines, if is_settled { held } else { 0 })
    }

    fn with_lines(&self, lines: &[Line]) -> Expr {
        let (n, period) = (self.key, lines.len() as i64);
        let (residue, laps) = (n.with(Binary::Mod, period), n.with(Binary::Div, period));
        let by_residue =
            |part: &dyn Fn(usize) -> i64| table(&residue, &(0..lines.len()).map(part).collect_vec(), self.goal);
        let starts = by_residue(&|r| lines[r].start);
        let slopes = lines.iter().map(|line| line.slope).filter(|&slope| slope != 0).unique().collect_vec();
        let flat = lines.iter().filter(|line| line.slope == 0).map(|line| line.start).unique().collect_vec();
        let body = match (&slopes[..], &flat[..]) {
            ([], _) => starts,
            (&[slope], [] | [_]) => {
                let climbing = if slope % period == 0 {
                    let offsets =
                        by_residue(&|r| (lines[r].start - slope / period * r as i64) * lines[r].slope.signum());
                    n.with(Binary::Mul, slope / period).with(Binary::Add, offsets)
                } else {
                    laps.with(Binary::Mul, slope).with(Binary::Add, starts)
                };
                let level = lines.iter().positions(|line| line.slope == 0).map(|r| r as i64).collect_vec();
                residue.among(&level).choose(flat.first().copied().unwrap_or(0).into(), climbing)
            }
            _ => by_residue(&|r| lines[r].slope).with(Binary::Mul, laps).with(Binary::Add, starts),
        };
        let misses = self.points.iter().copied().filter(|&(n, value)| {
            let line = lines[n.rem_euclid(period) as usize];
            line.start + line.slope * n.div_euclid(period) != value
        });
        self.with_exceptions(&misses.collect_vec(), body)
    }

    /// The values as a table, unless it would be mostly holes.
    pub fn listed(&self) -> Option<Expr> {
        let (&(first, filler), &(last, _)) = (self.points.first()?, self.points.last()?);
        if last - first > 4 * self.points.len() as i64 {
            return None;
        }
        let mut values = vec![filler; (last - first + 1) as usize];
        for &(n, value) in &self.points {
            values[(n - first) as usize] = value;
        }
        Some(table(&self.key.with(Binary::Add, -first), &values, self.goal))
    }

    /// `body`, except at the points that it misses: as lists of them, or as a table up to the last.
    pub fn with_exceptions(&self, misses: &[(i64, i64)], body: Expr) -> Expr {
        let Some(&(last, _)) = misses.last() else { return body };
        let values = misses.iter().map(|&(_, value)| value).sorted().rev().dedup();
        let listed = values.fold(body.clone(), |rest, value| {
            let numbers = misses.iter().filter(|miss| miss.1 == value).map(|miss| miss.0).collect_vec();
            self.key.among(&numbers).choose(value.into(), rest)
        });
        let prefix =
            Self { points: self.points.iter().copied().take_while(|point| point.0 <= last).collect(), ..*self };
        let Some(head) = prefix.listed() else { return listed };
        let tabled = self.key.is(Relation::Le, last).choose(head, body);
        if tabled.cost() < listed.cost() { tabled } else { listed }
    }
}

/// The plainest way to write `values[key]`.
pub fn table(key: &Expr, values: &[i64], goal: Goal) -> Expr {
    let keys_of = |wanted| values.iter().positions(|&value| value == wanted).map(|key| key as i64).collect_vec();
    if values.iter().all_equal() {
        values[0].into()
    } else if goal == Goal::Wins {
        let (wins, losses) = (keys_of(1), keys_of(0));
        if wins.len() < losses.len() { key.among(&wins) } else { key.among(&losses).negated() }
    } else if values.iter().zip(values[0]..).all(|(&value, counted)| value == counted) {
        key.with(Binary::Add, values[0])
    } else {
        Expr::Lookup(values.into(), key.clone().into())
    }
}
