//! `sprague solve`

use std::io::Write;

use serde::Serialize;
use sprague_core::game::require_valid;
use sprague_core::{Detail, Grundy, Move, Outcome, Player, Question};

use super::failure::Finish;
use super::input::read_position;
use super::options::{GameArgs, parse_count, parse_player};
use super::output::{Json, print_json, stdout};
use super::session::Session;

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
    /// List at most this many winning moves
    #[arg(long, value_name = "N", default_value = "1000", value_parser = parse_count)]
    max_moves: u64,
}

#[derive(Clone, clap::ValueEnum)]
enum Only {
    Outcome,
}

#[derive(Serialize)]
struct Report<'a> {
    outcome: Json<Outcome>,
    grundy: Option<Json<Grundy>>,
    winning_move_count: u128,
    winning_moves: Vec<Json<&'a Move>>,
}

pub fn run(args: Args, session: &Session) -> Finish {
    let mut game = args.game.open(&session.budget)?;
    let position = read_position(&args.position, game.inputs())?;
    if args.only.is_some() {
        require_valid(&mut *game, &position)?;
        let outcome = game.evaluate(&position, args.player, Detail::Outcome)?.outcome;
        session.end_progress();
        if session.json {
            return Ok(print_json(&serde_json::json!({ "outcome": Json(outcome) }))?);
        }
        return Ok(writeln!(std::io::stdout(), "{outcome}")?);
    }
    let solution = game.solve(&position, Question { player: args.player, max_moves: args.max_moves as usize })?;
    session.end_progress();
    if session.json {
        return Ok(print_json(&Report {
            outcome: Json(solution.verdict.outcome),
            grundy: solution.verdict.grundy.map(Json),
            winning_move_count: solution.winning_move_count,
            winning_moves: solution.winning_moves.iter().map(Json).collect(),
        })?);
    }
    let mut out = stdout();
    writeln!(out, "{}", solution.verdict.outcome)?;
    for line in solution.reasons.iter().chain(solution.winning_moves.iter().map(|winning| &winning.text)) {
        writeln!(out, "{line}")?;
    }
    Ok(out.flush()?)
}
