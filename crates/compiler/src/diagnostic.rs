//! Errors that point into a file: the line, the cause and the fix.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use sprague_core::Error;

/// A range of bytes in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub cause: String,
    pub help: Option<String>,
    pub span: Option<Span>,
    /// Whether a limit was reached, rather than a mistake made.
    pub is_limit: bool,
}

/// Boxed, so that results stay small on the paths that succeed.
pub type Diagnostic = Box<Problem>;
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

#[cold]
pub fn mistake(cause: impl Into<String>) -> Diagnostic {
    Box::new(Problem { cause: cause.into(), ..Problem::default() })
}

#[cold]
pub fn limit(cause: impl Into<String>) -> Diagnostic {
    Box::new(Problem { cause: cause.into(), is_limit: true, ..Problem::default() })
}

impl Problem {
    pub fn help(mut self: Box<Self>, help: impl Into<String>) -> Diagnostic {
        self.help = Some(help.into());
        self
    }

    /// Sets the place, unless a closer one is known.
    pub fn at(mut self: Box<Self>, span: Span) -> Diagnostic {
        self.span.get_or_insert(span);
        self
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        match error {
            Error::Limit(cause) => limit(cause),
            other => mistake(other.to_string()),
        }
    }
}

/// A file as its errors show it.
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// `note` says what was being asked of the file.
    pub fn report(&self, problem: &Problem, note: Option<&str>) -> Error {
        let title = Level::ERROR.no_name().primary_title(problem.cause.as_str());
        let mut group = Group::with_title(title);
        if let Some(span) = problem.span {
            let (first_line, range, mark) = self.excerpt(span);
            let snippet = Snippet::source(&self.text[range]).line_start(first_line).path(self.name.as_str());
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(mark)));
        }
        let in_file = problem.span.is_none().then(|| format!("in {}", self.name));
        let notes = note.into_iter().chain(in_file.as_deref()).map(|note| Level::NOTE.message(note));
        let group = group.elements(notes).elements(problem.help.iter().map(|help| Level::HELP.message(help.as_str())));
        let text = Renderer::plain().render(&[group]);
        if problem.is_limit { Error::Limit(text) } else { Error::Input(text) }
    }

    /// The number and the bytes of the line on which the span starts, and the span's share of that line.
    fn excerpt(&self, span: Span) -> (usize, std::ops::Range<usize>, std::ops::Range<usize>) {
        let start = self.text.floor_char_boundary(span.start.min(self.text.trim_end().len()));
        let line_start = self.text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = self.text[start..].find('\n').map_or(self.text.len(), |newline| start + newline);
        let end = self.text.floor_char_boundary(span.end.clamp(start, line_end));
        let number = 1 + self.text[..line_start].matches('\n').count();
        (number, line_start..line_end, start - line_start..end - line_start)
    }
}
