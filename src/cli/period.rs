//! `sprague period`

use std::io::{self, Write};

use serde::Serialize;
use sprague_core::{Error, Period, PeriodSearch, Repetition, Result};

use super::failure::Finish;
use super::options::{GameArgs, parse_count};
use super::output::{print_json, stdout};
use super::session::Session;

/// Find the period of a game of one heap, and prove it where a theorem applies
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sprague period kayles\n  sprague period 0.6 --limit 1e6")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Compute at most this many values, from heap 0 [default: 2^25]
    #[arg(long, value_name = "N", value_parser = parse_limit)]
    limit: Option<u64>,
}

fn parse_limit(text: &str) -> Result<u64> {
    parse_count(text)
        .and_then(|limit| if limit > 0 { Ok(limit) } else { Err(Error::Input("it must be at least 1".into())) })
}

#[derive(Serialize)]
struct Report<'a> {
    status: &'static str,
    period: Option<u64>,
    preperiod: Option<u64>,
    saltus: Option<u64>,
    checked: u64,
    largest: u64,
    theorem: Option<&'a str>,
    values: &'static str,
}

pub fn run(args: Args, session: &Session) -> Finish {
    let budget = session.budget.clone();
    let mut game = args.game.open(&budget)?;
    // If no handler can be set, Ctrl-C still ends the run, only without a report.
    let _ = ctrlc::set_handler(move || budget.interrupt());
    let search = sprague_heaps::find_period(&mut *game, args.limit, &session.budget)?;
    session.end_progress();
    if session.json {
        print_json(&report(&search))?;
    } else {
        print_text(&search)?;
    }
    match search.stopped {
        // Time and Ctrl-C are how the user ends an open-ended search; running out of memory is not.
        Some(limit) if session.budget.check().is_ok() => Err(limit.into()),
        Some(_) => Ok(writeln!(io::stderr(), "stopped after {:.1} s", session.budget.elapsed().as_secs_f64())?),
        None => Ok(()),
    }
}

fn report(search: &PeriodSearch) -> Report<'_> {
    let (status, repetition, theorem) = match &search.period {
        Period::Proved { repetition, theorem } => ("proved", Some(repetition), Some(theorem.as_str())),
        Period::Conjectured(repetition) => ("conjectured", Some(repetition), None),
        Period::Unknown => ("unknown", None, None),
    };
    Report {
        status,
        period: repetition.map(|repetition| repetition.period),
        preperiod: repetition.map(|repetition| repetition.preperiod),
        saltus: repetition.map(|repetition| repetition.saltus),
        checked: search.checked,
        largest: search.largest,
        theorem,
        values: if search.of_outcomes { "outcome" } else { "grundy" },
    }
}

fn print_text(search: &PeriodSearch) -> io::Result<()> {
    let mut out = stdout();
    let function = if search.of_outcomes { "outcome" } else { "g" };
    let state = |status: &str, &Repetition { period, preperiod, saltus }| {
        let (with, plus) =
            if saltus == 0 { Default::default() } else { (format!(" with saltus {saltus}"), format!(" + {saltus}")) };
        format!(
            "{status}: period {period}{with}, from heap {preperiod}\n\
             {function}(n + {period}) = {function}(n){plus} for every n >= {preperiod}"
        )
    };
    match &search.period {
        Period::Proved { repetition, theorem } => writeln!(out, "{}, by {theorem}", state("proved", repetition))?,
        Period::Conjectured(repetition) => writeln!(out, "{} that was checked", state("conjectured", repetition))?,
        Period::Unknown => writeln!(out, "unknown: no period shows in the heaps that were checked")?,
    }
    match search.checked.checked_sub(1) {
        None => writeln!(out, "no heap was checked")?,
        Some(last) if search.of_outcomes => writeln!(out, "checked heaps 0..{last}, which have no Grundy values")?,
        Some(last) => writeln!(out, "checked heaps 0..{last}; their largest value is {}", search.largest)?,
    }
    out.flush()
}
