use std::sync::Arc;

use proptest::prelude::*;
use sprague_core::{Budget, Error, Limits};

use super::{affordable, any_code, defined_values, seeded};
use crate::code::Code;
use crate::engine::tuned::{Isa, Tuned};
use crate::engine::{self, Engine};
use crate::values::Values;

fn code(text: &str) -> Arc<Code> {
    Arc::new(text.parse().unwrap())
}

fn threads(threads: usize) -> Budget {
    Budget::new(Limits { threads, ..Limits::default() })
}

fn listed(values: &Values) -> Vec<u64> {
    (0..values.len()).map(|heap| values.get(heap).into()).collect()
}

fn computed(engine: &mut dyn Engine, count: usize) -> Vec<u64> {
    let mut values = Values::new(&Budget::default());
    for stop in [count * 9 / 10, count * 9 / 10 + 1, count] {
        engine.extend(&mut values, stop).unwrap();
    }
    listed(&values)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_kind_of_code_has_the_defined_values(text in any_code()) {
        let (code, budget) = (code(&text), Budget::default());
        let count = affordable(&code);
        prop_assert_eq!(computed(&mut *engine::choose(&code, &budget), count), defined_values(&code, count));
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn every_instruction_set_and_thread_count_gives_the_defined_values(text in "[04]!?\\.[0-7]?[4-7]!?[0-7]?") {
        let (code, count) = (code(&text), 4600);
        let defined = defined_values(&code, count);
        for (isa, thread_count) in itertools::iproduct!(Isa::available(), [1, 3]) {
            prop_assert_eq!(&computed(&mut Tuned::new(&code, isa, None, &threads(thread_count)), count), &defined);
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn guessing_is_exact_however_often_it_must_be_corrected(text in "[04]!?\\.[0-7]?[4-7]!?[0-7]?", isa: prop::sample::Index) {
        let (code, isa) = (code(&text), *isa.get(&Isa::available()));
        prop_assert_eq!(computed(&mut Tuned::new(&code, isa, Some(true), &threads(1)), 900), defined_values(&code, 900));
    }
}

/// Long enough for full batches, taps shared among threads, and values of two bytes.
#[test]
fn sparse_space_gives_the_defined_values() {
    for (text, count) in [("0.104", 9000), ("0.16", 15_000), ("0.56", 9000), ("4!.0", 24_000), ("0.774", 15_000)] {
        let code = code(text);
        let defined = defined_values(&code, count);
        for (isa, thread_count) in Isa::available().into_iter().rev().cycle().zip([2, 1, 5]) {
            let budget = threads(thread_count);
            let values = computed(&mut Tuned::new(&code, isa, None, &budget), count);
            assert!(budget.take_notes().iter().any(|note| note.starts_with("sparse space")), "{text}");
            assert!(values == defined, "{text} with {isa:?} on {thread_count} threads");
        }
    }
}

#[test]
fn work_goes_on_after_a_limit() {
    for text in ["0.16", "0.007", "0.F6", "all-but:3,200"] {
        let (code, budget) = (code(text), threads(2));
        let count = if code.most_parts() == 3 { 500 } else { 6000 };
        let (mut engine, mut values) = (engine::choose(&code, &budget), Values::new(&budget));
        let mut stops = 0;
        while let Err(error) = budget.trial(std::time::Duration::MAX, 0, || engine.extend(&mut values, count)) {
            assert!(matches!(error, Error::Limit(_)));
            stops += 1;
        }
        assert!(stops > 0 || code.most_parts() == 1, "{text}");
        assert_eq!(listed(&values), computed(&mut *engine::choose(&code, &threads(1)), count), "{text}");
    }
}

#[test]
fn values_outgrow_one_byte_and_then_two() {
    let values = computed(&mut *engine::choose(&code("subtract:1..70000"), &Budget::default()), 150_000);
    assert!(values.into_iter().eq((0..150_000).map(|heap| heap % 70_001)));
}
