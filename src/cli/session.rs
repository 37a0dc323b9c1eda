//! What every command runs inside: the budget, and the progress line on a terminal.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::thread;
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressFinish};
use sprague_core::{Budget, Limits};
use sysinfo::{MemoryRefreshKind, System};

use super::options::Common;

/// More threads than this only get in each other's way.
const MAX_THREADS: usize = 256;
const QUIET_START: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);

pub struct Session {
    pub budget: Budget,
    pub json: bool,
    verbose: bool,
    progress: ProgressBar,
}

impl Session {
    pub fn new(common: &Common) -> Self {
        let threads = common.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let memory = common.memory.unwrap_or_else(|| machine_memory() / 2);
        let budget = Budget::new(Limits { memory, time: common.time, threads: threads.min(MAX_THREADS) });
        let progress = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        if io::stderr().is_terminal() {
            let (progress, budget) = (progress.clone(), budget.clone());
            thread::spawn(move || show_progress(&progress, &budget));
        }
        Self { budget, json: common.json, verbose: common.verbose, progress }
    }

    /// Clears the progress line for good. Call it before printing.
    pub fn end_progress(&self) {
        self.progress.finish_and_clear();
    }

    pub fn close(&self) {
        self.end_progress();
        for note in self.budget.take_notes().iter().filter(|_| self.verbose) {
            let _ = writeln!(io::stderr(), "method: {note}");
        }
    }
}

fn show_progress(progress: &ProgressBar, budget: &Budget) {
    thread::sleep(QUIET_START);
    while !progress.is_finished() {
        if budget.positions() > 0 {
            progress.set_message(format!(
                "{} positions in {} s",
                HumanCount(budget.positions()),
                budget.elapsed().as_secs()
            ));
            progress.tick();
        }
        thread::sleep(REDRAW);
    }
}

fn machine_memory() -> u64 {
    let Ok(mut system) = System::new() else { return Limits::default().memory };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    system.cgroup_limits().map_or(system.total_memory(), |cgroup| cgroup.total_memory)
}
