//! `sprague guess`

use std::io::{self, IsTerminal, Write};

use serde::Serialize;
use sprague_core::Span;
use sprague_discovery::{Family, Guess, Scope, guess};

use super::failure::Finish;
use super::options::{GameArgs, Vary};
use super::output::{print_json, stdout};
use super::session::Session;

const EXAMPLES: &str = "Examples:
  sprague guess laskers-nim > claim.py
  sprague guess nim --piles 1..4 --misere --cpp
  sprague guess rules.py 0..120 --vary K=3..18

It looks for up to 30 seconds, or for as long as --time says.";

/// Find a formula for the Grundy value or the winner, and print it as a claim file
#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    scope: ScopeArgs,
    /// Print the formula as C++
    #[arg(long)]
    cpp: bool,
}

/// The positions that `guess` and `check` look at.
#[derive(clap::Args)]
pub struct ScopeArgs {
    /// One for each input of the game: 7, 0..20 or 2..20:2, both ends included [default: from 0 upwards]
    #[arg(value_name = "RANGE")]
    ranges: Vec<Span>,
    /// The lengths of an input that is a row or, in a game of one heap, how many heaps lie side by side
    #[arg(long, value_name = "RANGE")]
    piles: Option<Span>,
    /// Run the game at every value of a parameter, which becomes the formula's last argument
    #[arg(long, value_name = "NAME=RANGE")]
    vary: Vec<Vary>,
}

impl ScopeArgs {
    pub fn with_family<T>(
        self,
        game: &GameArgs,
        session: &Session,
        work: impl FnOnce(&mut Family<'_>) -> sprague_core::Result<T>,
    ) -> sprague_core::Result<T> {
        if let Some(Vary { name, .. }) =
            self.vary.iter().find(|vary| game.settings.iter().any(|set| set.is_for(&vary.name)))
        {
            return Err(sprague_core::Error::Input(format!("both --set and --vary name {name}: give one of them")));
        }
        let source = game.source()?;
        let open = |varied: &[_]| source.open(&[&game.settings[..], varied].concat(), game.misere, &session.budget);
        let varied = self.vary.into_iter().map(|vary| (vary.name, vary.span)).collect();
        let result = work(&mut Family::new(&open, Scope { ranges: self.ranges, piles: self.piles, varied })?);
        session.end_progress();
        result
    }
}

#[derive(Serialize)]
struct Report<'a> {
    status: &'a str,
    python: Option<&'a str>,
    /// Left out without `--cpp`, and `null` without a formula.
    #[serde(skip_serializing_if = "Option::is_none")]
    cpp: Option<Option<&'a str>>,
    fitted: usize,
    verified: usize,
    notes: &'a [String],
}

pub fn run(args: Args, session: &Session) -> Finish {
    let Guess { formula, fitted, verified, notes } =
        args.scope.with_family(&args.game, session, |family| guess(family, &session.budget))?;
    let status = match &formula {
        Some(formula) if formula.is_proved => "proved",
        Some(_) => "conjectured",
        None => "unknown",
    };
    let python = formula.as_ref().map(|formula| &*formula.python);
    let cpp = args.cpp.then(|| formula.as_ref().map(|formula| &*formula.cpp));
    if session.json {
        return Ok(print_json(&Report { status, python, cpp, fitted, verified, notes: &notes })?);
    }
    let (mut out, comment) = (stdout(), if args.cpp { "//" } else { "#" });
    match cpp.unwrap_or(python) {
        // The notes are comments, so that the output can be saved and run as it is.
        Some(code) => {
            for note in &notes {
                writeln!(out, "{comment} {note}")?;
            }
            write!(out, "{code}")?;
        }
        None => {
            writeln!(out, "{comment} Unknown. {}", notes.join(&format!("\n{comment} ")))?;
            if !io::stdout().is_terminal() {
                let _ = writeln!(io::stderr(), "warning: no formula was found");
            }
        }
    }
    Ok(out.flush()?)
}
