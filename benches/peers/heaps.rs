//! Heap codes against `ogsolve`.

use std::path::PathBuf;
use std::process::Command;

use crate::measure::{heading, measure, scratch, sprague};

/// A code, a heap, and the method by which `ogsolve` gets there soonest.
type Case = (&'static str, u64, &'static str);

/// The games that the method was tuned on.
const TUNED_ON: &[Case] = &[
    ("0.16", 509_621, "rcs"),
    ("0.56", 653_569, "rc2"),
    ("0.6", 500_000, "rc"),
    ("0.161", 2_000_000, "rcs"),
    ("0.104", 10_000_000, "rc2"),
    ("0.106", 10_000_000, "rc2"),
    ("0.014", 500_000, "rc"),
    ("0.007", 100_000, "naive"),
];

const OTHERS: &[Case] = &[
    ("0.054", 5_000_000, "rcs"),
    ("0.354", 1_000_000, "rcs"),
    ("0.205", 2_000_000, "rc2"),
    ("0.14", 300_000, "rcs"),
    ("0.774", 300_000, "rcs"),
    ("0.417", 200_000, "rc2"),
    ("0.76", 50_000, "naive"),
];

/// Builds the peer for this very processor, unless an earlier run has.
fn install_ogsolve() -> PathBuf {
    let root = scratch("ogsolve");
    let program = root.join("bin").join("ogsolve");
    if !program.exists() {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["install", "--quiet", "ogsolve@0.0.7", "--root"])
            .arg(&root)
            .env("RUSTFLAGS", "-C target-cpu=native");
        assert!(cargo.status().is_ok_and(|status| status.success()), "ogsolve does not install");
    }
    program
}

pub fn against_ogsolve() {
    let peer = install_ogsolve();
    for cases in [TUNED_ON, OTHERS] {
        heading(&["code", "heap", "`ogsolve` s", "`sprague` s", "times as fast", "on one thread", "MB"]);
        let mut log_sums = [0.0; 2];
        for &(code, heap, method) in cases {
            let theirs = measure(Command::new(&peer).args([code, "-n", &heap.to_string(), "-m", method]));
            let (_, answer) = theirs.stdout.split_once(&format!("nimber of {heap}: ")).expect("ogsolve answers");
            let value = answer.split_whitespace().next().expect("ogsolve gives a value");
            let ours = ["", "--threads 1"].map(|flags| {
                let ours = measure(&mut sprague(&format!("table {code} {heap} --format bfile {flags}")));
                assert_eq!(ours.stdout.trim_end(), format!("{heap} {value}"), "the answers for {code} differ");
                ours
            });
            let ratios = ours.each_ref().map(|ours| theirs.seconds / ours.seconds);
            log_sums = [0, 1].map(|run| log_sums[run] + ratios[run].ln());
            println!(
                "| {code} | {heap} | {:.2} (`{method}`) | {:.3} | {:.1} | {:.1} | {:.0} |",
                theirs.seconds, ours[0].seconds, ratios[0], ratios[1], ours[0].megabytes
            );
        }
        let [all, one] = log_sums.map(|sum| (sum / cases.len() as f64).exp());
        println!("| geometric mean | | | | {all:.1} | {one:.1} | |\n");
    }
}

/// The periods that take the most values to prove, against the figures that Flammenkamp published.
pub fn long_periods() {
    heading(&["code", "period", "preperiod", "values", "seconds", "bytes a heap"]);
    for (code, period, preperiod) in [
        ("0.376", 4, 2_268_248),
        ("0.354", 1180, 10_061_916),
        ("0.054", 10_015_179, 193_235_616),
        ("0.104", 11_770_282, 197_769_598),
        ("0.454", 60_620_715, 160_949_019),
    ] {
        let ours = measure(&mut sprague(&format!("period {code} --limit 5e8 --json")));
        let report = ours.json();
        assert!(report["status"] == "proved" && report["period"] == period && report["preperiod"] == preperiod);
        let values = report["checked"].as_f64().expect("it is a count");
        let bytes = ours.megabytes * 1e6 / values;
        println!("| {code} | {period} | {preperiod} | {values} | {:.1} | {bytes:.1} |", ours.seconds);
    }
}
