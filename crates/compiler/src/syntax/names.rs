//! Which function each name belongs to.

use std::collections::{BTreeMap, BTreeSet};

use super::Function;

/// The names met so far in one function.
#[derive(Default)]
pub struct Names {
    bound: BTreeMap<String, usize>,
    used: BTreeSet<String>,
    /// Bound here, but belonging to an enclosing function or to the file.
    nonlocals: BTreeSet<String>,
    globals: BTreeSet<String>,
    pub is_generator: bool,
    pub is_comprehension: bool,
    pub loop_depth: usize,
}

impl Names {
    pub fn of_comprehension() -> Self {
        Self { is_generator: true, is_comprehension: true, ..Self::default() }
    }

    pub fn bind(&mut self, name: &str) {
        *self.bound.entry(name.into()).or_default() += 1;
    }

    pub fn read(&mut self, name: &str) {
        self.used.insert(name.into());
    }

    pub fn declare_nonlocal(&mut self, name: &str) {
        self.nonlocals.insert(name.into());
    }

    pub fn declare_global(&mut self, name: &str) {
        self.globals.insert(name.into());
    }

    /// Completes a function, and passes what is not its own to those around it, outermost first.
    pub fn finish(mut self, function: Function, enclosing: &mut [Self]) -> Function {
        if let [file, ..] = enclosing {
            for name in self.globals.iter().filter(|&name| self.bound.remove(name).is_some()) {
                // Twice, so that the name is never taken for a constant.
                file.bind(name);
                file.bind(name);
            }
        }
        for name in &self.nonlocals {
            self.used.insert(name.clone());
            if self.bound.remove(name).is_some() && !self.is_comprehension {
                enclosing.iter_mut().skip(1).for_each(|outer| outer.rebind_if_bound(name));
            }
        }
        self.used.retain(|name| !self.bound.contains_key(name));
        if let Some(parent) = enclosing.last_mut() {
            parent.used.extend(self.used.iter().cloned());
        }
        let Self { bound: locals, used: free, globals, is_generator, .. } = self;
        Function { is_generator, locals, free, globals, ..function }
    }

    /// A name that is bound only later is no parameter, and only a parameter's count decides anything.
    fn rebind_if_bound(&mut self, name: &str) {
        self.bound.entry(name.into()).and_modify(|count| *count += 1);
    }
}
