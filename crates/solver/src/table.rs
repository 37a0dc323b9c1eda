//! A hash table from one-word keys to small values.

use sprague_core::{Budget, Result};

use crate::account::Tracked;
use crate::hardware::prefetch;

/// The two halves of a key, and its value. A key of zero marks an empty slot.
type Entry = [u32; 3];

/// Open addressing, so that a lookup touches one cache line, which can be fetched ahead.
pub struct Table {
    entries: Tracked<Entry>,
    count: usize,
    budget: Budget,
}

fn key_of(entry: &Entry) -> u64 {
    u64::from(entry[0]) | u64::from(entry[1]) << 32
}

impl Table {
    pub fn new(budget: &Budget) -> Self {
        Self { entries: Tracked::new(budget), count: 0, budget: budget.clone() }
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        let mixed = (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((u128::from(mixed) * self.entries.len() as u128) >> 64) as usize
    }

    /// The slot that holds the key, or the empty one where it belongs.
    #[inline]
    fn slot(&self, key: u64) -> usize {
        let mut slot = self.home(key);
        while self.entries.get(slot).map(key_of).is_some_and(|held| held != key && held != 0) {
            slot = if slot + 1 == self.entries.len() { 0 } else { slot + 1 };
        }
        slot
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.entries.as_ptr().wrapping_add(self.home(key)));
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<u32> {
        self.entries.get(self.slot(key)).filter(|entry| key_of(entry) == key).map(|entry| entry[2])
    }

    /// The key must not be zero.
    #[inline]
    pub fn insert(&mut self, key: u64, value: u32) -> Result<()> {
        if self.count * 5 >= self.entries.len() * 3 {
            self.rebuild((self.entries.len() * 2).max(64), |_, _| true)?;
        }
        self.put([key as u32, (key >> 32) as u32, value]);
        Ok(())
    }

    #[inline]
    fn put(&mut self, entry: Entry) {
        let slot = self.slot(key_of(&entry));
        self.count += usize::from(key_of(&self.entries[slot]) == 0);
        self.entries[slot] = entry;
    }

    pub fn retain(&mut self, keep: impl FnMut(u64, u32) -> bool) -> Result<()> {
        self.rebuild(self.entries.len(), keep)
    }

    #[cold]
    fn rebuild(&mut self, slots: usize, mut keep: impl FnMut(u64, u32) -> bool) -> Result<()> {
        let old = std::mem::replace(&mut self.entries, Tracked::filled([0; 3], slots, &self.budget)?);
        self.count = 0;
        for entry in old.iter().filter(|entry| key_of(entry) != 0 && keep(key_of(entry), entry[2])) {
            self.put(*entry);
        }
        Ok(())
    }
}
