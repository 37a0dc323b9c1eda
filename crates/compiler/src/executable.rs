//! Machine code, and the only way to run it.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::sync::Arc;

use cranelift_codegen::ir::{self as clif, AbiParam, types::I64};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};

use crate::codegen::{Linker, generate};
use crate::diagnostic::{Diagnostic, Result, limit};
use crate::infer::{Given, Request, infer};
use crate::ir::Code;
use crate::runtime::{Call, Entry, Machine, Tag, Value};

/// Past this many instructions, optimising takes longer than it is likely to save.
const MAX_OPTIMISED: usize = 20_000;

/// An entry of a program, with every procedure that it calls.
pub struct Executable {
    entry: Entry,
    takes: Takes,
    _unit: Unit,
}

enum Takes {
    Values(Vec<Option<Tag>>),
    Numbers(usize),
}

struct Unit {
    module: ManuallyDrop<JITModule>,
    declared: BTreeMap<usize, FuncId>,
    pending: Vec<usize>,
    #[expect(clippy::vec_box, reason = "the code holds their addresses")]
    calls: Vec<Box<Call>>,
    tables: Vec<Arc<[u32]>>,
}

// SAFETY: once an executable is made, its unit is only ever dropped, and the code keeps no state outside its machine.
unsafe impl Sync for Unit {}

impl Drop for Unit {
    fn drop(&mut self) {
        // SAFETY: code runs only while its executable is borrowed, and the module is not used again.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() }
    }
}

impl Unit {
    fn new(optimises: bool) -> Result<Self> {
        let flags = [
            ("opt_level", if optimises { "speed" } else { "none" }),
            ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
            ("unwind_info", "false"),
        ];
        let builder = JITBuilder::with_flags(&flags, default_libcall_names()).map_err(no_code)?;
        let module = ManuallyDrop::new(JITModule::new(builder));
        Ok(Self { module, declared: BTreeMap::new(), pending: Vec::new(), calls: Vec::new(), tables: Vec::new() })
    }

    fn signature(&self) -> clif::Signature {
        let mut signature = self.module.make_signature();
        signature.params.extend([AbiParam::new(I64); 3]);
        signature.returns.push(AbiParam::new(I64));
        signature
    }

    fn declare(&mut self, procedure: usize) -> FuncId {
        let signature = self.signature();
        *self.declared.entry(procedure).or_insert_with(|| {
            self.pending.push(procedure);
            self.module.declare_anonymous_function(&signature).expect("a function without a name clashes with none")
        })
    }

    fn define(&mut self, procedure: usize, code: &Code) -> Result<()> {
        self.tables.extend(code.tables.iter().cloned());
        let (mut context, mut scratch) = (self.module.make_context(), FunctionBuilderContext::new());
        context.func.signature = self.signature();
        let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        generate(code, &mut builder, self);
        builder.finalize(self.module.target_config());
        self.module.define_function(self.declared[&procedure], &mut context).map_err(no_code)
    }
}

fn no_code(error: cranelift_module::ModuleError) -> Diagnostic {
    limit(format!("no machine code could be made for this file: {error:?}"))
}

impl Linker for Unit {
    fn procedure(&mut self, procedure: usize, from: &mut clif::Function) -> clif::FuncRef {
        let function = self.declare(procedure);
        self.module.declare_func_in_func(function, from)
    }

    fn keep(&mut self, call: Call) -> usize {
        self.calls.push(Box::new(call));
        std::ptr::from_ref::<Call>(&self.calls[self.calls.len() - 1]).expose_provenance()
    }
}

impl Executable {
    /// The request's globals must outlive the result. `revise` may change the entry's code.
    pub fn new(
        request: Request<'_>,
        entry: usize,
        machine: &mut Machine,
        revise: impl FnOnce(&mut Code),
    ) -> Result<Self> {
        let mut code = infer(request, entry, true, machine);
        revise(&mut code);
        let mut unit = Unit::new(code.inst_count <= MAX_OPTIMISED)?;
        let function = unit.declare(entry);
        unit.pending.clear();
        unit.define(entry, &code)?;
        while let Some(procedure) = unit.pending.pop() {
            unit.define(procedure, &infer(request, procedure, false, machine))?;
        }
        unit.module.finalize_definitions().map_err(no_code)?;
        // SAFETY: the function was defined with the signature of `Entry`.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(unit.module.get_finalized_function(function)) };
        let takes = match request.given {
            Given::Values(tags) => Takes::Values(tags.to_vec()),
            Given::Numbers { row_lengths, .. } => {
                Takes::Numbers(machine.environment.fields.len() - row_lengths.len() + row_lengths.iter().sum::<usize>())
            }
        };
        Ok(Self { entry, takes, _unit: unit })
    }

    /// `arguments` is left in any state.
    pub fn call(&self, machine: &mut Machine, arguments: &mut Vec<Value>) -> Result<Value> {
        let Takes::Values(tags) = &self.takes else { panic!("this code takes numbers") };
        assert!(arguments.iter().map(|argument| Some(argument.tag())).eq(tags.iter().copied()));
        arguments.push(Value::NONE);
        // SAFETY: the code is alive, the arguments are what it expects, and there is room for the result.
        unsafe { machine.run(self.entry, arguments) }.map(|()| arguments[0])
    }

    /// The numbers must obey what the code was told of them: their order, and the ranking.
    #[inline]
    pub fn call_on_numbers(&self, machine: &mut Machine, numbers: &mut [i64]) -> Result<()> {
        assert!(matches!(self.takes, Takes::Numbers(count) if count == numbers.len()));
        // SAFETY: the code is alive, and reads just this many numbers.
        unsafe { machine.run(self.entry, numbers) }
    }
}
