//! Which variables matter where, and which must live in a frame.

use std::collections::BTreeSet;

use crate::tree::{Label, Program, Step, Term, Var, with_stack};

type Vars = BTreeSet<Var>;

pub struct Liveness {
    /// For each label, the variables that may still be read there.
    live: Vec<Vars>,
    /// For each loop, those of them that it assigns.
    carried: Vec<Vec<Var>>,
    /// For each variable that another procedure uses, its place in its owner's frame.
    pub frame_slots: Vec<Option<usize>>,
    pub frame_sizes: Vec<usize>,
}

impl Liveness {
    /// Also marks, in the program, where each variable dies.
    pub fn analyse(program: &mut Program) -> Self {
        let mut this = Self {
            live: vec![Vars::new(); program.label_count],
            carried: vec![Vec::new(); program.label_count],
            frame_slots: vec![None; program.owners.len()],
            frame_sizes: vec![0; program.procedures.len()],
        };
        for (number, procedure) in program.procedures.iter_mut().enumerate() {
            let mut pass = Pass { liveness: &mut this, owners: &program.owners, number, changed: true, marks: false };
            while !pass.marks {
                pass.marks = !std::mem::take(&mut pass.changed);
                let mut live = Vars::new();
                pass.read(procedure.result, &mut live);
                pass.steps(&mut procedure.body, &mut live, &mut Vec::new());
            }
        }
        this
    }

    pub fn live(&self, label: Label) -> &Vars {
        &self.live[label.0]
    }

    pub fn carried(&self, label: Label) -> &[Var] {
        &self.carried[label.0]
    }
}

/// One walk backwards through a procedure.
struct Pass<'a> {
    liveness: &'a mut Liveness,
    owners: &'a [usize],
    number: usize,
    changed: bool,
    /// Set for the last walk.
    marks: bool,
}

impl Pass<'_> {
    fn touch(&mut self, var: Var) {
        let owner = self.owners[var.0];
        if owner != self.number && self.liveness.frame_slots[var.0].is_none() {
            self.liveness.frame_slots[var.0] = Some(self.liveness.frame_sizes[owner]);
            self.liveness.frame_sizes[owner] += 1;
        }
    }

    /// Gives the variable if this is its last use.
    fn read(&mut self, term: Term, live: &mut Vars) -> Option<Var> {
        let Term::Var(var) = term else { return None };
        self.touch(var);
        live.insert(var).then_some(var)
    }

    fn assign(&mut self, to: Var, from: &[Term], live: &mut Vars, assigned: &mut Vec<Var>) -> Vec<Var> {
        self.touch(to);
        assigned.push(to);
        let unused = (!live.remove(&to)).then_some(to);
        from.iter().filter_map(|&term| self.read(term, live)).filter(|&var| var != to).chain(unused).collect()
    }

    fn steps(&mut self, steps: &mut Vec<Step>, live: &mut Vars, assigned: &mut Vec<Var>) {
        let mut marked = Vec::with_capacity(steps.len());
        while let Some(mut step) = steps.pop() {
            let dead = with_stack(|| self.step(&mut step, live, assigned));
            marked.extend((self.marks && !dead.is_empty()).then_some(Step::Forget(dead)));
            marked.push(step);
        }
        marked.reverse();
        *steps = marked;
    }

    /// Gives the variables that die in a simple step.
    fn step(&mut self, step: &mut Step, live: &mut Vars, assigned: &mut Vec<Var>) -> Vec<Var> {
        match step {
            Step::Copy { to, from } => return self.assign(*to, &[*from], live, assigned),
            Step::Apply { to, arguments, .. } => return self.assign(*to, arguments, live, assigned),
            Step::If { label, test, then, otherwise } => {
                self.liveness.live[label.0].clone_from(live);
                let mut other = live.clone();
                self.steps(then, live, assigned);
                self.steps(otherwise, &mut other, assigned);
                live.extend(other);
                self.read(*test, live);
            }
            Step::Block { label, body } => {
                self.liveness.live[label.0].clone_from(live);
                self.steps(body, live, assigned);
            }
            Step::Exit(label) => live.clone_from(&self.liveness.live[label.0]),
            Step::Loop { label, head, test, body, .. } => {
                let (mut repeating, first) = (self.liveness.live[label.0].clone(), assigned.len());
                self.steps(body, &mut repeating, assigned);
                live.extend(repeating);
                self.read(*test, live);
                self.steps(head, live, assigned);
                self.changed |= *live != self.liveness.live[label.0];
                self.liveness.live[label.0].clone_from(live);
                self.liveness.carried[label.0] =
                    assigned[first..].iter().copied().filter(|var| live.contains(var)).collect();
            }
            Step::Forget(_) => {}
        }
        Vec::new()
    }
}
