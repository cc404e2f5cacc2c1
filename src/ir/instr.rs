//! The instructions. Unless one says otherwise, control passes to the next in the function.
//!
//! Addresses, sizes and lengths have the width of a pointer and are unsigned. An access of no
//! bytes is always valid. Memory is little-endian.

use super::{Expr, FloatPlaces, FuncId, Pc, Reg, SlotId, ThreadOp};

/// One step of a program.
#[derive(Clone, Debug, PartialEq)]
pub enum Instr {
    /// Does nothing: it holds the place of a source construct that has no effect.
    Skip,
    Assign {
        to: Reg,
        value: Expr,
    },
    /// Gives a register any value of its width.
    Input {
        to: Reg,
        kind: InputKind,
    },
    /// Ends the lifetime of source variables that are registers. Temporaries need none: they die
    /// at their last use.
    Expire(Vec<Reg>),
    /// Begins the lifetime of a variable in memory, as a new object with arbitrary contents.
    /// An object that the slot still holds dies first.
    Enter {
        slot: SlotId,
        size: Expr,
    },
    /// Ends the lifetime of a variable in memory, if it has begun.
    Leave(SlotId),
    /// Reads as many bytes as the register is wide.
    Load {
        to: Reg,
        address: Expr,
    },
    Store {
        address: Expr,
        value: Expr,
    },

    Jump(Pc),
    Branch {
        condition: Expr,
        then: Pc,
        otherwise: Pc,
    },
    /// A direct call passes exactly the callee's parameters. A structure is passed as the address
    /// of a copy and returned through a hidden first argument; variable arguments are packed into
    /// a slot, into which a hidden last argument points.
    Call {
        callee: Callee,
        arguments: Vec<Expr>,
        result: Option<Reg>,
    },
    /// Ends the lifetimes of all registers, slots and `alloca` blocks of the function.
    Return(Option<Expr>),
    /// Ends the program where it stands: the variables on the call stack are still alive.
    Halt(Halt),
    /// An execution on which the condition is false stays here for ever.
    Assume(Expr),
    /// An execution on which the condition is false has undefined behaviour.
    Require {
        condition: Expr,
        otherwise: Undefined,
    },
    /// Something that has no meaning here, named for the user. It rules out TRUE if it is reached.
    Unsupported(String),

    /// A new block, which never fails. An execution that asks for more than the address space
    /// holds is not one that the concrete machine replays.
    Allocate {
        to: Reg,
        size: Expr,
        kind: Allocation,
    },
    /// Frees a heap block, given its start. Freeing null does nothing.
    Free(Expr),
    /// The size of the heap block that starts at the address. Anything else is an invalid free.
    BlockSize {
        to: Reg,
        address: Expr,
    },
    /// `memmove`.
    Copy {
        to: Expr,
        from: Expr,
        length: Expr,
    },
    /// `memset`; the byte is 8 bits wide.
    Fill {
        to: Expr,
        byte: Expr,
        length: Expr,
    },
    /// Overwrites a range with arbitrary bytes.
    Scramble {
        to: Expr,
        length: Expr,
    },
    /// The index of the first zero among `limit` units of `unit` bytes, or else `limit`. It reads
    /// only as far as that zero.
    FindZero {
        to: Reg,
        address: Expr,
        limit: Expr,
        unit: u8,
        /// Whether the real function may stop sooner. Then a fault here may be none of the program's.
        overreaches: bool,
    },
    /// Checks that a range may be read, or written, without touching it.
    Probe {
        address: Expr,
        length: Expr,
        write: bool,
    },
    /// Reads a range, which the concrete machine appends to the program's standard output.
    Output {
        address: Expr,
        length: Expr,
    },
    /// Whether the engine holds the value as a constant; the concrete machine always does. With
    /// it, a library model chooses between an exact computation and a cheap over-approximation.
    /// Either choice must be sound for every value.
    IsKnown {
        to: Reg,
        value: Expr,
    },
    Thread(ThreadOp),
}

/// Where an arbitrary value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    /// The program's environment: `__VERIFIER_nondet_int`, `rand`, `argc`.
    Environment,
    /// A variable that is declared without an initialiser, or a result that is never returned.
    Uninitialised,
    /// A model's over-approximation of a value that is not really free. It is no input of a
    /// replay, and the concrete machine stops if it meets one.
    Approximation,
}

/// The target of a call.
#[derive(Clone, Debug, PartialEq)]
pub enum Callee {
    Direct(FuncId),
    /// A call through a pointer is unsupported if the arguments do not fit the parameters.
    Indirect(Expr, FloatPlaces),
}

/// How a program ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Halt {
    /// `exit` or the return from `main`, with a status of 32 bits.
    Exit(Expr),
    /// `abort`, or a failed assertion.
    Abort,
}

/// The kinds of block that [`Instr::Allocate`] makes, at a multiple of the alignment and with
/// arbitrary contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allocation {
    Heap {
        align: u32,
    },
    /// `alloca`: it dies when the running function returns.
    Stack {
        align: u32,
    },
}

/// Undefined behaviour that an [`Instr::Require`] rules out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Undefined {
    SignedOverflow,
    DivisionByZero,
    /// A shift by a negative amount, or by the width or more.
    ShiftOutOfRange,
    /// A float converted to an integer type that cannot hold it.
    FloatOutOfRange,
    /// A variable-length array whose length is negative.
    ArrayLength,
    /// `__builtin_unreachable`, or the return of a function that must not return.
    Unreachable,
    /// A library function called against its contract, such as `memcpy` on overlapping ranges.
    LibraryContract,
}

impl Instr {
    /// The register that the instruction writes.
    pub fn written(&self) -> Option<Reg> {
        match *self {
            Self::Assign { to, .. }
            | Self::Input { to, .. }
            | Self::Load { to, .. }
            | Self::Allocate { to, .. }
            | Self::BlockSize { to, .. }
            | Self::FindZero { to, .. }
            | Self::IsKnown { to, .. } => Some(to),
            Self::Call { result, .. } => result,
            Self::Thread(ref op) => op.written(),
            _ => None,
        }
    }

    /// Whether it makes or frees a block, or accesses a range of bytes.
    pub fn works_on_blocks(&self) -> bool {
        matches!(
            self,
            Self::Allocate { .. }
                | Self::Free(_)
                | Self::BlockSize { .. }
                | Self::Copy { .. }
                | Self::Fill { .. }
                | Self::Scramble { .. }
                | Self::FindZero { .. }
                | Self::Probe { .. }
                | Self::Output { .. }
        )
    }

    pub fn accesses_memory(&self) -> bool {
        matches!(self, Self::Load { .. } | Self::Store { .. }) || self.works_on_blocks()
    }

    /// Visits each expression that the instruction evaluates.
    pub fn for_each_operand(&self, mut visit: impl FnMut(&Expr)) {
        match self {
            Self::Skip
            | Self::Input { .. }
            | Self::Expire(_)
            | Self::Leave(_)
            | Self::Jump(_)
            | Self::Return(None)
            | Self::Halt(Halt::Abort)
            | Self::Unsupported(_) => {}
            Self::Assign { value: only, .. }
            | Self::Enter { size: only, .. }
            | Self::Load { address: only, .. }
            | Self::Branch { condition: only, .. }
            | Self::Return(Some(only))
            | Self::Halt(Halt::Exit(only))
            | Self::Assume(only)
            | Self::Require { condition: only, .. }
            | Self::Allocate { size: only, .. }
            | Self::Free(only)
            | Self::BlockSize { address: only, .. }
            | Self::IsKnown { value: only, .. } => visit(only),
            Self::Store { address: first, value: second }
            | Self::Scramble { to: first, length: second }
            | Self::FindZero { address: first, limit: second, .. }
            | Self::Probe { address: first, length: second, .. }
            | Self::Output { address: first, length: second } => {
                visit(first);
                visit(second);
            }
            Self::Copy { to, from: source, length } | Self::Fill { to, byte: source, length } => {
                visit(to);
                visit(source);
                visit(length);
            }
            Self::Call { callee, arguments, .. } => {
                if let Callee::Indirect(pointer, _) = callee {
                    visit(pointer);
                }
                arguments.iter().for_each(visit);
            }
            Self::Thread(op) => op.operands().iter().for_each(visit),
        }
    }

    /// Where control may go within the function, if this instruction stands at `pc`.
    pub fn successors(&self, pc: Pc) -> impl Iterator<Item = Pc> + use<> {
        let targets = match *self {
            Self::Jump(target) => [Some(target), None],
            Self::Branch { then, otherwise, .. } => [Some(then), Some(otherwise)],
            Self::Return(_) | Self::Halt(_) | Self::Unsupported(_) => [None, None],
            Self::Thread(ThreadOp::Finish(_)) => [None, None],
            _ => [Some(pc.next()), None],
        };
        targets.into_iter().flatten()
    }
}
