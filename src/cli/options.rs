//! The flags that several commands share.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sprague_core::error::quoted;
use sprague_core::literal::parse_integer;
use sprague_core::{Budget, Error, Game, Player, Result, Setting, Span};
use sprague_founding::Founding;
use sprague_games::{BuiltIn, Source};

use super::input::read_python;

/// The words of the command line. A range such as `-3..3` gets a space in front, or clap would take it for flags.
pub fn arguments() -> impl Iterator<Item = OsString> {
    let mut ours = true;
    std::env::args_os().map(move |word| {
        ours &= word != "--";
        match word.to_str() {
            Some(text) if ours && text.starts_with('-') && text.parse::<i64>().is_err() => {
                let is_numeric = text[1..].starts_with(|c: char| c.is_ascii_digit());
                if is_numeric { format!(" {text}").into() } else { word }
            }
            _ => word,
        }
    })
}

#[derive(clap::Args)]
#[command(next_help_heading = "Everywhere")]
pub struct Common {
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    /// The most memory to use, such as 256M or 4G [default: half of the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    pub memory: Option<u64>,
    /// Give up after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = parse_seconds)]
    pub time: Option<Duration>,
    /// The most threads to use; the answer never depends on it [default: all]
    #[arg(long, global = true, value_name = "N", value_parser = parse_positive)]
    pub threads: Option<NonZeroUsize>,
    /// Say which method was chosen, and why not a faster one
    #[arg(long, global = true)]
    pub verbose: bool,
}

#[derive(clap::Args)]
pub struct GameArgs {
    /// A built-in name (see `sprague games`), a heap code, or the path of a rule file
    pub game: String,
    /// Set a parameter of the game, such as special=3,7
    #[arg(long = "set", value_name = "NAME=VALUE")]
    pub settings: Vec<Setting>,
    /// Whoever cannot move wins
    #[arg(long)]
    pub misere: bool,
}

impl GameArgs {
    pub fn source(&self) -> Result<Source> {
        let path = Path::new(&self.game);
        let is_python = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py"));
        // A name comes before a file, since a solution to `nim` is often compiled to ./nim.
        let is_other_file = path.is_file() && BuiltIn::find(&self.game).is_err();
        if is_python || is_other_file || self.game.contains(std::path::is_separator) {
            return Ok(Source::RuleFile { name: self.game.clone(), text: read_python(path)? });
        }
        let with_extension = format!("{}.py", self.game);
        if BuiltIn::find(&self.game).is_err() && Path::new(&with_extension).is_file() {
            return Err(Error::Input(format!(
                "there is no game {}: did you mean {}?",
                quoted(&self.game),
                quoted(&with_extension)
            )));
        }
        Ok(Source::Name(self.game.clone()))
    }

    pub fn open(&self, budget: &Budget) -> Result<Box<dyn Game>> {
        self.source()?.open(&self.settings, self.misere, budget)
    }
}

/// One `--vary NAME=RANGE`.
#[derive(Clone, Debug)]
pub struct Vary {
    pub name: String,
    pub span: Span,
}

impl FromStr for Vary {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, span) =
            text.split_once('=').ok_or_else(|| Error::Input(format!("{} is not like K=1..6", quoted(text))))?;
        Ok(Self { name: name.trim().into(), span: span.parse()? })
    }
}

/// Takes the name of a founding game, in any letter case.
pub fn founding_parser() -> impl TypedValueParser<Value = Founding> {
    let named = |name: String| Founding::ALL.into_iter().find(|game| game.name().eq_ignore_ascii_case(&name));
    PossibleValuesParser::new(Founding::ALL.map(Founding::name)).try_map(move |name| named(name).ok_or("no such game"))
}

pub fn parse_player(text: &str) -> Result<Player> {
    match text {
        "1" => Ok(Player::One),
        "2" => Ok(Player::Two),
        _ => Err(Error::Input("the players are 1 and 2".into())),
    }
}

/// A count, in any of the ways that numbers are typed.
pub fn parse_count(text: &str) -> Result<u64> {
    u64::try_from(parse_integer(text)?).map_err(|_| Error::Input("it cannot be negative".into()))
}

pub fn parse_positive(text: &str) -> Result<NonZeroUsize> {
    let count = usize::try_from(parse_integer(text)?).ok().and_then(NonZeroUsize::new);
    count.ok_or_else(|| Error::Input("it must be at least 1".into()))
}

pub fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().or_else(|| parse_integer(text).ok().map(|seconds| seconds as f64));
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .filter(|time| !time.is_zero())
        .ok_or_else(|| Error::Input("write a positive number of seconds, such as 2 or 0.5".into()))
}

fn parse_size(text: &str) -> Result<u64> {
    let upper = text.trim().to_ascii_uppercase();
    let number = upper.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let shift = match &upper[number.len()..] {
        "" | "B" => Some(0),
        "K" | "KB" | "KIB" => Some(10),
        "M" | "MB" | "MIB" => Some(20),
        "G" | "GB" | "GIB" => Some(30),
        "T" | "TB" | "TIB" => Some(40),
        _ => None,
    };
    let amount = number.trim().parse::<f64>().ok().or_else(|| parse_integer(number).ok().map(|whole| whole as f64));
    amount
        .zip(shift)
        .map(|(amount, shift)| (amount * (1u64 << shift) as f64) as u64)
        .filter(|&bytes| bytes >= 1 << 20)
        .ok_or_else(|| Error::Input("write a size of at least 1M, such as 256M or 4G".into()))
}
