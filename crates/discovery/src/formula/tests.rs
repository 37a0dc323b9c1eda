//! Every part of the grammar means the same here, in the printed Python and in the printed C++.

use std::process::Command;

use itertools::{Itertools, iproduct};
use sprague_compiler::Claim;
use sprague_core::{Budget, Field, Kind, Value};

use super::*;

/// The names clash with keywords, helpers and the variables of loops.
fn signature() -> Signature {
    let fields = vec![Field::new("sum", Kind::Row), Field::new("x", Kind::Int), Field::new("long", Kind::Int)];
    Signature { fields, inputs: 2 }
}

fn formulas() -> Vec<Expr> {
    let (row, n, k, item) = (Row::Arg(0), Expr::Arg(1), Expr::Arg(2), Expr::Item);
    let small = n.with(Binary::Mod, 1_000_000_007);
    let mut formulas = Unary::ALL.map(|op| if op.factors() { &small } else { &n }.unary(op)).to_vec();
    formulas.extend(Binary::ALL.map(|op| n.with(op, &k)));
    let below_zero = k.with(Binary::Sub, &n);
    formulas.extend(
        [Binary::Div, Binary::Mod, Binary::Gcd, Binary::Sub].map(|op| below_zero.with(op, k.with(Binary::Add, 1))),
    );
    formulas.push(
        n.with(Binary::Xor, 5).with(Binary::And, &k).with(Binary::Add, 1).with(Binary::Or, n.with(Binary::Div, 3)),
    );

    let slices =
        iproduct!(1..=2, 0..=1, [false, true]).map(|(step, skip, from_end)| View::Every { step, skip, from_end });
    let views = [View::Sorted, View::Distinct, View::NonZero, View::Multiplicities, View::BitColumns];
    let weighted =
        item.with(Binary::Div, 3).with(Binary::Mod, 1000).with(Binary::Mul, Expr::Index.with(Binary::Add, 1));
    for view in views.into_iter().chain([None, Some(-1)].map(View::Gaps)).chain(slices) {
        formulas.push(Expr::fold(Fold::Sum, &row.view(view), &weighted).with(Binary::Add, Expr::Len(row.view(view))));
    }
    for fold in [Fold::Xor, Fold::Sum, Fold::Min, Fold::Max, Fold::Gcd, Fold::Mex] {
        let rest = Expr::fold(fold, &row.view(View::NonZero), item.with(Binary::Mod, 4));
        formulas.push(Expr::fold(fold, &row, &item).with(Binary::Add, rest));
    }
    let least = item.is(Relation::Eq, Expr::fold(Fold::Min, &row, &item));
    let odd = Expr::fold(Fold::Count, &row, item.with(Binary::Mod, 2).is(Relation::Ne, 0));
    formulas.extend([Fold::Count, Fold::Leading].map(|fold| Expr::fold(fold, &row, &least)));
    formulas.push(odd.is(Relation::Eq, 0).or(n.is(Relation::Lt, &k)).and(k.among(&[3, 10]).negated()));
    formulas.push(odd.is(Relation::Gt, 0).choose(Expr::At(row.clone(), Expr::Const(-1).into()), 7.into()));

    let half = Expr::Recur([Expr::Arg(0).with(Binary::Div, 2)].into());
    let long_table = Expr::Lookup((0..20).map(|at| at * at % 7).collect(), Expr::Arg(0).with(Binary::Mod, 20).into());
    let step = half.is(Relation::Gt, 3).choose(long_table, half.with(Binary::Add, 1));
    let body = Expr::Arg(0).is(Relation::Le, 1).choose(Expr::Lookup([4, -1].into(), Expr::Arg(0).into()), step);
    formulas.push(Expr::fold(Fold::Xor, &row, Expr::applied(Function { names: vec!["n".into()], body }, vec![item])));
    formulas
}

fn points() -> Vec<Vec<Value>> {
    const HUGE: i64 = 1_000_000_000_000_000_000;
    let rows: [&[i64]; 5] = [&[0], &[2, 2, 8, 2], &[5, 0, 1, 1, 12, 7], &[HUGE, HUGE - 1, 3], &[6, 18]];
    let numbers = [0, 1, 2, 7, 12, 55, 81, 360, 1 << 40, 679_891_637_638_612_258, HUGE - 1, HUGE];
    let point = |(at, (n, k)): (usize, (i64, i64))| vec![Value::Row(rows[at % 5].into()), Value::Int(n), Value::Int(k)];
    iproduct!(numbers, [2, 3, 9]).enumerate().map(point).collect()
}

fn listing<'a>(body: &'a Expr, signature: &'a Signature) -> Listing<'a> {
    Listing { body, goal: Goal::Grundy, signature, negative_inputs: false, empty_rows: false }
}

fn expected(body: &Expr) -> String {
    points().iter().map(|point| body.call(point).expect("a value")).join(" ")
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn operations_have_their_textbook_values() {
    let first = |op: Unary| (1..=12).map(|n| op.apply(n).unwrap()).join(" ");
    assert_eq!(first(Unary::Golden), "1 3 4 6 8 9 11 12 14 16 17 19");
    assert_eq!(first(Unary::FibonacciTail), "1 2 3 1 5 1 2 8 1 2 3 1");
    assert_eq!(first(Unary::PrimeFactors), "0 1 1 2 1 2 1 3 2 2 1 3");
    assert_eq!(first(Unary::TriangularRoot), "1 1 2 2 2 3 3 3 3 4 4 4");
}

#[test]
fn the_python_is_a_claim_with_the_same_values() {
    let signature = signature();
    for body in formulas() {
        let python = listing(&body, &signature).python();
        let loaded = Claim::load("claim.py", &python, &signature.fields, &Budget::default());
        let mut claim = loaded.unwrap_or_else(|error| panic!("{python}{error}"));
        let values = points().iter().map(|point| claim.evaluate(point).unwrap()).join(" ");
        assert_eq!(values, expected(&body), "{python}");
    }
}

#[test]
#[ignore = "needs CPython and g++"]
fn cpython_and_cpp_agree() {
    let (signature, folder) = (signature(), tempfile::tempdir().unwrap());
    let (mut python, mut cpp, mut main) = (String::new(), String::new(), String::new());
    let mut includes = std::collections::BTreeSet::from(["#include <cstdio>".to_string()]);
    for (at, body) in formulas().iter().enumerate() {
        let calls = |open: &str, close: &str| {
            let call = |p: &Vec<Value>| {
                format!("grundy({open}{}{close}, {}, {})", p[0].numbers().iter().join(", "), p[1], p[2])
            };
            points().iter().map(call).collect_vec()
        };
        let listing = listing(body, &signature);
        python += &format!("{}print({})\n", listing.python(), calls("(", ",)").join(", "));
        let code = listing.cpp();
        let (head, rest): (Vec<_>, Vec<_>) = code.lines().partition(|line| line.starts_with('#'));
        includes.extend(head.into_iter().map(String::from));
        cpp += &format!("namespace f{at} {{\n{}\n}}\n", rest.join("\n"));
        let prints = calls("{", "}")
            .iter()
            .map(|call| format!("std::printf(\"%lld\", f{at}::{call});"))
            .join("std::printf(\" \");");
        main += &format!("{prints} std::puts(\"\");\n");
    }
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("all.py"), python).unwrap();
    std::fs::write(path("all.cpp"), format!("{}\n{cpp}int main() {{\n{main}}}\n", includes.iter().join("\n"))).unwrap();
    output(
        Command::new("g++")
            .args(["-std=c++11", "-Wall", "-Werror", "-ftrapv", "-o"])
            .args([path("all"), path("all.cpp")]),
    );
    let expected = formulas().iter().map(|body| expected(body) + "\n").join("");
    assert_eq!(output(Command::new("python3").arg(path("all.py"))), expected);
    assert_eq!(output(&mut Command::new(path("all"))), expected);
}
