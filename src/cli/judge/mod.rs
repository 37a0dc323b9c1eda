//! `sprague judge`

mod any_game;
mod contests;
mod family;
mod layout;
mod oracle;
mod problem;
mod program;
mod referee;
mod report;
mod sample;
mod space;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sprague_core::{Error, Region, Result, Span};
use sprague_founding::Founding;
use sprague_founding::following::cases::Bounds;
use sprague_founding::rooks::cases::SIDES;

use super::failure::{Failure, Finish};
use super::options::{GameArgs, Vary, parse_count, parse_positive, parse_seconds};
use super::output::print_json;
use super::session::Session;
use any_game::AnyGame;
use layout::Answers;
use problem::Problem;
use program::Program;
use report::{Report, Verdict};

const MAX_CASES: usize = 100_000;

/// Test a program against the solver, or write test cases
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sprague judge wythoff --layout '{a} {b}' --answers Alice,Bob -- python3 solution.py\n  \
                        sprague judge nim 1..100 --piles 1..10 --batch --save tests\n  \
                        sprague judge same-nim --subtask 2 -- ./solution"
)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// One range for each input, such as 1..100 [default: small positions]
    #[arg(value_name = "RANGE", allow_negative_numbers = true)]
    ranges: Vec<Span>,
    /// The lengths of a row, how many heaps lie side by side, or the sizes of Vertical Rooks' board
    #[arg(long, value_name = "RANGE")]
    piles: Option<Span>,
    /// Draw this parameter from a range, such as K=1..6
    #[arg(long, value_name = "NAME=RANGE")]
    vary: Vec<Vary>,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help = layout_help())]
    layout: Option<String>,
    /// Send many positions in each run, after their count
    #[arg(long)]
    batch: bool,
    /// What the program prints, in any letter case [default: first,second,draw]
    #[arg(long, value_name = "WIN,LOSS[,DRAW]", allow_hyphen_values = true)]
    answers: Option<Answers>,
    /// The same seed gives the same cases
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse_count)]
    seed: u64,
    /// How many cases
    #[arg(long, value_name = "N", default_value = "100", value_parser = parse_cases)]
    cases: usize,
    /// The time for one run of the program
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = parse_seconds)]
    timeout: Duration,
    /// Play only this subtask of Same Nim
    #[arg(long, value_name = "1..5", value_parser = clap::value_parser!(u8).range(1..=5))]
    subtask: Option<u8>,
    /// Write the cases to this folder as numbered .in and .ans files
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// The program and its arguments
    #[arg(last = true, required_unless_present = "save")]
    program: Vec<OsString>,
}

/// clap turns `{n}` into a line break, unless a change of style parts its characters.
fn layout_help() -> String {
    let count = format!("{{{}n}}", anstyle::Reset);
    format!(
        "How a position is written: {{values}} is its numbers, {count} how many, {{NAME}} a parameter or an input, \
         and {{#NAME}} the length of one [default: {count}\\n{{values}}]"
    )
}

fn parse_cases(text: &str) -> Result<usize> {
    let cases = Some(parse_positive(text)?.get()).filter(|&cases| cases <= MAX_CASES);
    cases.ok_or_else(|| Error::Input(format!("the most is {MAX_CASES}")))
}

/// How many cases are drawn, and from which seed.
#[derive(Clone, Copy)]
struct Draw {
    seed: u64,
    cases: usize,
}

impl Draw {
    /// Each stream is independent of how far the others have been used.
    fn rng(self, stream: usize) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(stream as u64);
        rng
    }
}

impl Args {
    fn draw(&self) -> Draw {
        Draw { seed: self.seed, cases: self.cases }
    }

    fn program(&self, session: &Session) -> Program {
        Program::new(self.program.clone(), self.timeout, &session.budget)
    }

    /// Refuses what has no meaning in the format of this game's contest.
    fn require_fit(&self, game: Founding) -> Result<()> {
        let is_following = game == Founding::FollowingNim;
        let is_same = game == Founding::SameNim;
        let misfits = [
            ("--misere", self.game.misere),
            ("--vary", !self.vary.is_empty()),
            ("--batch", self.batch),
            ("--answers", self.answers.is_some()),
            ("such a --set", self.game.settings.iter().any(|setting| !(is_following && setting.is_for("special")))),
            ("such ranges", self.ranges.len() > usize::from(is_following)),
            ("--piles", is_same && self.piles.is_some()),
            ("--save", is_same && self.save.is_some()),
        ];
        match misfits.iter().find(|(_, is_given)| *is_given) {
            Some((misfit, _)) => Err(Error::Input(format!(
                "{} is judged as in its contest, which has no use for {misfit}: \
                 give a --layout to judge it like any other game, by who wins",
                game.name()
            ))),
            None => Ok(()),
        }
    }

    /// `--piles`, which must not go below `least`.
    fn piles_from(&self, least: i64) -> Result<Option<Span>> {
        match self.piles {
            Some(piles) if piles.first < least || piles.last > Region::MAX_PILES => {
                Err(Error::Input(format!("--piles {piles} must lie within {least}..{}", Region::MAX_PILES)))
            }
            piles => Ok(piles),
        }
    }
}

pub fn run(args: Args, session: &Session) -> Finish {
    let (source, draw, budget) = (args.game.source()?, args.draw(), &session.budget);
    let contest = source.founding().filter(|_| args.layout.is_none());
    if args.subtask.is_some() && contest != Some(Founding::SameNim) {
        return Err(Error::Input("--subtask is only for same-nim, as its contest judges it".into()).into());
    }
    contest.map(|game| args.require_fit(game)).transpose()?;
    match contest {
        Some(Founding::FollowingNim) => {
            let limits = Bounds::default();
            let special = if args.game.settings.is_empty() {
                None
            } else {
                source.open(&args.game.settings, false, budget)?;
                Some(args.game.settings[0].integers()?)
            };
            let sizes = args.ranges.first().copied().unwrap_or(limits.sizes);
            let bounds = Bounds { sizes, piles: args.piles_from(1)?.unwrap_or(limits.piles), special };
            let cases = format!("{} piles of {sizes} stones", bounds.piles);
            test(contests::FollowingNim { bounds, draw, budget: budget.clone() }, &cases, &args, session)
        }
        Some(Founding::VerticalRooks) => {
            let sides = args.piles_from(SIDES.first)?.unwrap_or(SIDES);
            test(contests::VerticalRooks { sides, draw }, &format!("boards of {sides} rows"), &args, session)
        }
        Some(Founding::SameNim) => {
            let report = referee::judge(args.subtask, draw, &args.program(session))?;
            conclude(&report, "games against the judge", &args, session)
        }
        None => {
            let problem = AnyGame::new(&source, &args, budget)?;
            let cases = problem.summary();
            test(problem, &cases, &args, session)
        }
    }
}

fn test(mut problem: impl Problem, cases: &str, args: &Args, session: &Session) -> Finish {
    session.end_progress();
    if let Some(folder) = &args.save {
        problem::save(&problem, folder)?;
        let saved = problem.run_count();
        match (args.program.is_empty(), session.json) {
            (true, true) => return Ok(print_json(&serde_json::json!({ "saved": saved }))?),
            (true, false) => {
                let (folder, seed) = (folder.display(), args.seed);
                return Ok(writeln!(
                    io::stdout(),
                    "Wrote {saved} .in and .ans files to {folder}\nCases: {cases}, seed {seed}"
                )?);
            }
            (false, _) => {}
        }
    }
    conclude(&problem::judge(&mut problem, &args.program(session))?, cases, args, session)
}

fn conclude(report: &Report, cases: &str, args: &Args, session: &Session) -> Finish {
    session.end_progress();
    let printed = if session.json { print_json(report) } else { report.print(&format!("{cases}, seed {}", args.seed)) };
    if report.passed == 0 && !session.json && args.layout.is_none() && report.score.is_none() {
        let _ = writeln!(
            io::stderr(),
            "\nThe very first case failed. If the program reads or answers in another form, see --layout and --answers."
        );
    }
    // A closed pipe must not turn a failure into a success.
    if report.fault.verdict == Verdict::Accepted { Ok(printed?) } else { Err(Failure::Refuted) }
}
