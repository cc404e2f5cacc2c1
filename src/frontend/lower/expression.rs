//! Expressions. Their effects become instructions, and what is left is their value: for a
//! structure, its address. Where C leaves the order open, it is that of `docs/assumptions.md`.

use super::Lowerer;
use super::place::Lvalue;
use crate::frontend::arithmetic;
use crate::frontend::tree::{self, Binary, ExprKind, Update};
use crate::ir::{Expr, Instr, ThreadOp};

/// A value with more operators and operands than this moves into a temporary.
const LARGEST_VALUE: usize = 32;

impl Lowerer<'_, '_> {
    pub(super) fn value(&mut self, expression: &tree::Expr) -> Expr {
        let value = self.evaluate(expression, true);
        let mut size = 0;
        value.walk(&mut |_| size += 1);
        if size > LARGEST_VALUE { self.code.hold(value, &expression.ty) } else { value }
    }

    /// A value reads its variables only when it is used. If statements may assign to them before
    /// that, it is computed now, but for a plain variable, which gcc too reads late.
    pub(super) fn operand(&mut self, operand: &tree::Expr, statements_follow: bool) -> Expr {
        let value = self.value(operand);
        if statements_follow && !matches!(operand.kind, ExprKind::Local(_)) {
            return self.code.hold(value, &operand.ty);
        }
        value
    }

    pub(super) fn effect(&mut self, expression: &tree::Expr) {
        self.evaluate(expression, false);
    }

    /// The result means nothing unless it is wanted.
    pub(super) fn evaluate(&mut self, expression: &tree::Expr, is_wanted: bool) -> Expr {
        let tree::Expr { kind, ty, extent } = expression;
        let is_wanted = is_wanted && !ty.is_void();
        match kind {
            _ if self.code.is_dead => self.nothing(ty),
            &ExprKind::Const(bits) => Expr::Const(self.target.width(ty), bits),
            ExprKind::Local(_)
            | ExprKind::Symbol(_)
            | ExprKind::Deref(_)
            | ExprKind::Member { .. }
            | ExprKind::Literal(..) => self.read(expression, is_wanted),
            ExprKind::AddressOf(object) => self.address(object),
            ExprKind::Convert(operand) if !ty.is_scalar() => self.evaluate(operand, is_wanted),
            ExprKind::Convert(operand) | ExprKind::Unary(_, operand) => {
                self.unary(expression, operand)
            }
            ExprKind::Binary(op, operands) => self.binary(*op, operands, expression),
            ExprKind::Offset { operands, subtracts } => {
                arithmetic::offset(self.values(operands), *subtracts)
            }
            ExprKind::Distance(operands) => arithmetic::distance(self.values(operands)),
            ExprKind::Not(operand) => {
                let holds = arithmetic::truth(self.value(operand), &operand.ty);
                self.arithmetic.int_of(holds.negated())
            }
            ExprKind::And(_) | ExprKind::Or(_) => self.logical(expression, is_wanted),
            ExprKind::Conditional { operands, keyword } => {
                self.conditional(operands, *keyword, is_wanted)
            }
            ExprKind::Assign(operands) => self.assign(operands, expression),
            ExprKind::Update(update) => self.update(update, expression, is_wanted),
            ExprKind::Old | ExprKind::Operand => {
                let values = self.updates.last().expect("these stand only in an update");
                values[usize::from(matches!(kind, ExprKind::Operand))].clone()
            }
            ExprKind::Call(callee, arguments) => {
                self.call(callee, arguments, expression, is_wanted, None)
            }
            ExprKind::Intrinsic(intrinsic, arguments) => {
                self.intrinsic(*intrinsic, arguments, expression)
            }
            ExprKind::Sequence(steps) => {
                let last = self.all_but_last(steps);
                self.evaluate(last, is_wanted)
            }
            ExprKind::Block(block) => {
                self.statement_expression(&block.0, block.1.as_ref(), expression, is_wanted)
            }
            ExprKind::Watched(watched) => self.watched(watched, is_wanted),
            ExprKind::Unsupported(what) => {
                self.code.at(*extent);
                self.unsupported(what, ty)
            }
        }
    }

    #[inline(never)]
    fn values<const N: usize>(&mut self, operands: &[tree::Expr; N]) -> [Expr; N] {
        let statements_follow = operands[1..].iter().any(tree::Expr::has_statements);
        operands.each_ref().map(|operand| self.operand(operand, statements_follow))
    }

    /// Evaluates a sequence up to the expression that gives its value.
    pub(super) fn all_but_last<'e>(&mut self, steps: &'e [tree::Expr]) -> &'e tree::Expr {
        let (last, earlier) = steps.split_last().expect("a sequence is not empty");
        earlier.iter().for_each(|step| self.effect(step));
        last
    }

    /// An object is read even if its value is not wanted.
    #[inline(never)]
    fn read(&mut self, object: &tree::Expr, is_wanted: bool) -> Expr {
        let place = self.lvalue(object);
        self.code.at(object.extent);
        if let (Lvalue::Memory(address, _), true) = (&place, object.ty.is_block() && !is_wanted) {
            let (address, length) = (address.clone(), self.size(&object.ty));
            self.code.emit(Instr::Probe { address, length, write: false });
        }
        self.load(place, &object.ty)
    }

    #[inline(never)]
    fn unary(&mut self, whole: &tree::Expr, operand: &tree::Expr) -> Expr {
        let value = self.value(operand);
        self.code.at(whole.extent);
        self.guarded(|arithmetic| match whole.kind {
            ExprKind::Unary(op, _) => arithmetic.unary(op, value, &operand.ty),
            _ => arithmetic.convert(value, &operand.ty, &whole.ty),
        })
    }

    #[inline(never)]
    fn binary(&mut self, op: Binary, [left, right]: &[tree::Expr; 2], whole: &tree::Expr) -> Expr {
        // gcc moves a plain variable to the right where it can, and so reads it after a call there.
        let commutes =
            !matches!(op, Binary::Sub | Binary::Div | Binary::Rem | Binary::Shl | Binary::Shr);
        let is_variable =
            |operand: &tree::Expr| matches!(operand.kind, ExprKind::Local(_) | ExprKind::Symbol(_));
        let (a, b) = if commutes && is_variable(left) && !is_variable(right) {
            let b = self.value(right);
            (self.value(left), b)
        } else {
            (self.operand(left, right.has_statements()), self.value(right))
        };
        self.code.at(whole.extent);
        self.guarded(|arithmetic| arithmetic.binary(op, a, b, &left.ty))
    }

    #[inline(never)]
    fn assign(&mut self, [target, source]: &[tree::Expr; 2], whole: &tree::Expr) -> Expr {
        // gcc finds the target before a call or a read that gives the value with no real conversion.
        let mut origin = without_pointer_casts(source);
        while let ExprKind::Convert(inner) = &origin.kind
            && [&origin.ty, &inner.ty].iter().all(|ty| ty.is_integer() && !ty.is_bool())
            && origin.ty.is_signed() == inner.ty.is_signed()
            && self.target.size(&origin.ty) == self.target.size(&inner.ty)
        {
            origin = inner;
        }
        let (place, value) = if matches!(origin.without_probes().kind, ExprKind::Call(..)) {
            (self.lvalue(target), self.value(source))
        } else if origin.is_lvalue()
            && origin.bits().or(target.bits()).is_none()
            && target.has_effects()
        {
            let (from, place) = (self.lvalue(origin), self.lvalue(target));
            self.code.at(origin.extent);
            (place, self.load(from, &origin.ty))
        } else {
            let value = self.operand(source, target.has_statements());
            (self.lvalue(target), value)
        };
        self.code.at(whole.extent);
        self.store(place, value, &target.ty)
    }

    #[inline(never)]
    fn update(&mut self, update: &Update, whole: &tree::Expr, is_wanted: bool) -> Expr {
        let Update { target, operand, new, yields_old } = update;
        let (place, operand) = if target.has_effects() && !operand.has_effects() {
            (self.lvalue(target), self.value(operand))
        } else {
            let operand = self.operand(operand, target.has_statements());
            (self.lvalue(target), operand)
        };
        self.code.at(whole.extent);
        let is_atomic = target.ty.qualifiers.atomic;
        if is_atomic {
            self.code.emit(Instr::Thread(ThreadOp::BeginAtomic));
        }
        let mut old = self.load(place.clone(), &target.ty);
        if is_wanted && *yields_old && matches!(place, Lvalue::Register(_)) {
            old = self.code.hold(old, &target.ty);
        }
        self.code.keep_temporaries();
        self.updates.push([old.clone(), operand]);
        let new = self.value(new);
        self.updates.pop();
        self.code.at(whole.extent);
        let new = self.store(place, new, &target.ty);
        if is_atomic {
            self.code.emit(Instr::Thread(ThreadOp::EndAtomic));
        }
        if *yields_old { old } else { new }
    }
}

pub fn without_pointer_casts(mut expression: &tree::Expr) -> &tree::Expr {
    while let ExprKind::Convert(inner) = &expression.kind
        && expression.ty.is_pointer()
        && inner.ty.is_pointer()
    {
        expression = inner;
    }
    expression
}
