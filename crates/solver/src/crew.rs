//! Threads that work beside the calling one.

use std::thread::{Builder, scope};
use std::time::Duration;

use sprague_core::{Budget, Error, Result};

use crate::walk::{Ending, Walk};

/// Rules may recurse as deeply on these threads as on a main one.
const STACK_BYTES: usize = 8 << 20;

/// Runs `lead` while each of `jobs` has a thread. Then every check of the budget fails until the jobs have ended.
pub fn with_crew<T, U: Send>(
    budget: &Budget,
    jobs: impl Iterator<Item = impl FnOnce() -> U + Send>,
    lead: impl FnOnce() -> T,
) -> Result<T> {
    scope(|scope| {
        let crew: Vec<_> = jobs.map(|job| Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, job)).collect();
        let result = match crew.iter().find_map(|thread| thread.as_ref().err()) {
            Some(cause) => {
                drop(lead);
                Err(Error::Limit(format!("cannot start a thread: {cause}; lower --threads")))
            }
            None => Ok(lead()),
        };
        budget.trial(Duration::ZERO, 0, || {
            for thread in crew.into_iter().flatten() {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
        });
        result
    })
}

/// Runs `lead` while every other thread that the budget allows runs `help` with a helper's walk.
///
/// Helpers search from the same root in orders of their own, and share what they find. Nobody waits,
/// a value is the same whoever finds it, and a helper that meets trouble just stops.
pub fn with_helpers<T>(
    budget: &Budget,
    help: impl Fn(&mut Walk) -> Result<Ending> + Sync,
    lead: impl FnOnce() -> T,
) -> Result<T> {
    let help = &help;
    let jobs = (1..budget.limits().threads).map(|seed| move || drop(help(&mut Walk::for_helper(seed as u64, budget))));
    with_crew(budget, jobs, lead)
}
