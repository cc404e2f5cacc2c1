//! The conversions that C makes without being asked, casts, and the small expressions that they
//! and the builtins are put together from.

use lang_c::ast::Expression;
use lang_c::span::Node;

use super::{Checker, invalid};
use crate::frontend::error::Result;
use crate::frontend::tree::{Binary, Expr, ExprKind, Extent, Initial};
use crate::frontend::types::{Bits, Kind, Rank, Type};

impl Expr {
    pub fn unsupported(what: &str, ty: Type, extent: Extent) -> Self {
        Self::new(ExprKind::Unsupported(what.to_owned()), ty, extent)
    }

    /// Makes it the operand of another expression.
    pub fn wrapped(self, wrap: impl FnOnce(Box<Self>) -> ExprKind, ty: Type) -> Self {
        let extent = self.extent;
        Self::new(wrap(Box::new(self)), ty, extent)
    }

    /// A conversion that is known to be valid.
    pub fn converted(self, to: &Type) -> Self {
        if self.ty.is_arithmetic() && self.ty.matches(to) {
            // Only whether it is an enumeration may change.
            return Self { ty: Type { kind: to.kind.clone(), ..self.ty }, ..self };
        }
        self.wrapped(ExprKind::Convert, to.clone().unqualified())
    }

    pub fn promoted(self) -> Self {
        let ty = self.ty.promoted();
        if ty.is_integer() { self.converted(&ty) } else { self }
    }

    /// The object that a pointer points to, taken to be of this type.
    pub fn dereferenced(self, ty: Type) -> Self {
        self.wrapped(ExprKind::Deref, ty)
    }

    /// The assignment of a value that has this object's type.
    pub fn assigned(self, value: Self) -> Self {
        let (ty, extent) = (self.ty.clone().unqualified(), self.extent);
        Self::new(ExprKind::Assign(Box::new([self, value])), ty, extent)
    }

    /// An operator on operands that are already converted.
    pub fn with(self, op: Binary, right: Self) -> Self {
        let ty = if op.is_comparison() { Type::INT } else { self.ty.clone() };
        let extent = self.extent;
        Self::new(ExprKind::Binary(op, Box::new([self, right])), ty, extent)
    }

    /// This value, after some steps.
    pub fn after(self, mut steps: Vec<Self>) -> Self {
        if steps.is_empty() {
            return self;
        }
        let (ty, extent) = (self.ty.clone(), self.extent);
        steps.push(self);
        Self::new(ExprKind::Sequence(steps), ty, extent)
    }

    /// `self ? then : otherwise`, on operands of one type.
    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        let (ty, extent) = (then.ty.clone(), self.extent);
        let operands = Box::new([self, then, otherwise]);
        Self::new(ExprKind::Conditional { operands, keyword: None }, ty, extent)
    }
}

impl Checker<'_> {
    /// An expression where its value is wanted.
    pub(super) fn value(&mut self, node: &Node<Expression>) -> Result<Expr> {
        let expression = self.expression(node)?;
        Ok(self.value_of(expression))
    }

    #[inline(never)]
    pub(super) fn value_of(&mut self, mut expression: Expr) -> Expr {
        if matches!(expression.ty.kind, Kind::Array(_) | Kind::Function(_)) {
            let ty = expression.ty.clone().decayed();
            return Expr { ty, ..self.address_of(expression) };
        }
        expression.ty = expression.ty.unqualified();
        let bits = expression.bits();
        promoted_by_width(expression, bits)
    }

    pub(super) fn address_of(&mut self, object: Expr) -> Expr {
        if let ExprKind::Local(local) | ExprKind::Literal(local, _) = object.kind {
            self.function.locals[local.index()].is_addressed = true;
        }
        let ty = object.ty.clone().pointer();
        object.wrapped(ExprKind::AddressOf, ty)
    }

    pub(super) fn integer(&mut self, node: &Node<Expression>) -> Result<Expr> {
        match self.value(node)? {
            value if value.ty.is_integer() => Ok(value),
            Expr { ty, extent, .. } => {
                invalid(extent.start, format!("expected an integer, not `{ty}`"))
            }
        }
    }

    /// A value that is compared with zero.
    pub(super) fn condition(&mut self, node: &Node<Expression>) -> Result<Expr> {
        let value = self.value(node)?;
        testable(value)
    }

    pub(super) fn number_of(&self, value: i128, ty: Type, extent: Extent) -> Expr {
        Expr::new(ExprKind::Const(value as u128 & self.target.width(&ty).mask()), ty, extent)
    }

    /// Converts a value as an assignment does. Like gcc, it lets pointers and integers mix.
    pub(super) fn assignable(&self, value: Expr, to: &Type) -> Result<Expr> {
        let from = &value.ty;
        let is_number = |ty: &Type| ty.is_arithmetic() || ty.as_opaque().is_some();
        let is_address = |ty: &Type| ty.is_integer() || ty.is_pointer();
        if to.is_block() && from.matches(to) {
            self.require_complete(to, value.extent.start).map(|()| value)
        } else if is_number(from) && is_number(to) {
            Ok(match from.as_opaque().or(to.as_opaque()) {
                Some(opaque) => Expr::unsupported(opaque.family, to.clone(), value.extent),
                None => value.converted(to),
            })
        } else if is_address(from) && is_address(to) {
            Ok(value.converted(to))
        } else {
            invalid(value.extent.start, format!("`{from}` cannot be converted to `{to}`"))
        }
    }

    pub(super) fn cast(&mut self, value: Expr, to: &Type) -> Result<Expr> {
        if to.is_void() {
            if let ExprKind::Local(local) = value.kind {
                let uses = &mut self.function.locals[local.index()].uses;
                *uses = uses.saturating_sub(1);
            }
            return Ok(value.converted(to));
        }
        let value = match self.as_union(value, to) {
            Ok(union) => union,
            Err(value) => self.assignable(*value, to)?,
        };
        // The result is no lvalue.
        Ok(if value.is_lvalue() {
            value.wrapped(ExprKind::Convert, to.clone().unqualified())
        } else {
            value
        })
    }

    /// The union that holds a value, if the type is one with a member for it. Otherwise the value.
    pub(super) fn as_union(
        &mut self,
        value: Expr,
        to: &Type,
    ) -> std::result::Result<Expr, Box<Expr>> {
        let layout =
            to.as_record().filter(|record| record.is_union).and_then(|union| union.layout());
        let Some(layout) = layout.filter(|_| !value.ty.matches(to)) else {
            return Err(value.into());
        };
        let exact = layout.fields.iter().find(|field| field.ty.matches(&value.ty));
        let is_address = value.ty.is_pointer() || value.ty.is_integer();
        let pointer = || layout.fields.iter().find(|field| is_address && field.ty.is_pointer());
        let Some(field) = exact.or_else(pointer) else { return Err(value.into()) };
        let extent = value.extent;
        let value = if exact.is_some() { value } else { value.converted(&field.ty) };
        let initial = vec![Initial { offset: 0, bits: field.bits, value }];
        let literal = ExprKind::Literal(self.add_local(None, to.clone(), extent), initial);
        Ok(Expr::new(literal, to.clone(), extent))
    }
}

pub fn testable(value: Expr) -> Result<Expr> {
    match &value.ty.kind {
        _ if value.ty.is_scalar() => Ok(value),
        Kind::Opaque(opaque) => Ok(Expr::unsupported(opaque.family, Type::INT, value.extent)),
        _ => invalid(
            value.extent.start,
            format!("expected a number or a pointer, not `{}`", value.ty),
        ),
    }
}

/// The value of a bit-field is promoted by its width, whatever its type.
pub fn promoted_by_width(value: Expr, bits: Option<Bits>) -> Expr {
    let signed = match bits.map(|bits| bits.width) {
        Some(..32) => true,
        Some(32) => value.ty.is_signed(),
        _ => return value,
    };
    value.converted(&Type::int(Rank::Int, signed))
}
