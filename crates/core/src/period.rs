//! What is known about how the values of a game of one heap repeat.

/// g(n + period) = g(n) + saltus for every n >= preperiod, with the least such period and preperiod.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repetition {
    pub period: u64,
    pub preperiod: u64,
    pub saltus: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Period {
    /// A theorem applies, and its whole condition was checked.
    Proved {
        repetition: Repetition,
        theorem: String,
    },
    /// Only seen.
    Conjectured(Repetition),
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PeriodSearch {
    pub period: Period,
    /// How many values were computed, from heap 0.
    pub checked: u64,
    /// The greatest of them.
    pub largest: u64,
}
