//! Judging a program that reads its whole input and prints its answers.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::path::Path;
use std::time::{Duration, Instant};

use itertools::Itertools;
use sprague_core::Result;
use sprague_core::error::quoted;

use super::program::Program;
use super::report::{Fault, Report, Verdict};
use crate::cli::output::NewFiles;

const SHRINK_RUNS: usize = 400;
const SHRINK_TIME: Duration = Duration::from_secs(10);

/// Questions with known answers, grouped into runs of the program.
pub trait Problem {
    type Question: Clone;

    const IGNORES_CASE: bool = false;

    fn run_count(&self) -> usize;

    /// The questions of one run, the same each time. Later runs have larger ones.
    fn run(&self, index: usize) -> Result<Vec<Self::Question>>;

    /// How many cases a run counts as.
    fn case_count(&self, _run: &[Self::Question]) -> usize {
        1
    }

    fn input(&self, run: &[Self::Question]) -> String;

    fn answer(&self, question: &Self::Question) -> Result<String>;

    /// Questions that are smaller than this one, the boldest first.
    fn smaller(&mut self, question: &Self::Question) -> Result<Vec<Self::Question>>;

    /// The words that `solve` takes for the question, after the game.
    fn position(&self, question: &Self::Question) -> String;
}

fn answers<P: Problem>(problem: &P, run: &[P::Question]) -> Result<Vec<String>> {
    run.iter().map(|question| problem.answer(question)).collect()
}

fn as_lines(answers: &[String]) -> String {
    answers.iter().flat_map(|answer| [answer, "\n"]).collect()
}

/// Writes each run as a numbered `.in` and `.ans` file.
pub fn save(problem: &impl Problem, folder: &Path) -> Result<()> {
    let width = problem.run_count().to_string().len().max(2);
    let names = |index: usize| ["in", "ans"].map(|extension| format!("{:0width$}.{extension}", index + 1));
    let files = NewFiles::prepare(folder, (0..problem.run_count()).flat_map(names))?;
    for index in 0..problem.run_count() {
        let (run, [input, answer]) = (problem.run(index)?, names(index));
        files.write(&input, &problem.input(&run))?;
        files.write(&answer, &as_lines(&answers(problem, &run)?))?;
    }
    Ok(())
}

pub fn judge(problem: &mut impl Problem, program: &Program) -> Result<Report> {
    let mut passed = 0;
    for index in 0..problem.run_count() {
        let run = problem.run(index)?;
        let count = problem.case_count(&run);
        if let Some(failure) = attempt(problem, program, run)? {
            return Ok(Report { fault: shrink(problem, program, failure)?.fault, passed, ..Report::default() });
        }
        passed += count;
    }
    Ok(Report { passed, ..Report::default() })
}

struct Failure<Q> {
    run: Vec<Q>,
    /// The question that was answered wrongly first, or else the last.
    suspect: usize,
    fault: Fault,
}

fn attempt<P: Problem>(problem: &P, program: &Program, run: Vec<P::Question>) -> Result<Option<Failure<P::Question>>> {
    let (input, answers) = (problem.input(&run), answers(problem, &run)?);
    let mut running = program.start()?;
    let (suspect, fault) = match running.answer(input.clone())? {
        Err(fault) => (run.len() - 1, fault),
        Ok(output) => match first_difference(&output, &answers, P::IGNORES_CASE) {
            Some((suspect, reason)) => (suspect, Fault::new(Verdict::WrongAnswer, reason)),
            None => return Ok(None),
        },
    };
    let position = (run.len() == 1).then(|| problem.position(&run[0]));
    let fault = Fault {
        failing_input: Some(input),
        expected: Some(as_lines(&answers)),
        position,
        stderr: running.stderr(),
        ..fault
    };
    Ok(Some(Failure { run, suspect, fault }))
}

/// Compares word by word, so that white space does not matter.
fn first_difference(output: &str, answers: &[String], ignores_case: bool) -> Option<(usize, String)> {
    let mut words = output.split_whitespace();
    for (index, answer) in answers.iter().enumerate() {
        let expected = answer.split_whitespace().join(" ");
        let printed = words.by_ref().take(answer.split_whitespace().count()).join(" ");
        if printed != expected && !(ignores_case && printed.to_lowercase() == expected.to_lowercase()) {
            let printed = if printed.is_empty() { "nothing".into() } else { quoted(&printed) };
            let which = if answers.len() == 1 { "the answer".into() } else { format!("answer {}", index + 1) };
            return Some((index, format!("{which} is {}, but the program printed {printed}", quoted(&expected))));
        }
    }
    words.next().map(|more| (answers.len() - 1, format!("the program printed {} after the last answer", quoted(more))))
}

/// The smallest run that a bounded search finds to fail in the same way.
fn shrink<P: Problem>(
    problem: &mut P,
    program: &Program,
    mut failure: Failure<P::Question>,
) -> Result<Failure<P::Question>> {
    // Every failing try of a slow program would take the whole timeout.
    let most_runs =
        if failure.fault.verdict == Verdict::TimeLimit { usize::from(failure.run.len() > 1) } else { SHRINK_RUNS };
    let (began, mut tried) = (Instant::now(), HashSet::new());
    // After a success the search goes on from the same place, since the candidates before it have just failed.
    let mut resume = 0;
    'smaller: loop {
        let mut candidates = smaller_runs(problem, &failure)?.into_iter().enumerate().collect_vec();
        let skipped = resume.min(candidates.len());
        candidates.rotate_left(skipped);
        for (place, run) in candidates {
            if tried.len() >= most_runs || began.elapsed() > SHRINK_TIME {
                break;
            }
            if !tried.insert(tried.hasher().hash_one(problem.input(&run))) {
                continue;
            }
            if let Some(smaller) =
                attempt(problem, program, run)?.filter(|it| it.fault.verdict == failure.fault.verdict)
            {
                resume = if smaller.run.len() < failure.run.len() { 0 } else { place };
                failure = smaller;
                continue 'smaller;
            }
        }
        return Ok(failure);
    }
}

fn smaller_runs<P: Problem>(problem: &mut P, failure: &Failure<P::Question>) -> Result<Vec<Vec<P::Question>>> {
    const FEW: usize = 3;
    let (run, suspect) = (&failure.run, failure.suspect);
    let mut runs = Vec::new();
    if run.len() > 1 {
        // A program that forgets to reset its state needs the question before, too.
        let parts = [suspect..suspect + 1, suspect.saturating_sub(1)..suspect + 1, 0..suspect + 1, 0..run.len() / 2];
        let parts = parts.into_iter().chain([run.len() / 2..run.len(), 1..run.len(), 0..run.len() - 1]);
        runs.extend(parts.filter(|part| part.len() < run.len()).map(|part| run[part].to_vec()));
    }
    if run.len() <= FEW {
        for (index, question) in run.iter().enumerate() {
            let replaced = |smaller| [&run[..index], &[smaller], &run[index + 1..]].concat();
            runs.extend(problem.smaller(question)?.into_iter().map(replaced));
        }
    }
    Ok(runs)
}
