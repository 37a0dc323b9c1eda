//! `sprague play`: a person against the perfect player, through the `Match` of any game.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use serde::Serialize;
use sprague_core::budget::size;
use sprague_core::error::near_miss;
use sprague_core::{Error, Match, Outcome, Player, Position};

use super::failure::{Failure, Finish};
use super::input::read_position;
use super::options::{GameArgs, parse_player};
use super::output::print_json;
use super::session::Session;

const EXAMPLES: &str = "Examples:
  sprague play nim 3 4 5
  sprague play vertical-rooks 1 4 2 5 6 1 --set rows=6 --second

On your turn, type a move, or hint, why, undo, help or quit.";

const COMMANDS: [&str; 5] = ["hint", "why", "undo", "help", "quit"];
const MAX_LINE_BYTES: u64 = 1 << 26;
/// How many winning moves `why` names.
const MOVES_SHOWN: usize = 5;

/// Play a game against the perfect player
#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Numbers and [rows], with + between independent games; - reads them from the first line of standard input
    #[arg(required = true)]
    position: Vec<String>,
    /// Let the computer move first
    #[arg(long)]
    second: bool,
    /// Which player moves first
    #[arg(long, value_name = "1|2", default_value = "1", value_parser = parse_player)]
    player: Player,
}

#[derive(Serialize)]
struct Report {
    /// For the person, or `None` if the game was left unfinished.
    result: Option<String>,
    moves: Vec<Turn>,
}

#[derive(Serialize)]
struct Turn {
    by: Side,
    text: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Side {
    You,
    Computer,
}

pub fn run(args: Args, session: &Session) -> Finish {
    let mut game = args.game.open(&session.budget)?;
    let mut talk = Talk::new(session);
    let position = match &args.position[..] {
        [only] if only == "-" => Position::parse(&talk.ask("position> ")?.unwrap_or_default(), game.inputs())?,
        words => read_position(words, game.inputs())?,
    };
    let first = if args.second { Side::Computer } else { Side::You };
    let mut table = Table { game: game.begin(&position, args.player)?, talk, next: first, moves: Vec::new() };
    let (you, order) = if args.second { (args.player.other(), "second") } else { (args.player, "first") };
    table.talk.say(format_args!("You are player {}, and move {order}.", you.number()))?;
    table.help()?;
    let result = table.play_out()?;
    if session.json {
        session.end_progress();
        print_json(&Report { result: result.map(|outcome| outcome.to_string()), moves: table.moves })?;
    }
    Ok(())
}

struct Table<'a> {
    game: Box<dyn Match + 'a>,
    talk: Talk<'a>,
    next: Side,
    moves: Vec<Turn>,
}

impl Table<'_> {
    /// How the game ended for the person, if it did.
    fn play_out(&mut self) -> Result<Option<Outcome>, Failure> {
        loop {
            self.show()?;
            if let Some(outcome) = self.game.result()? {
                return Ok(Some(self.announce(outcome)?));
            }
            if self.next == Side::Computer {
                let best = self.game.best_move()?;
                let text = self.game.play(&best)?;
                self.record(text)?;
            } else if !self.take_turn()? {
                self.talk.say("The game was left unfinished.")?;
                return Ok(None);
            }
        }
    }

    /// Talks until the position has changed. False if the person has left.
    fn take_turn(&mut self) -> Result<bool, Failure> {
        while let Some(line) = self.talk.ask("your move> ")? {
            match line.to_lowercase().as_str() {
                "" => {}
                "quit" | "q" | "exit" => break,
                "help" | "?" => self.help().and_then(|()| self.show())?,
                "hint" => self.hint()?,
                "why" => self.why()?,
                "undo" if self.undo() => return Ok(self.talk.say("Your last move is taken back.").map(|()| true)?),
                "undo" => self.talk.say("You have made no move to take back.")?,
                typed => match self.game.play(&line) {
                    Ok(text) => return Ok(self.record(text).map(|()| true)?),
                    Err(Error::Input(why)) => match near_miss(typed, COMMANDS) {
                        Some(command) => self.talk.say(format_args!("Try again: did you mean `{command}`?"))?,
                        None => self.talk.say(format_args!("Try again: {why}"))?,
                    },
                    Err(error) => return Err(error.into()),
                },
            }
        }
        Ok(false)
    }

    fn record(&mut self, text: String) -> io::Result<()> {
        let (name, other) = if self.next == Side::You { ("You", Side::Computer) } else { ("Computer", Side::You) };
        self.talk.say(format_args!("{name}: {text}"))?;
        self.moves.push(Turn { by: self.next, text });
        self.next = other;
        Ok(())
    }

    /// Takes back the computer's reply and the person's move before it.
    fn undo(&mut self) -> bool {
        let Some(kept) = self.moves.len().checked_sub(2) else { return false };
        self.moves.truncate(kept);
        self.game.undo() && self.game.undo()
    }

    fn show(&mut self) -> io::Result<()> {
        self.talk.say(format_args!("\n{}\n", self.game.picture().trim_end()))
    }

    fn help(&mut self) -> io::Result<()> {
        self.talk.say(self.game.instructions().trim_end())?;
        self.talk.say("Or type: hint (a best move), why (who wins, and why), undo, help, quit.")
    }

    fn hint(&mut self) -> Finish {
        let advice = match self.game.solve(0)?.verdict.outcome {
            Outcome::Win => "You can win. Play",
            Outcome::Draw => "You cannot win, but you can hold the draw. Play",
            Outcome::Loss => "Every move loses against perfect play. Try",
        };
        let best = self.game.best_move()?;
        Ok(self.talk.say(format_args!("{advice} `{best}`."))?)
    }

    fn why(&mut self) -> Finish {
        let solution = self.game.solve(MOVES_SHOWN)?;
        self.talk.say(match solution.verdict.outcome {
            Outcome::Win => "With perfect play, you win.",
            Outcome::Draw => "With perfect play, it is a draw.",
            Outcome::Loss => "With perfect play, the computer wins.",
        })?;
        for reason in &solution.reasons {
            self.talk.say(reason)?;
        }
        for winning in &solution.winning_moves {
            self.talk.say(format_args!("A winning move: {}", winning.text))?;
        }
        match solution.winning_move_count.saturating_sub(solution.winning_moves.len() as u128) {
            0 => Ok(()),
            more => Ok(self.talk.say(format_args!("... and {more} more."))?),
        }
    }

    /// Says how the game ended, given its outcome for the side that cannot move, and returns the person's.
    fn announce(&mut self, outcome: Outcome) -> io::Result<Outcome> {
        let stuck = if self.next == Side::You { "You have" } else { "The computer has" };
        let (yours, ending) = match (outcome, self.next) {
            (Outcome::Draw, _) => (Outcome::Draw, "It is a draw."),
            (Outcome::Win, Side::You) | (Outcome::Loss, Side::Computer) => (Outcome::Win, "You win!"),
            _ => (Outcome::Loss, "The computer wins."),
        };
        let misere = if outcome == Outcome::Win { ", which wins in misère play" } else { "" };
        self.talk.say(format_args!("{stuck} no move{misere}. {ending}"))?;
        Ok(yours)
    }
}

/// The dialogue. With `--json` it goes to standard error, which leaves standard output to the report.
struct Talk<'a> {
    session: &'a Session,
    output: Box<dyn Write>,
    is_typed: bool,
}

impl<'a> Talk<'a> {
    fn new(session: &'a Session) -> Self {
        let output: Box<dyn Write> = if session.json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        Self { session, output, is_typed: io::stdin().is_terminal() }
    }

    fn say(&mut self, text: impl Display) -> io::Result<()> {
        self.session.end_progress();
        writeln!(self.output, "{text}")?;
        self.session.start_progress();
        Ok(())
    }

    /// The next line, or `None` at the end of the input.
    fn ask(&mut self, prompt: &str) -> Result<Option<String>, Failure> {
        self.session.end_progress();
        write!(self.output, "{prompt}")?;
        self.output.flush()?;
        let mut bytes = Vec::new();
        let read = || io::stdin().lock().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes);
        let read = self.session.budget.off_the_clock(read);
        let length = read.map_err(|error| Error::Input(format!("cannot read standard input: {error}")))?;
        if length as u64 > MAX_LINE_BYTES {
            return Err(Error::Input(format!("a line is longer than the limit of {}", size(MAX_LINE_BYTES))).into());
        }
        let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
        // A terminal has shown what was typed, and the end of its line.
        if !self.is_typed || length == 0 {
            writeln!(self.output, "{}", line.replace(char::is_control, " "))?;
        }
        self.session.start_progress();
        Ok((length > 0).then_some(line))
    }
}
