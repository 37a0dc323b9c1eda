//! `sprague kit`

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use sprague_founding::Founding;

use super::failure::Finish;
use super::options::founding_parser;
use super::output::{NewFiles, print_json, stdout};
use super::session::Session;

/// Write a C++ header, a template and a grader for a founding game
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sprague kit same-nim mine\n  g++ -O2 -o solution mine/samenim.cpp mine/grader.cpp\n  \
                        sprague judge same-nim -- ./solution"
)]
pub struct Args {
    #[arg(value_parser = founding_parser(), ignore_case = true)]
    game: Founding,
    /// The folder to write to; no file in it is overwritten
    dir: PathBuf,
}

/// The name and text of the header, the template and the grader.
macro_rules! kit {
    ($stem:literal) => {
        [
            (concat!($stem, ".h"), include_str!(concat!("files/", $stem, ".h"))),
            (concat!($stem, ".cpp"), include_str!(concat!("files/", $stem, ".cpp"))),
            ("grader.cpp", include_str!(concat!("files/", $stem, "_grader.cpp"))),
        ]
    };
}

pub fn run(args: Args, session: &Session) -> Finish {
    let kit = match args.game {
        Founding::FollowingNim => kit!("followingnim"),
        Founding::VerticalRooks => kit!("verticalrooks"),
        Founding::SameNim => kit!("samenim"),
    };
    let is_there = |name: &str, text: &str| fs::read(args.dir.join(name)).is_ok_and(|old| old == text.as_bytes());
    let missing: Vec<_> = kit.iter().filter(|(name, text)| !is_there(name, text)).collect();
    let files = NewFiles::prepare(&args.dir, missing.iter().map(|(name, _)| name))?;
    for (name, text) in missing {
        files.write(name, text)?;
    }
    let paths = kit.map(|(name, _)| args.dir.join(name).display().to_string());
    if session.json {
        return Ok(print_json(&serde_json::json!({ "files": paths }))?);
    }
    let ([header, template, grader], mut out) = (paths, stdout());
    writeln!(out, "Wrote {header}, {template} and {grader}. Fill in {}, then in that folder:", kit[1].0)?;
    writeln!(out, "  g++ -O2 -o solution {} grader.cpp", kit[1].0)?;
    writeln!(out, "  sprague judge {} -- ./solution", args.game.name())?;
    Ok(out.flush()?)
}
