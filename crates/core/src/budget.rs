//! The memory, time and threads that a run may use, and how far it has come.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{Error, Result};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// In bytes.
    pub memory: u64,
    pub time: Option<Duration>,
    pub threads: usize,
}

impl Limits {
    /// More threads than this only get in each other's way.
    pub const MAX_THREADS: usize = 256;
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory: 4 << 30, time: None, threads: 1 }
    }
}

/// A handle on the limits of one run. Clones share one account.
#[derive(Clone, Debug)]
pub struct Budget(Arc<Account>);

#[derive(Debug)]
struct Account {
    limits: Limits,
    started: Instant,
    /// Nanoseconds that do not count as time spent.
    waited: AtomicU64,
    reserved: AtomicU64,
    positions: AtomicU64,
    interrupted: AtomicBool,
    /// Nanoseconds from `started`, and the count of positions, at which the current trial ends.
    trial_deadline: AtomicU64,
    trial_positions: AtomicU64,
    notes: Mutex<Vec<String>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Limits::default())
    }
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self(Arc::new(Account {
            limits,
            started: Instant::now(),
            waited: AtomicU64::new(0),
            reserved: AtomicU64::new(0),
            positions: AtomicU64::new(0),
            interrupted: AtomicBool::new(false),
            trial_deadline: AtomicU64::new(u64::MAX),
            trial_positions: AtomicU64::new(u64::MAX),
            notes: Mutex::default(),
        }))
    }

    pub fn limits(&self) -> Limits {
        self.0.limits
    }

    pub fn elapsed(&self) -> Duration {
        self.0.started.elapsed().saturating_sub(Duration::from_nanos(self.0.waited.load(Relaxed)))
    }

    /// Runs `wait`, such as for a person's reply, without counting the time that it takes.
    pub fn off_the_clock<T>(&self, wait: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = wait();
        self.0.waited.fetch_add(nanoseconds(started.elapsed()), Relaxed);
        result
    }

    /// Fails once the work must stop. It reads the clock, so call it about every millisecond.
    pub fn check(&self) -> Result<()> {
        let account = &*self.0;
        let elapsed = self.elapsed();
        if account.interrupted.load(Relaxed) {
            return Err(Error::Limit("interrupted".into()));
        }
        if let Some(time) = account.limits.time.filter(|&time| elapsed > time) {
            return Err(Error::Limit(format!(
                "the time limit of {} s was reached: raise --time, or ask about a smaller position",
                time.as_secs_f64()
            )));
        }
        if nanoseconds(elapsed) > account.trial_deadline.load(Relaxed)
            || self.positions() > account.trial_positions.load(Relaxed)
        {
            return Err(Error::Limit("the search outgrew its share of the work".into()));
        }
        Ok(())
    }

    /// Counts positions as searched, for the progress display, then checks the limits.
    pub fn advance(&self, positions: u64) -> Result<()> {
        self.0.positions.fetch_add(positions, Relaxed);
        self.check()
    }

    pub fn positions(&self) -> u64 {
        self.0.positions.load(Relaxed)
    }

    /// Makes every later check fail.
    pub fn interrupt(&self) {
        self.0.interrupted.store(true, Relaxed);
    }

    /// Runs `work` with at most this much more time and this many more positions.
    pub fn trial<T>(&self, time: Duration, positions: u64, work: impl FnOnce() -> T) -> T {
        let account = &*self.0;
        let deadline = nanoseconds(self.elapsed().saturating_add(time));
        let ceiling = self.positions().saturating_add(positions);
        let outer_deadline = account.trial_deadline.fetch_min(deadline, Relaxed);
        let outer_ceiling = account.trial_positions.fetch_min(ceiling, Relaxed);
        let result = work();
        account.trial_deadline.store(outer_deadline, Relaxed);
        account.trial_positions.store(outer_ceiling, Relaxed);
        result
    }

    /// An empty claim on memory. Resize it before each allocation that it stands for.
    pub fn reservation(&self) -> Reservation {
        Reservation { budget: self.clone(), bytes: 0 }
    }

    pub fn memory_left(&self) -> u64 {
        self.0.limits.memory.saturating_sub(self.0.reserved.load(Relaxed))
    }

    /// Records a choice of method and its reason, for `--verbose`.
    pub fn note(&self, note: impl Into<String>) {
        const KEPT: usize = 100;
        let (note, mut notes) = (note.into(), self.notes());
        if notes.len() < KEPT && !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes())
    }

    fn notes(&self) -> MutexGuard<'_, Vec<String>> {
        self.0.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn nanoseconds(time: Duration) -> u64 {
    u64::try_from(time.as_nanos()).unwrap_or(u64::MAX)
}

/// Memory counted against the budget until this is dropped.
#[derive(Debug)]
pub struct Reservation {
    budget: Budget,
    bytes: u64,
}

impl Reservation {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn grow(&mut self, bytes: u64) -> Result<()> {
        self.resize(self.bytes.saturating_add(bytes))
    }

    /// Changes the claim, or fails and leaves it as it was.
    pub fn resize(&mut self, bytes: u64) -> Result<()> {
        let account = &*self.budget.0;
        let memory = account.limits.memory;
        let replace = |total: u64| (total - self.bytes).checked_add(bytes).filter(|&new| new <= memory);
        match account.reserved.fetch_update(Relaxed, Relaxed, replace) {
            Ok(_) => {
                self.bytes = bytes;
                Ok(())
            }
            Err(_) => Err(Error::Limit(format!(
                "the memory limit of {} was reached: raise --memory, or ask about a smaller position",
                size(memory)
            ))),
        }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.budget.0.reserved.fetch_sub(self.bytes, Relaxed);
    }
}

/// A count of bytes as `--memory` takes it.
pub fn size(bytes: u64) -> String {
    match bytes {
        0..0x10_0000 => format!("{}K", bytes >> 10),
        _ if bytes.is_multiple_of(1 << 30) => format!("{}G", bytes >> 30),
        _ => format!("{}M", bytes >> 20),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_is_not_time_spent() {
        let (started, budget, wait) = (Instant::now(), Budget::default(), Duration::from_millis(20));
        budget.off_the_clock(|| std::thread::sleep(wait));
        assert!(budget.elapsed() + wait <= started.elapsed());
    }
}
