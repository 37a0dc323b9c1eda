//! What is known about states, each named by a key of one word.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use sprague_core::{Budget, Field, Reservation, Result};

use crate::account::Tracked;
use crate::table::Table;

/// Six bits that count the state's words, then the words, which share the other bits equally.
/// A state that does not fit is *spilled*: its key says where its bytes lie.
pub type Key = u64;

const PAYLOAD_BITS: u32 = 58;
const SPILLED: Key = 63 << PAYLOAD_BITS;

/// The bits for each word, by the count of words.
const WIDTHS: [u8; PAYLOAD_BITS as usize + 1] = {
    let mut widths = [0; PAYLOAD_BITS as usize + 1];
    let mut count = 1;
    while count < widths.len() {
        widths[count] = (PAYLOAD_BITS as usize / count) as u8;
        count += 1;
    }
    widths
};

/// An eighth of each word's range is for negative numbers.
const fn bias(width: u8) -> u64 {
    (1 << width) >> 3
}

/// The key of the state that is the one word 0.
const FIRST_HEAP: Key = 2 << PAYLOAD_BITS | bias(WIDTHS[1]);

#[inline]
fn pack(words: &[i64]) -> Option<Key> {
    let width = *WIDTHS.get(words.len())?;
    let (mut payload, mut used) = (0u64, 0);
    for &word in words {
        let digit = (word as u64).wrapping_add(bias(width));
        payload = payload << width | digit;
        used |= digit;
    }
    (used >> width == 0).then_some((words.len() as u64 + 1) << PAYLOAD_BITS | payload)
}

fn unpack(key: Key, words: &mut Vec<i64>) {
    let count = (key >> PAYLOAD_BITS) as usize - 1;
    let width = WIDTHS[count];
    let digit = |place: usize| key >> (place * usize::from(width)) & ((1 << width) - 1);
    words.extend((0..count).rev().map(|place| digit(place).wrapping_sub(bias(width)) as i64));
}

/// A value below `u32::MAX` for each state that has been solved.
pub struct Memo {
    /// With one row, and that one first, the row's length follows from the count of words: this is
    /// how many other fields there are.
    fields_after_row: Option<usize>,
    /// One more than the value of each small heap, or 0.
    heaps: Tracked<u32>,
    packed: Table,
    count: u64,
    spill: Spill,
}

impl Memo {
    /// For components with these fields. Give none for any other states.
    pub fn new(fields: &[Field], budget: &Budget) -> Self {
        let leads = |(first, rest): &(&Field, &[Field])| first.is_row() && !rest.iter().any(Field::is_row);
        Self {
            fields_after_row: fields.split_first().filter(leads).map(|(_, rest)| rest.len()),
            heaps: Tracked::new(budget),
            packed: Table::new(budget),
            count: 0,
            spill: Spill::new(budget),
        }
    }

    #[inline]
    pub fn key(&mut self, state: &[i64]) -> Result<Key> {
        match &state[usize::from(self.fields_after_row.is_some())..] {
            &[heap] if (heap as u64) < u64::from(u32::MAX) => Ok(FIRST_HEAP + heap as u64),
            words => pack(words).map_or_else(|| self.spill.intern(words), Ok),
        }
    }

    pub fn read_state(&self, key: Key, state: &mut Vec<i64>) {
        state.clear();
        state.extend(self.fields_after_row.map(|_| 0));
        if key >= SPILLED {
            self.spill.read(key, state);
        } else {
            unpack(key, state);
        }
        if let Some(others) = self.fields_after_row {
            state[0] = (state.len() - 1 - others) as i64;
        }
    }

    pub fn state(&self, key: Key) -> Vec<i64> {
        let mut state = Vec::new();
        self.read_state(key, &mut state);
        state
    }

    #[inline]
    pub fn prefetch(&self, key: Key) {
        self.packed.prefetch(key);
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<u32> {
        match self.heaps.get(heap_of(key)) {
            Some(held) => held.checked_sub(1),
            None if key >= SPILLED => self.spill.held(key).checked_sub(1),
            None => self.packed.get(key),
        }
    }

    #[inline]
    pub fn set(&mut self, key: Key, value: u32) -> Result<()> {
        self.count += 1;
        let heap = heap_of(key);
        if heap >= self.heaps.len() && (heap as u64) < 4 * self.count + 1024 {
            self.widen_heaps((heap + 1).next_power_of_two())?;
        }
        match self.heaps.get_mut(heap) {
            Some(held) => *held = value + 1,
            None if key >= SPILLED => self.spill.hold(key, value + 1),
            None => self.packed.insert(key, value)?,
        }
        Ok(())
    }

    #[cold]
    fn widen_heaps(&mut self, length: usize) -> Result<()> {
        let narrow = self.heaps.len();
        self.heaps.resize(length, 0)?;
        let moved =
            self.packed.retain(|key, value| self.heaps.get_mut(heap_of(key)).map(|held| *held = value + 1).is_none());
        moved.inspect_err(|_| self.heaps.truncate(narrow))
    }
}

/// The size of a state that is one heap; of any other state, a number past every table.
#[inline]
fn heap_of(key: Key) -> usize {
    usize::try_from(key.wrapping_sub(FIRST_HEAP)).unwrap_or(usize::MAX)
}

/// The states that fit no key, as records: a value and a length of four bytes each, then the words
/// in as few bytes as each needs.
struct Spill {
    records: Tracked<u8>,
    /// Where each record begins.
    index: HashTable<u64>,
    index_memory: Reservation,
    encoded: Vec<u8>,
}

impl Spill {
    const HEADER: usize = 8;

    fn new(budget: &Budget) -> Self {
        let (records, index_memory) = (Tracked::new(budget), budget.reservation());
        Self { records, index: HashTable::new(), index_memory, encoded: Vec::new() }
    }

    fn intern(&mut self, words: &[i64]) -> Result<Key> {
        self.encode(words);
        let hash = |bytes: &[u8]| FixedState::default().hash_one(bytes);
        let (wanted, records) = (hash(&self.encoded), &mut self.records);
        if let Some(start) = self.index.find(wanted, |&start| body(records, start) == self.encoded) {
            return Ok(SPILLED | start);
        }
        if self.index.len() == self.index.capacity() {
            // The old index lives on while the new one, twice its size, fills.
            self.index_memory.resize(3 * self.index.allocation_size() as u64)?;
            self.index.reserve(1, |&start| hash(body(records, start)));
            self.index_memory.resize(self.index.allocation_size() as u64)?;
        }
        let start = records.len() as u64;
        records.reserve(Self::HEADER + self.encoded.len())?;
        records.extend(&((self.encoded.len() as u64) << 32).to_le_bytes())?;
        records.extend(&self.encoded)?;
        self.index.insert_unique(wanted, start, |&start| hash(body(records, start)));
        Ok(SPILLED | start)
    }

    fn encode(&mut self, words: &[i64]) {
        let zigzag = |word: i64| (word << 1 ^ word >> 63) as u64;
        self.encoded.clear();
        if words.iter().fold(0, |used, &word| used | word) as u64 >> 6 == 0 {
            return self.encoded.extend(words.iter().map(|&word| (word << 1) as u8));
        }
        for &word in words {
            let mut rest = zigzag(word);
            while rest >= 0x80 {
                self.encoded.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            self.encoded.push(rest as u8);
        }
    }

    fn read(&self, key: Key, words: &mut Vec<i64>) {
        words.extend(body(&self.records, key - SPILLED).split_inclusive(|byte| byte & 0x80 == 0).map(|bytes| {
            let zigzag = bytes.iter().rev().fold(0, |sum, byte| sum << 7 | u64::from(byte & 0x7f));
            (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
        }));
    }

    fn held(&self, key: Key) -> u32 {
        number_at(&self.records, (key - SPILLED) as usize)
    }

    fn hold(&mut self, key: Key, held: u32) {
        self.records[(key - SPILLED) as usize..][..4].copy_from_slice(&held.to_le_bytes());
    }
}

fn number_at(records: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(*records[at..].first_chunk().expect("a record has a header"))
}

fn body(records: &[u8], start: u64) -> &[u8] {
    let start = start as usize;
    &records[start + Spill::HEADER..][..number_at(records, start + 4) as usize]
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;

    fn word() -> impl Strategy<Value = i64> {
        prop_oneof![4 => 0..4i64, 4 => -3..5000i64, 1 => any::<i64>(), 1 => (0..64).prop_map(|bit| 1i64 << bit)]
    }

    proptest! {
        #[test]
        fn behaves_as_a_map(states in prop::collection::vec(
            prop_oneof![prop::collection::vec(word(), 0..3), prop::collection::vec(-1..2i64, 0..70)], 0..600,
        )) {
            let (mut memo, mut map) = (Memo::new(&[], &Budget::default()), HashMap::new());
            for (value, state) in (0..).zip(&states) {
                let key = memo.key(state).unwrap();
                prop_assert_eq!(&memo.state(key), state);
                prop_assert_eq!(memo.get(key), map.insert(state, value));
                memo.set(key, value).unwrap();
            }
            for (state, value) in map {
                let key = memo.key(state).unwrap();
                prop_assert_eq!(memo.get(key), Some(value));
            }
        }
    }
}
