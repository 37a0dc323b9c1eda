//! The two ways in which a question goes unanswered.

/// Why there is no answer. The message says where, why and what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input or the rules are wrong.
    #[error("{0}")]
    Input(String),
    /// The question is sound, but its answer lies past a limit.
    #[error("{0}")]
    Limit(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The same kind of error, with its message rewritten.
    #[doc(hidden)]
    pub fn reworded(self, reword: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Input(message) => Self::Input(reword(message)),
            Self::Limit(message) => Self::Limit(reword(message)),
        }
    }
}

/// The known name that `typed` is most likely a misspelling of.
pub fn near_miss<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let tolerance = (typed.len() / 3).clamp(1, 3);
    known
        .into_iter()
        .filter(|name| name.len().abs_diff(typed.len()) <= tolerance)
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance && distance < typed.len())
        .min()
        .map(|(_, name)| name)
}

/// A user's text in backticks, shortened and with invisible characters made visible.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    let mut characters = text.chars();
    let visible = |c: char| if "'\"\\".contains(c) { c.to_string() } else { c.escape_debug().to_string() };
    let head: String = characters.by_ref().take(SHOWN).map(visible).collect();
    let rest = if characters.next().is_some() { "..." } else { "" };
    format!("`{head}{rest}`")
}
