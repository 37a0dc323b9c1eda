//! A formula as C++11.

use itertools::Itertools;

use super::layout::{Code, Grip, Language, Listing, Writer};
use super::{Binary, Expr, Fold, Goal, Row, Unary, View};

/// The code is exact for inputs up to this, in rows of up to `LONGEST_ROW`.
const LARGEST_INPUT: f64 = 1e18;
const LONGEST_ROW: f64 = 1e7;
const ROW: &str = "std::vector<long long>";
const HEADERS: [(&str, &[&str]); 3] = [
    ("algorithm", &["std::min", "std::max", "std::sort", "std::find", "std::count", "std::reverse"]),
    ("initializer_list", &["std::initializer_list"]),
    ("vector", &["std::vector"]),
];

struct Cpp {
    /// The type of numbers.
    number: &'static str,
}

impl Listing<'_> {
    pub fn cpp(&self) -> String {
        let overflows = self.body.contains(&|part| largest(part) > i64::MAX as f64);
        let number = if overflows { "__int128" } else { "long long" };
        let code = Writer::definitions(Cpp { number }, self).join("\n\n").replace('#', number).replace('@', ROW);
        let used = HEADERS.iter().filter(|(_, names)| names.iter().any(|name| code.contains(name)));
        let includes: String = used.map(|(header, _)| format!("#include <{header}>\n")).collect();
        format!("{includes}{}{code}\n", if includes.is_empty() { "" } else { "\n" })
    }

    /// False only where `/` and `%` are sure to round as Python's do.
    fn may_be_negative(&self, expr: &Expr) -> bool {
        let has_gaps = |mut row: &Row| loop {
            match row {
                Row::View(View::Gaps(_), _) => break true,
                Row::View(_, inner) => row = inner,
                _ => break false,
            }
        };
        self.negative_inputs
            || match expr {
                Expr::Binary(Binary::Mod | Binary::Distance, ..) | Expr::Fold(Fold::Count | Fold::Leading, ..) => false,
                Expr::Const(number) => *number < 0,
                Expr::Binary(Binary::Sub, ..) | Expr::Unary(Unary::TrailingZeros, _) => true,
                Expr::Lookup(..) | Expr::Recur(_) | Expr::Call(..) => true,
                Expr::Item => self.body.contains(&|part| matches!(part, Expr::Fold(_, row, _) if has_gaps(row))),
                Expr::At(row, _) => has_gaps(row),
                _ => expr.parts().into_iter().any(|part| self.may_be_negative(part)),
            }
    }
}

/// A bound on the size of a value.
fn largest(expr: &Expr) -> f64 {
    match expr {
        Expr::Const(number) => number.unsigned_abs() as f64,
        Expr::Index | Expr::Len(_) | Expr::Fold(Fold::Count | Fold::Leading | Fold::Mex, ..) => LONGEST_ROW,
        Expr::Unary(Unary::BitCount | Unary::BitLength | Unary::TrailingZeros | Unary::TrailingOnes, _) => 128.0,
        Expr::Unary(_, a) | Expr::Fold(Fold::Xor, _, a) => 2.0 * largest(a),
        Expr::Binary(Binary::Mul, a, b) => largest(a) * largest(b),
        Expr::Binary(Binary::Mod, _, b) => largest(b),
        Expr::Binary(Binary::Div, a, b) if matches!(**b, Expr::Const(_)) => largest(a) / largest(b),
        Expr::Binary(_, a, b) => largest(a) + largest(b),
        Expr::Lookup(table, _) => table.iter().map(|number| number.unsigned_abs()).max().unwrap_or(0) as f64,
        Expr::Fold(Fold::Sum, _, item) => LONGEST_ROW * largest(item),
        _ => LARGEST_INPUT,
    }
}

impl Language for Cpp {
    const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl \
        concept const consteval constexpr constinit continue decltype default delete do double else enum explicit \
        export extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr \
        operator or or_eq private protected public register requires return short signed sizeof static std struct \
        switch template this throw true try typedef typeid typename union unsigned using virtual void volatile while \
        xor xor_eq errno linux unix NULL EOF";
    const HELPERS: &str = HELPERS;
    const WORDS: [&str; 4] = ["&&", "||", "false", "true"];
    const END_OF_STATEMENT: &str = ";";
    const END_OF_BLOCK: Option<&str> = Some("}");

    fn special(writer: &mut Writer<'_, Self>, expr: &Expr) -> Option<Code> {
        Some(Code::atom(match expr {
            Expr::Binary(op, a, b) => {
                let name = match op {
                    Binary::Div if writer.listing.may_be_negative(a) => "floor_div",
                    Binary::Mod if writer.listing.may_be_negative(a) => "floor_mod",
                    Binary::Div => return Some(writer.infix(a, "/", b, Grip::Product)),
                    Binary::Mul if writer.language.number == "__int128" => {
                        let (a, b) = (writer.code(a).0, writer.code(b).held(Grip::Atom));
                        return Some(Code(format!("#({a}) * {b}"), Grip::Product));
                    }
                    Binary::Min => "std::min<#>",
                    Binary::Max => "std::max<#>",
                    Binary::Distance => "abs_diff",
                    Binary::Gcd => "common_divisor",
                    _ => return None,
                };
                writer.call(name, [&**a, b]).0
            }
            Expr::Among(key, set, inside) => {
                format!(
                    "{}is_among({}, {{{}}})",
                    if *inside { "" } else { "!" },
                    writer.code(key).0,
                    set.iter().join(", ")
                )
            }
            Expr::Len(row) => format!("length_of({})", items(writer, row)),
            Expr::At(row, place) => format!("item_at({}, {})", items(writer, row), writer.code(place).0),
            Expr::Fold(fold, row, item) => {
                let name = match fold {
                    Fold::Xor => "xor_of",
                    Fold::Sum | Fold::Count => "sum_of",
                    Fold::Min => "min_of",
                    Fold::Max => "max_of",
                    Fold::Gcd => "gcd_of",
                    Fold::Mex => "mex_of",
                    Fold::Leading => "leading",
                };
                let items = items(writer, row);
                if **item == Expr::Item {
                    return Some(Code::atom(format!("{name}({items})")));
                }
                let code = writer.code(item).0;
                let parameter = |what: Expr, name: &str| {
                    if item.contains(&|part| *part == what) { format!("# {name}") } else { "#".into() }
                };
                let (x, i) = (parameter(Expr::Item, &writer.item), parameter(Expr::Index, &writer.index));
                format!("{name}(mapped({items}, [&]({x}, {i}) {{ return {code}; }}))")
            }
            _ => return None,
        }))
    }

    fn header(&self, name: &str, args: &[(String, bool)], goal: Goal) -> String {
        let declared = |(name, is_row): &(String, bool)| format!("{} {name}", if *is_row { "const @&" } else { "#" });
        let result = if goal == Goal::Wins { "bool" } else { "long long" };
        format!("{result} {name}({}) {{", args.iter().map(declared).join(", "))
    }

    fn binding(&self, name: &str, code: &str) -> String {
        format!("# {name} = {code};")
    }

    fn branch(condition: &str) -> String {
        format!("if ({condition}) {{")
    }

    fn table(name: &str, numbers: &[i64]) -> String {
        format!("const long long {name}[] = {{{}}};", numbers.iter().join(", "))
    }

    fn number_of(condition: Code) -> String {
        condition.0
    }
}

fn items(writer: &Writer<'_, Cpp>, row: &Row) -> String {
    let (view, inner) = match row {
        Row::Arg(arg) => return writer.arg(*arg),
        Row::Numbers(count) => {
            return format!("@{{{}}}", (0..*count).map(|arg| format!("(long long){}", writer.arg(arg))).join(", "));
        }
        Row::View(view, inner) => (view, items(writer, inner)),
    };
    match *view {
        View::Sorted => format!("sorted({inner})"),
        View::Distinct => format!("distinct({inner})"),
        View::NonZero => format!("non_zero({inner})"),
        View::Multiplicities => format!("multiplicities({inner})"),
        View::BitColumns => format!("bit_columns({inner})"),
        View::Gaps(None) => format!("gaps({inner})"),
        View::Gaps(Some(front)) => format!("gaps(with_front({front}, {inner}))"),
        View::REVERSED => format!("reversed({inner})"),
        View::Every { step, skip, from_end: false } => format!("every({inner}, {skip}, {step})"),
        View::Every { step, skip, from_end: true } => format!("every(reversed({inner}), {skip}, {step})"),
    }
}

/// `#` stands for the type of numbers and `@` for that of rows: no name can hold either.
const HELPERS: &str = r"
# floor_mod(# a, # b) { return (a % b + b) % b; }

# floor_div(# a, # b) { return a / b - (a % b < 0); }

# abs_diff(# a, # b) { return a < b ? b - a : a - b; }

# common_divisor(# a, # b) { return b ? common_divisor(b, a % b) : a < 0 ? -a : a; }

# bit_count(# n) { return n ? 1 + bit_count(n & (n - 1)) : 0; }

# bit_length(# n) { return n ? 1 + bit_length(n >> 1) : 0; }

# low_bit(# n) { return n & -n; }

# high_bit(# n) { return n & (n - 1) ? high_bit(n & (n - 1)) : n; }

# trailing_zeros(# n) { return bit_length(n & -n) - 1; }

# trailing_ones(# n) { return bit_length(n ^ (n + 1)) - 1; }

# odd_part(# n) { return n ? n / (n & -n) : 0; }

# isqrt(__int128 n) {
    unsigned __int128 root = 0;
    for (unsigned long long bit = 1ULL << 63; bit; bit >>= 1)
        if ((root + bit) * (root + bit) <= (unsigned __int128)n) root += bit;
    return root;
}

# triangular_root(__int128 n) { return (isqrt(8 * n + 1) - 1) / 2; }

# times_golden_ratio(__int128 n) { return (n + isqrt(5 * n * n)) / 2; }

# least_prime_factor(long long n) {
    for (long long d = 2; d * d <= n; d = (d + 1) | 1)
        if (n % d == 0) return d;
    return n;
}

# prime_factor_count(long long n) { return n > 1 ? 1 + prime_factor_count(n / least_prime_factor(n)) : 0; }

# distinct_prime_count(long long n) {
    if (n < 2) return 0;
    for (long long p = least_prime_factor(n); n % p == 0;) n /= p;
    return 1 + distinct_prime_count(n);
}

# least_fibonacci_term(# n) {
    # a = 1, b = 2;
    while (b <= n) b += a, a = b - a;
    for (; n > 0 && n != a; a = b - a, b -= a)
        if (a < n) n -= a;
    return n;
}

# multiplicity(# n, # base) { return n > 0 && n % base == 0 ? 1 + multiplicity(n / base, base) : 0; }

# digit_sum(# n, # base) { return n > 0 ? n % base + digit_sum(n / base, base) : 0; }

# digit_count(# n, # base) { return n > 0 ? 1 + digit_count(n / base, base) : 0; }

bool is_among(# n, std::initializer_list<long long> set) { return std::count(set.begin(), set.end(), n); }

# length_of(const @& row) { return row.size(); }

# item_at(const @& row, # i) { return row[i < 0 ? i + row.size() : i]; }

template <class F>
@ mapped(@ row, F f) {
    for (std::size_t i = 0; i < row.size(); i++) row[i] = f(row[i], i);
    return row;
}

@ sorted(@ row) {
    std::sort(row.begin(), row.end());
    return row;
}

@ reversed(@ row) {
    std::reverse(row.begin(), row.end());
    return row;
}

@ distinct(@ row) {
    row = sorted(row);
    row.erase(std::unique(row.begin(), row.end()), row.end());
    return row;
}

@ non_zero(const @& row) {
    @ kept;
    for (long long x : row)
        if (x) kept.push_back(x);
    return kept;
}

@ multiplicities(@ row) {
    row = sorted(row);
    @ counts;
    for (std::size_t i = 0; i < row.size(); i++) {
        if (i == 0 || row[i] != row[i - 1]) counts.push_back(0);
        counts.back()++;
    }
    return counts;
}

@ bit_columns(const @& row) {
    @ counts;
    for (long long x : row)
        for (std::size_t bit = 0; x > 0; bit++, x >>= 1) {
            if (bit == counts.size()) counts.push_back(0);
            counts[bit] += x & 1;
        }
    return counts;
}

@ with_front(long long front, @ row) {
    row.insert(row.begin(), front);
    return row;
}

@ gaps(const @& row) {
    @ differences;
    for (std::size_t i = 1; i < row.size(); i++) differences.push_back(row[i] - row[i - 1]);
    return differences;
}

@ every(const @& row, std::size_t skip, std::size_t step) {
    @ kept;
    for (std::size_t i = skip; i < row.size(); i += step) kept.push_back(row[i]);
    return kept;
}

# xor_of(const @& row) {
    # total = 0;
    for (long long x : row) total ^= x;
    return total;
}

# sum_of(const @& row) {
    # total = 0;
    for (long long x : row) total += x;
    return total;
}

# min_of(const @& row) { return row.empty() ? 0 : *std::min_element(row.begin(), row.end()); }

# max_of(const @& row) { return row.empty() ? 0 : *std::max_element(row.begin(), row.end()); }

# gcd_of(const @& row) {
    # divisor = 0;
    for (long long x : row) divisor = common_divisor(divisor, x);
    return divisor;
}

# mex_of(const @& row) {
    # n = 0;
    for (long long x : sorted(row)) n += x == n;
    return n;
}

# leading(const @& conditions) { return std::find(conditions.begin(), conditions.end(), 0) - conditions.begin(); }
";
