//! Counting memory and work against the budget.

use std::ops::{Deref, DerefMut};

use sprague_core::{Budget, Reservation, Result};

use crate::hardware::prefer_huge_pages;

/// A vector whose capacity counts against the memory limit.
pub struct Tracked<T> {
    items: Vec<T>,
    reservation: Reservation,
}

impl<T: Copy> Tracked<T> {
    pub fn new(budget: &Budget) -> Self {
        Self { items: Vec::new(), reservation: budget.reservation() }
    }

    pub fn filled(item: T, length: usize, budget: &Budget) -> Result<Self> {
        let mut reservation = budget.reservation();
        reservation.resize((length as u64).saturating_mul(size_of::<T>() as u64))?;
        let items = vec![item; length];
        prefer_huge_pages(&items);
        Ok(Self { items, reservation })
    }

    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        if self.items.capacity() - self.items.len() < more { self.grow(more) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, more: usize) -> Result<()> {
        let length = self.items.len();
        let capacity = (length + more).max(length + length / 4 + 16);
        self.reservation.resize((capacity * size_of::<T>()) as u64)?;
        self.items.reserve_exact(capacity - length);
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<()> {
        self.reserve(1)?;
        self.items.push(item);
        Ok(())
    }

    #[inline]
    pub fn extend(&mut self, items: &[T]) -> Result<()> {
        self.reserve(items.len())?;
        self.items.extend_from_slice(items);
        Ok(())
    }

    #[inline]
    pub fn resize(&mut self, length: usize, item: T) -> Result<()> {
        self.reserve(length.saturating_sub(self.items.len()))?;
        self.items.resize(length, item);
        Ok(())
    }

    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub fn truncate(&mut self, length: usize) {
        self.items.truncate(length);
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }

    /// Empties it, and gives its memory back if that is much.
    pub fn release(&mut self) {
        const KEPT_BYTES: u64 = 1 << 16;
        self.items.clear();
        if self.reservation.bytes() > KEPT_BYTES && self.reservation.resize(0).is_ok() {
            self.items = Vec::new();
        }
    }
}

impl<T> Deref for Tracked<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Tracked<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// Reports progress in batches, since each report reads the clock.
pub struct Meter {
    budget: Budget,
    positions: u64,
    work: u64,
    next_report: u64,
}

impl Meter {
    const BATCH: u64 = 1 << 15;
    const WORK_PER_POSITION: u64 = 16;

    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), positions: 0, work: 0, next_report: 0 }
    }

    /// All the work so far, in about the time that one word of a move takes.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Counts positions as searched, and the words of their moves.
    #[inline]
    pub fn spend(&mut self, positions: usize, words: usize) -> Result<()> {
        self.positions += positions as u64;
        self.work += words as u64 + positions as u64 * Self::WORK_PER_POSITION;
        if self.work < self.next_report {
            return Ok(());
        }
        self.budget.advance(std::mem::take(&mut self.positions))?;
        self.next_report = self.work + Self::BATCH;
        Ok(())
    }
}
