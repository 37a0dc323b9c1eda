//! Opening any game, and solving its positions.

use std::fmt;
use std::time::{Duration, Instant};

use sprague_core::game::require_valid;
use sprague_core::{
    Budget, Datum, Detail, Error, Grundy, Limits, Outcome, Player, Position, Question, Result, Setting,
};
use sprague_games::Source;

/// How to open a game: its parameters, and the limits of the search.
#[derive(Clone, Debug, Default)]
pub struct Options {
    settings: Vec<String>,
    misere: bool,
    limits: Limits,
    time: Option<Duration>,
}

impl Options {
    /// Normal play with the game's own parameters, on one thread, in 4 GiB and with no time limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a parameter, with its value written as `--set` takes it: `5`, `"3,7"` or `"[(1,2),(3,4)]"`.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.settings.push(format!("{name}={value}"));
        self
    }

    /// Makes whoever cannot move the winner.
    #[must_use]
    pub fn misere(self) -> Self {
        Self { misere: true, ..self }
    }

    /// Limits the memory that the game's searches hold, in bytes.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.limits.memory = bytes;
        self
    }

    /// Lets a search use this many threads. The answer never depends on it.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.limits.threads = threads.clamp(1, Limits::MAX_THREADS);
        self
    }

    /// Limits the time of opening the game, and of each question to it.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Opens a built-in game such as `wythoff`, or a heap code such as `0.77`. It reads no file.
    ///
    /// # Errors
    /// [`Error::Input`] if the name or a parameter is wrong.
    pub fn open(&self, name: &str) -> Result<Game, Error> {
        self.open_source(&Source::Name(name.into()))
    }

    /// Compiles the text of a rule file.
    ///
    /// # Errors
    /// [`Error::Input`] shows the line of a fault in the rules; [`Error::Limit`] if loading them passes a limit.
    pub fn compile(&self, rules: &str) -> Result<Game, Error> {
        self.open_source(&Source::RuleFile { name: "rules".into(), text: rules.into() })
    }

    fn open_source(&self, source: &Source) -> Result<Game> {
        let settings = self.settings.iter().map(|setting| setting.parse()).collect::<Result<Vec<Setting>>>()?;
        let clock = Clock { budget: Budget::new(self.limits), time: self.time };
        let game = clock.time(|| source.open(&settings, self.misere, &clock.budget))?;
        Ok(Game { game, clock })
    }
}

/// Gives each call its own time limit, where the budget's own would run from the opening of the game.
struct Clock {
    budget: Budget,
    time: Option<Duration>,
}

impl Clock {
    fn time<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let Some(time) = self.time else { return work() };
        let began = Instant::now();
        self.budget.trial(time, u64::MAX, work).map_err(|error| match error {
            Error::Limit(_) if began.elapsed() >= time => {
                Error::Limit(format!("the time limit of {time:?} was reached"))
            }
            error => error,
        })
    }
}

/// A game that [`Options`] has opened. It remembers what it has searched, and stays usable after an error.
pub struct Game {
    game: Box<dyn sprague_core::Game>,
    clock: Clock,
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("parameters", &self.game.parameters()).finish_non_exhaustive()
    }
}

impl Game {
    /// How the position ends for `player`, who is to move. This may take less search than [`Self::solve`].
    ///
    /// # Errors
    /// [`Error::Input`] if the position is not one of the game or the rules fail on it, and [`Error::Limit`] if its
    /// answer lies past a limit.
    pub fn outcome(&mut self, position: &str, player: Player) -> Result<Outcome, Error> {
        let position = Position::parse(position, self.game.inputs())?;
        self.clock.time(|| {
            require_valid(&mut *self.game, &position)?;
            Ok(self.game.evaluate(&position, player, Detail::Outcome)?.outcome)
        })
    }

    /// The outcome for `player`, the Grundy value, and the winning moves, of which the first `max_moves` are listed.
    ///
    /// # Errors
    /// As for [`Self::outcome`].
    pub fn solve(&mut self, position: &str, player: Player, max_moves: usize) -> Result<Solution, Error> {
        let position = Position::parse(position, self.game.inputs())?;
        let solved = self.clock.time(|| self.game.solve(&position, Question { player, max_moves }))?;
        Ok(Solution {
            outcome: solved.verdict.outcome,
            grundy: solved.verdict.grundy,
            winning_move_count: solved.winning_move_count,
            winning_moves: solved.winning_moves.into_iter().map(Move).collect(),
        })
    }
}

/// All that is known of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    outcome: Outcome,
    grundy: Option<Grundy>,
    winning_move_count: u128,
    winning_moves: Vec<Move>,
}

impl Solution {
    /// How the game ends for the player to move.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The value in a sum of games. There is none in misère play, for players with different moves, or near a cycle.
    pub fn grundy(&self) -> Option<Grundy> {
        self.grundy
    }

    /// How many moves win, listed or not.
    pub fn winning_move_count(&self) -> u128 {
        self.winning_move_count
    }

    /// The first of the winning moves, ordered by their keys.
    pub fn winning_moves(&self) -> &[Move] {
        &self.winning_moves
    }
}

/// A move. It displays as a phrase for a person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move(sprague_core::Move);

impl Move {
    /// What `sprague solve --json` prints under this key of the move, such as `pile`, `take` or `to`.
    pub fn get(&self, key: &str) -> Option<&Datum> {
        self.0.keys.iter().find(|(name, _)| *name == key).map(|(_, datum)| datum)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.text)
    }
}
