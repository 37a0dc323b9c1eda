//! The values along one varying number.

use sprague_core::region::Axis;
use sprague_core::{Grundy, Nimber, Outcome, Position, Span, Verdict};

use crate::frame::{Frame, Key, ROOM_UP, Ruler, Tally, grouped, room_across, round_numbers};
use crate::palette::{Colour, DRAW, INK, LOSS, MOON, RULE, blue, mix};
use crate::scene::Scene;

/// The pixels that the data may cover, and the empty border around them.
const WIDTH: usize = 1000;
const HEIGHT: usize = 520;
const PAD: i32 = 12;
const LANE_HEIGHT: i32 = 44;
/// Values are counted in this many levels, which merge in pairs whenever a value outgrows them.
const LEVELS: usize = 2048;
const PALEST: f32 = 0.45;
const PLAIN: f32 = 0.8;

/// What has no height of its own gets a lane above the values.
#[derive(Clone, Copy, PartialEq)]
enum Lane {
    Loss,
    Draw,
    Win,
    Moon,
}

impl Lane {
    const ALL: [Self; 4] = [Self::Loss, Self::Draw, Self::Win, Self::Moon];

    fn name(self) -> &'static str {
        ["loss", "draw", "win", "moon"][self as usize]
    }

    fn colour(self) -> Colour {
        // Plain yellow is too pale for a dot on white.
        [LOSS, mix(DRAW, INK, 0.2), blue(PLAIN), MOON][self as usize]
    }
}

pub struct Scatter {
    axis: Axis,
    /// In a table of losses, the height of each is how many there have been.
    losses: Option<u64>,
    /// How many positions have each level in each column of pixels, but for those of value 0.
    counts: Vec<[u32; WIDTH]>,
    /// A level holds 2 to this power values.
    shift: u32,
    largest: Option<u64>,
    zeros: [bool; WIDTH],
    lanes: Vec<[bool; WIDTH]>,
    tally: Tally,
}

impl Scatter {
    pub fn new(axis: Axis, losses: bool) -> Self {
        Self {
            axis,
            losses: losses.then_some(0),
            counts: vec![[0; WIDTH]; LEVELS],
            shift: 0,
            largest: None,
            zeros: [false; WIDTH],
            lanes: vec![[false; WIDTH]; Lane::ALL.len()],
            tally: Tally::default(),
        }
    }

    fn column(&self, index: u64) -> usize {
        pixel(index, self.axis.span.index_of(self.axis.span.last), WIDTH)
    }

    pub fn add(&mut self, position: &Position, verdict: Verdict) {
        self.tally.add(verdict);
        let column = self.column(self.axis.index(position));
        if let Some(so_far) = self.losses {
            self.losses = Some(so_far + 1);
            return self.add_value(column, so_far + 1);
        }
        let lane = match (verdict.grundy, verdict.outcome) {
            (Some(Grundy::Nimber(Nimber(value))), _) => return self.add_value(column, value),
            (None, Outcome::Loss) => Lane::Loss,
            (None, Outcome::Draw) => Lane::Draw,
            (None, Outcome::Win) => Lane::Win,
            (Some(Grundy::Moon), _) => Lane::Moon,
        };
        self.lanes[lane as usize][column] = true;
    }

    fn add_value(&mut self, column: usize, value: u64) {
        self.largest = self.largest.max(Some(value));
        if value == 0 {
            self.zeros[column] = true;
            return;
        }
        while value >> self.shift >= LEVELS as u64 {
            self.shift += 1;
            let merged = |pair: &[[u32; WIDTH]]| std::array::from_fn(|x| pair[0][x].saturating_add(pair[1][x]));
            self.counts = self.counts.chunks(2).map(merged).collect();
            self.counts.resize(LEVELS, [0; WIDTH]);
        }
        let count = &mut self.counts[(value >> self.shift) as usize][column];
        *count = count.saturating_add(1);
    }

    /// The pixels that hold values, with their counts, the fullest last.
    fn dots(&self, top: u64) -> Vec<(u32, [i32; 2])> {
        let mut pixels = vec![[0u32; WIDTH]; HEIGHT];
        for (level, counts) in self.counts.iter().enumerate().take((top >> self.shift) as usize + 1) {
            let line = &mut pixels[pixel((level as u64) << self.shift, top, HEIGHT)];
            line.iter_mut().zip(counts).for_each(|(total, &count)| *total = total.saturating_add(count));
        }
        let mut dots = Vec::new();
        for (y, line) in (PAD..).zip(&pixels) {
            dots.extend((PAD..).zip(line).filter(|(_, count)| **count > 0).map(|(x, &count)| (count, [x, y])));
        }
        dots.sort_unstable();
        dots
    }

    pub fn scene(&self, title: &str) -> Scene {
        let lanes: Vec<_> = Lane::ALL.into_iter().filter(|&lane| self.lanes[lane as usize].contains(&true)).collect();
        let has_values = self.largest.is_some() || lanes.is_empty();
        let lanes_from = if has_values { HEIGHT as i32 + 2 * PAD } else { 0 };
        let lane_heights = (0..).map(|place| lanes_from + place * LANE_HEIGHT + LANE_HEIGHT / 2);
        let top = self.largest.unwrap_or(0).max(1);

        let span = self.axis.span;
        let x_ticks = round_numbers(span, WIDTH as i32, room_across(span).max(80)).into_iter();
        let x = Ruler {
            name: self.axis.name.clone(),
            length: WIDTH as i32 + 2 * PAD,
            ticks: x_ticks.map(|(index, label)| (PAD + self.column(index) as i32, label)).collect(),
        };
        let values = Span::new(0, top.try_into().unwrap_or(i64::MAX));
        let value_ticks = round_numbers(values, HEIGHT as i32, ROOM_UP).into_iter().filter(|_| has_values);
        let value_ticks = value_ticks.map(|(value, label)| (PAD + pixel(value, top, HEIGHT) as i32, label));
        let lane_ticks = lane_heights.clone().zip(lanes.iter().map(|&lane| lane.name().to_owned()));
        let y = Ruler {
            name: match (self.losses, has_values) {
                (Some(_), _) => "losing positions so far",
                (None, true) => "Grundy value",
                (None, false) => "outcome",
            }
            .into(),
            length: lanes_from + lanes.len() as i32 * LANE_HEIGHT,
            ticks: value_ticks.chain(lane_ticks).collect(),
        };

        let dots = self.dots(top);
        let fullest = dots.last().map_or(1, |&(count, _)| count);
        let legend = self.legend(&lanes, !dots.is_empty(), fullest);
        let mut frame = Frame::new(title, &self.tally.describe(self.losses.is_some()), &x, &y, &legend);
        y.ticks.iter().for_each(|&(at, _)| frame.cell([0, at], [x.length, 1], RULE));
        for &(count, at) in &dots {
            let depth = PALEST + (1.0 - PALEST) * (count as f32).ln() / (fullest as f32).ln();
            let colour = if self.losses.is_some() { LOSS } else { blue(if fullest > 1 { depth } else { PLAIN }) };
            frame.dot(at, radius(dots.len()), colour);
        }
        let rows = lanes.iter().map(|&lane| (&self.lanes[lane as usize], lane.colour())).zip(lane_heights);
        for ((row, colour), y) in rows.chain([((&self.zeros, LOSS), PAD)]) {
            (PAD..).zip(row).filter(|(_, used)| **used).for_each(|(x, _)| self.mark(&mut frame, [x, y], colour));
        }
        frame.scene
    }

    /// A dot where there is room for one, else a stroke, so that neighbours stay apart.
    fn mark(&self, frame: &mut Frame, [x, y]: [i32; 2], colour: Colour) {
        let positions = self.axis.span.count();
        if positions <= 150 {
            frame.dot([x, y], radius(positions as usize), colour);
        } else {
            frame.cell([x, y - 8], [2, 10], colour);
        }
    }

    fn legend(&self, lanes: &[Lane], has_dots: bool, fullest: u32) -> Vec<Key> {
        let has_wins = has_dots && self.losses.is_none();
        let is_shown = |lane: &Lane| *lane == Lane::Loss || lanes.contains(lane) || *lane == Lane::Win && has_wins;
        let mut legend: Vec<_> =
            Lane::ALL.into_iter().filter(is_shown).map(|lane| Key::Swatch(lane.colour(), lane.name())).collect();
        if has_wins && fullest > 1 {
            legend.push(Key::Ramp { palest: PALEST, name: "wins in a dot", low: "1".into(), high: grouped(fullest) });
        }
        legend
    }
}

/// Where `number` falls when 0 to `last` cover this many pixels.
fn pixel(number: u64, last: u64, pixels: usize) -> usize {
    (number as f64 / last as f64 * (pixels - 1) as f64 + 0.5) as usize
}

fn radius(dots: usize) -> f32 {
    match dots {
        0..=150 => 4.5,
        151..=1500 => 2.5,
        1501..=15_000 => 1.5,
        15_001..=60_000 => 1.2,
        _ => 0.75,
    }
}
