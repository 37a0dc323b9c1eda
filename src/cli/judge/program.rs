//! Runs the judged program, which may hang, flood its output or stop reading.

use std::ffi::OsString;
use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use sprague_core::error::quoted;
use sprague_core::{Budget, Error, Result};

use super::family::Family;
use super::report::{Fault, Verdict};

const MAX_OUTPUT_BYTES: usize = 4 << 20;
const KEPT_ERROR_BYTES: usize = 1000;
/// How often a silent program is looked at.
const TICK: Duration = Duration::from_millis(5);
/// How long a program's pipes may stay open once it has ended, or it may take to end once its game is over.
const GRACE: Duration = Duration::from_millis(200);

pub struct Program {
    words: Vec<OsString>,
    timeout: Duration,
    budget: Budget,
    family: Family,
}

impl Program {
    /// `words` is not empty.
    pub fn new(words: Vec<OsString>, timeout: Duration, budget: &Budget) -> Self {
        // The program has a process group of its own, which Ctrl-C does not reach: the judge must live to end it.
        let interrupted = budget.clone();
        let _ = ctrlc::set_handler(move || interrupted.interrupt());
        Self { words, timeout, budget: budget.clone(), family: Family::new() }
    }

    pub fn start(&self) -> Result<Running<'_>> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = self.family.start(&mut command).map_err(|error| {
            Error::Input(format!(
                "cannot run {}: {error}; after `--`, write a command such as ./solution or python3 solution.py",
                quoted(&self.words[0].to_string_lossy())
            ))
        })?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else { unreachable!("all three are piped") };

        // Each pipe has a thread, so that none of them can block the judge.
        let (input, to_write) = mpsc::channel::<String>();
        thread::spawn(move || to_write.iter().try_for_each(|text| stdin.write_all(text.as_bytes())));
        let (printed, output) = mpsc::sync_channel(4);
        thread::spawn(move || chunks(stdout).try_for_each(|chunk| printed.send(chunk)));
        let (complained, errors) = mpsc::channel();
        thread::spawn(move || complained.send(last_bytes(stderr)));
        let (input, unread, time_left) = (Some(input), Vec::new(), self.timeout);
        Ok(Running { program: self, child, input, output, errors, unread, time_left, ended: None })
    }
}

fn chunks(mut pipe: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut buffer = vec![0; 1 << 14];
    std::iter::from_fn(move || pipe.read(&mut buffer).ok().filter(|&read| read > 0).map(|read| buffer[..read].to_vec()))
}

fn last_bytes(pipe: impl Read) -> Vec<u8> {
    chunks(pipe).fold(Vec::new(), |mut kept, chunk| {
        kept.extend(chunk);
        kept.drain(..kept.len().saturating_sub(KEPT_ERROR_BYTES));
        kept
    })
}

/// One run. Dropping it ends the program and all that it started.
pub struct Running<'a> {
    program: &'a Program,
    child: Child,
    input: Option<Sender<String>>,
    output: Receiver<Vec<u8>>,
    errors: Receiver<Vec<u8>>,
    unread: Vec<u8>,
    /// Only the time spent waiting for the program counts against it.
    time_left: Duration,
    ended: Option<ExitStatus>,
}

enum Heard {
    More,
    End(ExitStatus),
    TimeLimit,
    Flood,
}

impl Running<'_> {
    pub fn send(&mut self, text: String) {
        // A program that has stopped reading is judged by what it prints.
        let _ = self.input.as_ref().map(|input| input.send(text));
    }

    /// All that the program prints for this input.
    pub fn answer(&mut self, input: String) -> Result<Result<String, Fault>> {
        self.send(input);
        self.input = None;
        loop {
            match self.listen()? {
                Heard::More => {}
                Heard::End(status) if status.success() => {
                    return Ok(Ok(String::from_utf8_lossy(&self.unread).into_owned()));
                }
                ending => return Ok(Err(self.fault(ending))),
            }
        }
    }

    /// The next line that is not blank.
    pub fn line(&mut self) -> Result<Result<String, Fault>> {
        let mut searched = 0;
        loop {
            self.unread.drain(..self.unread.len() - self.unread.trim_ascii_start().len());
            if let Some(length) = self.unread[searched..].iter().position(|&byte| byte == b'\n') {
                let line: Vec<u8> = self.unread.drain(..searched + length).collect();
                return Ok(Ok(String::from_utf8_lossy(line.trim_ascii_end()).into_owned()));
            }
            searched = self.unread.len();
            match self.listen()? {
                Heard::More => {}
                Heard::End(status) if status.success() && !self.unread.is_empty() => self.unread.push(b'\n'),
                ending => return Ok(Err(self.fault(ending))),
            }
        }
    }

    /// Ends the input, and leaves the program a moment to finish by itself.
    pub fn dismiss(&mut self) -> Result<()> {
        (self.input, self.time_left) = (None, GRACE);
        while let Heard::More = self.listen()? {}
        Ok(())
    }

    /// Ends the program, and gives the last of what it wrote to standard error.
    pub fn stderr(mut self) -> String {
        self.stop();
        String::from_utf8_lossy(&self.errors.recv_timeout(GRACE).unwrap_or_default()).into_owned()
    }

    fn listen(&mut self) -> Result<Heard> {
        loop {
            self.program.budget.check()?;
            let began = Instant::now();
            let received = self.output.recv_timeout(TICK);
            if self.ended.is_none() && received.is_err() {
                self.notice_end();
            }
            if self.ended.is_none() && received == Err(RecvTimeoutError::Disconnected) {
                thread::sleep(TICK / 20);
            }
            self.time_left = self.time_left.saturating_sub(began.elapsed());
            match (received, self.ended) {
                (Ok(_), _) if self.unread.len() > MAX_OUTPUT_BYTES => return Ok(Heard::Flood),
                (Ok(_), None) if self.time_left.is_zero() => return Ok(Heard::TimeLimit),
                (Ok(chunk), _) => {
                    self.unread.extend(chunk);
                    return Ok(Heard::More);
                }
                (Err(RecvTimeoutError::Disconnected), Some(status)) => return Ok(Heard::End(status)),
                (_, ended) if self.time_left.is_zero() => return Ok(ended.map_or(Heard::TimeLimit, Heard::End)),
                _ => {}
            }
        }
    }

    /// If the program has exited, its children are ended too, since they may hold its pipes open.
    fn notice_end(&mut self) {
        if let Ok(Some(status)) = self.child.try_wait() {
            self.program.family.end(&mut self.child);
            (self.ended, self.time_left) = (Some(status), self.time_left.max(GRACE) + GRACE);
        }
    }

    fn stop(&mut self) {
        if self.ended.is_none() {
            self.program.family.end(&mut self.child);
            self.ended = self.child.wait().ok();
        }
    }

    fn fault(&self, heard: Heard) -> Fault {
        let (verdict, reason) = match heard {
            Heard::End(status) if status.success() => (Verdict::Crashed, "the program exited before its move".into()),
            Heard::End(status) => (Verdict::Crashed, format!("the program ended with {status}")),
            Heard::TimeLimit => {
                let advice =
                    if self.input.is_some() { "; it must flush each move, and end it with a new line" } else { "" };
                let seconds = self.program.timeout.as_secs_f64();
                (Verdict::TimeLimit, format!("the program took more than the {seconds} s of --timeout{advice}"))
            }
            Heard::More | Heard::Flood => {
                (Verdict::WrongAnswer, format!("the program printed more than {} MiB", MAX_OUTPUT_BYTES >> 20))
            }
        };
        Fault::new(verdict, reason)
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.stop();
    }
}
