//! gcc's `__atomic_` and `__sync_` builtins. Each is an atomic section, whatever its memory order.

use super::call::NamedCall;
use super::{Checker, invalid};
use crate::frontend::error::Result;
use crate::frontend::intrinsics::Intrinsic;
use crate::frontend::tree::{Binary, Expr, ExprKind, Unary, Update};
use crate::frontend::types::Type;

impl Checker<'_> {
    /// The call of a builtin, given its name without the prefix.
    pub(super) fn atomic(&mut self, name: &str, call: NamedCall) -> Result<Expr> {
        let zero = self.number_of(0, Type::INT, call.extent);
        let one = self.number_of(1, Type::INT, call.extent);
        let mut steps = Vec::new();
        let mut operands = Vec::new();
        for argument in self.values(call.arguments)? {
            operands.push(self.evaluated_once(argument, &mut steps));
        }
        // As in any call, the last argument comes first.
        steps.reverse();
        let mark =
            |which| Expr::new(ExprKind::Intrinsic(which, Vec::new()), Type::VOID, call.extent);
        steps.push(mark(Intrinsic::BeginAtomic));
        let mut result = match (name, &operands[..]) {
            ("synchronize" | "thread_fence" | "signal_fence", _) => zero.converted(&Type::VOID),
            ("load_n", [from, _]) => self.object(from)?,
            ("load", [from, to, _]) | ("store", [to, from, _]) => {
                let (to, from) = (self.object(to)?, self.object(from)?);
                self.assign(to, from)?
            }
            ("store_n" | "exchange_n", [to, value, _]) | ("lock_test_and_set", [to, value]) => {
                self.exchange(to, value.clone(), &mut steps)?
            }
            ("exchange", [to, value, old, _]) => {
                let (value, old) = (self.object(value)?, self.object(old)?);
                let previous = self.exchange(to, value, &mut steps)?;
                self.assign(old, previous)?
            }
            ("lock_release", [to]) => self.exchange(to, zero, &mut steps)?,
            ("clear" | "test_and_set", [flag, _]) => {
                let flag = self.cast(flag.clone(), &Type::BOOL.pointer())?;
                self.exchange(&flag, if name == "clear" { zero } else { one }, &mut steps)?
            }
            ("bool_compare_and_swap" | "val_compare_and_swap", [to, expected, desired]) => {
                let (is_equal, old) =
                    self.compare_and_swap(to, expected.clone(), desired.clone(), &mut steps)?;
                if name.starts_with("val") { old } else { is_equal }
            }
            ("compare_exchange" | "compare_exchange_n", [to, expected, desired, _, _, _]) => {
                let desired =
                    if name.ends_with("_n") { desired.clone() } else { self.object(desired)? };
                let expected = self.object(expected)?;
                let (is_equal, old) =
                    self.compare_and_swap(to, expected.clone(), desired, &mut steps)?;
                steps.push(is_equal.clone().choose(old.clone(), self.assign(expected, old)?));
                is_equal
            }
            (_, [to, operand, ..]) if name.contains("fetch") => self.fetch(name, to, operand)?,
            _ => Expr::unsupported(&format!("the builtin `{}`", call.name), Type::INT, call.extent),
        };
        result.extent = call.extent;
        if result.ty.is_void() {
            return Ok(mark(Intrinsic::EndAtomic).after(steps));
        }
        let result = self.evaluated_once(result, &mut steps);
        steps.push(mark(Intrinsic::EndAtomic));
        Ok(result.after(steps))
    }

    fn object(&mut self, pointer: &Expr) -> Result<Expr> {
        let object = self.indirection(pointer.clone())?;
        self.require_complete(&object.ty, object.extent.start)?;
        Ok(Expr { ty: object.ty.unqualified(), ..object })
    }

    /// Stores a value, and gives the old one.
    fn exchange(&mut self, to: &Expr, value: Expr, steps: &mut Vec<Expr>) -> Result<Expr> {
        let object = self.object(to)?;
        let old = self.evaluated_once(object.clone(), steps);
        steps.push(self.assign(object, value)?);
        Ok(old)
    }

    /// Whether the object held what was expected, and what it held.
    fn compare_and_swap(
        &mut self,
        to: &Expr,
        expected: Expr,
        desired: Expr,
        steps: &mut Vec<Expr>,
    ) -> Result<(Expr, Expr)> {
        let object = self.object(to)?;
        let old = self.evaluated_once(object.clone(), steps);
        let is_equal = if object.ty.is_integer() || object.ty.is_pointer() {
            self.operate(Binary::Eq, old.clone(), self.assignable(expected, &object.ty)?)?
        } else {
            Expr::unsupported("an atomic comparison of this type", Type::INT, to.extent)
        };
        let is_equal = self.evaluated_once(is_equal.converted(&Type::BOOL), steps);
        steps.push(is_equal.clone().choose(self.assign(object, desired)?, old.clone()));
        Ok((is_equal, old))
    }

    /// `fetch_add`, `xor_and_fetch` and so on. They wrap, and add bytes to a pointer.
    fn fetch(&mut self, name: &str, to: &Expr, operand: &Expr) -> Result<Expr> {
        let word = name.trim_start_matches("fetch_and_").trim_start_matches("fetch_");
        let word = word.trim_end_matches("_and_fetch").trim_end_matches("_fetch");
        let target = self.object(to)?;
        let unsigned = self.target.int_of_bytes(self.target.width(&target.ty).bytes(), false);
        let op = match word {
            "add" => Some(Binary::Add),
            "sub" => Some(Binary::Sub),
            "and" | "nand" => Some(Binary::And),
            "or" => Some(Binary::Or),
            "xor" => Some(Binary::Xor),
            _ => None,
        };
        let (Some(op), Some(unsigned), true) = (op, unsigned, target.ty.is_scalar()) else {
            return invalid(
                to.extent.start,
                format!("no atomic `{word}` applies to `{}`", target.ty),
            );
        };
        let old = Expr::new(ExprKind::Old, target.ty.clone(), to.extent).converted(&unsigned);
        let mut new = old.with(op, self.assignable(operand.clone(), &unsigned)?);
        if word == "nand" {
            new = new.wrapped(|new| ExprKind::Unary(Unary::Complement, new), unsigned);
        }
        let (new, yields_old) = (new.converted(&target.ty), name.starts_with("fetch"));
        Ok(Update { target, operand: operand.clone(), new, yields_old }.into())
    }
}
