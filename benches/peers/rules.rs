//! Rule files against C++ written by hand.

use std::process::Command;

use crate::measure::{build_cpp, heading, measure, sprague};

pub fn against_cpp() {
    let peer = build_cpp("benches/peers/by_hand.cpp");
    heading(&["game", "tuned C++", "sprague", "speed-up", "peak memory"]);
    for (game, size, position) in [("wythoff", "1500", "1500 1500"), ("chomp", "12", "12 12")] {
        let theirs = measure(Command::new(&peer).args([game, "tuned", size]));
        let ours = measure(&mut sprague(&format!("solve {game} {position} --json")));
        assert_eq!(ours.json()["grundy"], theirs.json());
        let (ratio, megabytes) = (theirs.seconds / ours.seconds, ours.megabytes);
        println!(
            "| {game} {position} | {:.2} s | {:.3} s | {ratio:.1}x | {megabytes:.0} MB |",
            theirs.seconds, ours.seconds
        );
    }
}
