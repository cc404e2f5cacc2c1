//! The builtins of gcc that no C function can stand for, in terms of ordinary expressions.

use lang_c::ast::Expression;
use lang_c::span::Node;

use super::call::NamedCall;
use super::literals::parse_float;
use super::{Checker, invalid, quoted};
use crate::frontend::error::Result;
use crate::frontend::intrinsics::Intrinsic;
use crate::frontend::tree::{Binary, Expr, ExprKind, Unary};
use crate::frontend::types::{Family, Kind, Rank, Type};
use crate::ir::Float;

impl Checker<'_> {
    /// The call of `__builtin_{name}`, unless that is an ordinary function.
    pub(super) fn builtin(&mut self, name: &str, call: NamedCall) -> Result<Option<Expr>> {
        let extent = call.extent;
        let intrinsic =
            |which| Expr::new(ExprKind::Intrinsic(which, Vec::new()), Type::VOID, extent);
        Ok(Some(match name {
            "unreachable" => intrinsic(Intrinsic::Unreachable),
            "trap" => intrinsic(Intrinsic::Abort),
            "expect" | "expect_with_probability" => {
                self.first_argument(call, &Type::int(Rank::Long, true))?
            }
            "assume_aligned" => self.first_argument(call, &Type::VOID.pointer())?,
            "prefetch" | "va_end" => self.first_argument(call, &Type::VOID)?,
            "constant_p" => {
                let value = self.value(&call.first::<1>()?[0])?;
                self.number_of(self.number(&value).is_some().into(), Type::INT, extent)
            }
            "choose_expr" => {
                let [condition, then, otherwise] = call.first()?;
                let holds = self.integer_constant(condition)? != 0;
                self.expression(if holds { then } else { otherwise })?
            }
            "types_compatible_p" => {
                let [a, b] = call.first()?;
                let earlier_lengths = self.lengths.len();
                let are_alike = self.wrapped_type(a)?.matches(&self.wrapped_type(b)?);
                self.lengths.truncate(earlier_lengths);
                self.number_of(are_alike.into(), Type::INT, extent)
            }
            // As without optimisation, the size is never known.
            "object_size" | "dynamic_object_size" => {
                let wants_minimum = self.integer_constant(&call.first::<2>()?[1])? & 2 != 0;
                self.number_of(if wants_minimum { 0 } else { -1 }, self.target.size_t(), extent)
            }
            "va_start" => self.start_arguments(call)?,
            "va_copy" => self.copy_arguments(call)?,
            "complex" => {
                let part = self.value(&call.first::<1>()?[0])?;
                Expr::unsupported("complex numbers", self.complex(&part.ty), extent)
            }
            "fpclassify" => {
                let classes = self.values(call.first::<5>()?)?.into_iter().map(Expr::promoted);
                self.classify(&call.first::<6>()?[5], classes.collect())?
            }
            "isnormal" => {
                let classes = [0, 0, 1, 0, 0].map(|class| self.number_of(class, Type::INT, extent));
                self.classify(&call.first::<1>()?[0], classes.into())?
            }
            _ => match checked_operator(name) {
                Some(op) => self.checked_arithmetic(op, call)?,
                None => return Ok(self.special_float(name, call)),
            },
        }))
    }

    /// The first argument, after the effects of the others.
    fn first_argument(&mut self, call: NamedCall, ty: &Type) -> Result<Expr> {
        let first = self.value(&call.first::<1>()?[0])?;
        let mut others = self.values(&call.arguments[1..])?;
        others.retain(|other| self.constant(other).is_none());
        Ok(self.cast(first, ty)?.after(others))
    }

    /// An infinity, or a quiet NaN without a payload.
    fn special_float(&self, name: &str, call: NamedCall) -> Option<Expr> {
        let infinity = name.strip_prefix("inf").or(name.strip_prefix("huge_val"));
        let (text, suffix) = match (infinity, call.arguments) {
            (Some(suffix), _) => ("inf", suffix),
            (None, [Node { node: Expression::StringLiteral(payload), .. }])
                if self.text_of(payload).is_empty() =>
            {
                ("NaN", name.strip_prefix("nan")?)
            }
            _ => return None,
        };
        let (format, family) = match suffix {
            "f" => (Float::Single, Family::Standard),
            "" => (Float::Double, Family::Standard),
            "l" => (Float::Extended, Family::Standard),
            "f32" => (Float::Single, Family::Interchange),
            "f64" => (Float::Double, Family::Interchange),
            "q" | "f128" => (Float::Quad, Family::Interchange),
            "f32x" => (Float::Double, Family::Extended),
            "f64x" => (Float::Extended, Family::Extended),
            _ => return None,
        };
        Some(Expr::new(
            ExprKind::Const(parse_float(text, format)?),
            Kind::Float(format, family).into(),
            call.extent,
        ))
    }

    /// Chooses among the values for NaN, infinite, normal, subnormal and zero.
    fn classify(&mut self, node: &Node<Expression>, mut classes: Vec<Expr>) -> Result<Expr> {
        let (value, mut steps) = (self.value(node)?, Vec::new());
        let (format, least_normal) = match value.ty.as_float() {
            Some(format @ Float::Single) => (format, "0x1p-126"),
            Some(format @ Float::Double) => (format, "0x1p-1022"),
            Some(format) => (format, "0x1p-16382"),
            None => {
                return invalid(
                    value.extent.start,
                    format!("expected a float, not `{}`", value.ty),
                );
            }
        };
        let x = self.evaluated_once(value, &mut steps);
        let number = |text| Expr {
            kind: ExprKind::Const(parse_float(text, format).unwrap_or(0)),
            ..x.clone()
        };
        let reaches = |bound| {
            let negated = x.clone().wrapped(|x| ExprKind::Unary(Unary::Negate, x), x.ty.clone());
            let sides = [x.clone(), negated].map(|side| side.with(Binary::Ge, number(bound)));
            Expr::new(ExprKind::Or(Box::new(sides)), Type::INT, x.extent)
        };
        let is_nan = x.clone().with(Binary::Ne, x.clone());
        let tests = [
            is_nan,
            reaches("inf"),
            reaches(least_normal),
            x.clone().with(Binary::Ne, number("0")),
        ];
        let zero = classes.remove(tests.len()).converted(&Type::INT);
        let choices = tests.into_iter().zip(classes).rev();
        Ok(choices
            .fold(zero, |rest, (test, class)| test.choose(class.converted(&Type::INT), rest))
            .after(steps))
    }

    /// `__builtin_add_overflow` and its kin. In twice the width, the exact result either is right
    /// or has wrapped to a pattern that no narrow value extends to.
    fn checked_arithmetic(&mut self, op: Binary, call: NamedCall) -> Result<Expr> {
        let [a, b, result] = call.first()?;
        let (mut a, mut b, mut result) =
            (self.integer(a)?, self.integer(b)?, self.expression(result)?);
        let (mut steps, stores) = (Vec::new(), !call.name.ends_with("_p"));
        if stores {
            (a, b) = (self.evaluated_once(a, &mut steps), self.evaluated_once(b, &mut steps));
            result = self.value_of(result);
            result = self.evaluated_once(result, &mut steps);
            result = self.indirection(result)?;
        }
        if !self.type_of(&result).is_integer() {
            return invalid(
                call.extent.start,
                format!("the result of {} is no integer", quoted(call.name)),
            );
        }
        if !matches!(
            call.name.as_bytes()["__builtin_".len()..],
            [b'a' | b'm', ..] | [b's', b'u', ..]
        ) {
            (a, b) = (a.converted(&result.ty), b.converted(&result.ty));
        }
        let widest = [&a, &b, &result]
            .map(|operand| self.target.width(&operand.ty).bytes())
            .into_iter()
            .max();
        let Some(wide) = self.target.int_of_bytes(2 * widest.unwrap_or(0).max(4), false) else {
            return Ok(Expr::unsupported(
                "checked arithmetic on 128 bits",
                Type::BOOL,
                call.extent,
            ));
        };
        let exact =
            self.evaluated_once(a.converted(&wide).with(op, b.converted(&wide)), &mut steps);
        let narrow = exact.clone().converted(&result.ty);
        steps.push(if stores { result.assigned(narrow.clone()) } else { result });
        Ok(narrow.converted(&wide).with(Binary::Ne, exact).converted(&Type::BOOL).after(steps))
    }
}

/// The operator of `add_overflow`, `umull_overflow`, `sub_overflow_p` and so on.
fn checked_operator(name: &str) -> Option<Binary> {
    let name = name.trim_end_matches("_p").strip_suffix("_overflow")?;
    let operators = [("add", Binary::Add), ("sub", Binary::Sub), ("mul", Binary::Mul)];
    operators.into_iter().find(|(word, _)| name.contains(word)).map(|(_, op)| op)
}
