//! Calls, in the convention that [`Instr::Call`] describes. A direct call is fitted to the
//! definition, whatever declaration the caller saw.

use std::rc::Rc;

use super::Lowerer;
use super::bodiless::{self, Substitute};
use super::expression::without_pointer_casts;
use super::linker::Routine;
use super::place::Lvalue;
use crate::frontend::tree::{self, ExprKind};
use crate::frontend::types::{Signature, Target, Type};
use crate::ir::{Allocation, Callee, Expr, Instr, NondetCall, SlotId, Width};

const MISMATCH: &str = "a call whose types do not fit the function's definition";

/// An evaluated argument. A structure is the address of its copy.
pub struct Argument<'t> {
    pub value: Expr,
    pub ty: &'t Type,
}

impl Lowerer<'_, '_> {
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        callee: &tree::Expr,
        arguments: &[tree::Expr],
        whole: &tree::Expr,
        is_wanted: bool,
        on_entering: Option<&tree::Expr>,
    ) -> Expr {
        let has_statements = arguments.iter().any(tree::Expr::has_statements);
        let target =
            self.named_function(callee).ok_or_else(|| self.operand(callee, has_statements));
        // gcc evaluates the last argument first, and copies structures when it has them all.
        let values: Vec<_> =
            arguments.iter().rev().map(|argument| self.operand(argument, has_statements)).collect();
        let mut copies = Vec::new();
        let pairs = arguments.iter().zip(values.into_iter().rev());
        let values: Vec<_> =
            pairs.map(|(argument, value)| self.argument(argument, value, &mut copies)).collect();
        on_entering.into_iter().for_each(|probe| self.probe(probe));
        self.code.at(whole.extent);
        let wanted = is_wanted.then_some(&whole.ty);
        let result = match target {
            Ok(routine) => self.call_function(&routine, values, wanted),
            Err(pointer) => {
                let declared =
                    callee.ty.pointee().and_then(Type::as_function).expect("it is checked");
                let signature = as_called(declared, &values);
                let callee = Callee::Indirect(pointer, signature.float_places());
                self.invoke(callee, &signature, values, wanted)
            }
        };
        copies.into_iter().for_each(|slot| self.code.emit(Instr::Leave(slot)));
        result
    }

    fn named_function(&mut self, callee: &tree::Expr) -> Option<Routine> {
        let ExprKind::AddressOf(function) = &without_pointer_casts(callee).kind else {
            return None;
        };
        match &function.kind {
            &ExprKind::Symbol(id) => self.linker.routine(&self.entity(id)),
            ExprKind::Deref(pointer) => self.named_function(pointer),
            _ => None,
        }
    }

    fn argument<'t>(
        &mut self,
        argument: &'t tree::Expr,
        mut value: Expr,
        copies: &mut Vec<SlotId>,
    ) -> Argument<'t> {
        let ty = &argument.ty;
        if ty.is_block() {
            self.code.at(argument.extent);
            let slot = self.anonymous_object(self.size(ty), self.target.preferred_align(ty));
            copies.push(slot);
            value = self.store(Lvalue::Memory(self.slot_address(slot), None), value, ty);
        }
        Argument { value, ty }
    }

    /// A direct call, with a result of this type if one is wanted.
    #[inline(never)]
    pub(super) fn call_function(
        &mut self,
        routine: &Routine,
        arguments: Vec<Argument>,
        wanted: Option<&Type>,
    ) -> Expr {
        let result = &routine.signature.result;
        let value = match (routine.substitute, &arguments[..]) {
            (Some(Substitute::Nondet), _) => {
                self.note_nondet(routine, wanted.unwrap_or(result));
                let value =
                    bodiless::any_value(&mut self.code, self.target, routine.name(), result);
                Argument { value, ty: result }
            }
            (Some(Substitute::Alloca), [size, ..]) => {
                let size = self.fitted(
                    Argument { value: size.value.clone(), ..*size },
                    &self.target.size_t(),
                    false,
                );
                let ty = &Type::VOID.pointer();
                let value = self.code.define(ty, |to| Instr::Allocate {
                    to,
                    size,
                    kind: Allocation::Stack { align: Target::GREATEST_ALIGNMENT },
                });
                return self.fitted(Argument { value, ty }, wanted.unwrap_or(ty), false);
            }
            (Some(Substitute::Assumed), _)
                if !arguments.iter().all(|argument| argument.ty.is_arithmetic()) =>
            {
                return self.unsupported(routine.missing(), wanted.unwrap_or(result));
            }
            _ => {
                let callee = Callee::Direct(self.linker.function(routine));
                return self.invoke(callee, &routine.signature, arguments, wanted);
            }
        };
        self.fitted(value, wanted.unwrap_or(result), false)
    }

    fn note_nondet(&mut self, routine: &Routine, ty: &Type) {
        let call = ty.scalar().map(|kind| NondetCall {
            function: routine.name().to_owned(),
            kind,
            width: if ty.is_bool() { Width::BOOL } else { self.target.width(ty) },
        });
        let known = self.linker.nondet_calls.entry(self.code.origin.end).or_insert(call.clone());
        known.take_if(|known| Some(&*known) != call.as_ref());
    }

    #[inline(never)]
    fn invoke(
        &mut self,
        callee: Callee,
        signature: &Signature,
        given: Vec<Argument>,
        wanted: Option<&Type>,
    ) -> Expr {
        let is_model = matches!(callee, Callee::Direct(id) if self.linker.routines[id.index()].entity.unit.is_model);
        let result_address = signature.result.is_block().then(|| self.temporary(&signature.result));
        let mut arguments: Vec<Expr> = result_address.iter().cloned().collect();
        let mut given = given.into_iter();
        for ty in &signature.parameters {
            arguments.push(match given.next() {
                Some(argument) => self.fitted(argument, ty, is_model),
                None if ty.is_scalar() => self.indeterminate(ty),
                None => self.temporary(ty),
            });
        }
        let packed = signature.is_variadic.then(|| self.pack(given.collect()));
        // Without variable arguments, any `va_arg` is an invalid read.
        arguments.extend(packed.map(|packed| {
            packed.map_or(self.bytes(0), |(slot, start)| self.slot_address(slot).plus(start))
        }));
        let ty = &signature.result;
        let call = |result| Instr::Call { callee, arguments, result };
        let value = if wanted.is_some() && ty.is_scalar() {
            Some(self.code.define(ty, |to| call(Some(to))))
        } else {
            self.code.emit(call(None));
            result_address
        };
        packed.flatten().into_iter().for_each(|(slot, _)| self.code.emit(Instr::Leave(slot)));
        match (value, wanted) {
            (Some(value), Some(wanted)) => self.fitted(Argument { value, ty }, wanted, is_model),
            (None, Some(wanted)) if wanted.is_scalar() => self.indeterminate(wanted),
            (None, Some(wanted)) => self.unsupported(MISMATCH, wanted),
            (_, None) => self.nothing(ty),
        }
    }

    /// The object that holds the variable arguments, if there are any, and the offset at which
    /// they start. Those that are passed apart go downwards from there, and the others upwards, so
    /// that taking one of the wrong kind runs out of the object.
    fn pack(&mut self, arguments: Vec<Argument>) -> Option<(SlotId, u64)> {
        let size: u64 =
            arguments.iter().map(|argument| self.target.argument_bytes(argument.ty)).sum();
        if arguments.is_empty() {
            return None;
        }
        let slot =
            self.anonymous_object(self.bytes(size), self.target.pointer_width().bytes() as u32);
        let apart = arguments.iter().filter(|argument| self.target.passes_apart(argument.ty));
        let start = apart.map(|argument| self.target.argument_bytes(argument.ty)).sum();
        let (mut below, mut above) = (start, start);
        for Argument { value, ty } in arguments {
            let bytes = self.target.argument_bytes(ty);
            let offset = if self.target.passes_apart(ty) {
                below -= bytes;
                below
            } else {
                above += bytes;
                above - bytes
            };
            self.store(Lvalue::Memory(self.slot_address(slot).plus(offset), None), value, ty);
        }
        Some((slot, start))
    }

    /// A value as the other side of a call takes it. Integers and floats are passed in different
    /// ways, so they convert only for the library, whose prototypes gcc knows.
    fn fitted(&mut self, Argument { value, ty }: Argument, to: &Type, is_library: bool) -> Expr {
        let are_alike = ty.as_float().is_some() == to.as_float().is_some();
        if ty.is_scalar()
            && to.is_scalar()
            && (are_alike || is_library && ty.is_arithmetic() && to.is_arithmetic())
        {
            self.guarded(|arithmetic| arithmetic.convert(value, ty, to))
        } else if ty.is_block() && self.target.size(ty) == self.target.size(to) {
            // A transparent union may meet its member.
            self.load(Lvalue::Memory(value, None), to)
        } else {
            self.unsupported(MISMATCH, to)
        }
    }
}

/// The signature that a call through a pointer assumes.
fn as_called(declared: &Rc<Signature>, arguments: &[Argument]) -> Rc<Signature> {
    if declared.is_prototype {
        return Rc::clone(declared);
    }
    let parameters = arguments.iter().map(|argument| argument.ty.clone()).collect();
    Rc::new(Signature { result: declared.result.clone(), parameters, ..**declared })
}
