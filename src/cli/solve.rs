//! `sprague solve`

use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;
use sprague_core::game::require_valid;
use sprague_core::{Detail, Error, Grundy, Move, Outcome, Player, Position, Question, Value};
use sprague_discovery::{Assumed, ClaimFile, assume};

use super::failure::Finish;
use super::input::{read_position, read_python};
use super::options::{GameArgs, parse_count, parse_player};
use super::output::{Json, print_json, stdout};
use super::session::Session;

const MOVES_IN_JSON: u64 = 1000;
const MOVES_IN_TEXT: u64 = 20;

/// Say who wins a position, with which moves, and why
#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = "Example:\n  sprague solve wythoff 3 6")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Numbers and [rows], with + between independent games; - reads them from standard input
    #[arg(required = true)]
    position: Vec<String>,
    /// Who is to move
    #[arg(long, value_name = "1|2", default_value = "1", value_parser = parse_player)]
    player: Player,
    /// Print only this, which may take less search
    #[arg(long, ignore_case = true)]
    only: Option<Only>,
    /// List at most this many winning moves [default: 20, or 1000 with --json]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    max_moves: Option<u64>,
    /// Answer from this formula instead of searching, at any size; see `sprague guess`
    #[arg(long, value_name = "CLAIM.py", value_hint = clap::ValueHint::FilePath)]
    assume: Option<PathBuf>,
}

#[derive(Clone, clap::ValueEnum)]
enum Only {
    Outcome,
}

#[derive(Serialize)]
struct Report<'a> {
    outcome: Json<Outcome>,
    grundy: Option<Json<Grundy>>,
    winning_move_count: Option<u128>,
    winning_moves: Vec<Json<&'a Move>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'a str>,
}

pub fn run(args: Args, session: &Session) -> Finish {
    let mut game = args.game.open(&session.budget)?;
    let position = read_position(&args.position, game.inputs())?;
    let max_moves = args.max_moves.unwrap_or(if session.json { MOVES_IN_JSON } else { MOVES_IN_TEXT });
    let max_moves = usize::try_from(max_moves).unwrap_or(usize::MAX);
    let status = args.assume.is_some().then_some("conjectured");
    let assumed = args.assume.map(|path| {
        let file = ClaimFile { name: &path.display().to_string(), text: &read_python(&path)? };
        assume(&mut *game, &position, file, args.player, args.only.is_none().then_some(max_moves), &session.budget)
    });
    let assumed = assumed.transpose()?;
    if let Some(warning) = assumed.as_ref().and_then(|assumed| assumed.warning.as_ref()) {
        session.end_progress();
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
    if args.only.is_some() {
        require_valid(&mut *game, &position)?;
        let search = || game.evaluate(&position, args.player, Detail::Outcome);
        let outcome = assumed.map(|assumed| Ok(assumed.verdict)).unwrap_or_else(search)?.outcome;
        session.end_progress();
        return Ok(match (session.json, status) {
            (true, None) => print_json(&serde_json::json!({ "outcome": Json(outcome) })),
            (true, Some(status)) => print_json(&serde_json::json!({ "outcome": Json(outcome), "status": status })),
            (false, None) => writeln!(io::stdout(), "{outcome}"),
            (false, Some(status)) => writeln!(io::stdout(), "{outcome} ({status})"),
        }?);
    }
    let solution = match assumed {
        Some(assumed) => assumed,
        None => game
            .solve(&position, Question { player: args.player, max_moves })
            .map_err(|error| with_way_round(error, &position))?
            .into(),
    };
    session.end_progress();
    if session.json {
        return Ok(print_json(&Report {
            outcome: Json(solution.verdict.outcome),
            grundy: solution.verdict.grundy.map(Json),
            winning_move_count: solution.winning_move_count,
            winning_moves: solution.winning_moves.iter().map(Json).collect(),
            status,
        })?);
    }
    Ok(print_text(&solution)?)
}

/// No limit can be raised far enough for numbers this large.
fn with_way_round(error: Error, position: &Position) -> Error {
    const BEYOND_SEARCH: i64 = 1 << 32;
    match error {
        Error::Limit(message) if position.values().iter().flat_map(Value::numbers).any(|&it| it > BEYOND_SEARCH) => {
            Error::Limit(format!(
                "{message}\nfor numbers this large, find a formula with `sprague guess`, and apply it with --assume"
            ))
        }
        other => other,
    }
}

fn print_text(solution: &Assumed) -> io::Result<()> {
    let mut out = stdout();
    let value = solution.verdict.grundy.map(|grundy| format!(" (Grundy value {grundy})")).unwrap_or_default();
    writeln!(out, "A {} for the player to move{value}.", solution.verdict.outcome)?;
    for reason in &solution.reasons {
        writeln!(out, "{reason}")?;
    }
    let (count, listed) = (solution.winning_move_count.unwrap_or(0), solution.winning_moves.len() as u128);
    if count > 0 {
        let plural = if count == 1 { "" } else { "s" };
        writeln!(out, "\n{count} winning move{plural}{}", if listed > 0 { ":" } else { "." })?;
    }
    for winning in &solution.winning_moves {
        writeln!(out, "  {}", winning.text)?;
    }
    if (1..count).contains(&listed) {
        writeln!(out, "  and {} more; --max-moves says how many to list", count - listed)?;
    }
    out.flush()
}
