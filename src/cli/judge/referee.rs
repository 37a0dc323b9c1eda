//! Same Nim: the judge is the referee and player 2.

use itertools::Itertools;
use rand::Rng;
use sprague_core::Result;
use sprague_core::error::quoted;
use sprague_founding::same::cases::{Plan, SUBTASKS, Subtask};
use sprague_founding::same::{Move, Table};

use super::Draw;
use super::program::{Program, Running};
use super::report::{Fault, Report, SubtaskReport, Verdict};

/// Plays one subtask or all of them. Each ends at its first failure.
pub fn judge(only: Option<u8>, draw: Draw, program: &Program) -> Result<Report> {
    let subtasks = SUBTASKS.iter().filter(|subtask| only.is_none_or(|only| only == subtask.number)).collect_vec();
    let samples = subtasks.iter().filter(|subtask| subtask.is_sample()).count();
    let (drawn, sharers) = (draw.cases - samples, (subtasks.len() - samples).max(1));
    let mut report = Report::default();
    for (index, subtask) in subtasks.into_iter().enumerate() {
        let share = drawn / sharers + usize::from(index < drawn % sharers);
        let (passed, fault) = play_subtask(subtask, share, draw, program)?;
        let score = if fault.verdict == Verdict::Accepted { subtask.score } else { 0 };
        report.subtasks.push(SubtaskReport { subtask: subtask.number, verdict: fault.verdict, passed, score });
        report.passed += passed;
        *report.score.get_or_insert(0) += score;
        if report.fault.verdict == Verdict::Accepted {
            report.fault = fault;
        }
    }
    Ok(report)
}

fn play_subtask(subtask: &Subtask, games: usize, draw: Draw, program: &Program) -> Result<(usize, Fault)> {
    let mut rng = draw.rng(subtask.number.into());
    let plans = subtask.plans(games, &mut rng);
    for (won, plan) in plans.iter().enumerate() {
        let mut game = Game { table: Table::start(&plan.start)?, moves: Vec::new(), sent: String::new() };
        let mut running = program.start()?;
        let ending = game.play(plan, &mut running, &mut rng)?;
        running.dismiss()?;
        if let Some(fault) = ending {
            let (transcript, stderr) = (transcript(plan, &game.moves)?, running.stderr());
            return Ok((won, Fault { transcript, stderr, failing_input: Some(game.sent), ..fault }));
        }
    }
    Ok((plans.len(), Fault::default()))
}

struct Game {
    table: Table,
    moves: Vec<Move>,
    sent: String,
}

impl Game {
    /// Plays to the end. There is no fault if the program wins.
    fn play(&mut self, plan: &Plan, running: &mut Running, rng: &mut impl Rng) -> Result<Option<Fault>> {
        let mut header = Some(format!("{}\n{}", plan.start.len(), self.piles_line()));
        while self.table.has_move() {
            let text = header.take().unwrap_or_default() + &self.piles_line();
            self.sent += &text;
            running.send(text);
            if let Some(fault) = running.line()?.map_or_else(Some, |reply| self.take_reply(&reply)) {
                return Ok(Some(fault));
            }
            let Some(reply) = plan.reply(&self.table, &self.moves, rng) else { return Ok(None) };
            self.table.play(reply)?;
            self.moves.push(reply);
        }
        Ok(Some(Fault::new(Verdict::Lost, "the program has no valid move left".into())))
    }

    fn piles_line(&self) -> String {
        let (mut line, mut digits) = (String::new(), itoa::Buffer::new());
        for &size in self.table.piles() {
            line.extend([digits.format(size), " "]);
        }
        line.pop();
        line + "\n"
    }

    fn take_reply(&mut self, reply: &str) -> Option<Fault> {
        let pair = reply.split_whitespace().map(str::parse).collect_tuple();
        let played = match pair {
            Some((Ok(pile), Ok(stones))) => {
                let chosen = self.table.move_of_pair(pile, stones);
                chosen.and_then(|chosen| self.table.play(chosen).map(|()| chosen)).map_err(|error| error.to_string())
            }
            _ => Err("a move is a line of two numbers: the pile and the stones, or `0 0` to pass".into()),
        };
        let (verdict, cause) = match played {
            Ok(chosen) => {
                self.moves.push(chosen);
                return None;
            }
            Err(cause) if self.table.may_take() => (Verdict::IllegalMove, cause),
            Err(_) => (Verdict::Lost, "only the pass, `0 0`, was valid".into()),
        };
        Some(Fault::new(verdict, format!("the program replied {}, but {cause}", quoted(reply))))
    }
}

fn transcript(plan: &Plan, moves: &[Move]) -> Result<Vec<String>> {
    /// With more piles than this, a move shows only the pile that it changed.
    const SHOWN_PILES: usize = 20;
    let mut table = Table::start(&plan.start)?;
    let mut lines = vec![format!("start: {}", plan.start.iter().format(" "))];
    for (&chosen, mover) in moves.iter().zip(["program", "judge"].into_iter().cycle()) {
        table.play(chosen)?;
        lines.push(match chosen {
            Move::Pass => format!("{mover}: pass"),
            Move::Take(take) if plan.start.len() > SHOWN_PILES => {
                format!("{mover}: {take}, leaving {} in it", table.piles()[take.pile])
            }
            Move::Take(take) => format!("{mover}: {take}, leaving {}", table.piles().iter().format(" ")),
        });
    }
    Ok(lines)
}
