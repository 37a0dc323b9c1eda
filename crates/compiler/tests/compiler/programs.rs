//! Seeded random programs that are mostly well typed, and always end.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// In a template, `$i` is any integer, `$c` a condition, `$t` a tuple, `$l` a list, `$s` a set, `$e` something to
/// loop over, and `$n` a small constant. `$I`, `$T` and `$L` are variables, and `$B` is a block.
const INTEGERS: &[&str] = &[
    "($i + $i)",
    "($i - $i)",
    "($i * $i % 50)",
    "($i // ($i or 2))",
    "($i % ($i or -3))",
    "($i // 3)",
    "($i % 4)",
    "($i % 5)",
    "($i & $i)",
    "($i ^ $i)",
    "($i | $n)",
    "($i >> 1)",
    "($i << ($i & 3))",
    "(-$i)",
    "abs($i)",
    "min($i, $i)",
    "max($i, $i)",
    "($i if $c else $i)",
    "($i and $i)",
    "int($c)",
    "len($l)",
    "len($s)",
    "len(set($t))",
    "sum($e)",
    "max($e, default=$i)",
    "min($e, key=lambda v: v * $n % 3, default=0)",
    "($t + (1, 2))[$i % 2]",
    "([0] + $l)[-1]",
    "$L[$i % len($L)]",
    "row[$n % 2]",
    "$t.count($i)",
    "next((v for v in $e if $c), $i)",
    "helper($i, $L)",
    "depth($i % 4)",
    "TABLE[$i % 5]",
    "d.get($i, $n)",
    "($i).bit_length()",
    "(z := $i % 9)",
    "sum(p * q for p, q in zip($e, $e)) % 11",
    "sum(p - q * r for p, q, r in zip($e, $e, $e))",
    "sum(j * v for j, v in enumerate($e, $i))",
    "sum(p - 2 * q for p, q in product($e, $t))",
    "sum(max(c) for c in permutations($t[:3], 2))",
    "Counter($e)[$i]",
    "reduce(lambda p, q: (2 * p + q) % 17, $e, $i)",
    "bisect_left(sorted($e), $i)",
    "sum(k * v for k, v in d.items())",
];
const CONDITIONS: &[&str] = &[
    "$i < $i",
    "$i <= $i",
    "$i == $i",
    "$i != $i",
    "$i > $n",
    "$i >= $i > $i",
    "$i in $t",
    "$i not in $s",
    "$i in TABLE",
    "$i in range($i)",
    "$t < $t",
    "$t == $t",
    "$l != $l",
    "($c and $c)",
    "($c or $c)",
    "(not $c)",
    "bool($l)",
    "$s <= $s",
    "any(v > $i for v in $e)",
    "all(v != $i for v in $e)",
];
const TUPLES: &[&str] = &[
    "($i, $i)",
    "($i,)",
    "($i, $i, $i)",
    "($t + $t)[:5]",
    "$t[$n:]",
    "$t[:$i]",
    "$t[::-1]",
    "$t[$i:$i:2]",
    "tuple($e)",
    "(*$T[:2], $i)",
    "tuple(min(v, $i) for v in $t)",
    "($t if $c else $t)",
    "divmod($i, 3)",
    "($T[:1] + ($i,) + $T[2:])",
    "tuple(sorted($t))",
];
const LISTS: &[&str] = &[
    "[$i, $i]",
    "[$i] * ($i % 3)",
    "list($e)",
    "sorted($e)",
    "sorted($t, reverse=$c)",
    "sorted($s)",
    "$L[:]",
    "($l + $l)[:4]",
    "[v + $i for v in $e]",
    "[v for v in $e if $c]",
    "($L if $c else $L)",
    "sorted($e, key=lambda v: v % 3)",
];
const SETS: &[&str] =
    &["{$i, $i}", "set($e)", "($s | $s)", "($s - $s)", "($s & $s)", "($s ^ $s)", "{v % 3 for v in $e}"];
const SOURCES: &[&str] = &[
    "$t",
    "$l",
    "range($i % 5)",
    "range(3)",
    "range($n, $i % 6)",
    "range($i % 6, -1, -2)",
    "reversed($t)",
    "TABLE",
    "reversed(range($i % 4))",
    "range(len($T))",
    "steps($i % 4)",
    "tree($i % 3)",
    "tree(2)",
    "accumulate($e)",
    "(v - 1 for v in $e)",
    "(range($i % 3) if $c else $t)",
];
const SIMPLE: &[&str] = &[
    "$I = $i % 40",
    "$I += $i % 7",
    "$I, $I = $I, $i % 9",
    "$T = $t[:5]",
    "$L = [$i] + $l[:4]",
    "$L = $L",
    "$L = list(row)",
    "$L[0] = $i % 20",
    "$L[$i % 2 - 1] += $n",
    "$L[1:2] = $t[:2]",
    "$L.sort()",
    "$L.reverse()",
    "$L.insert($n, $i % 9)",
    "$L.append($i % 9)",
    "$L += $t[:1]",
    "d[$i % 3] = $i % 9",
    "$I, *$L = $t[:3] + (1, 2)",
    "yield $i, $i, $t",
    "yield a, b, $L",
    "yield $I, $I, $T",
    "yield from ((v, a, $T) for v in $e)",
];
const COMPOUND: &[&str] = &[
    "if $c:$B",
    "if $c:$B\nelse:$B",
    "for $I in tuple($e)[:4]:$B",
    "for $I in $t:$B",
    "for $I in range($i % 4):$B\nelse:$B",
    "for $I, $I in enumerate($T):$B",
    "for $I in tree(2):$B",
    "for $I in steps(3):$B",
    "for $I, $I in combinations($T[:3], 2):$B",
    "while (fuel := fuel - 1) > 0 and $c:$B",
    "if len($L) > 1 and len(u) > 1 and len(w) > 1:\n    $I = $L.pop($i % 2)",
];
const PREAMBLE: &str = "from bisect import bisect_left
from collections import Counter
from functools import reduce
from itertools import accumulate, combinations, permutations, product
TABLE = (4, 0, -2, 9, 1)
def helper(k, items):
    if k > 3:
        return k - len(items)
    items[0] = k
    return items[-1]
def depth(k):
    return 1 if k == 0 else 2 * depth(k - 1) + k
def steps(k):
    yield k
    if k > 1:
        yield -k
def tree(k):
    if k:
        for below in tree(k - 1):
            yield below + k
    yield k
def moves(a, b, row: tuple):
    x, y, z, t, u, w, d, fuel = 1, a, 0, row, [a, b], list(row), {}, 6";

struct Writer {
    random: ChaCha8Rng,
    /// Python allows no `:=` in the source of a comprehension.
    allows_walrus: bool,
}

pub fn program(seed: u64) -> String {
    let mut writer = Writer { random: ChaCha8Rng::seed_from_u64(seed), allows_walrus: true };
    let body = [writer.block(2, false), writer.block(2, false)].concat();
    format!("{PREAMBLE}{body}\n    yield x + z, y + a - b, t + tuple(u + w)\n")
}

impl Writer {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options.choose(&mut self.random).unwrap()
    }

    fn block(&mut self, depth: usize, in_loop: bool) -> String {
        let statement = |writer: &mut Self| match writer.random.random_range(0..10) {
            0..3 if depth > 0 => {
                let template = writer.pick(COMPOUND);
                let is_loop = !template.starts_with("if") && !template.contains("else");
                let parts: Vec<_> = template.split("$B").map(|part| writer.fill(part, 2)).collect();
                parts
                    .into_iter()
                    .reduce(|text, part| text + &writer.block(depth - 1, in_loop || is_loop) + &part)
                    .unwrap()
            }
            3 if in_loop => {
                let template = writer.pick(&["if $c: break", "if $c: continue", "if $c and $c: return"]);
                writer.fill(template, 2)
            }
            _ => {
                let template = writer.pick(SIMPLE);
                writer.fill(template, 2)
            }
        };
        let count = self.random.random_range(1..4);
        (0..count).map(|_| format!("\n{}", statement(self))).collect::<String>().replace('\n', "\n    ")
    }

    fn fill(&mut self, template: &str, depth: usize) -> String {
        let outer = self.allows_walrus;
        self.allows_walrus &= !template.contains(" for ") && !template.contains("lambda");
        let mut pieces = template.split('$');
        let start = pieces.next().unwrap().to_string();
        let filled =
            pieces.fold(start, |text, piece| text + &self.expression(piece.as_bytes()[0], depth) + &piece[1..]);
        self.allows_walrus = outer;
        filled
    }

    fn expression(&mut self, kind: u8, depth: usize) -> String {
        let is_leaf = depth == 0 || self.random.random_bool(0.3);
        let template = self.pick(match (kind, is_leaf) {
            (b'n', _) => &["0", "1", "2", "3", "(-1)"],
            (b'I', _) => &["a", "b", "x", "y"],
            (b'T', _) | (b't', true) => &["row", "t"],
            (b'L', _) | (b'l', true) => &["u", "w"],
            (b'i', true) => &["$I", "$I", "$n", "z"],
            (b'c', true) => &["$I < $I", "$I > $n", "$I % 2 == 0"],
            (b's', true) => &["{1, $I}", "set(row)"],
            (b'e', true) => &["$T", "range($I % 4)"],
            (b'i', _) => INTEGERS,
            (b'c', _) => CONDITIONS,
            (b't', _) => TUPLES,
            (b'l', _) => LISTS,
            (b's', _) => SETS,
            _ => SOURCES,
        });
        if template.contains(":=") && !self.allows_walrus {
            return "z".into();
        }
        let filled = self.fill(template, depth.saturating_sub(1));
        if is_leaf && kind != b'c' { filled } else { format!("({filled})") }
    }
}
