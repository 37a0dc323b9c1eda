//! What printing a formula is like in any language: statements, names, brackets and helpers.

use std::rc::Rc;

use itertools::Itertools;

use super::{Binary, Expr, Fold, Function, Goal, Relation, Row, Signature, View};

const LINE_WIDTH: usize = 100;

/// A formula, and what is known of the positions that it is for.
pub struct Listing<'a> {
    pub body: &'a Expr,
    pub goal: Goal,
    pub signature: &'a Signature,
    pub negative_inputs: bool,
    pub empty_rows: bool,
}

/// How tightly a piece of code holds together. The two languages agree on these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grip {
    Or,
    And,
    Comparison,
    Bits,
    Sum,
    Product,
    Atom,
}

pub struct Code(pub String, pub Grip);

impl Code {
    pub fn atom(text: String) -> Self {
        Self(text, Grip::Atom)
    }

    /// The text, in brackets unless it holds at least this tightly.
    pub fn held(self, grip: Grip) -> String {
        if self.1 >= grip { self.0 } else { format!("({})", self.0) }
    }
}

pub trait Language: Sized {
    /// Keywords and library names, which no variable may take.
    const RESERVED: &str;
    /// Definitions, parted by blank lines, each before those that use it.
    const HELPERS: &str;
    /// How `and`, `or`, false and true are spelt.
    const WORDS: [&str; 4];
    const END_OF_STATEMENT: &str;
    const END_OF_BLOCK: Option<&str>;

    /// Code for what the languages write differently, or `None` to leave it to the writer.
    fn special(writer: &mut Writer<'_, Self>, expr: &Expr) -> Option<Code>;
    fn header(&self, name: &str, args: &[(String, bool)], goal: Goal) -> String;
    fn binding(&self, name: &str, code: &str) -> String;
    fn branch(condition: &str) -> String;
    fn table(name: &str, numbers: &[i64]) -> String;
    fn number_of(condition: Code) -> String;
}

pub struct Writer<'a, L> {
    pub language: L,
    pub listing: &'a Listing<'a>,
    /// The names of a fold's item and its place.
    pub item: String,
    pub index: String,
    /// Tables and functions, each before those that use it.
    definitions: Vec<String>,
    functions: Vec<(Rc<Function>, String)>,
    globals: Vec<String>,
    frame: Frame,
}

/// The function being written.
#[derive(Default)]
struct Frame {
    name: String,
    args: Vec<String>,
    bound: Vec<(Expr, String)>,
    lines: Vec<String>,
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The name that a helper defines: the last word before its first bracket.
fn defined_name(helper: &str) -> &str {
    helper.split('(').next().and_then(|head| words(head).last()).unwrap_or_default()
}

impl<'a, L: Language> Writer<'a, L> {
    /// The definitions that make up the listing, its own function last.
    pub fn definitions(language: L, listing: &'a Listing<'a>) -> Vec<String> {
        let helpers = L::HELPERS.trim().split("\n\n").collect_vec();
        let globals = words(L::RESERVED).chain(helpers.iter().map(|helper| defined_name(helper)));
        let mut writer = Self {
            language,
            listing,
            item: String::new(),
            index: String::new(),
            definitions: Vec::new(),
            functions: Vec::new(),
            globals: globals.chain(["grundy", "wins"]).map(String::from).collect(),
            frame: Frame::default(),
        };
        let args = listing.signature.fields.iter().map(|field| (field.name.clone(), field.is_row())).collect_vec();
        let name = if listing.goal == Goal::Wins { "wins" } else { "grundy" };
        writer.function(name, &args, listing.body, listing.goal);
        let mut definitions = writer.definitions;
        for helper in helpers.into_iter().rev() {
            let call = format!("{}(", defined_name(helper));
            let calls = |text: &String| {
                text.match_indices(&call)
                    .any(|(at, _)| !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_'))
            };
            if definitions.iter().any(calls) {
                definitions.insert(0, helper.into());
            }
        }
        definitions
    }

    fn fresh(&self, wanted: &str) -> String {
        let Frame { args, bound, .. } = &self.frame;
        let taken = || self.globals.iter().chain(args).chain(bound.iter().map(|(_, name)| name));
        let is_free = |name: &String| !taken().chain([&self.item, &self.index]).contains(name);
        std::iter::once(wanted.into()).chain((2..).map(|n| format!("{wanted}{n}"))).find(is_free).unwrap_or_default()
    }

    fn global(&mut self, wanted: &str) -> String {
        let name = self.fresh(wanted);
        self.globals.push(name.clone());
        name
    }

    fn function(&mut self, name: &str, args: &[(String, bool)], body: &Expr, goal: Goal) {
        let outer = std::mem::replace(&mut self.frame, Frame { name: name.into(), ..Frame::default() });
        let outer_loop = (std::mem::take(&mut self.item), std::mem::take(&mut self.index));
        let mut named = Vec::new();
        for (wanted, is_row) in args {
            let name = self.fresh(wanted);
            self.frame.args.push(name.clone());
            named.push((name, *is_row));
        }
        (self.item, self.index) = (self.fresh("x"), self.fresh("i"));
        self.line(0, self.language.header(name, &named, goal));
        self.block(&joined(body, goal), 1, goal);
        self.close(0);
        let written = std::mem::replace(&mut self.frame, outer);
        (self.item, self.index) = outer_loop;
        self.definitions.push(written.lines.join("\n"));
    }

    fn line(&mut self, depth: usize, text: String) {
        self.frame.lines.push(wrapped(&text, depth));
    }

    fn close(&mut self, depth: usize) {
        if let Some(end) = L::END_OF_BLOCK {
            self.line(depth, end.into());
        }
    }

    fn block(&mut self, body: &Expr, depth: usize, goal: Goal) {
        let outer = self.frame.bound.len();
        if let Expr::If(condition, then, otherwise) = body {
            // The branch with more cases goes last, where it needs no indenting.
            let (condition, then, otherwise) = match (&**then, &**otherwise) {
                (Expr::If(..), Expr::If(..)) => ((**condition).clone(), then, otherwise),
                (Expr::If(..), _) => (condition.negated(), otherwise, then),
                _ => ((**condition).clone(), then, otherwise),
            };
            self.bind_parts(&condition, body, 1, false, depth);
            let code = self.code(&condition).0;
            self.line(depth, L::branch(&code));
            self.block(then, depth + 1, goal);
            self.close(depth);
            self.block(otherwise, depth, goal);
        } else {
            self.bind_parts(body, body, 1, false, depth);
            let code = match (goal, body) {
                (Goal::Wins, Expr::Const(number)) => L::WORDS[2 + usize::from(*number != 0)].into(),
                (Goal::Wins, _) if !body.is_condition() => self.code(&body.is(Relation::Ne, 0)).0,
                (Goal::Grundy, _) if body.is_condition() => L::number_of(self.code(body)),
                _ => self.code(body).0,
            };
            self.line(depth, format!("return {code}{}", L::END_OF_STATEMENT));
        }
        self.frame.bound.truncate(outer);
    }

    /// Names the parts of `expr` that `scope` would otherwise compute more than once.
    fn bind_parts(&mut self, expr: &Expr, scope: &Expr, uses_of_whole: usize, in_loop: bool, depth: usize) {
        if self.frame.bound.iter().any(|(bound, _)| bound == expr) {
            return;
        }
        let uses = occurrences(scope, expr);
        let walks = matches!(expr, Expr::Fold(..) | Expr::At(..) | Expr::Recur(_));
        let repeats = uses > uses_of_whole && (walks || expr.cost() >= 8) && !expr.is_condition();
        let binds = (repeats || in_loop && walks) && !depends_on_loop(expr);
        for part in expr.parts() {
            let in_loop = matches!(expr, Expr::Fold(..)) || in_loop && !binds;
            self.bind_parts(part, scope, if binds { uses } else { uses_of_whole }, in_loop, depth);
        }
        if binds {
            let (name, code) = (self.fresh(name_for(expr)), self.code(expr).0);
            self.line(depth, self.language.binding(&name, &code));
            self.frame.bound.push((expr.clone(), name));
        }
    }

    pub fn arg(&self, arg: usize) -> String {
        self.frame.args[arg].clone()
    }

    pub fn is_bound(&self, expr: &Expr) -> bool {
        self.frame.bound.iter().any(|(bound, _)| bound == expr)
    }

    /// Defines a table ahead of the function, and gives its name.
    pub fn table(&mut self, numbers: &[i64]) -> String {
        let name = self.global("TABLE");
        self.definitions.push(wrapped(&L::table(&name, numbers), 0));
        name
    }

    pub fn call<'e>(&mut self, name: &str, args: impl IntoIterator<Item = &'e Expr>) -> Code {
        Code::atom(format!("{name}({})", args.into_iter().map(|arg| self.code(arg).0).join(", ")))
    }

    pub fn infix(&mut self, a: &Expr, symbol: &str, b: &Expr, grip: Grip) -> Code {
        let same_operator = matches!(a, Expr::Binary(op, ..) if op.name() == symbol);
        let (left, right) = match grip {
            Grip::Or | Grip::And => (Grip::Comparison, Grip::Comparison),
            Grip::Comparison => (Grip::Sum, Grip::Sum),
            Grip::Bits => (if same_operator { Grip::Bits } else { Grip::Atom }, Grip::Atom),
            Grip::Sum => (Grip::Sum, Grip::Product),
            Grip::Product | Grip::Atom => (Grip::Product, Grip::Atom),
        };
        let mut side = |expr, needed| match self.code(expr) {
            Code(text, own) if own == grip && grip <= Grip::And => text,
            code => code.held(needed),
        };
        Code(format!("{} {symbol} {}", side(a, left), side(b, right)), grip)
    }

    pub fn code(&mut self, expr: &Expr) -> Code {
        if let Some((_, name)) = self.frame.bound.iter().find(|(bound, _)| bound == expr) {
            return Code::atom(name.clone());
        }
        if let Some(code) = L::special(self, expr) {
            return code;
        }
        match expr {
            Expr::Const(number) => Code(number.to_string(), if *number < 0 { Grip::Sum } else { Grip::Atom }),
            Expr::Arg(arg) => Code::atom(self.arg(*arg)),
            Expr::Item => Code::atom(self.item.clone()),
            Expr::Index => Code::atom(self.index.clone()),
            Expr::Unary(op, a) => self.call(op.name(), [&**a]),
            Expr::Binary(op, a, b) => match op {
                Binary::Add | Binary::Sub => self.infix(a, op.name(), b, Grip::Sum),
                Binary::Mul | Binary::Div | Binary::Mod => self.infix(a, op.name(), b, Grip::Product),
                Binary::Xor | Binary::And | Binary::Or => self.infix(a, op.name(), b, Grip::Bits),
                _ => self.call(op.name(), [&**a, b]),
            },
            Expr::Compare(relation, a, b) => self.infix(a, relation.symbol(), b, Grip::Comparison),
            Expr::Both(a, b) => self.infix(a, L::WORDS[0], b, Grip::And),
            Expr::Either(a, b) => self.infix(a, L::WORDS[1], b, Grip::Or),
            Expr::Lookup(numbers, key) => Code::atom(format!("{}[{}]", self.table(numbers), self.code(key).0)),
            Expr::Recur(args) => self.call(&self.frame.name.clone(), args.iter()),
            Expr::Call(function, args) => {
                let name = self.function_name(function);
                self.call(&name, args.iter())
            }
            _ => unreachable!("a case split is a statement, and each language writes rows and sets itself"),
        }
    }

    fn function_name(&mut self, function: &Rc<Function>) -> String {
        if let Some((_, name)) = self.functions.iter().find(|(known, _)| known == function) {
            return name.clone();
        }
        let name = self.global("value");
        let args = function.names.iter().map(|name| (name.clone(), false)).collect_vec();
        self.function(&name, &args, &function.body, Goal::Grundy);
        self.functions.push((function.clone(), name.clone()));
        name
    }
}

impl Listing<'_> {
    pub(super) fn may_be_empty(&self, row: &Row) -> bool {
        match row {
            Row::Arg(_) => self.empty_rows,
            Row::Numbers(_) => false,
            Row::View(View::NonZero | View::BitColumns | View::Gaps(None) | View::Every { skip: 1.., .. }, _) => true,
            Row::View(_, row) => self.may_be_empty(row),
        }
    }
}

/// Writes short chains of cases that give a truth value with `and` and `or`.
fn joined(body: &Expr, goal: Goal) -> Expr {
    const LONGEST: u32 = 36;
    let Expr::If(condition, then, otherwise) = body else { return body.clone() };
    let (then, otherwise) = (joined(then, goal), joined(otherwise, goal));
    let may_fail = |expr: &Expr| match expr {
        Expr::Binary(op, _, b) if matches!(op, Binary::Div | Binary::Mod) || op.takes_base() => {
            !matches!(**b, Expr::Const(_))
        }
        Expr::Unary(_, a) => !matches!(**a, Expr::Arg(_)),
        _ => matches!(expr, Expr::At(..) | Expr::Recur(_) | Expr::Lookup(..)),
    };
    let joins = |rest: &Expr| rest.is_condition() && !rest.contains(&may_fail) && body.cost() <= LONGEST;
    match (goal, &then, &otherwise) {
        (Goal::Wins, Expr::Const(1), rest) if joins(rest) => condition.or(otherwise),
        (Goal::Wins, Expr::Const(0), rest) if joins(rest) => condition.negated().and(otherwise),
        (Goal::Wins, rest, Expr::Const(0)) if joins(rest) => condition.and(then),
        (Goal::Wins, rest, Expr::Const(1)) if joins(rest) => condition.negated().or(then),
        _ => condition.choose(then, otherwise),
    }
}

fn occurrences(whole: &Expr, part: &Expr) -> usize {
    if whole == part { 1 } else { whole.parts().into_iter().map(|inner| occurrences(inner, part)).sum() }
}

fn depends_on_loop(expr: &Expr) -> bool {
    match expr {
        Expr::Item | Expr::Index => true,
        Expr::Fold(..) => false,
        _ => expr.parts().into_iter().any(depends_on_loop),
    }
}

fn name_for(expr: &Expr) -> &'static str {
    match expr {
        Expr::Fold(Fold::Xor, ..) => "nim_sum",
        Expr::Fold(Fold::Sum, ..) => "total",
        Expr::Fold(Fold::Min, ..) | Expr::Binary(Binary::Min, ..) => "low",
        Expr::Fold(Fold::Max, ..) | Expr::Binary(Binary::Max, ..) => "high",
        Expr::Fold(Fold::Count | Fold::Leading, ..) => "count",
        Expr::Binary(Binary::Mod, ..) => "rest",
        Expr::Binary(Binary::Distance, ..) => "gap",
        Expr::Recur(_) => "smaller",
        _ => "t",
    }
}

/// Indents a line, and breaks its long lists of numbers, all of which stand inside brackets.
fn wrapped(text: &str, depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let (mut out, mut line_start) = (indent.clone(), 0);
    for (place, piece) in text.split_inclusive(", ").enumerate() {
        if place > 0
            && piece.starts_with(|c: char| c.is_ascii_digit() || c == '-')
            && out.len() - line_start + piece.len() > LINE_WIDTH
        {
            out.truncate(out.trim_end().len());
            line_start = out.len() + 1;
            out += &format!("\n{indent}        ");
        }
        out += piece;
    }
    out
}
