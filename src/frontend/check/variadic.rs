//! `va_start`, `va_copy` and `va_arg`, as moves of cursors over the arguments that a call has packed.

use lang_c::ast::{Expression, VaArgExpression};
use lang_c::span::Node;

use super::call::NamedCall;
use super::{Checker, invalid};
use crate::frontend::error::Result;
use crate::frontend::tree::{Binary, Expr, ExprKind, Update};
use crate::frontend::types::Type;

impl Checker<'_> {
    /// The object behind a `va_list`, which is passed by address where it is an array.
    fn argument_list(&mut self, list: &Node<Expression>) -> Result<Expr> {
        let (list, ty) = (self.expression(list)?, self.target.va_list());
        if ty.is_pointer() && list.ty.is_pointer() && list.is_lvalue() {
            return Ok(Expr { ty, ..list });
        }
        let ty = ty.as_array().map_or(&ty, |array| &array.element).clone();
        Ok(Expr { ty, ..self.indirection(list)? })
    }

    /// The list's cursor for arguments of a type.
    fn cursor(&mut self, list: Expr, argument: &Type) -> Result<Expr> {
        let (ty, extent) = (Type::CHAR.pointer(), list.extent);
        let first = Expr { ty: ty.clone(), ..list };
        if !self.target.passes_apart(argument) {
            return Ok(first);
        }
        let (cursors, one) = (self.address_of(first), self.number_of(1, Type::INT, extent));
        Ok(self.operate(Binary::Add, cursors, one)?.dereferenced(ty))
    }

    pub(super) fn start_arguments(&mut self, call: NamedCall) -> Result<Expr> {
        let Some(arguments) = self.function.variable_arguments else {
            return invalid(
                call.extent.start,
                "`va_start` in a function without variable arguments",
            );
        };
        let (mut list, mut steps) = (self.argument_list(&call.first::<1>()?[0])?, Vec::new());
        let start = self.local(arguments, call.extent);
        if self.target.passes_apart(&Type::DOUBLE) {
            let (ty, address) = (list.ty.clone(), self.address_of(list));
            list = self.evaluated_once(address, &mut steps).dereferenced(ty);
            steps.push(self.cursor(list.clone(), &Type::DOUBLE)?.assigned(start.clone()));
        }
        Ok(self.cursor(list, &Type::INT)?.assigned(start).after(steps))
    }

    pub(super) fn copy_arguments(&mut self, call: NamedCall) -> Result<Expr> {
        let [to, from] = call.first()?;
        Ok(self.argument_list(to)?.assigned(self.argument_list(from)?))
    }

    /// `va_arg`: a read at the cursor, which moves on.
    #[inline(never)]
    pub(super) fn next_argument(&mut self, node: &Node<VaArgExpression>) -> Result<Expr> {
        let extent = self.extent(node.span);
        let list = self.argument_list(&node.node.va_list)?;
        let (ty, lengths) = self.evaluated_type(&node.node.type_name)?;
        self.require_complete(&ty, extent.start)?;
        let (target, goes_up) = (self.cursor(list, &ty)?, !self.target.passes_apart(&ty));
        let operand =
            self.number_of(self.target.argument_bytes(&ty).into(), self.target.size_t(), extent);
        let old = Expr::new(ExprKind::Old, target.ty.clone(), extent);
        let new =
            self.operate(if goes_up { Binary::Add } else { Binary::Sub }, old, operand.clone())?;
        let argument = Expr::from(Update { target, operand, new, yields_old: goes_up })
            .dereferenced(ty.clone());
        Ok(Expr { extent, ..argument }.wrapped(ExprKind::Convert, ty).after(lengths))
    }
}
