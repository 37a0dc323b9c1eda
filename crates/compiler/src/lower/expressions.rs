//! Lowering expressions, and loops over them.

use std::rc::Rc;

use sprague_core::Literal;

use super::{Callable, Consumer, Context, Lowerer, Operand};
use crate::diagnostic::{Result, Span, mistake};
use crate::library::{self, METHOD_PREFIX};
use crate::op::Op;
use crate::runtime::Tag;
use crate::syntax::{Expr, Form, Relation};
use crate::tree::Term;

/// Longer displays are built item by item, or copied from a constant.
const MAX_DISPLAY: usize = 32;

fn literal(expression: &Expr) -> Option<Literal> {
    let items = || expression.parts.iter().map(literal).collect::<Option<_>>();
    match expression.form {
        Form::Int(number) => number.try_into().ok().map(Literal::Int),
        Form::Tuple => items().map(Literal::Tuple),
        Form::List => items().map(Literal::List),
        _ => None,
    }
}

/// The items of a set such as `{1, 3, 4}`, which is quicker to search than to build.
fn few_numbers(set: &Expr) -> Option<&Expr> {
    let (Expr { form: Form::Builtin("set"), .. }, [items]) = set.call()? else { return None };
    let are_numbers = matches!(items.form, Form::Tuple) && items.parts.iter().all(|it| matches!(it.form, Form::Int(_)));
    (are_numbers && items.parts.len() <= MAX_DISPLAY).then_some(items)
}

impl<'a> Lowerer<'a> {
    pub(super) fn value(&mut self, expression: &'a Expr, cx: Context<'a, '_>) -> Result<Term> {
        let (operand, span) = (self.operand(expression, cx)?, cx.blamed(expression.span));
        self.term(operand, span)
    }

    pub(super) fn values(&mut self, expressions: &'a [Expr], cx: Context<'a, '_>) -> Result<Vec<Term>> {
        expressions.iter().map(|expression| self.value(expression, cx)).collect()
    }

    pub(super) fn test(&mut self, expression: &'a Expr, cx: Context<'a, '_>) -> Result<Term> {
        let span = cx.blamed(expression.span);
        match expression.form {
            // Apart from `value`, so that operands of different kinds never have to meet.
            Form::And | Form::Or => self.short_circuit(&expression.parts, &expression.form, Self::test, cx),
            _ => self.value(expression, cx).map(|value| self.apply(Op::Truth, [value], span)),
        }
    }

    pub(super) fn term(&mut self, operand: Operand<'a>, span: Span) -> Result<Term> {
        match operand {
            Operand::Term(term) => Ok(term),
            Operand::Global(slot) => Ok(self.apply(Op::Global(slot), [], span)),
            Operand::Stream(_) => {
                let items = self.collect(operand, span)?;
                Ok(self.apply(Op::Convert(Tag::Iterator), [items], span))
            }
            Operand::Function(_) => Err(mistake("a function cannot be stored or returned")
                .help("call it, with `(...)`; it may also be given a name, or passed to another function")
                .at(span)),
            Operand::Module(name) => Err(mistake(format!("`{name}` is a module, not a value")).at(span)),
            Operand::Unusable(why) => Err(why.at(span)),
        }
    }

    /// A fresh list of the items.
    pub(super) fn collect(&mut self, source: Operand<'a>, span: Span) -> Result<Term> {
        let list = self.apply(Op::Make(Tag::List), [], span);
        self.extend(list, source, span).map(|()| list)
    }

    pub(super) fn extend(&mut self, list: Term, source: Operand<'a>, span: Span) -> Result<()> {
        if matches!(source, Operand::Stream(_)) {
            return self.each_of(source, span, &|this, item, _| Ok(_ = this.apply(Op::Append, [list, item], span)));
        }
        let source = self.term(source, span)?;
        self.apply(Op::Extend, [list, source], span);
        Ok(())
    }

    pub(super) fn operand(&mut self, expression: &'a Expr, cx: Context<'a, '_>) -> Result<Operand<'a>> {
        let (span, parts) = (cx.blamed(expression.span), &expression.parts[..]);
        self.nested(span, |this| {
            let applied = |this: &mut Self, op| this.values(parts, cx).map(|values| this.apply(op, values, span));
            Ok(Operand::Term(match &expression.form {
                Form::Int(number) => this.integer(*number, span)?,
                Form::None => Term::None,
                Form::Name(name) => return this.read(name, span, cx),
                Form::Builtin(name) => {
                    return Ok(Operand::Function(Callable::Closure(this.builtin(name).expect("it is in the prelude"))));
                }
                Form::Attribute(name) => return this.attribute(&parts[0], name, span, cx),
                Form::Lambda(function) => return Ok(Operand::Function(Callable::Closure(this.close(function, cx)?))),
                Form::Call(_) => return this.call(expression, None, cx),
                Form::If if this.is_function(&parts[1], cx) => return this.either(parts, span, cx),
                Form::If => {
                    let test = this.test(&parts[0], cx)?;
                    this.choose(test, |this, truth| this.value(&parts[if truth { 1 } else { 2 }], cx))?
                }
                Form::Tuple if parts.is_empty() => Term::EmptyTuple,
                Form::Tuple => this.display(Tag::Tuple, expression, cx)?,
                Form::List => this.display(Tag::List, expression, cx)?,
                Form::Index => applied(this, Op::Index)?,
                Form::Slice => applied(this, Op::Slice)?,
                Form::Apply(Op::Not) => this.test(&parts[0], cx).map(|truth| this.apply(Op::Not, [truth], span))?,
                Form::Apply(op) => applied(this, *op)?,
                Form::And | Form::Or => this.short_circuit(parts, &expression.form, Self::value, cx)?,
                Form::Compare(relations) => {
                    let left = this.operand(&parts[0], cx)?;
                    this.compare(left, relations, &parts[1..], span, cx)?
                }
                Form::Walrus(name) => {
                    let value = this.value(&parts[0], cx)?;
                    this.write(name, value, span, cx).map(|()| value)?
                }
                Form::Text(_) => {
                    return Err(
                        mistake("text is not supported").help("name the cases with numbers: `LEFT, RIGHT = 0, 1`")
                    );
                }
                Form::Starred => return Err(mistake("`*` cannot be used here").help("put it in a tuple: `(*row,)`")),
                Form::Invalid(why) => return Err(why.clone()),
            }))
        })
    }

    fn integer(&mut self, number: i128, span: Span) -> Result<Term> {
        match number.try_into() {
            Ok(small) => Ok(Term::Int(small)),
            _ if self.is_wide => Ok(self.apply(Op::Join, [(number >> 64) as i64, number as i64].map(Term::Int), span)),
            _ => Err(mistake("integer overflow: this number does not fit in 64 bits").help("stay below 2**63")),
        }
    }

    fn attribute(&mut self, object: &'a Expr, name: &'a str, span: Span, cx: Context<'a, '_>) -> Result<Operand<'a>> {
        match self.operand(object, cx)? {
            Operand::Module(module) => Ok(self.member(module, name)),
            function @ Operand::Function(_) => {
                let is_type = matches!(Self::builtin_name(&function), Some("int" | "tuple" | "list" | "set" | "dict"));
                let method = self.builtin(&format!("{METHOD_PREFIX}{name}")).filter(|_| is_type);
                method
                    .map(|method| Operand::Function(Callable::Closure(method)))
                    .ok_or_else(|| library::unknown_method(name))
            }
            object => {
                let object = Operand::Term(self.term(object, span)?);
                let method =
                    self.builtin(&format!("{METHOD_PREFIX}{name}")).ok_or_else(|| library::unknown_method(name))?;
                Ok(Operand::Function(Callable::Method(method, Rc::new(self.kept(object, cx.scope, span)?))))
            }
        }
    }

    /// What a name, or a module's member, is known to stand for.
    pub(super) fn peek_at(&self, expression: &'a Expr, cx: Context<'a, '_>) -> Option<Operand<'a>> {
        match &expression.form {
            Form::Name(name) => self.peek(name, cx.scope),
            Form::Builtin(name) => self.builtin(name).map(|closure| Operand::Function(Callable::Closure(closure))),
            Form::Attribute(name) => match self.peek_at(&expression.parts[0], cx)? {
                Operand::Module(module) => Some(self.member(module, name)),
                _ => None,
            },
            _ => None,
        }
    }

    fn is_function(&self, expression: &'a Expr, cx: Context<'a, '_>) -> bool {
        matches!(expression.form, Form::Lambda(_)) || matches!(self.peek_at(expression, cx), Some(Operand::Function(_)))
    }

    fn either(&mut self, parts: &'a [Expr], span: Span, cx: Context<'a, '_>) -> Result<Operand<'a>> {
        let test = Operand::Term(self.test(&parts[0], cx)?);
        let test = self.kept(test, cx.scope, span)?;
        match (self.operand(&parts[1], cx)?, self.operand(&parts[2], cx)?) {
            (Operand::Function(a), Operand::Function(b)) => {
                Ok(Operand::Function(Callable::Either(Rc::new((test, a, b)))))
            }
            _ => Err(mistake("one choice here is a function, and the other is not").help("make both functions")),
        }
    }

    fn display(&mut self, tag: Tag, display: &'a Expr, cx: Context<'a, '_>) -> Result<Term> {
        let span = cx.blamed(display.span);
        if let Some(constant) = (display.parts.len() > MAX_DISPLAY).then(|| literal(display)).flatten() {
            self.program.literals.push(constant);
            return Ok(self.apply(Op::Literal(self.program.literals.len() - 1), [], span));
        }
        self.row(tag, &display.parts, span, cx)
    }

    /// A tuple or a list of these items, some of which may be spread.
    pub(super) fn row(&mut self, tag: Tag, items: &'a [Expr], span: Span, cx: Context<'a, '_>) -> Result<Term> {
        if items.len() <= MAX_DISPLAY && !items.iter().any(Expr::is_starred) {
            return self.values(items, cx).map(|values| self.apply(Op::Make(tag), values, span));
        }
        let list = self.apply(Op::Make(Tag::List), [], span);
        for item in items {
            if item.is_starred() {
                let source = self.operand(&item.parts[0], cx)?;
                self.extend(list, source, cx.blamed(item.span))?;
            } else {
                let item = self.value(item, cx)?;
                self.apply(Op::Append, [list, item], span);
            }
        }
        Ok(if tag == Tag::List { list } else { self.apply(Op::Convert(tag), [list], span) })
    }

    fn short_circuit<'c>(
        &mut self,
        operands: &'a [Expr],
        form: &Form,
        lower: fn(&mut Self, &'a Expr, Context<'a, 'c>) -> Result<Term>,
        cx: Context<'a, 'c>,
    ) -> Result<Term> {
        let (first, span) = (lower(self, &operands[0], cx)?, cx.blamed(operands[0].span));
        if operands.len() == 1 {
            return Ok(first);
        }
        let truth = self.apply(Op::Truth, [first], span);
        self.choose(truth, |this, truth| match truth == matches!(form, Form::And) {
            true => this.nested(span, |this| this.short_circuit(&operands[1..], form, lower, cx)),
            false => Ok(first),
        })
    }

    fn compare(
        &mut self,
        left: Operand<'a>,
        relations: &[Relation],
        rights: &'a [Expr],
        span: Span,
        cx: Context<'a, '_>,
    ) -> Result<Term> {
        let left = match (left, relations[0]) {
            (Operand::Function(_), Relation::Is { .. }) => Term::Int(1),
            (left, _) => self.term(left, span)?,
        };
        let listed = few_numbers(&rights[0]).filter(|_| matches!(relations, [Relation::In { .. }]));
        let right = self.value(listed.unwrap_or(&rights[0]), cx)?;
        let (holds, negated) = match relations[0] {
            Relation::Compare(comparison) => (self.apply(Op::Compare(comparison), [left, right], span), false),
            Relation::In { negated } => (self.apply(Op::Contains, [right, left], span), negated),
            Relation::Is { negated } => (self.apply(Op::Is(Tag::None), [left], span), negated),
        };
        let holds = if negated { self.apply(Op::Not, [holds], span) } else { holds };
        if relations.len() == 1 {
            return Ok(holds);
        }
        self.choose(holds, |this, holds| match holds {
            true => {
                this.nested(span, |this| this.compare(Operand::Term(right), &relations[1..], &rights[1..], span, cx))
            }
            false => Ok(Term::Int(0)),
        })
    }

    /// A loop over the items of an expression.
    pub(super) fn each(&mut self, source: &'a Expr, cx: Context<'a, '_>, consumer: Consumer<'a, '_>) -> Result<()> {
        let span = cx.blamed(source.span);
        match source.form {
            Form::Call(_) => self.nested(span, |this| this.call(source, Some(consumer), cx).map(drop)),
            _ => self.operand(source, cx).and_then(|source| self.each_of(source, span, consumer)),
        }
    }

    pub(super) fn each_of(&mut self, source: Operand<'a>, span: Span, consumer: Consumer<'a, '_>) -> Result<()> {
        if let Operand::Stream(invocation) = source {
            return self.invoke(&invocation, consumer);
        }
        let source = self.term(source, span)?;
        let (walk, at) = (self.apply(Op::Walk, [source], span), self.var());
        let (first, place) = (self.apply(Op::First, [walk], span), [walk, Term::Var(at)]);
        self.copy(at, first);
        self.repeat(
            span,
            |this| Ok(this.apply(Op::More, place, span)),
            |this| {
                let (item, next) = (this.apply(Op::Item, place, span), this.apply(Op::Next, place, span));
                this.copy(at, next);
                consumer(this, item, span)
            },
        )
    }
}
