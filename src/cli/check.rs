//! `sprague check`

use std::io::{self, Write};
use std::path::PathBuf;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use sprague_core::{Move, Outcome};
use sprague_discovery::{Check, ClaimFile, ClaimKind, Counterexample, check};

use super::failure::{Failure, Finish};
use super::guess::ScopeArgs;
use super::input::read_python;
use super::options::GameArgs;
use super::output::{Json, print_json, stdout};
use super::session::Session;

const EXAMPLES: &str = "Examples:
  sprague check wythoff claim.py 0..200 0..200
  sprague check rules.py claim.py 0..120 --vary K=3..18";

/// Test a formula against the solver, and show the smallest position that it gets wrong
#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// A Python file that defines grundy(inputs...) or wins(inputs...)
    #[arg(value_name = "CLAIM.py", value_hint = clap::ValueHint::FilePath)]
    claim: PathBuf,
    #[command(flatten)]
    scope: ScopeArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    holds: bool,
    checked: u64,
    counterexample: Option<Refutation<'a>>,
}

#[derive(Serialize)]
struct Refutation<'a> {
    position: String,
    #[serde(skip_serializing_if = "<[_]>::is_empty", serialize_with = "as_map")]
    parameters: &'a [(String, i64)],
    claimed: Answer,
    actual: Answer,
    winning_move: Option<Json<&'a Move>>,
}

/// As the claim's function gives it.
#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Wins(bool),
    Grundy(i128),
}

fn as_map<S: Serializer>(pairs: &[(String, i64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().cloned())
}

pub fn run(args: Args, session: &Session) -> Finish {
    let (name, text) = (&args.claim.display().to_string(), &read_python(&args.claim)?);
    let checked = args
        .scope
        .with_family(&args.game, session, |family| check(family, ClaimFile { name, text }, &session.budget))?;
    let printed = if session.json { print_json(&report(&checked)) } else { print_text(&checked) };
    // A refuted claim must not pass for a good one because nobody read the output.
    if checked.counterexample.is_some() { Err(Failure::Refuted) } else { Ok(printed?) }
}

fn report(check: &Check) -> Report<'_> {
    let answer = |value| if check.kind == ClaimKind::Wins { Answer::Wins(value != 0) } else { Answer::Grundy(value) };
    let counterexample = check.counterexample.as_ref().map(|failed| Refutation {
        position: failed.position.to_string(),
        parameters: &failed.parameters,
        claimed: answer(failed.claimed),
        actual: answer(failed.actual),
        winning_move: failed.winning_move.as_ref().map(Json),
    });
    Report { holds: counterexample.is_none(), checked: check.checked, counterexample }
}

fn print_text(check: &Check) -> io::Result<()> {
    let mut out = stdout();
    let Some(Counterexample { position, parameters, claimed, actual, outcome, winning_move }) = &check.counterexample
    else {
        let extent = check.extent.as_ref().map(|extent| format!(", {extent}")).unwrap_or_default();
        let plural = if check.checked == 1 { "" } else { "s" };
        writeln!(out, "The claim holds on {} position{plural}{extent}.", check.checked)?;
        return out.flush();
    };
    let settings = parameters.iter().map(|(name, value)| format!(" --set {name}={value}")).join("");
    writeln!(out, "The claim fails. The smallest counterexample is: {position}{settings}")?;
    let value = |value: i128| if value == -1 { "a moon".into() } else { format!("the Grundy value {value}") };
    match check.kind {
        ClaimKind::Wins if *claimed != 0 => writeln!(out, "It claims a win, but that is a {outcome}.")?,
        ClaimKind::Wins => writeln!(out, "It claims no win, but that is a win.")?,
        ClaimKind::Grundy => writeln!(out, "It claims {}, but that has {}.", value(*claimed), value(*actual))?,
    }
    match (winning_move, outcome) {
        (Some(winning), _) => writeln!(out, "A winning move: {}", winning.text)?,
        (None, Outcome::Loss) => writeln!(out, "No move from there leaves the opponent without a win.")?,
        (None, _) => {}
    }
    out.flush()
}
