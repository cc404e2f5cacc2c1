//! C's operators and conversions as expressions of the IR. Constant expressions and executed code
//! both come through here, so they cannot disagree.

use super::tree::{Binary, Unary};
use super::types::{Kind, Target, Type};
use crate::ir::Rounding::Nearest;
use crate::ir::undefined::{Guard, Policy};
use crate::ir::{BinaryOp, Expr, FloatOp, UnaryOp, Width};

/// Builds expressions, and collects the guards that must hold before they are used.
pub struct Arithmetic {
    pub target: Target,
    pub policy: Policy,
    pub guards: Vec<Guard>,
}

/// Whether a scalar is not zero.
pub fn truth(value: Expr, ty: &Type) -> Expr {
    let zero = Expr::Const(value.width(), 0);
    let equal = ty.as_float().map_or(BinaryOp::Eq, |format| BinaryOp::Float(FloatOp::Eq, format));
    Expr::binary(equal, value, zero).negated()
}

impl Arithmetic {
    pub fn new(target: Target, policy: Policy) -> Self {
        Self { target, policy, guards: Vec::new() }
    }

    /// Converts between scalar types.
    pub fn convert(&mut self, value: Expr, from: &Type, to: &Type) -> Expr {
        let width = self.target.width(to);
        let op = match (&from.kind, &to.kind) {
            _ if to.is_bool() && !from.is_bool() => {
                return truth(value, from).resized(width, false);
            }
            (Kind::Float(from, _), Kind::Float(to, _)) if from == to => return value,
            (&Kind::Float(from, _), &Kind::Float(to, _)) => {
                UnaryOp::FloatToFloat { from, to, rounding: Nearest }
            }
            (&Kind::Float(format, _), _) => {
                self.guards.extend(Policy::float_to_int(&value, format, width, to.is_signed()));
                if to.is_signed() {
                    UnaryOp::FloatToSigned(format)
                } else {
                    UnaryOp::FloatToUnsigned(format)
                }
            }
            (_, &Kind::Float(format, _)) if from.is_signed() => {
                UnaryOp::SignedToFloat(format, Nearest)
            }
            (_, &Kind::Float(format, _)) => UnaryOp::UnsignedToFloat(format, Nearest),
            // gcc extends the sign of a pointer.
            _ => return value.resized(width, from.is_signed() || from.is_pointer()),
        };
        Expr::unary(width, op, value)
    }

    pub fn unary(&mut self, op: Unary, value: Expr, ty: &Type) -> Expr {
        let width = value.width();
        match (op, ty.as_float()) {
            (Unary::Complement, _) => Expr::unary(width, UnaryOp::Not, value),
            (Unary::Negate, Some(format)) => Expr::unary(width, UnaryOp::FloatNeg(format), value),
            (Unary::Negate, None) => {
                self.guards.extend(self.policy.negation(&value, ty.is_signed()));
                Expr::unary(width, UnaryOp::Neg, value)
            }
        }
    }

    /// A truth value as C has it.
    pub fn int_of(&self, condition: Expr) -> Expr {
        condition.resized(self.target.width(&Type::INT), false)
    }

    /// Applies an operator, given the type of its left operand.
    pub fn binary(&mut self, op: Binary, a: Expr, b: Expr, ty: &Type) -> Expr {
        let signed = ty.is_signed();
        let pick = |if_signed, if_unsigned, if_float| match ty.as_float() {
            Some(format) => BinaryOp::Float(if_float, format),
            None if signed => if_signed,
            None => if_unsigned,
        };
        let operator = match op {
            Binary::Add => pick(BinaryOp::Add, BinaryOp::Add, FloatOp::Add(Nearest)),
            Binary::Sub => pick(BinaryOp::Sub, BinaryOp::Sub, FloatOp::Sub(Nearest)),
            Binary::Mul => pick(BinaryOp::Mul, BinaryOp::Mul, FloatOp::Mul(Nearest)),
            Binary::Div => pick(BinaryOp::SDiv, BinaryOp::UDiv, FloatOp::Div(Nearest)),
            Binary::Eq | Binary::Ne => pick(BinaryOp::Eq, BinaryOp::Eq, FloatOp::Eq),
            Binary::Lt | Binary::Gt => pick(BinaryOp::SLt, BinaryOp::ULt, FloatOp::Lt),
            Binary::Le | Binary::Ge => pick(BinaryOp::SLe, BinaryOp::ULe, FloatOp::Le),
            Binary::Rem if signed => BinaryOp::SRem,
            Binary::Rem => BinaryOp::URem,
            Binary::Shr if signed => BinaryOp::AShr,
            Binary::Shr => BinaryOp::LShr,
            Binary::Shl => BinaryOp::Shl,
            Binary::And => BinaryOp::And,
            Binary::Or => BinaryOp::Or,
            Binary::Xor => BinaryOp::Xor,
        };
        self.guards.extend(self.policy.binary(operator, signed, &a, &b));
        match op {
            Binary::Ne => self.int_of(Expr::binary(operator, a, b).negated()),
            Binary::Gt | Binary::Ge => self.int_of(Expr::binary(operator, b, a)),
            Binary::Eq | Binary::Lt | Binary::Le => self.int_of(Expr::binary(operator, a, b)),
            _ => {
                let b = b.resized(a.width(), false);
                Expr::binary(operator, a, b)
            }
        }
    }
}

/// A pointer plus or minus an index times a size.
pub fn offset([pointer, index, size]: [Expr; 3], subtracts: bool) -> Expr {
    let op = if subtracts { BinaryOp::Sub } else { BinaryOp::Add };
    Expr::binary(op, pointer, Expr::binary(BinaryOp::Mul, index, size))
}

/// How many elements of a size lie between two pointers.
pub fn distance([a, b, size]: [Expr; 3]) -> Expr {
    Expr::binary(BinaryOp::SDiv, Expr::binary(BinaryOp::Sub, a, b), size)
}

/// A size or an offset as an expression.
pub fn bytes(width: Width, count: u64) -> Expr {
    Expr::Const(width, u128::from(count) & width.mask())
}
