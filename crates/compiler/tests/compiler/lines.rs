//! Ranked code, with its lines written out, lists the very moves that plain code does.

use std::collections::BTreeSet;

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sprague_compiler::RuleFile;
use sprague_core::ranking::{Order, Ranking, Slot, Weight};
use sprague_core::rules::Successor;
use sprague_core::{Kind, Player};

use crate::{seeds, small_budget};

const SIDE: i64 = 7;

/// Checks every cell of a box, and gives how many moves came one by one rather than as lines.
fn moves_outside_lines(text: &str, width: usize) -> usize {
    let rules =
        RuleFile::load_for_test(text, false, &small_budget()).unwrap_or_else(|error| panic!("{error}\n{text}")).rules;
    let slot =
        |index| Slot { low: 0, high: SIDE - 1, order: Order::Any, weight: Weight::Stride(SIDE.pow(index) as u32) };
    let row_lengths = if rules.fields()[0].kind == Kind::Int { Vec::new() } else { vec![width] };
    let ranking = Ranking { slots: (0..width as u32).rev().map(slot).collect(), row_lengths };
    let rank = |cell: &[i64]| cell.iter().try_fold(0, |rank, it| (0..SIDE).contains(it).then_some(rank * SIDE + it));
    let (mut mover, mut ranker) = (rules.mover().unwrap(), rules.ranked(&ranking, true).unwrap().unwrap());
    let (directions, mut single) = (ranker.directions().to_vec(), 0);
    for cell in (0..width).map(|_| 0..SIDE).multi_cartesian_product() {
        let component: Vec<_> = ranking.row_lengths.iter().map(|&len| len as i64).chain(cell.clone()).collect();
        let ranked = |successor| match successor {
            Successor::Plain(words) => rank(&words[ranking.row_lengths.len()..]),
            _ => None,
        };
        let wanted: Option<BTreeSet<_>> =
            mover.moves(&component, Player::One).ok().and_then(|it| it.map(ranked).collect());
        let found = ranker.ranks(&cell, 0, 1, Player::One).unwrap().map(|words| {
            single += words[1] as usize;
            let lines =
                directions.iter().enumerate().filter(|(bit, _)| words[0] >> bit & 1 == 1).flat_map(|(_, direction)| {
                    let cell = &cell;
                    (1..).map_while(move |steps| {
                        rank(&cell.iter().zip(direction).map(|(at, step)| at + steps * step).collect_vec())
                    })
                });
            lines.chain(words[2..].iter().map(|&rank| rank.into())).collect()
        });
        assert_eq!(found, wanted, "at {cell:?} of\n{text}");
    }
    single
}

#[test]
fn every_spelling_of_a_line_is_found() {
    let spellings = include_str!("spellings.txt").split("\n\n");
    for text in spellings {
        assert_eq!(moves_outside_lines(text, if text.contains("(a, b)") { 2 } else { 3 }), 0, "{text}");
    }
}

fn random_loop(random: &mut ChaCha8Rng) -> String {
    let guard_count = random.random_range(0..3);
    let mut pick = |options: &[&'static str]| *options.choose(random).unwrap();
    let ends =
        ["a", "b", "a + 1", "b + 1", "min(a, b) + 1", "max(a, b) + 1", "a // 2 + 1", "min(a, 3) + 1", "100", "a + b"];
    let (start, end) = (pick(&["0", "1", "1", "1", "2", "b"]), pick(&ends));
    let head = match pick(&["up", "up", "down", "by two", "until", "while"]) {
        "until" => {
            format!("k = {}\n    while k != {}:\n        k += 1", pick(&["0", "-1"]), pick(&["a", "b", "a + b"]))
        }
        "up" => format!("for k in range({start}, {end}):"),
        "down" => format!("for k in range({end} - 1, {start} - 1, -1):"),
        "by two" => format!("for k in range({start}, {end}, 2):"),
        _ => format!("k = {start} - 1\n    while k + 1 < {end}:\n        k += 1"),
    };
    let tests = [
        "k <= a",
        "k <= b",
        "k < a",
        "2 * k <= a",
        "k > 0",
        "k",
        "k != 2",
        "k != a",
        "k > 1",
        "a > b",
        "a % 2",
        "k % 2",
        "k + b < 7",
        "min(a - k, b - k) >= 0",
    ];
    let mut text = format!("    {head}\n");
    for _ in 0..guard_count {
        let (test, action) = (pick(&tests), pick(&["continue", "continue", "break", "return"]));
        text += &format!("        if not ({test} {} {}): {action}\n", pick(&["and", "and", "or"]), pick(&tests));
    }
    for _ in 0..=guard_count % 2 {
        let (x, y) = (
            pick(&["a - k", "a - k", "k", "a", "a - 2 * k", "k - 1"]),
            pick(&["b", "b", "b - k", "b + k", "k", "b - a + k"]),
        );
        text += &format!(
            "        if {}: yield {x}, {y}\n",
            pick(&["True", "k <= a", "0 <= k <= min(a, b)", "2 * k <= a and k <= b"])
        );
    }
    text
}

#[test]
fn random_loops_give_the_same_moves_with_lines() {
    for seed in seeds(300) {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let loops: String = (0..random.random_range(1..3)).map(|_| random_loop(random)).collect();
        moves_outside_lines(&format!("def moves(a, b):\n{loops}"), 2);
    }
}
