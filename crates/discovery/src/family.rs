//! A game at every value of the parameters that vary, and the ranges that the user gave for it.

use foldhash::HashMap;
use itertools::Itertools;
use sprague_core::error::quoted;
use sprague_core::{Error, Field, Game, Kind, Literal, Position, Region, Result, Setting, Span, Value};

use crate::formula::Signature;

/// The most combinations of parameters, each of which is a game to compile.
const MOST_VARIANTS: u128 = 10_000;
/// The most games that stay open with what they have searched.
const MOST_OPEN: usize = 128;
const DEFAULT_PILES: Span = Span { first: 1, last: 4, step: 1 };

/// Opens the game, with these settings on top of the user's own.
pub type Open<'a> = &'a dyn Fn(&[Setting]) -> Result<Box<dyn Game>>;

/// The positions that the user asks about.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// One for each input, or none.
    pub ranges: Vec<Span>,
    pub piles: Option<Span>,
    pub varied: Vec<(String, Span)>,
}

/// A value for each parameter that varies.
pub(crate) type Variant = Vec<i64>;

pub struct Family<'a> {
    open: Open<'a>,
    games: HashMap<Variant, Box<dyn Game>>,
    pub(crate) scope: Scope,
    /// The user's ranges, or small ones.
    pub(crate) region: Region,
    pub(crate) signature: Signature,
    /// The numbers in the parameters that do not vary.
    pub(crate) constants: Vec<i64>,
}

impl<'a> Family<'a> {
    pub fn new(open: Open<'a>, scope: Scope) -> Result<Self> {
        if let Some(twice) = scope.varied.iter().map(|(name, _)| name.to_lowercase()).duplicates().next() {
            return Err(Error::Input(format!("--vary names {} twice: give it one range", quoted(&twice))));
        }
        if scope.varied.iter().fold(1, |count, (_, span)| span.count().saturating_mul(count)) > MOST_VARIANTS {
            return Err(Error::Input(format!(
                "--vary gives more than {MOST_VARIANTS} games: narrow its ranges, or add a step as in 1..100:7"
            )));
        }
        let first: Variant = scope.varied.iter().map(|(_, span)| span.first).collect();
        let as_typed = |message: String| {
            let flag = |flag: &str, name: &str| format!("{flag} {name}:");
            scope
                .varied
                .iter()
                .fold(message, |text, (name, _)| text.replace(&flag("--set", name), &flag("--vary", name)))
        };
        let game = open(&settings(&scope, &first)).map_err(|error| error.reworded(as_typed))?;
        let inputs = game.inputs();
        let piles = scope.piles.or(inputs.iter().any(Field::is_row).then_some(DEFAULT_PILES));
        let small = Span::new(0, if piles.is_some() || inputs.len() > 2 { 3 } else { 8 });
        let spans = if scope.ranges.is_empty() { vec![small; inputs.len()] } else { scope.ranges.clone() };
        let region = Region::new(inputs, spans, piles)?;

        let mut fields = if region.is_of_sums() { vec![Field::new("heaps", Kind::Multiset)] } else { inputs.to_vec() };
        fields.extend(scope.varied.iter().map(|(name, _)| Field::new(&name.to_lowercase(), Kind::Int)));
        let signature = Signature { fields, inputs: inputs.len() };
        let is_fixed = |name: &str| scope.varied.iter().all(|(varied, _)| varied.to_lowercase() != name.to_lowercase());
        let fixed = game.parameters().into_iter().filter(|parameter| is_fixed(&parameter.name));
        let constants = fixed.filter_map(|parameter| match parameter.value {
            Literal::Int(number) => Some(number),
            _ => None,
        });
        let constants = constants.take(8).collect();
        Ok(Self { open, games: HashMap::from_iter([(first, game)]), scope, region, signature, constants })
    }

    /// Every combination in the user's ranges, ascending.
    pub(crate) fn variants(&self) -> Vec<Variant> {
        self.scope.varied.iter().map(|(_, span)| span.numbers()).multi_cartesian_product().collect()
    }

    pub(crate) fn game(&mut self, variant: &Variant) -> Result<&mut dyn Game> {
        if self.games.len() >= MOST_OPEN && !self.games.contains_key(variant) {
            self.close_all();
        }
        Ok(&mut **match self.games.entry(variant.clone()) {
            std::collections::hash_map::Entry::Occupied(game) => game.into_mut(),
            std::collections::hash_map::Entry::Vacant(slot) => {
                slot.insert((self.open)(&settings(&self.scope, variant))?)
            }
        })
    }

    /// Frees what the games have searched. It says whether there were several.
    pub(crate) fn close_all(&mut self) -> bool {
        std::mem::take(&mut self.games).len() > 1
    }

    /// The variant as names and values.
    pub(crate) fn named(&self, variant: &[i64]) -> Vec<(String, i64)> {
        self.scope.varied.iter().map(|(name, _)| name.clone()).zip(variant.iter().copied()).collect()
    }

    /// The position and the variant that a claim's arguments stand for.
    pub(crate) fn position(&self, args: &[Value]) -> (Position, Variant) {
        let (inputs, parameters) = args.split_at(self.signature.inputs);
        let position = match inputs {
            [Value::Row(heaps)] if self.region.is_of_sums() => sum_of(heaps),
            _ => Position::single(inputs.to_vec()),
        };
        (position, parameters.iter().map(|parameter| parameter.numbers()[0]).collect())
    }
}

fn settings(scope: &Scope, variant: &[i64]) -> Vec<Setting> {
    scope.varied.iter().zip(variant).map(|((name, _), &value)| Setting::new(name, Literal::Int(value))).collect()
}

fn sum_of(heaps: &[i64]) -> Position {
    Position::new(heaps.iter().copied().map(Value::Int).collect(), 1)
}

/// The heaps of a sum as one ascending row.
pub(crate) fn as_row(position: &Position) -> Value {
    Value::Row(position.values().iter().map(|heap| heap.numbers()[0]).sorted_unstable().collect())
}

/// What a claim is called with.
pub(crate) fn arguments(region: &Region, position: &Position, variant: &[i64]) -> Vec<Value> {
    let mut args = if region.is_of_sums() { vec![as_row(position)] } else { position.values().to_vec() };
    args.extend(variant.iter().copied().map(Value::Int));
    args
}

/// What makes one position smaller than another, in order of importance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Size {
    /// Its largest number or its longest row, whichever is more.
    pub reach: u64,
    pub numbers: usize,
    pub total: u128,
}

impl Size {
    pub fn of(inputs: &[Value]) -> Self {
        let sizes = || inputs.iter().flat_map(Value::numbers).map(|number| number.unsigned_abs());
        let lengths =
            inputs.iter().filter(|input| matches!(input, Value::Row(_))).map(|row| row.numbers().len() as u64);
        let reach = sizes().chain(lengths).max().unwrap_or(0);
        Self { reach, numbers: sizes().count(), total: sizes().map(u128::from).sum() }
    }
}

/// About how many positions a region has, valid or not.
pub(crate) fn volume(region: &Region) -> f64 {
    let of_input = |(input, span): (&Field, &Span)| {
        let sizes = span.count() as f64;
        let of_length = |length: i64| match input.kind {
            Kind::Row => sizes.powf(length as f64),
            _ => {
                let fewer = length.min(sizes as i64 - 1).min(1000);
                (1..=fewer).map(|k| (sizes + length as f64 - k as f64) / k as f64).product()
            }
        };
        match region.piles {
            Some(piles) if input.is_row() || region.is_of_sums() => piles.numbers().map(of_length).sum(),
            _ => sizes,
        }
    };
    region.inputs.iter().zip(&region.spans).map(of_input).product()
}

pub(crate) fn contains(span: Span, number: i64) -> bool {
    (span.first..=span.last).contains(&number) && number.abs_diff(span.first).is_multiple_of(span.step as u64)
}
