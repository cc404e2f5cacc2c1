//! Constant expressions: numbers, and addresses of symbols with arithmetic on them. Like gcc, it
//! accepts whatever it can fold.

use lang_c::ast::Expression;
use lang_c::span::Node;

use super::{Checker, invalid};
use crate::frontend::arithmetic::{self, Arithmetic, truth};
use crate::frontend::error::Result;
use crate::frontend::library;
use crate::frontend::tree::{Binary, Data, Definition, Expr, ExprKind, SymbolId};
use crate::frontend::types::Type;
use crate::ir::undefined::Policy;
use crate::ir::{self, BinaryOp, FloatOp, GlobalId, Place, Undefined};

struct Evaluator<'c, 'a> {
    checker: &'c Checker<'a>,
    arithmetic: Arithmetic,
    /// What stopped the evaluation, if that is valid C.
    unsupported: Option<String>,
}

impl Checker<'_> {
    /// The value of a scalar constant. If it has none, the error says what is unsupported, if
    /// that is why.
    pub(super) fn evaluate(
        &self,
        expression: &Expr,
    ) -> std::result::Result<ir::Expr, Option<String>> {
        let mut evaluator = Evaluator::new(self);
        let value = evaluator.value(expression);
        let guards = &evaluator.arithmetic.guards;
        let divides_by_zero =
            guards.iter().any(|guard| guard.otherwise == Undefined::DivisionByZero);
        value.filter(|_| !divides_by_zero).ok_or(evaluator.unsupported)
    }

    pub(super) fn constant(&self, expression: &Expr) -> Option<ir::Expr> {
        self.evaluate(expression).ok()
    }

    /// The number that an integer or a pointer constantly is.
    pub(super) fn number(&self, expression: &Expr) -> Option<i128> {
        let ir::Expr::Const(width, bits) = self.constant(expression)? else { return None };
        Some(if expression.ty.is_signed() { width.signed(bits) } else { bits as i128 })
    }

    pub(super) fn integer_constant(&mut self, node: &Node<Expression>) -> Result<i128> {
        self.typed_constant(node).map(|(number, _)| number)
    }

    pub(super) fn typed_constant(&mut self, node: &Node<Expression>) -> Result<(i128, Type)> {
        let value = self.integer(node)?;
        match self.number(&value) {
            Some(number) => Ok((number, value.ty)),
            None => invalid(value.extent.start, "expected an integer constant"),
        }
    }

    /// The contents of an object that a static initialiser may read, and its offset in them.
    pub(super) fn constant_data(&self, object: &Expr) -> Option<(&Data, u64)> {
        let (Some(Place::Global(id)), offset) = split(Evaluator::new(self).address(object)?) else {
            return None;
        };
        let symbol = self.unit.symbol(SymbolId(id.0));
        let Definition::Data(data) = &symbol.definition else { return None };
        let is_fixed = symbol.name.is_none() || symbol.ty.is_constant();
        let offset = offset.as_const().filter(|&offset| offset < u128::from(data.size))?;
        (is_fixed && object.bits().is_none()).then_some((data, offset as u64))
    }
}

impl<'c, 'a> Evaluator<'c, 'a> {
    fn new(checker: &'c Checker<'a>) -> Self {
        let arithmetic = Arithmetic::new(checker.target, Policy { check_overflow: false });
        Self { checker, arithmetic, unsupported: None }
    }

    fn value(&mut self, expression: &Expr) -> Option<ir::Expr> {
        let width = self.checker.target.width(&expression.ty);
        Some(match &expression.kind {
            ExprKind::Unsupported(what) => return self.give_up(what),
            _ if !expression.ty.is_scalar() => return None,
            &ExprKind::Const(bits) => ir::Expr::Const(width, bits),
            ExprKind::Watched(watched) => self.value(&watched.inner)?,
            ExprKind::AddressOf(object) => self.address(object)?,
            ExprKind::Convert(operand) => {
                let value = self.value(operand)?;
                self.arithmetic.convert(value, &operand.ty, &expression.ty)
            }
            ExprKind::Unary(op, operand) => {
                let value = self.value(operand)?;
                self.arithmetic.unary(*op, value, &operand.ty)
            }
            ExprKind::Binary(op, operands) => {
                let [a, b] = self.values(operands)?;
                let nan = self.folded_nan(*op, [&a, &b], &expression.ty);
                nan.unwrap_or_else(|| self.arithmetic.binary(*op, a, b, &operands[0].ty))
            }
            ExprKind::Offset { operands, subtracts } => {
                arithmetic::offset(self.values(operands)?, *subtracts)
            }
            ExprKind::Distance(operands) => {
                let [a, b, size] = self.values(operands)?;
                let ((base_a, a), (base_b, b)) = (split(a), split(b));
                (base_a == base_b).then(|| arithmetic::distance([a, b, size]))?
            }
            ExprKind::Not(operand) => ir::Expr::Const(width, (!self.holds(operand)?).into()),
            ExprKind::And(both) => {
                ir::Expr::Const(width, (self.holds(&both[0])? && self.holds(&both[1])?).into())
            }
            ExprKind::Or(both) => {
                ir::Expr::Const(width, (self.holds(&both[0])? || self.holds(&both[1])?).into())
            }
            ExprKind::Conditional { operands, .. } => {
                let chosen = if self.holds(&operands[0])? { 1 } else { 2 };
                self.value(&operands[chosen])?
            }
            ExprKind::Call(callee, _) if self.checker.is_static && self.is_library(callee) => {
                return self.give_up("a call in the initialiser of a static object");
            }
            _ if self.checker.is_static => self.read(expression)?,
            _ => return None,
        })
    }

    /// The NaN that gcc makes of two numbers in a static initialiser. Unlike the processor's, it
    /// has the sign of a product or quotient, and is else positive.
    fn folded_nan(&mut self, op: Binary, [a, b]: [&ir::Expr; 2], ty: &Type) -> Option<ir::Expr> {
        let format = ty.as_float().filter(|_| self.checker.is_static)?;
        let result = self.arithmetic.binary(op, a.clone(), b.clone(), ty).as_const()?;
        let (a, b, width) = (a.as_const()?, b.as_const()?, format.width());
        let is_nan = |bits| BinaryOp::Float(FloatOp::Eq, format).apply(width, bits, bits) == 0;
        let magnitude = width.mask() >> 1;
        let sign = if matches!(op, Binary::Mul | Binary::Div) { (a ^ b) & !magnitude } else { 0 };
        (is_nan(result) && !is_nan(a) && !is_nan(b))
            .then_some(ir::Expr::Const(width, result & magnitude | sign))
    }

    /// gcc folds many calls of the library.
    fn is_library(&mut self, callee: &Expr) -> bool {
        let Some(ir::Expr::Address(_, Place::Global(id))) = self.value(callee) else {
            return false;
        };
        let name = &self.checker.unit.symbol(SymbolId(id.0)).name;
        name.as_deref().is_some_and(library::is_c_library)
    }

    fn give_up(&mut self, what: &str) -> Option<ir::Expr> {
        self.unsupported = Some(what.to_owned());
        None
    }

    fn values<const N: usize>(&mut self, operands: &[Expr; N]) -> Option<[ir::Expr; N]> {
        let values: Option<Vec<_>> = operands.iter().map(|operand| self.value(operand)).collect();
        values?.try_into().ok()
    }

    fn holds(&mut self, condition: &Expr) -> Option<bool> {
        Some(truth(self.value(condition)?, &condition.ty).as_const()? != 0)
    }

    fn address(&mut self, object: &Expr) -> Option<ir::Expr> {
        match &object.kind {
            ExprKind::Symbol(id) => Some(ir::Expr::Address(
                self.checker.target.pointer_width(),
                Place::Global(GlobalId(id.0)),
            )),
            ExprKind::Deref(pointer) => self.value(pointer),
            ExprKind::Member { record, offset, .. } => Some(self.address(record)?.plus(*offset)),
            _ => None,
        }
    }

    /// gcc lets a static initialiser read a `const` object.
    fn read(&self, object: &Expr) -> Option<ir::Expr> {
        let (data, offset) = self.checker.constant_data(object)?;
        let width = self.checker.target.width(&object.ty);
        let ends_before = |(at, value): &(u64, ir::Expr)| at + value.width().bytes() <= offset;
        match data.values.get(data.values.partition_point(ends_before)) {
            Some((at, value)) if *at < offset + width.bytes() => {
                (*at == offset && value.width() == width).then(|| value.clone())
            }
            _ => Some(ir::Expr::Const(width, 0)),
        }
    }
}

/// The symbol that an address is derived from, and the rest of it.
fn split(address: ir::Expr) -> (Option<Place>, ir::Expr) {
    match address {
        ir::Expr::Address(width, place) => (Some(place), ir::Expr::Const(width, 0)),
        ir::Expr::Binary(_, op @ (BinaryOp::Add | BinaryOp::Sub), operands) => {
            let [pointer, offset] = *operands;
            let (base, rest) = split(pointer);
            (base, ir::Expr::binary(op, rest, offset))
        }
        number => (None, number),
    }
}
