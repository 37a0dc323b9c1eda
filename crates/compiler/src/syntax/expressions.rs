//! Reading expressions.

use ruff_python_ast as py;

use super::names::Names;
use super::parse::{Reader, span_of};
use super::{Action, Expr, Form, Function, Parameter, Passing, Relation, Stmt};
use crate::diagnostic::{Diagnostic, Result, Span, mistake};
use crate::op::{Arithmetic, Comparison, Op};

/// The parameter through which a comprehension gets its first source, which is evaluated outside it.
const FIRST_SOURCE: &str = "(source)";

pub fn arithmetic(op: py::Operator) -> Result<Arithmetic> {
    use py::Operator as O;
    Ok(match op {
        O::Add => Arithmetic::Add,
        O::Sub => Arithmetic::Sub,
        O::Mult => Arithmetic::Mul,
        O::FloorDiv => Arithmetic::FloorDiv,
        O::Mod => Arithmetic::Mod,
        O::Pow => Arithmetic::Pow,
        O::LShift => Arithmetic::Shl,
        O::RShift => Arithmetic::Shr,
        O::BitAnd => Arithmetic::And,
        O::BitOr => Arithmetic::Or,
        O::BitXor => Arithmetic::Xor,
        O::Div => {
            return Err(mistake("`/` gives a float, and only integers are supported")
                .help("write `a // b` to round down, or `-(-a // b)` to round up"));
        }
        O::MatMult => return Err(mistake("`@` is not supported").help("write the products out with `*`")),
    })
}

fn relation(op: py::CmpOp, right: &py::Expr) -> Result<Relation> {
    use py::CmpOp as C;
    Ok(match op {
        C::Eq => Relation::Compare(Comparison::Eq),
        C::NotEq => Relation::Compare(Comparison::Ne),
        C::Lt => Relation::Compare(Comparison::Lt),
        C::LtE => Relation::Compare(Comparison::Le),
        C::Gt => Relation::Compare(Comparison::Gt),
        C::GtE => Relation::Compare(Comparison::Ge),
        C::In | C::NotIn => Relation::In { negated: op == C::NotIn },
        C::Is | C::IsNot if right.is_none_literal_expr() => Relation::Is { negated: op == C::IsNot },
        C::Is | C::IsNot => return Err(mistake("`is` is supported only with None").help("write `==` or `!=`")),
    })
}

fn integer(digits: &str) -> Result<Form> {
    let digits = digits.replace('_', "").to_lowercase();
    let prefixed =
        [("0x", 16), ("0o", 8), ("0b", 2)].map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix)));
    let (digits, radix) = prefixed.into_iter().flatten().next().unwrap_or((&digits, 10));
    i128::from_str_radix(digits, radix)
        .map(Form::Int)
        .map_err(|_| mistake("integer overflow: this number is too large"))
}

/// The `n` of `bin(n).count("1")` or `bin(n)[2:].count("1")`.
fn counted_bits(call: &py::ExprCall) -> Option<&py::Expr> {
    let method = call.func.as_attribute_expr().filter(|method| method.attr.as_str() == "count")?;
    let [py::Expr::StringLiteral(digit)] = &*call.arguments.args else { return None };
    let skips_prefix = |slice: &py::ExprSlice| {
        let start = slice.lower.as_ref().and_then(|start| start.as_number_literal_expr()?.value.as_int()?.as_u8());
        start == Some(2) && slice.upper.is_none() && slice.step.is_none()
    };
    let sliced = method.value.as_subscript_expr().filter(|it| it.slice.as_slice_expr().is_some_and(skips_prefix));
    let text = sliced.map_or(&method.value, |sliced| &sliced.value).as_call_expr()?;
    let [number] = &*text.arguments.args else { return None };
    (digit.value.to_str() == "1" && text.func.as_name_expr()?.id == "bin").then_some(number)
}

fn no_floats() -> Diagnostic {
    mistake("floats are not supported")
        .help("use integers: `10**9` for 1e9, `n // 2` for a half, `isqrt(n)` for a root")
}

impl Reader<'_> {
    pub fn expression(&mut self, expression: &py::Expr) -> Expr {
        let span = span_of(expression);
        let (form, parts) = self.form(expression, span).unwrap_or_else(|why| (Form::Invalid(why), Vec::new()));
        Expr::new(form, parts, span)
    }

    pub fn optional(&mut self, expression: Option<&py::Expr>, span: Span) -> Expr {
        expression.map_or(Expr::new(Form::None, Vec::new(), span), |expression| self.expression(expression))
    }

    fn all<'e>(&mut self, expressions: impl IntoIterator<Item = &'e py::Expr>) -> Vec<Expr> {
        expressions.into_iter().map(|expression| self.expression(expression)).collect()
    }

    fn form(&mut self, expression: &py::Expr, span: Span) -> Result<(Form, Vec<Expr>)> {
        use py::Expr as E;
        let leaf = |form| Expr::new(form, Vec::new(), span);
        let builtin = |name, argument| (Form::Call(Vec::new()), vec![leaf(Form::Builtin(name)), argument]);
        let pair = |parts| Expr::new(Form::Tuple, parts, span);
        Ok(match expression {
            E::NumberLiteral(number) if number.value.is_int() => {
                (integer(&self.text[span.start..span.end])?, Vec::new())
            }
            E::NumberLiteral(_) => return Err(no_floats()),
            E::BooleanLiteral(truth) => (Form::Int(truth.value.into()), Vec::new()),
            E::NoneLiteral(_) => (Form::None, Vec::new()),
            E::StringLiteral(text) => (Form::Text(text.value.to_str().into()), Vec::new()),
            E::FString(_) | E::TString(_) | E::BytesLiteral(_) => (Form::Text(String::new()), Vec::new()),
            E::Name(name) => {
                if name.ctx.is_load() {
                    self.names().read(&name.id)
                } else {
                    self.names().bind(&name.id)
                }
                (Form::Name(name.id.to_string()), Vec::new())
            }
            E::Attribute(attribute) => (Form::Attribute(attribute.attr.to_string()), self.all([&*attribute.value])),
            E::Tuple(tuple) => (Form::Tuple, self.all(&tuple.elts)),
            E::List(list) => (Form::List, self.all(&list.elts)),
            E::Set(set) => builtin("set", Expr::new(Form::Tuple, self.all(&set.elts), span)),
            E::Dict(dict) => {
                let entries = dict.items.iter().map(|entry| Some(pair(self.all([entry.key.as_ref()?, &entry.value]))));
                let entries = entries.collect::<Option<_>>();
                builtin("dict", pair(entries.ok_or_else(|| mistake("`**` is not supported").help("write `a | b`"))?))
            }
            E::Starred(starred) => (Form::Starred, self.all([&*starred.value])),
            E::Subscript(subscript) => match &*subscript.slice {
                E::Slice(slice) => {
                    let parts =
                        [Some(&subscript.value), slice.lower.as_ref(), slice.upper.as_ref(), slice.step.as_ref()];
                    (Form::Slice, parts.map(|part| self.optional(part.map(|part| &**part), span)).into())
                }
                key => (Form::Index, self.all([&*subscript.value, key])),
            },
            E::BinOp(binary) => {
                (Form::Apply(Op::Arithmetic(arithmetic(binary.op)?)), self.all([&*binary.left, &*binary.right]))
            }
            E::UnaryOp(unary) => {
                let operand = self.expression(&unary.operand);
                let (op, left) = match (unary.op, &operand.form) {
                    (py::UnaryOp::USub, Form::Int(number)) => return Ok((Form::Int(-number), Vec::new())),
                    (py::UnaryOp::Not, _) => return Ok((Form::Apply(Op::Not), vec![operand])),
                    (py::UnaryOp::USub, _) => (Arithmetic::Sub, 0),
                    (py::UnaryOp::UAdd, _) => (Arithmetic::Add, 0),
                    (py::UnaryOp::Invert, _) => (Arithmetic::Xor, -1),
                };
                (Form::Apply(Op::Arithmetic(op)), vec![leaf(Form::Int(left)), operand])
            }
            E::BoolOp(chain) => (if chain.op.is_and() { Form::And } else { Form::Or }, self.all(&chain.values)),
            E::Compare(chain) => {
                let relations = chain.ops.iter().zip(&chain.comparators).map(|(&op, right)| relation(op, right));
                (
                    Form::Compare(relations.collect::<Result<_>>()?),
                    self.all([&*chain.left].into_iter().chain(&chain.comparators)),
                )
            }
            E::If(choice) => (Form::If, self.all([&*choice.test, &*choice.body, &*choice.orelse])),
            E::Named(named) => {
                let name = named.target.as_name_expr().ok_or_else(|| mistake("`:=` needs a plain name on its left"))?;
                for names in self.scopes.iter_mut().rev() {
                    if !names.is_comprehension {
                        names.bind(&name.id);
                        break;
                    }
                    names.declare_nonlocal(&name.id);
                }
                (Form::Walrus(name.id.to_string()), self.all([&*named.value]))
            }
            E::Lambda(lambda) => {
                let body =
                    |reader: &mut Self| vec![Stmt { action: Action::Return(reader.expression(&lambda.body)), span }];
                let head = Function { name: "lambda".into(), span, ..Function::default() };
                (Form::Lambda(self.function(head, lambda.parameters.as_deref(), body)), Vec::new())
            }
            E::Generator(it) => {
                let call = self.comprehension(&it.generators, &[&it.elt], span);
                (call.form, call.parts)
            }
            E::ListComp(it) => builtin("list", self.comprehension(&it.generators, &[&it.elt], span)),
            E::SetComp(it) => builtin("set", self.comprehension(&it.generators, &[&it.elt], span)),
            E::DictComp(it) => {
                let key = it.key.as_ref().ok_or_else(|| mistake("`**` is not supported").help("write `key: value`"))?;
                builtin("dict", self.comprehension(&it.generators, &[key, &it.value], span))
            }
            E::Call(call) => match counted_bits(call) {
                Some(number) => (Form::Apply(Op::BitCount), self.all([number])),
                None => {
                    let keywords = &call.arguments.keywords;
                    let names = keywords.iter().map(|keyword| keyword.arg.as_ref().map(ToString::to_string));
                    let names = names.collect::<Option<_>>();
                    let names = names.ok_or_else(|| mistake("`**` is not supported").help("name each keyword"))?;
                    let arguments = call.arguments.args.iter().chain(keywords.iter().map(|keyword| &keyword.value));
                    (Form::Call(names), self.all([&*call.func].into_iter().chain(arguments)))
                }
            },
            E::Yield(_) | E::YieldFrom(_) => {
                return Err(mistake("`yield` is supported only as a statement of a function")
                    .help("put it on a line of its own"));
            }
            E::Await(_) | E::EllipsisLiteral(_) | E::Slice(_) | E::IpyEscapeCommand(_) => {
                return Err(
                    mistake("this kind of expression is not supported").help("use integers, rows, sets and dicts")
                );
            }
        })
    }

    /// A call of a generator that yields the element, or the pair of two.
    fn comprehension(&mut self, clauses: &[py::Comprehension], element: &[&py::Expr], span: Span) -> Expr {
        let first_source = self.expression(&clauses[0].iter);
        self.scopes.push(Names::of_comprehension());
        self.names().bind(FIRST_SOURCE);
        let yielded = match element {
            [only] => self.expression(only),
            _ => Expr::new(Form::Tuple, self.all(element.iter().copied()), span),
        };
        let mut body = vec![Stmt { span: yielded.span, action: Action::Yield(yielded) }];
        for (number, clause) in clauses.iter().enumerate().rev() {
            for test in clause.ifs.iter().rev() {
                body = vec![Stmt {
                    action: Action::If { test: self.expression(test), then: body, otherwise: Vec::new() },
                    span,
                }];
            }
            let source = match number {
                0 => Expr::new(Form::Name(FIRST_SOURCE.into()), Vec::new(), first_source.span),
                _ => self.expression(&clause.iter),
            };
            let action = Action::For { target: self.expression(&clause.target), source, body, otherwise: Vec::new() };
            body = vec![Stmt { action, span }];
        }
        let name = FIRST_SOURCE.into();
        let parameters = vec![Parameter { name, span, passing: Passing::Positional, annotation: None, default: None }];
        let function = self.close(Function {
            name: Function::COMPREHENSION.into(),
            span,
            parameters,
            body,
            ..Function::default()
        });
        let callee = Expr::new(Form::Lambda(Box::new(function)), Vec::new(), span);
        Expr::new(Form::Call(Vec::new()), vec![callee, first_source], span)
    }
}
