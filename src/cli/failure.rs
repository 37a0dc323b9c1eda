//! How a command ends, and the exit code of each ending.

use std::io::{self, Write};
use std::process::ExitCode;

use sprague_core::Error;

pub type Finish = Result<(), Failure>;

#[derive(Debug)]
pub enum Failure {
    /// A claim or a judged program is wrong, and the output has said so.
    Refuted,
    Unanswered(Error),
    /// Standard output could not be written.
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Unanswered(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

pub fn exit_code(finish: Finish) -> ExitCode {
    let (code, message) = match finish {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Failure::Refuted) => return ExitCode::from(1),
        Err(Failure::Output(error)) => (2, format!("cannot write the output: {error}")),
        Err(Failure::Unanswered(Error::Limit(message))) => (3, message),
        Err(Failure::Unanswered(error)) => (2, error.to_string()),
    };
    // With standard error gone too, the exit code is all that is left to say.
    let _ = writeln!(io::stderr(), "error: {message}");
    ExitCode::from(code)
}
