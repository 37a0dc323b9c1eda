//! `sprague table`: each verdict goes to the output as it is found, so no table is held in memory.

mod grid;
mod list;
mod picture;
mod records;
mod screen;

use std::io::{self, Write};

use sprague_core::{Detail, Error, Game, Outcome, Player, Position, Region, Span, Verdict};
use sprague_plot::Plot;

use super::failure::{Failure, Finish};
use super::options::{GameArgs, parse_player};
use super::session::Session;
use picture::Picture;
use screen::Screen;

const EXAMPLES: &str = "Examples:
  sprague table wythoff 0..15 0..15
  sprague table kayles 0..1000 --format bfile
  sprague table same-nim 0..4 --piles 2..4 --losses
  sprague table grundys-game 0..10^5 --plot grundy.png";

/// About how many numbers pass between two looks at the clock.
const CHECK_EVERY: i64 = 1 << 10;

/// Print or plot the outcome and Grundy value of every position in a range
#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// One for each input of the game: 7, 0..20 or 2..20:2, both ends included
    #[arg(value_name = "RANGE")]
    ranges: Vec<Span>,
    /// The lengths of an input that is a row or, in a game of one heap, how many heaps lie side by side
    #[arg(long, value_name = "RANGE")]
    piles: Option<Span>,
    /// Who is to move
    #[arg(long, value_name = "1|2", default_value = "1", value_parser = parse_player)]
    player: Player,
    /// Keep only the losing positions, which takes less search
    #[arg(long)]
    losses: bool,
    /// How to print the table; bfile is the `n value` of the OEIS [default: text]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Draw the table into this .png or .svg file, and print it only if a format is given too
    #[arg(long, value_name = "FILE", value_parser = Picture::at, value_hint = clap::ValueHint::FilePath)]
    plot: Option<Picture>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Csv,
    Json,
    Bfile,
}

/// One way to print a table. Nothing is printed before the first position, or the end of a complete table.
trait Printer {
    fn add(&mut self, out: &mut Screen, position: &Position, verdict: Verdict) -> Finish;

    /// `complete` is false when an error cut the table short.
    fn end(&mut self, out: &mut Screen, complete: bool) -> io::Result<()>;
}

pub fn run(args: Args, session: &Session) -> Finish {
    let format = match (args.format, session.json) {
        (None | Some(Format::Json), true) => Some(Format::Json),
        (Some(_), true) => return Err(Error::Input("--json and --format disagree: give one of them".into()).into()),
        (format, false) => format.or(args.plot.is_none().then_some(Format::Text)),
    };
    let mut game = args.game.open(&session.budget)?;
    let region = Region::new(game.inputs(), args.ranges.clone(), args.piles)?;
    let mut out = Screen::new(session);
    let mut printer = format.map(|format| printer(format, &region, args.losses, &out)).transpose()?;
    let mut plot = args.plot.as_ref().map(|_| Plot::new(&region, args.losses)).transpose()?;

    let filled = fill(&mut *game, &region, &args, session, |position, verdict| {
        if let Some(plot) = &mut plot {
            plot.add(position, verdict);
        }
        match printer.as_mut().map_or(Ok(()), |printer| printer.add(&mut out, position, verdict)) {
            // A reader that has seen enough, such as `head`, does not cancel the picture.
            Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe && plot.is_some() => {
                printer = None;
                Ok(())
            }
            added => added,
        }
    });
    session.end_progress();
    let ended = printer.map_or(Ok(()), |mut printer| printer.end(&mut out, filled.is_ok())).and_then(|()| out.flush());
    filled?;
    let is_partizan = game.rules().is_some_and(|rules| rules.is_partizan());
    let ended = ended.and_then(|()| match format {
        Some(Format::Text) if is_partizan => {
            writeln!(out, "Player {} is to move, as --player says.", args.player.number()).and_then(|()| out.flush())
        }
        _ => Ok(()),
    });
    if let Some((picture, plot)) = args.plot.as_ref().zip(plot) {
        picture.write(&plot, &picture::title(&args, &*game, &region))?;
        if format.is_none() {
            writeln!(io::stdout(), "Wrote {}", picture.path.display())?;
        }
    }
    Ok(ended?)
}

fn printer<'a>(format: Format, region: &'a Region, losses: bool, out: &Screen) -> Result<Box<dyn Printer + 'a>, Error> {
    Ok(match format {
        Format::Text => match grid::Grid::of(region, out).filter(|_| !losses) {
            Some(grid) => Box::new(grid),
            None => Box::new(list::List::new(region, losses)),
        },
        Format::Csv => Box::new(records::Csv::new(region)),
        Format::Json => Box::new(records::JsonTable::new(region)),
        Format::Bfile => Box::new(records::Bfile::new(region, losses)?),
    })
}

/// Hands `add` every position that the table keeps.
fn fill(
    game: &mut dyn Game,
    region: &Region,
    args: &Args,
    session: &Session,
    mut add: impl FnMut(&Position, Verdict) -> Finish,
) -> Finish {
    let detail = if args.losses { Detail::Outcome } else { Detail::Grundy };
    let (mut failure, mut unchecked) = (None, 0);
    let longest_row = region.piles.map_or(1, |piles| piles.last.max(1));
    let searched = game.tabulate(region, args.player, detail, &mut |position, verdict| {
        unchecked += longest_row;
        if unchecked >= CHECK_EVERY {
            unchecked = 0;
            session.budget.check()?;
        }
        if args.losses && verdict.outcome != Outcome::Loss {
            return Ok(());
        }
        add(position, verdict).map_err(|cause| {
            failure = Some(cause);
            Error::Input("the table was abandoned".into())
        })
    });
    failure.map_or_else(|| searched.map_err(Failure::from), Err)
}

/// What each input holds, and for a sum of heaps the heaps as one row.
fn columns<'a>(region: &Region, position: &'a Position) -> impl Iterator<Item = impl Iterator<Item = i64> + 'a> + 'a {
    let (values, whole) = (position.values(), region.is_of_sums());
    (0..region.inputs.len()).map(move |input| {
        let values = if whole { values } else { &values[input..=input] };
        values.iter().flat_map(|value| value.numbers().iter().copied())
    })
}
