//! What every command runs inside: the budget, and the progress line on a terminal.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressFinish};
use sprague_core::{Budget, Limits};
use sysinfo::{MemoryRefreshKind, System};

use super::options::Common;

const QUIET_START: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);

pub struct Session {
    pub budget: Budget,
    pub json: bool,
    verbose: bool,
    progress: Progress,
}

/// The stretch of work that is going on, if any.
#[derive(Clone, Default)]
struct Progress(Arc<Mutex<Option<Stretch>>>);

struct Stretch {
    started: Instant,
    /// Clears itself when dropped.
    line: Option<ProgressBar>,
}

impl Progress {
    fn stretch(&self) -> MutexGuard<'_, Option<Stretch>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn redraw(&self, positions: u64) {
        let mut stretch = self.stretch();
        let Some(stretch) = stretch.as_mut().filter(|stretch| stretch.started.elapsed() > QUIET_START) else { return };
        let line = stretch.line.get_or_insert_with(|| ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear));
        line.set_message(format!("{} positions in {} s", HumanCount(positions), stretch.started.elapsed().as_secs()));
        line.tick();
    }
}

impl Session {
    pub fn new(common: &Common) -> Self {
        let threads = common.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let memory = common.memory.unwrap_or_else(|| machine_memory() / 2);
        let budget = Budget::new(Limits { memory, time: common.time, threads: threads.min(Limits::MAX_THREADS) });
        let session = Self { budget, json: common.json, verbose: common.verbose, progress: Progress::default() };
        if io::stderr().is_terminal() {
            session.start_progress();
            let (progress, budget) = (session.progress.clone(), session.budget.clone());
            thread::spawn(move || show_progress(&progress, &budget));
        }
        session
    }

    /// Lets the progress line appear again, for a further stretch of work.
    pub fn start_progress(&self) {
        *self.progress.stretch() = Some(Stretch { started: Instant::now(), line: None });
    }

    /// Clears the progress line. Call it before printing.
    pub fn end_progress(&self) {
        *self.progress.stretch() = None;
    }

    pub fn close(&self) {
        self.end_progress();
        for note in self.budget.take_notes().iter().filter(|_| self.verbose) {
            let _ = writeln!(io::stderr(), "method: {note}");
        }
    }
}

fn show_progress(progress: &Progress, budget: &Budget) {
    loop {
        thread::sleep(REDRAW);
        if budget.positions() > 0 {
            progress.redraw(budget.positions());
        }
    }
}

fn machine_memory() -> u64 {
    let Ok(mut system) = System::new() else { return Limits::default().memory };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    system.cgroup_limits().map_or(system.total_memory(), |cgroup| cgroup.total_memory)
}
