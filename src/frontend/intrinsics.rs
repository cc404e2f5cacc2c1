//! The operations that are instructions of the IR but no operators of C. Library models call them
//! as `__heapmark_NAME`, without a declaration; a few stand behind gcc's builtins.

use super::types::{Target, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    Allocate,
    AllocateOnStack,
    Free,
    BlockSize,
    Copy,
    Fill,
    Scramble,
    FindZero,
    ProbeRead,
    ProbeWrite,
    Output,
    IsKnown,
    Input,
    Approximation,
    SquareRoot,
    /// The rounding mode, as an index into [`crate::ir::Rounding::ALL`].
    Rounding,
    Assume,
    Require,
    /// For a model whose result may not fit, since a model's own arithmetic is not checked.
    RequireNoOverflow,
    Exit,
    Abort,
    MallocMayFail,
    MainParameters,
    CallMain,
    Spawn,
    Finish,
    Join,
    Detach,
    CurrentThread,
    BeginAtomic,
    EndAtomic,
    HasDestructors,
    Unreachable,
    /// The length of a variable-length array, given with the size of its elements.
    ArrayLength,
}

/// The type of an intrinsic's parameter or result.
#[derive(Clone, Copy)]
pub enum Operand {
    Void,
    Bool,
    Int,
    Size,
    Pointer,
    /// Any scalar type; as a result, that of the first argument.
    Any,
}

impl Intrinsic {
    /// The intrinsic that a model means by a name, with its parameters and its result.
    pub fn named(name: &str) -> Option<(Self, &'static [Operand], Operand)> {
        use Operand::{Any, Bool, Int, Pointer, Size, Void};
        Some(match name.strip_prefix("__heapmark_")? {
            "allocate" => (Self::Allocate, &[Size, Size], Pointer),
            "allocate_on_stack" => (Self::AllocateOnStack, &[Size, Size], Pointer),
            "free" => (Self::Free, &[Pointer], Void),
            "block_size" => (Self::BlockSize, &[Pointer], Size),
            "copy" => (Self::Copy, &[Pointer, Pointer, Size], Void),
            "fill" => (Self::Fill, &[Pointer, Int, Size], Void),
            "scramble" => (Self::Scramble, &[Pointer, Size], Void),
            "find_zero" => (Self::FindZero, &[Pointer, Size, Size, Size], Size),
            "probe_read" => (Self::ProbeRead, &[Pointer, Size], Void),
            "probe_write" => (Self::ProbeWrite, &[Pointer, Size], Void),
            "output" => (Self::Output, &[Pointer, Size], Void),
            "is_known" => (Self::IsKnown, &[Any], Bool),
            "input" => (Self::Input, &[Any], Any),
            "approximation" => (Self::Approximation, &[Any], Any),
            "square_root" => (Self::SquareRoot, &[Any], Any),
            "rounding" => (Self::Rounding, &[], Int),
            "assume" => (Self::Assume, &[Bool], Void),
            "require" => (Self::Require, &[Bool], Void),
            "require_no_overflow" => (Self::RequireNoOverflow, &[Bool], Void),
            "exit" => (Self::Exit, &[Int], Void),
            "abort" => (Self::Abort, &[], Void),
            "malloc_may_fail" => (Self::MallocMayFail, &[], Bool),
            "main_parameters" => (Self::MainParameters, &[], Int),
            "call_main" => (Self::CallMain, &[Int, Pointer, Pointer], Int),
            "spawn" => (Self::Spawn, &[Pointer, Pointer, Pointer], Size),
            "finish" => (Self::Finish, &[Pointer], Void),
            "join" => (Self::Join, &[Size], Pointer),
            "detach" => (Self::Detach, &[Size], Void),
            "current_thread" => (Self::CurrentThread, &[], Size),
            "begin_atomic" => (Self::BeginAtomic, &[], Void),
            "end_atomic" => (Self::EndAtomic, &[], Void),
            "has_destructors" => (Self::HasDestructors, &[], Bool),
            _ => return None,
        })
    }
}

impl Operand {
    pub fn ty(self, target: Target) -> Option<Type> {
        match self {
            Self::Void => Some(Type::VOID),
            Self::Bool => Some(Type::BOOL),
            Self::Int => Some(Type::INT),
            Self::Size => Some(target.size_t()),
            Self::Pointer => Some(Type::VOID.pointer()),
            Self::Any => None,
        }
    }
}

pub fn is_alloca(name: &str) -> bool {
    matches!(name, "alloca" | "__builtin_alloca" | "__builtin_alloca_with_align")
}
