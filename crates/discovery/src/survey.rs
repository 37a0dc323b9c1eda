//! Solves ever larger positions, in every direction in which a formula could go wrong.

use std::hash::BuildHasher;
use std::time::Duration;

use foldhash::HashSet;
use foldhash::fast::FixedState;
use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sprague_core::{Budget, Detail, Error, Player, Position, Region, Reservation, Result, Span, Value, Verdict};

use crate::family::{Family, Variant, arguments, contains, volume};

/// The most of the user's variants that are surveyed, and how many larger ones are added.
const MOST_VARIANTS: usize = 64;
const EXTRA_VARIANTS: usize = 16;
/// The largest region that is walked, however few of its positions are valid.
const LARGEST_REGION: f64 = 1e6;
/// The longest rows that are tried in full, and that are tried with a few stones scattered on them.
const LONGEST_FULL: i64 = 10;
const LONGEST_SCATTERED: i64 = 32;
const MOST_SCATTERED: u64 = 400;
const PROBE_TIME: Duration = Duration::from_millis(40);

pub struct Observation {
    pub args: Vec<Value>,
    pub verdict: Verdict,
    /// The frontier that came upon it.
    pub frontier: usize,
}

/// One direction of growth.
struct Frontier {
    variants: Vec<Variant>,
    shape: Shape,
    /// How many numbers the widest range has, or how many stones are scattered.
    scale: u64,
    gathered: usize,
    spent: Duration,
    last_step: Duration,
    /// How many steps in a row have found nothing.
    idle: u32,
    is_resting: bool,
}

enum Shape {
    /// Whole regions, in which only these inputs pass the user's range.
    Boxes {
        piles: Option<Span>,
        growing: Vec<bool>,
    },
    Scattered {
        longest: i64,
    },
}

pub struct Survey<'a, 'g> {
    pub family: &'a mut Family<'g>,
    pub found: Found,
    frontiers: Vec<Frontier>,
    /// The frontier of parameters past the user's.
    pub beyond: Option<usize>,
    random: ChaCha8Rng,
    budget: &'a Budget,
    first_error: Option<Error>,
}

pub struct Found {
    pub observations: Vec<Observation>,
    seen: HashSet<u64>,
    memory: Reservation,
}

impl Found {
    fn add(&mut self, args: Vec<Value>, verdict: Verdict, frontier: usize) -> Result<()> {
        if self.seen.insert(FixedState::default().hash_one(&args)) {
            // The searches keep some more for each observation.
            self.memory.grow(256 + args.iter().map(|arg| 32 + 8 * arg.numbers().len() as u64).sum::<u64>())?;
            self.observations.push(Observation { args, verdict, frontier });
        }
        Ok(())
    }
}

/// A single number is meant as it is, and 0..1 is a flag.
fn is_fixed(span: Span) -> bool {
    span.count() == 1 || span == Span::new(0, 1)
}

/// The first `count` numbers of the span, which goes on as far as needed.
fn resized(span: Span, count: u64) -> Span {
    let room = i64::MAX.abs_diff(span.first) / span.step as u64;
    Span { last: span.number_at((count - 1).min(room)), ..span }
}

impl<'a, 'g> Survey<'a, 'g> {
    /// With `may_stray`, it goes past the user's lengths and parameters too.
    pub fn new(family: &'a mut Family<'g>, may_stray: bool, budget: &'a Budget) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let region = &family.region;
        let variants = family.variants().sample(&mut random, MOST_VARIANTS).cloned().sorted().collect_vec();
        let growing = region.spans.iter().map(|&span| !is_fixed(span)).collect_vec();
        let boxes = |piles| Shape::Boxes { piles, growing: growing.clone() };
        let mut shapes = Vec::new();
        if let Some(piles) = region.piles {
            let is_open = piles.count() > 1 && (may_stray || family.scope.piles.is_none());
            let longest = |most: i64| if is_open { most.max(piles.last) } else { piles.last };
            let lengths = Span { last: longest(LONGEST_FULL), ..piles }.numbers().take(2 * LONGEST_FULL as usize);
            // The values of single heaps decide those of sums.
            let lengths = (may_stray && region.is_of_sums()).then_some(1).into_iter().chain(lengths).unique();
            let has_one_row = family.signature.rows().len() == 1;
            let up_to = |length| if has_one_row { Span::new(length, length) } else { Span { last: length, ..piles } };
            shapes.extend(lengths.map(|length| boxes(Some(up_to(length)))));
            shapes.push(Shape::Scattered { longest: longest(LONGEST_SCATTERED).min(4 * LONGEST_SCATTERED) });
        } else {
            shapes.push(boxes(None));
            for input in growing.iter().positions(|&grows| grows).filter(|_| growing.len() > 1) {
                shapes.push(Shape::Boxes { piles: None, growing: (0..growing.len()).map(|at| at == input).collect() });
            }
        }
        let mut frontiers = shapes.into_iter().map(|shape| Frontier::new(variants.clone(), shape)).collect_vec();
        let larger = if may_stray { larger_variants(family, &mut random) } else { Vec::new() };
        let beyond = (!larger.is_empty()).then(|| {
            let short = region.piles.map(|piles| resized(piles, piles.count().min(3) as u64));
            frontiers.push(Frontier::new(larger, boxes(short)));
            frontiers.len() - 1
        });
        let found = Found { observations: Vec::new(), seen: HashSet::default(), memory: budget.reservation() };
        Self { family, found, frontiers, beyond, random, budget, first_error: None }
    }

    /// Goes on until there are about `wanted` observations, or the time is up. It fails if the rules
    /// do in the user's own ranges, or if it has nothing to show.
    pub fn grow(&mut self, wanted: usize, time: Duration) -> Result<()> {
        let (quota, end) = (wanted / self.frontiers.len(), self.budget.elapsed().saturating_add(time));
        let slice = time / self.frontiers.len().div_ceil(2) as u32;
        for frontier in &mut self.frontiers {
            (frontier.is_resting, frontier.spent) = (false, Duration::ZERO);
        }
        while let Some((at, _)) =
            self.frontiers.iter().enumerate().filter(|(_, next)| !next.is_resting).min_by_key(|(_, next)| next.spent)
            && self.budget.elapsed() < end
            && self.budget.check().is_ok()
        {
            let (budget, started, before) = (self.budget, self.budget.elapsed(), self.found.observations.len());
            let allowed = slice.saturating_sub(self.frontiers[at].spent).min(end.saturating_sub(started));
            let stepped = budget.trial(allowed, u64::MAX, || self.step(at, quota, slice));
            let (frontier, new) = (&mut self.frontiers[at], self.found.observations.len() - before);
            frontier.last_step = budget.elapsed() - started;
            frontier.spent += frontier.last_step;
            frontier.gathered += new;
            match stepped {
                Ok(true) => frontier.idle = if new > 0 { 0 } else { frontier.idle + 1 },
                Ok(false) => frontier.is_resting = true,
                Err(error @ Error::Limit(_)) => {
                    frontier.is_resting = true;
                    self.first_error.get_or_insert(error);
                }
                Err(error) => return Err(error),
            }
        }
        if !self.found.observations.is_empty() {
            return Ok(());
        }
        self.budget.check()?;
        if self.family.scope.ranges.is_empty() && self.family.region.spans[0].first == 0 {
            // Rules that were never meant for 0 may not end there.
            self.family.region.spans.iter_mut().for_each(|span| span.first = 1);
            self.frontiers.iter_mut().for_each(|frontier| (frontier.scale, frontier.idle) = (1, 0));
            return self.grow(wanted, time);
        }
        Err(match self.first_error.take() {
            Some(error) => error.reworded(|cause| format!("no position could be solved: {cause}")),
            None => Error::Input("no small position is valid: give ranges that hold some, such as 100..200".into()),
        })
    }

    /// The region of a frontier of boxes at a scale.
    fn region(&self, piles: Option<Span>, growing: &[bool], scale: u64) -> Region {
        let start = &self.family.region;
        let widest = start.spans.iter().zip(growing).filter(|(_, grows)| **grows).map(|(span, _)| span.count()).max();
        let span = |(&span, &grows): (&Span, &bool)| {
            let within = span.count().min(scale.into()) as u64;
            let in_proportion = (u128::from(scale) * span.count() / widest.unwrap_or(1)) as u64;
            resized(span, if grows { within.max(in_proportion) } else { within.min(16) })
        };
        Region { inputs: start.inputs.clone(), spans: start.spans.iter().zip(growing).map(span).collect(), piles }
    }

    /// Takes a frontier one step on, unless it has gone far enough.
    fn step(&mut self, at: usize, quota: usize, slice: Duration) -> Result<bool> {
        let frontier = &self.frontiers[at];
        let Shape::Boxes { piles, growing } = &frontier.shape else {
            let goes_on = frontier.gathered < 4 * quota && frontier.scale <= MOST_SCATTERED;
            return if goes_on { self.scatter(at).map(|()| true) } else { Ok(false) };
        };
        let size = |scale| volume(&self.region(*piles, growing, scale)) * frontier.variants.len() as f64;
        // Some games take exponential time, so a slow step is followed by a short one.
        let factor = if frontier.last_step > slice / 24 { 1.2 } else { 2.0 };
        let scales = std::iter::successors(Some(frontier.scale + 1), |scale| scale.checked_add(scale / 16 + 1));
        let scale = scales.take(24).find_or_first(|&scale| size(scale) >= factor * size(frontier.scale)).unwrap_or(1);
        let region = self.region(*piles, growing, scale);
        let start = &self.family.region;
        let is_asked_for = region.spans.iter().zip(&start.spans).all(|(span, asked)| span.last <= asked.last)
            && piles.zip(start.piles).is_none_or(|(piles, asked)| piles.last <= asked.last);
        let expected = frontier.gathered as f64 * size(scale) / size(frontier.scale);
        let allowed = if is_asked_for { 8 * quota } else { 2 * quota };
        let is_exhausted = frontier.idle > if frontier.gathered > 0 { 5 } else { 20 };
        if is_exhausted || expected > allowed as f64 || size(scale) > LARGEST_REGION {
            return Ok(false);
        }
        for variant in frontier.variants.clone() {
            self.walk(at, &region, &variant)?;
        }
        self.frontiers[at].scale = scale;
        Ok(true)
    }

    fn walk(&mut self, at: usize, region: &Region, variant: &Variant) -> Result<()> {
        let game = match self.family.game(variant) {
            Err(Error::Input(_)) if self.beyond == Some(at) => return Ok(()),
            game => game?,
        };
        let found = &mut self.found;
        let mut visit = |position: &Position, verdict| found.add(arguments(region, position, variant), verdict, at);
        match game.tabulate(region, Player::One, Detail::Grundy, &mut visit) {
            Err(Error::Input(_)) => region.try_for_each(|position| self.probe(at, position, variant).map(drop)),
            finished => finished,
        }
    }

    /// Solves one position, and says whether it is valid. A failure of the rules counts only where the user asked.
    fn probe(&mut self, at: usize, position: &Position, variant: &Variant) -> Result<bool> {
        self.budget.check()?;
        let args = arguments(&self.family.region, position, variant);
        let game = self.family.game(variant)?;
        let verdict = game.objection(position).and_then(|objection| {
            objection.is_none().then(|| game.evaluate(position, Player::One, Detail::Grundy)).transpose()
        });
        match verdict {
            Ok(Some(verdict)) => self.found.add(args, verdict, at).map(|()| true),
            Ok(None) => Ok(false),
            Err(error @ Error::Input(_)) if self.beyond == Some(at) || !self.is_asked_for(&args) => {
                self.first_error.get_or_insert(error);
                Ok(false)
            }
            Err(error) => Err(error),
        }
    }

    fn is_asked_for(&self, args: &[Value]) -> bool {
        let Family { scope, region, .. } = &*self.family;
        let within = |(arg, &span): (&Value, &Span)| {
            let length = region.piles.filter(|_| matches!(arg, Value::Row(_)));
            arg.numbers().iter().all(|&number| contains(span, number))
                && length.is_none_or(|piles| contains(piles, arg.numbers().len() as i64))
        };
        !scope.ranges.is_empty() && args.iter().zip(&scope.ranges).all(within)
    }

    /// Long or lopsided rows, which no box reaches. They show how a pile's place matters, and one that outweighs the rest.
    fn scatter(&mut self, at: usize) -> Result<()> {
        const OF_EACH_LENGTH: usize = 48;
        let Frontier { shape: Shape::Scattered { longest }, scale: stones, .. } = self.frontiers[at] else {
            return Ok(());
        };
        self.frontiers[at].scale += stones / 4 + 1;
        let lengths = self.family.region.piles.map(|piles| Span { last: longest, ..piles });
        for length in lengths.into_iter().flat_map(Span::numbers).filter(|&length| length > 0) {
            for _ in 0..OF_EACH_LENGTH {
                let (budget, variant) = (self.budget, self.frontiers[at].variants.choose(&mut self.random).cloned());
                let variant = variant.unwrap_or_default();
                let probed = budget.trial(PROBE_TIME, u64::MAX, || {
                    let position = self.scattered(length as usize, stones, false);
                    if !self.probe(at, &position, &variant)? {
                        let position = self.scattered(length as usize, stones, true);
                        self.probe(at, &position, &variant)?;
                    }
                    Ok(())
                });
                if matches!(probed, Err(Error::Limit(_))) && budget.check().is_ok() {
                    self.frontiers[at].shape = Shape::Scattered { longest: length - 1 };
                    return Ok(());
                }
                probed?;
            }
        }
        Ok(())
    }

    /// With `as_gaps`, the stones lie between the items of a strictly ascending row.
    fn scattered(&mut self, length: usize, stones: u64, as_gaps: bool) -> Position {
        let (Family { region, signature, .. }, random) = (&*self.family, &mut self.random);
        let value = |(field, &span): (&sprague_core::Field, &Span)| {
            if !field.is_row() {
                return Value::Int(span.number_at(random.random_range(0..span.count().min(16) as u64)));
            }
            let places = (0..random.random_range(1..=stones)).map(|_| random.random_range(0..length)).collect_vec();
            let mut heights = vec![0; length];
            for _ in 0..stones {
                heights[places[random.random_range(0..places.len())]] += 1;
            }
            for place in (1..length).filter(|_| as_gaps) {
                heights[place] += heights[place - 1] + 1;
            }
            if field.kind == sprague_core::Kind::Multiset {
                heights.sort_unstable();
            }
            let most = if is_fixed(span) { span.count() as u64 } else { u64::MAX };
            Value::Row(heights.into_iter().map(|height| resized(span, most.min(height + 1)).last).collect())
        };
        let args = signature.fields.iter().zip(&region.spans).map(value).collect_vec();
        self.family.position(&args).0
    }
}

impl Frontier {
    fn new(variants: Vec<Variant>, shape: Shape) -> Self {
        let (spent, last_step) = (Duration::ZERO, Duration::ZERO);
        Self { variants, shape, scale: 1, gathered: 0, spent, last_step, idle: 0, is_resting: false }
    }
}

/// Parameters past the user's ranges. Two whose ranges do not overlap keep their order, which the rules may rely on.
fn larger_variants(family: &Family<'_>, random: &mut ChaCha8Rng) -> Vec<Variant> {
    let spans = family.scope.varied.iter().map(|&(_, span)| span).collect_vec();
    let keeps_order = |variant: &Variant| {
        spans.iter().zip(variant).permutations(2).all(|pair| {
            let ((lower, a), (upper, b)) = (pair[0], pair[1]);
            lower.last > upper.first || a < b || a == b && lower.last == upper.first
        })
    };
    let draw = |random: &mut ChaCha8Rng| -> Variant {
        let count = |span: Span| if is_fixed(span) { span.count() as u64 } else { 2 * span.count() as u64 + 8 };
        spans.iter().map(|&span| resized(span, random.random_range(1..=count(span))).last).collect()
    };
    let is_new = |variant: &Variant| variant.iter().zip(&spans).any(|(value, span)| *value > span.last);
    let drawn = (0..50 * EXTRA_VARIANTS).map(|_| draw(random));
    drawn.filter(|variant| is_new(variant) && keeps_order(variant)).unique().take(EXTRA_VARIANTS).sorted().collect()
}
