//! `sprague games`

use std::io::Write;

use serde::Serialize;
use sprague_games::{BuiltIn, Definition};

use super::failure::Finish;
use super::output::{print_json, stdout};
use super::session::Session;

/// List the built-in games, or print the rules of one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sprague games wythoff > my_game.py")]
pub struct Args {
    /// Print this game as a rule file, to start your own from
    name: Option<String>,
}

#[derive(Serialize)]
struct Entry {
    name: &'static str,
    description: &'static str,
    sample: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<&'static str>,
}

impl From<BuiltIn> for Entry {
    fn from(BuiltIn { name, description, sample, definition }: BuiltIn) -> Self {
        let code = if let Definition::HeapCode(code) = definition { Some(code) } else { None };
        Self { name, description, sample, code, rules: None }
    }
}

pub fn run(args: Args, session: &Session) -> Finish {
    match args.name {
        Some(name) => show(BuiltIn::find(&name)?, session),
        None => list(session),
    }
}

fn show(game: BuiltIn, session: &Session) -> Finish {
    let entry = Entry { rules: game.rules(), ..game.into() };
    if session.json {
        return Ok(print_json(&entry)?);
    }
    let mut out = stdout();
    if let Some(code) = entry.code {
        writeln!(out, "# {} is the heap code {code}, and has no rule file.\n# {}", entry.name, entry.description)?;
    }
    write!(out, "{}", entry.rules.unwrap_or_default())?;
    Ok(out.flush()?)
}

fn list(session: &Session) -> Finish {
    let games: Vec<Entry> = BuiltIn::all().map(Entry::from).collect();
    if session.json {
        return Ok(print_json(&serde_json::json!({ "games": games }))?);
    }
    let width = games.iter().map(|game| game.name.len()).max().unwrap_or(0);
    let mut out = stdout();
    for Entry { name, description, sample, .. } in games {
        writeln!(out, "{name:width$}  {description}\n{:width$}    sprague solve {name} {sample}", "")?;
    }
    writeln!(out, "\nA game may also be a heap code, such as 0.77 or subtract:2,5,7, or the path of a rule file.")?;
    writeln!(out, "`sprague games NAME` prints a game's rule file, to start your own from.")?;
    Ok(out.flush()?)
}
