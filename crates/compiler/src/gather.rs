//! Rewrites a `moves` that builds a list into a generator, so that its loops are as visible as those that yield.
//!
//! A list holds its items until the end, whereas a yield is copied at once. So the yields of the result are emitted
//! early only where they cannot change any more: see `Op::Gather`.

use crate::op::{Arithmetic, Op};
use crate::syntax::{Action, Expr, Form, Function, Node, Stmt};

/// The generator that gives the same moves, if `moves` is plain enough to have one.
pub fn as_generator(moves: &Function, file: &Function) -> Option<Function> {
    let Some(Stmt { action: Action::Return(result), .. }) = moves.body.last() else { return None };
    let mut rewriter = Rewriter { moves, file, list: None, uses: 0, has_begun: false };
    rewriter.list = rewriter.unwrapped(result).name();
    let body = rewriter.block(&moves.body, true)?;

    let list_is_private = rewriter.list.is_none_or(|list| rewriter.has_begun && mentions(moves, list) == rewriter.uses);
    let own_mentions = if moves.locals.contains_key(&moves.name) { mentions(moves, &moves.name) } else { 0 };
    let is_called_by_file = mentions(file, &moves.name) > own_mentions;
    (!moves.is_generator && list_is_private && !is_called_by_file).then(|| Function {
        body,
        is_generator: true,
        ..moves.clone()
    })
}

fn mentions(function: &Function, name: &str) -> usize {
    let mut count = 0;
    function.visit(&mut |node| match node {
        Node::Expr(Expr { form: Form::Name(found) | Form::Walrus(found), .. }) if found == name => count += 1,
        _ => {}
    });
    count
}

struct Rewriter<'a> {
    moves: &'a Function,
    file: &'a Function,
    /// The variable that collects the moves, if one does, and how many of its mentions were rewritten.
    list: Option<&'a str>,
    uses: usize,
    /// Whether that variable has been assigned.
    has_begun: bool,
}

impl<'a> Rewriter<'a> {
    /// The argument of `list(...)`, `set(...)` and the like.
    fn converted(&self, expression: &'a Expr) -> Option<&'a Expr> {
        let (callee, [argument]) = expression.call().filter(|_| expression.parts.len() == 2)? else { return None };
        let is_builtin = |name: &str| !self.moves.locals.contains_key(name) && !self.file.locals.contains_key(name);
        let name = match &callee.form {
            Form::Builtin(name) => *name,
            Form::Name(name) if is_builtin(name) => name,
            _ => return None,
        };
        (matches!(name, "list" | "tuple" | "set" | "frozenset" | "sorted") && !argument.is_starred())
            .then_some(argument)
    }

    fn unwrapped(&self, expression: &'a Expr) -> &'a Expr {
        self.converted(expression).map_or(expression, |inner| self.unwrapped(inner))
    }

    fn is_list(&mut self, expression: &Expr) -> bool {
        let is_list = self.list.is_some() && expression.name() == self.list;
        self.uses += usize::from(is_list);
        is_list
    }

    fn is_collection(&self, expression: &'a Expr) -> bool {
        match expression.form {
            Form::Apply(Op::Arithmetic(Arithmetic::Add | Arithmetic::Or)) => {
                expression.parts.iter().all(|part| self.is_collection(part))
            }
            _ => matches!(expression.form, Form::List) || self.converted(expression).is_some(),
        }
    }

    /// Statements that yield the items of a collection.
    fn yields(&self, source: &'a Expr) -> Vec<Stmt> {
        let (source, span) = (self.unwrapped(source), source.span);
        match source.form {
            Form::List | Form::Tuple if source.parts.len() <= 16 => {
                let item = |item: &'a Expr| match item.form {
                    Form::Starred => self.yields(&item.parts[0]),
                    _ => vec![Stmt { action: Action::Yield(item.clone()), span }],
                };
                source.parts.iter().flat_map(item).collect()
            }
            Form::Apply(_) if self.is_collection(source) => {
                source.parts.iter().flat_map(|part| self.yields(part)).collect()
            }
            Form::Call(_) if source.parts.len() == 1 && self.is_empty_collection(&source.parts[0]) => Vec::new(),
            _ => vec![Stmt { action: Action::YieldFrom(source.clone()), span }],
        }
    }

    fn is_empty_collection(&self, callee: &Expr) -> bool {
        callee.name().is_some_and(|name| matches!(name, "list" | "set") && !self.file.locals.contains_key(name))
    }

    fn block(&mut self, statements: &'a [Stmt], is_outermost: bool) -> Option<Vec<Stmt>> {
        let mut rewritten = Vec::new();
        for statement in statements {
            rewritten.extend(self.statement(statement, is_outermost)?);
        }
        Some(rewritten)
    }

    fn statement(&mut self, statement: &'a Stmt, is_outermost: bool) -> Option<Vec<Stmt>> {
        let only = |action| Some(vec![Stmt { action, span: statement.span }]);
        match &statement.action {
            Action::Assign { targets, value } if targets.len() == 1 && self.is_list(&targets[0]) => {
                let is_fresh = self.is_collection(value) || value.parts.len() == 1 && self.yields(value).is_empty();
                let is_first = !std::mem::replace(&mut self.has_begun, true);
                (is_outermost && is_first && is_fresh).then(|| self.yields(value))
            }
            Action::Augment { target, op: Arithmetic::Add | Arithmetic::Or, value }
                if self.has_begun && self.is_list(target) =>
            {
                Some(self.yields(value))
            }
            Action::Evaluate(call) => match call
                .call()
                .map(|(callee, arguments)| (&callee.form, &callee.parts[..], arguments))
            {
                Some((Form::Attribute(method), [object], [argument]))
                    if self.has_begun && call.parts.len() == 2 && !argument.is_starred() && self.is_list(object) =>
                {
                    match method.as_str() {
                        "append" | "add" => only(Action::Yield(argument.clone())),
                        "extend" => Some(self.yields(argument)),
                        _ => None,
                    }
                }
                _ => Some(vec![statement.clone()]),
            },
            Action::Return(result) => {
                let mut statements = match self.has_begun {
                    true => self.is_list(self.unwrapped(result)).then(Vec::new)?,
                    false if matches!(result.form, Form::None) => return None,
                    false => self.yields(result),
                };
                statements.extend(only(Action::Return(Expr::new(Form::None, Vec::new(), result.span)))?);
                Some(statements)
            }
            Action::If { test, then, otherwise } => only(Action::If {
                test: test.clone(),
                then: self.block(then, false)?,
                otherwise: self.block(otherwise, false)?,
            }),
            Action::While { test, body, otherwise } => only(Action::While {
                test: test.clone(),
                body: self.block(body, false)?,
                otherwise: self.block(otherwise, false)?,
            }),
            Action::For { target, source, body, otherwise } => {
                let (body, otherwise) = (self.block(body, false)?, self.block(otherwise, false)?);
                only(Action::For { target: target.clone(), source: source.clone(), body, otherwise })
            }
            _ => Some(vec![statement.clone()]),
        }
    }
}
