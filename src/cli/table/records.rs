//! The formats that programs read: one record for each position.

use std::io::{self, Write};
use std::mem::replace;

use itertools::Itertools;
use sprague_core::region::Axis;
use sprague_core::{Error, Grundy, Nimber, Outcome, Position, Region, Result, Verdict};

use super::screen::Screen;
use super::{Printer, columns};
use crate::cli::failure::Finish;

fn write_numbers(out: &mut Screen, numbers: impl Iterator<Item = i64>, separator: &[u8]) -> io::Result<()> {
    for (index, number) in numbers.enumerate() {
        if index > 0 {
            out.write_all(separator)?;
        }
        out.number(number)?;
    }
    Ok(())
}

fn write_grundy(out: &mut Screen, grundy: Option<Grundy>, moon: &str, none: &str) -> io::Result<()> {
    match grundy {
        Some(Grundy::Nimber(Nimber(size))) => out.number(size),
        Some(Grundy::Moon) => out.write_all(moon.as_bytes()),
        None => out.write_all(none.as_bytes()),
    }
}

/// A row is its numbers with spaces between them, and names are identifiers, so no field needs quotes.
pub struct Csv<'a> {
    region: &'a Region,
    started: bool,
}

impl<'a> Csv<'a> {
    pub fn new(region: &'a Region) -> Self {
        Self { region, started: false }
    }

    fn start(&mut self, out: &mut Screen) -> io::Result<()> {
        if replace(&mut self.started, true) {
            return Ok(());
        }
        writeln!(out, "{},outcome,grundy", self.region.inputs.iter().map(|input| &input.name).format(","))
    }
}

impl Printer for Csv<'_> {
    fn add(&mut self, out: &mut Screen, position: &Position, verdict: Verdict) -> Finish {
        self.start(out)?;
        for numbers in columns(self.region, position) {
            write_numbers(out, numbers, b" ")?;
            out.write_all(b",")?;
        }
        write!(out, "{},", verdict.outcome)?;
        write_grundy(out, verdict.grundy, "moon", "")?;
        Ok(out.write_all(b"\n")?)
    }

    fn end(&mut self, out: &mut Screen, complete: bool) -> io::Result<()> {
        if complete { self.start(out) } else { Ok(()) }
    }
}

pub struct JsonTable<'a> {
    region: &'a Region,
    started: bool,
}

impl<'a> JsonTable<'a> {
    pub fn new(region: &'a Region) -> Self {
        Self { region, started: false }
    }

    fn start(&self, out: &mut Screen) -> io::Result<()> {
        let names = serde_json::Value::from_iter(self.region.inputs.iter().map(|input| input.name.as_str()));
        write!(out, r#"{{"inputs":{names},"positions":["#)
    }
}

impl Printer for JsonTable<'_> {
    fn add(&mut self, out: &mut Screen, position: &Position, verdict: Verdict) -> Finish {
        if replace(&mut self.started, true) {
            out.write_all(b",")?;
        } else {
            self.start(out)?;
        }
        out.write_all(br#"{"position":["#)?;
        for (index, (numbers, input)) in columns(self.region, position).zip(&self.region.inputs).enumerate() {
            let is_row = input.is_row() || self.region.is_of_sums();
            out.write_all(if index > 0 { b"," } else { b"" })?;
            out.write_all(if is_row { b"[" } else { b"" })?;
            write_numbers(out, numbers, b",")?;
            out.write_all(if is_row { b"]" } else { b"" })?;
        }
        write!(out, r#"],"outcome":"{}","grundy":"#, verdict.outcome)?;
        write_grundy(out, verdict.grundy, r#""moon""#, "null")?;
        Ok(out.write_all(b"}")?)
    }

    fn end(&mut self, out: &mut Screen, complete: bool) -> io::Result<()> {
        match (self.started, complete) {
            (false, false) => return Ok(()),
            (false, true) => self.start(out)?,
            (true, _) => {}
        }
        writeln!(out, r#"],"complete":{complete}}}"#)
    }
}

/// The value is the Grundy value, -1 for a moon. In a game that has none, it is 1 for a win, 0 for a
/// loss and -1 for a draw.
pub struct Bfile {
    /// `None` in a table of one position, where n is its first number.
    axis: Option<Axis>,
    losses: bool,
    /// Whether the lines so far gave Grundy values.
    of_values: Option<bool>,
}

impl Bfile {
    pub fn new(region: &Region, losses: bool) -> Result<Self> {
        let is_one_number = region.inputs.len() == 1 && region.piles.is_none();
        match region.axes() {
            Some(mut axes) if axes.len() == 1 || is_one_number => {
                Ok(Self { axis: axes.pop(), losses, of_values: None })
            }
            _ => Err(Error::Input(
                "a bfile is one sequence: give exactly one input a range and each other a plain number, \
                 or use --format csv"
                    .into(),
            )),
        }
    }
}

impl Printer for Bfile {
    fn add(&mut self, out: &mut Screen, position: &Position, verdict: Verdict) -> Finish {
        let has_value = verdict.grundy.is_some();
        if *self.of_values.get_or_insert(has_value) != has_value && !self.losses {
            return Err(Error::Input(format!(
                "some of these positions have a Grundy value and some have none, from {position} on, \
                 which one sequence cannot show: use --format csv"
            ))
            .into());
        }
        out.number(self.axis.as_ref().map_or_else(|| position.values()[0].numbers()[0], |axis| axis.number(position)))?;
        out.write_all(b" ")?;
        let outcome = match verdict.outcome {
            Outcome::Win => "1",
            Outcome::Loss => "0",
            Outcome::Draw => "-1",
        };
        write_grundy(out, verdict.grundy, "-1", outcome)?;
        Ok(out.write_all(b"\n")?)
    }

    fn end(&mut self, _: &mut Screen, _: bool) -> io::Result<()> {
        Ok(())
    }
}
