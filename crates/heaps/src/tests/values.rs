use proptest::prelude::*;
use sprague_core::Budget;

use super::{affordable, any_code, defined_values, seeded};
use crate::code::Code;
use crate::engine::{self, Engine};
use crate::values::Values;

fn computed(mut engine: impl std::ops::DerefMut<Target = dyn Engine>, count: usize) -> Vec<u64> {
    let mut values = Values::new(&Budget::default());
    for stop in [count / 3, count / 3 + 1, count] {
        engine.extend(&mut values, stop).unwrap();
    }
    (0..values.len()).map(|heap| values.get(heap).into()).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_kind_of_code_has_the_defined_values(text in any_code()) {
        let code = std::sync::Arc::new(text.parse::<Code>().unwrap());
        let count = affordable(&code);
        prop_assert_eq!(computed(engine::choose(&code, &Budget::default()), count), defined_values(&code, count));
    }
}

#[test]
fn values_outgrow_one_byte_and_then_two() {
    let code = std::sync::Arc::new("subtract:1..70000".parse::<Code>().unwrap());
    let values = computed(engine::choose(&code, &Budget::default()), 150_000);
    assert!(values.into_iter().eq((0..150_000).map(|heap| heap % 70_001)));
}
