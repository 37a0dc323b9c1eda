//! The set of positions that a list of ranges stands for.

use std::fmt;
use std::str::FromStr;

use itertools::{Either, Itertools};

use crate::error::quoted;
use crate::literal::parse_integer;
use crate::{Error, Field, Kind, Position, Result, Value};

/// `first..last:step`, both ends included. Never empty, and `last` is one of its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub first: i64,
    pub last: i64,
    pub step: i64,
}

impl Span {
    pub fn new(first: i64, last: i64) -> Self {
        Self { first, last, step: 1 }
    }

    pub fn count(self) -> u128 {
        u128::from(self.last.abs_diff(self.first) / self.step.unsigned_abs()) + 1
    }

    pub fn numbers(self) -> impl Iterator<Item = i64> + Clone {
        (self.first..=self.last).step_by(self.step as usize)
    }
}

impl FromStr for Span {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wrong = |problem: &str| Error::Input(format!("the range {} {problem}", quoted(text)));
        let number = |part: &str| {
            parse_integer(part.trim()).map_err(|cause| wrong(&format!("is not like 7, 0..20 or 2..20:2: {cause}")))
        };
        let Some((first, rest)) = text.split_once("..") else {
            return number(text).map(|only| Self::new(only, only));
        };
        let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
        let (first, last, step) = (number(first)?, number(last)?, number(step)?);
        if step < 1 {
            return Err(wrong("needs a step of at least 1"));
        }
        if last < first {
            return Err(wrong("is empty: write the smaller end first"));
        }
        let overshoot = last.abs_diff(first) % step.unsigned_abs();
        Ok(Self { first, last: last.wrapping_sub_unsigned(overshoot), step })
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { first, last, .. } if first == last => write!(f, "{first}"),
            Self { first, last, step: 1 } => write!(f, "{first}..{last}"),
            Self { first, last, step } => write!(f, "{first}..{last}:{step}"),
        }
    }
}

/// One range for each input of a game, and the lengths of its rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub inputs: Vec<Field>,
    pub spans: Vec<Span>,
    /// The lengths of rows or, in a game of one heap, how many heaps lie side by side.
    pub piles: Option<Span>,
}

impl Region {
    pub const MAX_PILES: i64 = 1_000_000;

    pub fn new(inputs: &[Field], spans: Vec<Span>, piles: Option<Span>) -> Result<Self> {
        let names = || inputs.iter().map(|input| &input.name).join(", ");
        if spans.len() != inputs.len() {
            return Err(Error::Input(format!(
                "the game needs one range for each of its inputs ({}), but got {}: a range is like 0..20",
                names(),
                spans.len()
            )));
        }
        match (inputs.iter().find(|input| input.is_row()), piles) {
            (Some(row), None) => Err(Error::Input(format!(
                "`{}` is a row: its range gives the sizes, so add --piles 1..4 for the lengths",
                row.name
            ))),
            (None, Some(_)) if inputs.len() > 1 => Err(Error::Input(format!(
                "--piles needs a game of one heap or of a row, but this one has the numbers {}",
                names()
            ))),
            (_, Some(piles)) if piles.first < 0 || piles.last > Self::MAX_PILES => {
                Err(Error::Input(format!("--piles {piles} must lie within 0..{}", Self::MAX_PILES)))
            }
            _ => Ok(Self { inputs: inputs.to_vec(), spans, piles }),
        }
    }

    /// Whether each position is a sum of several heaps of a one-heap game.
    pub fn is_of_sums(&self) -> bool {
        self.piles.is_some() && !self.inputs.iter().any(Field::is_row)
    }

    /// Every position, valid or not: the last input varies fastest, shorter rows come first,
    /// and a row whose order does not matter comes once, ascending.
    pub fn positions(&self) -> impl Iterator<Item = Position> + '_ {
        if self.is_of_sums() {
            let sum = |heaps: Vec<i64>| Position::new(heaps.into_iter().map(Value::Int).collect(), 1);
            return Either::Left(self.rows(self.spans[0], Kind::Multiset).map(sum));
        }
        let values = |(input, &span): (&Field, &Span)| match input.kind {
            Kind::Int => Either::Left(span.numbers().map(Value::Int)),
            kind => Either::Right(self.rows(span, kind).map(Value::Row)),
        };
        Either::Right(self.inputs.iter().zip(&self.spans).map(values).multi_cartesian_product().map(Position::single))
    }

    fn rows(&self, sizes: Span, kind: Kind) -> impl Iterator<Item = Vec<i64>> + Clone + '_ {
        let successor = move |row: &Vec<i64>| {
            let mut row = row.clone();
            let raised = row.iter().rposition(|&size| size < sizes.last)?;
            row[raised] += sizes.step;
            let lowest = if kind == Kind::Multiset { row[raised] } else { sizes.first };
            row[raised + 1..].fill(lowest);
            Some(row)
        };
        let lengths = self.piles.into_iter().flat_map(Span::numbers);
        lengths.flat_map(move |length| std::iter::successors(Some(vec![sizes.first; length as usize]), successor))
    }
}
