//! The founding games on large inputs.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sprague_core::Span;
use sprague_founding::rooks::cases::boards;

use crate::measure::{Measurement, build_cpp, heading, measure_with, run_once, scratch, sprague};

fn measure_on(command: &mut Command, input: &Path) -> Measurement {
    measure_with(|| run_once(command.stdin(File::open(input).expect("the input was just written"))))
}

/// The input is never held in memory, since a child's peak memory starts from its parent's.
fn write_input(write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> PathBuf {
    let path = scratch("founding.in");
    let mut file = BufWriter::new(File::create(&path).expect("the scratch folder is writable"));
    write(&mut file).and_then(|()| file.flush()).expect("the disk has room");
    path
}

pub fn rooks_against_scanf() {
    let peer = build_cpp("benches/peers/rooks_scanf.cpp");
    heading(&["10^7 numbers as", "`scanf` s", "`sprague` s", "times as fast", "MB"]);
    for (count, side) in [(2500, 2000), (500_000, 10)] {
        let input = write_input(|file| {
            let mut rng = ChaCha8Rng::seed_from_u64(0);
            writeln!(file, "{count}")?;
            for board in (0..count).flat_map(|index| boards(Span::new(side, side), index, count, &mut rng)).take(count)
            {
                writeln!(file, "{side}")?;
                for player in [0, 1] {
                    board.0.iter().try_for_each(|column| writeln!(file, "{}", column[player]))?;
                }
            }
            Ok(())
        });
        let theirs = measure_on(&mut Command::new(&peer), &input);
        let ours = measure_on(&mut sprague("contest vertical-rooks"), &input);
        assert!(ours.stdout == theirs.stdout && ours.stdout.lines().count() == count, "the answers differ");
        let ratio = theirs.seconds / ours.seconds;
        println!(
            "| {count} boards of {side} rows | {:.3} | {:.3} | {ratio:.1} | {:.0} |",
            theirs.seconds, ours.seconds, ours.megabytes
        );
        fs::remove_file(input).expect("the input is still there");
    }
}

pub fn many_piles() {
    const HUGE: u64 = 1_000_000_000_000_000_000;
    /// Two equal piles, or two columns with equal gaps, so that each position is lost.
    type Pair = fn(u64) -> String;
    let games: [(&str, Pair); 3] = [
        ("following-nim - --set special=1,3,1000001", |pair| format!("{0} {0}", HUGE - 2 * pair)),
        ("vertical-rooks - --set rows=1e18", |pair| format!("1 {0} {0} 1", HUGE - pair)),
        ("same-nim - --set pass_turns=0", |pair| format!("{0} {0}", HUGE - pair * 999_983 % 1_000_003)),
    ];
    heading(&["`solve`, sizes near 10^18", "10^5 piles: s", "MB", "10^6 piles: s", "MB"]);
    for (line, pair) in games {
        print!("| `{line}` |");
        for piles in [100_000, 1_000_000] {
            let input = write_input(|file| (0..piles / 2).try_for_each(|index| writeln!(file, "{}", pair(index))));
            let ours = measure_on(&mut sprague(&format!("solve {line} --json")), &input);
            assert_eq!(ours.json()["outcome"], "loss");
            print!(" {:.3} | {:.0} |", ours.seconds, ours.megabytes);
            fs::remove_file(input).expect("the input is still there");
        }
        println!();
    }
}
