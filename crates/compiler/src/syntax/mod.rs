//! The Python that compiles, as a small tree with each function's names worked out.
//!
//! Comprehensions are already calls of generator functions here. What is not supported becomes an `Invalid` node,
//! which is an error only if it is lowered: as in CPython, a function that is never called does no harm.

mod expressions;
mod names;
mod parse;
mod statements;

use std::collections::{BTreeMap, BTreeSet};

pub use parse::parse;

use crate::diagnostic::{Diagnostic, Span};
use crate::op::{Arithmetic, Comparison, Op};

#[derive(Clone, Debug)]
pub struct Expr {
    pub form: Form,
    pub parts: Vec<Expr>,
    pub span: Span,
}

/// What an expression is, and what its parts are.
#[derive(Clone, Debug)]
pub enum Form {
    Int(i128),
    None,
    Text(String),
    Name(String),
    /// A built-in, whatever the file has done with its name.
    Builtin(&'static str),
    /// The object.
    Attribute(String),
    Tuple,
    List,
    /// The collection that is spread.
    Starred,
    /// The container and the key.
    Index,
    /// The row, the start, the stop and the step.
    Slice,
    /// The arguments.
    Apply(Op),
    And,
    Or,
    /// One more operand than there are relations.
    Compare(Vec<Relation>),
    /// The test and the two values.
    If,
    /// The value.
    Walrus(String),
    Lambda(Box<Function>),
    /// The function, the positional arguments, and then one value for each of these keywords.
    Call(Vec<String>),
    Invalid(Diagnostic),
}

#[derive(Clone, Copy, Debug)]
pub enum Relation {
    Compare(Comparison),
    In {
        negated: bool,
    },
    /// Only ever with `None` on the right.
    Is {
        negated: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub action: Action,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Action {
    Evaluate(Expr),
    Assign {
        targets: Vec<Expr>,
        value: Expr,
    },
    Augment {
        target: Expr,
        op: Arithmetic,
        value: Expr,
    },
    Delete(Expr),
    If {
        test: Expr,
        then: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    For {
        target: Expr,
        source: Expr,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    While {
        test: Expr,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    Break,
    Continue,
    Return(Expr),
    Yield(Expr),
    YieldFrom(Expr),
    Define(Box<Function>),
    /// Binds `name` to a module, or to a member of one.
    Import {
        name: String,
        module: String,
        member: Option<String>,
    },
    /// One of the names of an `import *`, which gives way to the file's own.
    ImportUnlessBound {
        module: String,
        member: &'static str,
    },
    /// Fails when it is reached.
    Fail(Diagnostic),
    Invalid(Diagnostic),
}

/// A function, a lambda, a comprehension or the whole file.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub span: Span,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Stmt>,
    pub decorators: Vec<Expr>,
    pub is_generator: bool,
    /// Its own names, each with the number of places that bind it.
    pub locals: BTreeMap<String, usize>,
    /// The names that it, or a function within it, takes from outside.
    pub free: BTreeSet<String>,
    /// Those of them that it declares `global`.
    pub globals: BTreeSet<String>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub span: Span,
    pub passing: Passing,
    pub annotation: Option<Expr>,
    pub default: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Positional,
    /// As in `*rest`.
    Rest,
    KeywordOnly,
}

impl Expr {
    pub fn new(form: Form, parts: Vec<Self>, span: Span) -> Self {
        Self { form, parts, span }
    }

    pub fn name(&self) -> Option<&str> {
        match &self.form {
            Form::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The last name of `name` or `module.name`.
    pub fn last_name(&self) -> Option<&str> {
        match &self.form {
            Form::Name(name) | Form::Attribute(name) => Some(name),
            Form::Builtin(name) => Some(name),
            _ => None,
        }
    }

    /// The function and the positional arguments of a call.
    pub fn call(&self) -> Option<(&Self, &[Self])> {
        let Form::Call(keywords) = &self.form else { return None };
        self.parts[..self.parts.len() - keywords.len()].split_first()
    }

    pub fn is_starred(&self) -> bool {
        matches!(self.form, Form::Starred)
    }

    fn visit<'a>(&'a self, visitor: &mut impl FnMut(Node<'a>)) {
        visitor(Node::Expr(self));
        self.parts.iter().for_each(|part| part.visit(visitor));
        if let Form::Lambda(function) = &self.form {
            function.visit(visitor);
        }
    }
}

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Expr(&'a Expr),
    Stmt(&'a Stmt),
    Function(&'a Function),
}

impl Stmt {
    /// Shows the visitor this and everything in it, inner functions too.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(Node<'a>)) {
        use Action::*;
        visitor(Node::Stmt(self));
        let (expressions, blocks): (Vec<&Expr>, [&[Stmt]; 2]) = match &self.action {
            Evaluate(value) | Delete(value) | Return(value) | Yield(value) | YieldFrom(value) => {
                (vec![value], [&[]; 2])
            }
            Assign { targets, value } => (targets.iter().chain([value]).collect(), [&[]; 2]),
            Augment { target, value, .. } => (vec![target, value], [&[]; 2]),
            If { test, then: body, otherwise } | While { test, body, otherwise } => (vec![test], [body, otherwise]),
            For { target, source, body, otherwise } => (vec![target, source], [body, otherwise]),
            Define(function) => return function.visit(visitor),
            Break | Continue | Import { .. } | ImportUnlessBound { .. } | Fail(_) | Invalid(_) => return,
        };
        expressions.into_iter().for_each(|expression| expression.visit(visitor));
        blocks.into_iter().flatten().for_each(|statement| statement.visit(visitor));
    }
}

impl Function {
    /// The name of every generator that stands for a comprehension.
    pub const COMPREHENSION: &str = "(comprehension)";

    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(Node<'a>)) {
        visitor(Node::Function(self));
        self.body.iter().for_each(|statement| statement.visit(visitor));
    }

    /// The function of this name that a statement of its own body defines.
    pub fn definition(&self, name: &str) -> Option<&Self> {
        self.definitions().find(|function| function.name == name)
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Self> {
        self.body.iter().filter_map(|statement| match &statement.action {
            Action::Define(function) => Some(&**function),
            _ => None,
        })
    }
}
