//! Standard output for a table, which starts while the search still shows its progress.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use sprague_core::Outcome;

use crate::cli::session::Session;

const LOSS: Style = AnsiColor::Red.on_default().bold();
const DRAW: Style = AnsiColor::Cyan.on_default();
const HEADING: Style = Style::new().dimmed();

pub struct Screen<'a> {
    buffer: BufWriter<Stdout<'a>>,
    coloured: bool,
    /// In characters, on a terminal.
    pub width: Option<usize>,
}

impl<'a> Screen<'a> {
    pub fn new(session: &'a Session) -> Self {
        let is_terminal = io::stdout().is_terminal();
        Self {
            buffer: BufWriter::with_capacity(1 << 16, Stdout { in_the_way: is_terminal.then_some(session) }),
            coloured: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            width: console::Term::stdout().size_checked().map(|(_, columns)| columns.into()),
        }
    }

    pub fn number(&mut self, number: impl itoa::Integer) -> io::Result<()> {
        self.write_all(itoa::Buffer::new().format(number).as_bytes())
    }

    pub fn heading(&mut self, text: impl Display) -> io::Result<()> {
        self.styled(HEADING, text)
    }

    /// Writes text in the colour of an outcome.
    pub fn marked(&mut self, outcome: Outcome, text: impl Display) -> io::Result<()> {
        match outcome {
            Outcome::Win => write!(self, "{text}"),
            Outcome::Loss => self.styled(LOSS, text),
            Outcome::Draw => self.styled(DRAW, text),
        }
    }

    fn styled(&mut self, style: Style, text: impl Display) -> io::Result<()> {
        let style = if self.coloured { style } else { Style::new() };
        write!(self, "{style}{text}{style:#}")
    }
}

impl Write for Screen<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.buffer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer.flush()
    }
}

struct Stdout<'a> {
    /// The session whose progress line must go before anything is written.
    in_the_way: Option<&'a Session>,
}

impl Write for Stdout<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(session) = self.in_the_way.take() {
            session.end_progress();
        }
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
