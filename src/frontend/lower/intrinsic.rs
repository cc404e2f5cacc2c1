//! The intrinsics, most of which are one instruction.

use super::call::Argument;
use super::{Lowerer, bodiless};
use crate::frontend::arithmetic::truth;
use crate::frontend::intrinsics::Intrinsic;
use crate::frontend::tree;
use crate::frontend::types::Type;
use crate::ir::undefined::Policy;
use crate::ir::{
    Allocation, BinaryOp, Expr, Halt, InputKind, Instr, Place, Rounding, ThreadOp, UnaryOp,
    Undefined, Width,
};

impl Lowerer<'_, '_> {
    #[inline(never)]
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[tree::Expr],
        whole: &tree::Expr,
    ) -> Expr {
        let values: Vec<Expr> = arguments.iter().map(|argument| self.value(argument)).collect();
        let mut values = values.into_iter();
        let mut next = || values.next().expect("the number of arguments is checked");
        let ty = &whole.ty;
        self.code.at(whole.extent);
        match intrinsic {
            Intrinsic::Allocate => {
                let (size, kind) = (next(), Allocation::Heap { align: constant(next()) as u32 });
                self.code.define(ty, |to| Instr::Allocate { to, size, kind })
            }
            Intrinsic::AllocateOnStack => {
                let (size, kind) = (next(), Allocation::Stack { align: constant(next()) as u32 });
                self.code.define(ty, |to| Instr::Allocate { to, size, kind })
            }
            Intrinsic::BlockSize => {
                self.code.define(ty, |to| Instr::BlockSize { to, address: next() })
            }
            Intrinsic::FindZero => {
                let (address, limit, unit) = (next(), next(), constant(next()) as u8);
                let overreaches = constant(next()) != 0;
                self.code.define(ty, |to| Instr::FindZero { to, address, limit, unit, overreaches })
            }
            Intrinsic::IsKnown => {
                let is_known =
                    self.code.define_bits(Width::BOOL, |to| Instr::IsKnown { to, value: next() });
                is_known.resized(Width::BYTE, false)
            }
            Intrinsic::Input => bodiless::input(&mut self.code, ty, InputKind::Environment),
            Intrinsic::Approximation => {
                bodiless::input(&mut self.code, ty, InputKind::Approximation)
            }
            Intrinsic::SquareRoot => {
                let format = ty.as_float().expect("the models pass a float here");
                let root = UnaryOp::SquareRoot(format, Rounding::Nearest);
                self.rounded(Expr::Unary(format.width(), root, Box::new(next())))
            }
            Intrinsic::Rounding => self.rounding_mode(),
            Intrinsic::MallocMayFail => {
                Expr::Const(Width::BYTE, self.linker.options.malloc_may_fail.into())
            }
            Intrinsic::MainParameters => {
                Expr::Const(self.target.width(ty), self.used_main_parameters() as u128)
            }
            Intrinsic::CallMain => self.call_main(
                arguments
                    .iter()
                    .map(|argument| Argument { value: next(), ty: &argument.ty })
                    .collect(),
            ),
            Intrinsic::ArrayLength => {
                self.array_length(next(), arguments[0].ty.is_signed(), next())
            }
            Intrinsic::Spawn => {
                let Expr::Address(_, Place::Function(function)) = next() else {
                    unreachable!("the model names a function")
                };
                let arguments = vec![next(), next()];
                self.code
                    .define(ty, |to| Instr::Thread(ThreadOp::Spawn { to, function, arguments }))
            }
            Intrinsic::Join => {
                self.code.define(ty, |to| Instr::Thread(ThreadOp::Join { to, thread: next() }))
            }
            Intrinsic::CurrentThread => {
                self.code.define(ty, |to| Instr::Thread(ThreadOp::Current { to }))
            }
            Intrinsic::HasDestructors => {
                let destructors = self.linker.by_priority(|symbol| symbol.destructor);
                Expr::Const(Width::BYTE, (!destructors.is_empty()).into())
            }
            _ => {
                self.command(intrinsic, next);
                self.nothing(ty)
            }
        }
    }

    /// An intrinsic without a result.
    fn command(&mut self, intrinsic: Intrinsic, mut next: impl FnMut() -> Expr) {
        let instr = match intrinsic {
            Intrinsic::Free => Instr::Free(next()),
            Intrinsic::Copy => Instr::Copy { to: next(), from: next(), length: next() },
            Intrinsic::Fill => {
                Instr::Fill { to: next(), byte: next().resized(Width::BYTE, false), length: next() }
            }
            Intrinsic::Scramble => Instr::Scramble { to: next(), length: next() },
            Intrinsic::ProbeRead => Instr::Probe { address: next(), length: next(), write: false },
            Intrinsic::ProbeWrite => Instr::Probe { address: next(), length: next(), write: true },
            Intrinsic::Output => Instr::Output { address: next(), length: next() },
            Intrinsic::Assume => Instr::Assume(truth(next(), &Type::BOOL)),
            Intrinsic::Require => Instr::Require {
                condition: truth(next(), &Type::BOOL),
                otherwise: Undefined::LibraryContract,
            },
            Intrinsic::RequireNoOverflow if !self.linker.options.check_overflow => return,
            Intrinsic::RequireNoOverflow => Instr::Require {
                condition: truth(next(), &Type::BOOL),
                otherwise: Undefined::SignedOverflow,
            },
            Intrinsic::Unreachable => {
                Instr::Require { condition: Expr::truth(false), otherwise: Undefined::Unreachable }
            }
            Intrinsic::Finish => Instr::Thread(ThreadOp::Finish(next())),
            Intrinsic::Detach => Instr::Thread(ThreadOp::Detach(next())),
            Intrinsic::BeginAtomic => Instr::Thread(ThreadOp::BeginAtomic),
            Intrinsic::EndAtomic => Instr::Thread(ThreadOp::EndAtomic),
            Intrinsic::Abort => Instr::Halt(Halt::Abort),
            Intrinsic::Exit => {
                self.run_destructors();
                Instr::Halt(Halt::Exit(next()))
            }
            _ => unreachable!("{intrinsic:?} has a result"),
        };
        self.code.emit(instr);
    }

    /// Only `main` takes the program's arguments. The parameters of another entry hold anything.
    fn main_parameters(&self) -> usize {
        let entry = &self.linker.entry;
        if entry.name() == "main" { entry.signature.parameters.len().min(3) } else { 0 }
    }

    /// The parameters of `main` up to the last that it uses. The others need no value.
    fn used_main_parameters(&self) -> usize {
        let count = self.main_parameters();
        let tree::Definition::Function(main) = &self.linker.entry.entity.symbol().definition else {
            return count;
        };
        let mut parameters = main.parameters.iter().take(count).map(|id| &main.locals[id.index()]);
        // One without a name may be the promoted argument of an old-style definition.
        let last = parameters.rposition(|local| local.uses > 0 || local.name.is_none());
        last.map_or(0, |last| last + 1)
    }

    fn call_main(&mut self, mut arguments: Vec<Argument>) -> Expr {
        for constructor in self.linker.by_priority(|symbol| symbol.constructor) {
            self.call_function(&constructor, Vec::new(), None);
        }
        arguments.truncate(self.main_parameters());
        let main = self.linker.entry.clone();
        if main.signature.result.is_integer() {
            return self.call_function(&main, arguments, Some(&Type::INT));
        }
        self.call_function(&main, arguments, None);
        self.nothing(&Type::INT)
    }

    /// They run at `exit`, but not at `_exit`.
    fn run_destructors(&mut self) {
        if self.name() == "exit" {
            for destructor in self.linker.by_priority(|symbol| symbol.destructor).into_iter().rev()
            {
                self.call_function(&destructor, Vec::new(), None);
            }
        }
    }

    /// An array never fails to be allocated, so no execution has one that memory cannot hold.
    fn array_length(&mut self, length: Expr, is_signed: bool, element: Expr) -> Expr {
        let (own, pointer) = (length.width(), self.target.pointer_width());
        self.arithmetic.guards.extend(Policy::array_length(&length, is_signed));
        let length = self.guarded(|_| length);
        let most = Expr::binary(BinaryOp::UDiv, self.bytes(self.target.largest_object()), element);
        if most.as_const().is_none_or(|most| most < own.mask() >> u8::from(is_signed)) {
            let [length, most] =
                [length.clone(), most].map(|size| size.resized(own.max(pointer), false));
            self.code.emit(Instr::Assume(Expr::binary(BinaryOp::ULe, length, most)));
        }
        length.resized(pointer, false)
    }
}

fn constant(argument: Expr) -> u128 {
    argument.as_const().expect("the models pass a constant here")
}
