//! The verdict, for programs and for people.

use std::fmt;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::cli::output::stdout;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    #[default]
    Accepted,
    WrongAnswer,
    IllegalMove,
    Lost,
    TimeLimit,
    Crashed,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Accepted => "accepted",
            Self::WrongAnswer => "wrong-answer",
            Self::IllegalMove => "illegal-move",
            Self::Lost => "lost",
            Self::TimeLimit => "time-limit",
            Self::Crashed => "crashed",
        })
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// How one run failed. The default is a run that did not.
#[derive(Debug, Default, Serialize)]
pub struct Fault {
    pub verdict: Verdict,
    pub failing_input: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// The failing position, as `solve` takes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub transcript: Vec<String>,
    /// The end of what the program wrote there.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
}

impl Fault {
    pub fn new(verdict: Verdict, reason: String) -> Self {
        Self { verdict, reason, ..Self::default() }
    }
}

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// The first one.
    #[serde(flatten)]
    pub fault: Fault,
    pub passed: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subtasks: Vec<SubtaskReport>,
}

#[derive(Debug, Serialize)]
pub struct SubtaskReport {
    pub subtask: u8,
    pub verdict: Verdict,
    pub passed: usize,
    pub score: u32,
}

impl Report {
    /// `cases` says where the cases came from.
    pub fn print(&self, cases: &str) -> io::Result<()> {
        let (mut out, fault) = (stdout(), &self.fault);
        let score = self.score.map(|score| format!(", score {score} of 100")).unwrap_or_default();
        writeln!(out, "{}: {} passed{score}\nCases: {cases}", fault.verdict, self.passed)?;
        for SubtaskReport { subtask, verdict, passed, score } in &self.subtasks {
            writeln!(out, "  subtask {subtask}: {verdict:12} {passed:3} won, score {score}")?;
        }
        if fault.verdict != Verdict::Accepted {
            writeln!(out, "\nFault: {}", fault.reason)?;
        }
        if let Some(position) = &fault.position {
            writeln!(out, "Position: {}", shortened(position))?;
        }
        let input = fault.failing_input.as_deref().filter(|_| fault.transcript.is_empty());
        section(&mut out, "Input", input.unwrap_or_default().lines().collect())?;
        section(&mut out, "Expected", fault.expected.as_deref().unwrap_or_default().lines().collect())?;
        section(&mut out, "The game", fault.transcript.iter().map(String::as_str).collect())?;
        section(&mut out, "The program's standard error", fault.stderr.lines().collect())?;
        out.flush()
    }
}

fn section(out: &mut impl Write, title: &str, lines: Vec<&str>) -> io::Result<()> {
    const AT_EACH_END: usize = 20;
    if !lines.is_empty() {
        writeln!(out, "\n{title}:")?;
    }
    let hidden = AT_EACH_END..lines.len().saturating_sub(AT_EACH_END);
    for (index, line) in lines.iter().enumerate() {
        if !hidden.contains(&index) {
            writeln!(out, "{}", shortened(line))?;
        } else if index == hidden.start {
            writeln!(out, "... ({} more lines, which --json prints)", hidden.len())?;
        }
    }
    Ok(())
}

/// The line, cut to a few rows of a terminal and with nothing in it that a terminal would obey.
fn shortened(line: &str) -> String {
    const SHOWN: usize = 400;
    let shown: String = line.chars().take(SHOWN).map(|c| if c.is_control() && c != '\t' { '?' } else { c }).collect();
    if line.chars().nth(SHOWN).is_some() { format!("{shown} ... (--json prints it all)") } else { shown }
}
