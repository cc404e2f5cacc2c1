//! A linked program: its functions, their variables, and its globals.

use std::collections::{BTreeMap, BTreeSet};

use super::{Expr, Float, Instr, Monitor, Origin, Position, Sources, Width, index_type};
use crate::task::DataModel;

index_type!(
    /// An index into [`Program::functions`].
    FuncId
);
index_type!(
    /// An index into [`Program::globals`].
    GlobalId
);
index_type!(
    /// An index into [`Function::registers`].
    Reg
);
index_type!(
    /// An index into [`Function::slots`].
    SlotId
);
index_type!(
    /// An index into [`Function::code`].
    Pc
);

impl Pc {
    pub const ENTRY: Self = Self(0);

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// One instruction of one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    pub function: FuncId,
    pub pc: Pc,
}

/// A whole program, with only the functions and globals that its start can reach.
#[derive(Debug)]
pub struct Program {
    pub data_model: DataModel,
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    /// A model without parameters that prepares `main`'s arguments, calls it, and then exits.
    pub start: FuncId,
    /// Whether any function can make, end, join or detach a thread.
    pub has_threads: bool,
    pub sources: Sources,
    pub linkage: Linkage,
    pub nondet_calls: NondetCalls,
    pub monitor: Monitor,
}

/// The direct calls of `__VERIFIER_nondet_*`, by where they end. `None` where a macro has put
/// different ones at one place.
pub type NondetCalls = BTreeMap<Position, Option<NondetCall>>;

/// A call that is an [`Instr::Input`], with the type that its declaration gives the value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NondetCall {
    pub function: String,
    pub kind: Scalar,
    pub width: Width,
}

/// What the linker knows beyond the code.
#[derive(Debug, Default)]
pub struct Linkage {
    /// The functions without a body that return any value, by the names that the linker sees, each
    /// with the format of its result if that is a float.
    pub inputs: BTreeMap<String, Option<Float>>,
    /// The user's functions that are `static`.
    pub internal: Vec<FuncId>,
    /// The names whose meaning the tables of variables do not settle: some block gives them to
    /// something else than an automatic variable, or several units have them as `static`.
    pub ambiguous_names: BTreeSet<String>,
    /// The other names that the user's program has for a function, by an alias or an `asm` label.
    pub aliases: BTreeMap<FuncId, BTreeSet<String>>,
}

impl Program {
    pub fn pointer_width(&self) -> Width {
        Width::of_bytes(self.data_model.pointer_bytes())
    }

    pub fn function(&self, id: FuncId) -> &Function {
        &self.functions[id.index()]
    }

    pub fn numbered_functions(&self) -> impl Iterator<Item = (FuncId, &Function)> {
        (0..).map(FuncId).zip(&self.functions)
    }

    /// The function's own name, and then its aliases.
    pub fn names(&self, id: FuncId) -> impl Iterator<Item = &String> {
        let aliases = self.linkage.aliases.get(&id).into_iter().flatten();
        std::iter::once(&self.function(id).name).chain(aliases)
    }

    pub fn edge(&self, at: Location) -> &Edge {
        &self.function(at.function).code[at.pc.index()]
    }
}

/// A control-flow automaton that starts at [`Pc::ENTRY`]. No path runs off the end of the code,
/// and none reads a register that it has not written.
#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub body: Body,
    pub parameters: Vec<Reg>,
    /// The width of every value that it returns.
    pub result: Option<Width>,
    pub floats: FloatPlaces,
    pub registers: Vec<Register>,
    pub slots: Vec<Slot>,
    pub code: Vec<Edge>,
}

impl Function {
    /// Whether it can take a call through a pointer, which wants a result of this width if any.
    pub fn fits(&self, floats: FloatPlaces, arguments: &[Expr], result: Option<Width>) -> bool {
        let parameters = self.parameters.iter().map(|reg| self.registers[reg.index()].width);
        parameters.eq(arguments.iter().map(Expr::width))
            && floats == self.floats
            && (result.is_none() || result == self.result)
    }
}

/// Which of a function's result and parameters are floats, as those travel in other registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FloatPlaces(pub u64);

/// Where the code of a function comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    /// The user's program.
    Source,
    /// A library model. What happens in it is reported at the call in the user's program.
    Model,
    /// Nowhere: the code is one [`Instr::Unsupported`].
    Missing,
    /// Nowhere, and the user chose to assume that it returns any value and does nothing else.
    Assumed,
}

/// An instruction and the source construct that it belongs to.
#[derive(Debug)]
pub struct Edge {
    pub instr: Instr,
    pub origin: Origin,
}

/// A scalar whose address is never taken.
#[derive(Debug)]
pub struct Register {
    pub width: Width,
    pub kind: Scalar,
    /// `None` for a temporary. A source variable is a root for valid-memtrack throughout its
    /// lifetime; a temporary is one only until its last use.
    pub variable: Option<Variable>,
}

/// A local object in memory.
#[derive(Debug)]
pub struct Slot {
    pub align: u32,
    /// `None` for a temporary.
    pub variable: Option<Variable>,
}

/// How C reads the bits of a scalar. It serves display and heuristics, never meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Signed,
    Unsigned,
    Pointer,
    Float(Float),
}

/// A local variable as the source declares it.
#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub declared: Position,
}

/// An object with static storage: a global or static variable, or a literal.
#[derive(Debug)]
pub struct Global {
    /// `None` for a literal.
    pub name: Option<String>,
    pub declared: Position,
    pub has_file_scope: bool,
    pub size: u64,
    pub align: u32,
    /// `Some` for a scalar whose address is never taken, so that every access to it is a whole
    /// load or store through its bare [`super::Place`].
    pub scalar: Option<Scalar>,
    /// Writing to a string literal, or to a `const` array, is an invalid dereference.
    pub read_only: bool,
    /// Whether its [`super::Place`] is another object in each thread.
    pub is_thread_local: bool,
    /// Values at ascending offsets that do not overlap and name no register or slot; all other
    /// bytes are zero. `None` if the program only declares it: then it holds anything.
    pub initial: Option<Vec<(u64, Expr)>>,
}
